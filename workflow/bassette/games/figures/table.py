"""A printed table of Bassette against the exact values."""

import pandas as pd
from matplotlib.figure import Figure

from bassette.report.results import Results
from bassette.report.style import GREY, INK, SMALL_TEXT, canvas, plain_ticks, series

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
    figure, axes = canvas()
    rules = {
        "truncation": ([0, 1], [0, -1]),
        "rounding to nearest": ([0, 0.5, None, 0.5, 1], [0, -0.5, None, 0.5, 0]),
        "rounding up": ([0, 1], [1, 0]),
    }
    for index, (rule, line) in enumerate(rules.items()):
        axes.plot(*line, label=rule, **series(index, marker=""))
    axes.plot(
        cells.exact_float % 1, cells.gap, "o", color=INK, fillstyle="none", label="printed cells"
    )
    axes.set(xlabel="Fractional part of the exact denominator", ylabel="Printed − exact")
    figure.legend(loc="outside upper center", ncols=2)
    return figure
