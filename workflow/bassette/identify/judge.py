"""Hear each proposed formula exactly, and adopt one only if it earns its bits."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from bassette.audit.formulas.formula import Formula
from bassette.audit.method.evidence import Score, score
from bassette.audit.method.savings import MARGIN
from bassette.errors import InputError
from bassette.identify.points import Floats, middle
from bassette.identify.result import Proposal
from bassette.identify.series import Series
from bassette.table.cells import Cell, Uncomputable

_MOST = 0.6  # of the cells
# A formula that misses most cells must come this many times nearer them than their middle does:
# where it misses by a few steps, and where by more.
_FEW_STEPS, _NEARER, _FAR_NEARER = 3.0, 100, 1000
_DRIFT = 0.5  # neighbours' misses differ by less than this share of a typical miss
_PEELING = 3  # cells at an end, each further out than the last
_WITHIN = 0.49  # steps: floats must not put a reproduced cell outside, nor a missed one inside
_FOR_LENGTH, _FOR_SCATTER = 0.125, 0.5  # of its own bits, that a formula pays again
_UNRIVALLED_BITS = 24.0  # a longer formula may have a shorter rival among the costly proposers
SHORT_BITS = 32.0  # of a formula with one constant at most, or a few round ones


@dataclass(frozen=True, eq=False)
class Hearing:
    """What one formula makes of the sample of one column."""

    series: Series
    formula: Formula
    misses: Floats  # in steps
    reproduced: float  # the share of the cells

    @cached_property
    def saved(self) -> float:
        """Bits, on the best account without the formula, before its own are paid."""
        return self.series.bits_without_a_formula - self.series.points.bits(self.misses)

    @property
    def gives_most(self) -> bool:
        return self.reproduced >= _MOST

    @property
    def near(self) -> int:
        return int((np.abs(self.misses) <= _FEW_STEPS).sum())

    @property
    def just_missed(self) -> bool:
        """Whether some cell is one step out."""
        return bool((np.abs(self.misses).round() == 1).any())

    @property
    def is_close(self) -> bool:
        miss = middle(np.abs(self.misses))
        nearer = _NEARER if miss <= _FEW_STEPS else _FAR_NEARER
        return self.gives_most or nearer * miss <= self.series.points.spread

    @property
    def drifts(self) -> bool:
        """Its misses run smoothly, or grow towards an end, as those of an approximation do."""
        if len(self.misses) < 2 * _PEELING:
            return False
        # Outwards, at each end. Its departures there would be false accusations.
        ends = self.misses[-_PEELING:], self.misses[_PEELING - 1 :: -1]
        if any(abs(end[0]) > 1 and (end[1:] / end[:-1] > 1).all() for end in ends):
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
        cell.step = step
        valued.append(cell)
        positions.append(i)
    return score(lambda cell: None, valued), positions


def hear(formula: Formula, series: Series) -> Hearing:
    points, sample = series.points, series.sample
    steps = [series.exact_steps[i] for i in sample]
    found, positions = _score(formula, [series.cells[i] for i in sample], steps)
    misses = np.full(len(points), 1e100)
    # Floats may have made the sample's steps coarser than the cells' own.
    coarser = (series.steps[sample] / points.steps)[positions]
    own = np.clip(np.array(found.misses) * coarser, -1e100, 1e100)
    missed = np.copysign(np.maximum(np.abs(own), np.where(coarser < 1, 0, 1 - _WITHIN)), own)
    misses[positions] = np.where(found.reproduced, own.clip(-_WITHIN, _WITHIN), missed)
    return Hearing(series, formula, misses, float(np.mean(np.abs(misses) <= _WITHIN)))


@dataclass(frozen=True)
class Verdict:
    """On a proposal, for those of its columns that it fits."""

    proposal: Proposal
    hearings: Sequence[Hearing]

    @property
    def lead(self) -> float:
        return sum(one.saved for one in self.hearings) - self.proposal.bits

    @property
    def is_earned(self) -> bool:
        """With enough constants, something comes near any smooth column. So a long formula pays more."""
        bits, gives_most = self.proposal.bits, all(one.gives_most for one in self.hearings)
        surcharge = _FOR_LENGTH * (bits > SHORT_BITS) if gives_most else _FOR_SCATTER
        return self.lead >= MARGIN + surcharge * bits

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
    is_short = proposal.bits <= SHORT_BITS
    close = (one for one in heard if one.is_close and (is_short or not one.drifts))
    return Verdict(proposal, [one for one in close if one.saved > 0])
