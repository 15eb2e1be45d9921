"""The record that an audit keeps of each cell, and the grid that holds them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from bassette.table.notation.plain import Number, Precision
from bassette.table.terms import Diagnosis, Origin, Rounding, Status
from bassette.table.transcription import Transcription

_NO_RESIDUAL = Fraction(0)
NO_FORMULA = "there is no formula"
DEPARTS = "departs from the formula that was found"


class Value(NamedTuple):
    """A recomputed value. If not `exact`, it is close enough to round as the true one does."""

    number: Fraction
    exact: bool = True


class Uncomputable(Exception):
    """The model can't say what belongs in this cell. The message says why."""


class Undefined(Uncomputable):
    """A formula has no value here, as with 0/0. A blank is right, and a number may be too."""


class NoFormula(Uncomputable):
    """The user gave none for this cell."""


class Misfit(Uncomputable):
    """The formula misses this cell's column so widely that it can't be the author's."""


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
    """Its fields are grouped by the stage of the audit that fills them, in the stages' order."""

    # As read.
    row_index: int
    column_index: int
    printed: str
    number: Number | None
    precision: Precision | None = None
    attested: bool = True  # false for a gap in a witness that lists only some cells
    # Its value, at the arguments that it belongs to.
    row_argument: Fraction | None = None
    column_argument: Fraction | None = None
    value: Value | None = None
    obstacle: Uncomputable | None = None
    # How far the rounding of each printed number that its formula uses could move the value.
    play: tuple[Fraction, ...] = ()
    unrounded: Fraction | None = None  # the value, to first order, if they were as computed
    # The author's method.
    step: Fraction | None = None  # of its rounding; in a plain table it waits for the verdict
    authors: Fraction | None = None  # what the method gives, before its last rounding
    # The verdict. It may also withdraw a value as a Misfit, or give a ragged column's cells
    # their own precision.
    rule: Rounding = Rounding.UNDETERMINED
    expected: Fraction | None = None
    status: Status = Status.UNCHECKED
    diagnosis: Diagnosis = Diagnosis.NONE
    origin: Origin = Origin.UNKNOWN
    note: str = ""
    column_unit: Fraction | None = None  # the last place that it lacks, if it is judged without
    suspect: bool = False
    choice: Choice | None = None
    opinion: str = ""  # of a cell that a machine read from a page: printed or misread
    # Where the table scatters, in steps: its drift here, the standard deviation about that, and
    # how far from it a sound cell may lie.
    drift: float = 0.0
    spread: float = 0.0
    leeway: float | None = None

    def add_note(self, note: str) -> None:
        self.note = f"{self.note}; {note}" if self.note else note

    @property
    def comparable(self) -> bool:
        return self.number is not None and self.value is not None and self.obstacle is None

    @property
    def lacks_formula(self) -> bool:
        """Whether it went unchecked because only other cells of its table have a formula."""
        return self.status == Status.UNCHECKED and isinstance(self.obstacle, NoFormula)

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


_FIELDS = [one.name for one in fields(Cell)]
_before_the_verdict = attrgetter(*_FIELDS[: _FIELDS.index("rule")])


@dataclass
class CellGrid:
    """A witness's cells, row by row."""

    transcription: Transcription
    grid: list[list[Cell]]

    @property
    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.grid for cell in row if cell.attested)

    @cached_property
    def columns(self) -> list[list[Cell]]:
        if self.grid and not self.is_sparse:
            return list(map(list, zip(*self.grid, strict=True)))
        columns: list[list[Cell]] = [[] for _ in self.transcription.columns]
        for row in self.grid:
            for cell in row:
                columns[cell.column_index].append(cell)
        return columns

    @property
    def is_sparse(self) -> bool:
        """Whether the grid's rows leave out their gaps, as those of a thin list of cells do."""
        return min(map(len, self.grid), default=math.inf) < len(self.transcription.columns)

    def copy(self) -> "CellGrid":
        """With cells of its own, which have no verdicts yet."""
        grid = [[Cell(*_before_the_verdict(cell)) for cell in row] for row in self.grid]
        return CellGrid(self.transcription, grid)
