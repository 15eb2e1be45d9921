"""The house edge at craps and roulette, from their rules."""

from collections import Counter
from fractions import Fraction
from itertools import product

_THROWS = Counter(map(sum, product(range(1, 7), repeat=2)))


def _shooter_wins(first_throw: int) -> Fraction:
    if first_throw in (7, 11, 2, 3, 12):
        return Fraction(first_throw in (7, 11))
    # He must throw his point again before a seven.
    return Fraction(_THROWS[first_throw], _THROWS[first_throw] + _THROWS[7])


def craps_edge(with_the_shooter: bool) -> Fraction:
    """A bet against the shooter is handed back on an opening twelve."""
    gains = {throw: 2 * _shooter_wins(throw) - 1 for throw in _THROWS}
    if not with_the_shooter:
        gains = {throw: Fraction(0) if throw == 12 else -gain for throw, gain in gains.items()}
    return -sum(ways * gains[throw] for throw, ways in _THROWS.items()) / Fraction(_THROWS.total())


def roulette_edge(zeros: int) -> Fraction:
    """One of 36 numbers pays 35 to 1."""
    pockets = 36 + zeros
    return Fraction((pockets - 1) - 35, pockets)


def house_edges() -> dict[str, Fraction]:
    return {
        "craps, don't pass": craps_edge(with_the_shooter=False),
        "craps, pass line": craps_edge(with_the_shooter=True),
        "roulette, one zero": roulette_edge(1),
        "roulette, two zeros": roulette_edge(2),
    }
