"""Figures, the report, and the manifest.

Inputs:  the Parquet files under results/, and the sources' descriptions
Outputs: results/figures/, results/{report.html,findings.txt,manifest.json}
"""

for chapter in dict.fromkeys(study.chapter for study in STUDIES.values() if study.figures):
    shown = {name: study for name, study in STUDIES.items() if study.chapter == chapter}
    names = [name for study in shown.values() for name in study.figures]

    rule:
        name:
            f"figures_{chapter}"
        input:
            tables=[table for study in shown.values() for table in study.drawn],
        output:
            vectors=expand("results/figures/{name}.svg", name=names),
            pictures=[
                captioned(f"results/figures/{name}.png", FIGURES[chapter][name].caption, "Figures")
                for name in names
            ],
        params:
            job=step(
                "project.steps.figures.draw",
                chapter=chapter,
                results="results",
                studies={name: PLAN.studies[name] for name in shown},
            ),
        priority: SHORTEST_JOB
        log:
            f"results/logs/figures_{chapter}.log",
        message:
            f"Drawing figures: {chapter}"
        shell:
            RUN_STEP


rule report_page:
    input:
        descriptions=PLAN.descriptions,
        figures=FIGURE_FILES,
        audits=AUDITS,
        editions=EDITIONS,
        tables=REPORTED_TABLES,
        claims=CLAIM_PARTS,
    output:
        page=captioned("results/report.html", "The findings, with their evidence.", "Report"),
        findings="results/findings.txt",
    params:
        job=step(
            "project.steps.report_page.report", results="results", sources=setting("sources"), title=setting("title")
        ),
    resources:
        mem_mb=1500,
    log:
        "results/logs/report_page.log",
    message:
        "Writing the report"
    shell:
        RUN_STEP


rule manifest:
    input:
        rules=places.rule_files(),
        results=[
            *rules.report_page.output,
            *FIGURE_FILES,
            *REPORTED_TABLES,
            *EDITIONS,
            *CLAIM_PARTS,
            *sorted(SHARDS),
        ],
    output:
        manifest="results/manifest.json",
    params:
        job=step("project.steps.manifest.record", settings=SETTINGS, configured=CONFIGURED),
    log:
        "results/logs/manifest.log",
    message:
        "Recording the manifest"
    shell:
        RUN_STEP
