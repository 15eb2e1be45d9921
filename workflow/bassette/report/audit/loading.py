"""Read a stored audit into typed records. Only this module knows what older releases stored."""

import json
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from decimal import ROUND_DOWN, Context, Decimal, Inexact
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from bassette.edition.records import ApparatusEntry, Basis, EditionRecord, EntryKind
from bassette.report.audit.stored import Along, StoredAudit, StoredCell, StoredWitness
from bassette.support.store import as_if_stored, read_about, stream_columns
from bassette.table.terms import FAULTS, Diagnosis, Origin, Rounding, Status

_LONGEST_KEPT = 40  # characters of an exact value
_LONGEST_EXACT = 24  # that the page shows in full
_FEWEST_DIGITS, _GUARD_DIGITS = 10, 4  # of a true value: at least, and beyond those printed
_FLOATS_RESOLVE = 1e13  # units of the last place, up to which two floats can be subtracted
# Entries that were stored without `to_review` went by their kind.
_OPEN_KINDS = (EntryKind.VARIANT, EntryKind.SHARED_FAULT, EntryKind.FAULT)
_TERMS = {"status": Status, "diagnosis": Diagnosis, "origin": Origin, "rule": Rounding}
_DEFAULTS = {field.name: field.default for field in fields(StoredCell)}

_Columns = Mapping[str, list[Any]]


def read_audit(path: Path) -> StoredAudit:
    about = read_about(path)
    _migrate(about, path)
    return _adapter().validate_python(about)


@cache
def _adapter() -> TypeAdapter[StoredAudit]:
    """Making it takes longer than a small table's whole page."""
    return TypeAdapter(StoredAudit)


def read_cells(path: Path) -> list[StoredCell]:
    """Witness by witness, and row by row."""
    cells: list[StoredCell] = []
    stored: set[str] = set()
    for columns in stream_columns(path, _DEFAULTS):
        stored.update(columns)
        cells += map(_with_true_value, _cells_in(columns))
    _migrate_cells(cells, stored)
    return cells


def without_storing(
    about: Mapping[str, object],
    batches: Iterable[Mapping[str, Sequence[object]]],
    columns: Mapping[str, type],
) -> tuple[StoredAudit, list[StoredCell]]:
    """What `read_audit` and `read_cells` would give, had these been written to a file."""
    stored = (as_if_stored(batch, columns, _DEFAULTS) for batch in batches)
    cells = [_with_true_value(cell) for batch in stored for cell in _cells_in(batch)]
    return _adapter().validate_python(json.loads(json.dumps(about))), cells


def as_stored(
    summary: Mapping[str, object], records: Iterable[Mapping[str, object]]
) -> tuple[StoredWitness, list[StoredCell]]:
    """One witness of an audit that is still in memory, without its exact values."""
    rows = [{**record, "exact": None} for record in records]
    columns = {name: [row.get(name, _DEFAULTS[name]) for row in rows] for name in _DEFAULTS}
    return TypeAdapter(StoredWitness).validate_python(summary), list(_cells_in(columns))


def _cells_in(columns: _Columns) -> Iterator[StoredCell]:
    def values(name: str) -> Iterable[Any]:
        if name not in columns:
            return repeat(_DEFAULTS[name])
        if name not in _TERMS:
            return columns[name]
        terms = {text: _TERMS[name](text or "") for text in set(columns[name])}
        return map(terms.__getitem__, columns[name])

    return map(StoredCell, *map(values, _DEFAULTS))


def _with_true_value(cell: StoredCell) -> StoredCell:
    if exact := cell.exact:
        cell.true_value = exact if cell.best_action else _true_value(exact, cell.printed)
        cell.exact = exact[:_LONGEST_KEPT]
    return cell


def _true_value(exact: str, printed: str) -> str:
    """In full if it is short. Otherwise its leading digits, cut off and not rounded."""
    numerator, _, denominator = exact.partition("/")
    is_short = len(exact) <= _LONGEST_EXACT
    if is_short and not denominator:
        return exact
    figures = max(_FEWEST_DIGITS, len(printed) + _GUARD_DIGITS)
    if 0 < exact.find(".") < figures and exact[0] in "123456789" and "E" not in exact:
        shown, rest = exact[: figures + 1], exact[figures + 1 :]  # quicker than dividing by 1
        return shown + "…" if rest.strip("0") else shown
    context = Context(figures, ROUND_DOWN)
    digits = str(context.divide(Decimal(numerator), Decimal(denominator or 1)))
    if context.flags[Inexact]:
        digits = digits.replace("E", "…E") if "E" in digits else digits + "…"
    return f"{exact} = {digits}" if is_short else digits


def _migrate(about: dict[str, Any], path: Path) -> None:
    """Give what an older release stored the keys that it lacks."""
    about.setdefault("descent", {})
    for witness in about["witnesses"]:
        witness.setdefault("methods", [])
    if "edition" not in about:
        about["edition"] = _edition_of(about["witnesses"][0]["corner"], read_cells(path))
        return
    for entry in about["edition"]["entries"]:
        is_open = entry["basis"] in (Basis.AGREED, Basis.CHOSEN) and entry["kind"] in _OPEN_KINDS
        entry.setdefault("to_review", is_open)


def _migrate_cells(cells: list[StoredCell], stored: set[str]) -> None:
    """Work out the columns that were not `stored`."""
    if "edition_row" not in stored:
        rows, columns = (_lines_along(along, cells) for along in Along)
        for cell in cells:
            cell.edition_row = rows[cell.witness, cell.row_index]
            cell.edition_column = columns[cell.witness, cell.column_index]
    if "deviation" not in stored:
        for cell in cells:
            cell.deviation = _deviation(cell)


def _deviation(cell: StoredCell) -> float | None:
    printed, exact, unit = cell.printed_float, cell.exact_float, cell.unit
    if printed is None or exact is None or not unit or cell.status == Status.UNCHECKED:
        return None
    return (printed - exact) / unit if abs(exact / unit) < _FLOATS_RESOLVE else None


def _lines_along(along: Along, cells: list[StoredCell]) -> dict[tuple[str, int], int]:
    """The edition's row or column for each of a witness's own. They meet by their labels."""
    lines: dict[Hashable, int] = {}
    own_lines: dict[tuple[str, int], int] = {}
    repeats = Counter[Hashable]()
    for cell in sorted(cells, key=lambda cell: cell.index(along)):
        own = cell.witness, cell.index(along)
        if own not in own_lines:
            section = cell.section if along == Along.ROW else ""
            name = section, cell.argument(along) or cell.label(along)
            repeats[cell.witness, name] += 1
            own_lines[own] = lines.setdefault((name, repeats[cell.witness, name]), len(lines))
    return own_lines


def _edition_of(corner: str, cells: list[StoredCell]) -> EditionRecord:
    """It has no `counts`: nothing is chosen, and the first witness is shown."""
    rows: dict[int, StoredCell] = {}
    columns: dict[int, str] = {}
    places: dict[tuple[int, int], list[StoredCell]] = {}
    for cell in cells:
        rows.setdefault(cell.edition_row, cell)
        columns.setdefault(cell.edition_column, cell.column)
        places.setdefault((cell.edition_row, cell.edition_column), []).append(cell)
    return EditionRecord(
        corner=corner,
        rows=[rows[i].row for i in sorted(rows)],
        columns=[columns[j] for j in sorted(columns)],
        sections=[rows[i].section or "" for i in sorted(rows)],
        counts={},
        entries=list(filter(None, map(_entry, places.values()))),
        stale=[],
    )


def _content(cell: StoredCell) -> Hashable:
    """Spelling is no variant, but a letter in place of a figure is."""
    is_number = cell.printed_float is not None and cell.diagnosis != Diagnosis.GLYPH
    return cell.printed_float if is_number else cell.printed


def _entry(cells: list[StoredCell]) -> ApparatusEntry | None:
    faults = Counter(_content(cell) for cell in cells if cell.status in FAULTS)
    is_variant = len(set(map(_content, cells))) > 1
    if not (faults or is_variant):
        return None
    shown = cells[0]
    return ApparatusEntry(
        shown.row,
        shown.column,
        EntryKind.VARIANT if is_variant else EntryKind.FAULT,
        lemma=shown.expected,
        readings=[],
        supported=[],
        sharing_a_fault=[cell.witness for cell in cells if faults[_content(cell)] > 1],
        row_index=shown.edition_row,
        column_index=shown.edition_column,
        text=shown.printed,
        text_witnesses=[cell.witness for cell in cells if _content(cell) == _content(shown)],
    )
