"""Index numbers: the true counts at which the exact values of two plays cross.

Those values come from evenly *tilted* shoes. One has as many cards as the full shoe, and each rank
loses or gains in proportion to its tag, so the counts are not whole. The rest of the chart is the best
for that very shoe.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, DECK, RANKS, TEN, full_shoe, without
from bassette.blackjack.chart import (
    DS,
    INSURANCE,
    PLAYS,
    RH,
    ROWS,
    RS,
    STANDING_PLAYS,
    UPCARDS_AS_PRINTED,
    Chart,
    D,
    Departure,
)
from bassette.blackjack.exact.hands import COUNTS, TIE, Floats, Integers
from bassette.blackjack.exact.strategy import ColumnPricer, Prices, best_chart, best_plays
from bassette.blackjack.exact.upcard import insurance_value
from bassette.blackjack.player.systems import SYSTEMS, System
from bassette.blackjack.rules import Rules
from bassette.support.kernels import Arrays, kept_on_disk

basic_strategy = lru_cache(maxsize=32)(best_chart)

_DECK = np.array(DECK)
# The shoes that are always solved on each side of the full one, as counts of Hi-Lo's strength.
_SOLVED = np.array([2, 4, 6, 8, 10, 13, 16, 20])
# From one to the next are so many steps, whose values are as a rule interpolated.
_STEPS_BETWEEN = 4
# But they are solved too where two plays cross on a slope that differs so much from its neighbour's,
# up to the count after which the plays hardly matter.
_SHARP_BEND, _REFINED_UP_TO = 0.2, 10
# The cards seen in a decision, the upcard among them: for two cards, and for the usual longer hand.
_CARDS_SEEN = np.array([3, 4])
_TWO_CARDS, _LONGER = 0, 1
# What each play does with two cards, and with more.
_ACTIONS = ("HH", "SS", "DH", "DS", "RH", "RS", "PP", "NN")


def tilted_shoe(system: System, decks: float, count: float) -> Floats:
    """So many `decks` of cards, in which the system's true count is `count`."""
    tags = np.array(system.centred_tags)
    return decks * _DECK * (1 - tags * count / float(system.scale) / (_DECK * tags**2).sum())


def _counts(system: System) -> Floats:
    """At every step, and no further than the count at which some rank is gone."""
    lost_per_count = 1 - tilted_shoe(system, 1, 1) / _DECK
    solved = system.strength * np.concatenate([-_SOLVED, [0], _SOLVED])
    solved = np.unique(solved.clip(1 / lost_per_count.min(), 1 / lost_per_count.max()))
    places = np.arange((len(solved) - 1) * _STEPS_BETWEEN + 1) / _STEPS_BETWEEN
    return np.interp(places, np.arange(len(solved)), solved)


def _crosses_on_a_bend(counts: Floats, values: Floats, plays: Integers) -> bool:
    """`counts` are four solved ones, `values` are theirs, and `plays` the best at the middle two."""
    rows = np.flatnonzero(plays[0] != plays[1])
    leads = values[:, rows, plays[1, rows]] - values[:, rows, plays[0, rows]]
    slopes = np.diff(leads, axis=0) / np.diff(counts)[:, None]
    return bool((abs(slopes - slopes[1]) > _SHARP_BEND * abs(slopes[1])).any())


@kept_on_disk
def _solve(rules: Rules, system: System) -> Arrays:
    """By step and upcard, whether it was solved; and then the arrays of Tilts, for those that were."""
    counts, basic = _counts(system), basic_strategy(rules).chart.plays
    solved = np.zeros((len(counts), len(RANKS)), bool)
    values = np.zeros((len(counts), len(ROWS), len(RANKS), len(PLAYS)))
    moments = np.zeros((len(counts), 3, 2, len(ROWS), len(RANKS)))
    best, marks = np.zeros((len(counts), len(ROWS)), np.int64), COUNTS @ system.centred_tags
    spare = None

    def solve(step: int, up: int, start: Integers) -> None:
        nonlocal spare
        shoe = tilted_shoe(system, rules.decks, counts[step])
        pricer = ColumnPricer(rules, shoe.tolist(), up, spare)
        best[step], column = pricer.improve(rules, start, marks=marks)
        solved[step, up], values[step, :, up], spare = True, column.values, pricer.hands
        moments[step, ..., up] = column.moments * shoe[up] / shoe.sum()

    middle, always = int(np.abs(counts).argmin()), np.arange(0, len(counts), _STEPS_BETWEEN)
    for up in RANKS:
        solve(middle, up, basic[:, up])
        for step in always[always > middle]:
            solve(step, up, best[step - _STEPS_BETWEEN])
        for step in always[always < middle][::-1]:
            solve(step, up, best[step + _STEPS_BETWEEN])
        for four in sliding_window_view(always, 4):
            ends = four[1:3]
            matters = abs(counts[ends]).min() < _REFINED_UP_TO * system.strength
            if matters and _crosses_on_a_bend(counts[four], values[four, :, up], best[ends]):
                for step in range(ends[0] + 1, ends[1]):
                    solve(step, up, best[step - 1])
    return solved, values, moments


def _interpolate(known: Floats, solved: NDArray[np.bool_]) -> None:
    """Fill in the steps of the first axis that weren't `solved`."""
    for low, high in pairwise(np.flatnonzero(solved)):
        for step in range(low + 1, high):
            known[step] = known[low] + (step - low) / (high - low) * (known[high] - known[low])


class InView(NamedTuple):
    """A hand and the upcard: their mean number, and the mean and scatter of their centred tags' sum."""

    cards: float
    tags: float
    scatter: float


@dataclass(frozen=True)
class Tilts:
    """The first axis of each array follows `counts`, the true count before the deal."""

    system: System
    decks: int
    counts: Floats
    values: Floats  # by row, upcard and play, as in Prices
    # By power (0 to 2), length of hand, row and upcard: the times that a hand is met in a round, by
    # that power of the sum of its centred tags.
    moments: Floats

    @classmethod
    def solve(cls, rules: Rules, system: System) -> "Tilts":
        solved, *arrays = _solve(rules, system)
        values, moments = (array.copy() for array in arrays)
        for up in RANKS:
            for known in (values[:, :, up], moments[..., up]):
                _interpolate(known, solved[:, up])
        return cls(system, rules.decks, _counts(system), values, moments)

    @classmethod
    def level(cls, basic: Prices) -> "Tilts":
        """For a system that tells nothing about the shoe: every count has the `basic` values."""
        counts = np.arange(-4.0 * _LARGEST_LISTED, 4 * _LARGEST_LISTED + 1)
        values = np.broadcast_to(basic.values, (len(counts), *basic.values.shape))
        moments = np.zeros((len(counts), 3, 2, *basic.frequency.shape))
        moments[:, 0] = 1
        return cls(SYSTEMS["none"], _ENDLESS_SHOE, counts, values, moments)

    @property
    def middle(self) -> int:
        """The step of the full shoe."""
        return int(np.abs(self.counts).argmin())

    @cached_property
    def met(self) -> Floats:
        """By row and upcard, the times in a round."""
        return self.moments[:, 0].sum(axis=1)

    @property
    def longer_met(self) -> Floats:
        """The same for hands of three cards or more."""
        return self.moments[:, 0, _LONGER]

    def own_cards(self, step: int, row: int, up: int, plays: tuple[int, int]) -> InView:
        """In those hands of a cell that two `plays` treat differently."""
        one, other = (_ACTIONS[play] for play in plays)
        lengths = [length for length in (_TWO_CARDS, _LONGER) if one[length] != other[length]]
        moments, upcard = self.moments[step, ..., row, up][:, lengths], self.system.centred_tags[up]
        met, tags, squares = moments.sum(axis=1)
        if met <= 0:
            return InView(_CARDS_SEEN[_TWO_CARDS], upcard, 0)
        scatter = math.sqrt(max(squares / met - (tags / met) ** 2, 0))
        return InView(moments[0] @ _CARDS_SEEN[lengths] / met, upcard + tags / met, scatter)

    def count_at_decision(self, before: Floats | float, own: InView) -> Floats:
        """The true count once the player's `own` cards and the upcard are seen too."""
        running = np.multiply(before, self.decks) + float(self.system.scale) * own.tags
        return running / (self.decks - own.cards / _DECK.sum())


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
    slope: Floats  # by row, upcard and play: the rise in its value with the true count, at 0
    insurance: tuple[float, float]  # the side bet's value at a true count of 0, and its slope
    tilts: Tilts

    @classmethod
    def derive(cls, rules: Rules, system: System) -> "Indices":
        # Systems that differ only in their bets share one cached answer.
        return _derived(rules, System(system.tags, scale=system.scale))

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


@lru_cache(maxsize=16)
def _derived(rules: Rules, system: System) -> Indices:
    basic = basic_strategy(rules)
    if system.is_blind:
        return Indices(basic, np.zeros(basic.values.shape), (-1.0, 0.0), Tilts.level(basic))
    tilts = Tilts.solve(rules, system)
    near = tilts.middle + np.array([-1, 1])
    slope = np.diff(tilts.values[near], axis=0)[0] / np.diff(tilts.counts[near])
    return Indices(basic, np.nan_to_num(slope), _insurance_line(rules, system), tilts)
