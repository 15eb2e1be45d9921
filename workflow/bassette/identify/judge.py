"""Hear each proposed formula exactly, and adopt one only if it earns its bits."""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bassette.audit.formulas.formula import Formula
from bassette.audit.method.evidence import Score, score
from bassette.audit.method.savings import MARGIN
from bassette.errors import InputError
from bassette.identify.points import FAR, Floats, middle
from bassette.identify.result import Proposal
from bassette.identify.series import Series
from bassette.table.cells import Cell, Uncomputable

_MOST = 0.6  # of the cells
# A formula that misses most cells must come this many times nearer them than their middle does:
# where it misses by a few steps, and where by more.
_FEW_STEPS, _NEARER, _FAR_NEARER = 3.0, 100, 1000
_DRIFT = 0.5  # neighbours' misses differ by less than this share of a typical miss
_PEELING = 3  # cells at an end, each further out than the last
_STEEPLY = 2.0  # times as far out
_ACCUSED = 1.5  # steps: a cell that is further out is more than one off in the last place
_LEAST_GIVEN, _LEAST_NEAR = 5, 7  # cells: a formula needs the one or the other
_LONG, _VERY_LONG = 3, 6  # a formula, in the bits of one cell
NEARLY_ALL = 0.85
_STRETCH = 0.15  # of the cells
_WITHIN = 0.49  # steps: floats must not put a reproduced cell outside, nor a missed one inside
_FOR_LENGTH, _FOR_DOUBT = 0.125, 0.5  # of its own bits, that a formula pays again
_UNRIVALLED_BITS = 24.0  # a longer formula may have a shorter rival among the costly proposers
_PLAIN_BITS = 16.0  # of a formula with no constant, or a very round one
SHORT_BITS = 32.0  # of a formula with one constant at most, or a few round ones


@dataclass(frozen=True, eq=False)
class Hearing:
    """What one formula makes of the sample of one column."""

    series: Series
    formula: Formula
    misses: Floats  # in steps

    @cached_property
    def are_given(self) -> NDArray[np.bool_]:
        return np.abs(self.misses) <= _WITHIN

    @property
    def reproduced(self) -> float:
        """The share of the cells."""
        return float(self.are_given.mean())

    @cached_property
    def saved(self) -> float:
        """Bits, on the best account without the formula, before its own are paid."""
        return self.series.bits_without_a_formula - self.series.points.bits(self.misses)

    @property
    def gives_most(self) -> bool:
        return self.reproduced >= _MOST

    @property
    def rounds_either_way(self) -> bool:
        """Nearly every cell is within a step, as where a computer now rounded and now cut short."""
        return bool(np.mean(np.abs(self.misses) < 1) >= NEARLY_ALL)

    @property
    def near(self) -> int:
        return int((np.abs(self.misses) <= _FEW_STEPS).sum())

    @property
    def just_missed(self) -> bool:
        """Whether some cell is one step out."""
        return bool((np.abs(self.misses).round() == 1).any())

    @property
    def misses_an_end(self) -> bool:
        """There an approximation fails first, and no cell beyond shows the miss to be a slip."""
        return bool((np.abs(self.misses[[0, -1]]) > _ACCUSED).any())

    @property
    def is_close(self) -> bool:
        if self.series.is_measured:  # a good measurement comes near its theory
            return self.gives_most
        miss = middle(np.abs(self.misses))
        nearer = _NEARER if miss <= _FEW_STEPS else _FAR_NEARER
        return self.gives_most or nearer * miss <= self.series.points.spread

    @property
    def breaks_off(self) -> bool:
        """A stretch at one end is of another size altogether: it wraps round, or changes its unit."""
        points = self.series.points
        printed, computed = points.values / points.steps, points.values / points.steps - self.misses
        sizes = np.minimum(np.abs(printed), np.abs(computed))
        are_wild = np.abs(self.misses) > np.maximum(sizes, _FEW_STEPS)
        stretch = max(2, math.ceil(_STRETCH * len(points)))
        return bool(are_wild[:stretch].all() or are_wild[-stretch:].all())

    def drifts(self, growth: float) -> bool:
        """Its misses run smoothly, or grow so towards an end, as those of an approximation do."""
        if len(self.misses) < 2 * _PEELING:
            return False
        # Outwards, at each end. Its departures there would be false accusations.
        ends = self.misses[-_PEELING:], self.misses[_PEELING - 1 :: -1]
        if any(abs(end[0]) > 1 and (end[1:] / end[:-1] > growth).all() for end in ends):
            return True
        change = middle(np.abs(np.diff(self.misses)))
        return not self.gives_most and change < _DRIFT * middle(np.abs(self.misses))


def _score(
    formula: Formula, cells: Sequence[Cell], steps: Sequence[Fraction]
) -> tuple[Score, list[int]]:
    """Of the cells for which the formula has a value, and their positions."""
    valued, positions = [], []
    for i, (cell, step) in enumerate(zip(map(copy, cells), steps, strict=True)):
        try:
            cell.value = formula.value(
                cell.row_argument, cell.column_argument, 2 * step.denominator
            )
        except (Uncomputable, InputError):
            continue
        # An exact fraction, such as 1/3, is no whole number of its tiny steps.
        is_exact = cell.number and cell.number.value == cell.value.number
        cell.step = (
            step / cell.value.number.denominator if is_exact and cell.value.number % step else step
        )
        valued.append(cell)
        positions.append(i)
    return score(lambda cell: None, valued), positions


def hear(formula: Formula, series: Series) -> Hearing:
    points, sample = series.points, series.sample
    steps = [series.exact_steps[i] for i in sample]
    found, positions = _score(formula, [series.cells[i] for i in sample], steps)
    misses = np.full(len(points), FAR)
    # Floats may have made the sample's steps coarser than the cells' own.
    coarser = (series.steps[sample] / points.steps)[positions]
    own = np.array(found.misses)
    own = np.where(np.abs(own) < FAR, own * coarser, own)
    missed = np.copysign(np.maximum(np.abs(own), np.where(coarser < 1, 0, 1 - _WITHIN)), own)
    misses[positions] = np.where(found.reproduced, own.clip(-_WITHIN, _WITHIN), missed)
    return Hearing(series, formula, misses)


@dataclass(frozen=True)
class Verdict:
    """On a proposal, for those of its columns that it fits."""

    proposal: Proposal
    hearings: Sequence[Hearing]

    @property
    def lead(self) -> float:
        return sum(one.saved for one in self.hearings) - self.proposal.bits

    @property
    def given(self) -> int:
        """Of the sample's cells."""
        return sum(int(one.are_given.sum()) for one in self.hearings)

    @property
    def misses_an_end(self) -> bool:
        """In every column."""
        return all(one.misses_an_end for one in self.hearings)

    @property
    def is_earned(self) -> bool:
        """With enough constants, something comes near any smooth column. So a long formula pays more."""
        if self.proposal.need_not_save and not self.misses_an_end:
            return all(one.reproduced >= NEARLY_ALL for one in self.hearings)
        bits, gives_most = self.proposal.bits, all(one.gives_most for one in self.hearings)
        if bits <= _UNRIVALLED_BITS and all(one.rounds_either_way for one in self.hearings):
            gives_most = True
        is_doubtful = not gives_most or (self.misses_an_end and bits > SHORT_BITS)
        surcharge = _FOR_DOUBT if is_doubtful else _FOR_LENGTH * (bits > SHORT_BITS)
        pays = self.lead >= MARGIN + surcharge * bits
        return pays and self.is_borne_out and not self.is_a_look_alike

    @property
    def is_borne_out(self) -> bool:
        """Three or four long numbers may pay for a formula, but can't speak against the others."""
        near = sum(one.near for one in self.hearings)
        return near >= _LEAST_NEAR or (self.given >= _LEAST_GIVEN and not self.misses_an_end)

    @property
    def is_a_look_alike(self) -> bool:
        """It is far longer than the cells, so it could follow any curve. Yet it misses last places."""
        cell = math.log2(2 + max(one.series.points.spread for one in self.hearings))
        cell *= min(2, len(self.hearings))  # it has two ways to go wrong, down and across
        length = self.proposal.bits / cell * (self.proposal.bits > SHORT_BITS)
        if length > _LONG and 2 * self.given < sum(len(one.misses) for one in self.hearings):
            return True
        near = sum(one.near for one in self.hearings)
        return length > _VERY_LONG and self.given < NEARLY_ALL * near

    @property
    def is_final(self) -> bool:
        """It is so good that no search need go on."""
        gives_most = all(one.gives_most for one in self.hearings)
        is_short, pays_twice = (
            self.proposal.bits <= _UNRIVALLED_BITS,
            self.lead > self.proposal.bits,
        )
        return gives_most + is_short + pays_twice >= 2

    def reproduces(self) -> int:
        """Of all the cells, and not of the sample alone."""
        return sum(
            _score(one.formula, one.series.cells, one.series.exact_steps)[0].count
            for one in self.hearings
        )


def judge(proposal: Proposal, columns: Sequence[Series]) -> Verdict:
    try:
        formula = Formula(proposal.formula)
    except InputError:  # it is too long, or its constants too large
        return Verdict(proposal, [])
    heard = (hear(formula, series) for series in columns if series.column in proposal.columns)
    is_plain, growth = proposal.bits <= _PLAIN_BITS, _STEEPLY if proposal.bits <= SHORT_BITS else 1
    close = (one for one in heard if one.is_close and (is_plain or not one.drifts(growth)))
    return Verdict(proposal, [one for one in close if one.saved > 0 and not one.breaks_off])
