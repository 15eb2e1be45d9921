"""The tables among a page's glyphs, with each cell in its row and column."""

from collections.abc import Sequence

import numpy as np

from bassette.scan.glyphs import DASHES, Type, hull
from bassette.scan.layout.bodies import FEWEST_ROWS, find_bodies
from bassette.scan.layout.columns import HABIT, Column
from bassette.scan.layout.edges import body_rows, columns_about, rows_below
from bassette.scan.layout.grid import Grid, Slot
from bassette.scan.layout.headings import Head
from bassette.scan.layout.left_out import account_for
from bassette.scan.layout.rows import Row, rows_of
from bassette.scan.layout.words import SAME_LINE, Word, joined, lines_of, size_of, words_of

_DITTOS = '"', "″", "„", "”", ",,", "′′"


def find_grids(printed: Type) -> list[Grid]:
    """From the top down."""
    words, grids = words_of(printed), list[Grid]()
    free = set(words)
    for body in find_bodies(words, printed.down):
        numbers = [word for word in body if word in free]
        if len(lines_of(numbers)) < FEWEST_ROWS:
            continue
        area = hull(numbers)
        over = [g.body.bottom for g in grids if g.body.overlap(area) > 0 and g.body.y < area.top]
        others = [word for word in words if word in free]
        if grid := _grid(numbers, others, printed, max(over, default=-np.inf)):
            grids.append(grid)
            free = {word for word in free if not grid.body.holds(word)}
    account_for(words, grids)
    return grids


def _grid(numbers: list[Word], words: Sequence[Word], printed: Type, ceiling: float) -> Grid | None:
    """Its headings are under `ceiling`."""
    columns = columns_about(numbers, words, printed)
    if len(columns) < 2:
        return None
    # Headings may blur the columns, so these are found again without them.
    rows = body_rows(rows_of(columns), columns, printed)
    kept = {glyph for row in rows for cell in row.cells.values() for glyph in cell.glyphs}
    numbers = [word for word in numbers if word.solid[0] in kept]
    columns = columns_about(numbers, words, printed) if numbers else []
    if len(columns) < 2:
        return None
    rows = rows_of(columns)
    _place_marks(rows, columns, words)
    rows += rows_below(rows, columns, words)
    if sum(len(row.cells) > 1 for row in rows) < FEWEST_ROWS:
        return None
    first = min(word.line for column in columns for word in column.words)
    above = [word for word in words if word.line < first - SAME_LINE * word.size]
    headings, title = Head(printed, columns, size_of(numbers)).lettering(above, ceiling)
    tiers = max((heading.tier + 1 for heading in headings), default=0)
    slots = [Slot(h.tier, h.first, h.lines, h.last - h.first + 1, h.is_turned) for h in headings]
    entries = [
        Slot(tiers + i, j, [cell], is_alone=_is_alone(cell, columns[j]))
        for i, row in enumerate(rows)
        for j, cell in row.cells.items()
    ]
    ordered = sorted(slots + entries, key=lambda slot: (slot.row, slot.column))
    return Grid(ordered, tiers, columns, title, hull(slot.area for slot in entries))


def _place_marks(rows: list[Row], columns: list[Column], words: Sequence[Word]) -> None:
    """A dash or a ditto mark may be all that a cell has, and a sign may stand off from its number."""
    for mark in words:
        is_sign = mark.text in (*DASHES, "+")
        if not (is_sign or mark.text in _DITTOS or all(sign in DASHES for sign in mark.text)):
            continue
        number = max(range(len(columns)), key=lambda k: columns[k].core.overlap(mark))
        row = min(rows, key=lambda row: abs(row.line_at(number) - mark.line))
        cell, overlap = row.cells.get(number), columns[number].core.overlap(mark)
        if (
            abs(row.line_at(number) - mark.y)
            > (HABIT if mark.text in _DITTOS else SAME_LINE) * mark.size
        ):
            continue
        if cell is None and overlap > 0:
            row.cells[number] = mark
        elif is_sign and cell and cell.is_number and mark.x < cell.x and overlap > -mark.size:
            # After words it leads the eye, and between two numbers it joins them.
            before = row.cells.get(number - 1)
            if before is None or (
                before.is_number and mark.left - before.right > cell.left - mark.right
            ):
                row.cells[number] = joined([mark, cell])


def _is_alone(cell: Word, column: Column) -> bool:
    lines = [glyph.line for glyph in cell.solid if not glyph.level] or [cell.line]
    near = [other for other in column.cells if abs(other.line - cell.line) < cell.size]
    return len(near) < 2 and max(lines) - min(lines) < HABIT * cell.size
