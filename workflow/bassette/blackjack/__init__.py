"""Blackjack for Python callers, and the files that they bring: charts and shoes.

The engine needs Numba, which is slow to import, so each name is fetched on first use.
"""

from bassette.support.lazy import lazy_exports

_HOMES = {
    "HOLLAND": "bassette.blackjack.rules",
    "THORP": "bassette.blackjack.rules",
    "Analysis": "bassette.blackjack.exact.analysis",
    "Chart": "bassette.blackjack.chart",
    "Departure": "bassette.blackjack.chart",
    "Indices": "bassette.blackjack.counting.indices",
    "Rules": "bassette.blackjack.rules",
    "Setup": "bassette.blackjack.player.setup",
    "Summary": "bassette.blackjack.simulator.summary",
    "best_chart": "bassette.blackjack.exact.strategy",
    "best_departures": "bassette.blackjack.counting.play",
    "ceiling": "bassette.blackjack.counting.perfect_player",
    "chart_to_play": "bassette.blackjack.chart_audit",
    "departures_for": "bassette.blackjack.counting.play",
    "make_setup": "bassette.blackjack.player.setup",
    "price": "bassette.blackjack.exact.strategy",
    "read_chart": "bassette.blackjack.files.charts",
    "read_indices": "bassette.blackjack.files.indices",
    "simulate": "bassette.blackjack.counting.play",
    "strategy_for": "bassette.blackjack.counting.play",
    "worths": "bassette.blackjack.counting.worth",
}

__all__ = list(_HOMES)
__getattr__ = lazy_exports(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
