"""Name a slip that lies on top of the author's own error, unless it could well fit by chance."""

import math
from collections.abc import Collection
from fractions import Fraction

from bassette.audit.findings.diagnose import diagnose
from bassette.audit.method.allowance import miss_of
from bassette.table.cells import Cell
from bassette.table.terms import Diagnosis

_LIKELY_SCATTERS = 2.5  # from the drift, within which the author's own figure is sought
_LEAST_REACH = 1.75  # steps, which takes in a figure that is one out
_MOST_FIGURES = 121  # beyond which any slip would fit
_DECOYS = 60  # on each side
_GREATEST_CHANCE = 0.4
_NO_NAME = (Diagnosis.UNEXPLAINED, Diagnosis.OUT_OF_RANGE)


def name_slip_in_noise(cell: Cell, neighbours: Collection[Fraction]) -> None:
    """`neighbours` are the printed numbers around the `cell`, which has a scatter."""
    number, precision, step = cell.number, cell.precision, cell.step
    assert number and precision and step and cell.expected is not None
    cell.diagnosis = Diagnosis.OUT_OF_RANGE if number.out_of_range else Diagnosis.UNEXPLAINED
    if number.value in neighbours:
        cell.diagnosis = Diagnosis.NEIGHBOUR
        return
    # Everything here is counted in steps from the expected number.
    printed = (number.value - cell.expected) / step
    centre = cell.drift - (miss_of(cell) - float(printed)) if abs(printed) < 2**50 else cell.drift
    reach = max(_LIKELY_SCATTERS * cell.spread, _LEAST_REACH)
    likely = range(math.ceil(centre - reach), math.floor(centre + reach) + 1)
    if not 0 < likely.stop - likely.start <= _MOST_FIGURES:
        return

    def slip_from(offset: int) -> Diagnosis:
        assert cell.expected is not None
        return diagnose(number, cell.expected + offset * step, precision, ())

    def chance(width: int) -> float:
        """That one of so many figures fits, going by others that lie about as far from the print."""
        span = min(abs(printed - round(centre)) // 2, _DECOYS) + 1
        decoys = [round(centre) + k for k in range(-span, span + 1) if round(centre) + k != printed]
        return width * sum(slip_from(offset) not in _NO_NAME for offset in decoys) / len(decoys)

    for rank, offset in enumerate(sorted(likely, key=lambda offset: abs(offset - centre)), start=1):
        if (slip := slip_from(offset)) not in _NO_NAME:
            if chance(rank) <= _GREATEST_CHANCE:
                cell.diagnosis = slip
                if offset:
                    figure = precision.write(cell.expected + offset * step)
                    cell.add_note(f"a slip for {figure}, which is within the table's scatter")
            return
