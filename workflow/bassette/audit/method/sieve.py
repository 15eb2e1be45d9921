"""Weed out the many ways of computing that are plainly not the author's, on a few cells each."""

from collections.abc import Iterable
from functools import cache
from itertools import zip_longest

from bassette.audit.method.candidate import Candidate, Result
from bassette.audit.method.evidence import Score
from bassette.audit.method.rounding import BIT, rules_giving, spread, steps_above
from bassette.table.cells import Cell
from bassette.table.terms import Rounding

_TELLING_CELLS, _SIFTING_CELLS = 9, 36
# Of the cells that the direct way misses the furthest may be slips. So the telling ones are among
# this share, and within so many times the lower quartile.
_NEARER_SHARE, _NEARER_TIMES = 0.75, 6
# A way is dropped once it has missed so many cells, and this share of those tried.
_MISSES_ALLOWED, _MISSED_SHARE = 1, 0.27
# Or once so many cells lie further from it than these steps, and these times their direct miss.
_WILD_CELLS, _WILD_STEPS, _WILD_TIMES = 2, 2.0, 2.0
# A way that moves none of so many telling cells by this part of a step can't mend them.
_IDLE_CELLS, _IDLE_STEPS = 3, 0.004
FINALISTS = 4
_MAIN_BITS = [
    BIT[rule]
    for rule in (Rounding.NEAREST, Rounding.TRUNCATE, Rounding.CEILING, Rounding.HALVES_TO_EVEN)
]


class Sieve:
    def __init__(self, direct: Score, in_order: bool = False) -> None:
        """`direct` is the direct way's score. `in_order` is for ways that work along its cells."""
        self._direct_miss = dict(zip(direct.cells, map(abs, direct.misses), strict=True))
        missed = [direct.cells[i] for i in direct.missed]
        sizes = sorted(self._direct_miss[cell] for cell in missed) or [0.0]
        limit = min(sizes[int(_NEARER_SHARE * len(sizes))], _NEARER_TIMES * sizes[len(sizes) // 4])
        nearer = [cell for cell in missed if self._direct_miss[cell] <= limit]
        # The cells that a method has to mend, and those that it must not spoil.
        self.telling = nearer[:_TELLING_CELLS] if in_order else spread(nearer, _TELLING_CELLS)
        others = spread(direct.cells, _SIFTING_CELLS)
        if not in_order:
            # Most ways differ least from each other at the head of a table.
            self.telling, others = self.telling[::-1], others[::-1]
        first = direct.cells if in_order else others
        in_turn = zip(self.telling[_IDLE_CELLS:], first, strict=False)
        cells = [*self.telling[:_IDLE_CELLS], *(cell for pair in in_turn for cell in pair)]
        for pair in zip_longest(others, spread(missed, _SIFTING_CELLS // 2)):
            cells += filter(None, pair)
        self.cells = list(dict.fromkeys(cells))

    def is_idle(self, result: Result) -> bool:
        """Whether a way gives all but the true values, where the table doesn't."""
        cells = self.telling[:_IDLE_CELLS]
        return bool(cells) and not any(_is_moved(cell, result) for cell in cells)

    def _reproduced(self, result: Result) -> int:
        """How many cells it reproduces under one rule, or 0 as soon as it has missed too many."""
        missed, wild = [0] * len(_MAIN_BITS), 0
        for tried, cell in enumerate(self.cells, start=1):
            assert cell.number and cell.value and cell.step
            printed, value = cell.number.value, result(cell)
            value = cell.value.number if value is None else value
            mask = rules_giving(printed, value, cell.step)
            missed = [n + (not mask & bit) for n, bit in zip(missed, _MAIN_BITS, strict=True)]
            if not mask:
                reach = _WILD_STEPS + _WILD_TIMES * self._direct_miss[cell]
                wild += abs(steps_above(printed, value, cell.step)) > reach
            if wild >= _WILD_CELLS or min(missed) > _MISSES_ALLOWED + _MISSED_SHARE * tried:
                return 0
        return len(self.cells) - min(missed)

    def finalists(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        counts = []
        for candidate in candidates:
            result = cache(candidate.result)
            if not self.is_idle(result) and (count := self._reproduced(result)):
                counts.append((count, candidate))
        return _best_of(counts)


def _is_moved(cell: Cell, result: Result) -> bool:
    assert cell.value and cell.step
    value = result(cell)
    # With no result, as when a divisor is cut short to nothing, finer ways are still worth trying.
    return value is None or abs(steps_above(value, cell.value.number, cell.step)) > _IDLE_STEPS


def _best_of(counts: list[tuple[int, Candidate]]) -> list[Candidate]:
    """The few that reproduce most, and of equals the cheapest."""
    ranked = sorted(counts, key=lambda pair: (-pair[0], pair[1].bits))
    return [candidate for _, candidate in ranked[:FINALISTS]]
