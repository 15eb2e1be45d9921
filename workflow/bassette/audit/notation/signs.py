"""What a column's marks and numbers show of its notation. Each test works on a sample."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain, pairwise
from math import log2, prod
from operator import lt
from statistics import mode

from bassette.table.notation.column import sign_of, with_signs_carried
from bassette.table.notation.declared import Notation, bare_mark, built_in, notation_named
from bassette.table.notation.digits import DigitsSpelling
from bassette.table.notation.numbers import (
    IN_FIVES,
    RING,
    is_ditto,
    is_in_bare_parts,
    read_in,
    read_marked,
)
from bassette.table.notation.parts import Pieces, cut, read_parts
from bassette.table.notation.plain import is_blank, read_plain

SAMPLE = 60  # cells
MOST = Fraction(4, 5)  # of a sample: the rest may be slips
_MARKED_SHARE = Fraction(1, 4)  # of a column, since round values are often printed bare
_LEAST_BARE_PARTS = 6  # after the first, in a whole column
_LEAST_BARE_SUMS = 5  # whose shillings and pence all keep in range
_HEADING_MARK = re.compile(r"[^\W\d_]+|\d+|'+|′+|[^\s\w.,()\[\]]")
_MISREAD = {"o": "°", "c": "°", "r": "′", "n": "″"}  # as machines read these small marks
_HIGHEST_DIFFERENCES = 4
_LIKE_ODDS = re.compile(r"\d+[¼½¾]? ?: ?[1-9]")  # minutes after a colon have two digits
_SIGNS_IN_A_CIRCLE, _DEGREES_IN_A_SIGN, _LATE_IN_A_SIGN = 12, 30, 20
_OF_THE_ZODIAC = re.compile(
    r"anomal|apog|aphel|node|mean (longit|motion)", re.IGNORECASE
)  # in a heading
_ROWS_IN_SIGNS, _ROWS_IN_NAMED_SIGNS = 12, 6  # that keep under 30°: each is a bit against sixtieths
_LEAST_SIGNS = 3
_ROWS_FOR_A_SLIP = 3  # that make up for one which doesn't
_LEAST_UNSIGNED = 3  # entries under a minus, that leave it to be understood
_BARE_DECIMAL = re.compile(r"[-−+]?\d*[.,·]\d+")
STOP_FOR_A_SPACE = re.compile(r"\d*\.(\d\d)")
_DASHED = re.compile(r"\d+(?: ?[-–—] ?\d\d?)+")
# Of entries such as 36°64, so many and this share have more than 59 after the ring.
_LEAST_PAST_SIXTY, _PAST_SIXTY_SHARE = 3, Fraction(1, 5)
_LONGEST_UNDER_SIXTY = 12  # more hundredths than this would hardly all keep under 60
_LARGEST_MEASURE = 24  # larger radices are too like each other to be told apart by size
_BITS_FOR_A_MEASURE, _BITS_FOR_A_SLIP, _LEAST_FIRST_PARTS = 10, 6, 4


def sample_of(texts: Sequence[str]) -> list[str]:
    spread = texts[:: max(1, len(texts) // SAMPLE)]
    return [text for text in spread if not is_blank(text) and not is_ditto(text)]


def with_marks() -> list[Notation]:
    return [notation for notation in built_in().values() if notation.marks]


def marks_in(heading: str) -> list[str]:
    """The heading's words and signs, any of which may be a mark."""
    return [bare_mark(token) for token in _HEADING_MARK.findall(heading)]


def run_of_marks(marks: Sequence[str], notation: Notation) -> tuple[int, int]:
    """The first part and the length of the longest run of parts that the marks begin with."""
    best = (0, 0)
    for first in notation.part_marked.get("°" if marks[0] == "o" else marks[0], ()):
        length = 1
        for part, mark in zip(range(first + 1, len(notation.sizes)), marks[1:], strict=False):
            # Seconds and thirds may be headed 2 and 3.
            ordinal = length > 1 and mark == str(part - notation.unit)
            meant = notation.part_marked.get(mark) or notation.part_marked.get(
                _MISREAD.get(mark, "")
            )
            if not ordinal and part not in (meant or ()):
                break
            length += 1
        best = max(best, (first, length), key=lambda run: run[1])
    return best


def from_heading(heading: str, choices: Iterable[Notation]) -> Notation | None:
    """The notation whose marks end the heading, as in `Equation H. M. S.`"""
    marks, choices = marks_in(heading)[-SAMPLE:], list(choices)
    for start in range(len(marks) - 1):
        for notation in choices:
            first, length = run_of_marks(marks[start:], notation)
            if start + length == len(marks):
                return notation.beginning_with(first, length)
    return None


def have_rings(sample: Sequence[str]) -> bool:
    """Whether many are like 12°38, which may be a machine's reading of 12·38."""
    return bool(sample) and sum(map(bool, map(RING.search, sample))) >= _MARKED_SHARE * len(sample)


def with_hundredths(samples: Sequence[Sequence[str]]) -> set[int]:
    """The columns whose 36°64 is 36·64, and those beside them that are too short to deny it."""
    tails = {
        j: [int(found[1]) for found in map(RING.search, sample) if found and len(found[1]) == 2]
        for j, sample in enumerate(samples)
        if have_rings(sample)
    }
    past = {j: sum(tail >= 60 for tail in own) for j, own in tails.items()}
    several = (j for j in tails if past[j] >= _LEAST_PAST_SIXTY)
    shown = {j for j in several if past[j] >= _PAST_SIXTY_SHARE * len(tails[j])}
    alike = {j for j in tails if 0 < len(tails[j]) <= _LONGEST_UNDER_SIXTY * (1 + past[j])}
    return shown and shown | alike


def from_marks(sample: Sequence[str], decimal: str, own: Iterable[Notation]) -> Notation | None:
    """The notation that the cells' own marks show. `own` are the user's, and come first."""
    unusual = [text for text in sample if not read_plain(text, decimal) or IN_FIVES.fullmatch(text)]
    if not unusual:
        return None
    enough = _MARKED_SHARE * len(sample)
    if sum(len(found[1]) > 2 for found in map(RING.search, unusual) if found) >= enough:
        return built_in()["ring-point"]  # minutes have two digits at most
    marked = [text for text in unusual if (pieces := cut(text)) and any(pieces.marks)]
    if _are_decimals(marked, sample):
        return None
    shown = [found for text in unusual if (found := read_marked(text, decimal))]
    by_name = Counter(notation.name for notation, _ in shown)
    if any(notation.bar for notation, _ in shown):
        return built_in()["bar"]
    candidates = [notation for notation in own if notation.marks]
    candidates += [built_in()[name] for name in by_name if built_in()[name].marks]

    def cells_read(notation: Notation) -> int:
        return sum(bool(read_in(text, notation, decimal)) for text in marked)

    best = max(candidates, key=cells_read, default=None)
    if best and (cells_read(best) >= enough or _marked_at_the_top(sample, best)):
        return best
    for notation, number in shown:
        in_digits = number.spelt and isinstance(number.spelt.spelling, DigitsSpelling)
        if (in_digits or notation.between) and by_name[notation.name] >= enough:
            return notation
    return None


def _are_decimals(marked: Sequence[str], sample: Sequence[str]) -> bool:
    """With one unit, as 5.0m and 7.5m are under a bare 2.5; or with north and south."""
    cuts = [*filter(None, map(cut, marked))]
    marks = {mark for pieces in cuts for mark in pieces.marks}
    has_one_unit = len(marks) == 1 and any(map(_BARE_DECIMAL.fullmatch, sample))
    return any(pieces.decimals for pieces in cuts) and (has_one_unit or marks == {"n", "s"})


def _marked_at_the_top(sample: Sequence[str], notation: Notation) -> bool:
    """A printer often marks the parts of the first entry alone."""
    top, bare = cut(sample[0]), sum(map(is_in_bare_parts, sample))
    if not (top and any(top.marks) and read_parts(sample[0], notation)):
        return False
    whole = sum(map(str.isdecimal, sample)) if all(top.marks) and len(top.marks) > 1 else 0
    # By themselves, entries such as 8—46 might be ranges or decimals.
    if len(top.marks) > 1:
        bare += sum(bool(_DASHED.fullmatch(t)) and not is_in_bare_parts(t) for t in sample)
    return 2 * (bare + whole) >= len(sample)


def bare_pieces(sample: Iterable[str]) -> list[Pieces]:
    """Of the cells that have no marks."""
    return [pieces for text in sample if (pieces := cut(text)) and not any(pieces.marks)]


def usual_count(sample: Iterable[str]) -> int | None:
    """How many parts the cells without marks mostly have."""
    counts = Counter(len(pieces.digits) for pieces in bare_pieces(sample))
    total = counts.total()
    return max((n for n in counts if counts[n] >= _MARKED_SHARE * total), default=None)


def _in_range(rows: Sequence[Sequence[int]], radices: Sequence[int]) -> int:
    return sum(all(map(lt, row[1:], radices)) for row in rows)


def keeps_in_range(rows: Sequence[Sequence[int]], radices: Sequence[int]) -> bool:
    """Whether most rows' later parts stay under their radices."""
    return bool(rows) and _in_range(rows, radices) >= MOST * len(rows)


def _bare_rows(sample: Sequence[str]) -> list[list[int]]:
    """The parts of each cell, if most cells are in bare parts."""
    # Any majority has a cell in the first half.
    if not any(map(is_in_bare_parts, sample[: len(sample) // 2 + 1])):
        return []
    rows = [[*map(int, one.digits)] for one in bare_pieces(filter(is_in_bare_parts, sample))]
    return rows if 2 * len(rows) > len(sample) else []


def _tightest(rows: list[list[int]]) -> tuple[int, ...] | None:
    """The radices under which these parts take the fewest bits, if far fewer than sixtieths do."""
    count = mode(map(len, rows))
    rows = [row for row in rows if len(row) == count]
    later = [row[1:] for row in rows]
    # Sixtieths keep low too, in a column that changes slowly or steadily.
    if sorted(later) in (later, later[::-1]) or len({row[0] for row in rows}) < _LEAST_FIRST_PARTS:
        return None
    in_sixtieths = (count - 1) * log2(60)

    def bits(radices: tuple[int, ...]) -> float:
        kept = _in_range(rows, radices)
        return kept * log2(prod(radices)) + (len(rows) - kept) * (in_sixtieths + _BITS_FOR_A_SLIP)

    known = (n.radices[k : k + count - 1] for n in with_marks() for k in range(len(n.radices)))
    best = min(dict.fromkeys(one for one in known if len(one) == count - 1), key=bits, default=None)
    if not best or best[0] > _LARGEST_MEASURE or 60 in best:
        return None
    return best if bits(best) + _BITS_FOR_A_MEASURE < len(rows) * in_sixtieths else None


def small_measures(samples: Iterable[Sequence[str]]) -> dict[int, Notation]:
    """By column, for bare parts that keep far below 60. Columns that are alike share one."""
    bare = {j: rows for j, rows in enumerate(map(_bare_rows, samples)) if rows}
    found: dict[int, Notation] = {}
    for count in {len(rows[0]) for rows in bare.values()}:
        alike = {j: rows for j, rows in bare.items() if len(rows[0]) == count}
        if any(map(_tightest, alike.values())) and (
            radices := _tightest([*chain(*alike.values())])
        ):
            measure = notation_named(",".join(map(str, radices)), {})
            found |= {j: measure for j, rows in alike.items() if keeps_in_range(rows, radices)}
    return found


def _keep_to_the_zodiac(rows: Sequence[Sequence[int]], heading: str) -> bool:
    """Their first parts pass through the signs, and their second keep under 30 degrees."""
    rows = [row for row in rows if len(row) > 2]
    within = [r for r in rows if r[0] < _SIGNS_IN_A_CIRCLE and r[1] < _DEGREES_IN_A_SIGN]
    signs, degrees = {row[0] for row in within}, [row[1] for row in within]
    # Sixtieths keep low too, in a column that changes slowly or steadily.
    if len(signs) < _LEAST_SIGNS or sorted(degrees) in (degrees, degrees[::-1]):
        return False
    if _OF_THE_ZODIAC.search(heading):
        return len(within) >= _ROWS_IN_NAMED_SIGNS and len(within) >= MOST * len(rows)
    evidence = len(within) - _ROWS_FOR_A_SLIP * (len(rows) - len(within))
    return evidence >= _ROWS_IN_SIGNS and max(degrees) >= _LATE_IN_A_SIGN


def from_bare_parts(
    sample: Sequence[str], heading: str, measure: Notation | None
) -> Notation | None:
    """Cells such as 1 2 50 are in sixtieths, unless they keep to money, signs or a small `measure`."""
    if 2 * sum(bool(_LIKE_ODDS.fullmatch(text)) for text in sample) > len(sample):
        return built_in()["odds"]
    rows = _bare_rows(sample)
    if sum(len(row) - 1 for row in rows) < _LEAST_BARE_PARTS:
        return None
    money, sixtieths = built_in()["lsd"], built_in()["sexagesimal"]
    count = mode(map(len, rows))
    if measure:
        return money if count > 2 and measure.radices == money.radices[: count - 1] else measure
    if count in (3, 4) and len(rows) >= _LEAST_BARE_SUMS and keeps_in_range(rows, money.radices):
        # The small later parts may only be those of a function that grows slowly.
        full = [row for row in rows if len(row) == count]
        if saved_as_one(full, money.radices) > saved_as_one(full, sixtieths.radices):
            return money
    if count == 2 and _step_together(rows):
        return None
    if _keep_to_the_zodiac(rows, heading):
        return built_in()["signs"]
    return sixtieths if keeps_in_range(rows, sixtieths.radices) else None


def _step_together(rows: Sequence[Sequence[int]]) -> bool:
    """As the two ages do in 21 - 1, 22 - 2 and 23 - 3, which are two numbers and not one."""
    differences = Counter(row[0] - row[-1] for row in rows)
    return len(set(map(tuple, rows))) > 2 and max(differences.values()) >= MOST * len(rows)


def goes_round(texts: Iterable[str]) -> bool:
    """Whether a column in signs drops whole circles, as tables of mean motion do."""
    signs = []
    for pieces in filter(None, map(cut, texts)):
        if pieces.negative:
            return False
        if len(pieces.digits) > 1:
            signs.append(int(pieces.digits[0]))
    within = sum(sign < _SIGNS_IN_A_CIRCLE for sign in signs)
    if _SIGNS_IN_A_CIRCLE in signs or within < MOST * len(signs):
        return False
    return any(2 * abs(b - a) >= _SIGNS_IN_A_CIRCLE for a, b in pairwise(signs))


def leaves_minus_understood(texts: Sequence[str], decimal: str) -> bool:
    """As a thermometer's −40, 39, 38 … 1, 0, +1 does, which only so runs one way."""
    if not texts or sign_of(texts[0]) != "-":
        return False
    marks = [*map(sign_of, texts)]
    if marks.count("-") > 1 or "+" not in marks or marks.index("+") <= _LEAST_UNSIGNED:
        return False
    restored = with_signs_carried(texts[: marks.index("+") + 1])
    values = [number.value for text in restored if (number := read_plain(text, decimal))]
    rises = [a < b for a, b in pairwise(values)]
    return len(rises) > _LEAST_UNSIGNED and sum(rises) >= MOST * len(rises)


def are_parted_by_stops(sample: Sequence[str], notation: Notation) -> bool:
    """Under `° ′`, 3.44 has minutes if many such all keep under 60, as decimals wouldn't."""
    tails = [int(found[1]) for found in map(STOP_FOR_A_SPACE.fullmatch, sample) if found]
    are_many = len(set(tails)) > _LONGEST_UNDER_SIXTY and len(tails) >= MOST * len(sample)
    return are_many and notation.count == 2 and max(tails) < notation.radices[notation.first]


def value_of(parts: Sequence[int], radices: Sequence[int]) -> int:
    """As a count of the last part."""
    value = parts[0]
    for part, radix in zip(parts[1:], radices, strict=False):
        value = value * radix + part
    return value


def written_out(texts: Iterable[str]) -> float:
    """The bits in their digits."""
    return math.log2(10) * sum(sign.isnumeric() for text in texts for sign in text)


def saved_by_smoothness(numbers: Sequence[tuple[str, Fraction | int, Fraction | int]]) -> float:
    """In bits, by foretelling each from those above it. Each has its text, value and last place."""
    differences, best = [value for _, value, _ in numbers], 0.0
    in_full = [(written_out([text]), step) for text, _, step in numbers]
    for order in range(1, _HIGHEST_DIFFERENCES + 1):
        # The first few have too few above them, and keep their differences of lower order.
        differences[order:] = [b - a for a, b in pairwise(differences[order - 1 :])]
        saved = (
            full - math.log2(1 + abs(2 * difference // step))
            for (full, step), difference in zip(in_full[1:], differences[1:], strict=True)
        )
        best = max(best, sum(max(0.0, bits) for bits in saved))
    return best


def saved_as_one(rows: Sequence[Sequence[int]], radices: Sequence[int]) -> float:
    """The same, if each row holds the parts of one number. Each is worth two digits or more."""
    texts = ("".join(f"{part:02}" for part in row) for row in rows)
    return saved_by_smoothness(
        [(text, value_of(row, radices), 1) for text, row in zip(texts, rows, strict=True)]
    )
