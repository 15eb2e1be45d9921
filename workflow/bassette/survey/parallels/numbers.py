"""What a survey keeps of each table's numbers, so that parallels are found without its file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

from bassette.support.store import stream_records, write_table
from bassette.table.terms import REPRODUCED, Status

if TYPE_CHECKING:  # the job that only reads the numbers is spared the auditor
    from bassette.table.cells import Cell, CellGrid

_LARGEST = 10**100  # so that ratios of values and steps have floats


class Standing(StrEnum):
    UNCHECKED = "unchecked"
    EXPLAINED = "explained"  # right, or just what the author's method gives
    DEVIATION = "deviation"  # in the last place, or within the table's scatter
    FAULT = "fault"


@dataclass(slots=True, eq=False)
class Entry:
    row_index: int
    column_index: int
    row: str
    argument: float | None  # the number in the row's label
    printed: str
    value: Fraction
    step: Fraction  # its last place
    figures: int  # significant, and not counting final zeros
    standing: Standing
    error: float | None  # printed less true, in steps
    # Floats, for searching.
    size: float = field(init=False)
    unit: float = field(init=False)

    def __post_init__(self) -> None:
        self.size, self.unit = abs(float(self.value)), float(self.step)


@dataclass(frozen=True, eq=False)
class TableNumbers:
    file: str
    table: int
    entries: Sequence[Entry]  # row by row


def _standing(cell: "Cell") -> Standing:
    if not cell.comparable or cell.status == Status.UNCHECKED:
        return Standing.UNCHECKED
    if cell.status == Status.ERROR:
        return Standing.FAULT
    by_method = cell.authors is not None and not cell.residual
    return Standing.EXPLAINED if cell.status in REPRODUCED or by_method else Standing.DEVIATION


def _has_float(number: Fraction) -> bool:
    return abs(number.numerator) < _LARGEST and number.denominator < _LARGEST


def numbers_of(file: str, table: int, witness: "CellGrid") -> TableNumbers:
    """`witness` is the table's audit, or its cells as read if it has none."""
    from bassette.audit.method.rounding import steps_above

    text, entries = witness.transcription, []
    for cell in witness.cells:
        number, at = cell.number, (cell.row_index, cell.column_index)
        if not number or not cell.precision or at in text.unsure or not _has_float(number.value):
            continue
        step = max(cell.step or cell.precision.unit, Fraction(1, _LARGEST))
        standing, error = _standing(cell), None
        if cell.value and standing != Standing.UNCHECKED:
            error = steps_above(number.value, cell.value.number, step)
        label = cell.row_argument
        entries.append(
            Entry(
                *at,
                text.rows[cell.row_index],
                float(label) if label is not None and _has_float(label) else None,
                cell.printed,
                number.value,
                step,
                len("".join(filter(str.isdigit, number.plain)).strip("0")),
                standing,
                error,
            )
        )
    return TableNumbers(file, table, entries)


_OF_AN_ENTRY: dict[str, type] = {
    **{"row_index": int, "column_index": int, "row": str, "argument": float, "printed": str},
    **{"value": str, "step": str, "figures": int, "standing": str, "error": float},
}


def write_numbers(path: Path, tables: Iterable[TableNumbers]) -> None:
    records = (
        {name: getattr(entry, name) for name in _OF_AN_ENTRY}
        | {"file": one.file, "table": one.table, "value": str(entry.value), "step": str(entry.step)}
        for one in tables
        for entry in one.entries
    )
    write_table(path, records, columns={"file": str, "table": int, **_OF_AN_ENTRY})


def read_numbers(path: Path) -> Iterator[TableNumbers]:
    fraction = cache(Fraction)  # so that entries share their steps
    for (file, table), records in groupby(stream_records(path), itemgetter("file", "table")):
        entries = []
        for record in records:
            record["value"], record["step"] = fraction(record["value"]), fraction(record["step"])
            record["standing"] = Standing(record["standing"])
            entries.append(Entry(*(record[name] for name in _OF_AN_ENTRY)))
        yield TableNumbers(file, table, entries)
