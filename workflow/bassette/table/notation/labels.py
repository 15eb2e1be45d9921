"""The numbers in a row's or column's label."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from itertools import takewhile

from roman_numerals import InvalidRomanNumeralError, RomanNumeral

from bassette.support.exact import from_lowest_terms
from bassette.table.notation.numbers import read_number
from bassette.table.notation.parts import PartsSpelling
from bassette.table.notation.plain import MAX_NUMBER_LENGTH, Number, Style, spell_out_fractions

_MOST_NUMBERS = 4
_LONGEST = 300
_ANGLE = re.compile(r"(\d+) ?° ?(\d+) ?['′]?(?: ?(\d+) ?[\"″]?)?")
_NUMBER = re.compile(r"(?:(?<![\w.])[-−])?(?:(?:\d+ )?\d+/\d+|\d+(?:[.,·]\d+)*|(?<![\w.])[.,]\d+)")
_ORDINAL = re.compile(r"\d+ ?(?:st|nd|rd|th|d|mo|do|tio|to|vo|no|e|er|ème)\b\D*", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS_BESIDE = 1  # a numeral that doesn't begin its label, as in Sign IV
# Old forms, each with the one that took its place.
_ADDED_UP = {"VIIII": "IX", "IIII": "IV", "LXXXX": "XC", "XXXX": "XL", "DCCCC": "CM", "CCCC": "CD"}
_LIKE_A_CAPITAL_I = str.maketrans("l1", "II")
_COUNTS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty",
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
)
_IN_WORDS = {word: n for words in _COUNTS for n, word in enumerate(words.split(), 1)}
_IN_WORDS |= {"once": 1, "twice": 2, "thrice": 3}


def _stands_for_its_value(number: Number) -> bool:
    """By themselves, 10′ and 30 days are 10 and 30, and `7 to 12` is a range."""
    spelling = number.spelt and number.spelt.spelling
    if isinstance(spelling, PartsSpelling):
        return spelling.first < spelling.last
    return number.style == Style.DECIMAL


def numbers_in(label: str, decimal: str = ".") -> list[Fraction]:
    """Every number that the label may stand for.

    >>> [list(map(float, numbers_in(label))) for label in ("3½ per c.", "7=12", "12° 30'", "Age")]
    [[3.5], [7.0, 12.0], [12.5], []]
    """
    if label.isdecimal() and len(label) <= MAX_NUMBER_LENGTH:
        return [from_lowest_terms(int(label), 1)]
    other = "," if decimal == "." else "."
    label = " ".join(spell_out_fractions(label[:_LONGEST]).split())
    whole = read_number(label, decimal) or read_number(label, other)
    if whole and whole.spelt and not _stands_for_its_value(whole):
        whole = None
    if whole and not whole.glyph and not label.startswith("("):
        return [whole.value]
    if angle := _ANGLE.fullmatch(label):
        return [
            sum(
                (Fraction(int(part or 0), 60**i) for i, part in enumerate(angle.groups())),
                Fraction(0),
            )
        ]
    found = [
        read_number(text, decimal) or read_number(text, other) for text in _NUMBER.findall(label)
    ]
    if whole and whole.glyph and (found or label in ("l", "I", "O")):
        found.append(whole)
    return [*dict.fromkeys(number.value for number in found if number)][:_MOST_NUMBERS]


def is_ordinal(label: str) -> bool:
    """As 1st, 2d and 4th are, whose endings are no marks of degrees or thirds."""
    return bool(_ORDINAL.fullmatch(label))


def read_roman(word: str) -> int | None:
    """In capitals or in small letters, old forms too.

    >>> [read_roman(word) for word in ("XIV", "xiiij", "VIll", "Mix")]
    [14, 14, 8, None]
    """
    if word.islower() and not word.startswith("ll"):
        word = word.upper()
    word = re.sub("J$", "I", word).translate(_LIKE_A_CAPITAL_I)
    for old, new in _ADDED_UP.items():
        word = word.replace(old, new)
    try:
        return int(RomanNumeral.from_string(word))
    except InvalidRomanNumeralError:
        return None


def is_roman(label: str) -> bool:
    """Plainly so, by itself. Of single letters only I counts, since the others are often names."""
    numeral = unicodedata.normalize("NFKC", label).rstrip(".")
    return (numeral == "I" or len(numeral) > 1) and numeral.isupper() and bool(read_roman(numeral))


def _numeral_in(label: str) -> str | None:
    """The word that counts, in labels such as `IV.`, `Sign IV`, `IV. Drilled` and `Fourth year`."""
    label = unicodedata.normalize("NFKC", label[:_LONGEST])  # Ⅻ is one sign
    words = _WORD.findall(label)
    if len(words) > 1 + _MOST_WORDS_BESIDE:
        words = words[:1] if label.startswith(f"{words[0]}.") else []
    counting = [w for w in words if w.casefold() in _IN_WORDS or read_roman(w)]
    if len(words) > 1:
        counting = [word for word in counting if not word.isdecimal()]
    return counting[0] if len(counting) == 1 else None


def numbers_along(labels: Sequence[str], decimal: str = ".") -> list[list[Fraction]]:
    """The numbers that each label of an axis may stand for. Its fellows show if it is a numeral.

    >>> [[*map(int, numbers)] for numbers in numbers_along(["I.", "11", "III.", "IIII.", "V."])]
    [[1], [2, 11], [3], [4], [5]]
    >>> numbers_along(["C", "D", "M"])
    [[], [], []]
    """
    found = [numbers_in(label, decimal) for label in labels]
    # The gauges of wire go on below 0 as 00, 000 and 0000.
    noughts = len([*takewhile(lambda label: set(label) == {"0"}, labels)])
    if [*map(len, labels[:noughts])] == [*range(noughts, 0, -1)]:
        found[:noughts] = [[Fraction(gauge)] for gauge in range(1 - noughts, 1)]
    filled = sum(map(bool, labels))
    if 2 * sum(label[:1].isdecimal() for label in labels) > filled:
        return found
    if (
        all(len(label) == 1 and label.isalpha() for label in labels if label)
        and found.count([]) > 1
    ):
        return [[] for _ in labels]  # among letters, I and O are no figures
    numerals = [_numeral_in(label) for label in labels]
    lettered = [word for word in numerals if word and not word.isdecimal()]
    # Single letters, such as C, D and M, more often name things than count them.
    if 2 * len(lettered) <= filled or len(set(lettered)) < 2 or max(map(len, lettered)) < 2:
        return found
    for i, word in enumerate(numerals):
        if word and (count := _IN_WORDS.get(word.casefold()) or read_roman(word)):
            # A machine may read II as 11, and XI as X1.
            others = found[i] if word.isdecimal() or word.isalpha() else []
            found[i] = [*dict.fromkeys([Fraction(count), *others])]
    return found
