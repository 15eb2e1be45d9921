"""What the value of a key may be. A shape takes a value and its key, and refuses a bad one.

Values stay as the file has them: text, and lists and mappings of text.
"""

import difflib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from bassette.claims.record import Record
from bassette.errors import InputError, quoted
from bassette.support.exact import check_whole, to_fraction, to_share

Shape = Callable[[Any, str], object]
FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_MOST_CHOICES_LISTED = 30
_LONGEST_QUOTATION = 80
_LARGEST_TALLY = 10**12


def hint(word: str, known: Iterable[str]) -> str:
    """The known word that was probably meant, or else all of them."""
    known = list(known)
    if close := difflib.get_close_matches(word, known, n=1):
        return f"did you mean {close[0]}?"
    if len(known) > _MOST_CHOICES_LISTED:
        return f"such as {'; '.join(known[:_MOST_CHOICES_LISTED])}"
    return f"choose from {'; '.join(known)}"


@contextmanager
def at_key(key: str) -> Iterator[None]:
    """Name the key in the complaint of code that doesn't know it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def any_text(value: Any, key: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{key} must be a single value, not {quoted(value)}.")
    return value


def text(value: Any, key: str) -> str:
    if not any_text(value, key).strip():
        raise InputError(f"{key} is empty.")
    return value


def number(value: Any, key: str) -> Fraction:
    return to_fraction(text(value, key), key)


def share(value: Any, key: str) -> Fraction:
    return to_share(text(value, key), key)


def positive(value: Any, key: str) -> None:
    if number(value, key) <= 0:
        raise InputError(f"{key} must be above 0, not {quoted(value)}.")


def flag(value: Any, key: str) -> bool:
    if text(value, key).lower() not in FLAGS:
        raise InputError(f"{key} must be true or false, not {quoted(value)}.")
    return FLAGS[value.lower()]


def whole(least: int, most: int) -> Shape:
    def check(value: Any, key: str) -> None:
        if number(value, key).denominator != 1:
            raise InputError(f"{key} must be a whole number, not {quoted(value)}.")
        check_whole(int(number(value, key)), key, least, most)

    return check


def tally(value: Any, key: str) -> None:
    """A number of things, such as cards or arrangements."""
    whole(0, _LARGEST_TALLY)(value, key)


def one_of(choices: Iterable[str]) -> Shape:
    """`choices` is consulted at each use, so a table that grows is followed."""

    def check(value: Any, key: str) -> None:
        if text(value, key) not in choices:
            shown = quoted(value, _LONGEST_QUOTATION)
            raise InputError(f"{key} can't be {shown} ({hint(value, choices)}).")

    return check


def read_by(reader: Callable[[str], object]) -> Shape:
    """Text that `reader` takes without an InputError."""

    def check(value: Any, key: str) -> None:
        text(value, key)
        with at_key(key):
            reader(value)

    return check


def _list(value: Any, key: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{key} must be a list, not {quoted(value)}.")
    return value


def list_of(item: Shape, least: int = 1, distinct: bool = False) -> Shape:
    """At least `least` entries, which messages number from 1."""

    def check(value: Any, key: str) -> None:
        if len(_list(value, key)) < least:
            raise InputError(f"{key} must have {least} or more entries, not {len(value)}.")
        for place, entry in enumerate(value, 1):
            item(entry, f"{key}.{place}")
            if distinct and entry in value[: place - 1]:
                raise InputError(f"{key} has {quoted(entry)} twice.")

    return check


def row_of(*items: Shape) -> Shape:
    """A list with just one entry of each shape, in order."""

    def check(value: Any, key: str) -> None:
        if len(_list(value, key)) != len(items):
            raise InputError(f"{key} must have {len(items)} entries, not {len(value)}.")
        for place, (item, entry) in enumerate(zip(items, value, strict=True), 1):
            item(entry, f"{key}.{place}")

    return check


def _mapping(value: Any, key: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{key} must be a set of keys and values, not {quoted(value)}.")
    return value


def mapping_of(item: Shape) -> Shape:
    """Keys of the user's choosing, whose values are all of one shape."""

    def check(value: Any, key: str) -> None:
        for name, entry in _mapping(value, key).items():
            item(entry, f"{key}.{name}")

    return check


@dataclass(frozen=True)
class Keys:
    """A mapping with these keys and no others.

    `together` is given the Record once each key has passed, to refuse values that don't agree.
    """

    required: Mapping[str, Shape] = field(default_factory=dict)
    optional: Mapping[str, Shape] = field(default_factory=dict)
    together: Callable[[Record], object] | None = None

    def __call__(self, value: Any, key: str) -> None:
        known, prefix = {**self.required, **self.optional}, f"{key}." if key else ""
        for name in _mapping(value, key):
            if name not in known:
                shown = quoted(prefix + name, _LONGEST_QUOTATION)
                raise InputError(f"{shown} is not a known key ({self._advice(name)}).")
        for name in self.required:
            if name not in value:
                raise InputError(f"the key {prefix}{name} is missing.")
        for name, entry in value.items():
            known[name](entry, prefix + name)
        if self.together and key:
            with at_key(key):
                self.together(Record(value))
        elif self.together:
            self.together(Record(value))

    def _advice(self, stray: str) -> str:
        known = {**self.required, **self.optional}
        for name, shape in known.items():
            if isinstance(shape, Keys) and stray in (*shape.required, *shape.optional):
                return f"it belongs inside {name}"
        return hint(stray, known)
