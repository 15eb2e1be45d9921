"""The columns of a table. Each rule and each gap proposes a gutter, and the rows bear it out or not."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

import numpy as np

from bassette.scan.glyphs import DASHES, DOTS, Area, Rules, hull
from bassette.scan.layout.words import (
    RULED,
    SAME_LINE,
    Word,
    chains,
    is_ruled_between,
    joined,
    lines_of,
    word_of,
)

_CROSSED_SHARE = 0.3  # of the rows beside a gutter, that may run across it
HABIT = 0.8  # the share of a column that must agree, for anything to be its habit
_INNER_SHARE = 0.6  # of the gutters beside it, at most, for a space to be inside a number
_SHORTEST_GROUP = 3  # figures, after such a space
# Lengths are in sizes of the type.
_WIDEST_INNER_SPACE = 0.9
_NO_ROOM = 0.25  # for a rule that is drawn through a number


@dataclass(frozen=True)
class Column:
    words: list[Word]
    start: float = -np.inf  # of all that belongs to it: a rule, or the middle of a gutter
    stop: float = np.inf

    @cached_property
    def cells(self) -> list[Word]:
        """From the top down."""
        return [joined(line) for line in lines_of(self.words)]

    @cached_property
    def core(self) -> Area:
        """What most of its cells keep within."""
        area = hull(self.words)
        left = np.quantile([cell.left for cell in self.cells], 1 - HABIT)
        right = np.quantile([cell.right for cell in self.cells], HABIT)
        return Area(float(left), area.top, float(right), area.bottom)

    @cached_property
    def is_numeric(self) -> bool:
        return 2 * sum(cell.is_number for cell in self.cells) > len(self.cells)


def _cuts(cover: np.ndarray, offset: int = 0) -> list[float]:
    """The valleys of `cover`, which counts the words at each x."""
    if len(cover) < 3:
        return []
    beside = np.minimum(np.maximum.accumulate(cover), np.maximum.accumulate(cover[::-1])[::-1])
    depth = np.where(beside > 0, cover / np.maximum(beside, 1), 1)
    if depth.min() > _CROSSED_SHARE:
        return []
    first = last = int(depth.argmin())
    while cover[last + 1] == cover[first]:
        last += 1
    middle = offset + (first + last + 1) / 2
    return [*_cuts(cover[:first], offset), middle, *_cuts(cover[last + 1 :], offset + last + 1)]


def _as_units(words: Sequence[Word], down: Rules) -> list[Word]:
    """A space between words parts no columns, though one between numbers may."""

    def follows(before: Word, after: Word) -> bool:
        is_ruled = is_ruled_between(before.glyphs[-1], after.glyphs[0], down)
        return not (before.is_number or after.is_number or is_ruled)

    return [joined(run) for run in chains(words, _WIDEST_INNER_SPACE, follows)]


def _by_gaps(words: Sequence[Word], down: Rules) -> list[Column]:
    units = _as_units(words, down)
    area = hull(units)
    origin = int(area.left) - 1
    cover = np.zeros(int(area.right) - origin + 2, int)
    for unit in units:
        solid = hull(unit.solid)
        cover[round(solid.left) - origin : round(solid.right) - origin] += 1
    edges = [-np.inf, *_cuts(cover, origin), np.inf]
    members: list[list[Word]] = [[] for _ in edges[1:]]
    for word in words:
        members[int(np.searchsorted(edges, word.x)) - 1].append(word)
    columns = [
        Column(own, *ends) for own, ends in zip(members, pairwise(edges), strict=True) if own
    ]
    return _with_crossings_cut(columns)


def _with_crossings_cut(columns: list[Column]) -> list[Column]:
    """Where two numbers have run together, each goes to its own column."""
    borders = [column.stop for column in columns[:-1]]
    members: list[list[Word]] = [[] for _ in columns]
    for own, column in enumerate(columns):
        for word in column.words:
            places = np.searchsorted(borders, [glyph.x for glyph in word.glyphs]).tolist()
            parts = {
                k: [g for g, at in zip(word.glyphs, places, strict=True) if at == k] for k in places
            }
            fits = [
                any(g.is_figure and columns[k].core.overlap(g) > 0 for g in parts[k]) for k in parts
            ]
            if len(parts) > 1 and all(fits) and word.is_number:
                for k, glyphs in parts.items():
                    members[k].append(word_of(glyphs))
            else:
                members[own].append(word)
    starts, stops = [-np.inf, *borders], [*borders, np.inf]
    return [Column(*one) for one in zip(members, starts, stops, strict=True) if one[0]]


def _neighbours(before: Column, after: Column) -> list[tuple[Word, Word]]:
    """Their cells that are on one line."""
    pairs = []
    for cell in after.cells:
        other = min(before.cells, key=lambda other: abs(other.line - cell.line))
        if abs(other.line - cell.line) <= SAME_LINE * cell.size:
            pairs.append((other, cell))
    return pairs


def _gutter(before: Column, after: Column, down: Rules) -> tuple[float, bool]:
    """Its width in sizes where it is narrow, and whether a rule runs down it."""
    pairs = _neighbours(before, after)
    if not pairs:
        return np.inf, False
    gaps = [(b.start - a.stop) / b.size for a, b in pairs]
    ruled = np.mean([is_ruled_between(a.glyphs[-1], b.glyphs[0], down) for a, b in pairs])
    return median(gaps), bool(ruled >= RULED / 2)


def _has_inner_point(cell: Word) -> bool:
    return any(glyph.sign in DOTS for glyph in cell.glyphs[:-1])


def _is_bare(cell: Word) -> bool:
    """A number with no unit, bracket or other sign."""
    return all(g.is_figure or g.sign in DOTS + DASHES + "+" for g in cell.glyphs)


def _is_one_column(
    before: Column, after: Column, gutter: tuple[float, bool], beside: float
) -> bool:
    """Whether the two are more regular as one. `beside` is the widest gutter next to them."""
    (width, is_ruled), pairs = gutter, _neighbours(before, after)
    if width > _WIDEST_INNER_SPACE:
        return False

    def mostly(test: Callable[[Word, Word], object], share: float = HABIT) -> bool:
        return sum(bool(test(left, right)) for left, right in pairs) >= share * len(pairs)

    length, count = Counter(cell.figures for cell in after.cells).most_common(1)[0]
    if is_ruled:  # it may set off a logarithm's characteristic
        is_single = mostly(lambda a, b: a.figures == 1 and a.is_number)
        # Unlike a label, it seldom changes from one row to the next.
        changes = sum(a.text != b.text for a, b in pairwise(before.cells))
        is_steady = changes <= _CROSSED_SHARE * len(before.cells)
        return width <= _NO_ROOM and is_single and is_steady and length > _SHORTEST_GROUP
    if mostly(lambda a, b: a.is_number and all(glyph.level for glyph in b.solid)):
        return True  # fractions
    if mostly(lambda a, b: a.is_number and b.glyphs[0].sign in DOTS and not _has_inner_point(a)):
        return True
    has_words_after = mostly(lambda a, b: b.letters > 1 and not b.is_number)
    if width > _INNER_SHARE * beside or (before.is_numeric and has_words_after):
        return False
    if mostly(lambda a, b: not (_is_bare(a) and _is_bare(b))):
        return True  # as in 5° 13′, 91 ± 2 or Under 5
    # Groups of figures are all as long. The places of money or of an angle are short and ragged.
    if count < HABIT * len(after.cells) or mostly(
        lambda a, b: any(glyph.sign in DOTS for glyph in b.glyphs), share=1 / 2
    ):
        return False
    return length >= _SHORTEST_GROUP or mostly(
        lambda a, b: _has_inner_point(a) or a.glyphs[-1].sign in DOTS
    )


def _in_places(column: Column) -> list[Column]:
    """Parts `47.42` if it stands over `1. 6`: a stop with a hole after it is no decimal point."""
    cells = [cell for cell in column.cells if cell.is_number]
    places = [_places(cell) for cell in cells]
    count = Counter(map(len, places)).most_common(1)[0][0] if places else 0
    usual = [own for own in places if len(own) == count]
    if count < 2 or len(usual) < HABIT * len(column.cells):
        return [column]
    later = [(a, b) for own in usual for a, b in pairwise(own)]
    holes = sum(b.figures == 1 and b.left - a.right > SAME_LINE * b.size for a, b in later)
    if holes < 2 or median(b.figures for _, b in later) != 2:
        return [column]
    borders = [median(own[k].right for own in usual) for k in range(count - 1)]
    members: list[list[Word]] = [[] for _ in range(count)]
    for place in (place for cell in column.cells for place in _places(cell)):
        members[int(np.searchsorted(borders, place.x))].append(place)
    ends = pairwise([column.start, *borders, column.stop])
    return [Column(own, *bounds) for own, bounds in zip(members, ends, strict=True) if own]


def _places(cell: Word) -> list[Word]:
    """What stands between its stops, each with the stop after it."""
    starts = [
        k + 1 for k, (a, b) in enumerate(pairwise(cell.glyphs)) if a.sign in DOTS and not b.is_mark
    ]
    starts = [k for k in starts if not all(glyph.is_mark for glyph in cell.glyphs[:k])]
    return [word_of(cell.glyphs[a:b]) for a, b in pairwise([0, *starts, len(cell.glyphs)])]


def columns_of(words: Sequence[Word], down: Rules) -> list[Column]:
    """From the left. None of the `words` is a mere mark."""
    columns = _by_gaps(words, down)
    gutters = [_gutter(before, after, down) for before, after in pairwise(columns)]
    widths = [np.inf if is_ruled else width for width, is_ruled in gutters]
    kept = [columns[0]]
    for k, column in enumerate(columns[1:]):
        beside = max(widths[max(0, k - 3) : k] + widths[k + 1 : k + 4], default=0)
        if _is_one_column(columns[k], column, gutters[k], beside):
            kept[-1] = Column(kept[-1].words + column.words, kept[-1].start, column.stop)
        else:
            kept.append(column)
    return [part for column in kept for part in _in_places(column)]
