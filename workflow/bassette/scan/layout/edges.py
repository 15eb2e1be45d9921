"""Where a table's body ends: which columns beside its numbers are its own, and which lines."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bassette.scan.glyphs import DASHES, Type, hull
from bassette.scan.layout.bodies import FEWEST_ROWS
from bassette.scan.layout.columns import HABIT, Column, columns_of
from bassette.scan.layout.rows import Row, step_of
from bassette.scan.layout.words import (
    RULED,
    SAME_LINE,
    Word,
    is_stroke,
    is_sure,
    joined,
    lines_of,
    size_of,
)

_MOST_HEADING_ROWS = 3  # that may be taken for rows at first
_SMALL_TYPE = 0.85  # of the body's
_SET_OFF = 1.3  # times the usual step, from row to row or from column to column
_FILLED = 0.3  # of the rows
_WIDEST_GUTTER = 24  # sizes of the type


def _is_debris(column: Column, numbers: Sequence[Word]) -> bool:
    """A broken rule or a book's edge leaves lone strokes, faint or off the `numbers`' lines."""
    cells = column.cells
    slight = [cell for cell in cells if len(cell.solid) < 3]
    if len(slight) < HABIT * len(cells):
        return False
    lines = np.array([word.line for word in numbers if not column.core.holds(word)] or [np.inf])
    level = [c for c in cells if abs(lines - c.line).min() <= SAME_LINE * c.size / 2]
    if len(level) >= HABIT * max(len(cells), len(lines_of(numbers))):
        return False
    unsteady = [cell for cell in cells if not is_sure(cell) or cell not in level]
    if sum(map(is_stroke, slight)) >= HABIT * len(cells):
        return len(unsteady) >= _FILLED * len(cells)
    return len(unsteady) >= HABIT * len(cells) and 2 * sum(map(is_sure, cells)) < len(cells)


def _belongs(column: Column, others: Sequence[Column]) -> bool:
    """Whether one at the side is the table's, and not prose or something in the margin."""
    numeric = [other for other in others if other.is_numeric]
    lines = np.array([cell.line for other in numeric or others for cell in other.cells])
    cells, filled = column.cells, max(2, _FILLED * max(len(other.cells) for other in others))
    level = [cell for cell in cells if abs(lines - cell.line).min() < SAME_LINE * cell.size]
    is_steady = sum(map(is_sure, level)) >= HABIT * len(cells)
    if column.is_numeric:
        # A lone figure, as at the corner of a triangle, must keep to the table's spacing.
        xs = sorted(other.core.x for other in others)
        spacing = _SET_OFF * max(np.diff(xs), default=np.inf)
        is_at_an_end = (
            min(cells[0].line - lines.min(), lines.max() - cells[-1].line) < cells[0].size
        )
        is_near = is_at_an_end and min(abs(column.core.x - x) for x in xs) <= spacing
        is_ample = sum(cell.figures for cell in cells) > 2 * FEWEST_ROWS
        return len(cells) >= filled or (is_steady and (is_near or is_ample))
    if is_steady:
        filled = min(filled, FEWEST_ROWS)
    flush = [abs(cell.right - column.core.right) < cell.size and cell.is_prose for cell in cells]
    return len(level) >= max(filled, len(cells) / 2) and sum(flush) < len(cells) / 2


def columns_about(numbers: Sequence[Word], words: Sequence[Word], printed: Type) -> list[Column]:
    """Those that the `numbers` fill, and those that keep to their lines on either side."""
    size, own, lines = size_of(numbers), set(numbers), [word.line for word in numbers]
    top, bottom = min(lines) - SAME_LINE * size, max(lines) + SAME_LINE * size
    band = [word for word in words if word.solid and top < word.line < bottom]
    columns = columns_of(band, printed.down)
    sound = [word for column in columns if not _is_debris(column, numbers) for word in column.words]
    if 0 < len(sound) < len(band):
        columns = columns_of(sound, printed.down)
    filled = [len(own.intersection(column.words)) * column.is_numeric for column in columns]
    held = [k for k, count in enumerate(filled) if count >= max(1, _FILLED * max(filled))]
    if not held:
        return []
    kept = columns[held[0] : held[-1] + 1]
    for outward in columns[: held[0]][::-1], columns[held[-1] + 1 :]:
        for column in outward:
            if -column.core.overlap(hull(one.core for one in kept)) > _WIDEST_GUTTER * size:
                break
            if _belongs(column, kept):
                kept.append(column)
            elif any(cell.is_prose for cell in column.cells):
                break
    return sorted(kept, key=lambda column: column.start)


def _entries(row: Row, columns: Sequence[Column]) -> list[Word]:
    return [cell for number, cell in row.cells.items() if number and columns[number].is_numeric]


def _is_worded(entries: Sequence[Word]) -> bool:
    """A lone letter may be a 1 or a 0, unless it is wide and sure."""
    worded = [
        cell
        for cell in entries
        if not cell.is_number
        and (cell.letters > 1 or (is_sure(cell) and cell.solid[0].width > SAME_LINE * cell.size))
    ]
    return 2 * len(worded) > len(entries)


def _is_heading(rows: list[Row], columns: Sequence[Column], printed: Type) -> bool:
    """Whether the first of the `rows` is one, though it may be all numbers."""
    first, *rest = rows
    entries, corner = _entries(first, columns), first.cells.get(0)
    labels = [row.cells[0] for row in rest if 0 in row.cells]
    are_numbers = sum(not label.letters and label.is_number for label in labels) >= HABIT * len(
        labels
    )
    is_labelled = len(labels) >= HABIT * len(rest)
    has_a_word = corner is not None and are_numbers and not corner.figures
    if _is_worded(entries) or (not entries and (corner is None or not corner.is_number)):
        return True
    # One letter may be an old-style 0 or 1, unless the numbers beside it are unlike their columns'.
    lengths = [
        abs(cell.figures - rest[0].cells.get(k, cell).figures) for k, cell in first.cells.items()
    ]
    is_unlike = np.median(lengths) > 1
    if is_labelled and (corner is None or (has_a_word and (corner.letters > 1 or is_unlike))):
        return True
    body = hull(column.core for column in columns)
    ruled, *others_ruled = [
        printed.across.share((a.line, b.line), body.left, body.right) >= RULED
        for a, b in pairwise(rows)
    ]
    gap, *steps = np.diff([row.line for row in rows])
    # The last rule may be the one over a total.
    if gap > _SET_OFF * max(steps) or (ruled and not any(others_ruled[:-1])):
        return True
    usual = size_of(cell for row in rest for cell in row.cells.values())
    is_small = size_of(first.cells.values()) < _SMALL_TYPE * usual
    return sum([has_a_word, is_small, ruled and bool(np.mean(others_ruled) < RULED)]) > 1


def rows_below(rows: list[Row], columns: Sequence[Column], words: Sequence[Word]) -> list[Row]:
    """Further rows in the same step and columns, whose entries may be words or dashes."""
    body, step = hull(word for column in columns for word in column.words), step_of(columns)
    last = max(cell.line for row in rows for cell in row.cells.values())
    under = [w for w in words if w.line > last + SAME_LINE * w.size and body.overlap(w) > 0]
    found = []
    for line in lines_of(word for word in under if word.solid or word.text[0] in DASHES):
        places = [[k for k, c in enumerate(columns) if c.core.overlap(word) > 0] for word in line]
        cells = {
            k: joined(word for word, own in zip(line, places, strict=True) if own == [k])
            for k in {own[0] for own in places if len(own) == 1}
        }
        keeps_to_them = all(len(own) < 2 for own in places) and all(
            cell.width <= hull(columns[k].words).width + 2 * cell.size for k, cell in cells.items()
        )
        is_next = line[0].line - last < _SET_OFF * step
        if not (is_next and keeps_to_them and 0 in cells and len(cells) > len(columns) / 2):
            break
        if any(not own and word.solid for word, own in zip(line, places, strict=True)):
            break
        last = line[0].line
        found.append(Row(last, cells))
    return found


def body_rows(rows: list[Row], columns: Sequence[Column], printed: Type) -> list[Row]:
    """Without the headings, and without a page number, a catchword or a note."""
    for _ in range(_MOST_HEADING_ROWS):
        if len(rows) > FEWEST_ROWS and _is_heading(rows, columns, printed):
            rows = rows[1:]
    step = step_of(columns)
    while len(rows) > FEWEST_ROWS:
        last, before = rows[-1], rows[-2]
        is_lone = len(last.cells) < 2 or not any(cell.is_number for cell in last.cells.values())
        if last.line - before.line < _SET_OFF * step or not (
            is_lone or _is_worded(_entries(last, columns))
        ):
            break
        rows = rows[:-1]
    return rows
