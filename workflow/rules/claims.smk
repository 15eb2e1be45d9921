"""Verdicts on the sources' statements.

Inputs:  each source's files of statements, and the results that their checks ask for
Outputs: results/claims/<group>.parquet, and all of them together in results/claims.parquet
"""

CLAIM_PARTS = [f"results/claims/{group}.parquet" for group in PLAN.groups]

for (group, files), part in zip(PLAN.groups.items(), CLAIM_PARTS):
    rule_search, tallies, hand_calculation = [], [], []
    if PLAN.speaks_of_its_own_table(group, "hand_calculation"):
        hand_calculation = [rules.blackjack_hand_calculation.output.table]
    if "rule_search" in PLAN.needs(group) and "strategy_chart" in PLAN.studies:
        rule_search = [rules.blackjack_rule_search.output.table]
    if "counting_runs" in PLAN.needs(group):
        tallies = COUNTING_TALLIES

    rule:
        name:
            f"claims_{group}"
        input:
            files=[file.statements.path for file in files],
            rule_search=rule_search,
            tallies=tallies,
            hand_calculation=hand_calculation,
        output:
            table=part,
        params:
            job=step("project.steps.statements.judge"),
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
