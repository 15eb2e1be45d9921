"""An audit as a fragment of HTML for a notebook: small, and at home in any theme."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bassette.report.audit.words import methods_in_brief, whose

Record = dict[str, Any]

# A notebook stores its outputs, so this stays small whatever the table's size.
_MOST_WITNESSES = 4
_MOST_ROWS = 30
_MOST_COLUMNS = 12
_MOST_FAULTS = 10
_MOST_REMARKS = 8
_LONGEST_ENTRY = 40
_LONGEST_SENTENCE = 400


def _clipped(text: str, limit: int = _LONGEST_ENTRY) -> str:
    shown = "".join(c if c.isprintable() else "\ufffd" for c in text[:limit])
    return shown if len(text) <= limit else shown + "…"


def _excerpt(wanted: list[int], count: int, most: int) -> list[int | None]:
    """Up to `most` of `count` indices: the wanted ones, then the first. None marks a gap."""
    chosen = sorted(islice(dict.fromkeys([*wanted, *range(min(count, most))]), most))
    shown: list[int | None] = []
    following = 0
    for index in chosen:
        if index > following:
            shown.append(None)
        shown.append(index)
        following = index + 1
    if following < count:
        shown.append(None)
    return shown


def _witness(summary: Record, records: Iterable[Record]) -> Record:
    # An exact value may run to thousands of digits, and isn't shown.
    cells: dict[tuple[int, int], Record] = {
        (r["row_index"], r["column_index"]): r | {"exact": None} for r in records
    }
    labels = {i: cell["row"] for (i, _), cell in cells.items()}
    for (i, _), cell in cells.items():
        if cell["section"] and not cell["row"].lower().startswith(cell["section"]):
            labels[i] = f"{cell['section']} {cell['row']}"
    faults = sorted((c for c in cells.values() if c["rank"]), key=lambda cell: cell["rank"])
    marked = faults + [cell for cell in cells.values() if cell["suspect"]]
    remarks = [finding["text"] for finding in summary["findings"] if not finding["fault"]]
    remarks += summary["rounding"] + summary["notes"]
    alarms = [finding["text"] for finding in summary["findings"] if finding["fault"]]
    return {
        "summary": summary,
        "methods": methods_in_brief(summary),
        "cells": cells,
        "labels": labels,
        "rows": _excerpt([c["row_index"] for c in marked], max(labels, default=-1) + 1, _MOST_ROWS),
        "columns": _excerpt(
            [c["column_index"] for c in marked], len(summary["columns"]), _MOST_COLUMNS
        ),
        "listed": marked[:_MOST_FAULTS],
        "unlisted": len(marked[_MOST_FAULTS:]),
        "suspects": len(marked) - len(faults),
        "alarms": alarms[:_MOST_REMARKS],
        "remarks": remarks[:_MOST_REMARKS],
        "more_remarks": len(remarks[_MOST_REMARKS:]) + len(alarms[_MOST_REMARKS:]),
    }


def notebook_view(
    title: str, witnesses: Iterable[tuple[Record, Iterable[Record]]], count: int
) -> str:
    """`witnesses` yields each one's summary and its cells' records. `count` is how many it has."""
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parents[1] / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"entry": _clipped, "sentence": lambda text: _clipped(text, _LONGEST_SENTENCE)}
    shown = [_witness(*witness) for witness in islice(witnesses, _MOST_WITNESSES)]
    return pages.get_template("notebook.html").render(
        title=title, witnesses=shown, unshown=count - len(shown), whose=whose
    )
