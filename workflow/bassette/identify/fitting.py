"""Fit a formula's constants so that slips don't sway them, and then make them round."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from bassette.audit.method.evidence import ROUNDING_SCATTER
from bassette.identify.constants import Constant, bits_of_whole, roundest
from bassette.identify.floats import InFloats
from bassette.identify.points import EXACT, Floats, Points, middle
from bassette.identify.trend import weights

_MOST_STEPS, _SHORTENINGS = 12, 3
_LEAST_GAIN = 0.03  # of the loss, by a step that is worth another
_NUDGE = 1e-6  # of a constant, to find the formula's slope in it
_DEVIATIONS = (1.0, 3.0, 6.0, 15.0)  # within which a round value is sought
_VALUES_TRIED, _HARMLESS = 4, 0.7  # round ones; and a loss, in bits, that ends the trial
_NEAR_STEPS = 4.0
_CLOSELY, _UNSEEN = 0.3, 2.0  # standard errors
LARGEST = 1e150


@dataclass(frozen=True, eq=False)
class Fit:
    """A sum of terms, each with a factor. `constants` are those in `names`, and then the factors."""

    points: Points
    terms: Sequence[InFloats]
    names: Sequence[str]
    constants: Floats
    settled: dict[int, Constant]  # by position, those that are no longer free

    @cached_property
    def free(self) -> list[int]:
        return [i for i in range(len(self.constants)) if i not in self.settled]

    def _basis(self, constants: Floats) -> Floats:
        names = dict(zip(self.names, constants, strict=False)) | self.points.labels
        basis = np.empty((len(self.terms), len(self.points)))
        for i, term in enumerate(self.terms):
            basis[i] = term(names)
        return basis

    @cached_property
    def basis(self) -> Floats:
        return self._basis(self.constants)

    @cached_property
    def values(self) -> Floats:
        return self.constants[len(self.names) :] @ self.basis

    @cached_property
    def misses(self) -> Floats:
        return self.points.misses(self.values)

    @cached_property
    def loss(self) -> float:
        """Nearly the bits of the misses, but smooth in them."""
        return float(np.minimum(np.log2(np.hypot(1, self.misses)), self.points.written_out).sum())

    @cached_property
    def slopes(self) -> Floats:
        """Of each cell in steps, with each free constant. Nought where there is no value."""
        count, slopes = len(self.names), []
        for i in self.free:
            if i >= count:
                slopes.append(self.basis[i - count])
                continue
            nudged = self.constants.copy()
            nudged[i] += (nudge := _NUDGE * (abs(nudged[i]) or 1))
            slopes.append(nudged[count:] @ (self._basis(nudged) - self.basis) / nudge)
        found = np.array(slopes).T / self.points.steps[:, None]
        return np.where(
            (np.abs(found) < LARGEST) & (np.abs(self.misses) < 1e99)[:, None], found, 0.0
        )

    @cached_property
    def weights(self) -> Floats:
        return weights(self.misses)

    @cached_property
    def inverse(self) -> Floats:
        """From weighted misses, the change in each free constant."""
        design = self.slopes * self.weights[:, None]
        sizes = np.abs(design).max(axis=0) + 1e-300
        if len(sizes) == 1 and design.any():  # as mostly, and then there is nothing to decompose
            slopes = design.T / sizes
            return slopes / (slopes @ slopes.T) / sizes
        left, strengths, right = np.linalg.svd(design / sizes, full_matrices=False)
        return (right.T / np.maximum(strengths, 1e-14)) @ left.T / sizes[:, None]

    def _with(self, constants: Floats, settled: dict[int, Constant]) -> "Fit":
        """The terms are not computed again where only their factors differ."""
        fit, count = Fit(self.points, self.terms, self.names, constants, settled), len(self.names)
        if "basis" in vars(self) and constants[:count].tolist() == self.constants[:count].tolist():
            vars(fit)["basis"] = self.basis
        return fit

    def _moved(self, change: Floats) -> "Fit":
        constants = self.constants.copy()
        for i, step in zip(self.free, change.tolist(), strict=True):
            constants[i] += step if abs(step) < LARGEST else 0.0
        return self._with(constants, self.settled)

    def _with_factors_refitted(self, weight: Floats) -> "Fit":
        """A step in a curved valley is judged only once the factors have followed it."""
        count = len(self.names)
        factors = [i for i in self.free if i >= count]
        if len(factors) in (0, len(self.free)):
            return self
        design = self.basis[[i - count for i in factors]].T * (weight / self.points.steps)[:, None]
        usable = (np.abs(design) < LARGEST).all(axis=1) & (np.abs(self.misses) < 1e99)
        if not len(design := design[usable]):
            return self
        sizes = np.abs(design).max(axis=0) + 1e-300
        change = np.linalg.lstsq(design / sizes, (self.misses * weight)[usable])[0] / sizes
        return self._moved(np.concatenate([np.zeros(len(self.free) - len(factors)), change]))

    def refined(self) -> "Fit":
        """By Gauss and Newton's steps, with the weights taken anew at each."""
        fit = self
        for _ in range(_MOST_STEPS if self.free else 0):
            weight = fit.weights
            change = fit.inverse @ (fit.misses * weight)
            tries = (fit._moved(change / 3**k) for k in range(_SHORTENINGS))
            refitted = (one._with_factors_refitted(weight) for one in tries)
            better = next((one for one in refitted if one.loss < fit.loss), fit)
            gain, fit = fit.loss - better.loss, better
            if gain < _LEAST_GAIN * (fit.loss + len(fit.points) / 10):
                break
        return fit

    @cached_property
    def _scatter(self) -> float:
        cells = len(self.points)
        found = 1.5 * middle(np.abs(self.misses)) * cells / max(1, cells - len(self.free))
        return max(found, ROUNDING_SCATTER)

    @cached_property
    def deviations(self) -> Floats:
        """The standard error of each free constant."""
        found = self._scatter * np.sqrt((self.inverse**2).sum(axis=1))
        return np.fmax(np.fmin(found, LARGEST), 1 / LARGEST)

    def bits_of_constants(self) -> float:
        """Those that are free are reckoned as if none were round, each to suit those before it."""
        bits = sum(constant.bits for constant in self.settled.values())
        if self.free:
            design = self.slopes * self.weights[:, None]
            keenness = np.linalg.qr(design, mode="raw")[0].diagonal() / self._scatter
            parts = np.fmin(np.abs(self.constants[self.free] * keenness), LARGEST)
            bits += sum(map(bits_of_whole, parts.tolist()))
        return bits

    def roundest(self, position: int, value: float, tolerance: float) -> Constant:
        """Only a factor is in the entries' own units, and so may be in their sixtieths, or have π."""
        is_factor = position >= len(self.names)
        return roundest(value, tolerance, self.points.in_sixties and is_factor, is_factor)

    def settling(self, position: int, constant: Constant) -> "Fit":
        constants = self.constants.copy()
        constants[position] = constant.value
        return self._with(constants, self.settled | {position: constant})

    @cached_property
    def as_truncated(self) -> "Fit | None":
        """If the table may have cut its values short."""
        if not (self.free and EXACT < middle(np.abs(self.misses)) < 1):
            return None
        points = self.points.untruncated
        return Fit(points, self.terms, self.names, self.constants, self.settled).refined()


def _within(fit: Fit, position: int, deviation: float, reaches: Sequence[float]) -> list[Constant]:
    """The roundest within each reach. That of a wider one serves, if it is near enough."""
    value, found = float(fit.constants[position]), list[Constant]()
    for room in (reach * deviation for reach in reversed(reaches)):
        serves = found and abs(found[-1].value - value) <= room
        found.append(found[-1] if serves else fit.roundest(position, value, room))
    return found[::-1]


def _round_values(
    fit: Fit, reaches: Sequence[float] = _DEVIATIONS
) -> Iterator[tuple[float, int, Constant]]:
    """For each free constant, with the bits that they save on a value that is not round."""
    for position, deviation in zip(fit.free, fit.deviations.tolist(), strict=True):
        value = float(fit.constants[position])
        for reach, constant in zip(
            reaches, _within(fit, position, deviation, reaches), strict=True
        ):
            strain = min(reach, abs(constant.value - value) / deviation) ** 2 / 2 / math.log(2)
            saved = bits_of_whole(value / deviation) - constant.bits - strain / 2
            yield saved, position, constant


def _under_each_rule(fit: Fit) -> Iterator[Fit]:
    """The table may round its values, or cut them short."""
    yield fit
    if fit.as_truncated:
        yield fit.as_truncated


def forecast(fit: Fit) -> float:
    """Of the bits that `best_rounded` gives, as if each constant could be rounded without the others."""

    def bits(one: Fit) -> float:
        values = _round_values(one, _DEVIATIONS[1:2]) if one.free else ()
        saved = sum(max(0.0, found[0]) for found in values)
        return one.bits_of_constants() - saved + one.points.bits(one.misses)

    return min(map(bits, _under_each_rule(fit))) if fit.free else best_rounded(fit)[0]


def _with_one_settled(fit: Fit, position: int, constant: Constant) -> Fit:
    """The others are moved with it, along the floor of the valley."""
    inverse, own = fit.inverse, fit.free.index(position)
    together = inverse @ inverse[own]
    moved = fit._moved(together / together[own] * (constant.value - fit.constants[position]))
    starts = (one.settling(position, constant) for one in (moved, fit))
    refitted = (one._with_factors_refitted(fit.weights) for one in starts)
    return min(refitted, key=lambda one: one.loss).refined()


def _most_cells_agree(fit: Fit) -> Iterator[Constant]:
    """For the last free constant: rounded cells bound it more closely than least squares can."""
    slopes = fit.slopes[:, 0]
    telling = (slopes != 0) & (np.abs(fit.misses) < _NEAR_STEPS)
    if telling.any():
        middles, halves = fit.misses[telling] / slopes[telling], 0.5 / np.abs(slopes[telling])
        lows, highs = np.sort(middles - halves), np.sort(middles + halves)
        closed = np.searchsorted(highs, lows)
        best = int(np.argmax(np.arange(len(lows)) - closed))
        low, high = float(lows[best]), float(highs[closed[best]])
        value = float(fit.constants[fit.free[0]]) + (low + high) / 2
        yield fit.roundest(fit.free[0], value, 0.499 * (high - low))


@lru_cache(maxsize=64)
def _bits_given(points: Points, values: bytes) -> float:
    """Under either rule of rounding, a fit mostly comes to the same round constants."""
    return points.bits_given(np.frombuffer(values))


def _rounded(fit: Fit, points: Points) -> tuple[float, Fit]:
    """The roundest constant is settled first, and the others are fitted anew. `points` are as printed."""

    def bits(one: Fit) -> float:
        return one.bits_of_constants() + _bits_given(points, one.values.tobytes())

    while len(fit.free) > 1:
        ranked = sorted(_round_values(fit), key=lambda found: -found[0])
        tried = []
        for position, constant in [*dict.fromkeys(found[1:] for found in ranked)][:_VALUES_TRIED]:
            tried.append(_with_one_settled(fit, position, constant))
            # In a curved valley the standard errors may promise more room than there is.
            if tried[-1].loss < fit.loss + _HARMLESS:
                break
        fit = min(tried, key=bits) if tried[1:] else tried[0]
    if not fit.free:
        return bits(fit), fit
    last = dict.fromkeys([*(one for *_, one in _round_values(fit)), *_most_cells_agree(fit)])
    fits = [fit.settling(fit.free[0], constant) for constant in last]
    return min(((bits(one), one) for one in fits), key=lambda found: found[0])


def best_rounded(fit: Fit) -> tuple[float, Fit]:
    """With every constant settled, and its bits with those of the cells."""
    return min((_rounded(one, fit.points) for one in _under_each_rule(fit)), key=lambda one: one[0])


def closely_rounded(fit: Fit) -> Fit:
    """With every constant settled so near its best value that no cell is given up for a short one."""
    while len(fit.free) > 1:
        values, deviations = fit.constants[fit.free], fit.deviations
        # A term that the cells don't show goes first.
        i = int((np.abs(values) < _UNSEEN * deviations).argmax())
        value, deviation = float(values[i]), float(deviations[i])
        value *= abs(value) >= _UNSEEN * deviation
        constant = roundest(value, _CLOSELY * deviation, with_pi=False)
        fit = _with_one_settled(fit, fit.free[i], constant)
    last = next(_most_cells_agree(fit), None) or next(_round_values(fit))[2]
    return fit.settling(fit.free[0], last)
