"""The report of a survey."""

import re
import shlex
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from bassette.report.rendering import environment
from bassette.survey.entries import ON_OPTIONS, WHOLE_FILE, SurveyedTable, TableClass, ranked
from bassette.survey.parallels.search import Parallel
from bassette.survey.parallels.summary import chance_in_words, errors_in_words

_TEMPLATES = Path(__file__).parent / "templates"
_LONGEST_STEM_BYTES = 60
_MEANINGS = {
    TableClass.COMPUTED: "Some column is a function of the labels.",
    TableClass.RELATED: "There are relations among the cells, such as totals.",
    TableClass.EMPIRICAL: "No formula was found, so nothing is vouched for.",
    TableClass.NOT_NUMERICAL: "Indexes, errata and lists of words.",
    TableClass.UNREADABLE: "Found, but not read.",
}


def _names(files: Collection[str]) -> dict[str, str]:
    """For each file, what its tables' folders are named after. Namesakes are numbered."""
    names, times = {}, Counter[str]()
    for file in files:
        stem = "_".join(re.findall(r"[^\W_]+", Path(file).stem)) or "table"
        stem = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
        times[stem.casefold()] += 1
        names[file] = stem if (nth := times[stem.casefold()]) == 1 else f"{stem}-{nth}"
    return names


def _adoption(table: SurveyedTable, name: str) -> str:
    """The command that copies it into the project, with its formula."""
    decimal = ["--decimal", table.decimal] if table.decimal else []
    options = ["--table", str(table.table), *decimal, "--formula", "auto"]
    file = f"./{table.file}" if table.file.startswith("-") else table.file
    return shlex.join(["bassette", "init", file, *options, "--name", f"{name}_{table.table}"])


def survey_page(rows: Sequence[SurveyedTable], parallels: Sequence[Parallel]) -> str:
    tables = [one for one in rows if one.table != WHOLE_FILE]
    by_file: dict[str, list[SurveyedTable]] = {}
    for table in tables:
        by_file.setdefault(table.file, []).append(table)
    names = _names(by_file)
    page = environment(_TEMPLATES).get_template("survey.html")
    return page.render(
        files=len({one.file for one in rows}),
        by_file=by_file,
        tables={(one.file, one.table): one for one in tables},
        kinds=Counter(one.kind for one in tables),
        meanings=_MEANINGS,
        faulty=ranked(tables),
        sound=[one for one in tables if one.checked and not (one.faults or one.findings)],
        suspected=[one for one in tables if one.suspects],
        unread=[one for one in rows if one.kind == TableClass.UNREADABLE],
        parallels=parallels,
        chance_in_words=chance_in_words,
        errors_in_words=errors_in_words,
        adoption=lambda table: _adoption(table, names[table.file]),
        on_options=ON_OPTIONS.replace("`", ""),
    )
