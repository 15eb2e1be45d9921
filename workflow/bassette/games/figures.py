"""The figures on Bassette and Pharaon, chapter by chapter. Their captions are in `studies`."""

import pandas as pd
from matplotlib.figure import Figure

from bassette.report.results import Results
from bassette.report.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    SMALL_TEXT,
    canvas,
    plain_ticks,
    series,
    zero_line,
)


def _copies_label(k: int) -> str:
    return "1 copy" if k == 1 else f"{k} copies"


_DARK_FROM = 0.7  # a residual whose shade needs white lettering


def _cells(results: Results) -> pd.DataFrame:
    cells = results.studied_cells("bassette_table")
    cells = cells.astype({"printed_float": float, "exact_float": float})
    return cells.assign(gap=cells.printed_float - cells.exact_float)


def printed_against_exact(results: Results) -> Figure:
    cells = _cells(results)
    figure, axes = canvas()
    axes.axline((10, 10), (100, 100), color=GREY, linewidth=0.8)
    for index, (column, part) in enumerate(cells.groupby("column", sort=False)):
        look = series(index, linestyle="", markerfacecolor="none")
        axes.loglog(part.exact_float, part.printed_float, label=f"column {column}", **look)
    faults = cells[cells.status.isin(["error", "last_digit"])]
    if len(faults):
        axes.plot(
            faults.exact_float, faults.printed_float, "x", color=INK, markersize=10, label="flagged"
        )
    plain_ticks(axes.xaxis, axes.yaxis)
    axes.set(xlabel="Exact denominator", ylabel="Printed denominator")
    axes.legend()
    return figure


def residual_map(results: Results) -> Figure:
    cells = _cells(results)
    gaps = cells.pivot(index="row_index", columns="column_index", values="gap")
    figure, axes = canvas(5.2)
    image = axes.imshow(gaps, cmap="RdBu_r", vmin=-1.25, vmax=1.25, aspect="auto")
    for cell in cells.itertuples():
        text = cell.status if pd.isna(cell.gap) else f"{cell.gap:+.2f}" if cell.gap else "0"
        colour = "white" if abs(cell.gap) > _DARK_FROM else INK
        place = cell.column_index, cell.row_index
        axes.text(
            *place, text.replace("-", "−"), ha="center", va="center", size=SMALL_TEXT, color=colour
        )
    axes.set_xticks(gaps.columns, cells.groupby("column_index").column.first())
    axes.set_yticks(gaps.index, cells.groupby("row_index").row.first())
    axes.set(xlabel="Copies of the punter's card", ylabel="Covered cards, N")
    axes.grid(False)
    figure.colorbar(image, label="Printed − exact", shrink=0.6)
    return figure


def truncation(results: Results) -> Figure:
    cells = _cells(results).query("status in ['exact', 'rounded', 'last_digit', 'noise']")
    figure, axes = canvas(2.9)
    rules = {
        "truncation": ([0, 1], [0, -1]),
        "rounding to nearest": ([0, 0.5, None, 0.5, 1], [0, -0.5, None, 0.5, 0]),
        "rounding up": ([0, 1], [1, 0]),
    }
    for index, (rule, line) in enumerate(rules.items()):
        axes.plot(*line, label=rule, **series(index, marker=""))
    axes.plot(
        cells.exact_float % 1,
        cells.gap,
        "o",
        color=INK,
        fillstyle="none",
        label="the table’s numbers",
    )
    axes.set(xlabel="Fraction in the exact value", ylabel="Table’s number − exact value")
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def simulated_against_exact(results: Results) -> Figure:
    cells = results.frame("bassette/simulation").query("loss_float != 0")
    figure, panels = canvas(4.2, 2, 2, sharex=True, sharey=True)
    for k, part in cells.groupby("k"):
        axes, percent = panels.flat[k - 1], 100 / part.loss_float.abs()
        gaps = percent * (part.estimate - part.loss_float)
        axes.errorbar(part.n, gaps, percent * part.half_width, **series(k - 1, linestyle=""))
        axes.set_title(_copies_label(k))
        zero_line(axes)
    figure.supxlabel("Covered cards, N", size="medium")
    figure.supylabel("Simulated − exact, % of the loss", size="medium")
    return figure


def convergence(results: Results) -> Figure:
    path = results.frame("bassette/convergence")
    millions = path.deals / 1e6
    estimate, half_width = 100 * path.estimate, 100 * path.half_width
    figure, axes = canvas()
    band = (estimate - half_width, estimate + half_width)
    axes.fill_between(millions, *band, color=BLUE, alpha=0.15, linewidth=0, label="margin for luck")
    axes.semilogx(millions, estimate, label="average so far", **series(0))
    axes.axhline(100 * path.loss_float[0], color=INK, linestyle="--", linewidth=1, label="exact")
    plain_ticks(axes.xaxis)
    title = f"{path.n[0]} covered cards, {_copies_label(path.k[0])}"
    axes.set(xlabel="Millions of deals", ylabel="Loss, % of the stake", title=title)
    axes.legend()
    return figure


def loss_against_face(results: Results) -> Figure:
    figure, axes = canvas()
    for line in results.frame("bassette/fair_face").query("n == 25").itertuples():
        losses = [100 * line.loss_at_0_float, 100 * line.loss_at_1_float]
        axes.plot([0, 1], losses, label=_copies_label(line.k), **series(line.k - 1, marker=""))
    zero_line(axes)
    axes.set_xticks([0, 1 / 3, 1 / 2, 2 / 3, 1], ["0", "1/3", "1/2", "2/3", "1"])
    axes.set(xlabel="Face, y", ylabel="Punter's loss, % of the stake")
    axes.legend()
    return figure


def bassette_against_pharaon(results: Results) -> Figure:
    bassette, pharaon = results.frame("bassette/fair_face"), results.frame("pharaon/loss")
    bassette = bassette.query("n < 52 and de_moivre_float > 0")
    figure, panels = canvas(4.3, 2, 2, sharex=True, sharey=True)
    for k, ours in bassette.groupby("k"):
        axes, theirs = panels.flat[k - 1], pharaon[pharaon.k == k]
        lines = {
            "Pharaon": (theirs.n, theirs.loss_float),
            "Bassette, y = 2/3": (ours.n + 1, ours.d_alembert_float),
            "Bassette, y = 1/2": (ours.n + 1, ours.de_moivre_float),
        }
        for index, (label, (stock, loss)) in enumerate(lines.items()):
            axes.semilogy(
                stock, 100 * loss, label=label if k == 1 else None, **series(index, marker="")
            )
        axes.set_title(_copies_label(k))
        plain_ticks(axes.yaxis)
    figure.legend(loc="outside upper center", ncols=3)
    figure.supxlabel("Cards in the stock, counting any in view", size="medium")
    figure.supylabel("Punter's loss, % of the stake", size="medium")
    return figure


def advantage_map(results: Results) -> Figure:
    states = results.frame("bassette/fair_face").dropna(subset="fair_face_float")
    figure, panels = canvas(4.3, 2, 2, sharex=True, sharey=True)
    for k, part in states.groupby("k"):
        axes, fair = panels.flat[k - 1], part.fair_face_float
        banker = axes.fill_between(part.n, fair, 1, color=BLUE, alpha=0.15, linewidth=0)
        punter = axes.fill_between(
            part.n, 0, fair, facecolor=ORANGE, alpha=0.5, hatch="///", linewidth=0
        )
        (line,) = axes.plot(part.n, fair, ".-", color=INK, linewidth=1, clip_on=False)
        axes.set_yticks([0, 1 / 3, 1 / 2, 2 / 3, 1], ["0", "1/3", "1/2", "2/3", "1"])
        axes.set(title=_copies_label(k), ylim=(0, 1))
    labels = ["banker gains", "fair", "punter gains"]
    figure.legend([banker, line, punter], labels, loc="outside upper center", ncols=3)
    figure.supxlabel("Covered cards, N", size="medium")
    figure.supylabel("Face, y", size="medium")
    return figure


def counting_at_bassette(results: Results) -> Figure:
    points = results.frame("bassette/counting_simulation").query("n < 52")
    figure, axes = canvas(3.6)
    labels = {"worst": "worst rank", "blind": "blind pick", "best": "best rank"}
    for index, (punter, label) in enumerate(labels.items()):
        part = points[points.punter == punter]
        axes.plot(part.n, 100 * part.loss_float, label=label, **series(index, marker=""))
        look = series(index, linestyle="", markersize=3, elinewidth=0.8)
        axes.errorbar(part.n + (index - 1) / 4, 100 * part.estimate, 100 * part.half_width, **look)
    axes.set(
        xlabel="Covered cards, N", ylabel="Loss, % of the stake", title=f"Face {points.face[0]}"
    )
    axes.legend()
    return figure
