"""Infer the last place that the printer meant, which a damaged cell doesn't show by itself."""

from collections import Counter
from math import lcm

from bassette.table.cells import Cell
from bassette.table.notation.plain import (
    EXACT_PARTS,
    Number,
    Precision,
    Style,
    precision_of,
    usual_places,
)

_FINEST_COMMON_PART = 960  # farthings in a pound


def own_precision(number: Number) -> Precision:
    if number.spelt:
        return number.spelt
    places = number.value.denominator if number.style == Style.FRACTION else number.places
    return precision_of(number.style, places)


def assign_precision(columns: list[list[Cell]]) -> None:
    numbers = [cell.number for column in columns for cell in column if cell.number]
    # Spreadsheets drop trailing zeros, and then a short cell says nothing about precision.
    keeps_zeros = any(number.places > 0 and number.plain.endswith("0") for number in numbers)
    table_places = Counter(number.places for number in numbers)
    for column in columns:
        printed = [cell.number for cell in column if cell.number]
        precisions = _column_precisions(printed, keeps_zeros, table_places)
        # A cell without a number takes the precision of the one before it.
        current = precisions[0] if precisions else None
        remaining = iter(precisions)
        for cell in column:
            cell.precision = current = next(remaining) if cell.number else current
    # A column without a number takes the table's usual precision.
    cells = [cell for column in columns for cell in column]
    if bare := [cell for cell in cells if cell.precision is None]:
        usual = Counter(cell.precision for cell in cells if cell.precision)
        for precision, _ in usual.most_common(1):
            for cell in bare:
                cell.precision = precision


def _column_precisions(
    numbers: list[Number], keeps_zeros: bool, table_places: Counter[int]
) -> list[Precision]:
    if not numbers:
        return []
    if any(number.spelt for number in numbers):
        return _spelt_precisions(numbers, keeps_zeros, table_places)
    # A whole number belongs to any notation.
    styles = Counter(n.style for n in numbers if n.style != Style.DECIMAL or n.places)
    style: Style = styles.most_common(1)[0][0] if styles else Style.DECIMAL
    if style == Style.FRACTION:
        denominators = {number.value.denominator for number in numbers}
        part = lcm(*denominators)
        # Halves, thirds and quarters don't show rounding to twelfths unless a twelfth is printed.
        common = part in denominators and part <= _FINEST_COMMON_PART
        return [precision_of(style, part if common else EXACT_PARTS)] * len(numbers)
    places = usual_places(numbers, keeps_zeros, table_places)
    if len(styles) == 1 and len(set(places)) == 1:
        return [precision_of(style, places[0])] * len(numbers)
    return [
        precision_of(style, count)
        if number.style == style or not number.places
        else own_precision(number)
        for number, count in zip(numbers, places, strict=True)
    ]


def _spelt_precisions(
    numbers: list[Number], keeps_zeros: bool, table_places: Counter[int]
) -> list[Precision]:
    """The commonest kind of spelling decides, and a stray of another kind follows its neighbour."""
    spellings = [number.spelt.spelling if number.spelt else None for number in numbers]
    kind = Counter(map(type, spellings)).most_common(1)[0][0]
    usual = [i for i, spelling in enumerate(spellings) if type(spelling) is kind]
    kept = [numbers[i] for i in usual]
    if spelling := spellings[usual[0]]:
        found = spelling.for_column(kept)
    else:
        found = _column_precisions(kept, keeps_zeros, table_places)
    by_position, current = dict(zip(usual, found, strict=True)), found[0]
    return [current := by_position.get(i, current) for i in range(len(numbers))]


def boundary_grid(cells: list[Cell]) -> int:
    """Every rounding boundary of these cells is a multiple of one over this."""
    precisions = {id(cell.precision): cell.precision for cell in cells}.values()
    units = {precision.unit.denominator for precision in precisions if precision}
    units |= {cell.number.value.denominator for cell in cells if cell.number}
    return 2 * lcm(*units)
