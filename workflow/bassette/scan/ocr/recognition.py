"""What the recogniser makes of a line of type, and the spellings of a number that this allows.

A line can be rendered for it at several scales and weights, and each gives one `Recognition`.
Spellings leave out points, commas, dashes and spaces: the ink tells them better (see `punctuation`).
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from bassette.scan.engine import LINE_HEIGHT, Chances, alphabet, digest_lines

Crop = NDArray[np.float32]  # from 0 for paper to 1, scaled so that a tall figure is `TALL` pixels

TALL = 24
INKED = 0.4  # a pixel so dark is part of the type
_SIDE_MARGIN = 10
_LEAST_MARGIN = 3  # above and below
_NEGLIGIBLE = 1e-3  # a character that is never likelier is forgotten

FIGURES = "0123456789"
POINTS, COMMAS, DASHES = ".·•∙⋅。．、", ",，", "-–—―−_一"
COLONS = ":;："
MARKS = POINTS + COMMAS + DASHES + COLONS + " "
SIGNS = FIGURES + "+±×=/%°′″‴£$€*†‡()lsdqhmgeE¼½¾"  # all else that a number may have
_LIKE = {
    "0": "oOcCDQοΟоО〇○₀ₒ",
    "1": "IiljJL「|!ıɪⅠ丨[]₁",
    "2": "zZ₂",
    "3": "зЗ₃",
    "4": "₄",
    "5": "₅",
    "6": "bG₆",
    "7": "₇",
    "8": "Ss&₈",
    "9": "g₉",
    "′": "'’‘",
    "″": '"”“',
    "°": "º˚",
}
LOOK_ALIKES = {like: sign for sign, likes in _LIKE.items() for like in likes}
_BEAM = 5
_WORTH_FOLLOWING = 0.01
_UNLIKELIEST = 1e-3  # no one recognition can rule a spelling out


@dataclass(frozen=True)
class Rendering:
    height: float  # of the crop, in tall figures
    stretch: float  # sideways, which parts figures that touch
    blur: float  # pixels
    weight: float  # above 1 it darkens hairlines, and closes breaks in them


RENDERINGS = (
    Rendering(1.7, 1.0, 0.5, 1.0),
    Rendering(2.2, 1.35, 0.9, 1.4),
    Rendering(1.45, 1.15, 0.7, 1.1),
)


@dataclass(frozen=True)
class Recognition:
    signs: list[str]  # the first stands for no character
    chances: Chances  # for each step along the line, of each of `signs`
    places: NDArray[np.float64]  # of each step, in the pixels of the ink

    def likeliest(self) -> list[tuple[str, int]]:
        """Each character, with the step at which it begins."""
        best = self.chances.argmax(axis=1)
        return [
            (self.signs[k], i) for i, k in enumerate(best) if k and (i == 0 or k != best[i - 1])
        ]

    @property
    def text(self) -> str:
        return " ".join("".join(sign for sign, _ in self.likeliest()).split())

    @property
    def certainty(self) -> float:
        """The chance of its least certain character."""
        chances = [self.chances[i].max() for sign, i in self.likeliest() if sign != " "]
        return float(min(chances, default=0.0))


def recognise(inks: Sequence[Crop], rendering: Rendering) -> list[Recognition]:
    """Each of `inks` is one line."""
    lines = [_framed(ink, rendering) for ink in inks]
    recognitions = []
    for ink, (signs, chances) in zip(inks, digest_lines(lines, _likely), strict=True):
        step = (ink.shape[1] + 2 * _SIDE_MARGIN) / len(chances)
        recognitions.append(
            Recognition(signs, chances, (np.arange(len(chances)) + 0.5) * step - _SIDE_MARGIN)
        )
    return recognitions


def pieces_of(flags: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
    """Each pixel's piece (0 for none); each piece's left, top, width, height and area; its centre."""
    _, labels, boxes, centres = cv2.connectedComponentsWithStats(np.asarray(flags, np.uint8))
    return np.asarray(labels, np.intp), np.asarray(boxes, np.intp), np.asarray(centres, float)


def trimmed(ink: Crop) -> Crop:
    """Without the paper about it. Empty if there is no type in it."""
    left, top, width, height = cv2.boundingRect((ink > INKED).astype(np.uint8))
    return ink[top : top + height, left : left + width]


def resized(ink: Crop, factor: float) -> Crop:
    size = [max(1, round(side * factor)) for side in ink.shape[::-1]]
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(ink, size, interpolation=method).clip(0, 1).astype(np.float32)


def blurred(ink: Crop, pixels: float) -> Crop:
    return np.asarray(cv2.GaussianBlur(ink, (0, 0), pixels), np.float32)


def _framed(ink: Crop, rendering: Rendering) -> NDArray[np.uint8]:
    spare = max(2 * _LEAST_MARGIN, round(rendering.height * TALL) - len(ink))
    framed = np.pad(ink, ((spare // 2, spare - spare // 2), (_SIDE_MARGIN, _SIDE_MARGIN)))
    width = round(framed.shape[1] * rendering.stretch * LINE_HEIGHT / len(framed))
    line = cv2.resize(blurred(framed, rendering.blur), (width, LINE_HEIGHT))
    return (255 * (1 - line * rendering.weight).clip(0, 1)).astype(np.uint8)


def _likely(chances: Chances) -> tuple[list[str], Chances]:
    kept = np.union1d([0], np.flatnonzero(chances.max(axis=0) > _NEGLIGIBLE))
    return [alphabet()[k] for k in kept], chances[:, kept]


def merged(recognition: Recognition, units: str = "") -> Recognition:
    """With each look-alike's chance given to its figure. The letters in `units` stay letters."""
    meant = [
        sign if sign and sign in units else LOOK_ALIKES.get(sign, sign)
        for sign in recognition.signs
    ]
    return _renamed(recognition, meant)


def unmarked(recognition: Recognition) -> Recognition:
    return _renamed(recognition, ["" if sign in MARKS else sign for sign in recognition.signs])


def _renamed(recognition: Recognition, names: list[str]) -> Recognition:
    signs = list(dict.fromkeys(names))
    return Recognition(
        signs, recognition.chances @ np.equal.outer(names, signs), recognition.places
    )


def spellings(recognition: Recognition) -> list[str]:
    """The few likeliest, by a beam search over the paths through the recognition's steps."""
    beam = {("", ""): 1.0}  # by the text so far, and the sign at the last step
    for step in recognition.chances:
        grown: dict[tuple[str, str], float] = defaultdict(float)
        for k in np.flatnonzero(step > _WORTH_FOLLOWING):
            sign = recognition.signs[k]
            for (text, last), chance in beam.items():
                grown[text if sign == last else text + sign, sign] += chance * float(step[k])
        beam = dict(sorted(grown.items(), key=lambda path: -path[1])[: 2 * _BEAM]) or beam
    return [text for text in dict.fromkeys(text for text, _ in beam) if text][:_BEAM]


def chance_of(text: str, recognition: Recognition) -> float:
    """Summed over all the paths that spell it: the forward pass of CTC."""
    if not text or any(sign not in recognition.signs for sign in text):
        return 0.0
    states = np.zeros(2 * len(text) + 1, int)  # with no character before and after each
    states[1::2] = [recognition.signs.index(sign) for sign in text]
    may_skip = states[2:] != states[:-2]
    reached = np.zeros(len(states))
    reached[0] = 1
    for step in recognition.chances[:, states]:
        before = reached.copy()
        reached[1:] += before[:-1]
        reached[2:] += before[:-2] * may_skip
        reached *= step
    return float(reached[-2:].sum())


def support(text: str, recognitions: Sequence[Recognition]) -> float:
    """The mean logarithm of its chance."""
    return float(
        np.mean(
            [np.log(chance_of(text, recognition) + _UNLIKELIEST) for recognition in recognitions]
        )
    )


def shares(scores: dict[str, float]) -> dict[str, float]:
    """From logarithms to chances that add up to 1, the likeliest first."""
    ranked = sorted(scores, key=lambda text: -scores[text])
    weights = np.exp([scores[text] - scores[ranked[0]] for text in ranked])
    return dict(zip(ranked, (weights / weights.sum()).tolist(), strict=True))
