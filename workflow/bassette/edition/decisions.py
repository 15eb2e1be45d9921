"""The editor's decisions, as they are written down and as they stand against the witnesses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

from bassette.audit.notation.entries import notation_of, read_entry
from bassette.edition.collation.grid import Grid, Locus, Position
from bassette.edition.records import Action, Blame, Part, RulingRecord, State
from bassette.support.validation import Between, Settings, Whole

# What a witness's file has, by witness and then by its own row and column, where it is retranscribed.
Transcribed = Mapping[str, Mapping[Position, str]]


@dataclass(frozen=True, kw_only=True)
class Decision(Settings):
    """An entry of decisions.yaml."""

    row: str | None = None  # a heading has none
    column: str | None = None  # and a label has none
    part: Part | None = None  # an entry, if none is stated
    action: Action
    read: str | None = None
    witness: str | None = None
    saw: dict[str, str] = field(default_factory=dict)
    beside: str | None = None  # the first entries in the line of a label or heading
    section: str | None = None  # of the row, in a table with several parts
    # Which of the rows with this label, from 1.
    occurrence: Annotated[Whole, Between(1)] | None = None
    by: Blame | None = None
    editor: str | None = None
    reason: str | None = None

    @property
    def is_about(self) -> Part:
        return self.part or Part.ENTRY

    @property
    def place(self) -> str:
        """In words."""
        if self.part == Part.LABEL:
            return f"the label of row {self.row}"
        if self.part == Part.HEADING:
            return f"the heading of column {self.column}"
        cell = f"row {self.row}, column {self.column}"
        return f"the run from {cell}" if self.part == Part.RUN else cell


@dataclass(frozen=True, eq=False)
class Ruling:
    """A decision, as it stands against the witnesses."""

    id: str  # the same for as long as the decision's own text is
    decision: Decision  # with the names that its witnesses have now
    position: Position | None  # None if the table has no such cell
    state: State
    why: str = ""  # it is stale

    def record(self) -> RulingRecord:
        return self._record

    @cached_property
    def _record(self) -> RulingRecord:
        row, column = self.position or (None, None)
        decided: dict[str, Any] = vars(self.decision) | {
            "row": self.decision.row or "",
            "column": self.decision.column or "",
            "part": self.decision.is_about,
        }
        del decided["beside"]
        return RulingRecord(
            self.id, self.state, self.why, **decided, row_index=row, column_index=column
        )

    @property
    def is_the_verdict(self) -> bool:
        """Whether it says what the edition reads."""
        return self.state == State.APPLIED and self.decision.action != Action.RETRANSCRIBE


def tidied(text: str) -> str:
    return " ".join(text.split())


def reads_alike(grid: Grid, locus: Locus, witness: str, first: str, second: str) -> bool:
    """Spelling is no change: .9524 is 0.9524."""
    if tidied(first) == tidied(second):
        return True
    table = grid.audits[witness].transcription
    notation = notation_of(table, locus.cells[witness].column_index)
    one, other = (read_entry(text, notation, table.decimal) for text in (first, second))
    return bool(one and other and not (one.glyph or other.glyph) and one.value == other.value)


def witnesses_reading(grid: Grid, locus: Locus, text: str) -> list[str]:
    return [w for w, cell in locus.cells.items() if reads_alike(grid, locus, w, cell.printed, text)]
