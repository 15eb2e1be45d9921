"""Seeded tables that come with no formula: some computed, and some that no formula made.

Nothing here uses the package's arithmetic. A computed table keeps back its last rows, so that a
formula which only follows the printed ones can be told from the true one.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from math import asin, atan, cos, degrees, erf, exp, log, log10, pi, radians, sin, sqrt, tan

import numpy as np
from scipy.interpolate import CubicSpline

from old_tables import OldTable, clean, decimals, nearest, with_slips

SIZES = (24, 30, 40, 60)  # printed rows
KEPT_BACK = 4  # one more row for every so many


def sine(x):
    return sin(radians(x))


def rate(r):
    return 1 + r.choice([2.5, 3, 3.5, 4, 4.5, 5, 6]) / 100


def radius(r):
    return r.choice([1, 1, 10, 60, 100, 1000])


def measured(r, low, high):
    """A constant of three or four figures."""
    return float(f"{r.uniform(low, high):.{r.choice([3, 4])}g}")


# Each draws its constants from `r`, and gives a function of the rows 1 to 75.
CATALOGUED = {
    "power": lambda r: lambda x, n=r.choice([2, 3, 4, 1.5]): x**n,
    "root": lambda r: lambda x, n=r.choice([2, 3]): x ** (1 / n),
    "polynomial": lambda r: lambda x, a=r.randint(1, 9), b=r.randint(1, 30): a * x * x + b * x + 7,
    "reciprocal": lambda r: lambda x, a=radius(r): a / x,
    "interest": lambda r: lambda x, q=rate(r), a=r.choice([1, 100]): a * q**x,
    "discount": lambda r: lambda x, q=rate(r): q**-x,
    "annuity": lambda r: lambda x, q=rate(r): (1 - q**-x) / (q - 1),
    "amount": lambda r: lambda x, q=rate(r): (q**x - 1) / (q - 1),
    "life annuity": lambda r: (
        lambda x, q=rate(r): (1 - q * (1 - q ** (x - 86)) / (q - 1) / (86 - x)) / (q - 1)
    ),
    "logarithm": lambda r: r.choice([log, log10]),
    "circular": lambda r: lambda x, f=r.choice([sin, cos, tan]), a=radius(r): a * f(radians(x)),
    "log circular": lambda r: lambda x, f=r.choice([sin, cos, tan]): 10 + log10(f(radians(x))),
    "log sine of minutes": lambda r: lambda x: 10 + log10(sine(x / 60)),
    "chord": lambda r: lambda x, a=radius(r): 2 * a * sine(x / 2),
    "binomial": lambda r: lambda x, k=r.randint(2, 5): math.comb(x + k - 1, k),
    "error function": lambda r: lambda x, a=r.choice([40, 50, 100]): erf(x / a),
    "conversion": lambda r: lambda x, a=measured(r, 0.2, 9), c=r.choice([0, 0, 32]): a * x + c,
    "circle": lambda r: r.choice([lambda x: pi * x, lambda x: pi * x * x / 4]),
}
BEYOND = {
    "squared root": lambda r: lambda x, a=r.choice([1, 1, 2, 5]): (sqrt(x) - a) ** 2,
    "cotangent of minutes": lambda r: lambda x, a=measured(r, 1, 9): a / tan(radians(x / 60)),
    "row by logarithm": lambda r: lambda x, f=r.choice([log, log10]): x * f(x),
    "hypotenuse": lambda r: lambda x, a=r.randint(5, 60): math.hypot(a, x),
    "saturation": lambda r: lambda x, a=r.randint(2, 99), b=r.randint(3, 80): a * x / (b + x),
    "quotient": lambda r: lambda x, a=r.randint(1, 9), b=r.randint(1, 9): (x * x + a) / (2 * x + b),
    "refraction": lambda r: lambda x, n=measured(r, 1.3, 2.4): degrees(asin(sine(x) / n)),
    "ordinate": lambda r: lambda x, a=r.choice([80, 90, 100]): sqrt(a * a - x * x),
    "expansion": lambda r: lambda x, a=measured(r, 0.001, 0.004): log10(1 + a * x),
    "damped": lambda r: lambda x, a=r.choice([20, 25, 40, 50]): x * exp(-x / a),
    "slope": lambda r: lambda x, a=r.choice([12, 20, 50, 100]): degrees(atan(x / a)),
    "segment": lambda r: lambda x: (radians(x) - sine(x)) / 2,
    "pendulum": lambda r: lambda x, a=measured(r, 10, 400): a / sqrt(sine(x)),
    "meridional parts": lambda r: lambda x: 10800 / pi * log(tan(radians(45 + x / 2))),
    "catenary": lambda r: lambda x, a=r.choice([25, 40, 50]): a * math.cosh(x / a),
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


def computed(kind, seed):
    """To between four and seven figures, and in one table of three truncated."""
    r = random.Random(f"{kind} {seed}")
    function = (CATALOGUED | BEYOND)[kind](r)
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
