"""From a transcription to cells with their numbers, precision and arguments."""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from typing import NamedTuple

from bassette.audit.findings.labels import mend_row_labels
from bassette.audit.formulas.lookups import FormulaTable, Ledger, OtherTables
from bassette.audit.formulas.model import Model
from bassette.audit.notation.entries import Candidates, read_cells, read_labels, read_listed
from bassette.audit.notation.precision import assign_precision
from bassette.audit.result import Audit
from bassette.support.exact import Rational
from bassette.table.cells import Cell
from bassette.table.notation.labels import numbers_in
from bassette.table.transcription import SparseRow, Transcription

# With more gaps than this to each listed cell, the grid holds only those that are listed.
_MOST_GAPS_TO_A_CELL = 9


class Relative(NamedTuple):
    """Another table, which a formula uses."""

    key: Hashable  # the same whenever the table is
    name: str
    read: Callable[[], Transcription]
    model: Model | None
    labels: Mapping[str, Rational]
    relatives: "Relatives"  # the tables that it uses in turn


# From the name or number that a formula gives it, that table.
Relatives = Callable[[str | Fraction], Relative]


def _grid(table: Transcription) -> list[list[Cell]]:
    listed = sum(len(row.texts if isinstance(row, SparseRow) else row) for row in table.cells)
    if len(table.rows) * len(table.columns) <= (_MOST_GAPS_TO_A_CELL + 1) * listed:
        return read_cells(table)
    grid: list[list[Cell]] = [[] for _ in table.rows]
    for cell in read_listed(table):
        grid[cell.row_index].append(cell)
    return grid


def prepare(
    table: Transcription, model: Model | None, labels: Mapping[str, Rational]
) -> tuple[Audit, Candidates, Candidates]:
    """An audit with nothing recomputed, and the numbers that each row and column may stand for."""
    audit = Audit(table, model, _grid(table))
    assign_precision(audit.columns)
    rows, columns = read_labels(table, labels)
    for i, parts in enumerate(table.label_parts):
        if table.rows[i] not in labels:
            rows[i] = numbers_in(parts[0], table.decimal)
    column_arguments = [max(numbers, default=None) for numbers in columns]
    for numbers, cells in zip(rows, audit.grid, strict=True):
        argument = max(numbers, default=None)
        for cell in cells:
            cell.row_argument, cell.column_argument = argument, column_arguments[cell.column_index]
    return audit, rows, columns


def other_tables(relatives: Relatives | None) -> OtherTables | None:
    """Opens each once in an audit, however many cells ask for it."""
    if relatives is None:
        return None
    found: dict[str | Fraction, Relative] = {}

    def open_sheet(name: str | Fraction, ledger: Ledger) -> FormulaTable:
        if name not in found:
            found[name] = relatives(name)
        relative = found[name]
        if relative.key not in ledger.sheets:
            audit, _, _ = prepare(relative.read(), relative.model, relative.labels)
            mend_row_labels(audit, lambda cells: False)
            further = other_tables(relative.relatives)
            ledger.sheets[relative.key] = FormulaTable(
                audit.transcription, audit.grid, relative.model, ledger, further, relative.name
            )
        return ledger.sheets[relative.key]

    return open_sheet
