"""Propose what wraps round: a mean longitude at 360°, or a logarithm at 10."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from bassette.audit.formulas.formula import read_formula
from bassette.identify.catalogue import Function, catalogue
from bassette.identify.judge import NEARLY_ALL
from bassette.identify.matching import matches
from bassette.identify.points import EXACT, Floats, Points, middle
from bassette.identify.result import Proposal
from bassette.identify.series import Series
from bassette.support.expressions import Operation, write

_CYCLES = (1, 7, 12, 24, 30, 60, 360)
_FILLED = 0.6  # of its cycle, that a column's values must reach
_STEADY_SHARE, _STEADY_STEPS = 0.4, 2.5
# Steps in a cycle. In a coarse one, such as that of the epacts, only exact moves are telling.
_COARSEST_CYCLE, _FINE_CYCLE = 24, 100
_YEAR, _LEAP_CYCLE, _FEWEST_LEAP_YEARS = 365, 4, 2
_MOTION = Function("a mean motion", "row", bits=5.0)
_JULIAN_MOTION = Function(
    "a mean motion in Julian years", read_formula("365*row + floor(row/4)"), bits=7.0
)
_ASTRAY = 2  # pairs of neighbours, that one slip in a leading figure is in
_TURN, _NEAR_A_TURN, _FEWEST_WRAPPED = 10, 2, 3  # of logarithms
_LEADING_CELLS = 40  # of a long column: they are neighbours, as those of its sample are not


def _wrapped(values: Floats, cycle: int) -> Floats:
    """Into the half cycle on either side of nought."""
    return (values + cycle / 2) % cycle - cycle / 2


def _rate(series: Series, cycle: int) -> float | None:
    """For each unit of the labels, if neighbours often differ by one amount.

    Whole turns between neighbours can't be seen, so it is the slowest rate, forwards or backwards.
    """
    gaps, moves = (np.diff(one[:_LEADING_CELLS]) for one in (series.rows, series.values))
    usual = middle(gaps)
    moves = moves[np.isclose(gaps, usual)] % cycle
    if not usual or len(moves) < 3:
        return None
    step = middle(series.points.steps)
    reach, share = (_STEADY_STEPS, _STEADY_SHARE)
    if cycle < _FINE_CYCLE * step:
        reach, share = EXACT, NEARLY_ALL
    steady = np.abs(moves - middle(moves)) <= reach * step
    if steady.mean() < share:
        return None
    return float(_wrapped(moves[steady], cycle).mean() / usual)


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


def _goes_round(points: Points, whole: Points, cycle: int) -> bool:
    """Cells beyond the cycle that keep in step show that the others only leave out leading figures."""
    slopes = np.diff(whole.values) / np.diff(whole.rows)
    in_step = (
        np.abs(slopes - middle(slopes)) * np.diff(whole.rows) <= _STEADY_STEPS * whole.steps[1:]
    )
    beyond = points.values > cycle + points.steps
    if np.count_nonzero(in_step & (beyond[1:] != beyond[:-1])) > _ASTRAY:
        return False
    return bool((np.abs(whole.values - points.values) >= cycle / 2).any())


def _in_julian_years(points: Points, cycle: int) -> Iterator[tuple[Function, Points]]:
    """Every fourth year moves further by a day's motion, which tells how many turns a year makes."""
    are_next = np.diff(points.rows) == 1
    moves, are_leap = np.diff(points.values)[are_next], points.rows[1:][are_next] % _LEAP_CYCLE == 0
    if min(are_leap.sum(), (~are_leap).sum()) < _FEWEST_LEAP_YEARS:
        return
    yearly = middle(moves[~are_leap] % cycle)
    daily = middle(_wrapped(moves[are_leap] - yearly, cycle))
    slack = 2 * _STEADY_STEPS * middle(points.steps)
    unexplained = float(_wrapped(np.array(yearly - _YEAR * daily), cycle))
    if abs(daily) > slack and abs(unexplained) < min(_YEAR * slack, cycle / _COARSEST_CYCLE):
        days = _YEAR * points.rows + points.rows // _LEAP_CYCLE
        whole = _unwrapped(replace(points, rows=days), cycle, daily + unexplained / _YEAR)
        yield _JULIAN_MOTION, replace(whole, rows=points.rows)


def mean_motions(series: Series) -> Iterator[Proposal]:
    points = series.points
    top = float(np.sort(points.values)[-1 - len(points) // 10])
    for cycle in _CYCLES:
        is_fine = cycle >= _COARSEST_CYCLE * middle(points.steps)
        if not is_fine or not _FILLED * cycle < top <= cycle or not (rate := _rate(series, cycle)):
            continue
        motions = [*_in_julian_years(points, cycle)]
        if _goes_round(points, whole := _unwrapped(points, cycle, rate), cycle):
            motions.append((_MOTION, whole))
        for motion, whole in motions:
            for match in matches([motion], whole):
                formula = write(Operation("%", (match.formula, Fraction(cycle))))
                name = f"{motion.name}, in a cycle of {cycle}"
                yield Proposal((series.column,), formula, name, match.own_bits)


def wrapped_logarithms(series: Series) -> Iterator[Proposal]:
    """Of a column that crosses nought, and has 10 added to its negative logarithms."""
    points = series.points
    values = _wrapped(points.values, _TURN)
    are_wrapped = np.abs(points.values - _TURN) < _NEAR_A_TURN
    sides = are_wrapped.sum(), np.count_nonzero(np.abs(points.values) < _NEAR_A_TURN)
    if min(sides) < _FEWEST_WRAPPED or middle(np.abs(values)) > _NEAR_A_TURN:
        return
    functions = [one for one in catalogue() if one.ranges and write(one.tree).startswith("log10")]
    for origin in series.rows[(series.values == 0) & np.isfinite(series.rows)][:1]:
        tree = read_formula(f"log10(1 + (row - {origin:f})/k)")
        name = "the logarithms of a steady expansion"
        functions.append(Function(name, tree, _MOTION.bits, {"k": (-100000, 100000)}))
    for match in matches(functions, replace(points, values=values)):
        formula = write(Operation("%", (match.formula, Fraction(_TURN))))
        yield Proposal((series.column,), formula, match.name, match.own_bits)
