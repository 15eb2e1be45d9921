"""The lines and the columns into which a stretch of glyphs falls."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from bassette.scan.marks import Ink, InkMark, hull, runs_of

# Lengths are in heights of the type.
NARROWEST_COLUMN = 0.35  # a narrower one is a rule, in pieces that look like ones
_LINE_BLUR = 0.25
_CLOSEST_LINES = 0.95
_LETTER_SPACE = 0.35  # never parts columns, unless a rule is in it
_WORD_SPACE = 0.62  # nor does this
_WIDEST_INNER_SPACE = 1.1  # a wider one always does
_INNER_SHARE = 0.6  # between those, a space this much narrower than the gutters is within a number
_STRAY_SHARE = 0.12  # of the rows, which may have something in a gutter
_RULED_SHARE = 0.25  # of the body's height, along which a broken rule must show
_RULE_WAVER = 0.12
_OFF_THE_LINE = 0.62  # from the middle of a line: no glyph's stroke reaches so far


@dataclass
class TypeLine:
    y: float  # of its middle
    glyphs: list[InkMark]


@dataclass
class TypeColumn:
    left: float  # of the part that most of its entries fill
    right: float
    start: float = -np.inf  # of all that belongs to it: a rule, or the middle of a gutter
    stop: float = np.inf

    def of(self, marks: Sequence[InkMark]) -> list[InkMark]:
        return [mark for mark in marks if self.start <= mark.x < self.stop]


def lines_of(glyphs: Sequence[InkMark], size: float) -> list[TypeLine]:
    """From the top down. Lines are the crests of the ink, so they may touch."""
    if not glyphs:
        return []
    margin = round(2 * size)
    profile = np.zeros(hull(glyphs).bottom + 2 * margin)
    for glyph in glyphs:
        profile[glyph.top + margin : glyph.bottom + margin] += glyph.width
    blurred = gaussian_filter1d(profile, _LINE_BLUR * size)
    crests = find_peaks(blurred, distance=max(1, _CLOSEST_LINES * size))[0] - margin + 0.5
    lines = [TypeLine(float(crest), []) for crest in crests]
    for glyph in glyphs:
        lines[int(np.abs(crests - glyph.y).argmin())].glyphs.append(glyph)
    return [line for line in lines if line.glyphs]


def _cover(ink: Ink, lines: Sequence[TypeLine], size: float) -> NDArray[np.int_]:
    """At each x, how many of the lines have an entry there."""
    cover = np.zeros(ink.gray.shape[1], int)
    for line in lines:
        points = [bit for bit in ink.bits if abs(bit.y - line.y) < _OFF_THE_LINE * size]
        glyphs = sorted(line.glyphs, key=lambda glyph: glyph.left)
        filled = np.zeros(len(cover), bool)
        for glyph in glyphs:
            filled[glyph.left : glyph.right] = True
        for before, after in pairwise(glyphs):
            gap = after.left - before.right
            # A decimal point may have a figure's width to itself.
            if gap <= _LETTER_SPACE * size or (
                gap <= _WIDEST_INNER_SPACE * size
                and any(abs(point.x - before.right - gap / 2) < gap / 4 for point in points)
            ):
                filled[before.right : after.left] = True
        cover += filled
    return cover


def rules_down(ink: Ink, lines: Sequence[TypeLine], size: float) -> list[tuple[int, int]]:
    """The left and right of each rule, whole or broken, that runs down through `lines`."""
    top, bottom = lines[0].y - size, lines[-1].y + size
    middles = np.array([line.y for line in lines])
    slight = ink.bits + [
        glyph for line in lines for glyph in line.glyphs if glyph.width < NARROWEST_COLUMN * size
    ]
    pieces = ink.uprights + [
        bit
        for bit in slight
        if bit.height > 2 * bit.width
        and np.maximum(middles - bit.top, bit.bottom - middles).min() > _OFF_THE_LINE * size
    ]
    length = np.zeros(ink.gray.shape[1])
    waver = max(1, round(_RULE_WAVER * size))
    for piece in pieces:
        if piece.width < size:
            shown = max(0, min(bottom, piece.bottom) - max(top, piece.top))
            length[max(0, piece.left - waver) : piece.right + waver] += shown
    return runs_of(length >= _RULED_SHARE * (bottom - top))


def _parts_numbers(
    ink: Ink, lines: Sequence[TypeLine], before: TypeColumn, after: tuple[int, int], size: float
) -> bool:
    """Whether most rows have a decimal point on each side of a gap, as no one number does."""
    points = [bit for bit in ink.bits if max(bit.width, bit.height) < _LETTER_SPACE * size]
    for left, right in (before.left, before.right), after:
        heights = [point.y for point in points if left < point.x < right]
        pointed = sum(any(0 < y - line.y < _OFF_THE_LINE * size for y in heights) for line in lines)
        if pointed <= len(lines) / 2:
            return False
    return True


def columns_of(ink: Ink, lines: Sequence[TypeLine], size: float) -> list[TypeColumn]:
    """From the left. They are parted by rules, or by white that runs through nearly all `lines`."""
    cover = _cover(ink, lines, size)
    filled = cover > _STRAY_SHARE * len(lines)
    stout = [
        TypeLine(line.y, [glyph for glyph in line.glyphs if glyph.width >= NARROWEST_COLUMN * size])
        for line in lines
    ]
    written = _cover(ink, stout, size) > len(lines) / 2
    rules = []
    for left, right in rules_down(ink, lines, size):
        if not written[(left + right) // 2]:
            rules.append((left + right) // 2)
            filled[left:right] &= written[left:right]
    runs = runs_of(filled)
    # A column with few entries stands clear of the others.
    runs += [
        (left, right)
        for left, right in runs_of(cover > 0)
        if not filled[max(0, round(left - size)) : round(right + size)].any()
        and not any(left - 1 <= x <= right for x in rules)
    ]
    runs.sort()
    if not runs:
        return []
    gaps = [(before[1], after[0]) for before, after in pairwise(runs)]
    ruled = [[x for x in rules if left <= x < right] for left, right in gaps]
    gutters = [
        np.inf if within else right - left
        for (left, right), within in zip(gaps, ruled, strict=True)
        if within or right - left > _WORD_SPACE * size
    ]
    usual = sorted(gutters)[len(gutters) * 2 // 3] if gutters else 0
    inner = np.clip(_INNER_SHARE * usual, _WORD_SPACE * size, _WIDEST_INNER_SPACE * size)
    columns = [TypeColumn(*runs[0])]
    for (left, right), within, run in zip(gaps, ruled, runs[1:], strict=True):
        if (
            not within
            and right - left <= inner
            and not _parts_numbers(ink, lines, columns[-1], run, size)
        ):
            columns[-1].right = run[1]
            continue
        emptiest = runs_of(cover[left:right] == cover[left:right].min())
        middle = left + sum(max(emptiest, key=lambda white: white[1] - white[0])) / 2
        columns[-1].stop = min(within, default=middle)
        columns.append(TypeColumn(*run, start=max(within, default=middle)))
    return columns
