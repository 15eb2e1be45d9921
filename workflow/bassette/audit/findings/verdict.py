"""Say what the audit could not have seen: the slips too small to catch, and places lost in scatter."""

import math
from dataclasses import dataclass
from fractions import Fraction
from statistics import median

from bassette.audit.method.rounding import steps_above
from bassette.audit.result import Audit, Method
from bassette.table.cells import Cell, CellGrid
from bassette.table.findings import Finding, first_few
from bassette.table.headings import quoted_headings
from bassette.table.terms import FindingKind, Status

_TWO_PLACES = 100  # steps
_COLUMNS_NAMED = 8
_PASSED = (Status.ROUNDED, Status.EXACT, Status.LAST_DIGIT, Status.NOISE)


@dataclass(frozen=True)
class LastPlacesLost(Finding):
    headings: list[str]
    reach: float  # in steps, of the errors that pass

    kind = FindingKind.LAST_PLACES
    fault = True

    @property
    def labels(self) -> list[str]:
        return self.headings[:_COLUMNS_NAMED]

    @property
    def text(self) -> str:
        named = first_few([*quoted_headings(self.headings)], _COLUMNS_NAMED)
        return (
            f"The table does not bear out its last places under {named}: errors of up to "
            f"{self.reach:,.0f} steps can't be told from its scatter, so no slip in the last "
            f"{math.floor(math.log10(self.reach))} figures would show. Check the formula, or state "
            "a --tolerance."
        )


def report_lost_places(witness: CellGrid) -> list[Finding]:
    """Of the columns whose scatter covers two places in most cells, or excuses so large a miss."""
    reaches, firsts = [], []
    for column in witness.columns:
        cells = [cell for cell in column if cell.spread and cell.leeway and cell.step]
        if not cells:
            continue
        reach = median(abs(cell.drift) + (cell.leeway or 0) for cell in cells)
        excused = (_steps_out(cell) for cell in cells if cell.status == Status.NOISE)
        if (reach := max([reach, *excused])) >= _TWO_PLACES:
            reaches.append(reach)
            firsts.append(cells[0])
    headings = [witness.transcription.columns[cell.column_index] for cell in firsts]
    return [LastPlacesLost(headings, max(reaches), cells=firsts)] if firsts else []


def may_lose_places(cell: Cell) -> bool:
    """Whether its leeway could excuse a miss that `report_lost_places` would name."""
    return abs(cell.drift) + (cell.leeway or 0) + 1 >= _TWO_PLACES


def _steps_out(cell: Cell) -> float:
    assert cell.number and cell.step and cell.expected is not None
    return float(abs(cell.number.value - cell.expected) / cell.step)


def _least_slips(audit: Audit, method: Method) -> set[tuple[float, bool]]:
    """In units of the last place, the least that would be a fault, and if the cell is short."""
    cells = [cell for j in method.columns for cell in audit.columns[j] if cell.status in _PASSED]
    plain = 1 if all(cell.status == Status.EXACT for cell in cells) else 2
    # Cells mostly share their step and their leeway, and fractions are slow to divide.
    unlike = {(id(c.step), c.leeway, id(c.column_unit)): c for c in cells}.values()
    return {
        (
            (plain if c.leeway is None else max(2, math.floor(c.leeway) + 1))
            * steps_above(c.step, Fraction(0), c.column_unit or c.precision.unit),
            bool(c.column_unit),
        )
        for c in unlike
        if c.step and c.precision
    }


@dataclass(frozen=True)
class CleanVerdict:
    text: str
    # In units of the last place, the least slip that would have been a fault in any cell.
    smallest_slip: float | None
    limit: str  # the same in words


def clean_verdict(audit: Audit) -> CleanVerdict | None:
    """None where there is a fault, or where nothing was checked."""
    counts = audit.counts()
    unchecked = counts[Status.UNCHECKED]
    if not any(counts[status] for status in _PASSED) or audit.has_fault:
        return None
    text = "No fault was found."
    if unchecked and unchecked == sum(cell.lacks_formula for cell in audit.cells):
        text = "No fault was found where there is a formula."
    elif unchecked:
        text = f"The cells that were checked have no fault, but {unchecked:,} went unchecked."
    sizes = {size for method in audit.methods for size in _least_slips(audit, method)}
    if not sizes:
        return CleanVerdict(text, None, "")
    greatest = max(size for size, _ in sizes)
    usual = [size for size, is_short in sizes if not is_short] or [greatest]
    least, most = min(usual), max(usual)
    limit = f"The smallest slip that would have been caught is {most:,.0f} in the last place"
    limit += "" if least == most else f" ({least:,.0f} in some cells)"
    if greatest > most:
        limit += f", but up to {greatest:,.0f} in cells that pass only at their own shorter length"
    return CleanVerdict(text, greatest, f"{limit}.")
