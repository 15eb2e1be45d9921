"""Readings as SymPy expressions, and the general formulas that follow from the rules."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import comb, factorial, prod
from typing import Any

import sympy
from sympy import Expr

from bassette.errors import InputError, quoted
from bassette.games.bassette import Bassette
from bassette.games.pharaon import PHARAON, Pharaon
from bassette.support.expressions import Expression, parse

n, y, p, A = sympy.symbols("n y p A")
_i, _m = sympy.symbols("i m", integer=True)
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "neg": operator.neg,
}
_LARGEST_POWER = 20
_FACE_0, _FACE_1 = Bassette(Fraction(0)), Bassette(Fraction(1))


def rational(number: Fraction) -> Expr:
    return sympy.Rational(number.numerator, number.denominator)


def read(text: str) -> Expr:
    return _symbolic(parse(text))


def _symbolic(tree: Expression) -> Expr:
    if isinstance(tree, Fraction):
        return rational(tree)
    if isinstance(tree, str):
        if tree not in ("n", "y", "p", "A"):
            raise InputError(f"a reading may use n, y, p and A, but not {quoted(tree)}.")
        return sympy.Symbol(tree)
    operands = [_symbolic(operand) for operand in tree.operands]
    if tree.name not in _OPERATORS or (
        tree.name == "**" and not (operands[1].is_Integer and abs(operands[1]) <= _LARGEST_POWER)
    ):
        raise InputError("a reading may use only + - * / and small whole powers.")
    value = _OPERATORS[tree.name](*operands)
    if value.has(sympy.zoo, sympy.nan):
        raise InputError("a reading divides by zero.")
    return value


def identical(left: Expr, right: Expr) -> bool:
    """A proof, since rational functions have a canonical form."""
    gap = left - right
    return gap == 0 or sympy.cancel(gap) == 0


def tidy(expression: Expr) -> str:
    return str(sympy.factor(expression))


def mismatches(
    claimed: Expr, true_at: Callable[[int], Expr | None], sizes: list[int]
) -> dict[int, str]:
    """In words, each size of the stock at which a formula differs from the true value."""
    found = {}
    for size in sizes:
        says, is_ = claimed.subs(n, size), true_at(size)
        if is_ is not None and not identical(says, is_):
            gives = "has no value" if says.has(sympy.nan, sympy.zoo) else f"gives {says}"
            found[size] = f"N = {size}, where it {gives} and the rules give {is_}"
    return found


def payment_in_words(forfeit: Expr) -> str:
    if forfeit == 0:
        return "winning 0"
    return f"winning {-forfeit}" if forfeit.is_negative else f"losing {forfeit}"


@cache
def forfeit(size: int, k: int, place: int) -> Expr:
    """What the rules take from the punter at a place, as a function of the face."""
    low, high = (rational(rules.forfeit(size, k, place, False)) for rules in (_FACE_0, _FACE_1))
    return low + (high - low) * y


@cache
def _sum_of_powers(power: int) -> Expr:
    return sympy.summation(_i**power, (_i, 1, _m))


@cache
def _sum_to_m(term: Expr) -> Expr:
    """Of a polynomial, power by power, since many statements ask for the same few powers."""
    powers = sympy.Poly(term, _i).terms()
    return sympy.expand(sum(factor * _sum_of_powers(power) for (power,), factor in powers))


def _sum(term: Callable[[Any], Expr], count: Any) -> Expr:
    """term(1) + ... + term(count), for a number or a symbol."""
    if sympy.S(count).is_Integer:
        return sum((term(i) for i in range(1, count + 1)), sympy.S.Zero)
    return _sum_to_m(sympy.expand(term(_i))).subs(_m, count)


def _chances(size: Any, k: int, place: Any) -> Expr:
    """Orders of the other copies behind the first, which is the scale that De Moivre counts in."""
    return prod((size - place - i for i in range(k - 1)), start=sympy.S.One)


@cache
def _sum_of_all_chances(size: Expr, k: int) -> Expr:
    return _sum(lambda place: _chances(size, k, place), size - k + 1)


class Scheme:
    """The chances and payments with k copies, for one odd number of covered cards or for any."""

    # Long enough that its first, second, middle and last places are all distinct.
    _TYPICAL = 51

    def __init__(self, k: int, size: int | None = None) -> None:
        self.k, self.size = k, size
        self.n = n if size is None else sympy.Integer(size)
        self.last_place = self.n - k + 1
        # After the first two places, the terms pair off. An odd k leaves the last one over.
        pairs = (self.last_place - 2 - k % 2) / 2
        self.pairs = pairs if size is None else max(pairs, sympy.S.Zero)

    def chances(self, place: Any) -> Expr:
        return _chances(self.n, self.k, place)

    def forfeit(self, place: Any) -> Expr:
        """`place` is a number, or the last place."""
        size = self.size or self._TYPICAL
        return forfeit(size, self.k, int(sympy.S(place).subs(n, size)))

    def line(self, label: str) -> tuple[Expr, Expr]:
        """The chances and the forfeit at a numbered place, or with a star at the last."""
        place = self.last_place if label == "*" else int(label)
        return self.chances(place), self.forfeit(place)

    def difference(self, nth: Any) -> Expr:
        return self.chances(2 * nth + 1) - self.chances(2 * nth + 2)

    @property
    def total(self) -> Expr:
        return _sum_of_all_chances(self.n, self.k)

    def net_winning_chances(self) -> Expr:
        """Chances times the punter's gain, over the places after the second."""
        if self.size:
            places = range(3, self.last_place + 1)
            return -sum((self.chances(at) * self.forfeit(at) for at in places), sympy.S.Zero)
        odd, even = self.forfeit(3), self.forfeit(4)
        paired = _sum(
            lambda i: odd * self.chances(2 * i + 1) + even * self.chances(2 * i + 2), self.pairs
        )
        return -paired - self.k % 2 * self.chances(self.last_place) * self.forfeit(self.last_place)

    def quantity(self, name: str, nth: int = 1) -> Expr | None:
        """None where the stock is too short to have it."""
        if self.size and name in ("difference", "last difference") and nth > self.pairs:
            return None

        def opening(place: int) -> Expr:
            return self.chances(place) * self.forfeit(place)

        quantities: dict[str, Callable[[], Expr]] = {
            "difference": lambda: self.difference(nth),
            "last difference": lambda: self.difference(self.pairs),
            "number of differences": lambda: self.pairs,
            "number of terms": lambda: self.last_place,
            "sum of differences": lambda: _sum(self.difference, self.pairs),
            "net winning chances": self.net_winning_chances,
            "sum of all chances": lambda: self.total,
            "gain": lambda: self.net_winning_chances() / self.total,
            "loss from the face": lambda: opening(2) / self.total,
            "loss": lambda: (opening(1) + opening(2) - self.net_winning_chances()) / self.total,
        }
        if name not in quantities:
            raise InputError(f"there is no quantity {quoted(name)}.")
        return quantities[name]()


def loss_before_the_turn() -> Expr:
    """For an unturned pack of any even n with four copies, whose last card is never reached."""
    rules = _FACE_0
    first, even, odd = (forfeit(rules.cards, rules.copies, place) for place in (1, 2, 3))

    def chances(place: Any) -> Expr:
        return _chances(n, rules.copies, place)

    later = _sum(lambda i: even * chances(2 * i) + odd * chances(2 * i + 1), n / 2 - 1)
    return (first * chances(1) + later) / _sum(chances, n)


def _choose(cards: Expr, k: int) -> Expr:
    if k < 0:
        return sympy.S.Zero
    return prod((cards - i for i in range(k)), start=sympy.S.One) / factorial(k)


def _pharaon_forfeit(k: int, place: int, followed: bool) -> Expr:
    low, high = (
        rational(Pharaon(Fraction(face)).forfeit(PHARAON.cards, k, place, followed))
        for face in (0, 1)
    )
    return low + (high - low) * y


@cache
def gain_at_pharaon(k: int) -> Expr:
    """For any even stock n and face y: a sum over the couples, of which the last has its own rules."""
    couple, couples = sympy.symbols("couple couples", integer=True)
    in_a_couple = at_the_end = sympy.S.Zero
    for place in (1, 2):
        later = n - 2 * (couple - 1) - place
        in_a_couple += _choose(later - 1, k - 2) * _pharaon_forfeit(k, place, True)
        in_a_couple += _choose(later - 1, k - 1) * _pharaon_forfeit(k, place, False)
        # In the last couple a second copy can only be the next card.
        at_the_end += comb(2 - place, k - 1) * _pharaon_forfeit(k, PHARAON.cards - 2 + place, k > 1)
    earlier = sympy.summation(sympy.expand(in_a_couple), (couple, 1, couples))
    return sympy.cancel((earlier.subs(couples, n / 2 - 1) + at_the_end) / _choose(n, k))


def pharaon_counterexample(claimed: Expr, true: Expr, k: int) -> str:
    for size in (size for size, copies in PHARAON.states() if copies == k):
        says, is_ = claimed.subs(n, size), true.subs(n, size)
        if not identical(says, is_):
            return f"N = {size}, where it gives {says} and the rules give {is_}"
    return "the general form, at a stock larger than one pack"
