"""The record that an audit keeps of each cell, and of the table as a whole."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from bassette.table.notation.numbers import Number, Precision
from bassette.table.terms import Diagnosis, FindingKind, MethodKind, Origin, Rounding, Status

_NO_RESIDUAL = Fraction(0)
_MOST_MARKED = 1000  # cells for one fault, since an editor must settle each


class Value(NamedTuple):
    """A recomputed value. If not `exact`, it is close enough to round as the true one does."""

    number: Fraction
    exact: bool = True


class Uncomputable(Exception):
    """The model can't say what belongs in this cell. The message says why."""


class Undefined(Uncomputable):
    """A formula has no value here, as with 0/0. A blank is right, and a number may be too."""


@dataclass(frozen=True)
class Choice:
    """The verdict on a cell that holds a choice rather than a number."""

    best: str  # as the table would mark it
    action: str  # in words
    cost: float | None  # of the printed choice each time it is made; None if it can't be read
    overall_cost: float | None  # weighted by how often that is
    margin: float | None  # of the best choice over the next


@dataclass(slots=True, eq=False)
class Cell:
    row_index: int
    column_index: int
    printed: str
    number: Number | None
    precision: Precision | None = None
    row_argument: Fraction | None = None
    column_argument: Fraction | None = None
    value: Value | None = None
    obstacle: Uncomputable | None = None
    rule: Rounding = Rounding.UNDETERMINED
    step: Fraction | None = None
    expected: Fraction | None = None
    status: Status = Status.UNCHECKED
    diagnosis: Diagnosis = Diagnosis.NONE
    note: str = ""
    suspect: bool = False
    choice: Choice | None = None
    attested: bool = True  # false for a gap in a witness that lists only some cells
    authors: Fraction | None = None  # what the author's method gives, before its last rounding
    # Where the table scatters, in steps: its drift here, the standard deviation about that, and
    # how far from it a sound cell may lie.
    drift: float = 0.0
    spread: float = 0.0
    leeway: float | None = None
    origin: Origin = Origin.UNKNOWN
    opinion: str = ""  # of a cell that a machine read from a page: printed or misread

    def add_note(self, note: str) -> None:
        self.note = f"{self.note}; {note}" if self.note else note

    @property
    def comparable(self) -> bool:
        return self.number is not None and self.value is not None and self.obstacle is None

    @property
    def basis(self) -> Fraction | None:
        """What the cell is judged against: the author's own result if known, or else the truth."""
        if self.authors is not None:
            return self.authors
        return self.value.number if self.value else None

    @property
    def gravity(self) -> Fraction:
        """For ranking faults."""
        return abs(Fraction((self.choice.overall_cost if self.choice else self.residual) or 0))

    @property
    def residual(self) -> Fraction | None:
        """Printed minus expected, in units of the last place."""
        if self.number is None or self.expected is None or self.precision is None:
            return None
        if self.precision.is_exact and self.value:
            return (self.number.value - self.value.number) * self.number.value.denominator
        if self.number.value is self.expected:
            return _NO_RESIDUAL
        return (self.number.value - self.expected) / self.precision.unit


def cells_to_mark(cells: Sequence[Cell]) -> list[Cell]:
    """All those of one fault or, where they are too many, its first and last in each column."""
    if len(cells) > _MOST_MARKED:
        downwards = sorted(cells, key=lambda cell: cell.row_index)
        firsts = {cell.column_index: cell for cell in reversed(downwards)}
        lasts = {cell.column_index: cell for cell in downwards}
        cells = [*firsts.values(), *lasts.values()]
    return list(dict.fromkeys(cells))


@dataclass(frozen=True)
class Finding:
    """Something true of the table rather than of one cell.

    An edition marks a fault at its `cells`, or at the witness's first cell if it names none.
    """

    kind: FindingKind
    text: str
    fault: bool = False
    cells: Sequence[Cell] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class RuleScore:
    """How one candidate rule does on the columns that share a rule."""

    columns: tuple[int, ...]
    rule: Rounding
    matches: int
    cells: int
    survives: bool


@dataclass(frozen=True)
class Recovered:
    """A parameter's estimate and interval, from one column or from all.

    An `exact` interval holds the values that reproduce the cells. Any other is one of 95%.
    """

    name: str
    column: str | None
    low: float
    high: float
    rule: Rounding
    explained: int
    cells: int
    adopted: str  # the value that the audit goes on with
    explained_by_adopted: int
    estimate: float = math.nan
    std_error: float = math.nan
    exact: bool = True
    round_value: str | None = None  # the adopted one in the table's notation, if it is round


@dataclass(frozen=True)
class Rival:
    """A way of computing that was tried. `bits` is the length of the table, written with its help."""

    kind: MethodKind
    text: str
    reproduces: int
    bits: float


@dataclass
class Account:
    """How some columns were computed."""

    columns: tuple[int, ...]
    kind: MethodKind
    manner: str = ""  # in words, to begin a sentence
    rivals: list[Rival] = field(default_factory=list)  # the chosen one first
    stated: bool = False  # by the user
    tolerance: Fraction | None = None  # stated, in units of the last place
    text: str = ""
    reproduces: int = 0
    cells: int = 0
    deviations: dict[str, int] = field(default_factory=dict)  # from the truth, rounded to nearest
