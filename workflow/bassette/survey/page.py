"""The report of a survey."""

import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bassette.report.rendering import environment
from bassette.survey.entries import WHOLE_FILE, SurveyedTable, TableClass, ranked
from bassette.survey.parallels.search import Parallel
from bassette.survey.parallels.summary import chance_in_words, errors_in_words

_TEMPLATES = Path(__file__).parent / "templates"
_MEANINGS = {
    TableClass.COMPUTED: "Some column is a function of the labels.",
    TableClass.RELATED: "There are relations among the cells, such as totals.",
    TableClass.EMPIRICAL: "No formula was found, so nothing is vouched for.",
    TableClass.NOT_NUMERICAL: "Indexes, errata and lists of words.",
    TableClass.UNREADABLE: "Found, but not read.",
}


def adoption(table: SurveyedTable) -> str:
    """The command that copies it into the project, with its formula."""
    name = f"{Path(table.page).stem.rsplit('-', 2)[0].lstrip('_')}_{table.table}".lstrip("_")
    formula = ["--formula", "auto"] if table.formulas else []
    decimal = ["--decimal", table.decimal] if table.decimal else []
    options = ["--table", str(table.table), *decimal, *formula, "--name", name]
    return shlex.join(["bassette", "init", table.file, *options])


def survey_page(rows: Sequence[SurveyedTable], parallels: Sequence[Parallel]) -> str:
    tables = [one for one in rows if one.table != WHOLE_FILE]
    by_file: dict[str, list[SurveyedTable]] = {}
    for table in tables:
        by_file.setdefault(table.file, []).append(table)
    page = environment(_TEMPLATES).get_template("survey.html")
    return page.render(
        files=len({one.file for one in rows}),
        by_file=by_file,
        tables={(one.file, one.table): one for one in tables},
        kinds=Counter(one.kind for one in tables),
        meanings=_MEANINGS,
        faulty=ranked(tables),
        sound=[one for one in tables if one.checked and not (one.faults or one.findings)],
        suspected=[one for one in tables if one.suspects and not one.formulas],
        unread=[one for one in rows if one.kind == TableClass.UNREADABLE],
        parallels=parallels,
        chance_in_words=chance_in_words,
        errors_in_words=errors_in_words,
        adoption=adoption,
    )
