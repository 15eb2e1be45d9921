"""The ceiling of counting: what a player gains who knows every card left.

He plays each hand's very cards at best, insures when it pays, and bets the top of the spread whenever
he has the edge. A few of the shoes that rounds start from are analysed exactly. Their values are
regressed on figures that are cheap to take for a great many more, which removes most of the noise.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bassette.blackjack.cards import DECK, full_shoe
from bassette.blackjack.counting.efficiency import values_without_a_card
from bassette.blackjack.counting.indices import basic_strategy
from bassette.blackjack.counting.play import strategy_for
from bassette.blackjack.exact.analysis import Analysis
from bassette.blackjack.exact.hands import Floats, Integers
from bassette.blackjack.player.setup import Setup
from bassette.blackjack.player.systems import COUNTS
from bassette.blackjack.simulator.playbook import chips_in_a_unit
from bassette.blackjack.simulator.runs import shoes_before_rounds
from bassette.blackjack.simulator.summary import Summary, ratio_of_sums
from bassette.errors import InputError
from bassette.support.exact import check_whole

# Fewer shoes miss the rare ones that gain most, and the standard error comes out too small.
LEAST_SHOES, MOST_SHOES = 100, 20_000
_MOST_DEALT = 100_000
# Whole shoes that are dealt out for each one that is analysed.
_DEALT_FOR_EACH = 50
# Perfect play gains roughly so much over basic strategy, times the variance of the shoe's make-up.
# A poor guess here widens the interval and shifts nothing.
_GAIN_BY_PLAY = 1.0
_SKEW, _GUESSED_EDGE = 2, 4  # columns of the predictors
# Even a fresh shoe is sampled this much as often as the usual one.
_LEAST_INTEREST = 0.2
# One shoe that alone decides a weight must not be divided by nothing.
_MOST_PULL = 0.9
# With fewer cards than this left, a round could not always be finished.
_LEAST_CARDS_LEFT = 12


@dataclass(frozen=True)
class Ceiling:
    """Gains are in units a round, over flat bets and basic strategy from a full shoe."""

    shoes: int  # analysed exactly
    basic: float  # what basic strategy is worth
    gain: float
    std_error: float
    flat_gain: float  # by play and insurance alone
    flat_error: float

    def reached_by(self, summary: Summary) -> dict[str, float | None]:
        """A counter's `gain` and `share` of the ceiling, if he too bets the top on every edge."""
        tally, setup = summary.tally.by_count, summary.setup
        won = tally[..., 1] / chips_in_a_unit(setup.rules)
        # He raises from one count up. Each half of the batches takes that count from the other.
        bets = np.ones(won.shape)
        for half in range(2):
            from_each_count = won[1 - half :: 2].sum(axis=0)[::-1].cumsum()[::-1]
            first = from_each_count.argmax() if from_each_count.max() > 0 else len(COUNTS)
            bets[half::2, first:] = float(setup.spread)
        rounds = tally[..., 0].sum(axis=1)
        ev, error = ratio_of_sums((bets * won).sum(axis=1), rounds, int(np.count_nonzero(rounds)))
        gain = (ev or 0) - self.basic
        share, share_error = gain / self.gain, None
        if error is not None:
            share_error = math.hypot(error, share * self.std_error) / abs(self.gain)
        return {"gain": gain, "std_error": error, "share": share, "share_error": share_error}


def _predictors(setup: Setup, shoes: Integers) -> Floats:
    """By shoe: one, its value by the effects of removal, and guesses at perfect play and betting."""
    whole, cards = np.array(full_shoe(setup.rules.decks)), shoes.sum(axis=1)
    basic = basic_strategy(setup.rules).ev
    effects = (values_without_a_card(setup.rules) - basic) * (whole.sum() - 1)
    linear = basic - (shoes / cards[:, None]) @ effects
    usual = np.array(DECK) / sum(DECK)
    skew = ((shoes / cards[:, None] - usual) ** 2 / usual).sum(axis=1) / (len(DECK) - 1)
    guess = linear + _GAIN_BY_PLAY * skew
    raised = (np.maximum(linear, 0), np.maximum(guess, 0), skew * (guess > 0))
    return np.column_stack([np.ones(len(shoes)), linear, skew, *raised])


def _interest(setup: Setup, predictors: Floats) -> Floats:
    """How much oftener than the others each shoe is sampled. The odd ones are the hardest to guess."""
    skew, is_raised = predictors[:, _SKEW], predictors[:, _GUESSED_EDGE] > 0
    interest = skew + _LEAST_INTEREST * (skew.mean() or 1)
    interest *= np.where(is_raised, math.sqrt(setup.spread), 1)
    return interest / interest.mean()


def _mean(
    found: Floats, predictors: Floats, interest: Floats, sums_by_shoe: Floats
) -> tuple[float, float]:
    """Of what was `found` in the sample, over all the rounds dealt; and its standard error."""
    scaled = predictors / interest[:, None]
    inverse = np.linalg.pinv(scaled)
    weights = inverse @ (found / interest)
    # Each shoe's miss is taken as if the fit had not seen it, since a fit hides its own errors.
    pull = np.minimum((scaled * inverse.T).sum(axis=1), _MOST_PULL)
    misses = (found / interest - scaled @ weights) / (1 - pull)
    mean, error = ratio_of_sums(sums_by_shoe @ weights, sums_by_shoe[:, 0], len(sums_by_shoe))
    unexplained = misses.var(ddof=1) / len(found)
    return (mean or 0) + float(misses.mean()), math.sqrt(unexplained + (error or 0) ** 2)


def ceiling(
    setup: Setup, shoes: int = 400, seed: int = 0, progress: Callable[[int], object] | None = None
) -> Ceiling:
    """For the setup's rules, deal and spread, from the exact analysis of so many `shoes`.

    `progress` is called with 1 after each.
    """
    check_whole(shoes, "The number of shoes", LEAST_SHOES, MOST_SHOES)
    if setup.seats > 1:
        raise InputError(
            "The ceiling is for one seat: exact analysis doesn't see other players' cards."
        )
    if setup.cards - setup.cut < _LEAST_CARDS_LEFT:
        raise InputError(
            f"The ceiling needs at least {_LEAST_CARDS_LEFT} cards behind the cut, "
            f"and this penetration leaves {setup.cards - setup.cut}."
        )
    dealing = replace(setup, departures=False)
    to_deal = min(shoes * _DEALT_FOR_EACH, _MOST_DEALT)
    dealt = shoes_before_rounds(dealing, strategy_for(dealing), to_deal, seed)
    before = np.concatenate(dealt)
    predictors = _predictors(setup, before)
    sums_by_shoe = np.add.reduceat(predictors, np.cumsum([0, *map(len, dealt[:-1])]))
    interest, values = _interest(setup, predictors), []
    sample = np.random.default_rng(seed).choice(len(before), shoes, p=interest / interest.sum())
    for shoe in before[sample].tolist():
        values.append(Analysis(setup.rules, shoe).ev_with_insurance)
        if progress:
            progress(1)
    flat, basic = np.array(values), basic_strategy(setup.rules).ev
    betting = np.where(flat > 0, float(setup.spread), 1) * flat
    gain, flat_gain = (
        _mean(won - basic, predictors[sample], interest[sample], sums_by_shoe)
        for won in (betting, flat)
    )
    return Ceiling(shoes, basic, *gain, *flat_gain)
