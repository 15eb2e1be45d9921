"""Give each cell its status, once the values are recomputed."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from bassette.audit.findings.diagnose import diagnose, name_slip_in_noise
from bassette.audit.findings.unread import excuse_unread
from bassette.audit.method.allowance import allow_for_scatter, miss_of, needs_no_rounding
from bassette.audit.method.rounding import (
    BIT,
    Mask,
    round_to,
    rules_by_column,
    rules_giving,
    score_rules,
    settle_step,
    steps_above,
)
from bassette.audit.notation.precision import own_precision
from bassette.audit.result import Method
from bassette.table.cells import Cell, CellGrid, Undefined
from bassette.table.notation.plain import Style, is_blank, is_infinity
from bassette.table.terms import REPRODUCED, Diagnosis, MethodKind, Rounding, Status

# A column is ragged when so many of its cells, and over this share, have lengths of their own.
_RAGGED_CELLS, _RAGGED_SHARE = 2, Fraction(1, 4)
# In steps: with no more scatter than this, the author all but surely had the expected figure.
_PLAIN_SPREAD = 0.36
_LEAST_PADDED, _PADDED_FIGURES = 3, 3  # cells, and the figures before their noughts
_LEAST_PEERS, _PEER_SHARE = 5, Fraction(9, 10)  # of the cells of one size, that have one length
_LEAST_COPIES, _APART = 4, 2.5  # cells in a run, and times the miss of their originals
_ASTRAY = (Status.ERROR, Status.LAST_DIGIT)


def give_statuses(witness: CellGrid, methods: Sequence[Method]) -> list[Counter[Mask]]:
    """By these `methods`, or as a direct table if there are none. Returns each column's tally."""
    columns = witness.columns
    tallies = _apply_rules(witness)
    own_length = [cell for column in columns for cell in _of_their_own_length(column)]
    own_length += _as_short_as_their_peers(witness)
    for cell in dict.fromkeys(own_length):
        if cell.number and (usual := cell.precision):
            cell.precision = own_precision(cell.number)
            if cell.status in _ASTRAY and cell.precision.unit > usual.unit:
                cell.column_unit = usual.unit
    if own_length:
        tallies = _apply_rules(witness)
    for method in methods or [Method(tuple(range(len(columns))), MethodKind.DIRECT)]:
        own = [columns[j] for j in method.columns]
        allow_for_scatter(method, own)
        _weigh_deviations([cell for column in own for cell in column])
    grid = [] if witness.is_sparse else witness.grid
    odd = [cell for cell in witness.cells if cell.status not in REPRODUCED]
    for j in sorted({cell.column_index for cell in odd}):
        excuse_unread(columns[j])
        _allow_for_padding(columns[j])
        for beside in columns[max(0, j - 1) : j + 2] if grid else ():
            _accuse_copies(columns[j], beside)
    for cell in odd:
        if cell.status in _ASTRAY:
            _explain(cell, grid)
    return tallies


def give_status_alone(cell: Cell, rule: Rounding, grid: list[list[Cell]]) -> bool:
    """To a comparable cell that has its step and leeway. False if that takes its whole column."""
    assert cell.number and cell.value and cell.step
    cell.diagnosis, cell.note = Diagnosis.NONE, ""
    mask = rules_giving(cell.number.value, cell.value.number, cell.step)
    if mask & BIT[rule] and not cell.number.glyph:
        cell.expected, cell.status = cell.number.value, _reproduced(cell)
        return True
    cell.expected = _expected(cell, rule)
    cell.status, cell.note = _status(cell)
    may_be_exact_work = cell.status == Status.LAST_DIGIT and needs_no_rounding([cell])
    if may_be_exact_work or _is_padded(cell) or _right_as_far_as_printed(cell):
        return False
    _weigh_deviations([cell])
    if cell.status in _ASTRAY:
        _explain(cell, grid)
    row = grid[cell.row_index]
    beside = (row[j] for j in (cell.column_index - 1, cell.column_index + 1) if 0 <= j < len(row))
    return cell.status != Status.NOISE or all(one.printed != cell.printed for one in beside)


def _apply_rules(witness: CellGrid) -> list[Counter[Mask]]:
    columns = witness.columns
    masks = [settle_step(column) for column in columns]
    tallies = [Counter(column.values()) for column in masks]
    unsure, no_diagnosis = witness.transcription.unsure, Diagnosis.NONE
    for j, rules in rules_by_column(score_rules(tallies)).items():
        name = (
            rules[0].family if len({rule.family for rule in rules}) == 1 else Rounding.UNDETERMINED
        )
        # One rule holds for the whole column, even where the evidence leaves others open.
        rule, bit, explained = rules[0], BIT[rules[0]], masks[j]
        for cell in columns[j]:
            cell.rule, cell.diagnosis, cell.note, cell.leeway = name, no_diagnosis, "", None
            number, value = cell.number, cell.value
            if explained.get(cell, 0) & bit and number and value and not number.glyph:
                cell.expected, cell.status = number.value, _reproduced(cell)
            elif reason := unsure.get((cell.row_index, j)):
                cell.expected, cell.status, cell.note = None, Status.UNCHECKED, reason
            else:
                cell.expected = _expected(cell, rule)
                cell.status, cell.note = _status(cell)
    return tallies


def _allow_for_padding(column: list[Cell]) -> None:
    """An author may stop short and fill up with noughts, as in 140.660 for 422/3."""
    errors = [cell for cell in column if cell.status == Status.ERROR]
    padded = [cell for cell in errors if _is_padded(cell)]
    if len({cell.printed for cell in padded}) >= max(_LEAST_PADDED, len(errors) / 2):
        for cell in padded:
            assert cell.number
            cell.status, cell.expected = Status.ROUNDED, cell.number.value
            cell.note = "right as far as it goes, and filled up with noughts"


def _is_padded(cell: Cell) -> bool:
    if not (cell.number and cell.value and cell.precision) or cell.number.style != Style.DECIMAL:
        return False
    figures = cell.number.plain.replace(".", "").lstrip("-0")
    kept = len(figures.rstrip("0"))
    unit = cell.precision.unit * 10 ** (len(figures) - kept)
    return (
        _PADDED_FIGURES <= kept < len(figures) and abs(cell.number.value - cell.value.number) < unit
    )


def _reproduced(cell: Cell) -> Status:
    assert cell.number and cell.value and cell.step
    if cell.value.exact and cell.number.value == cell.value.number:
        return Status.EXACT
    if (
        cell.authors is not None
        and abs(steps_above(cell.number.value, cell.value.number, cell.step)) > 1
    ):
        return Status.NOISE
    return Status.ROUNDED


def _expected(cell: Cell, rule: Rounding) -> Fraction | None:
    basis = cell.basis
    if cell.value is None or cell.step is None or basis is None:
        return None
    if cell.authors is not None and cell.number:
        # A right number is never at fault, though the author's method would have missed it.
        true = cell.value.number
        if cell.number.value in (
            round_to(true, cell.step, one) for one in (rule, Rounding.NEAREST)
        ):
            return cell.number.value
    expected, nearest = (round_to(basis, cell.step, one) for one in (rule, Rounding.NEAREST))
    # No accusation may rest on a rule that is in doubt, or that hardly any author has.
    if cell.number and cell.rule in (Rounding.UNDETERMINED, Rounding.CEILING):
        printed = cell.number.value
        if abs(printed - nearest) <= cell.step < abs(printed - expected):
            return nearest
    return expected


def _status(cell: Cell) -> tuple[Status, str]:
    if cell.number is None:
        if is_infinity(cell.printed) and isinstance(cell.obstacle, Undefined):
            return Status.BLANK, ""
        if is_infinity(cell.printed) and cell.obstacle:
            return Status.UNCHECKED, str(cell.obstacle)
        if not is_blank(cell.printed):
            return Status.ILLEGIBLE, "not a number"
        if cell.value and not cell.obstacle:
            if 0 in (cell.value.number, cell.expected):
                return Status.BLANK, "the entry would be zero"
            return Status.MISSING, "a value exists but none is printed"
        if cell.obstacle is None or isinstance(cell.obstacle, Undefined):
            return Status.BLANK, ""
    if cell.obstacle:
        return Status.UNCHECKED, str(cell.obstacle)
    assert cell.number
    if cell.value is None:
        return Status.ERROR, "a number is printed where no value exists"
    assert cell.expected is not None and cell.step
    if cell.number.glyph:
        right = cell.number.value == cell.expected
        return Status.ERROR, "right once its letters are read as digits" if right else ""
    if cell.value.exact and cell.number.value == cell.value.number:
        return Status.EXACT, ""
    if cell.number.value == cell.expected:
        return Status.ROUNDED, ""
    near = abs(cell.number.value - cell.expected) <= cell.step
    residual = cell.residual
    assert residual is not None
    return (Status.LAST_DIGIT if near and residual.denominator == 1 else Status.ERROR), ""


def _weigh_deviations(cells: list[Cell]) -> None:
    """Scatter excuses what lies within it, and a table with nothing to round excuses nothing."""
    astray = [cell for cell in cells if cell.status in _ASTRAY and cell.comparable]
    is_exact = any(cell.status == Status.LAST_DIGIT for cell in astray) and needs_no_rounding(cells)
    for cell in astray:
        assert cell.number and cell.precision
        if cell.leeway is None:
            if is_exact and cell.status == Status.LAST_DIGIT:
                cell.status, cell.note = Status.ERROR, "the table needs no rounding"
        elif cell.status == Status.ERROR and not cell.number.glyph and not cell.number.out_of_range:
            # Half a step is the rounding's own, which a stated tolerance doesn't count.
            slack = 0 if cell.spread else 0.5
            if abs(miss_of(cell) - cell.drift) <= cell.leeway + slack:
                cell.status = Status.NOISE


def _accuse_copies(column: list[Cell], beside: list[Cell]) -> None:
    """No scatter repeats the next column figure for figure, where their values are well apart."""

    def is_a_copy(pair: tuple[Cell, Cell]) -> bool:
        cell, other = pair
        if cell.printed != other.printed or not (cell.comparable and other.comparable):
            return False
        return abs(miss_of(cell)) > _APART * max(1, abs(miss_of(other)))

    if any(cell.status == Status.NOISE for cell in column):
        for are_copies, run in groupby(zip(column, beside, strict=True), is_a_copy):
            cells = [cell for cell, _ in run]
            for cell in cells if are_copies and len(cells) >= _LEAST_COPIES else ():
                cell.status = Status.ERROR


def _right_as_far_as_printed(cell: Cell) -> bool:
    if not (cell.number and cell.value and cell.number.style != Style.FRACTION):
        return False
    own = own_precision(cell.number)
    return own != cell.precision and abs(cell.number.value - cell.value.number) < own.unit


def _of_their_own_length(column: list[Cell]) -> list[Cell]:
    """Those that are rightly rounded at another length, or all if the column has no one length."""
    odd = [cell for cell in column if cell.status in _ASTRAY and _right_as_far_as_printed(cell)]
    if len(odd) >= _RAGGED_CELLS and len(odd) > _RAGGED_SHARE * sum(c.comparable for c in column):
        return column
    return [cell for cell in odd if _is_rightly_rounded(cell)]


def _as_short_as_their_peers(witness: CellGrid) -> list[Cell]:
    """Those cut short where the table gives all numbers of that size so, as 103 beside 94.2."""

    def size_and_unit(cell: Cell) -> tuple[int, Fraction]:
        assert cell.number
        return int(math.log10(abs(int(cell.number.value)) or 0.1)), own_precision(cell.number).unit

    odd = [c for c in witness.cells if c.status == Status.ERROR and _right_as_far_as_printed(c)]
    if not odd:
        return []
    peers = Counter(size_and_unit(cell) for cell in witness.cells if cell.comparable)
    sizes = Counter(size for size, _ in peers.elements())
    usual = {
        (size, unit)
        for (size, unit), count in peers.items()
        if count >= _LEAST_PEERS and count >= _PEER_SHARE * sizes[size]
    }
    return [cell for cell in odd if size_and_unit(cell) in usual]


def _is_rightly_rounded(cell: Cell) -> bool:
    assert cell.number and cell.value and cell.step
    unit = own_precision(cell.number).unit
    # A longer number whose every figure is true has lost nothing by being cut short.
    is_cut_short = unit < cell.step or (cell.precision and cell.precision.is_exact)
    rule = Rounding.TRUNCATE if is_cut_short else cell.rule
    rules = rules_giving(cell.number.value, cell.value.number, unit)
    return bool(rules & (BIT[Rounding.NEAREST] | BIT.get(rule, 0) | BIT.get(cell.rule, 0)))


def _explain(cell: Cell, grid: list[list[Cell]]) -> None:
    if cell.number is None or cell.expected is None or cell.precision is None:
        cell.diagnosis = Diagnosis.UNEXPLAINED
        return
    i, j = cell.row_index, cell.column_index
    around = [
        grid[row][column]
        for row, column in ((i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1))
        if 0 <= row < len(grid) and 0 <= column < len(grid[row])
    ]
    scatters = cell.leeway is not None and cell.spread and not cell.number.glyph
    if not scatters or cell.spread <= _PLAIN_SPREAD:
        neighbours = [other.expected for other in around if other.expected is not None]
        cell.diagnosis = diagnose(cell.number, cell.expected, cell.precision, neighbours)
    if (
        scatters
        and cell.status == Status.ERROR
        and cell.diagnosis in (Diagnosis.NONE, Diagnosis.UNEXPLAINED)
    ):
        name_slip_in_noise(cell, [other.number.value for other in around if other.number])
    if _right_as_far_as_printed(cell):
        cell.note = "right as far as it goes, but not of the same length as its column"
