"""Withdraw the accusations that a formula can't bear which was only found from the numbers.

Nobody has said that it holds in every row.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise

from bassette.audit.findings.placing import place_departures
from bassette.audit.formulas.lookups import FormulaTable
from bassette.audit.method.trial import Trial
from bassette.audit.notation.precision import own_precision
from bassette.table.cells import Cell, CellGrid
from bassette.table.findings import Finding, first_few
from bassette.table.terms import FAULTS, Diagnosis, FindingKind, Origin, Status

_CELLS_NAMED = 4
_LONG_RUN = 4  # departures on end, which separate slips seldom make
_LEAST_OTHERWISE = 20  # steps, by which a miss must stand out for its likeness to another to tell
_LIKE_SHARE = Fraction(1, 20)  # of a miss, that its neighbour's factor may leave
_A_WORD_APART = re.compile(r"\s[^\W\d]{2}|[^\W\d]{2}\s")

Doubt = tuple[Cell, str]  # with the reason


@dataclass(frozen=True)
class Withheld(Finding):
    reason: str
    places: list[str]

    kind = FindingKind.UNCHECKED
    fault = True  # as nothing vouches for them

    @property
    def text(self) -> str:
        return f"Left unchecked, as {self.reason}: {first_few(self.places, _CELLS_NAMED)}."


def withdraw_doubtful(witness: CellGrid, formulas: FormulaTable, trial: Trial) -> list[Finding]:
    """Among cells that have their statuses, and whose slips have been traced."""
    if witness.is_sparse or not any(cell.status in FAULTS for cell in witness.cells):
        return []
    errors = (cell for cell in witness.cells if cell.status == Status.ERROR)
    operands: dict[Cell, list[Cell]] = {
        cell: []
        for cell in errors
        if _is_derived(cell, formulas) and cell not in formulas.ledger.mended
    }
    for source, readers in formulas.ledger.readers.items():
        for cell in readers & operands.keys():
            operands[cell].append(source)
    withheld: dict[str, list[Cell]] = defaultdict(list)

    def withhold(doubts: Iterable[Doubt]) -> None:
        for cell, reason in doubts:
            if cell.status in FAULTS:
                cell.status, cell.note, cell.diagnosis = Status.UNCHECKED, reason, Diagnosis.NONE
                cell.expected, cell.origin = None, Origin.UNKNOWN
                withheld[reason].append(cell)

    withhold(_no_entries(witness, formulas))
    withhold(_starting_values(witness, formulas, operands))
    withhold(_under_another_rule(witness, formulas))
    withhold(_made_from_a_fault(formulas, operands))
    disagreements = place_departures(witness, formulas, trial, operands)
    withhold(_made_from_a_fault(formulas, operands))  # of the operands that now bear the blame
    return disagreements + [
        Withheld(reason, [f"{c.printed} in {formulas.name_of(c)}" for c in cells], cells=cells)
        for reason, cells in withheld.items()
    ]


def _is_derived(cell: Cell, formulas: FormulaTable) -> bool:
    return bool(getattr(formulas.model_of(cell), "lookups", None))


def _no_entries(witness: CellGrid, formulas: FormulaTable) -> Iterator[Doubt]:
    """Blanks and remarks, and numbers that are finer than those that gave the formula."""
    for cell in (cell for cell in witness.cells if cell.status in FAULTS):
        is_derived = _is_derived(cell, formulas)
        if cell.status == Status.MISSING and is_derived:
            cell.status, cell.expected = Status.BLANK, None
            cell.note = "the author need not have worked it"
        elif cell.status == Status.ILLEGIBLE:
            has_figures = any(map(str.isdecimal, cell.printed))
            if _A_WORD_APART.search(cell.printed) or (is_derived and not has_figures):
                yield cell, "it may be a remark, and no entry"
        elif cell.number and cell.value and cell.step and not cell.number.glyph:
            is_finer = bool(own_precision(cell.number).unit < cell.step)
            is_between = cell.number.value % cell.step != 0
            if is_finer and is_between and abs(_miss(cell)) < cell.step / 2:
                yield cell, "it is right to its column's last place, and the formula shows no more"


def _miss(cell: Cell) -> Fraction:
    assert cell.number and cell.value
    return cell.number.value - cell.value.number


def _starting_values(
    witness: CellGrid, formulas: FormulaTable, operands: dict[Cell, list[Cell]]
) -> Iterator[Doubt]:
    """A table may open with the numbers that it starts from, which no formula gave."""
    reason = "the first entry may be a starting value, and no result"
    entries = ([cell for cell in column if cell.comparable] for column in witness.columns)
    firsts = [own[0] for own in entries if own and not formulas.is_by_row(own[0])]
    top = [cell for cell in witness.grid[0] if cell in firsts]
    if len(top) > 1 and all(cell.status == Status.ERROR for cell in top):
        yield from ((cell, reason) for cell in top if cell.number and not cell.number.glyph)
    for cell in (cell for cell in firsts if cell in operands):
        assert cell.number
        given = [0, *(one.number.value for one in operands[cell] if one.number)]
        # Or it alone has all its places, where the rest give only their last figures.
        if cell.number.value in given or cell.diagnosis == Diagnosis.MISPLACED_POINT:
            yield cell, reason
    for cell, sources in operands.items():
        is_running = any(one.column_index == cell.column_index for one in sources)
        terms = [one.number for one in sources if one.row_index == cell.row_index]
        if (
            is_running
            and cell.number
            and [one and one.value for one in terms] == [cell.number.value]
        ):
            yield cell, "its running sum may start afresh there"


def _under_another_rule(witness: CellGrid, formulas: FormulaTable) -> Iterator[Doubt]:
    """Slips stand alone. A run of departures has slid, or follows a rule of its own."""

    def departs(cell: Cell) -> bool:
        is_own = cell.comparable and cell not in formulas.ledger.mended
        return cell.status == Status.ERROR and is_own and _is_derived(cell, formulas)

    def gives(value: Fraction, cell: Cell) -> bool:
        assert cell.number and cell.step
        return abs(cell.number.value - value) <= cell.step

    def has_its_factor(one: Cell, other: Cell) -> bool:
        assert one.number and one.value and other.number and other.value and other.step
        if not one.value.number or abs(_miss(other)) < _LEAST_OTHERWISE * other.step:
            return False
        is_one_miss = _miss(one) == _miss(other)  # as a slip that is carried on leaves
        factor = one.number.value / one.value.number
        left = abs(other.number.value - other.value.number * factor)
        return factor > 0 and not is_one_miss and left <= _LIKE_SHARE * abs(_miss(other))

    for column in witness.columns:
        if not any(c.number and c.number.value < 0 and not departs(c) for c in column):
            for cell in filter(departs, column):
                assert cell.number and cell.value
                if gives(-cell.value.number, cell):
                    yield cell, "only its sign departs, in a column that goes without"
                elif cell.value.number < 0 == cell.number.value:
                    yield cell, "its nought may stand for less, in a column that has no signs"
        for run in ([*run] for is_astray, run in groupby(column, departs) if is_astray):
            if len(run) >= _LONG_RUN:
                yield from ((c, "a whole run departs, and may have slid by a row") for c in run)
            elif len(run) > 1 and all(has_its_factor(*pair) for pair in pairwise(run)):
                yield from ((c, "it and its neighbour go by another factor") for c in run)


def _made_from_a_fault(formulas: FormulaTable, operands: dict[Cell, list[Cell]]) -> Iterator[Doubt]:
    """Until an operand's true reading is known, nothing is known of what was made from it."""
    mended = formulas.ledger.mended
    yield from [
        (cell, "it is made from a cell that departs")
        for cell, sources in operands.items()
        if any(one.status == Status.ERROR and one not in mended for one in sources)
    ]
