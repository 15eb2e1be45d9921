"""Imports run one way."""

import pytest

from bassette.project import PACKAGE, code

EXACT_VALUES = [
    "games/demoivre",
    "games/counting",
    *(f"games/blackjack/{m}" for m in ("analysis", "strategy", "upcard")),
]
NEVER_REACHES = {
    "games": ["simulate", "audit", "claims", "report", "steps", "cli", "files", "store"],
    "simulate": [*EXACT_VALUES, "audit", "claims", "report", "steps", "cli", "store"],
    "audit": ["games", "simulate", "claims", "report", "steps", "cli"],
    "claims": ["report", "steps", "cli", "store"],
    "report": ["games", "simulate", "audit", "claims", "steps", "cli"],
    "steps": ["cli"],
    "cli": ["steps"],
}


@pytest.mark.parametrize("layer", NEVER_REACHES)
def test_layer(layer):
    modules = [
        ".".join(p.relative_to(PACKAGE).with_suffix("").parts)
        for p in (PACKAGE / layer).rglob("*.py")
    ]
    barred = tuple(str(PACKAGE / name) for name in NEVER_REACHES[layer])
    assert modules
    assert [path for path in code(*modules) if path.startswith(barred)] == []
