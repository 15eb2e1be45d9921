"""A plain player and dealer, to hold the kernel against. It reads charts and never the kernel's tables."""

import math
from fractions import Fraction

from bassette.blackjack.chart import PLAYS, ROW_OF
from bassette.blackjack.player.systems import MAX_COUNT
from blackjack_by_brute_force import total

ROUND = {
    "floor": math.floor,
    "ceiling": math.ceil,
    "truncate": math.trunc,
    "nearest": lambda x: int(math.copysign(math.floor(abs(x) + Fraction(1, 2)), x)),
}


class Table:
    """Cards are their values, with the ace as 1."""

    def __init__(self, setup, strategy, ranks):
        self.setup, self.rules, self.strategy = setup, setup.rules, strategy
        self.shoe, self.seen = [rank + 1 for rank in ranks[setup.burn :]], []

    def draw(self):
        self.seen.append(self.shoe.pop(0))
        return self.seen[-1]

    def count(self):
        system, gone = self.setup.system, len(self.seen)
        count = self.setup.first_count + sum(system.tags[card - 1] for card in self.seen)
        if system.true_count:
            count -= Fraction(gone * system.imbalance, 52)
            count = ROUND[self.setup.rounding](
                system.scale * count * 52 / (self.setup.cards - gone)
            )
        return max(-MAX_COUNT, min(MAX_COUNT, count))

    def decide(self, cards, up, counts, hands):
        chart = self.strategy.charts[self.count() + MAX_COUNT] if counts else self.strategy.basic
        play, two = "N", len(cards) == 2
        if two and cards[0] == cards[1]:
            if hands == 1:
                play = PLAYS[chart.plays[ROW_OF["pair", cards[0] - 1], up - 1]]
            if (play == "P" or hands > 1) and hands < self.rules.most_hands(cards[0] - 1):
                return "split"
        if total(cards) >= 21 or (hands > 1 and cards[0] == 1):
            return "stand"
        if play in "PN":
            kind = "hard" if total(cards) == sum(cards) else "soft"
            play = PLAYS[chart.plays[ROW_OF[kind, total(cards)], up - 1]]
        may_double = self.rules.may_double(sum(cards), 1 in cards) and (
            hands == 1 or self.rules.das
        )
        if play[0] == "D" and two and may_double:
            return "double"
        if play[0] == "R" and two and hands == 1 and self.rules.surrender:
            return "surrender"
        return "hit" if play in ("H", "D", "Rh") else "stand"

    def play_seat(self, cards, up, counts):
        """The finished (total, stake) of each hand, or None for a surrender."""
        waiting, finished = [cards], []
        while waiting:
            cards, stake = waiting.pop(), 1
            while stake == 1:
                if len(cards) == 1:
                    cards.append(self.draw())
                action = self.decide(cards, up, counts, len(finished) + len(waiting) + 1)
                if action == "surrender":
                    return None
                if action == "stand":
                    break
                if action == "split":
                    waiting.append([cards.pop()])
                else:
                    cards.append(self.draw())
                    stake += action == "double"
            finished.append((total(cards), stake))
        return finished

    def play_round(self):
        bet = self.setup.bet(self.count())
        seats = [[self.draw()] for _ in range(self.setup.seats)]
        up = self.draw()
        for cards in seats:
            cards.append(self.draw())
        natural = total(seats[-1]) == 21
        insured = up == 1 and self.strategy.insures[self.count() + MAX_COUNT]
        hole = self.shoe.pop(0) if self.rules.hole_card else None
        results = [[(total(seats[-1]), 1)]]
        if hole is None or total([up, hole]) < 21:
            results = [
                [] if total(c) == 21 else self.play_seat(c, up, c is seats[-1]) for c in seats
            ]
        dealer = [up, hole or self.shoe.pop(0)]
        self.seen.append(dealer[1])
        blackjack = total(dealer) == 21
        if any(points <= 21 for hands in results for points, _ in hands or []):
            while total(dealer) < 17 or (self.rules.h17 and total(dealer) == 17 > sum(dealer)):
                dealer.append(self.draw())
        if natural:
            won = 0 if blackjack else self.rules.payout
        elif results[-1] is None:
            won = -1 if blackjack else Fraction(-1, 2)
        else:
            his = total(dealer) if total(dealer) <= 21 else 0
            won = sum(
                s * (-1 if blackjack or p > 21 else (p > his) - (p < his)) for p, s in results[-1]
            )
        return bet * (won + insured * (1 if blackjack else Fraction(-1, 2)))

    def play_shoe(self):
        won = [self.play_round()]
        while self.setup.cards - len(self.shoe) < self.setup.cut:
            won.append(self.play_round())
        return won
