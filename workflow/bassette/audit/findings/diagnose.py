"""Name the slip that would turn the right number into the printed one."""

import math
import re
from collections.abc import Collection
from fractions import Fraction

from bassette.audit.method.allowance import miss_of
from bassette.table.cells import Cell
from bassette.table.notation.plain import Number, Precision, Style
from bassette.table.terms import Diagnosis

_LIKELY_SCATTERS = 2.5  # from the drift, within which the author's own figure is sought
_LEAST_REACH = 1.75  # steps, which takes in a figure that is one out
_MOST_FIGURES = 121  # beyond which any slip would fit
_DECOYS = 60  # on each side
_GREATEST_CHANCE = 0.4
_POWERS_OF_TEN = [Fraction(10) ** power for power in range(-8, 9) if power]
_LEAST_UNITS = 100  # of its last place: a shorter number would come near by chance
_NO_NAME = (Diagnosis.UNEXPLAINED, Diagnosis.OUT_OF_RANGE)


def diagnose(
    printed: Number, expected: Fraction, precision: Precision, neighbours: Collection[Fraction]
) -> Diagnosis:
    """Where several slips fit, name the one least likely to fit by chance."""
    if printed.glyph:
        return Diagnosis.GLYPH
    if printed.value not in neighbours and _has_its_point_astray(printed, expected, precision):
        return Diagnosis.MISPLACED_POINT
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
    if printed.style == Style.DECIMAL == precision.style and printed.places <= precision.places:
        # The slip may have made a zero, at either end, that the copy then left off.
        padded = precision.digits(printed.value).zfill(len(right))
        if _transposed(right, padded):
            return Diagnosis.TRANSPOSITION
        if _one_digit_differs(right, padded):
            return Diagnosis.DIGIT
    return Diagnosis.OUT_OF_RANGE if printed.out_of_range else Diagnosis.UNEXPLAINED


def _has_its_point_astray(printed: Number, expected: Fraction, precision: Precision) -> bool:
    """The right figures, as far as both numbers go, at another power of ten."""
    is_decimal = printed.style == Style.DECIMAL == precision.style
    if not (is_decimal and (printed.places or precision.places) and printed.value * expected > 0):
        return False
    if 2 * abs(printed.value - expected) < abs(expected):  # as most slips are, and no scale fits
        return False
    for scale in _POWERS_OF_TEN:
        miss, unit = abs(printed.value * scale - expected), scale / 10**printed.places
        if not miss or miss < max(unit, precision.unit) <= abs(expected) / _LEAST_UNITS:
            return True
    return False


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


def name_slip_in_noise(cell: Cell, neighbours: Collection[Fraction]) -> None:
    """Name a slip that lies on top of the author's own error, unless it could well fit by chance.

    `neighbours` are the printed numbers around the `cell`, which has a scatter.
    """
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
