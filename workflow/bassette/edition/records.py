"""An edition as plain records. Their fields are the keys that an audit stores."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Final, Literal

from bassette.table.terms import Diagnosis, Status
from bassette.table.transcription import MARGIN as MARGIN

FORMAT_VERSION = 1
OMITTED: Final = "omitted"  # the status of the reading of a witness that lacks the row


class Action(StrEnum):
    KEEP = "keep"
    EMEND = "emend"
    RETRANSCRIBE = "retranscribe"


class Part(StrEnum):
    """What a decision or an entry of the apparatus is about."""

    ENTRY = "entry"
    LABEL = "label"  # of a row
    HEADING = "heading"  # of a column, or of the labels
    RUN = "run"  # of displaced entries, which one decision settles


class Blame(StrEnum):
    """Whose fault a reading is."""

    AUTHOR = "author"
    PRINTER = "printer"
    COPYIST = "copyist"
    TRANSCRIBER = "transcriber"


class State(StrEnum):
    APPLIED = "applied"
    SUPERSEDED = "superseded"  # by a later one on the same cell
    STALE = "stale"


@dataclass(frozen=True)
class RulingRecord:
    """A decision, with how and where it stands."""

    id: str
    state: State
    why: str  # it is stale
    row: str
    column: str
    action: Action
    read: str | None
    witness: str | None
    saw: dict[str, str]
    section: str | None
    occurrence: int | None
    by: Blame | None
    editor: str | None
    reason: str | None
    row_index: int | None  # None if the table has no such cell
    column_index: int | None
    part: Part = Part.ENTRY


class PlacementScope(StrEnum):
    """Where on the stemma a wrong reading arose."""

    WITNESS = "witness"
    PRINTING = "printing"
    ANCESTOR = "ancestor"
    ALL = "all"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Placement:
    """Where a wrong reading arose."""

    printed: str
    witnesses: list[str]  # those that read so
    scope: PlacementScope
    text: str  # in words
    ancestor: str | None = None  # the reading that it was copied from, where that is known
    diagnosis: str = ""  # of the slip from that reading
    node: str | None = None  # of the stemma, by name, unless it is undecided
    is_fault: bool = True  # false if only the stemma, or only its last place, tells against it


class EntryKind(StrEnum):
    """Why a place is in the apparatus. Of those that apply, the first is taken."""

    VARIANT = "variant"
    SHARED_FAULT = "shared_fault"
    OMISSION = "omission"
    FAULT = "fault"
    QUERY = "query"
    LAST_DIGIT = "last_digit"
    SUSPECT = "suspect"
    DECISION = "decision"


class Basis(StrEnum):
    """Why the edition reads as it does."""

    AGREED = "agreed"  # by the witnesses
    CHOSEN = "chosen"  # among their readings, and not yet reviewed
    KEPT = "kept"  # by the editor
    EMENDED = "emended"


@dataclass(frozen=True)
class Reading:
    witness: str
    printed: str
    status: Status | Literal["omitted"]
    diagnosis: Diagnosis
    place: str = ""
    transcribed: str | None = None  # what the file has, if the editor has retranscribed it
    row: str | None = None  # the witness's own labels, where they aren't the edition's
    column: str | None = None
    is_displaced: bool = False  # they name another place, and not just this one in other words
    opinion: str = ""  # of a machine's reading of a page: printed or misread


@dataclass(frozen=True)
class Query:
    """What the audit holds against a witness at one place, beyond the status of its cell."""

    witness: str
    text: str


@dataclass(frozen=True)
class ApparatusEntry:
    """One place where the witnesses differ, are at fault, or have a decision."""

    row: str
    column: str
    kind: EntryKind
    lemma: str | None  # what the computation gives, by the author's method if it is known
    readings: list[Reading]
    supported: list[str]
    sharing_a_fault: list[str]
    # Not what the computation gives, but near enough that the author may have written it.
    within_scatter: list[str] = field(default_factory=list)
    row_index: int = 0  # in the edition
    column_index: int = 0
    text: str = ""  # what the edition reads
    text_witnesses: list[str] = field(default_factory=list)  # those that read so
    basis: Basis = Basis.AGREED
    ground: str = ""  # of a choice
    true_value: str | None = None
    faults: list[Placement] = field(default_factory=list)
    decisions: list[RulingRecord] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)
    is_suspect: bool = False  # from its neighbours, in some witness
    is_astray: bool = False  # the `lemma` is that of another place, where the audit puts the cell
    departs: bool = False  # what is held against a reading is only a formula that was found
    to_review: bool = False  # the count, the marks and the page all go by this, whatever the kind
    part: Part = Part.ENTRY  # never RUN
    run: int | None = None  # which of the edition's `runs` it lies in
    awaits_run: bool = False  # that is undecided, though only one of its entries is `to_review`
    restored: str | None = None  # what it reads once its run is put back, if that moves it
    is_lost: bool = False  # it has another's value, and its own is nowhere in the run

    @property
    def is_reviewed(self) -> bool:
        return self.basis in (Basis.KEPT, Basis.EMENDED)


@dataclass(frozen=True)
class Run:
    """Entries that are out of place together: shifted rows, or swapped columns."""

    title: str  # such as "rows 7 to 12 of 4 per c."
    row_index: int  # of its first entry, which stands for it in the count of what is to review
    column_index: int
    cells: int
    can_be_restored: bool  # the edition has some out of place, and an emendation would move them
    # Or else its labels or headings are wrong: the row and column of each, and the text that fits.
    fitting: list[tuple[int, int, str]] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class EditionRecord:
    """A cell with no entry reads as its first witness does."""

    format_version: int = FORMAT_VERSION
    corner: str
    rows: list[str]
    columns: list[str]
    sections: list[str]  # of each row, in a table with several parts
    counts: dict[str, int]  # empty if no text was established
    entries: list[ApparatusEntry]
    stale: list[RulingRecord]
    # The apparatus of the labels and headings, whose `text` the rows, columns and corner have.
    labels: list[ApparatusEntry] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)


@dataclass(frozen=True)
class Agreement:
    """If some cells have a formula, the first four counts are of those alone."""

    first: str
    second: str
    shared: int  # cells that both have
    agree: int
    differ: int
    shared_faults: int
    other_shared: int = 0  # cells with no formula, beside those that have one
    other_differ: int = 0
    earlier: str | None = None  # whichever of the two is, by their dates


class NodeKind(StrEnum):
    """What a node of the stemma stands for."""

    AUTHOR = "author"
    ANCESTOR = "ancestor"
    PRINTING = "printing"
    WITNESS = "witness"


class SignKind(StrEnum):
    """What some witnesses share, as a sign of their descent."""

    READING = "reading"  # a fault; or among `variants`, a reading of no known direction
    SECONDARY = "secondary"  # no fault, but only its last place or the stemma tells against it
    OMISSION = "omission"
    DISPLACEMENT = "displacement"


@dataclass(frozen=True)
class CitedSign:
    row: str
    column: str
    row_index: int
    column_index: int
    kind: SignKind


@dataclass(frozen=True)
class Support(CitedSign):
    """What arose on a branch, or divides the witnesses there."""

    printed: str  # the reading, or for an omission or a displacement its description


@dataclass(frozen=True)
class Conflict(CitedSign):
    """A sign against the stemma."""

    witnesses: list[str]
    text: str


@dataclass(frozen=True)
class Branch:
    """A node of the stemma, with what supports it and all that descends from it."""

    name: str
    kind: NodeKind
    directed: bool = True  # or else only `variants` support it, and the author may stand below
    # Every reading that the apparatus places here, and the omissions and displacements.
    faults: list[Support] = field(default_factory=list)
    variants: list[Support] = field(default_factory=list)
    may_include: list[str] = field(default_factory=list)  # of whom its signs say nothing
    children: list["Branch"] = field(default_factory=list)
    date: str | None = None  # a witness's or a printing's own; of an ancestor, the latest possible

    @property
    def dating(self) -> str:
        is_lost = self.kind in (NodeKind.AUTHOR, NodeKind.ANCESTOR)
        return f"{'by ' if is_lost else ''}{self.date}" if self.date else ""

    def walk(self) -> list["Branch"]:
        """Itself, and all below it."""
        return [self, *(node for child in self.children for node in child.walk())]

    @property
    def witnesses(self) -> list[str]:
        return [node.name for node in self.walk() if not node.children]

    @property
    def is_rooted(self) -> bool:
        return self.directed and all(child.is_rooted for child in self.children)

    @property
    def depth(self) -> int:
        return max((1 + child.depth for child in self.children), default=0)


@dataclass(frozen=True)
class DescentRecord:
    format_version: int = FORMAT_VERSION
    summary: list[str] = field(default_factory=list)
    agreements: list[Agreement] = field(default_factory=list)
    tree: Branch | None = None  # with three witnesses or more
    conflicts: list[Conflict] = field(default_factory=list)
    printings: dict[str, list[str]] = field(default_factory=dict)
    unplaced: list[Support] = field(default_factory=list)  # the wrong readings on no branch
