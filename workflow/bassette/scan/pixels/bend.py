"""A page's skew, its curl towards the binding, and the taper of a photograph taken aslant."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from bassette.scan.glyphs import Area, Glyph, Numbers, hull
from bassette.scan.pixels.recogniser import Ink

_MOST_SKEW = 15  # degrees
_SKEW_STEPS = 0.25, 0.02  # degrees
_POWERS = list(product(range(1, 5), range(3)))  # of x and of y, in the sag of a line
_FEWEST_GLYPHS = 100  # to tell a bend from
_REFITS = 8
_STIFFNESS = 0.01
_MOST_LEAN = 0.04  # of the page's height
_LEAN_STEPS = 6  # to each side, in each round of the search
_CLEAR_GAIN = 1.04  # in sharpness: less isn't worth blurring the print for
_MAP_STEP = 8  # pixels
# Lengths are in sizes of the type.
_BLUR = 0.12
_PAIR_REACH, _PAIR_RISE = 9, 0.6
_HARMLESS = 0.25  # over the whole page


def _sharpness(places: Numbers, size: float) -> float:
    """How closely `places`, along one axis, gather into lines."""
    places = places - places.min()
    whole = places.astype(int)
    part, length = places - whole, whole.max() + 2
    counts = np.bincount(whole, 1 - part, length) + np.bincount(whole + 1, part, length)
    return float(np.sum(gaussian_filter1d(np.pad(counts, round(size)), _BLUR * size) ** 2))


def _places(glyphs: Sequence[Glyph]) -> Numbers:
    return np.array([(glyph.x, glyph.line) for glyph in glyphs]).T


def skew_of(glyphs: Sequence[Glyph], size: float) -> float:
    """The clockwise turn in degrees that gathers the glyphs into the sharpest lines."""
    x, y = _places(glyphs)

    def gathering(degrees: float) -> float:
        return _sharpness(x * np.sin(np.radians(degrees)) + y * np.cos(np.radians(degrees)), size)

    best, reach = 0.0, float(_MOST_SKEW)
    for step in _SKEW_STEPS:
        best, reach = float(max(np.arange(best - reach, best + reach, step), key=gathering)), step
    drift = abs(np.tan(np.radians(best))) * max(np.ptp(x), np.ptp(y))
    return round(best, 2) if drift > _HARMLESS * size else 0.0


@dataclass
class Bend:
    area: Area  # of the type: beyond it, the bend is as at its edge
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

    def flattened(self, ink: Ink) -> Ink:
        height, width = ink.shape
        edges = [np.linspace(0, length, length // _MAP_STEP + 2) for length in (width, height)]
        x, y = np.meshgrid(*((edge[:-1] + edge[1:]) / 2 for edge in edges))
        bent_x, bent_y = self(x, y)
        across = cv2.resize((bent_x - x).astype(np.float32), (width, height))
        down = cv2.resize((bent_y - y).astype(np.float32), (width, height))
        across = np.add(across, np.arange(width), dtype=np.float32)
        down = np.add(down, np.arange(height)[:, None], dtype=np.float32)
        return np.asarray(cv2.remap(ink, across, down, cv2.INTER_CUBIC), np.uint8)


def _sag(bend: Bend, x: Numbers, y: Numbers, size: float) -> Numbers:
    """Fitted to the rise from each glyph to those near it in its line."""
    reach = np.transpose([x / _PAIR_REACH, y / _PAIR_RISE])
    a, b = KDTree(reach).query_pairs(size, p=np.inf, output_type="ndarray").T
    terms = bend.terms(x, y)
    steps, rises, weights = terms[a] - terms[b], y[a] - y[b], np.ones(len(a))
    for _ in range(_REFITS):
        weighed = steps.T * weights
        sag = np.linalg.solve(weighed @ steps + _STIFFNESS * np.eye(len(_POWERS)), weighed @ rises)
        weights = 1 / (1 + ((rises - steps @ sag) / (_BLUR * size)) ** 2)
    return np.asarray(sag, np.float64)


def _lean(bend: Bend, x: Numbers, y: Numbers, size: float) -> tuple[float, float]:
    def gathering(lean: tuple[float, float]) -> float:
        return _sharpness(x - Bend(bend.area, bend.sag, lean).sideways(x, y), size)

    best, reach = (0.0, 0.0), _MOST_LEAN * bend.area.height
    while reach > _BLUR * size:
        steps = np.linspace(-reach, reach, 2 * _LEAN_STEPS + 1)
        best = max(product(best[0] + steps, best[1] + steps), key=gathering)
        reach /= _LEAN_STEPS / 2
    worthwhile = abs(best[0]) + abs(best[1]) > _HARMLESS * size
    return best if worthwhile and gathering(best) > _CLEAR_GAIN * gathering((0, 0)) else (0, 0)


def bend_of(glyphs: Sequence[Glyph], size: float) -> Bend | None:
    """None if the page is flat enough."""
    if len(glyphs) < _FEWEST_GLYPHS:
        return None
    x, y = _places(glyphs)
    bend = Bend(hull(glyphs), np.zeros(len(_POWERS)))
    sag = _sag(bend, x, y, size)
    drop = bend.terms(x, y) @ sag
    gain = _sharpness(y - drop, size) / _sharpness(y, size)
    if gain > _CLEAR_GAIN and np.ptp(drop) > _HARMLESS * size:
        bend.sag = sag
    # Only figures stand one under another.
    is_figure = np.array([glyph.is_figure for glyph in glyphs])
    if is_figure.sum() >= _FEWEST_GLYPHS:
        bend.lean = _lean(bend, x[is_figure], y[is_figure], size)
    return bend if bend.sag.any() or any(bend.lean) else None
