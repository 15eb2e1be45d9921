"""The few cells on which a search beyond the catalogue is made, if a column is worth one."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bassette.identify.points import Points
from bassette.identify.series import Series

NEAR_STEPS = 1.5  # a fit this close to a cell may be right, whatever the rounding rule
_LEAST_CELLS, _MOST_CELLS = 7, 32
_LEAST_DIFFERENT = 5  # values
_LARGEST_ROW = 1e15  # beyond this, floats can't tell one whole number from the next
_HIGHEST_ORDER = 6  # of differences
_QUIET_SHARE = 0.2  # of the differences, since one slip spoils many
_QUIET_STEPS = 0.5  # as errors of about two steps give
_SHRINKING = 3.0  # in two orders


def _roughness(points: Points, order: int) -> float:
    """The size of the quieter differences, in units of what errors of one step would make."""
    rows, values, steps = (
        sliding_window_view(one, order + 1) for one in (points.rows, points.values, points.steps)
    )
    gaps = (rows[:, :, None] - rows[:, None, :]) / np.ptp(rows, axis=1)[:, None, None]
    factors = 1 / (gaps + np.eye(order + 1)).prod(axis=2)
    sizes = np.abs((factors * values).sum(axis=1)) / np.linalg.norm(factors * steps, axis=1)
    return float(np.sort(sizes)[int(_QUIET_SHARE * len(sizes))])


def searchable(series: Series) -> Points | None:
    """A search is for every last place, so the differences must die away into the rounding."""
    points = series.points.at(np.abs(series.points.rows) < _LARGEST_ROW)
    if len(points) < _LEAST_CELLS or len(set(points.values.tolist())) < _LEAST_DIFFERENT:
        return None
    order = min(_HIGHEST_ORDER, len(points) // 2)
    left = _roughness(points, order)
    is_fine = left < _QUIET_STEPS or _SHRINKING * left < _roughness(points, order - 2)
    return points.thinned(_MOST_CELLS) if is_fine else None


@cache
def draws(cells: int, count: int, size: int) -> NDArray[np.intp]:
    """Sets of positions, one from each stretch of the column, that overlap as little as may be."""
    generator = np.random.default_rng(0)
    stretches = np.array_split(np.arange(cells), size)
    return np.array([np.resize(generator.permutation(one), count) for one in stretches]).T
