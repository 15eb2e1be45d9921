"""Card-by-card recursion, for shoes that could run out.

An action is offered only if no order of the cards can exhaust the shoe.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from bassette.blackjack.cards import ACE, RANKS, Shoe, best_total, pips, without
from bassette.blackjack.exact.dealer import natural_card, stands
from bassette.blackjack.exact.hands import BUST, DOUBLE, DRAW, HARD, STAND, TOTAL
from bassette.blackjack.rules import Rules

# The chances that the dealer ends on 17 to 21, busts, has a natural, or runs out of cards.
Endings = tuple[float, ...]
_BUSTS, _NATURAL, _RUNS_OUT = 5, 6, 7


class _Turn(NamedTuple):
    """A moment in the play of a split."""

    left: Shoe
    hand: int
    stake: int  # 0 until the hand is finished
    waiting: int
    hands: int


def _certain(ending: int) -> Endings:
    return tuple(float(i == ending) for i in range(_RUNS_OUT + 1))


def _mixed(weighted: list[tuple[float, Endings]]) -> Endings:
    return tuple(
        sum(chance * endings[i] for chance, endings in weighted) for i in range(len(weighted[0][1]))
    )


def _draws(shoe: Shoe) -> list[tuple[int, float, Shoe]]:
    cards = sum(shoe)
    return [(rank, shoe[rank] / cards, without(shoe, rank)) for rank in RANKS if shoe[rank]]


class ShortShoe:
    """Follows the cards one by one, for one upcard. That is slow, but there are few of them."""

    def __init__(self, rules: Rules, up: int) -> None:
        self.rules, self.up = rules, up
        self._dealer = cache(self._dealer_from)

    def _dealer_from(self, shoe: Shoe, hard: int, has_ace: bool) -> Endings:
        if stands(hard, has_ace, self.rules.h17):
            return _certain(min(best_total(hard, has_ace) - 17, _BUSTS))
        if not any(shoe):
            return _certain(_RUNS_OUT)
        natural = natural_card(self.up) if hard == self.up + 1 else -1
        return _mixed(
            [
                (
                    chance,
                    _certain(_NATURAL)
                    if rank == natural
                    else self._dealer(rest, hard + rank + 1, has_ace or rank == ACE),
                )
                for rank, chance, rest in _draws(shoe)
            ]
        )

    def endings(self, shoe: Shoe) -> Endings:
        return self._dealer(shoe, self.up + 1, self.up == ACE)

    def dealer_can_run_out(self, shoe: Shoe) -> bool:
        return self.endings(shoe)[_RUNS_OUT] > 0

    def _settle(self, hand: int, endings: Endings) -> float:
        value = 0.0 if self.rules.hole_card else -endings[_NATURAL]
        if hand == BUST:
            return value - (1 - endings[_NATURAL])
        total = int(TOTAL[hand])
        return (
            value
            + endings[_BUSTS]
            + sum(((total > 17 + i) - (total < 17 + i)) * endings[i] for i in range(5))
        )

    def _after_draw(self, pair: int, policy: Sequence[int], turn: _Turn, rank: int) -> _Turn:
        left, single = without(turn.left, rank), int(DRAW[0, pair])
        if turn.hand == single and rank == pair and turn.hands < self.rules.most_hands(pair):
            return _Turn(left, single, 0, turn.waiting + 1, turn.hands + 1)
        hand = int(DRAW[turn.hand, rank])
        doubled = turn.hand != single and policy[turn.hand] == DOUBLE
        stake = 2 if doubled else int(hand == BUST or policy[hand] == STAND)
        return _Turn(left, hand, stake, turn.waiting, turn.hands)

    def split_can_run_out(self, shoe: Shoe, pair: int, policy: Sequence[int], longest: int) -> bool:
        """`shoe` lacks the upcard and the pair. No hand ends with more than `longest` pips."""
        single, most = int(DRAW[0, pair]), self.rules.most_hands(pair)

        @cache
        def runs_out(turn: _Turn, any_standing: bool) -> bool:
            to_come = turn.waiting + min(most - turn.hands, turn.left[pair])
            in_this_hand = 0 if turn.stake else longest - int(HARD[turn.hand])
            in_the_others = to_come * longest - turn.waiting * (pair + 1)
            if pips(turn.left) > in_this_hand + in_the_others + 15 - self.up:
                return False
            if turn.stake:
                any_standing |= turn.hand != BUST
                if turn.waiting:
                    return runs_out(
                        _Turn(turn.left, single, 0, turn.waiting - 1, turn.hands), any_standing
                    )
                return any_standing and self.dealer_can_run_out(turn.left)
            # The last card is the dealer's.
            return sum(turn.left) < 2 or any(
                runs_out(self._after_draw(pair, policy, turn, rank), any_standing)
                for rank in RANKS
                if turn.left[rank]
            )

        return runs_out(_Turn(shoe, single, 0, 1, 2), False)

    def split(self, shoe: Shoe, pair: int, policy: Sequence[int]) -> float:
        """The value of a split that can't run out."""
        single = int(DRAW[0, pair])

        @cache
        def play(turn: _Turn) -> Endings:
            """The dealer's endings, followed by the value of this hand and those waiting."""
            if not turn.stake:
                draws = _draws(turn.left)
                return _mixed(
                    [(p, play(self._after_draw(pair, policy, turn, rank))) for rank, p, _ in draws]
                )
            following = _Turn(turn.left, single, 0, turn.waiting - 1, turn.hands)
            *endings, later = play(following) if turn.waiting else (*self.endings(turn.left), 0.0)
            return (*endings, later + turn.stake * self._settle(turn.hand, tuple(endings)))

        return play(_Turn(shoe, single, 0, 1, 2))[-1]
