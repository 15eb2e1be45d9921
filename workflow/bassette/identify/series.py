"""A column's numbers, as the proposers of formulas see them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from bassette.audit.method.estimation.round_values import Writing
from bassette.audit.method.rounding import apparent_step, mostly
from bassette.identify.points import FINEST_STEP, Floats, Points
from bassette.identify.trend import bits_without_a_formula
from bassette.table.cells import Cell, CellGrid

# Beyond this a number has no float, or its square has none.
_LARGEST = 10**150
_CELLS_SAMPLED = 60
MEASURED = re.compile(r"\bobs(erv|\.)|\bexper", re.IGNORECASE)
_CALCULATED = re.compile(r"\b(calc|comput|theor|formula)", re.IGNORECASE)
_EVEN, _UNEVEN, _FEWEST_EVEN_STEPS = 0.9, 0.7, 4
_NEARLY_ALL = 0.9
_STEPS_SPOILT = 5  # more than by two misprinted labels


def _evenness(values: Floats) -> float:
    """The share of their differences that are alike."""
    differences = np.diff(values).round(9)
    alike = np.unique(differences[differences != 0], return_counts=True)[1].max(initial=0)
    return float(alike / len(differences)) if alike >= _FEWEST_EVEN_STEPS else 0.0


def _end_in_nought(points: Points) -> bool:
    return len(points) > 0 and bool(
        np.mean(np.rint(points.values / points.steps) % 10 == 0) >= _NEARLY_ALL
    )


@dataclass(frozen=True, eq=False)
class Series:
    """The cells of one column that hold a number. The floats are for searching, and judge nothing."""

    column: int  # its index in the witness
    name: str  # as a formula names it, such as `@2`
    cells: Sequence[Cell]
    heading: str = ""
    blur: float = 1.0  # its sample's steps are so many times the cells', to search under a scatter

    @cached_property
    def is_calculated(self) -> bool:
        """So its heading says."""
        return bool(_CALCULATED.search(self.heading))

    @cached_property
    def is_measured(self) -> bool:
        return bool(MEASURED.search(self.heading)) and not self.is_calculated

    @cached_property
    def evenness(self) -> float:
        return _evenness(self.values)

    @cached_property
    def is_an_argument(self) -> bool:
        """It steps evenly and the labels don't, so they were made from it, if either was."""
        if self.evenness < _EVEN:
            return False
        rows = self.rows[np.isfinite(self.rows)]
        of_rows = _evenness(rows)
        return of_rows < _UNEVEN or (self.evenness - of_rows) * len(rows) > _STEPS_SPOILT

    @cached_property
    def rows(self) -> Floats:
        """The number in each cell's row label, or NaN."""
        arguments = (cell.row_argument for cell in self.cells)
        return np.array([np.nan if x is None or abs(x) > _LARGEST else float(x) for x in arguments])

    @cached_property
    def values(self) -> Floats:
        return np.array([float(cell.number.value) for cell in self.cells if cell.number])

    @cached_property
    def exact_steps(self) -> list[Fraction]:
        """Of each cell's rounding."""
        step = apparent_step(list(self.cells))
        return [step.of(cell) for cell in self.cells]

    @cached_property
    def steps(self) -> Floats:
        return np.array([float(step) for step in self.exact_steps])

    @cached_property
    def sample(self) -> list[int]:
        """The positions of some cells from end to end, by their rows' numbers, and one to each."""
        rows, first = np.unique(self.rows, return_index=True)
        first = first[np.isfinite(rows)]
        spaced = np.linspace(0, len(first) - 1, min(len(first), _CELLS_SAMPLED))
        return first[spaced.round().astype(int)].tolist()

    @cached_property
    def points(self) -> Points:
        """Of the sample."""
        values, col = self.values[self.sample], self.cells[0].column_argument
        least = FINEST_STEP * np.where(values, np.abs(values), np.abs(values).max(initial=0) / 100)
        return Points(
            self.rows[self.sample],
            np.full(len(values), np.nan if col is None or abs(col) > _LARGEST else float(col)),
            values,
            np.maximum(self.blur * self.steps[self.sample], least),
            Writing.of(list(self.cells[:_CELLS_SAMPLED])).in_sixties,
        )

    @cached_property
    def bits_without_a_formula(self) -> float:
        """Of the sample. Places that its cells are taken to have, but don't show, cost nothing."""
        points = self.points
        are_own = (points.steps == self.steps[self.sample]).all()  # and not the floats' limit
        if are_own and not mostly([self.cells[i].printed.endswith("0") for i in self.sample]):
            while (points.steps < 1).all() and _end_in_nought(points):
                points = replace(points, steps=10 * points.steps)
        return bits_without_a_formula(points)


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
            found.append(Series(index, f"@{position}", cells, table.columns[index]))
    return found
