"""Read a column of ordinary numbers, in which each entry helps to read the others."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from bassette.table.notation.numbers import OTHER_MARK, read_in
from bassette.table.notation.plain import (
    MAX_NUMBER_LENGTH,
    Number,
    is_blank,
    read_plain,
    read_with_letters,
    tidied,
)

_SAMPLE = 60  # cells
_NEIGHBOURS = 2  # on each side
_REACH = 3  # times the neighbours' range
_HYPHENS_SHARE = 0.3  # of a column; fewer are judged by their neighbours
_FIRST_RANGE = 10  # as in 0-10; later ones at most double
_UNEVEN = 4  # times the least step
# What machines make of a raised point, and a unit set over the point, as in 2s.5.
_ODD_POINT = re.compile(r"([-+]?\d*)(?:[-,:;'°]|[sl][.·])(\d+)")
HYPHEN_POINT = re.compile(r"([-+−]? ?\d{1,30})-(\d{1,30})")
_BARE = {mark: re.compile(rf"[-\d{mark}\n]*") for mark in OTHER_MARK}
_STUCK_LETTER = re.compile(r"[-+−]?[\d.,·]*\d[^\W\d]")
_LETTER = re.compile(r"[^\W\d]")
_UNIT_SHARE = 0.25  # of a column's entries, for their letters to be units though the first has none
_DASH_AFTER = re.compile(r"(?<=\d) ?[-−–—]$")
_PLUS_AFTER = re.compile(r"\d ?\+$", re.MULTILINE)
_STEPS_FROM_NOUGHT = 2
_IN_ORDER_SHARE, _MOST_CHANGES_OF_SIGN = 0.9, 2
_SIGNED = re.compile(r"([-−–—+]) ?(?=[\d.,·])")


def read_plain_column(texts: Sequence[str], decimal: str) -> list[Number | None]:
    """`decimal` is the table's mark, which holds unless most of the column shows the other.

    >>> [n.plain for n in read_plain_column(["1.103", "1.130", "1,158", "1.216", "1.276"], ".")]
    ['1.103', '1.130', '1.158', '1.216', '1.276']
    """
    joined = "\n".join(texts)
    if "-" in joined and _has_hyphens_for_points(texts):
        texts = [HYPHEN_POINT.sub(rf"\1{decimal}\2", text) for text in texts]
    if OTHER_MARK[decimal] in joined:
        sample = texts[:: max(1, len(texts) // _SAMPLE)]
        shown = Counter(_mark_shown(text) for text in sample if "." in text or "," in text)
        if 2 * shown[OTHER_MARK[decimal]] > shown.total():
            decimal = OTHER_MARK[decimal]
    if "+" in joined and _PLUS_AFTER.search(joined):
        texts = _without_rounding_marks(texts, decimal)
    # Plain numbers seldom recur, so they go round the cache.
    as_read = [read_plain(text, decimal) or read_in(text, None, decimal) for text in texts]
    if _BARE[decimal].fullmatch(joined) and all(as_read):
        return as_read
    places = Counter(number.places for number in as_read if number)
    for i in _with_stray_letters(texts):
        as_read[i] = read_with_letters(texts[i], decimal)
    numbers = list(as_read)
    for i, (text, number) in enumerate(zip(texts, as_read, strict=True)):
        is_clear = number and not number.glyph and text[:1] != "("
        is_usual = number and is_clear and 2 * places[number.places] > places.total()
        if is_usual or not text or text.isdecimal() or len(text) > MAX_NUMBER_LENGTH:
            continue
        around = [n for n in as_read[max(0, i - _NEIGHBOURS) : i] if n]
        around += [n for n in as_read[i + 1 : i + 1 + _NEIGHBOURS] if n]
        if not (number and _is_like(number, around)):
            likes = (one for one in _other_readings(text, decimal) if _is_like(one, around))
            numbers[i] = next(likes, number)
    return numbers


def _with_stray_letters(texts: Sequence[str]) -> list[int]:
    """A unit is printed at the top, or often. Elsewhere the w of 1.6010w is a misread figure."""
    entries = [text for text in texts if any(map(str.isdecimal, text))]
    lettered = [text for text in entries if _LETTER.search(text)]
    if lettered[:1] == entries[:1] or len(lettered) > max(1, _UNIT_SHARE * len(entries)):
        return []
    return [i for i, text in enumerate(texts) if _STUCK_LETTER.fullmatch(text)]


def _without_rounding_marks(texts: Sequence[str], decimal: str) -> Sequence[str]:
    """1447+ and 1158— say "a little more" and "a little less". Signs would change near nought."""
    bare = [_DASH_AFTER.sub("", text) for text in texts]
    sizes = [number.value for text in bare if (number := read_plain(text, decimal))]
    steps = [abs(b - a) for a, b in pairwise(sizes)]
    if steps and min(sizes) > _STEPS_FROM_NOUGHT * median(steps):
        return bare
    dashed = [size != text for text, size in zip(texts, bare, strict=True) if not is_blank(text)]
    turns = [a != b for a, b in pairwise(dashed)]
    # Signs that come and go, other than by turns, wouldn't leave the sizes in order.
    rises = [b > a for a, b in pairwise(sizes)]
    in_order = max(rises.count(True), rises.count(False)) >= _IN_ORDER_SHARE * len(rises)
    if in_order and _MOST_CHANGES_OF_SIGN < sum(turns) < len(turns):
        return bare
    return [text if size == text else f"-{size}" for text, size in zip(texts, bare, strict=True)]


def _has_hyphens_for_points(texts: Sequence[str]) -> bool:
    """As in 29-766, for a raised point. In a column of ranges, each would rise."""
    found = [*filter(None, map(HYPHEN_POINT.fullmatch, texts))]
    ends = (one.groups() for one in found)
    ranges = (a.isdecimal() and int(a) < int(b) <= 2 * int(a) + _FIRST_RANGE for a, b in ends)
    return _HYPHENS_SHARE * sum(map(bool, texts)) < len(found) and not all(ranges)


def _mark_shown(text: str) -> str | None:
    """The decimal mark with which alone the text is a number."""
    marks = [mark for mark in OTHER_MARK if read_plain(text, mark)]
    return marks[0] if len(marks) == 1 else None


def _other_readings(text: str, decimal: str) -> Iterator[Number]:
    numbers = [read_plain(text, OTHER_MARK[decimal])]
    if found := _ODD_POINT.fullmatch(tidied(text)):
        numbers.append(read_plain(f"{found[1]}.{found[2]}") if found[1] else None)
    # Accountants bracket a loss, and observers a value that they had to supply.
    if text.startswith("("):
        numbers.append(read_plain(text.strip("()"), decimal))
    return filter(None, numbers)


def _is_like(number: Number, around: Sequence[Number]) -> bool:
    """It has the places of a neighbour, and lies among them or not far beyond."""
    if not any((number.style, number.places) == (other.style, other.places) for other in around):
        return False
    low, high = min(n.value for n in around), max(n.value for n in around)
    if number.value < 0 <= low:
        return False
    reach = _REACH * (high - low)
    return low - reach <= number.value <= high + reach


def run_on(numbers: Sequence[Number]) -> bool:
    """Whether they go one way, by steps of much the same size."""
    steps = [b.value - a.value for a, b in pairwise(numbers)]
    if len(steps) < 2 or min(steps) * max(steps) <= 0:
        return False
    return max(map(abs, steps)) <= _UNEVEN * min(map(abs, steps))


def sign_of(text: str) -> str:
    """Plus, minus or nothing."""
    found = _SIGNED.match(text)
    return "" if not found else "+" if found[1] == "+" else "-"


def with_signs_carried(texts: Sequence[str]) -> list[str]:
    """Where a sign is printed only when it changes."""
    restored, above = [], ""
    for text in texts:
        above = sign_of(text) or above
        restored.append(text if sign_of(text) or is_blank(text) or above != "-" else f"-{text}")
    return restored
