"""The best account of a column that has no formula, which any formula must beat."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bassette.identify.constants import bits_of_whole
from bassette.identify.points import Floats, Points, middle

_HIGHEST_DEGREE, _HIGHEST_IN_LOGARITHMS, _CELLS_TO_A_DEGREE = 8, 3, 2
_BITS_FOR_LOGARITHMS = 2.0
_SETTLED_STEPS = 1.0  # of scatter, within which a degree that gains nothing is the last
_REWEIGHTINGS = 5
_MOST_CELLS_ABOVE = 3
# A trend that gives every cell would be a formula, so it is allowed this scatter at least.
_LEAST_SCATTER = 0.3
_ROUGH, _ROUGH_STEPS = 0.02, 1.2  # of the change across a cell, and in steps
_SMOOTH_SHARE = 0.15  # of cells: a slip spoils its four neighbours too
_FEW_TURNS, _TURNING_SHARE = 2, 0.42  # a random walk turns at half of its cells
_LEAST_SPREAD = 10  # steps: a column that varies less can't pay for a long formula
_AROUND = [-2, -1, 1, 2]
_WILD = 0.5  # of a column's spread, as the typical change from one cell to the next
_FEWEST_TO_BE_WILD = 10


def weights(misses: Floats) -> Floats:
    """Cauchy's, by which a slip counts for next to nothing."""
    sizes = np.abs(misses)
    return 1 / np.hypot(1, sizes / max(1.0, 2 * middle(sizes)))


def polynomial_through(points: Points, degree: int) -> Floats:
    """Its values, fitted so that slips don't sway it."""
    low, high = points.rows.min(), points.rows.max()
    basis = np.vander((2 * points.rows - low - high) / (high - low), degree + 1)
    # A stray label far from the rest would draw the first fit to itself, and then seem sound.
    apart = np.abs(points.rows - middle(points.rows))
    weight = weights(apart / middle(apart)) ** (2 * degree)
    weight *= weights((points.values - middle(points.values)) / points.steps) / points.steps
    for _ in range(_REWEIGHTINGS):
        fitted = basis @ np.linalg.lstsq(basis * weight[:, None], points.values * weight)[0]
        weight = weights(points.misses(fitted)) / points.steps
    return fitted


def _from_neighbours(rows: Floats, values: Floats, offsets: list[int]) -> tuple[slice, Floats]:
    """The cells that have neighbours at these offsets, and what Lagrange's rule makes of those."""
    first, last = max(0, -min(offsets)), len(rows) - max(0, *offsets)
    own, *others = (slice(first + k, last + k) for k in (0, *offsets))
    total = np.zeros(last - first)
    for one in others:
        term = values[one]
        for other in others:
            if other != one:
                term = term * (rows[own] - rows[other]) / (rows[one] - rows[other])
        total += term
    return own, total


def _by_cells_above(points: Points) -> Iterator[float]:
    computed = np.zeros(len(points))
    for above in range(1, min(_MOST_CELLS_ABOVE, len(points) - 1) + 1):
        own, values = _from_neighbours(points.rows, points.values, [*range(-above, 0)])
        computed[own] = values
        yield bits_of_whole(above) + points.bits(points.misses(computed), _LEAST_SCATTER)


def _by_a_polynomial(printed: Points, points: Points, highest: int) -> Iterator[float]:
    """`points` are those `printed`, or their logarithms."""
    sizes, before, best = [], np.zeros(len(points)), math.inf
    for degree in range(min(highest, len(points) // _CELLS_TO_A_DEGREE) + 1):
        fitted = polynomial_through(points, degree) if degree else before + middle(points.values)
        sizes.append(middle(np.abs(fitted - before) / points.steps) * math.sqrt(len(points)))
        misses, before = points.misses(fitted), fitted
        # Each term is written to the accuracy that the scatter leaves it.
        scatter = max(_LEAST_SCATTER, middle(np.abs(misses)))
        terms = sum(bits_of_whole(size * _LEAST_SCATTER / scatter) for size in sizes)
        yield (bits := terms + printed.bits(misses, _LEAST_SCATTER))
        if scatter <= _SETTLED_STEPS and bits > best:
            return
        best = min(best, bits)


def _in_logarithms(points: Points) -> Iterator[Points]:
    """Many measurements grow by a ratio or as a power, and that makes them no formula's."""
    values = np.abs(points.values)
    if (values > 0).all():
        yield (own := replace(points, values=np.log(values), steps=points.steps / values))
        if points.rows[0] > 0 and np.ptp(rows := np.log(points.rows)):
            yield replace(own, rows=rows)


def bits_without_a_formula(points: Points) -> float:
    """By a smooth trend, or by each cell from those above it."""
    found = [float(points.written_out.sum()), *_by_cells_above(points)]
    found += _by_a_polynomial(points, points, _HIGHEST_DEGREE)
    for other in _in_logarithms(points):
        found += (
            _BITS_FOR_LOGARITHMS + one
            for one in _by_a_polynomial(points, other, _HIGHEST_IN_LOGARITHMS)
        )
    return min(found)


def is_wild(points: Points) -> bool:
    """Neighbours are no more alike than any two cells, so no function of the labels is in sight."""
    ranks = np.searchsorted(np.sort(points.values), points.values)
    jumps = np.abs(np.diff(ranks)).astype(float)
    return len(points) >= _FEWEST_TO_BE_WILD and middle(jumps) > _WILD * len(points) / 2


def scatter_of(points: Points) -> float:
    """In steps, by how far the cells stand from what their neighbours make of them."""
    own, expected = _from_neighbours(points.rows, points.values, _AROUND)
    return middle(np.abs(points.values[own] - expected) / points.steps[own])


def is_smooth(points: Points) -> bool:
    """Many cells follow from their four neighbours: in themselves, or in their logarithms."""
    rows, values, around = points.rows, points.values, _AROUND
    if len(points) <= len(around) or points.spread < _LEAST_SPREAD:
        return False
    ways = np.sign(np.diff(values))
    if np.count_nonzero(np.diff(ways[ways != 0])) > max(_FEW_TURNS, _TURNING_SHARE * len(points)):
        return False
    own, plain = _from_neighbours(rows, values, around)
    logarithms = np.log(np.abs(values))
    by_ratio = np.sign(values[own]) * np.exp(_from_neighbours(rows, logarithms, around)[1])
    as_a_power = np.sign(values[own]) * np.exp(
        _from_neighbours(np.log(rows), logarithms, around)[1]
    )
    allowed = np.maximum(
        _ROUGH * np.abs(values[3:-1] - values[1:-3]), _ROUGH_STEPS * points.steps[own]
    )
    return any(
        np.mean(np.abs(values[own] - guess) <= allowed) >= _SMOOTH_SHARE
        for guess in (plain, by_ratio, as_a_power)
    )
