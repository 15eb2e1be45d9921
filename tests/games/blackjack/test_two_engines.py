"""The engine counts orders and shares the dealer. The released one follows each term on its own."""

import numpy as np
import pytest

from bassette.blackjack import Rules, best_chart
from bassette.blackjack.cards import full_shoe
from bassette.blackjack.chart import Chart
from bassette.blackjack.exact import dealer, kernels, upcard
from bassette.blackjack.exact.hands import COUNTS, DOUBLE, PAIRS, SIZE, STAND, TOTAL
from bassette.blackjack.exact.kernels import CHOOSE
from bassette.blackjack.exact.strategy import ColumnPricer
from bassette.blackjack.exact.upcard import AFTER_SPLIT, Facing, new_policies

GAMES = [
    (Rules(), full_shoe(6), 1),
    (Rules(h17=True, resplit_aces=True, max_hands=3), full_shoe(1), 0),
    (Rules(hole_card=False, max_hands=6), (7, 3, 0, 9, 2, 5, 1, 6, 8, 21), 9),
    (Rules(max_hands=2), (2, 1, 5, 3, 0, 4, 2, 6, 1, 9), 9),
]


@pytest.mark.parametrize("rules, shoe, up", GAMES)
def test_hands_and_splits_agree(rules, shoe, up):
    old, new = upcard.Upcard(rules, shoe, up), Facing(rules, shoe, up)
    possible = old.possible(0)
    old.fill_stand(np.flatnonzero(possible))
    (hit,), (double,) = old.look_ahead(possible[None], np.where(possible, CHOOSE, STAND))
    *values, onward = new.unsplit_values()
    np.testing.assert_allclose(values, [old.stand[0], hit, double], rtol=0, atol=1e-13)
    policies = new_policies(onward)
    policies[AFTER_SPLIT, (SIZE == 2) & (TOTAL < 12)] = DOUBLE
    np.testing.assert_allclose(new.splits(policies), old.splits(policies), rtol=0, atol=1e-13)
    assert (np.isnan(new.splits(policies)) == ~possible[PAIRS]).all()


def test_the_released_kernel_takes_its_old_arguments():
    stand, shoe = np.zeros((1, len(TOTAL))), np.array([[4.0] * 9 + [15]])
    dealing = dealer.trie(9, False), 0, True, kernels.new_scratch()
    kernels.fill_stand(shoe, PAIRS, COUNTS, TOTAL, *dealing, stand)
    expected = Facing(Rules(), full_shoe(1), 9).unsplit_values()[0]
    assert stand[0, PAIRS] == pytest.approx(expected[PAIRS], abs=1e-14)


def test_counts_that_are_not_whole_lie_smoothly_between_those_that_are():
    rules = Rules(decks=2)
    plays = best_chart(rules).chart.plays[:, 5]

    def value(fives):
        return ColumnPricer(rules, (8, 8, 8, 8, fives, 8, 8, 8, 8, 32), 5).price(rules, plays).ev

    cubic = (9 * (value(5) + value(6)) - value(4) - value(7)) / 16
    assert value(5.5) == pytest.approx(cubic, abs=1e-6)
    assert plays.tolist() != Chart.mimic_the_dealer().plays[:, 5].tolist()
