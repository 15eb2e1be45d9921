"""Pharaon's exact table, and the banker's gain per cent there and at Bassette.

Outputs: results/pharaon/loss.parquet, results/gain_per_cent.parquet
"""


rule pharaon_loss:
    output:
        table="results/pharaon/loss.parquet",
    params:
        job=step("games.steps.losses.pharaon"),
    log:
        "results/logs/pharaon_loss.log",
    message:
        "Computing the losses at Pharaon"
    shell:
        RUN_STEP


rule gain_per_cent:
    output:
        table="results/gain_per_cent.parquet",
    params:
        job=step("games.steps.losses.tabulate"),
    log:
        "results/logs/gain_per_cent.log",
    message:
        "Computing the banker's gain per cent"
    shell:
        RUN_STEP
