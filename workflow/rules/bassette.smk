"""Bassette's exact tables, and counting cards at it.

Inputs:  the settings under `bassette`, and `seed`
Outputs: results/bassette/{loss,fair_face,counting,counting_simulation}.parquet
"""


rule bassette_loss:
    output:
        table="results/bassette/loss.parquet",
    params:
        job=step("games.steps.losses.bassette", faces=setting("bassette.faces")),
    log:
        "results/logs/bassette_loss.log",
    message:
        "Computing the losses at Bassette"
    shell:
        RUN_STEP


rule bassette_fair_face:
    output:
        table="results/bassette/fair_face.parquet",
    params:
        job=step("games.steps.losses.fair_faces"),
    log:
        "results/logs/bassette_fair_face.log",
    message:
        "Computing the fair faces"
    shell:
        RUN_STEP


rule bassette_counting:
    output:
        table="results/bassette/counting.parquet",
    params:
        job=step("games.steps.counting.exact", faces=setting("bassette.faces")),
    log:
        "results/logs/bassette_counting.log",
    message:
        "Counting cards at Bassette, exactly"
    shell:
        RUN_STEP


rule bassette_counting_simulation:
    output:
        table="results/bassette/counting_simulation.parquet",
    params:
        job=step("games.steps.counting.simulate", counting=setting("bassette.counting"), seed=setting("seed")),
    priority: SHORT_JOB
    resources:
        runtime=minutes(SETTINGS["bassette"]["counting"]["shuffles"], done_in_a_minute=1e5),
    log:
        "results/logs/bassette_counting_simulation.log",
    message:
        "Counting cards at Bassette, by dealing"
    shell:
        RUN_STEP
