"""What the pages know of a stored audit. The fields are named as in audit.parquet."""

from dataclasses import dataclass
from enum import StrEnum

from bassette.edition.records import ApparatusEntry, DescentRecord, EditionRecord
from bassette.table.cells import DEPARTS, NO_FORMULA
from bassette.table.margin_sightings import MarginSighting
from bassette.table.terms import Diagnosis, FindingKind, MethodKind, Origin, Rounding, Status


class Along(StrEnum):
    """One of a cell's two labels."""

    ROW = "row"
    COLUMN = "column"


@dataclass(slots=True)
class StoredCell:
    witness: str
    row: str
    column: str
    row_index: int
    column_index: int
    printed: str
    status: Status
    row_argument: str | None = None
    column_argument: str | None = None
    section: str | None = None
    place: str | None = None
    edition_row: int = 0
    edition_column: int = 0
    # The verdict.
    diagnosis: Diagnosis = Diagnosis.NONE
    origin: Origin = Origin.UNKNOWN
    note: str | None = None
    query: str | None = None
    rank: int | None = None  # among the faults, from the gravest
    suspect: bool = False
    # The numbers.
    exact: str | None = None  # cut short, since it may run to thousands of digits
    true_value: str | None = None  # `exact`, as the page shows it
    exact_float: float | None = None
    printed_float: float | None = None
    expected: str | None = None
    nearest: str | None = None
    rule: Rounding = Rounding.UNDETERMINED
    tells_rules_apart: bool = False
    exact_half: bool = False
    unit: float | None = None
    step: float | None = None
    residual: float | None = None
    deviation: float | None = None
    predicted: float | None = None
    leeway: float | None = None
    # Of a choice.
    best_action: str | None = None
    cost: float | None = None
    overall_cost: float | None = None
    margin: float | None = None
    # Of a scan.
    opinion: str | None = None
    alternatives: str | None = None
    page: int | None = None
    box: str | None = None
    anchor: str = ""  # given by the page that shows the cell

    @property
    def lacks_formula(self) -> bool:
        return (self.suspect or self.note == NO_FORMULA) and self.status == Status.UNCHECKED

    @property
    def departs(self) -> bool:
        """From a formula that was found. Its note then says all that is known of whose doing it is."""
        return (self.note or "").startswith(DEPARTS)

    def label(self, along: Along) -> str:
        return self.row if along == Along.ROW else self.column

    def index(self, along: Along) -> int:
        return self.row_index if along == Along.ROW else self.column_index

    def argument(self, along: Along) -> str | None:
        return self.row_argument if along == Along.ROW else self.column_argument


@dataclass(frozen=True)
class StoredRival:
    text: str
    reproduces: int
    bits: float


@dataclass(frozen=True)
class StoredMethod:
    columns: list[str]
    kind: MethodKind
    text: str
    cells: int
    rivals: list[StoredRival]  # the chosen one first


@dataclass(frozen=True)
class StoredFinding:
    kind: FindingKind
    text: str
    fault: bool


@dataclass(frozen=True)
class StoredScore:
    columns: list[str]
    rule: Rounding
    matches: int
    cells: int
    survives: bool


@dataclass(frozen=True)
class StoredVerdict:
    text: str
    smallest_slip: float | None
    limit: str


@dataclass(frozen=True)
class StoredWitness:
    witness: str
    corner: str
    columns: list[str]
    model: str | None
    totals: dict[str, float | None]  # of a chart of choices
    counts: dict[Status, int]
    notes: list[str]
    rounding: list[str]
    methods: list[StoredMethod]
    findings: list[StoredFinding]
    scores: list[StoredScore]
    clean_verdict: StoredVerdict | None = None
    description: str = ""  # its own title, citation and date

    @property
    def is_identified(self) -> bool:
        return any(finding.kind == FindingKind.IDENTIFIED for finding in self.findings)

    @property
    def fault(self) -> str:
        """What one is called."""
        return "departure" if self.is_identified else "fault"


@dataclass(frozen=True)
class StoredPicture:
    """A scanned page."""

    witness: str
    number: int
    source: str
    width: int
    height: int
    turn: float
    picture: str
    margins: tuple[MarginSighting, ...] = ()


@dataclass(frozen=True)
class StoredAudit:
    """All but the cells."""

    title: str
    citation: str
    provenance: str
    witnesses: list[StoredWitness]
    collation: list[ApparatusEntry]
    edition: EditionRecord
    descent: DescentRecord
    stemma: str | None = None  # in Newick form
    pages: tuple[StoredPicture, ...] = ()
