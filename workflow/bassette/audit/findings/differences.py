"""With no formula, look for cells that break the smooth run of their column.

High differences of a smooth function are nearly zero, so one wrong entry leaves a known pattern
in them. A cell is suspect when mending it alone makes the pattern vanish.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import prod
from statistics import median

from bassette.audit.findings.diagnose import diagnose
from bassette.audit.findings.unread import excuse_unread
from bassette.audit.method.rounding import Step, apparent_step
from bassette.audit.reading.line_kinds import is_summary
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
_AROUND, _LEAST_AROUND = 8, 3  # differences on each side, and in all, that show the scatter
_GROSS = 30.0  # a pattern that no habit of rounding, nor a slight scatter, would leave
_CONTRAST, _CONTRAST_IF_GROSS = 8.0, 4.0  # times, that a suspect outdoes the differences around
_LEAST_SPAN = 100  # steps. Over fewer, counts and dates run smoothly by chance.
_MOST_TURNS, _MOST_SUSPECT = 0.2, 0.25  # shares of a smooth column
# Within these, floating point neither overflows nor divides by zero.
_LARGEST_VALUE, _LEAST_NOISE = 10**100, 1e-100
_LARGEST_ARGUMENT, _LEAST_SPACING = 1e30, 1e-30
_FLOAT_ERROR = 1e-15


@dataclass(frozen=True)
class Suspects(Finding):
    count: int
    smooth: int  # of the columns, which alone were searched
    columns: int
    beside_a_formula: bool = False  # which serves the table's other cells

    kind = FindingKind.DIFFERENCES

    @property
    def text(self) -> str:
        where = "Where there is no formula" if self.beside_a_formula else "With no formula"
        if not self.smooth:
            return (
                f"{where}, nothing is recomputed. Nor can finite differences show a slip, since "
                "no column runs smoothly down rows that are numbered."
            )
        which = "the columns"
        if self.smooth < self.columns:
            which += f" that run smoothly ({self.smooth} of {self.columns})"
        noun = "cell" if self.count == 1 else "cells"
        return (
            f"{where}, nothing is recomputed. Finite differences down {which} make "
            f"{self.count} {noun} suspect. This is weaker evidence: it misses slips of a few "
            "units, and can suspect a sound cell where the function bends sharply."
        )


def flag_suspects(witness: CellGrid, beside_a_formula: bool = False) -> Suspects:
    """Give these cells such verdicts as need no formula."""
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
    for column in witness.columns:
        excuse_unread(column)
    rows, searched = _rows_in_order(witness), 0
    for every_cell in witness.columns if rows else ():
        column = [c for c in every_cell if (c.row_index, c.column_index) not in unsure]
        cells = [c for c in column if c.number and abs(c.number.value) < _LARGEST_VALUE]
        searched += _search([c for c in cells if c.row_index in rows], apparent_step(column))
    count = sum(cell.suspect for cell in witness.cells)
    return Suspects(count, searched, sum(map(bool, witness.columns)), beside_a_formula)


def _rows_in_order(witness: CellGrid) -> set[int]:
    """Those between which a function may run: not totals, and none at all if they are names."""
    labels = witness.transcription.rows
    rows = [row[0] for row in witness.grid if row and not is_summary(labels[row[0].row_index])]
    numbered = {cell.row_index for cell in rows if cell.row_argument is not None}
    unlabelled = {cell.row_index for cell in rows if not labels[cell.row_index]}
    if len(rows) - len(unlabelled) > 2 * len(numbered):
        return set()
    # A label may be printed only now and then, or a second line of entries follow each.
    return numbered if 3 * len(numbered) > len(rows) else numbered | unlabelled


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


def _search(cells: list[Cell], step: Step) -> bool:
    """Whether the column is smooth, once its suspects are mended. If not, it has none."""
    found: dict[int, float] = {}
    slight: dict[int, bool] = {}  # and whether the rows around could show so small a slip
    xs = _positions(cells)
    printed = [float(cell.number.value) for cell in cells if cell.number]
    values = printed.copy()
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
        mended = {}
        for _, i in sorted(spikes, reverse=True):
            is_new = i not in found and i not in mended
            if is_new and (spike := _spike(i, order, weights, differences)):
                mended[i] = values[i] - spike[1]
                for s in range(max(0, i - order), min(i + 1, len(starts))):
                    differences[s] -= spike[1] * weights[s][i - s]
        for i, estimate in mended.items():
            own = range(max(0, i - order), min(i + 1, len(starts)))
            alarm = abs(values[i] - estimate) * max(abs(weights[s][i - s]) for s in own)
            around = differences[max(0, own.start - _AROUND) : own.start]
            around += differences[own.stop : own.stop + _AROUND]
            # The author's own scatter, or a sharp bend, stirs the differences nearby too.
            contrast = _CONTRAST_IF_GROSS if alarm >= _GROSS else _CONTRAST
            if alarm > contrast * median(map(abs, around or differences)):
                values[i] = found[i] = estimate
                if alarm < _GROSS:
                    slight[i] = len(around) >= _LEAST_AROUND and _steps_evenly(cells, i)
    if not _is_smooth(values) or len(found) > _MOST_SUSPECT * len(cells):
        return False
    is_long = max(values) - min(values) >= _LEAST_SPAN * median(units)
    # A dash before several of the entries is a mark, and no sign.
    dashed = [i for i in found if abs(found[i] + printed[i]) <= units[i] and printed[i] < 0]
    for i, estimate in found.items():
        if (i not in slight or (slight[i] and is_long)) and not (i in dashed and dashed[1:]):
            _mark(cells[i], estimate, is_at_an_end=i in (0, len(cells) - 1))
    return True


def _steps_evenly(cells: list[Cell], i: int) -> bool:
    """Whether the row's label is in its turn. If it is only data, the slip may as well be there."""
    labels = [cell.row_argument for cell in cells[max(0, i - 2) : i + 3]]
    numbers = [x for x in labels if x is not None]
    if len(numbers) < len(labels):
        return True  # the rows go by their order
    gaps = [b - a for a, b in pairwise(numbers)]
    return all(a * b > 0 for a, b in pairwise(gaps)) and any(a == b for a, b in pairwise(gaps))


def _is_smooth(values: list[float]) -> bool:
    """It moves, and seldom turns. Observations go up and down, or stay about the same."""
    rises = [b > a for a, b in pairwise(values) if a != b]
    turns = sum(a != b for a, b in pairwise(rises))
    return len(set(values)) > _LEAST_DIFFERENCES and turns <= _MOST_TURNS * len(rises)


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


def _mark(cell: Cell, estimate: float, is_at_an_end: bool) -> None:
    assert cell.number and cell.precision
    expected = round(Fraction(estimate) / cell.precision.unit) * cell.precision.unit
    slip = diagnose(cell.number, expected, cell.precision, ())
    if slip != Diagnosis.UNEXPLAINED:
        cell.diagnosis = slip
    elif is_at_an_end:  # where many a function bends sharply
        return
    cell.suspect, cell.expected = True, expected
    cell.note = "out of step with its neighbours; the expected value is interpolated"
