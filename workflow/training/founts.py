"""Founts of type for training: real faces, recut a little each time, and figures drawn with a pen."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from numpy.typing import NDArray
from PIL import ImageFont
from scipy.interpolate import splev, splprep

from bassette.scan.signs import FIGURES

Picture = NDArray[Any]  # from 0 for paper to 1 for ink
MASTER = 48  # pixels, of a tall figure before it is scaled

# Parts of the fonts' paths. Each is drawn as often as any other, however many files it has.
FAMILIES = """
IMFeEN IMFeEN IMFeEN IMFeEN EBGaramond08 EBGaramond12 EBGaramond-  Hamlet-Tertia Jessen-
Ptolemy-Great Zainer-Gotico junicode/ Elstob MuseumBible GoudyBook Cardo Essays1743 Fanwood
LindenHill Gamaliel Vollkorn Crimson Baskervaldx BaskervilleF Cochineal Coelacanth
drm/drm10 drm/drm6 drm/drm8 Erewhon- ETbb fbb- GaramondLibre GFSBodoni GFSDidot Ibarra KpRoman
LibertinusSerif- OldStandard OldStandard TheanoDidot TheanoModern TheanoOldStyle yfrak ygoth yswab
LibreBodoni LibreCaslon LibreBaskerville Century-Cat Oradano cmunrm cmunbx cmunti NewCM10
NewCM08 Schola Tempora XCharter- STIXTwoText LiberationSerif LiberationSans LiberationMono Domitian
texgyrebonum texgyreheros Spectral- QTAbbie QTAntiquePost QTBodini- QTBodini.otf QTCaslan.otf
QTCloisteredMonk QTFraktur QTHeidelberg QTLinostroke QTOldGoudy QTCaligula Accanthis antpolt
""".split()  # noqa: SIM905
_UNFIT = re.compile("math|initial|thin|light|black|extra|display|semi|medium|cond", re.IGNORECASE)
_VARIANT = re.compile("bol|it|obl|slant|sc|cap|i$|bd", re.IGNORECASE)  # used a fifth of the time
_MOST_FILES = 3  # of a family's romans, and of its variants

# The forms of each figure that no font has, as strokes through points of a 10 by 10 square, y upward.
_STROKES = {
    "0": ["5,10 1,8 0,5 1,2 5,0 9,2 10,5 9,8 5,10"],
    "1": [
        "5,10 5,0",
        "5,10 5,0 | 2,10 8,10 | 2,0 8,0",
        "2,8 5,10 | 5,10 5,0 | 5,0 8,2",
        "2,8 5,10 | 5,10 5,0 | 2,0 8,0",
        "3,10 5,10 | 5,10 5,0 | 3,0 7,0",
    ],
    "2": [
        "1,8 4,10 8,8 6,4 1,0 | 1,0 10,0",
        "1,10 9,10 | 9,10 1,0 | 1,0 10,0",
        "1,8 5,10 8,8 5,3 1,0 | 1,0 4,1 8,0 10,2",
        "3,7 2,9 6,10 9,7 4,4 1,0 | 1,1 4,1 8,0 10,3",
        "2,9 5,10 7,7 5,3 2,0 | 2,0 9,0",
    ],
    "3": [
        "2,9 5,10 8,8 4,6 | 4,6 8,5 8,2 1,0",
        "1,10 9,10 | 9,10 4,6 | 4,6 8,5 9,2 5,0 1,1",
        "2,9 5,10 8,8 4,5 | 4,5 9,4 8,1 4,0 1,2",
        "2,9 5,10 7,8 3,6 | 3,6 7,5 7,3 2,0",
        "2,10 8,10 | 8,10 3,6 | 3,6 8,4 6,1 1,0",
    ],
    "4": [
        "7,10 0,3 | 0,3 10,3 | 7,10 7,0",
        "7,10 0,4 | 0,4 10,4 | 7,10 7,0",
        "6,10 0,3 10,3 | 7,7 7,0",
    ],
    "5": [
        "9,10 4,9 | 4,9 3,7 | 3,7 7,5 7,2 2,0",
        "9,10 3,10 | 3,10 2,6 | 2,6 6,6 9,3 6,0 1,1",
        "8,10 4,9 3,7 6,4 6,2 2,0",
        "9,10 3,10 | 3,10 3,7 | 3,7 7,4 6,1 2,0",
        "10,10 5,9 | 5,9 4,7 6,4 5,1 1,0",
    ],
    "6": ["8,10 3,8 1,4 2,1 5,0 9,2 8,5 5,6 1,4", "9,10 4,8 1,3 5,0 9,3 6,5 2,4"],
    "7": ["0,10 10,10 | 10,10 3,0", "0,8 1,10 | 1,10 10,10 | 10,10 6,5 4,0", "0,9 9,10 | 9,10 2,0"],
    "8": ["5,5 2,8 5,10 8,8 5,5 1,2 5,0 9,2 5,5", "5,6 2,8 5,10 8,8 5,6 1,3 2,1 5,0 9,2 5,6"],
    "9": [
        "2,0 7,2 9,6 8,9 5,10 1,8 2,5 5,4 9,6",
        "0,0 6,2 9,6 8,9 5,10 2,8 3,5 6,5",
        "1,0 6,2 9,7 5,10 1,7 4,5 8,6",
    ],
}


@dataclass(frozen=True)
class Sort:
    """One piece of type."""

    picture: Picture  # close about its ink
    top: float  # from the baseline, downward


@dataclass(frozen=True)
class Face:
    path: Path
    style: str  # the OpenType feature: old-style or lining figures


@cache
def families_in(folder: Path) -> list[list[Path]]:
    files = sorted(path for path in folder.rglob("*.[ot]tf") if not _UNFIT.search(path.name))
    found = defaultdict(list)
    for part in FAMILIES:
        named = [path for path in files if part in str(path) and _has(path, FIGURES + "a.,")]
        roman = [path for path in named if not _VARIANT.search(path.stem)][:_MOST_FILES]
        others = [path for path in named if _VARIANT.search(path.stem)][:_MOST_FILES]
        found[part] = roman * (1 + 4 * len(others) // max(1, len(roman))) + others
    return [found[part] for part in FAMILIES if found[part]]


@cache
def _characters(path: Path) -> frozenset[int]:
    return frozenset(TTFont(path, lazy=True).getBestCmap() or ())


def _has(path: Path, signs: str) -> bool:
    return all(ord(sign) in _characters(path) for sign in signs)


@cache
def _font(face: Face) -> ImageFont.FreeTypeFont:
    _, top, _, bottom = ImageFont.truetype(face.path, 100).getbbox("8", features=[face.style])
    return ImageFont.truetype(face.path, round(100 * MASTER / (bottom - top)))


def _trimmed(picture: Picture, top: float) -> Sort | None:
    x, y, width, height = cv2.boundingRect((picture > 0.3).astype(np.uint8))
    return Sort(picture[y : y + height, x : x + width], top + y) if width else None


@cache
def _master(face: Face, sign: str) -> Sort | None:
    if not _has(face.path, sign):
        return None
    try:
        mask, (_, top) = _font(face).getmask2(sign, "L", anchor="ls", features=[face.style])
    except OSError:  # a few outlines are too intricate for FreeType
        return None
    if not all(mask.size):
        return None
    return _trimmed(np.asarray(mask, np.float32).reshape(mask.size[::-1]) / 255, top)


def _penned(figure: str, rng: random.Random, nib: NDArray[np.uint8], ranging: float) -> Sort | None:
    """`ranging` is 0 for lining figures, and 1 for those of three heights."""
    high = 1 if figure in "68" else 1 - ranging * rng.uniform(0.2, 0.38)
    low = -ranging * rng.uniform(0.15, 0.38) if figure in "34579" else 0
    width = MASTER * rng.uniform(0.38, 0.62) * (0.85 if figure in "135" else 1)
    if figure == "0" and ranging:
        width = MASTER * high * rng.uniform(0.75, 1)
    canvas = np.zeros((2 * MASTER, 2 * MASTER), np.uint8)
    baseline, inset = 1.3 * MASTER, len(nib) / 6
    moved: dict[str, list[float]] = {}  # strokes that meet still meet
    for stroke in rng.choice(_STROKES[figure]).split("|"):
        for point in stroke.split():
            moved.setdefault(point, [int(n) + rng.gauss(0, 0.3) for n in point.split(",")])
        points = np.array([moved[point] for point in stroke.split()]).T
        if points.shape[1] > 3:
            points = np.array(splev(np.linspace(0, 1, 40), splprep(points, s=0)[0]))
        x = MASTER / 2 + points[0] / 10 * width
        y = baseline - low * MASTER - inset - points[1] / 10 * ((high - low) * MASTER - 2 * inset)
        cv2.polylines(canvas, [np.round([x, y]).T.astype(np.int32)], False, (255,))
    return _trimmed(cv2.dilate(canvas, nib).astype(np.float32) / 255, -baseline)


class Fount:
    """One face at one size, which no other sheet has quite alike."""

    def __init__(self, families: list[list[Path]], size: float, rng: random.Random) -> None:
        self.size, self.rng, self.families = size, rng, families
        self.face = self._any_face(rng.choice(["onum", "onum", "lnum"]))
        self.width = np.exp(rng.gauss(0, 0.11))
        self.weight = rng.uniform(0.1, 0.48)  # the lower, the bolder
        self.blunt = rng.choice([1.3, 1.3, 1.3, rng.uniform(1.3, 2.4)])
        self.hairlines = rng.choice([1, 1, 1, rng.uniform(0.25, 0.7)])  # how well they print
        self.warp = rng.uniform(0, 2.2)
        self.point_scale = rng.uniform(0.85, 1.45)
        self.mixed = rng.choice([0, 0, 0.3])
        self.penned = rng.choice([0, 0, 0, 0, 0.5, 1])
        self.ranging = rng.choice([0, 0.4, 1, 1])
        nib = np.zeros((13, 13), np.uint8)
        cv2.ellipse(nib, (6, 6), (rng.randint(2, 4), 1), rng.uniform(-45, 10), 0, 360, (1,), -1)
        self.nib = nib
        self._sorts: dict[tuple[str, float], Sort] = {}
        self.middle = float(
            np.mean([(s := self.sort(f)).top + len(s.picture) / 2 for f in FIGURES])
        )
        self.pitch = float(np.median([self.sort(f).picture.shape[1] for f in FIGURES]))

    def _any_face(self, style: str) -> Face:
        return Face(self.rng.choice(self.rng.choice(self.families)), style)

    def sort(self, sign: str, scale: float = 1) -> Sort:
        if (sign, scale) not in self._sorts:
            master = self._primes(sign) if sign in "″‴" and self.rng.random() < 0.7 else None
            if sign in FIGURES and self.rng.random() < self.penned:
                master = _penned(sign, self.rng, self.nib, self.ranging)
            elif master is None and self.rng.random() >= self.mixed:
                master = _master(self.face, sign)
            while master is None:
                master = _master(self._any_face(self.face.style), sign)
            grown = self.point_scale if sign in ".,·" else self.rng.uniform(0.94, 1.06)
            self._sorts[sign, scale] = self._recut(master, scale * grown * self.size / MASTER)
        return self._sorts[sign, scale]

    def _primes(self, sign: str) -> Sort | None:
        """Set from single ones, as printers did."""
        one = _master(self.face, "′") or _master(self.face, "'")
        if one is None:
            return None
        spaced = np.pad(one.picture, ((0, 0), (0, self.rng.randint(0, 6))))
        return Sort(np.hstack([spaced] * (2 if sign == "″" else 3)), one.top)

    def _recut(self, master: Sort, factor: float) -> Sort:
        margin = 6
        picture = np.pad(master.picture, margin)
        height, width = picture.shape
        shifts = np.array([self.rng.gauss(0, self.warp) for _ in range(18)], np.float32)
        field = cv2.resize(shifts.reshape(3, 3, 2), (width, height), interpolation=cv2.INTER_CUBIC)
        field *= min(1, max(master.picture.shape) / MASTER)
        field[..., 0] += np.arange(width)
        field[..., 1] += np.arange(height)[:, None]
        soft = cv2.GaussianBlur(
            cv2.remap(picture, field, None, cv2.INTER_LINEAR), (0, 0), self.blunt
        )
        inked = ((soft / soft.max() - self.weight) * 4 + 0.5).clip(0, 1) * (soft > 0.05)
        if self.hairlines < 1:
            stem = cv2.distanceTransform((inked > 0.5).astype(np.uint8), cv2.DIST_L2, 3).max()
            disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(1.2 * stem) | 1,) * 2)
            inked = np.maximum(
                cv2.morphologyEx(inked, cv2.MORPH_OPEN, disc), inked * self.hairlines
            )
        size = max(1, round(width * factor * self.width)), max(1, round(height * factor))
        small = cv2.resize(inked, size, interpolation=cv2.INTER_AREA)
        top = (master.top - margin) * factor
        return _trimmed(small, top) or Sort(small, top)
