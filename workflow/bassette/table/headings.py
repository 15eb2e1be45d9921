"""Find the column that a user means by a heading, without asking for its every stop and capital.

Small headings are scanned with slips, so in a scan a near likeness will do.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bassette.errors import InputError, quoted
from bassette.table.findings import Finding
from bassette.table.notation.labels import numbers_in
from bassette.table.terms import FindingKind
from bassette.table.transcription import Transcription

_HEADINGS_NAMED = 12
_WORD = re.compile(r"[^\W_]+")
_SHORTEST_MISREAD = 4  # letters: one slip makes `cot` of `cos`
_LETTERS_TO_A_SLIP = 3
_MOST_SLIPS = 3  # in one word
_WORDS_OF_A_PHRASE = 4  # from which its `in` or `of` may be read as any other little word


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


def _bare(word: str) -> str:
    signs = unicodedata.normalize("NFD", word.casefold())
    return "".join(sign for sign in signs if not unicodedata.combining(sign))


def _edits(first: str, second: str) -> int:
    """The fewest letters to add, drop or change."""
    above = list(range(len(second) + 1))
    for i, own in enumerate(first, 1):
        line = [i]
        for j, other in enumerate(second):
            line.append(min(above[j] + (own != other), above[j + 1] + 1, line[j] + 1))
        above = line
    return above[-1]


def _slips(meant: str, read: str, in_phrase: bool) -> int | None:
    """None if `read` is another word."""
    if meant == read:
        return 0
    if not (meant + read).isalpha():
        return None
    if len(meant) < _SHORTEST_MISREAD:
        return 1 if in_phrase and len(meant) == 2 and len(read) <= 2 else None
    # Opposites differ in how they begin: internal and external, tangent and cotangent.
    most = min(len(meant) // _LETTERS_TO_A_SLIP, _MOST_SLIPS) if meant[0] == read[:1] else 1
    if abs(len(meant) - len(read)) > most:
        return None
    return count if (count := _edits(meant, read)) <= most else None


def _likenesses(name: str, heading: str) -> Iterator[tuple[int, str]]:
    """The runs of the heading's words that may be `name`, each after its count of slips."""
    meant, words = [*map(_bare, _WORD.findall(name))], _WORD.findall(heading)
    in_phrase = len(meant) >= _WORDS_OF_A_PHRASE
    for start in range(len(words) - len(meant) + 1 if meant else 0):
        run = words[start : start + len(meant)]
        slips = [_slips(one, _bare(read), in_phrase) for one, read in zip(meant, run, strict=True)]
        if None not in slips:
            yield sum(filter(None, slips)), " ".join(run)


@dataclass(frozen=True)
class HeadingTaken(Finding):
    given: str
    read: str

    kind = FindingKind.SCAN

    @property
    def text(self) -> str:
        return (
            f"No heading was read as {quoted(self.given)}, so {quoted(self.read)} is taken for it."
        )


class HeadingsAsRead:
    """From the heading that a user gives, the one to look for in this `table`."""

    def __init__(self, table: Transcription) -> None:
        self._table = table
        self._taken: dict[str, str] = {}

    def __call__(self, name: str) -> str:
        """It is `name` itself, unless that fits no column of a scan and one misreading does."""
        headings = self._table.columns
        if self._table.scan is None or columns_headed(name, headings):
            return name
        found = {likeness for heading in headings for likeness in _likenesses(name, heading)}
        nearest = [words for slips, words in found if slips == min(found)[0]]
        if len(nearest) != 1:
            return name
        self._taken[name] = nearest[0]
        return nearest[0]

    @property
    def taken(self) -> list[HeadingTaken]:
        return [HeadingTaken(name, read) for name, read in self._taken.items()]
