"""Decimal digits as tables of logarithms set them: in groups, with a bar, or with no point."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import floor

from bassette.table.notation.declared import Notation
from bassette.table.notation.plain import (
    DIGIT_FOR_LETTER,
    MAX_NUMBER_LENGTH,
    Number,
    Precision,
    Style,
    precision_of,
    tidied,
    usual_places,
    write_decimal,
)

BARS = "\u0304\u0305¯‾"
_WITHOUT_BARS = str.maketrans("", "", BARS)
_COMMA_IN_DIGITS = re.compile(r"(?<=\d), ?(?=\d)")
_DIGITS = re.compile(r"(-?)([\d ]*)(?:([.,·])([\d ]*))?")


@dataclass(frozen=True)
class DigitsSpelling:
    point: str  # empty where it is left out
    least_whole: int  # digits before the point, where the number is under 1
    gaps: tuple[int, ...]  # how many characters follow each space
    bar: (
        str | None
    )  # over a negative characteristic: empty if it is left out, None if a sign serves
    gap: str = " "  # what is written between the groups

    @property
    def steps(self) -> tuple[int, ...]:
        return precision_of(Style.DECIMAL, 0).steps

    def _written(self, value: Fraction, places: int) -> tuple[str, str]:
        """What stands before the point, and after it."""
        barred = self.bar is not None and value < 0
        size = -floor(value) + value % 1 if barred else abs(value)
        whole, _, tail = write_decimal(size, places, leading_zero=False).partition(".")
        whole = whole.zfill(self.least_whole)
        if barred:
            return "".join(f"{digit}{self.bar}" for digit in whole), tail
        return ("-" + whole if value < 0 else whole), tail

    def write(self, value: Fraction, precision: Precision) -> str:
        whole, tail = self._written(value, precision.places)
        text = whole + (self.point if tail else "") + tail
        for gap in self.gaps:
            if gap < len(text):
                text = text[:-gap] + self.gap + text[-gap:]
        return text

    def digits(self, value: Fraction, precision: Precision) -> str:
        return "".join(self._written(value, precision.places)).translate(_WITHOUT_BARS)

    def for_column(self, numbers: Sequence[Number]) -> list[Precision]:
        spelt = Counter(n.spelt.spelling for n in numbers if n.spelt)
        own = [s for s, _ in spelt.most_common() if isinstance(s, DigitsSpelling)]
        usual = replace(own[0], least_whole=min(s.least_whole for s in own))
        counts = usual_places(numbers, keeps_zeros=True, table_places=Counter())
        made = {n: replace(precision_of(Style.DECIMAL, n), spelling=usual) for n in set(counts)}
        return [made[count] for count in counts]


def read_digits(text: str, notation: Notation) -> Number | None:
    if len(text) > MAX_NUMBER_LENGTH:
        return None
    text = tidied(text)
    # A number has one point at most, so several commas can only group its digits.
    gap = "," if len(_COMMA_IN_DIGITS.findall(text)) > 1 and not {".", "·"} & {*text} else " "
    if "." in text or "·" in text or gap == ",":
        text = _COMMA_IN_DIGITS.sub(" ", text)
    unbarred = text.translate(_WITHOUT_BARS)
    mended = unbarred.translate(DIGIT_FOR_LETTER)
    found = _DIGITS.fullmatch(mended)
    if not found or not any(map(str.isdecimal, unbarred)):
        return None
    sign, whole, point, tail = (group.replace(" ", "") for group in found.groups(""))
    places = len(tail) if point else notation.places or 0
    value = Fraction(int(whole + tail), 10**places)
    if unbarred != text or (sign and notation.bar) or notation.bar_omitted:
        if not notation.bar:
            return None
        value = value % 1 - floor(value)
        sign = ""
    elif sign:
        value = -value
    gaps = tuple(len(mended[space.end() :].replace(" ", "")) for space in re.finditer(" ", mended))
    least_whole = min(1, len(whole) if point else max(0, len(whole) - places))
    bar = "" if notation.bar_omitted else BARS[0]
    spelling = DigitsSpelling(point, least_whole, gaps, bar if notation.bar else None, gap)
    precision = replace(precision_of(Style.DECIMAL, places), spelling=spelling)
    return Number(value, Style.DECIMAL, places, sign + whole + tail, mended != unbarred, precision)
