"""All of the player's hands against one upcard, unsplit and split."""

from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bassette.games.blackjack import kernels
from bassette.games.blackjack.cards import ACE, RANKS, Shoe, pips, without
from bassette.games.blackjack.dealer import natural_card, trie
from bassette.games.blackjack.hands import (
    COUNTS,
    DEALT,
    DRAW,
    HARD,
    NATURAL,
    SIZE,
    STAND,
    TOTAL,
    TWO_CARDS,
)
from bassette.games.blackjack.kernels import Floats, Integers
from bassette.games.blackjack.rules import Rules
from bassette.games.blackjack.short_shoes import ShortShoe
from bassette.games.blackjack.splits import split_terms

# The rows of an array of policies.
UNSPLIT, AFTER_SPLIT, SPLIT_ACES = range(3)
HANDS = len(DRAW)
_MOST_OF_A_RANK = 21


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
    """Context 0 is the unsplit hand, and the rest are the terms of each pair's split."""

    def __init__(self, rules: Rules, shoe: Shoe, up: int) -> None:
        self.rules, self.up, self.natural = rules, up, natural_card(up)
        self.unseen = without(shoe, up)
        self._pips = pips(self.unseen)
        self.pair_of, shoes, weights = [-1], [self.unseen], [(0.0, 0.0)]
        for pair in RANKS:
            left, chance = without(self.unseen, pair, pair), 1.0
            for gone, (unpaired, paired) in enumerate(split_terms(rules.most_hands(pair))):
                if left[pair] < gone or sum(left) <= gone:
                    break
                self.pair_of.append(pair)
                shoes.append(without(self.unseen, *[pair] * (1 + gone)))
                weights.append((chance * unpaired, chance * paired))
                chance *= (left[pair] - gone) / (sum(left) - gone)
        self.shoes, self._weights = np.array(shoes, np.float64), np.array(weights)
        self.policy_of = np.array(
            [{-1: UNSPLIT, ACE: SPLIT_ACES}.get(p, AFTER_SPLIT) for p in self.pair_of]
        )
        self.stand = np.zeros((len(shoes), HANDS))
        self._short = ShortShoe(rules, up)

    def possible(self, context: int) -> NDArray[np.bool_]:
        """The hands that this context's shoe can deal."""
        pair, hands = self.pair_of[context], SIZE >= 2
        for rank in RANKS:
            if self.shoes[context, rank] < _MOST_OF_A_RANK:
                hands &= _hands_with_at_most(rank, int(self.shoes[context, rank]))
        return hands if pair < 0 else hands & ~_hands_with_at_most(pair, 0)

    @cached_property
    def dealt(self) -> Floats:
        """The chance of each two-card hand."""
        shoe = self.shoes[0]
        orders = np.outer(shoe, shoe) - np.diag(shoe)
        return np.bincount(TWO_CARDS.ravel(), orders.ravel(), HANDS) / orders.sum()

    def blackjack(self, context: int = 0) -> Floats:
        """For each hand, the chance of the dealer's natural."""
        if self.natural < 0:
            return np.zeros(HANDS)
        shoe = self.shoes[context]
        return (shoe[self.natural] - COUNTS[:, self.natural]) / np.maximum(shoe.sum() - SIZE, 1)

    def in_play(self, context: int = 0) -> Floats:
        """For each hand, the chance that the dealer's peek doesn't end the round."""
        return 1 - self.blackjack(context) * self.rules.hole_card

    def surrender(self) -> Floats:
        return (1 - self.blackjack()) / 2 - self.in_play()

    def paid_on_a_natural(self) -> float:
        return float(self.rules.payout) * (1 - self.blackjack()[NATURAL])

    def expectation(self, values: Floats) -> float:
        """Over the deal, from the value of playing on with each two-card hand."""
        payoffs = values - (1 - self.in_play())
        payoffs[NATURAL] = self.paid_on_a_natural()
        dealt = DEALT[self.dealt[DEALT] > 0]
        return float((self.dealt[dealt] * payoffs[dealt]).sum())

    def fill_stand(self, wanted: Integers) -> None:
        """`wanted` are flat positions in `stand`."""
        scratch, dealer = kernels.new_scratch(), trie(self.up, self.rules.h17)
        kernels.fill_stand(
            self.shoes,
            wanted,
            COUNTS,
            TOTAL,
            dealer,
            self.natural,
            self.rules.hole_card,
            scratch,
            self.stand,
        )

    def bar_short_stands(self, possible: NDArray[np.bool_]) -> None:
        """With 17 pips in reach, the dealer always finishes."""
        for hand in np.flatnonzero(possible & (self._pips - HARD + self.up + 1 < 17)):
            if self._short.dealer_can_run_out(tuple(map(int, self.shoes[0] - COUNTS[hand]))):
                self.stand[0, hand] = np.nan

    def look_ahead(self, possible: NDArray[np.bool_], policy: Integers) -> tuple[Floats, Floats]:
        """Hitting and doubling, in the first len(possible) contexts."""
        hit, double = np.zeros(possible.shape), np.zeros(possible.shape)
        table = (COUNTS, DRAW, self.natural, self.rules.hole_card)
        kernels.look_ahead(
            self.shoes[: len(possible)],
            possible,
            *table,
            policy,
            self.stand,
            hit,
            double,
            np.zeros(HANDS),
        )
        return hit, double

    def split_starts(self) -> Floats:
        """The weight of each two-card hand in each term of a split."""
        starts, pairs = np.zeros(self.stand.shape), np.array(self.pair_of[1:], np.int64)
        contexts = np.arange(1, len(self.shoes))
        pairing = np.eye(len(RANKS), dtype=bool)[pairs]
        second = self.shoes[1:] - pairing
        weights = np.where(pairing, self._weights[1:, 1:], self._weights[1:, :1])
        starts[contexts[:, None], TWO_CARDS[pairs]] = (
            weights * second / second.sum(axis=1, keepdims=True)
        )
        return starts

    def follow(self, reach: Floats, policies: Integers) -> tuple[Floats, Floats]:
        """Extends `reach` in place. Returns the stake standing on each hand, and the losses by busting."""
        staked, busted = np.zeros(reach.shape), np.zeros(len(reach))
        table = (COUNTS, DRAW, self.natural, self.rules.hole_card)
        kernels.follow(self.shoes, *table, policies, self.policy_of, reach, staked, busted)
        return staked, busted

    def by_pair(self, terms: NDArray[Any]) -> Floats:
        """Add up each pair's terms. NaN where it can't be split."""
        sums = np.bincount(np.array(self.pair_of) + 1, terms, len(RANKS) + 1)[1:].astype(float)
        sums[[pair not in self.pair_of for pair in RANKS]] = np.nan
        return sums

    def split_is_short(self, pair: int) -> bool:
        """Whether hands of 30 pips each, and then the dealer, might use up the shoe."""
        hands = min(self.rules.most_hands(pair), self.unseen[pair])
        return self._pips < max(hands, 1) * 30 + 17

    def splits(self, policies: Integers) -> Floats:
        """The value of splitting each pair. Only hands that the policy ends on meet the dealer."""
        staked, busted = self.follow(self.split_starts(), policies)
        wanted = np.flatnonzero(staked.ravel() != 0)
        self.fill_stand(wanted)
        won = staked.ravel()[wanted] * self.stand.ravel()[wanted]
        values = self.by_pair(np.bincount(wanted // HANDS, won, len(busted)) + busted)
        for pair in RANKS:
            if self.split_is_short(pair) and pair in self.pair_of:
                values[pair] = self._short_split(pair, policies, values[pair])
        return values

    def _short_split(self, pair: int, policies: Integers, by_terms: float) -> float:
        policy = policies[SPLIT_ACES if pair == ACE else AFTER_SPLIT]
        longest = 10 + int(HARD[(policy != STAND) & (COUNTS[:, pair] > 0)].max(initial=pair + 1))
        shoe = without(self.unseen, pair, pair)
        if self._short.split_can_run_out(shoe, pair, policy.tolist(), longest):
            return np.nan
        # The terms cancel rightly only if one hand can be played whatever the second cards were.
        others = min(self.rules.most_hands(pair), self.unseen[pair]) - 1
        if self._pips >= others * (pair + 1 + 10) + longest + 17:
            return by_terms
        return self._short.split(shoe, pair, policy.tolist())


def new_policies(onward: Integers) -> Integers:
    """Policies that play every hand as `onward` does, except that split aces stand."""
    return np.stack([onward, onward, np.full(HANDS, STAND)])
