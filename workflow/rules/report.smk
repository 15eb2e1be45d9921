"""Figures and the report, drawn from results alone.

Inputs:  the Parquet files under results/
Outputs: results/figures/, results/report.html, results/findings.txt
"""

CHAPTER_INPUTS = {
    "table": ["results/audit/demoivre_1756_bassette.parquet"],
    "bassette": [
        rules.bassette_fair_face.output.table,
        "results/bassette/simulation.parquet",
        rules.bassette_convergence.output.table,
    ],
    "games": [
        rules.bassette_fair_face.output.table,
        rules.pharaon_loss.output.table,
        rules.bassette_counting_simulation.output.table,
    ],
    "blackjack": [
        "results/audit/holland_casino_chart.parquet",
        *rules.blackjack_edges.output,
    ],
    "counting": [*rules.counting_merge.output, *rules.counting_examples.output],
}

for chapter, tables in CHAPTER_INPUTS.items():

    rule:
        name:
            f"figures_{chapter}"
        input:
            code=code("steps.drawing", f"report.figures.{chapter}"),
            tables=tables,
        output:
            figures=figures(chapter),
        params:
            chapter=chapter,
        log:
            f"results/logs/figures_{chapter}.log",
        shell:
            "{STEP} drawing.draw --chapter {params.chapter} --results results 2> {log:q}"


rule report_page:
    input:
        code=code("steps.publishing"),
        templates=project.templates(),
        figures=[figures(chapter) for chapter in FIGURES],
        drawn_from=list(CHAPTER_INPUTS.values()),
        audits=expand(rules.audit_table.output.table, table=TABLES),
        search=rules.blackjack_rule_search.output,
        claims=rules.claims.output.table,
        counting=rules.bassette_counting.output.table,
        pharaon="results/pharaon/simulation.parquet",
        sensitivity=rules.audit_sensitivity.output.table,
    output:
        page="results/report.html",
        findings="results/findings.txt",
    log:
        "results/logs/report_page.log",
    shell:
        "{STEP} publishing.report --results results --audits {input.audits:q}"
        " --page {output.page:q} --findings {output.findings:q} 2> {log:q}"
