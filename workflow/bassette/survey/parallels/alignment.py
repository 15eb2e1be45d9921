"""Set two tables' entries side by side, outward from the keys that they share."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from bassette.survey.parallels.index import KeyedTable, Spot
from bassette.survey.parallels.numbers import Entry

_ALIKE = 3  # last places, by which two computations of one number may differ
_MOST_UNLIKE_IN_A_RUN = 3
# What the like entries must take to write down: those of one stretch, and those of all.
_BITS_OF_A_STRETCH, _BITS_OF_A_PARALLEL = 20, 48
_BITS_OF_AN_UNLIKE_PAIR = 2  # are taken off for each
_FEWEST_ALIKE = 5


class Match(NamedTuple):
    """Two entries for one number. The second times `scale` is in the first's unit."""

    first: Entry
    second: Entry
    scale: Fraction

    @property
    def step(self) -> Fraction:
        """The coarser of their last places."""
        return max(self.first.step, self.second.step * self.scale)

    @property
    def distance(self) -> float:
        """In steps. Signs are left out, as many tables leave them out."""
        return float(abs(abs(self.first.value) - abs(self.second.value) * self.scale) / self.step)

    @property
    def agrees(self) -> bool:
        """They are equal, or the shorter is the longer rounded or cut short."""
        own = (abs(self.first.value), self.first.step)
        other = (abs(self.second.value) * self.scale, self.second.step * self.scale)
        (longer, fine), (shorter, coarse) = sorted((own, other), key=lambda one: one[1])
        if fine == coarse:
            return longer == shorter
        return -coarse / 2 <= longer - shorter < coarse


def _scale(first: Entry, second: Entry) -> Fraction:
    if not (first.value and second.value):
        return Fraction(1)
    return Fraction(10) ** round(math.log10(abs(first.value / second.value)))


def _extended(a: list[Entry], b: list[Entry], at: Spot, other: Spot) -> list[Match]:
    """Both ways, until the lines end or part."""
    scale = _scale(a[at.position], b[other.position])

    def walk(way: int, start: int) -> list[Match]:
        found, alike = list[Match](), 0
        for offset in count(start):
            i = at.position + way * offset
            j = other.position + way * offset * at.direction * other.direction
            ended = not 0 <= i < len(a), not 0 <= j < len(b)
            if any(ended) or len(found) - alike > _MOST_UNLIKE_IN_A_RUN:
                # A slip in the last entry of both lines has no like entry beyond it.
                return found if all(ended) and len(found) == alike + 1 else found[:alike]
            found.append(Match(a[i], b[j], scale))
            if found[-1].distance <= _ALIKE:
                alike = len(found)
        raise AssertionError

    return [*reversed(walk(-1, 1)), *walk(1, 0)]


def _by_label(a: list[Entry], b: list[Entry], scale: Fraction) -> list[Match]:
    """The entries of two columns whose rows have one number, which no other row has."""

    def labelled(line: list[Entry]) -> dict[float | None, Entry]:
        times = Counter(entry.argument for entry in line)
        return {e.argument: e for e in line if e.argument is not None and times[e.argument] == 1}

    others = labelled(b)
    return [Match(entry, others[x], scale) for x, entry in labelled(a).items() if x in others]


def _places(match: Match) -> tuple[int, int]:
    return id(match.first), id(match.second)


def _stretches(first: KeyedTable, second: KeyedTable) -> Iterator[list[Match]]:
    walked: set[tuple[int, int, int]] = set()
    columns: set[tuple[int, int, Fraction]] = set()
    for key, at in first.spots.items():
        if (other := second.spots.get(key)) is None:
            continue
        a, b = first.lines[at.line], second.lines[other.line]
        seed = a[at.position], b[other.position]
        if not (at.direction and other.direction):
            if (pair := (at.line, other.line, _scale(*seed))) not in columns:
                columns.add(pair)
                yield _by_label(a, b, pair[2])
        elif (at.line, *map(id, seed)) not in walked:
            stretch = _extended(a, b, at, other)
            walked.update((at.line, *_places(match)) for match in stretch)
            yield stretch


def _bits(stretch: Sequence[Match]) -> list[float]:
    """What each match shows: the bits of its number that those before it don't foretell.

    So 1, 2, 3, a run of years and round numbers show next to nothing.
    """
    bits: list[float] = []
    before, last, seen = 0.0, 0.0, set[float]()
    for match in stretch:
        if (distance := match.distance) > _ALIKE:
            bits.append(-_BITS_OF_AN_UNLIKE_PAIR)
            continue
        value = abs(float(match.first.value))
        news = min(value, abs(value - last), abs(value - 2 * last + before))
        figures = min(match.first.figures, match.second.figures)
        choices = min(news / float(match.step), 10.0 ** min(figures, 100)) / (1 + 2 * distance)
        bits.append(0 if value in seen else math.log2(max(choices, 1)))
        before, last = last, value
        seen.add(value)
    return bits


def align(first: KeyedTable, second: KeyedTable) -> list[Match]:
    """Each entry once at most, in the first table's order. Empty if they are no parallel."""
    weighed = [(stretch, _bits(stretch)) for stretch in _stretches(first, second)]
    matches: dict[tuple[int, int], Match] = {}
    taken: set[int] = set()
    total = 0.0
    for stretch, bits in sorted(weighed, key=lambda one: -sum(one[1])):
        alike = sum(one >= 0 for one in bits)
        free = [i for i, match in enumerate(stretch) if taken.isdisjoint(_places(match))]
        known = [i for i, match in enumerate(stretch) if _places(match) in matches]
        if 2 * alike <= len(stretch) or sum(bits[i] for i in free + known) < _BITS_OF_A_STRETCH:
            continue
        for i in free:
            matches[_places(stretch[i])] = stretch[i]
            taken.update(_places(stretch[i]))
            total += bits[i]
    alike = len({match.first.value for match in matches.values() if match.distance <= _ALIKE})
    if total < _BITS_OF_A_PARALLEL or alike < _FEWEST_ALIKE:
        return []
    return sorted(matches.values(), key=lambda match: match.first[:2])
