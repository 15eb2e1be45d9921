"""Odds, such as 7¼ to 1. Their value is the first term over the second."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm

from bassette.table.notation.declared import Notation
from bassette.table.notation.plain import (
    Number,
    Precision,
    Style,
    read_plain,
    with_vulgar_fraction,
    write_decimal,
)


@dataclass(frozen=True)
class OddsSpelling:
    """The smaller term is taken as chosen, and the larger as rounded to suit it."""

    between: str
    smaller: Fraction
    larger: Fraction
    larger_first: bool
    split: int  # the larger term is a whole number of one over this
    decimals: int

    @property
    def steps(self) -> tuple[int, ...]:
        return ()

    @property
    def precision(self) -> Precision:
        step = Fraction(1, self.split)
        # What one step of the larger term does to the ratio.
        unit = step / self.smaller if self.larger_first else step * self.smaller / self.larger**2
        return Precision(Style.COMPOUND, self.decimals, unit, self)

    def _terms(self, value: Fraction) -> list[str]:
        if not value:
            return ["0", "1"]
        larger = self.smaller * value if self.larger_first else self.smaller / value
        larger = Fraction(round(larger * self.split), self.split)
        written = with_vulgar_fraction(abs(larger))
        if self.decimals:
            written = write_decimal(abs(larger), self.decimals)
        terms = [("-" if larger < 0 else "") + written, with_vulgar_fraction(self.smaller)]
        return terms if self.larger_first else terms[::-1]

    def write(self, value: Fraction, precision: Precision) -> str:
        return self.between.join(self._terms(value))

    def digits(self, value: Fraction, precision: Precision) -> str:
        return ":".join(self._terms(value))

    def for_column(self, numbers: Sequence[Number]) -> list[Precision]:
        own = [s for n in numbers if n.spelt and isinstance(s := n.spelt.spelling, OddsSpelling)]
        to_one = [s for s in own if s.smaller == 1] or own
        decimals = Counter(s.decimals for s in to_one).most_common(1)[0][0]
        splits = {s.split for s in to_one}
        # Halves and thirds don't show rounding to sixths unless a sixth is printed.
        common = lcm(*splits) in splits
        precisions = []
        for spelling in own:
            if spelling.smaller == 1 and decimals:
                spelling = replace(spelling, split=10**decimals, decimals=decimals)
            elif spelling.smaller == 1 and common and not spelling.decimals:
                spelling = replace(spelling, split=max(splits))
            precisions.append(spelling.precision)
        return precisions


def read_odds(text: str, notation: Notation, decimal: str = ".") -> Number | None:
    words = "|".join(map(re.escape, notation.between))
    found = re.fullmatch(rf"(.*?\S)( ?(?:{words}) ?)(\S.*?)\.?", text, re.IGNORECASE)
    if not found:
        return None
    first, second = read_plain(found[1], decimal), read_plain(found[3], decimal)
    if not first or not second or min(first.value, second.value) <= 0:
        return None
    larger_first = first.value >= second.value or second.value == 1
    larger, smaller = (first, second) if larger_first else (second, first)
    decimals = max(larger.places, 0) if larger.style == Style.DECIMAL else 0
    split = 10**decimals if decimals else larger.value.denominator
    spelling = OddsSpelling(found[2], smaller.value, larger.value, larger_first, split, decimals)
    value, precision = first.value / second.value, spelling.precision
    return Number(value, Style.COMPOUND, decimals, precision.digits(value), spelt=precision)
