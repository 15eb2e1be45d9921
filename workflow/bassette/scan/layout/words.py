"""Glyphs as words, and words as phrases and lines. Lengths are in sizes of the type."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import TypeVar

import numpy as np

from bassette.scan.glyphs import DASHES, DOTS, Area, Glyph, Level, Rules, Type, hull
from bassette.scan.signs import LETTER

RULED = 0.5  # the share of a stretch along which a rule must show
SURELY_THERE = 0.85  # the certainty of a glyph
SAME_LINE = 0.55
WORD_SPACE = 0.36  # the widest gap inside a word
PHRASE_SPACE = 1.2
WIDEST_PITCH = 1.15  # from figure to figure in one number
_POINT_SPACE = 0.55  # on each side of a decimal point, which may have a figure's width to itself
_AFTER_A_STOP = 0.27  # more than before it
_LEADER_DOTS = 3
_LEADER_STEP = 2.5
_PROSE_LETTERS = 24  # in a phrase


@dataclass(frozen=True, eq=False)
class Word(Area):
    """Or several that follow each other along a line."""

    glyphs: tuple[Glyph, ...]
    start: float  # with the room that a narrow figure takes up beside its ink
    stop: float

    @cached_property
    def solid(self) -> list[Glyph]:
        return [glyph for glyph in self.glyphs if not glyph.is_mark]

    @cached_property
    def line(self) -> float:
        return median(glyph.line for glyph in self.solid or self.glyphs)

    @cached_property
    def size(self) -> float:
        return median(glyph.size for glyph in self.solid or self.glyphs)

    @cached_property
    def figures(self) -> int:
        return sum(glyph.is_figure for glyph in self.glyphs)

    @property
    def letters(self) -> int:
        return len(self.solid) - self.figures

    @property
    def is_number(self) -> bool:
        return self.figures >= max(1, self.letters)

    @property
    def is_prose(self) -> bool:
        return self.letters >= _PROSE_LETTERS

    @property
    def text(self) -> str:
        return "".join(glyph.sign for glyph in self.glyphs)


_Placed = TypeVar("_Placed", Glyph, Word)


def _room(glyph: Glyph, pitch: float) -> float:
    """To each side of its centre. `pitch` is what the page gives each figure."""
    return max(glyph.width, pitch * glyph.size * (glyph.is_figure and not glyph.level)) / 2


def word_of(glyphs: Sequence[Glyph], pitch: float = 0) -> Word:
    start = min(glyph.x - _room(glyph, pitch) for glyph in glyphs)
    stop = max(glyph.x + _room(glyph, pitch) for glyph in glyphs)
    return Word(*hull(glyphs).edges, tuple(sorted(glyphs, key=lambda glyph: glyph.x)), start, stop)


def joined(words: Iterable[Word]) -> Word:
    parts = sorted(words, key=lambda word: word.x)
    glyphs = tuple(glyph for word in parts for glyph in word.glyphs)
    return Word(*hull(parts).edges, glyphs, parts[0].start, max(word.stop for word in parts))


def chains(
    items: Iterable[_Placed],
    reach: float,
    follows: Callable[[_Placed, _Placed], bool] = lambda before, after: True,
    rise: float = SAME_LINE,
) -> list[list[_Placed]]:
    """Runs along a line, in which each `follows` the one before, at most `reach` from it."""
    ordered = sorted(items, key=lambda item: item.left)
    if not ordered:
        return []
    found: list[list[_Placed]] = []
    # Of each run's last item, so that all the runs can be tried at once.
    rights, lines, sizes = np.zeros((3, len(ordered)))
    for item in ordered:
        count = len(found)
        size = np.maximum(sizes[:count], item.size)
        is_level = abs(lines[:count] - item.line) <= rise * size
        near = (is_level & (item.left - rights[:count] <= reach * size)).nonzero()[0].tolist()
        at = max(near, key=lambda k: found[k][-1].x, default=count)
        if at < count and follows(found[at][-1], item):
            found[at].append(item)
        else:
            at = count
            found.append([item])
        rights[at], lines[at], sizes[at] = item.right, item.line, item.size
    return found


def is_ruled_between(before: Glyph, after: Glyph, down: Rules) -> bool:
    reach = after.size / 2
    return down.share((before.x, after.x), after.line - reach, after.line + reach) >= RULED


def _pitch(glyphs: Sequence[Glyph]) -> float:
    figures = [glyph for glyph in glyphs if glyph.is_figure and not glyph.level]
    runs = chains(figures, WIDEST_PITCH, lambda a, b: b.x - a.x < WIDEST_PITCH * a.size)
    return median([(b.x - a.x) / a.size for run in runs for a, b in pairwise(run)] or [0])


def _without_leaders(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """A leader's last dot stays if it is out of step and close to a figure, as a decimal point is."""
    leaders: set[Glyph] = set()
    for line in chains(glyphs, _LEADER_STEP):
        run: list[Glyph] = []
        for glyph in [*line, None]:
            if glyph and glyph.sign in DOTS + DASHES and (not run or glyph.sign == run[0].sign):
                run.append(glyph)
                continue
            if len(run) >= _LEADER_DOTS and (run[0].sign in DOTS or run[0].width < run[0].size / 2):
                step = median(b.x - a.x for a, b in pairwise(run[:-1]))
                is_close = glyph and glyph.is_figure and glyph.left - run[-1].right < step / 3
                leaders.update(
                    run[:-1] if is_close and step > WORD_SPACE * run[0].size * 2 else run
                )
            run = [glyph] if glyph and glyph.sign in DOTS + DASHES else []
    return [glyph for glyph in glyphs if glyph not in leaders]


def words_of(printed: Type) -> list[Word]:
    """Those that stand upright."""
    glyphs = _without_leaders([glyph for glyph in printed.glyphs if not glyph.is_turned])
    pitch = _pitch(glyphs)

    def follows(before: Glyph, after: Glyph) -> bool:
        gap = after.x - before.x - _room(before, pitch) - _room(after, pitch)
        gap /= max(before.size, after.size)
        is_small = before.level != Level.ON_THE_LINE or after.level != Level.ON_THE_LINE
        widest = _POINT_SPACE if after.sign in DOTS or is_small else WORD_SPACE
        return gap <= widest and not is_ruled_between(before, after, printed.down)

    runs = [part for run in chains(glyphs, 1, follows) for part in _parted_at_stops(run, pitch)]
    return [word_of(run, pitch) for run in runs]


def _parted_at_stops(run: list[Glyph], pitch: float) -> list[list[Glyph]]:
    """A decimal point stands midway between its figures, and a full stop keeps to the one before."""
    parts = [run[:2]]
    for before, stop, after in zip(run, run[1:], run[2:], strict=False):
        room = after.x - _room(after, pitch) + before.x + _room(before, pitch) - 2 * stop.x
        is_stop = stop.sign in DOTS and before.is_figure and after.is_figure
        if is_stop and room > _AFTER_A_STOP * after.size:
            parts.append([])
        parts[-1].append(after)
    return parts


def runs_along(words: Iterable[Word], down: Rules, space: float = PHRASE_SPACE) -> list[list[Word]]:
    """Of words that no wider `space` parts, and no rule."""
    return chains(words, space, lambda a, b: not is_ruled_between(a.glyphs[-1], b.glyphs[0], down))


def phrases_of(words: Iterable[Word], down: Rules, space: float = PHRASE_SPACE) -> list[Word]:
    return [joined(run) for run in runs_along(words, down, space)]


def lines_of(words: Iterable[Word]) -> list[list[Word]]:
    """From the top down, and each from the left."""
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.line):
        line = lines[-1] if lines else []
        is_level = line and word.line - line[len(line) // 2].line <= SAME_LINE * word.size
        if is_level and not any(word.overlap(other) > word.size for other in line):
            line.append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.x) for line in lines]


def is_sure(word: Word) -> bool:
    """Whether some of it is type beyond doubt, and not a stain."""
    return any(glyph.certainty >= SURELY_THERE for glyph in word.solid)


def is_stroke(word: Word) -> bool:
    """Whether it has nothing that a piece of a rule could not be taken for."""
    return all(glyph.sign in "1" + LETTER for glyph in word.solid)


def size_of(words: Iterable[Word]) -> float:
    return median(word.size for word in words)
