"""The usual round, played without a branch that the processor could guess wrongly.

That is a lone player's round, with no split, from cards that are already shuffled. Whether he or the
dealer draws is as hard to guess as a coin, and each wrong guess costs a fifth of a round. So the next
cards are all looked at, and the right number of them is then taken.
"""

from typing import Any

import numpy as np
from numpy import int64, uint64
from numpy.typing import NDArray

from bassette.blackjack.simulator.playbook import Playbook
from bassette.blackjack.simulator.quick_tables import (
    BUST,
    CARDS_TAKEN,
    DEALERS_END,
    DEALT_STATE,
    END_OF_SUM,
    ENDS,
    LEFT_BY_PEEK,
    MAY_GO_ON,
    MOVES_IN_A_ROW,
    NATURAL,
    NEXT_STATE,
    SPLITS,
    SUM_OF_RANK,
    SURRENDERS,
    TAKES,
    TWO_CARDS,
    UNFINISHED,
)
from bassette.blackjack.simulator.states import BASIC, HAS_ACE, Bytes
from bassette.support.kernels import helper

Integers = NDArray[np.int64]

# How far past the shuffled cards a round may look. They must be in the shoe.
LOOK_AHEAD = 8
_MOVES_FOR_AN_UPCARD = (BASIC + 1) * MOVES_IN_A_ROW


@helper
def _at(table: Bytes, index: int) -> Any:
    return int64(table[uint64(index)])


@helper
def play_quickly(
    book: Playbook,
    cards: Bytes,
    tallies: Integers,
    place: int,
    ready: int,
    starts: Integers,
    by_count: Integers,
) -> tuple[int, int, int]:
    """Play from `place` up to the cut or the first unusual round, and note where each one `starts`.

    `tallies[n]` is the tally once all cards before the place n are seen, and the first `ready` cards
    are shuffled. Returns the next place, the rounds played, and the chips won on their bets.
    """
    (moves, small, chips_won), counts = book.quick, book.playing_count
    usable = min(ready, len(cards) - LOOK_AHEAD)
    stop, rounds, total_won = min(book.cut, usable - 3), 0, 0
    while place < stop and rounds < len(starts):
        first, up, second = _at(cards, place), _at(cards, place + 1), _at(cards, place + 2)
        row, count = up * _MOVES_FOR_AN_UPCARD, _at(counts, tallies[uint64(place + 3)])
        bits = _at(moves, row + count * MOVES_IN_A_ROW + 10 * first + second)
        end, hidden, hole = place + 3, 0, 0
        if book.peeks:
            hole = _at(cards, end)
            bits &= _at(small, LEFT_BY_PEEK + 10 * up + hole)
            end, hidden = end + 1, book.tally_steps[uint64(hole)]
        if bits & SPLITS:
            break

        # The player's first two draws are worked out whether he takes them or not.
        hand = _at(small, SUM_OF_RANK + first) + _at(small, SUM_OF_RANK + second)
        one = _at(small, SUM_OF_RANK + _at(cards, end))
        two = _at(small, SUM_OF_RANK + _at(cards, end + 1))
        row += TWO_CARDS
        count = _at(counts, tallies[uint64(end + 1)] - hidden)
        takes_two = (bits // MAY_GO_ON) & _at(moves, row + count * MOVES_IN_A_ROW + hand + one)
        count = _at(counts, tallies[uint64(end + 2)] - hidden)
        goes_on = takes_two & _at(moves, row + count * MOVES_IN_A_ROW + hand + one + two)
        hand += one * (bits & TAKES) + two * takes_two
        end += (bits & TAKES) + takes_two
        while goes_on and end <= usable:
            # One ace is as good as many, and keeps the sum within the table.
            hand = (
                hand % HAS_ACE
                + HAS_ACE * (hand >= HAS_ACE)
                + _at(small, SUM_OF_RANK + _at(cards, end))
            )
            end += 1
            count = _at(counts, tallies[uint64(end)] - hidden)
            goes_on = _at(moves, row + count * MOVES_IN_A_ROW + hand)
        if not book.peeks:
            hole, end = _at(cards, end), end + 1

        # The dealer's come two at a time. If nobody stands, all that matters is his natural.
        mine, state = _at(small, END_OF_SUM + hand), _at(small, DEALT_STATE + 10 * up + hole)
        draws = -(int64(mine != BUST) & int64(bits & (SURRENDERS | NATURAL) == 0))
        while True:
            case = state * TWO_CARDS + 10 * _at(cards, end) + _at(cards, end + 1)
            his, state = _at(small, DEALERS_END + case), _at(small, NEXT_STATE + case)
            end += draws & _at(small, CARDS_TAKEN + case)
            if (draws & his) != UNFINISHED or end > usable:
                break
        if end > usable:
            break

        won = chips_won[uint64((bits * ENDS + mine) * ENDS + his)]
        betting = book.betting_count[uint64(tallies[uint64(place)])]
        by_count[betting, 0] += 1
        by_count[betting, 1] += won
        by_count[betting, 2] += won * won
        total_won += won * book.bets[betting]
        starts[uint64(rounds)], place = place, end
        rounds += 1
    return place, rounds, total_won
