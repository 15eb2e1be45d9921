"""Glyphs and rules in their places on an upright page: all that the finder of tables is given."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from bassette.scan.signs import PRIMES, STOPS, TURNED

Numbers = NDArray[np.float64]
UNKNOWN = "\ufffd"  # stands for a figure that is there and can't be read
DASHES = "-–—−"
DOTS = STOPS + "·…"
_MARKS = DOTS + DASHES + PRIMES + "\"'„”/+|_="


class Level(IntEnum):
    ON_THE_LINE = 0
    RAISED = 1
    LOWERED = 2


@dataclass(frozen=True, eq=False)
class Area:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def edges(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    def overlap(self, other: "Area") -> float:
        """Of their widths. If they have none, minus the distance between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def holds(self, other: "Area") -> bool:
        """Whether the other's centre is inside."""
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def grown(self, across: float, down: float) -> "Area":
        return Area(self.left - across, self.top - down, self.right + across, self.bottom + down)


def hull(areas: Iterable[Area]) -> Area:
    lefts, tops, rights, bottoms = zip(*(area.edges for area in areas), strict=True)
    return Area(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, eq=False)
class Glyph(Area):
    sign: str
    line: float  # the y of its line's middle, which is the same for a 6, a 9 and a point
    size: float  # the height of a tall figure in its type
    level: Level = Level.ON_THE_LINE
    certainty: float = 1.0  # the chance that it is there, and is this sign

    @property
    def is_figure(self) -> bool:
        return self.sign.isnumeric() or self.sign == UNKNOWN

    @property
    def is_mark(self) -> bool:
        return self.sign in _MARKS

    @property
    def is_turned(self) -> bool:
        return self.sign == TURNED


@dataclass(frozen=True)
class Rules:
    """Those that run one way, as points at every `step` along them. So they may waver and break."""

    along: Numbers = field(default_factory=lambda: np.zeros(0))  # in order
    at: Numbers = field(default_factory=lambda: np.zeros(0))
    step: float = 1.0

    def with_pieces(self, pieces: Iterable[tuple[float, float, float]]) -> "Rules":
        """Each is its place, its start and its stop."""
        along, at = self.along.tolist(), self.at.tolist()
        for place, start, stop in pieces:
            steps = range(round(start / self.step), round(stop / self.step))
            along += [(step + 0.5) * self.step for step in steps]
            at += [place] * len(steps)
        order = np.argsort(along, kind="stable")
        return Rules(np.round(along, 3)[order], np.array(at)[order], self.step)

    def share(self, between: tuple[float, float], start: float, stop: float) -> float:
        """Of the way from `start` to `stop`, how much has a rule `between` these two places."""
        if not len(self.along):
            return 0.0
        first, last = np.searchsorted(self.along, (start, stop))
        at = self.at[first:last]
        shown = self.along[first:last][(between[0] <= at) & (at <= between[1])]
        return len(set(shown.tolist())) * self.step / max(stop - start, self.step)


@dataclass(frozen=True)
class Type:
    """What is printed on a page."""

    glyphs: list[Glyph]
    down: Rules = Rules()
    across: Rules = Rules()
