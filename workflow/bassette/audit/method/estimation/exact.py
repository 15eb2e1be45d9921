"""The values of the parameters that together reproduce every cell, by linear programming."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog

from bassette.audit.method.estimation.regression import Array, Solution
from bassette.table.terms import Rounding

_GROSS_STEPS = 3  # a cell further out than this may be a slip, and a nearer one is arithmetic
_SLIP_SHARE, _LEAST_SOUND_EACH = 0.15, 5  # of cells that may stand aside; cells to a parameter
# In steps: a value that needs no rounding lies on the very edge of truncation's window.
_REGION_SLACK = 1e-5
_SOLVER_SLACK = 1e-7  # too little to show in the ends that are reported


@dataclass(frozen=True)
class Region:
    """Where `slopes @ move` lies within half a step of `targets`. Moves are from the centre."""

    rule: Rounding
    slopes: Array
    targets: Array

    def ends(
        self, k: int, fixed: dict[int, float], slack: float = _REGION_SLACK
    ) -> tuple[float, float] | None:
        """The least and greatest move of parameter `k`, given those of the `fixed` ones."""
        free = [i for i in range(self.slopes.shape[1]) if i not in fixed]
        targets = self.targets - self.slopes[:, list(fixed)] @ np.array(list(fixed.values()))
        # In orthogonal coordinates the solver's tolerances mean the same for every parameter.
        basis, triangle = np.linalg.qr(self.slopes[:, free])
        aim = np.linalg.inv(triangle)[free.index(k)]
        sides = np.vstack([basis, -basis])
        limits = np.concatenate([targets, -targets]) + 1 / 2 + slack
        found = []
        for sign in (1, -1):
            best = linprog(sign * aim / np.linalg.norm(aim), sides, limits, bounds=(None, None))
            if not best.success:
                return None
            found.append(float(aim @ best.x))
        return found[0], found[1]

    def extent(self, k: int) -> tuple[float, float]:
        return self.ends(k, {}, _SOLVER_SLACK) or self.ends(k, {}) or (np.nan, np.nan)


def exact_regions(solution: Solution) -> list[Region]:
    """One for each rule that can reproduce all the cells, but for a few gross slips."""
    kept = np.abs(solution.excess) <= _GROSS_STEPS
    slips, enough_left = (~kept).sum(), kept.sum() >= _LEAST_SOUND_EACH * len(solution.centre)
    if slips > (max(1, _SLIP_SHARE * len(kept)) if enough_left else 0):
        return []
    middles: dict[Rounding, float | Array] = {
        Rounding.NEAREST: 0.0,
        Rounding.TRUNCATE: solution.signs[kept] / 2,
        Rounding.CEILING: -1 / 2,
    }
    regions = [
        Region(rule, solution.slopes[kept], middle - solution.excess[kept])
        for rule, middle in middles.items()
    ]
    possible = [region for region in regions if region.ends(0, {})]
    # Rounding up is too rare to widen an interval that another rule accounts for.
    return [region for region in possible if region.rule != Rounding.CEILING] or possible
