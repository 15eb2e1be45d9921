"""Where a cell stands in its file. `str` gives the words that lead a user to it.

Numbers count from 1, as a user does. Places can be compared, and serve as keys.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

Box = tuple[int, int, int, int]  # left, top, right and bottom, in pixels


def letters(index: int) -> str:
    """A for 0, and AA for 26."""
    before, letter = divmod(index, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + letter)


def written_box(box: Box) -> str:
    return ",".join(map(str, box))


class Place(ABC):
    """A format that counts its cells in a way of its own adds a kind of place."""

    __slots__ = ()

    @abstractmethod
    def __str__(self) -> str: ...


@dataclass(frozen=True, slots=True)
class TextPlace(Place):
    line: int
    field: int

    def __str__(self) -> str:
        return f"line {self.line}, field {self.field}"


@dataclass(frozen=True, slots=True)
class MarkupPlace(Place):
    """In HTML or TEI."""

    line: int
    cell: int
    row: int | None = None  # in its table, where rows share a line

    def __str__(self) -> str:
        row = "" if self.row is None else f"row {self.row}, "
        return f"line {self.line}, {row}cell {self.cell}"


@dataclass(frozen=True, slots=True)
class SheetPlace(Place):
    sheet: str | None  # None where it goes without saying
    row: int
    column: int

    def __str__(self) -> str:
        sheet = "" if self.sheet is None else f'sheet "{self.sheet}", '
        return f"{sheet}cell {letters(self.column - 1)}{self.row}"


@dataclass(frozen=True, slots=True)
class PagePlace(Place):
    """On a scanned page."""

    page: int
    box: Box
    stored: TextPlace | None = None  # in the stored reading, where an editor can correct it

    def __str__(self) -> str:
        on_page = f"page {self.page}, box {written_box(self.box)}"
        return f"{on_page}; {self.stored}" if self.stored else on_page
