"""Read decisions.yaml."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from bassette.edition.decisions import Decision
from bassette.edition.records import Action, Part
from bassette.errors import InputError
from bassette.support.documents import read_yaml
from bassette.support.validation import FormatVersion, ReadBy, Settings, validated

FORMAT_VERSION = 1
_ENTRY = re.compile(r"decisions\.(\d+)(\.?)")


@dataclass(frozen=True)
class _DecisionsDocument(Settings):
    format_version: FormatVersion
    # With its last entry deleted, the key has an empty text under it.
    decisions: Annotated[
        tuple[Decision, ...], ReadBy(lambda given: () if given == "" else given)
    ] = ()


def _counted_from_one(entry: re.Match[str]) -> str:
    return f"decision {int(entry[1]) + 1}{': ' if entry[2] else ''}"


def _check_address(decision: Decision, where: str) -> None:
    """A label has no column and a heading no row. One that is given all the same is passed over."""
    for key, lacking in (("row", Part.HEADING), ("column", Part.LABEL)):
        if getattr(decision, key) is None and decision.part != lacking:
            raise InputError(f"{where} needs `{key}`, unless it has `part: {lacking}`.")


def decisions_in(document: object, origin: str) -> list[Decision]:
    """`document` is the file as YAML reads it, and `origin` names it in a complaint."""
    if not document:
        return []
    try:
        decisions = list(validated(document, _DecisionsDocument, origin).decisions)
    except InputError as error:
        raise InputError(_ENTRY.sub(_counted_from_one, str(error))) from None
    for number, decision in enumerate(decisions, start=1):
        where = f"{origin}: decision {number} is to {decision.action}"
        _check_address(decision, f"{origin}: decision {number}")
        if decision.part == Part.RUN:
            if decision.action == Action.RETRANSCRIBE or decision.read is not None:
                raise InputError(f"{where} a run, which takes `keep` or `emend`, and no `read`.")
        elif decision.action != Action.KEEP and decision.read is None:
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
