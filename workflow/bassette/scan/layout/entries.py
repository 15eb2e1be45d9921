"""Gives each cell of a table's body its own ink."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

import numpy as np

from bassette.scan.layout.body import Body
from bassette.scan.layout.columns import TypeColumn, TypeLine, rules_down
from bassette.scan.marks import THINNEST_GLYPH, Ink, InkMark, hull

_LEADER_DOTS = 3
_LEADER_PLAY = 0.25  # of the step from dot to dot
_SLIGHTEST_POINT = 0.4  # of the area of the table's usual point
# Lengths are in heights of the type.
_TRESPASS = 0.3  # into the next row, by a blot that is two glyphs run together
_CUT_PLAY = 0.2
_POINT_REACH = 0.62
_SIGN_REACH = 1.0
_LINE_REACH = 0.7
_CRUMB_REACH = 0.2
_TOUCHING = 0.1
_SHORTEST_DASH = 0.4
_LEADER_STEP = 2.5
_LARGEST_POINT = 0.4


def _parted(ink: Ink, mark: InkMark, borders: Sequence[float], size: float) -> list[InkMark]:
    """Cuts a blot that runs from one row into the next, where it is thinnest."""
    reach = _TRESPASS * size
    border = next((y for y in borders if mark.top + reach < y < mark.bottom - reach), None)
    if border is None or mark.height <= size:
        return [mark]
    pixels = ink.labels[mark.top : mark.bottom, mark.left : mark.right] == mark.label
    play = round(_CUT_PLAY * size)
    near = [round(border) - mark.top + shift for shift in sorted(range(-play, play + 1), key=abs)]
    cut = min((y for y in near if 0 < y < mark.height), key=lambda y: pixels[y].sum())
    parts = []
    for top, part in (mark.top, pixels[:cut]), (mark.top + cut, pixels[cut:]):
        xs = mark.left + np.flatnonzero(part.any(axis=0))
        piece = InkMark(
            int(xs[0]), top, int(xs[-1]) + 1, top + len(part), mark.label, int(part.sum())
        )
        parts += _parted(ink, piece, [y for y in borders if y != border], size)
    return parts


def _is_point(bit: InkMark, size: float) -> bool:
    return max(bit.width, bit.height) <= _LARGEST_POINT * size


def _is_worn_glyph(crumbs: Sequence[InkMark], size: float) -> bool:
    area = hull(crumbs)
    inked = sum(crumb.area for crumb in crumbs) / (area.width * area.height)
    return area.height > size / 2 and inked >= THINNEST_GLYPH


def _ends_in_a_point(dots: Sequence[InkMark], glyph: InkMark, size: float) -> bool:
    """Whether the last of a leader's `dots` is the decimal point of what follows."""
    *steps, last = np.diff([dot.x for dot in dots])
    usual = float(np.median(steps))
    out_of_step = abs(last - usual) > _LEADER_PLAY * usual
    return glyph.left - dots[-1].right <= _LARGEST_POINT * size and (out_of_step or usual > size)


def _leaders(glyphs: Sequence[InkMark], bits: Sequence[InkMark], size: float) -> set[InkMark]:
    """The dots that lead the eye along one line."""
    found: set[InkMark] = set()
    run: list[InkMark] = []
    level = max(1, _TOUCHING * size)
    points = {bit for bit in bits if _is_point(bit, size)}
    for mark in sorted([*glyphs, *points], key=lambda mark: mark.x):
        if mark not in points:
            if len(run) >= _LEADER_DOTS and _ends_in_a_point(run, mark, size):
                found.remove(run[-1])
            run = []
        elif run and mark.x - run[-1].x <= _LEADER_STEP * size and abs(mark.y - run[-1].y) <= level:
            run.append(mark)
        else:
            run = [mark]
        if len(run) >= _LEADER_DOTS:
            found.update(run)
    return found


def _entry(
    glyphs: list[InkMark],
    bits: list[InkMark],
    line: TypeLine,
    column: TypeColumn,
    size: float,
    point: float,
) -> list[InkMark]:
    """`glyphs` with those of `bits` that go with them. `point` is the least area of a point."""
    near = [g for g in glyphs if g.right > column.left and g.left < column.right]
    strokes = [b for b in bits if b.height > size / 2 and column.left <= b.x <= column.right]
    dashes = [
        bit
        for bit in bits
        if bit.width >= max(_SHORTEST_DASH * size, 2 * bit.height)
        and abs(bit.y - line.y) < _TRESPASS * size
    ]
    own = near + strokes or glyphs
    crumbs = [bit for bit in bits if column.left <= bit.x <= column.right]
    if not own and crumbs and _is_worn_glyph(crumbs, size):
        own = crumbs
    if not own:
        return [dash for dash in dashes if column.left <= dash.x <= column.right]
    rest = [mark for mark in glyphs + bits if mark not in own]
    area, letters = hull(own), set(glyphs)

    def gap(mark: InkMark) -> float:
        return max(mark.left - area.right, area.left - mark.right)

    for mark in sorted(rest, key=gap):
        if mark in letters or mark in dashes:
            belongs = gap(mark) <= _SIGN_REACH * size
        elif any(
            max(mark.left - g.right, g.left - mark.right) < 0
            and max(mark.top - g.bottom, g.top - mark.bottom) <= _TOUCHING * size
            for g in own
        ):
            belongs = True
        else:
            belongs = (
                gap(mark) <= _POINT_REACH * size
                and abs(mark.y - line.y) <= _LINE_REACH * size
                and mark.area >= point
            )
        if belongs:
            own.append(mark)
            if not _is_point(mark, size):
                area = hull([area, mark])
    return own


def _crumbs_of(own: Sequence[InkMark], crumbs: Sequence[InkMark], size: float) -> list[InkMark]:
    """In small type, a worn hairline leaves single pixels."""
    area, reach = hull(own), _CRUMB_REACH * size
    return [
        crumb
        for crumb in crumbs
        if area.top <= crumb.y <= area.bottom and crumb.overlap(area.left, area.right) >= -reach
    ]


def _usual_point(bits: Sequence[Sequence[InkMark]], body: Body) -> float:
    """The area of a decimal point, which is the largest dot in most cells. `bits` are by row."""
    areas = []
    for row, column in product(bits, body.columns):
        left = column.left - _POINT_REACH * body.size
        dots = [b.area for b in row if left < b.x < column.right and _is_point(b, body.size)]
        areas += sorted(dots)[-1:]
    return float(np.median(areas)) if areas else 0.0


def entries_of(ink: Ink, body: Body) -> Iterator[tuple[int, int, list[InkMark]]]:
    """The row, the column and the marks of each cell that has any."""
    size, middles = body.size, np.array([line.y for line in body.lines])
    borders = [(a + b) / 2 for a, b in pairwise(middles)]
    rules = [
        (left, right)
        for left, right in rules_down(ink, body.lines, size)
        if not any(c.left < left and right < c.right for c in body.columns)
    ]
    glyphs: list[list[InkMark]] = [[] for _ in middles]
    bits: list[list[InkMark]] = [[] for _ in middles]
    crumbs: list[list[InkMark]] = [[] for _ in middles]
    whole = [glyph for line in body.lines for glyph in line.glyphs]
    parts = [part for glyph in whole for part in _parted(ink, glyph, borders, size)]
    for marks, rows in (parts, glyphs), (ink.bits, bits), (ink.crumbs, crumbs):
        for mark in marks:
            row = int(np.abs(middles - mark.y).argmin())
            on_rule = any(left <= mark.left and mark.right <= right for left, right in rules)
            if abs(middles[row] - mark.y) <= size and not on_rule:
                rows[row].append(mark)
    point = _SLIGHTEST_POINT * _usual_point(bits, body)
    for row, line in enumerate(body.lines):
        leaders = _leaders(glyphs[row], bits[row], size)
        slight = [bit for bit in bits[row] if bit not in leaders]
        for number, column in enumerate(body.columns):
            if own := _entry(column.of(glyphs[row]), column.of(slight), line, column, size, point):
                yield row, number, own + _crumbs_of(own, column.of(crumbs[row]), size)
