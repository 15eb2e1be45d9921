"""What the kinds of workbook share: a sheet's cells, and the text of a formatted number."""

import math
import re
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from bassette.audit.reading.cell_text import Run, notes_on_marks, plain_text_of, some_of
from bassette.audit.reading.lines import Block, Line, check_size

_LARGEST_TYPED_DENOMINATOR = 100_000
_FLOAT_ERROR = 1e-14
_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].|\[(?![hms]+\])[^]]*\]', re.I)
_SECONDS_IN_A_DAY = 86_400


def column_name(index: int) -> str:
    """A for 0, and AA for 26."""
    before, letter = divmod(index, 26)
    return (column_name(before - 1) if before else "") + chr(ord("A") + letter)


@dataclass
class Sheet:
    """Rows count from 1, as a spreadsheet shows them, and columns from 0."""

    name: str
    rows: dict[int, dict[int, str]] = field(default_factory=dict)
    merged: list[tuple[range, range]] = field(default_factory=list)  # rows, columns
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    is_hidden: bool = False
    marks: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unsure: dict[tuple[int, int], str] = field(default_factory=dict)

    def put(self, row: int, column: int, text: str) -> None:
        if text:
            self.rows.setdefault(row, {})[column] = text

    def put_unsure(self, row: int, column: int, text: str, reason: str) -> None:
        self.put(row, column, text)
        self.unsure[row, column] = reason

    def put_runs(self, row: int, column: int, runs: list[Run]) -> None:
        text, left_out = plain_text_of(runs)
        self.put(row, column, text)
        self.marks += [(mark, f"cell {column_name(column)}{row}") for mark in left_out]

    def block(self, path: Path) -> Block:
        widths = {number: max(cells) + 1 for number, cells in self.rows.items()}
        width = max(widths.values(), default=0)
        check_size(path, width * len(widths))
        from_left, from_above = self._spanned(path, width)
        lines: list[Line] = []
        previous = 0
        for number, cells in sorted(self.rows.items()):
            if lines and number > previous + 1:  # one empty line stands for any gap
                lines.append(Line(previous + 1, []))
            left, above = from_left.get(number, set()), from_above.get(number, set())
            fields = [cells.get(column, "") for column in range(width)]
            for column in left | above:  # a merge hides what such a cell may still hold
                fields[column] = ""
            lines.append(Line(number, fields, frozenset(left), frozenset(above)))
            previous = number
        name = self.name

        def place(number: int, field_index: int) -> str:
            return f'sheet "{name}", cell {column_name(field_index)}{number}'

        notes = [*self.notes, *self._notes_on_hidden(width), *notes_on_marks(self.marks)]
        return Block(lines, "workbook", sheet=name, notes=notes, place=place, unsure=self.unsure)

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
            column_name(column)
            for span in self.hidden_columns
            for column in range(span.start, min(span.stop, width))
        ]
        for kind, names in (("rows", rows), ("columns", columns)):
            if names:
                notes.append(f"These hidden {kind} are read like the others: {some_of(names)}.")
        return notes


@dataclass(frozen=True)
class _Format:
    places: int
    whole_digits: int
    is_percent: bool
    is_fraction: bool
    is_time: bool
    is_date: bool
    has_seconds: bool


@lru_cache(maxsize=256)
def _format(code: str) -> _Format:
    pattern = _LITERAL.sub("", code).split(";")[0].lower()
    zeros = re.search(r"\.(0+)(?![0e])", pattern)
    padding = re.fullmatch(r"0+", pattern)
    is_time = bool(re.search(r"h|m\]?:s", pattern))
    return _Format(
        places=len(zeros[1]) if zeros else 0,
        whole_digits=len(pattern) if padding else 0,
        is_percent="%" in pattern,
        is_fraction="?/" in pattern,
        is_time=is_time,
        is_date=bool(re.search("[dy]", pattern)) and "standard" not in pattern,
        has_seconds="s" in pattern,
    )


def fraction_text(value: float) -> str | None:
    """A spreadsheet stores a typed 3 1/3 as 3.333…, and this is the way back."""
    typed = Fraction(value).limit_denominator(_LARGEST_TYPED_DENOMINATOR)
    if not math.isclose(typed, value, rel_tol=_FLOAT_ERROR):
        return None
    whole, rest = divmod(abs(typed), 1)
    sign = "-" if typed < 0 else ""
    return f"{sign}{whole} {rest}" if whole and rest else str(typed)


def decimal_text(value: float, places: int, is_percent: bool = False) -> str:
    """With at least `places` decimals. No stored digit is cut."""
    text = f"{value:.15g}"
    if is_percent or "e" in text:
        text = f"{(Decimal(text) * (100 if is_percent else 1)).normalize():f}"
    whole, _, tail = text.partition(".")
    tail = tail.ljust(places, "0")
    text = f"{whole}.{tail}" if tail else whole
    return f"{text}%" if is_percent else text


def number_text(value: float, format_code: str) -> str:
    """A stored number with the trailing zeros, fraction or time of day that its format shows."""
    if not math.isfinite(value):
        return "#NUM!"
    shown = _format(format_code)
    if shown.is_date:
        from openpyxl.utils.datetime import from_excel

        try:
            return str(from_excel(value))
        except (OverflowError, ValueError):
            return "#VALUE!"
    if shown.is_time:
        return _time_text(value, shown)
    if shown.is_fraction and (fraction := fraction_text(value)):
        return fraction
    return decimal_text(value, shown.places, shown.is_percent).zfill(shown.whole_digits)


def _time_text(days: float, shown: _Format) -> str:
    scale = 10**shown.places
    whole_seconds, part = divmod(round(abs(Fraction(days)) * _SECONDS_IN_A_DAY * scale), scale)
    minutes, seconds = divmod(whole_seconds, 60)
    text = f"{'-' if days < 0 else ''}{minutes // 60}:{minutes % 60:02}"
    if seconds or shown.has_seconds:
        text += f":{seconds:02}"
    return f"{text}.{part:0{shown.places}}" if shown.places else text
