"""The house edge at blackjack, and at the games that share a casino with it."""

from fractions import Fraction

from bassette.blackjack import casino
from bassette.blackjack.exact.strategy import best_chart
from bassette.blackjack.rules import HOLLAND, THORP, Rules

_GAMES = {
    "blackjack, Thorp's game": THORP,
    "blackjack, six decks": Rules(),
    "blackjack, Holland Casino": HOLLAND,
}


def house_edges() -> dict[str, Fraction | float]:
    """Blackjack is played by its best chart, from a fresh shoe."""
    blackjack = {name: -best_chart(rules).ev for name, rules in _GAMES.items()}
    return {**casino.house_edges(), **blackjack}
