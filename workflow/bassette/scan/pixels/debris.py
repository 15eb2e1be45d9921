"""What is spotted on a page and is not its type: the pieces of worn rules, and the facing page."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from bassette.scan.glyphs import Area, Glyph, Rules, Type, hull
from bassette.scan.layout.words import SURELY_THERE, is_sure, words_of
from bassette.scan.pixels.spotter import PRESENT, Spotted, Spotting
from bassette.scan.pixels.upright import Gray, UprightPage
from bassette.scan.signs import SIGNS, TURNED

# Lengths are in sizes of the type.
_TRACK_WIDTH, _TRACK_LENGTH = 0.2, 10  # to each side of a piece, where the rest of its rule is
_TRACK_SHOWN = 0.05  # the share of that length
_THICKEST_PIECE = 0.55
_MARGINS = 3  # at least, between two pages' type
_FACING_SHARE = 0.4  # of the width of all the type, at most
_FOLD_SHADE = 0.85  # of the paper's beside it


def _shown(rules: Rules, at: float, along: float, size: float) -> float:
    """The share of a track along which a rule shows."""
    width, length = _TRACK_WIDTH * size, _TRACK_LENGTH * size
    return rules.share((at - width, at + width), along - length, along + length)


def _is_stroke(glyph: Glyph) -> bool:
    is_a_figure = glyph.is_figure and glyph.sign != "1" and glyph.certainty >= SURELY_THERE
    return not is_a_figure and glyph.width < _THICKEST_PIECE * glyph.size


def faint_glyphs(spotting: Spotting, printed: Type) -> list[Spotted]:
    """Those that were only glimpsed, but for the strokes in a rule's track."""
    return [
        glyph
        for glyph in spotting.glimpsed
        if glyph.presence < PRESENT
        and not (
            _is_stroke(glyph) and _shown(printed.down, glyph.x, glyph.y, glyph.size) >= _TRACK_SHOWN
        )
    ]


def with_strays_upright(spotting: Spotting) -> Spotting:
    """Text on its side comes in words. One such glyph alone is a worn one that stands upright."""
    turned = [glyph for glyph in spotting.glimpsed if glyph.is_turned and glyph.presence >= PRESENT]
    near = KDTree(np.array([(glyph.x, glyph.y) for glyph in turned]).reshape(-1, 2))
    upright = {
        glyph: replace(
            glyph, sign=SIGNS[glyph.chances[: SIGNS.index(TURNED)].argmax()], certainty=0
        )
        for glyph in turned
        if len(near.query_ball_point((glyph.x, glyph.y), _MARGINS * glyph.size)) < 3
    }
    return spotting.with_changes(upright)


def with_rules_mended(printed: Type) -> Type:
    """A stroke or a dot in the track of a rule is a piece of it, unless figures stand there too."""
    words = words_of(printed)
    solid = [glyph for word in words for glyph in word.solid]
    ends = [
        glyph
        for word in words
        for glyph in word.glyphs
        if glyph in (word.glyphs[0], word.glyphs[-1]) or not is_sure(word)
    ]
    strokes = set(filter(_is_stroke, ends))
    xs, ys, heights = np.array([(g.x, g.y, g.height) for g in solid]).reshape(-1, 3).T
    is_stout = np.array(
        [g.is_figure and g.certainty >= SURELY_THERE and g not in strokes for g in solid], bool
    )

    def is_piece(glyph: Glyph) -> bool:
        length = _TRACK_LENGTH * glyph.size
        shown = _shown(printed.down, glyph.x, glyph.y, glyph.size)
        there = (abs(ys - glyph.y) < length) & (abs(xs - glyph.x) < _TRACK_WIDTH * glyph.size)
        # A column of sure 1s outweighs the few of them that were taken for a rule.
        least = heights[there].sum() / (2 * length) / 2 if glyph.certainty >= SURELY_THERE else 0
        return shown >= max(_TRACK_SHOWN, least) and is_stout[there].sum() < 2

    down = [glyph for glyph in ends if glyph in strokes and is_piece(glyph)]
    across = [
        glyph
        for word in words
        if not is_sure(word)
        for glyph in word.glyphs
        if glyph.height < glyph.size * (_THICKEST_PIECE if glyph in word.solid else 1)
        and _shown(printed.across, glyph.y, glyph.x, glyph.size) >= _TRACK_SHOWN
    ]
    pieces = {*down, *across}
    return Type(
        [glyph for glyph in printed.glyphs if glyph not in pieces],
        printed.down.with_pieces((g.x, g.top, g.bottom) for g in down),
        printed.across.with_pieces((g.y, g.left, g.right) for g in across),
    )


def _has_a_fold(image: Gray, page: UprightPage, gap: Area) -> bool:
    """Whether a line or a shadow runs down the `gap`, and on beyond the type as no rule does."""
    beyond, xs = _MARGINS * page.size, np.arange(gap.left, gap.right, page.size / 8)

    def is_dark(top: float, bottom: float) -> bool | None:
        """None if that is off the picture."""
        x, y = page.points_on_page(*map(np.ravel, np.meshgrid(xs, np.linspace(top, bottom, 12))))
        if not ((x >= 0) & (x < image.shape[1]) & (y >= 0) & (y < image.shape[0])).all():
            return None
        shades = image[y, x].reshape(-1, len(xs))
        return bool(np.median(shades.min(axis=1) / np.median(shades, axis=1).clip(1)) < _FOLD_SHADE)

    ends = is_dark(gap.top - beyond, gap.top), is_dark(gap.bottom, gap.bottom + beyond)
    return bool(is_dark(gap.top, gap.bottom)) and any(ends)


def facing_pages(image: Gray, page: UprightPage, printed: Type) -> list[Area]:
    """The strips of type that a fold parts from the page, and the picture's edge cuts short."""
    words = sorted((w for w in words_of(printed) if len(w.solid) > 2), key=lambda word: word.left)
    if not words:
        return []
    whole, margins = hull(words), _MARGINS * page.size
    strips, reached = [], words[0].right
    for k, word in enumerate(words):
        if word.left - reached > margins:
            strip, kept = sorted((hull(words[:k]), hull(words[k:])), key=lambda side: side.width)
            gap = Area(reached + page.size / 2, kept.top, word.left - page.size / 2, kept.bottom)
            edge = strip.left - margins if strip.x < kept.x else strip.right + margins
            x, y = page.points_on_page(np.array([edge]), np.array([strip.y]))
            is_cut = not (0 <= x[0] < image.shape[1] and 0 <= y[0] < image.shape[0])
            if (
                strip.width < _FACING_SHARE * whole.width
                and is_cut
                and _has_a_fold(image, page, gap)
            ):
                strips.append(
                    hull([strip.grown(margins, margins), replace(gap, left=gap.x, right=gap.x)])
                )
        reached = max(reached, word.right)
    return strips
