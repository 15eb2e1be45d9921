"""Prove two expressions equal with SymPy, within a limit on its work."""

import operator
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any

import sympy
from sympy import Expr

from bassette.claims.parsing import SERIES, least_whole
from bassette.support.expressions import Expression

# Calls are counted rather than seconds, so that a verdict doesn't depend on the machine's speed.
MAX_CALLS = 5_000_000
_LARGEST_POWER = 10_000
_LONGEST_DIFFERENCE_SHOWN = 200
_SAME_IN_SYMPY = (
    *("sqrt", "exp", "log", "sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos", "atan"),
    *("sinh", "cosh", "tanh", "erf", "erfc", "factorial", "binomial", "floor"),
)
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(sympy, name) for name in _SAME_IN_SYMPY},
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "%": sympy.Mod,
    "neg": operator.neg,
    "cbrt": lambda x: sympy.real_root(x, 3),
    "root": sympy.real_root,
    "ln": sympy.log,
    "log10": lambda x: sympy.log(x, 10),
    "log2": lambda x: sympy.log(x, 2),
    "radians": lambda x: x * sympy.pi / 180,
    "degrees": lambda x: x * 180 / sympy.pi,
    "comb": sympy.binomial,
    "abs": sympy.Abs,
    "ceil": sympy.ceiling,
    "max": sympy.Max,
    "min": sympy.Min,
}
_CONSTANTS = {"pi": sympy.pi, "e": sympy.E}


class _GiveUp(BaseException):
    """Not an Exception, so that SymPy's own handlers let it through."""


@contextmanager
def _attempt() -> Iterator[None]:
    """Leave the block quietly if SymPy can't do the work, or can't within MAX_CALLS."""
    calls = 0

    def count(frame: object, event: str, argument: object) -> None:
        nonlocal calls
        calls += 1
        if calls > MAX_CALLS:
            raise _GiveUp

    tracer = sys.gettrace()
    # SymPy has no one exception for what it can't do, and any of them means only "no proof".
    with suppress(_GiveUp, Exception):
        sys.settrace(count)
        try:
            yield
        finally:
            sys.settrace(tracer)


def _symbolic(tree: Expression, names: Mapping[str, Expr]) -> Expr:
    if isinstance(tree, Fraction):
        return sympy.Rational(tree.numerator, tree.denominator)
    if isinstance(tree, str):
        return names[tree]
    if tree.name in SERIES:
        term, name, *limits = tree.operands
        first, last = (_symbolic(limit, names) for limit in limits)
        # SymPy negates a series that runs backwards, where a formula has an empty one.
        if not sympy.expand(last - first + 1).is_nonnegative:
            raise _GiveUp
        index = sympy.Dummy(integer=True, nonnegative=first.is_nonnegative or None)
        series = sympy.Sum if tree.name == "sum" else sympy.Product
        return series(_symbolic(term, {**names, str(name): index}), (index, first, last))
    operands = [_symbolic(operand, names) for operand in tree.operands]
    huge = tree.name == "**" and operands[1].is_Rational and abs(operands[1]) > _LARGEST_POWER
    if huge or tree.name not in _FUNCTIONS:
        raise _GiveUp
    return _FUNCTIONS[tree.name](*operands)


def _symbol(name: str, kind: str, shift: bool) -> Expr:
    """With `shift`, a whole symbol counts from its start, which SymPy can't otherwise be told."""
    least = least_whole(kind)
    if least is None:
        return sympy.Symbol(name, **{kind: True})
    if shift and least not in (0, 1):
        return sympy.Symbol(name, integer=True, nonnegative=True) + least
    if least > 0:
        return sympy.Symbol(name, integer=True, positive=True)
    return sympy.Symbol(name, integer=True, nonnegative=least == 0 or None)


def _sides(
    left: Expression, right: Expression, kinds: Mapping[str, str], shift: bool
) -> list[Expr]:
    names = _CONSTANTS | {name: _symbol(name, kind, shift) for name, kind in kinds.items()}
    return [_symbolic(side, names).doit() for side in (left, right)]


def _vanishes(gap: Expr) -> bool:
    ways = (sympy.cancel, sympy.simplify, lambda x: sympy.simplify(sympy.expand(x, func=True)))
    return any(way(gap) == 0 for way in ways)


def _has_no_value(sides: list[Expr], condition: Any) -> bool:
    """Whether the condition picks one value of a symbol, at which a side divides by zero."""
    if not (isinstance(condition, sympy.Eq) and condition.lhs.is_Symbol):
        return False
    return any(side.subs(*condition.args).has(sympy.zoo, sympy.nan) for side in sides)


def proves(left: Expression, right: Expression, kinds: Mapping[str, str]) -> bool:
    """False says only that no proof was found. `kinds` says what each symbol stands for."""
    with _attempt():
        sides = _sides(left, right, kinds, shift=True)
        gap = sympy.piecewise_fold(sides[0] - sides[1])
        if isinstance(gap, sympy.Piecewise):
            return all(_has_no_value(sides, when) or _vanishes(piece) for piece, when in gap.args)
        return _vanishes(gap)
    return False


def difference(left: Expression, right: Expression, kinds: Mapping[str, str]) -> str:
    """The left less the right, if that has a short closed form, and otherwise nothing."""
    with _attempt():
        gap = sympy.factor(operator.sub(*_sides(left, right, kinds, shift=False)))
        closed = gap != 0 and not gap.has(sympy.Sum, sympy.Product, sympy.Piecewise)
        if closed and len(str(gap)) <= _LONGEST_DIFFERENCE_SHOWN:
            return str(gap)
    return ""
