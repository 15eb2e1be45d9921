"""One grid for all the witnesses: its rows, its columns, and what each witness has at each place."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise, starmap
from typing import Any

from bassette.audit.result import Audit
from bassette.edition.collation.alignment import Alignment, align
from bassette.edition.collation.omissions import Gap, find_gaps, report_gaps
from bassette.edition.collation.positions import (
    AlignedCell,
    commonest,
    content,
    grouped,
    merged_order,
)
from bassette.support.collector import collector_paused
from bassette.support.expressions import write_number
from bassette.table.cells import Cell
from bassette.table.notation.labels import numbers_in
from bassette.table.terms import Status

Position = tuple[int, int]  # a row and a column of the grid, from 0
_Row = tuple[int, int]  # its number in the alignment, and which repeat of it
_Line = dict[str, AlignedCell]  # for each witness, a cell in one row or column


@dataclass(eq=False, slots=True)
class Locus:
    """One place in the table."""

    row: int
    column: int
    cells: dict[str, Cell]  # by witness, in their order
    omitting: list[str] = field(default_factory=list)  # the witnesses that lack the row
    displaced: tuple[str, ...] = ()  # those that have the cell under the labels of another place
    astray: tuple[str, ...] = ()  # those whose cell was judged as if it stood elsewhere
    factors: dict[str, Fraction] | None = None  # for those that are read in another unit

    def reading(self, witness: str) -> Hashable:
        """Equal for two witnesses just when they agree here."""
        read = content(self.cells[witness])
        if self.factors and isinstance(read, Fraction):
            return read * self.factors.get(witness, 1)
        return read

    @property
    def judged(self) -> dict[str, Cell]:
        """The cells whose verdicts bear on this place."""
        if not self.astray:
            return self.cells
        return {w: cell for w, cell in self.cells.items() if w not in self.astray} or self.cells


@dataclass(frozen=True)
class Displacement:
    """Cells of one column that a witness has under other labels."""

    witness: str
    first: Cell
    last: Cell
    rows: range  # of the grid, where they are collated
    column: int
    changes_column: bool  # or else its row
    is_computed: bool  # the formula shows it, and not just the other witnesses
    stands: bool  # in the edition, since no witness has it otherwise
    likeness: Hashable  # equal for the same displacement in two witnesses


@dataclass
class Grid:
    """With one witness the grid is that witness's own, and its loci are made only when asked for."""

    audits: dict[str, Audit]  # by witness
    corner: str
    rows: list[str]
    columns: list[str]
    sections: list[str]  # of each row, in a table with several parts
    _loci: dict[Position, Locus] | None = None
    _positions: dict[Cell, Position] = field(default_factory=dict)
    gaps: list[Gap] = field(default_factory=list)
    displacements: list[Displacement] = field(default_factory=list)

    @property
    def fault(self) -> str:
        """The word for one. A formula that was found need not be the author's."""
        return "departure" if any(one.is_identified for one in self.audits.values()) else "fault"

    def loci(self) -> Iterator[Locus]:
        """Row by row."""
        if self._loci is not None:
            return iter(self._loci.values())
        ((name, audit),) = self.audits.items()
        return (Locus(cell.row_index, cell.column_index, {name: cell}) for cell in audit.cells)

    def at(self, row: int, column: int) -> Locus | None:
        if self._loci is not None:
            return self._loci.get((row, column))
        ((name, audit),) = self.audits.items()
        found = (cell for cell in audit.grid[row] if cell.column_index == column and cell.attested)
        return next((Locus(row, column, {name: cell}) for cell in found), None)

    def at_each(self, positions: Iterable[Position]) -> Iterator[Locus]:
        return filter(None, starmap(self.at, positions))

    def with_cells(self, audits: Sequence[Audit], changed: Mapping[Cell, Cell]) -> "Grid":
        """Laid out in the same way, for `audits` that have other cells in place of these."""
        grid = replace(self, audits={audit.transcription.witness: audit for audit in audits})
        if self._loci is not None:
            grid._loci, grid._positions = dict(self._loci), dict(self._positions)
            for old, new in changed.items():
                position = grid._positions[new] = self._positions[old]
                locus = self._loci[position]
                cells = {name: changed.get(cell, cell) for name, cell in locus.cells.items()}
                grid._loci[position] = replace(locus, cells=cells)
        return grid

    def changes_in(self, audit: Audit) -> Iterator[tuple[Cell, Cell]]:
        """Each cell for which this later audit of a witness has another, and that one."""
        for was, now in zip(self.audits[audit.transcription.witness].grid, audit.grid, strict=True):
            if was != now:
                yield from ((a, b) for a, b in zip(was, now, strict=True) if a is not b)

    def displaced_cells(self, witness: str) -> list[Cell]:
        """Those that are collated under other labels than their own."""
        loci = (self._loci or {}).values()
        return [locus.cells[witness] for locus in loci if witness in locus.displaced]

    def position(self, cell: Cell) -> Position:
        """Where a witness's cell stands in the grid."""
        return self._positions.get(cell) or (cell.row_index, cell.column_index)


@collector_paused()
def lay_out(audits: Sequence[Audit]) -> Grid:
    """Rows that a witness omits are also added to that witness's findings."""
    by_name = {audit.transcription.witness: audit for audit in audits}
    first = audits[0].transcription
    if len(audits) == 1:
        report_gaps(audits[0], [], first.rows, {})  # it may have been collated with others before
        return Grid(by_name, first.corner, first.rows, first.columns, first.sections)
    alignment = align(audits)
    placed = {name: _with_repeats(cells) for name, cells in alignment.cells.items()}
    rows: dict[_Row, _Line] = {}
    columns: dict[int, _Line] = {}
    for name, own in placed.items():
        for aligned, row in own.items():
            _represent(rows.setdefault(row, {}), name, aligned, 0)
            _represent(columns.setdefault(aligned.place[1], {}), name, aligned, 1)
    row_keys = {row: alignment.rows.keys[row[0]] for row in rows}
    column_keys = {column: alignment.columns.keys[column][0] for column in columns}
    row_at, column_at = _in_order(rows, row_keys, 0), _in_order(columns, column_keys, 1)
    grid = Grid(
        by_name,
        first.corner,
        [_label(by_name, rows[row], row_keys[row], 0) for row in row_at],
        [_label(by_name, columns[column], column_keys[column], 1) for column in column_at],
        [_section(by_name, rows[row]) for row in row_at] if first.sections else [],
    )
    loci: dict[Position, Locus] = {}
    for name, own in placed.items():
        for aligned, row in own.items():
            position = grid._positions[aligned.cell] = row_at[row], column_at[aligned.place[1]]
            locus = loci.get(position) or loci.setdefault(position, Locus(*position, {}))
            _enter(locus, name, aligned)
    grid._loci = {position: loci[position] for position in sorted(loci)}
    grid.displacements = list(_displacements(alignment, grid))
    _note_omissions(grid, alignment, [row_keys[row] for row in row_at])
    return grid


def _with_repeats(cells: list[AlignedCell]) -> dict[AlignedCell, _Row]:
    """A label that the witness itself repeats makes another row. A value that a shift repeats doesn't."""
    if len({aligned.place for aligned in cells}) == len(cells):
        return {aligned: (aligned.place[0], 0) for aligned in cells}
    repeats: Counter[Hashable] = Counter()
    rows = {}
    for aligned in cells:
        rows[aligned] = (
            aligned.place[0],
            repeats[aligned.place] if aligned.place == aligned.labelled else 0,
        )
        repeats[aligned.place] += aligned.place == aligned.labelled
    return rows


def _represent(line: _Line, name: str, aligned: AlignedCell, axis: int) -> None:
    """By its first cell there, or the first that stands under the line's own label."""
    known = line.setdefault(name, aligned)
    if known.labelled[axis] != known.place[axis] and aligned.labelled[axis] == aligned.place[axis]:
        line[name] = aligned


def _enter(locus: Locus, name: str, aligned: AlignedCell) -> None:
    """Of a value that a witness has twice, the cell that stands in its own place is collated."""
    if name in locus.cells and aligned.place != aligned.labelled:
        return
    locus.cells[name] = aligned.cell
    if aligned.place != aligned.labelled:
        locus.displaced += (name,)
    elif name in locus.displaced:
        locus.displaced = tuple(other for other in locus.displaced if other != name)
        locus.astray = tuple(other for other in locus.astray if other != name)
    if aligned.audited != aligned.place and aligned.cell.status != Status.UNCHECKED:
        locus.astray += (name,)
    if aligned.factor:
        locus.factors = (locus.factors or {}) | {name: aligned.factor}


def _displacements(alignment: Alignment, grid: Grid) -> Iterator[Displacement]:
    for run in alignment.runs:
        first, last = run.cells[0], run.cells[-1]
        rows = [grid.position(aligned.cell)[0] for aligned in run.cells]
        where = range(min(rows), max(rows) + 1), grid.position(first.cell)[1]
        is_computed = any(aligned.audited != aligned.labelled for aligned in run.cells)
        likenesses: tuple[Hashable, Hashable] = (
            (first.labelled[0], last.labelled[0], run.held[0][0], run.held[-1][0]),
            frozenset((first.labelled[1], run.held[0][1])),
        )
        for axis, likeness in enumerate(likenesses):
            if first.labelled[axis] != run.held[0][axis]:
                ends = first.cell, last.cell
                yield Displacement(
                    run.witness, *ends, *where, bool(axis), is_computed, run.stands, likeness
                )


def _note_omissions(grid: Grid, alignment: Alignment, keys: list[Any]) -> None:
    held: dict[str, list[int]] = {}
    columns: dict[str, set[int]] = {}
    for name, cells in alignment.cells.items():
        by_row = grouped(cells, lambda aligned: aligned.cell.row_index).values()
        positions = [[grid.position(aligned.cell) for aligned in row] for row in by_row]
        held[name] = [i for row in positions for i in dict.fromkeys(i for i, _ in row)]
        columns[name] = {j for row in positions for _, j in row}
    grid.gaps = find_gaps(keys, held)
    first_cells: dict[int, Cell] = {}
    for place in grid.loci() if grid.gaps else ():
        first_cells.setdefault(place.row, next(iter(place.cells.values())))
    for audit in grid.audits.values():
        report_gaps(audit, grid.gaps, grid.rows, first_cells)
    lost = [
        (gap.witness, i, j) for gap in grid.gaps for i in gap.rows for j in columns[gap.witness]
    ]
    # A shift in one column loses a cell, though its row is there.
    for name in dict.fromkeys(run.witness for run in alignment.runs):
        own = {one.column for one in grid.displacements if one.witness == name}
        lost += [(name, i, j) for i in held[name] for j in own]
    for name, i, j in lost:
        locus = grid.at(i, j)
        if locus and name not in locus.cells and name not in locus.omitting:
            locus.omitting.append(name)


def _section(audits: dict[str, Audit], line: _Line) -> str:
    name, aligned = next(iter(line.items()))
    sections = audits[name].transcription.sections
    return sections[aligned.cell.row_index] if sections else ""


def _index(aligned: AlignedCell, axis: int) -> int:
    return aligned.cell.column_index if axis else aligned.cell.row_index


def _in_order(lines: dict[Any, _Line], keys: dict[Any, Any], axis: int) -> dict[Any, int]:
    """Each line's position: as the witnesses have them, and first those that have none displaced."""
    indices: dict[str, dict[Any, int]] = {}
    displaced: Counter[str] = Counter()
    for line, cells in lines.items():
        for name, aligned in cells.items():
            indices.setdefault(name, {})[line] = _index(aligned, axis)
            displaced[name] += aligned.labelled[axis] != aligned.place[axis]
    names = sorted(indices, key=lambda name: displaced[name] > 0)
    orders = [sorted(indices[name], key=indices[name].__getitem__) for name in names]
    merged = merged_order(orders)
    if any(len(order) < len(merged) for order in orders) or displaced[names[0]]:
        is_numbered = all(isinstance(key, Fraction | int) for key in keys.values())
        for order in orders if is_numbered else ():
            steps = [keys[b] - keys[a] for a, b in pairwise(order)]
            if steps and (min(steps) > 0 or max(steps) < 0):
                merged.sort(key=keys.__getitem__, reverse=steps[0] < 0)
                break
    return {line: position for position, line in enumerate(merged)}


def _label(audits: dict[str, Audit], line: _Line, key: Any, axis: int) -> str:
    """That of the first witness whose label says what the line holds."""
    labels: dict[str, str] = {}
    displaced = []
    for name, aligned in line.items():
        table = audits[name].transcription
        label = (table.columns if axis else table.rows)[_index(aligned, axis)]
        if aligned.labelled[axis] == aligned.place[axis]:
            labels.setdefault(label, table.decimal)
        else:
            displaced.append(label)
    if not isinstance(key, Fraction):
        return next(iter(labels), key if isinstance(key, str) else commonest(displaced)[0])
    if len(labels) > 1:
        for label, decimal in labels.items():
            numbers = numbers_in(label, decimal)
            # A label in several parts is no number as it stands.
            is_in_parts = len(numbers) > 1 or sum(map(str.isdecimal, label.split())) > 1
            if key in numbers or (is_in_parts and not axis):
                return label
    return next(iter(labels), None) or write_number(key)
