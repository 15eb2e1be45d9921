"""With no formula, look for cells that break the smooth run of their column.

High differences of a smooth function are nearly zero, so one wrong entry leaves a known pattern
in them. A cell is suspect when mending it alone makes the pattern vanish.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import prod

from bassette.audit.findings.diagnose import diagnose
from bassette.audit.method.rounding import Step, apparent_step
from bassette.table.cells import NO_FORMULA, Cell, CellGrid
from bassette.table.findings import Finding
from bassette.table.notation.plain import is_blank, is_infinity
from bassette.table.terms import Diagnosis, FindingKind, Status

_ORDERS = (6, 4, 3, 2)
# Differences are scaled so that rounding alone can make one no larger than 1.
_ALARM, _CALM = 3.0, 1.5
_LEAST_REDUCTION = 30  # of a large pattern, by mending one cell
_LEAST_DIFFERENCES = 4  # of one order in a column
_ENOUGH_TO_SEE_A_CELL = 3  # differences
# Within these, floating point neither overflows nor divides by zero.
_LARGEST_VALUE, _LEAST_NOISE = 10**100, 1e-100
_LARGEST_ARGUMENT, _LEAST_SPACING = 1e30, 1e-30
_FLOAT_ERROR = 1e-15


@dataclass(frozen=True)
class Suspects(Finding):
    count: int
    beside_a_formula: bool = False  # which serves the table's other cells

    kind = FindingKind.DIFFERENCES

    @property
    def text(self) -> str:
        where = "Where there is no formula" if self.beside_a_formula else "With no formula"
        noun = "cell" if self.count == 1 else "cells"
        return (
            f"{where}, nothing is recomputed. Finite differences down the columns make "
            f"{self.count} {noun} suspect. This is weaker evidence: it misses slips of a few "
            "units, and can suspect a sound cell where the function bends sharply."
        )


def flag_suspects(witness: CellGrid) -> int:
    """Give these cells such verdicts as need no formula. Returns how many are suspect."""
    unsure = witness.transcription.unsure
    for cell in witness.cells:
        if reason := unsure.get((cell.row_index, cell.column_index)):
            cell.note = reason
        elif cell.number is None and not (is_blank(cell.printed) or is_infinity(cell.printed)):
            cell.status, cell.note = Status.ILLEGIBLE, "not a number"
        elif cell.number and cell.number.glyph:
            cell.status, cell.diagnosis = Status.ERROR, Diagnosis.GLYPH
        elif cell.number and cell.number.out_of_range:
            cell.status, cell.diagnosis = Status.ERROR, Diagnosis.OUT_OF_RANGE
            cell.note = "a part is too large for its place"
        else:
            cell.note = NO_FORMULA
    for every_cell in witness.columns:
        column = [c for c in every_cell if (c.row_index, c.column_index) not in unsure]
        _search(
            [c for c in column if c.number and abs(c.number.value) < _LARGEST_VALUE],
            apparent_step(column),
        )
    return sum(cell.suspect for cell in witness.cells)


def _positions(cells: list[Cell]) -> list[float]:
    """The rows' arguments if they run one way, and otherwise their order."""
    xs = [
        float(c.row_argument)
        for c in cells
        if c.row_argument is not None and abs(c.row_argument) < _LARGEST_ARGUMENT
    ]
    steps = [b - a for a, b in pairwise(xs)]
    ordered = len(xs) == len(cells) and (
        all(s > _LEAST_SPACING for s in steps) or all(s < -_LEAST_SPACING for s in steps)
    )
    return xs if ordered else [float(cell.row_index) for cell in cells]


def _weights(xs: list[float], noise: list[float]) -> list[float]:
    """Of the divided difference over these points."""
    weights = [1 / prod(x - other for other in xs if other != x) for x in xs]
    scale = sum(abs(weight) * bound for weight, bound in zip(weights, noise, strict=True))
    return [weight / scale for weight in weights]


def _search(cells: list[Cell], step: Step) -> None:
    xs = _positions(cells)
    values = [float(cell.number.value) for cell in cells if cell.number]
    units = [float(min(step.of(cell), Fraction(_LARGEST_VALUE))) for cell in cells]
    noise = [
        max(unit / 2, _FLOAT_ERROR * abs(value), _LEAST_NOISE)
        for unit, value in zip(units, values, strict=True)
    ]
    for order in _ORDERS:
        starts = range(len(cells) - order)
        if len(starts) < _LEAST_DIFFERENCES:
            continue
        weights = [_weights(xs[s : s + order + 1], noise[s : s + order + 1]) for s in starts]
        differences = [
            sum(w * v for w, v in zip(weights[s], values[s : s + order + 1], strict=True))
            for s in starts
        ]
        spikes = [
            (spike[0], i)
            for i in range(len(cells))
            if (spike := _spike(i, order, weights, differences))
        ]
        for _, i in sorted(spikes, reverse=True):
            if not cells[i].suspect and (spike := _spike(i, order, weights, differences)):
                values[i] -= spike[1]
                for s in range(max(0, i - order), min(i + 1, len(starts))):
                    differences[s] -= spike[1] * weights[s][i - s]
                _mark(cells[i], values[i])


def _spike(
    i: int, order: int, weights: list[list[float]], differences: list[float]
) -> tuple[float, float] | None:
    """How much an error in cell i alone would explain, and its size, if it explains enough."""
    first, stop = max(0, i - order), min(i + 1, len(differences))
    seen = differences[first:stop]
    before = max(map(abs, seen))
    if before < _ALARM:
        return None
    pattern = [weights[s][i - s] for s in range(first, stop)]
    strength = sum(w * w for w in pattern)
    size = sum(w * d for w, d in zip(pattern, seen, strict=True)) / strength
    left = [d - size * w for w, d in zip(pattern, seen, strict=True)]
    # At a column's end too few differences see the cell, so those beside them must be calm too.
    beside = differences[max(0, first - 1) : first] + differences[stop : stop + 1]
    if len(seen) < _ENOUGH_TO_SEE_A_CELL and max(map(abs, beside)) > _CALM:
        return None
    explained = max(map(abs, left)) < max(_CALM, before / _LEAST_REDUCTION)
    return (size * size * strength, size) if explained else None


def _mark(cell: Cell, estimate: float) -> None:
    assert cell.number and cell.precision
    cell.suspect = True
    cell.expected = round(Fraction(estimate) / cell.precision.unit) * cell.precision.unit
    cell.note = "out of step with its neighbours; the expected value is interpolated"
    slip = diagnose(cell.number, cell.expected, cell.precision, ())
    if slip != Diagnosis.UNEXPLAINED:
        cell.diagnosis = slip
