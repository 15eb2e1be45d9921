"""One witness of a table, as text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Final

from bassette.table.notation.declared import Notation
from bassette.table.places import Place
from bassette.table.settings import ReadingOptions
from bassette.table.sightings import Scan, Sighting

MARGIN: Final = -1  # the column in which the labels stand, and the row of the headings
BETWEEN_LABELS, BETWEEN_HEADINGS = ", ", " / "  # where one is made of several
IN_ITS_LABEL, IN_ITS_HEADING = "in its label, ", "in its heading, "  # before a reason in `unsure`

_Line = Sequence[tuple[int, int]]  # the cells of one row or column
_Sightings = dict[Place, list[Sighting]]


def nowhere(row_index: int, column_index: int) -> Place | None:
    return None


class SparseRow(Sequence[str | None]):
    """A row that stores only the cells that are listed, and gives None for the others."""

    __slots__ = ("texts", "width")

    def __init__(self, width: int, texts: dict[int, str]) -> None:
        self.width, self.texts = width, dict(sorted(texts.items()))

    def __len__(self) -> int:
        return self.width

    def __getitem__(self, index: Any) -> Any:
        positions = range(self.width)[index]
        if isinstance(positions, range):
            return [self.texts.get(j) for j in positions]
        return self.texts.get(positions)

    def __setitem__(self, index: int, text: str) -> None:
        self.texts[range(self.width)[index]] = text

    def __iter__(self) -> Iterator[str | None]:
        return map(self.texts.get, range(self.width))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, SparseRow):
            return (self.width, self.texts) == (other.width, other.texts)
        return list(self) == other

    def __repr__(self) -> str:
        return f"SparseRow({self.width}, {self.texts})"


@dataclass
class Transcription:
    witness: str
    corner: str  # the heading over the row labels
    columns: list[str]
    rows: list[str]
    cells: list[list[str | None]]  # None where a list leaves one out; a row may be a SparseRow
    decimal: str = "."
    sections: list[str] = field(default_factory=list)  # of each row, in a table with several parts
    notes: list[str] = field(default_factory=list)  # what the reader passed over or assumed
    # How it was read: the options that were stated, and those that were inferred.
    reading: ReadingOptions = field(default_factory=ReadingOptions, compare=False)
    caption: str = field(default="", compare=False)  # a title that stands above the heading
    # From a cell's row and column, by position, where it stands in the file, if it does.
    place: Callable[[int, int], Place | None] = field(default=nowhere, compare=False, repr=False)
    # Each column's heading by tiers from the top, with a spanning one over all that it spans.
    tiers: list[tuple[str, ...]] = field(default_factory=list, compare=False)
    # Each column's places in its panel, from 1 and with the labels counted, as `@3` names them.
    positions: list[tuple[int, ...]] = field(default_factory=list, compare=False)
    # Where labels fill several columns: each one's heading, and each row's text under them.
    label_headings: list[str] = field(default_factory=list)
    label_parts: list[tuple[str, ...]] = field(default_factory=list)
    label_positions: tuple[int, ...] = field(default=(1,), compare=False)  # as in `positions`
    panel_width: int = field(default=0, compare=False)  # if like panels stand side by side
    remarks: list[str] = field(default_factory=list, compare=False)  # headings over no numbers
    # Why a cell, by row and column, can't be trusted to stand where it does. It goes unchecked.
    unsure: dict[tuple[int, int], str] = field(default_factory=dict)
    # By a cell's `place`, the fields of its line that no column took.
    left_over: dict[Place, tuple[str, ...]] = field(default_factory=dict)
    # Each column's notation and that of the labels, where one is declared or shown by marks.
    notations: list[Notation | None] = field(default_factory=list)
    label_notation: Notation | None = None
    scan: Scan | None = field(default=None, compare=False, repr=False)  # if it was read from pages
    # The audit's `Reading` that gave it, by which the judge may read the file in other ways.
    source: object = field(default=None, compare=False, repr=False)
    is_settled: bool = field(default=False, compare=False)  # so no other reading is tried
    # What it was before an editor retranscribed any of it.
    original: "Transcription | None" = field(default=None, compare=False, repr=False)

    def sighting(self, row_index: int, column_index: int) -> Sighting | None:
        """Where the cell is on its page, and what the machine thinks of its reading."""
        if self.scan and (place := self.place(row_index, column_index)):
            return self.scan.sightings.get(place)
        return None

    def left_over_beside(self, row_index: int, column_index: int) -> tuple[str, ...]:
        """The fields of the cell's line that no column took."""
        if self.left_over and (place := self.place(row_index, column_index)):
            return self.left_over.get(place, ())
        return ()

    def listed(self) -> Iterator[tuple[int, int, str]]:
        """The row, column and text of each cell that is there, at no cost for those that aren't."""
        for i, row in enumerate(self.cells):
            texts = row.texts.items() if isinstance(row, SparseRow) else enumerate(row)
            for j, text in texts:
                if text is not None:
                    yield i, j, text

    @property
    def as_named(self) -> "Transcription":
        """With the labels and headings of its file, which are those that table.yaml names."""
        return self.original or self

    def text_at(self, row_index: int, column_index: int) -> str:
        """Of an entry or, where an index is `MARGIN`, of a label, a heading or the corner."""
        if row_index == MARGIN:
            return self.corner if column_index == MARGIN else self.columns[column_index]
        if column_index == MARGIN:
            return self.rows[row_index]
        return self.cells[row_index][column_index] or ""

    def retranscribed(self, texts: Mapping[tuple[int, int], str]) -> "Transcription":
        """A copy with these texts, placed as for `text_at`, which are then sure of their places.

        It is settled: an editor's change to one cell must not change how the others are read.
        """
        entries = {at: text for at, text in texts.items() if MARGIN not in at}
        cells: list[Any] = list(self.cells)
        for i in {i for i, _ in entries}:
            row = cells[i]
            cells[i] = SparseRow(row.width, row.texts) if isinstance(row, SparseRow) else list(row)
        for (i, j), text in entries.items():
            cells[i][j] = text
        settled = {place: text for at, text in entries.items() if (place := self.place(*at))}
        table = replace(
            self,
            cells=cells,
            unsure={at: why for at, why in self.unsure.items() if at not in entries},
            left_over={at: fields for at, fields in self.left_over.items() if at not in settled},
            scan=self.scan and self.scan.corrected(settled),
            notes=list(self.notes),
            is_settled=True,
            original=self.as_named,
        )
        for (i, j), text in texts.items():
            if i == j == MARGIN:
                headings = _parts_of(text, self.corner, self.label_headings, BETWEEN_HEADINGS)
                table = replace(table, corner=text, label_headings=headings)
            elif j == MARGIN:
                table = table._with_label(i, text)
            elif i == MARGIN:
                table = table._with_heading(j, text)
        return table

    def _with_label(self, i: int, text: str) -> "Transcription":
        rows, parts, scan = list(self.rows), list(self.label_parts), self.scan
        if parts:
            parts[i] = tuple(_parts_of(text, rows[i], parts[i], BETWEEN_LABELS))
        line = [(i, j) for j in range(len(self.columns))]
        if scan:
            scan = replace(scan, labels=self._seen_as(text, rows[i], line, scan.labels))
        rows[i] = text
        unsure = self._unsure_without(IN_ITS_LABEL, line)
        return replace(self, rows=rows, label_parts=parts, scan=scan, unsure=unsure)

    def _with_heading(self, j: int, text: str) -> "Transcription":
        columns, tiers, scan = list(self.columns), list(self.tiers), self.scan
        if tiers:  # one that spans all the columns is no part of their headings
            tiers[j] = (*(tier for tier in tiers[j] if tier not in columns[j]), text)
        line = [(i, j) for i in range(len(self.rows))]
        if scan:
            scan = replace(scan, headings=self._seen_as(text, columns[j], line, scan.headings))
        columns[j] = text
        unsure = self._unsure_without(IN_ITS_HEADING, line)
        return replace(self, columns=columns, tiers=tiers, scan=scan, unsure=unsure)

    def _unsure_without(self, cause: str, line: _Line) -> dict[tuple[int, int], str]:
        settled = {at for at in line if self.unsure.get(at, "").startswith(cause)}
        return {at: why for at, why in self.unsure.items() if at not in settled}

    def _seen_as(self, text: str, old: str, line: _Line, seen: _Sightings) -> _Sightings:
        """With the label or heading of these cells settled. Each of several parts keeps its text."""
        seen = dict(seen)
        for at in line:
            if (place := self.place(*at)) and (parts := seen.get(place)):
                seen[place] = [
                    part.corrected(text if len(parts) == 1 else part.text)
                    if len(parts) == 1 or part.text in old
                    else part
                    for part in parts
                ]
        return seen


def _parts_of(text: str, old: str, parts: Sequence[str], between: str) -> list[str]:
    """The `parts` of which `old` was made, as `text` has them.

    Neither shows an empty part, nor a last one that stands at the right of the table.
    """
    if not parts:
        return []
    shown = [k for k, part in enumerate(parts) if part]
    width = len(parts)
    if between.join(parts[k] for k in shown) != old and parts[-1]:
        shown, width = shown[:-1], width - 1
    pieces = text.split(between, width - 1)
    given = dict(zip(shown if len(shown) == len(pieces) else range(width), pieces, strict=False))
    return [*(given.get(k, "") for k in range(width)), *parts[width:]]
