"""An audit's stored cells, laid on the edition's grid: one place for all the witnesses."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from bassette.edition.records import (
    MARGIN,
    OMITTED,
    ApparatusEntry,
    Basis,
    EditionRecord,
    EntryKind,
    Query,
)
from bassette.edition.sigla import sigla_of, with_sigla
from bassette.report.audit.stored import StoredCell
from bassette.report.audit.words import verdict
from bassette.table.terms import FAULTS, Status


class Marking(StrEnum):
    """How a place is marked. Of those that apply, the first is taken."""

    SHARED = "shared"
    FAULT = "fault"
    QUERIED = "queried"
    VARIANT = "variant"
    SUSPECT = "suspect"
    LAST_DIGIT = "last_digit"
    NOISE = "noise"
    UNCHECKED = "unchecked"
    ROUNDED = "rounded"
    EXACT = "exact"
    BLANK = "blank"
    BARE = "bare"
    MARGIN = "margin"  # a label or a heading


# The sign of each, and its name.
Markings = dict[Marking, tuple[str, str]]
_LESSER_MARKINGS: Markings = {
    Marking.QUERIED: ("?", "queried, for a fault of its row or column"),
    Marking.VARIANT: ("≠", "variant, with no fault found"),
    Marking.SUSPECT: ("!", "suspect"),
    Marking.LAST_DIGIT: ("±", "one off in the last place"),
    Marking.NOISE: ("◊", "within the author’s arithmetic"),
    Marking.UNCHECKED: ("°", "unchecked"),
    Marking.ROUNDED: ("", "follows the rounding rule"),
    Marking.EXACT: ("", "exact"),
    Marking.BLANK: ("", "rightly blank"),
    Marking.BARE: ("", "no formula"),
    Marking.MARGIN: ("", "no fault of its own is found"),
}
_GRAVITY = {marking: order for order, marking in enumerate(Marking)}
_AT_FAULT = (Marking.SHARED, Marking.FAULT)
_BY_STATUS = {status: Marking(status) for status in Status if status not in FAULTS}


def markings(fault: str, is_collated: bool) -> Markings:
    """`fault` is what this audit calls one."""
    return {
        Marking.SHARED: ("✗✗", f"shared {fault}"),
        Marking.FAULT: ("✗", f"{fault} in one witness" if is_collated else fault),
        **_LESSER_MARKINGS,
    }


def marking_of(cell: StoredCell) -> Marking:
    """How one witness's cell is marked, whatever the others read."""
    return Marking.QUERIED if cell.query and cell.status not in FAULTS else _own_marking(cell)


def _own_marking(cell: StoredCell) -> Marking:
    """Whatever is held against its row or column."""
    if cell.status in FAULTS:
        return Marking.FAULT
    if cell.suspect:
        return Marking.SUSPECT
    return Marking.BARE if cell.lacks_formula else _BY_STATUS[cell.status]


@dataclass(slots=True)
class ShownLocus:
    """One place in the table, with each witness's cell there."""

    row: int
    column: int
    entry: ApparatusEntry | None
    cells: list[StoredCell] = field(default_factory=list)  # in the witnesses' order
    marking: Marking = Marking.BLANK

    @property
    def anchor(self) -> str:
        return f"cell-{self.row}-{self.column}"

    @property
    def text(self) -> str:
        """What the edition reads."""
        return self.entry.text if self.entry else self.cells[0].printed

    @property
    def basis(self) -> Basis:
        return self.entry.basis if self.entry else Basis.AGREED

    @property
    def computed(self) -> str:
        return (self.entry.lemma if self.entry else self.cells[0].expected) or ""

    @property
    def queries(self) -> list[Query]:
        return self.entry.queries if self.entry else []

    def readings(self) -> dict[str, list[StoredCell]]:
        """The cells, by their text."""
        by_text: dict[str, list[StoredCell]] = {}
        for cell in self.cells:
            by_text.setdefault(cell.printed, []).append(cell)
        return by_text

    def rejected(self) -> dict[str, list[StoredCell]]:
        """The readings that the edition doesn't follow."""
        if not self.entry:
            return {}
        followed = self.entry.text_witnesses
        return {
            text: cells
            for text, cells in self.readings().items()
            if text != self.text and cells[0].witness not in followed
        }

    def rejected_faults(self) -> list[str]:
        """The readings at fault, if the edition follows none of them. They then bear the mark."""
        faulty = [cell.printed for cell in self.cells if cell.status in FAULTS]
        return faulty if set(faulty) <= set(self.rejected()) else []

    def remarks(self) -> dict[str, list[StoredCell]]:
        """The cells that aren't plainly sound, by the verdict on them."""
        by_verdict: dict[str, list[StoredCell]] = {}
        for cell in self.cells:
            if (own := _own_marking(cell)) in _AT_FAULT or _LESSER_MARKINGS[own][0]:
                by_verdict.setdefault(verdict(cell), []).append(cell)
        return by_verdict


def _gravest_marking(place: ShownLocus) -> Marking:
    if not place.entry and len(place.cells) == 1:
        return marking_of(place.cells[0])
    markings = [marking_of(cell) for cell in place.cells]
    if place.entry and place.entry.sharing_a_fault:
        markings.append(Marking.SHARED)
    if place.entry and place.entry.kind == EntryKind.VARIANT:
        markings.append(Marking.VARIANT)
    if place.queries:
        markings.append(Marking.QUERIED)
    return min(markings, key=_GRAVITY.__getitem__)


@dataclass(frozen=True)
class Disagreement:
    """Counts of places."""

    variants: int
    faults_in_all: int  # the witnesses that have the cell
    omissions: int


class AuditGrid:
    def __init__(
        self, witnesses: list[str], edition: EditionRecord, cells: list[StoredCell]
    ) -> None:
        """Each of the `cells` is given its `anchor`."""
        self.edition, self.sigla = edition, sigla_of(witnesses)
        self.columns = edition.columns
        self.rows: list[str] = [
            row if row.lower().startswith(section.lower()) else f"{section} {row}"
            for row, section in zip(
                edition.rows, edition.sections or [""] * len(edition.rows), strict=True
            )
        ]
        entries = {(one.row_index, one.column_index): one for one in edition.entries}
        self.cells: dict[str, list[StoredCell]] = {name: [] for name in witnesses}
        places: dict[tuple[int, int], ShownLocus] = {}
        for cell in cells:
            position = cell.edition_row, cell.edition_column
            if (place := places.get(position)) is None:
                place = places[position] = ShownLocus(*position, entries.get(position))
            place.cells.append(cell)
            if cell.query and edition.labels:
                # What a wrong label or heading caused is held against that, and not its entries.
                own = (one.text for one in place.queries if one.witness == cell.witness)
                cell.query = " ".join(own) or None
            cell.anchor = place.anchor
            self.cells[cell.witness].append(cell)
        self.places = {position: places[position] for position in sorted(places)}
        for place in places.values():
            if len(place.cells) > 1:
                place.cells = self._without_repeats(place)
            place.marking = _gravest_marking(place)
        self.counts = Counter(place.marking for place in places.values())

    def _without_repeats(self, place: ShownLocus) -> list[StoredCell]:
        """Of a value that a shift repeats in one witness, the cell under its own label is shown."""
        labels = self.edition.rows[place.row], self.columns[place.column]
        shown: dict[tuple[str, str], StoredCell] = {}
        for cell in place.cells:
            key = cell.witness, cell.printed
            if key not in shown or (cell.row, cell.column) == labels:
                shown[key] = cell
        return list(shown.values())

    def shown(self, witness: str) -> list[StoredCell]:
        """That witness's cells, less those that only repeat another."""
        return [c for place in self.places.values() for c in place.cells if c.witness == witness]

    @property
    def is_collated(self) -> bool:
        return len(self.sigla) > 1

    def signed(self, cells: list[StoredCell]) -> str:
        """The sigla of these cells' witnesses."""
        return " ".join(self.sigla[cell.witness] for cell in cells)

    def name(self, row: int, column: int) -> str:
        """Of a place, as `nameOf` in audit_table.js has it."""
        if row == MARGIN:
            is_corner = column == MARGIN
            return (
                "Heading of the labels"
                if is_corner
                else f"Heading of column {self.columns[column]}"
            )
        if column == MARGIN:
            return f"Label of row {self.rows[row]}"
        return f"Row {self.rows[row]}, column {self.columns[column]}"

    def briefly(self, text: str) -> str:
        """With sigla for the witnesses' names."""
        return with_sigla(text, self.sigla)

    def _marked(self, *markings: Marking) -> list[ShownLocus]:
        return [place for place in self.places.values() if place.marking in markings]

    @cached_property
    def faults(self) -> list[ShownLocus]:
        """Row by row, or with one witness the largest first."""
        places = self._marked(*_AT_FAULT)
        if self.is_collated:
            return places
        return sorted(places, key=lambda place: place.cells[0].rank or len(self.places))

    @cached_property
    def queried(self) -> list[ShownLocus]:
        return self._marked(Marking.QUERIED)

    @cached_property
    def variants(self) -> list[ShownLocus]:
        """The other places where some witness differs from the edition, row by row."""
        listed_before = (*_AT_FAULT, Marking.QUERIED)
        others = (
            one for one in self.places.values() if one.entry and one.marking not in listed_before
        )
        return [
            place
            for place in others
            if place.marking == Marking.VARIANT or place.basis == Basis.EMENDED
        ]

    @cached_property
    def scanned_suspects(self) -> list[ShownLocus]:
        """With no formula, these are the cells whose print the editor should see."""
        suspects = self._marked(Marking.SUSPECT)
        return [place for place in suspects if any(cell.box for cell in place.cells)]

    @property
    def listed(self) -> list[ShownLocus]:
        return self.faults + self.queried + self.scanned_suspects + self.variants

    def tally(self) -> Disagreement:
        listed = [(place, entry) for place in self.places.values() if (entry := place.entry)]
        agreed = [place for place, entry in listed if entry.kind != EntryKind.VARIANT]
        return Disagreement(
            variants=len(listed) - len(agreed),
            faults_in_all=sum(place.marking == Marking.SHARED for place in agreed),
            omissions=sum(any(one.status == OMITTED for one in e.readings) for _, e in listed),
        )
