"""How many slips would the audit catch? Plant each possible one, and audit the table afresh."""

from collections.abc import Iterator
from dataclasses import replace

from bassette.audit.findings.statuses import give_statuses
from bassette.audit.notation.entries import read_columns, read_entry
from bassette.audit.notation.precision import assign_precision
from bassette.audit.result import Audit
from bassette.table.cells import CellGrid
from bassette.table.terms import FLAGGED, REPRODUCED, Diagnosis

COLUMNS = {
    **dict.fromkeys(("witness", "row", "column", "slip", "planted", "status", "diagnosis"), str),
    "caught": bool,
    "false_alarms": int,
}


def slips(text: str) -> Iterator[tuple[str, str]]:
    """Every change of one digit, and every exchange of two unlike digits side by side."""
    for i, digit in enumerate(text):
        if not digit.isdigit():
            continue
        for other in "0123456789".replace(digit, ""):
            yield Diagnosis.DIGIT, text[:i] + other + text[i + 1 :]
        following = text[i + 1 : i + 2]
        if following.isdigit() and following != digit:
            yield Diagnosis.TRANSPOSITION, text[:i] + following + digit + text[i + 2 :]


def plant_every_slip(original: Audit) -> Iterator[dict[str, str | int]]:
    """One record for each slip in each sound cell. Precision and rounding are inferred anew."""
    table = original.transcription
    trial = CellGrid(table, [[replace(cell) for cell in row] for row in original.grid])
    _, notations = read_columns(table)
    for sound in original.cells:
        if sound.status not in REPRODUCED:
            continue
        notation = notations[sound.column_index]
        # An entry that leans on those above it can't be read alone.
        alone = read_entry(sound.printed, notation, table.decimal)
        if not (alone and sound.number and alone.value == sound.number.value):
            continue
        target = trial.grid[sound.row_index][sound.column_index]
        for kind, text in slips(sound.printed):
            target.printed, target.number = text, read_entry(text, notation, table.decimal)
            assign_precision(trial.columns)
            give_statuses(trial, original.methods)
            yield {
                "witness": table.witness,
                "row": table.rows[sound.row_index],
                "column": table.columns[sound.column_index],
                "slip": kind,
                "planted": text,
                "status": target.status,
                "diagnosis": target.diagnosis,
                "caught": target.status in FLAGGED,
                "false_alarms": sum(
                    now.status in FLAGGED and before.status not in FLAGGED and now is not target
                    for now, before in zip(trial.cells, original.cells, strict=True)
                ),
            }
        target.printed, target.number = sound.printed, sound.number
