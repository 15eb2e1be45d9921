"""Recompute, audit, simulate and report. Settings: workflow/config.yaml."""

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"


onstart:
    GUARD.begin([*rules.manifest.input.results, *rules.manifest.output])


onsuccess:
    GUARD.end()


rule all:
    default_target: True
    input:
        "results/report.html",
        "results/manifest.json",
    message:
        "Finishing"


for subject in every_subject():

    include: f"workflow/rules/{subject.name}.smk"


include: "workflow/rules/audit.smk"
include: "workflow/rules/claims.smk"
include: "workflow/rules/report.smk"


engine.give_default_resources(workflow, mem_mb=800, runtime=10)
