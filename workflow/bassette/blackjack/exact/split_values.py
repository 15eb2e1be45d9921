"""The value of each split, under one policy.

Every order of the same cards is as likely as any other. So a hand's chance is the number of orders in
which the policy draws it, times that of one order, and the orders are counted once for all the terms.
A stake is paid out at the start and comes back with the winnings, so hands that bust need no account.
"""

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, RANKS
from bassette.blackjack.exact.dealer import natural_card
from bassette.blackjack.exact.hands import BUST, DOUBLE, DRAW, HIT, STAND
from bassette.blackjack.exact.kernels import Floats, Integers
from bassette.blackjack.exact.removals import (
    PAIRED,
    UNPAIRED,
    Removals,
    chance_of,
    chance_of_no_natural,
    removals_under,
    ways_to_draw,
)
from bassette.blackjack.exact.standing import PAYOUT_COLUMN, UNWANTED, dealer_payouts
from bassette.blackjack.rules import Rules
from bassette.support.kernels import Kernel

# The columns of the scratch space, each UNPAIRED and then PAIRED: the orders in which a hand is
# reached with a choice still to make, and the stake that stands on it.
_REACHED, _STAKED = 0, 2
# The columns of the list of stakes.
_PAIR, _REMOVAL, _COLUMN = range(3)


@Kernel
def _list_stakes(
    shoe: Floats,
    ways: Floats,
    natural: int,
    listed: Removals,
    draw: Integers,
    columns: NDArray[np.uint8],
    policy: Integers,
    scratch: Floats,
    stakes: NDArray[np.int32],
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

        for hand in range(len(draw)):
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
                    scratch[draw[hand, rank], column] += stake * unpaired
                    scratch[draw[hand, rank], column + PAIRED] += stake * paired
            if on_unpaired + on_paired == 0 or len(slots) == 0:
                continue
            first = listed.number[hand, slots.start]
            chance, size = chance_of(ways, listed.cards, first)
            left, unseen = shoe[pair] - listed.cards[first, pair], ways[10, 1] - size
            for slot in slots:
                weight = on_unpaired * listed.weights[slot, UNPAIRED]
                weight += on_paired * listed.weights[slot, PAIRED]
                if weight * chance != 0:
                    removal = listed.number[hand, slot]
                    stakes[_PAIR, found], stakes[_REMOVAL, found] = pair, removal
                    stakes[_COLUMN, found], weights[found] = columns[hand], weight * chance
                    lowest[removal] = min(lowest[removal], columns[hand])
                    found += 1
                # The next term has one more pair card gone.
                chance *= left / max(unseen, 1.0)
                left, unseen = left - 1, unseen - 1
    return found


def split_values(shoe: Floats, up: int, rules: Rules, policy: Integers) -> Floats:
    """By pair, or NaN where there is no split. `policy` is the action for each hand after a split.

    `shoe` lacks the upcard `up`. As elsewhere, deals that end at the dealer's peek count as nothing.
    """
    listed, ways = removals_under(rules), ways_to_draw(shoe)
    most = listed.number.size
    stakes, weights = np.empty((3, most), np.int32), np.empty(most)
    lowest, paid = np.full(len(listed.cards), UNWANTED, np.uint8), np.zeros(len(RANKS))
    natural = natural_card(up) if rules.hole_card else -1
    game = (shoe, ways, natural, listed, DRAW, PAYOUT_COLUMN, policy)
    found = _list_stakes(*game, np.zeros((len(DRAW), 4)), stakes, weights, lowest, paid)
    pairs, removed, columns = stakes[:, :found]
    payouts, rows = dealer_payouts(shoe, up, rules.h17, listed.cards, lowest)
    returned = weights[:found] * payouts.take(rows.take(removed) * UNWANTED + columns)
    won = np.bincount(pairs, returned, len(RANKS)) - paid
    dealt = ways[: len(RANKS), 2] / ways[-1, 2]
    return won / np.where((dealt != 0) & (rules.max_hands > 1), dealt, np.nan)
