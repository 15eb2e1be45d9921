"""A scanned cell that disagrees is misprinted or misread. Say which, as its pixels suggest."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import median

from bassette.audit.findings.frame import ShiftedRows
from bassette.audit.formulas.formula import Formula
from bassette.audit.formulas.lookups import FormulaTable, Ledger
from bassette.audit.result import Audit
from bassette.errors import quoted
from bassette.table.cells import Cell
from bassette.table.findings import Finding
from bassette.table.sightings import Opinion, Scan, Sighting
from bassette.table.terms import FAULTS, FLAGGED, SOUND, FindingKind, Origin, Status
from bassette.table.transcription import Transcription

_MOST_ALTERNATIVES = 3
_AGREEING = (*SOUND, Status.LAST_DIGIT, Status.NOISE)
_OF_THE_FRAME = (
    FindingKind.SHIFTED_ROWS,
    FindingKind.SWAPPED_COLUMNS,
    FindingKind.MISNAMED_COLUMNS,
)
_FEWEST_BEARING_OUT = 2  # cells, for a doubted label: one may hardly change from row to row
_TALLEST_LINE = 1.4  # times the distance between rows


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
    return [seen for seen in sightings if seen.is_doubted]


def is_under_a_doubt(table: Transcription, i: int, j: int) -> bool:
    """Whether the cell's label or heading is probably misread."""
    if not (table.scan and (place := table.place(i, j))):
        return False
    return bool(_doubted([*table.scan.labels.get(place, []), *table.scan.headings.get(place, [])]))


def _labels_borne_out(cells: Iterable[Cell], audit: Audit) -> tuple[set[int], set[int]]:
    """The rows and columns in which some number agrees with its labels as they were read."""
    agreeing = [
        cell
        for cell in cells
        if cell.number and cell.status in _AGREEING and cell not in audit.labelled
    ]
    return {cell.row_index for cell in agreeing}, {cell.column_index for cell in agreeing}


class _Sightings:
    """What each verdict rests on: an entry, its labels, and its heading if the formula uses that."""

    def __init__(self, table: Transcription, scan: Scan, formulas: FormulaTable | None) -> None:
        self._table, self._scan, self._formulas = table, scan, formulas
        self._merged = _in_merged_rows(table, scan)

    def entry(self, cell: Cell) -> Sighting | None:
        return self._table.sighting(cell.row_index, cell.column_index)

    def labels(self, cell: Cell) -> list[Sighting]:
        place = self._table.place(cell.row_index, cell.column_index)
        return self._scan.labels.get(place, []) if place else []

    def headings(self, cell: Cell) -> list[Sighting]:
        place = self._table.place(cell.row_index, cell.column_index)
        model = self._formulas and self._formulas.model_of(cell)
        is_used = model and not (isinstance(model, Formula) and "col" not in model.axes)
        return self._scan.headings.get(place, []) if place and is_used else []

    def is_merged(self, sighting: Sighting) -> bool:
        return sighting in self._merged

    def are_clean(self, sightings: Iterable[Sighting | None]) -> bool:
        """Each was read without a doubt and from one line of type, or else by an editor."""
        return not any(seen.is_doubted or self.is_merged(seen) for seen in sightings if seen)


def _in_merged_rows(table: Transcription, scan: Scan) -> set[Sighting]:
    """The entries and labels that are too tall for one line of their page."""
    turned = {page.number for page in scan.pages if round(page.turn / 90) % 2}

    def extent(seen: Sighting) -> tuple[int, int]:
        left, top, right, bottom = seen.box
        return (left, right) if seen.page in turned else (top, bottom)

    entries = {(i, j): seen for i, j, _ in table.listed() if (seen := table.sighting(i, j))}
    pitches = defaultdict(list)
    for (i, j), seen in entries.items():
        if (below := entries.get((i + 1, j))) and below.page == seen.page:
            pitches[seen.page].append(abs(extent(below)[0] - extent(seen)[0]))
    tallest = {page: _TALLEST_LINE * median(own) for page, own in pitches.items()}
    return {
        seen
        for seen in chain(entries.values(), *scan.labels.values())
        if extent(seen)[1] - extent(seen)[0] > tallest.get(seen.page, math.inf)
    }


def _with_opinion(finding: Finding, audit: Audit, seen: _Sightings) -> Finding:
    """A fault of whole rows or columns rests on the labels of its cells, and on their entries."""
    if not finding.fault or not finding.labels:
        return finding
    cells = finding.cells
    labels = [label for cell in cells for label in seen.labels(cell)]
    headings = [heading for cell in cells for heading in seen.headings(cell)]
    entries = [*filter(None, map(seen.entry, cells))]
    suspected = headings
    if finding.kind == FindingKind.SHIFTED_ROWS:
        # Where the other columns of a row agree with its label, that is not what went wrong.
        rows = {cell.row_index for cell in cells}
        moved = {*cells}
        others = (c for i in rows for c in audit.grid[i] if c not in moved)
        suspected = [] if _labels_borne_out(others, audit)[0] == rows else labels
    if doubted := _doubted(suspected):
        return WithOpinion(finding, Opinion.MISREAD, doubted[0], cells=cells)
    if finding.kind not in _OF_THE_FRAME:  # nothing was checked, so the print isn't shown to err
        return finding
    if 2 * len(_doubted(entries)) > len(entries):
        return WithOpinion(finding, Opinion.MISREAD, cells=cells)
    is_machine_read = entries and all(one.opinion for one in suspected or entries)
    may_be_meant = isinstance(finding, ShiftedRows) and finding.formula
    # The terms of a fraction are so small that they may be misread without a doubt.
    if any("/" in one.text for one in suspected):
        return finding
    if is_machine_read and not may_be_meant and seen.are_clean([*suspected, *headings]):
        return WithOpinion(finding, Opinion.PRINTED, cells=cells)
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
    return Opinion(cell.opinion).words if cell.opinion else ""


def _shows_the_print(cell: Cell, row: Sequence[Cell], seen: _Sightings, moved: set[Cell]) -> bool:
    """Whether it is a plain number that was checked where it stands, under labels beyond doubt."""
    is_checked = cell.number and not cell.number.glyph and cell.status != Status.UNCHECKED
    labels = seen.labels(cell)
    agreeing = sum(bool(other.number) and other.status in _AGREEING for other in row)
    if agreeing >= _FEWEST_BEARING_OUT:
        labels = [label for label in labels if seen.is_merged(label)]
    rests_on = [seen.entry(cell), *labels, *seen.headings(cell)]
    return bool(is_checked) and cell not in moved and seen.are_clean(rests_on)


def give_opinions(audit: Audit, formulas: FormulaTable | None = None) -> list[Finding]:
    """No reading is changed: the audit only says how far to trust each that it accuses.

    The `formulas` say which labels and other cells each value used. Returns the audit's findings,
    with what the page says of them.
    """
    table, scan = audit.transcription, audit.transcription.scan
    if scan is None:
        return audit.findings
    sightings = _Sightings(table, scan, formulas)
    moved = {cell for one in audit.findings if one.kind in _OF_THE_FRAME for cell in one.cells}
    rows, columns = _labels_borne_out(audit.cells, audit)
    operands = _misread_operands(formulas.ledger) if formulas else {}
    for cell in audit.cells:
        if (seen := sightings.entry(cell)) is None:
            continue
        disagrees = cell.status in FLAGGED or cell.suspect
        cell.opinion = seen.opinion.value if seen.opinion and (seen.text or disagrees) else ""
        if not disagrees:
            continue
        labels = [] if cell.row_index in rows else _doubted(sightings.labels(cell))
        labels += [] if cell.column_index in columns else _doubted(sightings.headings(cell))
        if labels or cell in operands:
            cell.opinion = Opinion.MISREAD.value
        if cell.opinion == Opinion.MISREAD:  # then nobody is known to have slipped
            cell.origin, cell.note = Origin.UNKNOWN, ""
        # Where no number of a column agrees, the formula or the layout is as likely to be wrong.
        elif cell.column_index not in columns or not _shows_the_print(
            cell, audit.grid[cell.row_index], sightings, moved
        ):
            cell.opinion = ""
        if remark := _remark(cell, seen, labels, operands.get(cell)):
            cell.add_note(remark)
    findings = [_with_opinion(finding, audit, sightings) for finding in audit.findings]
    return [*findings, *_faults_on_the_page(audit.cells)]


def worth_saying(opinion: str | None, status: str) -> bool:
    """Of a reading that another witness differs from. Only one that disagrees is called printed."""
    return opinion == Opinion.MISREAD or (bool(opinion) and status in FLAGGED)


def _faults_on_the_page(cells: Iterable[Cell]) -> list[Finding]:
    opinions = Counter(cell.opinion for cell in cells if cell.status in FAULTS)
    counts = {opinion: opinions[opinion] for opinion in Opinion if opinions[opinion]}
    return [FaultsOnThePage(counts)] if counts else []


def with_faults_counted(findings: Sequence[Finding], cells: Iterable[Cell]) -> list[Finding]:
    """The findings of a witness, some of whose `cells` an editor has now read."""
    others = [finding for finding in findings if not isinstance(finding, FaultsOnThePage)]
    return others + _faults_on_the_page(cells) if len(others) < len(findings) else others
