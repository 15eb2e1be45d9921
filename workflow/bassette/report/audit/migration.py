"""A grid for an audit that was stored before audits had editions."""

from collections import Counter
from collections.abc import Hashable

from bassette.report.audit.grid import FAULTS, Record


def _lay_along(axis: str, cells: list[Record]) -> list[Record]:
    """Give each cell its `edition_row` or `edition_column`. Returns a cell of each such line."""
    lines: dict[Hashable, int] = {}
    own_lines: dict[tuple[str, int], int] = {}
    repeats = Counter[Hashable]()
    firsts: list[Record] = []
    for cell in sorted(cells, key=lambda cell: cell[f"{axis}_index"]):
        own = cell["witness"], cell[f"{axis}_index"]
        if own not in own_lines:
            name = cell["section"] if axis == "row" else "", cell[f"{axis}_argument"] or cell[axis]
            repeats[cell["witness"], name] += 1
            key = name, repeats[cell["witness"], name]
            if key not in lines:
                lines[key] = len(firsts)
                firsts.append(cell)
            own_lines[own] = lines[key]
        cell[f"edition_{axis}"] = own_lines[own]
    return firsts


def _content(cell: Record) -> Hashable:
    """Spelling is no variant, but a letter in place of a figure is."""
    is_number = cell["printed_float"] is not None and cell["diagnosis"] != "glyph"
    return cell["printed_float"] if is_number else cell["printed"]


def _entry(cells: list[Record]) -> Record | None:
    faults = Counter(_content(cell) for cell in cells if cell["status"] in FAULTS)
    is_variant = len(set(map(_content, cells))) > 1
    if not (faults or is_variant):
        return None
    shown = cells[0]
    return {
        "row_index": shown["edition_row"],
        "column_index": shown["edition_column"],
        "kind": "variant" if is_variant else "fault",
        "lemma": shown["expected"],
        "text": shown["printed"],
        "text_witnesses": [c["witness"] for c in cells if _content(c) == _content(shown)],
        "sharing_a_fault": [c["witness"] for c in cells if faults[_content(c)] > 1],
        **dict.fromkeys(("basis", "ground"), ""),
        **{key: [] for key in ("readings", "supported", "within_scatter", "faults", "decisions")},
    }


def edition_of_released(about: Record, cells: list[Record]) -> Record:
    """As `Edition.record`, but with no `counts`: nothing is chosen, and the first witness is shown."""
    rows, columns = _lay_along("row", cells), _lay_along("column", cells)
    places: dict[tuple[int, int], list[Record]] = {}
    for cell in cells:
        places.setdefault((cell["edition_row"], cell["edition_column"]), []).append(cell)
    return {
        "corner": about["witnesses"][0]["corner"],
        "rows": [cell["row"] for cell in rows],
        "columns": [cell["column"] for cell in columns],
        "sections": [cell["section"] or "" for cell in rows],
        "counts": {},
        "entries": list(filter(None, map(_entry, places.values()))),
        "stale": [],
    }
