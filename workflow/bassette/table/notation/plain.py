"""Decimals, fractions and 83;41,4, and the records of a number and of its last place."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from math import gcd
from typing import Protocol

from bassette.support.exact import from_lowest_terms


class Style(StrEnum):
    DECIMAL = auto()
    SEXAGESIMAL = auto()
    FRACTION = auto()
    COMPOUND = auto()  # in parts that aren't sixtieths, or as odds


MAX_NUMBER_LENGTH = 120
TEXTS_KEPT = 1 << 14  # with what they read as, since each reading of a table meets them again
EXACT_PARTS = 10**200  # finer than any fraction that fits in a cell
_COARSE_STEPS = {
    Style.DECIMAL: (2, 5, 10, 20, 25, 50, 100, 500, 1000),
    Style.SEXAGESIMAL: (2, 3, 4, 5, 6, 10, 12, 15, 20, 30),
}
DIGIT_FOR_LETTER = str.maketrans("lI|іІOoОоΟοSsBZzЗ", "11111000000558223")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN_SIGNS = str.maketrans("−–—‐‑’⁄•∙⋅˙‧", "-----'/·····") | _FULL_WIDTH
_BLANK = re.compile(r"[-*∗.·…_=\s]*|n/?a|nil|none|null", re.IGNORECASE)
_ORNAMENT = re.compile(r"^[£$€*†‡={]\s*|\s*(?:[£$€%°*†‡?+;,}]+|\[\w\]|&c\.?|[¹²³⁴⁵⁶⁷⁸⁹])$")
# Dots or dashes that lead the eye along a line. Dots that touch the first digit may stand for more.
_LEADERS = re.compile(r"^(?:\.(?: ?\.)+|…+|-(?: -)+) |(?<=\S) ?(?:(?:\. ?){2,}|…+|(?:- ?){3,})$")
_SPACED_POINT = re.compile(r"(?<=[\d°′″'\"]) ?· ?(?=\d)")
# Editors' brackets, and the stop that ends a sentence.
_ENCLOSED = re.compile(r"\[(.*[.,·].*)\]|([-+]?\d*[.·]\d+)\.")
_SIGN_AFTER = re.compile(r"([\d.,·]*[.,·]\d+) ?-")
# The point is the first mark in 0.000,012 and 3.141,592,6, and the last in 1,469,7716.
_GROUPED_AFTER = re.compile(r"(0?|\d+(?=\.\d+,\d+,))\.(\d+(?:,\d+)+|\d{3,}\.\d+)")
_GROUPED_BEFORE = re.compile(r"([1-9]\d{0,2}(?:\.\d{3})+)\.(\d|\d\d|\d{4,})")
_BARE_DECIMAL = re.compile(r"(0|[1-9][0-9]*|)(?:([.,])([0-9]+))?")
_WORD = re.compile("[A-Za-z]{2}")  # which no plain number has in it
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_FRACTION = re.compile(r"(?:(\d+)[ -])?(\d+) ?/ ?(0*[1-9]\d*)")
_DECIMAL_AND_FRACTION = re.compile(r"(\d*)[.·](\d+) ([1-7])/([2-8])")  # .06¼
_SEXAGESIMAL = re.compile(r"(\d+(?:, ?\d\d?)*); ?(\d{1,3}(?:, ?\d{1,3})*)")
_DECIMAL = re.compile(
    r"(\d*|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})"
    r"(?:\.(\d*(?: \d+)*))?(?:[eE]([-+]?\d{1,3}))?"
)

_SAME_FIGURES_SHARE = Fraction(3, 4)  # of a column that is printed to significant figures
_TOWERING = 5  # times its neighbours
# Where zeros are dropped, a length counts if so many cells, and this share, have it.
_COMMON_CELLS, _COMMON_SHARE = 2, Fraction(1, 4)
_SHORTEST_RUN, _SHORTEST_RUN_WITHOUT_ZEROS = 3, 8


class Spelling(Protocol):
    """How a notation's numbers are set down in one cell, or throughout one column."""

    @property
    def steps(self) -> tuple[int, ...]:
        """The multiples of the last place that a table may have been rounded to."""

    def write(self, value: Fraction, precision: "Precision") -> str: ...

    def digits(self, value: Fraction, precision: "Precision") -> str:
        """As `Number.plain` would have it."""

    def for_column(self, numbers: "Sequence[Number]") -> "list[Precision]":
        """The last place meant for each of a column's numbers, all spelt in this kind of way."""


# Never changed, but not frozen, which would treble the cost of making one for each cell.
@dataclass(slots=True, unsafe_hash=True)
class Number:
    value: Fraction
    style: Style
    places: int  # after the point
    plain: str  # the same digits without grouping, ornament or a leading zero
    glyph: bool = False  # a letter stood for a digit
    spelt: "Precision | None" = None  # its own last place, where its notation has a spelling
    out_of_range: bool = False  # a part is too large, as in 3l. 21s.

    @property
    def figures(self) -> int:
        return len(self.plain.replace(".", "").lstrip("-0"))


@lru_cache(TEXTS_KEPT)
def is_blank(text: str) -> bool:
    """Empty, or the stars and dashes that printers put where there is no value."""
    return bool(_BLANK.fullmatch(text.translate(_PLAIN_SIGNS)))


def is_dash(text: str) -> bool:
    """Or a row of dots. Either may stand for nought."""
    return is_blank(text) and any(sign in text.translate(_PLAIN_SIGNS) for sign in "-.…")


def is_infinity(text: str) -> bool:
    return bool(re.fullmatch(r"[-+−±]? ?(∞|inf(in(it[ey]|itum)?)?\.?)", text, re.IGNORECASE))


def spell_out_fractions(text: str) -> str:
    """3½ becomes 3 1/2."""
    return _VULGAR.sub(lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text).replace(
        "⁄", "/"
    )


def with_vulgar_fraction(value: Fraction) -> str:
    """7¼, or 7 1/11 where there is no such sign. `value` isn't negative."""
    whole, rest = divmod(value, 1)
    if not rest:
        return str(whole)
    for sign in "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞":
        if spell_out_fractions(sign) == f" {rest}":
            return f"{whole or ''}{sign}"
    return f"{whole} {rest}" if whole else str(rest)


def tidied(text: str) -> str:
    """With one kind of space, of minus sign, of raised point and of fraction, and no leaders."""
    text = " ".join(spell_out_fractions(text).translate(_PLAIN_SIGNS).split())
    return _SPACED_POINT.sub("·", _LEADERS.sub("", text))


def read_plain(text: str, decimal: str = ".") -> Number | None:
    """A decimal, a fraction or 83;41,4, in which no letter stands for a digit."""
    if len(text) > MAX_NUMBER_LENGTH:
        return None
    # Nearly every cell of a large table is of this shape, and needs no tidying.
    if text and (bare := _BARE_DECIMAL.fullmatch(text)) and bare[2] in (None, decimal):
        whole, _, tail = bare.groups("")
        plain = f"{whole.lstrip('0')}.{tail}" if tail else whole
        above, below = int(whole + tail), 10 ** len(tail)
        common = gcd(above, below)
        return Number(
            from_lowest_terms(above // common, below // common), Style.DECIMAL, len(tail), plain
        )
    return None if _WORD.search(text) else _signed(text, decimal)


def read_with_letters(text: str, decimal: str = ".") -> Number | None:
    """A plain number in which letters stand for the digits that they look like."""
    if len(text) > MAX_NUMBER_LENGTH:
        return None
    mended = read_plain(text.translate(_PLAIN_SIGNS).translate(DIGIT_FOR_LETTER), decimal)
    return mended and replace(mended, glyph=True)


@lru_cache(TEXTS_KEPT)
def _signed(text: str, decimal: str) -> Number | None:
    text = _ORNAMENT.sub("", tidied(text))
    if found := _ENCLOSED.fullmatch(text):
        text = found[1] or found[2]
    elif found := _SIGN_AFTER.fullmatch(text):
        text = f"-{found[1]}"
    negative = text.startswith("-") or (text.startswith("(") and text.endswith(")"))
    bare = re.sub(r"^\((.*)\)$|^[-+] ?", r"\1", text)
    number = _unsigned(_ORNAMENT.sub("", bare), decimal)
    if number and negative:
        return replace(number, value=-number.value, plain="-" + number.plain)
    return number


def _unsigned(text: str, decimal: str) -> Number | None:
    if found := _FRACTION.fullmatch(text):
        whole, above, below = found.groups()
        return Number(int(whole or 0) + Fraction(int(above), int(below)), Style.FRACTION, 0, text)
    if found := _DECIMAL_AND_FRACTION.fullmatch(text):
        in_last_places = int(found[1] + found[2]) + Fraction(int(found[3]), int(found[4]))
        return Number(in_last_places / 10 ** len(found[2]), Style.FRACTION, 0, text)
    if found := _SEXAGESIMAL.fullmatch(text):
        before, after = ([int(part) for part in side.split(",")] for side in found.groups())
        value = Fraction(_from_sixties(before + after), 60 ** len(after))
        plain = f"{_from_sixties(before)};{found[2].replace(' ', '')}"
        return Number(value, Style.SEXAGESIMAL, len(after), plain)
    if decimal == ",":
        text = text.translate(str.maketrans(".,", ",."))
    found = _DECIMAL.fullmatch(_with_one_point(text.replace("·", ".")))
    if not found or not (found[1] or found[2]):
        return None
    whole, tail = re.sub("[, ']", "", found[1]), (found[2] or "").replace(" ", "")
    places = len(tail) - int(found[3] or 0)
    value = int(whole + tail) * Fraction(10) ** -places
    plain = write_decimal(value, places, leading_zero=False)
    # A zero in front of other digits is no ornament: it may be a slip for another digit.
    padding = "0" * (len(whole) - len(str(int(whole)))) if whole and not found[3] else ""
    return Number(value, Style.DECIMAL, places, padding + plain)


def _with_one_point(text: str) -> str:
    """Without the further marks that only group the digits."""
    if found := _GROUPED_BEFORE.fullmatch(text):
        return f"{found[1].replace('.', '')}.{found[2]}"
    if found := _GROUPED_AFTER.fullmatch(text):
        return f"{found[1]}.{re.sub('[.,]', '', found[2])}"
    return text


def _from_sixties(sixties: list[int]) -> int:
    return sum(part * 60**power for power, part in enumerate(reversed(sixties)))


def write_decimal(value: Fraction, places: int, leading_zero: bool = True) -> str:
    """`value` must be a whole number of the last place."""
    places = max(places, 0)
    digits = str(abs(value.numerator) * 10**places // value.denominator)
    digits = digits.zfill(places + 1 if leading_zero else places)
    sign = "-" if value < 0 else ""
    return sign + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


@dataclass(frozen=True, slots=True)
class Precision:
    """The last place of a cell: 10**-places, 60**-places, 1/places, or what its notation says."""

    style: Style
    places: int
    unit: Fraction
    spelling: Spelling | None = field(default=None, compare=False)

    @property
    def steps(self) -> tuple[int, ...]:
        """The multiples of the unit that a table may have been rounded to."""
        return self.spelling.steps if self.spelling else _COARSE_STEPS.get(self.style, ())

    @property
    def is_exact(self) -> bool:
        """Fractions with no common denominator are meant exactly, and have no last place."""
        return self.style == Style.FRACTION and self.places == EXACT_PARTS

    def digits(self, value: Fraction) -> str:
        """The value as `Number.plain` would have it."""
        if self.spelling:
            return self.spelling.digits(value, self)
        return self.write(value, leading_zero=False)

    def write(self, value: Fraction, leading_zero: bool = True) -> str:
        if self.spelling:
            return self.spelling.write(value, self)
        if self.style == Style.DECIMAL:
            return write_decimal(value, self.places, leading_zero)
        sign = "-" if value < 0 else ""
        whole, rest = divmod(abs(value), 1)
        if self.style == Style.FRACTION:
            return sign + (f"{whole} {rest}" if whole and rest else str(abs(value)))
        sixtieths = [int(rest * 60**place) % 60 for place in range(1, self.places + 1)]
        return f"{sign}{whole};{','.join(map(str, sixtieths))}".rstrip(";")


@lru_cache(maxsize=1024)
def precision_of(style: Style, places: int) -> Precision:
    if style == Style.FRACTION:
        return Precision(style, places, Fraction(1, places))
    return Precision(style, places, Fraction(10 if style == Style.DECIMAL else 60) ** -places)


def usual_places(
    numbers: Sequence[Number], keeps_zeros: bool, table_places: Counter[int]
) -> list[int]:
    counts = Counter(number.places for number in numbers)
    if len(counts) == 1:
        return [numbers[0].places] * len(numbers)
    usual = max(counts, key=lambda places: (counts[places], table_places[places], places))
    figures, sharing = Counter(number.figures for number in numbers).most_common(1)[0]
    if (
        numbers[0].style == Style.DECIMAL
        and sharing > counts[usual]
        and sharing >= _SAME_FIGURES_SHARE * len(numbers)
    ):
        # Significant figures: the last place moves with the size of the number.
        moving = [
            max(n.places + figures - n.figures, min(n.places, 0)) if n.value else n.places
            for n in numbers
        ]
        for i in range(1, len(numbers) - 1):
            before, this, after = (n.value for n in numbers[i - 1 : i + 2])
            # A lost or misplaced point keeps the figures too, but towers over both neighbours.
            if before * after > 0 and abs(this) > _TOWERING * max(abs(before), abs(after)):
                moving[i] = min(moving[i - 1], moving[i + 1])
        return moving
    if not keeps_zeros:
        enough = max(Fraction(_COMMON_CELLS), _COMMON_SHARE * len(numbers))
        common = [places for places in counts if counts[places] >= enough]
        usual = max([usual, *common])
    # A run of cells with another length is a change of precision, not a run of slips.
    shortest_run = _SHORTEST_RUN if keeps_zeros else _SHORTEST_RUN_WITHOUT_ZEROS
    runs = [(places, len(list(run))) for places, run in groupby(n.places for n in numbers)]
    return [
        places if length >= shortest_run else usual
        for places, length in runs
        for _ in range(length)
    ]
