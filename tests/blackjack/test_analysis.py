from fractions import Fraction as F

import pytest

from bassette.blackjack.casino import house_edges
from bassette.blackjack.chart import ROW_OF, Chart, D, N, P, S
from bassette.blackjack.exact.analysis import Analysis
from bassette.blackjack.exact.strategy import best_chart, price
from bassette.blackjack.player.setup import make_setup
from bassette.blackjack.rules import Rules
from bassette.errors import InputError
from blackjack_by_brute_force import Game

# These values are from Eric Farmer's analyser (possibly-wrong/blackjack), an independent engine.
FARMER = [
    (Rules(1, max_hands=2), None, 0.001531199957940842),
    (Rules(1, h17=True, das=False, double="9-11", surrender=True), None, -0.0025977899369413753),
    (Rules(1, hole_card=False), None, 0.0007420185195712802),
    (Rules(), None, -0.004028702361154149),
    (Rules(h17=True, double="9-11", hole_card=False), None, -0.008328857045034974),
    (Rules(), "2,3,1,4,2,3,2,1,3,11", 0.01382290507009345),
    (Rules(h17=True), "9,5,6,4,5,7,8,9,7,44", 0.07374171054829147),
]


@pytest.mark.parametrize("rules, shoe, value", FARMER)
def test_against_an_independent_engine(rules, shoe, value):
    assert Analysis(rules, shoe).ev == pytest.approx(value, abs=1e-12)


def test_hands_and_removal_against_it():
    analysis = Analysis(Rules(1))
    hand = analysis.hand("8,8", "A")
    expected = [-0.6435318858072956, -0.4949053916740442, -0.9898107833480884, -0.31763535630311035]
    assert [hand.stand, hand.hit, hand.double, hand.split] == pytest.approx(expected, abs=1e-12)
    assert analysis.ev + analysis.effects_of_removal()["5"] == pytest.approx(0.009446109590404895)


@pytest.mark.parametrize(
    "shoe",
    [
        (1, 0, 0, 0, 0, 0, 0, 0, 0, 3),
        (1, 1, 0, 0, 1, 0, 0, 0, 1, 3),
        (3, 0, 0, 0, 0, 2, 0, 0, 0, 4),
        (0, 0, 0, 0, 3, 0, 0, 4, 0, 4),
        (4, 0, 0, 0, 0, 0, 0, 5, 0, 10),
    ],
)
@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(h17=True, surrender=True, resplit_aces=True, max_hands=3, payout="6:5"),
        Rules(hole_card=False, surrender=True, das=False, double="10-11", max_hands=2),
    ],
)
def test_against_brute_force_in_fractions(rules, shoe):
    assert Analysis(rules, shoe).ev == pytest.approx(float(Game(rules).value(shoe)), abs=1e-12)


def test_shoes_that_run_out():
    four = Analysis(shoe="1,0,0,0,0,0,0,0,0,3")
    assert (four.ev, four.ev_with_insurance) == (0.25, 0.5)
    assert Analysis(shoe="0,0,0,0,0,0,0,0,0,4").hand("T,T", "T").hit is None
    assert Analysis(shoe="0,0,0,0,0,0,0,0,0,4").limited_by_shoe
    with pytest.raises(InputError, match="run out"):
        _ = Analysis(shoe="0,5,0,0,0,0,0,0,0,0").ev


def test_the_dealers_outcomes():
    outcomes = Analysis(Rules(1)).dealer(9, "T,6")
    assert sum(outcomes.values()) == pytest.approx(1)
    assert Analysis(Rules(1)).hand("T,6", 9).stand == pytest.approx(2 * outcomes["bust"] - 1)


@pytest.mark.parametrize("hands, value", [(2, 0.00114365), (4, 0.00143263)])
def test_total_dependent_play(hands, value):
    assert best_chart(Rules(1, max_hands=hands)).ev == pytest.approx(value, abs=5e-9)


@pytest.mark.parametrize(
    "row, up, play",
    [
        (("hard", 16), 9, S),
        (("soft", 18), 8, D),
        (("pair", 7), 0, N),
        (("pair", 9), 5, P),
        (("pair", 6), 9, S),
    ],
)
def test_a_cells_price_is_what_changing_it_costs(row, up, play):
    rules, row = Rules(2, hole_card=False), ROW_OF[row]
    best = best_chart(rules)
    plays = best.chart.plays.copy()
    gap = best.values[row, up, play] - best.values[row, up, plays[row, up]]
    plays[row, up] = play
    assert price(Chart(plays), rules).ev - best.ev == pytest.approx(
        gap * best.frequency[row, up], abs=1e-13
    )


def test_craps_and_roulette():
    assert list(house_edges().values()) == [F(3, 220), F(7, 495), F(1, 37), F(1, 19)]


def test_a_natural_stands_even_when_doubling_would_pay():
    hand = Analysis(shoe="1,0,0,0,0,1,0,0,0,30").hand("A,T", 6)
    assert (hand.stand, hand.double, hand.best) == (1.5, pytest.approx(2), "stand")


def test_arguments_that_would_be_misread():
    with pytest.raises(InputError, match="true or false"):
        Rules(h17="no")
    with pytest.raises(InputError, match="cards removed"):
        Analysis().effects_of_removal(-1)


def test_a_ramp_of_pairs():
    assert make_setup(ramp=[(2, 2), (5, 8)]) == make_setup(ramp="2:2,5:8")
