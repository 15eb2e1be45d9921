"""Bassette's simulation, and its dependence on the face."""

from matplotlib.figure import Figure

from bassette.report.results import Results
from bassette.report.style import BLUE, INK, canvas, copies_label, plain_ticks, series, zero_line


def simulated_against_exact(results: Results) -> Figure:
    cells = results.frame("bassette/simulation").query("loss_float != 0")
    figure, panels = canvas(4.2, 2, 2, sharex=True, sharey=True)
    for k, part in cells.groupby("k"):
        axes, percent = panels.flat[k - 1], 100 / part.loss_float.abs()
        gaps = percent * (part.estimate - part.loss_float)
        axes.errorbar(part.n, gaps, percent * part.half_width, **series(k - 1, linestyle=""))
        axes.set_title(copies_label(k))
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
    axes.fill_between(millions, *band, color=BLUE, alpha=0.15, linewidth=0, label="95% interval")
    axes.semilogx(millions, estimate, label="estimate", **series(0))
    axes.axhline(100 * path.loss_float[0], color=INK, linestyle="--", linewidth=1, label="exact")
    plain_ticks(axes.xaxis)
    title = f"N = {path.n[0]}, {copies_label(path.k[0])}"
    axes.set(xlabel="Millions of deals", ylabel="Loss, % of the stake", title=title)
    axes.legend()
    return figure


def loss_against_face(results: Results) -> Figure:
    figure, axes = canvas()
    for line in results.frame("bassette/fair_face").query("n == 25").itertuples():
        losses = [100 * line.loss_at_0_float, 100 * line.loss_at_1_float]
        axes.plot([0, 1], losses, label=copies_label(line.k), **series(line.k - 1, marker=""))
    zero_line(axes)
    axes.set_xticks([0, 1 / 3, 1 / 2, 2 / 3, 1], ["0", "1/3", "1/2", "2/3", "1"])
    axes.set(xlabel="Face, y", ylabel="Punter's loss, % of the stake")
    axes.legend()
    return figure
