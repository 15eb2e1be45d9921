"""Bassette and Pharaon: exact tables, counting cards, and simulations in shards."""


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
        job=step(
            "games.steps.counting.simulate",
            face=setting("bassette.counting.face"),
            shuffles=setting("bassette.counting.shuffles"),
            seed=setting("seed"),
        ),
    priority: SHORT_JOB
    resources:
        runtime=minutes(SETTINGS["bassette"]["counting"]["shuffles"], done_in_a_minute=1e5),
    log:
        "results/logs/bassette_counting_simulation.log",
    message:
        "Counting cards at Bassette, by dealing"
    shell:
        RUN_STEP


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
        job=step("games.steps.losses.gains_per_cent"),
    log:
        "results/logs/gain_per_cent.log",
    message:
        "Computing the banker's gain per cent"
    shell:
        RUN_STEP


if "bassette_table" in PLAN.studies:

    rule audit_sensitivity:
        input:
            **table_studied("bassette_table"),
        output:
            table="results/bassette/sensitivity.parquet",
        params:
            job=step("project.steps.table_audits.sensitivity"),
        priority: SHORT_JOB
        log:
            "results/logs/audit_sensitivity.log",
        message:
            "Planting every slip in the Bassette table"
        shell:
            RUN_STEP

    rule recover_formulas:
        input:
            **table_studied("bassette_table"),
        output:
            table="results/bassette/recovered_formulas.parquet",
        params:
            job=step("project.steps.recovery.formulas"),
        priority: SHORT_JOB
        log:
            "results/logs/recover_formulas.log",
        message:
            "Recovering the Bassette table's formulas from its numbers"
        shell:
            RUN_STEP


# Roughly, over a whole table.
DEALS_AT_PRECISION_ONE, CELLS = 1e6, 100
# Starting a job takes seconds on one core, so fewer deals don't repay holding a second.
DEALS_FOR_A_THREAD = 2e9


wildcard_constraints:
    game="bassette|pharaon",


def banking_tallies(game):
    shards = SETTINGS[game]["simulation"]["shards"]
    pattern = rules.banking_shard.output.tally
    return expand(pattern, game=game, shard=range(1, shards + 1), shards=shards)


def banking_deals(game):
    sampling = SETTINGS[game]["simulation"]
    return DEALS_AT_PRECISION_ONE / sampling["precision"] ** 2 + CELLS * sampling["min_deals"]


def banking_minutes(wildcards):
    return minutes(banking_deals(wildcards.game), done_in_a_minute=1e10)(wildcards)


def banking_threads(wildcards):
    deals = banking_deals(wildcards.game) / int(wildcards.shards)
    return min(shard_threads(wildcards), 1 + int(deals / DEALS_FOR_A_THREAD))


rule banking_shard:
    output:
        tally="results/shards/{game}/{shard}-of-{shards}.parquet",
    params:
        job=step(
            "games.steps.simulation.deal",
            sampling=lambda wildcards: setting(f"{wildcards.game}.simulation"),
            seed=setting("seed"),
        ),
    threads: banking_threads
    # Three more jobs follow Bassette's in turn. Started with it, Pharaon's would wait for the compiler.
    priority: lambda wildcards: int(wildcards.game == "bassette")
    resources:
        runtime=banking_minutes,
    log:
        "results/logs/{game}_shard_{shard}-of-{shards}.log",
    message:
        "Dealing {wildcards.game}, part {wildcards.shard} of {wildcards.shards}"
    shell:
        RUN_STEP


rule banking_simulation:
    input:
        tallies=lambda wildcards: banking_tallies(wildcards.game),
    output:
        table="results/{game}/simulation.parquet",
    params:
        job=step("games.steps.simulation.merge"),
    log:
        "results/logs/{game}_simulation.log",
    message:
        "Scoring the deals of {wildcards.game}"
    shell:
        RUN_STEP


rule bassette_convergence:
    input:
        simulation="results/bassette/simulation.parquet",
    output:
        table="results/bassette/convergence.parquet",
    params:
        job=step("games.steps.simulation.converge", seed=setting("seed")),
    resources:
        runtime=60,
    log:
        "results/logs/bassette_convergence.log",
    message:
        "Following one estimate as its deals double"
    shell:
        RUN_STEP


SHARDS["bassette_simulation"] = banking_tallies("bassette")
SHARDS["banking_games"] = banking_tallies("pharaon")
