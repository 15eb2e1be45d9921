"""Find the columns that hold one number between them, and make one column of them."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from statistics import mode

from bassette.audit.notation.signs import (
    MOST,
    SAMPLE,
    from_heading,
    keeps_in_range,
    marks_in,
    run_of_marks,
    saved_as_one,
    usual_count,
)
from bassette.table.notation.declared import Notation, built_in
from bassette.table.notation.labels import numbers_in
from bassette.table.notation.numbers import is_ditto
from bassette.table.notation.parts import cut
from bassette.table.notation.plain import is_blank
from bassette.table.transcription import Transcription

GAP = "–"  # stands in a joined cell for a part that was left empty
_PART = re.compile(r"[-−+£]? ?(\d{1,15})(?:[.,]\d+| ?[¼½¾])?[^\d\s]{0,3}")
_FRACTION = re.compile(r"\.\d|,(?!\d{3}\b)\d|[¼½¾]")  # a comma may set off thousands
_ORDINALS = ("second", "third")  # that are also the names of parts
_BITS_FOR_A_JOIN = 8  # that columns must save as one number, or one for each row if that is more
_SLIPS_SHARE = 0.05  # of the rows
_PARTS_TRIED = 2  # past so many that change, one that adds nothing ends the run
_LONGEST_UNNAMED = 3  # letters in the heading of a later part that has no mark


@dataclass(frozen=True)
class ColumnRun:
    """Columns that hold one number."""

    columns: tuple[int, ...]
    notation: Notation
    heading: str
    evidence: str = ""  # empty if the user said so


def _shared_words(headings: Sequence[str]) -> str:
    """Those that all the headings begin with."""
    words = zip(*(heading.split(" ") for heading in headings), strict=False)
    return " ".join(alike[0] for alike in takewhile(lambda alike: len(set(alike)) == 1, words))


def _fixed_parts(rows: Sequence[Sequence[int]]) -> int:
    """How many of the first parts never change, but for a slip between two that are alike."""

    def is_fixed(parts: Sequence[int]) -> bool:
        usual = mode(parts)
        changed = [i for i, part in enumerate(parts) if part != usual]
        is_lone = all(b - a > 1 for a, b in pairwise(changed))
        return is_lone and len(changed) <= _SLIPS_SHARE * len(parts)

    return len([*takewhile(is_fixed, zip(*rows, strict=True))])


def _saved_if_cut(rows: Sequence[Sequence[int]], radices: Sequence[int]) -> float:
    """As two numbers or more, cut wherever that saves most."""
    count = len(rows[0])
    fixed = _fixed_parts(rows)  # which go with the rest
    from_there = {count: 0.0}
    for start in reversed(range(count)):
        stops = range(start + 1, count + 1) if start else range(min(fixed + 1, count - 1), count)
        from_there[start] = max(
            saved_as_one([row[start:stop] for row in rows], radices[start:]) + from_there[stop]
            for stop in stops
        )
    return from_there[0]


class RunFinder:
    """Looks at a sample of the rows of a table's columns."""

    def __init__(
        self, headings: Sequence[str], texts: Sequence[Sequence[str]], garbled: Container[int] = ()
    ) -> None:
        """The headings of the `garbled` columns are probably misread, and so forbid no join."""
        self.headings, self.texts = headings, [column[:SAMPLE] for column in texts]
        self.garbled = garbled
        self.last_marks = ["".join(marks_in(heading)[-1:]) for heading in headings]

    def _holds_parts(self, j: int) -> bool:
        texts = [text for text in self.texts[j] if not is_blank(text) and not is_ditto(text)]
        return sum(bool(_PART.fullmatch(text)) for text in texts) >= MOST * len(texts)

    def _has_fractions(self, j: int) -> bool:
        texts = [text for text in self.texts[j] if not is_blank(text)]
        return 2 * sum(bool(_FRACTION.search(text)) for text in texts) > len(texts)

    def _is_whole(self, j: int) -> bool:
        return sum(text.lstrip("-−").isdecimal() for text in self.texts[j]) * 2 > len(self.texts[j])

    def rows(self, columns: Sequence[int], complete: bool = False) -> list[list[int]]:
        """The parts row by row. An empty one is zero, unless only `complete` rows are wanted."""
        rows = []
        for texts in zip(*(self.texts[j] for j in columns), strict=False):
            found = [_PART.fullmatch(text) for text in texts]
            if all(found) or (any(found) and not complete):
                rows.append([int(part[1]) if part else 0 for part in found])
        return rows

    def fits(self, columns: Sequence[int], notation: Notation) -> bool:
        if columns[-1] >= len(self.headings) or not all(map(self._holds_parts, columns)):
            return False
        if any(map(self._has_fractions, columns[:-1])):  # only a last part can
            return False
        return keeps_in_range(self.rows(columns), notation.radices[notation.first :])

    def _stem(self, j: int) -> str:
        """The heading without the mark that ends it."""
        heading, mark = self.headings[j], self.last_marks[j]
        return heading[: max(0, heading.casefold().rfind(mark))].strip(" ,/(:_")

    def by_marks(self, j: int, choices: Sequence[Notation]) -> ColumnRun | None:
        """Each column is headed by a mark, or the first by them all."""
        if self.last_marks[j] in _ORDINALS and "first" in self.last_marks[max(j - 2, 0) : j]:
            return None  # First, Second and Third count the columns
        best = None
        for notation in choices:
            first, length = run_of_marks(self.last_marks[j : j + len(notation.sizes)], notation)
            columns = tuple(range(j, j + length))
            if length < 2 or (best and length <= len(best.columns)):
                continue
            stem = self._stem(j)
            # Two marks may meet by chance, across the edge of two headings.
            alike = all(stem.startswith(self._stem(k)) for k in columns)
            fitted = notation.beginning_with(first, length)
            if (alike or length > 2) and self.fits(columns, fitted):
                heading = stem or " ".join(self.headings[k] for k in columns)
                best = ColumnRun(columns, fitted, heading, "by their headings")
        if best := best or self._beside_its_later_parts(j, choices):
            return best
        spanning = from_heading(self.headings[j], choices)
        if spanning and spanning.count and self.spanned(j) >= spanning.count:
            columns = tuple(range(j, j + spanning.count))
            if self.fits(columns, spanning):
                return ColumnRun(columns, spanning, self.headings[j], "by their heading")
        return None

    def _beside_its_later_parts(self, j: int, choices: Sequence[Notation]) -> ColumnRun | None:
        """As `New Moon D.` is beside `New Moon H. M. S.`, whose cells hold three parts each."""
        stem, following = self._stem(j), "".join(self.headings[j + 1 : j + 2])
        later = marks_in(following[len(stem) :]) if following.startswith(stem) else []
        if len(later) < 2 or not self._holds_parts(j) or self._has_fractions(j):
            return None
        notation = from_heading(" ".join([self.last_marks[j], *later]), choices)
        if not notation or notation.count != 1 + len(later):
            return None
        if usual_count(self.texts[j + 1]) != len(later):
            return None
        # With no words in common, `Days` may only hold further labels.
        if not stem and not self._run_on_together(j, notation):
            return None
        heading = stem or f"{self.headings[j]} {following}"
        return ColumnRun((j, j + 1), notation, heading, "by their headings")

    def _run_on_together(self, j: int, notation: Notation) -> bool:
        cuts = (cut(" ".join(pair)) for pair in zip(*self.texts[j : j + 2], strict=True))
        rows = [
            [*map(int, one.digits)] for one in cuts if one and len(one.digits) == notation.count
        ]
        radices = notation.radices[notation.first :]
        return (
            bool(rows)
            and saved_as_one(rows, radices) > _saved_if_cut(rows, radices) + _BITS_FOR_A_JOIN
        )

    def spanned(self, j: int) -> int:
        """How many columns, from this one on, have no other heading than its own."""
        stop = j + 1
        while stop < len(self.headings) and self.headings[stop] in ("", self.headings[j]):
            stop += 1
        return stop - j

    def _named(self, columns: Sequence[int]) -> str:
        headings = [self.headings[j] for j in columns]
        if shared := _shared_words(headings):
            return shared
        if len(headings[0]) > _LONGEST_UNNAMED:
            return headings[0]
        return " ".join(dict.fromkeys(filter(None, headings)))

    def by_smoothness(self, j: int, stated: Notation | None) -> ColumnRun | None:
        """The run that saves most bits as one number, of those that it would be dearer to cut."""
        later = takewhile(lambda k: self._may_follow(j, k), range(j + 1, len(self.headings)))
        run, best, most = (j, *later), None, 0.0
        for notation in [stated] if stated else [built_in()["sexagesimal"], built_in()["lsd"]]:
            for length in range(2, min(len(run), len(notation.sizes)) + 1):
                columns = run[:length]
                rows = self.rows(columns, complete=True)
                if not self._is_whole(j) or not keeps_in_range(rows, notation.radices):
                    break
                saved = saved_as_one(rows, notation.radices)
                # One heading over them all leaves less to prove, as where the first part changes once.
                is_one = self.headings[j] and self.spanned(j) == length
                margin = max(_BITS_FOR_A_JOIN, 0 if is_one else len(rows))
                if saved > max(most, _saved_if_cut(rows, notation.radices) + margin):
                    fitted = replace(notation, count=length)
                    evidence = "because only together do they run smoothly"
                    best, most = ColumnRun(columns, fitted, self._named(columns), evidence), saved
                elif length > _PARTS_TRIED + min(_fixed_parts(rows), _PARTS_TRIED):
                    break
        return best

    def _may_follow(self, first: int, j: int) -> bool:
        shared = _shared_words([self.headings[first], self.headings[j]])
        own = self.headings[j][len(shared) :].strip(" .")
        # Seconds and thirds may be headed 2 and 3, after units or after minutes.
        is_ordinal = own in (str(j - first), str(j - first + 1)) and (
            first in self.garbled or not numbers_in(self.headings[first][len(shared) :])
        )
        is_unnamed = len(own) <= _LONGEST_UNNAMED and (is_ordinal or not numbers_in(own))
        return (is_unnamed or j in self.garbled) and self._is_whole(j)

    def by_statement(self, j: int, stated: Notation) -> ColumnRun | None:
        """Whole numbers under one heading, or all that the table has, in a notation of parts."""
        length = self.spanned(j)
        if length == 1 and j == 0 and not any(map(numbers_in, self.headings)):
            length = len(self.headings)
        columns = tuple(range(j, j + length))
        if 1 < length <= len(stated.sizes) and self.fits(columns, stated):
            fitted = replace(stated, count=length)
            return ColumnRun(columns, fitted, self._named(columns), "as the notation has parts")
        return None


def parts_by_the_body(texts: Sequence[Sequence[str]]) -> set[int]:
    """The columns whose entries alone show them to be parts of numbers, whatever heads them."""
    finder, parts = RunFinder([""] * len(texts), texts), set[int]()
    for j in range(len(texts) - 1):
        if j not in parts and (run := finder.by_smoothness(j, None)):
            # A column that never changes would go with any other, so two must carry.
            fixed = _fixed_parts(finder.rows(run.columns, complete=True))
            if len(run.columns) - fixed > 1:
                parts.update(run.columns)
    return parts


def joined_text(parts: Sequence[str | None]) -> str | None:
    if all(part is None for part in parts):
        return None
    if all(is_blank(part or "") for part in parts):
        return " ".join(filter(None, parts))
    return " ".join(GAP if is_blank(part or "") else part or "" for part in parts)


def joined(table: Transcription, runs: Sequence[ColumnRun], dropped: int = 0) -> Transcription:
    """The table with one column for each run, and without the `dropped` first columns."""
    starting = {run.columns[0]: run for run in runs}
    later = {j for run in runs for j in run.columns[1:]}
    kept = [j for j in range(dropped, len(table.columns)) if j not in later]
    sources = [starting[j].columns if j in starting else (j,) for j in kept]
    new_position = {old: new for new, columns in enumerate(sources) for old in columns}

    def text(row: Sequence[str | None], columns: tuple[int, ...]) -> str | None:
        return joined_text([row[j] for j in columns]) if len(columns) > 1 else row[columns[0]]

    def tiers(j: int) -> tuple[str, ...]:
        if j not in starting:
            return table.tiers[j]
        levels = zip(*(table.tiers[k] for k in starting[j].columns), strict=False)
        shared = takewhile(lambda level: len(set(level)) == 1, levels)
        return tuple(level[0] for level in shared) or (starting[j].heading,)

    scan = table.scan and table.scan.joined(
        {
            place: [part for k in run.columns if (part := table.place(i, k))]
            for i in range(len(table.rows))
            for j, run in starting.items()
            if (place := table.place(i, j))
        }
    )
    return replace(
        table,
        scan=scan,
        columns=[starting[j].heading if j in starting else table.columns[j] for j in kept],
        cells=[[text(row, columns) for columns in sources] for row in table.cells],
        place=lambda i, j: table.place(i, kept[j]),
        tiers=[tiers(j) for j in kept] if table.tiers else [],
        positions=[
            sum((table.positions[j] for j in run), ()) for run in sources if table.positions
        ],
        unsure={
            (i, new_position[j]): why for (i, j), why in table.unsure.items() if j in new_position
        },
        notations=[starting[j].notation if j in starting else None for j in kept],
    )
