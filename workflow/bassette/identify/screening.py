"""Try many functions at once on a few cells, to find the starts from which a fit is worth making."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.audit.formulas.formula import free_names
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
_LABELLINGS_KEPT = 32
_ONE, _NOUGHT = roundest(1, 0), roundest(0, 0)


@cache
def _grid(constants: int, values: int) -> Floats:
    """From 0 to 1, with a row for each constant."""
    return np.array([*product(np.linspace(0, 1, values), repeat=constants)]).T


@cache
def _positions(cells: int) -> tuple[NDArray[np.intp], ...]:
    """Of the anchors, and of the lower and the higher of each pair."""
    anchors, pairs = (
        np.rint(np.array(at).T * (cells - 1)).astype(int) for at in (_ANCHORS, _PAIRS)
    )
    return anchors, *pairs


def _scaled(shapes: Floats, few: Points) -> tuple[Floats, Floats]:
    """Each shape's bits, and its scale and offset: with neither, with a scale, and with both."""
    anchors, low, high = _positions(len(few))
    values, shapes = few.values[:, None], np.ascontiguousarray(shapes.T)
    slopes = (values[high] - values[low]) / (shapes[high] - shapes[low])
    ratios, nought = values[anchors] / shapes[anchors], np.zeros_like(shapes[:1])
    scales = np.concatenate([nought + 1, ratios, slopes])
    offsets = np.concatenate([nought, 0 * ratios, values[low] - slopes * shapes[low]])
    # By cell, way and shape. It is large, so it is changed in place.
    sizes = scales * shapes[:, None]
    np.subtract(values[..., None], sizes, out=sizes)
    sizes -= offsets
    np.abs(sizes, out=sizes)
    sizes /= few.steps[:, None, None]
    sizes += 1
    np.fmin(sizes, np.exp2(few.written_out)[:, None, None], out=sizes)
    # No cell has over 50 bits, so the product has a float, and one logarithm serves for them all.
    products, first_pair = sizes.prod(axis=0), 1 + len(anchors)
    best = np.zeros((3, len(nought[0])), int)
    best[1] = 1 + products[1:first_pair].argmin(axis=0)
    best[2] = first_pair + products[first_pair:].argmin(axis=0)
    chosen = best, np.arange(len(nought[0]))
    bits = np.log2(products[chosen]) + np.arange(3)[:, None] * middle(few.written_out)
    return bits, np.stack([scales[chosen], offsets[chosen]], axis=-1)


def _out_of_proportion(shapes: Floats, few: Points) -> Floats:
    """A steep shape that is a little wrong misses by orders of size, and all such cost the same bits."""
    ratios = np.sort(np.log(np.abs(few.values / shapes)), axis=1)
    quarter = len(few) // 4
    return np.fmin(ratios[:, -1 - quarter] - ratios[:, quarter], np.inf)


class _Trial(NamedTuple):
    """Each function at some values of its constants."""

    shares: list[Floats]  # of the way through their ranges
    constants: list[Floats]
    ends: list[int]  # of each function's shapes, after a first nought
    shapes: Floats


def _trial(functions: Sequence[Function], shares: list[Floats], few: Points) -> _Trial:
    pairs = zip(functions, shares, strict=True)
    tried = [function.constants_at(at) if len(at) else at for function, at in pairs]
    ends = [0, *accumulate(one.shape[1] for one in tried)]
    shapes = np.empty((ends[-1], len(few)))
    for k, function in enumerate(functions):
        names = {name: tried[k][i, :, None] for i, name in enumerate(function.ranges)}
        shapes[ends[k] : ends[k + 1]] = function.compute(names | few.labels)
    return _Trial(shares, tried, ends, shapes)


@lru_cache(maxsize=1024)
def _has_col(function: Function) -> bool:
    return "col" in free_names(function.tree)


@lru_cache(_LABELLINGS_KEPT)
def _wide_trial(functions: tuple[Function, ...], rows: bytes, cols: bytes) -> _Trial:
    """It goes by the labels alone, which a table's columns and readings mostly share."""
    labels = np.frombuffer(rows), np.frombuffer(cols)
    shares = [_grid(len(one.ranges), _WIDE_GRID[len(one.ranges)]) for one in functions]
    return _trial(functions, shares, Points(*labels, *labels))


@cache
def _around(constants: int, narrowings: int) -> Floats:
    """The steps from a best share to those that are tried next."""
    reach = 1 / max(1, _WIDE_GRID[constants] - 1)
    for _ in range(narrowings):
        reach *= 2 / max(1, _NARROW_GRID[constants] - 1)
    return reach * (2 * _grid(constants, _NARROW_GRID[constants])[:, None] - 1)


def _narrowed(trial: _Trial, measures: Floats, narrowings: int) -> list[Floats]:
    """For each function, the shares around its best by each measure."""
    spans = zip(trial.shares, pairwise(trial.ends), strict=True)
    bests = [shares[:, measures[:, start:end].argmin(axis=1)] for shares, (start, end) in spans]
    found: dict[int, Floats] = {}
    for count in {*map(len, bests)}:  # those with as many constants are moved together
        alike = [k for k, best in enumerate(bests) if len(best) == count]
        near = np.array([bests[k] for k in alike])[..., None] + _around(count, narrowings)
        near = near.clip(0, 1).reshape(len(alike), count, len(measures) * near.shape[-1])
        found.update(zip(alike, near, strict=True))
    return [found[k] for k in range(len(bests))]


def starts(functions: Sequence[Function], points: Points) -> Iterator[tuple[Function, Fit]]:
    """Each function as it is, with a scale, and with an offset too. The likeliest first."""
    few, counts = points.thinned(_CELLS), [len(function.ranges) for function in functions]
    cols = few.cols if any(map(_has_col, functions)) else np.zeros(len(few))
    trial = _wide_trial(tuple(functions), few.rows.tobytes(), cols.tobytes())
    bits, factors = _scaled(trial.shapes, few)
    for narrowings in range(_NARROWINGS if any(counts) else 0):
        measures = np.array([bits.min(axis=0), _out_of_proportion(trial.shapes, few)])
        trial = _trial(functions, _narrowed(trial, measures, narrowings), few)
        bits, factors = _scaled(trial.shapes, few)
    tried, ends = trial.constants, trial.ends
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
