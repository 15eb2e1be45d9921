"""Set two tables' entries side by side, outward from the keys that they share."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from bassette.survey.parallels.index import KeyedTable, Spot
from bassette.survey.parallels.numbers import Entry

_ALIKE = 3  # last places, by which two computations of one number may differ
_MOST_UNLIKE_IN_A_RUN = 3
# Two functions that merely run close seldom agree, and seldom cross as scattered entries do.
_LEAST_SHARE_AGREEING_OR_CROSSING = 0.4
# What the like entries must take to write down: those of one stretch, and those of all.
_BITS_OF_A_STRETCH, _BITS_OF_A_PARALLEL = 20, 40
_BITS_OF_AN_UNLIKE_PAIR = 2  # are taken off for each
_FEWEST_ALIKE = 5
# Multiples of one number foretell each other. They make a parallel all the same if that number
# has so many figures, and they fill this share of the shorter line.
_FIGURES_OF_A_RARE_FACTOR, _SHARE_OF_A_LINE, _BITS_OF_A_MULTIPLE = 3, 0.8, 3
_MOST_PARTS = 10  # in a run of proportional parts
_STEPS_IN_A_FLOAT = 1e12  # a longer number is compared exactly


class Match(NamedTuple):
    """Two entries for one number. Signs are left out, as many tables leave them out."""

    first: Entry
    second: Entry
    power: int  # of ten, that brings the second to the first's unit
    unit: float  # the coarser of their last places
    above: float  # the first less the second, in those
    agrees: bool  # they are equal, or the shorter is the longer rounded or cut short

    @property
    def distance(self) -> float:
        return abs(self.above)


def _match(first: Entry, second: Entry, power: int) -> Match:
    scale = 10.0**power
    unit = max(first.unit, second.unit * scale)
    above = round((first.size - second.size * scale) / unit, 3)
    if first.size > _STEPS_IN_A_FLOAT * unit:
        above = float(abs(first.value) - abs(second.value) * Fraction(10) ** power) / unit
    if math.isclose(first.unit, second.unit * scale):
        agrees = not above
    else:
        agrees = -0.5 <= (above if first.unit < unit else -above) < 1
    return Match(first, second, power, unit, above, agrees)


def _power(first: Entry, second: Entry) -> int:
    return round(math.log10(first.size / second.size)) if first.size and second.size else 0


def _walk(a: list[Entry], b: list[Entry], ours: range, theirs: range, power: int) -> list[Match]:
    """Along these positions, until the lines end or part."""
    found, alike = list[Match](), 0
    for i, j in zip(ours, theirs, strict=False):
        found.append(_match(a[i], b[j], power))
        if found[-1].distance <= _ALIKE:
            alike = len(found)
        elif len(found) - alike > _MOST_UNLIKE_IN_A_RUN:
            break
    # A slip in the last entry of both lines has no like entry beyond it.
    return found if len(ours) == len(theirs) == alike + 1 else found[:alike]


def _extended(a: list[Entry], b: list[Entry], at: Spot, other: Spot) -> list[Match]:
    def onward(line: list[Entry], spot: Spot, way: int) -> range:
        way *= spot.direction
        return range(spot.position, len(line) if way > 0 else -1, way)

    power = _power(a[at.position], b[other.position])
    back, forth = (
        _walk(a, b, onward(a, at, way), onward(b, other, way), power)
        for way in (-at.direction, at.direction)
    )
    return [*back[:0:-1], *forth]


def _by_label(a: list[Entry], b: list[Entry], power: int) -> list[Match]:
    """The entries of two columns whose rows have one number, which no other row has."""

    def labelled(line: list[Entry]) -> dict[float | None, Entry]:
        times = Counter(entry.argument for entry in line)
        return {e.argument: e for e in line if e.argument is not None and times[e.argument] == 1}

    others = labelled(b)
    return [_match(entry, others[x], power) for x, entry in labelled(a).items() if x in others]


def _stretches(first: KeyedTable, second: KeyedTable) -> Iterator[tuple[list[Match], int]]:
    """Each with the length of its shorter line."""
    walked: set[tuple[int, Entry, Entry]] = set()
    columns: set[tuple[int, int, int]] = set()
    for at, other in first.shared_with(second):
        a, b = first.lines[at.line], second.lines[other.line]
        seed = a[at.position], b[other.position]
        if not (at.direction and other.direction):
            if (pair := (at.line, other.line, _power(*seed))) not in columns:
                columns.add(pair)
                yield _by_label(a, b, pair[2]), min(len(a), len(b))
        elif (at.line, *seed) not in walked:
            stretch = _extended(a, b, at, other)
            walked.update((at.line, match.first, match.second) for match in stretch)
            yield stretch, min(len(a), len(b))


def _is_next_part(size: float, last: float, unit: float) -> bool:
    """Whether they are neighbours among the first few multiples of one number."""
    step = abs(size - last)
    parts = round(last / step) if step and last < (_MOST_PARTS + 1) * step else 0
    return parts > 0 and abs(step - last / parts) <= unit


def _bits(stretch: Sequence[Match], foretold: set[Entry]) -> list[float]:
    """What each match shows: the bits of its number that those before it don't foretell.

    So 1, 2, 3, a run of years and round numbers show next to nothing, and proportional parts
    little more than one number does.
    """
    bits: list[float] = []
    past, seen = [0.0] * 4, set[float]()
    for match in stretch:
        if match.distance > _ALIKE:
            bits.append(-_BITS_OF_AN_UNLIKE_PAIR)
            continue
        size = match.first.size
        # The last two allow for columns that are interleaved.
        guesses = 0, past[-1], 2 * past[-1] - past[-2], past[-2], 2 * past[-2] - past[-4]
        news = min(abs(size - guess) for guess in guesses)
        figures = min(match.first.figures, match.second.figures)
        choices = min(1 + 2 * news / match.unit, 10**figures)
        if _is_next_part(size, past[-1], match.unit):
            choices = min(choices, _MOST_PARTS)
        choices /= 1 + 2 * match.distance
        is_known = size in seen or (match.first in foretold and match.second in foretold)
        bits.append(0 if is_known else math.log2(max(choices, 1)))
        past.append(size)
        seen.add(size)
    return bits


def _are_rare_multiples(stretch: Sequence[Match], room: int) -> bool:
    rises = [
        round(abs(b.first.size - a.first.size) / b.unit)
        for a, b in pairwise(stretch)
        if a.agrees and b.agrees
    ]
    if len(stretch) < _SHARE_OF_A_LINE * room or len(rises) < _FEWEST_ALIKE:
        return False
    rise = median_low(rises)
    is_even = 2 * sum(abs(one - rise) <= 1 for one in rises) > len(stretch)
    return is_even and len(str(rise).strip("0")) >= _FIGURES_OF_A_RARE_FACTOR


def _is_close(stretch: Sequence[Match]) -> bool:
    alike = [match for match in stretch if match.distance <= _ALIKE]
    agreeing = sum(match.agrees for match in alike)
    crossing = sum(a.above * b.above < 0 for a, b in pairwise(alike))
    least = _LEAST_SHARE_AGREEING_OR_CROSSING * len(alike)
    return 2 * len(alike) > len(stretch) and agreeing + crossing >= least


def _unanimous(pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
    distinct = set(pairs)
    times = Counter(own for own, _ in distinct)
    return {own: other for own, other in distinct if times[own] == 1}


def _between(first: KeyedTable, second: KeyedTable, matches: Sequence[Match]) -> Iterator[Match]:
    """The entries in a row and a column that are both matched, which slips may have cut off."""
    rows = _unanimous((one.first.row_index, one.second.row_index) for one in matches)
    columns = _unanimous((one.first.column_index, one.second.column_index) for one in matches)
    powers = _unanimous((one.first.column_index, one.power) for one in matches)
    others = {(one.row_index, one.column_index): one for one in second.entries}
    for entry in first.entries:
        row, column = entry.row_index, entry.column_index
        if column in powers and (other := others.get((rows.get(row, -1), columns.get(column, -1)))):
            yield _match(entry, other, powers[column])


def align(first: KeyedTable, second: KeyedTable) -> list[Match]:
    """Each entry once at most, in the first table's order. Empty if they are no parallel."""
    if not (stretches := [one for one in _stretches(first, second) if _is_close(one[0])]):
        return []
    foretold = first.foretold | second.foretold
    weighed = []
    for stretch, room in stretches:
        bits = _bits(stretch, foretold)
        if _are_rare_multiples(stretch, room):
            bits = [one + _BITS_OF_A_MULTIPLE for one in bits]
        weighed.append((stretch, bits))
    taken: dict[Entry, Match] = {}

    def take(match: Match) -> bool:
        if is_free := match.first not in taken and match.second not in taken:
            taken[match.first] = taken[match.second] = match
        return is_free

    total = 0.0
    for stretch, bits in sorted(weighed, key=lambda one: -sum(one[1])):
        pairs = list(zip(stretch, bits, strict=True))
        undisputed = (n for m, n in pairs if taken.get(m.first, m) == taken.get(m.second, m) == m)
        if sum(undisputed) >= _BITS_OF_A_STRETCH:
            total += sum(n for match, n in pairs if take(match))
    alike = {match.first.size for match in taken.values() if match.distance <= _ALIKE}
    if total < _BITS_OF_A_PARALLEL or len(alike) < _FEWEST_ALIKE:
        return []
    for match in _between(first, second, list(taken.values())):
        take(match)
    return [taken[entry] for entry in first.entries if entry in taken]
