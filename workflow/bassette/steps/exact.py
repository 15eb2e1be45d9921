"""The exact tables of the banking games."""

from fractions import Fraction
from pathlib import Path

from bassette.games.bassette import DE_MOIVRE
from bassette.store import exact_columns, write_table


def bassette(faces: list[str], loss: Path, fair_face: Path) -> None:
    states = DE_MOIVRE.states()
    games = [DE_MOIVRE.with_face(Fraction(face)) for face in faces]
    write_table(
        loss,
        (
            {"face": str(game.face), "face_float": float(game.face), "n": n, "k": k}
            | exact_columns("loss", game.loss(n, k))
            for game in games
            for n, k in states
        ),
    )
    lines = {state: DE_MOIVRE.loss_line(*state) for state in states}
    write_table(
        fair_face,
        (
            {"n": n, "k": k}
            | exact_columns("loss_at_0", unfaced)
            | exact_columns("loss_at_1", unfaced + slope)
            | exact_columns("fair_face", DE_MOIVRE.fair_face(n, k))
            for (n, k), (unfaced, slope) in lines.items()
        ),
    )
