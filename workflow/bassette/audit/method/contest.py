"""Rank the ways of computing some columns, and say whether the best is borne out."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import zip_longest
from statistics import median

from bassette.audit.method.candidate import DIRECT, Candidate, ColumnGroup, Hints, Result
from bassette.audit.method.evidence import Score, score
from bassette.audit.method.rounding import BIT, mostly, rules_giving, spread, steps_above
from bassette.audit.method.stated import Stated
from bassette.audit.method.ways import WAYS, Way
from bassette.table.cells import Cell
from bassette.table.terms import MethodKind, Rounding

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
_FINALISTS = 4
_MAIN_BITS = [
    BIT[rule]
    for rule in (Rounding.NEAREST, Rounding.TRUNCATE, Rounding.CEILING, Rounding.HALVES_TO_EVEN)
]

SCORED_CELLS = 600
LEAST_CELLS = 6
_BITS_FOR_THE_KIND = math.log2(len(WAYS))
MARGIN_BITS = 4.0  # that a departure from the plain account must save, once it has paid its price
_LEAST_MISSED = 2  # cells: any method with a free number would mend one
_TOWERING = 3  # times the other cells
# Where the direct way reproduces this share and misses the rest by so many steps, those are slips.
_PLAIN_SHARE, _GROSS_STEPS = 0.9, 3
# What puts most cells out by this share of their values, and so many steps, is another formula.
_FOREIGN_SHARE, _FOREIGN_STEPS = 0.06, 10
_ROWS_OF_A_CHAIN, _COLUMNS_SAMPLED = 200, 6


class Screening:
    """Weeds out the many candidates that are plainly not the author's, on a few cells each."""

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

    def _comes_near(self, result: Result) -> bool:
        return mostly([comes_near(cell, result) for cell in self.telling])

    def finalists(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        counts = []
        for candidate in candidates:
            result = cache(candidate.result)
            if not self.is_idle(result) and (count := self._reproduced(result)):
                counts.append((count, candidate))
            elif candidate.kind == MethodKind.CONSTANT and self._comes_near(result):
                counts.append((0, candidate))
        return _best_of(counts)


def comes_near(cell: Cell, result: Result) -> bool:
    """From far off, as the author's constant does where his other steps were rough."""
    assert cell.number and cell.value and cell.step
    printed, step = cell.number.value, cell.step
    if abs(steps_above(printed, cell.value.number, step)) < _FOREIGN_STEPS:
        return False
    value = result(cell)
    return value is not None and abs(steps_above(printed, value, step)) < _WILD_STEPS


def _is_moved(cell: Cell, result: Result) -> bool:
    assert cell.value and cell.step
    value = result(cell)
    # With no result, as when a divisor is cut short to nothing, finer ways are still worth trying.
    return value is None or abs(steps_above(value, cell.value.number, cell.step)) > _IDLE_STEPS


def _best_of(counts: list[tuple[int, Candidate]]) -> list[Candidate]:
    """The few that reproduce most, and of equals the cheapest."""
    ranked = sorted(counts, key=lambda pair: (-pair[0], pair[1].bits))
    return [candidate for _, candidate in ranked[:_FINALISTS]]


@dataclass(frozen=True)
class Entrant:
    candidate: Candidate
    score: Score
    bits: float  # to write down the method, and then the table with its help


def _misses_a_tower(direct: Score) -> bool:
    """A cell far larger than the rest, as 1000 is after 1 to 10, alone shows a constant's last digits."""
    sizes = [abs(cell.value.number) for cell in direct.cells if cell.value] if direct.missed else []
    return any(sum(_TOWERING * x > sizes[i] for x in sizes) <= 2 for i in direct.missed[-1:])


def _is_plain(direct: Score) -> bool:
    missed = direct.missed
    if _misses_a_tower(direct):
        return False
    if len(missed) < _LEAST_MISSED:
        return True
    if direct.count < _PLAIN_SHARE * len(direct.cells):
        return False
    # A slip that runs on is gross too, but it has followers.
    in_a_run = any(b - a == 2 for a, b in zip(missed, missed[2:], strict=False))
    return not in_a_run and median(abs(direct.misses[i]) for i in missed) > _GROSS_STEPS


def _is_foreign(cell: Cell, miss: float) -> bool:
    assert cell.value and cell.step
    size = abs(steps_above(cell.value.number, Fraction(0), cell.step))
    return abs(miss) > max(_FOREIGN_STEPS, _FOREIGN_SHARE * size)


def is_worth_a_search(direct: Score) -> bool:
    """Not if the direct way leaves nothing to explain, or more than any arithmetic could."""
    if len(direct.cells) < LEAST_CELLS or _is_plain(direct):
        return False
    return not mostly(list(map(_is_foreign, direct.cells, direct.misses)))


def _ends_of_columns(group: ColumnGroup, upwards: bool) -> Score:
    """A recurrence can't be asked about a cell without working through all before it."""
    cells: list[Cell] = []
    for column in group.columns[:: max(1, len(group.columns) // _COLUMNS_SAMPLED)]:
        part = column[-_ROWS_OF_A_CHAIN:][::-1] if upwards else column[:_ROWS_OF_A_CHAIN]
        cells += [cell for cell in part if cell.comparable]
    return score(DIRECT.result, cells)


def _samples(way: Way, group: ColumnGroup, direct: Score) -> Iterator[tuple[Score, bool]]:
    """The direct way's score on the cells to try `way` on, and whether those run upwards."""
    if way.is_chain:
        yield from ((_ends_of_columns(group, upwards), upwards) for upwards in (False, True))
    else:
        yield direct, False


def _sought(group: ColumnGroup, direct: Score) -> Iterator[Candidate]:
    """The finalists of every kind."""
    for way in WAYS.values():
        for sample, upwards in _samples(way, group, direct):
            screening = Screening(sample, in_order=way.is_chain)
            shows_a_constant = way is WAYS[MethodKind.CONSTANT] and _misses_a_tower(direct)
            if len(screening.telling) >= _LEAST_MISSED or shows_a_constant:
                hints = Hints(telling=screening.telling, is_idle=screening.is_idle, upwards=upwards)
                yield from screening.finalists(way.propose(group, hints))


def _distance(found: Score) -> float:
    """The typical miss in steps. All ways that come within one are equally near."""
    return max(median(map(abs, found.misses)), 1.0) if found.misses else 1.0


def _as_stated(
    group: ColumnGroup, direct: Score, way: Way, setting: Fraction | None
) -> Iterator[Candidate]:
    """The finalists of the way that the user states, however badly they do."""
    for sample, upwards in _samples(way, group, direct):
        cells = Screening(sample).cells
        candidates = way.propose(group, Hints(setting, upwards=upwards))
        scored = [
            (score(one.result, cells), one) for one in candidates if setting in (None, one.setting)
        ]
        # Of ways that reproduce as few, the nearest is the one that the user must have meant.
        scored.sort(key=lambda pair: (-pair[0].count, _distance(pair[0]), pair[1].bits))
        yield from (one for _, one in scored[:_FINALISTS])


def rank(group: ColumnGroup, stated: Stated) -> list[Entrant]:
    """The direct way and each finalist, the shortest account first."""
    direct = score(DIRECT.result, spread(group.cells, SCORED_CELLS))
    entrants = [Entrant(DIRECT, direct, direct.bits())]
    if stated.kind:
        finalists = _as_stated(group, direct, WAYS[stated.kind], stated.setting)
    else:
        finalists = _sought(group, direct)
    for candidate in finalists:
        found = score(candidate.result, direct.cells)
        entrants.append(
            Entrant(candidate, found, found.bits() + candidate.bits + _BITS_FOR_THE_KIND)
        )
    return sorted(entrants, key=lambda one: one.bits)


def winner(ranking: list[Entrant], is_stated: bool) -> Entrant:
    """The shortest account. That of a method must win by the margin, unless the user states it."""
    direct = next(one for one in ranking if one.candidate is DIRECT)
    others = [one for one in ranking if one is not direct]
    if is_stated:
        return next(iter(others), direct)
    best = next((one for one in others if not _only_follows_a_trend(one, direct)), direct)
    return best if best.bits + MARGIN_BITS <= direct.bits else direct


def _only_follows_a_trend(method: Entrant, direct: Entrant) -> bool:
    """Some method will take up any small trend in a scatter. The author's leaves no such scatter."""
    leaves_a_scatter = method.score.bits() + MARGIN_BITS < method.score.bits_as_slips()
    return leaves_a_scatter and median(map(abs, direct.score.misses)) < 1
