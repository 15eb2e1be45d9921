"""The engine counts orders and shares the dealer. The oracle follows each term on its own."""

import numpy as np
import pytest

import blackjack_term_by_term as oracle
from bassette.blackjack import Rules, best_chart
from bassette.blackjack.cards import RANKS, full_shoe
from bassette.blackjack.chart import Chart
from bassette.blackjack.exact.hands import DOUBLE, PAIRS, SIZE, TOTAL
from bassette.blackjack.exact.strategy import ColumnPricer
from bassette.blackjack.exact.upcard import Upcard

GAMES = [
    (Rules(), full_shoe(6), 1),
    (Rules(h17=True, resplit_aces=True, max_hands=3), full_shoe(1), 0),
    (Rules(hole_card=False, max_hands=6), (7, 3, 0, 9, 2, 5, 1, 6, 8, 21), 9),
    (Rules(max_hands=2), (2, 1, 5, 3, 0, 4, 2, 6, 1, 9), 9),
]


@pytest.mark.parametrize("rules, shoe, up", GAMES)
def test_hands_and_splits_agree(rules, shoe, up):
    upcard = Upcard(rules, shoe, up)
    *values, policy = upcard.unsplit_values()
    np.testing.assert_allclose(values, oracle.unsplit_values(rules, shoe, up), rtol=0, atol=1e-13)
    policy[(SIZE == 2) & (TOTAL < 12)] = DOUBLE
    splits = [oracle.split_value(rules, shoe, up, pair, policy) for pair in RANKS]
    np.testing.assert_allclose(upcard.splits(policy), splits, rtol=0, atol=1e-13)
    assert (np.isnan(splits) == ~upcard.dealable[PAIRS]).all()


def test_counts_that_are_not_whole_lie_smoothly_between_those_that_are():
    rules = Rules(decks=2)
    plays = best_chart(rules).chart.plays[:, 5]

    def value(fives):
        return ColumnPricer(rules, (8, 8, 8, 8, fives, 8, 8, 8, 8, 32), 5).price(rules, plays).ev

    cubic = (9 * (value(5) + value(6)) - value(4) - value(7)) / 16
    assert value(5.5) == pytest.approx(cubic, abs=1e-6)
    assert plays.tolist() != Chart.mimic_the_dealer().plays[:, 5].tolist()
