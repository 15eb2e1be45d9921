"""Tell a formula that is really wrong from a table that merely scatters."""

import math
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import median

from bassette.audit.findings.remedy import find_remedy
from bassette.audit.method.allowance import GROSS_SHARE, miss_of
from bassette.audit.method.candidate import formula_of
from bassette.audit.method.rounding import mostly, spread, steps_above
from bassette.audit.method.trial import NEAR_STEPS, Trial
from bassette.audit.result import Method
from bassette.table.cells import Cell, CellGrid, Misfit, NoFormula
from bassette.table.findings import Finding
from bassette.table.headings import name_for, quoted_heading
from bassette.table.terms import FindingKind, Status

_LEAST_CELLS = 3  # fewer could be separate slips
_MISFIT_SHARE = Fraction(3, 4)  # of the table's numbers, past which no column is trusted
_CELLS_SAMPLED = 2000
# Errors are no arithmetic's when they are typically a gross share of the values; or this smaller
# share both of the values and of their range.
_LARGE_SHARE = 0.02
# Or when they are so many steps, this share of the values, and smooth: so many times their own
# roughness, which a sum of n rounded terms can be by about √n.
_SMOOTH_STEPS, _SMOOTH_SHARE, _SMOOTH_TIMES, _TIMES_ROOT_OF_CELLS = 30, 1e-4, 10, 2
_SECOND_DIFFERENCE_TO_SCATTER = 1.4826 / math.sqrt(6)
_LEAST_ROUGHNESS = 0.3
_LEAST_RIGHT, _RIGHT_SHARE, _TELLING_FIGURES = 6, 0.25, 3
_LIKE_TIMES = 3
_LABELS_NAMED = 8
_NO_VERDICT = (Status.UNCHECKED, Status.BLANK)
_COLUMNS_TRIED, _CELLS_COMPARED, _EXACT_SHARE = 12, 24, 0.85  # for a remedy
_ZERO = Fraction(0)


@dataclass(frozen=True)
class _OfColumns(Finding):
    """A fault of whole columns. The first cell of each stands for it, since none is accused."""

    headings: list[str]  # all the table's
    columns: list[int]
    remedies: list[str]  # formulas that would fit, as `--formula` takes them

    fault = True

    @property
    def labels(self) -> list[str]:
        is_whole = len(self.columns) == len(self.headings)
        return [] if is_whole else [self.headings[j] for j in self.columns[:_LABELS_NAMED]]

    @property
    def _remedy(self) -> str:
        flags = "".join(f" --formula {shlex.quote(one)}" for one in dict.fromkeys(self.remedies))
        return flags and f" This would fit:{flags}"

    @property
    def _part(self) -> str:
        if not self.labels:
            return "this table"
        named = ", ".join(quoted_heading(one, self.headings) for one in self.labels)
        if more := len(self.columns) - len(self.labels):
            named += f" and {more} more"
        return f"{'columns' if len(self.columns) > 1 else 'column'} {named}"


@dataclass(frozen=True)
class FormulaMisfit(_OfColumns):
    far: int  # of the numbers in those columns
    numbers: int
    is_total: bool  # no column that could be tried is left

    kind = FindingKind.FORMULA_MISFIT

    def voids(self, other: Finding) -> bool:
        """Under the wrong formula, whatever seemed misplaced fitted by chance."""
        is_within = self.is_total or all(c.column_index in self.columns for c in other.cells)
        return other.kind == FindingKind.SHIFTED_ROWS and is_within

    @property
    def text(self) -> str:
        tail = ", and most others only repeat a final value" if 2 * self.far <= self.numbers else ""
        advice = " Check the formula, its units and the labels, or state a --tolerance."
        return (
            f"The formula does not fit {self._part}: {self.far} of {self.numbers} numbers are two "
            f"or more units of the last place away{tail}, and further than an author's arithmetic "
            f"would put them. They are left unchecked.{self._remedy or advice}"
        )


@dataclass(frozen=True)
class MostlyUnchecked(_OfColumns):
    reason: str  # a typical cell's note

    kind = FindingKind.UNCHECKED

    @property
    def text(self) -> str:
        return f"Most of {self._part} could not be checked: {self.reason}.{self._remedy}"


def roughness(misses: list[float]) -> float:
    """The scatter of a column's errors from one row to the next, whatever smooth course they take."""
    triples = zip(misses, misses[1:], misses[2:], strict=False)
    bends = [abs(before - 2 * own + after) for before, own, after in triples]
    return _SECOND_DIFFERENCE_TO_SCATTER * median(bends) if bends else 0.0


def _telling_cells(column: list[Cell], trial: Trial) -> list[Cell]:
    """The 0.0000s or 1.0000s of a tail count once: many formulas share it."""
    cells = [cell for cell in column if cell.number and not cell.obstacle]
    while len(cells) > 1 and not any(map(trial.is_off, cells[-2:])):
        above, last = (cell.number.value for cell in cells[-2:] if cell.number)
        if above != last or (cells[-1].value and cells[-1].value.number == last):
            break
        cells.pop()
    return cells


def _is_far(cell: Cell, trial: Trial) -> bool:
    miss = trial.miss(cell, cell.value)
    return miss is None or abs(miss) >= NEAR_STEPS


def _is_beyond_scatter(cells: list[Cell], trial: Trial) -> bool:
    valued = [cell for cell in cells[:_CELLS_SAMPLED] if cell.value]
    if 2 * len(valued) < len(cells[:_CELLS_SAMPLED]):
        return True
    misses = [trial.miss(cell, cell.value) or 0.0 for cell in valued]
    values = [steps_above(c.value.number, _ZERO, trial.step(c)) for c in valued if c.value]
    typical = median(map(abs, misses))
    share = median(
        abs(miss) / max(abs(value), 1) for miss, value in zip(misses, values, strict=True)
    )
    ordered = sorted(values)
    extent = 2 * (ordered[3 * len(ordered) // 4] - ordered[len(ordered) // 4])
    if share > GROSS_SHARE or (share > _LARGE_SHARE and typical > _LARGE_SHARE * extent):
        return True
    times = max(_SMOOTH_TIMES, _TIMES_ROOT_OF_CELLS * math.sqrt(len(misses)))
    is_smooth = typical > times * max(roughness(misses), _LEAST_ROUGHNESS)
    return is_smooth and typical > _SMOOTH_STEPS and share > _SMOOTH_SHARE


def _is_borne_out(cells: list[Cell], trial: Trial) -> bool:
    """By many long numbers that are right. A wrong formula would leave them by degrees."""
    valued = [c for c in spread(cells, _CELLS_SAMPLED) if c.value]
    misses = [abs(miss or 0.0) for miss in trial.misses(valued)]
    right = {
        c.number.value
        for c, miss in zip(valued, misses, strict=True)
        if c.number and miss < 1 and c.number.figures >= _TELLING_FIGURES
    }
    between = sum(NEAR_STEPS <= miss < _SMOOTH_STEPS for miss in misses)
    return len(right) >= max(_LEAST_RIGHT, _RIGHT_SHARE * len(valued)) and between <= 1


def _strays_like(j: int, rough: list[int], columns: list[list[Cell]], trial: Trial) -> bool:
    """A formula that serves other columns roughly is no less right for one that strays as far."""

    def typical(k: int) -> float:
        return median(abs(x or 0.0) for x in trial.misses(spread(columns[k], _CELLS_COMPARED)))

    alike = [k for k in rough if trial.models[k].description == trial.models[j].description]
    return len(alike) > 1 and 0 < typical(j) <= _LIKE_TIMES * max(
        map(typical, alike[:_COLUMNS_TRIED])
    )


def _is_excused(column: list[Cell], tolerance: Fraction | None, trial: Trial) -> bool:
    """By a method, or by a tolerance, that most of its cells keep to."""
    cells = spread([cell for cell in column if cell.comparable], _CELLS_SAMPLED)
    if tolerance is None:
        # A stated method is applied however badly it does, and excuses only what it comes near.
        has_method = any(cell.authors is not None for cell in cells)
        return has_method and mostly([abs(miss_of(cell)) < NEAR_STEPS for cell in cells])
    misses = (
        steps_above(c.number.value, c.value.number, c.precision.unit)
        for c in cells
        if c.number and c.value and c.precision
    )
    return mostly([abs(miss) <= tolerance + 1 for miss in misses])


def _has_an_exact_remedy(witness: CellGrid, j: int, trial: Trial) -> bool:
    """However small its errors, a column that another formula gives to the last place is no scatter."""
    remedy = find_remedy(witness, [j], trial) if j < _COLUMNS_TRIED else None
    return bool(remedy and remedy.score.count >= _EXACT_SHARE * len(remedy.score.cells))


def _remedies(witness: CellGrid, failing: list[int], trial: Trial) -> Iterator[str]:
    """One for the whole table, or else for each column a changed formula or the column meant."""
    table, columns = witness.transcription, witness.columns
    is_whole = len(failing) == len(columns) and len({m.description for m in trial.models}) == 1
    if is_whole and (remedy := find_remedy(witness, failing, trial)):
        yield remedy.formula
        return
    for j in failing[:_COLUMNS_TRIED]:
        if remedy := find_remedy(witness, [j], trial):
            yield f"{name_for(j, table)}: {remedy.formula}"
        if not (formula := formula_of(trial.models[j])):
            continue
        sample = spread([cell for cell in columns[j] if cell.comparable], _CELLS_COMPARED)
        for k in range(len(columns))[:_COLUMNS_TRIED] if not witness.is_sparse else ():
            # A column that fits its formula is named too, since the user must go on giving it one.
            others = [(columns[k][cell.row_index], cell) for cell in sample]
            values = (trial.value_at(cell, o.row_argument, o.column_argument) for o, cell in others)
            if (
                mostly([trial.is_near(o, v) for (o, _), v in zip(others, values, strict=True)])
                and k not in failing
            ):
                yield f"{name_for(k, table)}: {formula.text}"


def refuse_misfits(
    witness: CellGrid, trial: Trial, methods: Sequence[Method]
) -> FormulaMisfit | None:
    """Where most cells are out by more than any arithmetic, the formula is the likelier culprit."""
    columns = witness.columns
    tolerances = {j: method.tolerance for method in methods for j in method.columns}
    telling = [_telling_cells(column, trial) for column in columns]
    far = [[_is_far(cell, trial) for cell in spread(cells, _CELLS_SAMPLED)] for cells in telling]
    wrong = [
        j
        for j, flags in enumerate(far)
        if mostly(flags)
        and not _is_borne_out(telling[j], trial)
        and not _is_excused(columns[j], tolerances.get(j), trial)
        and (_is_beyond_scatter(telling[j], trial) or _has_an_exact_remedy(witness, j, trial))
    ]
    rough = [j for j, flags in enumerate(far) if mostly(flags) and j not in wrong]
    wrong = [j for j in wrong if not _strays_like(j, rough, telling, trial)]
    failing = [j for j in wrong if len(far[j]) > _LEAST_CELLS]
    tested = [j for j, flags in enumerate(far) if flags]
    cells = sum(len(far[j]) for j in tested)
    one_formula = len({trial.models[j].description for j in tested}) == 1
    if (
        one_formula
        and cells >= _LEAST_CELLS
        and sum(sum(far[j]) for j in wrong) > _MISFIT_SHARE * cells
    ):
        failing = tested
    if not failing:
        return None
    misfit = FormulaMisfit(
        witness.transcription.columns,
        failing,
        far=sum(_is_far(cell, trial) for j in failing for cell in telling[j]),
        numbers=sum(bool(c.number and not c.obstacle) for j in failing for c in columns[j]),
        is_total=failing == tested,
        remedies=list(_remedies(witness, failing, trial)),
        cells=_heads(witness, failing),
    )
    obstacle = Misfit("the formula does not fit this column")
    for cell in (cell for j in failing for cell in columns[j]):
        cell.obstacle = obstacle
    return misfit


def _heads(witness: CellGrid, indices: list[int]) -> list[Cell]:
    columns = witness.columns
    firsts = (next((cell for cell in columns[j] if cell.attested), None) for j in indices)
    return [cell for cell in firsts if cell]


def report_unchecked(witness: CellGrid, trial: Trial) -> list[Finding]:
    """A column that has a formula and went mostly unchecked must not pass for sound."""
    unchecked, reason = [], ""
    for j, column in enumerate(witness.columns):
        skipped = [cell for cell in column if cell.status == Status.UNCHECKED and cell.attested]
        if not skipped or isinstance(skipped[0].obstacle, NoFormula | Misfit):
            continue
        if 2 * len(skipped) > sum(cell.attested and cell.status != Status.BLANK for cell in column):
            unchecked.append(j)
            reason = reason or skipped[len(skipped) // 2].note
    if not unchecked:
        # A misfit has said so already.
        tried = (
            c.status not in _NO_VERDICT or isinstance(c.obstacle, Misfit) for c in witness.cells
        )
        return [] if any(tried) else [MostlyUnchecked([], [], [], "no number has a formula")]
    headings, remedies = witness.transcription.columns, list(_remedies(witness, unchecked, trial))
    return [
        MostlyUnchecked(headings, unchecked, remedies, reason, cells=_heads(witness, unchecked))
    ]
