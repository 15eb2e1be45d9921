"""Blackjack: exact values, and card counting in shards."""

from bassette.blackjack.studies import printed_values

if "strategy_chart" in PLAN.studies:

    rule blackjack_rule_search:
        input:
            **table_studied("strategy_chart"),
        output:
            table="results/blackjack/rule_search.parquet",
            changes="results/blackjack/chart_changes.parquet",
        params:
            job=step("blackjack.steps.rule_search.search", decks=setting("blackjack.search_decks")),
        priority: 1
        log:
            "results/logs/blackjack_rule_search.log",
        message:
            "Searching for the strategy chart's rules"
        shell:
            RUN_STEP


rule blackjack_removal:
    output:
        table="results/blackjack/removal.parquet",
    params:
        job=step("blackjack.steps.removal.compute"),
    log:
        "results/logs/blackjack_removal.log",
    message:
        "Computing the effects of removal"
    shell:
        RUN_STEP


if "hand_calculation" in PLAN.studies:

    rule blackjack_hand_calculation:
        input:
            **table_studied("hand_calculation"),
        output:
            table="results/blackjack/hand_calculation.parquet",
        params:
            job=step(
                "blackjack.steps.hand_calculation.redo",
                figures=printed_values(PLAN.source_studied("hand_calculation")),
            ),
        log:
            "results/logs/blackjack_hand_calculation.log",
        message:
            "Redoing a calculation by hand"
        shell:
            RUN_STEP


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


SHARDS["blackjack_counting"] = COUNTING_TALLIES


def blackjack_evidence(group):
    needs, files = PLAN.needs(group), {}
    if "rule_search" in needs and "strategy_chart" in PLAN.studies:
        files["rule_search"] = [rules.blackjack_rule_search.output.table]
    if "counting_runs" in needs:
        files["counting_runs"] = COUNTING_TALLIES
    if PLAN.speaks_of_its_own_table(group, "hand_calculation"):
        files["hand_calculation"] = [rules.blackjack_hand_calculation.output.table]
    return files


EVIDENCE.append(blackjack_evidence)
