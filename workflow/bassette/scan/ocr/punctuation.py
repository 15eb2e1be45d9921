"""The points, commas, dashes and spaces among a number's figures.

The recogniser drops a leading point, and takes a point for a dash or a broken 4 for a point and a
4. So a mark needs ink that no figure accounts for, and is told by that ink's shape and level.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

import numpy as np

from bassette.scan.marks import runs_of
from bassette.scan.ocr.recognition import (
    COLONS,
    COMMAS,
    DASHES,
    FIGURES,
    INKED,
    MARKS,
    TALL,
    Crop,
    Recognition,
    pieces_of,
)
from bassette.scan.ocr.templates import Overlay

_FAINT = 0.25  # the lightest ink of a mark
TALLEST_MARK = 0.5 * TALL
_USUAL_POINT = 0.025 * TALL**2  # its ink, on a page that has too few to tell
_FEWEST_SAMPLES = 3
_SHORTEST_DASH, _DASH_SHAPE = 0.33 * TALL, 1.8  # the second is its width over its height
COMMA_HEIGHT = 1.35  # at least, over a point's
_OFF_LEVEL = 0.17 * TALL
_APART = 0.5  # of the ink of the piece that it belongs to

_FURTHEST_POINT = 1.1 * TALL  # from the first figure's centre
# Of the usual point's ink: enough if the recogniser saw it too, enough alone, and beyond doubt.
_TRACE, _BLOT, _CLEAR = 0.12, 0.3, 0.5
_JOINED = 0.8  # enough alone, though it touches a figure
_STRAY = 0.075 * TALL**2  # so much ink unaccounted for may be a sign that was missed
_SLIVER = 0.015 * TALL**2  # less is only the edge of a heavy figure
_UNITS, _ARCS = "lsdqhm", "°′″‴"  # a space is written after them
_SPACE = 0.45 * TALL  # of paper
_ROOMY_PITCH = 1.2  # from centre to centre, over the usual
_SPACED_PITCH = 1.35


@dataclass(frozen=True)
class Blot:
    gap: int  # the number of signs before it
    x: float
    y: float
    width: int
    height: int
    mass: float
    is_apart: bool  # it is no mere edge of a figure

    @property
    def is_dash(self) -> bool:
        return self.width >= max(_SHORTEST_DASH, _DASH_SHAPE * self.height)


@dataclass
class SpeltNumber:
    """A number's signs, and the evidence for what stands between them."""

    signs: str
    ink: Crop
    centres: list[float]
    overlay: Overlay | None
    blots: list[Blot]  # the heaviest first
    seen: list[list[str]]  # in each gap, the marks that each recognition has there

    def vote(self, gap: int, marks: str) -> float:
        """The share of the recognitions that have one of `marks` there."""
        return sum(any(m in marks for m in recognition[gap]) for recognition in self.seen) / (
            len(self.seen) or 1
        )

    def is_seen(self, gap: int) -> bool:
        return self.vote(gap, MARKS.strip()) >= 0.5


def examine(
    signs: str,
    ink: Crop,
    recognitions: Sequence[Recognition],
    overlay: Overlay | None,
    left_over: Crop,
) -> SpeltNumber:
    """`left_over` is the ink outside the figures of `overlay`, or all of it if there is none."""
    seen, places = [], []
    for recognition in recognitions:
        gaps, xs = [""], []
        for sign, step in recognition.likeliest():
            if sign in MARKS:
                gaps[-1] += sign
            else:
                gaps.append("")
                xs.append(recognition.places[step])
        if len(xs) == len(signs):
            seen.append(gaps)
            places.append(xs)
    if overlay:
        centres = [float(x) for x, _ in overlay.places]
    elif places:
        centres = np.mean(places, axis=0).tolist()
    else:
        centres = ((np.arange(len(signs)) + 0.5) * ink.shape[1] / len(signs)).tolist()
    labels, boxes, middles = pieces_of(left_over > _FAINT)
    masses = np.bincount(labels.ravel(), left_over.ravel())
    pieces, _, _ = pieces_of(ink > _FAINT)
    wholes = np.zeros(len(boxes))  # the ink of the piece that each is part of
    wholes[labels] = np.bincount(pieces.ravel(), ink.ravel())[pieces]
    apart = masses >= _APART * wholes
    blots = [
        Blot(int(np.searchsorted(centres, x)), x, y, width, height, masses[k], apart[k])
        for k in range(1, len(boxes))
        for x, y, width, height in [(*middles[k], *boxes[k, 2:4])]
        if overlay or height <= TALLEST_MARK
    ]
    return SpeltNumber(signs, ink, centres, overlay, sorted(blots, key=lambda b: -b.mass), seen)


@dataclass
class Habits:
    """What this page's marks look like. Not where they stand in a number: that is never assumed."""

    mass: float = _USUAL_POINT
    heights: dict[str, float] = field(default_factory=dict)  # of its point and its comma
    drops: dict[str, float] = field(default_factory=dict)  # from each figure's centre to a mark's
    pitch: float = 0.0

    def is_level(self, blot: Blot, number: SpeltNumber) -> bool | None:
        """None where the page does not show what the level is."""
        places = zip(number.signs, number.overlay.places, strict=True) if number.overlay else ()
        levels = [y + self.drops[sign] for sign, (_, y) in places if sign in self.drops]
        return abs(blot.y - median(levels)) <= _OFF_LEVEL if levels else None


def habits_of(numbers: Sequence[SpeltNumber]) -> Habits:
    masses, pitches = [], []
    heights: dict[str, list[float]] = defaultdict(list)
    drops: dict[str, list[float]] = defaultdict(list)
    for number in numbers:
        if number.overlay:
            pitches += np.diff(number.centres).tolist()
        for gap in filter(number.is_seen, range(len(number.signs))):
            blot = next((blot for blot in number.blots if blot.gap == gap), None)
            if blot and not blot.is_dash:
                masses.append(blot.mass)
                heights["," if number.vote(gap, COMMAS) > 0.5 else "."].append(blot.height)
                places = number.overlay.places if number.overlay else []
                for sign, (_, y) in zip(number.signs, places, strict=False):
                    drops[sign].append(blot.y - y)
    usual = _medians(heights)
    if len(usual) == 2 and usual[","] < COMMA_HEIGHT * usual["."]:  # one mark, read in two ways
        del usual[min(usual, key=lambda mark: len(heights[mark]))]
    mass = median(masses) if len(masses) >= _FEWEST_SAMPLES else _USUAL_POINT
    return Habits(mass, usual, _medians(drops), float(np.quantile(pitches or [0], 0.4)))


def _medians(samples: dict[str, list[float]]) -> dict[str, float]:
    return {key: median(found) for key, found in samples.items() if len(found) >= _FEWEST_SAMPLES}


@dataclass(frozen=True)
class Marked:
    marks: list[str]  # before each sign, and after the last
    doubtful: bool
    rival: list[str] | None  # other marks that the ink may mean

    def written(self, signs: str, rival: bool = False) -> str:
        marks = self.rival if rival and self.rival else self.marks
        return "".join(mark + sign for mark, sign in zip(marks, [*signs, ""], strict=True))


def marked(number: SpeltNumber, habits: Habits) -> Marked:
    last = len(number.signs)
    marks = [""] * (last + 1)
    dashes = [blot for blot in number.blots if _is_dash(blot, number)]
    dots = _dots(number, habits, dashes)
    # In heavy type a point runs into its neighbours, and leaves no blot of its own.
    hidden = [
        gap
        for gap in range(last)
        if number.is_seen(gap)
        and _has_room(number, gap, habits)
        and not any(blot.gap == gap for blot in [*dots, *dashes])
    ]
    if hidden and not any(number.is_seen(blot.gap) and blot.gap < last for blot in dots):
        dots, marks[hidden[0]] = [], _usual_sign(number, hidden[0], habits)
    for blot in sorted([*dashes, *dots], key=lambda blot: blot.x):
        marks[blot.gap] += "-" if blot in dashes else _dot_sign(blot, number, habits)

    rival = None
    confirmed = any(marks[gap] and number.is_seen(gap) for gap in range(last))
    for gap in range(last):
        dot = next((blot for blot in dots if blot.gap == gap), None)
        slight = dot is not None and dot.mass < _CLEAR * habits.mass
        if (slight or marks[gap] == "-") and not number.is_seen(gap):
            rival = [*marks[:gap], "", *marks[gap + 1 :]]
        elif number.is_seen(gap) and not marks[gap] and (gap in hidden or not confirmed):
            rival = [*marks[:gap], _usual_sign(number, gap, habits), *marks[gap + 1 :]]
    for gap in range(1, last):
        if _is_spaced(number, gap, marks[gap], habits):
            marks[gap] += " "
    strays = [blot.mass for blot in number.blots if blot not in dots and blot not in dashes]
    stray = number.overlay is not None and sum(mass for mass in strays if mass > _SLIVER) > _STRAY
    return Marked(marks, stray or rival is not None, rival)


def _usual_sign(number: SpeltNumber, gap: int, habits: Habits) -> str:
    if len(habits.heights) == 1:
        return next(iter(habits.heights))
    return "," if number.vote(gap, COMMAS) > 0.5 else "."


def _has_room(number: SpeltNumber, gap: int, habits: Habits) -> bool:
    """Whether there is the width of a point there."""
    if not number.overlay:
        return True
    if gap == 0:
        return number.centres[0] >= (_ROOMY_PITCH - 0.5) * habits.pitch
    return number.centres[gap] - number.centres[gap - 1] >= _ROOMY_PITCH * habits.pitch


def _is_dash(blot: Blot, number: SpeltNumber) -> bool:
    if not blot.is_dash:
        return False
    before_all = blot.x + blot.width / 2 < number.centres[0] - TALL / 6
    return before_all or number.vote(blot.gap, DASHES) >= 0.5


def _dots(number: SpeltNumber, habits: Habits, dashes: list[Blot]) -> list[Blot]:
    """The points and commas: at most one in each gap."""
    seen: dict[int, Blot] = {}
    unseen = []
    for blot in number.blots:
        level = habits.is_level(blot, number)
        if blot in dashes or blot.height > TALLEST_MARK or blot.mass < _TRACE * habits.mass:
            continue
        if number.is_seen(blot.gap) and not any(dash.gap == blot.gap for dash in dashes):
            if level is not False or blot.mass >= _CLEAR * habits.mass:
                seen.setdefault(blot.gap, blot)
        elif blot.gap < len(number.signs) and blot.x > number.centres[0] - _FURTHEST_POINT:
            clear = level or (level is None and _stands_alone(blot, number.ink))
            if clear and blot.mass >= (_BLOT if blot.is_apart else _JOINED) * habits.mass:
                unseen.append(blot)
    if not number.signs.isdigit():
        return list(seen.values()) or [blot for blot in unseen if blot.gap == 0][:1]
    # Beside a full point, a lighter one is a crumb of a broken figure.
    dots = [*seen.values(), *unseen[:1]]
    if len(dots) > 1:  # and one at the end is a speck
        dots = [blot for blot in dots if blot.gap < len(number.signs)]
    best = max(dots, key=lambda b: b.mass * (1 + number.is_seen(b.gap)), default=None)
    return [
        blot
        for blot in dots
        if blot is best
        or (
            number.is_seen(blot.gap)
            and blot.mass >= _CLEAR * habits.mass
            and _stands_alone(blot, number.ink)
        )
    ]


def _stands_alone(blot: Blot, ink: Crop) -> bool:
    """With nothing over or under it, and not at the top of the line."""
    inked = int((ink[:, round(blot.x)] > INKED).sum())
    return inked <= blot.height + 1 and blot.y > len(ink) / 3


def _dot_sign(blot: Blot, number: SpeltNumber, habits: Habits) -> str:
    read = "," if number.vote(blot.gap, COMMAS) > 0.5 else "."
    fellows = [b for b in number.blots if b.gap == blot.gap and b.is_apart and b is not blot]
    if (
        number.vote(blot.gap, COLONS) > 0.5
        and blot.gap
        and any(b.mass >= _BLOT * habits.mass for b in fellows)
    ):
        return ";" if number.vote(blot.gap, ";") >= 0.5 else ":"
    if not habits.heights:
        return read
    like = min(habits.heights, key=lambda mark: abs(habits.heights[mark] - blot.height))
    ratio = blot.height / habits.heights[like]
    unlike = ratio > COMMA_HEIGHT if read == "," else ratio < 1 / COMMA_HEIGHT
    return read if unlike else like


def _is_spaced(number: SpeltNumber, gap: int, mark: str, habits: Habits) -> bool:
    before, after = number.signs[gap - 1], number.signs[gap]
    if before not in FIGURES:
        is_unit = before in _UNITS if mark else before in _UNITS + _ARCS
        return after in FIGURES and (is_unit or (not mark and number.vote(gap, " ") >= 0.5))
    if mark or after not in FIGURES:
        return False
    start, stop = number.centres[gap - 1 : gap + 1]
    if number.overlay and habits.pitch:
        return stop - start >= _SPACED_PITCH * habits.pitch
    paper = ~(number.ink[:, max(0, round(start)) : max(0, round(stop))] > INKED).any(axis=0)
    widest = max((right - left for left, right in runs_of(paper)), default=0)
    return widest >= _SPACE and number.vote(gap, " ") >= 0.5
