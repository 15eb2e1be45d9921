"""The report: a paper and its companion pages, each a file that needs no network and no script."""

import base64
import html
import posixpath
import re
import textwrap
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import islice
from urllib.parse import unquote

from markupsafe import Markup

from bassette.errors import printable
from bassette.report.audit.page import templates
from bassette.report.bibliography import bibtex, joined
from bassette.report.outline import Outline
from bassette.report.results import Results
from bassette.report.studies import Companion, Contribution, Result, every_study, every_subject
from bassette.support.spreadsheets import BYTE_ORDER_MARK, csv_text
from bassette.support.store import stream_records

PAPER = "report.html"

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
        return "Each cell of each copy, as transcribed and as recomputed, with its verdict."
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
        *_templates(subjects, lambda subject: subject.first_chapters),
        "chapter_errata.html",
        "chapter_statements.html",
        *_templates(subjects, lambda subject: subject.chapters),
        "chapter_audits.html",
        "chapter_method.html",
        "chapter_provenance.html",
        "chapter_downloads.html",
        "chapter_bibliography.html",
    ]


# Users' text has its quotation marks and brackets escaped, so these find our own markup alone.
_ANCHOR = re.compile(r'<\w[^<>]*\sid="([^"]*)"')
_LINK = re.compile(r'(<a\s[^<>]*?\bhref=")(?!\w+:)([^"]*)"')


def _linked(pages: dict[str, str]) -> dict[str, str]:
    """Templates link as if the paper held everything. This points each link from its own page."""
    anchors = {path: set(map(html.unescape, _ANCHOR.findall(page))) for path, page in pages.items()}

    def address(target: str, here: str) -> str:
        path, mark, anchor = target.partition("#")
        if not path:
            name = unquote(html.unescape(anchor))
            path = next((page for page in (here, *pages) if name in anchors[page]), here)
            if path == here:
                return target
        return posixpath.relpath(path, posixpath.dirname(here) or ".") + mark + anchor

    def relinked(here: str) -> str:
        return _LINK.sub(lambda link: f'{link[1]}{address(link[2], here)}"', pages[here])

    return {path: relinked(path) for path in pages}


def report_pages(
    results: Results, outline: Outline, downloads: list[str], companions: Sequence[Companion] = ()
) -> dict[str, str]:
    """By their paths in the results folder, the paper first.

    `downloads` are the results to embed as CSV. A chapter whose companion is not among `companions`
    stays in the paper.
    """

    def as_csv(name: str) -> str | None:
        rows = list(islice(stream_records(results.path(name)), _MOST_ROWS_EMBEDDED + 1))
        text = BYTE_ORDER_MARK + csv_text(rows[0] if rows else [], (row.values() for row in rows))
        return _data_uri(text.encode(), "text/csv") if len(rows) <= _MOST_ROWS_EMBEDDED else None

    def picture(name: str) -> str:
        return _data_uri((results.root / "figures" / f"{name}.svg").read_bytes(), "image/svg+xml")

    captions = {name: text for one in every_study().values() for name, text in one.figures.items()}
    subjects, cited = every_subject(), outline.works
    pages = templates(
        results=results,
        outline=outline,
        companions=companions,
        PAPER=PAPER,
        introductions=_templates(subjects, lambda subject: subject.introductions),
        method_templates=_templates(subjects, lambda subject: subject.methods),
        captions=captions,
        picture=picture,
        downloads=downloads,
        as_csv=as_csv,
        as_text=lambda text, kind: _data_uri(text.encode(), kind),
        describe=lambda name: description(name, results, outline),
        edition_files=lambda key: edition_files(results, key),
        works=cited,
        bibtex=bibtex(outline.title, outline.imprint, cited),
    )
    written = (pages.get_template(name).module for name in _chapters(subjects))
    chapters = [chapter for chapter in written if vars(chapter)["title"]]
    paths = {companion.name: companion.path for companion in companions}
    book: dict[str, list[object]] = {path: [] for path in (PAPER, *paths.values())}
    for chapter in chapters:
        book[paths.get(getattr(chapter, "companion", ""), PAPER)].append(chapter)
    frame = pages.get_template("report.html")
    return _linked({path: frame.render(here=path, book=book) for path in book})


def _items(page: str, kind: str) -> list[str]:
    items = re.findall(f'<li class="{kind}">(.*?)</li>', page, re.DOTALL)
    return [printable(Markup(item).striptags()) for item in items]


def _as_list(items: list[str]) -> str:
    lines = (textwrap.fill(one, 96, initial_indent="- ", subsequent_indent="  ") for one in items)
    return "".join(f"{line}\n" for line in lines)


def findings_text(paper: str, *companions: str) -> str:
    """The paper's leads as plain text and, after a blank line, every other finding of any page."""
    leads = _items(paper, "lead")
    others = [lead for page in companions for lead in _items(page, "lead") if lead not in leads]
    others += [finding for page in (paper, *companions) for finding in _items(page, "finding")]
    return "\n".join(filter(None, (_as_list(leads), _as_list(others))))
