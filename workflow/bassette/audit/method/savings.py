"""The bits that a formula, or mere smoothness, saves in writing down a column as it was read.

Readings differ in which fields are cells, but the file's digits are the same in all. So each is
credited with what it saves on writing them out: a number that it leaves unchecked saves nothing,
and 1.600 is worth no more than 1600.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from statistics import median_low

from bassette.audit.method.evidence import score
from bassette.audit.method.rounding import steps_above
from bassette.table.cells import Cell

MARGIN = 6.0  # bits by which a departure from the plain reading must win, once it has paid
_NEAR_STEPS = 2
_HIGHEST_DIFFERENCES = 4


def written_out(texts: Iterable[str]) -> float:
    return math.log2(10) * sum(sign.isnumeric() for text in texts for sign in text)


def _bits_for(steps: float) -> float:
    """To pick a number that lies within so many steps of a known one."""
    return math.log2(1 + 2 * abs(steps))


@dataclass(frozen=True)
class ColumnFit:
    """`cells` are those that the formula should check. Each has its step, if it has a number."""

    cells: Sequence[Cell]

    @cached_property
    def explained(self) -> dict[Cell, float]:
        """The cells that the formula gives, at least by half, with what each costs without it.

        That is its distance from the column's middle, for a level column fits any level formula.
        """
        numbers = [cell.number.value for cell in self.cells if cell.number]
        middle, found = median_low(numbers or [Fraction(0)]), {}
        for cell in self.cells:
            if cell.number and cell.value and cell.step:
                distance = steps_above(cell.number.value, middle, cell.step)
                worth = min(written_out([cell.number.plain]), _bits_for(distance))
                miss = steps_above(cell.number.value, cell.value.number, cell.step)
                if abs(miss) < _NEAR_STEPS or 2 * _bits_for(miss) < worth:
                    found[cell] = worth
        return found

    @property
    def fits(self) -> bool:
        return 2 * len(self.explained) > len(self.cells)

    def saved(self) -> float:
        """The other cells are written out, and the account pays for saying which they are."""
        if not self.explained:
            return 0.0
        level = min(written_out([cell.printed.lstrip("0.,")]) for cell in self.explained)
        which = math.log2(math.comb(len(self.cells), len(self.explained)))
        with_formula = score(lambda cell: None, [*self.explained]).bits() + which
        return max(0.0, level + sum(self.explained.values()) - with_formula)


def saved_by_smoothness(cells: Sequence[Cell]) -> float:
    """Each number is foretold from those above it, by the order of differences that does best."""
    known = [(cell.number, cell.step) for cell in cells if cell.number and cell.step]
    differences, best = [number.value for number, _ in known], 0.0
    for order in range(1, _HIGHEST_DIFFERENCES + 1):
        differences = [b - a for a, b in pairwise(differences)]
        saved = (
            written_out([number.plain]) - _bits_for(steps_above(difference, Fraction(0), step))
            for (number, step), difference in zip(known[order:], differences, strict=True)
        )
        best = max(best, sum(max(0.0, bits) for bits in saved))
    return best
