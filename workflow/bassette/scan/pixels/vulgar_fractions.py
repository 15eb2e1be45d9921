"""Stacked and slanted fractions. Their terms are surer as a pair than either is alone.

Two close rows of figures look much like one, so a term must be smaller than the page's figures.
"""

from collections import defaultdict
from dataclasses import replace
from statistics import median

import numpy as np
from scipy.spatial import KDTree

from bassette.scan.glyphs import Level, hull
from bassette.scan.layout.words import SURELY_THERE
from bassette.scan.pixels.spotter import PRESENT, Spotted, Spotting

_POSSIBLE = 0.08  # the least chance of a level, for a figure to be tried at it
_SMALLER = 0.9  # of that figure's usual height, at most
# Lengths are in sizes of the type.
_DROP = 0.4, 1.0  # from a numerator to its denominator
_ALONG = -0.5, 1.3  # likewise
_BESIDE = 1.0  # at most, from a term's figure to the next
_SAME_HEIGHT = 0.2


def _at(glyph: Spotted, level: Level, line: float, size: float) -> Spotted:
    return replace(glyph, line=line, size=size, level=level, levels=np.eye(len(Level))[level])


def _term(first: Spotted, near: list[Spotted], level: Level, size: float) -> list[Spotted]:
    """With the small figures that stand level with it."""
    term = [first]
    for glyph in sorted(near, key=lambda glyph: abs(glyph.x - first.x)):
        is_next = 0 < min(abs(glyph.x - other.x) for other in term) < _BESIDE * size
        is_level = abs(glyph.y - first.y) < _SAME_HEIGHT * size
        if is_next and is_level and glyph.levels[level] >= _POSSIBLE:
            term.append(glyph)
    return term


def _pairs(
    figures: list[Spotted], heights: dict[Spotted, float], size: float
) -> list[tuple[Spotted, Spotted]]:
    """A numerator and a denominator, the likeliest first. `heights` are shares of the usual."""
    chances = {}
    near = KDTree(np.array([(glyph.x, glyph.y) for glyph in figures]).reshape(-1, 2))
    for pair in sorted(near.query_pairs(2 * size)):
        above, below = sorted((figures[k] for k in pair), key=lambda glyph: glyph.y)
        raised, lowered = above.levels[Level.RAISED], below.levels[Level.LOWERED]
        if (
            _DROP[0] < (below.y - above.y) / size < _DROP[1]
            and _ALONG[0] < (below.x - above.x) / size < _ALONG[1]
            and min(raised, lowered) >= _POSSIBLE
            and min(heights[above], heights[below]) < _SMALLER
        ):
            chances[above, below] = raised * lowered * above.presence * below.presence
    return sorted(chances, key=lambda pair: -chances[pair])


def with_fractions_paired(spotting: Spotting) -> Spotting:
    """Each term is given its level and its fraction's line, and the stroke between them goes."""
    figures = [g for g in spotting.glimpsed if g.is_figure and g.presence >= PRESENT / 2]
    plain = [g for g in figures if g.presence * g.levels[Level.ON_THE_LINE] >= SURELY_THERE]
    if not plain:
        return spotting
    size, usual = median(glyph.size for glyph in plain), defaultdict(list)
    for glyph in plain:
        usual[glyph.sign].append(glyph.height)
    typical = {sign: median(own) for sign, own in usual.items()}
    doubtful = [glyph for glyph in figures if glyph.levels[1:].max() >= _POSSIBLE]
    heights = {glyph: glyph.height / typical.get(glyph.sign, size) for glyph in doubtful}

    changed: dict[Spotted, Spotted | None] = {}
    for above, below in _pairs(doubtful, heights, size):
        if above in changed or below in changed:
            continue
        free = [glyph for glyph in doubtful if glyph not in changed]
        terms = {
            Level.RAISED: _term(above, free, Level.RAISED, size),
            Level.LOWERED: _term(below, free, Level.LOWERED, size),
        }
        inside = hull(glyph for term in terms.values() for glyph in term)
        changed |= {g: None for g in spotting.glimpsed if inside.holds(g) and g not in changed}
        for level, term in terms.items():
            for glyph in term:
                present = replace(glyph, presence=max(glyph.presence, PRESENT))
                changed[glyph] = _at(present, level, (above.y + below.y) / 2, size)
    for glyph in doubtful:
        if glyph not in changed and heights[glyph] >= _SMALLER:
            changed[glyph] = _at(
                glyph, Level.ON_THE_LINE, glyph.y if glyph.level else glyph.line, size
            )
    return spotting.with_changes(changed)
