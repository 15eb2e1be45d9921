"""The dealer's standing hands, as a trie whose branches share partial products.

The chance of one order of some cards doesn't depend on the order. So a standing hand is a multiset
with a count of the orders in which the dealer would really draw it, and busting is the remainder.
"""

from collections import Counter
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bassette.games.blackjack.cards import ACE, RANKS, TEN, best_total

# The columns of a trie, whose rows are its nodes in depth-first order.
DEPTH, RANK, REPEAT, ORDERS, OUTCOME, AFTER_BRANCH = range(6)
LONGEST_DRAW = 12


def stands(hard: int, has_ace: bool, h17: bool) -> bool:
    """True too when he has bust."""
    total = best_total(hard, has_ace)
    return total > 17 or (total == 17 and not (h17 and hard < 17))


def natural_card(up: int) -> int:
    """The rank that would give him a natural, or -1."""
    return {ACE: TEN, TEN: ACE}.get(up, -1)


def final_hands(up: int, h17: bool) -> Counter[tuple[int, ...]]:
    """The sets of cards that he can draw to the upcard, highest first, with their numbers of orders."""
    finished: Counter[tuple[int, ...]] = Counter()
    drawing: Counter[tuple[int, ...]] = Counter({(): 1})
    while drawing:
        longer: Counter[tuple[int, ...]] = Counter()
        for cards, orders in drawing.items():
            hard, has_ace = up + 1 + sum(cards) + len(cards), ACE in (up, *cards)
            for rank in RANKS:
                done = stands(hard + rank + 1, has_ace or rank == ACE, h17)
                (finished if done else longer)[tuple(sorted((*cards, rank), reverse=True))] += (
                    orders
                )
        drawing = longer
    return finished


@cache
def trie(up: int, h17: bool) -> NDArray[np.int64]:
    standing = {}
    for cards, orders in final_hands(up, h17).items():
        total = best_total(up + 1 + sum(cards) + len(cards), ACE in (up, *cards))
        if total <= 21 and cards != (natural_card(up),):
            standing[cards] = orders, total - 17
    nodes = sorted({cards[:length] for cards in standing for length in range(1, len(cards) + 1)})
    rows = [
        [
            len(cards) - 1,
            cards[-1],
            cards.count(cards[-1]) - 1,
            *standing.get(cards, (0, 0)),
            len(nodes),
        ]
        for cards in nodes
    ]
    ancestors: list[list[int]] = []
    for position, row in enumerate(rows):
        while len(ancestors) > row[DEPTH]:
            ancestors.pop()[AFTER_BRANCH] = position
        ancestors.append(row)
    return np.array(rows, np.int64)
