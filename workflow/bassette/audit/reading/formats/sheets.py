"""What the kinds of workbook share: a sheet's cells, and those that can't be read faithfully."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from bassette.audit.reading.formats.cell_text import (
    TextRun,
    TextStyle,
    notes_on_marks,
    plain_text_of,
    some_of,
)
from bassette.audit.reading.formats.number_formats import Shown
from bassette.audit.reading.lines import Block, Line, check_size, reads_as_number
from bassette.table.places import Place, SheetPlace, letters

UNCOMPUTED = "its formula was never computed"
_STRUCK_OUT = "it is struck out"
_A_DATE = "it is stored as a date"


@dataclass
class Worksheet:
    """Rows count from 1, as a spreadsheet shows them, and columns from 0."""

    name: str
    rows: dict[int, dict[int, str]] = field(default_factory=dict)
    merged: list[tuple[range, range]] = field(default_factory=list)  # rows, columns
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    is_hidden: bool = False
    marks: list[tuple[str, Place]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unsure: dict[tuple[int, int], str] = field(default_factory=dict)
    dates: list[tuple[int, int]] = field(default_factory=list)

    def put(self, row: int, column: int, text: str) -> None:
        if text:
            self.rows.setdefault(row, {})[column] = text

    def put_shown(
        self, row: int, column: int, shown: Shown, style: TextStyle = TextStyle.PLAIN
    ) -> None:
        """`style` is that of the cell's font."""
        self.put(row, column, shown.text)
        if shown.is_date:
            self.dates.append((row, column))
        if shown.text and (reason := _STRUCK_OUT if style is TextStyle.STRUCK else shown.unsure):
            self.unsure[row, column] = reason

    def put_runs(self, row: int, column: int, runs: list[TextRun]) -> None:
        text, left_out = plain_text_of(runs)
        self.put(row, column, text)
        self.marks += [(mark, SheetPlace(None, row, column + 1)) for mark in left_out]
        if {style for part, style in runs if part.strip()} == {
            TextStyle.STRUCK
        } and reads_as_number(text):
            self.unsure[row, column] = _STRUCK_OUT

    def _doubtful_dates(self) -> dict[tuple[int, int], str]:
        """A spreadsheet makes a date of a typed 1/2. Only a column or a row of dates is meant so."""
        filled = Counter(column for cells in self.rows.values() for column in cells)
        down, across = Counter(c for _, c in self.dates), Counter(r for r, _ in self.dates)
        doubtful = {}
        for row, column in self.dates:
            cells = self.rows.get(row, {})
            text = cells.get(column, "")
            is_stray = 2 * down[column] <= filled[column] and 2 * across[row] <= len(cells)
            if is_stray or (reads_as_number(text) and not text.isdecimal()):
                doubtful[row, column] = _A_DATE
        return doubtful

    def block(self, path: Path) -> Block:
        widths = {number: max(cells) + 1 for number, cells in self.rows.items()}
        width = max(widths.values(), default=0)
        check_size(path, width * len(widths))
        from_left, from_above = self._spanned(path, width)
        unsure = (self._doubtful_dates() if self.dates else {}) | self.unsure
        lines: list[Line] = []
        previous = 0
        for number, cells in sorted(self.rows.items()):
            if lines and number > previous + 1:  # one empty line stands for any gap
                lines.append(Line(previous + 1, []))
            left, above = from_left.get(number, set()), from_above.get(number, set())
            fields = [cells.get(column, "") for column in range(width)]
            for column in left | above:  # a merge hides what such a cell may still hold
                fields[column] = ""
                unsure.pop((number, column), None)
            lines.append(Line(number, fields, frozenset(left), frozenset(above)))
            previous = number
        name = self.name

        def place(number: int, field_index: int) -> Place:
            return SheetPlace(name, number, field_index + 1)

        notes = [*self.notes, *self._notes_on_hidden(width), *notes_on_marks(self.marks)]
        return Block(lines, "workbook", sheet=name, notes=notes, place=place, unsure=unsure)

    def _spanned(self, path: Path, width: int) -> tuple[dict[int, set[int]], dict[int, set[int]]]:
        from_left: dict[int, set[int]] = {}
        from_above: dict[int, set[int]] = {}
        last_row, covered = max(self.rows, default=0), 0
        for rows, columns in self.merged:
            rows = range(rows.start, min(rows.stop, last_row + 1))
            columns = range(columns.start, min(columns.stop, width))
            covered += len(rows) * max(len(columns), 1)
            check_size(path, covered)
            from_left.setdefault(rows.start, set()).update(columns[1:])
            for row in rows[1:]:
                from_above.setdefault(row, set()).update(columns)
        return from_left, from_above

    def _notes_on_hidden(self, width: int) -> list[str]:
        notes = [f'The sheet "{self.name}" is hidden, and is read.'] if self.is_hidden else []
        last_row = max(self.rows, default=0)
        rows = [
            str(row)
            for span in self.hidden_rows
            for row in range(span.start, min(span.stop, last_row + 1))
            if row in self.rows
        ]
        columns = [
            letters(column)
            for span in self.hidden_columns
            for column in range(span.start, min(span.stop, width))
        ]
        for kind, names in (("rows", rows), ("columns", columns)):
            if names:
                notes.append(f"These hidden {kind} are read like the others: {some_of(names)}.")
        return notes
