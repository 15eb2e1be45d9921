"""What is read from a page. Nothing here needs the optional libraries."""

from dataclasses import dataclass, field

from bassette.table.places import Box
from bassette.table.sightings import Opinion


@dataclass(frozen=True)
class CellReading:
    text: str
    confidence: float  # from 0 to 1, that the page has just this text
    opinion: Opinion
    alternatives: tuple[str, ...] = ()  # what else the pixels may say, the likeliest first


@dataclass(frozen=True)
class ScannedCell:
    row: int  # from 0, the heading's lines included
    column: int
    box: Box  # on the page as it was given
    reading: CellReading
    span: int = 1  # the columns that a heading stands over


@dataclass
class ScannedTable:
    """As it is printed: panels stay side by side. An empty cell may be left out."""

    cells: list[ScannedCell]
    header_lines: int
    box: Box
    turn: float = 0.0  # degrees clockwise, by which the page was turned to stand upright
    title: str = ""
    notes: list[str] = field(default_factory=list)  # for the user
