"""What taking out one card does to the player, beside three systems' tags."""

from pathlib import Path

from bassette.blackjack.cards import NAMES
from bassette.blackjack.exact.analysis import Analysis
from bassette.blackjack.player.systems import SYSTEMS, betting_correlation
from bassette.blackjack.rules import THORP
from bassette.support.store import write_table


def compute(table: Path) -> None:
    analysis = Analysis(THORP)
    effects = analysis.effects_of_removal()
    systems = {name: SYSTEMS[name] for name in ("hi-lo", "ten-count", "five-count")}
    about = {
        "rules": THORP.describe(),
        "correlations": {
            name: betting_correlation(s.tags, [*effects.values()]) for name, s in systems.items()
        },
    }
    records = [
        {"card": card, "effect": effects[card], "ev_as_upcard": analysis.ev_by_upcard[card]}
        | {name.replace("-", "_"): system.tags[rank] for name, system in systems.items()}
        for rank, card in enumerate(NAMES)
    ]
    write_table(table, records, about)
