"""The checks that need simulation, on made-up tallies whose edges are known."""

import pytest

from bassette.blackjack.counting.experiments import experiments
from bassette.blackjack.player.systems import MAX_COUNT
from bassette.blackjack.simulator.playbook import chips_in_a_unit
from bassette.blackjack.simulator.runs import Tally
from bassette.blackjack.simulator.summary import Summary
from bassette.claims.registry import judge, read_statements
from support import ROOT

EXPERIMENTS = experiments()
ROUNDS = 1_000_000  # in each batch, at each count
TENS, FIVES = "one deck, ten-count", "one deck, five-count"
BY_RATIO = "one deck, ten-count by ratio"
DEEP, SHALLOW = "one deck, simple count", "one deck, simple count, shallow"
COUNTER, FLAT = "six decks, hi-lo, continuous shuffler", "six decks, flat, continuous shuffler"


def made_up(name, edges, noise=0.001, rounds=None):
    """`edges` and `rounds` are by count. Batches lie above and below each edge by `noise` in turn."""
    setup, tally = EXPERIMENTS[name][1], Tally()
    chips = chips_in_a_unit(setup.rules)
    for batch, by_count in enumerate(tally.by_count):
        for count, edge in edges.items():
            played = (rounds or {}).get(count, ROUNDS)
            won = round(played * chips * (edge + noise * (-1) ** batch))
            by_count[count + MAX_COUNT] = played, won, played * chips**2
        # Each batch stands for one shoe.
        played = int(by_count[:, 0].sum())
        won = sum(setup.bet(count) * int(by_count[count + MAX_COUNT, 1]) for count in edges)
        tally.add(batch, 0, (1, won * won, won * played, played * played))
    return {name: Summary(setup, tally)}


@pytest.mark.parametrize(
    "ratio, between, verdict",
    [
        ("2", "0.01, 0.10", "holds"),
        ("2", "0.10, 0.20", "holds_with_exceptions"),
        ("3", "0.01, 0.10", "wrong"),
        ("0.5", "0.01, 0.10", "not_checkable"),
    ],
)
def test_ten_count(judged, ratio, between, verdict):
    runs = made_up(BY_RATIO, {count: 0.01 * count for count in range(-5, 7)})
    keys = f'experiment: "{BY_RATIO}", ratio_below: {ratio}, edge_between: [{between}]'
    assert judged(f"ten_count, {keys}", counting_runs=runs)["verdict"] == verdict


@pytest.mark.parametrize(
    "better, than, noise, verdict",
    [
        (TENS, FIVES, 0.001, "holds"),
        (FIVES, TENS, 0.001, "wrong"),
        (TENS, FIVES, 0.5, "not_checkable"),
        (FIVES, TENS, 0.5, "not_checkable"),
        (TENS, DEEP, 0.001, "not_checkable"),
    ],
)
def test_does_better(judged, better, than, noise, verdict):
    runs = made_up(TENS, {0: 0.02}, noise) | made_up(FIVES, {0: 0.01}, noise)
    keys = f'does_better, comparisons: [{{better: "{better}", than: "{than}"}}]'
    assert judged(keys, counting_runs=runs)["verdict"] == verdict


@pytest.mark.parametrize(
    "name, up_to, verdict",
    [
        (DEEP, 3, "holds"),
        (SHALLOW, 3, "holds_with_exceptions"),
        (SHALLOW, 1, "wrong"),
        (DEEP, 6, "not_checkable"),
    ],
)
def test_positive_count(judged, name, up_to, verdict):
    runs = made_up(DEEP, {1: 0.01, 2: 0.02, 3: 0.03})
    runs |= made_up(SHALLOW, {1: -0.01, 2: 0.01, 3: 0.02})
    keys = f'positive_count, experiments: ["{name}"], up_to: {up_to}'
    assert judged(keys, counting_runs=runs)["verdict"] == verdict


@pytest.mark.parametrize(
    "counts, verdict", [("2, 3", "holds"), ("2, 3, 4", "holds_with_exceptions"), ("4", "wrong")]
)
def test_worth_more_later(judged, counts, verdict):
    runs = made_up(DEEP, {2: 0.02, 3: 0.03, 4: 0.01}) | made_up(
        SHALLOW, {2: 0.01, 3: 0.02, 4: 0.03}
    )
    keys = f'worth_more_later, deep: "{DEEP}", shallow: "{SHALLOW}", counts: [{counts}]'
    assert judged(keys, counting_runs=runs)["verdict"] == verdict


@pytest.mark.parametrize("good_from, verdict", [(4, "holds"), (2, "wrong"), (9, "not_checkable")])
def test_rarer_and_poorer(judged, good_from, verdict):
    """The better the table, the commoner and richer is +4, but the rarer and poorer is +2."""
    runs = {}
    for name, (group, setup) in EXPERIMENTS.items():
        if group == "grid":
            merit = float(setup.penetration) / setup.rules.decks
            rounds = {2: round(ROUNDS * (5 - 3 * merit)), 4: round(ROUNDS * merit)}
            runs |= made_up(name, {0: 0, 2: -merit / 2, 4: merit / 2}, rounds=rounds)
    row = judged(f"rarer_and_poorer, good_from: {good_from}", counting_runs=runs)
    assert row["verdict"] == verdict


@pytest.mark.parametrize(
    "edge, verdict", [(-0.02, "holds"), (-0.01, "holds_with_exceptions"), (0.01, "wrong")]
)
def test_counting_is_useless(judged, edge, verdict):
    runs = made_up(COUNTER, {0: edge}) | made_up(FLAT, {0: -0.02})
    keys = f'counting_is_useless, counter: "{COUNTER}", flat: "{FLAT}"'
    assert judged(keys, counting_runs=runs)["verdict"] == verdict


def test_without_simulations_no_statement_on_counting_is_judged():
    statements = read_statements(ROOT / "data/woerde_card_counting/simulated_claims.yaml")
    assert set(statements.needs) == {"counting_runs"}
    assert {row["verdict"] for row in judge(statements)} == {"not_checkable"}
