"""The labels, the headings and the corner, as places with each witness's cell there."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from bassette.edition.records import MARGIN, ApparatusEntry, EntryKind
from bassette.report.audit.grid import AuditGrid, Marking, ShownLocus
from bassette.report.audit.stored import StoredAudit, StoredCell, StoredWitness
from bassette.table.margin_sightings import MarginSighting
from bassette.table.terms import Status

_Position = tuple[int, int]


@dataclass(frozen=True)
class Margins:
    places: list[ShownLocus]  # row by row, from the corner

    @property
    def listed(self) -> list[ShownLocus]:
        return [place for place in self.places if place.marking != Marking.MARGIN]


def margin_marking(cell: StoredCell) -> Marking:
    return Marking.QUERIED if cell.query else Marking.MARGIN


def _gravest(entry: ApparatusEntry | None) -> Marking:
    if entry and (entry.queries or entry.kind == EntryKind.QUERY):
        return Marking.QUERIED
    return Marking.VARIANT if entry and entry.kind == EntryKind.VARIANT else Marking.MARGIN


def _own_lines(
    witness: StoredWitness, cells: list[StoredCell]
) -> Iterator[tuple[_Position, _Position, str]]:
    """Its place in the edition, its own, and its text: those of most of the line's cells."""
    yield (MARGIN, MARGIN), (MARGIN, MARGIN), witness.corner
    columns = Counter((cell.edition_column, cell.column_index, cell.column) for cell in cells)
    for j, (own, text) in _commonest(columns).items():
        yield (MARGIN, j), (MARGIN, own), text
    rows = Counter((cell.edition_row, cell.row_index, cell.row) for cell in cells)
    for i, (own, text) in _commonest(rows).items():
        yield (i, MARGIN), (own, MARGIN), text


def _commonest(counts: Counter[tuple[int, int, str]]) -> dict[int, tuple[int, str]]:
    return {line: (own, text) for (line, own, text), _ in reversed(counts.most_common())}


def _judge(cell: StoredCell, entry: ApparatusEntry) -> None:
    for reading in entry.readings:
        if reading.witness == cell.witness:
            cell.printed = reading.printed
    cell.query = " ".join(one.text for one in entry.queries if one.witness == cell.witness) or None


def _sight(cell: StoredCell, seen: MarginSighting) -> None:
    cell.page, cell.box = seen.page, seen.box
    cell.opinion, cell.alternatives = seen.opinion, seen.alternatives
    cell.place = f"page {seen.page}, box {seen.box}"


def margins_of(about: StoredAudit, grid: AuditGrid) -> Margins:
    entries = {(one.row_index, one.column_index): one for one in about.edition.labels}
    sightings = {
        (page.witness, seen.row_index, seen.column_index): seen
        for page in about.pages
        for seen in page.margins
    }
    places: dict[_Position, ShownLocus] = {}
    for witness in about.witnesses:
        for at, own, text in _own_lines(witness, grid.cells[witness.witness]):
            if (place := places.get(at)) is None:
                place = places[at] = ShownLocus(*at, entries.get(at))
            cell = StoredCell(witness.witness, "", "", *own, text, Status.UNCHECKED)
            cell.edition_row, cell.edition_column, cell.anchor = *at, place.anchor
            if place.entry:
                _judge(cell, place.entry)
            if seen := sightings.get((witness.witness, *own)):
                _sight(cell, seen)
            place.cells.append(cell)
    for place in places.values():
        place.marking = _gravest(place.entry)
    return Margins([places[at] for at in sorted(places)])
