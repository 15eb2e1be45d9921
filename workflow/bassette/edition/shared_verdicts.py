"""One reading has one verdict, in whichever witness it stands.

Each witness is audited alone, and so the more corrupt may be allowed a scatter that hides a fault
which another shows, while an extract may be too short to show the author's method.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from bassette.audit.result import Audit
from bassette.table.cells import Cell
from bassette.table.terms import Status

_OPEN_TO_DOUBT = (Status.NOISE, Status.LAST_DIGIT, Status.ERROR)


def _reading(cell: Cell) -> Hashable | None:
    """What it prints, for what. None if it is plainly right, or wrong whatever its value."""
    number = cell.number
    is_doubtful = cell.status in _OPEN_TO_DOUBT or cell.authors is not None
    if not (is_doubtful and number and cell.value) or number.glyph or number.out_of_range:
        return None
    # Witnesses work out an irrational value to different lengths, so it is known by its steps.
    steps = round(cell.value.number / cell.step) if cell.step else None
    return cell.row_argument, cell.column_argument, steps, number.value


def _is_the_authors(cell: Cell) -> bool:
    return cell.authors is not None and cell.status != Status.ERROR and not cell.residual


def _with_cells(audit: Audit, changed: dict[Cell, Cell]) -> Audit:
    def now(cells: Sequence[Cell]) -> list[Cell]:
        return [changed.get(cell, cell) for cell in cells]

    return replace(
        audit,
        grid=[now(row) for row in audit.grid],
        findings=[replace(finding, cells=now(finding.cells)) for finding in audit.findings],
        labelled={changed.get(cell, cell): own for cell, own in audit.labelled.items()},
    )


def with_shared_verdicts(audits: Sequence[Audit]) -> list[Audit]:
    """A fault in one witness is one in all, unless the author's method gives just that reading."""
    if len(audits) < 2:
        return list(audits)
    alike: dict[Hashable, list[tuple[Cell, str]]] = {}
    for audit in audits:
        for cell in audit.cells:
            if reading := _reading(cell):
                alike.setdefault(reading, []).append((cell, audit.transcription.witness))
    changed: dict[Cell, Cell] = {}
    for cells in alike.values():
        accused = [pair for pair in cells if pair[0].status == Status.ERROR]
        if not accused:
            continue
        model, name = next((pair for pair in cells if _is_the_authors(pair[0])), accused[0])
        for cell, own in cells:
            if own != name and (cell.status == Status.ERROR) != (model.status == Status.ERROR):
                changed[cell] = replace(
                    cell,
                    authors=model.authors,
                    expected=model.expected,
                    status=model.status,
                    diagnosis=model.diagnosis,
                    note=f"judged as in {name}, which reads the same",
                )
    return [_with_cells(audit, changed) if changed else audit for audit in audits]
