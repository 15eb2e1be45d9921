"""Blackjack in fractions, card by card as it is dealt: a real hole card, and every split hand in turn.

It shares nothing with the engine. A card is its value, and None is an action that could run out.
"""

from fractions import Fraction as F
from functools import cache


def total(cards):
    return sum(cards) + 10 * (1 in cards and sum(cards) <= 11)


def draws(shoe):
    for rank, count in enumerate(shoe):
        if count:
            yield rank + 1, F(count, sum(shoe)), (*shoe[:rank], count - 1, *shoe[rank + 1 :])


def mean(branches):
    branches = list(branches)
    if not branches or any(value is None for _, value in branches):
        return None
    return sum(chance * value for chance, value in branches)


def plus(cards, card):
    return tuple(sorted((*cards, card)))


class Game:
    """A world is (chance, hole card, cards left): what may be so, for all that the player has seen."""

    def __init__(self, rules):
        self.rules = rules
        self.dealer, self.options, self.split = map(cache, (self.dealer, self.options, self.split))

    def dealer(self, shoe, cards, hands):
        """`hands` are the player's finished (total, stake)."""
        if total(cards) == 21 and len(cards) == 2:
            return -sum(stake for _, stake in hands)
        soft_17 = total(cards) == 17 and sum(cards) == 7
        if any(t <= 21 for t, _ in hands) and (total(cards) < 17 or (soft_17 and self.rules.h17)):
            return mean((p, self.dealer(rest, plus(cards, c), hands)) for c, p, rest in draws(shoe))
        his = total(cards) if total(cards) <= 21 else 0
        return sum(stake * (-1 if t > 21 else (t > his) - (t < his)) for t, stake in hands)

    def worlds(self, unseen, up):
        kept = [
            (p, c, rest)
            for c, p, rest in draws(unseen)
            if not self.rules.hole_card or total((up, c)) < 21
        ]
        return [(p / sum(world[0] for world in kept), hole, rest) for p, hole, rest in kept]

    def settle(self, unseen, up, hands):
        return mean(
            (p, self.dealer(rest, plus((up,), hole), hands))
            for p, hole, rest in self.worlds(unseen, up)
        )

    def draw(self, unseen, up, then):
        branches = []
        for p, hole, rest in self.worlds(unseen, up):
            restored = (
                tuple(n + (r + 1 == hole) for r, n in enumerate(left)) for _, _, left in draws(rest)
            )
            outcomes = zip(draws(rest), restored, strict=True)
            branches.append((p, mean((q, then(card, left)) for (card, q, _), left in outcomes)))
        return mean(branches)

    def options(self, unseen, up, cards):
        def stand(cards, left, stake=1):
            return self.settle(left, up, ((total(cards), stake),))

        def go_on(card, left):
            more = plus(cards, card)
            if sum(more) > 21:
                return -1
            after = self.options(left, up, more)
            return max((after[a] for a in ("stand", "hit") if a in after), default=None)

        found = {"stand": stand(cards, unseen), "hit": self.draw(unseen, up, go_on)}
        limits = {"any": range(22), "9-11": range(9, 12), "10-11": range(10, 12)}
        if len(cards) == 2 and total(cards) in limits[self.rules.double]:
            found["double"] = self.draw(unseen, up, lambda c, left: stand(plus(cards, c), left, 2))
        return {action: value for action, value in found.items() if value is not None}

    def split(self, full, unseen, up, pair, cards, waiting, done):
        """`full` lacks only the upcard, and gives the unsplit play of each hand."""

        def finish(cards, left, stake=1):
            hands = tuple(sorted((*done, (total(cards), stake))))
            return (
                self.split(full, left, up, pair, (pair,), waiting - 1, hands)
                if waiting
                else self.settle(left, up, hands)
            )

        def take(card, left):
            most = self.rules.max_hands if pair > 1 or self.rules.resplit_aces else 2
            if cards == (card,) and len(done) + waiting + 1 < most:
                return self.split(full, left, up, pair, cards, waiting + 1, done)
            return self.split(full, left, up, pair, plus(cards, card), waiting, done)

        if len(cards) == 1:
            return self.draw(unseen, up, take)
        if pair == 1 or sum(cards) > 21 or cards == (1, 10):
            return finish(cards, unseen)
        options = dict(
            self.options(tuple(n - cards.count(r + 1) for r, n in enumerate(full)), up, cards)
        )
        if not self.rules.das:
            options.pop("double", None)
        action = max(options, key=options.get, default="hit")
        if action == "double":
            return self.draw(unseen, up, lambda c, left: finish(plus(cards, c), left, 2))
        return finish(cards, unseen) if action == "stand" else self.draw(unseen, up, take)

    def opening(self, full, unseen, up, cards):
        natural = sum(p for c, p, _ in draws(unseen) if total((up, c)) == 21)
        if total(cards) == 21:
            return self.rules.payout * (1 - natural)
        peeked = natural if self.rules.hole_card else 0
        if peeked == 1:
            return -1
        values = list(self.options(unseen, up, cards).values())
        if cards[0] == cards[1]:
            values.append(self.split(full, unseen, up, cards[0], cards[:1], 1, ()))
        if self.rules.surrender:
            values.append(-(1 + natural - peeked) / F(2))
        return -peeked + (1 - peeked) * max(value for value in values if value is not None)

    def value(self, shoe):
        return sum(
            p * q * r * self.opening(full, unseen, up, plus((first,), second))
            for up, p, full in draws(shoe)
            for first, q, rest in draws(full)
            for second, r, unseen in draws(rest)
        )
