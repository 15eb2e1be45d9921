"""Recover a table's formulas from its numbers alone, and set them beside its model."""

from pathlib import Path

from bassette.audit.compare import audit
from bassette.audit.records import Writer
from bassette.identify.recognition import identify
from bassette.sources.folder import open_folder
from bassette.sources.tables import audit_table
from bassette.support.store import write_table
from bassette.table.terms import REPRODUCED

COLUMNS = {
    **dict.fromkeys(("row", "column", "printed", "formula", "expected"), str),
    **dict.fromkeys(("reproduced", "equals_model"), bool),
}


def formulas(description: Path, table: Path) -> None:
    """A record for each number of the first witness. No model is among the candidates."""
    folder = open_folder(description)
    by_model = audit_table(folder).audits[0]
    witness, labels = by_model.transcription, folder.settings.labels
    found = identify(witness, labels)
    records = []
    if found.formulas and not found.reading.stated():
        formula_of = {column: one.formula for one in found.adopted for column in one.columns}
        by_formula = audit(witness, found.formulas, labels=labels)
        writer = Writer(by_formula)
        true = {(cell.row_index, cell.column_index): cell.value for cell in by_model.cells}
        records = [
            {
                "row": witness.rows[cell.row_index],
                "column": witness.columns[cell.column_index],
                "printed": cell.printed,
                "formula": formula_of.get(witness.columns[cell.column_index]),
                "expected": writer.expected(cell) if cell.comparable else None,
                "reproduced": cell.status in REPRODUCED,
                "equals_model": cell.comparable
                and cell.value == true.get((cell.row_index, cell.column_index)),
            }
            for cell in by_formula.cells
            if cell.number
        ]
    write_table(table, records, columns=COLUMNS)
