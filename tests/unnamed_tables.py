"""Seeded tables that come with no formula: some computed, and some that no formula made.

Nothing here uses the package's arithmetic. A computed table keeps back its last rows, so that a
formula which only follows the printed ones can be told from the true one.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from math import cos, exp, log, log10, sin, sqrt, tan

import numpy as np
from scipy.interpolate import CubicSpline

from old_tables import OldTable, clean, decimals, nearest, with_slips

SIZES = (24, 30, 40, 60)  # printed rows
KEPT_BACK = 4  # one more row for every so many
RATES, RADII = [1.025, 1.03, 1.035, 1.04, 1.045, 1.05, 1.06], [1, 1, 10, 60, 100, 1000]
CIRCULAR = [sin, cos, tan]

# Each is in Python, for x from 1 to 75. A constant is one of a list, or lies between two ends.
CATALOGUED = {
    "power": ("x**n", {"n": [2, 3, 4, 1.5]}),
    "root": ("x**(1/n)", {"n": [2, 3]}),
    "polynomial": ("a*x*x + b*x + 7", {"a": range(1, 10), "b": range(1, 31)}),
    "reciprocal": ("a/x", {"a": RADII}),
    "interest": ("a*q**x", {"q": RATES, "a": [1, 100]}),
    "discount": ("q**-x", {"q": RATES}),
    "annuity": ("(1 - q**-x)/(q - 1)", {"q": RATES}),
    "amount": ("(q**x - 1)/(q - 1)", {"q": RATES}),
    "life annuity": ("(1 - q*(1 - q**(x - 86))/(q - 1)/(86 - x))/(q - 1)", {"q": RATES}),
    "logarithm": ("f(x)", {"f": [log, log10]}),
    "circular": ("a*f(radians(x))", {"f": CIRCULAR, "a": RADII}),
    "log circular": ("10 + log10(f(radians(x)))", {"f": CIRCULAR}),
    "log sine of minutes": ("10 + log10(sin(radians(x/60)))", {}),
    "chord": ("2*a*sin(radians(x/2))", {"a": RADII}),
    "binomial": ("comb(x + k - 1, k)", {"k": range(2, 6)}),
    "error function": ("erf(x/a)", {"a": [40, 50, 100]}),
    "conversion": ("a*x + c", {"a": (0.2, 9), "c": [0, 0, 32]}),
    "circle": ("pi*(x/n)**n", {"n": [1, 2]}),
    "refraction": ("degrees(asin(sin(radians(x))/n))", {"n": (1.3, 2.4)}),
    "expansion": ("log10(1 + a*x)", {"a": (0.001, 0.004)}),
    "meridional parts": ("10800/pi*log(tan(radians(45 + x/2)))", {}),
}
BEYOND = {
    "squared root": ("(sqrt(x) - a)**2", {"a": [1, 1, 2, 5]}),
    "cotangent of minutes": ("a/tan(radians(x/60))", {"a": (1, 9)}),
    "row by logarithm": ("x*f(x)", {"f": [log, log10]}),
    "hypotenuse": ("hypot(a, x)", {"a": range(5, 61)}),
    "saturation": ("a*x/(b + x)", {"a": range(2, 100), "b": range(3, 81)}),
    "quotient": ("(x*x + a)/(2*x + b)", {"a": range(1, 10), "b": range(1, 10)}),
    "ordinate": ("sqrt(a*a - x*x)", {"a": [80, 90, 100]}),
    "damped": ("x*exp(-x/a)", {"a": [20, 25, 40, 50]}),
    "slope": ("degrees(atan(x/a))", {"a": [12, 20, 50, 100]}),
    "segment": ("(radians(x) - sin(radians(x)))/2", {}),
    "pendulum": ("a/sqrt(sin(radians(x)))", {"a": (10, 400)}),
    "catenary": ("a*cosh(x/a)", {"a": [25, 40, 50]}),
    "bell": ("100*exp(-(x/a)**2)", {"a": [30, 40, 50]}),
    "logistic": ("1/(1 + exp(-x/a))", {"a": [10, 20, 25]}),
    "Kepler": ("x - e*degrees(sin(radians(x)))", {"e": (0.05, 0.6)}),
    "half day": ("degrees(acos(-tan(radians(a))*tan(radians(x*0.3))))", {"a": range(30, 60)}),
}


def _walk(r, size):
    drift, spread = r.choice([0, 1, 3]), r.choice([2, 10, 100])
    return list(accumulate(spread * r.gauss(drift, 1) for _ in range(size)))


def _smooth_walk(r, size):
    """Its second differences are random."""
    bend = r.choice([0.3, 1, 5])
    slopes = accumulate((r.gauss(0, bend) for _ in range(size)), initial=r.uniform(5, 30) * bend)
    return list(accumulate(slopes))[:size]


def _through_knots(knots, size):
    return CubicSpline(np.linspace(0, size - 1, len(knots)), knots)(np.arange(size))


def _drawn_curve(r, size):
    """As if read off a curve drawn through a few observations."""
    rises = [r.uniform(0.3, 1) for _ in range(r.randint(5, 8))]
    return _through_knots(list(accumulate(rises)), size) * r.choice([100, 1000, 10_000])


def _rough_law(r, size):
    """Measurements that wander some hundredths from a power or an exponential."""
    x, power = np.linspace(0.1, 1, size), r.uniform(0.4, 2.5)
    law = r.choice([x**power, np.exp(power * (x - 1))])
    wander = _through_knots([r.gauss(1, 0.02) for _ in range(7)], size)
    return law * wander * r.uniform(1, 3) * r.choice([1000, 10_000])


def _survivors(r, size):
    """Of some thousands, dying at random at a rate that grows with age."""
    living, counts = r.choice([1000, 10_000]), []
    base, growth = r.uniform(0.004, 0.012), r.uniform(1.5, 3)
    for age in range(size):
        counts.append(living)
        deaths = living * base * exp(growth * age / size)
        living -= max(0, round(r.gauss(deaths, sqrt(deaths))))
    return counts


EMPIRICAL = {
    "walk": _walk,
    "smooth walk": _smooth_walk,
    "drawn curve": _drawn_curve,
    "rough law": _rough_law,
    "survivors": _survivors,
}


@dataclass(frozen=True)
class Unnamed:
    kind: str
    sound: OldTable
    printed: OldTable  # with slips
    function: Callable[[int], float] | None = None

    @property
    def step(self):
        return 1 / self.sound.notation[0]

    @property
    def all_rows(self):
        size = len(self.sound.rows)
        return range(1, size + size // KEPT_BACK + 1)


def _unnamed(kind, seed, values, places, rule, function=None):
    notation = decimals(places) if places else (1, str)
    truth = [(clean(v) if isinstance(v, float) else v) * 10**places for v in values]
    rows, entries = list(range(1, len(values) + 1)), [rule(value) for value in truth]
    sound = OldTable(kind, "", rows, [0], notation, [truth], [entries], rule, "")
    return Unnamed(kind, sound, with_slips(sound, f"{kind} {seed}"), function)


def _drawn(r, among):
    if isinstance(among, tuple):
        return float(f"{r.uniform(*among):.{r.choice([3, 4])}g}")
    return r.choice(among)


def computed(kind, seed):
    """To between four and seven figures, and in one table of three truncated."""
    r = random.Random(f"{kind} {seed}")
    text, choices = (CATALOGUED | BEYOND)[kind]
    constants = {name: _drawn(r, among) for name, among in choices.items()}
    function = eval(f"lambda x: {text}", vars(math) | constants)
    values = [function(row) for row in range(1, r.choice(SIZES) + 1)]
    places = max(0, r.randint(4, 7) - 1 - math.floor(log10(max(values))))
    if all(isinstance(value, int) for value in values):
        places = 0
    return _unnamed(kind, seed, values, places, r.choice([nearest, nearest, math.floor]), function)


def empirical(kind, seed):
    r = random.Random(f"{kind} {seed}")
    values = [float(value) for value in EMPIRICAL[kind](r, r.choice((12, *SIZES)))]
    places, lift = r.randint(0, 3), max(0, r.randint(10, 500) - min(values)) * (min(values) < 1)
    return _unnamed(kind, seed, [(v + lift) / 10**places for v in values], places, nearest)
