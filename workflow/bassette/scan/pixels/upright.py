"""Makes a page ready: clean paper, type of one size, and lines that run level."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from bassette.scan.glyphs import Area, Glyph, Numbers
from bassette.scan.layout.words import words_of
from bassette.scan.pixels.bend import Bend, bend_of, skew_of
from bassette.scan.pixels.crops import Crops
from bassette.scan.pixels.recogniser import FULL_INK, Ink, recognise
from bassette.scan.pixels.spotter import PRESENT, Spotted, spot
from bassette.scan.signs import SIGNS, TURNED
from bassette.table.places import Box

Gray = NDArray[np.uint8]  # an image, with dark ink on light paper

SIZE = 24  # pixels, of a tall figure on the upright page
_SMALLEST_TYPE = 5  # pixels
_MOST_PIXELS = 16e6
_MOST_SPOTTED = 30e6  # pixels of the upright page
_PAPER_SAMPLES = 400  # along the longer side
_PAPER_WINDOW = 15  # samples: wider than any stroke of type
_DARKEST_PAPER = 0.45  # of the page's lightest: what is darker lies about the book
_MOST_OBLONG_GLYPH = 3
_FEWEST_GLYPHS = 6
_LARGER = 1, 1.7, 2.9
_WORDS_TRIED, _TELLING_WORD = 10, 5  # the second is in glyphs
_FAR_OFF = 0.35  # in the logarithm of the size, from which the type is spotted again
_SAMPLE = 14  # sizes of the type, to each side of the place where the page's turn is tried


@dataclass(frozen=True)
class UprightPage:
    ink: Ink
    size: float
    turn: float  # degrees clockwise
    to_page: Numbers  # 3 by 3
    bend: Bend | None  # comes before `to_page`
    shape: tuple[int, ...]  # of the page as it was given

    def points_on_page(self, x: Numbers, y: Numbers) -> NDArray[np.int_]:
        """Their xs and ys on the page as it was given."""
        if self.bend:
            x, y = self.bend(x, y)
        return np.round(self.to_page[:2] @ [x, y, np.ones(len(x))]).astype(int)

    def on_page(self, area: Area) -> Box:
        left, top, right, bottom = area.edges
        xs, ys = self.points_on_page(np.array([left, right] * 2), np.repeat([top, bottom], 2))
        xs, ys = xs.clip(0, self.shape[1]), ys.clip(0, self.shape[0])
        return int(xs.min()), int(ys.min()), int(xs.max()), int(ys.max())


def _ink_of(image: Gray) -> Ink:
    """By how much each pixel is darker than the paper about it, so that stains and shadows go."""
    height, width = image.shape
    step = max(2, max(height, width) // _PAPER_SAMPLES)
    coarse = max(1, width // step), max(1, height // step)
    small = cv2.resize(image, coarse, interpolation=cv2.INTER_AREA)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((_PAPER_WINDOW,) * 2, np.uint8))
    least = max(1.0, _DARKEST_PAPER * float(paper.max()))
    paper = cv2.resize(paper, (width, height), interpolation=cv2.INTER_LINEAR)
    darker = cv2.subtract(paper, image)
    ink = np.asarray(cv2.divide(darker, np.maximum(paper, np.uint8(least)), scale=255), np.uint8)
    level, _ = cv2.threshold(ink, 0, 1, cv2.THRESH_OTSU)
    sample = ink[::2, ::2]
    if not (sample > level).any():
        return np.zeros_like(image)
    return _stretched(ink, np.median(sample), np.percentile(sample[sample > level], 75))


def _stretched(ink: Ink, paper: float, dark: float) -> Ink:
    shades = (np.arange(256) - paper) * FULL_INK / max(1, dark - paper)
    return np.asarray(cv2.LUT(ink, shades.clip(0, 255).astype(np.uint8)), np.uint8)


def _rough_size(ink: Ink) -> float:
    """The commonest height of a blot that may be a glyph, or 0 if there is none."""
    black = (cv2.blur(ink, (2, 2)) > FULL_INK / 2).astype(np.uint8)
    _, _, width, height, _ = cv2.connectedComponentsWithStats(black)[2][1:].T
    longer, shorter = np.maximum(width, height), np.minimum(width, height)
    likely = (longer >= _SMALLEST_TYPE) & (longer <= _MOST_OBLONG_GLYPH * shorter)
    lengths = np.sort(longer[likely & (longer <= min(ink.shape) / 4)])
    if len(lengths) < _FEWEST_GLYPHS:
        return 0.0
    # Weighed by length, so that a swarm of specks doesn't outvote the type.
    weight = np.cumsum(lengths)
    return float(lengths[np.searchsorted(weight, weight[-1] / 2)])


def _scaled(image: Ink, factor: float) -> tuple[Ink, Numbers]:
    """With the way back to `image`."""
    height, width = image.shape
    size = max(1, round(width * factor)), max(1, round(height * factor))
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    scaled = np.asarray(cv2.resize(image, size, interpolation=method), np.uint8)
    return scaled, np.diag([width / size[0], height / size[1], 1])


def _turned(ink: Ink, degrees: float) -> tuple[Ink, Numbers]:
    """Clockwise, with the way back to `ink`."""
    height, width = ink.shape
    cos, sin = np.round([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], 12)
    forth = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    corners = forth[:2, :2] @ [[0, width, 0, width], [0, 0, height, height]]
    forth[:2, 2] = -corners.min(axis=1)
    if degrees % 90 == 0:
        return np.ascontiguousarray(np.rot90(ink, -round(degrees / 90))), np.linalg.inv(forth)
    size = np.ceil(np.ptp(corners, axis=1)).astype(int).tolist()
    # OpenCV counts from the centres of pixels, and boxes from their corners.
    centred = forth[:2].copy()
    centred[:, 2] += forth[:2, :2] @ [0.5, 0.5] - 0.5
    turned = cv2.warpAffine(ink, centred, size, flags=cv2.INTER_CUBIC)
    return np.asarray(turned, np.uint8), np.linalg.inv(forth)


def _solid(ink: Ink, size: float) -> list[Spotted]:
    size = max(size, SIZE * (ink.size / _MOST_SPOTTED) ** 0.5)
    return [g for g in spot(ink, size).glimpsed if g.presence >= PRESENT and not g.is_mark]


def _clarity(glyphs: Sequence[Spotted]) -> float:
    """How much type is seen beyond doubt. Any stroke may pass for a 1."""
    return sum(g.certainty**4 * g.size for g in glyphs if g.sign != "1")


def _figures_among(glyphs: Sequence[Glyph]) -> Sequence[Glyph]:
    """Or all of them, if there are hardly any."""
    figures = [glyph for glyph in glyphs if glyph.is_figure]
    return figures if len(figures) >= _FEWEST_GLYPHS else glyphs


def _size_of(glyphs: Sequence[Glyph]) -> float:
    return float(np.median([glyph.size for glyph in _figures_among(glyphs)]))


def _quarter_turn(ink: Ink, glyphs: Sequence[Glyph]) -> int:
    """Which of 0, 90, 180 and 270 degrees stands most of the type upright."""
    size = _size_of(glyphs)
    # Upright letters may be only the running head of a table that lies on its side.
    telling = [glyph for glyph in glyphs if glyph.is_figure or glyph.is_turned] or glyphs
    centres = np.array([(glyph.y, glyph.x) for glyph in telling])
    middle = centres[abs(centres - np.median(centres, axis=0)).sum(axis=1).argmin()]
    rows, columns = (
        slice(max(0, round(at - _SAMPLE * size)), round(at + _SAMPLE * size)) for at in middle
    )
    sample = ink[rows, columns]

    return max((0, 90, 180, 270), key=lambda turn: _legibility(_turned(sample, turn)[0], size))


def _legibility(ink: Ink, size: float) -> float:
    """About how many glyphs both readers are sure of. Either alone may read 1986 upside down."""
    spotting = spot(ink, size)
    words = [word for word in words_of(spotting.type) if word.solid]
    tried = sorted(words, key=lambda word: abs(len(word.solid) - _TELLING_WORD))[:_WORDS_TRIED]
    crops = Crops(ink, spotting)
    seen = recognise([crops.line(word) for word in tried])
    shares = [
        one.certainty * (sum(s.isascii() and s.isalnum() for s in one.text) == len(word.solid))
        for word, one in zip(tried, seen, strict=True)
    ]
    upright = sum(float(g.chances[: SIGNS.index(TURNED)].max()) for g in spotting.glimpsed)
    return upright * (1 + sum(shares))


def _darkness(ink: Ink, glyphs: Sequence[Glyph]) -> float:
    boxes = np.array([glyph.edges for glyph in _figures_among(glyphs)]).clip(0).astype(int)
    darkest = [ink[top:bottom, left:right].max(initial=0) for left, top, right, bottom in boxes]
    return float(np.median(darkest))


def _moved(glyph: Glyph, matrix: Numbers) -> Glyph:
    x, line, _ = matrix @ (glyph.x, glyph.line, 1)
    return replace(glyph, left=x - 1, right=x + 1, top=line - 1, bottom=line + 1, line=line)


def stand_upright(image: Gray, region: Box | None, rotation: float | None) -> UprightPage | None:
    """None if there is no type on it. Any skew that `rotation` leaves is taken out too."""
    shape, to_page = image.shape, np.eye(3)
    if region:
        left, top, right, bottom = (max(0, edge) for edge in region)
        image, to_page[:2, 2] = image[top:bottom, left:right], (left, top)
    if min(image.shape) < _SMALLEST_TYPE:
        return None
    image, back = _scaled(image, min(1, (_MOST_PIXELS / image.size) ** 0.5))
    ink = _ink_of(image)
    size = _rough_size(ink)
    if not size:
        return None
    turn = rotation or 0
    # Worn type falls into pieces, and so seems smaller than it is.
    tried = {size * times: _solid(_turned(ink, turn)[0], size * times) for times in _LARGER}
    size, glyphs = max(tried.items(), key=lambda one: _clarity(one[1]))
    if len(glyphs) < _FEWEST_GLYPHS:
        return None
    if rotation is None:
        turn = _quarter_turn(ink, glyphs)
    roughly, turned_back = _turned(ink, turn)
    if (turn and rotation is None) or abs(np.log(_size_of(glyphs) / size)) > _FAR_OFF:
        glyphs = _solid(roughly, _size_of(glyphs))
    glyphs = [glyph for glyph in glyphs if not glyph.is_turned]
    if len(glyphs) < _FEWEST_GLYPHS:
        return None
    size = _size_of(glyphs)
    turn += skew_of(glyphs, size)
    factor = min(SIZE / size, (_MOST_SPOTTED / ink.size) ** 0.5)
    ink, unscaled = _scaled(_stretched(ink, 0, _darkness(roughly, glyphs)), factor)
    ink, unturned = _turned(ink, turn)
    forth = np.linalg.inv(unscaled @ unturned) @ turned_back
    if bend := bend_of([_moved(glyph, forth) for glyph in glyphs], size * factor):
        ink = bend.flattened(ink)
    return UprightPage(ink, size * factor, turn, to_page @ back @ unscaled @ unturned, bend, shape)
