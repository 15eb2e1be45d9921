"""The edition: what the author wrote, as far as the witnesses and the editor can restore it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bassette.audit.result import Audit
from bassette.edition.apparatus import Collator, Queries, queries_on
from bassette.edition.collation.grid import Grid, Locus, Position, lay_out
from bassette.edition.decisions import Decision, Ruling, Transcribed, rule_on
from bassette.edition.descent.analysis import Descent, trace_descent
from bassette.edition.records import MARGIN, ApparatusEntry, Basis, EditionRecord, Run, State
from bassette.table.terms import FLAGGED


@dataclass(frozen=True)
class Edition:
    grid: Grid
    descent: Descent
    transcribed: Transcribed
    queries: Queries
    undecided: dict[
        Position, ApparatusEntry
    ]  # the apparatus, before the editor keeps or emends anything
    entries: list[ApparatusEntry]  # and after, row by row
    rulings: list[Ruling] = field(default_factory=list)
    labels: list[ApparatusEntry] = field(default_factory=list)  # of the labels and headings
    runs: list[Run] = field(default_factory=list)

    def _margin(self, positions: list[Position], texts: list[str]) -> list[str]:
        read = {(entry.row_index, entry.column_index): entry.text for entry in self.labels}
        return [read.get(position, text) for position, text in zip(positions, texts, strict=True)]

    @property
    def rows(self) -> list[str]:
        """The labels as the edition reads them. The grid has the witnesses'."""
        return self._margin([(i, MARGIN) for i in range(len(self.grid.rows))], self.grid.rows)

    @property
    def columns(self) -> list[str]:
        positions = [(MARGIN, j) for j in range(len(self.grid.columns))]
        return self._margin(positions, self.grid.columns)

    @property
    def corner(self) -> str:
        return self._margin([(MARGIN, MARGIN)], [self.grid.corner])[0]

    @property
    def stale(self) -> list[Ruling]:
        return [ruling for ruling in self.rulings if ruling.state == State.STALE]

    def decided(self, decisions: Sequence[Decision]) -> "Edition":
        """Under these decisions, whose retranscriptions the audits must already have."""
        rulings = rule_on(decisions, self.grid, self.transcribed)
        by_position: dict[Position, list[Ruling]] = {}
        for ruling in rulings:
            if ruling.position:
                by_position.setdefault(ruling.position, []).append(ruling)
        collator = Collator(self.grid, self.descent, self.transcribed, self.queries)
        entries = dict(self.undecided)
        for position, own in by_position.items():
            locus = self.grid.at(*position)
            if locus and (entry := collator.entry(locus, own)):
                entries[position] = entry
        return replace(self, entries=[entries[key] for key in sorted(entries)], rulings=rulings)

    def texts(self) -> Iterator[tuple[Locus, str, ApparatusEntry | None]]:
        """Each place that some witness has, row by row, with what the edition reads there."""
        entries = {(entry.row_index, entry.column_index): entry for entry in self.entries}
        for locus in self.grid.loci():
            entry = entries.get((locus.row, locus.column))
            yield locus, entry.text if entry else self._agreed_text(locus), entry

    def unreviewed_text(self, locus: Locus) -> str:
        """What the edition would read there, if the editor neither kept nor emended anything."""
        entry = self.undecided.get((locus.row, locus.column))
        return entry.text if entry else self._agreed_text(locus)

    def _agreed_text(self, locus: Locus) -> str:
        for name, cell in locus.cells.items():
            unsure = self.grid.audits[name].transcription.unsure
            if (cell.row_index, cell.column_index) not in unsure:
                return cell.printed
        return next(iter(locus.cells.values())).printed

    def counts(self) -> dict[str, int]:
        bases = Counter(entry.basis for entry in self.entries)
        return {
            **{basis.value: bases[basis] for basis in (Basis.CHOSEN, Basis.KEPT, Basis.EMENDED)},
            "retranscribed": sum(map(len, self.transcribed.values())),
            "stale": len(self.stale),
            "to_review": sum(entry.to_review for entry in self.entries),
        }

    def record(self) -> EditionRecord:
        return EditionRecord(
            corner=self.corner,
            rows=self.rows,
            columns=self.columns,
            sections=self.grid.sections,
            counts=self.counts(),
            entries=self.entries,
            stale=[ruling.record() for ruling in self.stale],
            labels=self.labels,
            runs=self.runs,
        )


def _worth_collating(grid: Grid, queries: Queries) -> Iterator[Locus]:
    if len(grid.audits) > 1:
        return grid.loci()
    ((name, audit),) = grid.audits.items()
    marked = (
        cell
        for cell in audit.cells
        if cell.status in FLAGGED or cell.suspect or (queries and grid.position(cell) in queries)
    )
    return (Locus(cell.row_index, cell.column_index, {name: cell}) for cell in marked)


def establish(
    audits: Sequence[Audit],
    printings: Mapping[str, str] | None = None,
    transcribed: Transcribed | None = None,
    dates: Mapping[str, str] | None = None,
) -> Edition:
    """The edition of these witnesses, before any decision.

    `printings` names, for some witnesses, the printing that each is a reading of. `transcribed` has
    what their files read, in the cells that were retranscribed before the audit.
    """
    grid = lay_out(audits)
    descent = trace_descent(grid, printings or {}, dates or {})
    queries = queries_on(grid)
    collator = Collator(grid, descent, transcribed or {}, queries)
    found = filter(None, map(collator.entry, _worth_collating(grid, queries)))
    entries = {(entry.row_index, entry.column_index): entry for entry in found}
    return Edition(grid, descent, transcribed or {}, queries, entries, list(entries.values()))
