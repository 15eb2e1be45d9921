"""Stacked and slanted fractions. Their terms are surer as a pair than either is alone."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from bassette.scan.glyphs import Level, hull
from bassette.scan.pixels.spotter import PRESENT, Spotted, Spotting

_POSSIBLE = 0.08  # the least chance of a level, for a figure to be tried at it
# Lengths are in sizes of the type.
_DROP = 0.4, 1.0  # from a numerator to its denominator
_BESIDE = 1.0  # at most, from a term's figure to the next
_SAME_HEIGHT = 0.2


def _term(first: Spotted, near: list[Spotted], level: Level) -> list[Spotted]:
    """With the small figures that stand level with it."""
    term = [first]
    for glyph in sorted(near, key=lambda glyph: abs(glyph.x - first.x)):
        is_next = 0 < min(abs(glyph.x - other.x) for other in term) < _BESIDE * first.size
        is_level = abs(glyph.y - first.y) < _SAME_HEIGHT * first.size
        if is_next and is_level and glyph.levels[level] >= _POSSIBLE:
            term.append(glyph)
    return term


def with_fractions_paired(spotting: Spotting, size: float) -> Spotting:
    """Each term is given its level and its fraction's line, and the stroke between them goes."""
    small = [
        glyph
        for glyph in spotting.glimpsed
        if glyph.is_figure and glyph.presence >= PRESENT / 2 and glyph.levels[1:].max() >= _POSSIBLE
    ]
    near = KDTree(np.array([(glyph.x, glyph.y) for glyph in small]).reshape(-1, 2))
    pairs = [
        (
            above.levels[Level.RAISED]
            * below.levels[Level.LOWERED]
            * above.presence
            * below.presence,
            above,
            below,
        )
        for a, b in sorted(near.query_pairs(1.5 * size))
        for above, below in [sorted((small[a], small[b]), key=lambda glyph: glyph.y)]
        if _DROP[0] < (below.y - above.y) / size < _DROP[1]
        and -_BESIDE / 2 < (below.x - above.x) / size < 1.3 * _BESIDE
        and min(above.levels[Level.RAISED], below.levels[Level.LOWERED]) >= _POSSIBLE
    ]
    changed: dict[Spotted, Spotted | None] = {}
    for _, above, below in sorted(pairs, key=lambda pair: -pair[0]):
        if above in changed or below in changed:
            continue
        free = [glyph for glyph in small if glyph not in changed]
        terms = {
            Level.RAISED: _term(above, free, Level.RAISED),
            Level.LOWERED: _term(below, free, Level.LOWERED),
        }
        inside = hull(glyph for term in terms.values() for glyph in term)
        changed |= {g: None for g in spotting.glimpsed if inside.holds(g) and g not in changed}
        for level, term in terms.items():
            for glyph in term:
                changed[glyph] = replace(
                    glyph,
                    line=(above.y + below.y) / 2,
                    size=size,
                    level=level,
                    levels=np.eye(len(Level))[level],
                    presence=max(glyph.presence, PRESENT),
                )
    glimpsed = [new for glyph in spotting.glimpsed if (new := changed.get(glyph, glyph))]
    present = replace(spotting.type, glyphs=[g for g in glimpsed if g.presence >= PRESENT])
    return replace(spotting, type=present, glimpsed=glimpsed)
