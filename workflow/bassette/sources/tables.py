"""Audit a described table from its files to its results. The command and the pipeline both come here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bassette.audit import compare, records
from bassette.audit.formulas.model import Model
from bassette.audit.reading.witness import read_witness
from bassette.audit.result import Audit
from bassette.edition.apparatus import ApparatusEntry
from bassette.edition.collation.grid import Position
from bassette.edition.decisions import Decision, retranscriptions, rule_on
from bassette.edition.establish import Edition, establish
from bassette.errors import InputError
from bassette.scan.options import scan_options
from bassette.sources.decision_file import read_decisions
from bassette.sources.folder import TableFolder
from bassette.sources.registry import auditor_maker
from bassette.sources.related import Relatives, related_files
from bassette.sources.scans import pictured_pages, read_scans
from bassette.sources.table_model import model_of
from bassette.sources.witnesses import printings_of, witnesses_of
from bassette.table.transcription import Transcription

# Told how many more cells are done, and how many there are in all.
Progress = Callable[[int, int], object]


@dataclass
class AuditedTable:
    folder: TableFolder
    audits: list[Audit]
    apparatus: list[ApparatusEntry]
    established: Edition | None = None

    @property
    def edition(self) -> Edition:
        if self.established is None:
            self.established = establish(self.audits)
        return self.established

    @property
    def title(self) -> str:
        return self.folder.settings.get("title") or self.audits[0].transcription.witness

    def about(self) -> dict[str, Any]:
        """All but the cells. One witness has nothing to be collated with."""
        edition, descent = self.edition.record(), self.edition.descent
        return {
            "title": self.title,
            **{key: self.folder.settings.get(key, "") for key in ("citation", "provenance")},
            "witnesses": [records.summary(audit) for audit in self.audits],
            "collation": [entry for entry in edition["entries"] if len(entry["readings"]) > 1],
            "edition": edition,
            "descent": descent.record(),
            **({"stemma": descent.stemma} if descent.stemma else {}),
        }

    def records(self) -> Iterator[dict[str, Any]]:
        """One for each cell of each witness, with the columns of audit.parquet."""
        return records.all_records(self.audits, self.edition.grid.position)

    def write(self, path: Path) -> None:
        from bassette.support.store import write_table

        about = self.about()
        if pages := pictured_pages(self.audits):
            about["pages"] = pages
        write_table(path, self.records(), about, records.COLUMNS)


def check_description(folder: TableFolder) -> None:
    """Refuse a bad formula or set of rules before any work begins."""
    try:
        if make_auditor := auditor_maker(folder.settings.get("model")):
            make_auditor(folder)
        else:
            model_of(folder.settings)
            for _, _, reading in witnesses_of(folder):
                scan_options(reading)
            related_files(folder)
    except InputError as error:
        raise InputError(f"{folder.path}: {error}") from None
    read_decisions(folder.decisions)


# Audits the witness at this position again, from another text.
AuditAgain = Callable[[int, Transcription], Audit]


def _audit_numbers(
    folder: TableFolder, model: Model | None, progress: Progress | None
) -> tuple[list[Audit], AuditAgain]:
    witnesses = witnesses_of(folder)
    read_scans(witnesses, progress)
    tables = [read_witness(file, name, reading) for file, name, reading in witnesses]
    total = sum(len(table.rows) * len(table.columns) for table in tables)
    options = {key: folder.settings.get(key) for key in ("labels", "fit", "method", "tolerance")}
    advance = (lambda cells: progress(cells, total)) if progress else None

    def audit(index: int, table: Transcription, told: compare.Progress | None = None) -> Audit:
        relatives = Relatives(folder, witnesses[index])
        return compare.audit(table, model, progress=told, relatives=relatives, **options)

    return [audit(index, table, advance) for index, table in enumerate(tables)], audit


class Witnesses:
    """A table's witnesses, audited as their files have them, and ready for the editor's decisions."""

    def __init__(
        self, folder: TableFolder, progress: Progress | None = None, model: Model | None = None
    ) -> None:
        self.folder = folder
        self._audit_again: AuditAgain
        if make_auditor := auditor_maker(folder.settings.get("model")):
            auditor = make_auditor(folder)
            self._audits, self._audit_again = auditor.audit(), auditor.audit_again
        else:
            chosen = model or model_of(folder.settings)
            self._audits, self._audit_again = _audit_numbers(folder, chosen, progress)
        self._audits[0].transcription.notes += folder.warnings
        self._as_in_the_files = establish(self._audits, printings_of(folder))
        self._edition = self._as_in_the_files
        self.retranscribed: Mapping[str, Mapping[Position, str]] = {}

    def under(self, decisions: Sequence[Decision]) -> AuditedTable:
        """Only a change in the retranscriptions costs another audit, and only of their witnesses."""
        grid = self._as_in_the_files.grid
        texts = retranscriptions(rule_on(decisions, grid, {}), grid)
        if texts != self.retranscribed:
            self._edition = self._retranscribe(texts)
            self.retranscribed = texts
        edition = self._edition.decided(decisions)
        audits = list(edition.grid.audits.values())
        return AuditedTable(self.folder, audits, edition.entries, edition)

    def _retranscribe(self, texts: Mapping[str, Mapping[Position, str]]) -> Edition:
        audits, transcribed = [], {}
        for index, audit in enumerate(self._audits):
            table, name = audit.transcription, audit.transcription.witness
            if name in texts:
                transcribed[name] = {(i, j): table.cells[i][j] or "" for i, j in texts[name]}
                if texts[name] == self.retranscribed.get(name):
                    audit = self._edition.grid.audits[name]
                else:
                    audit = self._audit_again(index, table.retranscribed(texts[name]))
            audits.append(audit)
        return establish(audits, printings_of(self.folder), transcribed)


def audit_table(
    folder: TableFolder, progress: Progress | None = None, *, model: Model | None = None
) -> AuditedTable:
    """`model` replaces the description's, which can only be text."""
    decisions = read_decisions(folder.decisions)
    return Witnesses(folder, progress, model).under(decisions)
