"""Write the report. Whatever the sources leave unsaid in its outline is taken from their results."""

from pathlib import Path

from bassette.report.outline import (
    CitedWork,
    HeldWitness,
    Outline,
    ReportedSource,
    ReportedStatements,
    ReportedTable,
    VerdictReader,
)
from bassette.report.page import findings_text, report_page
from bassette.report.results import Results
from bassette.sources.plan import Plan, make_plan
from bassette.sources.source import Source, SourceStatements, SourceTable
from bassette.support.files import write_text


def _cited(citation: dict) -> CitedWork:
    keys = {key: text for key, text in citation.items() if key not in ("in", "authors")}
    return CitedWork(
        within=citation.get("in", ""), authors=tuple(citation.get("authors", ())), **keys
    )


class _Outliner:
    def __init__(self, plan: Plan, results: Results) -> None:
        self._studies, self._results = plan.studies, results
        self._verdicts = VerdictReader(results)

    def _if_run(self, study: str | None) -> str | None:
        return study if study in self._studies else None

    def _table(self, table: SourceTable, source: Source) -> ReportedTable:
        audit, entry = self._results.about(f"audit/{table.key}"), table.about
        held = {
            one["name"]: HeldWitness(
                one.get("kind", HeldWitness.kind), one.get("compared_with_print")
            )
            for one in entry.get("witnesses", [])
        }
        studies = (study for study, key in self._studies.items() if key == table.key)
        return ReportedTable(
            key=table.key,
            name=entry.get("name") or audit["title"],
            about=audit,
            held=[held.get(one["witness"], HeldWitness()) for one in audit["witnesses"]],
            introduction=entry.get("introduction", ""),
            provenance=source.about.get("provenance", ""),
            printed_cells=entry.get("printed_cells"),
            study=next(studies, self._if_run(entry.get("shown_with"))),
        )

    def _statements(self, file: SourceStatements, source: Source) -> ReportedStatements:
        return ReportedStatements(
            claims=self._verdicts.take(file.group, len(file.statements.ids)),
            named_author=source.about.get("author", ""),
            notation=file.about.get("notation", ""),
            model_labelled=file.about.get("model_labelled", False),
            study=self._if_run(file.about.get("shown_with")),
        )

    def source(self, source: Source) -> ReportedSource:
        about = source.about
        tables = [self._table(table, source) for table in source.tables]
        files = [self._statements(file, source) for file in source.statements]
        files = [file for file in files if file.claims]
        cited = [file.source for file in files]
        titles = [*(table.about["title"] for table in tables), *cited, source.name]
        citations = [*(table.about["citation"] for table in tables), *cited]
        title = about.get("title", titles[0])
        inferred = CitedWork(text=next(filter(None, citations), title))
        return ReportedSource(
            title=title,
            citation=_cited(about["citation"]) if "citation" in about else inferred,
            tables=tables,
            statements=files,
            subject=about.get("subject", ""),
            author=about.get("author", ""),
            provenance=about.get("provenance", ""),
            second_hand=about.get("second_hand", False),
            cites=tuple(map(_cited, about.get("cites", []))),
        )


def outline_of(plan: Plan, results: Results, title: str = "") -> Outline:
    """`title` replaces the one that the sources give."""
    outliner = _Outliner(plan, results)
    return Outline([outliner.source(source) for source in plan.sources], plan.studies, title)


def report(
    results: Path,
    tables: list[Path],
    page: Path,
    findings: Path,
    sources: str | list[str],
    title: str,
) -> None:
    """`tables` are offered for download."""
    folder = Results(results)
    downloads = [path.relative_to(results).with_suffix("").as_posix() for path in tables]
    html = report_page(folder, outline_of(make_plan(sources), folder, title), downloads)
    write_text(findings, findings_text(html))
    write_text(page, html)
