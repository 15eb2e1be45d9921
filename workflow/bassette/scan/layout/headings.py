"""The lettering above a table's body: its title, and its headings in tiers over the columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bassette.scan.layout.body import Body, rules_across
from bassette.scan.layout.columns import TypeColumn, TypeLine, lines_of, rules_down
from bassette.scan.layout.figures_or_words import read_quickly
from bassette.scan.marks import Ink, InkMark, hull, phrases

_FAINT_RULE = 0.3  # of the table's width, along which a broken rule must show
_TITLE_WIDTH = 0.8  # of the table's
_TITLE_LETTERS = 48  # small ones in a line: more are prose
_TITLE_LINES = 3
_CENTRED = 0.07  # of the table's width
_COVERED = 0.2  # of a column's width, when a heading stands over it
_PROSE_GLYPHS = 25
# Lengths are in heights of the type.
WORD_SPACE = 0.7
PHRASE_SPACE = 1.2
TITLE_SPACE = 2
_HIGHEST = 22
_WIDEST_GAP = 4.5
_TITLE_GAP = 3.5
OVERHANG = 4
BIT_REACH = 0.35
_SMALLEST_LETTER = 0.45

_FIRM_RULE = 0.8  # of a heading's width
_FEWEST_CROWDED = 3  # headings: two words may stand over two columns by chance
# Lengths are in heights of the type.
_BIT_WIDTH = 0.25
_PAIR_SPACE = 0.9


def columns_under(area: InkMark, columns: Sequence[TypeColumn]) -> tuple[int, int]:
    under = [
        number
        for number, c in enumerate(columns)
        if area.overlap(c.left, c.right) > _COVERED * min(area.width, c.right - c.left)
    ]
    if len(under) > 1:
        return under[0], under[-1]
    reached = [n for n, c in enumerate(columns) if area.overlap(c.start, c.stop) > area.width / 3]
    if not under and len(reached) > 1:
        return reached[0], reached[-1]
    off = [abs(area.x - (column.left + column.right) / 2) for column in columns]
    nearest = under[0] if under else int(np.argmin(off))
    return nearest, nearest


def _is_title(line: TypeLine, body: Body, boxed: bool) -> bool:
    """Or prose. `boxed` says that a rule of the table is above it."""
    area = body.area
    parts = phrases(line.glyphs, body.size, PHRASE_SPACE)
    spans = {columns_under(hull(part), body.columns) for part in parts}
    singly = all(first == last for first, last in spans)
    if singly and len(spans) == len(parts) >= max(2, len(body.columns) - 1):
        return False  # one to each column
    space = PHRASE_SPACE if boxed else TITLE_SPACE
    runs = [hull(run) for run in phrases(line.glyphs, body.size, space)]
    widest = max(runs, key=lambda run: run.width)
    first, last = columns_under(widest, body.columns)
    if max(area.left - widest.left, widest.right - area.right) > 2 * OVERHANG * body.size:
        return True
    if first == 0 < last and widest.width > _TITLE_WIDTH * area.width:
        # Crowded headings also run together, but they leave the middles of the gutters clear.
        words = [hull(word) for word in phrases(line.glyphs, body.size, WORD_SPACE)]
        middles = [(a.right + b.left) / 2 for a, b in pairwise(body.columns)]
        covered = sum(any(word.left < x < word.right for word in words) for x in middles)
        return covered > len(middles) / 2
    if boxed or len(runs) > 1:
        return False
    centred = abs(widest.x - area.x) < _CENTRED * area.width
    return centred or first == 0 < last or len(line.glyphs) > _PROSE_GLYPHS


def heading_top(ink: Ink, lines: list[TypeLine], body: Body) -> float:
    """`lines` run up from the body."""
    area, size = body.area, body.size
    rules = rules_across(ink, area.left, area.right, size, _FAINT_RULE)
    whole = [y for y in rules if _spans_first_column(ink, y, body)]
    top = float(area.top)
    for number, line in enumerate(lines):
        extent = hull(line.glyphs)
        between = [y for y in rules if line.y < y < top]
        boxed = any(
            area.left < rule.x < area.right and rule.top < line.y < rule.bottom
            for rule in ink.uprights
        )
        if number and not boxed and any(y in whole for y in between):
            break
        if np.diff([extent.bottom, *between, top]).max() > _WIDEST_GAP * size and not boxed:
            break
        covered = boxed or any(0 < extent.top - y < _TITLE_GAP * size for y in whole)
        if _is_title(line, body, covered):
            break
        top = extent.top
    return top


def _spans_first_column(ink: Ink, y: float, body: Body) -> bool:
    """The rule under a spanning heading doesn't."""
    first = body.columns[0]
    return any(
        abs(y - at) < body.size
        for at in rules_across(ink, first.left, first.right, body.size, _FAINT_RULE)
    )


def with_bits(ink: Ink, marks: list[InkMark], size: float) -> list[InkMark]:
    """With their points, dots and crumbs, but not the pieces of the rules about them."""
    area, reach = hull(marks), BIT_REACH * size
    kept = []
    for bit in ink.bits:
        if area.top - reach < bit.top and bit.bottom < area.bottom + reach and bit not in marks:
            over = bit.overlap(area.left, area.right)
            upright = over <= 0 and bit.height > 2 * bit.width and over < -reach / 2
            level = not area.top <= bit.y <= area.bottom and bit.width > 2 * bit.height
            if over > -reach and not upright and not level:
                kept.append(bit)
    return marks + kept


def title_above(ink: Ink, free: Sequence[InkMark], top: float, body: Body) -> str:
    """The centred lines next above the height `top`."""
    area, size = body.area, body.size
    above = [g for g in free if top - _HIGHEST * size < g.y < top]
    runs = [
        run
        for run in phrases(above, size, 2 * PHRASE_SPACE)
        if len(run) > 1 and hull(run).left < area.right and hull(run).right > area.left
    ]
    texts: list[str] = []
    for line in lines_of([glyph for run in runs for glyph in run], size)[::-1][:_TITLE_LINES]:
        extent = hull(line.glyphs)
        gap = _TITLE_GAP * size if texts else 2 * _WIDEST_GAP * size
        if top - extent.bottom > gap or abs(extent.x - area.x) > _CENTRED * area.width:
            break
        text = read_quickly(ink.picture(with_bits(ink, line.glyphs, size)))[0].strip()
        if sum(sign.islower() for sign in text) > _TITLE_LETTERS:
            break
        texts.insert(0, text)
        top = extent.top
    return " ".join(texts)


def lettering_above(ink: Ink, body: Body, free: Sequence[InkMark]) -> list[InkMark]:
    """Without stray blots, the crossings of broken rules, or what is in the margin."""
    area, size = body.area, body.size
    near = [glyph for glyph in free if area.top - _HIGHEST * size < glyph.y < area.top]
    down = rules_down(ink, body.lines, size)
    across = rules_across(ink, area.left, area.right, size, _FAINT_RULE)
    near = [
        glyph for glyph in near if not any(glyph.top - 1 <= y <= glyph.bottom + 1 for y in across)
    ]
    lone = {word[0] for word in phrases(near, size, BIT_REACH) if len(word) == 1}
    on_rule = {glyph for glyph in lone if any(glyph.overlap(*rule) > 0 for rule in down)}
    kept = []
    for run in phrases([glyph for glyph in near if glyph not in on_rule], size, PHRASE_SPACE):
        extent = hull(run)
        placed = any(extent.overlap(column.left, column.right) > 0 for column in body.columns)
        if (
            extent.height > _SMALLEST_LETTER * size
            and extent.overlap(area.left, area.right) > -size
            and (placed or extent.width > BIT_REACH * size)
        ):
            kept += run
    return kept + [bit for line in lines_of(kept, size) for bit in _worn_headings(ink, line, body)]


def _worn_headings(ink: Ink, line: TypeLine, body: Body) -> list[InkMark]:
    """The bits that fill the gaps in a line which has a heading for most columns."""
    runs = [hull(run) for run in phrases(line.glyphs, body.size, PHRASE_SPACE)]
    bare = [c for c in body.columns if not any(run.overlap(c.start, c.stop) > 0 for run in runs)]
    if len(runs) < len(bare):
        return []
    level = [bit for bit in ink.bits if abs(bit.y - line.y) < body.size / 2]
    groups = [[bit for bit in level if c.left < bit.x < c.right] for c in bare]
    return [
        bit for bits in groups if bits and hull(bits).height > BIT_REACH * body.size for bit in bits
    ]


@dataclass
class Heading:
    marks: list[InkMark]
    first: int  # of the columns that it stands over
    last: int
    tier: int = 0

    @property
    def area(self) -> InkMark:
        return hull(self.marks)

    def shares_a_column(self, other: "Heading") -> bool:
        return self.first <= other.last and self.last >= other.first


def _ruled_between(ink: Ink, left: float, right: float, y: float) -> bool:
    return any(left < rule.x < right and rule.top < y < rule.bottom for rule in ink.uprights)


def _heads_one_column(area: InkMark, body: Body) -> bool:
    first, last = columns_under(area, body.columns)
    column = body.columns[first]
    left, right = area.left - column.left, area.right - column.right
    return first == last and min(abs(left), abs(right), abs(left + right) / 2) < body.size


def _pieces(ink: Ink, glyphs: list[InkMark], body: Body) -> list[Heading]:
    """Each line of each heading, from the top down."""
    size, found = body.size, []
    for run in phrases(glyphs, size, PHRASE_SPACE):
        groups: list[list[InkMark]] = []
        for mark in sorted(with_bits(ink, run, size), key=lambda mark: mark.left):
            if not groups or _starts_anew(ink, hull(groups[-1]), mark, body):
                groups.append([])
            groups[-1].append(mark)
        lettered = [group for group in groups if set(group) & set(glyphs)]
        found += [Heading(group, *columns_under(hull(group), body.columns)) for group in lettered]
    parts = [part for piece in _rejoined(ink, found, body) for part in _uncrowded(piece, body)]
    return sorted(parts, key=lambda piece: piece.area.y)


def _uncrowded(piece: Heading, body: Body) -> list[Heading]:
    """Parts a phrase that is really several headings, each square over its own column."""
    numbers = range(piece.first, piece.last + 1)
    groups = [body.columns[number].of(piece.marks) for number in numbers]
    # The pieces of a rule may lie between them.
    solid = [[mark for mark in group if mark.width > _BIT_WIDTH * body.size] for group in groups]
    if len(groups) == 1 or not all(solid):
        return [piece]
    areas = [hull(group) for group in solid]
    gap = min(after.left - before.right for before, after in pairwise(areas))
    needed = BIT_REACH if len(groups) >= _FEWEST_CROWDED else _PAIR_SPACE
    if gap < needed * body.size or not all(_heads_one_column(area, body) for area in areas):
        return [piece]
    return [Heading(group, number, number) for group, number in zip(groups, numbers, strict=True)]


def _rejoined(ink: Ink, pieces: list[Heading], body: Body) -> list[Heading]:
    """Joins the parts of a phrase in which some letters are worn to bits."""
    joined: list[Heading] = []
    for piece in sorted(pieces, key=lambda piece: piece.area.left):
        area = piece.area
        for earlier in joined:
            before = earlier.area
            apart = _heads_one_column(before, body) and _heads_one_column(area, body)
            if (
                before.top < area.y < before.bottom
                and area.left - before.right < (WORD_SPACE if apart else _PAIR_SPACE) * body.size
                and not _ruled_between(ink, before.x, area.x, area.y)
            ):
                earlier.marks += piece.marks
                earlier.first, earlier.last = columns_under(earlier.area, body.columns)
                break
        else:
            joined.append(piece)
    return joined


def _starts_anew(ink: Ink, before: InkMark, mark: InkMark, body: Body) -> bool:
    """Whether `mark` begins the next heading, though it is close to the one `before`."""
    if _ruled_between(ink, before.right - 1, mark.x, mark.y):
        return True
    return (
        mark.left - before.right > WORD_SPACE * body.size
        and any(a.right <= mark.left and before.right <= b.left for a, b in pairwise(body.columns))
        and _heads_one_column(before, body)
    )


def _runs_on(ink: Ink, heading: Heading, piece: Heading, body: Body) -> bool:
    """Whether `piece` is the next line of `heading`."""
    over, under = heading.area, piece.area
    rules = rules_across(ink, over.left, over.right, body.size, _FIRM_RULE)
    if any(over.bottom < y < under.top for y in rules):
        return False
    if heading.first < heading.last and piece.first < piece.last:
        return under.top - over.bottom < body.size and abs(over.x - under.x) < OVERHANG * body.size
    return (heading.first, heading.last) == (piece.first, piece.last)


def _spread(ink: Ink, heading: Heading, others: Sequence[Heading], body: Body) -> None:
    """Widens a heading over the columns that it stands in the middle of."""
    area, columns = hull(heading.marks), body.columns
    beside = [
        o
        for o in others
        if o is not heading and hull(o.marks).top < area.bottom and hull(o.marks).bottom > area.top
    ]
    low = max((o.last + 1 for o in beside if o.last < heading.first), default=0)
    high = min((o.first - 1 for o in beside if o.first > heading.last), default=len(columns) - 1)
    middles = [(column.left + column.right) / 2 for column in columns]
    lefts = [
        n
        for n in range(low, heading.first + 1)
        if n == heading.first or (n and not _ruled_between(ink, middles[n], area.x, area.y))
    ]
    rights = [
        n
        for n in range(heading.last, high + 1)
        if n == heading.last or not _ruled_between(ink, area.x, middles[n], area.y)
    ]
    under = [o for o in others if hull(o.marks).top > area.y and low <= o.first <= high]
    over_others = any(o.first != heading.first for o in under) and any(
        o.first <= heading.last and o.last >= heading.first for o in under
    )
    alone = not any(o is not heading and o.first > 0 for o in others)
    if heading.first == heading.last and not alone and not (over_others and not beside):
        return
    spans = [(first, last) for first in lefts for last in rights]
    off = [abs((columns[first].left + columns[last].right) / 2 - area.x) for first, last in spans]
    centred = [span for span, by in zip(spans, off, strict=True) if by <= min(off) + body.size]
    heading.first, heading.last = max(centred, key=lambda span: span[1] - span[0])


def headings_of(ink: Ink, body: Body, free: Sequence[InkMark]) -> tuple[list[Heading], str]:
    """With the title. `free` are the glyphs that are in no table's body."""
    above = lettering_above(ink, body, free)
    top = heading_top(ink, lines_of(above, min(body.size, ink.size))[::-1], body)
    headings: list[Heading] = []
    for piece in _pieces(ink, [glyph for glyph in above if glyph.y > top], body):
        over = [heading for heading in headings if heading.shares_a_column(piece)]
        if over and _runs_on(ink, over[-1], piece, body):
            last = over[-1]
            stray = (
                len(piece.marks) <= 2
                and piece.area.top - last.area.bottom > TITLE_SPACE * body.size
            )
            last.marks += [] if stray else piece.marks
            last.first, last.last = min(last.first, piece.first), max(last.last, piece.last)
        else:
            headings.append(piece)
    for heading in headings:
        _spread(ink, heading, headings, body)
    # A line of units may run under the columns' own headings. It is theirs all the same.
    headings.sort(key=lambda heading: heading.first == heading.last)
    for number, heading in enumerate(headings):
        over = [other for other in headings[:number] if other.shares_a_column(heading)]
        heading.tier = max((other.tier + 1 for other in over), default=0)
    lowest = max((heading.tier for heading in headings), default=0)
    for heading in headings:
        if not any(o.tier > heading.tier and o.shares_a_column(heading) for o in headings):
            heading.tier = lowest
    return headings, title_above(ink, free, top, body)
