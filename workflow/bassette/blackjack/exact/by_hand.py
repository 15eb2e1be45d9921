"""A chart's value by the short cuts that brought blackjack within reach of a desk calculator.

Baldwin, Cantey, Maisel and McDermott (1956) took two. The dealer's cards are independent of the
player's, and after the first few cards of a hand every card comes from a full shoe. Within those
short cuts the sums here are exact fractions.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from bassette.blackjack.cards import ACE, RANKS, TEN, Shoe, best_total, full_shoe, without
from bassette.blackjack.chart import DS, ROW_OF, D, HandKind, N, P, S
from bassette.blackjack.rules import Rules
from bassette.errors import InputError

BUST, NATURAL = "bust", "natural"
_BEST, _DEALER_STANDS = 21, 17
_HANDS_AFTER_A_SPLIT = 2


@dataclass(frozen=True)
class ShortCuts:
    """How many cards of each hand are drawn without replacement. The dealer's include his upcard.

    `upcard_gone` says whether the shoe that gives the player those cards lacks the upcard.
    """

    dealer: int = 3
    player: int = 3
    upcard_gone: bool = True


# Their table of the dealer's totals fixes his three cards. Nothing that we hold fixes the player's.
READINGS = tuple(ShortCuts(3, cards, gone) for cards in (2, 3) for gone in (False, True))


@dataclass(frozen=True)
class _Holding:
    """`shoe` gives its next card, and `exact` counts the cards still to be drawn without replacement."""

    shoe: Shoe
    exact: int
    hard: int = 0
    has_ace: bool = False

    @property
    def total(self) -> int:
        return best_total(self.hard, self.has_ace)

    def plus(self, rank: int, full: Shoe) -> "_Holding":
        exact = max(self.exact - 1, 0)
        shoe = without(self.shoe, rank) if exact else full
        return _Holding(shoe, exact, self.hard + rank + 1, self.has_ace or rank == ACE)

    def draws(self, full: Shoe) -> Iterator[tuple[int, Fraction, "_Holding"]]:
        """Each next card, its chance, and the hand that it makes."""
        for rank in RANKS:
            if self.shoe[rank]:
                yield rank, Fraction(self.shoe[rank], sum(self.shoe)), self.plus(rank, full)


@cache
def _endings(hand: _Holding, full: Shoe, h17: bool) -> dict[int | str, Fraction]:
    if hand.hard > _BEST:
        return {BUST: Fraction(1)}
    hits_soft = h17 and hand.total == _DEALER_STANDS > hand.hard
    if hand.total >= _DEALER_STANDS and not hits_soft:
        return {hand.total: Fraction(1)}
    endings: dict[int | str, Fraction] = {}
    for _, chance, longer in hand.draws(full):
        for ending, share in _endings(longer, full, h17).items():
            endings[ending] = endings.get(ending, 0) + chance * share
    return endings


def dealer_endings(rules: Rules, up: int, exact_cards: int) -> dict[int | str, Fraction]:
    """The chance of 17 to 21, NATURAL and BUST, from the rank `up` and with no player's card gone."""
    full = full_shoe(rules.decks)
    endings: dict[int | str, Fraction] = {NATURAL: Fraction(0)}
    for hole, chance, hand in _Holding(full, exact_cards).plus(up, full).draws(full):
        natural = {up, hole} == {ACE, TEN}
        shares = {NATURAL: Fraction(1)} if natural else _endings(hand, full, rules.h17)
        for ending, share in shares.items():
            endings[ending] = endings.get(ending, 0) + chance * share
    return endings


class _Player:
    """The values of hands against one upcard, given that the dealer has no natural."""

    def __init__(self, rules: Rules, plays: Sequence[int], endings: dict[int | str, Fraction]):
        self.rules, self.plays, self.full = rules, plays, full_shoe(rules.decks)
        totals = {total: chance for total, chance in endings.items() if isinstance(total, int)}
        self._standing = [
            (endings[BUST] + sum(p * ((own > his) - (own < his)) for his, p in totals.items()))
            / (1 - endings[NATURAL])
            for own in range(_BEST + 1)
        ]
        self._known: dict[tuple[_Holding, bool], Fraction] = {}

    def stand(self, hand: _Holding) -> Fraction:
        return Fraction(-1) if hand.hard > _BEST else self._standing[hand.total]

    def by_total(self, hand: _Holding, can_double: bool) -> Fraction:
        if hand.total >= _BEST:
            return self.stand(hand)
        if (hand, can_double) not in self._known:
            play = self.plays[
                ROW_OF[HandKind.SOFT if hand.total > hand.hard else HandKind.HARD, hand.total]
            ]
            self._known[hand, can_double] = self.make(play, hand, can_double)
        return self._known[hand, can_double]

    def make(self, play: int, hand: _Holding, can_double: bool) -> Fraction:
        draws = hand.draws(self.full)
        if play in (D, DS) and can_double and self.rules.may_double(hand.hard, hand.has_ace):
            return 2 * sum((p * self.stand(longer) for _, p, longer in draws), Fraction(0))
        if play in (S, DS):
            return self.stand(hand)
        return sum((p * self.by_total(longer, False) for _, p, longer in draws), Fraction(0))

    def pair(self, rank: int, first: _Holding, both: _Holding) -> Fraction:
        """`first` is the hand after one card of the pair, and `both` after two."""
        play = self.plays[ROW_OF[HandKind.PAIR, rank]]
        if play == N:
            return self.by_total(both, True)
        if play != P:
            return self.make(play, both, True)
        half = _Holding(both.shoe, both.exact, first.hard, first.has_ace)
        return _HANDS_AFTER_A_SPLIT * sum(
            (
                p * (self.stand(hand) if rank == ACE else self.by_total(hand, self.rules.das))
                for _, p, hand in half.draws(self.full)
            ),
            Fraction(0),
        )


def value_by_hand(rules: Rules, plays: Sequence[int], up: int, cuts: ShortCuts) -> Fraction:
    """The expectation against the rank `up`, of a column of a Chart's `plays`.

    A split pair counts as two of the player's exact cards.
    """
    if not rules.hole_card or rules.surrender or rules.max_hands != _HANDS_AFTER_A_SPLIT:
        raise InputError(
            "A calculation by hand needs a dealer who peeks, no surrender, and max_hands: 2."
        )
    endings = dealer_endings(rules, up, cuts.dealer)
    player, his_natural = _Player(rules, plays, endings), endings[NATURAL]
    value = Fraction(0)
    shoe = without(player.full, up) if cuts.upcard_gone else player.full
    for first, p, one in _Holding(shoe, cuts.player).draws(player.full):
        for second, q, two in one.draws(player.full):
            if two.total == _BEST:
                value += p * q * (1 - his_natural) * rules.payout
                continue
            played = player.pair(first, one, two) if first == second else player.by_total(two, True)
            value += p * q * ((1 - his_natural) * played - his_natural)
    return value
