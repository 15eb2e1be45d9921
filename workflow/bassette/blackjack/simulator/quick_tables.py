"""The playbook again, as tables that settle a usual round in a dozen look-ups."""

from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, RANKS, TEN
from bassette.blackjack.simulator.states import (
    BY_TOTAL,
    DOUBLE,
    FIRST_CARDS,
    HAS_ACE,
    HIT,
    LONGER_HAND,
    SPLIT,
    SURRENDER,
    Bytes,
)

if TYPE_CHECKING:
    from bassette.blackjack.simulator.playbook import Playbook

# What the first two cards lead to, as bits. One who takes a card and may not go on has doubled.
TAKES, MAY_GO_ON, SURRENDERS, NATURAL, INSURES, SPLITS = (1 << bit for bit in range(6))
_BITS_OF = {HIT: TAKES | MAY_GO_ON, DOUBLE: TAKES, SURRENDER: SURRENDERS, SPLIT: SPLITS}
# A hand's end. 17 to 21 are 2 to 6. The player's 1 is any less, and the dealer's is a natural.
BUST, UNDER_17, BLACKJACK, UNFINISHED, ENDS = 0, 1, 1, 7, 8

# Two cards are 10 × the first + the second. A hand's *sum* has HAS_ACE for each of its aces.
TWO_CARDS, MOVES_IN_A_ROW = 100, 256
_SUMS = MOVES_IN_A_ROW - TWO_CARDS

# The dealer's tables go by his state and two more cards. A natural has a state of its own, which no
# other hand has.
_NATURAL_STATE, _DEALER_CASES = HAS_ACE, 2 * HAS_ACE * TWO_CARDS
# Where each of the small tables starts. They share one array, and so one register.
SUM_OF_RANK = 0
END_OF_SUM = SUM_OF_RANK + len(RANKS)
DEALT_STATE = END_OF_SUM + _SUMS  # by upcard and hole card
LEFT_BY_PEEK = DEALT_STATE + TWO_CARDS  # likewise: the bits that survive it
NEXT_STATE = LEFT_BY_PEEK + TWO_CARDS
CARDS_TAKEN = NEXT_STATE + _DEALER_CASES
DEALERS_END = CARDS_TAKEN + _DEALER_CASES


class QuickTables(NamedTuple):
    # By upcard, count, and then two cards for their bits, or TWO_CARDS + a sum for whether it hits.
    moves: Bytes
    small: Bytes
    chips_won: NDArray[np.int64]  # by bits, the player's end and the dealer's


NO_TABLES = QuickTables(np.zeros(0, np.uint8), np.zeros(0, np.uint8), np.zeros(0, np.int64))

_RANK_SUMS = np.array([rank + 1 + HAS_ACE * (rank == ACE) for rank in RANKS])
_FIRST, _SECOND = np.divmod(np.arange(TWO_CARDS), len(RANKS))
_IS_NATURAL = (_FIRST + _SECOND == TEN) & (_FIRST * _SECOND == 0)


def _state(sums: NDArray[np.int64]) -> NDArray[np.int64]:
    return sums % HAS_ACE + HAS_ACE * (sums >= HAS_ACE)


_DEALT = _state(_RANK_SUMS[_FIRST] + _RANK_SUMS[_SECOND])


def _moves(book: "Playbook") -> Bytes:
    actions = book.actions.reshape(len(book.insures), len(RANKS), -1, 2 * HAS_ACE)
    first, as_pair = actions[:, :, FIRST_CARDS, _DEALT], book.pair_actions[:, :, _FIRST]
    first = np.where((_FIRST == _SECOND) & (as_pair != BY_TOTAL), as_pair, first)
    bits = np.array([_BITS_OF.get(action, 0) for action in range(BY_TOTAL)])[first]
    bits[..., _IS_NATURAL] = NATURAL
    bits[book.insures != 0, ACE] |= INSURES
    hits = actions[:, :, LONGER_HAND, _state(np.arange(_SUMS))] == HIT
    return np.concatenate([bits, hits], axis=2).swapaxes(0, 1).astype(np.uint8).ravel()


def _small(book: "Playbook") -> Bytes:
    totals = book.totals.astype(np.int64)
    ends, stands = (
        np.where(totals > 0, np.maximum(totals - 15, UNDER_17), BUST),
        book.dealer_stands != 0,
    )
    stands[_NATURAL_STATE] = True
    state, taken = np.repeat(np.arange(2 * HAS_ACE), TWO_CARDS), np.zeros(_DEALER_CASES, np.int64)
    for cards in (_FIRST, _SECOND):
        draws = ~stands[state]
        state = _state(state + draws * np.tile(_RANK_SUMS[cards], 2 * HAS_ACE))
        taken += draws
    his_end = np.where(
        state == _NATURAL_STATE, BLACKJACK, np.where(stands, ends, UNFINISHED)[state]
    )
    tables = (
        _RANK_SUMS,
        ends[_state(np.arange(_SUMS))],
        np.where(_IS_NATURAL, _NATURAL_STATE, _DEALT),
        np.where(_IS_NATURAL & book.peeks, NATURAL | INSURES, 0xFF),
        state,
        taken,
        his_end,
    )
    return np.concatenate(tables).astype(np.uint8)


def _chips_won(book: "Playbook", bits: int, mine: int, his: int) -> int:
    chips, blackjack = book.chips, his == BLACKJACK
    stake = 2 * chips if bits & (TAKES | MAY_GO_ON) == TAKES else chips
    if bits & NATURAL:
        won = 0 if blackjack else book.natural_pays
    elif blackjack:
        won = -stake
    elif bits & SURRENDERS:
        won = -chips // 2
    elif mine == BUST or mine < his:
        won = -stake
    else:
        won = stake if mine > his else 0
    if bits & INSURES:
        won += chips if blackjack else -chips // 2
    return won


def quick_tables(book: "Playbook") -> QuickTables:
    cases = product(range(SPLITS), range(ENDS), range(ENDS))
    return QuickTables(_moves(book), _small(book), np.array([_chips_won(book, *c) for c in cases]))
