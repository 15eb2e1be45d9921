"""Makes a page ready: white paper, a workable size, and lines of type that run level.

That takes out its skew, its curl towards the binding, and the taper of a photograph taken aslant.
"""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from bassette.scan.engine import Gray
from bassette.scan.layout.figures_or_words import read_quickly
from bassette.scan.marks import (
    SMALLEST_TYPE,
    Ink,
    InkMark,
    hull,
    near_pairs,
    phrases,
    sort_ink,
    type_size,
)
from bassette.table.places import Box

Numbers = NDArray[np.float64]

_POWERS = list(product(range(1, 5), range(2)))  # of x and of y, in the sag of a line
_FEWEST_GLYPHS_FOR_A_BEND = 100
_LIKE_HEIGHT = 0.12  # by which two glyphs may differ, and be taken to stand level
_REFITS = 8
_STIFFNESS = 0.01
_MOST_LEAN = 0.04  # of the page's height
_LEAN_STEPS = 6  # to each side, in each round of the search
_CLEAR_GAIN = 1.08  # in sharpness: less isn't worth blurring the print for
_MAP_STEP = 8  # pixels
# Lengths are in heights of the type.
_BLUR = 0.15
_PAIR_REACH = 9
_PAIR_RISE = 0.6
_FIT_PLAY = 0.08
_HARMLESS_BEND = 0.3

_MOST_PIXELS = 16e6
_LARGEST_TYPE = 44  # pixels: larger type is read no better
_PAPER_SAMPLES = 400  # along the longer side
_PAPER_WINDOW = 15  # samples: wider than any stroke of type
_FAINTEST_INK = 215  # where paper is 255
_INK_BIAS = 0.15  # of the way from Otsu's threshold to the paper, to keep hairlines and points
_GRAINY = 8  # grey levels between neighbouring pixels of paper
_FEWEST_GLYPHS = 6
_MOST_GLYPHS = 60_000  # no page of type has so many: it is a picture, or noise
_MOST_SKEW = 15  # degrees
_SKEW_STEPS = 0.25, 0.02  # degrees
_HARMLESS_DRIFT = 0.25  # heights of the type, over the page: turning would only blur the print
_WORD_SPACE = 0.5  # heights of the type
_WORD_LENGTHS = range(3, 9)  # glyphs
_WORDS_TRIED = 10
_CLEAR_LEAD = 2  # times as many words one way as the other


def sharpness(places: Numbers, size: float) -> float:
    """How closely `places`, along one axis, gather into lines. `size` is that of the type."""
    places = places - places.min()
    whole = places.astype(int)
    part, length = places - whole, whole.max() + 2
    counts = np.bincount(whole, 1 - part, length) + np.bincount(whole + 1, part, length)
    return float(np.sum(gaussian_filter1d(np.pad(counts, round(size)), _BLUR * size) ** 2))


@dataclass
class Bend:
    area: InkMark  # of the type: beyond it, the bend is as at its edge
    sag: Numbers  # for each of `_POWERS`, in pixels
    lean: tuple[float, float] = (0, 0)  # of the columns: in the middle, and more towards the side

    def _scaled(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        across, down = (x - self.area.x) / self.area.width, (y - self.area.y) / self.area.height
        return np.clip(2 * across, -1, 1), np.clip(2 * down, -1, 1)

    def terms(self, x: Numbers, y: Numbers) -> Numbers:
        across, down = self._scaled(x, y)
        return np.stack([across**i * down**j for i, j in _POWERS], axis=-1)

    def sideways(self, x: Numbers, y: Numbers) -> Numbers:
        across, down = self._scaled(x, y)
        return down * (self.lean[0] + self.lean[1] * across)

    def __call__(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        """From the flat page to the bent one."""
        return x + self.sideways(x, y), y + self.terms(x, y) @ self.sag

    def flattened(self, gray: Gray) -> Gray:
        height, width = gray.shape
        edges = [np.linspace(0, length, length // _MAP_STEP + 1) for length in (width, height)]
        x, y = np.meshgrid(*((edge[:-1] + edge[1:]) / 2 for edge in edges))
        bent_x, bent_y = self(x, y)
        across = cv2.resize((bent_x - x).astype(np.float32), (width, height))
        down = cv2.resize((bent_y - y).astype(np.float32), (width, height))
        across = np.add(across, np.arange(width), dtype=np.float32)
        down = np.add(down, np.arange(height)[:, None], dtype=np.float32)
        return np.asarray(
            cv2.remap(gray, across, down, cv2.INTER_CUBIC, borderValue=(255,)), np.uint8
        )


def _sag(ink: Ink, bend: Bend, x: Numbers, y: Numbers) -> Numbers:
    """Fitted to the rise from each glyph to the like ones near it in its line."""
    height = np.array([glyph.height for glyph in ink.glyphs])
    a, b = near_pairs(ink.glyphs, _PAIR_REACH * ink.size)
    alike = abs(height[a] - height[b]) <= _LIKE_HEIGHT * height[a]
    level = alike & (abs(y[a] - y[b]) < _PAIR_RISE * ink.size)
    a, b = a[level], b[level]
    terms = bend.terms(x, y)
    steps, rises, weights = terms[a] - terms[b], y[a] - y[b], np.ones(len(a))
    for _ in range(_REFITS):
        weighed = steps.T * weights
        sag = np.linalg.solve(weighed @ steps + _STIFFNESS * np.eye(len(_POWERS)), weighed @ rises)
        weights = 1 / (1 + ((rises - steps @ sag) / (_FIT_PLAY * ink.size)) ** 2)
    return np.asarray(sag, np.float64)


def _lean(bend: Bend, x: Numbers, y: Numbers, size: float) -> tuple[float, float]:
    def gathering(lean: tuple[float, float]) -> float:
        return sharpness(x - Bend(bend.area, bend.sag, lean).sideways(x, y), size)

    best, reach = (0.0, 0.0), _MOST_LEAN * bend.area.height
    while reach > _BLUR * size:
        steps = np.linspace(-reach, reach, 2 * _LEAN_STEPS + 1)
        best = max(product(best[0] + steps, best[1] + steps), key=gathering)
        reach /= _LEAN_STEPS
    worthwhile = abs(best[0]) + abs(best[1]) > _HARMLESS_BEND * size
    return best if worthwhile and gathering(best) > _CLEAR_GAIN * gathering((0, 0)) else (0, 0)


def bend_of(ink: Ink) -> Bend | None:
    """None if the page is flat enough."""
    if len(ink.glyphs) < _FEWEST_GLYPHS_FOR_A_BEND or min(ink.gray.shape) < _MAP_STEP:
        return None
    x, y = np.array([(glyph.x, glyph.y) for glyph in ink.glyphs]).T
    bend = Bend(hull(ink.glyphs), np.zeros(len(_POWERS)))
    sag = _sag(ink, bend, x, y)
    drop = bend.terms(x, y) @ sag
    gain = sharpness(y - drop, ink.size) / sharpness(y, ink.size)
    if gain > _CLEAR_GAIN and np.ptp(drop) > _HARMLESS_BEND * ink.size:
        bend.sag = sag
    bend.lean = _lean(bend, x, y, ink.size)
    return bend if bend.sag.any() or any(bend.lean) else None


@dataclass
class UprightPage:
    ink: Ink
    to_page: NDArray[np.float64]  # 3 by 3
    turn: float  # degrees clockwise
    bend: Bend | None  # comes before `to_page`


def _whitened(image: Gray) -> Gray:
    """Divides by the paper's own shade, which also wipes out broad dark edges."""
    height, width = image.shape
    step = max(2, max(height, width) // _PAPER_SAMPLES)
    coarse = max(1, width // step), max(1, height // step)
    small = cv2.resize(image, coarse, interpolation=cv2.INTER_AREA)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((_PAPER_WINDOW,) * 2, np.uint8))
    paper = cv2.resize(paper, (width, height), interpolation=cv2.INTER_LINEAR)
    if np.median(np.abs(np.diff(image[::step].astype(np.int16), append=0))) > _GRAINY:
        image = np.asarray(cv2.GaussianBlur(image, (3, 3), 0), np.uint8)
    return np.asarray(cv2.divide(cv2.max(image, 1), cv2.max(paper, 1), scale=255), np.uint8)


def _black(gray: Gray) -> Gray:
    level, _ = cv2.threshold(gray, 0, 255, cv2.THRESH_OTSU)
    if level <= 1:
        level = 127  # the page is black and white already
    return (gray <= min(level + _INK_BIAS * (255 - level), _FAINTEST_INK)).astype(np.uint8)


def _shrunk(gray: Gray, factor: float) -> tuple[Gray, NDArray[np.float64]]:
    """With the way back to `gray`."""
    if factor >= 1:
        return gray, np.eye(3)
    height, width = gray.shape
    size = max(1, round(width * factor)), max(1, round(height * factor))
    small = np.asarray(cv2.resize(gray, size, interpolation=cv2.INTER_AREA), np.uint8)
    return small, np.diag([width / size[0], height / size[1], 1])


def _turned(gray: Gray, degrees: float) -> tuple[Gray, NDArray[np.float64]]:
    """Clockwise, with the way back to `gray`."""
    height, width = gray.shape
    cos, sin = np.round([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], 12)
    forth = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    corners = forth[:2, :2] @ [[0, width, 0, width], [0, 0, height, height]]
    forth[:2, 2] = -corners.min(axis=1)
    if degrees % 90 == 0:
        return np.ascontiguousarray(np.rot90(gray, -round(degrees / 90))), np.linalg.inv(forth)
    size = np.ceil(np.ptp(corners, axis=1)).astype(int).tolist()
    # OpenCV counts from the centres of pixels, and boxes from their corners.
    centred = forth[:2].copy()
    centred[:, 2] += forth[:2, :2] @ [0.5, 0.5] - 0.5
    turned = cv2.warpAffine(gray, centred, size, flags=cv2.INTER_CUBIC, borderValue=(255,))
    return np.asarray(turned, np.uint8), np.linalg.inv(forth)


def _ink_of(gray: Gray) -> Ink:
    black = _black(gray)
    return sort_ink(gray, black, type_size(black) or 1)


def _skew(ink: Ink) -> float:
    """The clockwise turn that gathers the glyphs into the sharpest lines."""
    x, y = np.array([(glyph.x, glyph.y) for glyph in ink.glyphs]).T

    def gathering(degrees: float) -> float:
        return sharpness(
            x * np.sin(np.radians(degrees)) + y * np.cos(np.radians(degrees)), ink.size
        )

    best, reach = 0.0, float(_MOST_SKEW)
    for step in _SKEW_STEPS:
        best, reach = float(max(np.arange(best - reach, best + reach, step), key=gathering)), step
    drift = abs(np.tan(np.radians(best))) * max(np.ptp(x), np.ptp(y))
    return round(best, 2) if drift > _HARMLESS_DRIFT * ink.size else 0.0


def _words(ink: Ink) -> list[list[InkMark]]:
    found = phrases(ink.glyphs, ink.size, _WORD_SPACE)
    return [word for word in found if len(word) > 1 and hull(word).width > hull(word).height]


def _legibility(ink: Ink, words: list[list[InkMark]]) -> tuple[float, float]:
    """How well a sample of `words` reads as it stands, and upside down."""
    words = [word for word in words if len(word) in _WORD_LENGTHS] or words
    sample = words[:: max(1, len(words) // _WORDS_TRIED)][:_WORDS_TRIED]
    scores = [0.0, 0.0]
    for word in sample:
        area = hull(word)
        bits = [
            bit
            for bit in ink.bits
            if area.left < bit.x < area.right and area.top < bit.y < area.bottom
        ]
        picture = ink.picture(word + bits)
        for way, view in enumerate([picture, picture[::-1, ::-1]]):
            text, chance = read_quickly(view)
            scores[way] += chance * min(
                1, sum(s.isascii() and s.isalnum() for s in text) / len(word)
            )
    return scores[0], scores[1]


def _quarter_turn(ink: Ink) -> int:
    """Which of 0, 90, 180 and 270 degrees makes the page legible."""
    inks = {0: ink, 90: _ink_of(_turned(ink.gray, 90)[0])}
    words = {turn: _words(view) for turn, view in inks.items()}
    most = max(map(len, words.values()))
    scores = {}
    for turn, view in inks.items():
        if _CLEAR_LEAD * len(words[turn]) >= most:
            scores[turn], scores[turn + 180] = _legibility(view, words[turn])
    return max(scores, key=lambda turn: scores[turn])


def stand_upright(image: Gray, region: Box | None, rotation: float | None) -> UprightPage | None:
    """None if there is no type on it. Any skew that `rotation` leaves is taken out too."""
    to_page = np.eye(3)
    if region:
        left, top, right, bottom = (max(0, edge) for edge in region)
        image, to_page[:2, 2] = image[top:bottom, left:right], (left, top)
    if min(image.shape) < SMALLEST_TYPE:
        return None
    gray, back = _shrunk(image, (_MOST_PIXELS / image.size) ** 0.5)
    gray = _whitened(gray)
    size = type_size(_black(gray))
    if not size:
        return None
    gray, further = _shrunk(gray, _LARGEST_TYPE / size)
    ink = _ink_of(gray)
    if not _FEWEST_GLYPHS <= len(ink.glyphs) <= _MOST_GLYPHS:
        return None
    turn = _quarter_turn(ink) if rotation is None else rotation
    if turn:
        ink = _ink_of(_turned(gray, turn)[0])
    skew = _skew(ink) if ink.glyphs else 0.0
    upright, turned_back = _turned(gray, turn + skew)
    if skew:
        ink = _ink_of(upright)
    if bend := bend_of(ink):
        ink = _ink_of(bend.flattened(upright))
    return UprightPage(ink, to_page @ back @ further @ turned_back, float(turn + skew), bend)
