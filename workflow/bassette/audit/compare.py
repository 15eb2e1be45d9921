"""Audit one witness: read its cells, recompute them, and judge them."""

from bassette.audit.cells import Audit, Cell
from bassette.audit.judge import judge
from bassette.audit.model import Model
from bassette.audit.numbers import read_number
from bassette.audit.precision import assign_precision, boundary_grid
from bassette.audit.transcription import Transcription


def audit(transcription: Transcription, model: Model) -> Audit:
    grid = [
        [
            Cell(
                i,
                j,
                text or "",
                read_number(text or "", transcription.decimal),
                attested=text is not None,
            )
            for j, text in enumerate(row)
        ]
        for i, row in enumerate(transcription.cells)
    ]
    result = Audit(transcription, model, grid)
    assign_precision(result.columns)
    boundaries = boundary_grid(list(result.cells))
    for cell in result.cells:
        row = read_number(transcription.rows[cell.row_index])
        column = read_number(transcription.columns[cell.column_index])
        cell.row_argument = row.value if row else None
        cell.column_argument = column.value if column else None
        cell.recompute(model, boundaries)
    judge(result)
    return result
