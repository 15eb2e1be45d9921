"""All of the player's hands against one upcard, unsplit and split."""

from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, RANKS, Shoe, pips, without
from bassette.blackjack.exact.dealer import natural_card, unsplit_payouts
from bassette.blackjack.exact.hands import (
    BUST,
    COUNTS,
    DEALT,
    DRAW,
    HARD,
    HIT,
    NATURAL,
    SIZE,
    STAND,
    TIE,
    TWO_CARDS,
    Floats,
    Integers,
)
from bassette.blackjack.exact.short_shoes import ShortShoe
from bassette.blackjack.exact.splits import split_values
from bassette.blackjack.rules import Rules
from bassette.support.kernels import Kernel, inlined

# The values of hitting and doubling, for every hand.
#
# When the dealer peeks, a value counts only the deals in which he has no natural, and is not yet
# divided by their chance. That lets the hole card be drawn last, as if he had none.

CHOOSE = -1  # in a policy: take the better of hitting and standing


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


# All of the player's hands against one upcard, unsplit and split.

HANDS = len(DRAW)
_MOST_PIPS = 21
_SAME_RANK = np.eye(len(RANKS))


def insurance_value(chance_of_ten: Any) -> Any:
    """Half a unit, at two to one."""
    return (3 * chance_of_ten - 1) / 2


@cache
def doubling_hands(rules: Rules) -> NDArray[np.bool_]:
    allowed = np.zeros(HANDS, bool)
    allowed[DEALT] = [rules.may_double(int(HARD[hand]), bool(COUNTS[hand, ACE])) for hand in DEALT]
    allowed[NATURAL] = False
    return allowed


@cache
def _hands_with_at_most(rank: int, count: int) -> NDArray[np.bool_]:
    return COUNTS[:, rank] <= count


class Upcard:
    """The player's hands, dealt from `shoe`, against an upcard of the rank `up`."""

    def __init__(self, rules: Rules, shoe: Shoe, up: int) -> None:
        self.rules, self.up, self.natural = rules, up, natural_card(up)
        self.unseen = without(shoe, up)
        self._left, self._pips = np.array(self.unseen, np.float64), pips(self.unseen)

    @cached_property
    def _short(self) -> ShortShoe:
        return ShortShoe(self.rules, self.up)

    @cached_property
    def _blackjack(self) -> Floats:
        if self.natural < 0:
            return np.zeros(HANDS)
        naturals = self._left[self.natural] - COUNTS[:, self.natural]
        return naturals / np.maximum(sum(self.unseen) - SIZE, 1)

    @cached_property
    def _in_play(self) -> Floats:
        return 1 - self._blackjack * self.rules.hole_card

    @cached_property
    def dealable(self) -> NDArray[np.bool_]:
        """The hands that the shoe can deal."""
        hands = SIZE >= 2
        for rank, count in enumerate(self.unseen):
            if count * (rank + 1) < _MOST_PIPS:
                hands &= _hands_with_at_most(rank, count)
        return hands

    @cached_property
    def dealt(self) -> Floats:
        """The chance of each two-card hand."""
        orders = self._left[:, None] * (self._left - _SAME_RANK)
        return np.bincount(TWO_CARDS.ravel(), orders.ravel(), HANDS) / orders.sum()

    def blackjack(self) -> Floats:
        """For each hand, the chance of the dealer's natural."""
        return self._blackjack

    def in_play(self) -> Floats:
        """For each hand, the chance that the dealer's peek doesn't end the round."""
        return self._in_play

    def surrender(self) -> Floats:
        return (1 - self._blackjack) / 2 - self._in_play

    def paid_on_a_natural(self) -> float:
        return float(self.rules.payout) * (1 - self._blackjack[NATURAL])

    def expectation(self, values: Floats) -> float:
        """Over the deal, from the value of playing on with each two-card hand."""
        dealt = DEALT[self.dealt[DEALT] != 0]
        payoffs = values[dealt] - (1 - self._in_play[dealt])
        payoffs[dealt == NATURAL] = self.paid_on_a_natural()
        return float((self.dealt[dealt] * payoffs).sum())

    def short_stands(self, hands: NDArray[np.bool_]) -> list[int]:
        """Those of `hands` after which the dealer could run out. With 17 pips in reach, he can't."""
        reach = self._pips + self.up + 1
        if reach - _MOST_PIPS >= 17:
            return []
        return [
            int(hand)
            for hand in np.flatnonzero(hands & (reach - HARD < 17))
            if self._short.dealer_can_run_out(tuple(map(int, self._left - COUNTS[hand])))
        ]

    def unsplit_values(self) -> tuple[Floats, Floats, Floats, Integers]:
        """By hand: standing, hitting, doubling, and the better of the first two as a policy."""
        stand, hit, double, onward = np.zeros((4, 1, HANDS))
        hands = np.flatnonzero(self.dealable)
        payouts = unsplit_payouts(self._left, self.up, self.rules.h17, hands)
        stand[0, hands] = payouts - self._in_play[hands]
        stand[0, self.short_stands(self.dealable)] = np.nan
        policy = np.where(self.dealable, CHOOSE, STAND)
        table = (self._left[None], self.dealable[None], COUNTS, DRAW, self.natural)
        look_ahead(*table, self.rules.hole_card, policy, stand, hit, double, onward[0])
        return stand[0], hit[0], double[0], policy

    def split_is_short(self, pair: int) -> bool:
        """Whether hands of 30 pips each, and then the dealer, might use up the shoe."""
        hands = min(self.rules.most_hands(pair), self.unseen[pair])
        return self._pips < max(hands, 1) * 30 + 17

    def splits(self, policy: Integers) -> Floats:
        """The value of splitting each pair, or NaN where that is not offered.

        `policy` is the action for each hand after a split, except that split aces stand.
        """
        values = split_values(self._left, self.up, self.rules, policy)
        for pair in RANKS:
            if self.split_is_short(pair) and self.unseen[pair] >= 2 and self.rules.max_hands > 1:
                values[pair] = self._short_split(pair, policy, values[pair])
        return values

    def _short_split(self, pair: int, policy: Integers, by_terms: float) -> float:
        """A split that could exhaust the shoe is played card by card."""
        if pair == ACE:
            policy = np.full(HANDS, STAND)
        longest = 10 + int(HARD[(policy != STAND) & (COUNTS[:, pair] > 0)].max(initial=pair + 1))
        shoe = without(self.unseen, pair, pair)
        if self._short.split_can_run_out(shoe, pair, policy.tolist(), longest):
            return np.nan
        # The terms cancel rightly only if one hand can be played whatever the second cards were.
        others = min(self.rules.most_hands(pair), self.unseen[pair]) - 1
        if self._pips >= others * (pair + 1 + 10) + longest + 17:
            return by_terms
        return self._short.split(shoe, pair, policy.tolist())
