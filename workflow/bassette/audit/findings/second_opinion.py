"""A scanned cell that disagrees is misprinted or misread. Say which, as its pixels suggest."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bassette.audit.formulas.lookups import Ledger
from bassette.audit.result import Audit
from bassette.errors import quoted
from bassette.table.cells import Cell
from bassette.table.findings import Finding
from bassette.table.notation.labels import numbers_in
from bassette.table.sightings import Opinion, Scan, Sighting
from bassette.table.terms import FAULTS, FLAGGED, SOUND, FindingKind, Origin, Status
from bassette.table.transcription import Transcription

_MOST_ALTERNATIVES = 3
_AGREEING = (*SOUND, Status.LAST_DIGIT, Status.NOISE)


@dataclass(frozen=True)
class WithOpinion(Finding):
    """A fault of whole rows or columns, and what the page suggests of it."""

    finding: Finding
    opinion: Opinion
    label: Sighting | None = None  # if it is a label that is misread, and not the entries

    fault = True

    @property
    def kind(self) -> FindingKind:
        return self.finding.kind

    @property
    def text(self) -> str:
        if self.label:
            remark = (
                f"But the label {quoted(self.label.text)} is probably misread "
                f"[page {self.label.page}, box {self.label.written_box}]."
            )
        elif self.opinion == Opinion.MISREAD:
            remark = "But the entries are probably misread."
        else:
            remark = "It is probably so printed."
        return f"{self.finding.text} {remark}"


@dataclass(frozen=True)
class FaultsOnThePage(Finding):
    counts: dict[Opinion, int]

    kind = FindingKind.SCAN

    @property
    def text(self) -> str:
        counted = " and ".join(
            f"{count:,} {'is' if count == 1 else 'are'} {opinion.words}"
            for opinion, count in self.counts.items()
        )
        return f"Of the cells at fault, by the page alone, {counted}."


def _doubted(sightings: Iterable[Sighting]) -> list[Sighting]:
    return [seen for seen in sightings if seen.opinion == Opinion.MISREAD]


def is_under_a_doubt(table: Transcription, i: int, j: int) -> bool:
    """Whether the cell's label or heading is probably misread."""
    if not (table.scan and (place := table.place(i, j))):
        return False
    return bool(_doubted([*table.scan.labels.get(place, []), *table.scan.headings.get(place, [])]))


def _labels_borne_out(audit: Audit) -> tuple[set[int], set[int]]:
    """The rows and columns in which some number agrees with its labels as they were read."""
    agreeing = [
        cell
        for cell in audit.cells
        if cell.number and cell.status in _AGREEING and cell not in audit.labelled
    ]
    return {cell.row_index for cell in agreeing}, {cell.column_index for cell in agreeing}


def _is_moved(audit: Audit, row: int, columns: list[int]) -> bool:
    """Whether the row is audited under another number than its label's, in these columns or all."""
    table = audit.transcription
    labelled = numbers_in(table.rows[row], table.decimal)
    cells = (cell for cell in audit.grid[row] if not columns or cell.column_index in columns)
    return all(cell.row_argument not in labelled for cell in cells)


def _with_opinion(finding: Finding, audit: Audit, scan: Scan) -> Finding:
    """A fault of whole rows or columns rests on the labels that it names, and on their entries."""
    table, named = audit.transcription, finding.labels
    rows = [i for i, label in enumerate(table.rows) if label in named]
    columns = [j for j, label in enumerate(table.columns) if label in named]
    if not finding.fault or not (rows or columns):
        return finding
    if rows:  # it may name the ends of a run, or a row's neighbours
        rows = [i for i in range(rows[0], rows[-1] + 1) if _is_moved(audit, i, columns)] or rows
    places = [
        place
        for i in rows or range(len(table.rows))
        for j in columns or range(len(table.columns))
        if (place := table.place(i, j))
    ]
    by_place = scan.labels if rows else scan.headings
    labels = [seen for place in places for seen in by_place.get(place, [])]
    # Where the other columns of a row agree with its label, that is not what went wrong.
    if rows and columns and _labels_borne_out(audit)[0].issuperset(rows):
        labels = []
    entries = [scan.sightings[place] for place in places if place in scan.sightings]
    if doubted := _doubted(labels):
        return WithOpinion(finding, Opinion.MISREAD, doubted[0], cells=finding.cells)
    if 2 * len(_doubted(entries)) > len(entries):
        return WithOpinion(finding, Opinion.MISREAD, cells=finding.cells)
    if entries and all(seen.opinion for seen in labels or entries):
        return WithOpinion(finding, Opinion.PRINTED, cells=finding.cells)
    return finding


def _misread_operands(ledger: Ledger) -> dict[Cell, Sighting]:
    """For a cell whose formula uses one that is probably misread, that one.

    It excuses nothing if the audit bears it out, or has already put another number in its place.
    """
    operands: dict[Cell, Sighting] = {}
    for used, formulas in ledger.homes.items():
        seen = formulas.table.sighting(used.row_index, used.column_index)
        if not seen or seen.opinion != Opinion.MISREAD or used in ledger.mended:
            continue
        dependents = ledger.dependents(used)
        if not any(cell.status in _AGREEING for cell in (used, *dependents)):
            operands |= dict.fromkeys(dependents, seen)
    return operands


def _remark(cell: Cell, seen: Sighting, labels: list[Sighting], operand: Sighting | None) -> str:
    if seen.opinion == Opinion.MISREAD:
        others = [text for text in seen.alternatives if text != cell.printed][:_MOST_ALTERNATIVES]
        return seen.opinion.words + (f": it may be {' or '.join(others)}" if others else "")
    if labels:
        return f"its label {quoted(labels[0].text)} is {Opinion.MISREAD.words}"
    if operand:
        return f"its formula uses {quoted(operand.text)}, which is {Opinion.MISREAD.words}"
    return seen.opinion.words if seen.opinion else ""


def give_opinions(audit: Audit, ledger: Ledger | None = None) -> list[Finding]:
    """No reading is changed: the audit only says how far to trust each that it accuses.

    The `ledger` says which other cells each formula used. Returns the audit's findings, with what
    the page says of them.
    """
    table, scan = audit.transcription, audit.transcription.scan
    if scan is None:
        return audit.findings
    rows, columns = _labels_borne_out(audit)
    operands = _misread_operands(ledger) if ledger else {}
    for cell in audit.cells:
        place = table.place(cell.row_index, cell.column_index)
        if place is None or (seen := scan.sightings.get(place)) is None:
            continue
        disagrees = cell.status in FLAGGED or cell.suspect
        cell.opinion = seen.opinion.value if seen.opinion and (seen.text or disagrees) else ""
        if not disagrees:
            continue
        labels = [] if cell.row_index in rows else _doubted(scan.labels.get(place, []))
        labels += [] if cell.column_index in columns else _doubted(scan.headings.get(place, []))
        if labels or cell in operands:
            cell.opinion = Opinion.MISREAD.value
        if cell.opinion == Opinion.MISREAD:  # then nobody is known to have slipped
            cell.origin, cell.note = Origin.UNKNOWN, ""
        if remark := _remark(cell, seen, labels, operands.get(cell)):
            cell.add_note(remark)
    findings = [_with_opinion(finding, audit, scan) for finding in audit.findings]
    return [*findings, *_faults_on_the_page(audit.cells)]


def _faults_on_the_page(cells: Iterable[Cell]) -> list[Finding]:
    opinions = Counter(cell.opinion for cell in cells if cell.status in FAULTS)
    counts = {opinion: opinions[opinion] for opinion in Opinion if opinions[opinion]}
    return [FaultsOnThePage(counts)] if counts else []


def with_faults_counted(findings: Sequence[Finding], cells: Iterable[Cell]) -> list[Finding]:
    """The findings of a witness, some of whose `cells` an editor has now read."""
    others = [finding for finding in findings if not isinstance(finding, FaultsOnThePage)]
    return others + _faults_on_the_page(cells) if len(others) < len(findings) else others
