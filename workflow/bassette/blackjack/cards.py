"""Cards and shoes. A rank is numbered from 0, the ace, to 9, the tens."""

import re
from collections.abc import Iterable, Sequence
from operator import mul

from bassette.errors import InputError, quoted
from bassette.support.exact import check_whole

NAMES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "T")
ACE, TEN = 0, 9
RANKS = range(10)
DECK = (4,) * 9 + (16,)
MAX_OF_A_RANK = 100_000

Shoe = tuple[int, ...]
Card = str | int
_RANK_NAMED = {name: rank for rank, name in enumerate(NAMES)} | {"1": ACE, "11": ACE}
_RANK_NAMED |= dict.fromkeys(("10", "J", "Q", "K"), TEN)


def rank_of(card: Card) -> int:
    """From A, 2 to 9, T, J, Q or K, or from the card's value."""
    name = str(card).strip().upper()
    if name not in _RANK_NAMED:
        raise InputError(f"{quoted(card)} is not a card: use A, 2 to 9, or T.")
    return _RANK_NAMED[name]


def _items(listed: str | Iterable[Card]) -> list[Card]:
    return (
        [*re.split(r"\s*[,;]\s*|\s+", listed.strip())] if isinstance(listed, str) else list(listed)
    )


def ranks_of(cards: str | Iterable[Card]) -> list[int]:
    return [rank_of(card) for card in _items(cards)]


def full_shoe(decks: int) -> Shoe:
    return tuple(decks * count for count in DECK)


def read_shoe(counts: str | Iterable[int]) -> Shoe:
    """Ten counts, from aces to tens."""
    items = _items(counts)
    if len(items) != len(NAMES):
        raise InputError(f"A shoe needs ten counts, for {','.join(NAMES)}, not {len(items)}.")
    shoe = [int(item) if re.fullmatch(r"[-+]?\d{1,12}", str(item)) else item for item in items]
    for name, count in zip(NAMES, shoe, strict=True):
        check_whole(count, f"The shoe's count of {name}", 0, MAX_OF_A_RANK)
    if sum(map(int, shoe)) < 4:
        raise InputError("A shoe needs at least four cards to deal a round.")
    return tuple(map(int, shoe))


def without(shoe: Sequence[int], *ranks: int) -> Shoe:
    left = list(shoe)
    for rank in ranks:
        left[rank] -= 1
    return tuple(left)


def pips(counts: Sequence[int]) -> int:
    """The total with every ace as one."""
    return sum(map(mul, range(1, 11), counts))


def best_total(hard: int, has_ace: bool) -> int:
    return hard + 10 if has_ace and hard <= 11 else hard
