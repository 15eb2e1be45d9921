"""Composition-dependent play: each decision is the best for the very cards in the hand.

After a split, a hand is played as it would best be played unsplit, and a resplit is always taken.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bassette.blackjack.cards import (
    ACE,
    MAX_OF_A_RANK,
    NAMES,
    RANKS,
    Card,
    Shoe,
    full_shoe,
    pips,
    rank_of,
    ranks_of,
    read_shoe,
    without,
)
from bassette.blackjack.exact.hands import (
    DEALT,
    DOUBLE,
    INDEX,
    NATURAL,
    PAIRS,
    SIZE,
    STAND,
    TIE,
    Floats,
)
from bassette.blackjack.exact.short_shoes import ShortShoe
from bassette.blackjack.exact.upcard import (
    HANDS,
    Upcard,
    doubling_hands,
    insurance_value,
)
from bassette.blackjack.rules import ACTIONS, Rules
from bassette.errors import InputError
from bassette.support.exact import check_whole

_DEALT_PAIRS = PAIRS - DEALT[0]  # their places among the DEALT hands


@dataclass(frozen=True)
class Hand:
    """The value of each action, or None where it isn't offered.

    If the dealer peeks, these are given that he has no natural. `insurance` is the value of the
    half-unit side bet, before he peeks.
    """

    stand: float | None
    hit: float | None
    double: float | None
    split: float | None
    surrender: float | None
    insurance: float | None

    @property
    def best(self) -> str:
        offered = {action: getattr(self, action) for action in ACTIONS}
        return max((a for a in ACTIONS if offered[a] is not None), key=offered.__getitem__)


class _Natural(Hand):
    """It is paid at once, whatever drawing to it would be worth."""

    @property
    def best(self) -> str:
        return "stand"


class _Solved:
    """Each action's value for every hand against one upcard. NaN is not offered."""

    def __init__(self, rules: Rules, shoe: Shoe, up: int) -> None:
        self._table = table = Upcard(rules, shoe, up)
        self._stand, self._hit, self._double, after_split = table.unsplit_values()
        after_split[NATURAL] = STAND
        best = np.fmax(self._stand[DEALT], self._hit[DEALT])
        double = np.where(
            (doubling_hands(rules) & table.dealable)[DEALT], self._double[DEALT], np.nan
        )
        if rules.das:
            after_split[DEALT[double > best + TIE]] = DOUBLE
        self._split = table.splits(after_split)
        best = np.fmax(best, double)
        best[_DEALT_PAIRS] = np.fmax(best[_DEALT_PAIRS], self._split)
        if rules.surrender:
            best = np.fmax(best, table.surrender()[DEALT])
        self.ev, self.in_play, self.dealt = table.expectation(best), table.in_play, table.dealt

    @cached_property
    def values(self) -> Floats:
        """By action and hand."""
        rules, split = self._table.rules, np.full(HANDS, np.nan)
        split[PAIRS] = self._split
        double = np.where(doubling_hands(rules), self._double, np.nan)
        surrender = np.where((SIZE == 2) & rules.surrender, self._table.surrender(), np.nan)
        values = np.stack([self._stand, self._hit, double, split, surrender])
        # A natural is paid at once. What drawing to it would be worth is shown but never chosen.
        values[ACTIONS.index("stand"), NATURAL] = self._table.paid_on_a_natural()
        if rules.double == "any":
            values[ACTIONS.index("double"), NATURAL] = self._double[NATURAL]
        return values

    @cached_property
    def insurance(self) -> Floats:
        return insurance_value(self._table.blackjack)

    @property
    def limited(self) -> bool:
        playing = (self.dealt > 0) & (self.in_play[DEALT] > 0) & (DEALT != NATURAL)
        splittable = playing[_DEALT_PAIRS] & (self._table.rules.max_hands > 1)
        withheld = np.isnan(self._stand + self._double)[DEALT[playing]].any()
        return bool(withheld or np.isnan(self._split[splittable]).any())


class Analysis:
    """One set of rules and one shoe, by default the full one. Upcards are solved as they are needed.

    >>> Analysis(shoe="1,0,0,0,0,0,0,0,0,3").ev
    0.25
    """

    def __init__(self, rules: Rules | None = None, shoe: str | Iterable[int] | None = None) -> None:
        self.rules = rules or Rules()
        self.shoe = full_shoe(self.rules.decks) if shoe is None else read_shoe(shoe)
        self._solved: dict[int, _Solved] = {}
        self._chances = {up: self.shoe[up] / sum(self.shoe) for up in RANKS if self.shoe[up]}

    def _against(self, up: int) -> _Solved:
        if up not in self._solved:
            self._solved[up] = _Solved(self.rules, self.shoe, up)
        return self._solved[up]

    @cached_property
    def ev_by_upcard(self) -> dict[str, float]:
        """Before the dealer peeks, and without insurance."""
        values = {NAMES[up]: self._against(up).ev for up in self._chances}
        if any(map(math.isnan, values.values())):
            shoe = ",".join(map(str, self.shoe))
            raise InputError(
                f"The shoe {shoe} can run out before the round ends, however it is played."
            )
        return values

    @property
    def ev(self) -> float:
        return math.fsum(
            chance * self.ev_by_upcard[NAMES[up]] for up, chance in self._chances.items()
        )

    @property
    def ev_with_insurance(self) -> float:
        """Insuring whenever that pays."""
        if ACE not in self._chances:
            return self.ev
        ace = self._against(ACE)
        return self.ev + self._chances[ACE] * float(
            (ace.dealt * np.maximum(ace.insurance[DEALT], 0)).sum()
        )

    @property
    def limited_by_shoe(self) -> bool:
        """Whether some first action is withheld because it could exhaust the shoe."""
        return any(self._against(up).limited for up in self._chances)

    def _checked(self, cards: str | Iterable[Card], up: Card) -> tuple[list[int], int]:
        ranks, upcard = ranks_of(cards), rank_of(up)
        left = without(self.shoe, upcard, *ranks)
        if min(left) < 0:
            short = left.index(min(left))
            raise InputError(
                f"The shoe has only {self.shoe[short]} of the card {NAMES[short]}, too few for this deal."
            )
        if not any(left):
            raise InputError("The shoe has no card left for the dealer.")
        return ranks, upcard

    def hand(self, cards: str | Iterable[Card], up: Card) -> Hand:
        """The shoe is as it was before these cards were dealt."""
        ranks, upcard = self._checked(cards, up)
        counts = tuple(map(ranks.count, RANKS))
        if len(ranks) < 2:
            raise InputError("A hand needs at least two cards.")
        if counts not in INDEX:
            raise InputError(f"The hand totals {pips(counts)}, so it has already bust.")
        hand, solved = INDEX[counts], self._against(upcard)
        if not solved.in_play[hand]:
            raise InputError(
                "The dealer is certain to have blackjack, so the hand is never played."
            )
        values = solved.values[:, hand] / solved.in_play[hand]
        if np.isnan(values).all():
            raise InputError("The shoe can run out before this hand ends, however it is played.")
        offered = {
            a: None if math.isnan(v) else float(v) for a, v in zip(ACTIONS, values, strict=True)
        }
        insures = upcard == ACE and len(ranks) == 2
        kind = _Natural if hand == NATURAL else Hand
        return kind(**offered, insurance=float(solved.insurance[hand]) if insures else None)

    def dealer(self, up: Card, cards: str | Iterable[Card] = ()) -> dict[str, float]:
        """The chance of each of the dealer's outcomes, with the player's `cards` gone, before any peek."""
        ranks, upcard = self._checked(cards, up)
        chances = ShortShoe(self.rules, upcard).endings(without(self.shoe, upcard, *ranks))
        if chances[-1]:
            raise InputError("The shoe can run out before the dealer's hand ends.")
        return dict(zip(("17", "18", "19", "20", "21", "bust", "blackjack"), chances, strict=False))

    def effects_of_removal(self, copies: int = 1) -> dict[str, float]:
        """How the value changes when so many cards of a rank are taken out, and play adapts."""
        check_whole(copies, "The number of cards removed", 1, MAX_OF_A_RANK)
        whole, effects = self.ev, {}
        for rank in (rank for rank in RANKS if self.shoe[rank] >= copies):
            try:
                value = Analysis(self.rules, without(self.shoe, *[rank] * copies)).ev
            except InputError:
                raise InputError(
                    f"The shoe is too short for effects of removal: without {copies} of the card "
                    f"{NAMES[rank]}, it can run out."
                ) from None
            effects[NAMES[rank]] = value - whole
        return effects
