"""The bits that a relation saves in writing down one column, and the relations that save any."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.identify.constants import Constant, roundest
from bassette.identify.points import Floats
from bassette.identify.relations.entries import TIE, Flags, bits_for
from bassette.identify.relations.forms import MULTIPLE, Factor, Form, Operand, Operands
from bassette.support.expressions import Expression, Operation

_ROWS_SCREENED = 20
_MOST_WEIGHED = 8  # relations for a column, on all its rows
LEAST_ROWS = 3
# Of a column's cells. With a constant to fit, a mere likeness of two columns comes easily.
_HOLDING_SHARE, _HOLDING_SHARE_WITH_A_CONSTANT = 0.55, 0.75
# Numbers of so few steps are soon alike, as a calendar's are, so a constant must give them exactly.
_SHORT_STEPS, _HOLDING_SHARE_IF_SHORT = 20, 0.9
_LEAST_REACH = 0.4  # of a column's entries, for which the relation has its operands
_MOST_PLAY = 2.0  # steps, that the rounding of the operands may excuse
_LEAST_DRIFT = 3  # misses that are like the one above
_LEAST_BITS_OF_A_MISS = 3.0
_BITS_FOR_A_UNIT, _BITS_FOR_A_MEAN, _BITS_FOR_A_FIT = 5.0, 1.0, 9.0
_FITTING_SHARE = 0.5  # of the cells, that one factor must give before it is worth rounding
_WIDENINGS = (1, 5, 50)  # of the interval in which a round constant is sought
_LARGEST_CONSTANT = 1e30
_PARTS = np.array(
    [1, 2, 3, 4, 10, 12, 15, 20, 24, 30, 60, 100, 240, 1000, 3600, 10**4, 10**5, 10**6]
)
_UNITS = np.union1d(_PARTS, 1 / _PARTS)
_BETWEEN_UNITS = np.sqrt(_UNITS[1:] * _UNITS[:-1])


@dataclass(frozen=True)
class Weighed:
    """A relation that most of a column's cells bear out."""

    column: int
    form: Form
    operands: tuple[Operand, ...]
    constant: Constant
    cells: int
    reproduces: int  # with the printed operands, and one rounding
    holds: int  # or within what the operands' own rounding could do
    saved: float  # bits, once the formula is paid for
    cost: float  # of the formula and of the cells that it leaves, by which its rivals are ranked

    @property
    def uses(self) -> frozenset[int]:
        return frozenset().union(*(operand.columns for operand in self.operands)) - {self.column}

    @property
    def is_a_mean(self) -> bool:
        return _is_a_mean(self.form, len(self.operands), self.constant.value)


class _Likely(NamedTuple):
    cost: float  # of the formula and the sample, roughly
    form: Form
    operands: tuple[Operand, ...]
    factor: float
    price: float  # bits, to name the form and its operands


class Target:
    """A column that may be made from others. `rows` are those in which it has its own numbers."""

    def __init__(self, operands: Operands, column: int, rows: Flags) -> None:
        self.operands, self.entries = operands, operands.entries
        self.column, self.rows = column, np.flatnonzero(rows)
        self._worth = np.maximum(self._bits_unaided(self.rows), _LEAST_BITS_OF_A_MISS)

    def relations(self) -> Iterator[Weighed]:
        likely = sorted(self._screened(), key=lambda one: one.cost)[:_MOST_WEIGHED]
        return filter(None, map(self._weigh, likely))

    def _bits_unaided(self, rows: NDArray[np.intp], operands: Sequence[Operand] = ()) -> Floats:
        """Of each cell with no formula: had from those above or beside it, or as like an operand."""
        j, table = self.column, self.entries.values
        y = table[j, rows]
        a, b, c = (np.append(np.full(n, np.nan), y[:-n]) for n in (1, 2, 3))
        used = sorted({k for one in operands for k in one.columns if k >= 0} - {j})
        alike = [
            *table[used][:, rows],
            *(one.values[rows] for one in operands if len(one.columns) == 1),
        ]
        guesses = [0 * y, *alike, *(-one for one in alike)]
        if not self.entries.layout.is_total_column(j):  # totals that all read 100 are totals still
            guesses += [0 * y + np.median(y), a, 2 * a - b, a * a / b, 3 * (a - b) + c]
            if len(used) > 1:  # columns that are all in proportion have many sums
                guesses += [*(alike * _medians(y / alike)[:, None])]
        if not self.entries.layout.is_summary_column(j):  # a table may run as smoothly across
            far_left, left, right, far_right = (
                table[k, rows] if 0 <= k < len(table) else np.nan * y
                for k in (j - 2, j - 1, j + 1, j + 2)
            )
            guesses += [2 * left - far_left, 2 * right - far_right, (left + right) / 2]
        finest = np.fmin.reduce(self.entries.grains[[j, *used]][:, rows])
        bits = bits_for((y - guesses) / np.maximum(finest, self.entries.steps[j, rows]))
        # One guess serves the whole column, but a cell may name another.
        bits = np.fmin(bits, np.fmin.reduce(bits) + math.log2(len(guesses)))
        return bits[bits.sum(axis=1).argmin()]

    def _screened(self) -> Iterator[_Likely]:
        """Those that come near on a sample of the rows."""
        sample = np.linspace(0, len(self.rows) - 1, min(len(self.rows), _ROWS_SCREENED)).astype(int)
        rows = self.rows[sample]
        y, steps = self.entries.values[self.column, rows], self.entries.steps[self.column, rows]
        worth = self._worth[sample]
        families = [family for family in self.operands.families_for(self.column) if family[1]]
        used = {one: None for _, tuples in families for operands in tuples for one in operands}
        numbers = {one: n for n, one in enumerate(used)}
        values = np.array([one.values[rows] for one in used])
        for form, tuples in families:
            bases, terms = form.parts(
                values[np.array([[numbers[x] for x in xs] for xs in tuples]).T]
            )
            factors = _rough_factors(form, y - bases, terms)
            bits = bits_for((y - bases - factors[:, None] * terms) / steps)
            counts, close = np.isfinite(bits).sum(axis=1), (bits <= 1 + worth / 2).sum(axis=1)
            price = form.bits + math.log2(len(tuples))
            costs = price + np.fmin(bits, worth).sum(axis=1) + _BITS_FOR_A_UNIT * (factors != 1)
            is_likely = (2 * close > counts) & (counts >= _LEAST_REACH * len(rows))
            is_likely &= (factors > 0) | form.is_signed & (factors < 0)
            for n in np.flatnonzero(is_likely).tolist():
                yield _Likely(costs[n], form, tuples[n], float(factors[n]), price)

    def _weigh(self, likely: _Likely) -> Weighed | None:
        _, form, operands, factor, price = likely
        has = np.isfinite(sum(form.parts(np.array([one.values[self.rows] for one in operands]))))
        if len(rows := self.rows[has]) < max(LEAST_ROWS, _LEAST_REACH * len(has)):
            return None
        y, steps = self.entries.values[self.column, rows], self.entries.steps[self.column, rows]
        x = np.array([one.values[rows] for one in operands])
        bases, terms = form.parts(x)
        moved = [
            form.parts(x + np.outer(only, one.play[rows]))
            for only, one in zip(np.eye(len(x)), operands, strict=True)
        ]
        is_fitted = form.factor == Factor.FREE
        constants = [_unit(form, len(x), factor)]
        if is_fitted:
            in_sixties = self.column in self.entries.in_sixties
            constants += _fitted(y - bases, terms, steps, in_sixties)
        unaided = self._bits_unaided(rows, operands)
        # A row that repeats another is no further evidence.
        firsts = np.unique([y, *x], axis=1, return_index=True)[1]
        found = []
        for constant in constants:
            k = constant.value
            # A column that repeats another is not computed from it.
            if not (k > 0 or (k and form.is_signed)) or (form is MULTIPLE and abs(k) == 1):
                continue
            values = bases + k * terms
            misses = (y - values) / steps
            play = np.fmin(sum(abs(b + k * t - values) for b, t in moved) / steps, _MOST_PLAY)
            reproduced = _reproduced(misses * np.sign(y + steps / 2))
            play = np.fmax(play, 0.5)  # an author may round now one way and now the other
            holds = abs(misses) < 0.5 + play - TIE
            is_loose = is_fitted and (k != 1 or len(x) == 1)
            if is_loose and holds.mean() < _HOLDING_SHARE_WITH_A_CONSTANT:
                continue
            has_a_constant = is_loose or (k != 1 and not _is_a_mean(form, len(x), k))
            is_short = has_a_constant and np.median(abs(y) / steps) * len(x) < _SHORT_STEPS
            if is_short and (abs(misses) < TIE).mean() < _HOLDING_SHARE_IF_SHORT:
                continue
            if (reproduced if is_loose else holds).mean() < _HOLDING_SHARE or _drifts(
                misses, holds
            ):
                continue
            saved = max(
                _saved(unaided[firsts], reproduced[firsts]),
                _saved((unaided - bits_for(play))[firsts], holds[firsts]),
            )
            # However long a constant is, one cell would give it.
            bits = min(constant.bits, unaided.max() + _BITS_FOR_A_FIT)
            counts = len(y), int(reproduced.sum()), int(holds.sum())
            left = self._worth.sum() - self._worth[has][holds].sum() + (holds & ~reproduced).sum()
            worth = saved - price - bits, float(price + constant.bits + left)
            weighed = Weighed(self.column, form, operands, constant, *counts, *worth)
            found.append((saved - 2 * constant.bits, weighed))  # further figures must tell clearly
        return max(found, key=lambda pair: pair[0])[1] if found else None


def _rough_factors(form: Form, left: Floats, terms: Floats) -> Floats:
    """For each line, the median of `left` over `terms`, where the terms are large and so tell most."""
    if form.factor == Factor.ONE:
        return np.ones(len(terms))
    ratios, sizes = left / terms, abs(terms)
    sizes[~np.isfinite(ratios)] = np.nan
    ratios[~(sizes >= _medians(sizes)[:, None] / 2)] = np.nan
    factors = _medians(ratios)
    return factors if form.factor == Factor.FREE else _nearest_units(factors)


def _nearest_units(factors: Floats) -> Floats:
    return np.sign(factors) * _UNITS[np.searchsorted(_BETWEEN_UNITS, abs(factors))]


def _medians(lines: Floats) -> Floats:
    """Several times quicker than numpy's own on short lines. NaN is sorted last."""
    middles = np.maximum((~np.isnan(lines)).sum(axis=1) - 1, 0) // 2
    return np.sort(lines)[np.arange(len(lines)), middles]


def _reproduced(misses: Floats) -> Flags:
    """By the best rule: cutting short, or rounding with halves down or up."""
    tops = (TIE, 0.5 - TIE, 0.5 + TIE)
    return max(((top - 1 < misses) & (misses <= top) for top in tops), key=np.sum)


def _saved(bits: Floats, holds: Flags) -> float:
    """The other cells are written as before, and the relation pays for saying which they are."""
    cells, some = len(holds), int(holds.sum())
    ways = math.lgamma(cells + 1) - math.lgamma(some + 1) - math.lgamma(cells - some + 1)
    return float(bits[holds].sum()) - ways / math.log(2) - math.log2(1 + cells - some)


def _drifts(misses: Floats, holds: Flags) -> bool:
    """Slips stand alone. Where each miss is like the last, the relation holds only for a stretch."""
    alike = ~holds[1:] & ~holds[:-1] & (abs(np.diff(misses)) <= abs(misses[1:]) / 2)
    return bool(alike.sum() >= _LEAST_DRIFT and 2 * alike.sum() >= (~holds).sum())


def _is_a_mean(form: Form, operands: int, factor: float) -> bool:
    return form.name.startswith("sum") and math.isclose(factor * operands, 1)


def _unit(form: Form, operands: int, factor: float) -> Constant:
    factor = float(_nearest_units(np.array(factor)))
    size = abs(factor)
    tree: Expression = Fraction(round(max(size, 1 / size)))
    tree = tree if size >= 1 else Operation("/", (Fraction(1), tree))
    bits = (
        _BITS_FOR_A_MEAN if _is_a_mean(form, operands, factor) else _BITS_FOR_A_UNIT * (size != 1)
    )
    return Constant(bits, factor, tree if factor > 0 else Operation("neg", (tree,)))


def _fitted(left: Floats, terms: Floats, steps: Floats, in_sixties: bool) -> list[Constant]:
    """Round numbers near to the factor that gives most cells, whether rounded or cut short."""
    telling = terms != 0
    ratios, slack = left[telling] / terms[telling], abs(steps[telling] / terms[telling])
    if not telling.any():
        return []
    middles = (ratios, ratios + np.sign(ratios) * slack / 2)
    shared = [_most_shared(middle - slack / 2, middle + slack / 2) for middle in middles]
    count, low, high = max(shared, key=lambda one: one[0])
    if count < _FITTING_SHARE * len(ratios) or not abs(low) + abs(high) < _LARGEST_CONSTANT:
        return []
    width = max(high - low, float(slack.min()) / 10)
    found = (roundest((low + high) / 2, times * width / 2, in_sixties) for times in _WIDENINGS)
    return [*dict.fromkeys(found)]


def _most_shared(lows: Floats, highs: Floats) -> tuple[int, float, float]:
    """How many of these intervals overlap at most, and from where to where."""
    ends = np.concatenate([lows, highs])
    order = np.argsort(ends, kind="stable")
    depths = np.cumsum(np.where(order < len(lows), 1, -1))[:-1]
    deepest = depths.argmax()
    return int(depths[deepest]), float(ends[order[deepest]]), float(ends[order[deepest + 1]])
