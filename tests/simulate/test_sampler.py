from collections import Counter
from itertools import combinations
from math import comb, hypot

import pytest
from scipy.stats import chisquare

from bassette.games.bassette import DE_MOIVRE, Bassette
from bassette.simulate.sampler import count_openings, score, simulate
from bassette.support.statistics import Z95, overall_test
from literal_dealing import deal_literally


def every_opening(n, k):
    return Counter(2 * c[0] + (c[0] + 1 in c) for c in combinations(range(n), k))


@pytest.mark.parametrize("n, k", [(7, 1), (9, 2), (12, 3), (11, 4), (13, 7)])
def test_openings_fall_as_in_a_fair_shuffle(n, k):
    ways, counts = every_opening(n, k), count_openings(n, k, range(400_000), seed=1)
    expected = [400_000 * ways[opening] / comb(n, k) for opening in ways]
    assert chisquare([counts[opening] for opening in ways], expected).pvalue > 0.001


@pytest.mark.parametrize("n, k", [(3, 3), (7, 1), (9, 2), (11, 3), (13, 4), (52, 4)])
def test_scoring_every_arrangement_gives_the_exact_loss(n, k):
    ways = every_opening(n, k)
    counts = [2 * ways[opening] for opening in range(2 * n)]
    assert score(DE_MOIVRE, n, k, counts).estimate == float(DE_MOIVRE.loss(n, k))


def test_intervals_have_their_stated_coverage():
    exact = DE_MOIVRE.loss(15, 2)
    scores = [simulate(DE_MOIVRE, 15, 2, 20_000, seed, 1).z(exact) for seed in range(1000)]
    assert 930 <= sum(abs(z) < Z95 for z in scores) <= 970
    assert 0.001 < overall_test(scores)["p_value"] < 0.999


@pytest.mark.parametrize("n, k", [(5, 1), (7, 2), (7, 3), (52, 4)])
def test_sampler_agrees_with_the_literal_dealer(n, k):
    rules = Bassette(face=1)
    slow, fast = deal_literally(rules, n, k, 12_000, seed=2), simulate(rules, n, k, 10**6, seed=2)
    assert abs(slow.estimate - fast.estimate) < 3.5 * hypot(slow.std_error, fast.std_error)


def test_a_paying_last_card_is_detected():
    assert simulate(Bassette(null_last=False), 49, 1, 10**6).z(DE_MOIVRE.loss(49, 1)) < -20


def test_threads_and_shards_change_nothing():
    deals = 40_000_001
    whole = count_openings(49, 3, range(deals), 7, threads=1)
    parts = [count_openings(49, 3, part, 7, threads=3) for part in (range(999), range(999, deals))]
    assert whole.sum() == deals
    assert (whole == sum(parts)).all()
    assert (whole != count_openings(49, 3, range(deals), 8)).any()
