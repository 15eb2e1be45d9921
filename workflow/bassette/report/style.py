"""The one plot style. Series differ in marker and dash as well as in colour.

One drawing serves the phone, the desk and the printed page. A `canvas` is so narrow that a phone
shows it at about a pixel to the point, so no text in it may be smaller than `SMALL_TEXT`. Make a
crowded figure taller, stack its panels or wrap its labels. Exponents are set smaller than that,
so a logarithmic axis needs `plain_ticks`.
"""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from bassette.support.files import replacing

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, INK, GREY = "#E69F00", "#56B4E9", "#222222", "#808080"
_COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY)
_MARKERS = "os^Dv<"
_DASHES = ("-", "--", "-.", ":")

_WIDTH = 4.9  # inches
SMALL_TEXT = 9  # points

_STYLE: dict[str, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 9.5,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "legend.fontsize": SMALL_TEXT,
    "legend.columnspacing": 1.2,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.8,
    "savefig.dpi": 200,
    "svg.hashsalt": "bassette",  # or the SVG's ids differ from run to run
}


def styled() -> AbstractContextManager[None]:
    """Our style over Matplotlib's defaults, whatever the user's own settings are."""
    return matplotlib.style.context(_STYLE, after_reset=True)


def series(index: int, **changes: object) -> dict[str, object]:
    look = {"color": _COLOURS[index % 6], "marker": _MARKERS[index % 6]}
    return look | {"linestyle": _DASHES[index % 4]} | changes


def canvas(
    height: float = 3.3, rows: int = 1, columns: int = 1, **sharing: Any
) -> tuple[Figure, Any]:
    """A figure `height` inches tall, and its panels. `sharing` is as for Figure.subplots."""
    figure = Figure(figsize=(_WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **sharing)


def zero_line(axes: Any) -> None:
    axes.axhline(0, color=INK, linewidth=0.8)


def plain_ticks(*axes: Any) -> None:
    """Write 1,000 for 10³ along each logarithmic axis, such as `panel.xaxis`."""
    for axis in axes:
        axis.set_major_formatter("{x:,.10g}")
        axis.set_minor_formatter("")


def save(figure: Figure, stem: Path) -> None:
    with replacing(stem.with_suffix(".svg")) as draft:
        figure.savefig(draft, format="svg", metadata={"Date": None, "Creator": None})
    # Laying it out takes longer than drawing it, so the picture keeps the layout just found.
    layout = figure.get_layout_engine()
    figure.set_layout_engine(None)
    with replacing(stem.with_suffix(".png")) as draft:
        figure.savefig(draft, format="png", metadata={"Software": None})
    figure.set_layout_engine(layout)
