"""What counting cards is worth at blackjack."""

import numpy as np
from matplotlib.figure import Figure

from bassette.report.results import Results
from bassette.report.style import BLUE, GREY, INK, VERMILION, canvas, series, zero_line

_GAMES = ("one deck", "six decks")
_WIN = "Units won in 100 rounds"


def edge_against_count(results: Results) -> Figure:
    counts = (
        results.frame("blackjack/by_count").astype({"half_width": float}).query("-8 <= count <= 8")
    )
    figure, (edges, shares) = canvas(4.3, 2, sharex=True, height_ratios=[2, 1])
    for index, game in enumerate(_GAMES):
        part = counts[counts.experiment == f"{game}, hi-lo"]
        edges.errorbar(
            part["count"], 100 * part.edge, 100 * part.half_width, label=game, **series(index)
        )
        shares.plot(part["count"], 100 * part.frequency, **series(index))
    zero_line(edges)
    edges.set(ylabel="Player's edge, %")
    edges.legend()
    shares.set(xlabel="Hi-Lo true count, rounded down", ylabel="Rounds, %")
    return figure


def _wins(results: Results, players: dict[str, str]) -> Figure:
    runs = results.frame("blackjack/counting").set_index("experiment")
    figure, panels = canvas(2.6, 1, 2, sharey=True)
    for axes, game, colour in zip(panels, _GAMES, (BLUE, VERMILION), strict=True):
        part = runs.loc[[f"{game}, {player}" for player in players]]
        axes.barh(list(players.values()), 100 * part.ev, xerr=100 * part.half_width, color=colour)
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.set_title(game)
    figure.supxlabel(_WIN, size="medium")
    panels[0].invert_yaxis()
    return figure


def systems_compared(results: Results) -> Figure:
    names = ("flat", "five-count", "ten-count", "simple count", "hi-lo")
    return _wins(results, {name: name for name in names})


def betting_against_playing(results: Results) -> Figure:
    return _wins(
        results,
        {
            "flat": "neither",
            "plays only": "vary the play",
            "bets only": "vary the bet",
            "hi-lo": "both",
        },
    )


def share_of_the_ceiling(results: Results) -> Figure:
    shares = results.frame("blackjack/ceiling_shares").astype({"share_half_width": float})
    figure, panels = canvas(2.2, 1, 2, sharey=True, sharex=True)
    for axes, game, colour in zip(panels, _GAMES, (BLUE, VERMILION), strict=True):
        part = shares[shares.game == game]
        axes.barh(part.system, 100 * part.share, xerr=100 * part.share_half_width, color=colour)
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.axvline(100, color=INK, linewidth=0.8, linestyle="--")
        axes.set_title(game)
    figure.supxlabel("Share of the ceiling, %", size="medium")
    panels[0].invert_yaxis()
    return figure


def decks_against_penetration(results: Results) -> Figure:
    figure, axes = canvas()
    for index, (decks, part) in enumerate(
        results.frame("blackjack/counting").query("group == 'grid'").groupby("decks")
    ):
        label = "1 deck" if decks == 1 else f"{decks} decks"
        axes.errorbar(
            100 * part.penetration,
            100 * part.ev,
            100 * part.half_width,
            label=label,
            **series(index),
        )
    zero_line(axes)
    axes.set(xlabel="Penetration, % of the shoe", ylabel=_WIN)
    axes.legend()
    return figure


def bankroll_paths(results: Results) -> Figure:
    paths = results.frame("blackjack/bankroll_paths").pivot(
        index="rounds", columns="path", values="won"
    )
    run = (
        results.frame("blackjack/counting")
        .set_index("experiment")
        .loc[results.about("blackjack/bankroll_paths")["experiment"]]
    )
    figure, axes = canvas()
    rounds = paths.index.to_numpy()
    mean, spread = run.ev * rounds, 2 * run.std_dev * np.sqrt(rounds)
    axes.fill_between(
        rounds / 1000,
        mean - spread,
        mean + spread,
        color=BLUE,
        alpha=0.12,
        linewidth=0,
        label="two standard deviations",
    )
    axes.plot(rounds / 1000, paths, color=GREY, linewidth=0.5)
    axes.plot(rounds / 1000, mean, color=BLUE, linewidth=2, label="expected")
    zero_line(axes)
    axes.set(xlabel="Thousands of rounds", ylabel="Units won")
    axes.legend(loc="upper left")
    return figure
