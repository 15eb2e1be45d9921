"""The lettering above a table's body: its title, and its headings in tiers over the columns.

Lengths are in sizes of the body's type.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bassette.scan.glyphs import DASHES, Area, Glyph, Type, hull
from bassette.scan.layout.columns import HABIT, Column
from bassette.scan.layout.words import (
    PHRASE_SPACE,
    RULED,
    SAME_LINE,
    Word,
    joined,
    lines_of,
    phrases_of,
    runs_along,
    word_of,
)

_COVERED = 0.2  # of a column's width, when a heading stands over it
_CENTRED = 0.07  # of the table's width
_TITLE_WIDTH = 0.8  # of the table's
_TITLE_LINES = 3
_TITLE_LETTERS = 70  # in a line: more are prose
_WIDER = 1.5  # times the spaces within them, for the one between two headings
_HIGHEST = 26
_WIDEST_GAP = 4.5  # under a line of a heading or a title
_TITLE_SPACE = 2.4
_CROWDED_SPACE, _WORD_SPACE = 0.9, 0.6  # at least between two headings, and between three or more


@dataclass
class Heading:
    lines: list[Word]
    first: int  # of the columns that it stands over
    last: int
    is_turned: bool = False
    tier: int = 0

    @property
    def area(self) -> Area:
        return hull(self.lines)

    def shares_a_column(self, other: "Heading") -> bool:
        return self.first <= other.last and self.last >= other.first

    def is_level_with(self, other: "Heading") -> bool:
        return self.area.top < other.area.bottom and other.area.top < self.area.bottom


class Head:
    """The part of the page above one body."""

    def __init__(self, printed: Type, columns: Sequence[Column], size: float) -> None:
        self.printed, self.columns, self.size = printed, columns, size
        self.body = hull(word for column in columns for word in column.words)

    def lettering(self, words: Sequence[Word], ceiling: float) -> tuple[list[Heading], list[Word]]:
        """The headings, and the title's lines. `words` are above the body, and under `ceiling`."""
        ceiling = max(ceiling, self.body.top - _HIGHEST * self.size)
        zone = Area(self.body.left, ceiling, self.body.right, self.body.top)
        turned = self._turned(zone.grown(2 * self.size, 0))
        near = [
            word
            for run in runs_along(words, self.printed.down)
            if zone.overlap(whole := joined(run)) > -self.size
            and whole.y > ceiling
            and self._is_lettering(whole)
            for word in run
            if not any(block.grown(self.size / 2, self.size).holds(word) for block in turned)
        ]
        lines = [line for line in lines_of(near)[::-1] if any(word.solid for word in line)]
        count, top = self._heading_lines(lines, turned)
        pieces = [
            Heading([block], *self._under(block), True) for block in turned if block.bottom > top
        ]
        runs = runs_along([word for line in lines[:count] for word in line], self.printed.down)
        phrases = [joined(run) for run in runs]
        for run, phrase in zip(runs, phrases, strict=True):
            pieces += self._uncrowded(run, phrases) if phrase.solid else []
        return self._in_tiers(self._gathered(pieces)), self._title(lines[count:], top)

    def _is_lettering(self, phrase: Word) -> bool:
        """A lone glyph that is over no column is a blot, or a crossing of rules."""
        is_placed = any(phrase.overlap(column.core) > -self.size for column in self.columns)
        return len(phrase.solid) > (0 if is_placed else 1)

    def _under(self, area: Area) -> tuple[int, int]:
        """The first and last of the columns that it stands over."""
        cores = [column.core for column in self.columns]
        under = [
            number
            for number, core in enumerate(cores)
            if area.overlap(core) > _COVERED * min(area.width, core.width)
        ]
        if under:
            return under[0], under[-1]
        by_distance = sorted(range(len(cores)), key=lambda number: -area.overlap(cores[number]))
        reached = [
            n for n in by_distance[:2] if not self._is_ruled(area, cores[n].x)
        ] or by_distance
        is_between = len(reached) == 2 and (
            abs(area.x - (cores[reached[0]].x + cores[reached[1]].x) / 2) < self.size
        )
        return (min(reached), max(reached)) if is_between else (reached[0], reached[0])

    def _is_ruled(self, area: Area, x: float) -> bool:
        """Whether a rule runs down between it and `x`."""
        between = min(area.x, x), max(area.x, x)
        return self.printed.down.share(between, area.top, area.bottom) >= RULED

    def _is_ruled_across(self, area: Area, top: float, bottom: float) -> bool:
        return self.printed.across.share((top, bottom), area.left, area.right) >= RULED

    def _turned(self, zone: Area) -> list[Word]:
        """Each heading that is set on its side, as one word."""
        blocks: list[list[Glyph]] = []
        for glyph in self.printed.glyphs:
            if glyph.is_turned and zone.holds(glyph):
                reach = glyph.grown(PHRASE_SPACE * glyph.size, _TITLE_SPACE * glyph.size)
                met = [
                    block
                    for block in blocks
                    if any(map(reach.holds, block)) and not self._is_ruled(glyph, hull(block).x)
                ]
                blocks = [block for block in blocks if block not in met]
                blocks.append([glyph, *(other for block in met for other in block)])
        return [word_of(block) for block in blocks if len(block) > 2]

    def _heading_lines(self, lines: list[list[Word]], turned: list[Word]) -> tuple[int, float]:
        """How many of `lines`, which run up from the body, are headings, and where they end."""
        gap, inner = (
            _WIDEST_GAP * self.size,
            (self.columns[0].core.right, self.columns[-1].core.left),
        )
        count, top = 0, self.body.top
        for number, line in enumerate(lines):
            top = min([top, *(block.top for block in turned if block.bottom > top - gap)])
            extent = hull(line)
            if extent.y < top:
                is_boxed = self.printed.down.share(inner, extent.top, top) >= RULED
                is_cut_off = count > 0 and all(
                    self._is_ruled_across(part, extent.y, max(top, hull(lines[number - 1]).y))
                    for part in (self.body, self.columns[0].core)
                )
                if not is_boxed and (is_cut_off or top - extent.bottom > gap):
                    break
                below, above = lines[:number], lines[number + 1 : number + 2]
                if self._is_title(line, is_boxed, below, above):
                    break
            count, top = number + 1, min(top, extent.top)
        return count, min([top, *(block.top for block in turned if block.bottom > top - gap)])

    def _headed(self, line: list[Word]) -> int:
        """How many columns have a heading of their own in it. 0 if much of it is wider."""
        runs = runs_along(line, self.printed.down)
        pieces = [piece for run in runs if joined(run).solid for piece in self._uncrowded(run)]
        singly = [piece.first for piece in pieces if piece.first == piece.last]
        return len(set(singly)) if len(singly) >= HABIT * len(pieces) else 0

    def _is_title(
        self, line: list[Word], is_boxed: bool, below: list[list[Word]], above: list[list[Word]]
    ) -> bool:
        """Or prose. `below` are the headings' lines so far, and `above` is the next line if any."""
        most = 2 if len(self.columns) <= 4 else 3  # a title's words may stand over so few by chance
        if self._headed(line) >= most:
            return False
        phrases = phrases_of(line, self.printed.down, PHRASE_SPACE if is_boxed else _TITLE_SPACE)
        widest = max(phrases, key=lambda phrase: phrase.width)
        first, last = self._under(widest)
        overhang = max(self.body.left - widest.left, widest.right - self.body.right)
        gap = _WIDEST_GAP * self.size
        if (widest.width > _TITLE_WIDTH * self.body.width and first < last) or overhang > 2 * gap:
            return True
        is_under_headings = not below and any(
            self._headed(other) >= most and widest.top - hull(other).bottom < gap for other in above
        )
        is_under_a_rule = self._is_ruled_across(self.body, widest.top - gap, widest.top)
        if is_boxed or is_under_headings or is_under_a_rule:
            return False
        if len(phrases) > 1:
            return first < last and widest.is_prose
        is_caption = first == 0 and (
            last > 0 or any(self._headed(o) == len(self.columns) for o in below)
        )
        return is_caption or widest.is_prose or self._is_centred(widest)

    def _is_centred(self, area: Area) -> bool:
        return abs(area.x - self.body.x) < _CENTRED * self.body.width

    def _uncrowded(self, run: list[Word], others: Sequence[Word] = ()) -> list[Heading]:
        """Parts a phrase that is really several headings, each square over its own column."""
        whole = joined(run)
        first, last = self._under(whole)
        groups = [
            [word for word in run if column.start <= word.x < column.stop]
            for column in self.columns[first : last + 1]
        ]
        if first < last and all(groups) and sum(map(len, groups)) == len(run):
            parts = [Heading([joined(group)], *self._under(hull(group))) for group in groups]
            gap = min(b.area.left - a.area.right for a, b in pairwise(parts))
            is_brief = all(
                len(part.lines[0].solid) < 3 or part.lines[0].is_number for part in parts
            )
            spaces = [b.left - a.right for group in groups for a, b in pairwise(group)]
            least = _CROWDED_SPACE if len(parts) == 2 else _WORD_SPACE
            is_apart = is_brief or gap > max(least * whole.size, _WIDER * max(spaces, default=0))
            # Or each is the second line of a heading that is shorter in its first.
            firsts = [
                self._under(o)
                for o in others
                if 0 < whole.line - o.line < _TITLE_SPACE * whole.size
            ]
            is_continued = all((part.first, part.last) in firsts for part in parts)
            if (is_apart or is_continued) and all(self._heads_one_column(part) for part in parts):
                return parts
        return [Heading([whole], first, last)]

    def _heads_one_column(self, heading: Heading) -> bool:
        area, core = heading.area, self.columns[heading.first].core
        off = area.left - core.left, area.right - core.right, area.x - core.x
        return heading.first == heading.last and min(map(abs, off)) < self.size

    def _gathered(self, pieces: list[Heading]) -> list[Heading]:
        """With the lines of each heading together."""
        headings: list[Heading] = []
        for piece in sorted(pieces, key=lambda piece: piece.area.y):
            over = [heading for heading in headings if heading.shares_a_column(piece)]
            if over and self._runs_on(over[-1], piece, pieces):
                over[-1].lines += piece.lines
                over[-1].first = min(over[-1].first, piece.first)
                over[-1].last = max(over[-1].last, piece.last)
            else:
                headings.append(piece)
        for heading in sorted(headings, key=lambda heading: -heading.area.width):
            self._spread(heading, [other for other in headings if other is not heading])
            if not heading.is_turned:
                heading.lines = [joined(line) for line in lines_of(heading.lines)]
        return headings

    def _runs_on(self, heading: Heading, piece: Heading, pieces: list[Heading]) -> bool:
        """Whether `piece` is the next line of `heading`."""
        over, under = heading.area, piece.area
        if (
            heading.is_turned
            or piece.is_turned
            or self._is_ruled_across(over, over.bottom, under.y)
        ):
            return False
        beside = [n for n in (heading.first - 1, heading.last + 1) if 0 <= n < len(self.columns)]
        is_alone = not any(
            other.first <= n <= other.last and other.is_level_with(heading)
            for other in pieces
            for n in beside
        )
        # It reaches into the next columns, or the rules between them begin under it.
        room = self.columns[heading.first].start, self.columns[heading.last].stop
        sides = [self.columns[number].core.x for number in beside]
        is_wider = (
            over.left < room[0]
            or over.right > room[1]
            or all(self._is_ruled(under, x) and not self._is_ruled(over, x) for x in sides)
        )
        is_whole = len(heading.lines) == 1 and heading.lines[0].glyphs[-1].sign not in DASHES
        if is_alone and is_wider and is_whole and heading.first == heading.last:
            return False
        if (heading.first, heading.last) == (piece.first, piece.last):
            return under.top - over.bottom < _TITLE_SPACE * under.height
        has_fellows = any(
            other is not piece
            and abs(other.lines[0].line - piece.lines[0].line) < SAME_LINE * self.size
            and other.shares_a_column(heading)
            for other in pieces
        )
        step = piece.lines[0].line - heading.lines[-1].line
        return not has_fellows and step < _TITLE_SPACE * self.size

    def _spread(self, heading: Heading, others: list[Heading]) -> None:
        """Widens a heading over the columns that it stands in the middle of."""
        area, cores = heading.area, [column.core for column in self.columns]
        is_over_others = any(o.shares_a_column(heading) and o.area.y > area.y for o in others)

        def is_free(number: int) -> bool:
            there = [other for other in others if other.first <= number <= other.last]
            if heading.first == heading.last and not is_over_others:
                there = [
                    other for other in there if other.first == other.last or other.area.y > area.y
                ]
            else:
                there = [other for other in there if other.is_level_with(heading)]
            is_labels = number == 0 and not self._is_ruled(area, cores[-1].x)
            return not (there or is_labels or self._is_ruled(area, cores[number].x))

        low, high = heading.first, heading.last
        while low > 0 and is_free(low - 1):
            low -= 1
        while high + 1 < len(cores) and is_free(high + 1):
            high += 1
        spans = [
            (a, b) for a in range(low, heading.first + 1) for b in range(heading.last, high + 1)
        ]
        off = np.array([abs((cores[a].left + cores[b].right) / 2 - area.x) for a, b in spans])
        centred = [
            span for span, by in zip(spans, off, strict=True) if by <= off.min() + 1.5 * self.size
        ]
        heading.first, heading.last = max(centred, key=lambda span: span[1] - span[0])

    def _in_tiers(self, headings: list[Heading]) -> list[Heading]:
        """The wider come first wherever they are printed, and the narrowest next to the body."""
        ordered = sorted(
            headings, key=lambda heading: (heading.first - heading.last, heading.area.y)
        )
        for k, heading in enumerate(ordered):
            over = [other.tier for other in ordered[:k] if other.shares_a_column(heading)]
            heading.tier = max(over, default=-1) + 1
        lowest = max((heading.tier for heading in ordered), default=0)
        for k, heading in enumerate(ordered):
            if not any(other.shares_a_column(heading) for other in ordered[k + 1 :]):
                heading.tier = lowest
        return ordered

    def _title(self, lines: list[list[Word]], top: float) -> list[Word]:
        """The centred ones of `lines`, which run up from `top`, or else one caption at the left."""
        title: list[Word] = []
        whole = [joined(line) for line in lines]
        for number, line in enumerate(whole[:_TITLE_LINES]):
            is_far = top - line.bottom > _WIDEST_GAP * self.size * (1 if title else 2)
            is_caption = not title and line.left <= self.columns[0].core.right < self.body.x
            is_placed = self._is_centred(line) or (is_caption and line.right < self.body.x)
            is_in_a_paragraph = any(
                other.is_prose and abs(other.left - line.left) < line.size / 2
                for other in whole[number + 1 : number + 3]
            ) and _is_close_under(line, whole[number + 1])
            if is_far or not is_placed or is_in_a_paragraph or line.letters > _TITLE_LETTERS:
                break
            title.insert(0, line)
            top = line.top
        return title


def _is_close_under(line: Word, other: Word) -> bool:
    return line.top - other.bottom < line.size
