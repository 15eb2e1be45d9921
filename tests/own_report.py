"""Reports on made-up sources, written without the pipeline."""

import yaml

from bassette.project.steps.report_page import outline_of
from bassette.project.steps.table_audits import audit
from bassette.report.page import PAPER, findings_text, report_pages
from bassette.report.results import Results
from bassette.sources.plan import plan_for
from bassette.sources.source import open_source


def report_on(results, *folders, downloads=()):
    """The page on the sources in these `folders`, whose `results` are made already."""
    plan, results = plan_for([open_source(folder) for folder in folders]), Results(results)
    return report_pages(results, outline_of(plan, results), list(downloads))[PAPER]


def described(folder, **about):
    folder.mkdir(exist_ok=True)
    (folder / "source.yaml").write_text(yaml.safe_dump({"format_version": 1, **about}), "utf-8")
    return folder


def own_report(root, rows, columns, slips=None, formula=True, table=None, sources=()):
    """On one table, whose cell is 1000 × column + row.

    `slips` are texts by (row, column), `table` is the table's entry in its source.yaml, and
    `sources` are the descriptions of further sources.
    """
    folder = described(root / "sums", tables=[{"file": "table.yaml", **(table or {})}])
    heads = range(1, columns + 1)
    lines = [["n", *heads]] + [
        [row, *((slips or {}).get((row, column), 1000 * column + row) for column in heads)]
        for row in range(1, rows + 1)
    ]
    (folder / "copy.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    (folder / "table.yaml").write_text(
        "format_version: 1\ntitle: Sums\nwitnesses: [{file: copy.csv, name: copy}]\n"
        + ("formula: 1000*col + row\n" if formula else "")
    )
    results = root / "results"
    audit(
        folder / "table.yaml",
        results / "audit/sums.parquet",
        page=results / "edition/sums/report.html",
    )
    others = [described(root / f"other{i}", **about) for i, about in enumerate(sources)]
    page = report_on(results, folder, *others, downloads=["audit/sums"])
    (results / "report.html").write_text(page, "utf-8")
    (results / "findings.txt").write_text(findings_text(page), "utf-8")
    return results / "report.html"
