"""The dealer's draw, and what a hand that stands gets back from it, for many removals at once.

The chance of one order of some cards doesn't depend on the order. So a standing hand is a multiset
with a count of the orders in which the dealer would really draw it, and busting is the remainder.
A *removal* is the cards that are gone from the shoe when he draws.
"""

import threading
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, RANKS, TEN, best_total
from bassette.blackjack.exact.hands import TOTAL, Floats, Integers
from bassette.blackjack.exact.lanes import at_least, row_reader, write_row
from bassette.support.kernels import Kernel

Cards = tuple[int, ...]
Numbers = NDArray[np.uint32]

LONGEST_DRAW = 12
OUTCOMES = 5  # 17 to 21
# Dividing each hand between the twos and the threes makes the fewest parts.
_LOWEST_HIGH_RANK = 2


def stands(hard: int, has_ace: bool, h17: bool) -> bool:
    """True too when he has bust."""
    total = best_total(hard, has_ace)
    return total > 17 or (total == 17 and not (h17 and hard < 17))


def natural_card(up: int) -> int:
    """The rank that would give him a natural, or -1."""
    return {ACE: TEN, TEN: ACE}.get(up, -1)


def final_hands(up: int, h17: bool) -> Counter[Cards]:
    """The sets of cards that he can draw to the upcard, highest first, with their numbers of orders."""
    finished: Counter[Cards] = Counter()
    drawing: Counter[Cards] = Counter({(): 1})
    while drawing:
        longer: Counter[Cards] = Counter()
        for cards, orders in drawing.items():
            hard, has_ace = up + 1 + sum(cards) + len(cards), ACE in (up, *cards)
            for rank in RANKS:
                done = stands(hard + rank + 1, has_ace or rank == ACE, h17)
                (finished if done else longer)[tuple(sorted((*cards, rank), reverse=True))] += (
                    orders
                )
        drawing = longer
    return finished


def standing_hands(up: int, h17: bool) -> dict[Cards, tuple[int, int]]:
    """The draws that end on 17 to 21, a natural aside, with their orders and their total less 17."""
    standing = {}
    for cards, orders in final_hands(up, h17).items():
        total = best_total(up + 1 + sum(cards) + len(cards), ACE in (up, *cards))
        if total <= 21 and cards != (natural_card(up),):
            standing[cards] = orders, total - 17
    return standing


class Terms(NamedTuple):
    """The chance of each total, as a sum of terms: orders × ways of a high part × ways of a low part.

    A part is some cards, and its ways are those of drawing them in one order. Few parts serve many
    hands. Part 0 has no cards, and every other is an earlier one with one card more.
    """

    parent: Numbers  # by part
    rank: Numbers  # of the card that it adds
    repeat: NDArray[np.float64]  # how many of that rank the parent has
    high: Numbers  # by term
    low: Numbers
    orders: NDArray[np.float64]
    # The terms for a total and a number of cards begin at [total - 17, cards - 1].
    starts: Numbers


def _halves(cards: Cards) -> tuple[Cards, Cards]:
    high = tuple(rank for rank in cards if rank >= _LOWEST_HIGH_RANK)
    return high, cards[len(high) :]


def _parts(hands: Iterable[Cards]) -> list[Cards]:
    """Each after its parent."""
    halves = {half for cards in hands for half in _halves(cards)}
    parts = {half[:length] for half in halves for length in range(len(half) + 1)}
    return sorted(parts, key=lambda part: (len(part), part))


@cache
def terms(up: int, h17: bool) -> Terms:
    standing = standing_hands(up, h17)
    parts = _parts(standing)
    number = {part: position for position, part in enumerate(parts)}
    hands = sorted(standing, key=lambda cards: (standing[cards][1], len(cards), cards))
    high, low = zip(*map(_halves, hands), strict=True)
    longest = max(map(len, hands))
    groups = [standing[cards][1] * longest + len(cards) - 1 for cards in hands]
    firsts = np.arange(OUTCOMES)[:, None] * longest + np.arange(longest + 1)
    return Terms(
        parent=np.array([number[part[:-1]] for part in parts], np.uint32),
        rank=np.array([part[-1] if part else 0 for part in parts], np.uint32),
        repeat=np.array([part[:-1].count(part[-1]) if part else 0 for part in parts], float),
        high=np.array([number[part] for part in high], np.uint32),
        low=np.array([number[part] for part in low], np.uint32),
        orders=np.array([standing[cards][0] for cards in hands], float),
        starts=np.searchsorted(groups, firsts).astype(np.uint32),
    )


# Four AVX2 registers: enough to hide an addition's latency, while the parts stay in the nearest cache.
_WIDTH = 16
_read = row_reader(_WIDTH)

# The rows of the scratch space: the cards left by rank, and in all after so many are drawn; and
# the ways of each part.
_LEFT, _UNSEEN = 0, 10
_WAYS = _UNSEEN + LONGEST_DRAW
_CACHE_LINE = 64

# Payouts have a class for each of the player's totals, from 16 or less to 21.
PAYOUT_CLASS = np.maximum(TOTAL - 16, 0).astype(np.uint8)
UNWANTED = OUTCOMES + 1


_per_thread = threading.local()


def _scratch(rows: int) -> Floats:
    """Aligned to a cache line: vector loads that straddle two run at half speed."""
    if len(getattr(_per_thread, "scratch", ())) < rows:
        memory = np.zeros(rows * _WIDTH + _CACHE_LINE // 8)
        start = -memory.ctypes.data % _CACHE_LINE // 8
        _per_thread.scratch = memory[start : start + rows * _WIDTH].reshape(rows, _WIDTH)
    return _per_thread.scratch


@Kernel
def _sort_removals(
    lowest: NDArray[np.uint8], order: Numbers, places: Numbers, next_place: Integers
) -> int:
    """A counting sort, so that removals which need the same totals share a block.

    Returns how many are wanted. `next_place` is scratch space, by class.
    """
    wanted = 0
    for payout_class in range(UNWANTED):
        next_place[payout_class] = wanted
        for removal in range(len(lowest)):
            wanted += lowest[removal] == payout_class
    for removal in range(len(lowest)):
        payout_class = lowest[removal]
        if payout_class != UNWANTED:
            place = np.uint64(next_place[payout_class])
            order[place], places[removal] = removal, place
            next_place[payout_class] += 1
    return wanted


@Kernel
def _play_dealer(
    shoe: Floats,
    cards: NDArray[np.uint8],
    lowest: NDArray[np.uint8],
    dealer: Terms,
    natural: int,
    scratch: Floats,
    order: Numbers,
    payouts: Floats,
) -> None:
    """Fills `payouts` in the `order` given, a block of removals at a time, one to a lane."""
    longest, ways = dealer.starts.shape[1] - 1, scratch[_WAYS:]
    for lane in range(_WIDTH):
        ways[0, lane] = 1.0
    for start in range(0, len(order), _WIDTH):
        # In the last block the spare lanes hold stale numbers that nobody reads.
        size = min(_WIDTH, len(order) - start)
        for lane in range(size):
            taken = cards[order[start + lane]]
            for rank in range(10):
                scratch[_LEFT + rank, lane] = shoe[rank] - taken[rank]
        unseen = _read(scratch, _LEFT)
        for rank in range(1, 10):
            unseen = unseen + _read(scratch, _LEFT + rank)
        all_ways = _read(ways, 0)
        for drawn in range(longest):
            # A draw longer than the shoe has no ways, and must not make the others' nought too.
            write_row(scratch, _UNSEEN + drawn, at_least(unseen - float(drawn), 1.0))
            all_ways = all_ways * _read(scratch, _UNSEEN + drawn)
        for part in range(1, len(dealer.parent)):
            left = _read(scratch, dealer.rank[part]) - dealer.repeat[part]
            write_row(ways, part, _read(ways, dealer.parent[part]) * left)

        # Start from a win everywhere, and take back the ties once and the losses twice.
        payout = _read(ways, 0) * 2.0
        if natural >= 0:
            payout = payout - _read(scratch, _LEFT + natural) / _read(scratch, _UNSEEN) * 2.0
        # The dealer's totals below the player's all lose alike, and need no chances of their own.
        first = max(int(lowest[order[start]]), 1) - 1
        for outcome in range(OUTCOMES - 1, first - 1, -1):
            # Horner's rule brings every length of draw to one denominator, so one division serves.
            total = all_ways * 0.0
            for drawn in range(longest):
                total = total * _read(scratch, _UNSEEN + drawn)
                for term in range(dealer.starts[outcome, drawn], dealer.starts[outcome, drawn + 1]):
                    both = _read(ways, dealer.high[term]) * _read(ways, dealer.low[term])
                    total = total + both * dealer.orders[term]
            chance = total / all_ways
            write_row(payouts[outcome + 1, start:], 0, payout - chance)
            payout = payout - chance * 2.0
        write_row(payouts[0, start:], 0, payout)


def dealer_payouts(
    shoe: Floats, up: int, h17: bool, cards: NDArray[np.uint8], lowest: NDArray[np.uint8]
) -> tuple[Floats, Numbers]:
    """What a unit comes back as, 2 for a win and 1 for a tie, by class and place; and each removal's
    place in that table.

    `shoe` lacks the upcard `up`, and each row of `cards` is taken from it in turn. A removal's payouts
    are right from its `lowest` PAYOUT_CLASS on, and it has none if that is UNWANTED.
    """
    order, places = np.empty((2, len(cards)), np.uint32)
    wanted = _sort_removals(lowest, order, places, np.empty(UNWANTED, np.int64))
    dealer, payouts = terms(up, h17), np.empty((UNWANTED, wanted + _WIDTH))
    scratch = _scratch(_WAYS + len(dealer.parent))
    _play_dealer(shoe, cards, lowest, dealer, natural_card(up), scratch, order[:wanted], payouts)
    return payouts, places
