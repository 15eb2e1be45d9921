"""What is read from some pages: their tables, and these as lines of text that lead back to them.

Nothing here needs the optional libraries.
"""

import re
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from bassette.table.places import Box
from bassette.table.sightings import Opinion, Page, Sighting

_ALIKE_HEADINGS = 0.7  # the share of their letters that two readings of one heading have in common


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


@dataclass
class ReadLine:
    fields: list[str]
    sightings: dict[int, Sighting] = field(default_factory=dict)  # by field
    is_heading: bool = False
    table: int = 0  # lines with the same number have the same columns


@dataclass
class ScanReading:
    lines: list[ReadLine] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """As tab-separated values. The space keeps a spreadsheet from taking a text for a formula."""
        lines = (
            "\t".join(f" {text}" if text.startswith(("=", "@")) else text for text in line.fields)
            for line in self.lines
        )
        return "\n".join(lines) + "\n"

    def add(self, table: ScannedTable, page: int, has_opinions: bool = True) -> None:
        """A page's first table continues the one before, if it has the same columns."""
        lines = _lines_of(table, page, has_opinions)
        number = self.lines[-1].table if self.lines else 0
        earlier = [line for line in self.lines if line.table == number and line.sightings]
        if earlier and _continues(earlier, lines):
            lines = [line for line in lines if not line.is_heading]
        else:
            number += 1
            above = [ReadLine([""])] if self.lines else []
            title = [ReadLine([one_line(table.title)])] if table.title else []
            lines = above + title + lines
        self.lines += [replace(line, table=number) for line in lines]


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _lines_of(table: ScannedTable, page: int, has_opinions: bool) -> list[ReadLine]:
    """A spanning heading is written over each of its columns, so that the text stands alone."""
    width = max(cell.column + cell.span for cell in table.cells)
    rows: dict[int, ReadLine] = {}
    for cell in sorted(table.cells, key=lambda cell: cell.row):
        line = rows.setdefault(cell.row, ReadLine([""] * width, {}, cell.row < table.header_lines))
        read = cell.reading
        left, top, right, bottom = map(int, cell.box)
        seen = Sighting(one_line(read.text), page, (left, top, right, bottom))
        if has_opinions:
            seen = replace(
                seen,
                confidence=round(float(read.confidence), 3),
                opinion=read.opinion,
                alternatives=tuple(map(one_line, read.alternatives)),
            )
        for j in range(cell.column, cell.column + (cell.span if line.is_heading else 1)):
            line.fields[j], line.sightings[j] = seen.text, seen
    lines = list(rows.values())
    _sight_gaps([line for line in lines if not line.is_heading], width, page, table.turn)
    return lines


def _sight_gaps(body: list[ReadLine], width: int, page: int, turn: float) -> None:
    """An empty cell may be one that was overlooked, so the editor is shown where it would stand."""
    seen = [dict(line.sightings) for line in body]
    rows_run_down = round(turn / 90) % 2 == 1
    for j in range(width):
        filled = [i for i, row in enumerate(seen) if j in row]
        for i, row in enumerate(seen):
            if j in row or not filled:
                continue
            in_column = seen[min((abs(k - i), k) for k in filled)[1]][j].box
            in_row = row[min((abs(k - j), k) for k in row)[1]].box
            across, down = (in_row, in_column) if rows_run_down else (in_column, in_row)
            box = across[0], down[1], across[2], down[3]
            body[i].sightings[j] = Sighting("", page, box, opinion=Opinion.MISREAD)


def _continues(earlier: list[ReadLine], lines: list[ReadLine]) -> bool:
    def page_of(line: ReadLine) -> int:
        return next(iter(line.sightings.values())).page

    def heading_of(some: list[ReadLine]) -> str:
        tiers = [line.fields for line in some if line.is_heading]
        return " ".join(" ".join(column) for column in zip(*tiers, strict=True)).casefold()

    if len(earlier[-1].fields) != len(lines[0].fields) or page_of(earlier[-1]) == page_of(lines[0]):
        return False
    known = {line.fields[0] for line in earlier if not line.is_heading}
    labels = [line.fields[0] for line in lines if not line.is_heading]
    if 2 * sum(label in known for label in labels) > len(labels):
        return False
    first, second = heading_of(earlier), heading_of(lines)
    if not second:
        return True
    same_numbers = re.findall(r"\d+", first) == re.findall(r"\d+", second)
    likeness = SequenceMatcher(None, first, second, autojunk=False).ratio()
    return same_numbers and likeness >= _ALIKE_HEADINGS
