"""A table that has been found on a page, before its cells are read."""

from dataclasses import dataclass, field

from bassette.scan.glyphs import Area, hull
from bassette.scan.layout.columns import Column
from bassette.scan.layout.words import Word


@dataclass(frozen=True, eq=False)
class Slot:
    """A cell that has something in it."""

    row: int  # from 0, the heading's tiers included
    column: int
    lines: list[Word]
    span: int = 1
    is_turned: bool = False
    is_alone: bool = True  # no other cell crowds it, so that it is surely one whole entry

    @property
    def area(self) -> Area:
        return hull(self.lines)


@dataclass
class Grid:
    slots: list[Slot]
    header_lines: int
    columns: list[Column]
    title: list[Word]
    body: Area
    left_out: list[Area] = field(default_factory=list)  # type in or next to it that is in no cell
