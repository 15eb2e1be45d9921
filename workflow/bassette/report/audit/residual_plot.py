"""Lay out the plot of an audit's residuals, which residual_plot.html draws as inline SVG.

A panel stretches to the page's width while its lettering keeps its size. So heights are in
pixels, and widths are in percent or, within a path, in thousandths.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import groupby
from operator import attrgetter

from bassette.report.audit.stored import Along, StoredCell
from bassette.table.terms import Status

MOST_PANELS = 12
_PANELS_BESIDE_THE_POOL = 4
_LARGEST = 1e300  # so that the difference of two plotted numbers is finite
_MOST_INTERVALS = 5
_LONGEST_PLAIN, _SMALLEST_PLAIN = 1e7, 1e-4  # beyond these, a number is written with an exponent
_MOST_FIGURES = 15
HEIGHT, WIDTH = 160, 1000
_MARGIN_ACROSS, _MARGIN_UP = 0.02, 0.08
# A slip within so many times the reach of the sound cells is drawn to scale. Others are pinned.
_TO_SCALE = 2.5
# Beyond so many cells, those that would overlap are drawn once, on a grid of this fineness.
_MOST_DOTS, _GRID_ACROSS, _GRID_UP = 1000, 8, 3
_STRETCHES = 200  # of the argument, in each of which a line keeps only its extremes
_MOST_CROSSES, _MOST_LABELS, _LONGEST_LABEL = 100, 8, 12
# In pixels, for keeping labels apart on the narrowest panel.
_NARROWEST, _LETTER, _LINE, _GAP = 250, 6.5, 12, 7


@dataclass(slots=True)
class Point:
    """One cell. All but `argument` are in units of its last place, from the true value."""

    argument: float
    deviation: float
    predicted: float
    leeway: float | None
    cell: StoredCell
    is_accused: bool


@dataclass(frozen=True)
class ResidualSeries:
    title: str
    along: Along  # the label that varies along the panel
    argument: str  # its name
    points: list[Point]


def _bounded(number: float) -> float:
    return math.copysign(_LARGEST, number) if abs(number) > _LARGEST else number


def _deviation(cell: StoredCell) -> float | None:
    if cell.deviation is not None:
        return _bounded(cell.deviation)
    if cell.printed_float is None or cell.exact_float is None or cell.status == Status.UNCHECKED:
        return None
    # A fraction printed in full has no last place, and is measured in units of its numerator.
    return None if cell.residual is None else _bounded(cell.residual)


def _as_float(argument: str | None) -> float:
    try:
        return float(Fraction(argument) if "/" in argument else argument) if argument else math.nan
    except (ValueError, OverflowError):
        return math.nan


def _series(
    title: str, along: Along, name: str, cells: list[tuple[StoredCell, float]]
) -> ResidualSeries:
    read, argument_of = cache(_as_float), attrgetter(f"{along}_argument")
    arguments = [read(argument_of(cell)) for cell, _ in cells]
    if not all(abs(argument) < _LARGEST for argument in arguments):
        arguments = [cell.index(along) + 1 for cell, _ in cells]
        name = f"{along}, counted from 1"
    points = [
        Point(
            x,
            deviation,
            _bounded(cell.predicted or 0.0),
            cell.leeway,
            cell,
            cell.status == Status.ERROR,
        )
        for x, (cell, deviation) in zip(arguments, cells, strict=True)
    ]
    return ResidualSeries(title, along, name, sorted(points, key=attrgetter("argument")))


def residual_series(corner: str, cells: list[StoredCell]) -> list[ResidualSeries]:
    """A series for each recomputed column of a witness, or each row if the table lies across.

    Where those are too many, one series pools them all, and the most faulty follow it.
    """
    measured = [(cell, y) for cell in cells if (y := _deviation(cell)) is not None]
    rows = {cell.row_index for cell, _ in measured}
    columns = {cell.column_index for cell, _ in measured}
    lies_across = len(columns) > len(rows) and (len(rows) == 1 or len(columns) > MOST_PANELS)
    along, each = (Along.COLUMN, Along.ROW) if lies_across else (Along.ROW, Along.COLUMN)
    name = "column" if lies_across else corner or "row"
    groups: dict[int, list[tuple[StoredCell, float]]] = {}
    index_of = attrgetter(f"{each}_index")
    for pair in measured:
        groups.setdefault(index_of(pair[0]), []).append(pair)
    shown, pooled = sorted(groups), []
    if len(groups) > MOST_PANELS:
        faults = {i: sum(c.status == Status.ERROR for c, _ in group) for i, group in groups.items()}
        worst = sorted(filter(faults.__getitem__, shown), key=lambda i: -faults[i])
        shown = sorted(worst[:_PANELS_BESIDE_THE_POOL])
        pooled = [_series(f"All {len(groups):,} {each}s together", along, name, measured)]
    return pooled + [
        _series(f"{each.capitalize()} {groups[i][0][0].label(each)}", along, name, groups[i])
        for i in shown
    ]


def readable(number: float, figures: int = _MOST_FIGURES, sign: str = "") -> str:
    """To at most so many `figures`, with commas and a true minus. `sign` is as in format()."""
    if not number:
        return "0"
    if _SMALLEST_PLAIN <= abs(number) < _LONGEST_PLAIN:
        whole_figures = len(str(round(abs(number))))
        text = f"{number:{sign},.{max(figures, whole_figures)}g}"
    else:
        mantissa, _, exponent = f"{number:{sign}.{figures - 1}e}".partition("e")
        text = f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"
    return text.replace("-", "−")


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def around(cls, low: float, high: float, margin: float) -> "Axis":
        """With a `margin` at each end, as a share of the length."""
        room = margin * (high - low) or max(abs(low) * margin, 1)
        return cls(low - room, high + room)

    def share(self, number: float) -> float:
        """How far along the axis it lies, from 0 to 1. What lies beyond is put at the end."""
        share = (number - self.low) / (self.high - self.low)
        return 0 if share < 0 else 1 if share > 1 else share

    def ticks(self) -> list[tuple[float, str]]:
        """The share and the label of each multiple of 1, 2 or 5 times a power of ten."""
        least = (self.high - self.low) / _MOST_INTERVALS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(m * power for m in (1, 2, 5, 10, 20) if m * power >= least)
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.share(k * step), readable(k * step)) for k in multiples]


@dataclass
class AccusedPoint:
    x: float
    y: float
    pinned: str  # above or below if it is off the scale, and otherwise empty
    deviation: str
    cell: StoredCell
    label: str = ""
    anchor: str = "start"
    label_y: float = 0.0


def _vertical_axis(points: list[Point]) -> Axis:
    sound = [point for point in points if not point.is_accused]
    heights = [-1.0, 1.0, *(point.deviation for point in sound)]
    for predicted, leeway in {(point.predicted, point.leeway or 0) for point in sound}:
        heights += (predicted - leeway, predicted + leeway)
    reach = _TO_SCALE * max(map(abs, heights))
    heights += (p.deviation for p in points if p.is_accused and abs(p.deviation) <= reach)
    return Axis.around(min(heights), max(heights), _MARGIN_UP)


class Panel:
    def __init__(self, series: ResidualSeries) -> None:
        self.series, points = series, series.points
        self._across = Axis.around(points[0].argument, points[-1].argument, _MARGIN_ACROSS)
        self._up = _vertical_axis(points)
        self.x_ticks = [(round(100 * share, 1), text) for share, text in self._across.ticks()]
        self.y_ticks = [(round(HEIGHT * (1 - share), 1), text) for share, text in self._up.ticks()]
        self.zero = self._y(0)
        sound = [point for point in points if not point.is_accused]
        accused = [point for point in points if point.is_accused]
        accused.sort(key=lambda point: -abs(point.deviation - point.predicted))
        self.is_thinned = len(sound) > _MOST_DOTS
        self.accused = len(accused)
        self.dots = self._dots(sound)
        self.marks = [self._mark(point) for point in accused[:_MOST_CROSSES]]
        self.further_marks = self._dots(accused[_MOST_CROSSES:])
        gravest = self.marks[:_MOST_LABELS]
        _label(gravest, series.along, is_crowded=False)
        if any(mark.pinned and not mark.label for mark in gravest):
            _label(gravest, series.along, is_crowded=True)
        # A cell that needed no working has no leeway, and is no part of the scatter's trend.
        allowed = [point for point in points if point.leeway is not None]
        self.prediction = self._prediction(allowed or points)
        self.band = self._band(allowed)
        self.description = self._description(sound)

    def _x(self, point: Point) -> int:
        return round(WIDTH * self._across.share(point.argument))

    def _y(self, units: float) -> float:
        return round(HEIGHT * (1 - self._up.share(units)), 1)

    def _dots(self, points: list[Point]) -> str:
        places = [(self._x(point), self._y(point.deviation)) for point in points]
        if len(places) > _MOST_DOTS:
            cells = {(x // _GRID_ACROSS, y // _GRID_UP): (x, round(y)) for x, y in places}
            places = list(cells.values())
        return "".join(f"M{x} {y:g}h.01" for x, y in places)

    def _stretches(self, points: list[Point]) -> Iterable[list[Point]]:
        stretches = groupby(points, lambda point: self._x(point) * _STRETCHES // WIDTH)
        return (list(stretch) for _, stretch in stretches)

    def _prediction(self, points: list[Point]) -> str:
        """Empty where it is the true value throughout."""
        if not any(point.predicted for point in points):
            return ""
        kept: list[Point] = []
        for stretch in self._stretches(points):
            ends = (pick(stretch, key=lambda point: point.predicted) for pick in (min, max))
            kept += sorted(ends, key=lambda point: point.argument)
        return " ".join(dict.fromkeys(f"{self._x(p)},{self._y(p.predicted):g}" for p in kept))

    def _band(self, points: list[Point]) -> str:
        upper, lower = [], []
        for stretch in self._stretches(points):
            x = self._x(stretch[0])
            upper.append(f"{x},{self._y(max(p.predicted + (p.leeway or 0) for p in stretch)):g}")
            lower.append(f"{x},{self._y(min(p.predicted - (p.leeway or 0) for p in stretch)):g}")
        return " ".join(upper + lower[::-1])

    def _mark(self, point: Point) -> AccusedPoint:
        units, pinned = point.deviation, ""
        if not self._up.low <= units <= self._up.high:
            pinned = "above" if units > 0 else "below"
        x = 100 * self._x(point) / WIDTH
        return AccusedPoint(x, self._y(units), pinned, readable(units, 2, "+"), point.cell)

    def _description(self, sound: list[Point]) -> str:
        series = self.series
        text = f"{series.title}: printed minus true value, against {series.argument.rstrip('.')}."
        if sound:
            low, high = (readable(pick(p.deviation for p in sound), 2, "+") for pick in (min, max))
            text += f" The cells that are not accused lie from {low} to {high} units."
        if not self.marks:
            return f"{text} No cell is accused."
        named = [
            f"{series.along} {mark.cell.label(series.along)[:_LONGEST_LABEL]} at {mark.deviation}"
            for mark in self.marks[:_MOST_LABELS]
        ]
        if self.accused > len(named):
            named.append(f"and {self.accused - len(named):,} more")
        return f"{text} Accused: {'; '.join(named)}."


def _label(marks: list[AccusedPoint], along: Along, is_crowded: bool) -> None:
    """Name each mark on its right or its left, unless the name would cover something.

    In a crowded panel a pinned mark gives only its value, since the axis shows its argument.
    """
    centres = [(mark.x * _NARROWEST / 100, mark.y) for mark in marks]
    taken = [(x - _GAP + 1, x + _GAP - 1, y) for x, y in centres]
    for mark, (x, y) in zip(marks, centres, strict=True):
        text = mark.cell.label(along)[:_LONGEST_LABEL]
        mark.label, heights = "", [y]
        if mark.pinned:
            text = mark.deviation if is_crowded else f"{text}: {mark.deviation}"
            inward = _LINE if mark.pinned == "above" else -_LINE
            heights += [y + inward, y + 2 * inward]
        width = _LETTER * len(text)
        sides = [("start", x + _GAP), ("end", x - _GAP - width)]
        for height, (anchor, left) in ((height, side) for height in heights for side in sides):
            right = left + width
            covers = any(left < b and a < right and abs(height - h) < _LINE for a, b, h in taken)
            if not covers and left >= 0 and right <= _NARROWEST:
                mark.label, mark.anchor, mark.label_y = text, anchor, height
                taken.append((left, right, height))
                break


@dataclass(frozen=True)
class ResidualPlot:
    panels: list[Panel]
    height: int = HEIGHT
    width: int = WIDTH


def residual_plot(corner: str, cells: list[StoredCell]) -> ResidualPlot:
    """For one witness, whose `corner` heads its labels. A chart of choices has no panels."""
    return ResidualPlot([Panel(series) for series in residual_series(corner, cells)])
