"""Bassette beside Pharaon, the fair face, and counting."""

from matplotlib.figure import Figure

from bassette.report.results import Results
from bassette.report.style import BLUE, INK, ORANGE, canvas, copies_label, plain_ticks, series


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
        axes.set_title(copies_label(k))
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
        axes.set(title=copies_label(k), ylim=(0, 1))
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
        xlabel="Covered cards, N", ylabel="Loss, % of the stake", title=f"y = {points.face[0]}"
    )
    axes.legend()
    return figure
