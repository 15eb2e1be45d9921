"""A strategy: a chart with one play for each total and pair against each upcard, and a counter's
departures from it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, NAMES, RANKS
from bassette.blackjack.rules import PLAY_NAMES

# D doubles and otherwise hits, Ds otherwise stands, and Rh and Rs surrender likewise.
# A pair is split (P), played by its total (N), or given a first play of its own.
PLAYS = ("H", "S", "D", "Ds", "Rh", "Rs", "P", "N")
H, S, D, DS, RH, RS, P, N = range(len(PLAYS))
STANDING_PLAYS = (S, DS, RS)  # with three cards or more


class HandKind(StrEnum):
    HARD = "hard"
    SOFT = "soft"
    PAIR = "pair"


# A hard or soft row is known by its total, and a pair's by its rank.
ROWS = (
    *((HandKind.HARD, total) for total in range(4, 22)),
    *((HandKind.SOFT, total) for total in range(12, 22)),
    *((HandKind.PAIR, rank) for rank in RANKS),
)
ROW_OF = {row: index for index, row in enumerate(ROWS)}
FIRST_PAIR = ROW_OF[HandKind.PAIR, 0]
UPCARDS_AS_PRINTED = (*RANKS[1:], RANKS[0])


def row_of_total(total: int, is_soft: bool) -> int | None:
    return ROW_OF.get((HandKind.SOFT if is_soft else HandKind.HARD, total))


def row_label(row: int) -> str:
    kind, number = ROWS[row]
    return f"{NAMES[number]},{NAMES[number]}" if kind == HandKind.PAIR else f"{kind} {number}"


@dataclass(frozen=True, eq=False)
class Chart:
    plays: NDArray[np.int64]  # by row and upcard, as positions in PLAYS

    @classmethod
    def mimic_the_dealer(cls) -> "Chart":
        column = [N if kind == HandKind.PAIR else H if number < 17 else S for kind, number in ROWS]
        return cls(np.tile(np.array(column)[:, None], len(RANKS)))

    def table(self) -> dict[str, dict[str, str]]:
        """table()["hard 16"]["T"] is that play."""
        return {
            row_label(row): {NAMES[up]: PLAYS[self.plays[row, up]] for up in UPCARDS_AS_PRINTED}
            for row in range(len(ROWS))
        }


# The side bet stands where a row of the chart would, with two plays of its own.
INSURANCE = -1
DECLINE, INSURE = range(2)
_INSURANCE_PLAYS = ("decline", "insure")


class DepartureRecord(TypedDict):
    """A departure as it is printed and stored."""

    hand: str
    up: str
    basic: str
    play: str
    when: str
    index: int | float


@dataclass(frozen=True)
class Departure:
    """From `index` up, or if not `above` then under it, a cell has `play` in place of `basic`.

    A cell's departures follow one another outwards, so `basic` may be the play of an earlier one. A
    float index is a point on the unrounded true count, and an int is held against the rounded count.
    """

    row: int
    up: int
    basic: int
    play: int
    above: bool
    index: int | float

    @classmethod
    def insurance(cls, index: int | float, above: bool = True) -> "Departure":
        return cls(INSURANCE, ACE, DECLINE, INSURE, above, index)

    @property
    def outwards(self) -> float:
        """Sorts a cell's departures on one side into the order in which they apply."""
        return self.index if self.above else -self.index

    def applies(self, count: Any, typical: Any) -> Any:
        """At a rounded `count`, whose unrounded counts have their middle at `typical`. Or at arrays."""
        judged = count if isinstance(self.index, int) else typical
        return judged >= self.index if self.above else judged < self.index

    def record(self) -> DepartureRecord:
        names = _INSURANCE_PLAYS if self.row == INSURANCE else PLAY_NAMES
        return {
            "hand": "insurance" if self.row == INSURANCE else row_label(self.row),
            "up": NAMES[self.up],
            "basic": names[self.basic],
            "play": names[self.play],
            "when": "above" if self.above else "below",
            "index": self.index,
        }


def onto(chart: Chart, departures: Iterable[Departure]) -> list[Departure]:
    """With the `basic` of each taken from this chart, and without those that then change nothing."""
    listed, kept = list(departures), {}
    in_force: dict[tuple[int, int, bool], int] = {}
    for place, one in sorted(enumerate(listed), key=lambda item: item[1].outwards):
        own = DECLINE if one.row == INSURANCE else int(chart.plays[one.row, one.up])
        basic = in_force.get((one.row, one.up, one.above), own)
        if basic != one.play:
            kept[place], in_force[one.row, one.up, one.above] = replace(one, basic=basic), one.play
    return [kept[place] for place in sorted(kept)]


def _in_force(departures: Iterable[Departure], count: float, typical: float) -> Iterator[Departure]:
    in_order = sorted(departures, key=lambda departure: departure.outwards)
    return (departure for departure in in_order if departure.applies(count, typical))


def play_at(
    chart: Chart, departures: Iterable[Departure], count: float, typical: float
) -> tuple[Chart, bool]:
    """The chart as the `departures` leave it at a count, and whether to insure."""
    plays, insures = chart.plays.copy(), False
    for departure in _in_force(departures, count, typical):
        if departure.row == INSURANCE:
            insures = True
        else:
            plays[departure.row, departure.up] = departure.play
    return Chart(plays), insures
