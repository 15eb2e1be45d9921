"""The banking games by name."""

from fractions import Fraction

from bassette.errors import InputError, quoted
from bassette.games.banking import BankingGame
from bassette.games.bassette import D_ALEMBERT, DE_MOIVRE
from bassette.games.pharaon import PHARAON

GAMES: dict[str, BankingGame] = {"bassette": DE_MOIVRE, "dalembert": D_ALEMBERT, "pharaon": PHARAON}


def game_named(name: str, face: Fraction | None = None) -> BankingGame:
    if name not in GAMES:
        raise InputError(f"There is no game {quoted(name)}: choose one of {', '.join(GAMES)}.")
    return GAMES[name] if face is None else GAMES[name].with_face(face)
