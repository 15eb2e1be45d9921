"""Robust least squares: Huber's loss, with gross slips left out altogether."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise
from statistics import median

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter
from scipy.optimize import bisect, least_squares

from bassette.audit.method.estimation.problem import LARGEST, Problem, Search
from bassette.errors import InputError, quoted

Array = NDArray[np.float64]

ROUNDING_VARIANCE = 1 / 12  # in steps, squared
_MEDIAN_TO_DEVIATION = 1.4826
_LEAST_DEVIATION = 0.5  # steps: a truncated cell is up to one out, and is no slip
_HUBER, _SLIP = 2.0, 6.0  # deviations, beyond which a cell counts for less, and for nothing
_NEIGHBOURS, _WINDOWS_IN_A_COLUMN = 11, 6  # for the scatter about a cell
_REWEIGHTINGS, _LINEARISATIONS, _HALVINGS = 25, 12, 8
_SETTLED_STEPS = 0.01
# A slope is taken over this share of the value, or more until the cells move visibly and evenly.
_FIRST_NUDGE, _NUDGE_GROWTH, _NUDGES = 1e-6, 30, 10
_VISIBLE_STEPS, _UNEVEN = 1e-5, 0.3
_COLLINEAR, _INVOLVED = 1e-7, 0.01


class Inseparable(InputError):
    """The table can't determine these parameters."""


@dataclass(frozen=True)
class Solution:
    """The model next to `centre` is `excess + slopes @ (point - centre)` steps above the cells."""

    problem: Problem  # with only the cells that have a value
    centre: list[Fraction]
    excess: Array
    slopes: Array
    deviation: Array  # of the errors about each cell

    @property
    def sound(self) -> NDArray[np.bool_]:
        return np.abs(self.excess) <= _SLIP * self.deviation

    @property
    def bound(self) -> Array:
        """Beyond which a residual has no more pull."""
        return _HUBER * self.deviation

    @property
    def signs(self) -> Array:
        cells = self.problem.cells
        return np.array([-1.0 if cell.number and cell.number.value < 0 else 1.0 for cell in cells])


def influence(slopes: Array) -> Array:
    """The pseudo-inverse, whatever the parameters' sizes."""
    sizes = np.linalg.norm(slopes, axis=0)
    sizes[sizes == 0] = 1
    return np.asarray(np.linalg.pinv(slopes / sizes) / sizes[:, None])


def _slope(problem: Problem, centre: list[Fraction], here: Array, k: int) -> Array:
    def change(nudge: float) -> Array:
        point = [x + Fraction(nudge) if i == k else x for i, x in enumerate(centre)]
        return np.array(problem.excesses(point)) - here

    # A value that is as good as zero says nothing of the parameter's size.
    openings = _FIRST_NUDGE * (abs(float(centre[k])) or 1), _FIRST_NUDGE**2
    for nudge in (first * _NUDGE_GROWTH**n for first in openings for n in range(_NUDGES)):
        up, down = change(nudge), -change(-nudge)
        # At the edge of the model's domain, one side must do.
        up, down = np.where(np.isnan(up), down, up), np.where(np.isnan(down), up, down)
        up, down = np.nan_to_num(up), np.nan_to_num(down)
        size = np.abs(up + down).max()
        if size > _VISIBLE_STEPS and np.abs(up - down).max() <= _UNEVEN * size:
            return np.asarray((up + down) / (2 * nudge))
    return np.zeros(len(here))


def _refuse_inseparable(names: list[str], slopes: Array) -> None:
    sizes = np.linalg.norm(slopes, axis=0)
    for name, size in zip(names, sizes, strict=True):
        if not size:
            raise Inseparable(
                f"the table can't determine {quoted(name)}, since no cell changes steadily "
                "with it. Give its value with --set, and don't fit it."
            )
    _, strengths, directions = np.linalg.svd(slopes / sizes, full_matrices=False)
    if strengths[-1] < _COLLINEAR:
        shares = np.abs(directions[strengths < _COLLINEAR]).max(axis=0)
        tied = [quoted(n) for n, share in zip(names, shares, strict=True) if share > _INVOLVED]
        raise Inseparable(
            f"the table can't tell {' and '.join(tied)} apart, since a change in one can be made "
            "up by the rest. Give one its value with --set, and don't fit it."
        )


def _deviations(excess: Array, columns: NDArray[np.int_], parameters: int) -> Array:
    """The table's scatter, or that of a cell's neighbours where it is wider."""
    sizes = np.abs(excess)
    # A fit can pass through as many cells as it has parameters.
    typical = np.full(len(sizes), np.median(np.sort(sizes)[parameters - 1 :]))
    for j in np.unique(columns):
        own = columns == j
        window = max(_NEIGHBOURS, int(own.sum()) // _WINDOWS_IN_A_COLUMN) | 1
        if own.sum() > window:
            local = median_filter(sizes[own], window, mode="mirror")
            typical[own] = np.maximum(typical[own], local)
        elif own.sum() > 2 * parameters:
            typical[own] = np.maximum(typical[own], np.median(sizes[own]))
    return np.maximum(_MEDIAN_TO_DEVIATION * typical, _LEAST_DEVIATION)


def _robust_move(excess: Array, slopes: Array, columns: NDArray[np.int_]) -> Array:
    move = np.zeros(slopes.shape[1])
    for _ in range(_REWEIGHTINGS):
        left = excess + slopes @ move
        sizes = np.abs(left) / _deviations(left, columns, len(move))
        roots = np.sqrt(_HUBER / np.maximum(sizes, _HUBER)) * (sizes <= _SLIP)
        further = -influence(slopes * roots[:, None]) @ (left * roots)
        move += further
        if np.abs(slopes @ further).max() < _SETTLED_STEPS / _REWEIGHTINGS:
            break
    return move


def solve(problem: Problem, start: list[float]) -> Solution:
    """Gauss and Newton's method from `start`, about an exact centre so that no digit is lost."""
    centre = [Fraction(x) for x in start]
    found = zip(problem.cells, problem.excesses(centre), strict=True)
    problem = problem.on([cell for cell, excess in found if not math.isnan(excess)])
    # One cell bounds a lone parameter, but several would pass through as many cells for nothing.
    if len(start) > 1 and len(problem.cells) <= len(start):
        raise Inseparable(
            f"fitting {', '.join(problem.names)} needs at least {len(start) + 1} cells that the "
            f"formula can compute, and there are {len(problem.cells)}."
        )
    columns = np.array([cell.column_index for cell in problem.cells])
    excess = np.array(problem.excesses(centre))
    for _ in range(_LINEARISATIONS):
        slopes = np.column_stack([_slope(problem, centre, excess, k) for k in range(len(start))])
        slopes = np.clip(slopes, -LARGEST, LARGEST)
        _refuse_inseparable(problem.names, slopes)
        move = _robust_move(excess, slopes, columns)
        for _ in range(_HALVINGS):
            moved = [x + Fraction(change) for x, change in zip(centre, move, strict=True)]
            after = np.array(problem.excesses(moved))
            surprise = np.abs(after - excess - slopes @ move).max()
            if surprise <= max(_SETTLED_STEPS, np.abs(slopes @ move).max()):
                centre, excess = moved, after
                break
            move /= 2
        else:
            break
        if surprise < _SETTLED_STEPS:
            break
    return Solution(problem, centre, excess, slopes, _deviations(excess, columns, len(start)))


# Find the neighbourhood of the best values, by least squares from many starting points.


_JUDGES_EACH, _LEAST_JUDGES = 6, 24  # cells by which starts are compared: to a parameter, in all
_USUAL_SIZES = (1.0, 0.1, 0.01, 10.0)
_DRAWN, _DECADES, _NEGATIVE_SHARE = 300, 3, 0.25  # random starts, of sizes to 10**±3
_NEAR_ONE_SHARE = 0.3  # of random values: the base of a power must be near 1
_SCOUTS, _MOST_ROOTS = 7, 20  # cells that are solved for a lone parameter; roots taken from each
_MOST_STARTS, _AGREEING_STARTS = 40, 5
_EVALUATIONS = 60  # in one descent, not counting those for slopes
_UNDEFINED = 1e70  # steps, for a cell with no value
_AS_ROUNDED = 0.5  # a misfit that rounding alone accounts for
_SAME_MISFIT = 0.05
_CLOSE_SHARE = 0.01  # of the variation among the entries, that a close fit leaves
_LEAST_SCALE, _ROBUST_ROUNDS, _SETTLED_SCALE = 0.5, 6, 0.5
_OPENING_CELLS_EACH, _GROWTH = 2, 2


def _residuals(point: Array, problem: Problem) -> Array:
    found = np.nan_to_num(np.array(problem.excesses(point.tolist())), nan=_UNDEFINED)
    return np.clip(found, -_UNDEFINED, _UNDEFINED)


def _misfit(problem: Problem, point: Sequence[float]) -> float:
    """The mean logarithm of the residuals, to which a slip adds little."""
    return float(np.mean(np.log1p(np.abs(_residuals(np.array(point), problem)))))


def _descend(problem: Problem, point: Array, scale: float | None = None) -> Array:
    """By plain least squares, or discounting the residuals beyond `scale`."""
    loss = {"method": "lm"} if scale is None else {"loss": "cauchy", "f_scale": scale}
    with np.errstate(all="ignore"):
        try:
            found = least_squares(
                _residuals, point, args=(problem,), x_scale="jac", max_nfev=_EVALUATIONS, **loss
            )
        except (ValueError, np.linalg.LinAlgError):  # slopes that overflow
            return point
    return np.asarray(found.x) if np.isfinite(found.x).all() else point


def _shed_slips(problem: Problem, point: Array) -> Array:
    """Narrow the scale as the fit improves, so that gross slips lose their pull."""
    before = math.inf
    for _ in range(_ROBUST_ROUNDS):
        scale = max(_LEAST_SCALE, float(np.median(np.abs(_residuals(point, problem)))))
        if scale > _SETTLED_SCALE * before or scale >= _UNDEFINED:
            break
        point, before = _descend(problem, point, scale), scale
    return point


def _from_the_top(problem: Problem, point: Array) -> Array:
    """Fit ever more of the first rows, so as not to lose count of a wave's periods."""
    size = _OPENING_CELLS_EACH * len(point) + 1
    while size < len(problem.cells):
        point = _descend(problem.on(problem.cells[:size]).sample(_LEAST_JUDGES), point)
        size *= _GROWTH
    return point


def _judges_of(problem: Problem) -> Problem:
    """The same problem on a sample of its cells."""
    return problem.sample(max(_LEAST_JUDGES, _JUDGES_EACH * len(problem.searches)))


def _polish(problem: Problem, point: Sequence[float]) -> list[float]:
    """The best values next to `point`."""
    judges, start = _judges_of(problem), np.array(point, dtype=float)
    defined = np.abs(_residuals(start, judges)) < _UNDEFINED
    judges = judges.on([cell for cell, kept in zip(judges.cells, defined, strict=True) if kept])
    if len(judges.cells) < len(point):
        return list(point)
    if _misfit(judges, point) > _AS_ROUNDED:
        descended = _descend(judges, start)
        if _misfit(judges, descended.tolist()) < _misfit(judges, point):
            start = descended
    return [float(x) for x in _shed_slips(judges, start)]


def _roots(alone: Problem) -> Iterator[list[float]]:
    """The values of a lone parameter at which one cell is just as printed."""
    (search,), (cell,) = alone.searches, alone.cells
    assert cell.number
    size = float(cell.number.value / alone.step(cell))

    def gap(x: float, past_a_pole: bool = False) -> float:
        """A pole beside a root hides its change of sign, but not from the reciprocals."""
        (excess,) = alone.excesses([x])
        return -excess if past_a_pole and excess + size < 0 else excess

    for (low, below), (high, above) in pairwise((x, gap(x)) for x in search.points):
        crosses = below * above <= 0 and below != above
        if crosses or below * above * (below + size) * (above + size) < 0:
            with suppress(ValueError):  # the formula has no value somewhere between
                yield [bisect(gap, low, high, args=(not crosses,))]


def _drawn(search: Search, random: np.random.Generator) -> Array:
    if search.has_range:
        return random.uniform(search.points[0], search.points[-1], _DRAWN)
    signs = np.where(random.random(_DRAWN) < _NEGATIVE_SHARE, -1, 1)
    anywhere = signs * 10 ** random.uniform(-_DECADES, _DECADES, _DRAWN)
    near_one = 1 + random.choice([-1, 1], _DRAWN) * 10 ** random.uniform(-_DECADES, 0, _DRAWN)
    return np.where(random.random(_DRAWN) < _NEAR_ONE_SHARE, near_one, anywhere)


def _oddness(point: Sequence[float]) -> float:
    """Of values that do equally well, such as a phase and that plus 360°, the plainest is taken."""
    return sum(math.log1p(abs(x)) + (x < 0) for x in point)


def _starts(judges: Problem, given: Sequence[float | None]) -> Iterator[list[float]]:
    """The user's values and ordinary sizes first, then the best and the rest of many others."""
    for size in _USUAL_SIZES:
        usual = [median(one.points) if one.has_range else size for one in judges.searches]
        yield [x if own is None else own for x, own in zip(usual, given, strict=True)]
    if len(given) == 1:
        scouts = (judges.on([cell]) for cell in judges.sample(_SCOUTS).cells)
        roots = (root for one in scouts for root in islice(_roots(one), _MOST_ROOTS))
        others = sorted(roots, key=_oddness)
    else:
        random = np.random.default_rng(0)
        others = np.column_stack([_drawn(one, random) for one in judges.searches]).tolist()
    ranked = sorted(others, key=lambda point: _misfit(judges, point) // _SAME_MISFIT)
    for promising, any_other in zip(ranked, others, strict=True):
        yield promising
        yield any_other


def best_start(problem: Problem, given: Sequence[float | None]) -> list[float] | None:
    """`given` has the user's starting value for each parameter, or None."""
    judges = _judges_of(problem)
    found: list[tuple[float, list[float]]] = []
    tried: list[list[float]] = []
    for start in islice(_starts(judges, given), _MOST_STARTS):
        if start in tried:
            continue
        tried.append(start)
        points = [_polish(problem, start)]
        if len(tried) <= len(_USUAL_SIZES) and _misfit(judges, points[0]) > _AS_ROUNDED:
            points.append(_polish(problem, _from_the_top(problem, np.array(start)).tolist()))
        for point in points:
            if all(search.admits(x) for search, x in zip(problem.searches, point, strict=True)):
                found.append((_misfit(judges, point), point))
        least = min((score for score, _ in found), default=math.inf)
        agreeing = sum(score <= least + _SAME_MISFIT for score, _ in found)
        if least <= _AS_ROUNDED or (agreeing >= _AGREEING_STARTS and _is_close(judges, least)):
            break
    least = min((score for score, _ in found), default=math.inf)
    if least >= math.log(_UNDEFINED):
        return None
    best = [point for score, point in found if score <= least + _SAME_MISFIT]
    return best[0] if any(value is not None for value in given) else min(best, key=_oddness)


def fits_closely(problem: Problem, point: Sequence[float]) -> bool:
    """Whether the model follows the table at all, at these values."""
    judges = _judges_of(problem)
    score = _misfit(judges, point)
    return score <= _AS_ROUNDED or _is_close(judges, score)


def _is_close(judges: Problem, score: float) -> bool:
    """Many starts may also agree on a flat line through the table."""
    sizes = np.array([float(c.number.value / judges.step(c)) for c in judges.cells if c.number])
    return math.expm1(score) < _CLOSE_SHARE * float(np.median(np.abs(sizes - np.median(sizes))))
