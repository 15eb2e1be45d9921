"""Finds the body of each table on a page, by growing it from a stack of numbers.

A stack is some phrases of like width that stand one under another.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from bassette.scan.layout.columns import (
    NARROWEST_COLUMN,
    TypeColumn,
    TypeLine,
    columns_of,
    lines_of,
)
from bassette.scan.layout.figures_or_words import (
    VOTERS,
    are_figures,
    are_many_figures,
    are_rather_letters,
    are_surely_figures,
    are_surely_letters,
    mostly_figures,
)
from bassette.scan.marks import Ink, InkMark, hull, phrases, runs_of

FEWEST_ROWS = 3
_STACKED_OVERLAP = 0.5  # of the wider of two phrases
_FULL_PHRASE = 3  # glyphs: more count no more, so that prose isn't tried first
# Lengths are in heights of the type.
PHRASE_SPACE = 1.0
_STACK_STEP = 5

_FEWEST_COLUMNS = 2
_MOST_STACKS_TRIED = 40
_DARKEST_TABLE = 165  # its mean shade, where paper is 255
_CELLS_SAMPLED = 16
_FEWEST_CLEAR = 3  # of those
_TALL_FIGURE = 80  # percentile of the glyphs' heights: old-style figures are of two
_ALIGNED_SHARE = 0.7  # of a column's glyphs
_JUSTIFIED_SHARE = 0.5  # of the lines of prose
_FILLED_SHARE = 0.3  # of the rows, in a column at the table's edge that has no figures
_BRIDGED_SHARE = 0.3  # of the gutters, which one row may run across
_WIDEST_STEP = 3.2  # usual steps from row to row
_EVEN_STEP = 1.3  # usual steps
_NEARLY_ALL = 0.9  # of the rows
_SIDEWAYS = 1.05  # width to height, of the glyphs of a running head that is printed sideways
_HEADING_LINES = 3  # the most that may be taken for rows at first
_RULED_SHARE = 0.5  # of the table's width
_FAINT_SHARE = 0.15
_LEAST_FIGURE = 0.12  # of the square of the type's height, that any figure inks
_DEBRIS_INK = 0.3  # of a usual row's
# Lengths are in heights of the type.
_ALIGNED = 0.4
_PROSE_WIDTH = 22
_OVERHANG = 2.5
_ONE_GLYPH = 1.6
_ON_A_RULE = 0.5


def stacks_of(ink: Ink) -> list[list[list[InkMark]]]:
    """Each has its phrases from the top down. The fullest comes first."""
    found = sorted(phrases(ink.glyphs, ink.size, PHRASE_SPACE), key=lambda run: hull(run).y)
    if not found:
        return []
    left, top, right, bottom = np.array([hull(run).box for run in found]).T
    y = (top + bottom) / 2
    stacks, stack_at = [], {}
    for index, run in enumerate(found):
        if index not in stack_at:
            stack_at[index] = [run]
            stacks.append(stack_at[index])
        first, last = np.searchsorted(y, [bottom[index], y[index] + _STACK_STEP * ink.size])
        overlap = np.minimum(right[first:last], right[index]) - np.maximum(
            left[first:last], left[index]
        )
        if (overlap > 0).any():
            nearest = int((overlap > 0).argmax())
            under = int(first) + nearest
            wider = max(right[index] - left[index], right[under] - left[under])
            if (
                under not in stack_at
                and overlap[nearest] >= _STACKED_OVERLAP * wider - ink.size / 2
            ):
                stack_at[under] = stack_at[index]
                stack_at[under].append(found[under])
    tall = [stack for stack in stacks if len(stack) >= FEWEST_ROWS]
    return sorted(tall, key=lambda stack: -sum(min(len(run), _FULL_PHRASE) for run in stack))


@dataclass
class Body:
    lines: list[TypeLine]
    columns: list[TypeColumn]
    size: float  # the height of a tall figure

    @property
    def area(self) -> InkMark:
        return hull(glyph for line in self.lines for glyph in line.glyphs)

    @property
    def step(self) -> float:
        return float(np.median(np.diff([line.y for line in self.lines])))

    def is_bridged_by(self, line: TypeLine) -> bool:
        """Whether `line` runs across the gutters, as a title or prose does."""
        runs = [hull(run) for run in phrases(line.glyphs, self.size, PHRASE_SPACE)]
        gutters = [(a.right, b.left) for a, b in pairwise(self.columns)]
        crossed = sum(
            any(run.left < left and run.right > right for run in runs)
            and any(glyph.left <= (left + right) / 2 <= glyph.right + 1 for glyph in line.glyphs)
            for left, right in gutters
        )
        return crossed > _BRIDGED_SHARE * len(gutters)


def _belongs(ink: Ink, column: TypeColumn, lines: Sequence[TypeLine], size: float) -> bool:
    """Whether it is a column of the table, rather than prose or something in the margin."""
    entries = [[g for g in line.glyphs if column.left <= g.x <= column.right] for line in lines]
    aligned = [
        abs(hull(entry).y - line.y) <= _ALIGNED * size
        for line, entry in zip(lines, entries, strict=True)
        if entry
    ]
    if not aligned or np.mean(aligned) < _ALIGNED_SHARE:
        return False
    width = np.median([hull(entry).width for entry in entries if entry])
    glyphs = [glyph for entry in entries for glyph in entry]
    if width > _PROSE_WIDTH * size:
        # Long names are ragged, and prose is justified.
        ends = np.array([hull(entry).right for entry in entries if entry])
        ragged = np.mean(abs(ends - np.median(ends)) < size) < _JUSTIFIED_SHARE
        return bool(ragged) or mostly_figures(ink, entries)
    if width < NARROWEST_COLUMN * size and len(aligned) < len(lines):
        return False
    if width < _ONE_GLYPH * size:
        full = len(aligned) >= _NEARLY_ALL * len(lines)
        sideways = np.median([glyph.width / glyph.height for glyph in glyphs]) > _SIDEWAYS
        if sideways or not full:
            return (full or not sideways) and mostly_figures(ink, entries)
    if len(aligned) > max(1, _FILLED_SHARE * len(lines)):
        return True
    return max(g.height for g in glyphs) > size / 2 and mostly_figures(ink, entries)


def _is_well_filled(column: TypeColumn, lines: Sequence[TypeLine], size: float) -> bool:
    widths = [hull(entry).width for line in lines if (entry := column.of(line.glyphs))]
    return sum(width >= NARROWEST_COLUMN * size for width in widths) > _FILLED_SHARE * len(lines)


def _widened(ink: Ink, free: list[InkMark], middles: list[float], x: float, size: float) -> Body:
    """The rows at the heights `middles`, as far to each side of `x` as they are a table's."""
    lines = [TypeLine(y, []) for y in middles]
    heights = np.array(middles)
    for glyph in free:
        nearest = lines[int(np.abs(heights - glyph.y).argmin())]
        if abs(nearest.y - glyph.y) <= size:
            nearest.glyphs.append(glyph)
    columns = columns_of(ink, lines, size)
    kept = [column for column in columns if _belongs(ink, column, lines, size)]
    for prose in columns:
        if prose not in kept and prose.right - prose.left > _PROSE_WIDTH * size:
            kept = [column for column in kept if (column.left < prose.left) == (x < prose.left)]
    if kept:
        between = columns[columns.index(kept[0]) : columns.index(kept[-1]) + 1]
        kept = [c for c in between if c in kept or _is_well_filled(c, lines, size)]
        kept[0].start = max(kept[0].start, kept[0].left - _OVERHANG * size)
        kept[-1].stop = min(kept[-1].stop, kept[-1].right + _OVERHANG * size)
    return Body(lines, kept, size)


def _is_row(
    ink: Ink, line: TypeLine, body: Body, numeric: Sequence[TypeColumn], even: bool
) -> bool:
    """`even` says that it follows a row at the usual distance."""
    entries = [entry for column in numeric if (entry := column.of(line.glyphs))]
    filled = sum(bool(column.of(line.glyphs)) for column in body.columns)
    if not entries or body.is_bridged_by(line) or (filled < _FEWEST_COLUMNS and not even):
        return False
    entries.sort(key=len, reverse=True)
    return are_figures(ink, entries[0]) or mostly_figures(ink, entries[1:])


def _lengthened(ink: Ink, free: list[InkMark], body: Body, y: float) -> list[TypeLine]:
    """The rows that keep to the columns of `body`, up and down from the height `y`."""
    within = TypeColumn(0, 0, body.columns[0].start, body.columns[-1].stop)
    lines = lines_of(within.of(free), body.size)
    middle = len(body.lines) // 2
    around = body.lines[middle:] + body.lines[:middle]
    # Names stand at the left, if anywhere; the other columns are put to a vote.
    first = body.columns[0]
    numeric = body.columns[not mostly_figures(ink, [first.of(ln.glyphs) for ln in around]) :]
    start = min(range(len(lines)), key=lambda index: abs(lines[index].y - y))
    rows = [lines[start]]
    for onward in lines[start + 1 :], lines[:start][::-1]:
        last = lines[start]
        doubtful: list[TypeLine] = []
        for line in onward:
            steps = abs(line.y - last.y) / body.step
            if steps > _WIDEST_STEP:
                break
            if _is_row(ink, line, body, numeric, steps <= _EVEN_STEP):
                if doubtful and steps > _EVEN_STEP:
                    break
                rows += [*doubtful, line]
                last, doubtful = line, []
            elif len(line.glyphs) == 1:
                continue  # a blot
            elif doubtful or steps > _EVEN_STEP or body.is_bridged_by(line):
                break
            else:
                last, doubtful = line, [line]
    return sorted(rows, key=lambda line: line.y)


def rules_across(ink: Ink, left: float, right: float, size: float, share: float) -> list[float]:
    """The heights of the rules, whole or broken, that show along `share` of `left` to `right`."""
    dashes = [bit for bit in ink.bits if bit.width > 3 * bit.height]
    length = np.zeros(len(ink.gray))
    for piece in ink.levels + dashes:
        shown = max(0, min(right, piece.right) - max(left, piece.left))
        length[max(0, piece.top - 1) : piece.bottom + 1] += shown
    return [(top + bottom) / 2 for top, bottom in runs_of(length >= share * (right - left))]


def _is_worded(ink: Ink, line: TypeLine, body: Body) -> bool:
    """Most of its entries are words, as no row of numbers has them."""
    entries = [entry for column in body.columns[1:] if (entry := column.of(line.glyphs))]
    tried = sorted(entries, key=len, reverse=True)[:VOTERS]
    worded = sum(are_rather_letters(ink, entry) for entry in tried)
    return 2 * len(entries) > len(body.columns[1:]) and 2 * worded > len(tried)


def _without_debris(ink: Ink, body: Body) -> list[TypeLine]:
    """The knots of a worn rule may pass for a row of small figures."""
    area = body.area
    rules = rules_across(ink, area.left, area.right, body.size, _FAINT_SHARE)
    amounts = [sum(glyph.area for glyph in line.glyphs) for line in body.lines]
    slight = _DEBRIS_INK * float(np.median(amounts))

    def is_debris(line: TypeLine, amount: int) -> bool:
        on_a_rule = any(abs(line.y - y) <= _ON_A_RULE * body.size for y in rules)
        return amount < slight and (on_a_rule or amount < _LEAST_FIGURE * body.size**2)

    return [line for line, n in zip(body.lines, amounts, strict=True) if not is_debris(line, n)]


def _without_heading(ink: Ink, body: Body) -> list[TypeLine]:
    """Headings may be numbers too. A rule sets them off, or a word or a blank in the corner."""
    lines, area = body.lines, body.area
    rules = rules_across(ink, area.left, area.right, body.size, _RULED_SHARE)
    ruled = [any(a.y < y < b.y for y in rules) for a, b in pairwise(lines)]
    if sum(ruled) < len(ruled) / 2 and any(ruled[: _HEADING_LINES - 1]):
        return lines[ruled.index(True) + 1 :]
    for index in reversed(range(min(_HEADING_LINES, len(lines) - FEWEST_ROWS))):
        if _is_worded(ink, lines[index], body):
            return lines[index + 1 :]
    first, *steps = np.diff([line.y for line in lines])
    if first > _EVEN_STEP * max(steps):
        faint = rules_across(ink, area.left, area.right, body.size, _FAINT_SHARE)
        blank = any(c.of(lines[1].glyphs) and not c.of(lines[0].glyphs) for c in body.columns)
        if blank or any(lines[0].y < y < lines[1].y for y in faint):
            return lines[1:]
    corner, *labels = [body.columns[0].of(line.glyphs) for line in lines]
    near = [bit for bit in ink.bits if abs(bit.y - lines[0].y) < body.size / 2]
    worn = any(body.columns[0].left <= bit.x <= body.columns[0].right for bit in near)
    unlabelled = are_surely_letters(ink, corner) if corner else not worn
    if unlabelled and all(labels[:VOTERS]) and mostly_figures(ink, labels):
        return lines[1:]
    return lines


def _grown(ink: Ink, free: list[InkMark], stack: list[list[InkMark]]) -> Body | None:
    size = float(np.percentile([glyph.height for run in stack for glyph in run], _TALL_FIGURE))
    seed = hull(stack[len(stack) // 2])
    body = _widened(ink, free, [hull(run).y for run in stack], seed.x, size)
    if len(body.columns) < _FEWEST_COLUMNS:
        return None
    inside = [g for line in body.lines for column in body.columns for g in column.of(line.glyphs)]
    size = body.size = float(np.percentile([glyph.height for glyph in inside], _TALL_FIGURE))
    rows = _without_debris(ink, Body(_lengthened(ink, free, body, seed.y), body.columns, size))
    if len(rows) < FEWEST_ROWS:
        return None
    rows = _without_heading(ink, Body(rows, body.columns, size))
    body = _widened(ink, free, [row.y for row in rows], seed.x, size)
    for line in body.lines:
        line.glyphs = [glyph for column in body.columns for glyph in column.of(line.glyphs)]
    body.lines = [line for line in body.lines if line.glyphs]
    return body if len(body.lines) >= FEWEST_ROWS and len(body.columns) >= _FEWEST_COLUMNS else None


def _is_print(ink: Ink, body: Body) -> bool:
    """The blots of a photograph or an engraving may pass for figures."""
    area = body.area
    if np.mean(ink.gray[area.top : area.bottom, area.left : area.right]) < _DARKEST_TABLE:
        return False
    cells = [cell for line in body.lines for c in body.columns if (cell := c.of(line.glyphs))]
    sample = random.Random(0).sample(cells, min(len(cells), _CELLS_SAMPLED))
    clear = (cell for cell in sample if are_surely_figures(ink, cell))
    if len(list(islice(clear, _FEWEST_CLEAR))) == _FEWEST_CLEAR:
        return True
    # In worn type no cell is sure, but a blot is seldom read as a long number.
    return 2 * sum(are_many_figures(ink, cell) for cell in sample) >= _CELLS_SAMPLED


def find_bodies(ink: Ink) -> Iterator[Body]:
    """In no order."""
    free, tried = set(ink.glyphs), 0
    for whole in stacks_of(ink):
        stack = [run for run in whole if run[0] in free]
        if len(stack) < FEWEST_ROWS:
            continue
        tried += 1
        if tried > _MOST_STACKS_TRIED:
            return
        middle = len(stack) // 2
        if mostly_figures(ink, stack[middle:] + stack[:middle]):
            body = _grown(ink, [glyph for glyph in ink.glyphs if glyph in free], stack)
            if body and _is_print(ink, body):
                free -= {glyph for line in body.lines for glyph in line.glyphs}
                yield body
