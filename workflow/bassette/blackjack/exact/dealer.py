"""The dealer's standing hands, as sums whose terms share their factors.

The chance of one order of some cards doesn't depend on the order. So a standing hand is a multiset
with a count of the orders in which the dealer would really draw it, and busting is the remainder.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, RANKS, TEN, best_total

Cards = tuple[int, ...]
Numbers = NDArray[np.uint32]

LONGEST_DRAW = 12
OUTCOMES = 5  # 17 to 21
# Dividing each hand between the twos and the threes makes the fewest parts.
_LOWEST_HIGH_RANK = 2


def stands(hard: int, has_ace: bool, h17: bool) -> bool:
    """True too when he has bust."""
    total = best_total(hard, has_ace)
    return total > 17 or (total == 17 and not (h17 and hard < 17))


def natural_card(up: int) -> int:
    """The rank that would give him a natural, or -1."""
    return {ACE: TEN, TEN: ACE}.get(up, -1)


def final_hands(up: int, h17: bool) -> Counter[Cards]:
    """The sets of cards that he can draw to the upcard, highest first, with their numbers of orders."""
    finished: Counter[Cards] = Counter()
    drawing: Counter[Cards] = Counter({(): 1})
    while drawing:
        longer: Counter[Cards] = Counter()
        for cards, orders in drawing.items():
            hard, has_ace = up + 1 + sum(cards) + len(cards), ACE in (up, *cards)
            for rank in RANKS:
                done = stands(hard + rank + 1, has_ace or rank == ACE, h17)
                (finished if done else longer)[tuple(sorted((*cards, rank), reverse=True))] += (
                    orders
                )
        drawing = longer
    return finished


def standing_hands(up: int, h17: bool) -> dict[Cards, tuple[int, int]]:
    """The draws that end on 17 to 21, a natural aside, with their orders and their total less 17."""
    standing = {}
    for cards, orders in final_hands(up, h17).items():
        total = best_total(up + 1 + sum(cards) + len(cards), ACE in (up, *cards))
        if total <= 21 and cards != (natural_card(up),):
            standing[cards] = orders, total - 17
    return standing


class Terms(NamedTuple):
    """The chance of each total, as a sum of terms: orders × ways of a high part × ways of a low part.

    A part is some cards, and its ways are those of drawing them in one order. Few parts serve many
    hands. Part 0 has no cards, and every other is an earlier one with one card more.
    """

    parent: Numbers  # by part
    rank: Numbers  # of the card that it adds
    repeat: NDArray[np.float64]  # how many of that rank the parent has
    high: Numbers  # by term
    low: Numbers
    orders: NDArray[np.float64]
    # The terms for a total and a number of cards begin at [total - 17, cards - 1].
    starts: Numbers


def _halves(cards: Cards) -> tuple[Cards, Cards]:
    high = tuple(rank for rank in cards if rank >= _LOWEST_HIGH_RANK)
    return high, cards[len(high) :]


def _parts(hands: Iterable[Cards]) -> list[Cards]:
    """Each after its parent."""
    halves = {half for cards in hands for half in _halves(cards)}
    parts = {half[:length] for half in halves for length in range(len(half) + 1)}
    return sorted(parts, key=lambda part: (len(part), part))


@cache
def terms(up: int, h17: bool) -> Terms:
    standing = standing_hands(up, h17)
    parts = _parts(standing)
    number = {part: position for position, part in enumerate(parts)}
    hands = sorted(standing, key=lambda cards: (standing[cards][1], len(cards), cards))
    high, low = zip(*map(_halves, hands), strict=True)
    longest = max(map(len, hands))
    groups = [standing[cards][1] * longest + len(cards) - 1 for cards in hands]
    firsts = np.arange(OUTCOMES)[:, None] * longest + np.arange(longest + 1)
    return Terms(
        parent=np.array([number[part[:-1]] for part in parts], np.uint32),
        rank=np.array([part[-1] if part else 0 for part in parts], np.uint32),
        repeat=np.array([part[:-1].count(part[-1]) if part else 0 for part in parts], float),
        high=np.array([number[part] for part in high], np.uint32),
        low=np.array([number[part] for part in low], np.uint32),
        orders=np.array([standing[cards][0] for cards in hands], float),
        starts=np.searchsorted(groups, firsts).astype(np.uint32),
    )
