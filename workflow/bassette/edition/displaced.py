"""Gather what is out of place into the things that an editor decides: a label, a heading or a run."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from bassette.audit.findings.labels import MisnumberedRow
from bassette.audit.findings.second_opinion import WithOpinion
from bassette.edition.apparatus import OUT_OF_PLACE, Queries
from bassette.edition.collation.grid import Grid, Position
from bassette.edition.margins import Margins, WrongMargin, renumbered
from bassette.edition.records import MARGIN, Query, Run
from bassette.table.cells import Cell
from bassette.table.findings import first_few
from bassette.table.terms import FindingKind

_MOVES = (FindingKind.SHIFTED_ROWS, FindingKind.SWAPPED_COLUMNS)
_COLUMNS_NAMED = 4


@dataclass(frozen=True)
class DisplacedRun:
    record: Run
    positions: list[Position]  # row by row
    # Of each place where the edition has another's value: where its own stands, unless it is lost.
    sources: dict[Position, Position | None]
    margins: list[Position]  # the labels or headings that may be what is out of place instead
    fitting: dict[Position, str]  # what those would then read, where the formula tells


@dataclass
class Displaced:
    runs: list[DisplacedRun] = field(default_factory=list)
    wrong: dict[Position, WrongMargin] = field(default_factory=dict)
    texts: set[str] = field(default_factory=set)  # of the findings behind them all
    queries: Queries = field(default_factory=dict)  # less those that went to a label or heading

    def explains(self, query: Query) -> bool:
        return query.text in self.texts or query.text.startswith(OUT_OF_PLACE)


def find_displaced(grid: Grid, queries: Queries) -> Displaced:
    found = Displaced()
    belied: dict[Position, set[str]] = {}  # the entries whose label or heading is wrong, and where

    def blame(margin: Position, witness: str, cells: Iterable[Cell], text: str = "") -> None:
        wrong = found.wrong.setdefault(margin, WrongMargin())
        for cell in cells:
            belied.setdefault(grid.position(cell), set()).add(witness)
            number = cell.column_argument if margin[0] == MARGIN else cell.row_argument
            wrong.numbers[witness] = number if text else None
        if text and Query(witness, text) not in wrong.queries:
            wrong.queries.append(Query(witness, text))

    groups: dict[Hashable, set[Position]] = {}
    for name, audit in grid.audits.items():
        for finding in audit.findings:
            cells = [cell for cell in finding.cells if cell.attested] if finding.fault else []
            plain = finding.finding if isinstance(finding, WithOpinion) else finding
            if cells and finding.kind == FindingKind.MISNAMED_COLUMNS:
                for j in dict.fromkeys(cell.column_index for cell in cells):
                    own = [cell for cell in cells if cell.column_index == j]
                    blame((MARGIN, grid.position(own[0])[1]), name, own, finding.text)
            elif not cells or finding.kind not in _MOVES:
                continue
            elif isinstance(plain, MisnumberedRow) or _is_only_mislabelled(grid, name, cells):
                blame((grid.position(cells[0])[0], MARGIN), name, cells, finding.text)
            else:
                groups[name, finding.text] = {grid.position(cell) for cell in cells}
            found.texts.add(finding.text)
    for one in grid.displacements:
        if one.witness not in belied.get(grid.position(one.first), ()):
            loci = filter(None, (grid.at(i, one.column) for i in one.rows))
            own_places = ((at.row, at.column) for at in loci if one.witness in at.cells)
            groups.setdefault((one.witness, one.likeness), set()).update(own_places)

    margins = Margins(grid, {}, {})
    for positions in _joined(groups.values()):
        label = (positions[0][0], MARGIN)
        if len(grid.audits) > 1 and _whole_lines(grid, positions) == [label]:
            texts = margins.texts(label)
            if others := [name for name in texts if texts[name] != margins.shown(label)]:
                for locus in filter(None, (grid.at(*position) for position in positions)):
                    for name in (name for name in locus.displaced if name in others):
                        blame(label, name, [locus.cells[name]])
                if label in found.wrong:
                    continue
        found.runs.append(_run(grid, margins, positions))

    in_runs = {position for run in found.runs for position in run.positions}
    moved = {query for wrong in found.wrong.values() for query in wrong.queries}

    def stays(position: Position, query: Query) -> bool:
        if query.witness not in belied.get(position, ()):
            return True
        return query not in moved and (position in in_runs or not found.explains(query))

    left = {at: [query for query in own if stays(at, query)] for at, own in queries.items()}
    found.queries = {at: own for at, own in left.items() if own}
    return found


def _is_only_mislabelled(grid: Grid, witness: str, cells: list[Cell]) -> bool:
    """One whole row, whose values no other row has or claims: else they were copied from there."""
    audit, i = grid.audits[witness], cells[0].row_index
    if {*cells} != {cell for cell in audit.grid[i] if cell in audit.labelled} or len(cells) < 2:
        return False
    if any(cell.number and cell not in audit.labelled for cell in audit.grid[i]):
        return False
    others = (row[0] for k, row in enumerate(audit.grid) if row and k != i)
    held = cells[0].row_argument
    return all(held not in (one.row_argument, audit.labelled.get(one, [None])[0]) for one in others)


def _joined(groups: Iterable[set[Position]]) -> list[list[Position]]:
    """Groups that overlap are one, as when witnesses share a shift, and so are rows on end."""
    joined: list[set[Position]] = []
    for group in filter(None, groups):
        reach = {(i + step, j) for i, j in group for step in (-1, 0, 1)}
        touching = [other for other in joined if not other.isdisjoint(reach)]
        joined = [other for other in joined if other.isdisjoint(reach)]
        joined.append(group.union(*touching))
    return sorted(map(sorted, joined))


def _whole_lines(grid: Grid, positions: list[Position]) -> list[Position]:
    """The labels of these places if they fill their rows, or else the headings if their columns."""
    rows, columns = (sorted({position[axis] for position in positions}) for axis in (0, 1))
    inside = set(positions)

    def are_filled(places: Iterator[Position]) -> bool:
        loci = filter(None, (grid.at(*place) for place in places if place not in inside))
        return not any(cell.number for locus in loci for cell in locus.cells.values())

    if are_filled((i, j) for i in rows for j in range(len(grid.columns))):
        are_only_swapped = all(
            cell.row_argument == audit.labelled[cell][0]
            for audit in grid.audits.values()
            for cell in audit.labelled
        ) and all(one.changes_column for one in grid.displacements)
        if len(rows) < len(grid.rows) or not are_only_swapped:
            return [(i, MARGIN) for i in rows]
    if are_filled((i, j) for i in range(len(grid.rows)) for j in columns):
        return [(MARGIN, j) for j in columns]
    return []


def _sources(grid: Grid, positions: list[Position]) -> dict[Position, Position | None]:
    """By the formula. Where some witness has a value in its place, the edition has that already."""
    holding: dict[tuple[str, Fraction | None, Fraction | None], Position] = {}
    wanting = {}
    for locus in filter(None, (grid.at(*position) for position in positions)):
        at = locus.row, locus.column
        astray = [
            name
            for name, cell in locus.cells.items()
            if cell in grid.audits[name].labelled and name not in locus.displaced
        ]
        for name in astray:
            cell = locus.cells[name]
            holding[name, cell.row_argument, cell.column_argument] = at
        if len(astray) == len(locus.cells):
            wanting[at] = [(w, *grid.audits[w].labelled[locus.cells[w]]) for w in astray]
    return {
        at: next((holding[key] for key in keys if key in holding), None)
        for at, keys in wanting.items()
    }


def _numbers_held(
    grid: Grid, margins: list[Position], astray: Iterable[Position]
) -> dict[Position, Fraction]:
    """For each of these labels or headings, the one other number that its entries fit."""
    held: dict[Position, set[Fraction | None]] = {margin: set() for margin in margins}
    for locus in filter(None, (grid.at(*position) for position in astray)):
        name, cell = next(iter(locus.cells.items()))
        row, column = grid.audits[name].labelled[cell]
        if (locus.row, MARGIN) in held and cell.column_argument == column:
            held[locus.row, MARGIN].add(cell.row_argument)
        if (MARGIN, locus.column) in held and cell.row_argument == row:
            held[MARGIN, locus.column].add(cell.column_argument)
    return {at: x for at, own in held.items() for x in own if len(own) == 1 and x is not None}


def _run(grid: Grid, all_margins: Margins, positions: list[Position]) -> DisplacedRun:
    margins, sources = _whole_lines(grid, positions), _sources(grid, positions)
    numbers = _numbers_held(grid, margins, sources)
    texts = ((at, renumbered(all_margins.shown(at), number)) for at, number in numbers.items())
    fitting = {at: text for at, text in texts if text}
    listed = [(*at, text) for at, text in fitting.items()]
    top, bottom = (grid.rows[positions[end][0]] for end in (0, -1))
    headings = [grid.columns[j] for j in sorted({j for _, j in positions})]
    rows = f"row {top}" if positions[0][0] == positions[-1][0] else f"rows {top} to {bottom}"
    columns = first_few(headings, _COLUMNS_NAMED)
    if not margins:
        title = f"{rows} of {columns}"
    elif margins[0][0] == MARGIN:
        title = f"column{'s' * (len(headings) > 1)} {columns}"
    else:
        title = rows
    record = Run(title, *positions[0], len(positions), any(sources.values()), listed)
    return DisplacedRun(record, positions, sources, margins, fitting)
