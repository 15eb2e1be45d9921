"""Round values in an interval, and how to write a parameter in the table's notation."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from bassette.table.cells import Cell
from bassette.table.notation.plain import Precision, Style, precision_of, write_decimal

# A value is called round if an interval so wide would hold one as round this seldom, by chance.
ROUND_CHANCE = 1 / 3
_FRACTIONS_PER_SQUARE = 0.5  # about so many times q² fractions in a unit have denominators to q
_LARGEST_SIMPLE_DENOMINATOR = 1000
_MOST_PLACES = 40


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the smallest denominator, by continued fractions."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    whole = math.floor(low)
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    return whole + 1 / simplest_between(1 / (high - whole), 1 / (low - whole))


def places_for(resolution: float, base: int = 10) -> int:
    """The fewest places whose last is no coarser than `resolution`."""
    return next(n for n in count() if base**-n <= resolution or n == _MOST_PLACES)


def to_places(value: Fraction, places: int, base: int = 10) -> Fraction:
    return Fraction(round(value * base**places), base**places)


class Round(NamedTuple):
    chance: float  # that an interval of this width holds a value as round
    value: Fraction


@dataclass(frozen=True)
class Writing:
    """The notation of a table's entries, as it serves for a parameter."""

    precision: Precision

    @classmethod
    def of(cls, cells: list[Cell]) -> "Writing":
        return cls(Counter(cell.precision for cell in cells if cell.precision).most_common(1)[0][0])

    @property
    def in_sixties(self) -> bool:
        notation = getattr(self.precision.spelling, "notation", None)
        radices = notation.radices if notation else ()
        return self.precision.style == Style.SEXAGESIMAL or tuple(radices[-1:]) == (60,)

    @property
    def _in_other_parts(self) -> bool:
        notation = getattr(self.precision.spelling, "notation", None)
        return bool(notation and notation.radices) and not self.in_sixties

    def _grids(self) -> Iterator[int]:
        yield from (10**places for places in range(_MOST_PLACES))
        if self.in_sixties:
            yield from (60**places for places in range(1, _MOST_PLACES // 2))
        elif self._in_other_parts:
            yield self.precision.unit.denominator

    def roundest(self, low: Fraction, high: Fraction) -> Round:
        """The value between these ends that is least likely to lie there by chance."""
        width, middle = float(high - low), (low + high) / 2
        found = [Round(math.inf, middle)]
        for grid in self._grids():
            if low <= (value := Fraction(round(middle * grid), grid)) <= high:
                found.append(Round(width * grid, value))
        simplest = simplest_between(low, high)
        below = simplest.denominator
        if below <= _LARGEST_SIMPLE_DENOMINATOR or self.precision.is_exact:
            found.append(Round(width * max(below, _FRACTIONS_PER_SQUARE * below**2), simplest))
        return min(found)

    def exactly(self, value: Fraction) -> str:
        """In the table's notation if it ends there, or else as a decimal or a fraction."""
        if self._in_other_parts and value % self.precision.unit == 0:
            return self.precision.write(value)
        return (self.in_sixties and _terminating(value, 60)) or in_decimals(value)

    def nearly(self, value: float, resolution: float) -> str:
        """In sixtieths or decimals, to the place that shows a difference of `resolution`."""
        base = 60 if self.in_sixties else 10
        places = places_for(resolution, base)
        return _written(to_places(Fraction(value), places, base), places, base)


def _written(value: Fraction, places: int, base: int) -> str:
    if base == 10:
        return write_decimal(value, places, True)
    return precision_of(Style.SEXAGESIMAL, places).write(value)


def _terminating(value: Fraction, base: int) -> str | None:
    for places in range(_MOST_PLACES):
        if base**places % value.denominator == 0:
            return _written(value, places, base)
    return None


def in_decimals(value: Fraction) -> str:
    """Or as a fraction, if its decimals never end."""
    return _terminating(value, 10) or str(value)
