"""Name the slip that would turn the right number into the printed one."""

import re
from collections.abc import Collection
from fractions import Fraction

from bassette.table.notation.numbers import Number, Precision
from bassette.table.terms import Diagnosis


def diagnose(
    printed: Number, expected: Fraction, precision: Precision, neighbours: Collection[Fraction]
) -> Diagnosis:
    """Where several slips fit, name the one least likely to fit by chance."""
    if printed.glyph:
        return Diagnosis.GLYPH
    right, wrong = precision.digits(expected), printed.plain
    # Sixtieths are printed as 4 or as 04.
    for spelling in dict.fromkeys((right, re.sub(r"(?<=[;,])(\d)\b", r"0\1", right))):
        if _transposed(spelling, wrong):
            return Diagnosis.TRANSPOSITION
        if printed.value in neighbours:
            return Diagnosis.NEIGHBOUR
        if _one_digit_differs(spelling, wrong):
            return Diagnosis.DIGIT
        if _lacks_one_digit(spelling, wrong):
            return Diagnosis.DROPPED_DIGIT
        if _lacks_one_digit(wrong, spelling):
            return Diagnosis.EXTRA_DIGIT
    if printed.style == "decimal" == precision.style and printed.places <= precision.places:
        # The slip may have made a zero, at either end, that the copy then left off.
        padded = precision.digits(printed.value).zfill(len(right))
        if _transposed(right, padded):
            return Diagnosis.TRANSPOSITION
        if _one_digit_differs(right, padded):
            return Diagnosis.DIGIT
    return Diagnosis.OUT_OF_RANGE if printed.out_of_range else Diagnosis.UNEXPLAINED


def _differences(right: str, wrong: str) -> list[int]:
    """Which digits differ, counting digits only. Empty unless the two have the same shape."""
    if [c.isdigit() or c for c in right] != [c.isdigit() or c for c in wrong]:
        return []
    pairs = [(a, b) for a, b in zip(right, wrong, strict=True) if a.isdigit()]
    return [place for place, (a, b) in enumerate(pairs) if a != b]


def _one_digit_differs(right: str, wrong: str) -> bool:
    return len(_differences(right, wrong)) == 1


def _transposed(right: str, wrong: str) -> bool:
    places = _differences(right, wrong)
    return len(places) == 2 and places[1] == places[0] + 1 and sorted(right) == sorted(wrong)


def _lacks_one_digit(longer: str, shorter: str) -> bool:
    return any(
        (longer[:i] + longer[i + 1 :]).rstrip(".").lstrip("0") == shorter.lstrip("0")
        for i, character in enumerate(longer)
        if character.isdigit()
    )
