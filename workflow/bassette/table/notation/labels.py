"""The numbers in a row's or column's label."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from bassette.errors import InputError, quoted
from bassette.support.exact import from_lowest_terms
from bassette.table.notation.numbers import (
    MAX_NUMBER_LENGTH,
    Number,
    read_number,
    spell_out_fractions,
)
from bassette.table.notation.parts import PartsSpelling

_MOST_NUMBERS = 4
_LONGEST = 300
_ANGLE = re.compile(r"(\d+) ?° ?(\d+) ?['′]?(?: ?(\d+) ?[\"″]?)?")
_NUMBER = re.compile(r"(?:(?<![\w.])[-−])?(?:(?:\d+ )?\d+/\d+|\d+(?:[.,·]\d+)*|(?<![\w.])[.,]\d+)")


def _stands_for_its_value(number: Number) -> bool:
    """By themselves, 10′ and 30 days are 10 and 30, and `7 to 12` is a range."""
    spelling = number.spelt and number.spelt.spelling
    if isinstance(spelling, PartsSpelling):
        return spelling.first < spelling.last
    return number.style == "decimal"


def numbers_in(label: str, decimal: str = ".") -> list[Fraction]:
    """Every number that the label may stand for.

    >>> [list(map(float, numbers_in(label))) for label in ("3½ per c.", "7=12", "12° 30'", "Age")]
    [[3.5], [7.0, 12.0], [12.5], []]
    """
    if label.isdecimal() and len(label) <= MAX_NUMBER_LENGTH:
        return [from_lowest_terms(int(label), 1)]
    other = "," if decimal == "." else "."
    label = " ".join(spell_out_fractions(label[:_LONGEST]).split())
    whole = read_number(label, decimal) or read_number(label, other)
    if whole and whole.spelt and not _stands_for_its_value(whole):
        whole = None
    if whole and not whole.glyph and not label.startswith("("):
        return [whole.value]
    if angle := _ANGLE.fullmatch(label):
        return [
            sum(
                (Fraction(int(part or 0), 60**i) for i, part in enumerate(angle.groups())),
                Fraction(0),
            )
        ]
    found = [
        read_number(text, decimal) or read_number(text, other) for text in _NUMBER.findall(label)
    ]
    if whole and whole.glyph and (found or label in ("l", "I", "O")):
        found.append(whole)
    return [*dict.fromkeys(number.value for number in found if number)][:_MOST_NUMBERS]


# Find the column that a user means by a heading, without asking for its every stop and capital.

_HEADINGS_NAMED = 12


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _letters(text: str) -> str:
    return _words(text).replace(" ", "")


def columns_headed(name: str, headings: Sequence[str]) -> list[int]:
    """The positions that `name` fits best: exactly, but for punctuation, by number, or in part."""
    bare_number = None if any(map(str.isalpha, name)) else numbers_in(name)
    tests: list[Callable[[str], bool]] = [lambda heading: heading == name.strip()]
    if bare_number:
        tests.append(lambda heading: numbers_in(heading) == bare_number)
    elif _words(name):
        tests.append(lambda heading: _letters(heading) == _letters(name))
        tests.append(lambda heading: f" {_words(name)} " in f" {_words(heading)} ")
    for fits in tests:
        if found := [j for j, heading in enumerate(headings) if fits(heading)]:
            return found
    return []


def column_headed(name: str, headings: Sequence[str]) -> int:
    """The one position that `name` fits, or an InputError that lists the choices."""
    found = columns_headed(name, headings)
    if len(found) == 1:
        return found[0]
    choices = [headings[j] for j in found] or headings
    listed = ", ".join(map(quoted, choices[:_HEADINGS_NAMED]))
    if found:
        raise InputError(f"The heading {quoted(name)} fits several columns: {listed}.")
    raise InputError(f"No column is headed {quoted(name)}; the headings are {listed}.")
