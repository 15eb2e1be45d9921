"""The literal dealer: whole packs, shuffled and played card by card. It is the reference."""

from collections.abc import Sequence
from fractions import Fraction

from bassette.games.banking import LOSE, NULL, RANKS, WIN, BankingGame
from bassette.games.bassette import Bassette
from bassette.games.pharaon import Pharaon


def new_pack(rules: BankingGame) -> list[int]:
    return list(range(RANKS)) * rules.copies


def play(rules: BankingGame, stock: Sequence[int], backed: int) -> Fraction:
    """Deal out the unseen cards and return what the punter loses on the rank he backed."""
    if isinstance(rules, Bassette):
        return _play_bassette(rules, stock, backed)
    if isinstance(rules, Pharaon):
        return _play_pharaon(rules, stock, backed)
    raise TypeError(f"No dealer knows {type(rules).__name__}")


def _play_bassette(rules: Bassette, stock: Sequence[int], backed: int) -> Fraction:
    cards = list(reversed(stock))
    # The card in view is the banker's, so an odd stock opens by completing its couple.
    if len(cards) % 2 and cards.pop() == backed:
        return NULL if rules.null_first else WIN
    first_couple = True
    while cards:
        bankers, punters = cards.pop(), cards.pop()
        if bankers == backed:
            return rules.face if first_couple else LOSE
        if punters == backed:
            return NULL if rules.null_last and not cards else WIN
        first_couple = False
    raise ValueError("The punter's card is not in the stock")


def _play_pharaon(rules: Pharaon, stock: Sequence[int], backed: int) -> Fraction:
    cards = list(reversed(stock))
    while cards:
        bankers, punters = cards.pop(), cards.pop()
        if bankers == backed:
            return rules.face if punters == backed and cards else LOSE
        if punters == backed:
            return WIN if cards else NULL
    raise ValueError("The punter's card is not in the stock")


def mirror(stock: list[int]) -> list[int]:
    """Swap the two cards of every whole couple. The mirror is as likely as the stock itself."""
    start = len(stock) % 2
    swapped = list(stock)
    swapped[start::2], swapped[start + 1 :: 2] = stock[start + 1 :: 2], stock[start::2]
    return swapped


def play_opening(rules: BankingGame, n: int, k: int, opening: int) -> Fraction:
    """The mean loss on a stock with this opening and on its mirror.

    An opening is twice the place of the punter's first card, from 0, plus 1 if another follows it.
    """
    first, followed = divmod(opening, 2)
    second = first + (1 if followed else 2)
    places = {first, *range(second, second + k - 1)}
    stock = [int(place in places) for place in range(n)]
    return (play(rules, stock, 1) + play(rules, mirror(stock), 1)) / 2
