"""The report: one file that needs no network and no script."""

import base64
import re
import textwrap
from collections.abc import Callable
from contextlib import closing
from itertools import islice

from markupsafe import Markup

from bassette.errors import printable
from bassette.report.audit.page import render
from bassette.report.bibliography import bibtex, joined
from bassette.report.outline import Outline
from bassette.report.results import Results
from bassette.report.studies import Contribution, Result, every_study, every_subject
from bassette.support.spreadsheets import BYTE_ORDER_MARK, csv_text
from bassette.support.store import stream_records

# What each file that the report offers holds.

_CLAIMS = Result(
    "claims", "Every statement, with what is printed, what we compute, and the verdict."
)
EDITION_FILES = {
    "report.html": "The audit’s own page, with every cell and its evidence.",
    "edition.csv": "The edited table.",
    "apparatus.csv": "Its apparatus of readings and corrections.",
    "edition.xlsx": "The edition as a workbook.",
    "edition.tex": "The edition in LaTeX, for print.",
    "edition.xml": "The edition in TEI.",
}


def description(name: str, results: Results, outline: Outline) -> str:
    """Of the result `name`. One that isn't catalogued is described by its columns."""
    studied = (result for study in every_study().values() for result in study.results)
    if described := dict([_CLAIMS, *studied]).get(name):
        return described
    if name in (f"audit/{table.key}" for table in outline.tables):
        return "Each cell of each witness, as transcribed and as recomputed, with its verdict."
    with closing(row for row in stream_records(results.path(name))) as rows:
        columns = next(rows, {})
    return f"A table of {joined(columns)}." if columns else "A table with no rows."


def edition_files(results: Results, key: str) -> dict[str, str]:
    """Those that exist for the table `key`, by their paths from the report, with what each is."""
    paths = {f"edition/{key}/{name}": text for name, text in EDITION_FILES.items()}
    return {path: text for path, text in paths.items() if (results.root / path).is_file()}


_MOST_ROWS_EMBEDDED = 5000


def _data_uri(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _templates(
    subjects: list[Contribution], named: Callable[[Contribution], tuple[str, ...]]
) -> list[str]:
    return [f"{subject.name}/chapters/{name}" for subject in subjects for name in named(subject)]


def _chapters(subjects: list[Contribution]) -> list[str]:
    return [
        "chapter_errata.html",
        *_templates(subjects, lambda subject: subject.first_chapters),
        "chapter_statements.html",
        *_templates(subjects, lambda subject: subject.chapters),
        "chapter_audits.html",
        "chapter_method.html",
        "chapter_downloads.html",
        "chapter_bibliography.html",
    ]


def report_page(results: Results, outline: Outline, downloads: list[str]) -> str:
    """`downloads` are the results to embed as CSV."""

    def as_csv(name: str) -> str | None:
        rows = list(islice(stream_records(results.path(name)), _MOST_ROWS_EMBEDDED + 1))
        text = BYTE_ORDER_MARK + csv_text(rows[0] if rows else [], (row.values() for row in rows))
        return _data_uri(text.encode(), "text/csv") if len(rows) <= _MOST_ROWS_EMBEDDED else None

    def picture(name: str) -> str:
        return _data_uri((results.root / "figures" / f"{name}.svg").read_bytes(), "image/svg+xml")

    captions = {name: text for one in every_study().values() for name, text in one.figures.items()}
    subjects, cited = every_subject(), outline.works
    return render(
        "report.html",
        results=results,
        outline=outline,
        chapter_templates=_chapters(subjects),
        method_templates=_templates(subjects, lambda subject: subject.methods),
        captions=captions,
        picture=picture,
        downloads=downloads,
        as_csv=as_csv,
        as_text=lambda text, kind: _data_uri(text.encode(), kind),
        describe=lambda name: description(name, results, outline),
        edition_files=lambda key: edition_files(results, key),
        works=cited,
        bibtex=bibtex(outline.title, cited),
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
