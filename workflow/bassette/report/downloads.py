"""What each file that the report offers holds."""

from contextlib import closing

from bassette.report.bibliography import joined
from bassette.report.outline import Outline
from bassette.report.results import Results
from bassette.report.studies import Result, every_study
from bassette.support.store import stream_records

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
