"""Turn a formula's tree into nested functions, which run several times faster than a walk of it."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol

from flint import arb

from bassette.audit.formulas import arithmetic
from bassette.audit.formulas.arithmetic import (
    CONSTANTS,
    FUNCTIONS,
    OPERATORS,
    SERIES,
    Real,
    enclose,
)
from bassette.audit.formulas.work import Forecast, Meter
from bassette.errors import InputError
from bassette.support.expressions import Expression, Operation, Text
from bassette.table.cells import Uncomputable, Undefined

USUAL_BITS = 192
# Each takes a heading. Then `total` takes another table, and the others a row and another table.
BY_LABEL = {"printed": range(1, 4), "computed": range(1, 4), "total": range(3)}
NEIGHBOURS = {"above": -1, "below": 1}  # these may take a heading
RUNS = ("subtotal", "mean")  # and these how many entries back they reach
LOOKUPS = BY_LABEL | dict.fromkeys([*NEIGHBOURS, *RUNS], range(2))
ARITIES = {
    **{name: arity for name, (arity, _) in FUNCTIONS.items()},
    **dict.fromkeys(SERIES, range(4, 5)),
    **LOOKUPS,
}
_LONG_FRACTION_BITS = 200

BallProgram = Callable[[Mapping[str, Any]], Any]  # from the names' fractions, a ball

_ARB_METHODS = ("sqrt", "exp", "sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos", "atan")
_IRRATIONAL: dict[str, Callable[[Any], Any]] = {
    **{name: getattr(arb, name) for name in (*_ARB_METHODS, "sinh", "cosh", "tanh", "erf", "log")},
    "ln": arb.log,
    "log10": lambda x: x.log() / arb.const_log10(),
    "log2": lambda x: x.log() / arb.const_log2(),
    "radians": lambda x: x * arb.pi() / 180,
    "degrees": lambda x: x * 180 / arb.pi(),
}
_UNARY = _IRRATIONAL | {"neg": operator.neg}
_BINARY = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
}


@dataclass(frozen=True)
class Reference:
    """What a formula asks of other cells."""

    function: str  # one of LOOKUPS
    heading: str | Fraction  # or the number in a heading; empty text is the cell's own column
    row: Fraction | None  # None is the cell's own row
    table: str | Fraction | None  # a number stands for a table of the witness's own file


class OtherCells(Protocol):
    def look_up(self, reference: Reference, scope: "Scope") -> Real: ...


@dataclass(slots=True)
class Scope:
    """All that one evaluation knows."""

    names: dict[str, Fraction | None]
    meter: Meter
    cells: OtherCells | None = None


Program = Callable[[Scope], Real]
TermCounter = Callable[[Scope, Forecast], None]


def parts_of(tree: Expression) -> Iterator[Expression]:
    yield tree
    if isinstance(tree, Operation):
        for operand in tree.operands:
            yield from parts_of(operand)


def operations_in(tree: Expression) -> int:
    return sum(isinstance(part, Operation) for part in parts_of(tree))


def precision_cost() -> float:
    """How many times dearer than usual an operation is at the working precision."""
    return arithmetic.intervals.prec / USUAL_BITS


def compile_tree(tree: Expression) -> Program:
    if isinstance(tree, Fraction):
        return lambda scope: tree
    if isinstance(tree, str):
        return _name(tree)
    if isinstance(tree, Text):
        return lambda scope: tree.text
    if tree.name in SERIES:
        return _series(tree)
    operands = [compile_tree(operand) for operand in tree.operands]
    if tree.name in LOOKUPS:
        return _lookup(tree.name, operands)
    apply = OPERATORS.get(tree.name) or FUNCTIONS[tree.name][1]
    if len(operands) == 1:
        (only,) = operands
        return lambda scope: _counted(apply(only(scope)), scope)
    if len(operands) == 2:
        left, right = operands
        return lambda scope: _counted(apply(left(scope), right(scope)), scope)
    return lambda scope: _counted(apply(*(operand(scope) for operand in operands)), scope)


def _counted(result: Real, scope: Scope) -> Real:
    if type(result) is Fraction:
        bits = arithmetic.length_in_bits(result)
        if bits < _LONG_FRACTION_BITS:
            return result
        scope.meter.count_long_fraction(bits)
    return arithmetic.checked(result)


def _name(name: str) -> Program:
    def look_up(scope: Scope) -> Real:
        if name not in scope.names:
            return CONSTANTS[name]()
        value = scope.names[name]
        if value is None:
            raise InputError(f"The parameter {name} has no value.")
        return value

    return look_up


def _series(tree: Operation) -> Program:
    term, first, last = (compile_tree(tree.operands[position]) for position in (0, 2, 3))
    index, operations = str(tree.operands[1]), operations_in(tree.operands[0]) + 1
    combine, empty = SERIES[tree.name]

    def run(scope: Scope) -> Real:
        low, high = _limits(tree.name, first(scope), last(scope))
        terms, meter = max(high - low + 1, 0), scope.meter
        meter.count_terms(terms)
        inner = Scope(dict(scope.names), meter, scope.cells)
        total, work_before, cost = empty, meter.work, operations * precision_cost()
        for done, k in enumerate(range(low, high + 1), start=1):
            inner.names[index] = Fraction(k)
            total = _counted(combine(total, term(inner)), scope)
            meter.work += cost
            meter.check_pace(work_before, done, terms)
        return total

    return run


def _limits(series: str, low: Real, high: Real) -> tuple[int, int]:
    if not all(type(limit) is Fraction and limit.denominator == 1 for limit in (low, high)):
        raise Undefined(f"the limits of a {series} must be whole numbers")
    return int(low), int(high)


def term_counters(tree: Expression) -> list[TermCounter]:
    """One for each outermost series. It works out the limits, and none of the terms."""
    if not isinstance(tree, Operation):
        return []
    if tree.name not in SERIES:
        return [counter for operand in tree.operands for counter in term_counters(operand)]
    first, last = (compile_tree(limit) for limit in tree.operands[2:])
    index, operations = str(tree.operands[1]), operations_in(tree.operands[0]) + 1
    nested = term_counters(tree.operands[0])

    def count(scope: Scope, forecast: Forecast) -> None:
        try:
            low, high = _limits(tree.name, first(scope), last(scope))
        except (Uncomputable, InputError, arithmetic.Imprecise, arithmetic.TooLarge):
            return  # the audit itself will say why, or has yet to fit a parameter
        forecast.add(max(high - low + 1, 0), operations)
        inner = Scope(dict(scope.names), scope.meter, scope.cells)
        for k in range(low, high + 1) if nested else ():
            inner.names[index] = Fraction(k)
            for counter in nested:
                counter(inner, forecast)

    return [count]


def _lookup(function: str, operands: list[Program]) -> Program:
    def run(scope: Scope) -> Real:
        if scope.cells is None:
            raise InputError(f"{function}() has a meaning only in the audit of a table.")
        values: list[Any] = [operand(scope) for operand in operands]
        if not all(isinstance(value, str | Fraction) for value in values):
            raise Uncomputable(f"{function}() is given a number that is not exact")
        values = values or [""]
        if function == "total":
            values.insert(1, None)
        values += [None, None]
        heading, row, table = values[:3]
        return scope.cells.look_up(Reference(function, heading, row, table), scope)

    return run


def ball_program(tree: Expression) -> BallProgram | None:
    """A quick way for a formula that is irrational anyway: Arb's balls, and no fractions.

    It is as rigorous as the general way, to which it leaves every cell that it can't settle.
    None if the formula may be rational, or has a step that needs exact numbers.
    """
    operations = [part for part in parts_of(tree) if isinstance(part, Operation)]
    if not any(part.name in _IRRATIONAL for part in operations):
        return None
    if all(part.name in (_UNARY if len(part.operands) == 1 else _BINARY) for part in operations):
        return _in_balls(tree)
    return None


def _in_balls(tree: Expression) -> BallProgram:
    if isinstance(tree, Fraction):
        return lambda names: enclose(tree)
    if isinstance(tree, str):
        return lambda names: enclose(names[tree]) if tree in names else CONSTANTS[tree]()
    if len(tree.operands) == 1:
        function, operand = _UNARY[tree.name], _in_balls(tree.operands[0])
        return lambda names: function(operand(names))
    operation, (left, right) = _BINARY[tree.name], map(_in_balls, tree.operands)
    return lambda names: operation(left(names), right(names))
