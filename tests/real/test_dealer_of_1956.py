"""Our reconstruction against the dealer's table of Baldwin and others, as Whitehead retypes it."""

from fractions import Fraction
from pathlib import Path

import pytest

from bassette.blackjack.cards import rank_of
from bassette.blackjack.exact.by_hand import BUST, NATURAL, dealer_endings
from bassette.blackjack.rules import THORP
from support import SHARED

ENDINGS = (17, 18, 19, 20, 21, NATURAL, BUST)


def worst_difference(exact_cards):
    text = Path(SHARED, "tables/baldwin_1956_dealer.md").read_text("utf-8")
    lines = text.partition("Conditional")[0].splitlines()
    rows = [line.strip("|").split("|") for line in lines if "0." in line]
    assert len(rows) == 10
    return max(
        abs(dealer_endings(THORP, rank_of(up), exact_cards)[ending] - Fraction(printed))
        for up, *cells in rows
        for ending, printed in zip(ENDINGS, cells, strict=True)
    )


def test_three_exact_cards_reproduce_all_70_cells():
    assert worst_difference(3) < 0.0000025


@pytest.mark.parametrize("exact_cards", [2, 4, 21])
def test_no_other_number_does(exact_cards):
    assert worst_difference(exact_cards) > 0.001
