"""The bits that a formula saves in writing down a column as it was read.

Readings differ in which fields are cells, but the file's digits are the same in all. So each is
credited with what it saves on writing them out: a number that it leaves unchecked saves nothing,
and 1.600 is worth no more than 1600.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from statistics import median_low

from bassette.audit.method.evidence import score
from bassette.audit.method.rounding import steps_above
from bassette.audit.notation.signs import written_out
from bassette.table.cells import Cell

MARGIN = 6.0  # bits by which a departure from the plain reading must win, once it has paid
_NEAR_STEPS = 2


def _bits_for(steps: float) -> float:
    """To count off so many steps."""
    return math.log2(1 + abs(steps))


def _bits_from(known: Fraction, cell: Cell) -> float:
    """To write the cell as so many steps from a known number, or in full if that is shorter."""
    assert cell.number and cell.step
    steps = steps_above(cell.number.value, known, cell.step)
    return min(written_out([cell.printed]), _bits_for(steps))


@dataclass(frozen=True)
class ColumnFit:
    """`cells` are those that the formula should check. Each has its step, if it has a number."""

    cells: Sequence[Cell]

    @cached_property
    def explained(self) -> set[Cell]:
        """Those that the formula gives, or brings much nearer than the column's middle is."""
        middle = median_low([c.number.value for c in self.cells if c.number] or [Fraction(0)])
        return {
            cell
            for cell, miss in self._misses.items()
            if miss < _NEAR_STEPS or 2 * _bits_for(miss) < _bits_from(middle, cell)
        }

    @cached_property
    def _misses(self) -> dict[Cell, float]:
        return {
            cell: abs(steps_above(cell.number.value, cell.value.number, cell.step))
            for cell in self.cells
            if cell.number and cell.value and cell.step
        }

    @property
    def fits(self) -> bool:
        return 2 * len(self.explained) > len(self.cells)

    @cached_property
    def near(self) -> set[Cell]:
        """No other reading could do better by these."""
        return {cell for cell, miss in self._misses.items() if miss < _NEAR_STEPS}

    @cached_property
    def exact(self) -> int:
        """How many cells the formula gives with nothing to round, if it gives most of them so."""
        count = sum(not miss for miss in self._misses.values())
        return count if 2 * count > len(self.cells) else 0

    def saved(self) -> float:
        """A rough formula has its due, or a reading would gain by cutting off the last places."""
        close = [cell for cell in self._misses if cell in self.explained]
        rough = [
            c for c, miss in self._misses.items() if _bits_for(miss) < written_out([c.printed])
        ]
        return max(0.0, self._saved_on(close), self._saved_on(rough) if rough != close else 0.0)

    def _saved_on(self, cells: list[Cell]) -> float:
        """The other cells are written out, and the account pays for saying which they are.

        Without a formula, each could be had from the one above: a slow column is near any slow
        formula, and that proves little.
        """
        if not cells:
            return 0.0
        above = [Fraction(0), *(cell.number.value for cell in cells[:-1] if cell.number)]
        which = math.log2(math.comb(len(self.cells), len(cells)))
        return sum(map(_bits_from, above, cells)) - score(lambda cell: None, cells).bits() - which
