"""Effects of removal at blackjack, and the house edge of every game."""

from pathlib import Path

from bassette.blackjack import casino
from bassette.blackjack.cards import NAMES
from bassette.blackjack.counting.systems import SYSTEMS, betting_correlation
from bassette.blackjack.exact.analysis import Analysis
from bassette.blackjack.exact.strategy import best_chart
from bassette.blackjack.rules import HOLLAND, THORP, Rules
from bassette.games.bassette import D_ALEMBERT, DE_MOIVRE
from bassette.games.pharaon import PHARAON
from bassette.support.store import write_table


def compute(removal: Path, house_edge: Path) -> None:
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
    write_table(removal, records, about)

    banking = {
        "Bassette, face 1/2": DE_MOIVRE,
        "Bassette, face 2/3": D_ALEMBERT,
        "Pharaon": PHARAON,
    }
    blackjack = {
        "blackjack, Thorp's game": THORP,
        "blackjack, six decks": Rules(),
        "blackjack, Holland Casino": HOLLAND,
    }
    exact = {
        name: game.loss(game.cards, game.copies) for name, game in banking.items()
    } | casino.house_edges()
    edges = [
        {"game": name, "edge": str(edge), "edge_float": float(edge)} for name, edge in exact.items()
    ]
    edges += [
        {"game": name, "edge": None, "edge_float": -best_chart(rules).ev}
        for name, rules in blackjack.items()
    ]
    write_table(house_edge, edges)
