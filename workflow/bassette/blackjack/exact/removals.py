"""The sets of cards that can be gone when the dealer draws: a hand, and after a split its pair cards.

Many hands and splits remove the same cards, and the dealer is played once for each such removal.
"""

from collections import Counter
from functools import cache
from itertools import chain
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, RANKS
from bassette.blackjack.exact.hands import COUNTS, SIZE
from bassette.blackjack.exact.kernels import Floats
from bassette.blackjack.exact.standing import PAYOUT_COLUMN, UNWANTED
from bassette.blackjack.rules import MAX_HANDS, Rules
from bassette.support.kernels import inlined

# A split with resplits, as a weighted sum of single hands.
#
# Every hand is played by a fixed strategy, so all the second cards may be thought of as dealt first.
# "This card is not of the pair's rank" is one minus "it is". Multiplying that out leaves only terms in
# which some t further pair cards are known to be gone, and one hand is played from what is left.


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


# The sets of cards that can be gone when the dealer draws: a hand, and after a split its pair cards.

NEVER = -1
_BITS_TO_A_RANK = 6
# No removal has more cards than a hand of aces, or than one of twos with the other pair cards.
_ALREADY_DRAWN = np.arange(21 + 2 * MAX_HANDS)


# A split's weights are for a hand whose second card doesn't pair it, and for one that does.
UNPAIRED, PAIRED = range(2)


class Removals(NamedTuple):
    cards: NDArray[np.uint8]  # by removal and rank
    # By hand and slot, or NEVER. Slot 0 is the unsplit hand, and each term of a split has another.
    number: NDArray[np.int32]
    first_slot: NDArray[np.int64]  # by pair, with one more for the end
    weights: NDArray[np.float64]  # by slot: the term's two weights
    lowest: NDArray[np.uint8]  # by removal: the lowest PAYOUT_COLUMN of any hand that makes it


@cache
def removals(most_hands: int, most_hands_of_aces: int) -> Removals:
    """For splits into at most so many hands."""
    terms = [split_terms(most_hands_of_aces if pair == ACE else most_hands) for pair in RANKS]
    shifts = _BITS_TO_A_RANK * np.arange(len(RANKS))
    packed = (COUNTS.astype(np.int64) << shifts).sum(axis=1)
    slots = [np.where(SIZE >= 2, packed, NEVER)]
    for pair in RANKS:
        played = (COUNTS[:, pair] > 0) & (SIZE == 2 if pair == ACE else SIZE >= 2)
        for gone in range(len(terms[pair])):
            slots.append(np.where(played, packed + ((1 + gone) << shifts[pair]), NEVER))
    keys = np.column_stack(slots)
    number = np.full(keys.shape, NEVER, np.int32)
    distinct, number[keys != NEVER] = np.unique(keys[keys != NEVER], return_inverse=True)
    cards = (distinct[:, None] >> shifts) % (1 << _BITS_TO_A_RANK)
    weights = np.array([(0, 1), *chain(*terms)], np.float64)
    lowest = np.full(len(cards), UNWANTED, np.uint8)
    np.minimum.at(lowest, number[keys != NEVER], PAYOUT_COLUMN[np.nonzero(keys != NEVER)[0]])
    first_slot = np.cumsum([1, *map(len, terms)])
    return Removals(cards.astype(np.uint8), number, first_slot, weights, lowest)


def removals_under(rules: Rules) -> Removals:
    return removals(rules.max_hands, rules.most_hands(ACE))


def ways_to_draw(shoe: Floats) -> Floats:
    """By rank and number of cards, the ways of drawing so many in order. The last row is for any."""
    counts = np.empty((len(RANKS) + 1, 1))
    counts[:-1, 0], counts[-1] = shoe, shoe.sum()
    ways = np.ones((len(counts), len(_ALREADY_DRAWN) + 1))
    ways[:, 1:] = counts - _ALREADY_DRAWN
    # More cards than the shoe has can't be drawn, and their chance is to be 0 / 1.
    ways[-1] = np.maximum(ways[-1], 1)
    return ways.cumprod(axis=1)


@inlined
def chance_of(ways: Floats, cards: NDArray[np.uint8], removal: int) -> tuple[float, int]:
    """The chance of drawing a removal's cards in one given order, and how many they are."""
    product, size = 1.0, 0
    for rank in range(10):
        count = cards[removal, rank]
        product *= ways[rank, count]
        size += int(count)
    return product / ways[10, size], size


@inlined
def chance_of_no_natural(shoe: Floats, natural: int, naturals_gone: int, cards_gone: int) -> float:
    """`natural` is the rank that would end the round at the dealer's peek, or -1."""
    if natural < 0:
        return 1.0
    cards = 0.0
    for rank in range(10):
        cards += shoe[rank]
    return 1 - (shoe[natural] - naturals_gone) / max(cards - cards_gone, 1.0)
