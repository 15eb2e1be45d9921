"""The record that an audit keeps of each cell, and of the table as a whole."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice

from bassette.audit.formulas.model import Model, Uncomputable, Value
from bassette.table.notation.numbers import Number, Precision
from bassette.table.transcription import Transcription

STATUSES = (
    *("exact", "rounded", "blank", "last_digit", "error", "missing", "illegible", "unchecked"),
    "noise",
)
METHOD_KINDS = ("direct", "rounded_step", "constant", "interpolation", "recurrence", "unknown")
SOUND = ("exact", "rounded", "blank")
FAULTS = ("error", "missing", "illegible")
FLAGGED = (*FAULTS, "last_digit")
_NO_RESIDUAL = Fraction(0)
_MOST_MARKED = 1000  # cells for one fault, since an editor must settle each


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
    rule: str = "undetermined"
    step: Fraction | None = None
    expected: Fraction | None = None
    status: str = "unchecked"
    diagnosis: str = ""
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
    origin: str = ""  # of a slip, where other cells show it: author or copyist
    opinion: str = ""  # of a cell that a machine read from a page: printed or misread

    def add_note(self, note: str) -> None:
        self.note = f"{self.note}; {note}" if self.note else note

    def recompute(self, model: Model, grid: int) -> None:
        try:
            self.value = model.value(self.row_argument, self.column_argument, grid)
            self.obstacle = None
        except Uncomputable as obstacle:
            # Its traceback would keep the whole evaluation alive.
            self.value, self.obstacle = None, type(obstacle)(str(obstacle))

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

    kind: str
    text: str
    fault: bool = False
    cells: Sequence[Cell] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class RuleScore:
    """How one candidate rule does on the columns that share a rule."""

    columns: tuple[int, ...]
    rule: str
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
    rule: str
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

    kind: str
    text: str
    reproduces: int
    bits: float


@dataclass
class Account:
    """How some columns were computed."""

    columns: tuple[int, ...]
    kind: str  # one of METHOD_KINDS
    manner: str = ""  # in words, to begin a sentence
    rivals: list[Rival] = field(default_factory=list)  # the chosen one first
    stated: bool = False  # by the user
    tolerance: Fraction | None = None  # stated, in units of the last place
    text: str = ""
    reproduces: int = 0
    cells: int = 0
    deviations: dict[str, int] = field(default_factory=dict)  # from the truth, rounded to nearest


@dataclass
class Audit:
    transcription: Transcription
    model: Model | None
    grid: list[list[Cell]]
    findings: list[Finding] = field(default_factory=list)
    scores: list[RuleScore] = field(default_factory=list)
    recovered: list[Recovered] = field(default_factory=list)
    basis: str = ""  # what a table of choices was judged by
    totals: dict[str, float] = field(default_factory=dict)  # and what it is worth as a whole
    methods: list[Account] = field(default_factory=list)
    # The row and column arguments that their labels gave to the cells that were found out of place.
    labelled: dict[Cell, tuple[Fraction | None, Fraction | None]] = field(default_factory=dict)

    @property
    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.grid for cell in row if cell.attested)

    @property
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

    def counts(self) -> dict[str, int]:
        found = Counter([cell.status for row in self.grid for cell in row if cell.attested])
        return {status: found[status] for status in STATUSES}

    def faults(self) -> list[Cell]:
        """The real faults, largest first, and then the probable misreadings. Noise isn't among them."""
        faulty = [c for row in self.grid for c in row if c.status in FAULTS and c.attested]
        return sorted(faulty, key=lambda cell: (cell.opinion == "misread", -cell.gravity))

    def queries(self) -> dict[Cell, list[str]]:
        """What an editor must be told at each cell, beyond its status.

        That is every finding that is a fault, and every doubt that the reading of the file left.
        """
        table, found = self.transcription, dict[Cell, list[str]]()
        for finding in self.findings:
            if finding.fault:
                named = [cell for cell in finding.cells if cell.attested]
                for cell in cells_to_mark(named or [*islice(self.cells, 1)]):
                    found.setdefault(cell, []).append(finding.text)
        for cell in self.cells if table.unsure or table.left_over else ():
            own = cell.row_index, cell.column_index
            if reason := table.unsure.get(own):
                found.setdefault(cell, []).append(f"Left unchecked: {reason}.")
            if table.left_over and (fields := table.left_over.get(table.place(*own))):
                text = f"Its line also has {' | '.join(fields)}, for which the table has no place."
                found.setdefault(cell, []).append(text)
        return found

    @property
    def has_fault(self) -> bool:
        """A queried cell counts, like an illegible one: nothing vouches for it."""
        return any(one.fault for one in self.findings) or bool(self.faults() or self.queries())
