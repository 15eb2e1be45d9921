"""The interval of one parameter's values that reproduces the most cells."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from statistics import median

import numpy as np
from scipy.optimize import linprog

from bassette.audit.method.estimation.problem import GROSS_STEPS, Problem, evenly, may_stand_aside
from bassette.audit.method.estimation.regression import Array, Solution
from bassette.audit.method.estimation.round_values import simplest_between
from bassette.audit.result import Recovered
from bassette.table.cells import Cell
from bassette.table.terms import Rounding

UNIFORM_DEVIATION = 12**-0.5  # of a value that is anywhere in an interval, in its widths
_SCOUTS = 7  # cells whose own solutions are the candidates
_JUDGES = 35  # cells by which the candidates are compared
_MOST_SOLUTIONS = 20  # taken from one scout
_BISECTIONS, _SECANT_STEPS = 45, 30
_SECANT_OPENING, _SECANT_SETTLED = 1e-7, 1e-14  # relative to the parameter
# These are in steps of the table's last place.
_AS_GOOD_AS_ZERO, _NEAR, _HOPELESS = 1e-6, 1.5, 50
_NEGATIVE_HANDICAP = 1e-3  # so that of x and -x the positive is taken
_MEDIAN_PLACES = 6
# In widths of the interval: to leave its ends out, and to look for a rounder value around it.
_WITHOUT_ENDS, _WIDENINGS = -0.25, (3, 30, 300)
# A rounder value has a denominator so many times smaller, and explains nearly as many cells.
_ROUNDER, _NEARLY = 30, 0.85
_SLACK = 1e-12  # the ends of an interval are found in floating point
# What may be added to a positive printed value, in steps, to reach the true one.
_WINDOWS = {
    Rounding.NEAREST: (-0.5, 0.5),
    Rounding.TRUNCATE: (0.0, 1.0),
    Rounding.CEILING: (-1.0, 0.0),
}


def _bisect(function: Callable[[float], float], low: float, high: float) -> float:
    rising = function(low) < 0
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if (function(middle) < 0) == rising else (low, middle)
    return (low + high) / 2


def _secant(function: Callable[[float], float], start: float) -> float:
    """The root next to `start`, or NaN."""
    x0, x1 = start, start + _SECANT_OPENING * (abs(start) or 1)
    y0, y1 = function(x0), function(x1)
    for _ in range(_SECANT_STEPS):
        if y0 == y1 or math.isnan(y1):
            return x1 if abs(y1) < _AS_GOOD_AS_ZERO else math.nan
        x0, y0, x1 = x1, y1, x1 - y1 * (x1 - x0) / (y1 - y0)
        if abs(x1 - x0) <= _SECANT_SETTLED * abs(x1):
            return x1
        y1 = function(x1)
    return math.nan


@dataclass
class IntervalFinder:
    problem: Problem  # with one parameter

    def _excess(self, cell: Cell, x: float) -> float:
        return self.problem.on([cell]).excesses([x])[0]

    def _solutions(self, cell: Cell) -> Iterator[float]:
        assert cell.number
        size = float(cell.number.value / self.problem.step(cell))

        def gap(x: float) -> float:
            return self._excess(cell, x)

        def reciprocal_gap(x: float) -> float:
            """A pole beside a root hides its change of sign, but not from the reciprocals."""
            return gap(x) * math.copysign(1, gap(x) + size)

        for (low, below), (high, above) in pairwise(
            (x, gap(x)) for x in self.problem.searches[0].points
        ):
            if below * above <= 0 and below != above:
                yield _bisect(gap, low, high)
            elif below * above * (below + size) * (above + size) < 0:
                yield _bisect(reciprocal_gap, low, high)

    def start(self) -> float | None:
        """Of the values that solve single cells, the one that suits the others best."""
        cells = self.problem.cells
        judges = evenly(cells, _JUDGES)

        def distance(x: float) -> tuple[float, float]:
            gaps = [abs(self._excess(cell, x)) for cell in judges]
            gaps = [math.inf if math.isnan(gap) else gap for gap in gaps]
            handicap = _NEGATIVE_HANDICAP if x < 0 else 0
            return -sum(gap < _NEAR for gap in gaps), round(median(gaps), _MEDIAN_PLACES) + handicap

        candidates = [
            x
            for cell in evenly(cells, _SCOUTS)
            for x in list(self._solutions(cell))[:_MOST_SOLUTIONS]
        ]
        return min(candidates, key=distance, default=None)

    def _ranges(self, cell: Cell, start: float) -> dict[Rounding, tuple[float, float]]:
        """For each rule, the values of the parameter at which this cell is as printed."""
        assert cell.number
        here = self._excess(cell, start)
        if not abs(here) < _HOPELESS:
            return {}
        negative = cell.number.value < 0
        windows = _WINDOWS | ({Rounding.TRUNCATE: _WINDOWS[Rounding.CEILING]} if negative else {})

        def crossing(level: float) -> float:
            return _secant(lambda x: self._excess(cell, x) - level, start)

        roots = {level: crossing(level) for level in (-1.0, -0.5, 0.0, 0.5, 1.0)}
        ranges = {}
        for rule, (bottom, top) in windows.items():
            found = sorted(x for x in (roots[bottom], roots[top]) if not math.isnan(x))
            if len(found) == 2 and found[0] != found[1]:
                ranges[rule] = found[0], found[1]
            elif bottom <= here <= top:  # the cell hardly depends on the parameter
                ranges[rule] = -math.inf, math.inf
        return ranges

    def fit(self, start: float, column: str | None) -> Recovered | None:
        """The best interval next to `start`. `column` is the heading, if one is fitted alone."""
        cells = self.problem.cells
        ranges = [self._ranges(cell, start) for cell in cells]
        intervals = {
            rule: _deepest([spans[rule] for spans in ranges if rule in spans]) for rule in _WINDOWS
        }

        def simplest(rule: Rounding, widening: float) -> tuple[int, Fraction]:
            low, high = intervals[rule]
            margin = widening * (high - low)
            if widening >= 0:
                margin += _SLACK * max(abs(low), abs(high))
            x = simplest_between(Fraction(low - margin), Fraction(high + margin))
            return self.problem.explained([x], rule), x

        # An end belongs to the interval or not according to the rule, so try with and without.
        bounded = [
            rule for rule, interval in intervals.items() if all(map(math.isfinite, interval))
        ]
        tried = [
            (*simplest(rule, widening), rule) for rule in bounded for widening in (0, _WITHOUT_ENDS)
        ]
        if not tried:
            return None
        best, x, rule = max(tried, key=lambda attempt: attempt[0])
        # Last-place noise nudges the interval off the round value that the author had in mind.
        count = best
        for widening in _WIDENINGS:
            explained, rounder = simplest(rule, widening)
            if _ROUNDER * rounder.denominator <= x.denominator and explained >= _NEARLY * best:
                count, x = explained, rounder
        low, high = intervals[rule]
        return Recovered(
            *(self.problem.names[0], column, low, high, rule, best, len(cells), str(x), count),
            estimate=(low + high) / 2,
            std_error=(high - low) * UNIFORM_DEVIATION,
        )

    def is_exact(self, fit: Recovered) -> bool:
        """Whether the interval reproduces every cell but for a few gross slips."""
        misses = [abs(x) for x in self.problem.excesses([fit.estimate]) if not math.isnan(x)]
        slips = sum(miss > GROSS_STEPS for miss in misses)
        return fit.explained + slips >= len(misses) and may_stand_aside(slips, len(misses), 1)


def _deepest(spans: list[tuple[float, float]]) -> tuple[float, float]:
    """The stretch that the most spans cover."""
    events = sorted([(low, 1) for low, _ in spans] + [(high, -1) for _, high in spans])
    depth, best, stretch = 0, 0, (math.nan, math.nan)
    for (here, change), (following, _) in pairwise(events):
        depth += change
        if depth > best:
            best, stretch = depth, (here, following)
    return stretch


# The values of several parameters that together reproduce every cell, by linear programming.

_REGION_SLACK = (
    1e-5  # steps: a value that needs no rounding lies on the very edge of truncation's window
)


@dataclass(frozen=True)
class Region:
    """Where `slopes @ move` lies within half a step of `targets`. Moves are from the centre."""

    rule: Rounding
    slopes: Array
    targets: Array

    def ends(self, k: int, fixed: dict[int, float]) -> tuple[float, float] | None:
        """The least and greatest move of parameter `k`, given those of the `fixed` ones."""
        free = [i for i in range(self.slopes.shape[1]) if i not in fixed]
        targets = self.targets - self.slopes[:, list(fixed)] @ np.array(list(fixed.values()))
        # In orthogonal coordinates the solver's tolerances mean the same for every parameter.
        basis, triangle = np.linalg.qr(self.slopes[:, free])
        aim = np.linalg.inv(triangle)[free.index(k)]
        sides = np.vstack([basis, -basis])
        limits = np.concatenate([targets, -targets]) + 1 / 2 + _REGION_SLACK
        found = []
        for sign in (1, -1):
            best = linprog(sign * aim / np.linalg.norm(aim), sides, limits, bounds=(None, None))
            if not best.success:
                return None
            found.append(float(aim @ best.x))
        return found[0], found[1]


def exact_regions(solution: Solution) -> list[Region]:
    """One for each rule that can reproduce all the cells, but for a few gross slips."""
    kept = np.abs(solution.excess) <= GROSS_STEPS
    if not may_stand_aside(int((~kept).sum()), len(kept), len(solution.centre)):
        return []
    middles: dict[Rounding, float | Array] = {
        Rounding.NEAREST: 0.0,
        Rounding.TRUNCATE: solution.signs[kept] / 2,
        Rounding.CEILING: -1 / 2,
    }
    regions = [
        Region(rule, solution.slopes[kept], middle - solution.excess[kept])
        for rule, middle in middles.items()
    ]
    possible = [region for region in regions if region.ends(0, {})]
    # Rounding up is too rare to widen an interval that another rule accounts for.
    return [region for region in possible if region.rule != Rounding.CEILING] or possible
