"""The report: one file that needs no network and no script."""

import base64
import re
import textwrap
from itertools import islice
from typing import Any

from markupsafe import Markup

from bassette.errors import printable
from bassette.report.audit.page import audit_page
from bassette.report.bibliography import bibtex, works
from bassette.report.catalogue import FIGURES
from bassette.report.downloads import description, edition_files
from bassette.report.outline import Outline, outline_of_results
from bassette.report.rendering import render
from bassette.report.results import Results
from bassette.support.spreadsheets import BYTE_ORDER_MARK, csv_text
from bassette.support.store import stream_records

__all__ = ["audit_page", "findings_text", "report_page"]

_MOST_ROWS_EMBEDDED = 5000


def _data_uri(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def report_page(
    results: Results,
    tables: list[str],
    downloads: list[str],
    outline: dict[str, Any] | None = None,
) -> str:
    """`tables` are the audited ones, and `downloads` the results to embed as CSV.

    `outline` describes the sources. Without it they are made out from the results.
    """

    def as_csv(name: str) -> str | None:
        rows = list(islice(stream_records(results.path(name)), _MOST_ROWS_EMBEDDED + 1))
        text = BYTE_ORDER_MARK + csv_text(rows[0] if rows else [], (row.values() for row in rows))
        return _data_uri(text.encode(), "text/csv") if len(rows) <= _MOST_ROWS_EMBEDDED else None

    def picture(name: str) -> str:
        return _data_uri((results.root / "figures" / f"{name}.svg").read_bytes(), "image/svg+xml")

    figures = {name: entry for chapter in FIGURES.values() for name, entry in chapter.items()}
    contents = Outline(results, outline or outline_of_results(results, tables))
    cited = works(contents)
    return render(
        "report.html",
        results=results,
        outline=contents,
        figures=figures,
        picture=picture,
        downloads=downloads,
        as_csv=as_csv,
        as_text=lambda text, kind: _data_uri(text.encode(), kind),
        describe=lambda name: description(name, results, contents),
        edition_files=lambda key: edition_files(results, key),
        works=cited,
        bibtex=bibtex(contents.title, cited),
    )


def _list_as_text(page: str, kind: str) -> str:
    items = re.findall(f'<li class="{kind}">(.*?)</li>', page, re.DOTALL)
    lines = (printable(Markup(item).striptags()) for item in items)
    return "".join(
        textwrap.fill(line, 96, initial_indent="- ", subsequent_indent="  ") + "\n"
        for line in lines
    )


def findings_text(page: str) -> str:
    """The report's leads and counts as plain text, so that the terminal says what the page does."""
    return "\n".join(filter(None, (_list_as_text(page, kind) for kind in ("lead", "finding"))))
