"""The date of a witness: a year, a month or a day, or the years within which it lies."""

import re
from datetime import date

from bassette.errors import InputError, quoted

_DAY = re.compile(r"([0-9]{3,4})-([0-9]{2})(?:-([0-9]{2}))?")
_YEARS = re.compile(r"(-?[0-9]{1,4})(?:/(-?[0-9]{1,4}))?")
_LEAP_YEAR = 2000  # 29 February 1700 was a day in England

Day = tuple[int, int, int]


def span(text: str) -> tuple[Day, Day]:
    """The first and last days that it may mean.

    >>> span("1768/1771")
    ((1768, 1, 1), (1771, 12, 31))
    """
    if (years := _YEARS.fullmatch(text)) and int(years[1]) <= int(years[2] or years[1]):
        return (int(years[1]), 1, 1), (int(years[2] or years[1]), 12, 31)
    if day := _DAY.fullmatch(text):
        year, month, first = int(day[1]), int(day[2]), int(day[3] or 1)
        try:
            date(_LEAP_YEAR, month, first)
            return (year, month, first), (year, month, int(day[3] or 31))
        except ValueError:
            pass
    raise InputError(
        f"must be written as 1771, 1771-03 or 1771-03-25, or as the span 1768/1771, not {quoted(text)}"
    )


def checked_date(text: object) -> object:
    """For `ReadBy`. What is no text is left to be refused."""
    if isinstance(text, str):
        span(text)
    return text


def is_earlier(first: str | None, second: str | None) -> bool:
    """False unless both are dated, and the first is over before the second begins."""
    return bool(first and second and span(first)[1] < span(second)[0])
