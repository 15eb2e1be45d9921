"""The jobs of `bassette survey`, which writes their plan and then puts their results in --out.

Inputs:  the files in plan.json
Outputs: a result for each file, and from those survey.parquet, parallels.parquet and report.html
"""

from bassette.project import engine
from bassette.project.engine import RUN_STEP, step
from bassette.survey.out_folder import PARALLELS, REPORT, TABLES
from bassette.survey.plan import numbers_beside, read_plan

PLAN = read_plan()
engine.rerun_by_receipts()


rule gather:
    default_target: True
    input:
        results=PLAN.results,
        numbers=[*map(numbers_beside, PLAN.results)],
    output:
        tables=TABLES,
        parallels=PARALLELS,
        report=REPORT,
    params:
        job=step("survey.steps.gather", dates=PLAN.dates),
    resources:
        mem_mb=1500 + 2 * len(PLAN.results),
        runtime=10 + len(PLAN.results) // 100,
    log:
        "logs/gather.log",
    message:
        "Finding parallels, and writing the report"
    shell:
        RUN_STEP


for number, batch in enumerate(PLAN.batches, 1):

    rule:
        name:
            f"survey_{number}"
        output:
            results=batch.results,
            numbers=[*map(numbers_beside, batch.results)],
        params:
            job=step("survey.steps.survey_files", project=PLAN.project, files=batch.files),
            # A parameter made by a function, since Snakemake would take a brace for a wildcard.
            books=lambda wildcards, name=batch.name: name,
        resources:
            mem_mb=3000,
            runtime=batch.minutes,
        log:
            f"logs/survey_{number}.log",
        message:
            "Surveying {params.books}"
        shell:
            RUN_STEP
