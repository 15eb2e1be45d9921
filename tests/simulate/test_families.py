from collections import Counter
from fractions import Fraction
from itertools import combinations
from statistics import correlation

import numpy as np
import pytest

from bassette.errors import InputError
from bassette.games.bassette import DE_MOIVRE, Bassette
from bassette.games.pharaon import PHARAON
from bassette.games.steps import simulation
from bassette.simulate import families, sampler
from bassette.simulate.dealer import mirror, play
from bassette.support.statistics import Z95, overall_test
from bassette.support.store import read_records

SAMPLING = {"face": "1/2", "smallest_stock": 49, "precision": 0.5, "min_deals": 20_000}


def opening(places):
    return 2 * places[0] + (places[0] + 1 in places)


def dealt(rules, n, k, deals, seed):
    return families.score(rules, n, k, sampler.count_families(n, k, range(deals), seed, 1))


def family(n, places):
    """Each stock of a deal's family, built card by card, with its weight."""
    for held_back in set(range(n)) - set(places):
        stock = [int(place in (*places, held_back)) for place in range(n)]
        behind = stock.index(1) + 1
        for later in range(behind, n):
            changed = list(stock)
            changed[behind], changed[later] = stock[later], stock[behind]
            for one in (changed, mirror(changed)):
                yield one, Fraction(1, 2 * (n - behind) * (n - len(places)))


@pytest.mark.parametrize(
    "rules, n, k", [(DE_MOIVRE, 7, 2), (DE_MOIVRE, 9, 4), (DE_MOIVRE, 3, 3), (PHARAON, 8, 3)]
)
def test_a_deal_scores_the_mean_of_its_family(rules, n, k):
    for places in combinations(range(n), k - 1):
        mean = sum(weight * play(rules, stock, 1) for stock, weight in family(n, places))
        counts = 2 * np.bincount([opening(places)], minlength=2 * n)
        assert families.score(rules, n, k, counts).estimate == float(mean)


@pytest.mark.parametrize("rules", [DE_MOIVRE, Bassette(Fraction(1), null_last=False), PHARAON])
def test_scoring_every_deal_gives_the_exact_loss(rules):
    for n, k in rules.states():
        ways = Counter(map(opening, combinations(range(n), families.cards_dealt(k))))
        counts = [2 * ways[one] for one in range(2 * n)]
        assert families.score(rules, n, k, counts).estimate == float(rules.loss(n, k)), (n, k)


@pytest.mark.parametrize("rules, n, k", [(DE_MOIVRE, 49, 2), (DE_MOIVRE, 15, 4), (PHARAON, 20, 3)])
def test_errors_match_the_scatter(rules, n, k):
    scores = [dealt(rules, n, k, 20_000, seed).z(rules.loss(n, k)) for seed in range(500)]
    assert 460 <= sum(abs(z) < Z95 for z in scores) <= 490
    assert 0.001 < overall_test(scores)["p_value"] < 0.999


def test_cells_that_deal_as_many_cards_are_independent():
    one, two = ([dealt(DE_MOIVRE, 7, k, 1000, s).estimate for s in range(300)] for k in (1, 2))
    assert abs(correlation(one, two)) < 0.18


@pytest.mark.parametrize("k", [2, 3, 4])
def test_a_family_is_worth_several_deals(k):
    alone = sampler.simulate(DE_MOIVRE, 49, k, 100_000)
    assert dealt(DE_MOIVRE, 49, k, 100_000, 0).std_error < alone.std_error / 2


def test_shards_of_two_seeds_are_not_added(tmp_path):
    tallies = [tmp_path / "first.parquet", tmp_path / "second.parquet"]
    for shard, tally in enumerate(tallies, start=1):
        simulation.deal("bassette", SAMPLING, shard, shard, 2, 1, tally)
    with pytest.raises(InputError, match="different simulations"):
        simulation.merge("bassette", tallies, tmp_path / "table.parquet")


def test_the_running_estimate_ends_at_the_table_s(tmp_path):
    shard, table, path = (tmp_path / f"{name}.parquet" for name in ("shard", "table", "path"))
    simulation.deal("bassette", SAMPLING, 1, 1, 1, 1, shard)
    simulation.merge("bassette", [shard], table)
    simulation.converge(table, 1, path)
    assert read_records(path)[-1] in read_records(table)


def test_shards_and_threads_change_nothing(tmp_path):
    tables = []
    for shards in (1, 3):
        tallies = [tmp_path / f"{shard}-of-{shards}.parquet" for shard in range(1, shards + 1)]
        for shard, tally in enumerate(tallies, start=1):
            simulation.deal("bassette", SAMPLING, 1, shard, shards, shards, tally)
        simulation.merge("bassette", tallies, tmp_path / "table.parquet")
        tables.append(read_records(tmp_path / "table.parquet"))
    assert tables[0] == tables[1]
