"""An audit as plain records, one for each cell, ready for a table."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Context
from fractions import Fraction
from functools import cached_property
from typing import Any

from bassette.audit.method.rounding import round_to, steps_above
from bassette.audit.result import Audit, Method
from bassette.table.cells import Cell, Value
from bassette.table.findings import first_few
from bassette.table.sightings import Sighting
from bassette.table.terms import Rounding, Status

COLUMNS = {
    "witness": str,
    "row": str,
    "column": str,
    "printed": str,
    "exact": str,
    "rule": str,
    "expected": str,
    "nearest": str,
    "residual": float,
    "status": str,
    "diagnosis": str,
    "note": str,
    "exact_float": float,
    "printed_float": float,
    "unit": float,
    "step": float,
    "row_index": int,
    "column_index": int,
    "row_argument": str,
    "column_argument": str,
    "rank": int,
    "suspect": bool,
    "tells_rules_apart": bool,
    "exact_half": bool,
    "section": str,
    "best_action": str,
    "cost": float,
    "overall_cost": float,
    "margin": float,
    "place": str,
    "printed_value": str,
    "deviation": float,
    "predicted": float,
    "leeway": float,
    "origin": str,
    "edition_row": int,
    "edition_column": int,
    "opinion": str,
    "confidence": float,
    "alternatives": str,
    "page": int,
    "box": str,
    "query": str,
}
_SHOWING = Context(prec=30)
_COLUMNS_NAMED = 8
_UNSEEN = dict.fromkeys(("confidence", "alternatives", "page", "box"))
_BARE_POINT = re.compile(r"[-−]?[.,·]\d")

Locate = Callable[[Cell], tuple[int, int]]


def as_float(number: Fraction | None) -> float | None:
    try:
        return None if number is None else float(number)
    except OverflowError:
        return math.inf if number and number > 0 else -math.inf


def exact_text(value: Value | None) -> str | None:
    """p/q where the value is rational, and otherwise its leading digits."""
    if value is None:
        return None
    if value.exact:
        return str(value.number)
    return str(_SHOWING.divide(*value.number.as_integer_ratio()))


def _text(number: Fraction | None) -> str | None:
    return None if number is None else str(number)


class Writer:
    """Writes numbers as one witness does."""

    def __init__(self, audit: Audit) -> None:
        self._audit = audit

    @cached_property
    def leading_zero(self) -> bool:
        return not any(_BARE_POINT.match(cell.printed) for cell in self._audit.cells)

    def write(self, cell: Cell, number: Fraction | None) -> str | None:
        if number is None or cell.precision is None or cell.precision.is_exact:
            return exact_text(cell.value)
        return cell.precision.write(number, self.leading_zero)

    def expected(self, cell: Cell) -> str | None:
        return cell.choice.best if cell.choice else self.write(cell, cell.expected)


def _past_half(value: Fraction, step: Fraction) -> int:
    """Positive, zero or negative, as what is left of the size after whole steps exceeds a half."""
    (a, b), (c, d) = value.as_integer_ratio(), step.as_integer_ratio()
    return 2 * (abs(a) * d % (b * c)) - b * c


def _against_the_truth(cell: Cell) -> dict[str, float | None]:
    """In units of the last place: the printed number, and where the method would put it."""
    if not cell.comparable or not cell.step or not cell.precision or cell.precision.is_exact:
        return {"deviation": None, "predicted": None, "leeway": None}
    assert cell.number and cell.value
    unit, true = cell.precision.unit, cell.value.number
    units_in_a_step = 1.0 if cell.step is unit else float(cell.step / unit)
    predicted = 0.0 if cell.authors is None else steps_above(cell.authors, true, unit)
    return {
        "deviation": steps_above(cell.number.value, true, unit),
        "predicted": predicted + (0.0 if cell.leeway is None else cell.drift * units_in_a_step),
        "leeway": None if cell.leeway is None else cell.leeway * units_in_a_step,
    }


def _on_the_page(seen: Sighting | None) -> dict[str, float | str | None]:
    if seen is None:
        return _UNSEEN
    return {
        "confidence": seen.confidence,
        "alternatives": " | ".join(seen.alternatives) or None,
        "page": seen.page,
        "box": seen.written_box,
    }


def _own_position(cell: Cell) -> tuple[int, int]:
    return cell.row_index, cell.column_index


def cell_records(audit: Audit, position: Locate = _own_position) -> Iterator[dict[str, Any]]:
    """`position` gives a cell's row and column in the edition."""
    table = audit.transcription
    ranks = {cell: rank for rank, cell in enumerate(audit.faults(), start=1)}
    writer, queries = Writer(audit), audit.queries()
    for cell in audit.cells:
        value, nearest, past_half = None, None, -1
        choice = cell.choice
        edition_row, edition_column = position(cell)
        if cell.value:
            value = cell.value.number
        if cell.step and value is not None:
            nearest, past_half = (
                round_to(value, cell.step, Rounding.NEAREST),
                _past_half(value, cell.step),
            )
        yield {
            "witness": table.witness,
            "row": table.rows[cell.row_index],
            "column": table.columns[cell.column_index],
            "printed": cell.printed,
            "exact": choice.best if choice else exact_text(cell.value),
            "rule": str(cell.rule),
            "expected": writer.expected(cell),
            "nearest": writer.write(cell, nearest),
            "residual": as_float(cell.residual),
            "status": str(cell.status),
            "diagnosis": str(cell.diagnosis) or None,
            "note": cell.note or None,
            "exact_float": as_float(value),
            "printed_float": as_float(cell.number.value if cell.number else None),
            "unit": as_float(cell.precision.unit if cell.precision else None),
            "step": as_float(cell.step),
            "row_index": cell.row_index,
            "column_index": cell.column_index,
            "row_argument": _text(cell.row_argument),
            "column_argument": _text(cell.column_argument),
            "rank": ranks.get(cell),
            "suspect": cell.suspect,
            "tells_rules_apart": past_half >= 0,
            "exact_half": past_half == 0,
            "section": table.sections[cell.row_index] if table.sections else None,
            "best_action": choice and choice.action,
            "cost": choice and choice.cost,
            "overall_cost": choice and choice.overall_cost,
            "margin": choice and choice.margin,
            "place": str(table.place(cell.row_index, cell.column_index) or "") or None,
            "printed_value": _text(cell.number.value if cell.number else None),
            **_against_the_truth(cell),
            "origin": str(cell.origin) or None,
            "edition_row": edition_row,
            "edition_column": edition_column,
            "opinion": cell.opinion or None,
            **_on_the_page(table.sighting(cell.row_index, cell.column_index)),
            "query": " ".join(queries[cell]) if cell in queries else None,
        }


def all_records(
    audits: Iterable[Audit], position: Locate = _own_position
) -> Iterator[dict[str, Any]]:
    return (record for audit in audits for record in cell_records(audit, position))


def tally(audit: Audit) -> str:
    """One sentence with the witness's count of each status."""
    counts = audit.counts()
    words = {Status.LAST_DIGIT: "one off in the last place"}
    if counts[Status.ERROR] > 1:
        words[Status.ERROR] = "errors"
    listed = ", ".join(f"{n} {words.get(status, status)}" for status, n in counts.items() if n)
    return f"{audit.transcription.witness}: {sum(counts.values())} cells: {listed}."


def rounding_summary(audit: Audit) -> list[str]:
    """A sentence for each group of columns that share a rule and a step."""
    sentences = []
    open_rules: dict[int, dict[str, None]] = {}
    for score in (score for score in audit.scores if score.survives):
        for j in score.columns:
            open_rules.setdefault(j, {})[score.rule.family] = None
    groups: dict[str, list[int]] = {}
    for j, column in enumerate(audit.columns):
        # Cells mostly share one object for their step, and hashing a fraction is slow.
        cells = list({id(cell.step): cell for cell in column if cell.comparable}.values())
        steps = {
            c.step: c.precision
            for c in cells
            if c.step and c.precision and not c.precision.is_exact
        }
        if steps:
            written = [
                precision.write(step) for step, precision in sorted(steps.items(), reverse=True)
            ]
            size = written[0] if len(written) == 1 else f"{written[0]} to {written[-1]}"
            rule = str(cells[0].rule)
            if len(open_rules[j]) > 1:
                rule += f" (the evidence doesn't decide among {', '.join(open_rules[j])})"
            groups.setdefault(f"{rule}, in steps of {size}", []).append(j)
    for text, indices in groups.items():
        where = f" under {_named(audit, indices)}" if len(groups) > 1 else ""
        sentences.append(f"Rounding{where}: {text.removesuffix('.')}.")
    return sentences


def method_summary(audit: Audit) -> list[str]:
    """A few sentences for each group of columns that were computed alike."""
    labels, sentences = audit.transcription.columns, []
    for method in audit.methods:
        whole = len(method.columns) == len(labels)
        where = "" if whole else f" under {_named(audit, method.columns)}"
        sentences.append(f"Method{where}: {method.text}")
    return sentences


def _named(audit: Audit, columns: Iterable[int]) -> str:
    return first_few([audit.transcription.columns[j] for j in columns], _COLUMNS_NAMED)


def _method_record(audit: Audit, method: Method) -> dict[str, object]:
    return {
        "columns": [audit.transcription.columns[j] for j in method.columns],
        "kind": method.kind,
        "text": method.text,
        "stated": method.stated,
        "reproduces": method.reproduces,
        "cells": method.cells,
        "deviations": method.deviations,
        "rivals": [vars(rival) for rival in method.rivals],
    }


def summary(audit: Audit) -> dict[str, Any]:
    """What is known of the witness as a whole."""
    table = audit.transcription
    return {
        "witness": table.witness,
        "corner": table.corner,
        "model": audit.model.description if audit.model else audit.basis or None,
        "totals": audit.totals,
        "counts": audit.counts(),
        "notes": table.notes,
        "rounding": rounding_summary(audit),
        "methods": [_method_record(audit, method) for method in audit.methods],
        "parameters": [vars(fit) for fit in audit.recovered],
        "columns": table.columns,
        "findings": [
            {"kind": one.kind, "text": one.text, "fault": one.fault} for one in audit.findings
        ],
        "scores": [
            vars(score) | {"columns": [table.columns[j] for j in score.columns]}
            for score in audit.scores
        ],
    }
