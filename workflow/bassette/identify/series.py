"""A column's numbers, as the proposers of formulas see them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bassette.audit.method.rounding import apparent_step
from bassette.table.cells import Cell, CellGrid

Floats = NDArray[np.float64]
# Beyond this a number has no float, or its square has none.
_LARGEST = 10**150


@dataclass(frozen=True, eq=False)
class Series:
    """The cells of one column that hold a number. The floats are for searching, and judge nothing."""

    column: int  # its index in the witness
    name: str  # as a formula names it, such as `@2`
    cells: Sequence[Cell]

    @cached_property
    def rows(self) -> Floats:
        """The number in each cell's row label, or NaN."""
        arguments = (cell.row_argument for cell in self.cells)
        return np.array([np.nan if x is None or abs(x) > _LARGEST else float(x) for x in arguments])

    @cached_property
    def values(self) -> Floats:
        return np.array([float(cell.number.value) for cell in self.cells if cell.number])

    @cached_property
    def steps(self) -> Floats:
        """Of each cell's rounding."""
        step = apparent_step(list(self.cells))
        return np.array([float(step.of(cell)) for cell in self.cells])


def series_of(witness: CellGrid) -> list[Series]:
    table, found = witness.transcription, []
    for index, column in enumerate(witness.columns):
        cells = [
            cell
            for cell in column
            if cell.number
            and abs(cell.number.value) < _LARGEST
            and (cell.row_index, index) not in table.unsure
        ]
        position = table.positions[index][0] if table.positions else index + 2
        if cells:
            found.append(Series(index, f"@{position}", cells))
    return found
