"""Withdraw the accusations that a formula can't bear which was only found from the numbers.

Nobody has said that it holds in every row. And a relation that fails shows that its cells
disagree, but not which of them is wrong.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, groupby, pairwise

from bassette.audit.findings.diagnose import diagnose
from bassette.audit.findings.relations import mending_readings
from bassette.audit.formulas.lookups import FormulaTable
from bassette.audit.method.trial import Trial
from bassette.audit.notation.precision import own_precision
from bassette.table.cells import Cell, CellGrid
from bassette.table.findings import Finding, first_few
from bassette.table.terms import FAULTS, REPRODUCED, Diagnosis, FindingKind, Status

_CELLS_NAMED = 4
_LONG_RUN = 4  # departures on end, which separate slips seldom make
_LEAST_OTHERWISE = 20  # steps, by which a miss must stand out for its likeness to another to tell
_LIKE_SHARE = Fraction(1, 20)  # of a miss, that its neighbour's factor may leave
_MOST_OPERANDS = 3  # among more, some slip would fit by chance
_MOST_PLACED = 200  # departures
_ROWS_OF_A_BALANCE = 3  # under a total, in which it may be used again
_TELLING_FIGURES = 3
_ORDERLY_SHARE, _LEAST_ORDERLY = 0.7, 6  # of a column's entries, that lie between their neighbours
_WORTH_OF_ORDER = 2  # named slips
_A_WORD_APART = re.compile(r"\s[^\W\d]{2}|[^\W\d]{2}\s")
_A_WHOLE = re.compile(r"100+")  # such as the 100 parts of an analysis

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
    operands: dict[Cell, list[Cell]] = defaultdict(list)
    for source, readers in formulas.ledger.readers.items():
        for cell in readers:
            if cell.status == Status.ERROR and cell not in formulas.ledger.mended:
                operands[cell].append(source)
    withheld: dict[str, list[Cell]] = defaultdict(list)
    # Each is asked only once those before it have had their effect.
    for cell, reason in chain(
        _no_entries(witness, formulas),
        _under_another_rule(witness, formulas),
        _borne_out(witness, operands),
        _after_placing(witness, formulas, trial, operands),
        _made_from_a_fault(formulas, operands),
    ):
        if cell.status in FAULTS:
            cell.status, cell.note, cell.diagnosis = Status.UNCHECKED, reason, Diagnosis.NONE
            withheld[reason].append(cell)
    return [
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
        if not any(cell.number and cell.number.value < 0 for cell in column):
            unsigned = (c for c in column if departs(c) and c.value and gives(-c.value.number, c))
            yield from ((c, "only its sign departs, in a column that has none") for c in unsigned)
        for run in ([*run] for is_astray, run in groupby(column, departs) if is_astray):
            if len(run) >= _LONG_RUN:
                yield from ((c, "a whole run departs, and may have slid by a row") for c in run)
            elif len(run) > 1 and all(has_its_factor(*pair) for pair in pairwise(run)):
                yield from ((c, "it and its neighbour go by another factor") for c in run)


def _borne_out(witness: CellGrid, operands: dict[Cell, list[Cell]]) -> Iterator[Doubt]:
    """Sums that are a round whole, or that the rows under them repeat or subtract."""
    for cell, terms in operands.items():
        if not cell.number or not cell.value or cell.number.figures < _TELLING_FIGURES:
            continue
        if len(terms) < 2 or sum(t.number.value for t in terms if t.number) != cell.value.number:
            continue
        total, i = cell.number.value, cell.row_index
        is_used = False
        if all(term.row_index < i for term in terms) and len(terms) > _MOST_OPERANDS:
            under = chain(*witness.grid[i + 1 : i + 1 + _ROWS_OF_A_BALANCE])
            beside = [c.number.value for c in witness.grid[i] if c.number and c is not cell]
            signs = {total, *(abs(total - other) for other in beside)}
            is_used = any(
                c.number.figures >= _TELLING_FIGURES and c.number.value in signs
                for c in under
                if c.number
            )
        if is_used or _A_WHOLE.fullmatch(str(total)):
            yield cell, "its terms don't make it, but it seems sound, so one of them may be wrong"


def _order_gained(cell: Cell, number: Fraction, column: Sequence[Cell]) -> int:
    """In a column that rises or falls: 1 if only `number` keeps its course, -1 if only the print."""
    entries = [one for one in column if one.number]
    values = [one.number.value for one in entries if one.number]
    triples = [*zip(values, values[1:], values[2:], strict=False)]
    between = sum((b - a) * (c - b) > 0 for a, b, c in triples)
    k = entries.index(cell) - 1
    if between < max(_LEAST_ORDERLY, _ORDERLY_SHARE * len(triples)) or not 0 <= k < len(triples):
        return 0
    above, printed, below = triples[k]
    mended, unmended = ((x - above) * (below - x) >= 0 for x in (number, printed))
    return mended - unmended


def _after_placing(
    witness: CellGrid, formulas: FormulaTable, trial: Trial, operands: dict[Cell, list[Cell]]
) -> Iterator[Doubt]:
    """Move a departure to the operand whose mending is a likelier slip than the result's."""
    columns, ledger = witness.columns, formulas.ledger

    def slip(cell: Cell, number: Fraction) -> Diagnosis:
        assert cell.number and cell.precision
        return diagnose(cell.number, number, cell.precision, ())

    def likelihood(cell: Cell, number: Fraction) -> int:
        order = _order_gained(cell, number, columns[cell.column_index])
        return _WORTH_OF_ORDER * order + (slip(cell, number) != Diagnosis.UNEXPLAINED)

    def is_vouched_for(cell: Cell) -> bool:
        return any(one.status in REPRODUCED for one in (cell, *ledger.readers[cell]))

    lone = [c for c in witness.cells if 0 < len(operands.get(c, ())) <= _MOST_OPERANDS]
    for cell in lone[:_MOST_PLACED]:
        if cell.status != Status.ERROR or cell.expected is None or not cell.comparable:
            continue
        sources = [one for one in operands[cell] if ledger.homes[one] is formulas]
        if any(one.status in FAULTS for one in sources):
            continue
        open_to_doubt = [one for one in sources if not is_vouched_for(one)]
        readings = mending_readings(witness, trial, ledger, cell, open_to_doubt)
        scores = {source: likelihood(source, number) for source, number in readings.items()}
        best = max(scores.values(), default=0)
        if best <= max(0, likelihood(cell, cell.expected)):
            continue
        source, *rivals = (one for one in scores if scores[one] == best)
        if rivals:
            yield cell, "its operands don't give it, but the slip seems to lie in one of them"
            continue
        source.status, source.expected = Status.ERROR, readings[source]
        source.diagnosis, source.obstacle = slip(source, readings[source]), None
        source.note = f"so mended, it gives {cell.printed} in {formulas.name_of(cell)}"
        source.suspect = False


def _made_from_a_fault(formulas: FormulaTable, operands: dict[Cell, list[Cell]]) -> Iterator[Doubt]:
    """Until an operand's true reading is known, nothing is known of what was made from it."""
    mended = formulas.ledger.mended
    yield from [
        (cell, "it is made from a cell that departs")
        for cell, sources in operands.items()
        if any(one.status == Status.ERROR and one not in mended for one in sources)
    ]
