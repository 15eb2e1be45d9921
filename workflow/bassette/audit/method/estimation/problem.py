"""What is to be fitted: the parameters sought, and how far the model lies from each cell."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from bassette.audit.formulas.model import Model
from bassette.audit.method.rounding import round_to, steps_above
from bassette.audit.method.trial import Trial, model_at
from bassette.errors import InputError, quoted
from bassette.table.cells import Cell, Uncomputable
from bassette.table.notation.numbers import read_quantity
from bassette.table.terms import Rounding

LARGEST = 10**100  # of a parameter or a value, so that floats can hold them
_STEP_OF_EXACT_FRACTIONS = Fraction(1, 10**12)  # which have no last place
_SEARCH_DECADES = 6  # on either side of 1, when no range is given
_SEARCH_PARTS = 240  # of a range that is given

Point = Sequence[Fraction | float]  # a value for each parameter


class Search(NamedTuple):
    name: str
    points: list[float]  # where to look first

    @classmethod
    def parse(cls, text: str) -> "Search":
        """`y` is sought from 1e-6 to 1e6 on both sides of zero, and `y=0:1` between those ends."""
        name, ranged, span = (part.strip() for part in text.partition("="))
        if not ranged:
            return cls(name, _everywhere())
        ends = [read_quantity(end, "Each end of the range to fit") for end in span.split(":")]
        if len(ends) != 2 or not -LARGEST < ends[0] < ends[1] < LARGEST:
            raise InputError(f"The range to fit must be low:high, not {quoted(span)}.")
        part = (ends[1] - ends[0]) / _SEARCH_PARTS
        return cls(name, [float(ends[0] + part * i) for i in range(_SEARCH_PARTS + 1)])

    @property
    def has_range(self) -> bool:
        return self.points != _everywhere()

    def admits(self, value: float) -> bool:
        return not self.has_range or self.points[0] <= value <= self.points[-1]


def _everywhere() -> list[float]:
    reach = 10 * _SEARCH_DECADES
    sizes = [10 ** (tenths / 10) for tenths in range(-reach, reach + 1)]
    return [*(-size for size in reversed(sizes)), 0.0, *sizes]


def searches_in(fit: str | Iterable[str] | None) -> list[Search]:
    """From the key `fit`, which is one text such as `y=0:1`, or several."""
    searches = [Search.parse(text) for text in ([fit] if isinstance(fit, str) else fit or [])]
    names = [search.name for search in searches]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"The parameter {quoted(name)} is to be fitted twice: name it once.")
    return searches


def with_values(model: Model, values: Mapping[str, Fraction]) -> Model:
    for name, value in values.items():
        if name in model.parameters:
            model = model.with_parameter(name, value)
    return model


@dataclass(frozen=True)
class Problem:
    """`cells` all hold numbers, and run down each column in turn. `trial` has their models."""

    searches: Sequence[Search]
    cells: list[Cell]
    trial: Trial

    @property
    def names(self) -> list[str]:
        return [search.name for search in self.searches]

    def on(self, cells: list[Cell]) -> "Problem":
        return replace(self, cells=cells)

    def sample(self, most: int) -> "Problem":
        """On so many of its cells, evenly spaced."""
        count = len(self.cells)
        most = min(most, count)
        return self.on([self.cells[(2 * i + 1) * count // (2 * most)] for i in range(most)])

    def step(self, cell: Cell) -> Fraction:
        """The unit of the cell's residual."""
        if cell.precision and cell.precision.is_exact:
            return _STEP_OF_EXACT_FRACTIONS
        return self.trial.step(cell)

    def values(self, point: Point) -> list[Fraction | None]:
        """The model's value for each cell, or None where it has none."""
        if not all(-LARGEST < x < LARGEST for x in point):
            return [None] * len(self.cells)
        named = {name: Fraction(x) for name, x in zip(self.names, point, strict=True)}
        models: dict[int, Model] = {}
        values: list[Fraction | None] = []
        for cell in self.cells:
            j = cell.column_index
            try:
                if j not in models:
                    models[j] = with_values(self.trial.models[j], named)
                model = model_at(models[j], cell)
                value = model.value(cell.row_argument, cell.column_argument, self.trial.grid)
            except (Uncomputable, InputError):  # a game refuses a face outside 0 to 1
                value = None
            values.append(value.number if value else None)
        return values

    def excesses(self, point: Point) -> list[float]:
        """How many steps the model lies above each printed value, or NaN."""
        return [
            -steps_above(cell.number.value, value, self.step(cell))
            if cell.number and value is not None and abs(value) <= LARGEST
            else math.nan
            for cell, value in zip(self.cells, self.values(point), strict=True)
        ]

    def explained(self, point: Point, rule: Rounding) -> int:
        """How many cells are as printed, if the model is rounded by `rule`."""
        return sum(
            round_to(value, self.trial.step(cell), rule) == cell.number.value
            for cell, value in zip(self.cells, self.values(point), strict=True)
            if cell.number and value is not None
        )
