"""Recover a model's parameters from the table, for all its columns together or for each apart."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from bassette.audit.formulas.model import Model
from bassette.audit.method.estimation.problem import LARGEST, Problem, Search, with_values
from bassette.audit.method.estimation.round_values import Writing, in_decimals
from bassette.audit.method.trial import Trial
from bassette.audit.result import Recovered
from bassette.errors import InputError, quoted
from bassette.table.cells import Cell, CellGrid
from bassette.table.findings import Finding
from bassette.table.terms import FindingKind

_MOST_CELLS_FITTED = 1000
# Columns are fitted apart below this share of cells explained, and kept so for this gain...
_GOOD_SHARE, _GAIN_APART = 0.9, 0.1
_CLOSER_APART = 3  # ...or if the cells are then so many times closer
_LEAST_CELLS_EACH = 3  # to a parameter, for a column's closeness to mean anything
_SHOWN_SHARE = 0.2  # of a standard error, that the last place shown resolves


class _Fit(NamedTuple):
    problem: Problem
    parameters: list[Recovered]

    @property
    def explained(self) -> int:
        return self.parameters[0].explained

    @property
    def cells(self) -> int:
        return self.parameters[0].cells

    def misses(self) -> list[float]:
        excesses = self.problem.excesses([one.estimate for one in self.parameters])
        return [abs(excess) for excess in excesses if not math.isnan(excess)]


def _fit(problem: Problem, cells: list[Cell], column: str | None) -> _Fit | None:
    # SciPy is slow to import, and most audits fit nothing.
    from bassette.audit.method.estimation import estimates, regression

    problem = problem.on([cell for cell in cells if cell.number]).sample(_MOST_CELLS_FITTED)
    if not problem.cells:
        return None
    known = {
        name: value
        for j in {cell.column_index for cell in problem.cells}
        for name, value in problem.trial.models[j].parameters.items()
        if value is not None and abs(value) < LARGEST
    }
    given = [
        float(known[one.name]) if one.name in known and one.admits(float(known[one.name])) else None
        for one in problem.searches
    ]
    if not (start := regression.best_start(problem, given)):
        return None
    try:
        return _Fit(problem, estimates.estimates(regression.solve(problem, start), column))
    except regression.Inseparable:
        # Far from the table, a sound formula may well lose its hold on a parameter.
        if len(problem.cells) > len(start) and not regression.fits_closely(problem, start):
            return None
        raise


def _typical_miss(fits: list[_Fit]) -> float:
    """The geometric mean, with half a step added so that an exact cell counts as a rounded one."""
    logs = [math.log(miss + 1 / 2) for fit in fits for miss in fit.misses()]
    return math.exp(sum(logs) / len(logs)) if logs else math.inf


def _is_better_apart(whole: _Fit | None, apart: list[_Fit]) -> bool:
    share = whole.explained / whole.cells if whole else 0
    # Each column's own values explain as many cells for nothing.
    explained = sum(fit.explained - len(fit.parameters) for fit in apart)
    if whole is None or explained > (share + _GAIN_APART) * sum(fit.cells for fit in apart):
        return True
    telling = all(fit.cells >= _LEAST_CELLS_EACH * len(fit.parameters) for fit in apart)
    return telling and _CLOSER_APART * _typical_miss(apart) < _typical_miss([whole])


def _fits_by_column(
    witness: CellGrid, searches: Sequence[Search], models: Sequence[Model]
) -> list[_Fit]:
    """For each column, the fit that serves it. Empty if there is none."""
    columns, labels = witness.columns, witness.transcription.columns
    problem = Problem(searches, [], Trial(columns, models))
    sought = [[one for one in searches if one.name in model.parameters] for model in models]
    columns = [cells if own else [] for cells, own in zip(columns, sought, strict=True)]
    whole = _fit(problem, [cell for column in columns for cell in column], None)
    settled = whole and whole.explained >= _GOOD_SHARE * whole.cells
    if not settled and sum(map(bool, columns)) > 1:
        apart: list[_Fit | None] = [None] * len(columns)
        for j, own in enumerate(sought):
            with suppress(InputError):  # a column that can't determine them takes the table's
                apart[j] = _fit(replace(problem, searches=own), columns[j], labels[j])
        found = [fit for fit in apart if fit]
        fallback = whole or next((f for f in found if len(f.parameters) == len(searches)), None)
        if found and fallback and _is_better_apart(whole, found):
            return [
                fit or (fallback if own else found[0])
                for fit, own in zip(apart, sought, strict=True)
            ]
    return [whole] * len(columns) if whole else []


@dataclass(frozen=True)
class ParameterFound(Finding):
    recovered: Recovered
    writing: Writing

    kind = FindingKind.PARAMETER

    @property
    def text(self) -> str:
        return _describe(self.recovered, self.writing)


class Recovery(NamedTuple):
    model: Model  # with the values that were found, if they hold for the whole table
    by_column: list[Model]
    parameters: list[ParameterFound]


def recover(
    witness: CellGrid, model: Model, searches: Sequence[Search], by_column: Sequence[Model]
) -> Recovery:
    """Fit the whole table, or each column if that explains far more.

    A value that the model has for a parameter is a starting point. `by_column` has the columns'
    models as they stand.
    """
    if not searches:
        return Recovery(model, list(by_column), [])
    for one in searches:
        if one.name not in model.parameters:
            raise InputError(f"The model has no parameter {quoted(one.name)} to fit.")
    name = witness.transcription.witness
    try:
        fits = _fits_by_column(witness, searches, by_column)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if not fits:
        raise InputError(
            f"{name}: no value of {' and '.join(one.name for one in searches)} explains any "
            f"cell; give a range to search, as --fit {searches[0].name}=0:1, or a starting value "
            "with --set."
        )
    distinct = list({id(fit): fit for fit in fits}.values())
    values = [{one.name: Fraction(one.adopted) for one in fit.parameters} for fit in fits]
    return Recovery(
        with_values(model, values[0]) if len(distinct) == 1 else model,
        [with_values(one, own) for one, own in zip(by_column, values, strict=True)],
        [
            ParameterFound(one, Writing.of(fit.problem.cells))
            for fit in distinct
            for one in fit.parameters
        ],
    )


def _describe(fit: Recovered, writing: Writing) -> str:
    where = "" if fit.column is None else f" in column {quoted(fit.column)}"
    adopted = Fraction(fit.adopted)
    estimate, error, low, high = (
        writing.nearly(x, _SHOWN_SHARE * fit.std_error)
        for x in (fit.estimate, fit.std_error, fit.low, fit.high)
    )
    if fit.exact:
        text = (
            f"{fit.name} from {fit.low:.9g} to {fit.high:.9g} explains {fit.explained} of "
            f"{fit.cells} cells{where} (rule: {fit.rule}). The audit uses {fit.name} = "
            f"{fit.adopted}, which explains {fit.explained_by_adopted}."
        )
        if writing.in_sixties:
            text += f" In the table's notation the interval is {low} to {high}."
        if fit.round_value not in (None, in_decimals(adopted)):
            text += f" {fit.adopted} is the round value {fit.round_value}."
        return text
    if writing.in_sixties:
        estimate += f" ({fit.estimate:.7g})"
    text = (
        f"{fit.name} is estimated at {estimate}{where}, with a standard error of {error} and a 95% "
        f"interval from {low} to {high}, by robust least squares on {fit.cells} cells. "
    )
    if fit.round_value:
        place = "in" if fit.low <= adopted <= fit.high else "just outside"
        text += f"The round value {fit.round_value} lies {place} it. "
    shown = fit.round_value or in_decimals(adopted)
    return f"{text}The audit uses {fit.name} = {shown}, which explains {fit.explained_by_adopted}."
