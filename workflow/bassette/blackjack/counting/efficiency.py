"""How well a system's tags follow the cards' effects on betting and on play."""

import math
from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from bassette.blackjack.cards import ACE, DECK, RANKS, TEN, full_shoe, without
from bassette.blackjack.chart import ROW_OF, D, H, HandKind, S
from bassette.blackjack.counting.indices import basic_strategy
from bassette.blackjack.exact.hands import Floats
from bassette.blackjack.exact.strategy import ColumnPricer
from bassette.blackjack.exact.upcard import insurance_value
from bassette.blackjack.player.systems import System, betting_correlation
from bassette.blackjack.rules import Rules
from bassette.support.kernels import Arrays, kept_on_disk

_DECK = np.array(DECK)
# Griffin's measure (The Theory of Blackjack) takes insurance and these choices against every upcard,
# with so many cards left of one deck.
_CHOICES = {ROW_OF[HandKind.HARD, total]: D if total < 12 else S for total in range(10, 17)}
_CARDS_LEFT = 20


@kept_on_disk
def _one_card_removed(rules: Rules) -> Arrays:
    """By the rank removed, the value of basic strategy; and its cells' values."""
    plays, whole = basic_strategy(rules).chart.plays, full_shoe(rules.decks)
    evs, values = np.zeros(len(RANKS)), np.zeros((len(RANKS), *basic_strategy(rules).values.shape))
    spare = None
    for rank in RANKS:
        shoe = without(whole, rank)
        for up in RANKS:
            pricer = ColumnPricer(rules, shoe, up, spare)
            column, spare = pricer.price(rules, plays[:, up]), pricer.hands
            evs[rank] += column.ev * shoe[up] / sum(shoe)
            values[rank, :, up] = column.values
    return evs, values


def values_without_a_card(rules: Rules) -> Floats:
    """By rank, what basic strategy is worth with one such card gone from the full shoe."""
    return _one_card_removed(rules)[0]


def system_correlation(rules: Rules, system: System) -> float | None:
    """The betting correlation, with the effects of removal under basic strategy."""
    if system.is_blind:
        return None
    return betting_correlation(system.tags, values_without_a_card(rules).tolist())


def _gain(lead: float, scatter: float) -> float:
    """From changing play whenever that pays, if the better play's `lead` varies normally."""
    if not scatter:
        return 0.0
    normal, distance = NormalDist(), lead / scatter
    return scatter * (normal.pdf(distance) - distance * normal.cdf(-distance))


def _choices(rules: Rules) -> Iterator[tuple[float, float, Floats]]:
    """How often each is met, one play's lead over the other, and that with a card of each rank gone."""
    basic, removed = basic_strategy(rules), _one_card_removed(rules)[1]
    for row, play in _CHOICES.items():
        for up in RANKS:
            lead = basic.values[row, up, play] - basic.values[row, up, H]
            yield basic.frequency[row, up], lead, removed[:, row, up, play] - removed[:, row, up, H]
    left = np.array(without(DECK, ACE))
    shares = (left[TEN] - np.equal(RANKS, TEN)) / (left.sum() - 1)
    yield DECK[ACE] / sum(DECK), insurance_value(left[TEN] / left.sum()), insurance_value(shares)


def playing_efficiency(rules: Rules, system: System) -> float | None:
    """The count's share of what perfect changes of play would gain, in one deck under these `rules`."""
    if system.is_blind:
        return None
    # The choices are always the same ones, whatever the rules add to them or take away.
    one_deck = Rules(decks=1, h17=rules.h17, hole_card=rules.hole_card, max_hands=2)
    cards = int(_DECK.sum())
    scatter_per_effect = math.sqrt((cards - 1) * (cards - _CARDS_LEFT) / _CARDS_LEFT)
    by_count = perfect = 0.0
    for met, lead, effects in _choices(one_deck):
        effects = effects - _DECK @ effects / cards
        scatter = scatter_per_effect * math.sqrt(_DECK @ effects**2 / cards)
        correlation = abs(betting_correlation(system.tags, effects.tolist()) or 0)
        by_count += met * _gain(abs(lead), correlation * scatter)
        perfect += met * _gain(abs(lead), scatter)
    return float(by_count / perfect)
