"""Splits played term by term, for released programs. This also checks the engine's own splits.

Each term is a *context*: a shoe that lacks the upcard and the other pair cards.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, RANKS, Shoe, without
from bassette.blackjack.exact import kernels, released_trie
from bassette.blackjack.exact.hands import (
    BUST,
    COUNTS,
    DOUBLE,
    DRAW,
    HIT,
    SIZE,
    STAND,
    TOTAL,
    TWO_CARDS,
)
from bassette.blackjack.exact.kernels import Floats, Integers, bust_value
from bassette.blackjack.exact.removals import split_terms
from bassette.blackjack.exact.upcard import AFTER_SPLIT, HANDS, SPLIT_ACES, UNSPLIT, Facing
from bassette.blackjack.rules import Rules
from bassette.support.kernels import Kernel


@Kernel
def follow(
    shoes: Floats,
    counts: Floats,
    draw: Integers,
    natural: int,
    peeks: bool,
    policies: Integers,
    policy_of: Integers,
    reach: Floats,
    staked: Floats,
    busted: Floats,
) -> None:
    """Carry the weights in `reach` forward under a policy: how much stake stands on each hand, and
    what is lost by busting.
    """
    for context in range(len(shoes)):
        for hand in range(len(draw)):
            weight = reach[context, hand]
            if weight == 0:
                continue
            action = policies[policy_of[context], hand]
            if action == STAND:
                staked[context, hand] += weight
            if action != HIT and action != DOUBLE:
                continue
            cards = 0.0
            for rank in range(10):
                cards += shoes[context, rank] - counts[hand, rank]
            naturals = shoes[context, natural] - counts[hand, natural] if natural >= 0 else 0.0
            weight *= (2 if action == DOUBLE else 1) / cards
            for rank in range(10):
                left, larger = shoes[context, rank] - counts[hand, rank], draw[hand, rank]
                if left > 0 and larger == BUST:
                    busted[context] += (
                        weight * left * bust_value(naturals - (rank == natural), cards - 1, peeks)
                    )
                elif left > 0 and action == HIT:
                    reach[context, larger] += weight * left
                elif left > 0:
                    staked[context, larger] += weight * left


class Upcard(Facing):
    """Context 0 is the unsplit hand, and the rest are the terms of each pair's split."""

    def __init__(self, rules: Rules, shoe: Shoe, up: int) -> None:
        super().__init__(rules, shoe, up)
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

    def possible(self, context: int) -> NDArray[np.bool_]:
        """The hands that this context's shoe can deal."""
        pair, hands = self.pair_of[context], (SIZE >= 2) & (self.shoes[context] >= COUNTS).all(1)
        return hands if pair < 0 else hands & (COUNTS[:, pair] > 0)

    def blackjack(self, context: int = 0) -> Floats:
        """For each hand, the chance of the dealer's natural."""
        if self.natural < 0:
            return np.zeros(HANDS)
        shoe = self.shoes[context]
        return (shoe[self.natural] - COUNTS[:, self.natural]) / np.maximum(shoe.sum() - SIZE, 1)

    def in_play(self, context: int = 0) -> Floats:
        """For each hand, the chance that the dealer's peek doesn't end the round."""
        return 1 - self.blackjack(context) * self.rules.hole_card

    def fill_stand(self, wanted: Integers) -> None:
        """`wanted` are flat positions in `stand`."""
        dealer = released_trie.trie(self.up, self.rules.h17), self.natural, self.rules.hole_card
        released_trie.fill_stand(self.shoes, wanted, COUNTS, TOTAL, *dealer, None, self.stand)

    def bar_short_stands(self, possible: NDArray[np.bool_]) -> None:
        self.stand[0, self.short_stands(possible)] = np.nan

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
        follow(self.shoes, *table, policies, self.policy_of, reach, staked, busted)
        return staked, busted

    def by_pair(self, terms: NDArray[Any]) -> Floats:
        """Add up each pair's terms. NaN where it can't be split."""
        sums = np.bincount(np.array(self.pair_of) + 1, terms, len(RANKS) + 1)[1:].astype(float)
        sums[[pair not in self.pair_of for pair in RANKS]] = np.nan
        return sums

    def splits(self, policies: Integers) -> Floats:
        """The value of splitting each pair. Only hands that the policy ends on meet the dealer."""
        staked, busted = self.follow(self.split_starts(), policies)
        wanted = np.flatnonzero(staked.ravel() != 0)
        self.fill_stand(wanted)
        won = staked.ravel()[wanted] * self.stand.ravel()[wanted]
        values = self.by_pair(np.bincount(wanted // HANDS, won, len(busted)) + busted)
        return self.with_short_splits(values, policies)
