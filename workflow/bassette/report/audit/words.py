"""What the audit's page, its notebook view and the report all say of a cell or a method."""

import re
from dataclasses import replace

from bassette.edition.records import EditionRecord
from bassette.report.audit.stored import StoredCell, StoredMethod, StoredWitness
from bassette.table.terms import Diagnosis, Origin, Status

_MOST_METHODS_IN_BRIEF, _MOST_COLUMNS_NAMED = 3, 6
_WHOSE = {Origin.AUTHOR: "the author’s slip", Origin.COPYIST: "a printer’s or copyist’s slip"}
# The sign of each status, and its name.
STATUSES = {
    Status.EXACT: ("", "exact"),
    Status.ROUNDED: ("≈", "follows the rounding rule"),
    Status.BLANK: ("", "rightly blank"),
    Status.LAST_DIGIT: ("±", "one off in the last place"),
    Status.NOISE: ("◊", "within the author’s arithmetic"),
    Status.ERROR: ("✗", "error"),
    Status.MISSING: ("∅", "missing"),
    Status.ILLEGIBLE: ("?", "illegible"),
    Status.UNCHECKED: ("°", "unchecked"),
}
DIAGNOSES = {
    Diagnosis.DIGIT: "one digit changed",
    Diagnosis.TRANSPOSITION: "two digits exchanged",
    Diagnosis.DROPPED_DIGIT: "a digit dropped",
    Diagnosis.EXTRA_DIGIT: "a digit added",
    Diagnosis.MISPLACED_POINT: "the decimal point misplaced",
    Diagnosis.NEIGHBOUR: "a neighbouring cell's value",
    Diagnosis.OUT_OF_RANGE: "a part too large for its place",
    Diagnosis.GLYPH: "a look-alike character",
    Diagnosis.UNEXPLAINED: "no simple slip explains it",
}


def as_in(cells: list[StoredCell], edition: EditionRecord) -> list[StoredCell]:
    """With the edition's labels and headings, since a witness's own may be misread or invented."""

    def labelled(cell: StoredCell) -> StoredCell:
        row, column = edition.rows[cell.edition_row], edition.columns[cell.edition_column]
        is_same = (row, column) == (cell.row, cell.column)
        return cell if is_same else replace(cell, row=row, column=column)

    return list(map(labelled, cells))


def whose(cell: StoredCell) -> str:
    """Whose slip it is, where other cells show that."""
    return "" if cell.departs else _WHOSE.get(cell.origin, "")


def diagnosis(cell: StoredCell) -> str:
    if cell.best_action or (cell.departs and cell.diagnosis == Diagnosis.UNEXPLAINED):
        return ""
    return DIAGNOSES.get(cell.diagnosis, "")


def under(method: StoredMethod, witness: StoredWitness) -> str:
    """The columns that a method accounts for, or nothing if they are all the witness's."""
    columns = method.columns
    if len(columns) == len(witness.columns):
        return ""
    named = ", ".join(columns[:_MOST_COLUMNS_NAMED])
    if len(columns) > _MOST_COLUMNS_NAMED:
        named += f" and {len(columns) - _MOST_COLUMNS_NAMED:,} more"
    return f"Under {named}"


def methods_in_brief(witness: StoredWitness) -> list[str]:
    """The first sentence on each of the first few methods."""
    sentences = []
    for method in witness.methods[:_MOST_METHODS_IN_BRIEF]:
        text = re.split(r"(?<=\.) (?=[A-Z])", method.text, maxsplit=1)[0]
        if where := under(method, witness):
            text = f"{where}, {text[:1].lower()}{text[1:]}"
        sentences.append(text)
    return sentences


def verdict(cell: StoredCell) -> str:
    """What the audit says of one witness's cell."""
    status = STATUSES[cell.status][1]
    if cell.lacks_formula:
        status = "suspect" if cell.suspect else ""
    if not (cell.note or cell.diagnosis or cell.origin or cell.status == Status.NOISE):
        return status
    note = cell.note or ""
    if cell.departs:
        return "; ".join(
            filter(None, [note, status if cell.status == Status.MISSING else diagnosis(cell)])
        )
    remarks = [
        status,
        diagnosis(cell),
        "so no fault" if cell.status == Status.NOISE and not cell.query else "",
        "" if whose(cell).replace("’", "'") in note else whose(cell),
        note,
    ]
    return "; ".join(filter(None, remarks))
