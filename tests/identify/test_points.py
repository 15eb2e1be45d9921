"""The search's measure, over arrays, keeps to the audit's."""

import random

import numpy as np
import pytest

from bassette.audit.method.evidence import Score
from bassette.identify.points import Points

CELLS = 60


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("slips", [0, 2, 6])
@pytest.mark.parametrize("scatter", [0, 0.3, 1, 5, 40])
def test_the_two_measures_agree_on_scatters_and_slips(scatter, slips, seed):
    r = random.Random(seed)
    misses = [r.uniform(-0.5, 0.5) + r.gauss(0, scatter) for _ in range(CELLS)]
    for i in r.sample(range(CELLS), slips):
        misses[i] += r.choice([-1, 1]) * 10 ** r.uniform(1, 4)
    rows = np.arange(CELLS, dtype=float)
    points = Points(rows, rows, np.full(CELLS, 1e12), np.ones(CELLS))
    audits = Score([], [abs(miss) <= 0.5 for miss in misses], misses).bits()
    # The audit also sees when slips are alike in size.
    assert points.bits(np.array(misses)) == pytest.approx(audits, abs=CELLS / 5 + 3 * slips)
