"""What a player gains who knows every card left, in the games of the counting experiments."""

from dataclasses import asdict, fields
from pathlib import Path

from bassette.blackjack.counting.experiments import GAMES, experiments
from bassette.blackjack.counting.perfect_player import LEAST_SHOES, Ceiling, ceiling
from bassette.blackjack.simulator.summary import Summary
from bassette.support.statistics import Z95
from bassette.support.store import read_records, write_table

_COUNTERS = ("five-count", "ten-count", "hi-lo")
# A shoe of several decks strays less from its effects of removal, so that fewer samples serve.
_FEWER_FOR_A_SHOE = 4


def analyse(shoes: int, seed: int, table: Path) -> None:
    records = []
    for game in GAMES:
        _, setup = experiments()[f"{game}, hi-lo"]
        sample = shoes if setup.rules.decks == 1 else max(shoes // _FEWER_FOR_A_SHOE, LEAST_SHOES)
        top = ceiling(setup, sample, seed)
        widths = {"half_width": Z95 * top.std_error, "flat_half_width": Z95 * top.flat_error}
        records.append({"game": game, "spread": setup.spread} | asdict(top) | widths)
    write_table(table, records, {"seed": seed})


def write_shares(ceilings: Path, summaries: dict[str, Summary], table: Path) -> None:
    """How much of each game's ceiling its counters reach."""
    records = []
    for row in read_records(ceilings):
        top = Ceiling(**{field.name: row[field.name] for field in fields(Ceiling)})
        for system in _COUNTERS:
            reached = top.reached_by(summaries[f"{row['game']}, {system}"])
            widths = {
                "half_width": Z95 * (reached["std_error"] or 0),
                "share_half_width": Z95 * (reached["share_error"] or 0),
            }
            records.append({"game": row["game"], "system": system} | reached | widths)
    write_table(table, records)
