"""A setup and its charts, flattened into the look-up tables that the kernel plays from."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import DECK, RANKS, best_total
from bassette.blackjack.chart import DS, FIRST_PAIR, PLAYS, RH, ROW_OF, RS, Chart, D, H, N, P
from bassette.blackjack.counting.counts import rounded_count
from bassette.blackjack.counting.setup import COUNTS, MAX_COUNT, Setup
from bassette.blackjack.rules import Rules
from bassette.blackjack.simulator.quick_tables import NO_TABLES, QuickTables, quick_tables
from bassette.blackjack.simulator.states import (
    AFTER_SPLIT,
    BY_TOTAL,
    DOUBLE,
    FIRST_CARDS,
    HAS_ACE,
    HIT,
    LONGER_HAND,
    SPLIT,
    STAND,
    SURRENDER,
    Bytes,
)


@dataclass(frozen=True)
class Strategy:
    basic: Chart
    charts: Sequence[Chart]  # one for each of COUNTS
    insures: Sequence[bool]

    @classmethod
    def fixed(cls, chart: Chart) -> "Strategy":
        return cls(chart, [chart] * len(COUNTS), [False] * len(COUNTS))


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
        row = ROW_OF.get(("soft" if total != hard else "hard", total))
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
    counts = (rounded_count(setup, seen, running) + MAX_COUNT).astype(np.uint8).ravel()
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
    return book._replace(quick=quick_tables(book))
