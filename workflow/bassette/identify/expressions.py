"""Search the short expressions for one that gives a column, with a scale and an offset.

Those two drop out of the ratio of two differences, so four cells dismiss nearly every shape, and
three fix an unknown constant. The few shapes that are left are fitted as the catalogue's are.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.identify.catalogue import Function, Ranges
from bassette.identify.matching import matches
from bassette.identify.points import Floats, Points
from bassette.identify.probes import NEAR_STEPS, draws, searchable
from bassette.identify.result import Proposal
from bassette.identify.series import Series
from bassette.identify.shapes import (
    BEFORE_A_CONSTANT,
    CLUMSY,
    JOINS,
    LINKS,
    LONGEST_CHAIN,
    UNKNOWNS,
    Link,
)
from bassette.support.expressions import write

Indices = NDArray[np.intp]

_DRAWS = 3  # of four cells each, in the hope that one draw has no slip
_SECANT_STEPS = 5
_NUDGE = 1e-6  # of b, to find a shape's slope in it
_REWEIGHTINGS = 3
_MOST_WEIGHED = 200  # shapes of one family: the shortest of those that pass their four cells
_NEAR_SHARE = 0.6
_FITTED = 4  # shapes without a constant, and as many with one
_WORTH_FITTING = 12.0  # bits behind the best, which round constants might make up
_LATITUDE = 1.2  # the factor by which fitting and rounding may change b
_POLE = 1e14
_NAME = "a short expression"
_BITS_FOR_THE_SEARCH = 6.0
_ROW = Link("row", _BITS_FOR_THE_SEARCH)


class _Lead(NamedTuple):
    bits: float  # roughly, with its constants and the cells
    writings: list[tuple[Sequence[Link], float | None]]  # each with its value of b


def _joins(rows: Floats) -> tuple[Floats, Floats]:
    """For each join and row, what multiplies a chain's value and what is added to it."""
    added, at_one = (
        np.array([join.compute({"u": np.full(len(rows), u), "row": rows}) for join in JOINS])
        for u in (0.0, 1.0)
    )
    return at_one - added, added


def _draws(points: Points) -> Indices:
    """Each in the order of its values, so that the outer two differ even if the column turns."""
    drawn = draws(len(points), _DRAWS, 4)
    return np.take_along_axis(drawn, points.values[drawn].argsort(kind="stable"), axis=1)


def _gauge(points: Points, cells: Indices) -> tuple[Floats, Floats]:
    """Each inner cell's share of the rise between the outer two, and how far rounding can move it."""
    values, steps = points.values[cells], points.steps[cells]
    rise = values[-1] - values[0]
    shares = (values[1:-1] - values[0]) / rise
    leeways = (steps[1:-1] + np.abs(1 - shares) * steps[0] + np.abs(shares) * steps[-1]) / rise
    return shares, leeways


def _misses(shapes: Floats, shares: Floats, leeways: Floats) -> Floats:
    """Of the inner cells, with the scale and offset that the outer two give. In steps, roughly."""
    across = (..., *[None] * (shapes.ndim - shares.ndim))
    found = shapes[1:-1] - shapes[0]
    found /= shapes[-1] - shapes[0]
    found -= shares[across]
    found /= leeways[across]
    return found


def _bits(points: Points, shapes: Floats, *slopes: Floats) -> Floats:
    """Of the cells and the constants under each shape, or infinity if it isn't near most cells."""
    design = np.stack([shapes, *slopes, np.ones_like(shapes)], axis=-1) / points.steps[:, None]
    usable = (np.abs(design) < 1e150).all(axis=-1)
    design, wanted = np.where(usable[..., None], design, 0), points.values / points.steps
    # The first weights are by the middle slope, which no slip sways.
    slope = np.nan_to_num(np.diff(points.values) / np.diff(shapes))
    left = points.values - np.median(slope, axis=1)[:, None] * np.nan_to_num(shapes)
    start = (left - np.median(left, axis=1)[:, None]) / points.steps
    least = np.full(len(shapes), np.inf)
    for terms in (design[..., :-1], design):  # without an offset, and with one
        misses = start
        for _ in range(_REWEIGHTINGS):
            typical = np.maximum(1, 2 * np.median(np.abs(misses), axis=1))[:, None]
            weights = np.nan_to_num(usable / np.hypot(1, misses / typical))
            basis = np.linalg.qr(terms * weights[..., None])[0]
            along = np.einsum("sct,sc->st", basis, wanted * weights)
            misses = wanted - np.einsum("sct,st->sc", basis, along) / weights
            misses = np.nan_to_num(misses, nan=1e9).clip(-1e9, 1e9)
        bits = np.log2(1 + (2 * misses) ** 2).sum(axis=1)
        bits += terms.shape[-1] * np.log2(1 + np.ptp(wanted)) / 2
        is_near = (np.abs(misses) < NEAR_STEPS).mean(axis=1) >= _NEAR_SHARE
        least = np.fmin(least, np.where(is_near, bits, np.inf))
    return least


def _function(links: Sequence[Link], b: float | None) -> Function:
    shape = reduce(Link.then, links, _ROW)
    ranges: Ranges = {}
    if b is not None:
        ranges["b"] = min(b / _LATITUDE, b * _LATITUDE), max(b / _LATITUDE, b * _LATITUDE)
    return Function(_NAME, shape.tree, shape.bits, ranges)


@lru_cache(maxsize=1)
def _chains_from(rows: bytes) -> Floats:
    """The values of every chain, for each row. The next column mostly has the same rows."""
    levels = [np.frombuffer(rows)[:, None]]
    for _ in range(LONGEST_CHAIN):
        levels.append(np.hstack([link.compute({"u": levels[-1]}) for link in LINKS.values()]))
    return np.hstack(levels)


def _plain_leads(points: Points) -> Iterator[_Lead]:
    links, prices = [*LINKS.values()], [np.zeros(1)]
    for _ in range(LONGEST_CHAIN):
        prices.append(np.concatenate([prices[-1] + link.bits for link in links]))
    values, price = _chains_from(points.rows.tobytes()), np.concatenate(prices)
    times, added = _joins(points.rows)
    passing = np.zeros((len(JOINS), len(price)), bool)
    for cells in _draws(points):
        drawn, gauge = values[cells], _gauge(points, cells)
        for j in range(len(JOINS)):
            joined = drawn * times[j, cells, None]
            joined += added[j, cells, None]
            passing[j] |= (np.abs(_misses(joined, *gauge)) < 1).all(axis=0)
    joins, chains = np.nonzero(passing)
    own = price[chains] + np.array([join.bits for join in JOINS])[joins]
    kept = np.argsort(own, kind="stable")[:_MOST_WEIGHED]
    joins, chains = joins[kept], chains[kept]

    def steps_of(chain: int) -> list[Link]:
        steps: list[Link] = []
        for level in reversed(range(LONGEST_CHAIN)):
            # A level holds each link after all of the level before.
            if chain >= (before := sum(map(len, prices[: level + 1]))):
                link, rest = divmod(chain - before, len(prices[level]))
                steps, chain = [links[link], *steps], before - len(prices[level]) + rest
        return steps

    bits = own[kept] + _bits(points, values.T[chains] * times[joins] + added[joins])
    for i in np.flatnonzero(np.isfinite(bits)):
        if CLUMSY.isdisjoint(pairwise(steps := steps_of(chains[i]))):
            yield _Lead(bits[i], [((*steps, JOINS[joins[i]]), None)])


def _solved(
    points: Points, trials: Sequence[tuple[Link, Floats]], inner: Floats
) -> Iterator[tuple[Indices, Indices, Floats]]:
    """For each link and its grid: the chains before it, joins and values of b that give a draw."""
    drawn = _draws(points).T
    times, added = (one.T[drawn] for one in _joins(points.rows))  # by cell, draw and join
    u = inner.T[drawn]  # by cell, draw and chain
    rows, gauge, brackets = points.rows[drawn], _gauge(points, drawn), []
    for link, grid in trials:
        tried = link.compute(
            {"u": u[:, :, None, :, None], "b": grid, "row": rows[..., None, None, None]}
        )
        first, second = _misses(tried * times[..., None, None] + added[..., None, None], *gauge)
        # The first b may be at the end of the domain, so that nothing lies beyond it.
        first[..., 0] *= np.abs(first[..., 0]) > 1
        # Between two values of b one cell is passed, and the other is passed or nearly.
        passed = np.flatnonzero(first[..., 1:] * first[..., :-1] <= 0)
        draw, join, chain, at = np.unravel_index(passed, first[..., 1:].shape)
        low, high = (draw, join, chain, at), (draw, join, chain, at + 1)
        is_near = np.abs(second[high] + second[low]) < 2 * np.abs(second[high] - second[low]) + 2
        found = draw, join, chain, grid[chain, at], first[low], grid[chain, at + 1], first[high]
        brackets.append([one[is_near] for one in found])
    # All are narrowed at once, each link having its own part of the arrays.
    parts = [slice(*ends) for ends in pairwise([0, *accumulate(len(one[0]) for one in brackets)])]
    draw, join, chain, last, missed, b, missing = map(np.concatenate, zip(*brackets, strict=True))
    u, times, added = u[:, draw, chain], times[:, draw, join], added[:, draw, join]
    rows, gauge, tried = rows[:, draw], _gauge(points, drawn[:, draw]), np.empty_like(u)
    at_first = np.minimum(np.abs(missed), np.abs(missing))
    for _ in range(_SECANT_STEPS):
        guess = np.where(missing == missed, b, b - missing * (b - last) / (missing - missed))
        for (link, _), part in zip(trials, parts, strict=True):
            tried[:, part] = link.compute({"u": u[:, part], "b": guess[part], "row": rows[:, part]})
        new, fourth = _misses(tried * times + added, *gauge)
        # The Illinois rule: the root stays between the two ends, and neither end sticks.
        is_across = new * missing < 0
        last, missed = np.where(is_across, b, last), np.where(is_across, missing, missed / 2)
        b, missing = guess, new
    # A sign changes at a pole too, but there the miss grows.
    passing = (np.abs(missing) < at_first + 1) & (np.abs(fourth - missing) < 1 + np.abs(missing))
    for part in parts:
        yield chain[part][passing[part]], join[part][passing[part]], b[part][passing[part]]


def _leads_with_a_constant(points: Points) -> Iterator[_Lead]:
    inner = np.array([chain.compute({"u": points.rows}) for chain in BEFORE_A_CONSTANT])
    # A cell at a pole, such as the tangent of 90°, gives no bound.
    bounded = np.where(np.abs(inner) < _POLE, inner, np.nan)
    ends = np.fmin.reduce(bounded, axis=1)[:, None], np.fmax.reduce(bounded, axis=1)[:, None]
    times, added = _joins(points.rows)
    steps = [(unknown, after, link) for unknown in UNKNOWNS for after, link in unknown.followed]
    solved = _solved(points, [(link, unknown.grid(*ends)) for unknown, _, link in steps], inner)
    found, shapes = [], []
    for (unknown, after, link), (chain, join, b) in zip(steps, solved, strict=True):
        nudged = b[:, None] * np.array([1, 1 + _NUDGE])[:, None, None]
        tried = link.compute({"u": inner[chain], "b": nudged, "row": points.rows})
        shapes.append(tried * times[join] + added[join])
        found += [
            (BEFORE_A_CONSTANT[c], unknown, after, JOINS[j], value)
            for c, j, value in zip(chain.tolist(), join.tolist(), b.tolist(), strict=True)
        ]
    own = np.array([before.bits + after.bits + join.bits for before, _, after, join, _ in found])
    kept = np.argsort(own, kind="stable")[:_MOST_WEIGHED]
    values, nudged = np.hstack(shapes)[:, kept]
    bits, seen = own[kept] + _bits(points, values, nudged - values), set()
    for i in np.argsort(bits, kind="stable")[: np.isfinite(bits).sum()]:
        before, unknown, after, last, best = found[kept[i]]
        # Each draw finds the same shape again.
        if (shape := (before, unknown.link, after, last)) not in seen:
            seen.add(shape)
            ways = {unknown.link: best} | {way: of(best) for way, of in unknown.rewritten.items()}
            yield _Lead(bits[i], [((before, way, after, last), v) for way, v in ways.items() if v])


@np.errstate(all="ignore")
def _proposals(series: Series, search: Callable[[Points], Iterator[_Lead]]) -> list[Proposal]:
    if (points := searchable(series)) is None:
        return []
    leads = sorted(search(points), key=lambda lead: lead.bits)[:_FITTED]
    good = [lead for lead in leads if lead.bits < leads[0].bits + _WORTH_FITTING]
    functions = [_function(*one) for lead in good for one in lead.writings]
    found = matches(functions, series.points, series)
    return [Proposal((series.column,), write(m.formula), _NAME, m.own_bits) for m in found[:1]]


def short_expressions(series: Series) -> Iterator[Proposal]:
    """The best with no constant inside it, and then, if more is asked for, the best with one."""
    yield from _proposals(series, _plain_leads)
    yield from _proposals(series, _leads_with_a_constant)
