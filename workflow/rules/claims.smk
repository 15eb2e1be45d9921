"""Verdicts on the sources' statements.

Inputs:  each source's files of statements, and the results that their checks ask for
Outputs: results/claims/<group>.parquet, and all of them together in results/claims.parquet
"""

CLAIM_PARTS = [f"results/claims/{group}.parquet" for group in PLAN.groups]
EVIDENCE_FILES = []

for (group, files), part in zip(PLAN.groups.items(), CLAIM_PARTS):
    evidence = {
        name: [str(path) for path in paths]  # plain text, since the job's arguments are JSON
        for find in EVIDENCE
        for name, paths in find(group).items()
    }
    EVIDENCE_FILES += [path for paths in evidence.values() for path in paths]
    modules = sorted({module for file in files for module in file.statements.modules})

    rule:
        name:
            f"claims_{group}"
        input:
            files=[file.statements.path for file in files],
            **evidence,
        output:
            table=part,
        params:
            job=step("project.steps.statements.judge", modules=modules, evidence=evidence),
        priority: SHORT_JOB
        log:
            f"results/logs/claims_{group}.log",
        message:
            f"Judging statements: {group}"
        shell:
            RUN_STEP


rule claims:
    input:
        parts=CLAIM_PARTS,
    output:
        table="results/claims.parquet",
    params:
        job=step("project.steps.statements.claims"),
    log:
        "results/logs/claims.log",
    message:
        "Collecting the verdicts"
    shell:
        RUN_STEP
