"""The separate blots of ink on a page: glyphs, points, dashes and rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from bassette.scan.engine import Gray
from bassette.table.places import Box

SMALLEST_TYPE = 5  # pixels
_LARGEST_TYPE = 0.25  # of the image's shorter side
_MOST_OBLONG_GLYPH = 4
_CORNER_INK = 0.12  # of its box
THINNEST_GLYPH = 0.2  # of its box, that a glyph's ink fills
# Lengths are in heights of the type, and areas in its square.
_CRUMB_AREA = 0.005
_SPECK_AREA = 0.011
_LONG_RULE = 3.5
_THICKEST_RULE = 0.6
_HAIRLINE = 0.2
_LOWEST_GLYPH = 0.45
_TALLEST_GLYPH = 6
_LONGEST_DASH = 2.2
_TALLEST_STROKE = 1.9
_WORN_GLYPH = 0.7
_NEIGHBOURHOOD = 4
_SHARED_HEIGHT = 0.4  # of the lower of two glyphs, when they stand in one line


@dataclass(frozen=True)
class InkMark:
    left: int
    top: int
    right: int
    bottom: int
    label: int = 0  # of its pixels in `Ink.labels`
    area: int = 0

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def overlap(self, left: float, right: float) -> float:
        """How much of its width lies between these. If none, minus its distance from them."""
        return min(self.right, right) - max(self.left, left)

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom


@dataclass
class Ink:
    gray: Gray
    labels: NDArray[np.int32]
    size: float  # the commonest height of a glyph
    glyphs: list[InkMark]
    bits: list[InkMark]  # too slight to go by: points, dashes, and pieces of glyphs or of rules
    uprights: list[InkMark]  # rules down the page
    levels: list[InkMark]  # rules across it
    crumbs: list[InkMark] = field(default_factory=list)  # specks, unless they lie against a glyph

    def picture(self, marks: Sequence[InkMark]) -> Gray:
        """The box about `marks`, with all other ink wiped off."""
        left, top, right, bottom = hull(marks).box
        own = np.zeros((bottom - top, right - left), np.uint8)
        for mark in marks:
            pixels = self.labels[mark.top : mark.bottom, mark.left : mark.right] == mark.label
            own[mark.top - top : mark.bottom - top, mark.left - left : mark.right - left] |= pixels
        # Soft edges and the crumbs of a worn hairline lie just beside the mark.
        reach = 2 * max(1, round(self.size * _HAIRLINE / 3)) + 1
        near = cv2.dilate(own, np.ones((reach, reach), np.uint8))
        return np.where(near, self.gray[top:bottom, left:right], 255).astype(np.uint8)


def hull(marks: Iterable[InkMark]) -> InkMark:
    lefts, tops, rights, bottoms = zip(*(mark.box for mark in marks), strict=True)
    return InkMark(min(lefts), min(tops), max(rights), max(bottoms))


def blots(black: Gray) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each pixel's label, and for each label from 1 its left, top, width, height and area."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(black, connectivity=8)
    return np.asarray(labels, np.int32), np.asarray(stats[1:], np.int32)


def type_size(black: Gray) -> float:
    """The commonest height of a glyph, or 0 if there is none."""
    _, _, width, height, _ = blots(black)[1].T
    longer, shorter = np.maximum(width, height), np.minimum(width, height)
    likely = (height >= SMALLEST_TYPE) & (longer <= _MOST_OBLONG_GLYPH * shorter)
    heights = np.sort(height[likely & (height <= _LARGEST_TYPE * min(black.shape))])
    if not len(heights):
        return 0.0
    # Weighed by height, so that a swarm of specks doesn't outvote the type.
    weight = np.cumsum(heights)
    return float(heights[np.searchsorted(weight, weight[-1] / 2)])


def _marks(stats: NDArray[np.int32], least_area: float = 0) -> list[InkMark]:
    kept = np.flatnonzero(stats[:, 4] >= least_area)
    return [
        InkMark(left, top, left + width, top + height, label + 1, area)
        for label, (left, top, width, height, area) in zip(
            kept.tolist(), stats[kept].tolist(), strict=True
        )
    ]


def _long_runs(black: Gray, size: float, upright: bool) -> Gray:
    """The pixels of long rules, so that they can be parted from glyphs that they touch."""
    length = round(_LONG_RULE * size) | 1
    along = np.ones((length, 1) if upright else (1, length), np.uint8)
    across = np.ones((1, 3) if upright else (3, 1), np.uint8)
    runs = cv2.morphologyEx(black, cv2.MORPH_OPEN, along)
    return np.asarray(cv2.dilate(runs, across), np.uint8) & black


def sort_ink(gray: Gray, black: Gray, size: float) -> Ink:
    """`black` is 1 where `gray` has ink, and `size` is the height of its type."""
    down, across = _long_runs(black, size, True), _long_runs(black, size, False)
    labels, stats = blots(black & ~(down | across))
    ink = Ink(gray, labels, size, [], [], _marks(blots(down)[1]), _marks(blots(across)[1]))
    hairline = max(2, _HAIRLINE * size)
    for mark in _marks(stats, _CRUMB_AREA * size**2):
        if mark.area < _SPECK_AREA * size**2:
            ink.crumbs.append(mark)
        elif mark.height > _TALLEST_STROKE * size and mark.width <= 2 * hairline:
            ink.uprights.append(mark)
        elif mark.width > _LONGEST_DASH * size and mark.height <= _THICKEST_RULE * size:
            ink.levels.append(mark)
        elif (
            mark.width > _LONGEST_DASH * size and mark.area < _CORNER_INK * mark.width * mark.height
        ):
            continue  # where two ragged rules meet
        elif mark.height < _LOWEST_GLYPH * size or mark.width <= hairline:
            ink.bits.append(mark)
        elif mark.height <= _TALLEST_GLYPH * size:
            ink.glyphs.append(mark)
    _mend(ink, hairline)
    return ink


def _mend(ink: Ink, hairline: float) -> None:
    """Worn type falls into bits. Those that together have a glyph's size count as glyphs."""
    whole = set()
    for a, b in zip(*near_pairs(ink.bits, _WORN_GLYPH * ink.size), strict=True):
        one, other = ink.bits[a], ink.bits[b]
        both = hull([one, other])
        gap = max(both.width - one.width - other.width, both.height - one.height - other.height)
        if (
            gap <= hairline
            and both.width > 1.5 * hairline
            and _LOWEST_GLYPH * ink.size < both.height <= _TALLEST_STROKE * ink.size
            and both.width <= ink.size
            and one.area + other.area >= THINNEST_GLYPH * both.width * both.height
        ):
            whole |= {one, other}
    ink.glyphs += [bit for bit in ink.bits if bit in whole]
    ink.bits = [bit for bit in ink.bits if bit not in whole]


def near_pairs(
    marks: Sequence[InkMark], distance: float
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The indices of the marks whose centres are within `distance` of each other."""
    centres = np.array([(mark.x, mark.y) for mark in marks]).reshape(-1, 2)
    pairs = KDTree(centres).query_pairs(distance, output_type="ndarray")
    return pairs[:, 0], pairs[:, 1]


def phrases(glyphs: Sequence[InkMark], size: float, space: float) -> list[list[InkMark]]:
    """Runs of glyphs along a line, with no gap wider than `space` times their height."""
    if not glyphs:
        return []
    left, top, right, bottom = np.array([glyph.box for glyph in glyphs]).T
    height = bottom - top
    a, b = near_pairs(glyphs, _NEIGHBOURHOOD * size)
    lower = np.minimum(height[a], height[b])
    gap = np.maximum(left[a], left[b]) - np.minimum(right[a], right[b])
    shared = np.minimum(bottom[a], bottom[b]) - np.maximum(top[a], top[b])
    # A blot as tall as two lines would tie them together.
    alike = np.maximum(height[a], height[b]) <= 2 * np.maximum(lower, size)
    joined = alike & (shared >= _SHARED_HEIGHT * lower) & (gap <= space * np.maximum(lower, size))
    links = coo_array((np.ones(joined.sum()), (a[joined], b[joined])), shape=(len(glyphs),) * 2)
    count, numbers = connected_components(links, directed=False)
    found: list[list[InkMark]] = [[] for _ in range(count)]
    for glyph, number in zip(glyphs, numbers, strict=True):
        found[number].append(glyph)
    return found


def runs_of(flags: ArrayLike) -> list[tuple[int, int]]:
    """Where each run of true values starts, and where it stops."""
    edges = np.flatnonzero(np.diff(np.concatenate([[0], np.asarray(flags, int), [0]]))).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
