"""What the chapters draw straight from the rules: one deal, and the tables for other faces."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from bassette.games.banking import LOSE, NULL, WIN
from bassette.games.bassette import D_ALEMBERT, DE_MOIVRE, Bassette
from bassette.games.loss_table import IMPOSSIBLE, Entry, LossTable, loss_table

__all__ = ["DE_MOIVRE", "D_ALEMBERT", "IMPOSSIBLE", "face_tables", "in_view_always", "one_deal"]

# The faces that De Moivre and d'Alembert discuss.
_FACES = (Fraction(1, 3), DE_MOIVRE.face, D_ALEMBERT.face)

# The last cards of a pack, from the one in view. The punter backs the queen.
_CARDS = ("9♣", "4♦", "J♠", "7♥", "2♣", "Q♥", "6♠", "8♦")
_BACKED = "Q"


class Outcome(StrEnum):
    """For the punter."""

    NULL = "null"
    FACED = "faced"
    WINS = "wins"
    LOSES = "loses"


@dataclass(frozen=True)
class Place:
    number: int
    card: str
    outcome: Outcome  # if the punter's rank first shows here

    @property
    def is_backed(self) -> bool:
        return self.card.startswith(_BACKED)


@dataclass(frozen=True)
class Deal:
    in_view: str
    places: list[Place]
    entry: Entry  # the table's, for this stock

    @property
    def settled_at(self) -> Place:
        return next(place for place in self.places if place.is_backed)


def one_deal(rules: Bassette = DE_MOIVRE) -> Deal:
    in_view, *covered = _CARDS
    n, k = len(covered), sum(card.startswith(_BACKED) for card in covered)
    outcomes = {
        rules.face: Outcome.FACED,
        NULL: Outcome.NULL,
        WIN: Outcome.WINS,
        LOSE: Outcome.LOSES,
    }
    places = [
        Place(number, card, outcomes[rules.forfeit(n, k, number, followed=False)])
        for number, card in enumerate(covered, start=1)
    ]
    return Deal(in_view, places, Entry(n, k, rules.loss(n, k)))


def face_tables() -> list[LossTable]:
    return [loss_table(DE_MOIVRE.with_face(face)) for face in _FACES]


def in_view_always(table: LossTable) -> list[Entry]:
    """The cases in which every card seen is of the punter's rank, and so the one in view is."""
    game = table.game
    return [one for one in table.entries if 0 < game.cards - one.n == game.copies - one.k]
