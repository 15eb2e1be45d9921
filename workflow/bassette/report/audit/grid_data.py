"""What the page's script is given. Cells go field by field, which keeps a huge table small."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from operator import attrgetter

from bassette.edition.records import OMITTED, ApparatusEntry
from bassette.report.audit.grid import AuditGrid, Markings, marking_of
from bassette.report.audit.stored import StoredCell
from bassette.report.audit.words import verdict
from bassette.report.results import MOST_CELLS

_ENTRY_KEYS = (
    *("kind", "lemma", "text", "text_witnesses", "basis", "ground", "supported"),
    *("sharing_a_fault", "within_scatter", "faults", "decisions", "queries", "is_astray"),
)

_Json = dict[str, object]


@dataclass(frozen=True)
class Review:
    """What lets the editor decide in the page."""

    token: str  # the server's
    key: str  # with which the page works out the next token
    editor: str  # the name that the page offers
    audit: str  # a stamp that changes when the cells are audited anew
    revision: str  # and one that changes with every decision
    home: str = ""  # the address of the project's tables, if they are served


def _packed(values: list[Hashable]) -> _Json:
    """A field of every cell. Values that mostly repeat are stored once, and referred to by number."""
    distinct = dict.fromkeys(values)
    if len(distinct) == 1:
        return {"all": values[0]}
    if 2 * len(distinct) > len(values):
        return {"values": values}
    codes = {value: code for code, value in enumerate(distinct)}
    return {"values": list(distinct), "codes": [codes[value] for value in values]}


def _unless_printed(text: str | None, cell: StoredCell) -> str | bool | None:
    """True stands for the cell's own text."""
    return True if text == cell.printed else text


def _best_play(cell: StoredCell) -> str | None:
    if not cell.best_action or cell.margin is None:
        return cell.best_action or None
    return f"{cell.best_action}, by {cell.margin:.2%} of the bet"


def _witness(name: str, grid: AuditGrid) -> _Json:
    def own_row(cell: StoredCell) -> str | None:
        return None if cell.row == grid.edition.rows[cell.edition_row] else cell.row

    def own_column(cell: StoredCell) -> str | None:
        return None if cell.column == grid.columns[cell.edition_column] else cell.column

    fields: dict[str, Callable[[StoredCell], Hashable]] = {
        "printed": attrgetter("printed"),
        "status": attrgetter("status"),
        "marking": marking_of,
        "verdict": verdict,
        "expected": lambda cell: _unless_printed(cell.expected, cell),
        "nearest": lambda cell: _unless_printed(cell.nearest, cell),
        "exact": attrgetter("true_value"),
        "best": _best_play,
        **{key: attrgetter(key) for key in ("place", "page", "box", "opinion", "alternatives")},
        "row": own_row,
        "column": own_column,
    }
    cells, width = grid.shown(name), len(grid.columns)
    return {
        "name": name,
        "siglum": grid.sigla[name],
        "places": [cell.edition_row * width + cell.edition_column for cell in cells],
        "fields": {key: _packed(list(map(field, cells))) for key, field in fields.items()},
    }


def _entry(entry: ApparatusEntry) -> _Json:
    """Less what is empty, and what the cells already say."""
    return {
        **{key: value for key in _ENTRY_KEYS if (value := getattr(entry, key))},
        "to_review": entry.to_review,
        "row_index": entry.row_index,
        "column_index": entry.column_index,
        "readings": [
            {"witness": one.witness, "status": one.status, "transcribed": one.transcribed}
            for one in entry.readings
            if one.status == OMITTED or one.transcribed is not None
        ],
    }


def grid_data(
    title: str, grid: AuditGrid, widths: list[int], review: Review | None, markings: Markings
) -> _Json:
    """A place is numbered row by row: its row times the number of columns, plus its column."""
    width = len(grid.columns)
    return {
        "title": title,
        "corner": grid.edition.corner,
        "rows": grid.rows,
        "columns": grid.columns,
        "widths": widths,
        "isHuge": len(grid.rows) * width > MOST_CELLS,
        "signs": {marking: sign for marking, (sign, _) in markings.items()},
        "names": {marking: name for marking, (_, name) in markings.items()},
        "places": [row * width + column for row, column in grid.places],
        "markings": _packed([place.marking for place in grid.places.values()]),
        "witnesses": [_witness(name, grid) for name in grid.sigla],
        "edition": {
            "counts": grid.edition.counts,
            "stale": grid.edition.stale,
            "entries": list(map(_entry, grid.edition.entries)),
        },
        "review": review,
    }
