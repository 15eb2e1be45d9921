"""The values of the parameters that together reproduce every cell, by linear programming."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog

from bassette.audit.method.estimation.regression import Array, Solution
from bassette.table.terms import Rounding

Moves = dict[int, float]  # of some parameters, from the centre

RULES = (Rounding.NEAREST, Rounding.TRUNCATE, Rounding.CEILING)
_GROSS_STEPS = 3  # a cell further out than this may be a slip, and a nearer one is arithmetic
_SLIP_SHARE, _LEAST_SOUND_EACH = 0.15, 5  # of cells that may stand aside; cells to a parameter
# In steps: a value that needs no rounding lies on the very edge of truncation's window.
_REGION_SLACK = 1e-5
_SOLVER_SLACK = 1e-7  # too little to show in the ends that are reported


@dataclass(frozen=True)
class Region:
    """Where each of the `kept` cells lies within half a step of where `rule` would leave it."""

    rule: Rounding
    solution: Solution
    kept: NDArray[np.bool_]

    def _corner(self, k: int, sign: int, fixed: Moves, excess: Array, slack: float) -> Array | None:
        """The moves of all the parameters at which `k` is least, or with a `sign` of -1 greatest."""
        slopes, signs = self.solution.slopes[self.kept], self.solution.signs[self.kept]
        moves = np.array([fixed.get(i, 0.0) for i in range(slopes.shape[1])])
        free = [i for i in range(len(moves)) if i not in fixed]
        offset = {Rounding.TRUNCATE: 1 / 2, Rounding.CEILING: -1 / 2}.get(self.rule, 0.0)
        middle = offset * (signs if self.rule == Rounding.TRUNCATE else 1)
        targets = middle - excess[self.kept] - slopes @ moves
        # In orthogonal coordinates the solver's tolerances mean the same for every parameter.
        basis, triangle = np.linalg.qr(slopes[:, free])
        back = np.linalg.inv(triangle)
        aim = sign * back[free.index(k)] / np.linalg.norm(back[free.index(k)])
        limits = np.concatenate([targets, -targets]) + 1 / 2 + slack
        best = linprog(aim, np.vstack([basis, -basis]), limits, bounds=(None, None))
        if not best.success:
            return None
        moves[free] = back @ best.x
        return moves

    def ends(self, k: int, fixed: Moves) -> list[float]:
        """The least and greatest move of parameter `k`, given the `fixed` ones. Empty if none."""
        found = []
        for sign in (1, -1):
            rough = self._corner(k, sign, fixed, self.solution.excess, _REGION_SLACK)
            if rough is None:
                return []
            # Once more, with what the formula's curve adds to its slopes at that corner.
            point = [
                x + Fraction(move) for x, move in zip(self.solution.centre, rough, strict=True)
            ]
            excess = self.solution.problem.excesses(point) - self.solution.slopes @ rough
            excess = np.where(np.isnan(excess), self.solution.excess, excess)
            fine = self._corner(k, sign, fixed, excess, _SOLVER_SLACK)
            found.append(float((rough if fine is None else fine)[k]))
        return sorted(found)


def exact_regions(solution: Solution) -> list[Region]:
    """One for each rule that can reproduce all the cells, but for a few gross slips."""
    kept = np.abs(solution.excess) <= _GROSS_STEPS
    slips, enough_left = (~kept).sum(), kept.sum() >= _LEAST_SOUND_EACH * len(solution.centre)
    if slips > (max(1, _SLIP_SHARE * len(kept)) if enough_left else 0):
        return []
    possible = [region for rule in RULES if (region := Region(rule, solution, kept)).ends(0, {})]
    # Rounding up is too rare to widen an interval that another rule accounts for.
    return [region for region in possible if region.rule != Rounding.CEILING] or possible
