"""Write the report. Whatever the sources leave unsaid in its outline is taken from their results."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from bassette.project.identifier import report_digest
from bassette.report.audit.loading import read_audit
from bassette.report.bibliography import Citation, Imprint
from bassette.report.outline import (
    HeldWitness,
    Outline,
    ReportedSource,
    ReportedStatements,
    ReportedTable,
    VerdictReader,
)
from bassette.report.page import PAPER, findings_text, report_pages
from bassette.report.results import Results
from bassette.sources.plan import Plan, make_plan
from bassette.sources.source import Source, SourceStatements, SourceTable
from bassette.support.files import write_text


class _Outliner:
    def __init__(self, plan: Plan, results: Results) -> None:
        self._studies, self._results = plan.studies, results
        self._verdicts = VerdictReader(results)

    def _if_run(self, study: str | None) -> str | None:
        return study if study in self._studies else None

    def _table(self, table: SourceTable, source: Source) -> ReportedTable:
        audit, entry = read_audit(self._results.path(f"audit/{table.key}")), table.about
        held = {
            one.name: HeldWitness(one.kind or HeldWitness.kind, one.compared_with_print)
            for one in entry.witnesses or ()
        }
        studies = (study for study, key in self._studies.items() if key == table.key)
        return ReportedTable(
            key=table.key,
            name=entry.name or audit.title,
            about=audit,
            held=[held.get(one.witness, HeldWitness()) for one in audit.witnesses],
            introduction=entry.introduction or "",
            provenance=source.about.provenance or "",
            printed_cells=entry.printed_cells,
            study=next(studies, self._if_run(entry.shown_with)),
        )

    def _statements(self, file: SourceStatements, source: Source) -> ReportedStatements:
        return ReportedStatements(
            claims=self._verdicts.take(file.group, len(file.statements.ids)),
            named_author=source.about.author or "",
            notation=file.about.notation or "",
            model_labelled=bool(file.about.model_labelled),
            study=self._if_run(file.about.shown_with),
            introduction=file.about.introduction or "",
            caveat=file.about.caveat or "",
        )

    def source(self, source: Source) -> ReportedSource:
        about = source.about
        tables = [self._table(table, source) for table in source.tables]
        files = [self._statements(file, source) for file in source.statements]
        files = [file for file in files if file.claims]
        cited = [file.source for file in files]
        titles = [*(table.about.title for table in tables), *cited, source.name]
        citations = [*(table.about.citation for table in tables), *cited]
        title = about.title or titles[0]
        inferred = Citation(text=next(filter(None, citations), title))
        return ReportedSource(
            title=title,
            citation=about.citation or inferred,
            tables=tables,
            statements=files,
            subject=about.subject or "",
            author=about.author or "",
            provenance=about.provenance or "",
            introduction=about.introduction or "",
            second_hand=bool(about.second_hand),
            cites=about.cites or (),
        )


def outline_of(
    plan: Plan, results: Results, title: str = "", imprint: Imprint | None = None
) -> Outline:
    """`title` replaces the one that the sources give."""
    outliner = _Outliner(plan, results)
    sources = [outliner.source(source) for source in plan.sources]
    return Outline(sources, plan.studies, title, imprint or Imprint())


def report(
    results: Path,
    tables: list[Path],
    page: Path,
    findings: Path,
    sources: str | list[str],
    title: str,
    companions: Sequence[Path] = (),
    author: str | list[str] = "",
    date: str = "",
    settings: Mapping[str, object] | None = None,
) -> None:
    """`tables` are offered for download. With no `companions`, the page holds every chapter.

    `settings` are those that bear on the results, for the report's identifier.
    """
    folder = Results(results)
    downloads = [path.relative_to(results).with_suffix("").as_posix() for path in tables]
    plan = make_plan(sources)
    files = {path.stem: path for path in companions}
    beside = [one for one in plan.companions if one.name in files]
    names = [author] if isinstance(author, str) else author
    authors = tuple(name.strip() for name in names if name.strip())
    imprint = Imprint(authors, date, report_digest(plan, settings or {}))
    pages = report_pages(folder, outline_of(plan, folder, title, imprint), downloads, beside)
    write_text(findings, findings_text(*pages.values()))
    for companion in beside:
        write_text(files[companion.name], pages[companion.path])
    write_text(page, pages[PAPER])
