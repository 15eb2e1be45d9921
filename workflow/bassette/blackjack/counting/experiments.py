"""The setups that the pipeline simulates, by name."""

from typing import Any

from bassette.blackjack.player.setup import Setup, make_setup

GRID_DECKS = (1, 2, 6, 8)
GRID_PENETRATIONS = ("0.5", "0.65", "0.8")

GAMES = {"one deck": "thorp", "six decks": "standard"}
_PLAYERS: dict[str, dict[str, Any]] = {
    "flat": {"system": "none"},
    "five-count": {"system": "five-count"},
    "ten-count": {"system": "ten-count"},
    "simple count": {"system": "simple"},
    "hi-lo": {},
    "bets only": {"departures": False},
    "plays only": {"spread": 1},
}


def experiments() -> dict[str, tuple[str, Setup]]:
    """Each one's group and setup."""
    listed = {
        f"{game}, {player}": ("systems", make_setup(preset=preset, **options))
        for game, preset in GAMES.items()
        for player, options in _PLAYERS.items()
    }
    special = {
        # Rounded up, a count of 2 or more is exactly a ratio below 2.
        "one deck, ten-count by ratio": make_setup(
            preset="thorp", system="ten-count", rounding="ceiling"
        ),
        "one deck, simple count, shallow": make_setup(
            preset="thorp", system="simple", penetration="0.3"
        ),
        "six decks, simple count, shallow": make_setup(system="simple", penetration="0.3"),
        "six decks, hi-lo, continuous shuffler": make_setup(csm=True),
        "six decks, flat, continuous shuffler": make_setup(system="none", csm=True),
    }
    listed |= {name: ("special", setup) for name, setup in special.items()}
    for decks in GRID_DECKS:
        for depth in GRID_PENETRATIONS:
            listed[f"hi-lo, decks {decks}, penetration {depth}"] = (
                "grid",
                make_setup(decks=decks, penetration=depth),
            )
    return listed
