"""What an audit knows of one witness."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice

from bassette.audit.formulas.model import Model
from bassette.table.cells import DEPARTS, Cell, CellGrid
from bassette.table.findings import Finding, cells_to_mark
from bassette.table.sightings import Opinion
from bassette.table.terms import DEPARTING, FAULTS, FindingKind, MethodKind, Rounding, Status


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


@dataclass(frozen=True)
class Method:
    """How some columns were computed."""

    columns: tuple[int, ...]
    kind: MethodKind
    manner: str = ""  # in words, to begin a sentence
    rivals: Sequence[Rival] = ()  # the chosen one first
    stated: bool = False  # by the user
    tolerance: Fraction | None = None  # stated, in units of the last place
    # How it stands against the verdicts.
    text: str = ""
    reproduces: int = 0
    cells: int = 0
    deviations: dict[str, int] = field(default_factory=dict)  # from the truth, rounded to nearest


# The row and column arguments that their labels gave to the cells that were found out of place.
Labelled = dict[Cell, tuple[Fraction | None, Fraction | None]]


@dataclass
class Audit(CellGrid):
    """The cells with their verdicts, and what was found of the table as a whole."""

    model: Model | None = None
    findings: list[Finding] = field(default_factory=list)
    scores: list[RuleScore] = field(default_factory=list)
    # What they are scored from: in each column, how many cells each set of rules explains.
    tallies: list[Counter[int]] = field(default_factory=list)
    recovered: list[Recovered] = field(default_factory=list)
    methods: list[Method] = field(default_factory=list)
    labelled: Labelled = field(default_factory=dict)
    basis: str = ""  # what a table of choices was judged by
    totals: dict[str, float] = field(default_factory=dict)  # and what it is worth as a whole

    @property
    def is_identified(self) -> bool:
        """Whether its formula was found from its numbers, and so may not be all of the author's."""
        return any(finding.kind == FindingKind.IDENTIFIED for finding in self.findings)

    def departs(self, cell: Cell) -> bool:
        """Whether all that is held against the cell is a formula that was found."""
        return cell.status in DEPARTING and self.is_identified

    def note_on(self, cell: Cell) -> str:
        """One cell can't show a rule of its own, so a departure is never called a slip."""
        if not self.departs(cell):
            return cell.note
        note = cell.note.replace("a slip for", "one change from").replace("slip", "departure")
        return "; ".join(filter(None, [DEPARTS, note]))

    def counts(self) -> dict[Status, int]:
        found = Counter([cell.status for row in self.grid for cell in row if cell.attested])
        return {status: found[status] for status in Status}

    def faults(self) -> list[Cell]:
        """The real faults, largest first, and then the probable misreadings. Noise isn't among them."""
        faulty = [c for row in self.grid for c in row if c.status in FAULTS and c.attested]
        return sorted(faulty, key=lambda cell: (cell.opinion == Opinion.MISREAD, -cell.gravity))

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
            if fields := table.left_over_beside(*own):
                text = f"Its line also has {' | '.join(fields)}, for which the table has no place."
                found.setdefault(cell, []).append(text)
        return found

    @property
    def has_fault(self) -> bool:
        """A queried cell counts, like an illegible one: nothing vouches for it."""
        return any(one.fault for one in self.findings) or bool(self.faults() or self.queries())
