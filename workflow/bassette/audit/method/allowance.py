"""How far each cell may stray before it is accused.

That is as the user says, or else as far as the table's own scatter or its rounded operands allow,
if either gives a shorter account than slips do.
"""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from statistics import median

from bassette.audit.method.evidence import CLEAR_STEPS, ROUNDING_SCATTER, bits_within, score
from bassette.audit.method.rounding import spread, steps_above
from bassette.audit.result import Method
from bassette.table.cells import Cell
from bassette.table.terms import SOUND, MethodKind, Status

_LEAST_CELLS = 5
_LEAST_FOR_A_COLUMN_ALONE = 16
# With fewer cells astray than this, or than this share, they are slips in a plain table.
_LEAST_ASTRAY, _ASTRAY_SHARE = 3, 0.03
_MOST_FITTED = 600  # cells
_MARGIN_BITS = 4.0  # against a scatter where half the cells are right, and otherwise for it
_WIDE_MARGIN_BITS = 16.0  # against a wide one there, as a shape can be fitted to any few slips
# Decimal operands are taken for rounded unless that costs so many bits. Where whole numbers or sums
# of money give an exact result, it must save as many.
_OPERAND_BITS = 8.0
_COUNTED_PARTS = {1, 20, 240, 480, 960}  # wholes, and shillings to farthings
_OPERAND_SCATTERS = 4.0  # beyond which many roundings don't add up
_ROUGH_SHARE, _ROUGH_STEPS = 0.2, 3.5
_MOST_SLIPS_IN_EXACT_WORK = 0.7  # as a share of the cells
_MOST_SOUND_IF_ROUGH = 0.6  # an author who gets more cells right than this works closely
GROSS_SHARE, _GROSS_STEPS = 0.2, 10  # of a value, and in steps: no arithmetic errs by both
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


def _allow_for_operands(cells: list[Cell], bits_to_beat: float) -> float:
    """The author may have had more places of them than are printed. Returns the best bits."""
    moves = [[steps_above(move, _ZERO, c.step) for move in c.play] for c in cells if c.step]
    if not any(map(any, moves)):
        return bits_to_beat
    scatters = [math.hypot(*own) / math.sqrt(3) or ROUNDING_SCATTER for own in moves]
    bits = bits_within(score(lambda cell: cell.authors, cells).misses, scatters)
    parts = {cell.precision.unit.denominator for cell in cells if cell.precision}
    are_counts = parts <= _COUNTED_PARTS and needs_no_rounding(cells)
    if bits + (_OPERAND_BITS if are_counts else -_OPERAND_BITS) < bits_to_beat:
        for cell, own, scatter in zip(cells, moves, scatters, strict=True):
            cell.drift, cell.spread = 0.0, math.hypot(scatter, ROUNDING_SCATTER)
            cell.leeway = min(sum(own), _OPERAND_SCATTERS * scatter) + 1
    return min(bits, bits_to_beat)


def _allow_rough_working(cells: list[Cell]) -> None:
    """Slips come in every size. Many misses of two or three steps, and few of more, are not slips."""
    if sum(cell.status in SOUND for cell in cells) > _MOST_SOUND_IF_ROUGH * len(cells):
        return
    sizes = Counter(round(abs(miss_of(cell))) for cell in cells)
    rough, beyond = sizes[2] + sizes[3], sum(sizes[size] for size in range(4, 8))
    if rough - _LEAST_ASTRAY * beyond >= max(_LEAST_CELLS, _ROUGH_SHARE * len(cells)):
        for cell in cells:
            cell.spread, cell.leeway = max(cell.spread, 1.0), max(cell.leeway or 0, _ROUGH_STEPS)


def fewest_for_a_scatter(cells: int) -> int:
    """Of so many cells, how many must be astray."""
    return max(_LEAST_ASTRAY, math.ceil(_ASTRAY_SHARE * cells))


def _grossly_out(misses: list[float], values: list[float]) -> list[int]:
    """By more than arithmetic would do. Near nought a value is no measure, so the column's is used."""
    usual = median(map(abs, values))
    return [
        i
        for i, (miss, value) in enumerate(zip(misses, values, strict=True))
        if abs(miss) > max(GROSS_SHARE * max(abs(value), usual), _GROSS_STEPS)
    ]


def _allow_scatter(cells: list[Cell], is_stated: bool) -> None:
    astray = sum(c.status not in SOUND and bool(c.residual) for c in cells)
    too_few = astray < fewest_for_a_scatter(len(cells)) and not is_stated
    if not astray or (too_few and not any(cell.play for cell in cells)):
        return
    is_half_exact = 2 * astray <= len(cells)
    # The few cells that need no working, such as the roots of squares, show nothing of its errors.
    worked = [cell for cell in cells if cell.status != Status.EXACT]
    if is_half_exact or len(worked) < _LEAST_CELLS:
        worked = cells
    sample = spread(worked, _MOST_FITTED)
    bits = _allow_for_operands(worked, score(lambda cell: cell.authors, sample).bits_as_slips())
    # With nothing to round there is no last-place noise, however many slips are of one unit.
    is_exact_work = astray <= _MOST_SLIPS_IN_EXACT_WORK * len(cells) and needs_no_rounding(cells)
    has_no_last_place = any(cell.precision and cell.precision.is_exact for cell in cells)
    if too_few or len(cells) < _LEAST_CELLS or is_exact_work or has_no_last_place:
        return
    # NumPy is slow to import, and a plain table has no use for it.
    from bassette.audit.method import scatter

    positions = {cell: i for i, cell in enumerate(worked)}
    misses = [miss_of(cell) for cell in worked]
    values = [steps_above(c.value.number, _ZERO, c.step) for c in worked if c.value and c.step]
    found = scatter.fit_scatter(
        misses, [cell.row_index for cell in worked], values, [positions[cell] for cell in sample]
    )
    margin = _MARGIN_BITS if found.spread.max() <= CLEAR_STEPS else _WIDE_MARGIN_BITS
    if not is_stated and found.bits + (margin if is_half_exact else -_MARGIN_BITS) >= bits:
        _allow_rough_working(worked)
        return
    # A trend can be bent through a stretch that belongs to another formula. It is fitted without.
    excused = abs(misses - found.drift) <= found.leeway
    if gross := {worked[i] for i in _grossly_out(misses, values) if excused[i]}:
        _allow_scatter([cell for cell in cells if cell not in gross], is_stated)
        return
    for cell, drift, size, leeway in zip(
        worked, found.drift.tolist(), found.spread.tolist(), found.leeway.tolist(), strict=True
    ):
        if math.isfinite(drift + leeway):
            # What its operands allow stays allowed.
            cell.leeway = max(leeway, cell.leeway + abs(drift)) if cell.leeway else leeway
            cell.drift, cell.spread = drift, size


def allow_for_scatter(method: Method, columns: list[list[Cell]]) -> None:
    """Give a leeway to the cells of the method's `columns`, once each has a first status."""
    if method.tolerance is not None:
        for cell in (cell for column in columns for cell in column if cell.comparable):
            assert cell.precision and cell.step
            cell.leeway = steps_above(method.tolerance * cell.precision.unit, _ZERO, cell.step)
    elif not method.stated or method.kind == MethodKind.UNKNOWN:
        for cells in _pools(columns):
            _allow_scatter(cells, method.stated)
