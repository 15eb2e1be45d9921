"""The rows of a table, followed from each column to the next, so that they needn't be straight."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment

from bassette.scan.glyphs import Numbers
from bassette.scan.layout.columns import HABIT, Column
from bassette.scan.layout.words import Word, is_stroke, is_sure

# Lengths are in steps from row to row.
_FURTHEST = 0.6  # from a row to a cell of it
_MISFIT = 0.15  # the mean distance of a column's cells from any rows, if it has rows of its own
_BETWEEN_LINES = 0.35  # from which a column stands between the rows, as differences may
_OFFSETS = np.arange(-0.35, 0.66, 0.05)


@dataclass
class Row:
    line: float  # where it was last seen
    cells: dict[int, Word] = field(default_factory=dict)  # by column

    def line_at(self, column: int) -> float:
        return self.cells[min(self.cells, key=lambda number: abs(number - column))].line


def step_of(columns: Sequence[Column]) -> float:
    """The usual distance from row to row."""
    fullest = max(columns, key=lambda column: len(column.cells))
    steps = np.diff([cell.line for cell in fullest.cells])
    return float(np.median(steps)) if len(steps) else fullest.cells[0].size


def _lines(column: Column) -> Numbers:
    return np.array([cell.line for cell in column.cells])


def _fit(lines: Numbers, others: Numbers, step: float) -> tuple[float, float]:
    """How far `lines` are from `others` once they are best shifted, and that shift, in steps."""
    if len(lines) > len(others):  # the fewer are measured, since either may have gaps
        distances = (lines[None, :] - others[:, None]) / step
    else:
        distances = (lines[:, None] - others[None, :]) / step
    misfits = abs(distances[None] - _OFFSETS[:, None, None]).min(axis=2).clip(0, 0.5).mean(axis=1)
    best = int(np.argmin(misfits + abs(_OFFSETS) / 10))
    return float(misfits[best]), float(_OFFSETS[best])


def _starts_a_panel(rows: list[Row], columns: Sequence[Column], step: float) -> bool:
    """Whether the first of `columns` keeps to the next, and not to the rows so far."""
    if len(columns) < 2 or min(len(column.cells) for column in columns[:2]) < HABIT * len(rows):
        return False
    own, following = _lines(columns[0]), _lines(columns[1])
    misfit, _ = _fit(own, np.array([row.line for row in rows]), step)
    return misfit > max(_MISFIT, 2 * _fit(following, own, step)[0])


def _extend(rows: list[Row], column: Column, number: int, step: float) -> None:
    lines, placed = _lines(column), {}
    known = np.array([row.line for row in rows])
    offset = _fit(lines, known, step)[1] if rows and len(lines) > 2 else 0
    if rows:
        distances = abs((lines[:, None] - known) / step - offset)
        # A row that the last column had is likelier than one that it passed over.
        passed_over = np.array([number - 1 not in row.cells for row in rows]) * _MISFIT
        costs = (distances + passed_over).clip(0, _FURTHEST + _MISFIT) ** 2
        pairs = zip(*linear_sum_assignment(costs), strict=True)
        placed = {k: rows[at] for k, at in pairs if distances[k, at] < _FURTHEST}
    for k, cell in enumerate(column.cells):
        if k not in placed:
            placed[k] = Row(cell.line - offset * step)
            rows.append(placed[k])
        placed[k].cells[number] = cell
        if abs(offset) < _BETWEEN_LINES and column.is_numeric:
            placed[k].line = cell.line
    rows.sort(key=lambda row: row.line)


def _is_stray(row: Row, rows: Sequence[Row], step: float) -> bool:
    """A stain, or a stroke between two rows, that would make a row of its own."""
    cell, *others = row.cells.values()
    is_crowded = any(0 < abs(other.line - row.line) < HABIT * step for other in rows)
    return not others and (
        not is_sure(cell) or (is_crowded and is_stroke(cell) and len(cell.solid) < 2)
    )


def rows_of(columns: Sequence[Column]) -> list[Row]:
    """Panels that aren't level are set side by side, first row by first row."""
    numeric = [(number, column) for number, column in enumerate(columns) if column.is_numeric]
    step = step_of([column for _, column in numeric] or columns)
    panels: list[list[Row]] = [[]]
    firsts = [0]
    for k, (number, column) in enumerate(numeric):
        if len(panels[-1]) > 2 and _starts_a_panel(panels[-1], [c for _, c in numeric[k:]], step):
            panels.append([])
            firsts.append(numeric[k - 1][0] + 1)
        _extend(panels[-1], column, number, step)
    # Words may run to a second line, so they follow the numbers and don't lead them.
    for number, column in enumerate(columns):
        if not column.is_numeric:
            _extend(panels[int(np.searchsorted(firsts, number, "right")) - 1], column, number, step)
    panels = [[row for row in panel if not _is_stray(row, panel, step)] for panel in panels]
    rows = max(panels, key=len)
    for panel in panels:
        for row, other in zip(rows, panel, strict=False):
            row.cells |= other.cells
    return rows
