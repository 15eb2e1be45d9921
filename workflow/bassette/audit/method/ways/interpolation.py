"""Only every so many entries computed, and the rest filled in between them."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from bassette.audit.method.allowance import miss_of
from bassette.audit.method.candidate import Attribution, Candidate, ColumnGroup, Hints
from bassette.audit.method.rounding import mostly, round_to, steps_above
from bassette.audit.method.trial import Argument
from bassette.table.cells import Cell
from bassette.table.terms import MethodKind, Origin, Rounding

_SPACINGS = (*range(2, 13), 15, 16, 18, 20, 24, 25, 30, 40, 50, 60, 100)
_MANNERS = {
    "linear": "linearly",
    "increments": "linearly, by a rounded increment,",
    "quadratic": "by second differences",
}


class _Kept(NamedTuple):
    """How the computed entries were kept."""

    words: str
    rule: Rounding = Rounding.NEAREST
    guard: int = 0  # digits


_AS_PRINTED, _UNROUNDED = _Kept("as printed"), _Kept("unrounded")
_PIVOTS = (
    _Kept("rounded"),
    _UNROUNDED,
    _Kept("kept to one more place", guard=1),
    _Kept("kept to two more places", guard=2),
    _Kept("cut short", Rounding.TRUNCATE),
    _AS_PRINTED,
)
_LABELS_SAMPLED, _PIVOTS_TRIED = 200, 9
_LEAST_COLUMNS_TO_CROSS = 3
_ROUNDING_REACH = 2.0  # steps


@dataclass
class _Axis:
    """Evenly spaced arguments, of which a table may skip some."""

    first: Fraction
    spacing: Fraction

    @classmethod
    def of(cls, arguments: list[Argument]) -> "_Axis | None":
        known = [x for x in arguments[:_LABELS_SAMPLED] if x is not None]
        gaps = Counter(b - a for a, b in pairwise(known) if a != b)
        return cls(known[0], gaps.most_common(1)[0][0]) if gaps else None

    def position(self, argument: Argument) -> int | None:
        if argument is None:
            return None
        steps = (argument - self.first) / self.spacing
        return steps.numerator if steps.denominator == 1 else None

    def argument(self, position: int) -> Fraction:
        return self.first + position * self.spacing

    def phases(self, every: int) -> list[int]:
        """The computed entries begin with the first, or stand at round arguments."""
        zero = self.position(Fraction(0))
        return list(dict.fromkeys([0, (zero or 0) % every]))


@dataclass
class _Direction:
    """A way through the table."""

    words: str
    length: int
    position: Callable[[Cell], int | None]
    arguments: Callable[[Cell, int], tuple[Argument, Argument]]  # at a position on the cell's line
    phases: Callable[[int], list[int]]
    is_downwards: bool = False
    positions: dict[Cell, int | None] = field(default_factory=dict)

    def position_of(self, cell: Cell) -> int | None:
        if cell not in self.positions:
            self.positions[cell] = self.position(cell)
        return self.positions[cell]


def _directions(group: ColumnGroup) -> Iterator[_Direction]:
    columns = group.columns
    down = _Axis.of([cell.row_argument for cell in columns[0][:_LABELS_SAMPLED]])
    headings = [column[0].column_argument for column in columns]
    across = _Axis.of(headings) if len(columns) >= _LEAST_COLUMNS_TO_CROSS else None
    if down:
        yield _Direction(
            "row",
            len(columns[0]),
            lambda cell: down.position(cell.row_argument),
            lambda cell, position: (down.argument(position), cell.column_argument),
            down.phases,
            is_downwards=not (group.formula and group.formula.further_labels),
        )
    if across:
        yield _Direction(
            "column",
            len(columns),
            lambda cell: across.position(cell.column_argument),
            lambda cell, position: (cell.row_argument, across.argument(position)),
            across.phases,
        )
    if down and across:
        width = len(columns)

        def in_reading_order(cell: Cell) -> int | None:
            i, j = down.position(cell.row_argument), across.position(cell.column_argument)
            return None if i is None or j is None else i * width + j

        yield _Direction(
            "entry, reading along the rows",
            len(columns[0]) * width,
            in_reading_order,
            lambda cell, at: (down.argument(at // width), across.argument(at % width)),
            lambda every: [0],
        )


class _Pivots:
    """The computed entries, each found once for all the ways that are tried."""

    def __init__(self, group: ColumnGroup) -> None:
        self.group = group
        self._found: dict[tuple[object, ...], Fraction | None] = {}
        self._printed: dict[tuple[Argument, Argument, int], Cell] | None = None

    def printed_cell(self, cell: Cell, arguments: tuple[Argument, Argument]) -> Cell | None:
        def line(one: Cell) -> int:
            # Columns with no number in their heading are told apart by their place.
            return one.column_index if one.column_argument is None else 0

        if self._printed is None:
            self._printed = {
                (c.row_argument, c.column_argument, line(c)): c for c in self.group.cells
            }
        return self._printed.get((*arguments, line(cell)))

    def value(
        self, cell: Cell, direction: _Direction, position: int, kept: _Kept
    ) -> Fraction | None:
        assert cell.step
        # Cells down a column share their computed entries, unless their steps differ.
        line = cell.column_index if direction.is_downwards else cell
        key = line, cell.step.as_integer_ratio(), direction.words, position, kept
        if key not in self._found:
            self._found[key] = self._find(cell, direction.arguments(cell, position), kept)
        return self._found[key]

    def _find(
        self, cell: Cell, arguments: tuple[Argument, Argument], kept: _Kept
    ) -> Fraction | None:
        if kept == _AS_PRINTED and (there := self.printed_cell(cell, arguments)) and there.number:
            return there.number.value
        true = self.group.trial.value_at(cell, *arguments)
        if true is None or kept == _UNROUNDED:
            return true and true.number
        assert cell.step
        return round_to(true.number, cell.step / self.group.base**kept.guard, kept.rule)


@dataclass
class _Interpolation:
    pivots: _Pivots
    direction: _Direction
    every: int
    phase: int
    manner: str
    kept: _Kept
    slips: dict[Cell, Attribution] = field(default_factory=dict)

    def __call__(self, cell: Cell) -> Fraction | None:
        direction = self.direction
        position = direction.position_of(cell)
        if position is None:
            return None
        past = (position - self.phase) % self.every
        if not past:
            if self.kept == _AS_PRINTED:
                self.slips[cell] = Attribution(
                    Origin.AUTHOR, "the entries beside it were interpolated from it"
                )
                return None
            return self.pivots.value(cell, direction, position, self.kept)
        count = 3 if self.manner == "quadratic" else 2
        found = [
            self.pivots.value(cell, direction, position - past + n * self.every, self.kept)
            for n in range(count)
        ]
        values = [value for value in found if value is not None]
        if len(values) < count:
            return None
        increment = (values[1] - values[0]) / self.every
        if self.manner == "increments":
            assert cell.step
            fine = cell.step / self.pivots.group.base**self.kept.guard
            increment = round_to(increment, fine, Rounding.NEAREST)
        result = values[0] + past * increment
        if self.manner == "quadratic":
            share = Fraction(past, self.every)
            result += share * (share - 1) / 2 * (values[2] - 2 * values[1] + values[0])
        return result


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _pivots_are_sound(group: ColumnGroup, direction: _Direction, every: int, phase: int) -> bool:
    """Any smooth table nearly follows from its own entries, whatever its formula."""
    head = group.cells[: _PIVOTS_TRIED * every]
    at = ((cell, direction.position_of(cell)) for cell in head)
    pivots = [cell for cell, position in at if position is not None and position % every == phase]
    return mostly([abs(miss_of(cell)) < 1 for cell in pivots])


def _is_hopeless(way: _Interpolation, telling: Sequence[Cell]) -> bool:
    """Whether no rounding of the computed entries could bring this way near most of these cells."""
    reach = _ROUNDING_REACH + (way.every / 2 if way.manner == "increments" else 0)
    plain = replace(way, manner="linear" if way.manner == "increments" else way.manner)
    far = 0
    for cell in telling:
        assert cell.number and cell.step
        result = plain(cell)
        far += result is None or abs(steps_above(cell.number.value, result, cell.step)) > reach
        if 2 * far > len(telling):
            return True
    return False


def _ways_of_keeping(shape: _Interpolation, telling: Sequence[Cell]) -> Iterator[_Kept]:
    """How the computed entries may have been kept. The `shape` has them unrounded."""
    if not _is_hopeless(shape, telling):
        idle = (_AS_PRINTED, _UNROUNDED) if shape.manner == "increments" else (_AS_PRINTED,)
        yield from (kept for kept in _PIVOTS if kept not in idle)
    # One wrong entry carries two whole stretches away from what the true ones would give.
    if _pivots_are_sound(
        shape.pivots.group, shape.direction, shape.every, shape.phase
    ) and not _is_hopeless(replace(shape, kept=_AS_PRINTED, slips={}), telling):
        yield _AS_PRINTED


def interpolations(group: ColumnGroup, hints: Hints) -> Iterator[Candidate]:
    """Those that come nowhere near the telling cells are left out. A setting is a spacing."""
    pivots = _Pivots(group)
    tried = _SPACINGS if hints.setting is None else [int(hints.setting)]
    for direction in _directions(group):
        spacings = [every for every in tried if 1 < every <= direction.length]
        for every in spacings:
            for phase, (rank, manner) in product(direction.phases(every), enumerate(_MANNERS)):
                shape = _Interpolation(pivots, direction, every, phase, manner, _UNROUNDED)
                for kept in _ways_of_keeping(shape, hints.telling):
                    # The usual ways come first, and cost least.
                    bits = math.log2(len(spacings)) + 3 + rank + math.log2(1 + _PIVOTS.index(kept))
                    words = (
                        f"Interpolating {_MANNERS[manner]} from every {_ordinal(every)} "
                        f"{direction.words}, {kept.words},"
                    )
                    way = replace(shape, kept=kept, slips={})
                    yield Candidate(MethodKind.INTERPOLATION, words, bits, way, every, way.slips)
