"""The text of a stored number under its format code, as in ECMA-376, part 1, 18.8.31.

It departs from the screen in two ways. No stored decimal is cut, since a transcriber typed it.
And what only adorns a number, such as a currency, a unit or the grouping of thousands, is left off.
"""

import math
import operator
import re
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from bassette.audit.reading.lines import reads_as_number
from bassette.table.notation.plain import is_blank

HIDDEN = "its format hides its number"
NO_NUMBER = "its format shows no number that can be read"
PART_OF_A_TIME = "its format hides a part of its time"

# The formats that a workbook gives by number alone. Dates that vary by country are as in ISO 8601.
BUILT_IN = {
    **dict.fromkeys((1, 3, 5, 6, 37, 38), "0"),
    **dict.fromkeys((2, 4, 7, 8, 39, 40), "0.00"),
    **dict.fromkeys((41, 42), '0;-0;"-"'),
    **dict.fromkeys((43, 44), '0.00;-0.00;"-"'),
    **dict.fromkeys((12, 13), "# ?/?"),
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys((18, 20, 32, 34), "h:mm"),
    **dict.fromkeys((19, 21, 33, 35), "h:mm:ss"),
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    22: "yyyy-mm-dd h:mm",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
}

_STORED_DIGITS = 15
_LARGEST_TYPED_DENOMINATOR = 100_000
_FLOAT_ERROR = 1e-14
_LONGEST_CODE = 255  # as in a spreadsheet
_SECONDS_IN_A_DAY = 86_400
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_FALSE_LEAP_DAY = 60  # the system of 1900 counts a 29 February in that year
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"?|\\(?P<escaped>.)|(?P<padding>[_*].)'
    r"|(?P<elapsed>\[(?:h+|m+|s+)\])|\[(?P<bracket>[^]]*)\]|(?P<general>general|standard|@)"
    r"|(?P<noon>am/pm|a/p)|(?P<exponent>e[-+])|(?P<clock>y+|m+|d+|h+|s+)"
    r"|(?P<digit>[0#?])|(?P<sign>[.,%/;])|(?P<literal>.)",
    re.I | re.S,
)
_PLAIN = re.compile(r"|General|(?:#,##)?0(?:\.(0+))?")
_CONDITION = re.compile(r"(<>|[<>]=?|=)\s*(-?\d*\.?\d+(?:e[-+]?\d+)?)", re.I)
_COLOUR = re.compile(r"red|blue|green|cyan|magenta|yellow|color ?\d+", re.I)
_MINUS = re.compile("[-−–]")
# Before or after the digits, these change what the number is. Any other literal adorns it.
_LEADING_FIGURES = re.compile(r"(?:\d.*|(?<![^\W\d])[.,·])$")
_TRAILING_FIGURES = re.compile(r"[.,·]?\d| \d+$|\s*[¼-¾⅐-⅞′″‴'\"]")


class Shown(NamedTuple):
    text: str
    unsure: str = ""  # why the text can't be taken for the cell's number, if it can't
    is_date: bool = False


class _Token(NamedTuple):
    kind: str  # a group of _TOKEN, or a sign itself
    text: str


@dataclass(frozen=True)
class _Section:
    tokens: tuple[_Token, ...]
    condition: tuple[str, float] | None
    is_coloured: bool
    kinds: frozenset[str]


@lru_cache(maxsize=256)
def _sections(code: str) -> list[_Section]:
    """Those for positive numbers, negative ones and zero, as far as there are any."""
    groups: list[list[_Token]] = [[]]
    for found in _TOKEN.finditer(code[:_LONGEST_CODE] or "General"):
        kind = found.lastgroup or ""
        text = found[kind]
        if kind == "sign" and text == ";":
            groups.append([])
        elif kind in ("quoted", "escaped"):
            groups[-1].append(_Token("literal", text))
        elif kind != "padding":
            groups[-1].append(_Token(text if kind == "sign" else kind, text))
    if len(groups) > 1 and _Token("general", "@") in groups[-1]:
        groups.pop()  # it is for text
    return [_section(group) for group in groups[:3]]


def _section(group: list[_Token]) -> _Section:
    brackets = [token.text for token in group if token.kind == "bracket"]
    found = next(filter(None, map(_CONDITION.fullmatch, brackets)), None)
    tokens = tuple(token for token in group if token.kind != "bracket")
    return _Section(
        tokens,
        (found[1], float(found[2])) if found else None,
        any(map(_COLOUR.fullmatch, brackets)),
        frozenset(token.kind for token in tokens),
    )


def _section_for(value: float, sections: list[_Section]) -> tuple[_Section, bool] | None:
    """With whether it is for negative numbers alone, and so gives them no sign of itself."""
    usual = {1: [], 2: [(">=", 0.0)], 3: [(">", 0.0), ("<", 0.0)]}[len(sections)]
    for index, section in enumerate(sections):
        condition = section.condition or (usual[index] if index < len(usual) else None)
        if condition is None:
            return section, index == 1 and sections[0].condition in (None, (">=", 0), (">", 0))
        comparison, limit = condition
        if _COMPARISONS[comparison](value, limit):
            return section, comparison in ("<", "<=", "=") and limit <= 0
    return None


def number_text(value: float, code: str, from_1904: bool = False) -> Shown:
    """`from_1904` is the workbook's system of dates.

    >>> number_text(20, "0.000E+00").text, number_text(750, '0"°"00"′"').text
    ('2.000E+01', '7°50′')
    """
    if not math.isfinite(value):
        return Shown("#NUM!")
    if plain := _PLAIN.fullmatch(code):  # as nearly every cell of a large table is
        return Shown(decimal_text(value, len(plain[1] or "")))
    chosen = _section_for(value, _sections(code))
    if chosen is None:
        return Shown(decimal_text(value))
    section, is_unsigned = chosen
    if section.kinds & {"clock", "elapsed"}:
        return _date_or_time(value, section, from_1904)
    if not section.kinds & {"digit", "general"}:
        return literal_text(value, _joined(section.tokens).strip())
    return _number(value, section, is_unsigned)


def literal_text(value: float, shown: str) -> Shown:
    """Of a number whose format shows none of its digits."""
    if not shown and value:
        return Shown(decimal_text(value), HIDDEN)
    is_read = reads_as_number(shown) or (is_blank(shown) and not value)
    return Shown(shown, "" if is_read else NO_NUMBER)


def _joined(tokens: tuple[_Token, ...]) -> str:
    return "".join(token.text for token in tokens)


def _number(value: float, section: _Section, is_unsigned: bool) -> Shown:
    tokens = section.tokens
    places = [i for i, token in enumerate(tokens) if token.kind in ("digit", "general")]
    start, stop = places[0], places[-1] + 1
    if start and tokens[start - 1].kind == ".":
        start -= 1
    is_fraction = "/" in section.kinds and "digit" in section.kinds
    while stop < len(tokens) and (
        tokens[stop].kind in (".", ",", "/") or (is_fraction and tokens[stop].text.isdecimal())
    ):
        stop += 1
    before, body, after = _joined(tokens[:start]), tokens[start:stop], _joined(tokens[stop:])
    percents = sum(token.kind == "%" for token in tokens)
    size = _stored(abs(value)).scaleb(2 * percents)
    has_figures = bool(_LEADING_FIGURES.search(before))
    is_parted = False
    if "general" in section.kinds:
        text = f"{size:f}"
    elif is_fraction:
        text = _fraction(abs(value) * 100**percents, _joined(body))
    elif "exponent" in section.kinds:
        text = _scientific(size, _joined(body))
    else:
        text = _positional(size, body, needs_a_whole=not has_figures)
        is_parted = any(token.kind == "literal" and token.text.strip() for token in body)
    # A colour or a word, such as Cr or S, stands for the sign that such a section leaves out.
    is_marked = section.is_coloured or any(map(str.isalpha, before + after))
    if _MINUS.search(before) or after.strip() in ("-", "−"):
        is_negative = is_unsigned or value > 0
    else:
        is_negative = value < 0 and (not is_unsigned or is_marked or "(" in before)
    return adorned(before, text + "%" * bool(percents), after, is_negative, is_parted)


def adorned(before: str, digits: str, after: str, is_negative: bool, is_parted: bool) -> Shown:
    """The digits, with as much of the literals round them as belongs to the number.

    Where literals part the digits too, as in 7°50′, the last part needs its mark like the others.
    """
    leading = _LEADING_FIGURES.search(before)
    trailing = after.rstrip(" )%") if is_parted or _TRAILING_FIGURES.match(after) else ""
    text = f"{'-' * is_negative}{leading[0] if leading else ''}{digits.strip()}{trailing}"
    is_plain = not (leading or trailing or is_parted)
    return Shown(text, "" if is_plain or reads_as_number(text) else NO_NUMBER)


def _stored(value: float) -> Decimal:
    return Decimal(f"{value + 0.0:.{_STORED_DIGITS}g}")


def decimal_text(value: float, places: int = 0, is_percent: bool = False) -> str:
    """With at least `places` decimals."""
    text = f"{value + 0.0:.{_STORED_DIGITS}g}"
    if is_percent or "e" in text:
        text = f"{Decimal(text).scaleb(2 * is_percent):f}"
    whole, _, tail = text.partition(".")
    tail = tail.ljust(places, "0")
    return (f"{whole}.{tail}" if tail else whole) + "%" * is_percent


def _positional(size: Decimal, body: tuple[_Token, ...], needs_a_whole: bool) -> str:
    """Digits fill their places from the point outwards, and literals stay where they stand."""
    kinds = "".join("0" if token.kind == "digit" else token.kind[0] for token in body)
    thousands = sum(map(len, re.findall(r"(?<=0),+(?=\.|$)", kinds)))
    whole, _, tail = f"{size.scaleb(-3 * thousands).normalize():f}".partition(".")
    point = kinds.index(".") if "." in kinds else len(body)
    left = _filled(whole.lstrip("0")[::-1], body[:point][::-1], backwards=True)[::-1]
    right = _filled(tail, body[point + 1 :], backwards=False)
    if needs_a_whole and not left.strip():
        left = "0"
    return f"{left}.{right}" if right.strip() else left


def _filled(digits: str, tokens: tuple[_Token, ...], backwards: bool) -> str:
    """The last place takes all the digits that are left."""
    places = [token.text for token in tokens if token.kind == "digit"]
    digits = digits.ljust("".join(places).rfind("0") + 1, "0")
    text, used = "", 0
    for token in tokens:
        if token.kind == "digit":
            used += 1
            text += digits[used - 1 : used if used < len(places) else None]
        elif token.kind != ",":
            text += token.text[::-1] if backwards else token.text
    return text if places else text + digits


def _scientific(size: Decimal, pattern: str) -> str:
    mantissa, _, power = pattern.upper().partition("E")
    whole, _, tail = (re.sub("[^0#?]", "", part) for part in mantissa.partition("."))
    exponent = size.adjusted() if size else 0
    if len(whole) > 1 and "#" in whole:  # the engineer's, whose exponents go in steps
        exponent -= exponent % len(whole)
    elif size:
        exponent -= len(whole) - 1
    return scientific_text(float(size), tail.rfind("0") + 1, exponent, power.count("0"))


def scientific_text(value: float, places: int, exponent: int, exponent_digits: int) -> str:
    mantissa = decimal_text(float(_stored(value).scaleb(-exponent)), places)
    return f"{mantissa}E{exponent:+0{exponent_digits + 1}}"


def _fraction(size: float, pattern: str) -> str:
    above, _, below = pattern.partition("/")
    denominator = int(below) if below.strip().isdecimal() else 0
    has_whole = len(re.findall("[0#?,]+", above)) > 1
    return fraction_text(size, denominator, has_whole) or decimal_text(size)


def fraction_text(value: float, denominator: int = 0, has_whole: bool = True) -> str | None:
    """A spreadsheet stores a typed 3 1/3 as 3.333…, and this is the way back.

    The `denominator` that a format fixes is kept, if the value is a multiple of that part.
    """
    typed = Fraction(value).limit_denominator(_LARGEST_TYPED_DENOMINATOR)
    if not math.isclose(typed, value, rel_tol=_FLOAT_ERROR):
        return None
    if not denominator or denominator % typed.denominator:
        denominator = typed.denominator
    whole, rest = divmod(abs(typed), 1)
    sign = "-" if typed < 0 else ""
    if not rest:
        return f"{sign}{whole}"
    if whole and has_whole:
        return f"{sign}{whole} {rest * denominator}/{denominator}"
    return f"{typed * denominator}/{denominator}"


def _units(tokens: tuple[_Token, ...]) -> dict[int, str]:
    """By position, the letter of each part of a date or time. M is the month, and m the minute."""
    letters = {
        i: token.text.lower().strip("[")[0]
        for i, token in enumerate(tokens)
        if token.kind in ("clock", "elapsed")
    }
    order = ["", *letters.values(), ""]
    for k, (i, letter) in enumerate(list(letters.items()), 1):
        is_minute = tokens[i].kind == "elapsed" or order[k - 1] == "h" or order[k + 1] == "s"
        if letter == "m" and not is_minute:
            letters[i] = "M"
    return letters


def _date_or_time(days: float, section: _Section, from_1904: bool) -> Shown:
    tokens, units = section.tokens, _units(section.tokens)
    places = sum(token.text == "0" for token in tokens if token.kind == "digit")
    ticks = round(abs(Fraction(days)) * _SECONDS_IN_A_DAY * 10**places)
    seconds, part = divmod(ticks, 10**places)
    is_date = any(unit not in _SECONDS_IN for unit in units.values())
    try:
        day = _day(seconds // _SECONDS_IN_A_DAY, from_1904) if is_date else date.min
    except OverflowError:
        return Shown(decimal_text(days), NO_NUMBER)
    texts, decimals, counted = [], iter(f"{part:0{places}}"), 0
    for i, token in enumerate(tokens):
        unit = units.get(i, "")
        if unit in _SECONDS_IN:
            count = seconds // _SECONDS_IN[unit]
            if token.kind != "elapsed":
                count %= 24 if unit == "h" else 60
            counted += count * _SECONDS_IN[unit]
            is_padded = i > min(units) and len(token.text.strip("[]")) > 1
            texts.append(f"{count:02}" if is_padded else str(count))
        elif unit:
            texts.append(_part_of_a_date(day, unit, len(token.text)))
        elif token.kind != "noon":  # hours are counted to 24, which an audit can read
            texts.append(next(decimals, "") if token.kind == "digit" else token.text)
    text = "".join(texts).strip()
    if is_date:
        return Shown(text, NO_NUMBER if days < 0 else "", is_date=True)
    if ":" in text and "s" not in units.values() and seconds % 60:
        text, counted = f"{text}:{seconds % 60:02}", counted + seconds % 60
    is_whole = counted == seconds
    return Shown("-" * (days < 0) + text.lstrip("-"), "" if is_whole else PART_OF_A_TIME)


def _day(serial: int, from_1904: bool) -> date:
    if from_1904:
        return date(1904, 1, 1) + timedelta(serial)
    return date(1899, 12, 31) + timedelta(serial - (serial >= _FALSE_LEAP_DAY))


def _part_of_a_date(day: date, unit: str, letters: int) -> str:
    if unit == "y":
        return str(day.year) if letters > 2 else f"{day.year % 100:02}"
    if letters <= 2:
        return f"{day.month if unit == 'M' else day.day:0{letters}}"
    name = _MONTHS[day.month - 1] if unit == "M" else _WEEKDAYS[day.weekday()]
    return name[:3] if letters == 3 else name[0] if (unit, letters) == ("M", 5) else name
