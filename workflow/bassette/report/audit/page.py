"""The page of one audit: a single file that needs no network, and can be read without script."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bassette.report.audit import words
from bassette.report.audit.grid import LOOKS, AuditGrid, read_cells
from bassette.report.audit.grid_data import grid_data
from bassette.report.audit.grid_sheets import WIDEST, excerpt
from bassette.report.audit.migration import edition_of_released
from bassette.report.audit.residual_plot import residual_plot
from bassette.report.audit.scan_views import ScanViews
from bassette.report.audit.stemma_plot import stemma_plot
from bassette.report.rendering import environment
from bassette.support.store import read_about


def render(template: str, **context: object) -> str:
    """Fill a template that shows audits, whole or in part."""
    pages = environment()
    pages.filters |= {
        "whose": words.whose,
        "under": words.under,
        "methods_in_brief": words.methods_in_brief,
    }
    pages.tests["without_formula"] = words.lacks_formula
    pages.globals |= {
        "residual_plot": residual_plot,
        "STATUSES": words.STATUSES,
        "DIAGNOSES": words.DIAGNOSES,
        **context,
    }
    return pages.get_template(template).render()


def audit_page(
    table: Path, exports: Mapping[str, str] | None = None, review: Mapping[str, Any] | None = None
) -> str:
    """The page of the audit stored in `table`.

    `exports` has the address of each file to link, by its name. `review` lets the editor decide in
    the page: it has the server's `token`, its present `state`, and the `editor`'s name.
    """
    about, cells = read_about(table), read_cells(table)
    if review:
        edition = review["state"]["edition"]
    else:
        edition = about.get("edition") or edition_of_released(about, cells)
    grid = AuditGrid([one["witness"] for one in about["witnesses"]], edition, cells)
    descent = about.get("descent") or {}
    scans = ScanViews(about.get("pages", []))
    return render(
        "audit.html",
        about=about,
        grid=grid,
        excerpt=excerpt(grid),
        descent=descent,
        stemma=stemma_plot(descent["tree"], grid.sigla) if descent.get("tree") else None,
        exports=exports or {},
        review=review,
        scans=scans,
        data=grid_data(about["title"], grid, review) | {"scans": scans.for_script()},
        LOOKS=LOOKS,
        WIDEST=WIDEST,
    )
