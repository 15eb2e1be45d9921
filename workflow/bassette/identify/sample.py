"""A few cells from end to end of a column, on which a search is quick."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bassette.identify.series import Floats, Series

NEAR_STEPS = 1.5  # a fit this close to a cell may be right, whatever the rounding rule
_LEAST_CELLS, _MOST_CELLS = 6, 40
_LEAST_DIFFERENT = 4  # values
_LARGEST_ROW = 1e15  # beyond this, floats can't tell one whole number from the next


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Floats  # rising
    values: Floats
    steps: Floats

    def where(self, chosen: NDArray) -> "Sample":
        return Sample(self.rows[chosen], self.values[chosen], self.steps[chosen])

    def middles(self, beyond: float) -> Floats:
        """The values, each moved so many steps from zero, to undo a truncation."""
        return self.values + np.copysign(beyond * self.steps, self.values)

    def draws(self, count: int, size: int) -> NDArray[np.intp]:
        """Sets of positions, each with one from every stretch of the column. Always the same."""
        edges = np.linspace(0, len(self.rows), size + 1).astype(int)
        return np.random.default_rng(0).integers(edges[:-1], edges[1:], (count, size))


def sample_of(series: Series) -> Sample | None:
    """None if there is too little to search on."""
    usable = (np.abs(series.rows) < _LARGEST_ROW) & (series.steps > 0)
    cells = Sample(series.rows, series.values, series.steps).where(usable)
    cells = cells.where(np.unique(cells.rows, return_index=True)[1])
    if len(cells.rows) > _MOST_CELLS:
        cells = cells.where(np.linspace(0, len(cells.rows) - 1, _MOST_CELLS).round().astype(int))
    is_enough = len(cells.rows) >= _LEAST_CELLS and len(set(cells.values)) >= _LEAST_DIFFERENT
    return cells if is_enough else None
