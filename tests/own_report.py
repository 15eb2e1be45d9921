"""The report on one made-up table, whose cell is 1000 × column + row."""

from bassette.project.steps.table_audits import audit
from bassette.report.page import findings_text, report_page
from bassette.report.results import Results


def own_report(folder, rows, columns, slips=None, formula=True, table=None, sources=()):
    """`slips` are texts by (row, column), and `table` is the table's entry in a source.yaml."""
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
    results = folder / "results"
    audit(
        folder / "table.yaml",
        results / "audit/sums.parquet",
        page=results / "edition/sums/report.html",
    )
    own = {"name": "sums", "tables": [{"key": "sums", **(table or {})}], "statements": []}
    others = [{"name": "other", "tables": [], "statements": [], **source} for source in sources]
    outline = {"title": "", "studies": {}, "sources": [own, *others]}
    page = report_page(Results(results, {}), ["sums"], ["audit/sums"], outline)
    (results / "report.html").write_text(page, "utf-8")
    (results / "findings.txt").write_text(findings_text(page), "utf-8")
    return results / "report.html"
