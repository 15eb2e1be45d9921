"""An audit's stored cells, laid on the edition's grid: one place for all the witnesses."""

from collections import Counter
from dataclasses import dataclass, field
from decimal import ROUND_DOWN, Context, Decimal, Inexact
from functools import cached_property
from pathlib import Path
from typing import Any

from bassette.edition.sigla import sigla_of, with_sigla
from bassette.report.audit.words import lacks_formula, verdict
from bassette.support.store import stream_records

Record = dict[str, Any]

FAULTS = ("error", "missing", "illegible")
# How a place is marked: its sign and its name. Of those that apply, the first is taken.
LOOKS = {
    "shared": ("✗✗", "shared fault"),
    "fault": ("✗", "fault in one witness"),
    "queried": ("?", "queried, for a fault of its row or column"),
    "variant": ("≠", "variant, with no fault found"),
    "suspect": ("!", "suspect"),
    "last_digit": ("±", "one off in the last place"),
    "noise": ("◊", "within the author’s arithmetic"),
    "unchecked": ("°", "unchecked"),
    "rounded": ("", "follows the rounding rule"),
    "exact": ("", "exact"),
    "blank": ("", "rightly blank"),
    "bare": ("", "no formula"),
}
_GRAVITY = {look: order for order, look in enumerate(LOOKS)}
_AT_FAULT = ("shared", "fault")
_LONGEST_EXACT = 24
_FEWEST_DIGITS, _GUARD_DIGITS = 10, 4  # of a true value: at least, and beyond those printed


def _true_value(cell: Record) -> str | None:
    """In full if it is short. Otherwise its leading digits, cut off and not rounded."""
    exact: str | None = cell["exact"]
    if exact is None or cell["best_action"]:
        return exact
    numerator, _, denominator = exact.partition("/")
    is_short = len(exact) <= _LONGEST_EXACT
    if is_short and not denominator:
        return exact
    context = Context(max(_FEWEST_DIGITS, len(cell["printed"]) + _GUARD_DIGITS), ROUND_DOWN)
    digits = str(context.divide(Decimal(numerator), Decimal(denominator or 1)))
    if context.flags[Inexact]:
        digits = digits.replace("E", "…E") if "E" in digits else digits + "…"
    return f"{exact} = {digits}" if is_short else digits


def read_cells(table: Path) -> list[Record]:
    """The stored records, with each `exact` cut to what the page shows."""
    cells = []
    for cell in stream_records(table):
        cell["exact"] = _true_value(cell)
        cells.append(cell)
    return cells


def look_of(cell: Record) -> str:
    """How one witness's cell is marked, whatever the others read."""
    if cell["status"] in FAULTS:
        return "fault"
    if cell.get("query"):
        return "queried"
    if cell["suspect"]:
        return "suspect"
    return "bare" if lacks_formula(cell) else str(cell["status"])


@dataclass(slots=True)
class Place:
    row: int
    column: int
    entry: Record | None  # of the apparatus
    cells: list[Record] = field(default_factory=list)  # in the witnesses' order
    look: str = ""

    @property
    def anchor(self) -> str:
        return f"cell-{self.row}-{self.column}"

    @property
    def text(self) -> str:
        """What the edition reads."""
        return str((self.entry["text"] or "") if self.entry else self.cells[0]["printed"])

    @property
    def basis(self) -> str:
        return str(self.entry["basis"]) if self.entry else ""

    @property
    def computed(self) -> str:
        return str((self.entry["lemma"] if self.entry else self.cells[0]["expected"]) or "")

    @property
    def queries(self) -> list[Record]:
        return list(self.entry.get("queries", [])) if self.entry else []

    def readings(self) -> dict[str, list[Record]]:
        """The cells, by their text."""
        by_text: dict[str, list[Record]] = {}
        for cell in self.cells:
            by_text.setdefault(cell["printed"], []).append(cell)
        return by_text

    def rejected(self) -> dict[str, list[Record]]:
        """The readings that the edition doesn't follow."""
        if not self.entry:
            return {}
        followed = self.entry["text_witnesses"]
        return {
            text: cells
            for text, cells in self.readings().items()
            if text != self.text and cells[0]["witness"] not in followed
        }

    def rejected_faults(self) -> list[str]:
        """The readings at fault, if the edition follows none of them. They then bear the mark."""
        faulty = [cell["printed"] for cell in self.cells if cell["status"] in FAULTS]
        return faulty if set(faulty) <= set(self.rejected()) else []

    def remarks(self) -> dict[str, list[Record]]:
        """The cells that aren't plainly sound, by the verdict on them."""
        by_verdict: dict[str, list[Record]] = {}
        for cell in self.cells:
            if LOOKS[look_of(cell | {"query": None})][0]:
                by_verdict.setdefault(verdict(cell), []).append(cell)
        return by_verdict


def _look(place: Place) -> str:
    looks = [look_of(cell) for cell in place.cells]
    if place.entry and place.entry["sharing_a_fault"]:
        looks.append("shared")
    if place.entry and place.entry["kind"] == "variant":
        looks.append("variant")
    if place.queries:
        looks.append("queried")
    return min(looks, key=_GRAVITY.__getitem__)


class AuditGrid:
    def __init__(self, witnesses: list[str], edition: Record, cells: list[Record]) -> None:
        """`edition` is as `Edition.record` gives it. Each of the `cells` is given its `anchor`."""
        self.edition, self.sigla = edition, sigla_of(witnesses)
        self.columns: list[str] = edition["columns"]
        self.rows: list[str] = [
            row if row.lower().startswith(section.lower()) else f"{section} {row}"
            for row, section in zip(
                edition["rows"], edition["sections"] or [""] * len(edition["rows"]), strict=True
            )
        ]
        entries = {(one["row_index"], one["column_index"]): one for one in edition["entries"]}
        self.cells: dict[str, list[Record]] = {name: [] for name in witnesses}
        places: dict[tuple[int, int], Place] = {}
        for cell in cells:
            position = cell["edition_row"], cell["edition_column"]
            if position not in places:
                places[position] = Place(*position, entries.get(position))
            places[position].cells.append(cell)
            cell["anchor"] = places[position].anchor
            self.cells[cell["witness"]].append(cell)
        self.places = dict(sorted(places.items()))
        for place in places.values():
            if len(place.cells) > 1:
                place.cells = self._without_repeats(place)
            place.look = _look(place)
        self.counts = Counter(place.look for place in places.values())

    def _without_repeats(self, place: Place) -> list[Record]:
        """Of a value that a shift repeats in one witness, the cell under its own label is shown."""
        labels = self.edition["rows"][place.row], self.columns[place.column]
        shown: dict[tuple[str, str], Record] = {}
        for cell in place.cells:
            key = cell["witness"], cell["printed"]
            if key not in shown or (cell["row"], cell["column"]) == labels:
                shown[key] = cell
        return list(shown.values())

    def shown(self, witness: str) -> list[Record]:
        """That witness's cells, less those that only repeat another."""
        return [c for place in self.places.values() for c in place.cells if c["witness"] == witness]

    @property
    def is_collated(self) -> bool:
        return len(self.sigla) > 1

    def signed(self, cells: list[Record]) -> str:
        """The sigla of these cells' witnesses."""
        return " ".join(self.sigla[cell["witness"]] for cell in cells)

    def briefly(self, text: str) -> str:
        """With sigla for the witnesses' names."""
        return with_sigla(text, self.sigla)

    @cached_property
    def faults(self) -> list[Place]:
        """Row by row, or with one witness the largest first."""
        places = [place for place in self.places.values() if place.look in _AT_FAULT]
        if self.is_collated:
            return places
        return sorted(places, key=lambda place: place.cells[0]["rank"] or len(self.places))

    @cached_property
    def queried(self) -> list[Place]:
        return [place for place in self.places.values() if place.look == "queried"]

    @cached_property
    def variants(self) -> list[Place]:
        """The other places where some witness differs from the edition, row by row."""
        others = (
            place for place in self.places.values() if place.look not in (*_AT_FAULT, "queried")
        )
        return [place for place in others if place.look == "variant" or place.basis == "emended"]

    @cached_property
    def scanned_suspects(self) -> list[Place]:
        """With no formula, these are the cells whose print the editor should see."""
        suspects = (place for place in self.places.values() if place.look == "suspect")
        return [place for place in suspects if any(cell.get("box") for cell in place.cells)]

    @property
    def listed(self) -> list[Place]:
        return self.faults + self.queried + self.scanned_suspects + self.variants

    def tally(self) -> Counter[str]:
        """How many places have a `variant`, an `omission`, or a fault that is `in_all` who have it."""
        found = Counter[str]()
        for place in self.places.values():
            if entry := place.entry:
                found["variant"] += entry["kind"] == "variant"
                found["in_all"] += place.look == "shared" and entry["kind"] != "variant"
                found["omission"] += any(one["status"] == "omitted" for one in entry["readings"])
        return found
