"""What the page's script is given. Cells go field by field, which keeps a huge table small."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from operator import attrgetter

from bassette.edition.records import MARGIN, OMITTED, ApparatusEntry
from bassette.report.audit.grid import AuditGrid, Markings, ShownLocus, marking_of
from bassette.report.audit.grid_margins import Margins, margin_marking
from bassette.report.audit.stored import StoredCell
from bassette.report.audit.words import verdict
from bassette.report.results import MOST_CELLS

_ENTRY_KEYS = (
    *("kind", "lemma", "text", "text_witnesses", "basis", "ground", "supported"),
    *("sharing_a_fault", "within_scatter", "faults", "decisions", "queries", "is_astray"),
    "is_lost",
)
_EDITION_KEYS = ("corner", "rows", "columns", "counts", "stale", "runs")

_Json = dict[str, object]
_Fields = dict[str, Callable[[StoredCell], Hashable]]
_AS_STORED: _Fields = {
    key: attrgetter(key)
    for key in ("printed", "status", "place", "page", "box", "opinion", "alternatives")
}


@dataclass(frozen=True)
class Review:
    """What lets the editor decide in the page."""

    token: str  # the server's
    key: str  # with which the page works out the next token
    editor: str  # the name that the page offers
    audit: str  # a stamp that changes when the cells are audited anew
    revision: str  # and one that changes with every decision
    home: str = ""  # the address of the project's tables, if they are served
    is_again: bool = False  # for an open page, which keeps its sheets and fills them itself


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


def _number(row: int, column: int, grid: AuditGrid) -> int:
    """Places are numbered row by row from the corner, with the labels and headings."""
    return (row - MARGIN) * (len(grid.columns) + 1) + column - MARGIN


def _cells(cells: list[StoredCell], fields: _Fields, grid: AuditGrid) -> _Json:
    return {
        "places": [_number(cell.edition_row, cell.edition_column, grid) for cell in cells],
        "fields": {key: _packed(list(map(field, cells))) for key, field in fields.items()},
    }


def _marked(places: Collection[ShownLocus], grid: AuditGrid) -> _Json:
    return {
        "places": [_number(place.row, place.column, grid) for place in places],
        "markings": _packed([place.marking for place in places]),
    }


def _witness(name: str, grid: AuditGrid, margins: Margins) -> _Json:
    def own_row(cell: StoredCell) -> str | None:
        return None if cell.row == grid.edition.rows[cell.edition_row] else cell.row

    def own_column(cell: StoredCell) -> str | None:
        return None if cell.column == grid.columns[cell.edition_column] else cell.column

    fields: _Fields = {
        **_AS_STORED,
        "marking": marking_of,
        "verdict": verdict,
        "expected": lambda cell: _unless_printed(cell.expected, cell),
        "nearest": lambda cell: _unless_printed(cell.nearest, cell),
        "exact": attrgetter("true_value"),
        "best": _best_play,
        "row": own_row,
        "column": own_column,
    }
    own = [cell for place in margins.places for cell in place.cells if cell.witness == name]
    return {
        "name": name,
        "siglum": grid.sigla[name],
        **_cells(grid.shown(name), fields, grid),
        "margin": _cells(own, {**_AS_STORED, "marking": margin_marking}, grid),
    }


def _entry(entry: ApparatusEntry) -> _Json:
    """Less what is empty, and what the cells already say."""
    return {
        **{key: value for key in _ENTRY_KEYS if (value := getattr(entry, key))},
        "to_review": entry.to_review,
        "run": entry.run,
        **({} if entry.restored is None else {"restored": entry.restored}),
        "row_index": entry.row_index,
        "column_index": entry.column_index,
        "readings": [
            {"witness": one.witness, "status": one.status, "transcribed": one.transcribed}
            for one in entry.readings
            if one.status == OMITTED or one.transcribed is not None
        ],
    }


def _as_in_the_files(grid: AuditGrid, margins: Margins) -> _Json:
    """The labels and headings by which a page knows its lines again: no decision changes them."""
    rows, columns = list(grid.edition.rows), list(grid.columns)
    for place in margins.places:
        first = place.cells[0]
        readings = place.entry.readings if place.entry else []
        filed = next((one.transcribed for one in readings if one.witness == first.witness), None)
        text = first.printed if filed is None else filed
        if place.row != MARGIN:
            rows[place.row] = text
        elif place.column != MARGIN:
            columns[place.column] = text
    return {"rows": rows, "columns": columns}


def grid_data(
    title: str,
    grid: AuditGrid,
    margins: Margins,
    widths: list[int],
    review: Review | None,
    markings: Markings,
) -> _Json:
    edition = grid.edition
    return {
        "title": title,
        "sections": edition.sections,
        "widths": widths,
        "isHuge": len(grid.rows) * len(grid.columns) > MOST_CELLS,
        "signs": {marking: sign for marking, (sign, _) in markings.items()},
        "names": {marking: name for marking, (_, name) in markings.items()},
        **_marked(grid.places.values(), grid),
        "margin": _marked(margins.places, grid),
        "witnesses": [_witness(name, grid, margins) for name in grid.sigla],
        "edition": {
            **{key: getattr(edition, key) for key in _EDITION_KEYS},
            "entries": list(map(_entry, edition.entries)),
            "labels": list(map(_entry, edition.labels)),
        },
        "review": review,
        "filed": _as_in_the_files(grid, margins) if review else None,
    }
