"""The roundest way to write a constant that is known only so well, and what that costs in bits."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from bassette.support.expressions import Expression, Operation, replaced, write

# For each way of writing, beside the bits of its digits.
_BITS_FOR_NOUGHT, _BITS_FOR_ONE, _BITS_FOR_A_MINUS = 0.5, 1.0, 1.0
_BITS_FOR_A_FRACTION, _BITS_FOR_A_RECIPROCAL, _BITS_FOR_PI = 1.0, 4.0, 4.0
_WITH_PI = 1.5  # times its bits, does a factor of π cost: any long decimal is near some multiple
_SIMPLE = 100_000  # at most, the product of a fraction's terms
_FAMILIAR, _BITS_FOR_A_STRANGE_ONE = 1000, 3.0  # beyond that product, a person writes a decimal
_MOST_SIXTIETHS = 6
_FINEST = 1e-15  # of its value, that a float can tell
_BLUR, _LONGEST_DIVISOR = 1e-13, 10**6  # of a quotient of cells and labels
_OVER_PI = Operation("/", (Fraction(1), "pi"))


class Constant(NamedTuple):
    bits: float
    value: float
    tree: Expression

    @property
    def text(self) -> str:
        return write(self.tree)


class _Way(NamedTuple):
    """To write a constant. Trees are slow to make, and only the shortest way's is wanted."""

    bits: float
    value: float
    tree: Callable[[], Expression]


def bits_of_whole(number: float) -> float:
    """Its digits, and how many there are."""
    digits = math.log2(max(1, abs(number)))
    return 1 + digits + math.log2(1 + digits)


def _decimal(low: float, high: float) -> _Way:
    """With the fewest figures, between two positive numbers."""
    middle = (low + high) / 2
    enough = max(0, math.ceil(math.log10(high / max(high - low, _FINEST * high))))
    text = f"{middle:.{enough}e}"
    for places in range(enough - 1, -1, -1):
        if not low <= float(shorter := f"{middle:.{places}e}") <= high:
            break
        text = shorter
    figures, power = text.replace(".", "").split("e")
    point = min(abs(int(power)), abs(int(power) - len(figures) + 1))  # from the nearer end
    bits = bits_of_whole(int(figures)) + bits_of_whole(1 + point)
    return _Way(bits, float(text), lambda: Fraction(text))


def _quotient(above: int, below: int) -> Expression:
    if 100 % below:
        return Operation("/", (Fraction(above), Fraction(below)))
    return Fraction(above, below)


def _simple_fraction(low: float, high: float) -> Iterator[_Way]:
    """By continued fractions, which are given up as soon as their terms are too long."""
    above, below, last_above, last_below = 1, 0, 0, 1
    while above * below <= _SIMPLE:
        whole, is_found = math.ceil(low), math.ceil(low) <= high
        whole -= not is_found
        above, last_above = whole * above + last_above, above
        below, last_below = whole * below + last_below, below
        if is_found and below > 1 and above * below <= _SIMPLE:
            bits = _BITS_FOR_A_FRACTION + bits_of_whole(above) + bits_of_whole(below)
            bits += _BITS_FOR_A_STRANGE_ONE * (above > 1 and above * below > _FAMILIAR)
            yield _Way(bits, above / below, partial(_quotient, above, below))
        if is_found:
            return
        low, high = 1 / (high - whole), 1 / (low - whole)


def _rationals(low: float, high: float) -> Iterator[_Way]:
    yield _Way(_BITS_FOR_ONE, 1.0, lambda: Fraction(1)) if low <= 1 <= high else _decimal(low, high)
    yield from _simple_fraction(low, high)
    if high < 1:
        bits, value, tree = _decimal(1 / high, 1 / low)
        yield _Way(
            bits + _BITS_FOR_A_RECIPROCAL, 1 / value, lambda: Operation("/", (Fraction(1), tree()))
        )


def _multiple(factor: _Way, of: Expression) -> Expression:
    return times(factor.tree(), of)


def _with_pi(low: float, high: float) -> Iterator[_Way]:
    for way in _rationals(low / math.pi, high / math.pi):
        bits = _WITH_PI * way.bits + _BITS_FOR_PI
        yield _Way(bits, way.value * math.pi, partial(_multiple, way, "pi"))
    way = _decimal(low * math.pi, high * math.pi)
    bits = _WITH_PI * way.bits + _BITS_FOR_PI + 1
    yield _Way(bits, way.value / math.pi, partial(_multiple, way, _OVER_PI))


def _sum_of_sixtieths(parts: int, places: int) -> Expression:
    tree: Expression = Fraction(parts // 60**places)
    for place in range(1, places + 1):
        part = Fraction(parts // 60 ** (places - place) % 60)
        tree = plus(tree, Operation("/", (part, Fraction(60**place))) if part else part)
    return tree


def _in_sixtieths(low: float, high: float) -> Iterator[_Way]:
    for places in range(1, _MOST_SIXTIETHS + 1):
        parts = round((low + high) / 2 * 60**places)
        if low <= parts / 60**places <= high:
            bits = (
                bits_of_whole(places) + bits_of_whole(parts // 60**places) + places * math.log2(60)
            )
            yield _Way(bits, parts / 60**places, partial(_sum_of_sixtieths, parts, places))
            return


@lru_cache(maxsize=256)  # a fit asks again once it has been forecast
def roundest(
    value: float, tolerance: float, in_sixties: bool = False, with_pi: bool = True
) -> Constant:
    """The constant within `tolerance` of `value` that is shortest to write.

    >>> [roundest(x, 1e-4).text for x in (69.20003, 0.66667, 6.2832, -0.5)]
    ['69.2', '2/3', '2*pi', '-0.5']
    """
    size = abs(value)
    if size <= tolerance or size < 1e-150:
        return Constant(_BITS_FOR_NOUGHT, 0.0, Fraction(0))
    tolerance = min(max(tolerance, _FINEST * size), 0.999 * size)
    low, high = size - tolerance, size + tolerance
    ways = [*_rationals(low, high)]
    if with_pi and min(way.bits for way in ways) > _WITH_PI * _BITS_FOR_ONE + _BITS_FOR_PI:
        ways += _with_pi(low, high)
    ways += _in_sixtieths(low, high) if in_sixties else ()
    best = min(ways, key=attrgetter("bits"))
    if value > 0:
        return Constant(best.bits, best.value, best.tree())
    return Constant(best.bits + _BITS_FOR_A_MINUS, -best.value, Operation("neg", (best.tree(),)))


def exactly(value: float, in_sixties: bool) -> Constant:
    """Of a fraction that only floats have blurred.

    >>> [exactly(x, False).text for x in (0.3048, 39.371 / 36)]
    ['0.3048', '39371/36000']
    """
    short = roundest(value, _BLUR * abs(value), in_sixties, with_pi=False)
    above, below = Fraction(abs(value)).limit_denominator(_LONGEST_DIVISOR).as_integer_ratio()
    bits = _BITS_FOR_A_FRACTION + bits_of_whole(above) + bits_of_whole(below)
    if abs(above / below - abs(value)) > _BLUR * abs(value) or bits >= short.bits:
        return short
    tree = _quotient(above, below)
    return Constant(bits, value, tree if value > 0 else _negated(tree))


def _operands(tree: Expression, name: str) -> tuple[Expression, ...]:
    return tree.operands if isinstance(tree, Operation) and tree.name == name else ()


def _negated(tree: Expression) -> Expression:
    """With the sign on its first factor, where it needs no brackets."""
    if inner := _operands(tree, "neg"):
        return inner[0]
    if isinstance(tree, Operation) and tree.name in ("*", "/"):
        return Operation(tree.name, (_negated(tree.operands[0]), tree.operands[1]))
    return Operation("neg", (tree,))


def _is_negative(tree: Expression) -> bool:
    factors = _operands(tree, "*") or _operands(tree, "/")
    return _is_negative(factors[0]) if factors else bool(_operands(tree, "neg"))


def times(left: Expression, right: Expression) -> Expression:
    """As a person would write it: `2*row/3`, and `9000/row`."""
    if left == 0 or right == 0:
        return Fraction(0)
    if left == 1 or right == 1:
        return right if left == 1 else left
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return left * right
    if _is_negative(left):
        return _negated(times(_negated(left), right))
    if _is_negative(right):
        return _negated(times(left, _negated(right)))
    if parts := _operands(left, "/"):
        return Operation("/", (times(parts[0], right), parts[1]))
    if (parts := _operands(right, "/")) and parts[1] == left:
        return parts[0]
    if isinstance(right, Operation) and right.name in ("*", "/"):
        return Operation(right.name, (times(left, right.operands[0]), right.operands[1]))
    return Operation("*", (left, right))


def plus(left: Expression, right: Expression) -> Expression:
    """As a person would write it: `row - 32`, and `10 - log10(row)`."""
    if left == 0 or right == 0:
        return right if left == 0 else left
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return left + right
    if _is_negative(right):
        return Operation("-", (left, _negated(right)))
    if _is_negative(left):
        return Operation("-", (right, _negated(left)))
    return Operation("+", (left, right))


def with_constants(tree: Expression, constants: dict[str, Expression]) -> Expression:
    """The tree with these in place of their names, and without needless noughts, ones and signs."""

    def change(part: Expression) -> Expression | None:
        if isinstance(part, str):
            return constants.get(part)
        if not isinstance(part, Operation) or part.name not in ("+", "-", "*", "/", "**", "neg"):
            return None
        operands = [replaced(operand, change) for operand in part.operands]
        if part.name == "neg":
            return _negated(operands[0])
        left, right = operands
        if part.name == "**":
            return left if right == 1 else Operation("**", (left, right))
        if part.name == "/":
            is_percentage = isinstance(left, Fraction) and right == 100
            return Fraction(str(left)) / 100 if is_percentage else Operation("/", (left, right))
        if part.name == "-":
            return plus(left, _negated(right)) if right != 0 else left
        return plus(left, right) if part.name == "+" else times(left, right)

    return replaced(tree, change)
