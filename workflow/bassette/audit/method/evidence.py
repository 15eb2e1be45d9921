"""The one measure of an account: the bits that it takes to write the table down with its help.

Errors are a mixture. A cell that is reproduced costs next to nothing, one within a scatter costs a
few bits, and a slip costs many. So accounts of every kind are compared on one scale.
"""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from bassette.audit.method.candidate import Result
from bassette.audit.method.rounding import BIT, Mask, rules_giving, steps_above, surviving_rules
from bassette.table.cells import Cell
from bassette.table.terms import Rounding

_LEAST_FOR_A_RULE_OF_ITS_OWN = 20  # cells in a column
ROUNDING_SCATTER = 12**-0.5  # in steps, of rounding alone
_SLIP_ODDS = 0.1  # before a cell's miss is seen
OUT_OF_A_SCATTER = 2  # times its size, at least, is a slip
_WRONG_DIGIT_SHARE = 0.3  # of slips, that change one digit before the last
# Scatters, in steps, are tried at these sizes, and at these multiples of the typical miss.
_SMALL_SCATTERS, _MULTIPLES = (0.03, 0.07, 0.15, 0.3, 0.6), (1.0, 1.5, 2.3)
BITS_FOR_A_SCATTER, _BITS_FOR_A_BIAS = 3.0, 2.0  # the second beside those of its size
# No scatter hits this share of the cells and typically misses the rest by so many steps.
_MANY_EXACT, CLEAR_STEPS = 0.3, 2.5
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
        """With a scatter or without, whichever is shorter."""
        plain = self.bits_as_slips()
        return plain if all(self.reproduced) else min(plain, _bits_as_scatter(self.misses))

    def bits_as_slips(self) -> float:
        """With every cell that is not reproduced taken for a slip."""
        missed = [self.misses[i] for i in self.missed]
        sizes = -sum(math.log2(_chance_of_a_slip(miss)) for miss in missed)
        are_many_exact = self.count >= _MANY_EXACT * len(self.misses)
        if missed and are_many_exact and median(map(abs, missed)) > CLEAR_STEPS:
            # These are slips however alike in size, so their likeness must not favour a scatter.
            sizes = min(sizes, _bits_as_scatter(missed))
        return _bits_to_mark(self.reproduced) + sizes


def _chance_of_a_slip(miss: float, scatter: float = 0.0) -> float:
    """That one which stands out of the scatter is of this size. The small ones come more often."""
    size = abs(miss)
    chance = (1 - _WRONG_DIGIT_SHARE) * (1 + scatter) / ((size + 1) * (size + 2))
    if not round(size) % 10 and len((digits := str(round(size))).rstrip("0")) == 1:
        chance += _WRONG_DIGIT_SHARE / 18 / 2 ** (len(digits) - 1)  # nine sizes, up or down
    return chance


def _bits_to_mark(flags: list[bool]) -> float:
    """To say which cells are meant, be they any share: one by one, or by the ends of their runs."""

    def choice(some: int, cells: int) -> float:
        ways = math.lgamma(cells + 1) - math.lgamma(some + 0.5) - math.lgamma(cells - some + 0.5)
        return (ways + math.log(math.pi)) / math.log(2)

    ends = sum(a != b for a, b in pairwise([False, *flags]))
    return min(choice(sum(flags), len(flags)), 1 + choice(ends, len(flags)))


def bits_within(misses: list[float], scatters: list[float]) -> float:
    """With each cell either a slip, or out by a normal error of its scatter before rounding."""
    bits, slips = 0.0, []
    for miss, scatter in zip(misses, scatters, strict=True):
        size, width = abs(miss), scatter * math.sqrt(2)
        chance = (math.erf((size + 0.5) / width) - math.erf((size - 0.5) / width)) / 2
        as_slip = _chance_of_a_slip(miss, scatter)
        slips.append(
            not chance or (size > OUT_OF_A_SCATTER * scatter and chance < _SLIP_ODDS * as_slip)
        )
        bits -= math.log2(as_slip if slips[-1] else chance)
    return bits + _bits_to_mark(slips)


def _bits_as_scatter(misses: list[float]) -> float:
    """Under the best scatter of one size throughout, with a bias or none."""
    middle, best = median(misses), math.inf
    for bias in {0.0, middle}:
        left = [miss - bias for miss in misses]
        typical = median(map(abs, left))
        for scatter in (*_SMALL_SCATTERS, *(typical * m for m in _MULTIPLES if typical > 0.5)):
            price = BITS_FOR_A_SCATTER
            if bias:
                known_to = max(scatter, ROUNDING_SCATTER) / math.sqrt(len(left))
                price += _BITS_FOR_A_BIAS + math.log2(1 + abs(bias) / known_to)
            best = min(best, price + bits_within(left, [scatter] * len(left)))
    return best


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
