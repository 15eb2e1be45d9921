"""The edition: what the author wrote, as far as the witnesses and the editor can restore it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from bassette.audit.result import Audit
from bassette.edition.apparatus import Collator, Queries, queries_on
from bassette.edition.collation.grid import Grid, Locus, Position, lay_out
from bassette.edition.decided import Apparatus, DecidedApparatus
from bassette.edition.decisions import Decision, Ruling, Transcribed
from bassette.edition.descent.analysis import Descent, trace_descent
from bassette.edition.descent.variation import Survey
from bassette.edition.displaced import find_displaced
from bassette.edition.records import MARGIN, ApparatusEntry, Basis, EditionRecord, Run
from bassette.edition.sites import Sites
from bassette.table.terms import FLAGGED


@dataclass(frozen=True)
class Edition:
    grid: Grid
    descent: Descent
    transcribed: Transcribed
    # It is shared with the editions that `decided` gives, and stands as the last of them left it.
    editing: DecidedApparatus
    apparatus: Apparatus
    tally: Counter[str]
    rulings: list[Ruling] = field(default_factory=list)
    stale: list[Ruling] = field(default_factory=list)

    @cached_property
    def entries(self) -> list[ApparatusEntry]:
        """The apparatus of the cells, row by row."""
        return [self.apparatus[at] for at in sorted(self.apparatus) if MARGIN not in at]

    @cached_property
    def labels(self) -> list[ApparatusEntry]:
        """That of the headings, and then of the labels."""
        return [self.apparatus[at] for at in sorted(at for at in self.apparatus if MARGIN in at)]

    @property
    def runs(self) -> list[Run]:
        return [run.record for run in self.editing.sites.displaced.runs]

    def _margin(self, positions: list[Position], texts: list[str]) -> list[str]:
        read = {(entry.row_index, entry.column_index): entry.text for entry in self.labels}
        return [read.get(position, text) for position, text in zip(positions, texts, strict=True)]

    @cached_property
    def rows(self) -> list[str]:
        """The labels as the edition reads them. The grid has the witnesses'."""
        return self._margin([(i, MARGIN) for i in range(len(self.grid.rows))], self.grid.rows)

    @cached_property
    def columns(self) -> list[str]:
        positions = [(MARGIN, j) for j in range(len(self.grid.columns))]
        return self._margin(positions, self.grid.columns)

    @property
    def corner(self) -> str:
        return self._margin([(MARGIN, MARGIN)], [self.grid.corner])[0]

    def decided(self, decisions: Sequence[Decision]) -> "Edition":
        """Under these decisions, whose retranscriptions the audits must already have."""
        editing = self.editing
        editing.update(decisions)
        rulings, stale = editing.rulings.all(), editing.rulings.stale()
        apparatus, tally = editing.entries.copy(), editing.tally.copy()
        return replace(self, apparatus=apparatus, tally=tally, rulings=rulings, stale=stale)

    def texts(self) -> Iterator[tuple[Locus, str, ApparatusEntry | None]]:
        """Each place that some witness has, row by row, with what the edition reads there."""
        for locus in self.grid.loci():
            entry = self.apparatus.get((locus.row, locus.column))
            yield locus, entry.text if entry else self._agreed_text(locus), entry

    def text_at(self, position: Position) -> str:
        """Of an entry, a label or a heading that some witness has."""
        if entry := self.apparatus.get(position):
            return entry.text
        locus = None if MARGIN in position else self.grid.at(*position)
        return self._agreed_text(locus) if locus else self.editing.sites.margins.shown(position)

    def _agreed_text(self, locus: Locus) -> str:
        for name, cell in locus.cells.items():
            unsure = self.grid.audits[name].transcription.unsure
            if (cell.row_index, cell.column_index) not in unsure:
                return cell.printed
        return next(iter(locus.cells.values())).printed

    def counts(self) -> dict[str, int]:
        bases = self.tally
        return {
            **{basis.value: bases[basis] for basis in (Basis.CHOSEN, Basis.KEPT, Basis.EMENDED)},
            "retranscribed": sum(map(len, self.transcribed.values())),
            "stale": len(self.stale),
            "to_review": self.tally["to_review"],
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
    filed: Sites | None = None,
) -> Edition:
    """The edition of these witnesses, before any decision.

    `printings` names, for some witnesses, the printing that each is a reading of. `transcribed` has
    what their files read, in the cells that were retranscribed before the audit, and `filed` the
    table as it was then.
    """
    grid = lay_out(audits)
    descent = trace_descent(grid, Survey(grid, dates or {}), printings or {})
    return establish_on(grid, descent, transcribed or {}, filed)


def establish_on(
    grid: Grid,
    descent: Descent,
    transcribed: Transcribed,
    filed: Sites | None,
    places: Sequence[Position] | None = None,
) -> Edition:
    """`places`, if they are known, are all that can have an entry."""
    displaced = find_displaced(grid, queries_on(grid))
    collator = Collator(grid, descent, transcribed, displaced.queries)
    loci = _worth_collating(grid, displaced.queries) if places is None else grid.at_each(places)
    found = filter(None, map(collator.entry, loci))
    entries = {(entry.row_index, entry.column_index): entry for entry in found}
    editing = DecidedApparatus(Sites(grid, transcribed, displaced, filed), collator, entries)
    return Edition(
        grid, descent, transcribed, editing, editing.entries.copy(), editing.tally.copy()
    )
