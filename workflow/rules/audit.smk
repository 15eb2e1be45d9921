"""Printed tables against recomputed ones.

Inputs:  each table's description, the witnesses that it lists, and the editor's decisions
Outputs: results/audit/<table>.parquet, results/edition/<table>/
"""

import re

from bassette.edition.exports.file_names import EDITION_FILES


rule audit_table:
    input:
        description=lambda wildcards: PLAN.tables[wildcards.table].folder.path,
        files=lambda wildcards: PLAN.tables[wildcards.table].files[1:],
        model=lambda wildcards: outside_code(PLAN.tables[wildcards.table].folder.settings.model),
    output:
        table="results/audit/{table}.parquet",
        page="results/edition/{table}/report.html",
        edition=["results/edition/{table}/" + name for name in EDITION_FILES],
    params:
        job=step("project.steps.table_audits.audit"),
    wildcard_constraints:
        table="|".join(map(re.escape, PLAN.tables)) or "(?!)",
    priority: SHORT_JOB
    resources:
        mem_mb=1500,
    log:
        "results/logs/audit_{table}.log",
    message:
        "Auditing {wildcards.table}"
    shell:
        RUN_STEP


AUDITS = [f"results/audit/{key}.parquet" for key in PLAN.tables]
EDITIONS = [
    f"results/edition/{key}/{name}" for key in PLAN.tables for name in ("report.html", *EDITION_FILES)
]
