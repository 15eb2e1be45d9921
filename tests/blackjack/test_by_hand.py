"""The short cuts of 1956, against a plain listing of every order of the cards."""

from collections import Counter
from fractions import Fraction

import pytest

from bassette.blackjack.cards import NAMES, RANKS
from bassette.blackjack.chart import UPCARDS_AS_PRINTED
from bassette.blackjack.chart_audit import PricedChart
from bassette.blackjack.exact.analysis import Analysis
from bassette.blackjack.exact.by_hand import READINGS, dealer_endings, value_by_hand
from bassette.blackjack.exact.strategy import value_against
from bassette.blackjack.files.charts import read_chart
from bassette.blackjack.rules import HOLLAND, THORP, Rules
from bassette.errors import InputError
from support import ROOT

PACK = [min(value, 10) for value in range(1, 14)] * 4


@pytest.fixture(scope="module")
def chart():
    printed = read_chart(ROOT / "data/baldwin_1956_blackjack/strategy.tsv")
    return PricedChart.of(printed, THORP).prices.chart


def total(cards):
    return sum(cards) + 10 * (1 in cards and sum(cards) <= 11)


def chances(gone):
    left = Counter(PACK) - Counter(gone)
    return [(card, count / left.total()) for card, count in left.items()]


def dealers_hands(up, exact):
    waiting = [((up,), 1.0)]
    while waiting:
        cards, p = waiting.pop()
        if total(cards) >= 17:
            yield cards, p
        else:
            gone = cards if len(cards) < exact else ()
            waiting += [((*cards, card), p * q) for card, q in chances(gone)]


def listed_value(plays, up, cuts):
    """Works forwards in floats, with a card as its value. It shares no code with the engine."""
    dealer = Counter()
    for cards, p in dealers_hands(up, cuts.dealer):
        dealer["natural" if sorted(cards) == [1, 10] else total(cards)] += p
    natural = dealer.pop("natural", 0)
    upcard = [up] * cuts.upcard_gone
    stakes, won = Counter(), 0.0
    # The hand, the other card of a split pair, and the chance.
    waiting = [((card,), (), p) for card, p in chances(upcard)]
    while waiting:
        cards, other, p = waiting.pop()
        seen = [*cards, *other]
        draws = chances(upcard + seen if len(seen) < cuts.player else ())
        kind = "soft" if total(cards) > sum(cards) else "hard"
        play = plays.get(f"{kind} {total(cards)}", "S") if len(cards) > 1 else "H"
        if len(cards) == 2 and not other:
            if total(cards) == 21:
                won += 1.5 * p * (1 - natural)
                continue
            won -= p * natural
            name = NAMES[cards[0] - 1]
            if cards[0] == cards[1] and plays[f"{name},{name}"] == "P":
                waiting += [(cards[:1], cards[1:], p)] * 2
                continue
        if len(cards) == 2 and other == (1,):
            play = "S"
        if play[0] == "D" and len(cards) == 2:
            for card, q in draws:
                stakes[total((*cards, card))] += 2 * p * q
        elif play in ("S", "Ds"):
            stakes[total(cards)] += p
        else:
            waiting += [((*cards, card), other, p * q) for card, q in draws]
    for own, stake in stakes.items():
        for his, q in dealer.items():
            won += stake * q * (-1 if own > 21 else 1 if his > 21 else (own > his) - (own < his))
    return won


@pytest.mark.parametrize(
    ("up", "cuts"), [*((5, cuts) for cuts in READINGS), *((up, READINGS[-1]) for up in (1, 3, 10))]
)
def test_the_value_is_that_of_listing_every_order(chart, up, cuts):
    plays = {row: by_upcard[NAMES[up - 1]] for row, by_upcard in chart.table().items()}
    value = value_by_hand(THORP, chart.plays[:, up - 1].tolist(), up - 1, cuts)
    assert isinstance(value, Fraction)
    assert float(value) == pytest.approx(listed_value(plays, up, cuts), abs=1e-11)


@pytest.mark.parametrize("h17", [False, True])
def test_with_every_card_exact_the_dealer_is_the_exact_engines(h17):
    rules = Rules(decks=1, h17=h17, hole_card=False)
    for up in (0, 5, 9):
        endings = dealer_endings(rules, up, exact_cards=21)
        assert sum(endings.values()) == 1
        exact = Analysis(rules).dealer(NAMES[up])
        found = {str(end).replace("natural", "blackjack"): float(p) for end, p in endings.items()}
        assert found == pytest.approx(exact, abs=1e-12)


def test_the_exact_values_by_upcard_are_those_that_whitehead_publishes(chart):
    published = [0.1011, 0.1375, 0.1832, 0.2375, 0.2423, 0.1465, 0.0546, -0.0438, -0.1715, -0.3617]
    found = [value_against(chart, THORP, up) for up in UPCARDS_AS_PRINTED]
    assert found == pytest.approx(published, abs=1e-4)


def test_rules_that_the_method_does_not_cover_are_refused(chart):
    with pytest.raises(InputError, match="dealer who peeks"):
        value_by_hand(HOLLAND, chart.plays[:, 0].tolist(), RANKS[0], READINGS[0])
