"""The editor's decisions: which cell each is about, and whether it still holds."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated

from bassette.audit.notation.entries import notation_of, read_entry
from bassette.edition.collation.grid import Grid, Locus, Position
from bassette.edition.records import Action, Blame, RulingRecord, State
from bassette.errors import quoted
from bassette.support.validation import Between, Settings, Whole
from bassette.table.headings import columns_headed
from bassette.table.notation.labels import numbers_in

_ID_LENGTH = 12

# What a witness's file has, by witness and then by its own row and column, where it is retranscribed.
Transcribed = Mapping[str, Mapping[Position, str]]


@dataclass(frozen=True)
class Decision(Settings):
    """An entry of decisions.yaml."""

    row: str
    column: str
    action: Action
    read: str | None = None
    witness: str | None = None
    saw: dict[str, str] = field(default_factory=dict)
    section: str | None = None  # of the row, in a table with several parts
    occurrence: Annotated[Whole, Between(1)] | None = (
        None  # which of the rows with this label, from 1
    )
    by: Blame | None = None
    editor: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Ruling:
    """A decision, as it stands against the witnesses."""

    id: str  # the same for as long as the decision's own text is
    decision: Decision
    position: Position | None  # None if the table has no such cell
    state: State
    why: str = ""  # it is stale

    def record(self) -> RulingRecord:
        row, column = self.position or (None, None)
        decided = asdict(self.decision)
        return RulingRecord(
            self.id, self.state, self.why, **decided, row_index=row, column_index=column
        )


def ids_of(decisions: Iterable[Decision]) -> list[str]:
    ids, repeats = [], Counter[str]()
    for decision in decisions:
        text = json.dumps(asdict(decision), sort_keys=True)
        repeats[text] += 1
        ids.append(hashlib.sha256(f"{repeats[text]}{text}".encode()).hexdigest()[:_ID_LENGTH])
    return ids


def tidied(text: str) -> str:
    return " ".join(text.split())


class _NoSuchCell(Exception):
    """The message says why."""


class Finder:
    """From a decision's labels to a place in the grid, and back."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._rows: dict[str, list[int]] = {}
        for i, label in enumerate(grid.rows):
            self._rows.setdefault(tidied(label), []).append(i)

    def _in_section(self, rows: list[int], section: str | None) -> list[int]:
        sections = self.grid.sections
        return [i for i in rows if not (section and sections) or sections[i] == section]

    def address(self, row: int, column: int) -> dict[str, str | int | None]:
        """The keys by which a decision names this cell."""
        grid = self.grid
        section = grid.sections[row] if grid.sections else None
        alike = self._in_section(self._rows[tidied(grid.rows[row])], section)
        occurrence = alike.index(row) + 1 if len(alike) > 1 else None
        heading = grid.columns[column]
        is_unique = columns_headed(heading, grid.columns) == [column]
        return {
            "row": grid.rows[row],
            "column": heading if is_unique else f"@{column + 1}",
            "section": section,
            "occurrence": occurrence,
        }

    def _rows_by_number(self, label: str) -> list[int]:
        """12 will do for the row headed `12.` or `7=12`."""
        numbers = numbers_in(label)
        if len(numbers) != 1:
            return []
        held = [numbers_in(own) for own in self.grid.rows]
        alone = [i for i, own in enumerate(held) if own == numbers]
        return alone or [i for i, own in enumerate(held) if max(own, default=None) == numbers[0]]

    def _row(self, decision: Decision) -> int:
        rows = self._rows.get(tidied(decision.row)) or self._rows_by_number(decision.row)
        rows = self._in_section(rows, decision.section)
        if decision.occurrence:
            rows = rows[decision.occurrence - 1 : decision.occurrence]
        if len(rows) > 1:
            raise _NoSuchCell(
                f"{len(rows)} rows are labelled {quoted(decision.row)}: say which with `occurrence`"
            )
        if not rows:
            raise _NoSuchCell(f"the table has no row {quoted(decision.row)}")
        return rows[0]

    def _column(self, name: str) -> int:
        headings = self.grid.columns
        by_position = [j for j in range(len(headings)) if name == f"@{j + 1}"]
        columns = by_position or columns_headed(name, headings)
        if len(columns) != 1:
            raise _NoSuchCell(
                f"the table has {'several columns' if columns else 'no column'} {quoted(name)}"
            )
        return columns[0]

    def locus(self, decision: Decision) -> Locus:
        found = self.grid.at(self._row(decision), self._column(decision.column))
        if found is None:
            raise _NoSuchCell("no witness has this cell")
        return found


def as_in_the_files(locus: Locus, transcribed: Transcribed) -> dict[str, str]:
    """Each witness's text, before any retranscription."""
    return {
        name: transcribed.get(name, {}).get((cell.row_index, cell.column_index), cell.printed)
        for name, cell in locus.cells.items()
    }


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


def _what_changed(decision: Decision, grid: Grid, locus: Locus, transcribed: Transcribed) -> str:
    """Why the decision no longer holds, or nothing."""
    files = as_in_the_files(locus, transcribed)
    for name in (*decision.saw, *filter(None, [decision.witness])):
        if name not in grid.audits:
            return f"there is no witness {quoted(name, 80)}"
        if name not in files and (decision.saw.get(name) or name == decision.witness):
            return f"{name} no longer has this cell"
    for name, now in files.items():
        # The editor may have seen the file's text, or a retranscription of it.
        present = (now, locus.cells[name].printed)
        if name in decision.saw:
            seen = decision.saw[name]
            if not any(reads_alike(grid, locus, name, seen, text) for text in present):
                return f"{name} read {quoted(seen)}, and now reads {quoted(now)}"
        elif decision.saw and decision.action != Action.RETRANSCRIBE:
            weighed = [*decision.saw.values(), *filter(None, [decision.read])]
            if not any(reads_alike(grid, locus, name, old, present[1]) for old in weighed):
                return f"{name}, which it didn't see, reads {quoted(present[1])}"
    if decision.action == Action.KEEP and decision.read is None and not decision.saw:
        readings = " or ".join(dict.fromkeys(quoted(cell.printed) for cell in locus.cells.values()))
        return f"it doesn't say which reading it keeps, so add `read` with {readings}"
    is_keeping = decision.action == Action.KEEP and decision.read is not None
    if is_keeping and not witnesses_reading(grid, locus, decision.read or ""):
        return f"no witness reads {quoted(decision.read)}, so it can't be kept"
    return ""


def rule_on(decisions: Sequence[Decision], grid: Grid, transcribed: Transcribed) -> list[Ruling]:
    """In the file's order. Of those on one cell the last counts, and for each witness's text too."""
    if not decisions:
        return []
    finder, rulings = Finder(grid), []
    for name, decision in zip(ids_of(decisions), decisions, strict=True):
        try:
            locus = finder.locus(decision)
        except _NoSuchCell as reason:
            rulings.append(Ruling(name, decision, None, State.STALE, str(reason)))
            continue
        why = _what_changed(decision, grid, locus, transcribed)
        state = State.STALE if why else State.APPLIED
        rulings.append(Ruling(name, decision, (locus.row, locus.column), state, why))
    last = {_subject(ruling): ruling for ruling in rulings}
    return [
        ruling
        if ruling.position is None or last[_subject(ruling)] is ruling
        else replace(ruling, state=State.SUPERSEDED, why="")
        for ruling in rulings
    ]


def _subject(ruling: Ruling) -> tuple[Position | None, str | None]:
    is_retranscription = ruling.decision.action == Action.RETRANSCRIBE
    return ruling.position, ruling.decision.witness if is_retranscription else None


def retranscriptions(rulings: Iterable[Ruling], grid: Grid) -> dict[str, dict[Position, str]]:
    """The new texts, by witness and then by its own row and column."""
    texts: dict[str, dict[Position, str]] = {}
    for ruling in rulings:
        decision = ruling.decision
        if ruling.state == State.APPLIED and decision.action == Action.RETRANSCRIBE:
            assert ruling.position and decision.witness and decision.read is not None
            locus = grid.at(*ruling.position)
            assert locus
            cell = locus.cells[decision.witness]
            own = texts.setdefault(decision.witness, {})
            own[cell.row_index, cell.column_index] = decision.read.strip()
    return texts
