from fractions import Fraction as F
from itertools import combinations

import pytest

from bassette.games.bassette import D_ALEMBERT, DE_MOIVRE
from bassette.games.counting import beatable_below, expected_losses
from bassette.games.pharaon import PHARAON
from bassette.simulate.punters import play_punters
from bassette.simulate.sampler import simulate
from literal_dealing import deal_literally
from support import answer, brute_force


def test_pharaon_equals_brute_force():
    for n, k in PHARAON.states():
        if n <= 14:
            assert PHARAON.loss(n, k) == brute_force(PHARAON, n, k)


@pytest.mark.parametrize("n, k", [(4, 1), (4, 2), (8, 3), (52, 4)])
def test_pharaon_by_simulation(n, k):
    assert abs(simulate(PHARAON, n, k, 10**6).z(PHARAON.loss(n, k))) < 4
    assert abs(deal_literally(PHARAON, n, k, 500, 0).z(PHARAON.loss(n, k))) < 4


def test_games_on_the_command_line():
    assert answer("loss", 10, 3, "--game", "pharaon")["loss"] == "1/12"
    assert answer("loss", 5, 1, "--game", "dalembert")["loss"] == "2/15"


@pytest.mark.parametrize("n", [3, 49])
def test_counting_equals_brute_force_over_sets_of_cards(n):
    loss = {k: D_ALEMBERT.loss(n, k) for k in D_ALEMBERT.copies_possible(n)}
    offers = []
    for three in combinations(list(range(13)) * 4, 3):
        left = [three.count(rank) if n == 3 else 4 - three.count(rank) for rank in range(13)]
        offers.append([loss[k] for k in left if k])
    exact = expected_losses(D_ALEMBERT, n)
    assert exact["best"] == sum(map(min, offers)) / len(offers)
    assert exact["worst"] == sum(map(max, offers)) / len(offers)
    assert exact["blind"] == sum(sum(offer) / len(offer) for offer in offers) / len(offers)


def test_counters_at_the_literal_table():
    for (n, punter), dealt in play_punters(DE_MOIVRE, {7: [2, 3, 4, 1]}, 20_000, seed=1).items():
        assert abs(dealt.z(expected_losses(DE_MOIVRE, n or 7)[punter])) < 4


def test_sitting_out_gains_just_below_the_limit():
    limit = beatable_below(DE_MOIVRE, 25)
    assert expected_losses(DE_MOIVRE.with_face(limit), 25)["sit_out"] == 0
    assert expected_losses(DE_MOIVRE.with_face(limit - F(1, 10**9)), 25)["sit_out"] < 0
