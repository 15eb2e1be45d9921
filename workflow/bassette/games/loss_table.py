"""A banking game's losses, in the layout and rounding of De Moivre's table."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from bassette.errors import InputError
from bassette.games.banking import BankingGame

LAST_ROW = 7  # where De Moivre's table stops
IMPOSSIBLE = "***"  # his mark for a state that cannot arise


class Favours(StrEnum):
    BANKER = "banker"
    PUNTER = "punter"
    NEITHER = "neither"


@dataclass(frozen=True)
class Entry:
    n: int
    k: int
    loss: Fraction

    @property
    def favours(self) -> Favours:
        if self.loss == 0:
            return Favours.NEITHER
        return Favours.BANKER if self.loss > 0 else Favours.PUNTER

    @property
    def denominator(self) -> int | None:
        """d, where 1/d of the stake is lost or gained, with its fraction dropped."""
        return 1 // abs(self.loss) if self.loss else None

    @property
    def text(self) -> str:
        if self.favours == Favours.NEITHER:
            return "fair"
        return f"gains {self.denominator}" if self.loss < 0 else str(self.denominator)


@dataclass(frozen=True)
class LossTable:
    game: BankingGame
    columns: range
    rows: dict[int, list[Entry | None]]  # by n, falling. None cannot arise.

    @property
    def entries(self) -> list[Entry]:
        return [entry for row in self.rows.values() for entry in row if entry]

    def favouring(self, side: Favours) -> list[Entry]:
        return [entry for entry in self.entries if entry.favours == side]


def loss_table(game: BankingGame, rows: list[int] | None = None) -> LossTable:
    """Without `rows`, it has those that De Moivre would give.

    >>> from bassette.games.bassette import Bassette
    >>> [entry.text for entry in loss_table(Bassette(Fraction(1, 3))).rows[7]]
    ['21', 'gains 63', 'gains 52', '105']
    """
    if rows is None:
        rows = [n for n in game.stocks() if n >= LAST_ROW]
    columns = range(1, game.copies + 1)
    lines = {}
    for n in sorted(rows, reverse=True):
        if n not in game.stocks():
            raise InputError(f"N = {n} is impossible: {game.describe_stocks()}.")
        possible = game.copies_possible(n)
        lines[n] = [Entry(n, k, game.loss(n, k)) if k in possible else None for k in columns]
    return LossTable(game, columns, lines)
