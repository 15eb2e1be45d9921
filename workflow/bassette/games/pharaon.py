"""The rules of Pharaon."""

from dataclasses import dataclass
from fractions import Fraction

from bassette.games.banking import LOSE, NULL, WIN, BankingGame


@dataclass(frozen=True)
class Pharaon(BankingGame):
    """n is the cards in the stock. `face` is the part lost when a couple is both the punter's.

    >>> Pharaon().loss(10, 3)
    Fraction(1, 12)
    """

    face: Fraction = Fraction(1, 2)
    packs: int = 1

    def stocks(self) -> list[int]:
        return list(range(4, self.cards + 1, 2))

    def describe_stocks(self) -> str:
        return f"a stock at Pharaon is an even number of cards from 4 to {self.cards}"

    def forfeit(self, n: int, k: int, place: int, followed: bool) -> Fraction:
        if place % 2 == 0:
            return NULL if place == n else WIN
        in_last_couple = place == n - 1
        return self.face if followed and not in_last_couple else LOSE


PHARAON = Pharaon()
