"""What the page shows of one witness: its first lines, its grid as it was read, and the fit."""

from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from typing import Any

from bassette.audit.formulas.formula import OTHER_COLUMNS, texts_by_heading
from bassette.audit.reading.witness import Reading
from bassette.audit.records import tally
from bassette.audit.result import Audit
from bassette.errors import InputError
from bassette.review.setup.columns import Column, Role, columns_of
from bassette.review.setup.draft import Draft
from bassette.review.setup.naming import by_position, columns_called
from bassette.sources.identification import identify_witnesses
from bassette.sources.registry import auditor_maker
from bassette.support.expressions import write_number
from bassette.table.cells import Cell
from bassette.table.settings import ReadingOptions
from bassette.table.terms import FAULTS, REPRODUCED, Status
from bassette.table.transcription import Transcription

_MOST_CELLS, _FEWEST_ROWS = 8000, 12  # that are sent
_LINES_AROUND = 5  # above the heading, and under it
_LONGEST_TEXT = 200
_MOST_REMARKS = 30


def as_read(draft: Draft, index: int) -> tuple[Reading, Transcription | None, Audit | None, str]:
    """As far as it can be read and audited, and then why no further. A formula may change it."""
    try:
        audit = draft.audit(index)
    except InputError as error:
        reading, table = draft.reading(index), None
        with suppress(InputError):
            table = reading.table
        return reading, table, None, str(error)
    table = audit.transcription
    reading = table.source if isinstance(table.source, Reading) else draft.reading(index)
    return reading, table, audit, ""


def _lines(reading: Reading) -> list[dict[str, Any]]:
    try:
        part = reading.found.parts[0]
        block, heading, first_row = part.block, part.heading, part.rows[0].number
    except InputError:
        block, heading = reading.blocks[0], []
        first_row = reading.options.header_line or 0
    start = heading[0].number if heading else first_row
    lines = [line for line in block.lines if line.filled]
    shown = [line for line in lines if line.number < start][-_LINES_AROUND:]
    shown += islice((line for line in lines if line.number >= start), len(heading) + _LINES_AROUND)
    return [
        {
            "number": line.number,
            "text": " │ ".join(filter(None, line.fields))[:_LONGEST_TEXT],
            "is_heading": any(line.number == one.number for one in heading),
        }
        for line in shown
    ]


def _fit(cells: list[Cell]) -> dict[str, int]:
    statuses = [cell.status for cell in cells if cell.attested and cell.status != Status.BLANK]
    return {
        "cells": len(statuses),
        "reproduced": sum(status in REPRODUCED for status in statuses),
        "near": sum(status in (Status.LAST_DIGIT, Status.NOISE) for status in statuses),
        "faults": sum(status in FAULTS for status in statuses),
    }


def own_formulas(draft: Draft, table: Transcription) -> dict[int, str]:
    """For each column that has a formula of its own, the key under which that stands."""
    found: dict[int, str] = {}
    for name in texts_by_heading(draft.keys.get("formula") or {}).keys() - {OTHER_COLUMNS}:
        found |= dict.fromkeys(columns_called(name, table), name)
    return found


def _described(column: Column, audit: Audit | None, keys: dict[int, str]) -> dict[str, Any]:
    about = asdict(column) | {"formula_key": keys.get(-1 if column.index is None else column.index)}
    if audit and column.index is not None:
        cells = audit.columns[column.index]
        number = cells[0].column_argument if cells else None
        about |= {"fit": _fit(cells), "number": "" if number is None else write_number(number)}
    return about


def _rows(
    reading: Reading, table: Transcription | None, audit: Audit | None, columns: list[Column]
) -> list[list[tuple[str, str]]]:
    """Each cell's text and status."""
    strips, count = reading.found.strips, max(_MOST_CELLS // len(columns), _FEWEST_ROWS)
    if table is None:
        lines = [{0: row} for row in strips[0].rows[:count]]
    else:
        at = {
            row.place(column.positions[0] - 1): row
            for column in {one.strip: one for one in columns if one.index is not None}.values()
            for row in strips[column.strip].rows
        }
        last = {one.strip: one.index for one in columns if one.index is not None}
        lines = [
            {k: at[place] for k, j in last.items() if (place := table.place(i, j)) in at}
            for i in range(min(count, len(table.rows)))
        ]
    rows = []
    for i, line in enumerate(lines):
        statuses = {cell.column_index: cell.status for cell in audit.grid[i]} if audit else {}
        row = []
        for column in columns:
            if table and column.index is not None:
                text = table.cells[i][column.index] or ""
            elif column.strip in line:
                text = line[column.strip].fields[column.positions[0] - 1]
            else:
                text = table.rows[i] if table and column.role == Role.LABELS else ""
            status = "" if column.index is None else statuses.get(column.index, "")
            row.append((text[:_LONGEST_TEXT], status))
        rows.append(row)
    return rows


def verdict(draft: Draft, index: int) -> dict[str, Any]:
    """In brief, for the list of witnesses."""
    try:
        audit = draft.audit(index)
    except InputError as error:
        return {"trouble": draft.reworded(str(error))}
    return {
        "tally": tally(audit).removeprefix(f"{audit.transcription.witness}: "),
        "columns": len(audit.transcription.columns),
    }


def preview(draft: Draft, index: int) -> dict[str, Any]:
    shown: dict[str, Any] = {"lines": [], "columns": [], "rows": [], "remarks": [], "trouble": ""}
    try:
        shown["formulas"] = texts_by_heading(draft.alone(index).settings.formula or {})
        reading, table, audit, shown["trouble"] = as_read(draft, index)
        shown["verdict"] = verdict(draft, index) if audit else None
        if auditor_maker(draft.keys.get("model")):
            shown["remarks"] = ["A chart is read by its model, and has no grid to mark."]
            return shown | {"trouble": draft.reworded(shown["trouble"])}
        shown["lines"] = _lines(reading) if reading.blocks else []
        columns, keys = columns_of(reading, table), own_formulas(draft, table) if table else {}
        shown |= {
            "columns": [_described(column, audit, keys) for column in columns],
            "rows": _rows(reading, table, audit, columns),
            "row_count": len(table.rows) if table else reading.found.row_count,
        }
        remarks = [one.text for one in audit.findings] if audit else []
        remarks += table.notes if table else ()
        shown["remarks"] = [*map(draft.reworded, remarks[:_MOST_REMARKS])]
    except InputError as error:
        shown["trouble"] = shown["trouble"] or str(error)
    shown["trouble"] = draft.reworded(shown["trouble"])
    return shown


def proposals(draft: Draft, index: int) -> dict[str, Any]:
    """What `bassette identify` finds in one witness. Each can be sent back as a `take`."""
    found, _ = identify_witnesses(draft.alone(index), [draft.reading(index)])
    keys: ReadingOptions = found.reading
    table, offers = draft.reading(index).under(keys).table, []
    if found.model:
        name, candidate = found.model
        offers.append(asdict(candidate) | {"model": name, "is_best": True})
    written = [*texts_by_heading(found.formulas).items()]
    for k, candidate in enumerate(found.candidates):
        rival = dict.fromkeys(candidate.columns, candidate.formula)
        formulas = dict([written[k]]) if k < len(written) else rival
        is_best = k < len(written) and not found.model
        offers.append(
            asdict(candidate) | {"formulas": by_position(formulas, table), "is_best": is_best}
        )
    served = {heading for one in found.adopted for heading in one.columns}
    is_whole = bool(served) and served >= set(table.columns)
    return {
        "offers": offers,
        "reading": keys.stated(),
        "name": found.name,
        "is_whole": is_whole,
        "served": len(served),
    }
