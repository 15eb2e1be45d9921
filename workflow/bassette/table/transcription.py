"""One witness of a table, as text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bassette.scan.reading import Page, Sighting
from bassette.scan.records import Opinion
from bassette.table.settings import ReadingOptions

# The way back from a witness's cells to the print that they were read from.


@dataclass(frozen=True)
class Scan:
    """It goes by places, as `Transcription.place` words them, which follow a cell through any layout."""

    pages: list[Page]
    sightings: dict[str, Sighting]
    # For an entry's place: its row's labels, and the numbers that head its column.
    labels: dict[str, list[Sighting]] = field(default_factory=dict)
    headings: dict[str, list[Sighting]] = field(default_factory=dict)

    def corrected(self, texts: Mapping[str, str]) -> "Scan":
        """A copy with these `texts`, by place, as an editor has read them."""
        known = self.sightings.keys() & texts.keys()
        changed = {place: self.sightings[place].corrected(texts[place]) for place in known}
        return replace(self, sightings=self.sightings | changed)

    def joined(self, cells: Mapping[str, Sequence[str]]) -> "Scan":
        """A copy in which each of these places is one cell with the places of its parts."""
        changed = {
            place: _as_one(parts)
            for place, places in cells.items()
            if (parts := [self.sightings[one] for one in places if one in self.sightings])
        }
        return replace(self, sightings=self.sightings | changed)


def _as_one(parts: list[Sighting]) -> Sighting:
    lefts, tops, rights, bottoms = zip(*(part.box for part in parts), strict=True)
    opinions = {part.opinion for part in parts}
    return Sighting(
        " ".join(part.text for part in parts),
        parts[0].page,
        (min(lefts), min(tops), max(rights), max(bottoms)),
        min((part.confidence for part in parts if part.confidence is not None), default=None),
        Opinion.MISREAD
        if Opinion.MISREAD in opinions
        else None
        if None in opinions
        else Opinion.PRINTED,
    )


# One witness of a table, as text.


def nowhere(row_index: int, column_index: int) -> str:
    return ""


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
    # From a cell's row and column, by position, the words that lead a user to it in the file.
    place: Callable[[int, int], str] = field(default=nowhere, compare=False, repr=False)
    # Each column's heading by tiers from the top, with a spanning one over all that it spans.
    tiers: list[tuple[str, ...]] = field(default_factory=list, compare=False)
    # Where labels fill several columns: each one's heading, and each row's text under them.
    label_headings: list[str] = field(default_factory=list)
    label_parts: list[tuple[str, ...]] = field(default_factory=list)
    # Why a cell, by row and column, can't be trusted to stand where it does. It goes unchecked.
    unsure: dict[tuple[int, int], str] = field(default_factory=dict)
    # By a cell's `place`, the fields of its line that no column took.
    left_over: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # Each column's notation and that of the labels, where one is declared or shown by marks.
    notations: list[Any] = field(default_factory=list)
    label_notation: Any = None
    scan: Scan | None = field(default=None, compare=False, repr=False)  # if it was read from pages

    def sighting(self, row_index: int, column_index: int) -> Sighting | None:
        """Where the cell is on its page, and what the machine thinks of its reading."""
        return self.scan.sightings.get(self.place(row_index, column_index)) if self.scan else None

    def listed(self) -> Iterator[tuple[int, int, str]]:
        """The row, column and text of each cell that is there, at no cost for those that aren't."""
        for i, row in enumerate(self.cells):
            texts = row.texts.items() if isinstance(row, SparseRow) else enumerate(row)
            for j, text in texts:
                if text is not None:
                    yield i, j, text

    def retranscribed(self, texts: Mapping[tuple[int, int], str]) -> "Transcription":
        """A copy with these texts, by row and column, which are then sure of their places."""
        cells: list[Any] = [
            SparseRow(row.width, row.texts) if isinstance(row, SparseRow) else list(row)
            for row in self.cells
        ]
        for (i, j), text in texts.items():
            cells[i][j] = text
        unsure = {place: why for place, why in self.unsure.items() if place not in texts}
        scan = self.scan and self.scan.corrected({self.place(*at): texts[at] for at in texts})
        settled = {self.place(*at) for at in texts}
        left_over = {at: fields for at, fields in self.left_over.items() if at not in settled}
        return replace(
            self, cells=cells, unsure=unsure, left_over=left_over, notes=list(self.notes), scan=scan
        )
