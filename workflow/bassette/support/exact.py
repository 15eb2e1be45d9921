"""Exact numbers from what people type."""

import math
import re
from fractions import Fraction
from typing import Any

from bassette.errors import InputError, quoted

Rational = Fraction | int | float | str

# Fraction would spend minutes expanding an exponent such as 1e999999999.
_HUGE_EXPONENT = re.compile(r"[eE][-+]?[\d_]{4}")
_RATIO_OF_DECIMALS = re.compile(r"\s*([-+]?[\d.]+)/([\d.]+)\s*")


def to_fraction(value: Rational, name: str) -> Fraction:
    """Read 2/3, 0.5, 4.5/6 or 3. A float means the decimal that it prints as."""
    if isinstance(value, Fraction):
        return value
    try:
        if not _HUGE_EXPONENT.search(str(value)):
            if decimals := _RATIO_OF_DECIMALS.fullmatch(str(value)):
                return Fraction(decimals[1]) / Fraction(decimals[2])
            return Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(f"{name} must be a number such as 2/3 or 0.5, not {quoted(value)}.")


def to_share(value: Rational, name: str) -> Fraction:
    """Read a part of a whole, from 0 to 1."""
    share = to_fraction(value, name)
    if not 0 <= share <= 1:
        raise InputError(f"{name} must lie between 0 and 1, not {quoted(value)}.")
    return share


def check_whole(value: object, name: str, least: int, most: int) -> None:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{name} must be a whole number, not {quoted(value)}.")
    if not least <= value.__index__() <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {value}.")


def from_lowest_terms(numerator: int, denominator: int) -> Fraction:
    """Five times as quick as the constructor. The two are coprime, and the second is positive."""
    number: Any = object.__new__(Fraction)
    number._numerator, number._denominator = numerator, denominator
    return number


def as_float(number: Fraction | None) -> float | None:
    if number is None:
        return None
    numerator, denominator = number.as_integer_ratio()
    try:
        return numerator / denominator
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf
