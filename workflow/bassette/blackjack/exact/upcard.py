"""All of the player's hands against one upcard, unsplit and split.

When the dealer peeks, a value counts only the deals in which he has no natural, and is not yet
divided by their chance. That lets the hole card be drawn last, as if he had none.
"""

from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, RANKS, Shoe, pips, without
from bassette.blackjack.exact.dealer import PAYOUT_CLASS, UNWANTED, dealer_payouts, natural_card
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

HANDS = len(DRAW)
_MOST_PIPS = 21
_SAME_RANK = np.eye(len(RANKS))
_NEVER, _ALWAYS = np.zeros(HANDS), np.ones(HANDS)
_CARDS_IN_HAND = COUNTS.astype(np.uint8)
_MOST_PIPS_BUST, _DEALER_STANDS = 30, 17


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


@Kernel
def _stand(
    dealable: NDArray[np.bool_],
    classes: NDArray[np.uint8],
    payouts: Floats,
    places: NDArray[np.uint32],
    in_play: Floats,
    stand: Floats,
) -> None:
    for hand in range(len(stand)):
        if dealable[hand]:
            stand[hand] = payouts[classes[hand], places[hand]] - in_play[hand]


@inlined
def _bust_value(naturals_left: float, cards_left: float, peeks: bool) -> float:
    """The player loses, but a peeking dealer's naturals are counted elsewhere."""
    if cards_left < 1:
        return np.nan  # he took the dealer's second card
    return naturals_left / cards_left - 1 if peeks else -1.0


@Kernel
def _look_ahead(
    shoe: Floats,
    dealable: NDArray[np.bool_],
    counts: Floats,
    sizes: Integers,
    draw: Integers,
    natural: int,
    peeks: bool,
    values: Floats,
    onward: Floats,
    policy: Integers,
) -> None:
    """From the values of standing, those of hitting and doubling, and the better of the first two.

    It goes from the longest hands back. NaN is an action that could exhaust the shoe.
    """
    stand, hit, double = values[0], values[1], values[2]
    unseen = shoe.sum()
    for hand in range(len(draw) - 1, 0, -1):
        if not dealable[hand]:
            continue
        cards = unseen - sizes[hand]
        naturals = shoe[natural] - counts[hand, natural] if natural >= 0 else 0.0
        bust = _bust_value(naturals, cards - 1, peeks)
        bust_by_natural = _bust_value(naturals - 1, cards - 1, peeks)
        hitting = standing = 0.0
        for rank in range(10):
            left, larger = shoe[rank] - counts[hand, rank], draw[hand, rank]
            if left > 0 and larger == BUST:
                lost = left * (bust_by_natural if rank == natural else bust)
                hitting += lost
                standing += lost
            elif left > 0:
                hitting += left * onward[np.uint64(larger)]
                standing += left * stand[np.uint64(larger)]
        hit[hand], double[hand] = hitting / cards, 2 * standing / cards
        hits = hit[hand] > stand[hand] + TIE or np.isnan(stand[hand])
        policy[hand], onward[hand] = (HIT, hit[hand]) if hits else (STAND, stand[hand])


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
    def blackjack(self) -> Floats:
        """For each hand, the chance of the dealer's natural."""
        if self.natural < 0:
            return _NEVER
        naturals = self._left[self.natural] - COUNTS[:, self.natural]
        return naturals / np.maximum(sum(self.unseen) - SIZE, 1)

    @cached_property
    def in_play(self) -> Floats:
        """For each hand, the chance that the dealer's peek doesn't end the round."""
        return 1 - self.blackjack if self.natural >= 0 and self.rules.hole_card else _ALWAYS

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
        """The chance of each of the DEALT hands."""
        orders = self._left[:, None] * (self._left - _SAME_RANK)
        return np.bincount(TWO_CARDS.ravel(), orders.ravel())[DEALT] / orders.sum()

    def surrender(self) -> Floats:
        return (1 - self.blackjack) / 2 - self.in_play

    def paid_on_a_natural(self) -> float:
        return float(self.rules.payout) * (1 - self.blackjack[NATURAL])

    def expectation(self, values: Floats) -> float:
        """Over the deal, from the value of playing on with each of the DEALT hands."""
        payoffs = values - (1 - self.in_play[DEALT])
        payoffs[NATURAL - DEALT[0]] = self.paid_on_a_natural()
        return float((self.dealt * payoffs)[self.dealt != 0].sum())

    def _short_stands(self) -> list[int]:
        """The hands after which the dealer could run out. With 17 pips in reach, he can't."""
        reach = self._pips + self.up + 1
        if reach - _MOST_PIPS >= _DEALER_STANDS:
            return []
        return [
            int(hand)
            for hand in np.flatnonzero(self.dealable & (reach - HARD < _DEALER_STANDS))
            if self._short.dealer_can_run_out(tuple(map(int, self._left - COUNTS[hand])))
        ]

    def unsplit_values(self) -> tuple[Floats, Floats, Floats, Integers]:
        """By hand: standing, hitting, doubling, and the better of the first two as a policy."""
        shoe, dealable = self._left, self.dealable
        values, onward, policy = np.zeros((3, HANDS)), np.zeros(HANDS), np.full(HANDS, STAND)
        stand, hit, double = values
        lowest = np.where(dealable, PAYOUT_CLASS, np.uint8(UNWANTED))
        payouts, places = dealer_payouts(shoe, self.up, self.rules.h17, _CARDS_IN_HAND, lowest)
        _stand(dealable, PAYOUT_CLASS, payouts, places, self.in_play, stand)
        for hand in self._short_stands():
            stand[hand] = np.nan
        peeks = self.rules.hole_card
        _look_ahead(shoe, dealable, COUNTS, SIZE, DRAW, self.natural, peeks, values, onward, policy)
        return stand, hit, double, policy

    def short_splits(self) -> list[int]:
        """The pairs whose hands, if all bust at their worst, might with the dealer use up the shoe."""
        room = (self._pips - _DEALER_STANDS) // _MOST_PIPS_BUST  # for so many hands
        if room >= self.rules.max_hands:
            return []
        most = [min(self.rules.most_hands(pair), self.unseen[pair]) for pair in RANKS]
        return [pair for pair in RANKS if room < max(most[pair], 1)]

    def splits(self, policy: Integers) -> Floats:
        """The value of splitting each pair, or NaN where that is not offered.

        `policy` is the action for each hand after a split, except that split aces stand.
        """
        values = split_values(self._left, self.up, self.rules, policy)
        for pair in self.short_splits():
            if self.unseen[pair] >= 2 and self.rules.max_hands > 1:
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
        if self._pips >= others * (pair + 1 + 10) + longest + _DEALER_STANDS:
            return by_terms
        return self._short.split(shoe, pair, policy.tolist())
