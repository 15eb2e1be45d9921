"""Tables that are written as a list: row, column, entry."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from bassette.errors import InputError, quoted
from bassette.table.places import Place
from bassette.table.transcription import SparseRow, Transcription

_DENSE_SHARE = 0.25  # of a grid's cells, from which plain lists take no more room


def from_list(path: Path, table: Transcription) -> Transcription:
    """Rearrange three columns (row, column, entry) into a grid, with gaps where nothing is listed."""
    count = len(table.columns) + max(len(table.label_headings), 1)
    if count != 3:
        raise InputError(
            f"{path}: a list needs three columns (row, column, entry), not {count} "
            "(--ignore leaves one out)."
        )
    pairs: list[Any] = table.label_parts or [
        (row, cells[0] or "") for row, cells in zip(table.rows, table.cells, strict=True)
    ]
    rows: dict[str, int] = {}
    columns: dict[str, int] = {}
    sources: dict[tuple[int, int], int] = {}
    for index, (row, column) in enumerate(pairs):
        cell = rows.setdefault(row, len(rows)), columns.setdefault(column, len(columns))
        if cell in sources:
            raise InputError(f"{path}: row {quoted(row)}, column {quoted(column)} is listed twice.")
        sources[cell] = index
    texts: list[dict[int, str]] = [{} for _ in rows]
    for (i, j), index in sources.items():
        texts[i][j] = table.cells[index][-1] or ""
    cells: list[Any] = [SparseRow(len(columns), listed) for listed in texts]
    if len(sources) >= _DENSE_SHARE * len(rows) * len(columns):
        cells = [list(row) for row in cells]
    last = len(table.columns) - 1

    def place(i: int, j: int) -> Place | None:
        return table.place(sources[i, j], last) if (i, j) in sources else None

    return replace(
        table,
        corner=table.label_headings[0] if table.label_headings else table.corner,
        columns=list(columns),
        rows=list(rows),
        cells=cells,
        place=place,
        tiers=[(column,) for column in columns],
        label_headings=[],
        label_parts=[],
        unsure={
            cell: table.unsure[index, last]
            for cell, index in sources.items()
            if (index, last) in table.unsure
        },
    )
