"""How often each count is met, and what a running count means in true counts."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil, comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import DECK
from bassette.blackjack.chart import Departure
from bassette.blackjack.player.systems import MAX_COUNT, CountRounding, System

Floats = NDArray[np.float64]

_CARDS_IN_A_HAND = 2.7
# States rarer than this are left out.
_RAREST = 1e-9


@lru_cache(maxsize=4)
def _chances(tags: tuple[int, ...], decks: int) -> tuple[Floats, int]:
    """By cards seen and the sum of their tags, its chance; and the sum that the first column has."""
    cards_by_tag = dict.fromkeys(tags, 0)
    for tag, count in zip(tags, DECK, strict=True):
        cards_by_tag[tag] += count * decks
    ways, lowest = np.ones((1, 1)), 0
    for tag, cards in sorted(cards_by_tag.items(), key=lambda item: -item[1]):
        rows, columns = ways.shape
        more, below = np.zeros((rows + cards, columns + abs(tag) * cards)), min(tag, 0) * cards
        for seen in range(cards + 1):
            start = seen * tag - below
            more[seen : seen + rows, start : start + columns] += float(comb(cards, seen)) * ways
        ways, lowest = more, lowest + below
    return ways / ways.sum(axis=1, keepdims=True), lowest


@dataclass(frozen=True)
class States:
    """What the counter can have seen, each with its chance."""

    seen: NDArray[np.int64]
    running: NDArray[np.int64]  # the plain sum of the tags
    chance: Floats


def never_falling(by_count: Floats, frequency: NDArray[Any]) -> Floats:
    """Levelled outwards from the count of the highest `frequency`, whose value is the surest."""
    levelled, commonest = by_count.copy(), int(frequency.argmax())
    levelled[commonest:] = np.maximum.accumulate(by_count[commonest:])
    levelled[commonest::-1] = np.minimum.accumulate(by_count[commonest::-1])
    return levelled


@dataclass(frozen=True)
class KeptCount:
    """A system's count, as one player keeps it through the shoes of one table."""

    system: System
    decks: int
    seats: int
    dealt: int  # cards between the burn and the cut
    first: int  # the count after a shuffle
    rounding: CountRounding

    @property
    def cards(self) -> int:
        return self.decks * sum(DECK)

    def states(self, into_the_round: int = 0) -> States:
        """When a round starts, or so many cards into it. Rounds start evenly up to the cut."""
        in_a_round = _CARDS_IN_A_HAND * (self.seats + 1)
        chances, lowest = _chances(self.system.tags, self.decks)
        depths = np.arange(len(chances)) - into_the_round
        # A shoe's last cards can't start a round that is played by the count.
        last = min(self.dealt, self.cards - 2 * in_a_round)
        weights = (depths == 0) + ((in_a_round / 2 < depths) & (depths < last)) / in_a_round
        # In a shoe of several decks, one depth can stand for its neighbours.
        stride = self.decks
        weights[depths > 0] *= stride * (depths[depths > 0] % stride == stride // 2)
        chances = chances * weights[:, None] / weights.sum()
        seen, column = np.nonzero(chances > _RAREST)
        return States(seen, column + lowest, chances[seen, column])

    def true(self, seen: Any, running: Any) -> Floats:
        """Unrounded, after `seen` cards whose tags add up to `running`."""
        centred = sum(DECK) * running - seen * self.system.imbalance
        return float(self.system.scale) * centred / np.maximum(self.cards - seen, 1)

    def rounded(self, seen: Any, running: Any) -> Any:
        """The count that the player goes by. With integers, one on a boundary rounds as it should."""
        system = self.system
        if not system.true_count:
            return np.clip(np.rint(running + 0 * seen) + self.first, -MAX_COUNT, MAX_COUNT)
        above = system.scale.numerator * (sum(DECK) * running - seen * system.imbalance)
        below = system.scale.denominator * np.maximum(self.cards - seen, 1)
        if self.rounding == CountRounding.FLOOR:
            counts = above // below
        elif self.rounding == CountRounding.CEILING:
            counts = -(-above // below)
        elif self.rounding == CountRounding.TRUNCATE:
            counts = np.sign(above) * (abs(above) // below)
        else:
            counts = np.sign(above) * ((2 * abs(above) + below) // (2 * below))
        return np.clip(counts, -MAX_COUNT, MAX_COUNT)

    def _mean_true_counts(self, into_the_round: int) -> tuple[Floats, Floats]:
        """The running counts that occur, and for each the mean true count, made never to fall."""
        states = self.states(into_the_round)
        running, which = np.unique(states.running, return_inverse=True)
        chance = np.bincount(which, states.chance)
        sums = np.bincount(which, states.chance * self.true(states.seen, states.running))
        return (running + self.first).astype(float), never_falling(sums / chance, chance)

    def ramp_between(self) -> tuple[int, int]:
        """The running counts whose mean true counts are those of Hi-Lo's ramp, for tags of this strength."""
        running, means = self._mean_true_counts(0)
        wanted = np.array(self.system.ramp_between) * self.system.strength
        low, high = np.rint(np.interp(wanted, means, running)).astype(int).tolist()
        return low, max(high, low + 1)

    def running_indices(self, departures: list[Departure]) -> list[Departure]:
        """Each with its index as a running count, unless that count is never reached.

        The play changes at the first running count whose mean true count, over the shoe, passes the index.
        """
        running, means = self._mean_true_counts(into_the_round=2 * self.seats + 1)

        def converted(departure: Departure) -> Departure | None:
            never = departure.index > means[-1] if departure.above else departure.index < means[0]
            index = ceil(np.interp(departure.index, means, running))
            reached = index <= MAX_COUNT if departure.above else index > -MAX_COUNT
            return replace(departure, index=index) if reached and not never else None

        return list(filter(None, map(converted, departures)))
