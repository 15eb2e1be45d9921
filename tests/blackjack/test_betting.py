"""Ramps, the worth of indices, and the ceiling."""

import math
import statistics
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from bassette.blackjack import (
    Analysis,
    Summary,
    best_departures,
    ceiling,
    departures_for,
    make_setup,
    simulate,
    strategy_for,
    worths,
)
from bassette.blackjack.cards import TEN
from bassette.blackjack.chart import ROW_OF, D, Departure, H, N
from bassette.blackjack.player.systems import COUNTS
from bassette.blackjack.simulator import runs
from bassette.blackjack.simulator.playbook import NO_TABLES, compile_playbook
from bassette.blackjack.simulator.summary import best_score, with_best_ramp
from bassette.errors import InputError
from blackjack_by_hand import Table


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"decks": 1, "h17": True, "surrender": True, "penetration": "0.95", "burn": 0},
        {"decks": 2, "hole_card": False, "surrender": True, "payout": "6:5", "penetration": 1},
        {"decks": 1, "penetration": "0.15", "burn": 5},
    ],
)
def test_quick_rounds_give_the_very_tallies_of_rounds_played_card_by_card(options, monkeypatch):
    setup = make_setup(max_hands=2, **options)
    strategy = strategy_for(setup)
    quick = runs.play(setup, strategy, 1_000_000, 1)
    plain = compile_playbook(setup, strategy)._replace(quick=NO_TABLES)
    monkeypatch.setattr(runs, "compile_playbook", lambda *_: plain)
    slow = runs.play(setup, strategy, 1_000_000, 1)
    assert (quick.by_count == slow.by_count).all() and quick.by_shoe == slow.by_shoe


def test_fractional_bets_scale_the_win_and_its_error():
    whole, parts = (
        simulate(make_setup(preset="thorp", ramp=ramp), 200_000)
        for ramp in ("-40:4,1:5,3:30", "-40:1,1:1.25,3:7.5")
    )
    for name in ("ev", "std_dev", "std_error", "average_bet"):
        assert getattr(whole, name) == pytest.approx(4 * getattr(parts, name), rel=1e-12)
    assert make_setup(spread=2.5).bet(9) == Fraction(5, 2)


def test_the_largest_bets_in_the_smallest_parts_overflow_nothing():
    flat = {"decks": 1, "system": "none", "payout": "101:100"}
    small, large = (simulate(make_setup(ramp=f"-40:{b}", **flat), 3_000_000) for b in (1, 999.99))
    assert large.std_error == pytest.approx(999.99 * small.std_error, rel=0.02)


def test_no_change_of_one_bet_betters_the_fitted_ramp():
    run = simulate(make_setup(preset="thorp", spread=4), 30_000_000)
    setup = with_best_ramp(run)
    bets = [setup.bet(count) for count in COUNTS]
    assert bets == sorted(bets) and (bets[0], bets[-1]) == (1, 4)

    def score(ramp):
        return Summary(replace(setup, ramp=tuple(zip(COUNTS, ramp, strict=True))), run.tally).score

    assert score(bets) > run.score
    for place in range(len(bets)):
        for change in (-1, 1):
            other = [*bets[:place], min(max(bets[place] + change, 1), 4), *bets[place + 1 :]]
            assert score(other) < 1.003 * score(bets)


def test_an_optimal_ramp_is_scored_on_rounds_that_it_was_not_fitted_to():
    setup = make_setup(preset="thorp", ramp="optimal", spread=4, sit_out_below=-3)
    run = simulate(setup, 100_000, seed=5)
    assert run.setup.bet(-4) == 0 and run.setup.bet(20) == 4 and not run.setup.optimal
    assert run.ev == simulate(run.setup, 100_000, seed=5).ev
    assert run.setup.ramp != with_best_ramp(run).ramp


def test_the_best_score_has_the_error_of_its_scatter():
    setup = make_setup(preset="thorp")
    strategy = strategy_for(setup)
    found = [best_score(Summary(setup, runs.play(setup, strategy, 10**6, s))) for s in range(30)]
    scores, errors = zip(*found, strict=True)
    assert statistics.stdev(scores) == pytest.approx(statistics.mean(errors), rel=0.35)


def test_the_variance_by_count_adds_up_to_the_whole():
    run = simulate(make_setup(preset="thorp"), 200_000)
    squares = sum(
        row["frequency"] * row["bet"] ** 2 * (row["variance"] + row["edge"] ** 2)
        for row in run.by_count()
    )
    assert squares - run.ev**2 == pytest.approx(run.std_dev**2)


@pytest.mark.parametrize("system", ["hi-lo", "ko"])
def test_what_the_indices_are_worth_is_what_they_win(system):
    setup = make_setup(preset="thorp", system=system)
    every = departures_for(setup)
    basic = simulate(setup, 40_000_000, departures=[])
    for chosen in (every, best_departures(setup, every, 5)):
        run = simulate(setup, 40_000_000, departures=chosen)
        # One deck shows the gain soonest, though the estimate is up to an eighth low there.
        assert sum(worths(setup, chosen)) == pytest.approx(run.ev - basic.ev, rel=0.2)


def test_a_wrong_index_has_a_negative_worth():
    setup = make_setup(preset="thorp")
    insurance = departures_for(setup)[0]
    right, wrong = worths(setup, [insurance, replace(insurance, above=False)])
    assert wrong < 0 < right


def test_sampled_shoes_are_those_that_rounds_start_from(monkeypatch):
    setup, orders = make_setup(decks=1, departures=False, burn=2), []
    strategy, play_rounds = strategy_for(setup), runs.play_rounds

    def noting(book, cards, *rest):
        orders.append(cards.tolist())
        play_rounds(book, cards, *rest)

    monkeypatch.setattr(runs, "play_rounds", noting)
    for unseen, order in zip(runs.shoes_before_rounds(setup, strategy, 20, 1), orders, strict=True):
        table, expected = Table(setup, strategy, order), []
        while 52 - len(table.shoe) < setup.cut:
            left = [*order[:2], *(card - 1 for card in table.shoe)]
            expected.append(np.bincount(left, minlength=10).tolist())
            table.play_round()
        assert unseen.tolist() == expected


def test_the_ceiling_agrees_with_a_plain_mean_and_no_count_reaches_it():
    setup = make_setup(preset="thorp")
    top = ceiling(setup, 100, seed=1)
    dealt = runs.shoes_before_rounds(setup, strategy_for(setup), 60, seed=2)
    values = [[Analysis(setup.rules, s).ev_with_insurance for s in shoe.tolist()] for shoe in dealt]
    gains = [sum(max(v, 8 * v) - top.basic for v in shoe) for shoe in values]
    rounds = sum(map(len, values))
    error = statistics.stdev(gains) * math.sqrt(len(gains)) / rounds
    assert abs(sum(gains) / rounds - top.gain) < 3 * error
    assert top.std_error < error and 0 < top.flat_gain < top.gain
    five, hi_lo = (
        top.reached_by(simulate(make_setup(preset="thorp", system=name), 5_000_000))["share"]
        for name in ("five-count", "hi-lo")
    )
    assert 0.15 < five < hi_lo < 0.9


def test_with_a_fresh_shoe_every_round_the_ceiling_is_perfect_play_of_it():
    setup = make_setup(preset="thorp", csm=True)
    top, perfect = ceiling(setup, 100), Analysis(setup.rules).ev_with_insurance
    assert (top.gain, top.std_error) == pytest.approx((8 * perfect - top.basic, 0), abs=1e-10)


def test_a_ceiling_is_for_one_seat():
    with pytest.raises(InputError, match="one seat"):
        ceiling(make_setup(seats=3))


def test_a_pairs_own_play_is_worth_what_it_gains_over_the_chart():
    fives = Departure(ROW_OF["pair", 4], TEN, N, D, True, 4)
    tens = Departure(ROW_OF["hard", 10], TEN, H, D, True, 4)
    pair, total = worths(make_setup(), [fives, tens])
    # Of the seven ordered ways to hold ten in two cards, one is a pair of fives.
    assert 0.05 < pair / total < 0.3
