"""What every play is worth at each true count, from the exact values of evenly tilted shoes.

A tilted shoe has as many cards as the full one. Each rank loses or gains in proportion to its tag, so
the counts are not whole. The rest of the chart is the best for that very shoe.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bassette.blackjack.cards import DECK, RANKS
from bassette.blackjack.chart import PLAYS, ROWS
from bassette.blackjack.counting.systems import System
from bassette.blackjack.exact.hands import COUNTS
from bassette.blackjack.exact.kernels import Floats, Integers
from bassette.blackjack.exact.strategy import ColumnPricer, best_chart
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
