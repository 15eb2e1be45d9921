"""Put the house edges of all the subjects' games into one table."""

from fractions import Fraction
from pathlib import Path

from bassette.support import subjects
from bassette.support.store import write_table


def collect(table: Path) -> None:
    """An edge that is known only as a float has no exact column."""
    records = [
        {
            "game": game,
            "edge": str(edge) if isinstance(edge, Fraction) else None,
            "edge_float": float(edge),
        }
        for part in subjects.parts("house_edges")
        for game, edge in part.house_edges().items()
    ]
    write_table(table, records)
