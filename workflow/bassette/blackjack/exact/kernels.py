"""The values of hitting and doubling, for every hand.

When the dealer peeks, a value counts only the deals in which he has no natural, and is not yet
divided by their chance. That lets the hole card be drawn last, as if he had none.
"""

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.exact.hands import BUST, HIT, STAND
from bassette.support.kernels import Kernel, inlined

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

CHOOSE = -1  # in a policy: take the better of hitting and standing
TIE = 1e-12


@inlined
def bust_value(naturals_left: float, cards_left: float, peeks: bool) -> float:
    """The player loses, but a peeking dealer's naturals are counted elsewhere."""
    if cards_left < 1:
        return np.nan  # he took the dealer's second card
    return naturals_left / cards_left - 1 if peeks else -1.0


@Kernel
def look_ahead(
    shoes: Floats,
    possible: NDArray[np.bool_],
    counts: Floats,
    draw: Integers,
    natural: int,
    peeks: bool,
    policy: Integers,
    stand: Floats,
    hit: Floats,
    double: Floats,
    onward: Floats,
) -> None:
    """The values of hitting and doubling, from the longest hands back. NaN is an action that could
    exhaust the shoe. Wherever `policy` says CHOOSE, the choice is written into it. Each of `shoes`
    lacks the upcard, and still has the hand's own cards.
    """
    for context in range(len(shoes)):
        for hand in range(len(draw) - 1, 0, -1):
            if not possible[context, hand]:
                continue
            cards = 0.0
            for rank in range(10):
                cards += shoes[context, rank] - counts[hand, rank]
            naturals = shoes[context, natural] - counts[hand, natural] if natural >= 0 else 0.0
            hitting = standing = 0.0
            for rank in range(10):
                left, larger = shoes[context, rank] - counts[hand, rank], draw[hand, rank]
                if left > 0 and larger == BUST:
                    lost = left * bust_value(naturals - (rank == natural), cards - 1, peeks)
                    hitting += lost
                    standing += lost
                elif left > 0:
                    hitting += left * onward[larger]
                    standing += left * stand[context, larger]
            hit[context, hand], double[context, hand] = hitting / cards, 2 * standing / cards
            stay, go = stand[context, hand], hit[context, hand]
            if policy[hand] == CHOOSE:
                policy[hand] = HIT if go > stay + TIE or np.isnan(stay) else STAND
            onward[hand] = go if policy[hand] == HIT else stay
