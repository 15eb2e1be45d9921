"""Every hand that hasn't bust, listed once as a multiset and linked by the card drawn."""

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, RANKS, TEN, best_total, pips

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

TIE = 1e-12  # two values that are nearer than this are equal
STAND, HIT, DOUBLE, SURRENDER = range(4)
BUST = -1


def _list_hands() -> tuple[dict[tuple[int, ...], int], list[list[int]]]:
    """Breadth first, so a hand always comes before those that it leads to."""
    hands = [(0,) * len(RANKS)]
    index, links = {hands[0]: 0}, []
    for hand in hands:
        row = [BUST] * len(RANKS)
        for rank in RANKS[: 21 - pips(hand)]:
            larger = (*hand[:rank], hand[rank] + 1, *hand[rank + 1 :])
            if larger not in index:
                index[larger] = len(hands)
                hands.append(larger)
            row[rank] = index[larger]
        links.append(row)
    return index, links


INDEX, _links = _list_hands()
DRAW = np.array(_links, np.int64)
COUNTS = np.array(list(INDEX), np.float64)
SIZE = COUNTS.sum(axis=1).astype(np.int64)
HARD = (COUNTS @ np.arange(1, 11)).astype(np.int64)
TOTAL = np.array(
    [best_total(int(hard), hand[ACE] > 0) for hand, hard in zip(INDEX, HARD, strict=True)]
)
SOFT = TOTAL != HARD

# TWO_CARDS[first, second] is that hand.
TWO_CARDS = DRAW[DRAW[0]]
PAIRS = TWO_CARDS.diagonal().copy()
NATURAL = int(TWO_CARDS[ACE, TEN])
DEALT = np.flatnonzero(SIZE == 2)
