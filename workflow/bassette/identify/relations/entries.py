"""A witness's numbers as arrays, for the search of relations. A cell without one holds NaN."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bassette.audit.formulas.lookups import FormulaTable, Ledger
from bassette.audit.method.estimation.round_values import Writing
from bassette.identify.points import Floats
from bassette.identify.result import Candidate
from bassette.identify.series import Series
from bassette.table.cells import CellGrid
from bassette.table.notation.plain import is_blank

Flags = NDArray[np.bool_]
FLOAT_ERROR = 1e-13  # of a number's size: no finer step can be seen
TIE = 1e-2  # of a step, which floating point may add to a miss
# In steps, what a number may be a round multiple of: tens and fives, and the parts of old units.
_GRAINS = sorted(
    {5 * 10**n for n in range(9)} | {10**n for n in range(9)} | {12, 48, 60, 240, 960, 3600}
)


@dataclass(frozen=True)
class Relation:
    """A formula that has earned its bits."""

    heading: str  # as `--formula` takes it
    columns: tuple[int, ...]
    candidate: Candidate
    is_a_row: bool = False


class Entries:
    """Each array is by column and then by row."""

    def __init__(self, witness: CellGrid, series: Sequence[Series]) -> None:
        self.witness, self.table = witness, witness.transcription
        shape = len(self.table.columns), len(self.table.rows)
        self.values, self.steps = np.full(shape, np.nan), np.full(shape, np.nan)
        places = Counter(place for own in self.table.positions for place in own)
        for one in series:
            if places[int(one.name[1:])] > 1:  # in unlike panels, where its position names two
                continue
            rows = [cell.row_index for cell in one.cells]
            self.values[one.column, rows] = one.values
            self.steps[one.column, rows] = np.maximum(one.steps, FLOAT_ERROR * abs(one.values))
        self.in_sixties = {one.column for one in series if Writing.of([one.cells[0]]).in_sixties}
        # How the audit will see the rows and the labels.
        self.layout = FormulaTable(self.table, witness.grid, None, Ledger())

    @cached_property
    def terms(self) -> Floats:
        """As a sum takes them: a blank is nought, and what can't be read spoils it."""
        terms = self.values.copy()
        for j, i in np.argwhere(np.isnan(terms)):
            if is_blank(self.witness.grid[i][j].printed):
                terms[j, i] = 0
        return terms

    @cached_property
    def grains(self) -> Floats:
        """The noughts that end a round number agree by chance, and so are no evidence."""
        counts, grains = np.round(self.values / self.steps), np.ones_like(self.values)
        for grain in _GRAINS:
            grains[(counts % grain == 0) & (counts != 0)] = grain
        return grains * self.steps

    def position(self, j: int) -> str:
        return f"@{self.table.positions[j][0] if self.table.positions else j + 2}"


def bits_for(steps: Floats) -> Floats:
    """To count off so many steps, up or down, for one who knows how far to go. No real code is shorter."""
    return np.log2(1 + 2 * abs(steps))
