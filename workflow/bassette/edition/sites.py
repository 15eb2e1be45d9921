"""What the witnesses have at each thing that can be decided: an entry, a label, a heading or a run."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cached_property

from bassette.edition.collation.grid import Grid, Position
from bassette.edition.decisions import Transcribed, reads_alike, tidied
from bassette.edition.displaced import Displaced, DisplacedRun
from bassette.edition.margins import Margins, part_at
from bassette.edition.records import MARGIN, Part
from bassette.table.terms import FAULTS

_LONGEST_RUN_QUOTED, _DIGEST_LENGTH = 400, 12  # characters


def _in_one_line(texts: list[str]) -> str:
    line = " | ".join(texts)
    if len(line) <= _LONGEST_RUN_QUOTED:
        return line
    digest = hashlib.sha256(line.encode(errors="replace")).hexdigest()[:_DIGEST_LENGTH]
    return f"{texts[0]} | … | {texts[-1]} ({len(texts)} cells, {digest})"


class Sites:
    """A run goes by the position of its first entry, and so `part` tells it from that entry."""

    def __init__(
        self, grid: Grid, transcribed: Transcribed, displaced: Displaced, filed: "Sites | None"
    ) -> None:
        """`filed` is the table before any retranscription, which may have been collated otherwise."""
        self.grid, self.transcribed, self.displaced = grid, transcribed, displaced
        self.filed: Sites = filed or self
        self.margins = Margins(grid, transcribed, displaced.wrong)
        runs = enumerate(displaced.runs)
        self.run_numbers = {position: number for number, run in runs for position in run.positions}

    def run_at(self, position: Position) -> DisplacedRun | None:
        number = self.run_numbers.get(position)
        return None if number is None else self.displaced.runs[number]

    def own_places(self, position: Position) -> dict[str, Position]:
        """By witness, its own row and column. It is empty if none has this place."""
        if part_at(position) != Part.ENTRY:
            return self.margins.own_places(position)
        locus = self.grid.at(*position)
        cells = locus.cells.items() if locus else ()
        return {name: (cell.row_index, cell.column_index) for name, cell in cells}

    @cached_property
    def _margins_by_witness(self) -> dict[tuple[str, Position], Position]:
        labels = ((i, MARGIN) for i in range(len(self.grid.rows)))
        headings = ((MARGIN, j) for j in range(MARGIN, len(self.grid.columns)))
        return {own: at for at in (*labels, *headings) for own in self.own_places(at).items()}

    def place_in(
        self, other: "Sites", position: Position, witnesses: Iterable[str | None] = ()
    ) -> Position | None:
        """Where `other` has what stands here in the first of `witnesses` that has it, or in any."""
        if other is self:
            return position
        places = self.own_places(position)
        name = next((name for name in (*witnesses, *places) if name in places), None)
        if name is None:
            return None
        if MARGIN in position:
            return other._margins_by_witness.get((name, places[name]))
        row, column = places[name]
        cell = other.grid.audits[name].grid[row][column]
        return other.grid.position(cell) if cell.attested else None

    def texts(self, part: Part, position: Position) -> dict[str, str]:
        """As retranscribed."""
        if part == Part.RUN:
            return self.in_the_files(part, position)
        if part != Part.ENTRY:
            return self.margins.texts(position)
        locus = self.grid.at(*position)
        return {name: cell.printed for name, cell in locus.cells.items()} if locus else {}

    def in_the_files(self, part: Part, position: Position) -> dict[str, str]:
        """Before any retranscription."""
        if part == Part.RUN:
            run = self.run_at(position)
            cells = [self.in_the_files(Part.ENTRY, one) for one in run.positions] if run else []
            each = {w: [cell[w] for cell in cells if w in cell] for w in self.grid.audits}
            return {name: _in_one_line(texts) for name, texts in each.items() if texts}
        texts = self.texts(part, position)
        for name, own in self.own_places(position).items() if self.transcribed else ():
            texts[name] = self.transcribed.get(name, {}).get(own, texts[name])
        return texts

    def reads_alike(self, part: Part, position: Position, witness: str, *texts: str) -> bool:
        """Whether the first text is any of the others, as that witness writes its entries."""
        first, *others = texts
        if any(first == other or tidied(first) == tidied(other) for other in others):
            return True
        locus = self.grid.at(*position) if part == Part.ENTRY else None
        return bool(locus and any(reads_alike(self.grid, locus, witness, first, x) for x in others))

    def is_doubted(self, position: Position) -> bool:
        """Whether the audit holds anything against it, or may have before it was retranscribed."""
        if any(own in self.transcribed.get(w, ()) for w, own in self.own_places(position).items()):
            return True
        if part_at(position) != Part.ENTRY:
            in_runs = (position in run.margins for run in self.displaced.runs)
            return position in self.displaced.wrong or any(in_runs)
        locus = self.grid.at(*position)
        cells = locus.cells.values() if locus else ()
        is_at_fault = any(cell.status in FAULTS or cell.suspect for cell in cells)
        return is_at_fault or position in self.displaced.queries

    @cached_property
    def _by_text(self) -> dict[str, list[Position]]:
        found: dict[str, list[Position]] = {}
        for locus in self.grid.loci():
            position = locus.row, locus.column
            for text in {*self.in_the_files(Part.ENTRY, position).values()}:
                found.setdefault(tidied(text), []).append(position)
        return found

    def entries_reading(self, text: str) -> Iterator[Position]:
        """In the file of some witness."""
        return iter(self._by_text.get(tidied(text), ()))
