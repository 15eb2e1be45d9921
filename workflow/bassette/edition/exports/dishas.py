"""A sexagesimal table as DISHAS JSON: the witness's own numbers, with each fault as a comment."""

import json
from dataclasses import asdict, dataclass
from fractions import Fraction

from bassette.audit.result import Audit
from bassette.table.cells import DEPARTS, Cell
from bassette.table.notation.numbers import read_number
from bassette.table.terms import FAULTS

_MOST_PLACES = 12
_UNREAD = "**"
_TYPE = "integer and sexagesimal"


@dataclass
class _Value:
    """A number, as the format has it."""

    value: list[str]
    comment: str
    suggested: bool
    critical_apparatus: list[str]


def _places_for(values: list[Fraction]) -> int | None:
    """The fewest sexagesimal places that write all of `values` exactly."""
    denominators = {value.denominator for value in values}
    for places in range(_MOST_PLACES + 1):
        if all(60**places % denominator == 0 for denominator in denominators):
            return places
    return None


def _value(number: Fraction | None, places: int, comment: str = "") -> _Value:
    if number is None:
        digits = [_UNREAD] * (places + 1)
    else:
        whole, rest = divmod(abs(number), 1)
        digits = [f"-{whole}" if number < 0 else f"{whole:02}"]
        digits += [f"{int(rest * 60**place) % 60:02}" for place in range(1, places + 1)]
    return _Value(digits, comment, suggested=False, critical_apparatus=[""] * len(digits))


def _entry(cell: Cell, places: int, audit: Audit) -> _Value:
    status = DEPARTS if audit.departs(cell) else cell.status
    comment = f"{status}: printed {cell.printed}" if cell.status in FAULTS else ""
    return _value(cell.number.value if cell.number else None, places, comment)


def _argument(label: str, used: Fraction | None, decimal: str) -> Fraction | None:
    if used is not None:
        return used
    number = read_number(label, decimal)
    return number.value if number else None


def _description(name: str, places: int) -> dict[str, object]:
    return {
        f"{name}_type_of_number": _TYPE,
        f"{name}_number_unit": None,
        f"{name}_number_of_cell": "1",
        f"{name}_significant_fractional_place": str(places),
    }


def dishas_json(title: str, audit: Audit) -> str | None:
    """None unless the entries are sexagesimal, and the labels and any several headings numbers."""
    table = audit.transcription
    # Cells share their precisions, and hashing a fraction is slow.
    precisions = {id(cell.precision): cell.precision for cell in audit.cells if cell.number}
    units = {precision.unit for precision in precisions.values() if precision}
    sixtieths = {Fraction(1, 60**places) for places in range(_MOST_PLACES + 1)}
    if not units <= sixtieths or not units - {1}:
        return None
    places = _places_for([*units, *(cell.number.value for cell in audit.cells if cell.number)])
    grid = audit.grid
    if places is None or any(len(row) != len(table.columns) for row in grid):
        return None
    labels = {"argument1": zip(table.rows, (row[0].row_argument for row in grid), strict=True)}
    rows = [[_entry(cell, places, audit) for cell in row] for row in grid]
    if len(table.columns) > 1:
        used = (cell.column_argument for cell in grid[0])
        labels["argument2"] = zip(table.columns, used, strict=True)
    entries = rows if len(table.columns) > 1 else [row[0] for row in rows]
    record = _description("entry", places)
    arguments = {}
    for name, pairs in labels.items():
        found = [_argument(label, argument, table.decimal) for label, argument in pairs]
        numbers = [number for number in found if number is not None]
        argument_places = _places_for(numbers)
        if argument_places is None or len(numbers) < len(found):
            return None
        arguments[name] = [_value(number, argument_places) for number in numbers]
        record |= _description(name, argument_places)
        record[f"{name}_name"] = table.corner if name == "argument1" else "Column"
    if len(table.columns) == 1:
        record["entry_name"] = table.columns[0]
    record["edited_text"] = {"edited_text_title": title, "comment": f"Witness: {table.witness}"}
    record["symmetries"] = []
    record["source_value_original"] = {"args": arguments, "entry": entries}
    return json.dumps(record, ensure_ascii=False, indent=1, default=asdict) + "\n"
