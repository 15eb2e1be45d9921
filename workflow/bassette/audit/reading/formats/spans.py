"""Lay the cells of marked-up rows on a grid, as the HTML table model does. TEI's is the same."""

from dataclasses import dataclass, field
from pathlib import Path

from bassette.audit.reading.formats.cell_text import notes_on_marks
from bassette.audit.reading.lines import Block, Line, check_size
from bassette.table.places import MarkupPlace, Place

_WIDEST_SPAN, _TALLEST_SPAN = 1000, 65534  # the standard's own limits
_SPAN_DIGITS = 6


@dataclass(slots=True)
class MarkedCell:
    text: str
    source_line: int
    columns: int = 1
    rows: int = 1  # 0 reaches the end of the row group
    is_heading: bool = False
    left_out: list[str] = field(default_factory=list)
    unsure: str = ""  # why it can't be read faithfully, if it can't


@dataclass(slots=True)
class MarkedRow:
    source_line: int
    cells: list[MarkedCell]
    is_heading: bool = False


def span_of(attribute: str | None) -> int:
    """The leading digits of a span's attribute, or 1."""
    text = (attribute or "").strip().removeprefix("+")[:_SPAN_DIGITS]
    digits = text[: len(text) - len(text.lstrip("0123456789"))]
    return int(digits) if digits else 1


class Grids:
    """Makes the blocks of one file, counting their fields against the limit."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.fields = 0
        self.last_number = 0

    def block(self, groups: list[list[MarkedRow]], split_by: str, title: str) -> Block:
        """`groups` are a table's row groups. No span reaches out of its own."""
        lines: list[Line] = []
        origins: dict[int, tuple[int, MarkedRow, list[int]]] = {}
        rows = [row for group in groups for row in group]
        one_to_a_line = len({row.source_line for row in rows}) == len(rows)
        if rows and rows[0].source_line < self.last_number and one_to_a_line:
            self.last_number = 0  # a table inside the one before
        for group in groups:
            covered_until: dict[int, int] = {}  # column -> the last row that a span reaches
            for index, row in enumerate(group):
                line, starts = self._line(row, index, covered_until)
                # A line's number identifies it, so rows that share a source line count on from it.
                if line.number in origins or not one_to_a_line:
                    line.number = max(line.number, self.last_number + 1)
                self.last_number = max(self.last_number, line.number)
                lines.append(line)
                origins[line.number] = len(lines), row, starts

        def place(number: int, field_index: int) -> Place:
            if number not in origins:
                return MarkupPlace(number, field_index + 1)
            ordinal, row, starts = origins[number]
            cell = max(sum(start <= field_index for start in starts), 1)
            source_line = row.cells[cell - 1].source_line if row.cells else row.source_line
            return MarkupPlace(source_line, cell, None if one_to_a_line else ordinal)

        marks = [
            (mark, place(number, start))
            for number, (_, row, starts) in origins.items()
            for cell, start in zip(row.cells, starts, strict=True)
            for mark in cell.left_out
        ]
        unsure = {
            (number, start): cell.unsure
            for number, (_, row, starts) in origins.items()
            for cell, start in zip(row.cells, starts, strict=True)
            if cell.unsure
        }
        notes = notes_on_marks(marks)
        return Block(lines, split_by, title, notes=notes, place=place, unsure=unsure)

    def _line(
        self, row: MarkedRow, index: int, covered_until: dict[int, int]
    ) -> tuple[Line, list[int]]:
        """The row's line, and the field at which each of its cells starts."""
        for column in [column for column, last in covered_until.items() if last < index]:
            del covered_until[column]
        from_above, from_left = set(covered_until), set[int]()
        fields: list[str] = []
        starts = []
        for cell in row.cells:
            while len(fields) in from_above:
                fields.append("")
            start, width = len(fields), min(max(cell.columns, 1), _WIDEST_SPAN)
            starts.append(start)
            fields.append(cell.text)
            if width > 1:
                fields.extend([""] * (width - 1))
                from_left.update(range(start + 1, start + width))
                check_size(self.path, self.fields + len(fields))
            if cell.rows != 1:
                last = index + (cell.rows or _TALLEST_SPAN) - 1
                covered_until.update(dict.fromkeys(range(start, start + width), last))
        fields.extend([""] * (max(from_above, default=-1) + 1 - len(fields)))
        self.fields += len(fields)
        check_size(self.path, self.fields)
        filled = [cell for cell in row.cells if cell.text.strip()]
        is_heading = row.is_heading or (bool(filled) and all(cell.is_heading for cell in filled))
        line = Line(
            row.source_line, fields, frozenset(from_left), frozenset(from_above), is_heading
        )
        return line, starts
