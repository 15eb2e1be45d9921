"""The page of one audit, and what other pages need to show an audit in part."""

import re
from collections.abc import Iterable, Mapping
from operator import attrgetter
from pathlib import Path

from jinja2 import Environment

from bassette.edition import outline
from bassette.edition.descent.summary import tallied
from bassette.edition.exports.printed.records import PrintedEdition
from bassette.report.audit import words
from bassette.report.audit.extracts import opening_extract, page_extracts
from bassette.report.audit.grid import AuditGrid, markings
from bassette.report.audit.grid_data import Review, grid_data
from bassette.report.audit.grid_margins import margins_of
from bassette.report.audit.grid_sheets import WIDEST, column_widths, excerpt
from bassette.report.audit.loading import read_audit, read_cells
from bassette.report.audit.printed import edition_html
from bassette.report.audit.residual_plot import residual_plot
from bassette.report.audit.scan_views import ScanViews
from bassette.report.audit.stemma_plot import stemma_plot
from bassette.report.audit.stored import StoredAudit, StoredCell
from bassette.report.rendering import environment
from bassette.report.results import MOST_CELLS
from bassette.support.collector import collector_paused
from bassette.table.sightings import Opinion
from bassette.table.terms import SOUND, Status

_TEMPLATES = Path(__file__).parent / "templates"


@collector_paused()
def audit_page(
    table: Path,
    exports: Mapping[str, str] | None = None,
    review: Review | None = None,
    printed: PrintedEdition | None = None,
) -> str:
    """The audit stored in `table`, as one file that needs no network and reads without script.

    `exports` has the address of each file to link, by its name. `printed` is what it gives on paper.
    """
    return page_of(read_audit(table), read_cells(table), exports, review, printed)


def page_of(
    about: StoredAudit,
    cells: list[StoredCell],
    exports: Mapping[str, str] | None = None,
    review: Review | None = None,
    printed: PrintedEdition | None = None,
) -> str:
    grid = AuditGrid([one.witness for one in about.witnesses], about.edition, cells)
    scans, tree = ScanViews(about.pages), about.descent.tree
    margins = margins_of(about, grid)
    widths = column_widths(grid)
    named = markings(about.witnesses[0].fault, grid.is_collated)
    return render(
        "audit.html",
        about=about,
        grid=grid,
        margins=margins,
        excerpt=excerpt(grid, widths),
        descent=about.descent,
        stemma=stemma_plot(tree, grid.sigla) if tree else None,
        exports=exports or {},
        review=review,
        printed=edition_html(printed) if printed else "",
        paper="notes" if printed and printed.machine_notes else "edition",
        scans=scans,
        data=grid_data(about.title, grid, margins, widths, review, named)
        | {"scans": scans.for_script(), "fault": about.witnesses[0].fault},
        MARKINGS=named,
        WIDEST=WIDEST,
    )


def render(template: str, **context: object) -> str:
    return templates(**context).get_template(template).render()


def templates(**context: object) -> Environment:
    """Those that show audits, whole or in part. Each of them sees `context`."""
    pages = environment(_TEMPLATES)
    pages.filters |= {
        "whose": words.whose,
        "diagnosis": words.diagnosis,
        "under": words.under,
        "methods_in_brief": words.methods_in_brief,
        "as_in": words.as_in,
        "tallied": tallied,
        "margin_in_words": outline.margin_in_words,
        "run_in_words": outline.run_in_words,
        "places_checked": _places_checked,
        "ranked": _ranked,
        "largest_first": _largest_first,
        "by_place": _by_place,
    }
    pages.globals |= {
        "read_cells": read_cells,
        "linked_cells": _linked_cells,
        "opening_extract": opening_extract,
        "page_extracts": page_extracts,
        "residual_plot": residual_plot,
        "STATUSES": words.STATUSES,
        "DIAGNOSES": words.DIAGNOSES,
        **context,
    }
    return pages


def _linked_cells(table: Path) -> list[StoredCell]:
    """With an `anchor` for each doubtful cell in the part of its table that the report prints."""
    witnesses = {one.witness: one for one in read_audit(table).witnesses}
    numbers = {witness: number for number, witness in enumerate(witnesses, start=1)}
    name = re.sub(r"\W", lambda odd: f"-{ord(odd[0]):x}", table.stem, flags=re.A)
    cells = read_cells(table)
    for cell in cells:
        rows_printed = max(1, MOST_CELLS // len(witnesses[cell.witness].columns))
        if cell.status not in SOUND and cell.row_index < rows_printed:
            place = f"{numbers[cell.witness]}-{cell.row_index}-{cell.column_index}"
            cell.anchor = f"cell-{name}-{place}"
    return cells


def _ranked(cells: Iterable[StoredCell]) -> list[StoredCell]:
    """The faults, from the gravest."""
    return sorted((cell for cell in cells if cell.rank), key=attrgetter("rank"))


def _largest_first(cells: Iterable[StoredCell]) -> list[StoredCell]:
    """The faults of all the witnesses together, in the order that each one's own are ranked."""

    def order(cell: StoredCell) -> tuple[bool, float]:
        return cell.opinion == Opinion.MISREAD, -abs(cell.overall_cost or cell.residual or 0)

    return sorted(_ranked(cells), key=order)


def _by_place(cells: Iterable[StoredCell]) -> list[list[StoredCell]]:
    """Gathered by their place in the table, so that what several witnesses have counts once."""
    places: dict[tuple[int, int], list[StoredCell]] = {}
    for cell in cells:
        places.setdefault((cell.edition_row, cell.edition_column), []).append(cell)
    return list(places.values())


def _places_checked(cells: Iterable[StoredCell]) -> int:
    """How much of the table these cells cover. A row that is typed twice counts once."""
    checked = (cell for cell in cells if cell.status != Status.UNCHECKED)
    return len({(cell.row_argument, cell.column_argument) for cell in checked})
