"""Counting at Bassette, exactly and at the literal dealer's table."""

from fractions import Fraction
from pathlib import Path

from bassette.games.bassette import DE_MOIVRE, Bassette
from bassette.games.counting import beatable_below, expected_losses
from bassette.simulate.punters import play_punters
from bassette.support.store import exact_columns, write_table


def _losses_by_point(rules: Bassette) -> dict[int | None, dict[str, Fraction]]:
    """Under None is the mean over the points of a deal."""
    points = {n: expected_losses(rules, n) for n in rules.stocks()}
    punters = points[rules.cards]
    mean = {
        p: sum(losses[p] for losses in points.values()) / Fraction(len(points)) for p in punters
    }
    return {**dict(points.items()), None: mean}


def exact(faces: list[str], table: Path) -> None:
    records, whole_deal = [], []
    limits = {n: beatable_below(DE_MOIVRE, n) for n in DE_MOIVRE.stocks()}
    for face in faces:
        for n, losses in _losses_by_point(DE_MOIVRE.with_face(Fraction(face))).items():
            record: dict[str, object] = {"face": face, "n": n}
            for name, loss in (losses | {"saving": losses["blind"] - losses["best"]}).items():
                record |= exact_columns(name, loss)
            if n is None:
                whole_deal.append(record)
            else:
                records.append(record | exact_columns("beatable_below", limits[n]))
    write_table(
        table, records, {"whole_deal": whole_deal, "beatable_below": str(max(limits.values()))}
    )


def simulate(face: str, shuffles: int, seed: int, table: Path) -> None:
    rules = DE_MOIVRE.with_face(Fraction(face))
    # The counter carries the table in his head. What he then loses comes from the cards alone.
    preferences = {
        n: [k for _, k in sorted((rules.loss(n, k), k) for k in rules.copies_possible(n))]
        for n in rules.stocks()
    }
    losses, records = _losses_by_point(rules), []
    for (n, punter), result in play_punters(rules, preferences, shuffles, seed).items():
        loss = losses[n][punter]
        record = {"face": str(rules.face), "n": n, "punter": punter} | vars(result)
        records.append(
            record
            | {"z": result.z(loss), "half_width": result.half_width}
            | exact_columns("loss", loss)
        )
    whole_deal = [record for record in records if record["n"] is None]
    write_table(table, (r for r in records if r["n"]), {"seed": seed, "whole_deal": whole_deal})
