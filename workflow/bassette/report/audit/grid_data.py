"""What the page's script is given. Cells go field by field, which keeps a huge table small."""

from collections.abc import Callable, Mapping
from operator import methodcaller
from typing import Any

from bassette.report.audit.grid import LOOKS, AuditGrid, Record, look_of
from bassette.report.audit.grid_sheets import column_widths
from bassette.report.audit.words import verdict
from bassette.report.results import MOST_CELLS

_ENTRY_KEYS = (
    *("kind", "lemma", "text", "text_witnesses", "basis", "ground", "supported"),
    *("sharing_a_fault", "within_scatter", "faults", "decisions", "queries", "is_astray"),
)
_OPEN_KINDS = ("variant", "shared_fault", "fault")


def _packed(values: list[Any]) -> Record:
    """A field of every cell. Values that mostly repeat are stored once, and referred to by number."""
    distinct = {value: code for code, value in enumerate(dict.fromkeys(values))}
    if len(distinct) == 1:
        return {"all": values[0]}
    if 2 * len(distinct) > len(values):
        return {"values": values}
    return {"values": list(distinct), "codes": [distinct[value] for value in values]}


def _unless_printed(text: str | None, cell: Record) -> str | bool | None:
    """True stands for the cell's own text."""
    return True if text == cell["printed"] else text


def _best_play(cell: Record) -> str | None:
    if not cell["best_action"] or cell["margin"] is None:
        return cell["best_action"] or None
    return f"{cell['best_action']}, by {cell['margin']:.2%} of the bet"


def _witness(name: str, grid: AuditGrid) -> Record:
    def own_label(axis: str, labels: list[str]) -> Callable[[Record], str | None]:
        return lambda cell: None if cell[axis] == labels[cell[f"edition_{axis}"]] else cell[axis]

    fields: dict[str, Callable[[Record], Any]] = {
        "printed": lambda cell: cell["printed"],
        "status": lambda cell: cell["status"],
        "look": look_of,
        "verdict": verdict,
        "expected": lambda cell: _unless_printed(cell["expected"], cell),
        "nearest": lambda cell: _unless_printed(cell["nearest"], cell),
        "exact": lambda cell: cell["exact"],
        "best": _best_play,
        "place": lambda cell: cell.get("place"),
        **{key: methodcaller("get", key) for key in ("page", "box", "opinion", "alternatives")},
        "row": own_label("row", grid.edition["rows"]),
        "column": own_label("column", grid.columns),
    }
    cells, width = grid.shown(name), len(grid.columns)
    return {
        "name": name,
        "siglum": grid.sigla[name],
        "places": [cell["edition_row"] * width + cell["edition_column"] for cell in cells],
        "fields": {key: _packed(list(map(field, cells))) for key, field in fields.items()},
    }


def _entry(entry: Record) -> Record:
    """Less what is empty, and what the cells already say."""
    kept = {key: entry[key] for key in _ENTRY_KEYS if entry.get(key)}
    # A result that was stored before entries said so went by their kind.
    is_open = entry["basis"] in ("agreed", "chosen") and entry["kind"] in _OPEN_KINDS
    kept["to_review"] = entry.get("to_review", is_open)
    readings = [
        {key: reading[key] for key in ("witness", "status", "transcribed")}
        for reading in entry["readings"]
        if reading["status"] == "omitted" or reading["transcribed"] is not None
    ]
    return (
        kept | {key: entry[key] for key in ("row_index", "column_index")} | {"readings": readings}
    )


def grid_data(title: str, grid: AuditGrid, review: Mapping[str, Any] | None) -> Record:
    """A place is numbered row by row: its row times the number of columns, plus its column."""
    width = len(grid.columns)
    return {
        "title": title,
        "corner": grid.edition["corner"],
        "rows": grid.rows,
        "columns": grid.columns,
        "widths": column_widths(grid),
        "isHuge": len(grid.rows) * width > MOST_CELLS,
        "signs": {look: sign for look, (sign, _) in LOOKS.items()},
        "names": {look: name for look, (_, name) in LOOKS.items()},
        "places": [row * width + column for row, column in grid.places],
        "looks": _packed([place.look for place in grid.places.values()]),
        "witnesses": [_witness(name, grid) for name in grid.sigla],
        "edition": {
            "counts": grid.edition["counts"],
            "stale": grid.edition["stale"],
            "entries": list(map(_entry, grid.edition["entries"])),
        },
        "review": review
        and {
            "token": review["token"],
            "editor": review.get("editor") or "",
            "audit": review["state"]["audit"],
        },
    }
