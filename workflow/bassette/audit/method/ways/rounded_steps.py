"""A step of the formula rounded or cut short, as when a five-place sine is multiplied out."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from bassette.audit.formulas.arithmetic import CONSTANTS, FUNCTIONS
from bassette.audit.formulas.formula import free_names
from bassette.audit.formulas.program import LOOKUPS, parts_of
from bassette.audit.method.candidate import Candidate, ColumnGroup, Hints, counted
from bassette.audit.method.rounding import spread
from bassette.support.expressions import Expression, Operation, Text, replaced, write
from bassette.table.terms import MethodKind

_MOST_STEPS = 24
_SPARE_PLACES, _MOST_PLACES = 3, 40  # beyond the table's own figures, and in all
_CELLS_SAMPLED = 20
_CUTS = {"round": "rounded to", "trunc": "cut short at"}
# Rounding these changes nothing that rounding their operand wouldn't.
_IDLE = ("neg", "abs", "floor", "ceil", "max", "min", *LOOKUPS, *_CUTS)
_FROM_TABLES = set(FUNCTIONS) - {*_IDLE, "radians", "degrees", "factorial", "binomial", "comb"}
_ONE = Fraction(1)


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


def _cutting(
    steps: list[Expression], cut: str, scale: Fraction
) -> Callable[..., Expression | None]:
    def change(part: Expression) -> Expression | None:
        if not isinstance(part, Operation) or part not in steps:
            return None
        inner = Operation(part.name, tuple(replaced(one, change) for one in part.operands))
        return Operation("/", (Operation(cut, (Operation("*", (inner, scale)),)), scale))

    return change


def _scales(group: ColumnGroup) -> Iterator[tuple[int, int]]:
    """Each base and number of places that could matter at this table's precision."""
    finest = 1
    for cell in spread(group.cells, _CELLS_SAMPLED):
        assert cell.value and cell.step
        finest = max(finest, int(max(abs(cell.value.number), _ONE) / cell.step))
    for base in dict.fromkeys((group.base, 10)):
        most = min(math.ceil(math.log(finest, base)) + _SPARE_PLACES, _MOST_PLACES)
        yield from ((base, places) for places in range(0 if base == 10 else 1, most + 1))


def _manner(steps: list[Expression], whole: Expression, cut: str, base: int, places: int) -> str:
    kept = f"{_CUTS[cut]} {counted(places, 'place' if base == 10 else 'sexagesimal place')}"
    if steps == [whole]:
        return f"Rounding twice, with the result first {kept},"
    return f"Computing with {' and '.join(map(write, steps))} {kept}"


def rounded_steps(group: ColumnGroup, hints: Hints) -> Iterator[Candidate]:
    """Once cutting a step short is idle, it is not tried to more places."""
    if group.formula is None:
        return
    whole = group.formula.tree
    choices = list(_choices(whole, {*CONSTANTS, *group.formula.parameters}))
    scales = list(_scales(group))
    finest = min(cell.step for cell in group.cells[:_CELLS_SAMPLED] if cell.step)
    bits = math.log2(max(len(choices) * len(scales) * len(_CUTS), 1))
    for tree, steps in choices:
        exhausted = set()  # bases
        for base, places in scales:
            scale = Fraction(base**places)
            # The result itself, rounded no finer than it is printed, is the direct way.
            if base in exhausted or (steps == [whole] and scale * finest <= 1):
                continue
            for cut in _CUTS:
                result = group.by_tree(replaced(tree, _cutting(steps, cut, scale)))
                manner = _manner(steps, whole, cut, base, places)
                yield Candidate(MethodKind.ROUNDED_STEP, manner, bits, result, places)
                if cut == "trunc" and hints.is_idle(result):
                    exhausted.add(base)
