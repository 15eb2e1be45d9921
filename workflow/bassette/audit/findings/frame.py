"""Faults of a table's frame: shifted rows, and columns that are swapped or wrongly headed.

Each is one finding, and its cells are then audited where they belong.
"""

import math
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import groupby, pairwise
from statistics import median

from bassette.audit.findings.misfit import roughness
from bassette.audit.findings.remedy import find_remedy
from bassette.audit.method.contest import MARGIN_BITS
from bassette.audit.method.rounding import mostly, spread, steps_above
from bassette.audit.method.trial import NEAR_STEPS, Argument, Trial
from bassette.audit.result import Labelled
from bassette.errors import quoted
from bassette.support.exact import as_float
from bassette.support.expressions import write_number
from bassette.table.cells import Cell, CellGrid, Undefined
from bassette.table.findings import Finding
from bassette.table.headings import name_for, quoted_heading, quoted_headings
from bassette.table.terms import FindingKind

_LEAST_CELLS = 3  # fewer could be separate slips
_SCATTERS, _WIDEST_LEEWAY = 4, 200.0  # the second in steps
_LEAST_FOR_A_SCATTER = 8
_MEDIAN_TO_SCATTER = 1.4826
_BITS_FOR_A_GUESS, _BITS_FOR_A_START = 3.0, 20.0
_MISS_OF_NO_VALUE = 1000.0  # steps, as it is counted
# A method's errors may be smooth and wide of any leeway, and yet tiny beside a misplaced cell's.
_FAR_NEARER, _FAR_NEARER_IF_FREE = 10, 30  # times
# They reach so many times their median in a sample, but never this share of the number.
_DRIFTS, _DRIFT_SAMPLE, _DRIFT_SHARE = 10, 500, 0.02

_COLUMN_REACH = 20
_SAMPLE, _SCOUTS, _ROWS_CONFIRMING = 12, 3, 60
# A heading is a round number: a whole one, or one in these parts.
_ROUND_PARTS = (1, 2, 4, 3, 8, 10)
_MOVES_NAMED = 8

_SHIFTS = (1, -1, 2, -2, 3, -3)
_ROWS_SCOUTED = 50  # before a guess is tried on every row of a block
_LONGEST_BRIDGE = 3  # from one bad row of a block to the next

Move = tuple[Cell, Argument, Argument]  # a cell, and the row and column to try it at
Strip = list[list[Cell]]  # for each row, its numbers in the columns under study
Repair = dict[int, Fraction]  # row index -> the argument that its cells really belong to


@dataclass(frozen=True)
class ShiftedRows(Finding):
    rows: list[str]  # the label of one, or of the first and the last
    arguments: list[Fraction]  # whose values those hold
    column: str | None  # None for all
    among: list[str]  # the headings of all
    formula: str  # that would fit, if every row is shifted alike

    kind = FindingKind.SHIFTED_ROWS
    fault = True

    @property
    def labels(self) -> list[str]:
        return self.rows if self.column is None else [*self.rows, self.column]

    @property
    def text(self) -> str:
        noun, verb = ("Row", "holds") if len(self.rows) == 1 else ("Rows", "hold")
        rows = " to ".join(map(quoted, self.rows))
        where = (
            "" if self.column is None else f" of column {quoted_heading(self.column, self.among)}"
        )
        held = " to ".join(f"{as_float(argument):.10g}" for argument in self.arguments)
        text = f"{noun} {rows}{where} {verb} the values for {held}"
        if self.formula:
            flag = f"--formula {shlex.quote(self.formula)}"
            return f"{text}, and are audited as such. Unless the labels are wrong, this is meant: {flag}"
        return f"{text}: shifted or wrongly numbered, and audited as such."


@dataclass(frozen=True)
class SwappedColumns(Finding):
    headings: list[str]
    sources: list[str]  # for each, the heading whose values stand under it

    kind = FindingKind.SWAPPED_COLUMNS
    fault = True

    @property
    def labels(self) -> list[str]:
        return self.headings[:_MOVES_NAMED] + self.sources[:_MOVES_NAMED]

    @property
    def text(self) -> str:
        return f"Columns are swapped: {_moves(self.headings, quoted_headings(self.sources))}"


@dataclass(frozen=True)
class MisnamedColumns(Finding):
    headings: list[str]
    arguments: list[Fraction]  # for each, the number whose values stand under it
    is_every_column: bool

    kind = FindingKind.MISNAMED_COLUMNS
    fault = True

    @property
    def labels(self) -> list[str]:
        return self.headings[:_MOVES_NAMED]

    @property
    def text(self) -> str:
        moves = _moves(self.headings, map(write_number, self.arguments))
        text = f"Columns are wrongly headed: {moves}"
        if self.is_every_column:
            text += " As that is every column, the formula may take the headings in another unit."
        return text


@dataclass(frozen=True)
class SwappedStretch(Finding):
    left: str
    right: str
    top: str
    bottom: str

    kind = FindingKind.SWAPPED_COLUMNS
    fault = True

    @property
    def labels(self) -> tuple[str, str, str, str]:
        return self.left, self.right, self.top, self.bottom

    @property
    def text(self) -> str:
        left, right, top, bottom = quoted_headings(self.labels)
        return (
            f"Columns {left} and {right} are swapped in rows {top} to {bottom}. "
            "They are audited as what they hold."
        )


def _moves(headings: list[str], sources: Iterable[str]) -> str:
    moves = [
        f"under {heading} stand the values for {source}"
        for heading, source in zip(quoted_headings(headings), sources, strict=True)
    ]
    return f"{'; '.join(moves[:_MOVES_NAMED])}. They are audited as what they hold."


@dataclass(frozen=True)
class Outliers:
    """The cells that are out by more than their column's scatter."""

    positions: list[tuple[int, int]]
    leeways: dict[int, float]  # in steps, for the columns that scatter

    @property
    def may_be_misplaced(self) -> bool:
        return len(self.positions) >= _LEAST_CELLS


def find_outliers(witness: CellGrid, trial: Trial) -> Outliers:
    # In a thin list each cell brings its own labels, so there is no frame to slip.
    if witness.is_sparse:
        return Outliers([], {})
    positions, leeways = [], {}
    for j, column in enumerate(witness.columns):
        cells = list(filter(_is_evidence, column))
        misses = trial.misses(cells)
        if all(miss is not None and abs(miss) < NEAR_STEPS for miss in misses):
            continue
        leeways[j] = _leeway([miss for miss in misses if miss is not None])
        positions += [
            (cell.row_index, j)
            for cell, miss in zip(cells, misses, strict=True)
            if miss is None or abs(miss) >= leeways[j]
        ]
    return Outliers(positions, leeways)


def move_misplaced(
    witness: CellGrid, trial: Trial, outliers: Outliers
) -> tuple[list[Finding], Labelled]:
    """Recompute each misplaced cell where it belongs."""
    frame = _Frame(witness, trial, {witness.grid[i][j] for i, j in outliers.positions})
    labelled = {cell: (cell.row_argument, cell.column_argument) for cell in witness.cells}
    if not _is_the_formula_wrong(witness, frame):
        _mend_headings(witness, frame)
        _mend_headings_under_shifted_rows(witness, frame)
    _mend_rows(witness, frame)
    _mend_stretches(witness, frame)
    return frame.findings, {
        cell: own
        for cell, own in labelled.items()
        if own != (cell.row_argument, cell.column_argument)
    }


def _is_the_formula_wrong(witness: CellGrid, frame: "_Frame") -> bool:
    """If it takes the headings in another unit, some would seem to be wrong by chance."""
    if not mostly([cell in frame.off for cell in witness.cells if cell.number]):
        return False
    remedy = find_remedy(witness, range(len(witness.columns)), frame.trial)
    return bool(remedy and not remedy.is_a_shift)


def _is_evidence(cell: Cell) -> bool:
    return bool(cell.number) and (cell.obstacle is None or isinstance(cell.obstacle, Undefined))


@dataclass
class _Frame:
    """The cells that are still `off`, and what it takes to move some."""

    witness: CellGrid
    trial: Trial
    off: set[Cell]
    findings: list[Finding] = field(default_factory=list)

    def place(self, cell: Cell, row: Argument, column: Argument) -> None:
        self.trial.place(cell, row, column)
        self.off.discard(cell)
        if _is_evidence(cell) and self.trial.is_off(cell):
            self.off.add(cell)

    def miss_at(self, cell: Cell, row: Argument, column: Argument) -> float | None:
        return self.trial.miss(cell, self.trial.value_at(cell, row, column))

    def fits(self, cell: Cell, row: Argument, column: Argument, is_free: bool = False) -> bool:
        """A number that `is_free` would take up a part of any error, so it must fit more closely."""
        before, after = self.trial.miss(cell, cell.value), self.miss_at(cell, row, column)
        leeway = NEAR_STEPS if is_free else self.trial.leeways.get(cell.column_index, NEAR_STEPS)
        times = _FAR_NEARER_IF_FREE if is_free else _FAR_NEARER
        if after is None or before is None or cell.number is None:
            return after is not None and abs(after) < leeway
        size = abs(steps_above(cell.number.value, Fraction(0), self.trial.step(cell)))
        drift = min(abs(before) / times, _DRIFT_SHARE * size, self._drifts[cell.column_index])
        return abs(after) < max(leeway, drift)

    @cached_property
    def _drifts(self) -> list[float]:
        """For each column, how far its smooth errors may reach."""
        samples = (self.trial.misses(spread(one, _DRIFT_SAMPLE)) for one in self.witness.columns)
        return [_DRIFTS * median([abs(x) for x in one if x is not None] or [0]) for one in samples]

    def bits_saved(self, moves: Iterable[Move]) -> float:
        """On these cells and those at their ends, less what it takes to say where they belong."""
        moved: dict[int, dict[int, float | None]] = {}
        for cell, row, column in moves:
            moved.setdefault(cell.column_index, {})[cell.row_index] = self.miss_at(
                cell, row, column
            )
        close, loose = list[float](), list[float]()
        for j, misses in moved.items():
            stretch = self.witness.columns[j][max(min(misses) - 1, 0) : max(misses) + 2]
            cells = list(filter(_is_evidence, stretch))
            before = self.trial.misses(cells)
            after = [misses.get(c.row_index, miss) for c, miss in zip(cells, before, strict=True)]
            scatter = self.trial.leeways.get(j, NEAR_STEPS) / _SCATTERS
            # A stretch that is then right, between cells that are right, shows no drift.
            may_drift = not all(x is not None and abs(x) < 1 for x in after)
            gain = _bits(before, scatter, may_drift) - _bits(after, scatter, may_drift)
            is_close = mostly([x is not None and abs(x) < NEAR_STEPS for x in misses.values()])
            (close if is_close else loose).append(gain)
        # Like columns drift alike, so a loose fit in all of them is no more evidence than in one.
        saved = sum(close) + max(loose, default=0.0)
        return saved - _BITS_FOR_A_GUESS - math.log2(len(self.witness.grid))


def _bits(misses: list[float | None], scatter: float, may_drift: bool) -> float:
    """Each by itself, or as a step from the last: smooth errors may pass through a neighbour's value,
    but only a misplaced stretch begins and ends with a jump.
    """
    sizes = [_MISS_OF_NO_VALUE * (-1) ** i if x is None else x for i, x in enumerate(misses)]
    steps = [b - a for a, b in pairwise([0.0, *sizes])] if may_drift else sizes
    return min(sum(2 * math.log2(1 + abs(x) / scatter) for x in one) for one in (sizes, steps))


def _leeway(misses: list[float]) -> float:
    """A misplaced stretch leaves the errors smooth, so their roughness shows the author's own."""
    if len(misses) < _LEAST_FOR_A_SCATTER:
        return NEAR_STEPS
    scatter = min(roughness(misses), _MEDIAN_TO_SCATTER * median(map(abs, misses)))
    return min(max(NEAR_STEPS, _SCATTERS * scatter), _WIDEST_LEEWAY)


def _solved_headings(frame: _Frame, cells: list[Cell]) -> Iterator[Fraction]:
    """Round numbers near those at which some of the cells would be right."""
    for cell in spread(cells, _SCOUTS):
        heading = frame.trial.solve(cell, for_row=False)
        if heading is None:
            continue
        yield from (Fraction(round(heading * parts), parts) for parts in _ROUND_PARTS)


def _true_heading(frame: _Frame, cells: list[Cell], others: list[Fraction]) -> Fraction | None:
    """Of those that most cells fit, the one that saves most bits. One that no column bears costs more."""
    sample, saved = spread(cells, _SAMPLE), {}
    for heading in dict.fromkeys([*others, *_solved_headings(frame, cells)]):
        is_free = heading not in others
        if mostly([frame.fits(cell, cell.row_argument, heading, is_free) for cell in sample]):
            moves = [(cell, cell.row_argument, heading) for cell in cells[:_ROWS_CONFIRMING]]
            price = (
                2 * math.log2(1 + abs(heading.numerator) * heading.denominator) if is_free else 0
            )
            saved[heading] = frame.bits_saved(moves) - price
    best = max(saved, key=saved.__getitem__, default=None)
    return best if best is not None and saved[best] >= MARGIN_BITS else None


def _mend_headings(witness: CellGrid, frame: _Frame) -> None:
    columns, labels, trial = witness.columns, witness.transcription.columns, frame.trial
    arguments = [column[0].column_argument for column in columns]
    found: dict[int, Fraction] = {}
    moved: list[Cell] = []
    for j, column in enumerate(columns):
        cells = list(filter(_is_evidence, column))
        is_off = len(cells) >= _LEAST_CELLS and mostly([cell in frame.off for cell in cells])
        if not is_off or arguments[j] is None:
            continue
        nearby = [
            x for x in arguments[max(0, j - _COLUMN_REACH) : j + _COLUMN_REACH + 1] if x is not None
        ]
        if (heading := _true_heading(frame, cells, nearby)) is not None:
            found[j] = heading
            for cell in column:
                # The swap may hold for some pages only.
                if not trial.is_near(cell, cell.value) or trial.fits(
                    cell, cell.row_argument, heading
                ):
                    frame.place(cell, cell.row_argument, heading)
                    moved.append(cell)
    if not found:
        return
    headings = [labels[j] for j in found]
    # They are swapped only if each heading's values stand somewhere.
    if set(found.values()) == {arguments[j] for j in found}:
        sources = [labels[arguments.index(heading)] for heading in found.values()]
        frame.findings.append(SwappedColumns(headings, sources, cells=moved))
    else:
        is_all = len(found) == len(columns)
        frame.findings.append(MisnamedColumns(headings, [*found.values()], is_all, cells=moved))


def _mend_stretches(witness: CellGrid, frame: _Frame) -> None:
    """Two adjacent columns that change places for some rows, as on one page of several."""
    labels, rows = witness.transcription.columns, witness.transcription.rows

    def exchanged(pair: tuple[Cell, Cell]) -> bool:
        return frame.off.issuperset(pair) and all(
            frame.trial.fits(cell, cell.row_argument, other.column_argument)
            for cell, other in (pair, pair[::-1])
        )

    for j, (left, right) in enumerate(pairwise(witness.columns)):
        for swapped, run in groupby(zip(left, right, strict=True), exchanged):
            pairs = list(run)
            if not swapped or len(pairs) < _LEAST_CELLS:
                continue
            moves = [
                (cell, cell.row_argument, other.column_argument)
                for pair in pairs
                for cell, other in (pair, pair[::-1])
            ]
            if frame.bits_saved(moves) < MARGIN_BITS:
                continue
            for move in moves:
                frame.place(*move)
            top, bottom = (rows[pairs[end][0].row_index] for end in (0, -1))
            moved = [cell for pair in pairs for cell in pair]
            frame.findings.append(
                SwappedStretch(labels[j], labels[j + 1], top, bottom, cells=moved)
            )


def _whole_row_repairs(witness: CellGrid, frame: _Frame) -> list[Repair]:
    if len(witness.transcription.columns) <= 1:
        return []
    arguments = [row[0].row_argument for row in witness.grid]
    whole_rows = [list(filter(_is_evidence, row)) for row in witness.grid]
    return _repairs(whole_rows, arguments, frame)


def _mend_headings_under_shifted_rows(witness: CellGrid, frame: _Frame) -> None:
    """A wrong heading can't be solved for while the rows are out, and hides how many of them are.

    So the rows are moved on trial, and put back once the headings are known.
    """
    if not any(mostly([cell in frame.off for cell in column]) for column in witness.columns):
        return
    labelled: dict[Cell, Argument] = {}
    for repair in _whole_row_repairs(witness, frame):
        for cell in (cell for i in repair for cell in witness.grid[i]):
            labelled.setdefault(cell, cell.row_argument)
            frame.place(cell, repair[cell.row_index], cell.column_argument)
    if labelled:
        _mend_headings(witness, frame)
    for cell, argument in labelled.items():
        frame.place(cell, argument, cell.column_argument)


def _mend_rows(witness: CellGrid, frame: _Frame) -> None:
    """In all the columns together, and then in each."""
    for repair in _whole_row_repairs(witness, frame):
        _move(witness, frame, repair, None)
    for j, column in enumerate(witness.columns):
        if not frame.off.isdisjoint(column):
            strip = [[cell] if _is_evidence(cell) else [] for cell in column]
            for repair in _repairs(strip, [cell.row_argument for cell in column], frame):
                _move(witness, frame, repair, j)


def _shifted(arguments: list[Argument], i: int) -> Argument:
    """The argument at position i, continuing the labels' last step past either end."""
    if 0 <= i < len(arguments):
        return arguments[i]
    end, inner = (0, 1) if i < 0 else (len(arguments) - 1, len(arguments) - 2)
    last, before = arguments[end], arguments[inner % len(arguments)]
    return None if last is None or before is None else last + (last - before) * abs(i - end)


def _guesses(block: list[int], arguments: list[Argument]) -> Iterator[dict[int, Argument]]:
    """What a block of bad rows may really be: shifted, or reversed."""
    first, last = block[0], block[-1]
    for shift in _SHIFTS:
        yield {i: _shifted(arguments, i + shift) for i in block}
    yield {i: arguments[first + last - i] for i in block}


def _fresh_numberings(
    block: list[int], strip: Strip, arguments: list[Argument], frame: _Frame
) -> Iterator[dict[int, Argument]]:
    """Invented labels keep their spacing, but may start anywhere and run either way."""
    first, second = (arguments[i] for i in (block[0], block[min(1, len(block) - 1)]))
    if first is None or second is None or first == second:
        return
    spacing = second - first
    for i in (block[len(block) // 4], block[len(block) // 2]):
        solved = frame.trial.solve(strip[i][0], for_row=True) if strip[i] else None
        if solved is None:
            continue
        anchor = first + round((solved - first) / spacing) * spacing
        for step in (spacing, -spacing):
            guess: dict[int, Argument] = {k: anchor + (k - i) * step for k in block}
            # A printer doesn't renumber across nought: there the formula fits by its symmetry.
            if all(first * (guess[k] or 0) >= 0 for k in (block[0], block[-1])):
                yield guess


def _repairs(strip: Strip, arguments: list[Argument], frame: _Frame) -> list[Repair]:
    bad = [
        i
        for i, cells in enumerate(strip)
        if not frame.off.isdisjoint(cells)
        and arguments[i] is not None
        and mostly([cell in frame.off for cell in cells])
    ]
    # A shifted value can fit its row by chance, so a block bridges short gaps.
    blocks: list[list[int]] = []
    for i in bad:
        if blocks and i - blocks[-1][-1] <= _LONGEST_BRIDGE:
            blocks[-1] += range(blocks[-1][-1] + 1, i + 1)
        else:
            blocks.append([i])
    repairs, suspects = list[Repair](), set(bad)
    for block in blocks:
        if sum(len(strip[i]) for i in block) < _LEAST_CELLS:
            continue
        guesses = [(guess, 0.0) for guess in _guesses(block, arguments)]
        # A numbering that starts anywhere fits one row for nothing.
        fresh = _fresh_numberings(block, strip, arguments, frame)
        guesses += [(guess, _BITS_FOR_A_START) for guess in fresh]
        found = []
        for guess, price in guesses:
            for run in _fitting_runs(strip, guess, frame):
                mended = [i for i in run if i in suspects]
                if sum(len(strip[i]) for i in mended) >= _LEAST_CELLS:
                    repair = {i: run[i] for i in run if mended[0] <= i <= mended[-1]}
                    moves = ((c, repair[i], c.column_argument) for i in repair for c in strip[i])
                    found.append((frame.bits_saved(moves) - price, repair))
        for saved, repair in sorted(found, key=lambda pair: -pair[0]):
            if saved >= MARGIN_BITS and not any(repair.keys() & other for other in repairs):
                repairs.append(repair)
    return repairs


def _fitting_runs(strip: Strip, guess: dict[int, Argument], frame: _Frame) -> Iterator[Repair]:
    """Stretches of rows that fit the guess. A long one may hold single rows with slips of their own."""

    def fits(i: int) -> bool:
        return guess[i] is not None and mostly(
            [frame.fits(c, guess[i], c.column_argument) for c in strip[i]]
        )

    rows = list(guess)
    if not any(map(fits, rows[:: max(1, len(rows) // _ROWS_SCOUTED)])):
        return
    good = {i for i in rows if fits(i)}
    good |= {i for i in rows if {i - 2, i - 1, i + 1} <= good or {i - 1, i + 1, i + 2} <= good}
    for fitting, run in groupby(rows, good.__contains__):
        if fitting:
            yield {i: argument for i in run if (argument := guess[i]) is not None}


def _move(witness: CellGrid, frame: _Frame, repair: Repair, j: int | None) -> None:
    """The rows of column `j`, or of all."""
    table, formula = witness.transcription, ""
    indices = range(len(table.columns)) if j is None else [j]
    if len(repair) == len(table.rows) and (remedy := find_remedy(witness, indices, frame.trial)):
        is_whole = len(indices) == len(table.columns)
        formula = remedy.formula if is_whole else f"{name_for(indices[0], table)}: {remedy.formula}"
    cells = [witness.grid[i][k] for i in repair for k in indices]
    for cell in cells:
        frame.place(cell, repair[cell.row_index], cell.column_argument)
    ends = sorted({min(repair), max(repair)})
    rows, arguments = [table.rows[i] for i in ends], [repair[i] for i in ends]
    column = None if j is None else table.columns[j]
    frame.findings.append(ShiftedRows(rows, arguments, column, table.columns, formula, cells=cells))
