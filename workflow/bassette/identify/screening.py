"""Try many functions at once on a few cells, to find the starts from which a fit is worth making."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np

from bassette.identify.catalogue import Function
from bassette.identify.constants import roundest
from bassette.identify.fitting import LARGEST, Fit
from bassette.identify.points import Floats, Points, middle

_CELLS = 16
# Where the cells stand that fix a scale, or a scale and an offset. Some may be slips.
_ANCHORS = (0.0, 0.2, 0.45, 0.7, 0.87, 1.0)
_PAIRS = ((0.0, 1.0), (0.08, 0.85), (0.15, 0.92), (0.3, 0.78), (0.22, 0.6), (0.45, 1.0))
# By the number of constants, the values that each takes: over its range, and then near the best.
_WIDE_GRID, _NARROW_GRID = (1, 28, 12, 7), (1, 7, 5, 5)
_NARROWINGS = 3
_ONE, _NOUGHT = roundest(1, 0), roundest(0, 0)


@cache
def _grid(constants: int, values: int) -> Floats:
    """From 0 to 1, with a row for each constant."""
    return np.array([*product(np.linspace(0, 1, values), repeat=constants)]).T


def _scaled(shapes: Floats, few: Points) -> tuple[Floats, Floats]:
    """Each shape's bits, and its scale and offset: with neither, with a scale, and with both."""
    values, last = few.values, len(few) - 1
    anchors, (low, high) = (np.rint(np.array(at).T * last).astype(int) for at in (_ANCHORS, _PAIRS))
    slopes = (values[high] - values[low]) / (shapes[:, high] - shapes[:, low])
    ratios, nought = values[anchors] / shapes[:, anchors], np.zeros((len(shapes), 1))
    offsets = values[low] - slopes * shapes[:, low]
    bits, factors = np.empty((3, len(shapes))), np.empty((3, len(shapes), 2))
    for free, way in enumerate([(nought + 1, nought), (ratios, 0 * ratios), (slopes, offsets)]):
        misses = np.abs(values - way[0][..., None] * shapes[:, None] - way[1][..., None])
        each = np.fmin(np.log2(1 + misses / few.steps), few.written_out).sum(axis=2)
        best = np.arange(len(shapes)), each.argmin(axis=1)
        bits[free] = each[best] + free * middle(few.written_out)
        factors[free, :, 0], factors[free, :, 1] = way[0][best], way[1][best]
    return bits, factors


def _out_of_proportion(shapes: Floats, few: Points) -> Floats:
    """A steep shape that is a little wrong misses by orders of size, and all such cost the same bits."""
    ratios = np.sort(np.log(np.abs(few.values / shapes)), axis=1)
    quarter = len(few) // 4
    return np.fmin(ratios[:, -1 - quarter] - ratios[:, quarter], np.inf)


def starts(functions: Sequence[Function], points: Points) -> Iterator[tuple[Function, Fit]]:
    """Each function as it is, with a scale, and with an offset too. The likeliest first."""
    few, counts = points.thinned(_CELLS), [len(function.ranges) for function in functions]
    shares = [_grid(count, _WIDE_GRID[count]) for count in counts]
    reaches = [1 / max(1, _WIDE_GRID[count] - 1) for count in counts]
    for narrowings_left in range(_NARROWINGS if any(counts) else 0, -1, -1):
        tried = [function.constants_at(at) for function, at in zip(functions, shares, strict=True)]
        ends = np.cumsum([0, *(one.shape[1] for one in tried)]).tolist()
        shapes = np.empty((ends[-1], len(few)))
        for k, function in enumerate(functions):
            names = (
                dict(zip(function.ranges, tried[k][:, :, None], strict=True)) if counts[k] else {}
            )
            shapes[ends[k] : ends[k + 1]] = function.compute(names | few.labels)
        bits, factors = _scaled(shapes, few)
        if narrowings_left:
            measures = np.array([bits.min(axis=0), _out_of_proportion(shapes, few)])
            for k, count in enumerate(counts):
                bests = shares[k][:, measures[:, ends[k] : ends[k + 1]].argmin(axis=1), None]
                around = reaches[k] * (2 * _grid(count, _NARROW_GRID[count])[:, None] - 1)
                shares[k] = np.hstack([*(bests + around).swapaxes(0, 1)]).clip(0, 1)
                reaches[k] *= 2 / max(1, _NARROW_GRID[count] - 1)
    totals = np.minimum.reduceat(bits, ends[:-1], axis=1) + [one.bits for one in functions]
    freest = [len(bits)] * len(functions)
    for place in totals.argsort(axis=None, kind="stable").tolist():
        free, k = divmod(place, len(functions))
        if freest[k] < free:
            continue  # it does better with less
        freest[k] = free
        function, start = functions[k], int(bits[free, ends[k] : ends[k + 1]].argmin())
        constants = np.array([*tried[k][:, start], *factors[free, ends[k] + start]])
        if (function.is_scaled or not free) and np.abs(constants).max() < LARGEST:
            settled = dict([(counts[k], _ONE), (counts[k] + 1, _NOUGHT)][free:])
            for i, name in enumerate(function.ranges):
                if name in function.whole:
                    settled[i] = roundest(float(constants[i]), 0)
            terms = (function.compute, lambda names: 1.0)
            yield function, Fit(points, terms, [*function.ranges], constants, settled)
