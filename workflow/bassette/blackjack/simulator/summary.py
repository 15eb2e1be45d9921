"""From a tally to the figures that counters use, and to the bets that would have served best.

The best bets within a spread, those with the highest SCORE, are in proportion to each count's edge
over its mean square, and cut off at one unit and at the spread. That leaves one factor to find. A ramp
flatters itself on the rounds that it was fitted to, so it is always scored on others.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from bassette.blackjack.player.counts import Floats, never_falling
from bassette.blackjack.player.setup import BET_PARTS, Bet, Setup, as_number
from bassette.blackjack.player.systems import COUNTS, MAX_COUNT
from bassette.blackjack.simulator.kernel import Integers
from bassette.blackjack.simulator.playbook import chips_in_a_unit
from bassette.blackjack.simulator.runs import Tally
from bassette.errors import InputError

_LEAST_BATCHES = 8
# With the edge so many standard errors from zero, SCORE is known to half of itself.
_SETTLED_ERRORS = 4


def ratio_of_sums(above: Any, below: Any, batches: int) -> tuple[float | None, float | None]:
    """A ratio of sums over independent batches, and its standard error."""
    if not below.sum():
        return None, None
    ratio = float(above.sum() / below.sum())
    if np.count_nonzero(below) < _LEAST_BATCHES:
        return ratio, None
    spread = math.fsum((above - ratio * below) ** 2) * batches / (batches - 1)
    return ratio, math.sqrt(spread) / float(below.sum())


@dataclass(frozen=True)
class Summary:
    """Money is in units, the bet at the foot of the ramp. Rounds sat out count as rounds."""

    setup: Setup
    tally: Tally

    @cached_property
    def _sums(self) -> tuple[int, int, int, int]:
        """Rounds, parts of a unit bet, chips won, and their squares."""
        bets = (int(self.setup.bet(count) * self.setup.bet_parts) for count in COUNTS)
        rows = list(zip(bets, self.tally.by_count.sum(axis=0).tolist(), strict=True))
        return (
            sum(n for _, (n, _, _) in rows),
            sum(bet * n for bet, (n, _, _) in rows),
            sum(bet * won for bet, (_, won, _) in rows),
            sum(bet * bet * squares for bet, (_, _, squares) in rows),
        )

    @property
    def _chips(self) -> int:
        return chips_in_a_unit(self.setup.rules) * self.setup.bet_parts

    @property
    def rounds(self) -> int:
        return self._sums[0]

    @property
    def average_bet(self) -> float:
        return self._sums[1] / (self.rounds * self.setup.bet_parts)

    @property
    def ev(self) -> float:
        return self._sums[2] / (self._chips * self.rounds)

    @property
    def std_dev(self) -> float:
        rounds, _, won, squares = self._sums
        return math.sqrt(squares * rounds - won * won) / (rounds * self._chips)

    @property
    def std_error(self) -> float | None:
        """Whole shoes are the independent samples, since the rounds of one are correlated."""
        shoes, won_squared, won_by_rounds, rounds_squared = self.tally.by_shoe
        if shoes < 2:
            return None
        mean = Fraction(self._sums[2], self.rounds)
        spread = won_squared - 2 * mean * won_by_rounds + mean * mean * rounds_squared
        return math.sqrt(spread * shoes / (shoes - 1)) / (self.rounds * self._chips)

    @property
    def n0(self) -> float | None:
        """The rounds after which the expected win equals one standard deviation."""
        return (self.std_dev / self.ev) ** 2 if self.ev > 0 and self.std_dev else None

    @property
    def score(self) -> float | None:
        """The win per 100 rounds on a bankroll of 10,000 with Kelly-sized units."""
        return 1e6 / self.n0 if self.n0 else None

    def _error_of(self, figure: float | None, power: float) -> float | None:
        """Of a figure that goes as this `power` of the edge. The deviation is known far better."""
        if figure is None or self.std_error is None or self.ev <= 0:
            return None
        return abs(figure * power) * self.std_error / self.ev

    @property
    def n0_error(self) -> float | None:
        return self._error_of(self.n0, -2)

    @property
    def score_error(self) -> float | None:
        return self._error_of(self.score, 2)

    def ruin_error(self, bankroll: float) -> float | None:
        """The standard error of `risk_of_ruin` with so many units."""
        ruin = self.risk_of_ruin(bankroll)
        return self._error_of(ruin, math.log(ruin) if ruin else 0)

    @property
    def is_settled(self) -> bool:
        """Whether the rounds were enough for SCORE, N0 and ruin to mean anything."""
        return self.std_error is not None and abs(self.ev) >= _SETTLED_ERRORS * self.std_error

    def risk_of_ruin(self, bankroll: float) -> float:
        """Playing for ever with a fixed unit, by the diffusion approximation."""
        check_bankroll(bankroll=bankroll)
        if not self.std_dev:
            return float(self.ev < 0)
        return math.exp(-2 * max(self.ev, 0) * bankroll / self.std_dev**2)

    def bankroll_for(self, risk: float) -> float | None:
        check_bankroll(risk=risk)
        return -(self.std_dev**2) * math.log(risk) / (2 * self.ev) if self.ev > 0 else None

    def at_counts(self, counts: Iterable[int]) -> dict[str, Any]:
        """How often the bet is placed at one of these counts, and its edge and variance then."""
        tally = self.tally.by_count
        chosen, every = (
            tally[:, [count + MAX_COUNT for count in counts]].sum(axis=1),
            tally[:, :, 0].sum(axis=1),
        )
        batches = int(np.count_nonzero(every))
        frequency, frequency_error = ratio_of_sums(chosen[:, 0], every, batches)
        chips = chips_in_a_unit(self.setup.rules)
        edge, std_error = ratio_of_sums(chosen[:, 1] / chips, chosen[:, 0], batches)
        mean_square, _ = ratio_of_sums(chosen[:, 2] / chips**2, chosen[:, 0], batches)
        variance = None if edge is None or mean_square is None else mean_square - edge**2
        found = {
            "rounds": int(chosen[:, 0].sum()),
            "frequency": frequency,
            "frequency_error": frequency_error,
        }
        return found | {"edge": edge, "std_error": std_error, "variance": variance}

    def by_count(self) -> list[dict[str, Any]]:
        rows = (
            {"count": count, "bet": as_number(self.setup.bet(count))} | self.at_counts([count])
            for count in COUNTS
        )
        return [row for row in rows if row["rounds"]]

    def record(self, bankroll: float, risk: float) -> dict[str, Any]:
        names = ("rounds", "ev", "std_dev", "std_error", "average_bet", "n0", "score")
        return {name: getattr(self, name) for name in names} | {
            "bankroll": bankroll,
            "risk_of_ruin": self.risk_of_ruin(bankroll),
            "risk": risk,
            "bankroll_for_risk": self.bankroll_for(risk),
            "n0_error": self.n0_error,
            "score_error": self.score_error,
            "risk_of_ruin_error": self.ruin_error(bankroll),
            "bankroll_for_risk_error": self._error_of(self.bankroll_for(risk), -1),
            "settled": self.is_settled,
        }


def check_bankroll(bankroll: float = 1, risk: float = 0.5) -> None:
    if not 0 < bankroll < math.inf:
        raise InputError(f"The bankroll must be a positive number of units, not {bankroll}.")
    if not 0 < risk < 1:
        raise InputError(f"The risk must lie strictly between 0 and 1, not {risk}.")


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
