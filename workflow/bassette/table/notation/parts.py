"""Numbers in several parts, such as 2l. 19s. 10d., 5° 13′ 46″ and 1 2 50."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from math import lcm
from statistics import mode

from bassette.table.notation.declared import End, Notation, bare_mark, built_in, notation_named
from bassette.table.notation.plain import (
    DIGIT_FOR_LETTER,
    MAX_NUMBER_LENGTH,
    TEXTS_KEPT,
    Number,
    Precision,
    Style,
    precision_of,
    tidied,
    with_vulgar_fraction,
    write_decimal,
)

_SEPARATORS = " .,;:-/|·„"
_NOTE_MARKS = " *†‡?"
_LEAD = re.compile(r"([-+]?) ?([^\d\s.,+-]{1,4}\.? ?)?(?=\d)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")
_PART = re.compile(r"(\d+)(\D*)")
_LAST_FRACTION = re.compile(r"(.*\d\D*?) (\d)/([2-9]|1[0-6])(\D*)")
# Any other pair, such as 2/6, may be shillings and pence.
_LONE_FRACTION = re.compile(r"(?:1/[2348]|2/3|3/4|[357]/8)(?![\d/])\D*")
_SHILLING_STROKE = re.compile(r"\d/\d")
# Marks that stood over a column's first entry, and were copied into its cell.
_MARKS_ABOVE = re.compile(r"((?:[^\d\s]{1,5} ){2,})(\d[\d .,·]*)")
_ZODIAC = "♈♉♊♋♌♍♎♏♐♑♒♓"
_LAST_DECIMALS = re.compile(r"(.*\d[^\d\s.,·]*)([.,·])(\d+)(\D*)")
_LOOKS_LIKE_DIGITS = re.compile(r"(?<![^\W\d])[lIO](?=\d)|(?<=\d)[IO]|(?<= )[IO](?![a-z]{2})")
_POINT_OF_THE_COMPASS = re.compile(
    r"(?:(?<=\d \d)|(?<=\d \d\d)) [NEW]\.?$|(?<=['′″\"]) ?[NSEW]\.?$"
)
# A lone dash in front may be a sign, and one between two numbers may only part them.
_DASH_FOR_NOUGHT = re.compile(r"(?:(?:\d+|-) )+-|- - \d+")
_HOLDS_A_PLACE = re.compile(r"""(?:^| )(?:[-–—"”〃]|,,|\.\.+)(?: |$)""")
_RAGGED_SHARE = Fraction(2, 3)  # of a column of no one length, the most that are equally long
_COMMON_RADICES = (2, 3, 4, 6, 8, 10, 12, 14, 16, 20, 24, 28, 30, 32, 40, 60, 100, 220, 1760)
_USUAL_RADIX, _ROOM = 100, 3  # a larger one is at most so many times its part
_RADICES_TRIED, _MOST_UNNAMED_PARTS = 3, 3  # for each part, the least that would hold it
# A last part counts as the column's if so many cells, and this share, reach it.
_LEAST_REACHING, _REACHING_SHARE = 2, Fraction(1, 4)

# Short entries begin with the first part if so many, and this share, are too large for a later one.
_LEAST_TOO_LARGE, _TOO_LARGE_SHARE = 2, Fraction(1, 5)


@dataclass(frozen=True)
class Pieces:
    """A number cut up, before any notation says what its parts are worth."""

    negative: bool
    lead: str  # a mark before the first part, as £ is
    digits: Sequence[str]
    after: Sequence[str]  # what follows each part, up to the next
    rest: Fraction  # a fraction of the last part
    decimals: int  # how many places that fraction has, if it is decimal
    point: str

    @cached_property
    def marks(self) -> Sequence[str]:
        marks = [bare_mark(text.strip(_SEPARATORS)) for text in self.after]
        return [marks[0] or bare_mark(self.lead), *marks[1:]]


@lru_cache(TEXTS_KEPT)
def cut(text: str) -> Pieces | None:
    if len(text) > MAX_NUMBER_LENGTH:
        return None
    text = _POINT_OF_THE_COMPASS.sub("", tidied(text).rstrip(_NOTE_MARKS))
    if found := _MARKS_ABOVE.fullmatch(text):
        marks, parts = (side.split() for side in found.groups())
        if len(marks) == len(parts):
            text = " ".join(part + mark for part, mark in zip(parts, marks, strict=True))
    elif text and text[0] in _ZODIAC:
        text = f"{_ZODIAC.index(text[0])}ˢ {text[1:].lstrip()}"
    if _DASH_FOR_NOUGHT.fullmatch(text):
        text = text.replace("-", "0")
    start = _LEAD.match(text)
    if not start:
        return None
    body, rest, decimals, point = text[start.end() :], Fraction(0), 0, "."
    if grouped := _THOUSANDS.match(body):
        body = grouped[0].replace(",", "") + body[grouped.end() :]
    if _LONE_FRACTION.fullmatch(body):
        body = f"0 {body}"
    if found := _LAST_FRACTION.fullmatch(body):
        # The fraction may stand for a part by itself, as in 3s. ½d.
        alone = found[4].strip(_SEPARATORS) and not found[1][-1].isdecimal()
        body = found[1] + (" 0" if alone else "") + found[4]
        rest = Fraction(int(found[2]), int(found[3]))
    elif (found := _LAST_DECIMALS.fullmatch(body)) and _ends_in_decimals(found):
        body, point, decimals = found[1] + found[4], found[2], len(found[3])
        rest = Fraction(int(found[3]), 10**decimals)
    digits, after = zip(*_PART.findall(body), strict=True)
    return Pieces(start[1] == "-", start[2] or "", digits, after, rest, decimals, point)


def _ends_in_decimals(found: re.Match[str]) -> bool:
    """As 13 46.5 and 46″.5 do. In 2.19.10, 1;2,50 and 19s.10d. the stop only parts the parts."""
    before, point, tail, mark = found.groups()
    if not before[-1].isdecimal():
        return not mark.strip()
    if mark.strip(_SEPARATORS) or (len(tail) > 2 and before.isdecimal() and point != ","):
        return True
    return " " in before and not re.search(rf"\d[{point};]", before)


@dataclass(frozen=True)
class PartsSpelling:
    notation: Notation
    first: int
    last: int
    lead: str
    after: tuple[str, ...]  # for each part from the first to the last
    padded: bool  # 04 for 4
    split: int = 1  # into how many the last part is divided
    decimals: int = 0
    point: str = "."

    @property
    def steps(self) -> tuple[int, ...]:
        if self.split > 1:
            return tuple(n for n in (2, 5, 10) if self.split % n == 0)
        return self.notation.steps_of(self.last)

    @property
    def precision(self) -> Precision:
        places, unit = self.last - self.notation.unit, self.notation.sizes[self.last] / self.split
        in_sixtieths = places >= 0 and unit == precision_of(Style.SEXAGESIMAL, places).unit
        style = Style.SEXAGESIMAL if in_sixtieths else Style.COMPOUND
        return Precision(style, places, unit, self)

    def _counts(self, value: Fraction) -> tuple[list[int], Fraction]:
        """Of each part up to the last, and the fraction of that one which is left."""
        counts, rest = [], abs(value)
        for part, size in enumerate(self.notation.sizes[: self.last + 1]):
            # Without marks, a part in front would change the meaning of the others.
            skipped = part < self.first and not self._can_lengthen
            count, rest = (0, rest) if skipped else divmod(rest, size)
            counts.append(count)
        return counts, rest / self.notation.sizes[self.last]

    @property
    def _is_marked(self) -> bool:
        return any(text.strip(_SEPARATORS) for text in (self.lead, *self.after))

    @property
    def _can_lengthen(self) -> bool:
        return self.notation.counts_from_the_end or (self._is_marked and self.first < self.last)

    def following(self, part: int) -> str:
        """What is written after a part, when another comes next."""
        if self.first <= part < self.last:
            return self.after[part - self.first]
        if part == self.last and self._is_marked:
            return self.after[-1] + " "
        if self._is_marked and part < len(self.notation.marks) and self.notation.marks[part]:
            return self.notation.marks[part][0] + " "
        return self.after[-2] if len(self.after) > 1 else ","

    def write(self, value: Fraction, precision: Precision) -> str:
        counts, rest = self._counts(value)
        start = next((part for part, count in enumerate(counts) if count), self.last)
        if not self.notation.counts_from_the_end:
            start = min(start, self.first)
        text = ("-" if value < 0 else "") + (self.lead if start == self.first else "")
        for part in range(start, self.last + 1):
            digits = str(counts[part]).zfill(2 if self.padded and part > start else 1)
            if part < self.last:
                text += digits + self.following(part)
            elif self.decimals:
                tail = write_decimal(rest, self.decimals, leading_zero=False)[1:]
                text += digits + self.point + tail + self.after[-1]
            else:
                fraction = with_vulgar_fraction(rest) if rest else ""
                text += digits + (" " if "/" in fraction else "") + fraction + self.after[-1]
        return text

    def digits(self, value: Fraction, precision: Precision) -> str:
        counts, rest = self._counts(value)
        return _plain(value < 0, [*map(str, counts)], rest, self.decimals)

    def for_column(self, numbers: Sequence[Number]) -> list[Precision]:
        """Parts that are zero are often left off, so the finest that is at all common is meant."""
        spelt = Counter(n.spelt.spelling for n in numbers if n.spelt)
        own = {s: many for s, many in spelt.most_common() if isinstance(s, PartsSpelling)}
        lasts: Counter[int] = Counter()
        for spelling, many in own.items():
            lasts[spelling.last] += many
        enough = max(Fraction(_LEAST_REACHING), _REACHING_SHARE * len(numbers))
        last = max([lasts.most_common(1)[0][0], *(p for p in lasts if lasts[p] >= enough)])
        reaching = [s for s in own if s.last == last]
        usual = min(reaching, key=lambda s: (s.first, -s.decimals if own[s] >= enough else 0))
        split = (
            usual.split if usual.decimals else lcm(*(s.split for s in reaching if not s.decimals))
        )
        usual = replace(usual, split=split, padded=any(s.padded for s in own))
        # A run of cells may go a part further, as where a function changes slowly.
        precision = usual.precision
        return [precision if not _finer(n, last) else n.spelt or precision for n in numbers]


def _finer(number: Number, last: int) -> bool:
    spelling = number.spelt and number.spelt.spelling
    return isinstance(spelling, PartsSpelling) and spelling.last > last


def _plain(negative: bool, digits: list[str], rest: Fraction, decimals: int) -> str:
    text = ",".join(digits)
    if decimals:
        text += write_decimal(rest, decimals, leading_zero=False)
    elif rest:
        text += f" {rest}"
    return "-" + text if negative else text


def parts_of(marks: Sequence[str], notation: Notation) -> list[int] | None:
    """The part that each mark names. An empty mark stands for the part next to a marked one."""
    if not any(marks):
        first = notation.first
        if notation.counts_from_the_end:
            first = len(notation.sizes) - len(marks)
        fits = 0 <= first <= len(notation.sizes) - len(marks)
        return [*range(first, first + len(marks))] if fits else None
    parts: list[int] = []
    unmarked = next(i for i, mark in enumerate(marks) if mark)
    for mark in marks[unmarked:]:
        least = parts[-1] + 1 if parts else unmarked
        options = notation.part_marked.get(mark, ()) if mark else (least,)
        part = next((part for part in options if least <= part < len(notation.sizes)), None)
        if part is None:
            return None
        parts.append(part)
    return [*range(parts[0] - unmarked, parts[0]), *parts]


def from_pieces(pieces: Pieces, notation: Notation) -> Number | None:
    parts = parts_of(pieces.marks, notation)
    if parts is None or (pieces.lead and bare_mark(pieces.lead) not in notation.part_marked):
        return None
    sizes, first, last = notation.sizes, parts[0], parts[-1]
    digits = dict(zip(parts, pieces.digits, strict=True))
    after = dict(zip(parts, pieces.after, strict=True))
    value = sum((int(digits[part]) * sizes[part] for part in parts), pieces.rest * sizes[last])
    following = tuple(
        after[part] if part in after else "".join(notation.marks[part][:1]) + " "
        for part in range(first, last + 1)
    )
    padded = any(len(text) > 1 and text[0] == "0" for text in pieces.digits[1:])
    split = 10**pieces.decimals if pieces.decimals else pieces.rest.denominator
    precision = PartsSpelling(
        notation, first, last, pieces.lead, following, padded, split, pieces.decimals, pieces.point
    ).precision
    every_part = [digits.get(part, "0") for part in range(last + 1)]
    every_part[first] = str(int(every_part[first]))
    return Number(
        -value if pieces.negative else value,
        precision.style,
        precision.places,
        _plain(pieces.negative, every_part, pieces.rest, pieces.decimals),
        spelt=precision,
        out_of_range=any(int(digits[part]) >= notation.radices[part - 1] for part in parts[1:]),
    )


@lru_cache(TEXTS_KEPT)
def read_parts(text: str, notation: Notation) -> Number | None:
    """A number in this notation, with its marks or without."""
    pieces = cut(text)
    if notation.name == "lsd" and notation.first == 1 and _SHILLING_STROKE.fullmatch(text):
        pieces = Pieces(False, "", text.split("/"), ["/", ""], Fraction(0), 0, ".")
    if number := pieces and from_pieces(pieces, notation):
        return number
    mended = cut(_LOOKS_LIKE_DIGITS.sub(lambda letter: letter[0].translate(DIGIT_FOR_LETTER), text))
    number = mended and from_pieces(mended, notation)
    return replace(number, glyph=True) if number else None


def as_marked(notation: Notation, texts: Iterable[str], bare_count: int | None) -> Notation:
    """With the parts that a column's marked entries show for its bare ones, of `bare_count` parts."""
    cuts = (pieces for pieces in map(cut, texts) if pieces and any(pieces.marks))
    shown = [parts for pieces in cuts if (parts := parts_of(pieces.marks, notation))]
    # One that has as many parts as the bare ones, and yet skips a part, has a misread mark.
    shown = [one for one in shown if len(one) != bare_count or one[-1] - one[0] < len(one)]
    if not shown:
        return notation.beginning_with(notation.first, bare_count)
    # One as long as the bare ones that skips a part, as 6° 58″ 9 does, has a wrong mark.
    shown = [[*range(p[0], p[0] + len(p))] if len(p) == bare_count else p for p in shown]
    first, last = min(parts[0] for parts in shown), max(parts[-1] for parts in shown)
    # The marked entry may be too small to have the first part, as 34′ 20″ is above 1 8 40.
    first = max(0, min(first, last + 1 - (bare_count or 0)))
    return notation.beginning_with(first, bare_count and max(bare_count, last + 1 - first))


def with_short_entries(notation: Notation, texts: Iterable[str]) -> Notation:
    """With the end that short entries leave off: a 7 under 2 9 is inches, a 52 under 49 1 degrees.

    Each short entry votes by whether it begins as its neighbours do, and each end of the full
    entries by whether noughts are printed there.
    """
    count = notation.count or 0
    # An entry with a dash or a ditto for a part shows its place.
    cuts = [pieces for text in texts if not _HOLDS_A_PLACE.search(text) and (pieces := cut(text))]
    full = [i for i, pieces in enumerate(cuts) if len(pieces.digits) >= count]
    if not full or len(full) == len(cuts) or notation.short_lacks or notation.counts_from_the_end:
        return notation
    for_last = any(int(cuts[i].digits[0]) == 0 for i in full)
    for_first = any(int(cuts[i].digits[-1]) == 0 for i in full)
    votes, short, too_large = for_last - for_first, 0, 0
    for i, pieces in enumerate(cuts):
        own = int(pieces.digits[0])
        if len(pieces.digits) >= count or any(pieces.marks) or not own:
            continue
        # The two nearest full entries, and where the line through them passes here.
        at = max(0, min(bisect(full, i) - 1, len(full) - 2))
        above, below = full[at], full[min(at + 1, len(full) - 1)]
        start, end = int(cuts[above].digits[0]), int(cuts[below].digits[0])
        line = start + Fraction((end - start) * (i - above), max(1, below - above))
        later = notation.radices[notation.first + count - len(pieces.digits) - 1 :][:1]
        is_too_large = own >= max(later, default=0)
        votes += 1 if is_too_large or abs(own - line) <= 1 + abs(end - start) else -1
        short, too_large = short + 1, too_large + is_too_large
    if votes < 0 and (too_large < _LEAST_TOO_LARGE or too_large < _TOO_LARGE_SHARE * short):
        return replace(notation, short_lacks="first")
    # Exact sixtieths run to any length.
    lengths = Counter(len(pieces.digits) for pieces in cuts)
    is_ragged = len(lengths) > 2 and max(lengths.values()) <= _RAGGED_SHARE * len(cuts)
    return replace(notation, short_lacks="last", count=None if is_ragged else count)


def _would_fill(top: int, radix: int) -> bool:
    """Under a far larger radix the part would count for nothing, and any formula might fit."""
    return top < radix <= max(_USUAL_RADIX, _ROOM * top)


def measures_for(texts: Iterable[str], lacks: End | None) -> Iterator[Notation]:
    """Those in which these numbers' parts would keep in range: named ones, and then any."""
    rows = [pieces.digits for pieces in map(cut, texts) if pieces and len(pieces.digits) > 1]
    if not rows:
        return
    count = mode(map(len, rows))
    rows = [row for row in rows if len(row) == count]
    # The largest of each part may be a slip.
    tops = [sorted(map(int, part))[-2:][0] for part in zip(*rows, strict=True)][1:]
    fitting = [[radix for radix in _COMMON_RADICES if _would_fill(top, radix)] for top in tops]
    named = [
        replace(notation, first=first, count=count, short_lacks=lacks)
        for notation in built_in().values()
        if notation.unit_is_largest or notation.name == "lsd"
        for first in range(len(notation.sizes) - count + 1)
        if all(map(_would_fill, tops, notation.radices[first:]))
    ]
    # The formula may count in any of the parts, or in the one above them all.
    for offset in (*range(count), -1):
        for notation in (one for one in named if one.first + offset >= 0):
            *names, last = notation.names[notation.first : notation.first + count]
            unit, title = notation.first + offset, f"{', '.join(names)} and {last}"
            title += f", counted in {notation.names[unit]}" if offset else ""
            yield replace(notation, unit=unit, title=title)
    if count > _MOST_UNNAMED_PARTS:
        return
    for radices in product(*(some[:_RADICES_TRIED] for some in fitting)):
        unnamed = notation_named(",".join(map(str, radices)), {})
        yield replace(unnamed, count=count, short_lacks=lacks)
