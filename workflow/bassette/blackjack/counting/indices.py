"""Index numbers: the true counts at which the exact values of two plays cross."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from bassette.blackjack.cards import ACE, DECK, TEN, full_shoe, without
from bassette.blackjack.chart import DS, RH, RS, STANDING_PLAYS, UPCARDS_AS_PRINTED, Chart, D
from bassette.blackjack.counting.departures import INSURANCE, Departure, play_at
from bassette.blackjack.counting.systems import SYSTEMS, System
from bassette.blackjack.counting.tilts import Tilts, basic_strategy
from bassette.blackjack.exact.kernels import TIE, Floats, Integers
from bassette.blackjack.exact.strategy import Prices, best_plays
from bassette.blackjack.exact.upcard import insurance_value
from bassette.blackjack.rules import Rules

_DECK = np.array(DECK)
# Indices beyond this, in counts of Hi-Lo's strength, are played but listed only on request.
_LARGEST_LISTED = 10
# A cell that is met less often than this is one that the chart never leads to.
_NEVER_MET = 1e-12
# Part cards give hands that no whole shoe deals a tiny chance, of either sign. Longer hands that are
# met less often than this may be only those.
_LONGER_NEVER_MET = 1e-7
# So many decks that the cards in view don't move the count.
_ENDLESS_SHOE = 10**15


def _insurance_line(rules: Rules, system: System) -> tuple[float, float]:
    """The side bet's value at a true count of 0, and its slope. It is linear in the cards left."""
    left = np.array(without(full_shoe(rules.decks), ACE))
    tags, per_tag = np.array(system.centred_tags), float(system.scale) * _DECK.sum() / left.sum()
    # The tilt falls on the cards that are left once the dealer's ace is gone.
    deviations = tags - left @ tags / left.sum()
    tens_per_tag = -left[TEN] * deviations[TEN] / (left @ deviations**2)
    side_bet = insurance_value(left[TEN] / left.sum())
    slope = (insurance_value((left[TEN] + tens_per_tag) / left.sum()) - side_bet) / per_tag
    return float(side_bet - slope * per_tag * tags[ACE]), float(slope)


def _best_plays(tilts: Tilts, step: int, plays: Integers) -> Integers:
    """What follows a double or a surrender that is not allowed stays, unless longer hands need it."""
    better = best_plays(tilts.values[step], plays)
    unmet, stands = tilts.longer_met[step] < _LONGER_NEVER_MET, np.isin(plays, STANDING_PLAYS)
    for else_hit, else_stand in ((D, DS), (RH, RS)):
        is_open = unmet & np.isin(better, (else_hit, else_stand))
        better = np.where(is_open, np.where(stands, else_stand, else_hit), better)
    return better


def _crossings(
    tilts: Tilts, basic: Chart, above: bool, limits: dict[tuple[int, int], float]
) -> Iterator[Departure]:
    """Every change of the best play on one side of the full shoe, outwards from a cell's limit."""
    middle = tilts.middle
    steps = range(middle + 1, len(tilts.counts)) if above else range(middle - 1, -1, -1)
    plays, last_index = basic.plays.copy(), dict(limits)
    for step in steps:
        inner, better = step - 1 if above else step + 1, _best_plays(tilts, step, plays)
        met = tilts.met[step] > _NEVER_MET
        for row, up in np.argwhere((better != plays) & met).tolist():
            old, new = int(plays[row, up]), int(better[row, up])
            behind, ahead = (
                tilts.values[at, row, up, new] - tilts.values[at, row, up, old]
                for at in (inner, step)
            )
            part = behind / (behind - ahead) if behind < 0 else 0
            count = tilts.counts[inner] + part * (tilts.counts[step] - tilts.counts[inner])
            own = tilts.own_cards(step, row, up, (old, new))
            index = float(tilts.count_at_decision(count, own))
            # Short and long hands have different cards in view, which must not upset the order.
            index = (max if above else min)(index, last_index.get((row, up), index))
            plays[row, up], last_index[row, up] = new, index
            yield Departure(row, up, old, new, above, index)


def in_chart_order(departures: list[Departure]) -> list[Departure]:
    """Insurance, and then by row and upcard as a chart is printed."""
    return sorted(
        departures, key=lambda d: (d.row, UPCARDS_AS_PRINTED.index(d.up), not d.above, d.outwards)
    )


@dataclass(frozen=True)
class Indices:
    """One system's index numbers under one set of rules. Make them with `derive`."""

    basic: Prices
    at_zero: (
        Floats  # each play's value before the deal at a true count of 0, by row, upcard and play
    )
    slope: Floats  # and its rise there with the count
    insurance: tuple[float, float]  # the same two for the side bet, at the count when it is offered
    solved: Tilts | None = None  # without them, the values are taken as straight lines

    @classmethod
    def derive(cls, rules: Rules, system: System) -> "Indices":
        # Systems that differ only in their bets share one cached answer.
        return _derived(rules, System(system.tags, scale=system.scale))

    @cached_property
    def tilts(self) -> Tilts:
        if self.solved:
            return self.solved
        counts = np.arange(-4.0 * _LARGEST_LISTED, 4 * _LARGEST_LISTED + 1)
        values = self.at_zero + self.slope * counts[:, None, None, None]
        moments = np.zeros((len(counts), 3, 2, *self.basic.frequency.shape))
        moments[:, 0] = 1
        return Tilts(SYSTEMS["none"], _ENDLESS_SHOE, counts, values, moments)

    @cached_property
    def every_departure(self) -> list[Departure]:
        found = list(_crossings(self.tilts, self.basic.chart, True, {}))
        first_above = {(one.row, one.up): one.index for one in reversed(found)}
        found += _crossings(self.tilts, self.basic.chart, False, first_above)
        value, slope = self.insurance
        if abs(slope) > TIE:
            found.append(Departure.insurance(-value / slope, above=slope > 0))
        return in_chart_order(found)

    def is_listed(self, departure: Departure) -> bool:
        """Whether it is insurance, or within the counts that are worth learning."""
        limit = _LARGEST_LISTED * (self.tilts.system.strength or 1)
        return departure.row == INSURANCE or abs(departure.index) <= limit

    def chart_at(self, count: float) -> Chart:
        return play_at(self.basic.chart, self.every_departure, count, count)[0]

    def insures_at(self, count: float) -> bool:
        return self.insurance[0] + self.insurance[1] * count > 0

    def departures(self) -> Iterator[dict[str, Any]]:
        """Insurance, then each change of play on either side of basic strategy."""
        return (d.record() for d in self.every_departure if self.is_listed(d))


@lru_cache(maxsize=16)
def _derived(rules: Rules, system: System) -> Indices:
    basic = basic_strategy(rules)
    if system.is_blind:
        return Indices(basic, basic.values, np.zeros(basic.values.shape), (-1.0, 0.0))
    tilts = Tilts.solve(rules, system)
    near = tilts.middle + np.array([-1, 1])
    slope = np.diff(tilts.values[near], axis=0)[0] / np.diff(tilts.counts[near])
    return Indices(basic, basic.values, np.nan_to_num(slope), _insurance_line(rules, system), tilts)
