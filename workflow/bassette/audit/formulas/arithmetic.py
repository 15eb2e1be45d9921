"""Arithmetic that stays exact while it can, and otherwise encloses the truth in one of Arb's balls."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import arb, ctx

from bassette.support.exact import from_lowest_terms
from bassette.table.cells import Undefined

Real = Any  # a Fraction, or a ball

# Python won't print an integer of more than 4,300 digits, so exactness ends a little before.
MAX_EXACT_BITS = 13_000
MAX_MAGNITUDE_BITS = 1_000_000
MAX_FACTORIAL = 20_000
_MAX_WHOLE_EXPONENT = 10**15
_MOST_PLACES = 1000
_MAX_BINOMIAL_BITS = MAX_MAGNITUDE_BITS // 4
_LARGEST, _SMALLEST = arb((1, MAX_MAGNITUDE_BITS)), arb((1, -MAX_MAGNITUDE_BITS))
_LARGEST_EXPONENT, _LARGEST_FOR_ERFC, _LARGEST_ANGLE = (arb(2**bits) for bits in (20, 10, 200))
_NOUGHT = arb(0)
_NO_WIDTH = Fraction(1, 2**1000)
_ZERO, _HALF, _ONE = Fraction(0), Fraction(1, 2), Fraction(1)

# Its `prec` is the working precision, in bits.
intervals = ctx


class TooLarge(Exception):
    """A number is past what any table prints."""


class Imprecise(Exception):
    """The working precision doesn't decide this step."""


def enclose(x: Real) -> Any:
    if type(x) is not Fraction:
        return x
    above, below = x.as_integer_ratio()
    return arb(above) if below == 1 else arb(above) / below


def length_in_bits(x: Fraction) -> int:
    above, below = x.as_integer_ratio()
    return max(above.bit_length(), below.bit_length())


def checked(x: Real) -> Real:
    if type(x) is Fraction:
        if length_in_bits(x) <= MAX_EXACT_BITS:
            return x
        x = enclose(x)
    size = abs(x)
    if _SMALLEST < size < _LARGEST:
        return x
    if not x.is_finite():
        raise Imprecise
    if size > _LARGEST or (size < _SMALLEST and size > 0):
        raise TooLarge
    return x


def exactly(point: Any) -> Fraction:
    """A ball of no width, as a fraction."""
    mantissa, exponent = point.man_exp()
    mantissa, exponent = int(mantissa), int(exponent)
    if abs(exponent) > 2 * MAX_MAGNITUDE_BITS:
        raise TooLarge
    if exponent >= 0:
        return from_lowest_terms(mantissa << exponent, 1)
    return from_lowest_terms(mantissa, 1 << -exponent)  # Arb keeps its mantissas odd


def ends(x: Real) -> tuple[Fraction, Fraction]:
    if type(x) is Fraction:
        return x, x
    if not x.is_finite():
        raise Imprecise
    middle, radius = exactly(x.mid()), exactly(x.rad())
    return middle - radius, middle + radius


def _binary(
    apply: Callable[[Any, Any], Any], keeps_wholes: bool = True
) -> Callable[[Real, Real], Real]:
    def either_way(x: Real, y: Real) -> Real:
        if type(x) is not Fraction or type(y) is not Fraction:
            return apply(enclose(x), enclose(y))
        (a, b), (c, d) = x.as_integer_ratio(), y.as_integer_ratio()
        # Whole numbers need no reducing, which is most of a fraction's cost.
        return from_lowest_terms(apply(a, c), 1) if b == d == 1 and keeps_wholes else apply(x, y)

    return either_way


add, subtract, multiply = map(_binary, (operator.add, operator.sub, operator.mul))
_quotient = _binary(operator.truediv, keeps_wholes=False)


def _divide(x: Real, y: Real) -> Real:
    if y == 0:
        raise Undefined("the formula divides by zero")
    return _quotient(x, y)


def _not_negative(x: Real) -> Any:
    """Clipped, since a ball around zero sticks out."""
    x = enclose(x)
    if x < 0:
        raise Undefined("the formula takes a root of a negative number")
    return x if x > 0 else checked(x).nonnegative_part()


def _whole_power(x: Real, exponent: int) -> Real:
    if type(x) is Fraction:
        if x.denominator == 1 and abs(x.numerator) <= 1:
            return x ** (exponent and 2 + exponent % 2)
        if abs(exponent) * (length_in_bits(x) - 1) <= MAX_EXACT_BITS:
            return x**exponent
    if abs(exponent) > _MAX_WHOLE_EXPONENT:
        raise TooLarge
    x = enclose(x)
    if exponent > 0 and x.contains(0):
        # Arb has no power of a ball around zero.
        return arb(0, (x.abs_upper() ** exponent).upper())
    return x**exponent


def _power(x: Real, y: Real) -> Real:
    if x == 0 and y != 0:
        return _ZERO if y > 0 else _divide(_ONE, x)
    if type(y) is Fraction and y.denominator == 1:
        return _whole_power(x, y.numerator)
    base = _not_negative(x)
    if not base > 0 and y > 0:
        return arb(0).union(enclose(_power(base.upper(), y)))
    return _exp(multiply(y, _log(base)))


def _root(x: Real, degree: Real) -> Real:
    odd = type(degree) is Fraction and degree % 2 == 1
    if odd and x < 0:
        return -_power(-x, _divide(_ONE, degree))
    return _power(x, _divide(_ONE, degree))


def _moderate(x: Real, largest: Any) -> Any:
    x = enclose(x)
    if abs(x) > largest:
        raise TooLarge
    return x


def _exp(x: Real) -> Real:
    return _moderate(x, _LARGEST_EXPONENT).exp()


def _log(x: Real, base: Real = None) -> Real:
    if base is not None:
        return _divide(_log(x), _log(base))
    x = enclose(x)
    if x <= _NOUGHT:
        raise Undefined("the formula takes the logarithm of a number that isn't positive")
    return x.log()


def _asin(x: Real, name: str = "asin") -> Real:
    x = enclose(x)
    if abs(x) > 1:
        raise Undefined(f"the formula takes {name} beyond 1")
    if abs(x) < 1:
        return x.asin()
    # A ball around 1 sticks out of the domain, so go by its ends.
    low, high = checked(x).lower().max(arb(-1)), x.upper().min(arb(1))
    return low.mid().asin().union(high.mid().asin())


def _whole(x: Real, name: str) -> int:
    if type(x) is not Fraction or x.denominator != 1 or x < 0:
        raise Undefined(f"{name} needs whole numbers, not below zero")
    return x.numerator


def _factorial(x: Real) -> Real:
    if _whole(x, "factorial") > MAX_FACTORIAL:
        raise TooLarge
    return Fraction(math.factorial(x.numerator))


def _binomial(n: Real, k: Real) -> Real:
    if type(k) is Fraction and k.denominator == 1 and k < 0:
        return _ZERO
    n, k = _whole(n, "binomial"), _whole(k, "binomial")
    if min(k, n - k) * n.bit_length() > _MAX_BINOMIAL_BITS:
        raise TooLarge
    return Fraction(math.comb(n, k))


def _floor(x: Real) -> Real:
    if type(x) is not Fraction and (whole := x.floor().unique_fmpz()) is not None:
        return Fraction(int(whole))
    low, high = ends(x)
    # A ball this narrow around a whole number is taken to be that number.
    if math.floor(low) != math.floor(high) and high - low > _NO_WIDTH:
        raise Imprecise
    return Fraction(math.floor(high))


def _to_places(added: Fraction) -> Callable[..., Real]:
    """Cuts the size short after `added` of a last place is put on."""

    def cut(x: Real, places: Real = _ZERO) -> Real:
        if type(places) is not Fraction or places.denominator != 1:
            raise Undefined("round and trunc need a whole number of places")
        if abs(places) > _MOST_PLACES:
            raise TooLarge
        scale = Fraction(10) ** places.numerator
        size = _floor(add(multiply(abs(x), scale), added)) / scale
        return -size if x < 0 else size

    return cut


def _maximum(x: Real, y: Real) -> Real:
    if type(x) is Fraction and type(y) is Fraction:
        return max(x, y)
    if enclose(x) > enclose(y):
        return x
    return y if enclose(y) > enclose(x) else enclose(x).max(enclose(y))


def _by_arb(name: str, largest: Any = _LARGEST) -> Callable[[Real], Real]:
    method = getattr(arb, name)
    return lambda x: method(_moderate(x, largest))


_UNARY, _ONE_OR_TWO, _BINARY, _SEVERAL = range(1, 2), range(1, 3), range(2, 3), range(2, 50)
_TRIGONOMETRIC = ("sin", "cos", "tan", "cot", "sec", "csc")

OPERATORS: dict[str, Callable[..., Real]] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": _divide,
    "**": _power,
    "%": lambda x, y: subtract(x, multiply(y, _floor(_divide(x, y)))),
    "neg": operator.neg,
}
FUNCTIONS: dict[str, tuple[range, Callable[..., Real]]] = {
    "sqrt": (_UNARY, lambda x: _not_negative(x).sqrt()),
    "cbrt": (_UNARY, lambda x: _root(x, Fraction(3))),
    "root": (_BINARY, _root),
    "exp": (_UNARY, _exp),
    "log": (_ONE_OR_TWO, _log),
    "ln": (_UNARY, _log),
    "log10": (_UNARY, lambda x: _log(x) / arb.const_log10()),
    "log2": (_UNARY, lambda x: _log(x) / arb.const_log2()),
    **{name: (_UNARY, _by_arb(name, _LARGEST_ANGLE)) for name in _TRIGONOMETRIC},
    "asin": (_UNARY, _asin),
    "acos": (_UNARY, lambda x: arb.pi() / 2 - _asin(x, "acos")),
    "atan": (_UNARY, _by_arb("atan")),
    **{
        name: (_UNARY, _by_arb(name, _LARGEST_EXPONENT)) for name in ("sinh", "cosh", "tanh", "erf")
    },
    "erfc": (_UNARY, _by_arb("erfc", _LARGEST_FOR_ERFC)),
    "radians": (_UNARY, lambda x: enclose(x) * arb.pi() / 180),
    "degrees": (_UNARY, lambda x: enclose(x) * 180 / arb.pi()),
    "factorial": (_UNARY, _factorial),
    "binomial": (_BINARY, _binomial),
    "comb": (_BINARY, _binomial),
    "abs": (_UNARY, abs),
    "floor": (_UNARY, _floor),
    "ceil": (_UNARY, lambda x: -_floor(-x)),
    "round": (_ONE_OR_TWO, _to_places(_HALF)),
    "trunc": (_ONE_OR_TWO, _to_places(_ZERO)),
    "max": (_SEVERAL, lambda *xs: reduce(_maximum, xs)),
    "min": (_SEVERAL, lambda *xs: -reduce(_maximum, (-x for x in xs))),
}
CONSTANTS: dict[str, Callable[[], Real]] = {"pi": arb.pi, "e": arb.const_e}
SERIES = {"sum": (add, _ZERO), "product": (multiply, _ONE)}
