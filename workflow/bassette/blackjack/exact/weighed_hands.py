"""Every hand against one upcard, ready for any chart to be played over it.

As in `splits`, a hand's chance is a number of orders, which depends on the chart alone, times
the chance of one order, which depends on the shoe alone. So the shoe's part is worked out once, with a
split's terms already added up. A hand has a *lane* for each way that it can come about: unsplit, or
from each pair with an unpaired or a paired second card. All lanes are played together.
"""

import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.chart import FIRST_PAIR, row_of_total
from bassette.blackjack.exact.dealer import PAYOUT_CLASS, UNWANTED, dealer_payouts, natural_card
from bassette.blackjack.exact.hands import BUST, DEALT, DRAW, SIZE, SOFT, TOTAL, Floats, Integers
from bassette.blackjack.exact.lanes import row_reader, write_row
from bassette.blackjack.exact.splits import (
    NEVER,
    Removals,
    chance_of,
    chance_of_no_natural,
    removals_under,
    ways_to_draw,
)
from bassette.blackjack.rules import Rules
from bassette.support.kernels import Kernel, inlined

HAND_ROW = np.array(
    [row_of_total(total, soft) or 0 for soft, total in zip(SOFT, TOTAL, strict=True)]
)
# Lane 0 is unsplit, and a pair has 1 + 2 × pair and the next. The rest round up to whole registers.
LANES = 24
_read = row_reader(LANES)
_FIRST_DEALT, _FIRST_LONGER = int(DEALT[0]), int(DEALT[-1]) + 1

# What is added up over a row's longer hands.
STANDING, HITTING, MET, MARKED, MARKED_TWICE = range(5)
_SUMS = 5
# A trace of weight on every short hand, so that a cell which the chart never reaches has a price too.
_TRACE = 1e-30 ** (SIZE[SIZE <= 3] / 3)

_per_thread = threading.local()


class WeighedHands(NamedTuple):
    """By hand and lane, for one order of the cards."""

    chance: Floats  # unsplit only
    playing: Floats  # the chance of the hand, with no natural at the dealer's peek
    returned: Floats  # what comes back on a unit if it stands, times its chance
    trace: Floats  # the orders that give each of the short hands its trace, unsplit


@Kernel
def _weigh_removals(
    shoe: Floats,
    ways: Floats,
    natural: int,
    listed: Removals,
    chance: Floats,
    playing: Floats,
    lowest: NDArray[np.uint8],
) -> None:
    for removal in range(len(listed.cards)):
        chance[removal], size = chance_of(ways, listed.cards, removal)
        naturals = listed.cards[removal, natural]
        playing[removal] = chance[removal] * chance_of_no_natural(shoe, natural, naturals, size)
        if chance[removal] == 0:
            lowest[removal] = UNWANTED


@Kernel
def _add_terms(
    listed: Removals,
    classes: NDArray[np.uint8],
    chance: Floats,
    in_play: Floats,
    payouts: Floats,
    places: NDArray[np.uint32],
    playing: Floats,
    returned: Floats,
) -> None:
    for hand in range(len(classes)):
        for lane in range(LANES):
            playing[hand, lane] = returned[hand, lane] = 0.0
        # The unsplit hand is taken as pair -1, whose one term has the weights 0 and 1.
        start = 0
        for pair in range(-1, 10):
            slots, start = range(start, listed.first_slot[pair + 1]), listed.first_slot[pair + 1]
            if len(slots) == 0 or listed.number[hand, slots.start] == NEVER:
                continue
            for kind in range(pair < 0, 2):
                met = paid = 0.0
                for slot in slots:
                    removal = np.uint32(listed.number[hand, np.uint64(slot)])
                    weight = listed.weights[np.uint64(slot), kind]
                    if chance[removal] != 0:
                        payout = payouts[classes[hand], places[removal]]
                        met += weight * in_play[removal]
                        paid += weight * chance[removal] * payout
                playing[hand, 1 + 2 * pair + kind], returned[hand, 1 + 2 * pair + kind] = met, paid


def weigh_hands(
    shoe: Floats, up: int, rules: Rules, spare: WeighedHands | None = None
) -> WeighedHands:
    """`shoe` lacks the upcard `up`, and its counts need not be whole. A `spare` is overwritten."""
    listed = removals_under(rules)
    chance, in_play = np.empty((2, len(listed.cards)))
    natural, lowest = natural_card(up) if rules.hole_card else -1, listed.lowest.copy()
    _weigh_removals(shoe, ways_to_draw(shoe), natural, listed, chance, in_play, lowest)
    payouts, places = dealer_payouts(shoe, up, rules.h17, listed.cards, lowest)
    playing, returned = (
        (spare.playing, spare.returned) if spare else np.empty((2, len(DRAW), LANES))
    )
    _add_terms(listed, PAYOUT_CLASS, chance, in_play, payouts, places, playing, returned)
    unsplit = np.where(SIZE >= 2, chance[listed.number[:, 0]], 0)
    short = unsplit[: len(_TRACE)]
    return WeighedHands(unsplit, playing, returned, _TRACE / np.where(short > 0, short, np.inf))


@inlined
def _after_a_card(values: Floats, draw: Integers, hand: int, nothing: Floats) -> Floats:
    total = nothing
    for rank in range(10):
        if draw[hand, rank] == BUST:
            break
        total = total + _read(values, draw[hand, rank])
    return total


@Kernel
def _play(
    hands: WeighedHands,
    draw: Integers,
    rows: Integers,
    hits: NDArray[np.bool_],
    hitting_at_first: Floats,
    marks: Floats,
    scratch: Floats,
    first: Floats,
    sums: Floats,
) -> None:
    onward, orders, nothing = scratch[0], scratch[1], _read(sums, 0)
    for hand in range(len(draw) - 1, _FIRST_LONGER - 1, -1):
        if hits[rows[hand]]:
            write_row(onward, hand, _after_a_card(onward, draw, hand, nothing))
        else:
            write_row(onward, hand, _read(hands.returned, hand))
        write_row(orders, hand, nothing)
        if hand < len(hands.trace):
            orders[hand, 0] = hands.trace[hand]

    for hand in range(_FIRST_DEALT, len(draw)):
        hitting = _after_a_card(onward, draw, hand, nothing)
        if hand < _FIRST_LONGER:
            dealt = hand - _FIRST_DEALT
            write_row(first[0], dealt, hitting)
            write_row(first[1], dealt, _after_a_card(hands.returned, draw, hand, nothing))
            reached = _read(hitting_at_first, dealt)
        else:
            reached, row = _read(orders, hand), _SUMS * rows[hand]
            met, standing = reached * _read(hands.playing, hand), _read(hands.returned, hand)
            write_row(sums, row + STANDING, _read(sums, row + STANDING) + reached * standing)
            write_row(sums, row + HITTING, _read(sums, row + HITTING) + reached * hitting)
            write_row(sums, row + MET, _read(sums, row + MET) + met)
            for power in (MARKED, MARKED_TWICE):
                met = met * marks[hand]
                write_row(sums, row + power, _read(sums, row + power) + met)
            if not hits[rows[hand]]:
                continue
        for rank in range(10):
            if draw[hand, rank] == BUST:
                break
            write_row(orders, draw[hand, rank], _read(orders, draw[hand, rank]) + reached)


def play_longer_hands(
    hands: WeighedHands, hits: NDArray[np.bool_], hitting_at_first: Floats, marks: Floats
) -> tuple[Floats, Floats, Floats]:
    """What comes back to each two-card hand and lane if it hits, or takes just one card; and by row
    the sums STANDING to MARKED_TWICE over the longer hands.

    `hits` says by row whether a longer hand hits, and `hitting_at_first` gives the orders in which each
    two-card hand is dealt and then hits. `marks` is any number for each hand.
    """
    if not hasattr(_per_thread, "scratch"):
        # Fresh memory of this size takes longer to map than the hands take to play.
        _per_thread.scratch = np.empty((2, len(DRAW), LANES))
    first, sums = np.empty((2, len(DEALT), LANES)), np.zeros((FIRST_PAIR * _SUMS, LANES))
    _play(hands, DRAW, HAND_ROW, hits, hitting_at_first, marks, _per_thread.scratch, first, sums)
    return first[0], first[1], sums.sum(axis=1).reshape(FIRST_PAIR, _SUMS).T
