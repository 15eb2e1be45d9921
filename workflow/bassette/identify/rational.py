"""Recover a quotient of polynomials in whole numbers from rounded or truncated cells.

A fit in floats finds the degrees and sets the slips aside. Where the cells have many digits, lattice
reduction then gives the whole coefficients. Where they have few, too many quotients come near for
that, and products of small factors such as `row - 1` are tried one by one.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations_with_replacement, islice, pairwise

import numpy as np
from flint import fmpz_mat, fmpz_poly
from numpy.polynomial.polynomial import polyval, polyvander
from numpy.typing import NDArray

from bassette.audit.method.estimation.round_values import simplest_between
from bassette.identify.points import Floats, Points
from bassette.identify.probes import NEAR_STEPS, draws, searchable
from bassette.identify.result import ROW, Proposal
from bassette.identify.series import Series

Polynomial = tuple[int, ...]  # its coefficients, from the constant up

# Of the numerator and the denominator, the simplest first.
_DEGREES = [(1, 0), (1, 1), (2, 0), (1, 2), (2, 1), (3, 0), (1, 3), (2, 2), (3, 1), (4, 0)]
_DEGREES += [(2, 3), (3, 2), (4, 1), (5, 0), (2, 4), (3, 3), (4, 2), (4, 3), (4, 4)]
_FITS = 4  # pairs of degrees that go on to the lattice
_DRAWS = 12  # of a few cells each, in the hope that one draw has no slip
_SPARE_CELLS = 4  # beyond the coefficients
_NEAR_SHARE = 0.7  # of the cells, that a fit in floats must come near
_REPRODUCED_SHARE = 0.6
_LEAST_SCATTER = 1e-3  # steps, for a table that needs no rounding
_VECTORS = 2  # the shortest of a reduced basis
_LATTICE_UNIT = 2**20  # the lattice is of whole numbers, so its entries are magnified
_SMALL_FACTORS: list[Polynomial] = [*((-root, 1) for root in range(-4, 5)), (-1, 2), (1, 2)]
_MOST_FACTORS = 3  # above the line, and below it
_PRODUCTS_SCALED = 60
_BITS_FOR_THE_KIND = 4.0
_BITS_FOR_A_FACTOR = 2.0  # that there is another, and on which side of the line
_BITS_FOR_A_MISS = 4.0  # beside those that say which cell it is
_POWERS = {1: "", 2: "the squares of ", 3: "the cubes of "}
_HAIR = 1e-5  # steps, by which floats may put a value on the wrong side of a boundary


def _bits_for(whole: int) -> float:
    """A round number costs its figures and its noughts."""
    digits = str(abs(whole))
    figures = digits.rstrip("0") or "0"
    plain = 1.5 * math.log2(1 + abs(whole))
    return min(plain, 3 + 1.5 * math.log2((1 + int(figures)) * (1 + len(digits) - len(figures))))


def _bits_for_factors(factors: Sequence[Polynomial]) -> float:
    """Each linear factor is told from the last, since in counting they come in runs."""
    linear = sorted((f for f in factors if len(f) == 2), key=lambda f: (f[1], abs(f[0]), f[0]))
    bits = _BITS_FOR_A_FACTOR * len(factors)
    for last, factor in pairwise([(0, 1), *linear]):
        gap = min(_bits_for(factor[0] - last[0]), 1 + _bits_for(factor[0]))
        bits += max(1.0, gap) + (factor[1] != last[1]) * (1 + _bits_for(factor[1]))
    return bits + sum(2 + _bits_for(c) for factor in factors if len(factor) > 2 for c in factor)


def _written(factor: Polynomial) -> str:
    """
    >>> _written((-1, 0, 3)), _written((90, -1))
    ('(3*row**2 - 1)', '(90 - row)')
    """
    terms = [(c, power) for power, c in enumerate(factor) if c]
    text = ""
    for c, power in terms if factor[-1] < 0 else reversed(terms):
        variable = f"row**{power}" if power > 1 else "row"
        term = str(abs(c)) if not power else variable if abs(c) == 1 else f"{abs(c)}*{variable}"
        text += f" {'-' if c < 0 else '+'} {term}"
    text = text[3:] if text[1] == "+" else f"-{text[3:]}"
    return f"({text})" if len(terms) > 1 else text


def _terms(whole: int, factors: Sequence[Polynomial]) -> list[str]:
    powers = Counter(sorted(factors, key=lambda f: (len(f), abs(f[-1]), abs(f[0]), f)))
    terms = [_written(factor) + f"**{power}" * (power > 1) for factor, power in powers.items()]
    return terms if whole == 1 else [str(whole), *terms]


@dataclass(frozen=True)
class Quotient:
    scale: Fraction
    above: tuple[Polynomial, ...]
    below: tuple[Polynomial, ...]

    @cached_property
    def bits(self) -> float:
        scale = _bits_for(self.scale.numerator) + _bits_for(self.scale.denominator - 1)
        return _BITS_FOR_THE_KIND + scale + _bits_for_factors(self.above + self.below)

    def at(self, rows: Floats) -> Floats:
        return float(self.scale) * _product(self.above, rows) / _product(self.below, rows)

    def __str__(self) -> str:
        above, below, sign = list(self.above), list(self.below), "-" * (self.scale < 0)
        for side in (above, below):
            # A person writes 90 - row, and not -(row - 90).
            if sign and (f := next((f for f in side if f[0] < 0 and side.count(f) == 1), None)):
                side[side.index(f)], sign = tuple(-c for c in f), ""
        top = _terms(abs(self.scale.numerator), above) or ["1"]
        bottom = _terms(self.scale.denominator, below)
        text = sign + "*".join(top)
        if not bottom:
            return text[1:-1] if len(top) == 1 and text[0] + text[-1] == "()" else text
        return f"{text}/{bottom[0]}" if len(bottom) == 1 else f"{text}/({'*'.join(bottom)})"


def _product(factors: Sequence[Polynomial], rows: Floats) -> Floats:
    return math.prod((polyval(rows, np.array(f, float)) for f in factors), start=np.ones(len(rows)))


def _middles(cells: Points) -> tuple[Floats, Floats]:
    """Of the values that give each cell: if they are rounded, and if they are cut short."""
    return cells.values, cells.untruncated.values


@dataclass(frozen=True)
class _Fit:
    degrees: tuple[int, int]
    sound: Points  # the cells that it comes near
    denominators: Floats  # at those cells, up to a common factor
    scatter: float  # in steps


def _fit(points: Points, above: int, below: int) -> _Fit | None:
    """P - yQ = 0 is linear in the coefficients. Its best draw of cells says which are slips."""
    rows, values, steps = points.rows, points.values, points.steps
    centred = (2 * rows - rows[0] - rows[-1]) / (rows[-1] - rows[0])
    tops, bottoms = polyvander(centred, above), polyvander(centred, below)
    terms = np.hstack([tops, -values[:, None] * bottoms]) / steps[:, None]
    norms = np.linalg.norm(terms, axis=0)

    def solve(equations: Floats) -> tuple[Floats, Floats]:
        coefficients = np.linalg.svd(equations / norms, full_matrices=False)[2][..., -1, :] / norms
        denominators = coefficients[..., above + 1 :] @ bottoms.T
        return np.abs(coefficients @ terms.T / denominators), denominators

    misses, denominators = solve(terms[draws(len(points), _DRAWS, above + below + 3)])
    best = np.fmin(misses, 2 * NEAR_STEPS).sum(axis=1).argmin()
    near, weights = misses[best] < 2 * NEAR_STEPS, denominators[best]
    if 2 * near.sum() < len(rows) or near.sum() < above + below + 2:
        return None
    misses, denominators = solve(terms[near] / weights[near, None])
    near = misses < NEAR_STEPS
    if near.mean() < _NEAR_SHARE:
        return None
    scatter = max(_LEAST_SCATTER, math.sqrt(np.mean(misses[near] ** 2)))
    return _Fit((above, below), points.at(near), denominators[near], scatter)


def _factored(above: list[int], below: list[int], scale: Fraction) -> Quotient:
    top, bottom = fmpz_poly(above), fmpz_poly(below)
    common, sides = top.gcd(bottom), []
    for polynomial, exponent in ((top, 1), (bottom, -1)):
        content, factors = (polynomial // common).factor()
        scale *= Fraction(int(content)) ** exponent
        sides.append(sorted(tuple(map(int, f.coeffs())) for f, n in factors for _ in range(n)))
    return Quotient(scale, tuple(sides[0]), tuple(sides[1]))


def _by_lattice(fit: _Fit) -> Iterator[Quotient]:
    """Small coefficients that leave small errors make a short vector."""
    (above, below), cells = fit.degrees, fit.sound
    tops, bottoms = polyvander(cells.rows, above), polyvander(cells.rows, below)
    both = np.concatenate(
        [
            np.linalg.lstsq(tops, cells.values * fit.denominators)[0],
            np.linalg.lstsq(bottoms, fit.denominators)[0],
        ]
    )
    top, bottom = np.linalg.norm(both[: above + 1]), np.linalg.norm(both[above + 1 :])
    if not 0 < top / bottom < math.inf:
        return
    # A radius such as 100000 is no part of the coefficients.
    for decade in sorted({0, round(math.log10(top / bottom))}):
        unit = 10.0**decade
        # So weighted, the errors of the true vector are about as long as its coefficients.
        weights = math.hypot(top, bottom * unit) / (fit.scatter * cells.steps * fit.denominators)
        for middles in _middles(cells):
            terms = np.hstack([tops, -(middles / unit)[:, None] * bottoms])
            errors = terms * weights[:, None] / math.sqrt(len(weights))
            if not np.isfinite(errors).all():
                continue
            basis = np.hstack([np.eye(len(both)), np.linalg.qr(errors).R.T])
            whole = fmpz_mat([list(map(int, line)) for line in np.rint(basis * _LATTICE_UNIT)])
            vectors = ([int(c) // _LATTICE_UNIT for c in one] for one in whole.lll().tolist())
            sides = ((one[: above + 1], one[above + 1 : len(both)]) for one in vectors)
            for p, q in islice((pair for pair in sides if all(map(any, pair))), _VECTORS):
                yield _factored(p, q, Fraction(10) ** decade)


@cache
def _small_products() -> list[tuple[Polynomial, ...]]:
    counts = range(_MOST_FACTORS + 1)
    return [one for n in counts for one in combinations_with_replacement(_SMALL_FACTORS, n)]


@cache
def _powers() -> NDArray[np.intp]:
    return np.array([[one.count(f) for f in _SMALL_FACTORS] for one in _small_products()])


@cache
def _pairs_of_products() -> tuple[NDArray[np.intp], ...]:
    """Those with no factor in common."""
    return np.nonzero(_powers() @ _powers().T == 0)


def _by_small_factors(cells: Points) -> Iterator[Quotient]:
    factors = np.array([polyval(cells.rows, np.array(f, float)) for f in _SMALL_FACTORS])
    powers = factors[:, None] ** np.arange(_MOST_FACTORS + 1)[:, None]
    products = powers[np.arange(len(factors)), _powers()].prod(axis=1)
    # The cell with the most digits sets the scale, and each of the others thins the pairs.
    leeways = NEAR_STEPS * cells.steps / np.abs(cells.values)
    usable = np.flatnonzero((factors != 0).all(axis=0) & (leeways < 1))
    if len(usable) < _SPARE_CELLS:
        return
    anchor = usable[leeways[usable].argmin()]
    growths = (products / products[:, [anchor]]).T
    tops, bottoms = _pairs_of_products()
    for i in usable[np.argsort(leeways[usable] / np.abs(usable - anchor))]:
        ratios = growths[i][tops] / growths[i][bottoms] * cells.values[anchor] / cells.values[i]
        kept = np.abs(ratios - 1) < leeways[i] + leeways[anchor]
        tops, bottoms = tops[kept], bottoms[kept]
    sides, counts = _small_products(), _powers().sum(axis=1)
    shortest = np.argsort(counts[tops] + counts[bottoms], kind="stable")[: 10 * _PRODUCTS_SCALED]
    pairs = sorted(
        zip(tops[shortest], bottoms[shortest], strict=True),
        key=lambda pair: _bits_for_factors(sides[pair[0]] + sides[pair[1]]),
    )
    for top, bottom in pairs[:_PRODUCTS_SCALED]:
        for scale in _scales(cells, products[top] / products[bottom]):
            yield Quotient(scale, sides[top], sides[bottom])


def _scales(cells: Points, shape: Floats) -> Iterator[Fraction]:
    """The simplest of the factors that reproduce the most cells, under each rule."""
    for values in _middles(cells):
        middles = (values - _HAIR * np.sign(values) * cells.steps) / shape
        halves = cells.steps / np.abs(shape) / 2
        lows, highs = middles - halves, middles + halves
        within = (lows <= lows[:, None]) & (lows[:, None] <= highs) & np.isfinite(lows + highs)
        most = within[within.sum(axis=1).argmax()]
        if most.mean() >= _REPRODUCED_SHARE:
            yield simplest_between(Fraction(lows[most].max()), Fraction(highs[most].min()))


def _missed(quotient: Quotient, points: Points) -> int:
    values = quotient.at(points.rows)
    values += _HAIR * np.sign(values) * points.steps
    gaps = (np.abs(values - middles) for middles in _middles(points))
    return len(values) - max(int((gap < points.steps / 2).sum()) for gap in gaps)


def may_hide_a_quotient(formula: str) -> bool:
    """Whether it is plain arithmetic, such as a quotient's whole part, which misses only a little.

    >>> may_hide_a_quotient("row^2/3 + 0.5"), may_hide_a_quotient("sqrt(row)")
    (True, False)
    """
    return not any(map(str.isalpha, formula.replace("row", "")))


def _name(quotient: Quotient) -> str:
    if quotient.below:
        return "a rational function"
    if set(quotient.above) == {(0, 1)} and len(quotient.above) in _POWERS:
        return f"proportional to {_POWERS[len(quotient.above)]}{ROW}"
    return (
        "a polynomial"
        if quotient.above[1:] or quotient.above[0][2:]
        else f"varying evenly with {ROW}"
    )


def rational_functions(series: Series) -> Iterator[Proposal]:
    """The quotient that gives the shortest account of the column, if any reproduces most of it."""
    with np.errstate(all="ignore"):
        if (points := searchable(series)) is None:
            return
        size = len(points)
        tried = (_fit(points, *d) for d in _DEGREES if sum(d) + 1 + _SPARE_CELLS <= size)
        fits = list(islice(filter(None, tried), _FITS))
        if not fits:
            return
        found = [quotient for fit in fits for quotient in _by_lattice(fit)]
        found += _by_small_factors(fits[0].sound)
        misses = {q: _missed(q, points) for q in found if q.scale and (q.above or q.below)}
    serving = [q for q in misses if misses[q] <= (1 - _REPRODUCED_SHARE) * size]
    if serving:
        best = min(serving, key=lambda q: q.bits + misses[q] * (_BITS_FOR_A_MISS + math.log2(size)))
        name = _name(best)
        shape = str(replace(best, scale=Fraction(1))), _bits_for_factors(best.above + best.below)
        yield Proposal((series.column,), str(best), name, best.bits, shape)
