"""A relation that fails shows that its cells disagree. Name one of them only if the numbers do."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from bassette.audit.findings.diagnose import diagnose
from bassette.audit.findings.relations import MAY_LIE_IN_A_TERM, mending_readings
from bassette.audit.formulas.lookups import FormulaTable
from bassette.audit.method.trial import Trial
from bassette.support.expressions import Text
from bassette.table.cells import Cell, CellGrid
from bassette.table.findings import Finding
from bassette.table.terms import FAULTS, REPRODUCED, Diagnosis, FindingKind, Origin, Status

DISAGREES = "it disagrees with the cells that it is made from"
_LIKELIEST = "a change in a cell that it is made from would be less likely"
_ALONE = "no change in one cell that it is made from would suit the table"
_MOST_RIVALS = 12  # operands, among more of which some slip would fit by chance
_MOST_OPERANDS_READ = 20_000  # in solving for each in turn
_MOST_TOLD, _OPERANDS_NAMED = 10, 3  # disagreements with a sentence each, and cells in it
_ROWS_OF_A_BALANCE = 3  # under a total, in which it may be used again
_TELLING_FIGURES = 3
_ORDERLY_SHARE, _LEAST_ORDERLY = 0.7, 6  # of a column's entries, that lie between their neighbours
_LEAST_ALIKE = 3  # entries, and most of their column, for another to be expected like them
_NEARER = 4  # times, that a reading must be to the value which differences give
_WORTH_OF_A_SIGN = 2  # named slips, which come more easily by chance
_A_WHOLE = re.compile(r"100+")  # such as the 100 parts of an analysis


@dataclass(frozen=True)
class Disagreement(Finding):
    result: str  # with its place
    operands: list[str]
    value: str  # that the operands give
    difference: str

    kind = FindingKind.RELATIONS
    fault = True

    @property
    def text(self) -> str:
        named, gives = " and ".join(self.operands), "gives" if len(self.operands) == 1 else "give"
        if len(self.operands) > _OPERANDS_NAMED:
            named = f"the {len(self.operands)} cells that it is made from"
        return (
            f"These cells disagree by {self.difference}, and the numbers don't show which is "
            f"wrong: {self.result}, against {named}, which {gives} {self.value}."
        )


@dataclass(frozen=True)
class MoreDisagreements(Finding):
    count: int

    kind = FindingKind.RELATIONS
    fault = True

    @property
    def text(self) -> str:
        return f"Further disagreements, none larger, in which no cell is accused: {self.count:,}."


def place_departures(
    witness: CellGrid, formulas: FormulaTable, trial: Trial, operands: Mapping[Cell, list[Cell]]
) -> list[Finding]:
    """Each departing result keeps the blame, passes it to one operand, or is left unchecked."""
    ledger, unplaced, operands_read = formulas.ledger, [], 0
    label_unit = _unit_of_labels_that_are_data(witness)
    for cell in (cell for cell in witness.cells if cell in operands):
        if cell.status != Status.ERROR or cell.expected is None or not cell.comparable:
            continue
        sources = sorted(operands[cell], key=lambda one: (one.row_index, one.column_index))
        if any(one.status == Status.ERROR and one not in ledger.mended for one in sources):
            continue
        assert cell.number
        if cell.number.glyph or cell.number.out_of_range:
            cell.note = cell.note.replace(MAY_LIE_IN_A_TERM, "it can't be right as it stands")
            continue
        operands_read += len(sources) ** 2
        blamed, by_label = None, False
        if operands_read <= _MOST_OPERANDS_READ:
            open_to_doubt = [one for one in sources if one.status not in (*REPRODUCED, *FAULTS)]
            readings = mending_readings(witness, trial, ledger, cell, open_to_doubt)
            by_label = _label_could_mend(witness, trial, cell, label_unit)
            by_label = by_label or _reads_further_labels(cell, formulas)
            blamed = _likeliest(witness, cell, sources, readings, by_label)
        if blamed is None:
            found = _disagreement(cell, sources, formulas, by_label)
            unplaced.append((cell.gravity, found))
            cell.status, cell.diagnosis, cell.expected = Status.UNCHECKED, Diagnosis.NONE, None
            cell.origin, cell.note = Origin.UNKNOWN, f"{DISAGREES}, by {found.difference}"
        elif blamed is cell:
            why = _LIKELIEST if readings or by_label else _ALONE
            cell.note = cell.note.replace(MAY_LIE_IN_A_TERM, why)
        else:
            blamed.status, blamed.expected, blamed.suspect = Status.ERROR, readings[blamed], False
            blamed.diagnosis, blamed.obstacle = _slip(blamed, readings[blamed]), None
            blamed.note = f"so mended, it gives {cell.printed} in {formulas.name_of(cell)}"
    told = [one for _, one in sorted(unplaced, key=lambda pair: -pair[0])]
    rest = [one.cells[0] for one in told[_MOST_TOLD:]]
    return [*told[:_MOST_TOLD], MoreDisagreements(len(rest), cells=rest)] if rest else [*told]


def _disagreement(
    cell: Cell, sources: Sequence[Cell], formulas: FormulaTable, by_label: bool
) -> Disagreement:
    assert cell.number and cell.precision and cell.expected is not None
    operands = [f"{one.printed} in {formulas.name_of(one)}" for one in sources]
    return Disagreement(
        f"{cell.printed} in {formulas.name_of(cell)}",
        ["what stands among the labels", *operands] if by_label else operands,
        cell.precision.write(cell.expected),
        cell.precision.write(abs(cell.number.value - cell.expected)),
        cells=[cell, *sources] if len(sources) <= _OPERANDS_NAMED else [cell],
    )


def _unit_of_labels_that_are_data(witness: CellGrid) -> Fraction | None:
    """None if they mostly step evenly, since a slip among those shows by itself."""
    labels = [x for row in witness.grid if (x := row[0].row_argument) is not None]
    gaps = [b - a for a, b in pairwise(labels)]
    if 2 * sum(a == b for a, b in pairwise(gaps)) >= len(gaps):
        return None
    return Fraction(1, math.lcm(*(x.denominator for x in labels)))


def _label_could_mend(witness: CellGrid, trial: Trial, cell: Cell, unit: Fraction | None) -> bool:
    """The first column is an operand like another, though it is taken for the labels."""
    if unit is None or (label := trial.solve(cell, for_row=True)) is None:
        return False
    label = round(label / unit) * unit
    holding = [one for one in witness.grid[cell.row_index] if one.status in REPRODUCED]
    return all(trial.fits(one, label, one.column_argument) for one in (cell, *holding))


def _reads_further_labels(cell: Cell, formulas: FormulaTable) -> bool:
    """Those after a row's first, or those of another row. No reading is tried for them."""
    lookups = getattr(formulas.model_of(cell), "lookups", ())
    headings = (one.operands[0] for one in lookups if one.operands)
    return any(
        formulas.label_headed(one.text) is not None for one in headings if isinstance(one, Text)
    )


def _likeliest(
    witness: CellGrid,
    cell: Cell,
    sources: Sequence[Cell],
    readings: Mapping[Cell, Fraction],
    by_label: bool,
) -> Cell | None:
    """`readings` has the operands that could alone be wrong, with what each would have to read."""
    assert cell.number and cell.expected is not None
    if not readings and not by_label:
        return cell
    scores = {one: _likelihood(witness, one, number) for one, number in readings.items()}
    scores[cell] = _likelihood(witness, cell, cell.expected)
    scores[cell] += _WORTH_OF_A_SIGN * _is_a_whole(cell, cell.expected)
    best = max(scores.values())
    blamed, *rivals = (one for one in scores if scores[one] == best)
    # The label is allowed a named slip, so it takes more than one to outweigh it.
    if rivals or best < (_WORTH_OF_A_SIGN if by_label else 1):
        return None
    if blamed is cell:
        return None if _is_borne_out(witness, cell, sources) else cell
    return blamed if len(readings) <= _MOST_RIVALS else None


def _slip(cell: Cell, number: Fraction) -> Diagnosis:
    assert cell.number and cell.precision
    return diagnose(cell.number, number, cell.precision, ())


def _likelihood(witness: CellGrid, cell: Cell, number: Fraction) -> int:
    """That `cell` should read `number`."""
    assert cell.number
    signs = _order_gained(cell, number, witness.columns[cell.column_index])
    if cell.suspect and cell.expected is not None:
        signs += _NEARER * abs(number - cell.expected) < abs(cell.number.value - cell.expected)
    return _WORTH_OF_A_SIGN * signs + (_slip(cell, number) != Diagnosis.UNEXPLAINED)


def _order_gained(cell: Cell, number: Fraction, column: Sequence[Cell]) -> int:
    """Where a column rises, falls or stays: 1 if only `number` keeps to that, -1 if only the print."""
    entries = [one for one in column if one.number]
    values = [one.number.value for one in entries if one.number]
    k = entries.index(cell)
    [(usual, count)] = Counter(values).most_common(1)
    if count >= _LEAST_ALIKE and 2 * count > len(values):
        return (number == usual) - (values[k] == usual)
    triples = [*zip(values, values[1:], values[2:], strict=False)]
    between = sum((b - a) * (c - b) > 0 for a, b, c in triples)
    if between < max(_LEAST_ORDERLY, _ORDERLY_SHARE * len(triples)) or not 0 < k <= len(triples):
        return 0
    above, printed, below = triples[k - 1]
    mended, unmended = ((x - above) * (below - x) >= 0 for x in (number, printed))
    return mended - unmended


def _is_a_whole(cell: Cell, number: Fraction) -> bool:
    assert cell.precision
    return bool(_A_WHOLE.fullmatch(str(number / cell.precision.unit)))


def _is_borne_out(witness: CellGrid, cell: Cell, terms: Sequence[Cell]) -> bool:
    """As the author's own number: he went on from it, or it is a round whole."""
    assert cell.number
    total, i = cell.number.value, cell.row_index
    if cell.origin == Origin.AUTHOR or _is_a_whole(cell, total):
        return True
    if cell.number.figures < _TELLING_FIGURES or any(term.row_index >= i for term in terms):
        return False
    # The rows under a total may repeat it, or subtract it from the one beside it.
    beside = [one.number.value for one in witness.grid[i] if one.number and one is not cell]
    signs = {total, *(abs(total - other) for other in beside)}
    under = (one.number for row in witness.grid[i + 1 : i + 1 + _ROWS_OF_A_BALANCE] for one in row)
    return any(one.figures >= _TELLING_FIGURES and one.value in signs for one in under if one)
