"""How far each cell may stray before it is accused: by the table's own scatter, or as the user says."""

import math
from collections.abc import Iterator
from fractions import Fraction

from bassette.audit.method.rounding import steps_above
from bassette.audit.result import Method
from bassette.table.cells import Cell
from bassette.table.terms import SOUND, MethodKind, Status

_LEAST_CELLS = 5
_LEAST_FOR_A_COLUMN_ALONE = 16
# With fewer cells astray than this, or than this share, they are slips in a plain table.
_LEAST_ASTRAY, _ASTRAY_SHARE = 3, 0.03
_ZERO = Fraction(0)


def _pools(columns: list[list[Cell]]) -> Iterator[list[Cell]]:
    """Each long column by itself, and the short ones together."""
    short: list[Cell] = []
    for column in columns:
        cells = [cell for cell in column if cell.comparable]
        if len(cells) >= _LEAST_FOR_A_COLUMN_ALONE:
            yield cells
        else:
            short += cells
    yield short


def miss_of(cell: Cell) -> float:
    """In steps, how far the printed number lies above what it is judged against."""
    basis = cell.basis
    assert cell.number and cell.step and basis is not None
    return steps_above(cell.number.value, basis, cell.step)


def needs_no_rounding(cells: list[Cell]) -> bool:
    return all(
        cell.value.exact and cell.value.number % cell.step == 0
        for cell in cells
        if cell.value and cell.step
    )


def _allow_scatter(cells: list[Cell], is_stated: bool) -> None:
    astray = [cell for cell in cells if cell.status not in SOUND and cell.number]
    astray = [cell for cell in astray if cell.number and cell.number.value != cell.expected]
    too_few = len(astray) < max(_LEAST_ASTRAY, _ASTRAY_SHARE * len(cells))
    if len(cells) < _LEAST_CELLS or (too_few and not is_stated):
        return
    # With nothing to round there is no last-place noise, however many slips are of one unit.
    if 2 * len(astray) < len(cells) and needs_no_rounding(cells):
        return
    # NumPy is slow to import, and a plain table has no use for it.
    from bassette.audit.method import scatter

    # The few cells that need no working, such as the roots of squares, show nothing of its errors.
    worked = [cell for cell in cells if cell.status != Status.EXACT]
    if 2 * len(worked) <= len(cells) or len(worked) < _LEAST_CELLS:
        worked = cells
    found = scatter.fit_scatter(
        [miss_of(cell) for cell in worked],
        [float(cell.row_index) for cell in worked],
        [steps_above(c.value.number, _ZERO, c.step) for c in worked if c.value and c.step],
    )
    if not is_stated and scatter.cost_as_slips([miss_of(cell) for cell in astray]) <= found.cost:
        return
    for cell, drift, spread, leeway in zip(
        worked, found.drift.tolist(), found.spread.tolist(), found.leeway.tolist(), strict=True
    ):
        if math.isfinite(drift + leeway):
            cell.drift, cell.spread, cell.leeway = drift, spread, leeway


def allow_for_scatter(method: Method, columns: list[list[Cell]]) -> None:
    """Give a leeway to the cells of the method's `columns`, once each has a first status."""
    if method.tolerance is not None:
        for cell in (cell for column in columns for cell in column if cell.comparable):
            assert cell.precision and cell.step
            cell.leeway = steps_above(method.tolerance * cell.precision.unit, _ZERO, cell.step)
    elif not method.stated or method.kind == MethodKind.UNKNOWN:
        for cells in _pools(columns):
            _allow_scatter(cells, method.stated)
