"""The house edge at Bassette and Pharaon, to set beside that of other games."""

from fractions import Fraction

from bassette.games.bassette import D_ALEMBERT, DE_MOIVRE
from bassette.games.pharaon import PHARAON

_GAMES = {"Bassette, face 1/2": DE_MOIVRE, "Bassette, face 2/3": D_ALEMBERT, "Pharaon": PHARAON}


def house_edges() -> dict[str, Fraction]:
    """On a first stake from a fresh pack."""
    return {name: game.loss(game.cards, game.copies) for name, game in _GAMES.items()}
