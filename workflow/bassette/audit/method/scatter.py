"""The bias, trend and scatter of a table's errors, estimated so that its slips don't sway them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from bassette.audit.method.evidence import BITS_FOR_A_SCATTER, ROUNDING_SCATTER, bits_within

Floats = NDArray[np.float64]

# The chance of accusing any sound cell of a column, if its errors are normal, and the least
# multiple of the scatter that accuses, since they seldom are.
_FALSE_ALARM, _LEAST_MULTIPLE, _GREATEST_MULTIPLE = 0.01, 4.0, 6.5
_KEPT_WITHIN = 3.5  # scatters, for a cell to count in the estimate
# A fit starts from the scatter that this share of the cells keep to. The second bears many slips.
_CORES, _CORE_OF_BOTH_HALVES = (0.5, 0.25), 0.75
_BITS_FOR_A_CHOICE = 2.0  # beside half the logarithm of the number of cells, for each parameter
_LEAST_SCATTER = 0.1  # in steps, beside rounding: a smaller one can't be estimated
_LEAST_FOR_A_TREND, _LEAST_FOR_A_SHAPE, _LEAST_FOR_A_SAG = 8, 12, 16
_GROWTHS = (1.0, 2.0, 3.0, 4.5, 6.0)  # e-foldings of the scatter from one end to the other
_MARGIN = 0.1  # of a shape at its smallest
_ROUNDS = 6
_LARGEST = 1e50  # its fourth power is among the weights, and must not overflow


@dataclass(frozen=True)
class Scatter:
    """For each cell, in steps."""

    drift: Floats
    spread: Floats  # the standard deviation about the drift
    leeway: Floats  # how far from the drift a sound cell may lie
    bits: float  # of the sample


def _multiple(cells: int, freedom: int) -> float:
    """Student's quantile, by its expansion about the normal one, allowing for the number of cells."""
    z, n = NormalDist().inv_cdf(1 - _FALSE_ALARM / (2 * cells)), max(freedom, 2)
    t = z + (z**3 + z) / (4 * n) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * n**2)
    return min(max(t, _LEAST_MULTIPLE), _GREATEST_MULTIPLE)


def _fit(misses: Floats, terms: Floats, shape: Floats, sample: list[int], core: float) -> Scatter:
    """The drift is a sum of the `terms`, and the scatter a multiple of the `shape`, beside rounding."""
    y, x, s = misses[sample], terms[sample], shape[sample]
    drift, parameters = np.median(y), x.shape[1] + bool(np.ptp(shape))
    size = float(np.quantile(np.abs(y - drift) / s, core, method="higher"))
    size /= NormalDist().inv_cdf((1 + core) / 2)
    spread = np.maximum(size * s, ROUNDING_SCATTER)
    kept = np.abs(y - drift) <= _KEPT_WITHIN * spread
    for _ in range(_ROUNDS):
        weights = 1 / spread[kept]
        factors = np.linalg.lstsq(x[kept] * weights[:, None], y[kept] * weights, rcond=None)[0]
        left, freedom = y - x @ factors, max(int(kept.sum()) - parameters, 1)
        # Each cell's excess over rounding, weighted by how well it shows the size.
        shown = (s[kept] * weights) ** 2 * weights**2
        excess = left[kept] ** 2 * kept.sum() / freedom - ROUNDING_SCATTER**2
        size = math.sqrt(max(float(shown @ excess / (shown @ s[kept] ** 2)), 0.0))
        spread = np.hypot(size * s, ROUNDING_SCATTER)
        now_kept = np.abs(left) <= _KEPT_WITHIN * spread
        if now_kept.any():
            kept = now_kept
    bits = BITS_FOR_A_SCATTER + parameters * (math.log2(len(y)) / 2 + _BITS_FOR_A_CHOICE)
    bits += bits_within(left.tolist(), np.maximum(size * s, _LEAST_SCATTER).tolist())
    everywhere = np.hypot(size * shape, ROUNDING_SCATTER)
    return Scatter(terms @ factors, everywhere, everywhere * _multiple(len(misses), freedom), bits)


def _shapes(along: Floats, value: Floats) -> Iterator[Floats]:
    size = np.abs(value)
    for position in (along, 1 - along):
        yield from (np.exp(growth * (position - 1)) for growth in _GROWTHS)
        yield from (position + _MARGIN, np.sqrt(position + _MARGIN**2))
    yield from (size + _MARGIN**3, np.sqrt(size + _MARGIN**3))
    # An error in the argument or in a divisor tells most where the values are steepest, as in
    # tangents near a right angle. Pooled columns have no one slope.
    yield size**2 + _MARGIN**3
    if (np.diff(along) > 0).all() and (
        slope := np.abs(np.gradient(value, along, edge_order=2))
    ).any():
        yield slope / slope.max() + _MARGIN**3


def fit_scatter(
    misses: list[float], positions: list[int], values: list[float], sample: list[int]
) -> Scatter:
    """`misses` are the cells' errors in steps, `positions` their rows, and `values` their sizes."""
    y = np.clip(misses, -_LARGEST, _LARGEST)
    along = np.array(positions, dtype=float) - min(positions)
    along /= along.max() or 1
    value = np.clip(values, -_LARGEST, _LARGEST)
    value /= np.abs(value).max() or 1
    level = np.ones_like(y)
    trends = [[level]]
    if len(y) >= _LEAST_FOR_A_TREND:
        trends += [[level, along], [level, value]]
    if len(y) >= _LEAST_FOR_A_SHAPE:
        trends += [[level, along, along**2]]
    starts = list(product(trends, _CORES))
    if len(y) >= _LEAST_FOR_A_SAG:
        # If every other entry was interpolated, those sag, mostly by as much as the values bend.
        odd, bend = np.array(positions) % 2, np.pad(np.diff(value, 2), 1, mode="edge")
        for half in (odd, 1 - odd):
            for sag in ([value, half * bend / (np.ptp(bend) or 1)], [half, half * along]):
                starts.append(([level, *sag], _CORE_OF_BOTH_HALVES))
    fits = [(_fit(y, np.column_stack(terms), level, sample, core), terms) for terms, core in starts]
    best, trend = min(fits, key=lambda fit: fit[0].bits)
    for shape in _shapes(along, value) if len(y) >= _LEAST_FOR_A_SHAPE else ():
        # Errors that grow along a table often drift as they grow.
        for terms in ([level], [shape], *([trend] if len(trend) > 1 else [])):
            rival = _fit(y, np.column_stack(terms), shape, sample, _CORES[0])
            best = min(best, rival, key=lambda scatter: scatter.bits)
    return best
