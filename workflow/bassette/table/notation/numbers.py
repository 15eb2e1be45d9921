"""Read one number in any notation that shows itself: in a cell, an option or a formula.

A printed number keeps the precision that it was printed with.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import lcm

from bassette.errors import InputError, quoted
from bassette.support.exact import Rational, to_fraction
from bassette.table.notation.declared import Notation, bare_mark, built_in
from bassette.table.notation.digits import BARS, read_digits
from bassette.table.notation.parts import as_marked, cut, from_pieces, read_parts
from bassette.table.notation.plain import (
    MAX_NUMBER_LENGTH,
    TEXTS_KEPT,
    Number,
    Precision,
    Style,
    read_plain,
    read_with_letters,
    tidied,
    with_vulgar_fraction,
    write_decimal,
)

# Odds, such as 7¼ to 1. Their value is the first term over the second.


@dataclass(frozen=True)
class OddsSpelling:
    """The smaller term is taken as chosen, and the larger as rounded to suit it."""

    between: str
    smaller: Fraction
    larger: Fraction
    larger_first: bool
    split: int  # the larger term is a whole number of one over this
    decimals: int

    @property
    def steps(self) -> tuple[int, ...]:
        return ()

    @property
    def precision(self) -> Precision:
        step = Fraction(1, self.split)
        # What one step of the larger term does to the ratio.
        unit = step / self.smaller if self.larger_first else step * self.smaller / self.larger**2
        return Precision(Style.COMPOUND, self.decimals, unit, self)

    def _terms(self, value: Fraction) -> list[str]:
        if not value:
            return ["0", "1"]
        larger = self.smaller * value if self.larger_first else self.smaller / value
        larger = Fraction(round(larger * self.split), self.split)
        written = with_vulgar_fraction(abs(larger))
        if self.decimals:
            written = write_decimal(abs(larger), self.decimals)
        terms = [("-" if larger < 0 else "") + written, with_vulgar_fraction(self.smaller)]
        return terms if self.larger_first else terms[::-1]

    def write(self, value: Fraction, precision: Precision) -> str:
        return self.between.join(self._terms(value))

    def digits(self, value: Fraction, precision: Precision) -> str:
        return ":".join(self._terms(value))

    def for_column(self, numbers: Sequence[Number]) -> list[Precision]:
        own = [s for n in numbers if n.spelt and isinstance(s := n.spelt.spelling, OddsSpelling)]
        to_one = [s for s in own if s.smaller == 1] or own
        decimals = Counter(s.decimals for s in to_one).most_common(1)[0][0]
        splits = {s.split for s in to_one}
        # Halves and thirds don't show rounding to sixths unless a sixth is printed.
        common = lcm(*splits) in splits
        precisions = []
        for spelling in own:
            if spelling.smaller == 1 and decimals:
                spelling = replace(spelling, split=10**decimals, decimals=decimals)
            elif spelling.smaller == 1 and common and not spelling.decimals:
                spelling = replace(spelling, split=max(splits))
            precisions.append(spelling.precision)
        return precisions


def read_odds(text: str, notation: Notation, decimal: str = ".") -> Number | None:
    words = "|".join(map(re.escape, notation.between))
    found = re.fullmatch(rf"(.*?\S)( ?(?:{words}) ?)(\S.*?)\.?", text, re.IGNORECASE)
    if not found:
        return None
    first, second = read_plain(found[1], decimal), read_plain(found[3], decimal)
    if not first or not second or min(first.value, second.value) <= 0:
        return None
    larger_first = first.value >= second.value or second.value == 1
    larger, smaller = (first, second) if larger_first else (second, first)
    decimals = max(larger.places, 0) if larger.style == Style.DECIMAL else 0
    split = 10**decimals if decimals else larger.value.denominator
    spelling = OddsSpelling(found[2], smaller.value, larger.value, larger_first, split, decimals)
    value, precision = first.value / second.value, spelling.precision
    return Number(value, Style.COMPOUND, decimals, precision.digits(value), spelt=precision)


DITTO = r"""(?:["“”„〃″»]|,,|''|(?i:do\.?|d[oº°]\.?|ditto\.?|id\.|idem))"""
IN_FIVES = re.compile(
    r"-?(?:\d*[.,·] ?)?(?:\d{5}(?: \d{5})* \d{1,5}|\d{1,4}(?: \d{5})+)"
    r"|-?\d*[.·](?:\d{5}, ?)+\d{1,5}|-?\d{1,5}(?:, ?\d{5})+, ?\d{1,5}"
)
RING = re.compile(r"[°º˚](?<![^\d+−-].)(\d+)$")  # between digits, with no mark of minutes after
ONE_OVER = re.compile(r"1 ?[/⁄] ?\d+(?:[.,·]\d+)?")
_DITTOS = re.compile(rf"{DITTO}(?: {DITTO})*")
_BARE_PARTS = re.compile(
    r"(?:(?:[-−+] ?)?\d+(?:(?: \d\d?)+|(?: \d{1,3}){2,3}|(?: ?„ ?\d\d?)+"
    r"|(?: ?: ?\d\d?)+|(?:\. ?\d\d?){2,}|(?: ?\.\. ?\d\d?)+"
    r"|(?:(?:, | ?[·–—] ?)\d\d?){2,})"
    # A dash may stand for a part that is nought.
    r"|(?=.*\d)(?:\d+|[-–—])(?: (?:\d\d?|[-–—])){2,}"
    # Dates are parted like 105/3/6 too, but have a full year or a leading zero.
    r"|(?:0|[1-9]\d{0,2})([/-])1?\d\1(?:\d|1[01]))"
    r"(?:[.,·]\d+| ?[¼-¾⅐-⅞]| \d/\d\d?)?\.?(?: ?[*†‡?]+)?"
)
# In 56;47,S4 the semicolon and commas already mark the parts, so a letter is no unit.
_SIXTIETHS_WITH_LETTERS = re.compile(r"\w{1,3};\w\w?(?:,\w\w?)*")
# 30 days, 4th and 2d are more often headings than entries. Only their column makes them numbers.
_WORD_AFTER_A_COUNT = re.compile(r"\d+ ?(?:[^\W\d]|[^\W\d]{2,}\.?)")
_HAS_DIGIT = re.compile(r"\d")
_MARKS_LIKE_DIGITS = ("l", "s", "S")
OTHER_MARK = {".": ",", ",": "."}
_IN_THREES = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})+")
_COUNT = r"(?P<number>[-+]? ?[\d.,·]*\d(?: \d+/\d+)?)"
_UNIT_AFTER = re.compile(
    rf"{_COUNT} ?(?P<unit>(?:° ?)?[^\W\d]+\.?(?: [^\W\d]+\.?){{0,2}}|[°′″‴'\"”]+)"
    r"(?P<decimals>[.,·]\d+)?"
)
_UNIT_BEFORE = re.compile(rf"(?P<unit>[^\W\d]+\.?|[°′″]) {_COUNT}(?P<decimals>)")
_SHORT_UNITS = ("°c", "°f", "cm", "mm", "do", "n", "e", "w")  # beside the notations' marks

_AMOUNT = r"\d+(?:\.\d+|[¼½¾])?"
_MARK = r"(?:[°º′″‴]|''?|\"|(?:liv|deg|min|sec|[lsdqhm])\b\.?|[lsdqhm](?=\d))"
_IN_A_FORMULA = re.compile(
    rf"""(?P<quoted>"[^"]*"|'[^']*')
    | (?<![\w.])(?P<number>
        \d+;\d+(?:,\d+)*
        | £\ ?{_AMOUNT}(?:\ ?{_AMOUNT}\ ?{_MARK})*
        | {_AMOUNT}\ ?{_MARK}(?:\ ?{_AMOUNT}\ ?{_MARK})*
        | \d*[¼-¾⅐-⅞]
    )""",
    re.VERBOSE,
)


@lru_cache(TEXTS_KEPT)
def is_ditto(text: str) -> bool:
    return bool(_DITTOS.fullmatch(text))


def is_in_bare_parts(text: str) -> bool:
    """As 1 2 50 and 2:19:10 are. Only their column can say what such parts are worth."""
    return bool(_BARE_PARTS.fullmatch(text))


@lru_cache(TEXTS_KEPT)
def read_number(text: str, decimal: str = ".") -> Number | None:
    """The number in a cell, in any notation that shows itself, or None.

    >>> read_number("83;41,4").value * 3600
    Fraction(301264, 1)
    >>> read_number("2l. 19s. 10d.").value * 240
    Fraction(718, 1)
    """
    if number := read_plain(text, decimal):
        return number
    if _SIXTIETHS_WITH_LETTERS.fullmatch(text) and (number := read_with_letters(text, decimal)):
        return number
    if not _WORD_AFTER_A_COUNT.fullmatch(text) and (marked := read_marked(text, decimal)):
        return marked[1]
    # Headings, such as 3.5 per cent, seldom have so many places.
    number = read_with_letters(text, decimal) or read_plain(_without_unit(text), decimal)
    return number if number and (number.glyph or number.places > 1) else None


@lru_cache(TEXTS_KEPT)
def read_marked(text: str, decimal: str = ".") -> tuple[Notation, Number] | None:
    """The first built-in notation that the text's own marks show, and the number."""
    if len(text) > MAX_NUMBER_LENGTH or not _HAS_DIGIT.search(text):
        return None
    pieces = cut(text)
    marked = pieces and any(pieces.marks)
    if pieces and marked:
        # 5s is more likely 55 than five shillings, which would have a stop. So is 1l5 115.
        doubtful = all(mark in ("", *_MARKS_LIKE_DIGITS) for mark in pieces.after)
        marked = not doubtful or pieces.lead.strip() not in ("", *_MARKS_LIKE_DIGITS)
        marked = marked and not re.match(r"[lL]\d|\d+\.\d*[lsS]\d*$|\d*[lsS]\.\d+$", text)
    for notation in built_in().values():
        number = None
        if notation.marks and pieces and marked:
            number = from_pieces(pieces, notation)
            if number and notation.unit_is_largest:
                # Measures share their marks with many words and initials, as in B 40 or 2 29 in 1780.
                is_clear = pieces.marks[0] and len("".join(pieces.marks)) > 1
                number = (
                    from_pieces(pieces, as_marked(notation, [text], None)) if is_clear else None
                )
        elif "/" in notation.between:
            # With a whole denominator it is an exact fraction, until the formula says otherwise.
            is_rounded = ONE_OVER.fullmatch(text) and not read_plain(text)
            number = read_odds(text, notation, decimal) if is_rounded else None
        elif notation.between and ":" not in text:
            number = read_odds(text, notation, decimal)
        elif (notation.bar and any(bar in text for bar in BARS)) or (
            notation.name == "fives" and IN_FIVES.fullmatch(text)
        ):
            number = read_digits(text, notation)
        if number:
            return notation, number
    return None


def read_in(text: str, notation: Notation | None, decimal: str = ".") -> Number | None:
    """The number in a cell of a column that has this notation, or none in particular."""
    if notation is None:
        return read_plain(text, decimal) or _in_a_plain_column(text, decimal)
    if notation.ring_point:
        text = RING.sub(r"·\1", text) if decimal == "." else RING.sub(r",\1", text)
    if notation.radices:
        if not notation.marks:
            text = RING.sub(r" \1", text)  # it names no part, so it only parts them
        in_sixties = set(notation.radices) == {60} and notation.unit == notation.first
        if ";" in text and (in_sixties or notation.counts_from_the_end):
            return read_number(text, decimal) or read_parts(text, notation)
        return read_parts(text, notation)
    if notation.between:
        return read_odds(text, notation, decimal) or read_odds(
            f"{text} {notation.between[0]} 1", notation, decimal
        )
    if notation.is_in_digits:
        return read_digits(text, notation)
    if notation.unsigned or notation.sign_carried or notation.ring_point:
        return read_in(text, None, decimal)
    return read_plain(text, decimal) or read_with_letters(text, decimal)


def _in_a_plain_column(text: str, decimal: str) -> Number | None:
    """One unit, as in 12 ft. or 2″.5, is that of the whole column. Either decimal mark will do."""
    text = _without_unit(text)
    if text.count(decimal) > 1 and _IN_THREES.fullmatch(text):
        whole, _, tail = text.rpartition(decimal)
        text = whole.replace(decimal, "") + decimal + tail
    return read_number(text, decimal) or read_number(text, OTHER_MARK[decimal])


def _without_unit(text: str) -> str:
    tidy = tidied(text[: MAX_NUMBER_LENGTH + 1])
    found = _UNIT_AFTER.fullmatch(tidy) or _UNIT_BEFORE.fullmatch(tidy)
    if not found or (found["unit"] in _MARKS_LIKE_DIGITS and not tidy.endswith(" S")):
        return text
    mark = bare_mark(found["unit"])
    is_mark = any(mark in notation.part_marked for notation in built_in().values())
    # A small letter stuck to the figures is more often a stray key than a point of the compass.
    is_stray = len(mark) == 1 and tidy[-1].islower() and tidy[-2] != " "
    is_short = mark in _SHORT_UNITS and not is_stray
    is_word = found.re is _UNIT_AFTER and (len(mark) > 2 or is_short)
    return found["number"] + (found["decimals"] or "") if is_mark or is_word else text


def _value(text: str) -> Fraction | None:
    number = read_plain(text)
    # 1,04 might be a decimal or 64, and 5% a twentieth.
    if number and (number.style != Style.DECIMAL or re.fullmatch(r"-?£ ?[\d.]+|-?[\d.]+°", text)):
        return number.value
    marked = None if number else read_marked(text)
    if marked and marked[1].out_of_range:
        raise InputError(f"A part of {quoted(text)} is too large for {marked[0].title}.")
    return marked[1].value if marked else None


def read_quantity(value: Rational, what: str) -> Fraction:
    """In the largest unit. `what` names the value in a complaint.

    >>> read_quantity("23;51,20", "e") == read_quantity("23° 51′ 20″", "e")
    True
    """
    try:
        return to_fraction(value, what)
    except InputError:
        found = _value(value.strip()) if isinstance(value, str) else None
        if found is None:
            raise
        return found


def with_plain_numbers(formula: str) -> str:
    """The formula with each such number as a bracketed fraction. Quoted text is left alone.

    A comma with no space after it continues a number in sixtieths.

    >>> with_plain_numbers("max(2;15,30, row) * 1l. 10s.")
    'max((271/120), row) * (3/2)'
    """

    def plain(found: re.Match[str]) -> str:
        value = _value(found["number"]) if found["number"] else None
        return found[0] if value is None else f"({value})"

    return _IN_A_FORMULA.sub(plain, formula)
