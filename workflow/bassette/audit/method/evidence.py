"""Score a way of computing by the bits that it takes to write the table down with its help.

A cell that it reproduces costs next to nothing, one within a scatter costs a few bits, and a slip
costs many. So accounts of every kind, and plain scatter, are compared on one scale.
"""

import math
from collections import Counter
from dataclasses import dataclass
from statistics import median

from bassette.audit.method.candidate import Result
from bassette.audit.method.rounding import BIT, Mask, rules_giving, steps_above, surviving_rules
from bassette.table.cells import Cell
from bassette.table.terms import Rounding

_LEAST_FOR_A_RULE_OF_ITS_OWN = 20  # cells in a column
_SLIP_SHARES = (0.003, 0.03, 0.15)
# Scatters, in steps, are tried at these sizes, and at these multiples of the typical miss.
_SMALL_SCATTERS, _MULTIPLES = (0.03, 0.07, 0.15, 0.3, 0.6), (1.0, 1.5, 2.3)
_BITS_FOR_A_SCATTER, _BITS_FOR_A_BIAS = 3.0, 2.0  # the second beside those of its size
_ROUNDING_SCATTER = 0.3
# Of the printed number from its value, on average.
_OFFSETS = {Rounding.TRUNCATE: -0.5, Rounding.CEILING: 0.5}


@dataclass(frozen=True)
class Score:
    cells: list[Cell]
    reproduced: list[bool]
    misses: list[float]  # in steps, from where the column's rule would put them on average

    @property
    def count(self) -> int:
        return sum(self.reproduced)

    @property
    def missed(self) -> list[int]:
        """The positions of the cells that are not reproduced."""
        return [i for i, reproduced in enumerate(self.reproduced) if not reproduced]

    def bits(self) -> float:
        slips = [1 / (2 * (abs(miss) + 1) * (abs(miss) + 2)) for miss in self.misses]
        best = _bits(list(map(float, self.reproduced)), slips)
        if all(self.reproduced):
            return best
        middle = median(self.misses)
        typical = median(abs(miss - middle) for miss in self.misses)
        scatters = {*_SMALL_SCATTERS, *(typical * m for m in _MULTIPLES if typical > 0.5)}
        for bias in (0.0, middle):
            for scatter in scatters:
                width = scatter * math.sqrt(2)
                chances = [
                    (math.erf((miss - bias + 0.5) / width) - math.erf((miss - bias - 0.5) / width))
                    / 2
                    for miss in self.misses
                ]
                price = _BITS_FOR_A_SCATTER
                if bias:
                    known_to = max(scatter, _ROUNDING_SCATTER) / math.sqrt(len(chances))
                    price += _BITS_FOR_A_BIAS + math.log2(1 + abs(bias) / known_to)
                best = min(best, price + _bits(chances, slips))
        return best


def _bits(chances: list[float], slips: list[float]) -> float:
    """Each cell is either as the account would have it, or a slip."""
    pairs = list(zip(chances, slips, strict=True))
    return min(
        -sum(math.log2((1 - share) * chance + share * slip) for chance, slip in pairs)
        for share in _SLIP_SHARES
    )


def score(result: Result, cells: list[Cell]) -> Score:
    """Under the rounding rule that suits it best, in each long column and in the short ones together."""
    masks, misses = [], []
    for cell in cells:
        assert cell.number and cell.value and cell.step
        value = result(cell)
        value = cell.value.number if value is None else value
        masks.append(rules_giving(cell.number.value, value, cell.step))
        misses.append(steps_above(cell.number.value, value, cell.step))
    sizes = Counter(cell.column_index for cell in cells)
    groups = [
        cell.column_index if sizes[cell.column_index] >= _LEAST_FOR_A_RULE_OF_ITS_OWN else None
        for cell in cells
    ]
    tallies: dict[int | None, Counter[Mask]] = {group: Counter() for group in groups}
    for group, mask in zip(groups, masks, strict=True):
        tallies[group][mask] += 1
    best = {group: surviving_rules(tally)[0] for group, tally in tallies.items()}
    rules = [best[group] for group in groups]
    for i, (cell, rule) in enumerate(zip(cells, rules, strict=True)):
        negative = rule == Rounding.TRUNCATE and cell.value and cell.value.number < 0
        misses[i] -= _OFFSETS.get(Rounding.CEILING if negative else rule, 0.0)
    reproduced = [bool(mask & BIT[rule]) for mask, rule in zip(masks, rules, strict=True)]
    return Score(cells, reproduced, misses)
