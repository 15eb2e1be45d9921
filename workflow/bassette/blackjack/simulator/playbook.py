"""A setup and its charts, flattened into the look-up tables that the kernel plays from.

The playbook's own tables serve any round, card by card. Its quick tables are derived from those, and
settle a usual round in a dozen look-ups.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, DECK, RANKS, TEN, best_total
from bassette.blackjack.chart import (
    DS,
    FIRST_PAIR,
    PLAYS,
    RH,
    RS,
    Chart,
    D,
    H,
    N,
    P,
    row_of_total,
)
from bassette.blackjack.player.setup import Setup
from bassette.blackjack.player.systems import COUNTS, MAX_COUNT
from bassette.blackjack.rules import Rules

Bytes = NDArray[np.uint8]

STAND, HIT, DOUBLE, SURRENDER, SPLIT, BY_TOTAL = range(6)
LONGER_HAND, FIRST_CARDS, AFTER_SPLIT = range(3)
# A hand's state is its total with aces as one, plus this if it has an ace.
HAS_ACE = 32
# Tables are indexed by count + MAX_COUNT, with one more place for basic strategy.
BASIC = len(COUNTS)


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


@dataclass(frozen=True)
class Strategy:
    basic: Chart
    charts: Sequence[Chart]  # one for each of COUNTS
    insures: Sequence[bool]


class Playbook(NamedTuple):
    actions: Bytes  # by count, upcard, situation and state
    pair_actions: Bytes  # by count, upcard and rank
    insures: Bytes
    # One number, the tally, holds both the cards unseen and the running count.
    fresh_tally: int
    tally_steps: NDArray[np.int64]  # what seeing each rank adds to it
    betting_count: Bytes  # by tally
    playing_count: Bytes
    bets: NDArray[np.int64]  # by count, in the setup's `bet_parts` of a unit
    totals: Bytes  # by state; 0 when bust
    dealer_stands: Bytes
    most_hands: Bytes  # by rank
    peeks: bool
    seats: int
    burn: int
    cut: int
    chips: int  # in a unit, so that every payment is a whole number
    natural_pays: int
    quick: QuickTables = NO_TABLES  # without them every round is played card by card


def chips_in_a_unit(rules: Rules) -> int:
    return lcm(2, rules.payout.denominator)


def _resolved(plays: NDArray[np.int64], may_double: bool, may_surrender: bool) -> NDArray[np.int64]:
    actions = np.full(len(PLAYS), STAND)
    actions[[H, D, RH]] = HIT
    if may_double:
        actions[[D, DS]] = DOUBLE
    if may_surrender:
        actions[[RH, RS]] = SURRENDER
    return actions[plays]


def _action_tables(rules: Rules, charts: Sequence[Chart]) -> tuple[Bytes, Bytes]:
    plays = np.stack([chart.plays for chart in charts])
    actions = np.full((len(charts), len(RANKS), 3, 2 * HAS_ACE), STAND, np.uint8)
    for state in range(2 * HAS_ACE):
        has_ace, hard = divmod(state, HAS_ACE)
        total = best_total(hard, bool(has_ace))
        row = row_of_total(total, is_soft=total != hard)
        if row is not None and total < 21:
            may_double = rules.may_double(hard, bool(has_ace))
            actions[:, :, LONGER_HAND, state] = _resolved(plays[:, row], False, False)
            actions[:, :, FIRST_CARDS, state] = _resolved(
                plays[:, row], may_double, rules.surrender
            )
            actions[:, :, AFTER_SPLIT, state] = _resolved(
                plays[:, row], may_double and rules.das, False
            )
    pairs = np.empty((len(charts), len(RANKS), len(RANKS)), np.uint8)
    for rank in RANKS:
        play = plays[:, FIRST_PAIR + rank]
        own = _resolved(play, rules.may_double(2 * rank + 2, rank == 0), rules.surrender)
        pairs[:, :, rank] = np.select(
            [(play == P) & (rules.max_hands > 1), np.isin(play, (P, N))], [SPLIT, BY_TOTAL], own
        )
    return actions.ravel(), pairs


def compile_playbook(setup: Setup, strategy: Strategy) -> Playbook:
    rules, tags = setup.rules, np.array(setup.system.tags)
    weights = tags * DECK * rules.decks
    running = np.arange(weights[weights < 0].sum(), weights[weights > 0].sum() + 1)
    seen = setup.cards - np.arange(setup.cards + 1)[:, None]
    counts = (setup.count.rounded(seen, running) + MAX_COUNT).astype(np.uint8).ravel()
    states = [(state % HAS_ACE, state >= HAS_ACE) for state in range(2 * HAS_ACE)]
    totals = [best_total(*state) for state in states]
    hits = [
        total < 17 or (total == 17 > hard and rules.h17)
        for total, (hard, _) in zip(totals, states, strict=True)
    ]
    chips = chips_in_a_unit(rules)
    book = Playbook(
        *_action_tables(rules, [*strategy.charts, strategy.basic]),
        insures=np.array([*strategy.insures, False], np.uint8),
        fresh_tally=int(setup.cards * len(running) - running[0]),
        tally_steps=tags - len(running),
        betting_count=counts,
        playing_count=counts,
        bets=np.array([int(setup.bet(count) * setup.bet_parts) for count in COUNTS]),
        totals=np.array([total if total <= 21 else 0 for total in totals], np.uint8),
        dealer_stands=np.logical_not(hits).astype(np.uint8),
        most_hands=np.array([rules.most_hands(rank) for rank in RANKS], np.uint8),
        peeks=bool(rules.hole_card),
        seats=int(setup.seats),
        burn=int(setup.burn),
        cut=setup.cut,
        chips=chips,
        natural_pays=int(chips * rules.payout),
    )
    return book._replace(quick=_quick_tables(book))


_RANK_SUMS = np.array([rank + 1 + HAS_ACE * (rank == ACE) for rank in RANKS])
_FIRST, _SECOND = np.divmod(np.arange(TWO_CARDS), len(RANKS))
_IS_NATURAL = (_FIRST + _SECOND == TEN) & (_FIRST * _SECOND == 0)


def _state(sums: NDArray[np.int64]) -> NDArray[np.int64]:
    return sums % HAS_ACE + HAS_ACE * (sums >= HAS_ACE)


_DEALT = _state(_RANK_SUMS[_FIRST] + _RANK_SUMS[_SECOND])


def _moves(book: Playbook) -> Bytes:
    actions = book.actions.reshape(len(book.insures), len(RANKS), -1, 2 * HAS_ACE)
    first, as_pair = actions[:, :, FIRST_CARDS, _DEALT], book.pair_actions[:, :, _FIRST]
    first = np.where((_FIRST == _SECOND) & (as_pair != BY_TOTAL), as_pair, first)
    bits = np.array([_BITS_OF.get(action, 0) for action in range(BY_TOTAL)])[first]
    bits[..., _IS_NATURAL] = NATURAL
    bits[book.insures != 0, ACE] |= INSURES
    hits = actions[:, :, LONGER_HAND, _state(np.arange(_SUMS))] == HIT
    return np.concatenate([bits, hits], axis=2).swapaxes(0, 1).astype(np.uint8).ravel()


def _small(book: Playbook) -> Bytes:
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


def _chips_won(book: Playbook, bits: int, mine: int, his: int) -> int:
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


def _quick_tables(book: Playbook) -> QuickTables:
    cases = product(range(SPLITS), range(ENDS), range(ENDS))
    return QuickTables(_moves(book), _small(book), np.array([_chips_won(book, *c) for c in cases]))
