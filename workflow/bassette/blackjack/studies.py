"""The studies of blackjack: their results, their figures' captions, and their chapters."""

from typing import TypedDict

from bassette.report.studies import Caption, Companion, Contribution, Result, Study
from bassette.sources.source import Source

_BLACKJACK = Companion("blackjack", "Blackjack: exact play, and counting cards")

# It asks for no companion, so that a project with only a chart shows it in the paper.
_CHART = Study(
    "strategy_chart",
    settings=("blackjack.search_decks",),
    chapter="blackjack",
    models=("blackjack",),
    figures={
        "chart_margins": Caption(
            "The best play in each cell, in the charts' own marks, above its lead over the next best in "
            "per cent of the bet. Paler cells are closer, and a frame marks one that is "
            "printed otherwise. A range of totals shows its closest.",
            "A coloured strategy chart with a letter and a margin in each cell.",
        ),
    },
    reported=(
        Result(
            "blackjack/rule_search", "The charts’ worth under each set of rules that was tried."
        ),
        Result(
            "blackjack/chart_changes",
            "The cells of the charts whose best play changes with the rules.",
        ),
    ),
)

_EXACT = Study(
    "exact_blackjack",
    companion=_BLACKJACK,
    chapter="blackjack",
    shows_statements=True,
    figures={
        "effects_of_removal": Caption(
            "The bars show what taking out one card does to the player. The markers show what three "
            "ways of counting add for that card (its tag), scaled to the tallest bar.",
            "Bars for the ten ranks, with markers for the tags of Hi-Lo, the ten-count and the five-count.",
        ),
        "house_edges": Caption(
            "The house edge, which is the part of a stake that the casino keeps on average, for a "
            "first stake from a fresh pack. Blackjack is played by its best chart.",
            "Horizontal bars of the house edge at Bassette, Pharaon, blackjack, craps and roulette.",
        ),
    },
    drawn=(
        Result(
            "blackjack/removal",
            "What removing one card does to the game, and how three counts score it.",
        ),
        Result("house_edges", "The part of a first stake that the casino keeps, in each game."),
    ),
)

_BY_HAND = Study(
    "hand_calculation",
    companion=Companion("baldwin", "Blackjack by hand: a calculation redone"),
    chapter="blackjack",
    shows_statements=True,
    models=("blackjack",),
    needs_check="values_by_upcard",
    figures={
        "gap_by_upcard": Caption(
            "Above, the two steps from the strategy’s exact value to the printed one: the authors’ short "
            "cuts, and what they leave unexplained. Below, how much of each step arises with each upcard.",
            "Two bars that step from the exact expectation to the printed one, and a pair for each upcard.",
        ),
    },
    drawn=(
        Result(
            "blackjack/hand_calculation",
            "A calculation by hand beside ours and the exact value, by the dealer’s card.",
        ),
    ),
)

_COUNTING = Study(
    "blackjack_counting",
    settings=("seed", "blackjack.simulation", "blackjack.ceiling"),
    companion=_BLACKJACK,
    chapter="counting",
    shows_statements=True,
    figures={
        "edge_against_count": Caption(
            "Above, what the player gains on a bet at each true count: over the line at zero, the "
            "game favours him. Below, how often each count comes up. A deck is a pack of cards.",
            "Edge and frequency against the true count, for one deck and for six.",
        ),
        "systems_compared": Caption(
            "What each system wins, with 95% intervals. The two scales differ.",
            "Bars for flat betting and four counting systems, for one deck and for six.",
        ),
        "betting_against_playing": Caption(
            "What Hi-Lo wins by varying the play, the bet, or both. The two scales differ.",
            "Bars for four uses of the count, for one deck and for six.",
        ),
        "share_of_the_ceiling": Caption(
            "How much of the perfect player’s gain each count reaches, with 95% intervals.",
            "Bars for the five-count, the ten-count and Hi-Lo as shares of the ceiling, for one deck "
            "and for six.",
        ),
        "decks_against_penetration": Caption(
            "What Hi-Lo wins by the number of decks and the depth of the deal, other rules alike.",
            "Win rate against penetration, with a line for each number of decks.",
        ),
        "bankroll_paths": Caption(
            "Each grey line is the winnings of one simulated Hi-Lo counter at six decks.",
            "Wandering lines of units won against rounds, around a straight line of expected winnings.",
        ),
    },
    drawn=(
        Result("blackjack/counting", "What each counter wins, and his risk of losing all he has."),
        Result(
            "blackjack/by_count", "How often each count arises, and what the player gains at it."
        ),
        Result(
            "blackjack/ceiling_shares",
            "How much of a perfect player’s gain each way of counting earns.",
        ),
        Result("blackjack/indices", "The true counts at which a Hi-Lo counter changes his play."),
        Result("blackjack/bankroll_paths", "A counter’s winnings over simulated careers."),
        Result(
            "blackjack/systems", "Each way of counting cards, and how well it guides bets and play."
        ),
    ),
    reported=(
        Result(
            "blackjack/ceiling", "What a player with perfect memory and calculation would gain."
        ),
    ),
)

CONTRIBUTION = Contribution(
    "blackjack",
    studies=(_CHART, _EXACT, _BY_HAND, _COUNTING),
    chapters=("what_came_after.html", "exact.html", "hand_calculation.html", "counting.html"),
)


class PrintedValues(TypedDict):
    """What a source prints of a calculation by hand, as it goes to the job that redoes it."""

    printed: list[str]  # by upcard
    overall: str | None
    later: list[str]  # overall values that others have found by the same method


def printed_values(source: Source) -> PrintedValues:
    """From its first statement with the check that the study needs."""
    by_upcard = source.statements_with("values_by_upcard")[0]
    later = [one.text("printed") for one in source.statements_with("value_by_hand")]
    return PrintedValues(
        printed=by_upcard.items("printed"),
        overall=by_upcard.text("overall", "") or None,
        later=later,
    )
