"""Propose a steady motion that wraps round, as a mean longitude does at 360°."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from bassette.identify.catalogue import Function
from bassette.identify.matching import matches
from bassette.identify.points import Floats, Points, middle
from bassette.identify.result import Proposal
from bassette.identify.series import Series
from bassette.support.expressions import Operation, write

_CYCLES = (1, 7, 12, 24, 30, 60, 360)
_FILLED = 0.6  # of its cycle, that a column's values must reach
_STEADY_SHARE, _STEADY_STEPS, _LEAST_STEPS_IN_A_CYCLE = 0.4, 2.5, 100
_MOTION = Function("a mean motion", "row", bits=5.0)
_LEADING_CELLS = 40  # of a long column: they are neighbours, as those of its sample are not


def _wrapped(values: Floats, cycle: int) -> Floats:
    """Into the half cycle on either side of nought."""
    return (values + cycle / 2) % cycle - cycle / 2


def _rate(series: Series, cycle: int) -> float | None:
    """For each unit of the labels, if neighbours often differ by one amount."""
    gaps, moves = (np.diff(one[:_LEADING_CELLS]) for one in (series.rows, series.values))
    usual = middle(gaps)
    moves = moves[np.isclose(gaps, usual)] % cycle
    if not usual or len(moves) < 3:
        return None
    steady = np.abs(moves - middle(moves)) <= _STEADY_STEPS * middle(series.points.steps)
    return float(moves[steady].mean() / usual) if steady.mean() >= _STEADY_SHARE else None


def _unwrapped(points: Points, cycle: int, rate: float) -> Points:
    """The rate is taken anew from the rows so far, since the labels may end in thousands."""
    rows, values, count = points.rows, points.values, 5
    start = min(
        range(count),
        key=lambda i: middle(
            np.abs(_wrapped(values[:count] - values[i] - rate * (rows[:count] - rows[i]), cycle))
        ),
    )
    while True:
        expected = values[start] + rate * (rows - rows[start])
        whole = expected + _wrapped(values - expected, cycle)
        if count >= len(points):
            at_nought = values[start] - rate * rows[start] + _STEADY_STEPS * points.steps[start]
            return replace(points, values=whole - cycle * (at_nought // cycle))
        count += 3
        slopes = ((whole - values[start]) / (rows - rows[start]))[max(start + 1, count - 7) : count]
        rate = middle(slopes) if len(slopes) else rate


def mean_motions(series: Series) -> Iterator[Proposal]:
    points = series.points
    top = float(np.sort(points.values)[-1 - len(points) // 10])
    for cycle in _CYCLES:
        is_fine = cycle >= _LEAST_STEPS_IN_A_CYCLE * middle(points.steps)
        if not is_fine or not _FILLED * cycle < top <= cycle or not (rate := _rate(series, cycle)):
            continue
        whole = _unwrapped(points, cycle, rate)
        if np.mean(np.abs(whole.values - points.values) < cycle / 2) < 1:
            for match in matches([_MOTION], whole):
                formula = write(Operation("%", (match.formula, Fraction(cycle))))
                name = f"{_MOTION.name}, in a cycle of {cycle}"
                yield Proposal((series.column,), formula, name, match.own_bits)
