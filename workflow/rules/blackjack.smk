"""Exact blackjack.

Inputs:  the tables whose studies are `strategy_chart` and `hand_calculation`, and `blackjack.search_decks`
Outputs: results/blackjack/{rule_search,chart_changes,removal,hand_calculation}.parquet,
         results/house_edges.parquet
"""

if "strategy_chart" in PLAN.studies:
    CHART = PLAN.tables[PLAN.studies["strategy_chart"]].folder

    rule blackjack_rule_search:
        input:
            description=CHART.path,
            witnesses=CHART.files,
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


rule blackjack_edges:
    output:
        removal="results/blackjack/removal.parquet",
        house_edge="results/house_edges.parquet",
    params:
        job=step("blackjack.steps.house_edges.compute"),
    log:
        "results/logs/blackjack_edges.log",
    message:
        "Computing the house edges"
    shell:
        RUN_STEP


if "hand_calculation" in PLAN.studies:
    HAND_CHART = PLAN.tables[PLAN.studies["hand_calculation"]].folder

    rule blackjack_hand_calculation:
        input:
            description=HAND_CHART.path,
            witnesses=HAND_CHART.files,
        output:
            table="results/blackjack/hand_calculation.parquet",
        params:
            job=step(
                "blackjack.steps.hand_calculation.redo", figures=PLAN.source_studied("hand_calculation").values_by_upcard
            ),
        log:
            "results/logs/blackjack_hand_calculation.log",
        message:
            "Redoing a calculation by hand"
        shell:
            RUN_STEP
