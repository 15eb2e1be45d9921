"""The picture of some glyphs on a page, without the rules or the neighbours about them."""

from collections.abc import Sequence
from itertools import groupby

import cv2
import numpy as np

from bassette.scan.glyphs import Area, Glyph, hull
from bassette.scan.layout.words import Word, word_of
from bassette.scan.pixels.recogniser import Ink
from bassette.scan.pixels.spotter import Spotting

# Lengths are in sizes of the type.
_EDGE = 0.08  # beyond a glyph's box, where its ink may yet be
_HALF_HEIGHT = 0.9  # of a line's picture
_MARGIN = 0.45  # beside it


def window(area: Area, origin: tuple[int, int] = (0, 0)) -> tuple[slice, slice]:
    """Its rows and columns, in an image whose corner is at the y and x of `origin`."""
    top, bottom = (max(0, round(y) - origin[0]) for y in (area.top, area.bottom))
    left, right = (max(0, round(x) - origin[1]) for x in (area.left, area.right))
    return slice(top, bottom), slice(left, right)


def _inked(glyph: Glyph) -> Area:
    return glyph.grown(_EDGE * glyph.size, _EDGE * glyph.size)


class Crops:
    def __init__(self, ink: Ink, spotting: Spotting) -> None:
        self.ink = ink
        rules = cv2.dilate(spotting.ruled, np.ones((3, 3), np.uint8))
        known = cv2.resize(rules, ink.shape[::-1], interpolation=cv2.INTER_NEAREST)
        for glyph in spotting.type.glyphs:
            known[window(_inked(glyph))] = 1
        self.unknown = np.where(known, 0, ink).astype(np.uint8)  # neither a glyph nor a rule

    def of(self, glyphs: Sequence[Glyph], area: Area) -> Ink:
        """The `area`, with these glyphs and whatever else in their line the spotter passed over."""
        rows, columns = window(area)
        picture = np.zeros((rows.stop - rows.start, columns.stop - columns.start), np.uint8)
        origin = rows.start, columns.start
        own = hull(glyphs)
        parts = [(self.unknown, Area(area.left, own.top, area.right, own.bottom))]
        for source, part in parts + [(self.ink, _inked(glyph)) for glyph in glyphs]:
            shown = source[rows, columns]
            within = window(part, origin)
            picture[: len(shown), : shown.shape[1]][within] = shown[within]
        return picture

    def line(self, word: Word) -> Ink:
        size = word.size
        reach = max(_HALF_HEIGHT * size, word.line - word.top, word.bottom - word.line)
        area = Area(word.left, word.line, word.right, word.line).grown(_MARGIN * size, reach)
        if word.letters == len(word.glyphs) == 1:  # with no word to give its scale
            area = word.grown(_MARGIN * size, _MARGIN * word.height)
        return self.of(word.glyphs, area)

    def levelled(self, glyphs: Sequence[Glyph], size: float) -> Ink:
        """With the terms of a fraction enlarged and set in the line, as the recogniser can read them."""
        parts = []
        height = round(2 * _HALF_HEIGHT * size)
        for level, group in groupby(glyphs, key=lambda glyph: glyph.level):
            word = word_of(list(group))
            if level:
                down = word.height * (_HALF_HEIGHT - 0.5)
                part = self.of(word.glyphs, word.grown(_EDGE * size, down))
            else:
                part = self.of(
                    word.glyphs,
                    Area(word.left, word.line, word.right, word.line).grown(
                        _EDGE * size, height / 2
                    ),
                )
            width = max(1, round(part.shape[1] * height / len(part)))
            parts.append(cv2.resize(part, (width, height), interpolation=cv2.INTER_CUBIC))
        margin = round(_MARGIN * size)
        return np.pad(np.hstack(parts), ((0, 0), (margin, margin)))

    def turned(self, block: Word, clockwise: bool) -> list[Ink]:
        """The lines of a heading that is set on its side, from its first."""
        lines: list[list[Glyph]] = []
        for glyph in block.glyphs:
            if lines and glyph.x - lines[-1][len(lines[-1]) // 2].x < _HALF_HEIGHT * glyph.size:
                lines[-1].append(glyph)
            else:
                lines.append([glyph])
        areas = [hull(line).grown(_EDGE * block.size, _HALF_HEIGHT * block.size) for line in lines]
        margin = round(_MARGIN * block.size / 2)
        pictures = [np.rot90(self.ink[window(area)], -1 if clockwise else 1) for area in areas]
        padded = [np.pad(picture, ((margin, margin), (0, 0))) for picture in pictures]
        return padded if clockwise else padded[::-1]
