"""Write the report."""

from pathlib import Path

from bassette.report.page import findings_text, report_page
from bassette.report.results import Results
from bassette.sources.plan import make_plan
from bassette.support.files import write_text


def report(
    results: Path,
    audits: list[Path],
    tables: list[Path],
    page: Path,
    findings: Path,
    sources: str | list[str],
    title: str,
) -> None:
    """`tables` are offered for download."""
    outline = make_plan(sources).outline(title)
    downloads = [path.relative_to(results).with_suffix("").as_posix() for path in tables]
    folder = Results(results, outline["studies"])
    html = report_page(folder, [path.stem for path in audits], downloads, outline)
    write_text(findings, findings_text(html))
    write_text(page, html)
