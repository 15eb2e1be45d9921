import math
import random
import statistics

import numpy as np
import pytest

from bassette.blackjack import (
    Chart,
    Indices,
    Rules,
    Summary,
    best_chart,
    make_setup,
    simulate,
    strategy_for,
)
from bassette.blackjack.cards import full_shoe
from bassette.blackjack.chart import FIRST_PAIR, N, P
from bassette.blackjack.player.systems import COUNTS
from bassette.blackjack.simulator.playbook import Strategy, compile_playbook
from bassette.blackjack.simulator.runs import Tally, _play, _units_won, play
from blackjack_by_hand import Table


def play_stacked(setup, strategy, cards):
    """The units won in each round of one whole shoe, dealt in this order of ranks."""
    book, totals = compile_playbook(setup, strategy), [0.0]
    while True:
        by_count, by_shoe = _play(book, cards, True, np.uint64(0), 0, len(totals))
        if by_shoe[0] > 1:
            return np.diff(totals).tolist()
        totals.append(_units_won(setup, book, by_count))


def random_chart(generator):
    plays = generator.integers(0, P, (FIRST_PAIR + 10, 10))
    plays[FIRST_PAIR:] = generator.choice([*range(P), N, *[P] * 9], (10, 10))
    return Chart(plays)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {
            "decks": 2,
            "h17": True,
            "surrender": True,
            "resplit_aces": True,
            "penetration": "0.6",
            "burn": 3,
        },
        {
            "hole_card": False,
            "surrender": True,
            "seats": 7,
            "payout": "6:5",
            "rounding": "truncate",
        },
        {"system": "ten-count", "das": False, "double": "9-11", "seats": 3, "rounding": "nearest"},
        {
            "tags": "-1,1,1,1,1,1,1,0,0,-1",
            "rounding": "ceiling",
            "ramp": "-2:0,0:2,3:9",
            "max_hands": 1,
        },
        {"system": "simple", "sit_out_below": -1, "max_hands": 8},
        {"system": "ko", "h17": True, "spread": "7.5", "surrender": True},
        {"system": "halves", "hole_card": False, "surrender": True, "ramp": "1:1.25,3:4"},
        {"system": "zen", "decks": 1, "penetration": "0.6", "burn": 0},
    ],
)
def test_the_kernel_settles_stacked_shoes_as_a_plain_player_does(options):
    """Every count has its own random chart, so any slip in what has been seen changes the play."""
    setup, generator = make_setup(**options), np.random.default_rng(1)
    strategy = Strategy(
        random_chart(generator), [random_chart(generator) for _ in COUNTS], [c % 2 for c in COUNTS]
    )
    cards = np.repeat(range(10), full_shoe(setup.rules.decks)).tolist()
    for seed in range(40):
        random.Random(seed).shuffle(cards)
        assert play_stacked(setup, strategy, cards) == pytest.approx(
            Table(setup, strategy, cards).play_shoe()
        )


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(1, h17=True, surrender=True, resplit_aces=True, payout="6:5"),
        Rules(2, hole_card=False, das=False, double="9-11", surrender=True, max_hands=2),
    ],
)
def test_flat_play_from_a_fresh_shuffle_matches_the_exact_value(rules):
    result = simulate(make_setup(rules, system="none", penetration=0), 20_000_000, seed=1)
    assert abs(result.ev - best_chart(rules).ev) < 3.5 * result.std_error
    if rules == Rules():
        assert result.std_dev == pytest.approx(1.154, abs=0.002)


def test_the_cut_card_costs_at_one_deck():
    result = simulate(make_setup(decks=1, system="none", penetration="0.5"), 40_000_000)
    assert result.ev < best_chart(Rules(1)).ev - 4 * result.std_error


def test_threads_and_shards_change_nothing():
    setup = make_setup()
    strategy = strategy_for(setup)
    whole, merged = play(setup, strategy, 1_000_003, 5, threads=1), Tally()
    for shard in range(3):
        part = play(setup, strategy, 1_000_003, 5, threads=2, shard=(shard, 3))
        merged.add(slice(None), part.by_count, part.by_shoe)
    assert (whole.by_count == merged.by_count).all() and whole.by_shoe == merged.by_shoe
    assert Summary(setup, whole).rounds == 1_000_003


def test_the_standard_error_matches_the_scatter_of_runs():
    setup = make_setup(spread=20)
    strategy = strategy_for(setup)
    runs = [Summary(setup, play(setup, strategy, 20_000, seed, 1)) for seed in range(200)]
    assert statistics.stdev(r.ev for r in runs) == pytest.approx(
        statistics.mean(r.std_error for r in runs), rel=0.15
    )


def test_the_errors_of_score_n0_and_ruin_match_the_scatter_of_runs():
    setup = make_setup(decks=1, spread=20)
    strategy = strategy_for(setup)
    runs = [Summary(setup, play(setup, strategy, 500_000, seed, 1)) for seed in range(60)]
    records = [run.record(bankroll=300, risk=0.05) for run in runs]
    assert all(record["settled"] for record in records)
    for name in ("score", "n0", "risk_of_ruin", "bankroll_for_risk"):
        scatter = statistics.stdev(record[name] for record in records)
        error = statistics.mean(record[f"{name}_error"] for record in records)
        assert scatter == pytest.approx(error, rel=0.3), name


def test_a_running_count_is_played_without_knowing_the_cards_left():
    setup = make_setup(running_count=True, departures=True)
    book = compile_playbook(setup, strategy_for(setup, Chart.mimic_the_dealer()))
    by_cards_left = book.playing_count.reshape(setup.cards + 1, -1)
    assert (by_cards_left == by_cards_left[0]).all() and len(set(by_cards_left[0])) > 1


def test_a_shoe_dealt_to_its_end_goes_on_with_the_discards():
    result = simulate(make_setup(decks=1, seats=7, penetration=1, system="none"), 2_000_000)
    assert abs(result.ev) < 0.01 and 1.1 < result.std_dev < 1.2


def test_a_counter_wins_and_the_figures_agree():
    result = simulate(make_setup(preset="thorp"), 5_000_000)
    assert (
        result.at_counts(range(3, 9))["edge"]
        > 0.01
        > -0.01
        > result.at_counts(range(-9, -3))["edge"]
    )
    assert result.ev * result.n0 == pytest.approx(result.std_dev * math.sqrt(result.n0))
    assert result.risk_of_ruin(result.bankroll_for(0.05)) == pytest.approx(0.05)
    assert sum(row["frequency"] for row in result.by_count()) == pytest.approx(1)


def test_the_ten_count_insures_just_below_two_others_to_a_ten():
    setup = make_setup(preset="thorp", system="ten-count")
    insurance = Indices.derive(setup.rules, setup.system).every_departure[0].record()
    assert (insurance["when"], insurance["index"]) == ("above", pytest.approx(39 / (1 + 2) - 12))
