"""Blackjack for Python callers, and the files that they bring: charts and shoes.

The engine needs Numba, which is slow to import, so each name is fetched on first use.
"""

from bassette.support.lazy import lazy_exports

_HOMES = {
    "HOLLAND": "bassette.games.blackjack.rules",
    "THORP": "bassette.games.blackjack.rules",
    "Analysis": "bassette.games.blackjack.analysis",
    "Chart": "bassette.games.blackjack.chart",
    "Departure": "bassette.games.blackjack.departures",
    "Indices": "bassette.games.blackjack.indices",
    "Rules": "bassette.games.blackjack.rules",
    "Setup": "bassette.games.blackjack.setup",
    "Summary": "bassette.simulate.blackjack.summary",
    "best_chart": "bassette.games.blackjack.strategy",
    "best_departures": "bassette.blackjack.play",
    "ceiling": "bassette.blackjack.perfect_player",
    "chart_to_play": "bassette.blackjack.chart_audit",
    "departures_for": "bassette.blackjack.play",
    "make_setup": "bassette.games.blackjack.setup",
    "price": "bassette.games.blackjack.strategy",
    "read_chart": "bassette.blackjack.chart_files",
    "read_indices": "bassette.blackjack.index_files",
    "simulate": "bassette.blackjack.play",
    "strategy_for": "bassette.blackjack.play",
    "worths": "bassette.games.blackjack.worth",
}

__all__ = list(_HOMES)
__getattr__ = lazy_exports(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
