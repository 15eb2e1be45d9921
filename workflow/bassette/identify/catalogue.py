"""The catalogue of functions: the built-in one, and what the user adds to it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from bassette.audit.formulas.formula import free_names, read_formula
from bassette.identify.floats import InFloats, in_floats
from bassette.identify.points import Floats
from bassette.support.expressions import Expression, replaced

_BUILT_IN = Path(__file__).with_name("catalogue.yaml")
# What `angle` may stand for, with its words and its bits.
_ANGLES = (
    ("radians(row)", "", 0.5),
    ("radians(row/60)", " of minutes", 3.0),
    ("row", " of radians", 3.0),
    ("radians(row/2)", " of half the angle", 4.0),
    ("radians(2*row)", " of twice the angle", 4.0),
    ("radians(15*row)", " of hours", 5.0),
    ("radians(row/3600)", " of seconds", 5.0),
)
_STARTS = 32  # values of one constant, from which a fit may start
_BITS_FOR_THE_CATALOGUE = 1.0


@dataclass(frozen=True, eq=False)
class Function:
    """Its formula is in `row` and its own constants. A table may give it a scale and an offset."""

    name: str
    tree: Expression
    bits: float
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    is_whole: bool = False  # in its constants
    is_scaled: bool = True

    @cached_property
    def compute(self) -> InFloats:
        return in_floats(self.tree)

    @cached_property
    def starts(self) -> Floats:
        """A row for each constant, and a column for each set of their values."""
        count = round(_STARTS ** (1 / math.sqrt(len(self.ranges) or 1)))
        axes = [_spaced(low, high, count) for low, high in self.ranges.values()]
        if self.is_whole:
            axes = [np.arange(math.ceil(low), high + 1) for low, high in self.ranges.values()]
        return np.array([axis.ravel() for axis in np.meshgrid(*axes)]) if axes else np.empty((0, 1))


def _spaced(low: float, high: float, count: int) -> Floats:
    """Evenly in their logarithms, on either side of nought."""
    if low > 0:
        return np.geomspace(low, high, count)
    least = max(-low, high) / 10**5
    return least * np.sinh(np.linspace(np.asinh(low / least), np.asinh(high / least), count))


def _functions(entry: dict[str, Any], rank: int) -> Iterator[Function]:
    tree = read_formula(entry["formula"])
    ranges = entry.get("constants") or entry.get("whole") or {}
    bits = _BITS_FOR_THE_CATALOGUE + math.log2(rank)
    for angle, words, more in _ANGLES if "angle" in free_names(tree) else [("row", "", 0.0)]:
        changes: dict[Expression, Expression] = {"angle": read_formula(angle)}
        yield Function(
            entry["name"] + words,
            replaced(tree, changes.get),
            bits + more,
            {name: (float(low), float(high)) for name, (low, high) in ranges.items()},
            "whole" in entry,
            entry.get("scaled", True),
        )


@cache
def catalogue() -> tuple[Function, ...]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    entries = yaml.load(_BUILT_IN.read_text("utf-8"), loader)["functions"]
    return tuple(one for rank, entry in enumerate(entries, 1) for one in _functions(entry, rank))
