"""Read decisions.yaml."""

import re
from pathlib import Path
from typing import Any

from bassette.edition.decisions import Action, Decision
from bassette.errors import InputError
from bassette.support.documents import read_yaml, validated

FORMAT_VERSION = 1
_ENTRY = re.compile(r"decisions\.(\d+)(\.?)")


def _counted_from_one(entry: re.Match[str]) -> str:
    return f"decision {int(entry[1]) + 1}{': ' if entry[2] else ''}"


def decisions_in(document: Any, origin: str) -> list[Decision]:
    """`document` is the file as YAML reads it, and `origin` names it in a complaint."""
    if not document:
        return []
    if isinstance(document, dict) and document.get("decisions") == "":
        document = document | {"decisions": []}
    try:
        entries = validated(document, "decisions", origin).get("decisions", [])
    except InputError as error:
        raise InputError(_ENTRY.sub(_counted_from_one, str(error))) from None
    decisions = [Decision(**entry) for entry in entries]
    for number, decision in enumerate(decisions, start=1):
        where = f"{origin}: decision {number} is to {decision.action}"
        if decision.action != Action.KEEP and decision.read is None:
            raise InputError(f"{where}, so it needs `read`, the new text.")
        if decision.action == Action.RETRANSCRIBE and not decision.witness:
            raise InputError(f"{where}, so it needs `witness`, the one that was misread.")
        if decision.action != Action.RETRANSCRIBE and decision.witness:
            raise InputError(f"{where}, which takes no `witness`: give the text as `read`.")
    return decisions


def read_decisions(path: Path | None) -> list[Decision]:
    """None, or a file that isn't there, has none."""
    if path is None or not path.exists():
        return []
    return decisions_in(read_yaml(path), str(path))
