"""Hear each proposed formula exactly, and adopt one only if it earns its bits."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bassette.audit.formulas.formula import Formula
from bassette.audit.method.evidence import Score, score
from bassette.audit.method.savings import MARGIN
from bassette.errors import InputError
from bassette.identify.points import middle
from bassette.identify.result import Proposal
from bassette.identify.series import Series
from bassette.table.cells import Cell, Uncomputable

_NEAR_STEPS = 3.0


@dataclass(frozen=True)
class Hearing:
    """What one formula makes of the sample of one column."""

    series: Series
    formula: Formula
    saved: float  # bits, on the best account without it, before its own are paid
    reproduced: float  # the share of the cells
    typical_miss: float  # in steps
    just_missed: bool  # whether some cell is one step out

    @property
    def fits(self) -> bool:
        return self.saved > 0 and self.typical_miss <= _NEAR_STEPS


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
    misses[positions] = np.where(found.reproduced, own.clip(-0.49, 0.49), own)
    saved = series.bits_without_a_formula - points.bits(misses)
    just_missed = any(abs(found.misses[i]) < 1.5 for i in found.missed)
    reproduced = found.count / len(points)
    return Hearing(series, formula, saved, reproduced, middle(np.abs(misses)), just_missed)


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
        return self.lead >= MARGIN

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
    return Verdict(proposal, [one for one in heard if one.fits])
