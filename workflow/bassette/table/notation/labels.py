"""The numbers in a row's or column's label."""

import re
from fractions import Fraction

from bassette.support.exact import from_lowest_terms
from bassette.table.notation.numbers import read_number
from bassette.table.notation.parts import PartsSpelling
from bassette.table.notation.plain import MAX_NUMBER_LENGTH, Number, Style, spell_out_fractions

_MOST_NUMBERS = 4
_LONGEST = 300
_ANGLE = re.compile(r"(\d+) ?° ?(\d+) ?['′]?(?: ?(\d+) ?[\"″]?)?")
_NUMBER = re.compile(r"(?:(?<![\w.])[-−])?(?:(?:\d+ )?\d+/\d+|\d+(?:[.,·]\d+)*|(?<![\w.])[.,]\d+)")


def _stands_for_its_value(number: Number) -> bool:
    """By themselves, 10′ and 30 days are 10 and 30, and `7 to 12` is a range."""
    spelling = number.spelt and number.spelt.spelling
    if isinstance(spelling, PartsSpelling):
        return spelling.first < spelling.last
    return number.style == Style.DECIMAL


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
