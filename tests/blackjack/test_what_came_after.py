"""The paper's account of blackjack says only what the simulation shows."""

from types import SimpleNamespace

import pytest
from markupsafe import Markup

from bassette.blackjack.counting.experiments import experiments
from bassette.report.audit.page import templates
from bassette.report.studies import every_study


def chapter(ev, half_width):
    """As text, if every experiment came out so."""
    run = {"ev": ev, "half_width": half_width, "spread": 8, "rounds": 10**6, "penetration": 0.75}
    runs = [run | {"experiment": name, "n0": 89_121, "settled": True} for name in experiments()]
    outline = SimpleNamespace(
        studies={"blackjack_counting": None}, has_headline=True, tables_in=lambda study: []
    )
    pages = templates(
        outline=outline,
        results=SimpleNamespace(rows=lambda name: runs),
        captions=every_study()["blackjack_counting"].figures,
        picture=lambda name: "",
    )
    body = pages.get_template("blackjack/chapters/what_came_after.html").module.body()
    return Markup(body).striptags()


def test_it_says_what_a_counter_wins():
    text = chapter(0.0086, 0.0009)
    assert text.startswith("At blackjack, a player who remembers the cards can beat the casino")
    assert "behind after some 90,000 rounds" in text
    assert "by the Hi-Lo method wins 0.86 chips in 100 rounds, on average." in text


@pytest.mark.parametrize(
    "ev, words", [(0.002, "too near even for our simulation"), (-0.0086, "method loses 0.86 chips")]
)
def test_no_win_is_claimed_unless_it_is_clear_of_luck(ev, words):
    text = chapter(ev, 0.005)
    assert words in text and "can beat" not in text and "being behind" not in text
