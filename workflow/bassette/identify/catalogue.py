"""The catalogue of functions: the built-in one, and what the user adds to it."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
import yaml

from bassette.audit.formulas.arithmetic import CONSTANTS
from bassette.audit.formulas.formula import free_names, read_formula
from bassette.errors import InputError, quoted
from bassette.identify import OWN_CATALOGUE
from bassette.identify.floats import InFloats, in_floats
from bassette.identify.points import Floats
from bassette.support.documents import read_yaml
from bassette.support.expressions import Expression, replaced
from bassette.support.validation import FormatVersion, Length, Real, Settings, validated

_BUILT_IN = Path(__file__).with_name("catalogue.yaml")
_ARGUMENTS, _FIRST = {"row", "angle"}, "first"
# What `angle` may stand for, with its words and its bits.
_ANGLES = (
    ("radians(row)", "", 0.5),
    ("radians(row/60)", " of minutes", 3.0),
    ("row", " of radians", 3.0),
    ("radians(row/2)", " of half the angle", 4.0),
    ("radians(2*row)", " of twice the angle", 4.0),
    ("radians(15*row)", " of hours", 5.0),
    ("radians(row/3600)", " of seconds", 5.0),
    ("row/100", " of arcs to the radius 100", 6.0),
)
_IN_BRACES = re.compile(r"\{([^{}]*)\}")
_SMALLEST_START = 1e-4  # of the largest, in a range that takes in nought
_MOST_CONSTANTS, _MOST_FUNCTIONS = 3, 500
_BITS_FOR_THE_CATALOGUE = 1.0

Ranges = dict[str, Annotated[tuple[Real, ...], Length(2, 2)]]


@dataclass(frozen=True)
class Entry(Settings):
    name: str
    formula: str
    constants: Ranges | None = None
    whole: Ranges | None = None  # constants that are whole numbers
    scaled: bool = True


@dataclass(frozen=True)
class CatalogueFile(Settings):
    format_version: FormatVersion
    functions: Annotated[tuple[Entry, ...], Length(0, _MOST_FUNCTIONS)]


@dataclass(frozen=True, eq=False)
class Function:
    """Its formula is in `row` and its own constants. A table may give it a scale and an offset."""

    name: str
    tree: Expression
    bits: float
    ranges: Ranges = field(default_factory=dict)
    whole: frozenset[str] = frozenset()  # among its constants
    is_scaled: bool = True

    @cached_property
    def compute(self) -> InFloats:
        return in_floats(self.tree)

    def constants_at(self, shares: Floats) -> Floats:
        """A row for each constant, at these shares of the way through its range."""
        found = np.empty(shares.shape)
        for i, (name, (low, high)) in enumerate(self.ranges.items()):
            if name in self.whole:
                found[i] = np.rint(low + shares[i] * (high - low))
            elif low * high > 0:
                found[i] = low * (high / low) ** shares[i]
            else:  # evenly in their logarithms, on either side of nought
                least = max(-low, high) * _SMALLEST_START
                first, last = math.asinh(low / least), math.asinh(high / least)
                found[i] = least * np.sinh(first + shares[i] * (last - first))
        return found


def _functions(entry: Entry, rank: int) -> Iterator[Function]:
    tree, whole = read_formula(entry.formula), entry.whole or {}
    bits = _BITS_FOR_THE_CATALOGUE + math.log2(rank)
    for angle, words, more in _ANGLES if "angle" in free_names(tree) else [("row", "", 0.0)]:
        changes: dict[Expression, Expression] = {"angle": _parsed(angle)}
        yield Function(
            entry.name + words,
            replaced(tree, changes.get),
            bits + more,
            (entry.constants or {}) | whole,
            frozenset(whole),
            entry.scaled,
        )


_parsed = cache(read_formula)


def _check(entry: Entry) -> None:
    tree, whole = read_formula(entry.formula), entry.whole or {}
    in_floats(tree)
    ranges = (entry.constants or {}) | whole
    names = free_names(tree) - {*CONSTANTS, _FIRST, "col"}
    if not names & _ARGUMENTS:
        raise InputError("Its formula must use row or angle.")
    if unknown := sorted(names - _ARGUMENTS - set(ranges)):
        raise InputError(f"Give the range of {quoted(unknown[0])} under constants.")
    if unused := sorted(set(ranges) - (names - _ARGUMENTS)):
        raise InputError(f"Its formula has no constant {quoted(unused[0])}.")
    if unfilled := sorted(set(_IN_BRACES.findall(entry.name)) - set(ranges)):
        raise InputError(f"Its name has {quoted(unfilled[0])} in braces, but no such constant.")
    if len(ranges) > _MOST_CONSTANTS:
        raise InputError(f"It may have at most {_MOST_CONSTANTS} constants.")
    for name, (low, high) in ranges.items():
        if low >= high or (name in whole and (low % 1 or high % 1)):
            kind = "whole numbers" if name in whole else "numbers"
            raise InputError(f"The range of {quoted(name)} must be two {kind}, the lower first.")


def read_entries(path: Path) -> tuple[Entry, ...]:
    entries = validated(read_yaml(path), CatalogueFile, str(path)).functions
    for entry in entries:
        try:
            _check(entry)
        except InputError as error:
            raise InputError(f"{path}, under {quoted(entry.name)}: {error}") from None
    return entries


def _ranked(entries: tuple[Entry, ...]) -> tuple[Function, ...]:
    return tuple(one for rank, entry in enumerate(entries, 1) for one in _functions(entry, rank))


@cache
def _built_in() -> tuple[Function, ...]:
    """The tests check it, so that no command waits for Pydantic."""
    document = yaml.load(
        _BUILT_IN.read_text("utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    )
    return _ranked(tuple(Entry(**keys) for keys in document["functions"]))


@lru_cache(maxsize=1)
def _with_own(folder: Path, content: bytes) -> tuple[Function, ...]:
    """Kept until the file changes."""
    return (*_ranked(read_entries(OWN_CATALOGUE)), *_built_in())


def catalogue() -> tuple[Function, ...]:
    if OWN_CATALOGUE.is_file():
        return _with_own(Path.cwd(), OWN_CATALOGUE.read_bytes())
    return _built_in()
