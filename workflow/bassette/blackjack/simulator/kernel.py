"""The inner loop: whole shoes of whole rounds.

Any round can be played card by card. The usual one, a lone player's with no split, has a quicker way
with no branch that the processor could guess wrongly. Whether he or the dealer draws is as hard to
guess as a coin, and each wrong guess costs a fifth of a round. So the next cards are all looked at,
and the right number of them is then taken.
"""

from typing import Any

import numpy as np
from numpy import int64, uint64
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, DECK, TEN
from bassette.blackjack.rules import MAX_DECKS
from bassette.blackjack.simulator.playbook import (
    AFTER_SPLIT,
    BASIC,
    BUST,
    BY_TOTAL,
    CARDS_TAKEN,
    DEALERS_END,
    DEALT_STATE,
    DOUBLE,
    END_OF_SUM,
    ENDS,
    FIRST_CARDS,
    HAS_ACE,
    HIT,
    LEFT_BY_PEEK,
    LONGER_HAND,
    MAY_GO_ON,
    MOVES_IN_A_ROW,
    NATURAL,
    NEXT_STATE,
    SPLIT,
    SPLITS,
    STAND,
    SUM_OF_RANK,
    SURRENDER,
    SURRENDERS,
    TAKES,
    TWO_CARDS,
    UNFINISHED,
    Bytes,
    Playbook,
)
from bassette.support.kernels import Kernel, helper, inlined, rarely_called
from bassette.support.streams import below, random_word

Integers = NDArray[np.int64]

# How far past the shuffled cards a round may look. They must be in the shoe.
_LOOK_AHEAD = 8
_MOVES_FOR_AN_UPCARD = (BASIC + 1) * MOVES_IN_A_ROW


@helper
def _at(table: Bytes, index: int) -> Any:
    return int64(table[uint64(index)])


@helper
def _play_quickly(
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
    usable = min(ready, len(cards) - _LOOK_AHEAD)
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
            for seen in range(place, min(ready + _LOOK_AHEAD, size)):
                tallies[uint64(seen)] = tally
                tally += steps[cards[uint64(seen)]]
            tally = book.fresh_tally

        while shoe_rounds < rounds and (place < book.cut or shoe_rounds == 0):
            if may_be_quick:
                to_play = starts[shoe_rounds : min(rounds, size)]
                place, played, won = _play_quickly(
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
