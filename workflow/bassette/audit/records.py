"""An audit as plain records, one for each cell, ready for a table."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Context
from fractions import Fraction
from functools import cached_property
from itertools import islice, repeat
from typing import Any, TypeVar

from bassette.audit.findings.verdict import clean_verdict
from bassette.audit.method.rounding import steps_above
from bassette.audit.result import Audit, Method
from bassette.support.exact import as_float
from bassette.table.cells import Cell, Value
from bassette.table.findings import first_few
from bassette.table.terms import Status
from bassette.table.transcription import Transcription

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
_CELLS_IN_A_BATCH = 5000
_BARE_POINT = re.compile(r"[-−]?[.,·]\d")

Locate = Callable[[Cell], tuple[int, int]]
Batch = dict[str, Sequence[object]]  # by the name of a column, its value for each cell
_Item = TypeVar("_Item")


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
        if cell.status == Status.UNCHECKED and cell.expected is None and cell.comparable:
            return None  # its formula has a value, but that is not held against it
        return cell.choice.best if cell.choice else self.write(cell, cell.expected)


def _for_each(convert: Callable[[_Item], object], items: list[_Item]) -> list[object]:
    """Once for each object: cells share their steps and arguments, and fractions hash slowly."""
    distinct = dict(zip(map(id, items), items, strict=True))
    converted = {key: convert(item) for key, item in distinct.items()}
    return [converted[key] for key in map(id, items)]


def _field(name: str, items: Iterable[object]) -> list[Any]:
    """That attribute of each, or None where there is no item."""
    return [None if item is None else getattr(item, name) for item in items]


def _nearest(cell: Cell, expected: str | None, writer: Writer) -> tuple[str | None, int]:
    """The true value rounded to nearest, and by its sign how what was cut off stands to a half."""
    if cell.value is None or not cell.step:
        return writer.write(cell, None), -1
    (a, b), (c, d) = cell.value.number.as_integer_ratio(), cell.step.as_integer_ratio()
    steps, rest = divmod(abs(a) * d, b * c)
    past_half = 2 * rest - b * c
    numerator = (steps + (past_half >= 0)) * (c if a >= 0 else -c)
    if cell.expected is not None and not cell.choice:
        e, f = cell.expected.as_integer_ratio()
        if numerator * f == e * d:  # as it mostly is, and then it is written already
            return expected, past_half
    return writer.write(cell, Fraction(numerator, d)), past_half


def _against_the_truth(cell: Cell) -> tuple[float | None, float | None, float | None]:
    """In units of the last place: the deviation, where the method would put it, and the leeway."""
    if not cell.comparable or not cell.step or not cell.precision or cell.precision.is_exact:
        return None, None, None
    assert cell.number and cell.value
    unit, true = cell.precision.unit, cell.value.number
    deviation = steps_above(cell.number.value, true, unit)
    predicted = 0.0 if cell.authors is None else steps_above(cell.authors, true, unit)
    if cell.leeway is None:
        return deviation, predicted, None
    units_in_a_step = 1.0 if cell.step is unit else float(cell.step / unit)
    return deviation, predicted + cell.drift * units_in_a_step, cell.leeway * units_in_a_step


def _numbers(cells: list[Cell], writer: Writer) -> Batch:
    expected = [writer.expected(cell) for cell in cells]
    nearest, past_half = zip(*map(_nearest, cells, expected, repeat(writer)), strict=True)
    deviation, predicted, leeway = zip(*map(_against_the_truth, cells), strict=True)
    printed = [cell.number.value if cell.number else None for cell in cells]
    return {
        "exact": [cell.choice.best if cell.choice else exact_text(cell.value) for cell in cells],
        "exact_float": [as_float(cell.value.number) if cell.value else None for cell in cells],
        "printed_value": list(map(_text, printed)),
        "printed_float": list(map(as_float, printed)),
        "expected": expected,
        "nearest": nearest,
        "tells_rules_apart": [excess >= 0 for excess in past_half],
        "exact_half": [excess == 0 for excess in past_half],
        "unit": _for_each(as_float, _field("unit", [cell.precision for cell in cells])),
        "step": _for_each(as_float, [cell.step for cell in cells]),
        "residual": _for_each(as_float, [cell.residual for cell in cells]),
        "deviation": deviation,
        "predicted": predicted,
        "leeway": leeway,
    }


def _verdicts(cells: list[Cell], audit: Audit) -> Batch:
    choices = [cell.choice for cell in cells]
    return {
        "rule": [str(cell.rule) for cell in cells],
        "status": [str(cell.status) for cell in cells],
        "diagnosis": [str(cell.diagnosis) or None for cell in cells],
        "origin": [str(cell.origin) or None for cell in cells],
        "note": [audit.note_on(cell) or None for cell in cells],
        "opinion": [cell.opinion or None for cell in cells],
        "suspect": [cell.suspect for cell in cells],
        "best_action": _field("action", choices),
        "cost": _field("cost", choices),
        "overall_cost": _field("overall_cost", choices),
        "margin": _field("margin", choices),
    }


def _in_the_witness(cells: list[Cell], table: Transcription) -> Batch:
    rows, columns = [cell.row_index for cell in cells], [cell.column_index for cell in cells]
    seen = list(map(table.sighting, rows, columns)) if table.scan else [None] * len(cells)
    return {
        "witness": [table.witness] * len(cells),
        "printed": [cell.printed for cell in cells],
        "row_index": rows,
        "column_index": columns,
        "row": [table.rows[i] for i in rows],
        "column": [table.columns[j] for j in columns],
        "section": [table.sections[i] if table.sections else None for i in rows],
        "row_argument": _for_each(_text, [cell.row_argument for cell in cells]),
        "column_argument": _for_each(_text, [cell.column_argument for cell in cells]),
        "place": [str(place) if place else None for place in map(table.place, rows, columns)],
        "confidence": _field("confidence", seen),
        "alternatives": [" | ".join(one.alternatives) or None if one else None for one in seen],
        "page": _field("page", seen),
        "box": _field("written_box", seen),
    }


def _own_position(cell: Cell) -> tuple[int, int]:
    return cell.row_index, cell.column_index


def cell_batches(audit: Audit, position: Locate = _own_position) -> Iterator[Batch]:
    """The COLUMNS of some thousands of cells at a time. `position` is a cell's in the edition."""
    ranks = {cell: rank for rank, cell in enumerate(audit.faults(), start=1)}
    queries = {cell: " ".join(texts) for cell, texts in audit.queries().items()}
    writer, remaining = Writer(audit), audit.cells
    while cells := list(islice(remaining, _CELLS_IN_A_BATCH)):
        edition_rows, edition_columns = zip(*map(position, cells), strict=True)
        batch = {
            **_in_the_witness(cells, audit.transcription),
            **_numbers(cells, writer),
            **_verdicts(cells, audit),
            "rank": list(map(ranks.get, cells)),
            "query": list(map(queries.get, cells)),
            "edition_row": edition_rows,
            "edition_column": edition_columns,
        }
        yield {name: batch[name] for name in COLUMNS}


def cell_records(audit: Audit, position: Locate = _own_position) -> Iterator[dict[str, Any]]:
    """The same, cell by cell."""
    for batch in cell_batches(audit, position):
        for values in zip(*batch.values(), strict=True):
            yield dict(zip(batch, values, strict=True))


def status_words(audit: Audit, counts: Mapping[Status, int]) -> dict[Status, str]:
    """For those statuses whose names won't do after their counts."""
    error = "departure" if audit.is_identified else "error"
    return {
        Status.LAST_DIGIT: "one off in the last place",
        Status.ERROR: error + "s" * (counts[Status.ERROR] > 1),
    }


def tally(audit: Audit) -> str:
    """One sentence with the witness's count of each status."""
    counts = audit.counts()
    words = status_words(audit, counts)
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
        "clean_verdict": vars(verdict) if (verdict := clean_verdict(audit)) else None,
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
