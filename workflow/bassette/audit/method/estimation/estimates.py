"""From a least-squares solution to each parameter's interval, and the values to go on with."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.fft import dct
from scipy.optimize import brentq
from scipy.special import stdtr

from bassette.audit.method.estimation.exact import RULES, Moves, Region, exact_regions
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


_RULE_SHARE = 0.8  # of the cells, below which a rule leads only by chance
# One interval in twenty misses the truth. A value this round is taken from one so much wider.
_STRIKING_CHANCE, _WIDENING = 0.01, 2
_NEGLIGIBLE_STEPS = 0.02  # by which cutting an estimate short may move a cell
_CELLS_EACH_FOR_EXACT = 10  # with fewer to each of several, errors may be met by chance
# Exact halves, or noise in the last place, nudge an exact interval off the author's round values.
# So values that reproduce only this share as many cells are taken if they are so many times rounder.
_NEARLY, _ROUNDER = 0.85, 30
_MIDDLE_SHARE = 0.25  # of an exact interval, within which a value that isn't round is cut short


class _Offer(NamedTuple):
    """For one parameter: a value that may be round, and one to take if it isn't."""

    roundest: Round
    cut_short: Fraction


class _Choice(NamedTuple):
    values: list[Fraction]
    round_ones: set[int]
    rule: Rounding
    explained: int


# Given the moves from the centre of the parameters that are fixed, an offer for one of the others.
Offers = Callable[[int, Moves], _Offer | None]


def _likely_offer(solution: Solution, spread: Uncertainty, k: int, fixed: Moves) -> _Offer:
    centre, slopes = solution.centre, solution.slopes[solution.sound]
    free = [i for i in range(len(centre)) if i not in fixed]
    effects = influence(slopes[:, free])[free.index(k)]
    moved = np.array([move - spread.estimate[i] for i, move in fixed.items()])
    middle = centre[k] + Fraction(spread.estimate[k] - effects @ (slopes[:, list(fixed)] @ moved))
    narrowing = np.linalg.norm(effects) / np.linalg.norm(influence(slopes)[k])
    reach = [Fraction(narrowing * (x[k] - spread.estimate[k])) for x in (spread.low, spread.high)]
    writing = Writing.of(solution.problem.cells)
    within, wider = (writing.roundest(*(middle + n * x for x in reach)) for n in (1, _WIDENING))
    is_striking = wider.chance < min(_STRIKING_CHANCE, within.chance)
    places = places_for(_NEGLIGIBLE_STEPS / np.abs(slopes[:, k]).max())
    return _Offer(wider if is_striking else within, to_places(middle, places))


def _exact_offer(solution: Solution, region: Region, k: int, fixed: Moves) -> _Offer | None:
    if not (moves := region.ends(k, fixed)):
        return None
    low, high = (solution.centre[k] + Fraction(move) for move in moves)
    middle = to_places((low + high) / 2, places_for(_MIDDLE_SHARE * float(high - low)))
    return _Offer(Writing.of(solution.problem.cells).roundest(low, high), middle)


def _choose(
    solution: Solution, offer_for: Offers, rules: Sequence[Rounding], chance: float = ROUND_CHANCE
) -> _Choice | None:
    """The roundest value is fixed first, which moves and narrows those that remain."""
    centre, problem = solution.centre, solution.problem
    values, round_ones = dict[int, Fraction](), set[int]()
    while free := [k for k in range(len(centre)) if k not in values]:
        fixed = {k: float(x - centre[k]) for k, x in values.items()}
        offers = [(offer, k) for k in free if (offer := offer_for(k, fixed))]
        if len(offers) < len(free):
            return None
        offer, k = min(offers)
        values[k] = offer.cut_short
        if offer.roundest.chance <= chance:
            values[k] = offer.roundest.value
            round_ones.add(k)
    point = [values[k] for k in range(len(centre))]
    rule = max(rules, key=lambda rule: problem.explained(point, rule))
    if len(rules) > 1 and problem.explained(point, rule) < _RULE_SHARE * len(problem.cells):
        rule = Rounding.NEAREST
    return _Choice(point, round_ones, rule, problem.explained(point, rule))


def _adopted(solution: Solution, spread: Uncertainty, regions: list[Region]) -> _Choice:
    """The roundest of the choices that reproduce most."""
    found = [
        _choose(solution, partial(_exact_offer, solution, region), [region.rule], chance)
        for region in regions
        # A round value on the region's very edge may be rounded the other way.
        for chance in (ROUND_CHANCE, -math.inf)
    ]
    choices = [*filter(None, found)]
    likely = _choose(solution, partial(_likely_offer, solution, spread), RULES)
    if likely and (likely.round_ones or not choices):
        choices.append(likely)
    most = max(one.explained for one in choices)

    def oddness(one: _Choice) -> int:
        parts = math.prod(value.denominator for value in one.values)
        return parts if one.explained == most else parts * _ROUNDER

    return min((one for one in choices if one.explained >= _NEARLY * most), key=oddness)


def estimates(solution: Solution, column: str | None) -> list[Recovered]:
    """One for each parameter. `column` is the heading, if one is fitted alone."""
    problem, centre = solution.problem, solution.centre
    spread, regions = uncertainty_of(solution), exact_regions(solution)
    values, round_ones, rule, by_adopted = _adopted(solution, spread, regions)
    low, high, moves, errors = spread.low, spread.high, spread.estimate, spread.std_error
    has_enough = len(centre) == 1 or len(problem.cells) >= _CELLS_EACH_FOR_EXACT * len(centre)
    exact = bool(regions) and has_enough
    if regions:
        ends = {
            r.rule: [r.ends(k, {}) or [math.nan] * 2 for k in range(len(centre))] for r in regions
        }
        least, most = (pick([*ends.values()], axis=(0, 2)) for pick in (np.nanmin, np.nanmax))
        low, high = np.minimum(low, least), np.maximum(high, most)
        if exact:
            rule = rule if rule in ends else regions[0].rule
            low, high, moves = least, most, np.nanmean(ends[rule], axis=1)
            errors = (high - low) * math.sqrt(ROUNDING_VARIANCE)
    estimate = [x + Fraction(move) for x, move in zip(centre, moves, strict=True)]
    explained = max(by_adopted, problem.explained(estimate, rule))
    writing = Writing.of(problem.cells)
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
