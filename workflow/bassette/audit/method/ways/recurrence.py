"""Each entry from the one before, by a product or a sum.

A slip of the author's then runs on down the column, and a printer's doesn't.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise, product

from bassette.audit.method.candidate import Attribution, Candidate, ColumnGroup, Hints, counted
from bassette.audit.method.rounding import round_to
from bassette.table.cells import Cell
from bassette.table.terms import MethodKind, Origin, Rounding

MOST_GUARD_DIGITS = 3
_CUTS = {Rounding.NEAREST: "rounded", Rounding.TRUNCATE: "cut short"}
_LOOK_AHEAD = 4  # cells that say whether a slip runs on
_LEAST_FOLLOWERS = 2
_FACTOR_PLACES = range(2, 13)
_ALIKE = Fraction(1, 10**25)  # relative, for two inexact ratios to be one number
_ROUNDED_DENOMINATOR = 10**9
_LINKS_COMPARED = 4
_BITS_FOR_THE_FORM, _BITS_FOR_UPWARDS, _BITS_FOR_AN_ODD_LINK = 5.0, 2.0, 8.0
# Of a first entry, the error that it may bring from before the table begins.
_LARGEST_INHERITED, _MOST_STEPS_INHERITED = Fraction(1, 1000), 5
_MISSES_ALLOWED, _MISSED_SHARE = 4, 0.2  # past which a column is given up
_SLIPS_ALLOWED, _SLIP_SHARE = 3, 0.03  # that run on, in one column

_RUNS_ON = Attribution(
    Origin.AUTHOR, "it runs on into the entries after it, so it is the author's slip"
)
_STOPS = Attribution(
    Origin.COPYIST, "the entries after it go on from the right number, so it is a later slip"
)

# The factor and the term that make an entry of the one before it.
Link = tuple[Fraction, Fraction]


def _simplified(number: Fraction) -> Fraction:
    """A ratio of inexact values that is really a short fraction must round as that does."""
    short = number.limit_denominator(_ROUNDED_DENOMINATOR)
    return short if abs(short - number) <= _ALIKE * abs(number) else number


class _Chain:
    """A column's cells in the order of their making, and how each follows from the last."""

    def __init__(self, cells: list[Cell], operation: str) -> None:
        self.cells, self.operation = cells, operation
        self.values = [cell.value.number for cell in cells if cell.value]
        self.positions = {cell: position for position, cell in enumerate(cells)}
        self.steady = self._steady_link()
        self._links: dict[int, Link | None] = {}

    def _steady_link(self) -> Link | None:
        """One link for the whole column, if there is one, as 1.05 and 1 are for an annuity."""
        values = self.values[: _LINKS_COMPARED + 1]
        if len(values) <= _LINKS_COMPARED or values[0] == values[1]:
            return None
        factor = _simplified((values[2] - values[1]) / (values[1] - values[0]))
        term = values[1] - factor * values[0]
        term = _simplified(term) if abs(term) > _ALIKE * abs(values[1]) else Fraction(0)
        for before, value in pairwise(values[1:]):
            if abs(factor * before + term - value) > _ALIKE * abs(value):
                return None
        return factor, term

    @property
    def is_possible(self) -> bool:
        if self.operation == "both":
            return self.steady is not None and self.steady[0] != 1 and self.steady[1] != 0
        return len(self.cells) > _LEAST_FOLLOWERS

    @property
    def is_natural(self) -> bool:
        """A changing factor, or an unchanging term, mostly carries a short constant in disguise."""
        if self.operation == "sum":
            return self.steady is None or self.steady[0] != 1
        return self.steady is not None and (self.operation == "both" or not self.steady[1])

    def link(self, position: int) -> Link | None:
        """Into the entry at `position`."""
        if position not in self._links:
            self._links[position] = self._find_link(*self.values[position - 1 : position + 1])
        return self._links[position]

    def _find_link(self, before: Fraction, value: Fraction) -> Link | None:
        if self.operation == "sum":
            return Fraction(1), value - before
        if self.steady and (self.operation == "both" or not self.steady[1]):
            factor, term = self.steady
            if abs(factor * before + term - value) <= _ALIKE * abs(value):
                return self.steady
        return (value / before, Fraction(0)) if before and self.operation == "product" else None


@dataclass
class _Recurrence:
    chains: dict[int, _Chain]  # by column
    guard: Fraction  # the part of a step to which the working was kept
    cut: Rounding  # the rule in the working
    rule: Rounding  # and that for the printed entry
    factor_place: Fraction | None = None
    slips: dict[Cell, Attribution] = field(default_factory=dict)
    # For each column, the results so far, and the number from which the next is made.
    _results: dict[int, list[Fraction]] = field(default_factory=dict)
    _carried: dict[int, Fraction] = field(default_factory=dict)
    _missed: Counter[int] = field(default_factory=Counter)
    _slips_made: Counter[int] = field(default_factory=Counter)

    def _next(self, chain: _Chain, position: int, carried: Fraction) -> Fraction:
        step = chain.cells[position].step
        assert step
        fine, link = step * self.guard, chain.link(position) if position else None
        if link is None:
            return round_to(chain.values[position], fine, self.cut)
        factor, term = link
        if chain.operation == "sum":
            return carried + round_to(term, fine, self.cut)
        if self.factor_place:
            factor = round_to(factor, self.factor_place, Rounding.NEAREST)
        return round_to(carried * factor + term, fine, self.cut)

    def _excess(self, cell: Cell, result: Fraction) -> Fraction | None:
        """Of the printed number over the result as it would be printed."""
        if not cell.comparable:
            return None
        assert cell.number and cell.step
        return cell.number.value - round_to(result, cell.step, self.rule)

    def _followers(self, chain: _Chain, position: int, carried: Fraction) -> int:
        """How many of the next cells are as printed, if this number is carried into them."""
        count = 0
        for ahead in range(position + 1, min(position + 1 + _LOOK_AHEAD, len(chain.cells))):
            carried = self._next(chain, ahead, carried)
            count += self._excess(chain.cells[ahead], carried) == 0
        return count

    def _carry(self, chain: _Chain, position: int, result: Fraction) -> Fraction:
        """The number that the author went on with."""
        cell = chain.cells[position]
        excess = self._excess(cell, result)
        if not excess:
            return result
        self._missed[cell.column_index] += 1
        needed = min(_LEAST_FOLLOWERS, len(chain.cells) - 1 - position)
        if_right = self._followers(chain, position, result)
        if_wrong = (
            0 if if_right == _LOOK_AHEAD else self._followers(chain, position, result + excess)
        )
        if if_wrong > if_right and if_wrong >= needed and self._may_slip(chain, position):
            self.slips[cell] = _RUNS_ON
            self._slips_made[cell.column_index] += 1
            return result + excess
        if if_right > if_wrong and if_right >= needed:
            self.slips[cell] = _STOPS
        return result

    def _may_slip(self, chain: _Chain, position: int) -> bool:
        """With a fresh start at every turn, or at the first, a recurrence would follow anything."""
        j, link = chain.cells[0].column_index, chain.link(position) if position else None
        # Any column is made by products, if each may be any fraction. That must blame no author.
        if link and link[0].denominator > 1 and link != chain.steady:
            return False
        if self._slips_made[j] >= max(_SLIPS_ALLOWED, _SLIP_SHARE * position):
            return False
        earlier = zip(chain.cells[:position], self._results[j], strict=False)
        return any(self._excess(cell, result) == 0 for cell, result in earlier)

    def _first(self, chain: _Chain) -> Fraction:
        """A column may go on from an earlier page, and bring its errors with it."""
        cell, result = chain.cells[0], self._next(chain, 0, Fraction(0))
        excess = self._excess(cell, result)
        if self.guard != 1 or not excess or abs(excess) > _LARGEST_INHERITED * abs(result):
            return result
        inherits = self._followers(chain, 0, result + excess) > self._followers(chain, 0, result)
        assert cell.step
        return (
            result + excess
            if inherits and abs(excess) <= _MOST_STEPS_INHERITED * cell.step
            else result
        )

    def __call__(self, cell: Cell) -> Fraction | None:
        j = cell.column_index
        chain, results = self.chains[j], self._results.setdefault(j, [])
        wanted = chain.positions[cell]
        while len(results) <= wanted:
            position = len(results)
            if self._missed[j] > _MISSES_ALLOWED + _MISSED_SHARE * position:
                return None
            results.append(
                self._next(chain, position, self._carried[j]) if position else self._first(chain)
            )
            self._carried[j] = self._carry(chain, position, results[-1])
        return results[wanted]


def _guards(group: ColumnGroup) -> Iterator[tuple[int, Fraction, str]]:
    """How the working may have been kept: its guard digits, its part of a step, and in words."""
    yield 0, Fraction(1), "the printed places"
    if group.is_in_pence:
        yield 1, Fraction(1, 4), "farthings"
    for digits in range(1, MOST_GUARD_DIGITS + 1):
        base = 10 if group.is_in_pence else group.base
        yield digits, Fraction(1, base**digits), counted(digits, "more place")


def _price(chains: dict[int, _Chain], upwards: bool) -> float:
    bits = _BITS_FOR_THE_FORM + (_BITS_FOR_UPWARDS if upwards else 0)
    if not all(chain.is_natural for chain in chains.values()):
        bits += _BITS_FOR_AN_ODD_LINK
    return bits


def _manner(operation: str, upwards: bool, kept: str, cut: Rounding, places: int | None) -> str:
    source = "the one below" if upwards else "the one before"
    by = {"product": "a product", "sum": "adding a term", "both": "a product and a sum"}[operation]
    factor = f", its factor taken to {counted(places, 'place')}," if places else ""
    return f"Making each entry from {source}, by {by}{factor} {_CUTS[cut]} to {kept},"


def _factor_places(chains: dict[int, _Chain]) -> list[int | None]:
    """A factor that doesn't end, such as 1/1.05, had to be rounded itself."""
    factors = [chain.steady[0] for chain in chains.values() if chain.steady]
    unending = any(10 ** _FACTOR_PLACES[-1] % factor.denominator for factor in factors)
    return [None, *_FACTOR_PLACES] if unending else [None]


def recurrences(group: ColumnGroup, hints: Hints) -> Iterator[Candidate]:
    """Those that go down each column, or those that go up."""
    upwards = hints.upwards
    for operation in ("product", "sum", "both"):
        chains = {}
        for column in group.columns:
            cells = [cell for cell in column if cell.value and cell.step]
            chains[column[0].column_index] = _Chain(cells[::-1] if upwards else cells, operation)
        if not all(chain.is_possible for chain in chains.values()):
            continue
        price = _price(chains, upwards)
        factor_places = [None] if operation == "sum" else _factor_places(chains)
        for (guard, part, kept), cut, places in product(_guards(group), _CUTS, factor_places):
            bits = price + (1 + math.log2(len(_FACTOR_PLACES)) if places else 0)
            for rule in _CUTS if guard else [cut]:
                way = _Recurrence(
                    chains,
                    part,
                    cut,
                    rule,
                    Fraction(1, 10**places) if places else None,
                )
                manner = _manner(operation, upwards, kept, cut, places)
                yield Candidate(MethodKind.RECURRENCE, manner, bits, way, guard, way.slips)
