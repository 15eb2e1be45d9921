"""The value of each split under one policy, as a weighted sum of single hands.

Every hand is played by a fixed strategy, so all the second cards may be thought of as dealt first.
"This card is not of the pair's rank" is one minus "it is". Multiplying that out leaves only *terms* in
which some t further pair cards are known to be gone, and one hand is played from what is left. Many
hands and terms remove the same cards, and the dealer is played once for each such removal.

Every order of the same cards is as likely as any other. So a hand's chance is the number of orders in
which the policy draws it, times that of one order, and the orders are counted once for all the terms.
A stake is paid out at the start and comes back with the winnings, so hands that bust need no account.
"""

from collections import Counter
from functools import cache
from itertools import chain
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, RANKS
from bassette.blackjack.exact.dealer import PAYOUT_CLASS, UNWANTED, dealer_payouts, natural_card
from bassette.blackjack.exact.hands import (
    BUST,
    COUNTS,
    DOUBLE,
    DRAW,
    HIT,
    SIZE,
    STAND,
    Floats,
    Integers,
)
from bassette.blackjack.rules import MAX_HANDS, Rules
from bassette.support.kernels import Kernel, inlined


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


NEVER = -1
_BITS_TO_A_RANK = 6
# No removal has more cards than a hand of aces, or than one of twos with the other pair cards.
_LARGEST_REMOVAL = 21 + 2 * MAX_HANDS


# A split's weights are for a hand whose second card doesn't pair it, and for one that does.
UNPAIRED, PAIRED = range(2)


class Removals(NamedTuple):
    cards: NDArray[np.uint8]  # by removal and rank
    # By hand and slot, or NEVER. Slot 0 is the unsplit hand, and each term of a split has another.
    number: NDArray[np.int32]
    first_slot: NDArray[np.int64]  # by pair, with one more for the end
    weights: NDArray[np.float64]  # by slot: the term's two weights
    lowest: NDArray[np.uint8]  # by removal: the lowest PAYOUT_CLASS of any hand that makes it
    # By pair: the hands that its split can lead to, each before those that follow it.
    hands: NDArray[np.uint32]
    first_hand: NDArray[np.int64]  # by pair, with one more for the end


@cache
def removals(most_hands: int, most_hands_of_aces: int) -> Removals:
    """For splits into at most so many hands."""
    terms = [split_terms(most_hands_of_aces if pair == ACE else most_hands) for pair in RANKS]
    shifts = _BITS_TO_A_RANK * np.arange(len(RANKS))
    packed = (COUNTS.astype(np.int64) << shifts).sum(axis=1)
    slots = [np.where(SIZE >= 2, packed, NEVER)]
    hands = []
    for pair in RANKS:
        played = (COUNTS[:, pair] > 0) & (SIZE == 2 if pair == ACE else SIZE >= 2)
        hands.append(np.flatnonzero(played).astype(np.uint32))
        for gone in range(len(terms[pair])):
            slots.append(np.where(played, packed + ((1 + gone) << shifts[pair]), NEVER))
    keys = np.column_stack(slots)
    number = np.full(keys.shape, NEVER, np.int32)
    distinct, number[keys != NEVER] = np.unique(keys[keys != NEVER], return_inverse=True)
    cards = (distinct[:, None] >> shifts) % (1 << _BITS_TO_A_RANK)
    weights = np.array([(0, 1), *chain(*terms)], np.float64)
    lowest = np.full(len(cards), UNWANTED, np.uint8)
    np.minimum.at(lowest, number[keys != NEVER], PAYOUT_CLASS[np.nonzero(keys != NEVER)[0]])
    first_slot = np.cumsum([1, *map(len, terms)])
    first_hand = np.cumsum([0, *map(len, hands)])
    return Removals(
        cards.astype(np.uint8),
        number,
        first_slot,
        weights,
        lowest,
        np.concatenate(hands),
        first_hand,
    )


def removals_under(rules: Rules) -> Removals:
    return removals(rules.max_hands, rules.most_hands(ACE))


@Kernel
def _count_ways(shoe: Floats, cards: float, ways: Floats) -> None:
    ways[:, 0] = 1.0
    for drawn in range(_LARGEST_REMOVAL):
        for rank in range(10):
            ways[rank, drawn + 1] = ways[rank, drawn] * (shoe[rank] - drawn)
        # More cards than the shoe has can't be drawn, and their chance is to be 0 / 1.
        ways[10, drawn + 1] = ways[10, drawn] * max(cards - drawn, 1.0)


def ways_to_draw(shoe: Floats) -> Floats:
    """By rank and number of cards, the ways of drawing so many in order. The last row is for any."""
    ways = np.empty((len(RANKS) + 1, _LARGEST_REMOVAL + 1))
    _count_ways(shoe, shoe.sum(), ways)
    return ways


@inlined
def chance_of(ways: Floats, cards: NDArray[np.uint8], removal: int) -> tuple[float, int]:
    """The chance of drawing a removal's cards in one given order, and how many they are."""
    product, size = 1.0, 0
    for rank in range(10):
        count = cards[np.uint64(removal), rank]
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


# The columns of the scratch space, each UNPAIRED and then PAIRED: the orders in which a hand is
# reached with a choice still to make, and the stake that stands on it.
_REACHED, _STAKED = 0, 2
# The rows of the list of stakes.
_PAIR, _REMOVAL, _CLASS = range(3)


@Kernel
def _list_stakes(
    shoe: Floats,
    ways: Floats,
    natural: int,
    listed: Removals,
    draw: Integers,
    classes: NDArray[np.uint8],
    policy: Integers,
    scratch: Floats,
    stakes: NDArray[np.uint32],
    weights: Floats,
    lowest: NDArray[np.uint8],
    paid: Floats,
) -> int:
    """Lists the hands that meet the dealer, with their chances, and adds up what each pair pays out."""
    found = 0
    for pair in range(10):
        slots = range(listed.first_slot[pair], listed.first_slot[pair + 1])
        for rank in range(10):
            hand, kind = draw[draw[0, pair], rank], PAIRED if rank == pair else UNPAIRED
            scratch[hand, _REACHED + kind] = 1.0
            stake = 2.0 if policy[hand] == DOUBLE and pair != ACE else 1.0
            for slot in slots:
                removal = listed.number[hand, slot]
                chance, size = chance_of(ways, listed.cards, removal)
                chance *= chance_of_no_natural(shoe, natural, listed.cards[removal, natural], size)
                paid[pair] += stake * listed.weights[slot, kind] * chance

        for hand in listed.hands[listed.first_hand[pair] : listed.first_hand[pair + 1]]:
            unpaired, paired = scratch[hand, _REACHED], scratch[hand, _REACHED + PAIRED]
            on_unpaired, on_paired = scratch[hand, _STAKED], scratch[hand, _STAKED + PAIRED]
            if unpaired + paired + on_unpaired + on_paired == 0:
                continue
            for column in range(4):
                scratch[hand, column] = 0.0
            action = STAND if pair == ACE else policy[hand]
            if action == STAND:
                on_unpaired, on_paired = on_unpaired + unpaired, on_paired + paired
            else:
                column, stake = (_REACHED, 1.0) if action == HIT else (_STAKED, 2.0)
                for rank in range(10):
                    if draw[hand, rank] == BUST:
                        break
                    larger = np.uint64(draw[hand, rank])
                    scratch[larger, column] += stake * unpaired
                    scratch[larger, column + PAIRED] += stake * paired
            if on_unpaired + on_paired == 0 or len(slots) == 0:
                continue
            first = listed.number[hand, slots.start]
            chance, size = chance_of(ways, listed.cards, first)
            left, unseen = shoe[pair] - listed.cards[first, pair], ways[10, 1] - size
            for slot in slots:
                weight = on_unpaired * listed.weights[slot, UNPAIRED]
                weight += on_paired * listed.weights[slot, PAIRED]
                if weight * chance != 0:
                    gone, at = np.uint64(listed.number[hand, slot]), np.uint64(found)
                    stakes[_PAIR, at], stakes[_REMOVAL, at] = pair, gone
                    stakes[_CLASS, at], weights[at] = classes[hand], weight * chance
                    lowest[gone] = min(lowest[gone], classes[hand])
                    found += 1
                # The next term has one more pair card gone.
                chance *= left / max(unseen, 1.0)
                left, unseen = left - 1, unseen - 1
    return found


@Kernel
def _add_returns(
    stakes: NDArray[np.uint32],
    weights: Floats,
    payouts: Floats,
    places: NDArray[np.uint32],
    returned: Floats,
) -> None:
    for stake in range(len(weights)):
        payout = payouts[stakes[_CLASS, stake], places[stakes[_REMOVAL, stake]]]
        returned[stakes[_PAIR, stake]] += weights[stake] * payout


def split_values(shoe: Floats, up: int, rules: Rules, policy: Integers) -> Floats:
    """By pair, or NaN where there is no split. `policy` is the action for each hand after a split.

    `shoe` lacks the upcard `up`. As elsewhere, deals that end at the dealer's peek count as nothing.
    """
    listed, ways = removals_under(rules), ways_to_draw(shoe)
    most = len(listed.hands) * len(split_terms(rules.max_hands))
    stakes, weights = np.empty((3, most), np.uint32), np.empty(most)
    lowest, paid = np.full(len(listed.cards), UNWANTED, np.uint8), np.zeros(len(RANKS))
    natural = natural_card(up) if rules.hole_card else -1
    game = (shoe, ways, natural, listed, DRAW, PAYOUT_CLASS, policy)
    found = _list_stakes(*game, np.zeros((len(DRAW), 4)), stakes, weights, lowest, paid)
    payouts, places = dealer_payouts(shoe, up, rules.h17, listed.cards, lowest)
    returned = np.zeros(len(RANKS))
    _add_returns(stakes, weights[:found], payouts, places, returned)
    dealt = ways[: len(RANKS), 2] / ways[-1, 2]
    return (returned - paid) / np.where((dealt != 0) & (rules.max_hands > 1), dealt, np.nan)
