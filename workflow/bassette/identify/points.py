"""A sample of cells as arrays, and the bits that it takes to write them with an account's help.

The measure is that of `audit/method/evidence.py`, over arrays, since a search takes it thousands of
times. Here no slip costs more than writing its cell out. tests/identify/test_points.py holds the two
together.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bassette.audit.method.evidence import BITS_FOR_A_SCATTER, OUT_OF_A_SCATTER

Floats = NDArray[np.float64]

FINEST_STEP = 1e-13  # of a value, since floats hold little more
EXACT = 1e-6  # steps, of a miss that is only the floats' own error
FAR = 1e100  # steps
_HALF = 0.5 + EXACT
_SMALL_SCATTERS = (0.1, 0.3, 0.6)
_SCATTER_TO_TYPICAL_MISS = (0.7, 1.5, 3.0)
_TANH_AS_NORMAL = 0.851  # tanh(0.851 x) is within 0.02 of erf(x/√2)
_BITS_TO_SUSPECT = 3.0  # a slip, before its cell's miss is seen
_BITS_TO_WRITE_OUT = 3.0  # beside the digits
_BITS_FOR_TRUNCATION = 1.0


def middle(values: Floats) -> float:
    """The upper median, at a tenth of the cost of NumPy's on a short array."""
    return float(np.sort(values)[len(values) // 2])


@dataclass(frozen=True, eq=False)
class Points:
    """In the order of their rows, if they are of one column."""

    rows: Floats
    cols: Floats  # the number in each one's heading, or NaN
    values: Floats
    steps: Floats
    in_sixties: bool = False

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def labels(self) -> dict[str, Floats]:
        """By the names that a catalogue's formula has for them."""
        return {"row": self.rows, "col": self.cols, "first": self.rows.min()}

    @cached_property
    def spread(self) -> float:
        """The cells' typical distance from their middle, in steps."""
        return middle(np.abs(self.values - middle(self.values)) / self.steps)

    def at(self, index: Sequence[int] | NDArray[np.int_ | np.bool_]) -> "Points":
        arrays = (self.rows, self.cols, self.values, self.steps)
        rows, cols, values, steps = (array[index] for array in arrays)
        return Points(rows, cols, values, steps, self.in_sixties)

    def thinned(self, most: int) -> "Points":
        if len(self) <= most:
            return self
        return self.at(np.linspace(0, len(self) - 1, most).round().astype(int))

    @cached_property
    def untruncated(self) -> "Points":
        """Where the true values lie on average, if the table cuts them short."""
        half = np.where(self.values < 0, -self.steps, self.steps) * (0.5 - EXACT)
        return replace(self, values=self.values + half)

    @cached_property
    def written_out(self) -> Floats:
        """The bits of each, with no help."""
        return np.log2(1 + np.abs(self.values) / self.steps) + _BITS_TO_WRITE_OUT

    def misses(self, computed: Floats) -> Floats:
        """In steps. A cell with no computed value is far out."""
        return np.fmax(np.fmin((self.values - computed) / self.steps, FAR), -FAR)

    def bits(self, misses: Floats, least_scatter: float = 0.0) -> float:
        """Under the best scatter, or none, with the cells that stand out of it as slips."""
        sizes = np.abs(misses)
        typical = middle(sizes)
        tried = [
            *_SMALL_SCATTERS,
            *(typical * m for m in _SCATTER_TO_TYPICAL_MISS if typical > 0.5),
        ]
        scatters = np.maximum([1e-9, *tried], least_scatter)[:, None]
        slope = _TANH_AS_NORMAL / scatters
        chances = (np.tanh((sizes + _HALF) * slope) - np.tanh((sizes - _HALF) * slope)) / 2
        within = -np.log2(np.maximum(chances, 1e-300))
        as_slips = np.minimum(
            np.log2((sizes + 1) * (sizes + 2) / (1 + scatters)).clip(1), self.written_out
        )
        are_slips = (sizes > OUT_OF_A_SCATTER * scatters) & (within > as_slips + _BITS_TO_SUSPECT)
        bits = np.where(are_slips, as_slips, within).sum(axis=1)
        bits += [_bits_to_mark(count, len(sizes)) for count in are_slips.sum(axis=1).tolist()]
        bits[1:] += BITS_FOR_A_SCATTER
        return float(bits.min())

    def bits_given(self, computed: Floats) -> float:
        """Whether the table rounds these values or cuts them short."""
        misses = self.misses(computed)
        bits = self.bits(misses)
        if middle(np.abs(misses)) > 1 or not bits:
            return bits
        return min(bits, _BITS_FOR_TRUNCATION + self.bits(self.untruncated.misses(computed)))


def _bits_to_mark(some: int, cells: int) -> float:
    ways = math.lgamma(cells + 1) - math.lgamma(some + 0.5) - math.lgamma(cells - some + 0.5)
    return (ways + math.log(math.pi)) / math.log(2)
