"""What a hand that stands gets back from the dealer, for many removals at once."""

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.exact.dealer import LONGEST_DRAW, OUTCOMES, Terms, natural_card, terms
from bassette.blackjack.exact.hands import COUNTS, TOTAL
from bassette.blackjack.exact.kernels import Floats, Integers
from bassette.blackjack.exact.lanes import row_reader, write_row
from bassette.support.kernels import Kernel

# Four AVX2 registers: enough to hide an addition's latency, while the parts stay in the nearest cache.
_WIDTH = 16
_read = row_reader(_WIDTH)

# The rows of the scratch space: the cards left by rank, and in all after so many are drawn; the
# chance of each total; and the ways of each part.
_LEFT, _UNSEEN = 0, 10
_CHANCE = _UNSEEN + LONGEST_DRAW
_WAYS = _CHANCE + OUTCOMES
_CACHE_LINE = 64

# Payouts have a column for each of the player's totals, from 16 or less to 21.
PAYOUT_COLUMN = np.maximum(TOTAL - 16, 0).astype(np.uint8)
UNWANTED = OUTCOMES + 1
_CARDS_IN_HAND = COUNTS.astype(np.uint8)


def _new_scratch(rows: int) -> Floats:
    """Aligned to a cache line: vector loads that straddle two run at half speed."""
    spare = _CACHE_LINE // 8
    memory = np.zeros(rows * _WIDTH + spare)
    start = -memory.ctypes.data % _CACHE_LINE // 8
    return memory[start : start + rows * _WIDTH].reshape(rows, _WIDTH)


@Kernel
def _play_dealer(
    shoe: Floats,
    cards: NDArray[np.uint8],
    lowest: NDArray[np.uint8],
    dealer: Terms,
    natural: int,
    scratch: Floats,
    order: NDArray[np.int32],
    rows: NDArray[np.int32],
    payouts: Floats,
) -> None:
    # Removals that need the same totals share a block.
    row = 0
    for column in range(UNWANTED):
        for removal in range(len(lowest)):
            if lowest[removal] == column:
                order[row], rows[removal] = removal, row
                row += 1

    longest, ways = dealer.starts.shape[1] - 1, scratch[_WAYS:]
    for lane in range(_WIDTH):
        ways[0, lane] = 1.0
    for start in range(0, len(order), _WIDTH):
        # In the last block the spare lanes hold stale numbers that nobody reads.
        size = min(_WIDTH, len(order) - start)
        for lane in range(size):
            taken = cards[np.uint64(order[start + lane])]
            for rank in range(10):
                scratch[_LEFT + rank, lane] = shoe[rank] - taken[rank]
        unseen = _read(scratch, _LEFT)
        for rank in range(1, 10):
            unseen = unseen + _read(scratch, _LEFT + rank)
        all_ways = _read(ways, 0)
        for drawn in range(longest):
            write_row(scratch, _UNSEEN + drawn, unseen - float(drawn))
            # A draw longer than the shoe has no ways, and must not make the others' nought too.
            for lane in range(_WIDTH):
                scratch[_UNSEEN + drawn, lane] = max(scratch[_UNSEEN + drawn, lane], 1.0)
            all_ways = all_ways * _read(scratch, _UNSEEN + drawn)
        for part in range(1, len(dealer.parent)):
            left = _read(scratch, dealer.rank[part]) - dealer.repeat[part]
            write_row(ways, part, _read(ways, dealer.parent[part]) * left)

        # The dealer's totals below the player's all lose alike, and need no chances of their own.
        first = max(int(lowest[order[start]]), 1) - 1
        for outcome in range(first, OUTCOMES):
            # Horner's rule brings every length of draw to one denominator, so one division serves.
            total = all_ways * 0.0
            for drawn in range(longest):
                total = total * _read(scratch, _UNSEEN + drawn)
                for term in range(dealer.starts[outcome, drawn], dealer.starts[outcome, drawn + 1]):
                    both = _read(ways, dealer.high[term]) * _read(ways, dealer.low[term])
                    total = total + both * dealer.orders[term]
            write_row(scratch, _CHANCE + outcome, total / all_ways)

        for lane in range(size):
            blackjack = scratch[_LEFT + natural, lane] / scratch[_UNSEEN, lane] * (natural >= 0)
            # Start from a win everywhere, and take back the ties once and the losses twice.
            payout = 2 - 2 * blackjack
            for outcome in range(OUTCOMES - 1, first - 1, -1):
                payouts[start + lane, outcome + 1] = payout - scratch[_CHANCE + outcome, lane]
                payout -= 2 * scratch[_CHANCE + outcome, lane]
            payouts[start + lane, 0] = payout


def dealer_payouts(
    shoe: Floats, up: int, h17: bool, cards: NDArray[np.uint8], lowest: NDArray[np.uint8]
) -> tuple[Floats, NDArray[np.int32]]:
    """What a unit comes back as, 2 for a win and 1 for a tie, and each removal's row in that table.

    `shoe` lacks the upcard `up`, and each row of `cards` is taken from it in turn. A removal's row is
    right from its `lowest` PAYOUT_COLUMN on, and it has none if that is UNWANTED.
    """
    dealer, wanted = terms(up, h17), np.count_nonzero(lowest != UNWANTED)
    payouts, rows = np.empty((wanted, UNWANTED)), np.empty(len(cards), np.int32)
    scratch, order = _new_scratch(_WAYS + len(dealer.parent)), np.empty(wanted, np.int32)
    _play_dealer(shoe, cards, lowest, dealer, natural_card(up), scratch, order, rows, payouts)
    return payouts, rows


def unsplit_payouts(shoe: Floats, up: int, h17: bool, hands: Integers) -> Floats:
    """What a unit on each of `hands` comes back as, if it stands."""
    columns, lowest = PAYOUT_COLUMN[hands], np.full(len(TOTAL), UNWANTED, np.uint8)
    lowest[hands] = columns
    payouts, rows = dealer_payouts(shoe, up, h17, _CARDS_IN_HAND, lowest)
    return payouts.take(rows[hands] * UNWANTED + columns)
