"""The best bets within a spread: those with the highest SCORE.

They are in proportion to each count's edge over its mean square, and cut off at one unit and at the
spread. That leaves one factor to find. A ramp flatters itself on the rounds that it was
fitted to, so it is always scored on others.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from bassette.blackjack.counting.counts import Floats, never_falling
from bassette.blackjack.counting.setup import BET_PARTS, COUNTS, Bet, Setup
from bassette.blackjack.simulator.kernel import Integers
from bassette.blackjack.simulator.playbook import chips_in_a_unit
from bassette.blackjack.simulator.summary import Summary, ratio_of_sums

# Edges lie near a straight line in the count. One that is measured less well than they stray from
# the line is drawn towards it. They are taken to stray by this much at least.
_LEAST_STRAYING = 0.0015
# The bankrolls that are tried, in units, each of which gives a ramp by Kelly's rule.
_BANKROLLS = np.geomspace(1, 1e6, 1201)


def _smoothed(rounds: Floats, edges: Floats, mean_square: float) -> Floats:
    """They never fall as the count rises."""
    counts, weights = np.array(COUNTS), rounds / rounds.sum()
    offsets = counts - weights @ counts
    slope = weights @ (offsets * edges) / (weights @ offsets**2 or 1)
    line = weights @ edges + slope * offsets
    noise = mean_square * np.count_nonzero(rounds) / rounds.sum()
    straying = max(weights @ (edges - line) ** 2 - noise, _LEAST_STRAYING**2)
    trust = rounds / (rounds + mean_square / straying)
    return never_falling(line + trust * (edges - line), rounds)


def _best_bets(setup: Setup, by_count: Integers) -> Floats:
    """For each of COUNTS, from its rounds, chips won and their squares."""
    chips = chips_in_a_unit(setup.rules)
    rounds, won, squares = (by_count / [1, chips, chips**2]).T
    # One usual round more gives every count a mean square.
    usual = max(squares.sum() / rounds.sum(), 1)
    mean_squares = (squares + usual) / (rounds + 1)
    edges = _smoothed(rounds, won / np.maximum(rounds, 1), usual)
    plays = np.array([setup.sit_out_below is None or c >= setup.sit_out_below for c in COUNTS])
    ramps = np.clip(_BANKROLLS[:, None] * edges / mean_squares, 1, float(setup.spread))
    ramps = np.maximum.accumulate(ramps, axis=1) * plays
    scatter = np.sqrt(ramps**2 @ (rounds * mean_squares))
    return ramps[(ramps @ (rounds * edges) / np.where(scatter > 0, scatter, 1)).argmax()]


def with_best_ramp(summary: Summary) -> Setup:
    """The summary's setup, with the ramp that its rounds call for."""
    setup, ramp = summary.setup, list[tuple[int, Bet]]()
    bets = _best_bets(setup, summary.tally.by_count.sum(axis=0)).clip(1)
    for count, bet in zip(COUNTS, bets, strict=True):
        rounded = Fraction(round(bet * BET_PARTS), BET_PARTS)
        if not ramp or rounded != ramp[-1][1]:
            ramp.append((count, rounded))
    if len(ramp) > 1 and ramp[0][1] == 1:
        del ramp[0]
    return replace(setup, ramp=tuple(ramp), optimal=False)


def best_score(summary: Summary) -> tuple[float | None, float | None]:
    """SCORE with the best ramp, and its standard error. None for a player who loses even so.

    Bets don't change the cards, so each half of the batches is scored with the other half's ramp.
    """
    tally, chips = summary.tally.by_count, chips_in_a_unit(summary.setup.rules)
    halves = [tally[0::2], tally[1::2]]
    if not all(half[..., 0].sum() for half in halves):
        return None, None
    bets = np.zeros(tally.shape[:2])
    bets[1::2], bets[0::2] = (_best_bets(summary.setup, half.sum(axis=0)) for half in halves)
    rounds = tally[..., 0].sum(axis=1)
    won = (bets * tally[..., 1]).sum(axis=1) / chips
    ev, error = ratio_of_sums(won, rounds, int(np.count_nonzero(rounds)))
    if ev is None or ev <= 0:
        return None, None
    variance = (bets**2 * tally[..., 2]).sum() / chips**2 / rounds.sum() - ev**2
    score = float(1e6 * ev**2 / variance)
    return score, None if error is None else 2 * score * error / ev
