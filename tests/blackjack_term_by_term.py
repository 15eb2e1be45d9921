"""A second exact engine for one upcard, which shares none of the real one's short cuts.

It carries chances forward card by card, and plays each term of a split on a shoe of its own.
"""

import numpy as np

from bassette.blackjack.cards import ACE, RANKS, without
from bassette.blackjack.exact.dealer import natural_card, standing_hands
from bassette.blackjack.exact.hands import BUST, COUNTS, DRAW, HIT, SIZE, STAND, TOTAL, TWO_CARDS
from bassette.blackjack.exact.splits import split_terms


class Shoe:
    """The cards that the player draws from, with the upcard and any other pair cards gone.

    As in the real engine, a deal that ends at the dealer's peek counts as nothing.
    """

    def __init__(self, rules, cards, up):
        self.rules, self.up, self.natural = rules, up, natural_card(up)
        self.left = np.array(cards, float) - COUNTS  # by hand and rank
        self.possible = (SIZE >= 2) & (self.left >= 0).all(axis=1)

    def stand(self, hands):
        left = self.left[hands].T
        cards = left.sum(axis=0)
        blackjack = left[self.natural] / cards if self.natural >= 0 else 0
        # Start from a win everywhere, and take back the ties once and the losses twice.
        values = np.ones(len(hands)) - blackjack * (1 if self.rules.hole_card else 2)
        for draw, (orders, over_17) in standing_hands(self.up, self.rules.h17).items():
            chance = orders
            for drawn, rank in enumerate(draw):
                of_the_rank = left[rank] - draw[:drawn].count(rank)
                chance = chance * of_the_rank / np.maximum(cards - drawn, 1)
            values -= chance * (1 + np.sign(17 + over_17 - TOTAL[hands]))
        return values

    def draws(self, hand):
        """Each hand that one more card makes, with its chance; and what is lost by busting."""
        left, larger, lost = self.left[hand].tolist(), [], 0.0
        for rank in (rank for rank in RANKS if left[rank] > 0):
            chance = left[rank] / sum(left)
            if DRAW[hand, rank] != BUST:
                larger.append((DRAW[hand, rank], chance))
            elif self.rules.hole_card and self.natural >= 0:
                naturals = left[self.natural] - (rank == self.natural)
                lost += chance * (1 - naturals / (sum(left) - 1))
            else:
                lost += chance
        return larger, lost

    def played_out(self, reach, policy):
        """What is won from the hands that have the chances `reach`, which is used up."""
        staked, won = np.zeros(len(DRAW)), 0.0
        for hand in range(len(DRAW)):
            if policy[hand] == STAND:
                staked[hand] += reach[hand]
            elif reach[hand]:
                onto, stake = (reach, 1) if policy[hand] == HIT else (staked, 2)
                larger, lost = self.draws(hand)
                won -= stake * reach[hand] * lost
                for other, chance in larger:
                    onto[other] += stake * reach[hand] * chance
        standing = np.flatnonzero(staked)
        return won + staked[standing] @ self.stand(standing)


def unsplit_values(rules, cards, up):
    """Standing, hitting and doubling, by hand."""
    shoe = Shoe(rules, without(cards, up), up)
    hands, (stand, hit, double) = np.flatnonzero(shoe.possible), np.zeros((3, len(DRAW)))
    stand[hands] = shoe.stand(hands)
    for hand in reversed(hands):
        larger, lost = shoe.draws(hand)
        hit[hand] = sum(chance * max(stand[each], hit[each]) for each, chance in larger) - lost
        double[hand] = 2 * (sum(chance * stand[each] for each, chance in larger) - lost)
    return stand, hit, double


def split_value(rules, cards, up, pair, policy):
    others = without(cards, up, pair, pair)
    if others[pair] < 0:
        return np.nan
    if pair == ACE:
        policy = np.full(len(DRAW), STAND)
    value, all_gone, is_pair = 0.0, 1.0, np.equal(RANKS, pair)
    for gone, (unpaired, paired) in enumerate(split_terms(rules.most_hands(pair))):
        if others[pair] < gone:
            break
        second, reach = np.array(without(others, *[pair] * gone)), np.zeros(len(DRAW))
        reach[TWO_CARDS[pair]] = np.where(is_pair, paired, unpaired) * second / second.sum()
        shoe = Shoe(rules, without(cards, up, *[pair] * (1 + gone)), up)
        value += all_gone * shoe.played_out(reach, policy)
        all_gone *= second[pair] / second.sum()
    return value
