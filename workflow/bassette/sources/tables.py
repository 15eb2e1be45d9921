"""Audit a described table from its files to its results. The command and the pipeline both come here."""

import base64
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from bassette.audit import compare, records, stages
from bassette.audit.again import Reauditor
from bassette.audit.findings.identified import FormulaFound, NoFormulaFound
from bassette.audit.formulas.model import Model
from bassette.audit.judge import as_typed
from bassette.audit.reading.witness import Reading
from bassette.audit.records import Batch
from bassette.audit.result import Audit
from bassette.edition.collation.grid import Position
from bassette.edition.decisions import Decision
from bassette.edition.establish import Edition, establish
from bassette.edition.recollation import recollate
from bassette.edition.rulings import Rulings
from bassette.edition.shared_verdicts import with_shared_verdicts
from bassette.errors import InputError
from bassette.identify.result import Identification
from bassette.scan.options import scan_format, scan_options
from bassette.scan.scanner import scan_once
from bassette.sources.decision_file import read_decisions
from bassette.sources.folder import TableFolder, Witness
from bassette.sources.registry import Auditor, auditor_maker
from bassette.sources.table_model import Relatives, model_of, related_files
from bassette.table.headings import PositionTaken
from bassette.table.margin_sightings import margin_sightings
from bassette.table.settings import ReadingOptions, TableSettings
from bassette.table.terms import FLAGGED
from bassette.table.transcription import Transcription

# Told how many more cells are done, and how many there are in all.
Progress = Callable[[int, int], object]
_Texts = Mapping[str, Mapping[Position, str]]  # by witness, and then by its own row and column

_MOST_PICTURE_BYTES = 16 << 20  # in one audit, so that a browser still opens its page


@dataclass
class AuditedTable:
    folder: TableFolder
    edition: Edition
    # Only under `formula: auto`. The `folder` then has what was found, if all witnesses share it.
    identification: Identification | None = None

    @property
    def audits(self) -> list[Audit]:
        return list(self.edition.grid.audits.values())

    @property
    def title(self) -> str:
        return self.folder.settings.title or self.audits[0].transcription.witness

    @cached_property
    def summaries(self) -> list[dict[str, Any]]:
        """Of each witness, as the terminal and the records both give it."""
        stated = {
            one.name: {
                key: getattr(one, key) for key in ("title", "citation", "date", "description")
            }
            for one in self.folder.witnesses
            if one.description
        }
        return [
            records.summary(audit) | stated.get(audit.transcription.witness, {})
            for audit in self.audits
        ]

    def about(self) -> dict[str, Any]:
        """All but the cells. One witness has nothing to be collated with."""
        edition, descent = asdict(self.edition.record()), self.edition.descent
        return {
            "title": self.title,
            "citation": self.folder.settings.citation or "",
            "provenance": self.folder.settings.provenance or "",
            "witnesses": self.summaries,
            "collation": [entry for entry in edition["entries"] if len(entry["readings"]) > 1],
            "edition": edition,
            "descent": asdict(record) if (record := descent.record()) else {},
            **({"stemma": descent.stemma} if descent.stemma else {}),
        }

    def records(self) -> Iterator[dict[str, Any]]:
        """One for each cell of each witness, with the columns of audit.parquet."""
        for audit in self.audits:
            yield from records.cell_records(audit, self.edition.grid.position)

    def to_store(self) -> tuple[dict[str, Any], Iterator[Batch]]:
        """The notes and the cells of audit.parquet."""
        about = self.about()
        if pages := _pictured_pages(self.audits):
            about["pages"] = pages
        position = self.edition.grid.position
        return about, (part for one in self.audits for part in records.cell_batches(one, position))

    def write(self, path: Path) -> None:
        from bassette.support.store import write_columns

        about, batches = self.to_store()
        write_columns(path, batches, about, records.COLUMNS)


def _pictured_pages(audits: Sequence[Audit]) -> list[dict[str, Any]]:
    """Each page with its picture as a data address. If not all fit, those with most doubts do."""
    candidates = []
    margins: dict[tuple[str, int], list[dict[str, Any]]] = {}
    for audit in audits:
        table = audit.transcription
        if table.scan is None:
            continue
        doubtful = (cell for cell in audit.cells if cell.status in FLAGGED or cell.suspect)
        sightings = (table.sighting(cell.row_index, cell.column_index) for cell in doubtful)
        doubts = Counter(seen.page for seen in sightings if seen)
        candidates += [(doubts[page.number], table.witness, page) for page in table.scan.pages]
        for seen in margin_sightings(table):
            margins.setdefault((table.witness, seen.page), []).append(asdict(seen))
    pages, room = [], _MOST_PICTURE_BYTES
    for _, witness, page in sorted(candidates, key=lambda candidate: -candidate[0]):
        if 0 < len(page.picture) <= room:
            room -= len(page.picture)
            encoded = base64.b64encode(page.picture).decode()
            address = f"data:image/{page.picture_format};base64,{encoded}"
            own = margins.get((witness, page.number), [])
            pages.append(vars(page) | {"witness": witness, "picture": address, "margins": own})
    return pages


def check_description(folder: TableFolder) -> None:
    """Refuse a bad formula or set of rules before any work begins."""
    try:
        if make_auditor := auditor_maker(folder.settings.model):
            make_auditor(folder)
        else:
            model_of(folder.settings)
            for witness in folder.witnesses:
                scan_options(witness.options)
            related_files(folder)
    except InputError as error:
        raise InputError(f"{folder.path}: {error}") from None
    read_decisions(folder.decisions)


def _read_scans(witnesses: Sequence[Witness], progress: Progress | None) -> None:
    """So that the bar shows the pages. It is wound back after each file, for the audit's own use."""
    done = 0

    def advance(pages: int, total: int) -> None:
        nonlocal done
        done += pages
        if progress:
            progress(pages, total)

    for witness in witnesses:
        if scan_format(witness.file):
            scan_once(witness.file, scan_options(witness.options), advance)
            advance(-done, max(done, 1))


def read_witnesses(folder: TableFolder, progress: Progress | None = None) -> list[Reading]:
    _read_scans(folder.witnesses, progress)
    return [Reading.of(one.file, one.name, one.options) for one in folder.witnesses]


def _further_keys(used: ReadingOptions, given: ReadingOptions) -> str:
    return as_typed(replace(used, **dict.fromkeys(given.stated())))


class _Witness(NamedTuple):
    reading: Reading
    settings: TableSettings
    model: Model | None


def _identified(
    folder: TableFolder, readings: Sequence[Reading]
) -> tuple[Identification, list[_Witness]]:
    # Only here, since the search is slow to import.
    from bassette.sources.identification import as_found, identify_witnesses

    best, each = identify_witnesses(folder, readings)
    described = ((reading, as_found(folder.settings, found)) for reading, found in each)
    return best, [_Witness(reading, own, model_of(own)) for reading, own in described]


@dataclass(frozen=True)
class _NumberAuditor:
    """The `Auditor` of every table whose model has none of its own."""

    folder: TableFolder
    witnesses: Sequence[_Witness]
    progress: Progress | None

    def audit(self) -> list[Audit]:
        readings, progress = [one.reading for one in self.witnesses], self.progress
        total = 0
        for reading in readings:
            with suppress(InputError):  # the judge may yet find a reading that works
                total += len(reading.table.rows) * len(reading.table.columns)
        advance = (lambda cells: progress(cells, total)) if progress else None
        return [self._audit(index, reading, advance) for index, reading in enumerate(readings)]

    def audit_again(self, index: int, table: Transcription) -> Audit:
        return self._audit(index, table, None)

    def _audit(
        self, index: int, table: Transcription | Reading, advance: stages.Progress | None
    ) -> Audit:
        reading, settings, model = self.witnesses[index]
        audit = compare.audit(
            table,
            model,
            labels=settings.labels,
            fit=settings.fit,
            method=settings.method,
            tolerance=settings.tolerance,
            relatives=Relatives(self.folder, self.folder.witnesses[index]),
            progress=advance,
            is_found=bool(settings.identified_as),
        )
        if audit.model and settings.identified_as:
            # The user named no column, and so can't have meant another.
            others = [one for one in audit.findings if not isinstance(one, PositionTaken)]
            audit.findings = [
                FormulaFound(settings.identified_as, audit.model.description),
                *others,
            ]
            if keys := _further_keys(reading.options, self.folder.witnesses[index].options):
                note = f"It is read with {keys}, since only so was a formula found."
                notes = [note, *audit.transcription.notes]
                audit.transcription = replace(audit.transcription, notes=notes)
        elif self.folder.settings.asks_for_a_formula:
            audit.findings.insert(0, NoFormulaFound())
        return audit


class Witnesses:
    """A table's witnesses, audited as their files have them, and ready for the editor's decisions."""

    def __init__(
        self,
        folder: TableFolder,
        progress: Progress | None = None,
        model: Model | None = None,
        readings: Sequence[Reading] | None = None,
    ) -> None:
        self._found: Identification | None = None
        self._auditor: Auditor
        if make_auditor := auditor_maker(folder.settings.model):
            self._auditor = make_auditor(folder)
        else:
            model = model or model_of(folder.settings)
            readings = readings or read_witnesses(folder, progress)
            each = [_Witness(reading, folder.settings, model) for reading in readings]
            if folder.settings.asks_for_a_formula:
                self._found, each = _identified(folder, readings)
            self._auditor = _NumberAuditor(folder, each, progress)
            if all(one.settings == each[0].settings for one in each):
                folder = replace(folder, settings=each[0].settings)
        self.folder = folder
        self._audits = self._auditor.audit()
        self._audits[0].transcription.notes += folder.warnings
        self._as_in_the_files = self._established(self._audits, {})
        self._edition = self._as_in_the_files
        self._on_the_files = Rulings(self._edition.editing.sites)
        self._reauditors = {
            audit.transcription.witness: Reauditor(audit, partial(self._auditor.audit_again, index))
            for index, audit in enumerate(self._audits)
        }
        # The edition of the last whole audits, after the texts that they had.
        self._whole: tuple[_Texts, Edition] = {}, self._as_in_the_files
        self.retranscribed: _Texts = {}

    def under(self, decisions: Sequence[Decision]) -> AuditedTable:
        """Only a change in the retranscriptions costs another audit, and only of their witnesses."""
        self._on_the_files.update(decisions)
        texts = self._on_the_files.retranscriptions()
        if texts != self.retranscribed:
            before, self._edition = self._edition, self._retranscribe(texts)
            self._edition.editing.take_over(before.editing)
            self.retranscribed = texts
        return AuditedTable(self.folder, self._edition.decided(decisions), self._found)

    def _retranscribe(self, texts: _Texts) -> Edition:
        """From the edition of the whole audits, by way of the cells that were judged alone."""
        each = {name: one.under(texts.get(name, {})) for name, one in self._reauditors.items()}
        whole_texts = {name: one.whole_texts for name, one in each.items() if one.whole_texts}
        if whole_texts != self._whole[0]:
            whole = self._established([one.whole for one in each.values()], whole_texts)
            self._whole = whole_texts, whole
        if whole_texts == texts:
            return self._whole[1]
        audits = with_shared_verdicts([one.audit for one in each.values()])
        printings, dates = self.folder.printings, self.folder.dates
        return recollate(self._whole[1], audits, printings, self._in_the_files(texts), dates)

    def _established(self, audits: Sequence[Audit], texts: _Texts) -> Edition:
        # Collation adds to their findings, which another edition must not inherit.
        own = with_shared_verdicts([replace(one, findings=[*one.findings]) for one in audits])
        filed = self._as_in_the_files.editing.sites if texts else None
        return establish(
            own, self.folder.printings, self._in_the_files(texts), self.folder.dates, filed
        )

    def _in_the_files(self, texts: _Texts) -> _Texts:
        tables = {audit.transcription.witness: audit.transcription for audit in self._audits}
        return {name: {at: tables[name].text_at(*at) for at in texts[name]} for name in texts}


def audit_table(
    folder: TableFolder,
    progress: Progress | None = None,
    *,
    model: Model | None = None,
    readings: Sequence[Reading] | None = None,
) -> AuditedTable:
    """`model` replaces the description's, which can only be text.

    `readings`, one for each witness, spare opening a file that has been split already.
    """
    decisions = read_decisions(folder.decisions)
    return Witnesses(folder, progress, model, readings).under(decisions)
