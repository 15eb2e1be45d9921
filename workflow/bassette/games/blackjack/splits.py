"""A split with resplits, as a weighted sum of single hands.

Every hand is played by a fixed strategy, so all the second cards may be thought of as dealt first.
"This card is not of the pair's rank" is one minus "it is". Multiplying that out leaves only terms in
which some t further pair cards are known to be gone, and one hand is played from what is left.
"""

from collections import Counter
from functools import cache
from math import comb


@cache
def split_terms(most_hands: int) -> list[tuple[int, int]]:
    """For t = 0, 1, ...: the weight of a hand whose second card doesn't pair it, and of one that does.

    Each is still to be multiplied by the chance that t given cards are all of the pair's rank.

    >>> split_terms(2)
    [(2, 2)]
    """
    unpaired: Counter[int] = Counter()
    paired: Counter[int] = Counter()

    def deal(waiting: int, resplits: int, settled: int) -> None:
        if waiting and 2 + resplits < most_hands:
            deal(waiting + 1, resplits + 1, settled)
            deal(waiting - 1, resplits, settled + 1)
            return
        for gone in range(settled + 1):
            sign = (-1) ** gone
            # Hands still waiting take any card. A settled one has its own card accounted for.
            paired[resplits + gone] += sign * waiting * comb(settled, gone)
            unpaired[resplits + gone] += sign * waiting * comb(settled, gone)
            unpaired[resplits + gone] += sign * settled * comb(max(settled - 1, 0), gone)

    if most_hands > 1:
        deal(2, 0, 0)
    return [
        (unpaired[t], paired[t])
        for t in range(max(unpaired, default=-1) + 1)
        if t <= 2 * most_hands - 4
    ]
