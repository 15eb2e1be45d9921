"""Index numbers, held against the engine that plays each hand's very cards."""

import numpy as np
import pytest

from bassette.blackjack import Analysis, Indices, Rules, departures_for, make_setup
from bassette.blackjack.cards import DECK, NAMES, rank_of
from bassette.blackjack.chart import DS, S
from bassette.blackjack.counting.efficiency import playing_efficiency, system_correlation
from bassette.blackjack.counting.indices import _solve, tilted_shoe
from bassette.blackjack.exact.strategy import ColumnPricer
from bassette.blackjack.player.systems import (
    SYSTEMS,
    insurance_correlation,
    system_named,
    system_with_tags,
)
from bassette.support import kernels as kept_arrays

HI_LO = SYSTEMS["hi-lo"]


def listed(rules=None, system=HI_LO):
    found = {}
    indices = Indices.derive(rules or Rules(), system)
    for row in (one.record() for one in indices.every_departure if indices.is_listed(one)):
        found.setdefault((row["hand"], row["up"]), []).append(row)
    return found


def test_the_split_indices_are_where_tilted_shoes_put_them():
    found = listed()
    ((twos,), (eights,)) = found["2,2", "4"], found["8,8", "T"]
    assert (twos["when"], twos["index"]) == ("below", pytest.approx(-8, abs=0.3))
    assert (eights["when"], eights["play"]) == ("above", "don't split")
    assert ("6,6", "7") not in found


def test_the_best_known_indices_are_within_a_point():
    known = {
        ("insurance", "A"): 3,
        ("hard 16", "T"): 0,
        ("hard 15", "T"): 4,
        ("T,T", "5"): 5,
        ("T,T", "6"): 4,
        ("hard 10", "T"): 4,
        ("hard 12", "3"): 2,
        ("hard 12", "2"): 3,
        ("hard 11", "A"): 1,
        ("hard 9", "2"): 1,
        ("hard 9", "7"): 3,
        ("hard 16", "9"): 5,
        ("hard 13", "2"): -1,
        ("hard 12", "5"): -2,
    }
    found = listed()
    assert {cell: found[cell][0]["index"] for cell in known} == pytest.approx(known, abs=0.8)


def test_every_split_changes_sides_at_its_index_in_a_whole_shoe():
    """The shoes are whole cards, and the other engine plays the hands after the split."""
    pairs = [row for rows in listed().values() for row in rows if "," in row["hand"]]
    assert len(pairs) > 30
    for row in pairs:
        pair, up, leads = rank_of(row["hand"][0]), rank_of(row["up"]), {}
        # Moving one card of each low rank, for an ace and four tens, moves the count by 5/3.
        for moved in range(-8, 9):
            shoe = np.array(DECK) * 6 - moved * np.array(HI_LO.tags) * np.array(DECK) // 4
            count = (10 * moved + 2 * HI_LO.tags[pair] + HI_LO.tags[up]) * 52 / 309
            if 0.5 < abs(count - row["index"]) < 2.2:
                hand = Analysis(Rules(), shoe.tolist()).hand([NAMES[pair]] * 2, NAMES[up])
                leads[count] = hand.best == "split"
        for count, splits in leads.items():
            departs = (count > row["index"]) == (row["when"] == "above")
            assert splits == (departs == (row["play"] == "split")), (row, count)


def test_interpolation_misplaces_no_index_by_much():
    rules, indices = Rules(), Indices.derive(Rules(), HI_LO)
    tilts, chosen = indices.tilts, [d for d in indices.every_departure[1:] if indices.is_listed(d)]
    for one in chosen[::4]:
        step = int(np.abs(tilts.counts - one.index).argmin())
        own = tilts.own_cards(step, one.row, one.up, (one.basic, one.play))
        before = np.interp(one.index, tilts.count_at_decision(tilts.counts, own), tilts.counts)
        for shift in (-0.15, 0.15):
            shoe = tilted_shoe(HI_LO, 6, before + shift).tolist()
            start = indices.basic.chart.plays[:, one.up]
            values = ColumnPricer(rules, shoe, one.up).improve(rules, start)[1].values[one.row]
            assert (values[one.play] > values[one.basic]) == ((shift > 0) == one.above), one


def test_with_surrender_longer_hands_keep_their_indices_for_standing():
    found = listed(Rules(surrender=True))
    (standing,) = (row for row in found["hard 15", "T"] if row["when"] == "above")
    assert standing["play"] == "surrender, else stand"
    assert standing["index"] == pytest.approx(4, abs=0.8)
    fallbacks = [{row["basic"], row["play"]} for row in found["hard 16", "T"]]
    assert {"surrender, else hit", "surrender, else stand"} in fallbacks


def test_the_cut_off_follows_the_scale_of_the_tags():
    rules = Rules(decks=2, max_hands=2)
    single, triple = listed(rules), listed(rules, system_with_tags([3 * t for t in HI_LO.tags]))
    assert single.keys() == triple.keys()
    for cell, rows in single.items():
        assert [3 * r["index"] for r in rows] == pytest.approx([r["index"] for r in triple[cell]])


def test_an_unbalanced_count_has_its_own_start_ramp_and_indices():
    setup = make_setup(system="ko")
    assert (setup.first_count, make_setup(system="ko", decks=2).first_count) == (-20, -4)
    assert setup.bet(-20) == setup.bet(-5) == 1 < setup.bet(0) < setup.bet(8) == 8
    found = {(r["hand"], r["up"]): r["index"] for r in (d.record() for d in departures_for(setup))}
    assert found["insurance", "A"] in (2, 3) and -8 <= found["hard 16", "T"] <= -4
    from_zero = departures_for(make_setup(system="ko", initial_count=0))
    assert from_zero[0].index == found["insurance", "A"] + 20


def test_a_ramp_that_comes_with_tags_is_in_plain_sums():
    options = {"tags": "-1,1,1,1,1,1,1,0,0,-1", "running_count": True}
    assert make_setup(**options, ramp="18:4").first_count == 0
    assert make_setup(**options).first_count == -20


def test_the_counts_scatter_as_cards_drawn_without_replacement_do():
    setup = make_setup(system="ko", decks=1)
    states = setup.count.states()
    here = states.seen == 20
    counts = setup.count.true(20, states.running[here])
    chances = states.chance[here] / states.chance[here].sum()
    variance = np.array(DECK) @ np.array(setup.system.centred_tags) ** 2 / 52 * 20 * 32 / 51
    assert chances @ counts == pytest.approx(0, abs=1e-5)
    assert chances @ counts**2 == pytest.approx(variance * (52 / 32) ** 2, rel=1e-5)


@pytest.mark.parametrize(
    "name, published",
    {
        "Hi-Lo": (0.97, 0.51, 0.76),
        "KO": (0.98, 0.55, 0.78),
        "Hi-Opt II": (0.91, 0.67, 0.91),
        "zen": (0.96, 0.63, 0.85),
        "omega2": (0.92, 0.67, 0.85),
        "Wong Halves": (0.99, 0.56, 0.72),
    }.items(),
)
def test_the_named_systems_have_their_published_measures(name, published):
    rules, system = Rules(decks=1, max_hands=2), system_named(name)
    found = system_correlation(rules, system), playing_efficiency(rules, system)
    assert (*found, insurance_correlation(system.tags)) == pytest.approx(published, abs=0.015)


def test_half_tags_are_the_halves_system():
    assert system_with_tags("-1,.5,1,1,1.5,1,1/2,0,-0.5,-1") == SYSTEMS["halves"]


def test_solved_shoes_are_kept_on_disk_and_a_damaged_file_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(kept_arrays, "cache_folder", lambda module: tmp_path)
    calls = []

    def compute(number):
        calls.append(number)
        return np.arange(number), np.array([np.nan])

    for damage in (None, None, b"", b"PK\x03\x04 cut short"):
        if damage is not None:
            next(tmp_path.glob("*.npz")).write_bytes(damage)
        counted, gap = kept_arrays.kept_on_disk(compute)(3)
        assert counted.tolist() == [0, 1, 2] and np.isnan(gap).all()
    assert calls == [3, 3, 3]
    _solve(Rules(decks=1, max_hands=1, double="10-11"), HI_LO)
    assert len(list(tmp_path.glob("solve-v1-*.npz"))) == 1


@pytest.mark.parametrize("name", ["hi-lo", "zen"])
def test_hands_that_only_part_cards_make_bring_no_index(name):
    """Such as to stand on a soft 15 or a hard 9 of three cards."""
    found = departures_for(make_setup(system=name, decks=1, h17=True))
    standing = [d.record()["hand"].split() for d in found if d.play in (S, DS) and d.row >= 0]
    lowest = {"hard": 12, "soft": 17}
    assert standing and all(int(total) >= lowest[kind] for kind, total in standing)
