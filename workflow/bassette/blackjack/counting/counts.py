"""How often each count is met, and what a running count means in true counts."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil, comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import DECK
from bassette.blackjack.counting.departures import Departure
from bassette.blackjack.counting.setup import MAX_COUNT, Setup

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

    @classmethod
    def of(cls, setup: Setup, into_the_round: int = 0) -> "States":
        """When a round starts, or so many cards into it. Rounds start evenly up to the cut."""
        in_a_round = _CARDS_IN_A_HAND * (setup.seats + 1)
        chances, lowest = _chances(setup.system.tags, setup.rules.decks)
        depths = np.arange(len(chances)) - into_the_round
        # A shoe's last cards can't start a round that is played by the count.
        last = min(setup.cut - setup.burn, setup.cards - 2 * in_a_round)
        weights = (depths == 0) + ((in_a_round / 2 < depths) & (depths < last)) / in_a_round
        # In a shoe of several decks, one depth can stand for its neighbours.
        stride = setup.rules.decks
        weights[depths > 0] *= stride * (depths[depths > 0] % stride == stride // 2)
        chances = chances * weights[:, None] / weights.sum()
        seen, column = np.nonzero(chances > _RAREST)
        return cls(seen, column + lowest, chances[seen, column])


def true_count(setup: Setup, seen: Any, running: Any) -> Floats:
    """Unrounded, after `seen` cards whose tags add up to `running`."""
    centred = sum(DECK) * running - seen * setup.system.imbalance
    return float(setup.system.scale) * centred / np.maximum(setup.cards - seen, 1)


def rounded_count(setup: Setup, seen: Any, running: Any) -> Any:
    """The count that the player goes by. With integers, one on a boundary rounds as it should."""
    system = setup.system
    if not system.true_count:
        return np.clip(np.rint(running + 0 * seen) + setup.first_count, -MAX_COUNT, MAX_COUNT)
    above = system.scale.numerator * (sum(DECK) * running - seen * system.imbalance)
    below = system.scale.denominator * np.maximum(setup.cards - seen, 1)
    if setup.rounding == "floor":
        counts = above // below
    elif setup.rounding == "ceiling":
        counts = -(-above // below)
    elif setup.rounding == "truncate":
        counts = np.sign(above) * (abs(above) // below)
    else:
        counts = np.sign(above) * ((2 * abs(above) + below) // (2 * below))
    return np.clip(counts, -MAX_COUNT, MAX_COUNT)


def never_falling(by_count: Floats, frequency: NDArray[Any]) -> Floats:
    """Levelled outwards from the count of the highest `frequency`, whose value is the surest."""
    levelled, commonest = by_count.copy(), int(frequency.argmax())
    levelled[commonest:] = np.maximum.accumulate(by_count[commonest:])
    levelled[commonest::-1] = np.minimum.accumulate(by_count[commonest::-1])
    return levelled


def _mean_true_counts(setup: Setup, into_the_round: int) -> tuple[Floats, Floats]:
    """The running counts that occur, and for each the mean true count, made never to fall."""
    states = States.of(setup, into_the_round)
    running, which = np.unique(states.running, return_inverse=True)
    chance = np.bincount(which, states.chance)
    sums = np.bincount(which, states.chance * true_count(setup, states.seen, states.running))
    return (running + setup.first_count).astype(float), never_falling(sums / chance, chance)


def ramp_for_running_count(setup: Setup) -> tuple[int, int]:
    """The running counts whose mean true counts are those of Hi-Lo's ramp, for tags of this strength."""
    running, means = _mean_true_counts(setup, 0)
    wanted = np.array(setup.system.ramp_between) * setup.system.strength
    low, high = np.rint(np.interp(wanted, means, running)).astype(int).tolist()
    return low, max(high, low + 1)


def for_running_count(setup: Setup, departures: list[Departure]) -> list[Departure]:
    """Each with its index as a running count, unless that count is never reached.

    The play changes at the first running count whose mean true count, over the shoe, passes the index.
    """
    running, means = _mean_true_counts(setup, into_the_round=2 * setup.seats + 1)

    def converted(departure: Departure) -> Departure | None:
        never = departure.index > means[-1] if departure.above else departure.index < means[0]
        index = ceil(np.interp(departure.index, means, running))
        reached = index <= MAX_COUNT if departure.above else index > -MAX_COUNT
        return replace(departure, index=index) if reached and not never else None

    return list(filter(None, map(converted, departures)))
