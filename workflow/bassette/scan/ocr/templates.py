"""The page's own figures, averaged into templates, and set against the ink of a cell.

This is a second reader, which knows nothing but this page's type. A figure that the recogniser
takes for another is still more like its fellows than like the other's.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from bassette.scan.marks import runs_of
from bassette.scan.ocr.recognition import INKED, TALL, Crop, blurred

_HALF_HEIGHT, _HALF_WIDTH = 17, 13  # of the window about a figure's centre
_BLUR = 0.9
_FEWEST_SAMPLES = 3  # with fewer, a figure would only be compared with itself
_MOST_STATES, _PRINTS_TO_A_STATE = 3, 6
_SHORTEST_FIGURE = 0.45 * TALL
_BODY = 0.3  # of an averaged figure's darkest, where its edge is
_KERNING = 2  # pixels by which neighbours may overlap
_RIVALS = 3  # the figures that are tried in each place
_CROWDED = 0.8  # of the figures' distance: any closer, and two of them share one stroke
_PLAY = 4  # pixels by which another figure's centre may be elsewhere
_WEAR = 0.9  # what missing ink costs beside ink too many, since type loses more than it gains
_OVERHANG = 1.5  # the cost of ink over or under a figure
_WEIGHTS = 0.8, 1.2  # how much lighter or heavier than the average a figure may be inked
_NARROWEST = 0.8  # of the usual width, the least room that even a 1 takes up
_LEAST_GAIN = 0.4  # of its own ink, for a figure to be read where the recogniser saw none
_FIGURE_COST = 0.15  # of an average figure's ink: a figure laid on a point or a crumb gains less

Centre = tuple[int, int]  # of a figure's centre in the ink: x and y
Samples = dict[str, list[Crop]]


@dataclass(frozen=True)
class Overlay:
    """Figures laid where they cover a cell's ink best."""

    text: str
    places: list[Centre]
    gain: float  # the ink accounted for, in average figures

    @property
    def closest(self) -> int:
        """The least distance from one figure's centre to the next."""
        return min((right - left for (left, _), (right, _) in pairwise(self.places)), default=0)


class Templates:
    def __init__(self, samples: Iterable[tuple[str, Crop]]) -> None:
        """Each sample is a figure, and a window about one print of it."""
        sorts: Samples = defaultdict(list)
        for figure, picture in samples:
            sorts[figure].append(picture)
        self.sharp = {
            figure: (np.mean(prints, axis=0) + np.median(prints, axis=0)) / 2
            for figure, prints in sorted(sorts.items())
            if len(prints) >= _FEWEST_SAMPLES
        }
        self.soft = {figure: blurred(sort, _BLUR) for figure, sort in self.sharp.items()}
        self.states = {figure: _states(sorts[figure]) for figure in self.sharp}
        self.clear = {figure: _clear(sort) for figure, sort in self.sharp.items()}
        self.energy = {figure: float((sort**2).sum()) for figure, sort in self.soft.items()}
        self.unit = float(np.mean(list(self.energy.values()) or [1.0]))
        reaches = {figure: _reach(sort) for figure, sort in self.sharp.items()}
        least = round(_NARROWEST * float(np.median(list(reaches.values()) or [(0, 0)])))
        self.reach = {figure: (max(a, least), max(b, least)) for figure, (a, b) in reaches.items()}

    def has(self, text: str) -> bool:
        return bool(text) and all(sign in self.sharp for sign in text)


def _states(prints: list[Crop]) -> list[Crop]:
    """The averages of a figure's worn, middling and heavy prints, as far as there are enough."""
    groups = min(_MOST_STATES, max(1, len(prints) // _PRINTS_TO_A_STATE))
    by_weight = np.array(sorted(prints, key=lambda picture: float(picture.sum())))
    return [blurred(group.mean(axis=0), _BLUR) for group in np.array_split(by_weight, groups)]


def _clear(sort: Crop) -> Crop:
    """1 over and under a figure, where there should be paper: the stem of a worn 4 is no short 1."""
    left, top, width, height = cv2.boundingRect((sort >= _BODY * sort.max()).astype(np.uint8))
    clear = np.zeros_like(sort)
    clear[:, left + 1 : left + width - 1] = 1
    clear[max(0, top - 1) : top + height + 1] = 0
    return clear


def _reach(sort: Crop) -> tuple[int, int]:
    """How far to the left and right of its centre a figure keeps its neighbours."""
    body = np.flatnonzero(sort.max(axis=0) >= _BODY * sort.max())
    left, right = _HALF_WIDTH - int(body[0]), int(body[-1]) + 1 - _HALF_WIDTH
    return max(1, left - _KERNING // 2), max(1, right - _KERNING // 2)


def _padded(ink: Crop) -> Crop:
    padded = np.zeros((len(ink) + 2 * _HALF_HEIGHT, ink.shape[1] + 2 * _HALF_WIDTH), ink.dtype)
    padded[_HALF_HEIGHT:-_HALF_HEIGHT, _HALF_WIDTH:-_HALF_WIDTH] = ink  # far quicker than np.pad
    return padded


def _window(padded: Crop, place: Centre) -> Crop:
    x, y = place
    return padded[y : y + 2 * _HALF_HEIGHT + 1, x : x + 2 * _HALF_WIDTH + 1]


def _alone(ink: Crop, start: int, stop: int) -> Crop:
    alone = np.zeros_like(ink)
    alone[:, max(0, start) : stop] = ink[:, max(0, start) : stop]
    return alone


def samples_apart(ink: Crop, text: str) -> list[tuple[str, Crop]]:
    """The prints of the figures in `text`, if paper parts each from the next."""
    inked = ink > INKED
    pieces = [
        _alone(ink, start - 1, stop + 1)
        for start, stop in runs_of(inked.any(axis=0))
        if inked[:, start:stop].any(axis=1).sum() >= _SHORTEST_FIGURE
    ]
    if len(pieces) != len(text):
        return []
    samples = []
    for figure, piece in zip(text, pieces, strict=True):
        left, top, width, height = cv2.boundingRect((piece > INKED).astype(np.uint8))
        samples.append((figure, _window(_padded(piece), (left + width // 2, top + height // 2))))
    return samples


class TemplateMatch:
    """Of one cell's ink with every figure's template, at every place."""

    def __init__(self, ink: Crop, templates: Templates) -> None:
        self.ink, self.templates = ink, templates
        self._soft = blurred(_padded(ink), _BLUR)
        self._gains, self._levels = {}, {}
        self._likenesses: dict[str, float] = {}  # by text, which is always set in one way
        for figure, states in templates.states.items():
            gains = np.max([self._gains_of(state) for state in states], axis=0)
            beyond = cv2.matchTemplate(self._soft, templates.clear[figure], cv2.TM_CCORR)
            gains -= _OVERHANG * beyond
            self._gains[figure] = gains.max(axis=0) / templates.unit
            self._levels[figure] = gains.argmax(axis=0)

    def _gains_of(self, sort: Crop) -> Crop:
        """By how much the squared difference from the ink falls, if it is set at each place."""
        overlap, energy = cv2.matchTemplate(self._soft, sort, cv2.TM_CCORR), (sort**2).sum()
        weight = (overlap / energy).clip(*_WEIGHTS)
        return np.asarray((1 + _WEAR) * weight * overlap - _WEAR * weight**2 * energy, np.float32)

    def reading(self) -> str:
        """The figures that account for most of the ink."""
        width = self.ink.shape[1]
        least = {
            f: _LEAST_GAIN * ink / self.templates.unit for f, ink in self.templates.energy.items()
        }
        best = [(0.0, "")]  # for the ink to the left of each x
        for end in range(1, width + _HALF_WIDTH):
            options = [best[-1]]
            for figure, (left, right) in self.templates.reach.items():
                if 0 <= (x := end - right) < width and self._gains[figure][x] > least[figure]:
                    gain, text = best[max(0, x - left)]
                    options.append((gain + self._gains[figure][x] - _FIGURE_COST, text + figure))
            best.append(max(options))
        return best[-1][1]

    def set(self, text: str) -> Overlay | None:
        """None if one of its signs has no template, or there is no room for them all."""
        if not self.templates.has(text):
            return None
        reach = self.templates.reach
        steps = [reach[a][1] + reach[b][0] for a, b in pairwise(text)]
        totals = [self._gains[text[0]]]
        for figure, step in zip(text[1:], steps, strict=True):
            before = np.concatenate([np.full(step, -np.inf), np.maximum.accumulate(totals[-1])])
            totals.append(before[: self.ink.shape[1]] + self._gains[figure])
        if not np.isfinite(gain := float(totals[-1].max())):
            return None
        xs = [int(totals[-1].argmax())]
        for total, step in zip(totals[-2::-1], steps[::-1], strict=True):
            xs.insert(0, int(total[: xs[0] - step + 1].argmax()))
        places = [(x, int(self._levels[figure][x])) for figure, x in zip(text, xs, strict=True)]
        return Overlay(text, places, gain - _FIGURE_COST * len(text))

    def samples(self, overlay: Overlay) -> list[tuple[str, Crop]]:
        samples = []
        for figure, (x, y) in zip(overlay.text, overlay.places, strict=True):
            left, right = self.templates.reach[figure]
            alone = _alone(self.ink, x - left - _KERNING, x + right + _KERNING)
            samples.append((figure, _window(_padded(alone), (x, y))))
        return samples

    def margin(self, overlay: Overlay) -> float:
        """How much more of the ink it accounts for than it would with any one figure changed."""
        margins = [1.0]
        for k, (x, _) in enumerate(overlay.places):
            near = slice(max(0, x - _PLAY), x + _PLAY + 1)
            rivals = sorted((gains[near].max(), figure) for figure, gains in self._gains.items())
            for _, figure in rivals[-_RIVALS:]:
                text = overlay.text[:k] + figure + overlay.text[k + 1 :]
                other = self.set(text) if text != overlay.text else None
                if other and other.closest >= _CROWDED * overlay.closest:
                    margins.append(overlay.gain - other.gain)
        return min(margins)

    def likeness(self, overlay: Overlay) -> float:
        """The correlation of the worst figure with its average."""
        if overlay.text not in self._likenesses:
            self._likenesses[overlay.text] = self._likeness(overlay)
        return self._likenesses[overlay.text]

    def _likeness(self, overlay: Overlay) -> float:
        return min(
            float((soft * self.templates.soft[figure]).sum())
            / float(np.sqrt((soft**2).sum() * self.templates.energy[figure]) + 1e-9)
            for figure, picture in self.samples(overlay)
            for soft in [blurred(picture, _BLUR)]
        )

    def left_over(self, overlay: Overlay) -> Crop:
        """The ink that the figures don't account for."""
        cover = _padded(np.zeros_like(self.ink))
        for figure, place in zip(overlay.text, overlay.places, strict=True):
            sort = self.templates.sharp[figure]
            _window(cover, place)[sort > _BODY * sort.max()] = 1
        wider = cv2.dilate(cover, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        bare = wider[_HALF_HEIGHT:-_HALF_HEIGHT, _HALF_WIDTH:-_HALF_WIDTH] == 0
        return np.asarray(self.ink * bare, np.float32)
