"""Rival readings of one passage, and which of them the computation supports."""

from collections.abc import Sequence
from typing import Any

from bassette.claims.record import Record


def witnesses(readings: Sequence[Record]) -> str:
    """Such as "reading A" or "readings A and B"."""
    *others, last = [name for reading in readings for name in reading.items("witnesses")]
    return f"readings {', '.join(others)} and {last}" if others else f"reading {last}"


def weighed(part: str, reading: Record, supported: bool, **evidence: Any) -> dict[str, Any]:
    """An entry of the column `readings`. `part` names the formula or figure that is read."""
    return {"part": part, **reading.fields, "supported": supported, **evidence}
