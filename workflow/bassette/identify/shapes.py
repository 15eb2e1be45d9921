"""The short expressions that are searched, and the bits that each part costs.

A shape is a chain of steps from the row's number, joined at the end to that number again, as in
`row*log(row)`. One step of a chain may hold an unknown constant, `b`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import permutations

import numpy as np

from bassette.audit.formulas.formula import read_formula
from bassette.identify.floats import InFloats, in_floats
from bassette.identify.points import Floats
from bassette.support.expressions import Expression, replaced


@dataclass(frozen=True, eq=False)
class Link:
    """A formula in `u`, which stands for all that went before."""

    tree: Expression
    bits: float

    @cached_property
    def compute(self) -> InFloats:
        return in_floats(self.tree)

    def then(self, other: "Link") -> "Link":
        changes: dict[Expression, Expression] = {"u": self.tree}
        return Link(replaced(other.tree, changes.get), self.bits + other.bits)


def _links(texts_by_bits: dict[float, str]) -> dict[str, Link]:
    return {
        text: Link(read_formula(text), bits)
        for bits, texts in texts_by_bits.items()
        for text in texts.split(", ")
    }


SAME = Link("u", 0)
LINKS = _links(
    {
        3: "1/u, sqrt(u), u^2",
        4: "u + 1, u - 1, 1 - u, log10(u), sin(radians(u)), cos(radians(u)), tan(radians(u))",
        5: "1/sqrt(u), u/2, u/60, u/100, u^3, cbrt(u), log(u), exp(u), exp(-u)",
        6: "2*u, degrees(asin(u)), degrees(acos(u)), degrees(atan(u))",
        7: "cosh(u), sinh(u), tanh(u)",
    }
)
LONGEST_CHAIN = 3
# A person would write these pairs otherwise: 1/sqrt(u), and u/50.
CLUMSY = {(LINKS["1/u"], LINKS[power]) for power in ("sqrt(u)", "u^2", "u^3", "cbrt(u)")}
CLUMSY |= {*permutations((LINKS[one] for one in ("2*u", "u/2", "u/100")), 2)}
# Each is linear in u.
JOINS = [
    *_links(
        {
            1: "u",
            3: "row*u",
            4: "u/row",
            5: "row^2*u, row + u, row - u",
            6: "sqrt(row)*u, radians(row) - u",
        }
    ).values()
]


def _chains(*texts: str) -> list[Link]:
    return [reduce(Link.then, (LINKS[one] for one in text.split(", "))) for text in texts]


# A constant multiplies the work, so fewer chains are tried before it and after it.
BEFORE_A_CONSTANT = [
    SAME,
    *_chains("u^2", "sqrt(u)", "1/u", "sin(radians(u))", "cos(radians(u))", "tan(radians(u))"),
    *_chains("sin(radians(u)), u^2"),
]
_AFTER_A_SUM = _chains(
    *("sqrt(u)", "u^2", "1/u", "1/sqrt(u)", "u^2, 1/u", "sqrt(u), u^3", "u^3"),
    *("log(u)", "log10(u)"),
)
_AFTER_A_PRODUCT = _chains(
    *("exp(u)", "exp(-u)", "cosh(u)", "sinh(u)", "tanh(u)"),
    *("sin(radians(u))", "cos(radians(u))", "tan(radians(u))"),
    *("degrees(asin(u))", "degrees(acos(u))", "degrees(atan(u))"),
    *("u + 1, log10(u)", "u + 1, log(u)", "u + 1, 1/u", "u + 1, sqrt(u)", "1 - u, sqrt(u)"),
)
_BITS_FOR_A_CONSTANT = 3.0  # beside its digits
# Next to the end of a domain, as in sqrt(100 - row) where the rows reach 100.
_EDGE = 1e-12
_GAPS = np.array([_EDGE, *np.logspace(-3, 2, 16)])
_EITHER_SIGN = np.sinh(np.linspace(-12, 12, 120)) / 10
_FACTORS = np.logspace(-2, 2.6, 24) * (1 - _EDGE)


def _with_b(text: str) -> Link:
    return Link(read_formula(text), _BITS_FOR_A_CONSTANT)


@dataclass(frozen=True)
class Unknown:
    """A step that holds `b`."""

    link: Link
    grid: Callable[[Floats, Floats], Floats]  # values of b to try, from the least and greatest u
    followers: list[Link]
    # Other ways to write it, in which b may be rounder, and what b then is.
    rewritten: dict[Link, Callable[[float], float]] = field(default_factory=dict)

    @cached_property
    def followed(self) -> list[tuple[Link, Link]]:
        """Each follower, and this step with it."""
        return [(after, self.link.then(after)) for after in self.followers]


def _root(b: float) -> float:
    return math.sqrt(max(b, 0))


UNKNOWNS = [
    Unknown(
        _with_b("u + b"),
        lambda least, most: (most - least) * _GAPS - least,
        [SAME, *_AFTER_A_SUM],
        {_with_b("b^2 + u"): _root},
    ),
    Unknown(
        _with_b("b - u"),
        lambda least, most: (most - least) * _GAPS + most,
        _AFTER_A_SUM,
        {_with_b("b^2 - u"): _root},
    ),
    Unknown(
        _with_b("b*u"),
        lambda least, most: _FACTORS / np.maximum(-least, most),
        _AFTER_A_PRODUCT,
        {_with_b("u/b"): lambda b: 1 / b},
    ),
    Unknown(
        _with_b("row + b*u"),
        lambda least, most: _EITHER_SIGN / np.maximum(-least, most),
        [SAME],
        {_with_b("row + b*degrees(u)"): math.radians},
    ),
    Unknown(_with_b("u^b"), lambda least, most: np.linspace(-4.1, 5.9, 21) + 0 * least, [SAME]),
]
