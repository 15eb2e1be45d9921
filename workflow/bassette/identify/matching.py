"""Propose the catalogue's functions that a column comes near, with a scale and an offset or none."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from bassette.identify.catalogue import Function, catalogue
from bassette.identify.constants import Constant, exactly, plus, roundest, times, with_constants
from bassette.identify.fitting import LARGEST, Fit, best_rounded, closely_rounded, forecast
from bassette.identify.points import EXACT, Floats, Points, middle
from bassette.identify.result import ROW, Proposal
from bassette.identify.screening import starts
from bassette.identify.series import Series
from bassette.identify.trend import polynomial_through
from bassette.support.expressions import Expression, Operation, write

_REFINED, _REFINED_WITH_CONSTANTS, _ROUNDED = 5, 12, 3
_WORTH_ROUNDING = 10.0  # bits behind the best, which round constants might make up
_HOPELESS = 15.0  # bits behind the account with no formula, which a formula must beat by a margin
_CLOSE_STEPS, _CLOSE_SHARE = (
    6.0,
    1e-3,
)  # the second of the cells' typical distance from their middle
_DEGREES, _BITS_FOR_A_POLYNOMIAL = (1, 2, 3, 4), 5.0
_HIGHEST_ABRUPT, _MANY_ROWS, _WIDE_STEPS, _MISSING_STEPS = 3, 20, 200, 10
_SLIGHT_STEPS = 2.5
_MANY_MULTIPLES = 10
_NEARLY_ALL = 0.8
_TURN_OF_LOGARITHMS, _FEWEST_WRAPPED = 10, 3
_ROUND_BITS = 12.0  # of a constant of two figures, or a power of ten
_LINE_OR_SQUARE = re.compile(r"row( - \w+|\*\*2)?")
_BARE_PLURAL = re.compile(r"(?!the )(\w+ ){0,2}\w+s")  # such as "square roots"
_VULGAR = {0.25: "¼", 0.5: "½", 0.75: "¾"}


class Match(NamedTuple):
    bits: float  # with those of the cells
    formula: Expression
    name: str
    own_bits: float


def _is_close(fit: Fit) -> bool:
    allowed = max(_CLOSE_STEPS, _CLOSE_SHARE * fit.points.spread)
    return np.abs(fit.constants).max() < LARGEST and middle(np.abs(fit.misses)) < allowed


def _needs_no_rival(fit: Fit) -> bool:
    """It gives nearly all the cells, and the others are plain slips."""
    sizes = np.abs(fit.misses)
    given = sizes <= 0.5 + EXACT
    return bool(given.mean() > _NEARLY_ALL and (sizes[~given] > _CLOSE_STEPS).all())


def _without_bias(fit: Fit, is_scaled: bool = True) -> Fit:
    """An offset or a scale that moves only the last place is the table's bias, and not its formula."""
    for position, plain, term in ((-1, 0, 1.0), (-2, 1, fit.basis[0]))[: 1 + is_scaled]:
        position += len(fit.constants)
        moved = np.abs((fit.constants[position] - plain) * term / fit.points.steps)
        is_slight = position in fit.free and middle(moved) < _SLIGHT_STEPS
        if is_slight and middle(np.abs(fit.misses)) > EXACT:
            fit = fit.settling(position, roundest(plain, 0)).refined()
    return fit


def _in_range(function: Function, fit: Fit) -> bool:
    ranges = zip(function.ranges.values(), fit.constants, strict=False)
    return all(low <= value <= high for (low, high), value in ranges)


def _is_in_disguise(function: Function, fit: Fit) -> bool:
    """Over a short range any function is a line or a square, and a constant will give it the size."""
    is_round = not function.ranges and fit.settled[0].bits <= _ROUND_BITS
    if is_round or _LINE_OR_SQUARE.fullmatch(write(function.tree)):
        return False
    rows, values = fit.points.rows, fit.values
    chord = values[0] + (values[-1] - values[0]) * (rows - rows[0]) / (rows[-1] - rows[0])
    square = values[-1] * (rows / rows[-1]) ** 2
    return any((np.abs(values - plain) < fit.points.steps).all() for plain in (chord, square))


def _in_words(constant: Constant) -> str:
    whole, part = divmod(constant.value, 1)
    if whole >= 0 and part in _VULGAR:
        return f"{int(whole) or ''}{_VULGAR[part]}"
    return constant.text.replace("*pi", "π").replace("pi", "π")


def _scaled(name: str, scale: float, offset: float) -> str:
    """The formula has the constants, so that columns which differ only in those share a name."""
    # A power of ten only moves the point, and logarithms are printed with 10 added.
    is_unscaled = scale == 1 or (scale > 1 and name != ROW and not math.log10(scale) % 1)
    if is_unscaled and (not offset or ("logarithm" in name and offset == 10 * scale)):
        return f"the same as {ROW}" if name == ROW else name
    if is_unscaled:
        return f"{name} {'plus' if offset > 0 else 'less'} a constant"
    if _BARE_PLURAL.fullmatch(name):
        name = f"the {name} of {ROW}"
    return f"{'varying evenly with' if offset else 'proportional to'} {name}"


def _written(function: Function, fit: Fit) -> tuple[Expression, str]:
    *own, scale, offset = (fit.settled[i] for i in range(len(fit.constants)))
    constants = dict(zip(function.ranges, own, strict=True))
    named = constants | {"first": roundest(float(fit.points.rows.min()), 0)}
    shape = with_constants(function.tree, {name: one.tree for name, one in named.items()})
    name = function.name
    for key, constant in constants.items():
        name = name.replace(f"{{{key}}}", _in_words(constant))
    return plus(times(scale.tree, shape), offset.tree), _scaled(name, scale.value, offset.value)


def matches(
    functions: Sequence[Function], points: Points, series: Series | None = None
) -> list[Match]:
    """The best first. If `points` are those of a `series`, hopeless fits are not rounded."""
    if not functions:
        return []
    count = _REFINED_WITH_CONSTANTS if any(one.ranges for one in functions) else _REFINED
    fits = []
    for function, start in islice(starts(functions, points), count):
        # A start with no constant of its own is nearly as good as it will get.
        if not (function.ranges or _is_close(start)) or not _is_close(fit := start.refined()):
            continue
        if _in_range(function, fit := _without_bias(fit)):
            fits.append((function.bits + forecast(fit), function, fit))
        if not fit.free and _needs_no_rival(fit):
            break
    fits.sort(key=lambda one: one[0])
    found: list[Match] = []
    for rough, function, fit in fits[:_ROUNDED]:
        if rough > min((one.bits for one in found), default=math.inf) + _WORTH_ROUNDING:
            break
        if series and rough > series.bits_without_a_formula + _HOPELESS:
            break
        bits, fit = best_rounded(fit)
        if _in_range(function, fit) and not _is_in_disguise(function, fit):
            own = function.bits + fit.bits_of_constants()
            found.append(Match(bits + function.bits, *_written(function, fit), own))
    return sorted(found, key=lambda one: one.bits)


def _proposals(series: Series, functions: Sequence[Function]) -> Iterator[Proposal]:
    for match in matches(functions, series.points, series):
        yield Proposal((series.column,), write(match.formula), match.name, match.own_bits)


@lru_cache(maxsize=1024)
def _wraps_at_ten(function: Function) -> bool:
    return write(function.tree).endswith(f" % {_TURN_OF_LOGARITHMS}")


def plain_functions(series: Series) -> Iterator[Proposal]:
    """Those with no constants of their own, which are quickly tried."""
    functions = [one for one in catalogue() if not one.ranges]
    # Logarithms that stay on one side of nought have 10 added, or nothing.
    are_negative = series.points.values > _TURN_OF_LOGARITHMS / 2
    if min(are_negative.sum(), (~are_negative).sum()) < _FEWEST_WRAPPED:
        functions = [one for one in functions if not _wraps_at_ten(one)]
    return _proposals(series, functions)


def functions_with_constants(series: Series) -> Iterator[Proposal]:
    return _proposals(series, [one for one in catalogue() if one.ranges])


def exact_multiples(series: Series) -> Iterator[Proposal]:
    """Where nothing was rounded, the constant is known: 3 m. 56 s., though 4/61 h. is shorter."""
    points = series.points.at(series.points.rows != 0)
    ratio = float(points.values[-1] / points.rows[-1]) if len(points) else 0.0
    misses = np.abs(points.misses(ratio * points.rows))
    # Small misses show that it was rounded after all.
    if not ratio or middle(misses) > EXACT or (misses[misses > EXACT] < _CLOSE_STEPS).any():
        return
    scale = exactly(ratio, points.in_sixties)
    yield Proposal(
        (series.column,),
        write(times(scale.tree, "row")),
        _scaled(ROW, scale.value, 0),
        1 + scale.bits,
        need_not_save=len(points) >= _MANY_MULTIPLES,
    )


def _polynomial(series: Series, fit: Fit) -> Proposal:
    tree: Expression = Fraction(0)
    degree = len(fit.terms) - 1
    for i, power in enumerate(range(degree, -1, -1)):
        term = with_constants(Operation("**", ("row", Fraction(power))), {})
        tree = plus(tree, times(fit.settled[i].tree, term if power else Fraction(1)))
    bits = _BITS_FOR_A_POLYNOMIAL + degree + fit.bits_of_constants()
    name = f"a polynomial of degree {degree}" if degree > 1 else f"varying evenly with {ROW}"
    return Proposal((series.column,), write(tree), name, bits)


def _ends_abruptly(points: Points, trend: Floats, degree: int) -> bool:
    """Another curve's terms would dwindle as its last two do, and the next would show in the cells."""
    if degree > _HIGHEST_ABRUPT or len(points) < _MANY_ROWS or points.spread < _WIDE_STEPS:
        return False
    *_, before, last = np.abs(np.polynomial.Polynomial.fit(points.rows, trend, degree).coef)
    return bool(last * min(1, last / before) >= _MISSING_STEPS * middle(points.steps))


def polynomials(series: Series) -> Iterator[Proposal]:
    points = series.points
    for degree in (one for one in _DEGREES if 2 * one + 2 <= len(points)):
        trend = polynomial_through(points, degree)
        if middle(np.abs(points.misses(trend))) > 0.5:
            continue
        powers = range(degree, -1, -1)
        terms = [lambda names, power=power: names["row"] ** power for power in powers]
        start = np.polyfit(points.rows, trend, degree, full=True)[0]
        fit = Fit(points, terms, (), start, {}).refined()
        if degree > 1:  # the catalogue has lines
            yield _polynomial(series, best_rounded(_without_bias(fit, is_scaled=False))[1])
        if _ends_abruptly(points, trend, degree):
            yield replace(_polynomial(series, closely_rounded(fit)), need_not_save=True)
        if degree > 1:
            return
