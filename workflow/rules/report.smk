"""Figures, the report, and the manifest.

Inputs:  the Parquet files under results/, and the sources' descriptions
Outputs: results/{figures,report}/, results/{report.html,findings.txt,manifest.json}
"""

from bassette.project.identifier import settings_that_bear


def files_of(results):
    return [f"results/{result.name}.parquet" for result in results]


def drawn_from(study):
    audited = [f"results/audit/{PLAN.studies[study.name]}.parquet"] if study.models else []
    return audited + files_of(study.drawn)


STUDIES = [study for study in every_study().values() if study.name in PLAN.studies]
FIGURE_FILES = expand(
    "results/figures/{name}.{kind}",
    name=[name for study in STUDIES for name in study.figures],
    kind=["svg", "png"],
)
REPORTED_TABLES = sorted(
    {
        *AUDITS,
        *(file for study in STUDIES for file in files_of(study.results)),
        *(rules.claims.output if CLAIM_PARTS else []),
    }
)

CHAPTERS = {}  # the studies that have figures, by subject and chapter
for subject in every_subject():
    for study in subject.studies:
        if study.name in PLAN.studies and study.figures:
            CHAPTERS.setdefault((subject.name, study.chapter), []).append(study)

for (subject, chapter), studies in CHAPTERS.items():
    captions = {name: caption for study in studies for name, caption in study.figures.items()}

    rule:
        name:
            f"figures_{chapter}"
        input:
            tables=[file for study in studies for file in drawn_from(study)],
        output:
            vectors=[f"results/figures/{name}.svg" for name in captions],
            pictures=[
                captioned(f"results/figures/{name}.png", caption.text, "Figures")
                for name, caption in captions.items()
            ],
        params:
            job=step(
                "project.steps.figures.draw",
                subject=subject,
                results="results",
                studies={study.name: PLAN.studies[study.name] for study in studies},
            ),
        priority: SHORTEST_JOB
        log:
            f"results/logs/figures_{chapter}.log",
        message:
            f"Drawing figures: {chapter}"
        shell:
            RUN_STEP


rule house_edges:
    output:
        table="results/house_edges.parquet",
    params:
        job=step("project.steps.house_edges.collect"),
    log:
        "results/logs/house_edges.log",
    message:
        "Computing the house edges"
    shell:
        RUN_STEP


rule report_page:
    input:
        descriptions=sorted(set(PLAN.files)),  # its identifier covers every one
        figures=FIGURE_FILES,
        editions=EDITIONS,
        tables=REPORTED_TABLES,
        claims=CLAIM_PARTS,
    output:
        page=captioned("results/report.html", "The findings, with their evidence.", "Report"),
        companions=[f"results/{companion.path}" for companion in PLAN.companions],
        findings="results/findings.txt",
    params:
        job=step(
            "project.steps.report_page.report",
            results="results",
            sources=setting("sources"),
            title=setting("title"),
            author=setting("author"),
            date=setting("date"),
            settings=settings_that_bear(PLAN, SETTINGS),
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
            *EVIDENCE_FILES,
            *(shard for study in STUDIES for shard in SHARDS.get(study.name, [])),
        ],
    output:
        manifest="results/manifest.json",
    params:
        job=step("project.manifest.write_manifest", settings=SETTINGS, configured=CONFIGURED),
    log:
        "results/logs/manifest.log",
    message:
        "Recording the manifest"
    shell:
        RUN_STEP
