"""The exact tables of the banking games."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from bassette.games.banking import BankingGame
from bassette.games.bassette import D_ALEMBERT, DE_MOIVRE
from bassette.games.per_cent import AVERAGED, STAKINGS, conventions, gain, in_money
from bassette.games.pharaon import PHARAON
from bassette.support.store import exact_columns, write_table


def _losses(game: BankingGame) -> Iterator[dict[str, object]]:
    for n, k in game.states():
        yield (
            exact_columns("face", game.face)
            | {"n": n, "k": k}
            | exact_columns("loss", game.loss(n, k))
        )


def bassette(faces: list[str], table: Path) -> None:
    write_table(
        table, (row for face in faces for row in _losses(DE_MOIVRE.with_face(Fraction(face))))
    )


def pharaon(table: Path) -> None:
    write_table(table, _losses(PHARAON))


def fair_faces(table: Path) -> None:
    records = []
    for n, k in DE_MOIVRE.states():
        unfaced, slope = DE_MOIVRE.loss_line(n, k)
        records.append(
            {"n": n, "k": k}
            | exact_columns("loss_at_0", unfaced)
            | exact_columns("loss_at_1", unfaced + slope)
            | exact_columns("fair_face", DE_MOIVRE.fair_face(n, k))
            | exact_columns("de_moivre", DE_MOIVRE.loss(n, k))
            | exact_columns("d_alembert", D_ALEMBERT.loss(n, k))
        )
    write_table(table, records)


def gains_per_cent(table: Path) -> None:
    """The banker's, at both games, under every convention."""
    rows = []
    for game, (rules, _) in AVERAGED.items():
        for convention in conventions(game):
            share = gain(rules, convention)
            rows.append(
                {"game": game, **convention._asdict()}
                | exact_columns("per_cent", 100 * share)
                | {"money": in_money(share)}
            )
    write_table(table, rows, about={"stakings": STAKINGS})
