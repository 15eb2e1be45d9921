"""The page's own type as a third reader.

Both of the others may take a 4 that has lost its hairline for a 1. It is still more like the page's
other 4s than like its 1s.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from bassette.scan.layout.words import SURELY_THERE, Word
from bassette.scan.pixels.recogniser import FULL_INK, Ink
from bassette.scan.pixels.spotter import Spotted, spotted
from bassette.scan.signs import FIGURES, SIGNS

Picture = NDArray[np.float32]

_FEWEST_PRINTS = 5  # of a figure, to average
_SAME_SIZE = 0.15  # by which a glyph's type may differ from the usual
_SHAPE = 12, 22  # pixels across and down, of the picture of a figure, at
_SIZE = 12  # pixels of type
_PLAY = 2  # such pixels, by which a figure may be off its place
_BLUR = 0.6
_ODD = 5  # times the usual misfit, for a print that is like no figure
_LEAST_WOBBLE = 0.025  # of the type's size
_LEAST_MISFIT = 0.04  # of a figure's ink
# The logarithm of the odds that the usual misfit gives against a figure, and that any may give.
_WEIGHT, _MOST_ODDS = 3, 5.5


def _picture(ink: Ink, glyph: Spotted, line: float, size: float) -> Picture:
    """With room to shift it."""
    width, height = (side + 2 * _PLAY for side in _SHAPE)
    scale = size / _SIZE
    cut = cv2.getRectSubPix(ink, (round(width * scale), round(height * scale)), (glyph.x, line))
    small = cv2.resize(cut, (width, height), interpolation=cv2.INTER_AREA).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(small / FULL_INK, (0, 0), _BLUR), np.float32)


def with_fellows_heeded(ink: Ink, numbers: Sequence[Word]) -> dict[Spotted, Spotted]:
    """For each figure in the usual type, one whose chances reflect the figure that it is most like."""
    placed = {
        glyph: word.line
        for word in numbers
        for glyph in spotted(word.glyphs)
        if glyph.is_figure and not glyph.level
    }
    size = float(np.median([word.size for word in numbers])) if placed else 1
    sizes = {glyph: word.size for word in numbers for glyph in word.glyphs}
    pictures = {
        glyph: _picture(ink, glyph, line, size)
        for glyph, line in placed.items()
        if abs(sizes[glyph] / size - 1) <= _SAME_SIZE
    }
    prints: dict[str, list[Picture]] = defaultdict(list)
    for glyph, picture in pictures.items():
        if glyph.certainty >= SURELY_THERE:
            prints[glyph.sign].append(picture[_PLAY:-_PLAY, _PLAY:-_PLAY])
    # The neighbours differ from print to print, so the median has few of them.
    sorts = {f: np.median(own, axis=0) for f, own in prints.items() if len(own) >= _FEWEST_PRINTS}
    if len(sorts) < 2:
        return {}
    misfits = {
        glyph: {
            f: cv2.matchTemplate(picture, sort, cv2.TM_SQDIFF).min() for f, sort in sorts.items()
        }
        for glyph, picture in pictures.items()
        if glyph.sign in sorts
    }
    # The more the prints of one figure differ, the less it says that one is unlike its fellows.
    usual = np.median([own[glyph.sign] for glyph, own in misfits.items()])
    usual += _LEAST_MISFIT * np.mean([(sort**2).sum() for sort in sorts.values()])
    # Old-style figures stand at three heights, and a worn one keeps its own.
    extents = {g: np.array([g.top - placed[g], g.bottom - placed[g]]) / size for g in misfits}
    usual_extents = {
        f: np.median([extents[g] for g in misfits if g.sign == f], axis=0) for f in sorts
    }
    wobble = np.median([abs(extents[g] - usual_extents[g.sign]) for g in misfits]) + _LEAST_WOBBLE
    heeded = {}
    for glyph, own in misfits.items():
        costs = {
            figure: _WEIGHT * misfit / usual
            + abs(extents[glyph] - usual_extents[figure]).sum() / wobble
            for figure, misfit in own.items()
        }
        chances = glyph.chances.copy()
        for figure, cost in costs.items():
            odds = np.clip(costs[glyph.sign] - cost, -_MOST_ODDS, _MOST_ODDS)
            chances[SIGNS.index(figure)] *= np.exp(odds)
        figures = slice(0, len(FIGURES))
        chances[figures] *= glyph.chances[figures].sum() / chances[figures].sum()
        heeded[glyph] = replace(glyph, chances=chances, is_odd=min(own.values()) > _ODD * usual)
    return heeded
