"""Card counting at blackjack, in shards.

Inputs:  the settings under `blackjack.simulation` and `blackjack.ceiling`, and `seed`
Outputs: results/blackjack/{counting,by_count,indices,bankroll_paths,systems,ceiling,ceiling_shares}.parquet
"""

COUNTING_SHARDS = SETTINGS["blackjack"]["simulation"]["shards"]


rule counting_shard:
    output:
        tally="results/shards/blackjack/{shard}-of-{shards}.parquet",
    params:
        job=step(
            "blackjack.steps.counting.play", rounds=setting("blackjack.simulation.rounds"), seed=setting("seed")
        ),
    threads: shard_threads
    # The first compiles the simulator, which the others would otherwise wait for.
    priority: lambda wildcards: int(wildcards.shard == "1")
    resources:
        runtime=minutes(SETTINGS["blackjack"]["simulation"]["rounds"], done_in_a_minute=3e7),
    log:
        "results/logs/counting_shard_{shard}-of-{shards}.log",
    message:
        "Playing blackjack, part {wildcards.shard} of {wildcards.shards}"
    shell:
        RUN_STEP


COUNTING_TALLIES = expand(
    rules.counting_shard.output.tally, shard=range(1, COUNTING_SHARDS + 1), shards=COUNTING_SHARDS
)


rule counting_ceiling:
    output:
        table="results/blackjack/ceiling.parquet",
    params:
        job=step("blackjack.steps.ceiling.analyse", shoes=setting("blackjack.ceiling.shoes"), seed=setting("seed")),
    resources:
        runtime=minutes(SETTINGS["blackjack"]["ceiling"]["shoes"], done_in_a_minute=2000),
    log:
        "results/logs/counting_ceiling.log",
    message:
        "Playing sampled shoes perfectly"
    shell:
        RUN_STEP


rule counting_merge:
    input:
        tallies=COUNTING_TALLIES,
        ceilings=rules.counting_ceiling.output.table,
    output:
        table="results/blackjack/counting.parquet",
        by_count="results/blackjack/by_count.parquet",
        shares="results/blackjack/ceiling_shares.parquet",
    params:
        job=step("blackjack.steps.counting.merge"),
    log:
        "results/logs/counting_merge.log",
    message:
        "Adding up the blackjack rounds"
    shell:
        RUN_STEP


rule counting_examples:
    output:
        indices="results/blackjack/indices.parquet",
        paths="results/blackjack/bankroll_paths.parquet",
        systems="results/blackjack/systems.parquet",
    params:
        job=step("blackjack.steps.counting.illustrate", seed=setting("seed")),
    log:
        "results/logs/counting_examples.log",
    message:
        "Deriving a counter's index numbers"
    shell:
        RUN_STEP
