"""The figures on blackjack, chapter by chapter. Their captions are in `studies`."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from bassette.report.results import Results, Stored
from bassette.report.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    SKY,
    SMALL_TEXT,
    VERMILION,
    canvas,
    series,
    zero_line,
)
from bassette.table.terms import Status

# Why a calculation by hand missed the exact value.

_RESULT = "blackjack/hand_calculation"
_PARTS = {
    "approximations": {"color": BLUE, "label": "Short cuts"},
    "arithmetic": {"color": ORANGE, "hatch": "///", "label": "Unexplained"},
}
_BAR = 0.38  # of the space for one upcard


def _signed(per_cent: float) -> str:
    return f"{per_cent:+.2f}".replace("-", "−")


def _whole_gap(axes: Any, about: Stored) -> None:
    stages = {
        "Exact": 100 * about["chart"]["exact"],
        "Redone": 100 * about["chart"]["redone"],
        "Printed": 100 * about["printed"],
    }
    values = list(stages.values())
    for step, look in enumerate(_PARTS.values()):
        start, end = values[step : step + 2]
        axes.barh(step + 0.5, end - start, 0.55, left=start, **look)
        axes.annotate(
            _signed(end - start),
            (min(start, end), step + 0.5),
            (-5, 0),
            textcoords="offset points",
            ha="right",
            va="center",
        )
    for place, value in enumerate(values):
        axes.vlines(value, max(place - 0.78, 0), min(place + 0.78, 2), color=INK, linewidth=0.8)
    axes.plot(values, range(len(values)), "o", color=INK, markersize=6)
    axes.set_yticks(range(len(stages)), [f"{n} {_signed(v)}" for n, v in stages.items()])
    axes.use_sticky_edges = False
    axes.margins(x=0.22, y=0.15)
    axes.invert_yaxis()
    axes.set(xlabel="Player’s expectation, % of the bet")


def _by_upcard(axes: Any, rows: list[Stored]) -> None:
    for side, (part, look) in zip((-1, 1), _PARTS.items(), strict=True):
        places = [place + side * _BAR / 2 for place in range(len(rows))]
        shares = [100 * row["weight"] * row[part] for row in rows]
        axes.bar(places, shares, _BAR, **look | {"label": None})
    axes.axhline(0, color=INK, linewidth=0.8)
    axes.set_xticks(range(len(rows)), [row["upcard"] for row in rows])
    axes.grid(False, axis="x")
    axes.set(xlabel="Dealer’s upcard", ylabel="Share of the gap,\n% of the bet")


def gap_by_upcard(results: Results) -> Figure:
    figure, (above, below) = canvas(5.0, rows=2, height_ratios=(2, 3))
    _whole_gap(above, results.about(_RESULT))
    _by_upcard(below, results.rows(_RESULT))
    figure.legend(loc="outside upper center", ncols=2)
    return figure


_COLOURS = {"hit": SKY, "stand": ORANGE, "double": GREEN, "split": PURPLE, "don't split": GREY}
_CLEAR_LEAD = 0.4  # of the bet: from here on a cell has its full colour
_WHOLE_FROM = 9.95  # per cent: a margin that is written without a decimal
_ROW_HEIGHT, _SURROUND = 0.32, 1.1  # inches


def chart_margins(results: Results) -> Figure:
    """A play has the mark that the chart itself gives it, so that the two read alike."""
    cells = results.studied_cells("strategy_chart").fillna({"margin": 1.0})
    rows, columns = cells.groupby("row_index").first(), cells.groupby("column_index").column.first()
    figure, axes = canvas(_SURROUND + _ROW_HEIGHT * len(rows))
    marks: dict[str, list[str]] = {}
    for cell in cells.dropna(subset=["best_action", "exact"]).itertuples():
        action = cell.best_action.split(",")[0].split(" or ")[0]
        mark = cell.exact.replace("-", "–")
        marks.setdefault(action, []).append(mark)
        x, y = cell.column_index, rows.index.get_loc(cell.row_index)
        strength = 0.15 + 0.55 * min(cell.margin / _CLEAR_LEAD, 1) ** 0.5
        is_off = cell.status != Status.EXACT
        square = Rectangle((x - 0.5, y - 0.5), 1, 1, zorder=1 + is_off)
        square.set_facecolor(to_rgba(_COLOURS.get(action, BLUE), strength))
        square.set_edgecolor(INK if is_off else "white")
        axes.add_artist(square).set_in_layout(False)
        margin = 100 * cell.margin
        text = f"{mark}\n{margin:.{1 if margin < _WHOLE_FROM else 0}f}"
        look = {"size": SMALL_TEXT, "linespacing": 1, "parse_math": False, "in_layout": False}
        axes.text(x, y, text, ha="center", va="center", **look)
    labels = [
        row.row if row.section == "pair" else f"{row.section} {row.row}".replace(" or ", "\nor ")
        for row in rows.itertuples()
    ]
    axes.set_yticks(range(len(rows)), labels, size=SMALL_TEXT, parse_math=False)
    axes.set_xticks(columns.index, columns, parse_math=False)
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlabel("Dealer's upcard")
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.spines[:].set_visible(False)
    axes.grid(False)
    key = [
        Patch(color=_COLOURS.get(name, BLUE), alpha=0.6, label=f"{min(own, key=len)}  {name}")
        for name, own in marks.items()
    ]
    figure.legend(handles=key, loc="outside lower center", ncols=3)
    return figure


def effects_of_removal(results: Results) -> Figure:
    cards = results.frame("blackjack/removal")
    figure, axes = canvas()
    effects = 100 * cards.effect
    axes.bar(cards.card, effects, color=GREY, alpha=0.4, label="effect of removal")
    for index, name in enumerate(results.about("blackjack/removal")["correlations"]):
        tags = cards[name.replace("-", "_")]
        scaled = tags * effects.abs().max() / tags.abs().max()
        axes.plot(
            cards.index + (index - 1) / 4,
            scaled,
            label=f"{name} tags",
            **series(index, linestyle="", markersize=6),
        )
    zero_line(axes)
    axes.set(xlabel="Card removed from one deck", ylabel="Change in expectation, %")
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def house_edges(results: Results) -> Figure:
    games = results.frame("house_edges").sort_values("edge_float", ascending=False)
    figure, axes = canvas()
    bars = axes.barh(games.game, 100 * games.edge_float, color=BLUE)
    for bar, edge in zip(bars, 100 * games.edge_float, strict=True):
        axes.text(
            max(edge, 0) + 0.06,
            bar.get_center()[1],
            f"{edge:.2f}".replace("-", "−"),
            va="center",
            size=SMALL_TEXT,
        )
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.margins(x=0.2)
    axes.set(xlabel="House edge, % of the stake")
    return figure


_GAMES = ("one deck", "six decks")
_WIN = "Units won in 100 rounds"


def edge_against_count(results: Results) -> Figure:
    counts = (
        results.frame("blackjack/by_count").astype({"half_width": float}).query("-8 <= count <= 8")
    )
    figure, (edges, shares) = canvas(3.6, 2, sharex=True, height_ratios=[2, 1])
    for index, game in enumerate(_GAMES):
        part = counts[counts.experiment == f"{game}, hi-lo"]
        edges.errorbar(
            part["count"], 100 * part.edge, 100 * part.half_width, label=game, **series(index)
        )
        shares.plot(part["count"], 100 * part.frequency, **series(index))
    zero_line(edges)
    edges.set(ylabel="Player’s gain,\n% of the bet")
    edges.legend()
    shares.set(xlabel="Hi-Lo true count, rounded down", ylabel="% of rounds")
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
    axes.set(xlabel="Cards dealt before the shuffle, %", ylabel=_WIN)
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
