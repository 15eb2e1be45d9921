"""What each index number is worth to a counter, and which are the best to learn.

The exact gain of a play at each true count is weighted by how often that count and that hand are met,
and by the bet then on the table. No round is dealt, so even a rare play's worth has no noise.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from bassette.blackjack.cards import ACE, DECK
from bassette.blackjack.chart import DS, FIRST_PAIR, INSURANCE, RH, RS, D, Departure, H, N, P, S
from bassette.blackjack.counting.indices import Indices, tilted_shoe
from bassette.blackjack.exact.hands import PAIRS, Floats
from bassette.blackjack.exact.weighed_hands import HAND_ROW
from bassette.blackjack.player.setup import Setup
from bassette.blackjack.player.systems import COUNTS, MAX_COUNT

# What a play comes to where the rules don't allow its first choice.
_ELSE = {H: H, S: S, D: H, DS: S, RH: H, RS: S, P: N, N: N}
_SEEN_AT_INSURANCE = 3
# Hands of one total differ in their tags. These three points, in standard deviations and with their
# chances, stand for a normal scatter of them.
_STRAYS = ((-(3**0.5), 1 / 6), (0, 2 / 3), (3**0.5, 1 / 6))


def _curve(counts: Floats, values: Floats, wanted: Floats) -> Floats:
    """Level beyond the ends, and passing over gaps."""
    known = ~np.isnan(values)
    return np.interp(wanted, counts[known], values[known]) if known.any() else 0 * wanted


class _Counter:
    def __init__(self, setup: Setup) -> None:
        self.setup, self.states = setup, setup.count.states()
        self.indices = Indices.derive(setup.rules, setup.system)
        self.before = setup.count.true(self.states.seen, self.states.running)
        places = setup.count.rounded(self.states.seen, self.states.running).astype(int) + MAX_COUNT
        self.staked = self.states.chance * np.array([float(setup.bet(c)) for c in COUNTS])[places]
        self.typical = np.array([setup.typical_count(count) for count in COUNTS])

    def _deciding(self, departure: Departure, cards: float, tags: float) -> tuple[Floats, Floats]:
        """The true count once the cards in view are counted, and the stake if he then departs."""
        drift = cards * self.setup.system.imbalance / sum(DECK)
        seen, running = self.states.seen + cards, self.states.running + tags + drift
        count = self.setup.count.rounded(seen, running).astype(int)
        departs = departure.applies(count, self.typical[count + MAX_COUNT])
        return self.setup.count.true(seen, running), self.staked * departs

    def _insuring(self, departure: Departure) -> float:
        system, (value, slope) = self.setup.system, self.indices.insurance
        counts, tags = self.indices.tilts.counts, np.array(system.centred_tags)
        shares = np.array([tilted_shoe(system, 1, one) for one in counts]) / sum(DECK)
        chances = {
            tag: _curve(counts, shares[:, tags == tag].sum(axis=1), self.before)
            for tag in set(tags)
        }
        offered, worth = _curve(counts, shares[:, ACE], self.before), 0.0
        # Any two cards may be in view beside the ace, and he has counted them.
        for first, second in product(chances, repeat=2):
            count, staked = self._deciding(
                departure, _SEEN_AT_INSURANCE, tags[ACE] + first + second
            )
            dealt = offered * chances[first] * chances[second]
            worth += float(staked @ (dealt * (value + slope * count)))
        return worth

    def worth(self, departure: Departure) -> float:
        if departure.row == INSURANCE:
            return self._insuring(departure)
        tilts, row, up = self.indices.tilts, departure.row, departure.up
        plays, values = (departure.basic, departure.play), tilts.values[:, row, up]
        if departure.basic == N and departure.play != P:
            # The solved shoes play an unsplit pair at best, and the chart plays it by its total.
            total = HAND_ROW[PAIRS[row - FIRST_PAIR]]
            plays = int(self.indices.basic.chart.plays[total, up]), departure.play
        basic, played = (
            np.where(np.isnan(values[:, play]), values[:, _ELSE[play]], values[:, play])
            for play in plays
        )
        own = tilts.own_cards(tilts.middle, row, up, plays)
        counts = tilts.count_at_decision(tilts.counts, own)
        met, worth = _curve(tilts.counts, tilts.met[:, row, up], self.before), 0.0
        for stray, chance in _STRAYS:
            count, staked = self._deciding(departure, own.cards, own.tags + stray * own.scatter)
            worth += chance * float(staked @ (met * _curve(counts, played - basic, count)))
        return worth


def worths(setup: Setup, departures: Sequence[Departure]) -> list[float]:
    """In units a round, each over the play that it replaces. A bad index has a negative worth."""
    if setup.system.is_blind:
        return [0.0] * len(departures)
    counter = _Counter(setup)
    return [counter.worth(departure) for departure in departures]


def ranks(departures: Sequence[Departure], worth: Sequence[float]) -> list[int]:
    """Each one's place in the order to learn them, from 1. None precedes one that it builds on."""
    merit = list(worth)
    for place, departure in enumerate(departures):
        inner = (
            worth[other]
            for other, one in enumerate(departures)
            if (one.row, one.up, one.above) == (departure.row, departure.up, departure.above)
            and one.outwards <= departure.outwards
        )
        merit[place] = min(inner)
    order = sorted(range(len(merit)), key=lambda place: (-merit[place], departures[place].outwards))
    return [order.index(place) + 1 for place in range(len(merit))]
