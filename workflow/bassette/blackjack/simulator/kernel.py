"""The inner loop: whole shoes of whole rounds. It hands the usual rounds to `quick_rounds`.

It is one long function because its state has to stay in registers. Indices are made unsigned to
spare Numba's test for negative ones.
"""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, DECK, TEN
from bassette.blackjack.rules import MAX_DECKS
from bassette.blackjack.simulator.playbook import Playbook
from bassette.blackjack.simulator.quick_rounds import LOOK_AHEAD, play_quickly
from bassette.blackjack.simulator.states import (
    AFTER_SPLIT,
    BASIC,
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
from bassette.support.kernels import Kernel, helper, inlined, rarely_called
from bassette.support.streams import below, random_word

Integers = NDArray[np.int64]

# The rows of the scratch space: each seat's two cards, and the counter's finished hands; the tally at
# each place in the shoe; and the place where each of the last shoe's rounds started.
_FIRST, _SECOND, _TOTAL, _STAKE, _TALLIES, STARTS = range(6)
SCRATCH_SHAPE = (6, MAX_DECKS * sum(DECK) + 1)


@inlined
def _shuffle_in(cards: Bytes, place: int, size: int, word: np.uint64) -> int:
    """One step of Fisher and Yates's shuffle."""
    here, other = uint64(place), uint64(place + below(word, size - place))
    card = cards[other]
    cards[other] = cards[here]
    cards[here] = card
    return card


@helper
def _card_at(
    cards: Bytes, place: int, ready: int, start: int, key: np.uint64, clock: int
) -> np.int64:
    """The first `ready` cards are already shuffled, and the rest are shuffled as they are drawn."""
    if place < ready:
        return np.int64(cards[uint64(place)])
    return _late_card(cards, place, start, key, clock)


@rarely_called
def _late_card(cards: Bytes, place: int, start: int, key: np.uint64, clock: int) -> np.int64:
    """Past the shoe's end come the cards from before this round's `start`, shuffled again. Past
    those the round is void, and tens merely bring it to an end.
    """
    size, word = len(cards), random_word(key, uint64(clock + place))
    if place >= size:
        place, size = place - size, start
    return np.int64(_shuffle_in(cards, place, size, word)) if place < size else np.int64(TEN)


@helper
def _with(state: int, card: int) -> int:
    return (state + card + 1) | (HAS_ACE * (card == ACE))


@helper
def _action(actions: Bytes, count: int, up: int, situation: int, state: int) -> int:
    """The table is flat so that its strides are constants."""
    return actions[uint64(((np.int64(count) * 10 + up) * 3 + situation) * 2 * HAS_ACE + state)]


@helper
def _is_natural(first: int, second: int) -> bool:
    return (first + second == TEN) & (first * second == 0)


@Kernel
def play_rounds(
    book: Playbook,
    cards: Bytes,
    stacked: bool,
    key: np.uint64,
    clock: int,
    rounds: int,
    scratch: Integers,
    by_count: Integers,
    by_shoe: Integers,
) -> None:
    """Adds to `by_count` the rounds, chips won on a unit bet, and their squares; and to `by_shoe`
    the shoes and the sums of won², won × rounds and rounds². `stacked` cards aren't shuffled.
    """
    size, steps, chips, totals = len(cards), book.tally_steps, book.chips, book.totals
    ready = size if stacked else book.cut // 2 * 2
    tallies, starts = scratch[_TALLIES], scratch[STARTS]
    may_be_quick = book.seats == 1 and ready > book.burn and len(book.quick.moves) > 0
    while rounds > 0:
        for couple in range(0 if stacked else ready // 2):
            word = random_word(key, uint64(clock + 2 * couple))
            _shuffle_in(cards, 2 * couple, size, word)
            _shuffle_in(cards, 2 * couple + 1, size, word >> uint64(32))
        for place in range(book.burn):
            _card_at(cards, place, ready, 0, key, clock)
        place, tally, shoe_rounds, shoe_won = book.burn, book.fresh_tally, 0, 0
        if may_be_quick:
            for seen in range(place, min(ready + LOOK_AHEAD, size)):
                tallies[uint64(seen)] = tally
                tally += steps[cards[uint64(seen)]]
            tally = book.fresh_tally

        while shoe_rounds < rounds and (place < book.cut or shoe_rounds == 0):
            if may_be_quick:
                to_play = starts[shoe_rounds : min(rounds, size)]
                place, played, won = play_quickly(
                    book, cards, tallies, place, ready, to_play, by_count
                )
                shoe_rounds, shoe_won = shoe_rounds + played, shoe_won + won
                if played:
                    if shoe_rounds == rounds or place >= book.cut:
                        break
                    tally = tallies[uint64(place)]

            start, betting = place, book.betting_count[uint64(tally)]
            starts[uint64(shoe_rounds)] = start
            first = second = 0
            for seat in range(book.seats):
                first = scratch[_FIRST, uint64(seat)] = _card_at(
                    cards, place, ready, start, key, clock
                )
                tally += steps[uint64(first)]
                place += 1
            up = _card_at(cards, place, ready, start, key, clock)
            tally += steps[uint64(up)]
            place += 1
            for seat in range(book.seats):
                second = scratch[_SECOND, uint64(seat)] = _card_at(
                    cards, place, ready, start, key, clock
                )
                tally += steps[uint64(second)]
                place += 1
            natural = _is_natural(first, second)
            insured = (
                up == ACE and place <= size and book.insures[book.playing_count[uint64(tally)]] != 0
            )
            hole, ended = 0, False
            if book.peeks:
                hole = _card_at(cards, place, ready, start, key, clock)
                place += 1
                ended = _is_natural(up, hole)

            finished, surrendered, anyone_stands = 0, False, False
            for seat in range(0 if ended else book.seats):
                counts = seat == book.seats - 1
                first, second = scratch[_FIRST, uint64(seat)], scratch[_SECOND, uint64(seat)]
                finished, surrendered, hands = 0, False, 1
                if _is_natural(first, second):
                    continue
                while True:
                    count = (
                        book.playing_count[uint64(tally)]
                        if counts and place <= size
                        else np.uint8(BASIC)
                    )
                    state, action = _with(_with(0, first), second), BY_TOTAL
                    if first == second and hands == 1:
                        action = book.pair_actions[count, uint64(up), uint64(first)]
                    elif first == second and hands < book.most_hands[uint64(first)]:
                        action = SPLIT
                    elif hands > 1 and first == ACE:
                        action = STAND
                    if action == BY_TOTAL:
                        situation = FIRST_CARDS if hands == 1 else AFTER_SPLIT
                        action = _action(book.actions, count, up, situation, state)

                    if action == SPLIT:
                        hands += 1
                    elif action == SURRENDER:
                        surrendered = True
                        break
                    else:
                        stake = 1 + (action == DOUBLE)
                        while action != STAND:
                            card = _card_at(cards, place, ready, start, key, clock)
                            tally += steps[uint64(card)]
                            place += 1
                            state = _with(state, card)
                            count = (
                                book.playing_count[uint64(tally)]
                                if counts and place <= size
                                else np.uint8(BASIC)
                            )
                            action = _action(book.actions, count, up, LONGER_HAND, state) * (
                                action == HIT
                            )
                        total = np.int64(totals[uint64(state)])
                        anyone_stands |= bool(total > 0)
                        # Below a busted dealer's 0, since the player busts first.
                        scratch[_TOTAL, uint64(finished)] = total - (total == 0)
                        scratch[_STAKE, uint64(finished)] = stake
                        finished += 1
                        if finished == hands:
                            break
                    second = _card_at(cards, place, ready, start, key, clock)
                    tally += steps[uint64(second)]
                    place += 1

            if not book.peeks:
                hole = _card_at(cards, place, ready, start, key, clock)
                place += 1
            tally += steps[uint64(hole)]
            blackjack = _is_natural(up, hole)
            state = _with(_with(0, up), hole)
            while anyone_stands & (book.dealer_stands[uint64(state)] == 0):
                card = _card_at(cards, place, ready, start, key, clock)
                tally += steps[uint64(card)]
                place += 1
                state = _with(state, card)

            his, won = np.int64(totals[uint64(state)]) + blackjack, 0
            for hand in range(finished):
                total = scratch[_TOTAL, uint64(hand)]
                won += (
                    chips
                    * scratch[_STAKE, uint64(hand)]
                    * (np.int64(total > his) - np.int64(total < his))
                )
            if natural:
                won = 0 if blackjack else book.natural_pays
            elif finished == 0:
                won = -chips // 2 if surrendered and not blackjack else -chips
            if insured:
                won += chips if blackjack else -chips // 2
            if place > size + start:
                won = 0

            by_count[betting, 0] += 1
            by_count[betting, 1] += won
            by_count[betting, 2] += won * won
            shoe_won += won * book.bets[betting]
            shoe_rounds += 1

        clock += max(place, ready)
        rounds -= shoe_rounds
        by_shoe[0] += 1
        by_shoe[1] += shoe_won * shoe_won
        by_shoe[2] += shoe_won * shoe_rounds
        by_shoe[3] += shoe_rounds * shoe_rounds
