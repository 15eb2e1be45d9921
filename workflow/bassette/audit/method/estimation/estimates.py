"""From a least-squares solution to each parameter's interval, and the values to go on with."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.fft import dct
from scipy.optimize import brentq
from scipy.special import stdtr

from bassette.audit.method.estimation.exact import UNIFORM_DEVIATION, Region, exact_regions
from bassette.audit.method.estimation.regression import (
    ROUNDING_VARIANCE,
    Array,
    Solution,
    influence,
)
from bassette.audit.method.estimation.round_values import (
    ROUND_CHANCE,
    Round,
    Writing,
    places_for,
    to_places,
)
from bassette.audit.result import Recovered
from bassette.table.terms import Rounding

# How far the truth may lie from a least-squares estimate.
#
# The sandwich variance allows for errors of unequal size. What it can't see is a bias, or errors
# that run together from row to row. Each pair of a bias and a correlation is therefore weighed by its
# restricted likelihood, and the interval is that of the mixture of their t distributions.

CONFIDENCE = 0.95
# The rule; the steps by which it leaves a cell short; and its prior weight.
_BIASES = (
    (Rounding.NEAREST, 0.0, 0.55),
    (Rounding.TRUNCATE, 0.5, 0.35),
    (Rounding.CEILING, -0.5, 0.04),
    *((Rounding.NEAREST, steps, 0.01) for steps in (-2.0, -1.0, -0.25, 0.25, 1.0, 2.0)),
)
# From each row to the next, and the share of the variance that is so correlated.
_CORRELATIONS = [(rho, share) for rho in (0.4, 0.6, 0.8, 0.9, 0.96, 0.99) for share in (0.6, 1.0)]
_INDEPENDENT_WEIGHT = 0.6
_MOST_LEVERAGE = 0.9
_REACH = 1000  # standard errors, within which the interval's ends lie


@dataclass(frozen=True)
class Uncertainty:
    """For each parameter. All but `std_error` are measured from the solution's centre."""

    estimate: Array
    std_error: Array
    low: Array
    high: Array


def _spectra(cells: int) -> list[tuple[float, Array]]:
    """Each correlation's prior weight, and its variance in each term of a cosine transform."""
    cosines = np.cos(np.pi * np.arange(cells) / cells)
    weight = (1 - _INDEPENDENT_WEIGHT) / len(_CORRELATIONS)
    return [(_INDEPENDENT_WEIGHT, np.ones(cells))] + [
        (weight, 1 - share + share * (1 - rho**2) / (1 - 2 * rho * cosines + rho**2))
        for rho, share in _CORRELATIONS
    ]


def _quantile(share: float, weights: Array, centres: Array, scales: Array, freedom: float) -> float:
    unit = float(scales.max() + np.abs(centres).max())

    def short(x: float) -> float:
        return float(weights @ stdtr(freedom, (x * unit - centres) / scales)) - share

    return float(brentq(short, -_REACH, _REACH)) * unit


def uncertainty_of(solution: Solution) -> Uncertainty:
    sound = solution.sound
    slopes, bound, signs = solution.slopes[sound], solution.bound[sound], solution.signs[sound]
    pulls = np.clip(solution.excess[sound], -bound, bound)
    # Huber's correction: clipped residuals understate the estimate's variance.
    unclipped = max(float(np.mean(np.abs(pulls) < bound)), 1 / 2)
    cells, parameters = slopes.shape
    spare = max(cells - parameters, 1)
    effects = influence(slopes)
    leverage = np.minimum(np.einsum("ij,ji->i", slopes, effects), _MOST_LEVERAGE)
    basis = dct(np.linalg.qr(slopes)[0], axis=0, norm="ortho")
    effect_terms = dct(effects, axis=1, norm="ortho") ** 2
    effect_terms /= effect_terms.sum(axis=1, keepdims=True)

    # One column for each bias.
    biases = np.column_stack(
        [
            steps * (signs if rule == Rounding.TRUNCATE else np.ones(cells))
            for rule, steps, _ in _BIASES
        ]
    )
    shifts = effects @ biases
    errors = pulls[:, None] - biases + slopes @ shifts
    sandwich = effects**2 @ (errors**2 / (1 - leverage[:, None])) / unclipped**2
    sandwich = np.maximum(sandwich, ROUNDING_VARIANCE * (effects**2).sum(axis=1, keepdims=True))
    terms = dct(errors, axis=0, norm="ortho")

    log_weights, variances, squares = [], [], []
    for prior, spectrum in _spectra(cells):
        whitening = spectrum[:, None] ** -0.5
        q, r = np.linalg.qr(basis * whitening)
        left = terms * whitening - q @ (q.T @ (terms * whitening))
        squares.append((left**2).sum(axis=0) + ROUNDING_VARIANCE)
        volume = np.log(spectrum).sum() / 2 + np.log(np.abs(np.diag(r))).sum()
        priors = np.log([prior * weight for _, _, weight in _BIASES])
        log_weights.append(priors - volume - spare / 2 * np.log(squares[-1]))
        variances.append(sandwich * np.outer(effect_terms @ spectrum, squares[-1] / squares[0]))
    weights = np.exp(np.array(log_weights) - np.max(log_weights))
    weights /= weights.sum()
    likeliest = int(weights.sum(axis=0).argmax())

    tail, columns = (1 - CONFIDENCE) / 2, []
    for k in range(parameters):
        # Satterthwaite's count of the cells that really bear on this parameter.
        parts = (effects[k] * bound / np.abs(effects[k] * bound).max()) ** 2
        freedom = min(spare, parts.sum() ** 2 / (parts**2).sum())
        centres = np.tile(shifts[k], len(variances))
        scales = np.sqrt(np.array(variances)[:, k, :].ravel())
        mixture = weights.ravel(), centres, scales, freedom
        estimate = shifts[k, likeliest]
        error = np.sqrt(weights.ravel() @ (scales**2 + (centres - estimate) ** 2))
        low, high = _quantile(tail, *mixture), _quantile(1 - tail, *mixture)
        columns.append((estimate, error, min(low, estimate), max(high, estimate)))
    return Uncertainty(*np.array(columns).T)


# From a least-squares solution to each parameter's interval, and the values to go on with.

_RULES = (Rounding.NEAREST, Rounding.TRUNCATE, Rounding.CEILING)
_RULE_SHARE = 0.8  # of the cells, below which a rule leads only by chance
# One interval in twenty misses the truth. A value this round is taken from one so much wider.
_STRIKING_CHANCE, _WIDENING = 0.01, 2
_NEGLIGIBLE_STEPS = 0.02  # by which cutting an estimate short may move a cell
_CELLS_EACH_FOR_EXACT = 10  # with fewer to a parameter, a table with errors may be met by chance
_BUT_FOR_TIES = 0.95  # round values make exact halves, which the author may have sent either way
_MIDDLE_SHARE = 0.25  # of an exact interval, within which a value that isn't round is cut short


def _roundest(writing: Writing, centre: Fraction, low: float, high: float) -> Round:
    return writing.roundest(centre + Fraction(low), centre + Fraction(high))


def _cut_short(value: Fraction, resolution: float) -> Fraction:
    return to_places(value, places_for(resolution))


def _adopt_likely(
    solution: Solution, spread: Uncertainty, writing: Writing
) -> tuple[list[Fraction], set[int]]:
    """The values, and which are round. Each choice moves and narrows those that remain."""
    centre, slopes = solution.centre, solution.slopes[solution.sound]
    alone = np.linalg.norm(influence(slopes), axis=1)
    values: dict[int, Fraction] = {}
    round_ones = set()
    while free := [k for k in range(len(centre)) if k not in values]:
        moved = np.array([float(x - centre[k]) - spread.estimate[k] for k, x in values.items()])
        effects = influence(slopes[:, free])
        shifts = -effects @ (slopes[:, list(values)] @ moved)
        middles = dict(zip(free, spread.estimate[free] + shifts, strict=True))
        offers = []
        for k, narrowing in zip(free, np.linalg.norm(effects, axis=1) / alone[free], strict=True):
            reach = narrowing * (np.array([spread.low[k], spread.high[k]]) - spread.estimate[k])
            offer = _roundest(writing, centre[k], *(middles[k] + reach))
            wider = _roundest(writing, centre[k], *(middles[k] + _WIDENING * reach))
            striking = wider.chance < min(_STRIKING_CHANCE, offer.chance)
            offers.append((wider if striking else offer, k))
        offer, k = min(offers)
        if offer.chance <= ROUND_CHANCE:
            values[k] = offer.value
            round_ones.add(k)
        else:
            resolution = _NEGLIGIBLE_STEPS / np.abs(slopes[:, k]).max()
            values[k] = _cut_short(centre[k] + Fraction(middles[k]), resolution)
    return [values[k] for k in range(len(centre))], round_ones


def _adopt_exact(
    centre: list[Fraction], region: Region, writing: Writing, round_first: bool
) -> tuple[list[Fraction], set[int]] | None:
    """Values that lie in the region together, and which are round."""
    values: dict[int, Fraction] = {}
    round_ones = set()
    while free := [k for k in range(len(centre)) if k not in values]:
        fixed = {k: float(x - centre[k]) for k, x in values.items()}
        spans = {k: span for k in free if (span := region.ends(k, fixed))}
        if len(spans) < len(free):
            return None
        offer, k = min((_roundest(writing, centre[k], *spans[k]), k) for k in free)
        if round_first and offer.chance <= ROUND_CHANCE:
            values[k] = offer.value
            round_ones.add(k)
        else:
            low, high = spans[k]
            middle = centre[k] + Fraction((low + high) / 2)
            values[k] = _cut_short(middle, _MIDDLE_SHARE * (high - low))
    return [values[k] for k in range(len(centre))], round_ones


def estimates(solution: Solution, column: str | None) -> list[Recovered]:
    """One for each parameter. `column` is the heading, if one is fitted alone."""
    problem, centre = solution.problem, solution.centre
    writing, spread = Writing.of(problem.cells), uncertainty_of(solution)
    values, round_ones = _adopt_likely(solution, spread, writing)
    rule = max(_RULES, key=lambda rule: problem.explained(values, rule))
    if problem.explained(values, rule) < _RULE_SHARE * len(problem.cells):
        rule = Rounding.NEAREST
    low, high, moves, errors = spread.low, spread.high, spread.estimate, spread.std_error

    regions = exact_regions(solution) if len(centre) > 1 else []
    choices = [
        (problem.explained(choice[0], region.rule), len(choice[1]), region.rule, choice)
        for region in regions
        # A round value on the region's very edge may be rounded the other way.
        for round_first in (True, False)
        if (choice := _adopt_exact(centre, region, writing, round_first))
    ]
    exact = bool(choices) and len(problem.cells) >= _CELLS_EACH_FOR_EXACT * len(centre)
    if choices:
        most_explained = max(choice[0] for choice in choices)
        good = [choice for choice in choices if choice[0] >= _BUT_FOR_TIES * most_explained]
        _, _, rule, (values, round_ones) = max(good, key=lambda choice: (choice[1], choice[0]))
        unknown = math.nan, math.nan
        ends = np.array([[r.ends(k, {}) or unknown for k in range(len(centre))] for r in regions])
        least, most = np.nanmin(ends[:, :, 0], axis=0), np.nanmax(ends[:, :, 1], axis=0)
        low, high = np.minimum(low, least), np.maximum(high, most)
        if exact:
            own = ends[[region.rule for region in regions].index(rule)]
            low, high, moves = least, most, np.nanmean(own, axis=1)
            errors = (high - low) * UNIFORM_DEVIATION

    estimate = [x + Fraction(move) for x, move in zip(centre, moves, strict=True)]
    by_adopted = problem.explained(values, rule)
    explained = max(by_adopted, problem.explained(estimate, rule))
    return [
        Recovered(
            name,
            column,
            float(centre[k] + Fraction(low[k])),
            float(centre[k] + Fraction(high[k])),
            rule,
            explained,
            len(problem.cells),
            str(values[k]),
            by_adopted,
            estimate=float(estimate[k]),
            std_error=float(errors[k]),
            exact=exact,
            round_value=writing.exactly(values[k]) if k in round_ones else None,
        )
        for k, name in enumerate(problem.names)
    ]
