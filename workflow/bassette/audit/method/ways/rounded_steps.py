"""A step of the formula rounded or cut short, as when a five-place sine is multiplied out."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from bassette.audit.formulas.arithmetic import CONSTANTS, FUNCTIONS
from bassette.audit.formulas.formula import free_names
from bassette.audit.formulas.program import LOOKUPS, parts_of
from bassette.audit.method.candidate import Candidate, ColumnGroup, Hints, Result, counted
from bassette.audit.method.rounding import spread, steps_above
from bassette.support.expressions import Expression, Operation, Text, replaced, write
from bassette.table.cells import Cell
from bassette.table.terms import MethodKind

_MOST_STEPS = 24
_SPARE_PLACES, _MOST_PLACES = 3, 40  # beyond the table's own figures, and in all
_CELLS_SAMPLED = 20
_CUTS = {"round": "rounded to", "trunc": "cut short at"}
# Rounding these changes nothing that rounding their operand wouldn't.
_IDLE = ("neg", "abs", "floor", "ceil", "max", "min", *LOOKUPS, *_CUTS)
_FROM_TABLES = set(FUNCTIONS) - {*_IDLE, "radians", "degrees", "factorial", "binomial", "comb"}
_ONE = Fraction(1)
_JUST_UNDER_ONE = 1 - Fraction(1, 10**60)
_LEAST_FIGURES = 2
_PLACE, _SIXTIETH, _FIGURE = "place", "sexagesimal place", "significant figure"


class _Length(NamedTuple):
    """How much of a step was kept."""

    kept: int
    noun: str

    @property
    def scale(self) -> Fraction:
        return Fraction((60 if self.noun == _SIXTIETH else 10) ** self.kept)

    def applied(self, cut: str, step: Expression) -> Expression:
        if self.noun != _FIGURE:
            return Operation(
                "/", (Operation(cut, (Operation("*", (step, self.scale)),)), self.scale)
            )
        power = Operation("floor", (Operation("log10", (Operation("abs", (step,)),)),))
        return Operation(cut, (step, Operation("-", (Fraction(self.kept - 1), power))))


def _reciprocal_forms(tree: Expression) -> Iterator[tuple[Expression, Expression]]:
    """A negative power was found by a division, before or after. Each tree, and its new step."""
    for part in dict.fromkeys(parts_of(tree)):
        match part:
            case Operation("**", (base, Operation("neg", (exponent,)))):
                power, reciprocal = Operation("**", (base, exponent)), Operation("/", (_ONE, base))
                for form, step in (
                    (Operation("/", (_ONE, power)), power),
                    (Operation("**", (reciprocal, exponent)), reciprocal),
                ):
                    change: dict[Expression, Expression] = {part: form}
                    yield replaced(tree, change.get), step


def _choices(tree: Expression, fixed: set[str]) -> Iterator[tuple[Expression, list[Expression]]]:
    """Each form of the formula, with the steps of it that are rounded alike."""
    steps = [
        part
        for part in dict.fromkeys(parts_of(tree))
        if isinstance(part, Operation) and not isinstance(part, Text) and part.name not in _IDLE
        if free_names(part) - fixed or any(p.name in LOOKUPS for p in _operations(part))
    ]
    # Of steps that do equally well, the one looked up in a table is the likeliest.
    steps.sort(key=lambda step: step.name not in _FROM_TABLES)
    for step in steps[:_MOST_STEPS]:
        yield tree, [step]
    looked_up: list[Expression] = [step for step in steps if step.name in _FROM_TABLES]
    if len(looked_up) > 1:
        yield tree, looked_up
    for form, part in _reciprocal_forms(tree):
        yield form, [part]


def _operations(tree: Expression) -> Iterator[Operation]:
    return (part for part in parts_of(tree) if isinstance(part, Operation))


def _cut_in(
    tree: Expression, steps: list[Expression], cut: str, length: _Length, times: Fraction = _ONE
) -> Expression:
    def change(part: Expression) -> Expression | None:
        if not isinstance(part, Operation) or part not in steps:
            return None
        inner = Operation(part.name, tuple(replaced(one, change) for one in part.operands))
        return length.applied(cut, inner if times == 1 else Operation("*", (inner, times)))

    return replaced(tree, change)


def _halves_either_way(up: Result, down: Result) -> Result:
    """An author may send an exact half up or down, and has made no slip."""

    def result(cell: Cell) -> Fraction | None:
        if not (cell.number and cell.step and cell.value and cell.value.exact):
            return up(cell)
        for way in (up, down):
            value = way(cell)
            if value is not None and abs(steps_above(cell.number.value, value, cell.step)) < 1:
                return value
        return up(cell)

    return result


def _lengths(group: ColumnGroup) -> Iterator[_Length]:
    """Each that could matter at this table's precision."""
    finest = 1
    for cell in spread(group.cells, _CELLS_SAMPLED):
        assert cell.value and cell.step
        finest = max(finest, int(max(abs(cell.value.number), _ONE) / cell.step))
    for noun, base, least in ((_SIXTIETH, 60, 1), (_PLACE, 10, 0), (_FIGURE, 10, _LEAST_FIGURES)):
        most = min(math.ceil(math.log(finest, base)) + _SPARE_PLACES, _MOST_PLACES)
        if base in (10, group.base):
            yield from (_Length(kept, noun) for kept in range(least, most + 1))


def _manner(steps: list[Expression], whole: Expression, cut: str, length: _Length) -> str:
    kept = f"{_CUTS[cut]} {counted(*length)}"
    if steps == [whole]:
        return f"Rounding twice, with the result first {kept},"
    return f"Computing with {' and '.join(map(write, steps))} {kept}"


def rounded_steps(group: ColumnGroup, hints: Hints) -> Iterator[Candidate]:
    """Once cutting a step short is idle, it is not tried to more places."""
    if group.formula is None:
        return
    whole = group.formula.tree
    choices = list(_choices(whole, {*CONSTANTS, *group.formula.parameters}))
    lengths = list(_lengths(group))
    finest = min(cell.step for cell in group.cells[:_CELLS_SAMPLED] if cell.step)
    for tree, steps in choices:
        exhausted = set()  # nouns
        for length in lengths:
            # The result itself, rounded no finer than it is printed, is the direct way.
            is_direct = steps == [whole] and length.noun != _FIGURE and length.scale * finest <= 1
            if length.noun in exhausted or is_direct:
                continue
            places = None if length.noun == _FIGURE else length.kept
            bits = math.log2(len(choices) * len(lengths) * len(_CUTS))
            for cut in _CUTS:
                result = group.by_tree(_cut_in(tree, steps, cut, length))
                if cut == "round":
                    down = group.by_tree(_cut_in(tree, steps, cut, length, _JUST_UNDER_ONE))
                    result = _halves_either_way(result, down)
                manner = _manner(steps, whole, cut, length)
                yield Candidate(MethodKind.ROUNDED_STEP, manner, bits, result, places)
                if cut == "trunc" and hints.is_idle(result):
                    exhausted.add(length.noun)
