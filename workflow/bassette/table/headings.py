"""Find the column that a user means by a heading, without asking for its every stop and capital.

Failing that, a near likeness will do, and is reported: words may be abridged or in another order,
and small headings are scanned with slips.
"""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from bassette.errors import InputError, quoted
from bassette.table.findings import Finding
from bassette.table.notation.labels import numbers_in
from bassette.table.terms import FindingKind
from bassette.table.transcription import Transcription

_HEADINGS_NAMED = 12
_LONGEST_SHOWN, _OPENING_SHOWN = 40, 18  # characters of a heading, in a message
_POSITIONS = re.compile(r"@(\d{1,6})(?:-(\d{0,6}))?")
_WORD = re.compile(r"[^\W_]+")
_SHORTEST_MISREAD = 4  # letters: one slip makes `cot` of `cos`
_LETTERS_TO_A_SLIP = 3
_MOST_SLIPS = 3  # in one word
_WORDS_OF_A_PHRASE = 4  # from which its `in` or `of` may be read as any other little word
_SHORTEST_STEM = 3  # letters of an abridged word, or one fewer before a stop
_LONG_S = re.compile(r"f(?=[a-z]{2})|(?<=[a-z]{2})f(?=[a-z])")  # it ends no word
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma sigma tau upsilon phi chi psi omega"
)
_SPELT_OUT = str.maketrans(
    {chr(ord("α") + k): f" {name} " for k, name in enumerate(_GREEK.split())}
    | {chr(ord("Α") + k): f" {name.title()} " for k, name in enumerate(_GREEK.split())}
    | {raised: f" {k}" for k, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {"′": "'", "’": "'", "″": "''", "º": "o"}
)


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.translate(_SPELT_OUT).casefold()))


def _symbols(text: str) -> str:
    r"""Capitals and primes tell symbols apart, but τ, tau and TeX's \tau are one."""
    return re.sub(r"[\\$^_{}\s]", "", text.translate(_SPELT_OUT))


def _letters(text: str) -> str:
    return _words(text).replace(" ", "")


def _first_difference(first: str, second: str) -> int:
    pairs = enumerate(zip_longest(first, second))
    return next(i for i, (own, other) in pairs if own != other)


def shortened(heading: str, among: Sequence[str]) -> str:
    """Cut for a message, but with the words that tell it from each of the others.

    >>> both = [f"Amount of one pound a year, forborne, at {n} per cent" for n in (4, 5)]
    >>> shortened(both[0], both)
    'Amount of one poun…4 per cent'
    """
    if len(heading) <= _LONGEST_SHOWN:
        return heading
    alike = (one for one in among if one != heading and one.startswith(heading[:_LONGEST_SHOWN]))
    forks = sorted({_first_difference(heading, one) for one in alike})
    text, end = "", 0
    spans = [(0, _OPENING_SHOWN if forks else _LONGEST_SHOWN)]
    for fork in forks:
        word = max(heading.rfind(" ", 0, fork) + 1, fork - _OPENING_SHOWN)
        spans.append((word, fork + _OPENING_SHOWN))
    for start, stop in spans:
        text += "…" * (start > end) + heading[max(start, end) : stop]
        end = stop
    return text + "…" * (end < len(heading))


def quoted_heading(heading: str, among: Sequence[str]) -> str:
    return repr(shortened(heading, among))


def quoted_headings(headings: Sequence[str]) -> Iterator[str]:
    return (quoted_heading(heading, headings) for heading in headings)


def positions_in(name: str) -> range | None:
    """The places from the left that `@3`, `@3-5` or `@3-` names. None for any other name."""
    span = _POSITIONS.fullmatch(name.strip())
    if span is None:
        return None
    last = span[1] if span[2] is None else span[2] or sys.maxsize - 1
    return range(int(span[1]), int(last) + 1)


def _places(table: Transcription) -> list[tuple[int, ...]]:
    return table.positions or [(j + 2,) for j in range(len(table.columns))]


def _listed(table: Transcription, columns: Sequence[int]) -> str:
    places, headings = _places(table), table.columns
    named = [f"@{places[j][0]} {quoted_heading(headings[j], headings)}" for j in columns]
    return ", ".join(named[:_HEADINGS_NAMED] + ["…"] * (len(named) > _HEADINGS_NAMED))


def _how_to_name(table: Transcription, columns: Sequence[int] = ()) -> str:
    columns = columns or range(len(table.columns))
    example = f"@{_places(table)[columns[0]][0]}"
    return (
        f"Name a column by words of its heading or by its position, as in '{example}: …' or "
        f'printed("{example}"): {_listed(table, columns)}.'
    )


def _columns_at(name: str, table: Transcription) -> list[int]:
    """The columns of entries that a position names. A number in several parts stands at each."""
    span = positions_in(name) or range(0)
    if len(span) == 1 and span[0] > table.panel_width > 0:  # counted on into a further panel
        place = (span[0] - 1) % table.panel_width + 1
        span = range(place, place + 1)
    found = [j for j, own in enumerate(_places(table)) if any(place in span for place in own)]
    if not found:
        raise InputError(
            f"No entries stand at {quoted(name)}, counting the labels too; "
            f"they are at {_listed(table, range(len(table.columns)))}."
        )
    return found


def columns_named(name: str, table: Transcription) -> list[int]:
    """Those that a user means by a position or a heading, or an InputError that lists the choices."""
    if name not in table.columns and positions_in(name) is not None:
        return _columns_at(name, table)
    if found := columns_headed(name, table.columns):
        return found
    why = ""
    if columns_headed(name, table.label_headings or [table.corner]):
        why = ", but for that of the row labels (--label-columns chooses another)"
    elif columns_headed(name, table.remarks):
        why = ", but for one in which no number can be read"
    raise InputError(f"No column is headed {quoted(name)}{why}. {_how_to_name(table)}")


def _comes_in_order(name: str, heading: str) -> bool:
    """Whether the heading has each word of `name`, with others between or not."""
    remaining = iter(_words(heading).split())
    return all(word in remaining for word in _words(name).split())


def columns_headed(name: str, headings: Sequence[str]) -> list[int]:
    """The positions that `name` fits best: exactly, but for punctuation, by number, or in part."""
    bare_number = None if any(map(str.isalpha, name)) else numbers_in(name)
    tests: list[Callable[[str], bool]] = [lambda heading: heading == name.strip()]
    if bare_number:
        tests.append(lambda heading: numbers_in(heading) == bare_number)
    elif _words(name):
        tests.append(lambda heading: _symbols(heading) == _symbols(name))
        tests.append(lambda heading: _letters(heading) == _letters(name))
        tests.append(lambda heading: f" {_words(name)} " in f" {_words(heading)} ")
        tests.append(lambda heading: _comes_in_order(name, heading))
    for fits in tests:
        if found := [j for j, heading in enumerate(headings) if fits(heading)]:
            return found
    return []


def name_for(j: int, table: Transcription) -> str:
    """What a user may type for one column: its heading if that is short and plain, or its position."""
    table = table.as_named
    heading = table.columns[j]
    is_plain = re.fullmatch(r"\w[\w .]*", heading) and len(heading) <= _LONGEST_SHOWN
    if is_plain and columns_headed(heading, table.columns) == [j]:
        return heading
    position = f"@{_places(table)[j][0]}"
    return position if _columns_at(position, table) == [j] else heading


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


def _stems(text: str) -> list[tuple[str, int]]:
    """Each word, and how few letters it may stand for another with. A long s is often read as f."""
    words = re.findall(r"([^\W_]+)(\.?)", _LONG_S.sub("s", _bare(text)))
    return [(word, _SHORTEST_STEM - len(stop)) for word, stop in words]


def _has_each_stem(name: str, heading: str) -> bool:
    def agree(*both: tuple[str, int]) -> bool:
        (short, fewest), (long, _) = sorted(both, key=lambda stem: len(stem[0]))
        return short == long or (long.isalpha() and len(short) >= fewest and long.startswith(short))

    theirs = _stems(heading)
    return all(any(agree(own, other) for other in theirs) for own in _stems(name))


def _loosely_headed(name: str, table: Transcription) -> list[int]:
    """By words that are abridged or out of order, or that begin in the heading on the left."""
    if not any(map(str.isalpha, name)):
        return []
    if found := [j for j, heading in enumerate(table.columns) if _has_each_stem(name, heading)]:
        return found
    words = f"{_words(name)} "
    return [
        j
        for j, (left, own) in enumerate(pairwise(map(_words, [table.corner, *table.columns])))
        if f"{left} {own} ".startswith(words) and len(words) > len(left) + 1
    ]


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


@dataclass(frozen=True)
class PositionTaken(Finding):
    """A position that looks like the number in another column's heading."""

    given: str
    heading: str

    kind = FindingKind.LABELS

    @property
    def text(self) -> str:
        return (
            f"{quoted(self.given)} is the column {quoted(self.heading)}, counting from the left "
            "with the labels. To name a column by the number in its heading, leave out the @."
        )


class HeadingsAsRead:
    """From the heading or position that a user gives, the columns of this `table`."""

    def __init__(self, table: Transcription) -> None:
        self._table = table.as_named
        self._taken: dict[str, Finding] = {}

    def __call__(self, name: str) -> list[int]:
        """An InputError if there is none. Where one heading alone is like `name`, that will do."""
        headings = self._table.columns
        headed = columns_headed(name, headings)
        if positions_in(name) is not None:
            found = columns_named(name, self._table)
            if headed and headed != found:
                self._taken[name] = PositionTaken(name, headings[found[0]])
            return found
        if self._table.scan and not headed:
            alike = {likeness for heading in headings for likeness in _likenesses(name, heading)}
            nearest = [words for slips, words in alike if slips == min(alike)[0]]
            if len(nearest) == 1:
                self._taken[name] = HeadingTaken(name, nearest[0])
                return columns_named(nearest[0], self._table)
        others = [self._table.corner, *self._table.label_headings, *self._table.remarks]
        if not headed and not columns_headed(name, others):
            loose = _loosely_headed(name, self._table)
            if len(loose) == 1:
                self._taken[name] = HeadingTaken(name, shortened(headings[loose[0]], headings))
                return loose
        return headed or columns_named(name, self._table)

    def only(self, name: str) -> int:
        """The one column that `name` fits."""
        first, *others = found = self(name)
        if others:
            advice = _how_to_name(self._table, found)
            raise InputError(f"The heading {quoted(name)} fits several columns. {advice}")
        return first

    @property
    def taken(self) -> list[Finding]:
        return list(self._taken.values())


def with_headings(table: Transcription, headings: Mapping[str, str]) -> Transcription:
    """With columns called otherwise, so that one formula can name them in every witness."""
    columns, tiers, notes = list(table.columns), list(table.tiers), list(table.notes)
    for name, heading in headings.items():
        j = HeadingsAsRead(table).only(name)
        notes.append(f"The column {quoted(columns[j])} is called {quoted(heading)}, as asked.")
        columns[j] = heading
        if tiers:
            tiers[j] = (heading,)
    return replace(table, columns=columns, tiers=tiers, notes=notes)
