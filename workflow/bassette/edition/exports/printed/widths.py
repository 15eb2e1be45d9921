"""How wide a text will be, in digits: a little more than it needs."""

from functools import cache

_NARROW, _LETTER, _CAPITAL = 0.7, 1.15, 1.7
_AS_ZEROS = str.maketrans("123456789", "0" * 9)


@cache
def _character_width(character: str) -> float:
    if character in " .,;:'()il":
        return _NARROW
    if character.isdecimal() or character in "acefgjorstz":
        return 1
    return _LETTER if character in "bdhknpquvxy" else _CAPITAL


def width_of(text: str) -> float:
    return sum(map(_character_width, text))


def shape_of(text: str) -> str:
    """The same for texts that differ only in their digits, which are all as wide."""
    return text.translate(_AS_ZEROS)
