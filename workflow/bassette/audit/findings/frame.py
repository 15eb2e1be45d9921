"""Faults of a table's frame: shifted rows, and columns that are swapped or wrongly headed.

Each is one finding, and its cells are then audited where they belong.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby, pairwise
from statistics import median

from bassette.audit.findings.misfit import roughness
from bassette.audit.method.rounding import mostly, spread
from bassette.audit.method.trial import NEAR_STEPS, Argument, Trial
from bassette.audit.records import as_float
from bassette.audit.result import Labelled
from bassette.errors import quoted
from bassette.support.expressions import write_number
from bassette.table.cells import Cell, CellGrid, Undefined
from bassette.table.findings import Finding
from bassette.table.terms import FindingKind

_LEAST_CELLS = 3  # fewer could be separate slips
_SCATTERS, _WIDEST_LEEWAY = 4, 200.0  # the second in steps
_LEAST_FOR_A_SCATTER = 8
# Smooth errors reach so many times the size that this share of a sample keeps within.
_DRIFTS, _DRIFT_QUANTILE, _DRIFT_SAMPLE = 10, 0.5, 500
_MEDIAN_TO_SCATTER = 1.4826
# A move must shorten the description of its cells by so many bits, as a method must.
_LEAST_BITS = 10.0
_MOST_BITS_OF_A_CELL = 20.0
_ROUNDING = 0.5
_SECANT_ROUNDS, _SECANT_OPENING = 25, Fraction(1, 100)
_LARGEST_ARGUMENT, _FINEST_ARGUMENT = 10**9, 10**12

_COLUMN_REACH = 20
_SAMPLE, _SCOUTS, _ROWS_CONFIRMING = 12, 3, 60
_FITTING_SHARE = Fraction(2, 3)  # of a column's sample, that must fit another heading
_FAR_NEARER, _FAR_NEARER_SHARE = 20, Fraction(3, 4)  # times, and of the sample
# A heading is a round number: a whole one, or one in these parts.
_ROUND_PARTS = (1, 2, 4, 3, 8, 10)
_MOVES_NAMED = 8

_SHIFTS = (1, -1, 2, -2, 3, -3)
_ROWS_SCOUTED = 50  # before a guess is tried on every row of a block
_LONGEST_BRIDGE = 3  # from one bad row of a block to the next
# Smooth errors can pass through a neighbour's value. So a stretch that leaves most of its block
# unexplained must save this many bits.
_BITS_FOR_A_PART = 30
_LEAST_LOOSE_ROWS = 6  # for such a stretch, if it fits no closer than the column scatters
_BITS_UNDER_A_DRIFT = 15  # where smooth errors leave the fit a loose one
_BITS_FOR_A_CELL_UNDER_A_DRIFT = 3  # or a hump in the errors would pass for a shift
_LEAST_RENUMBERED = 6  # rows, since a numbering that starts anywhere fits one of them for nothing

Move = tuple[Cell, Argument, Argument]  # a cell, and the row and column to try it at
Strip = list[list[Cell]]  # for each row, its numbers in the columns under study
Repair = dict[int, Fraction]  # row index -> the argument that its cells really belong to


@dataclass(frozen=True)
class ShiftedRows(Finding):
    rows: list[str]  # the label of one, or of the first and the last
    arguments: list[Fraction]  # whose values those hold
    column: str | None  # None for all
    is_every_row: bool

    kind = FindingKind.SHIFTED_ROWS
    fault = True

    @property
    def labels(self) -> list[str]:
        return self.rows if self.column is None else [*self.rows, self.column]

    @property
    def text(self) -> str:
        noun, verb = ("Row", "holds") if len(self.rows) == 1 else ("Rows", "hold")
        rows = " to ".join(map(quoted, self.rows))
        where = "" if self.column is None else f" of column {quoted(self.column)}"
        held = " to ".join(f"{as_float(argument):.10g}" for argument in self.arguments)
        text = (
            f"{noun} {rows}{where} {verb} the values for {held}: "
            "shifted or wrongly numbered, and audited as such."
        )
        if self.is_every_row and self.column is None:
            text += " As that is every row, the formula may count from another start."
        return text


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
        return f"Columns are swapped: {_moves(self.headings, map(quoted, self.sources))}"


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
        left, right, top, bottom = map(quoted, self.labels)
        return (
            f"Columns {left} and {right} are swapped in rows {top} to {bottom}. "
            "They are audited as what they hold."
        )


def _moves(headings: list[str], sources: Iterable[str]) -> str:
    moves = [
        f"under {quoted(heading)} stand the values for {source}"
        for heading, source in zip(headings, sources, strict=True)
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
    frame = _Frame(trial, {witness.grid[i][j] for i, j in outliers.positions})
    labelled = {cell: (cell.row_argument, cell.column_argument) for cell in witness.cells}
    _mend_headings(witness, frame)
    _mend_headings_under_shifted_rows(witness, frame)
    _mend_rows(witness, frame, least_bits=0)
    _mend_stretches(witness, frame)
    with frame.allowing_for_drift(witness.columns) as drifts:
        if drifts:
            _mend_rows(witness, frame, _BITS_UNDER_A_DRIFT)
    return frame.findings, {
        cell: own
        for cell, own in labelled.items()
        if own != (cell.row_argument, cell.column_argument)
    }


def _is_evidence(cell: Cell) -> bool:
    return bool(cell.number) and (cell.obstacle is None or isinstance(cell.obstacle, Undefined))


@dataclass
class _Frame:
    """The cells that are still `off`, and what it takes to move some."""

    trial: Trial
    off: set[Cell]
    findings: list[Finding] = field(default_factory=list)

    @contextmanager
    def allowing_for_drift(self, columns: list[list[Cell]]) -> Iterator[bool]:
        """A method's errors may be smooth and large. Says whether any column has such."""
        narrow = dict(self.trial.leeways)
        for j, leeway in narrow.items():
            cells = list(filter(_is_evidence, columns[j]))
            misses = [self.trial.miss(cell, cell.value) for cell in spread(cells, _DRIFT_SAMPLE)]
            sizes = sorted(abs(miss) for miss in misses if miss is not None) or [0.0]
            wide = _DRIFTS * sizes[int(_DRIFT_QUANTILE * len(sizes))]
            if wide > leeway:
                self.trial.leeways[j] = wide
                self.off -= {c for c in cells if c in self.off and not self.trial.is_off(c)}
        yield self.trial.leeways != narrow and len(self.off) >= _LEAST_CELLS
        self.trial.leeways = narrow

    def place(self, cell: Cell, row: Argument, column: Argument) -> None:
        self.trial.place(cell, row, column)
        self.off.discard(cell)
        if _is_evidence(cell) and self.trial.is_off(cell):
            self.off.add(cell)

    def miss_at(self, cell: Cell, row: Argument, column: Argument) -> float | None:
        return self.trial.miss(cell, self.trial.value_at(cell, row, column))

    def solve(self, cell: Cell, for_row: bool) -> Fraction | None:
        """About where one of its arguments would make the cell right, by the secant rule."""

        def miss(x: Fraction) -> float | None:
            arguments = (x, cell.column_argument) if for_row else (cell.row_argument, x)
            return self.miss_at(cell, *arguments)

        last = cell.row_argument if for_row else cell.column_argument
        if last is None or abs(last) > _LARGEST_ARGUMENT:
            return None
        last_miss, x = miss(last), last + _SECANT_OPENING
        for _ in range(_SECANT_ROUNDS):
            here = miss(x)
            if here is not None and abs(here) < 1:
                return x
            if here is None or last_miss is None or here == last_miss:
                break
            better = float(x) - here * float(x - last) / (here - last_miss)
            if not abs(better) < _LARGEST_ARGUMENT:
                break
            last, last_miss, x = x, here, Fraction(better).limit_denominator(_FINEST_ARGUMENT)
        return None

    def bits_saved(self, moves: Iterable[Move]) -> float:
        saved = 0.0
        for cell, row, column in moves:
            before, after = self.trial.miss(cell, cell.value), self.miss_at(cell, row, column)
            if after is not None:
                size = math.inf if before is None else max(abs(before), _ROUNDING)
                bits = math.log2(size / max(abs(after), _ROUNDING))
                saved += max(min(bits, _MOST_BITS_OF_A_CELL), -_LEAST_BITS / _LEAST_CELLS)
        return saved

    def leaves_only_scatter(self, moves: list[Move]) -> bool:
        """A column that is wholly out gets a wide leeway, which what remains must not need."""
        misses = [miss for move in moves if (miss := self.miss_at(*move)) is not None]
        leeway = _leeway(misses)
        return 2 * sum(abs(miss) < leeway for miss in misses) > len(misses)

    def fits_closely(self, moves: Iterable[Move]) -> bool:
        """Most of them by rounding alone, with no need of their columns' leeway."""
        misses = (self.miss_at(*move) for move in moves)
        return mostly([miss is not None and abs(miss) < NEAR_STEPS for miss in misses])

    def is_borne_out(self, moves: Iterable[Move]) -> bool:
        return self.bits_saved(moves) >= _LEAST_BITS


def _leeway(misses: list[float]) -> float:
    """A misplaced stretch leaves the errors smooth, so their roughness shows the author's own."""
    if len(misses) < _LEAST_FOR_A_SCATTER:
        return NEAR_STEPS
    scatter = min(roughness(misses), _MEDIAN_TO_SCATTER * median(map(abs, misses)))
    return min(max(NEAR_STEPS, _SCATTERS * scatter), _WIDEST_LEEWAY)


def _solved_headings(frame: _Frame, cells: list[Cell]) -> Iterator[Fraction]:
    """Round numbers near those at which some of the cells would be right."""
    for cell in spread(cells, _SCOUTS):
        heading = frame.solve(cell, for_row=False)
        if heading is None:
            continue
        yield from (Fraction(round(heading * parts), parts) for parts in _ROUND_PARTS)


def _is_far_nearer(frame: _Frame, move: Move) -> bool:
    cell = move[0]
    before, after = frame.trial.miss(cell, cell.value), frame.miss_at(*move)
    return before is not None and after is not None and abs(before) > _FAR_NEARER * (abs(after) + 1)


def _is_decisive(frame: _Frame, moves: list[Move]) -> bool:
    return frame.fits_closely(moves) or mostly([_is_far_nearer(frame, move) for move in moves])


def _true_heading(frame: _Frame, cells: list[Cell], others: list[Fraction]) -> Fraction | None:
    sample, own = spread(cells, _SAMPLE), cells[0].column_argument
    if own is None:
        return None
    # A method's errors may be smooth and wide of any leeway, and yet tiny beside another column's.
    for heading in dict.fromkeys(others):
        moves: list[Move] = [(cell, cell.row_argument, heading) for cell in sample]
        if sum(_is_far_nearer(frame, move) for move in moves) >= _FAR_NEARER_SHARE * len(moves):
            return heading
    for headings in (others, _solved_headings(frame, cells)):
        for heading in dict.fromkeys(headings):
            fitting = [c for c in sample if frame.trial.fits(c, c.row_argument, heading)]
            if heading == own or len(fitting) < _FITTING_SHARE * len(sample):
                continue
            moves = [(cell, cell.row_argument, heading) for cell in cells[:_ROWS_CONFIRMING]]
            # A heading that is free to be any number would take up part of any smooth error.
            if headings is not others and not _is_decisive(frame, moves):
                continue
            if frame.is_borne_out(
                [(c, c.row_argument, heading) for c in fitting]
            ) and frame.leaves_only_scatter(moves):
                return heading
    return None


def _mend_headings(witness: CellGrid, frame: _Frame) -> None:
    columns, labels, trial = witness.columns, witness.transcription.columns, frame.trial
    arguments = [column[0].column_argument for column in columns]
    found: dict[int, Fraction] = {}
    moved: list[Cell] = []
    for j, column in enumerate(columns):
        cells = list(filter(_is_evidence, column))
        if len(cells) < _LEAST_CELLS or not mostly([cell in frame.off for cell in cells]):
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
            if not frame.is_borne_out(moves):
                continue
            for move in moves:
                frame.place(*move)
            top, bottom = (rows[pairs[end][0].row_index] for end in (0, -1))
            moved = [cell for pair in pairs for cell in pair]
            frame.findings.append(
                SwappedStretch(labels[j], labels[j + 1], top, bottom, cells=moved)
            )


def _whole_row_repairs(witness: CellGrid, frame: _Frame, least_bits: float) -> list[Repair]:
    if len(witness.transcription.columns) <= 1:
        return []
    arguments = [row[0].row_argument for row in witness.grid]
    whole_rows = [list(filter(_is_evidence, row)) for row in witness.grid]
    return _repairs(whole_rows, arguments, frame, least_bits)


def _mend_headings_under_shifted_rows(witness: CellGrid, frame: _Frame) -> None:
    """A wrong heading can't be solved for while the rows are out, and hides how many of them are.

    So the rows are moved on trial, and put back once the headings are known.
    """
    if not any(mostly([cell in frame.off for cell in column]) for column in witness.columns):
        return
    labelled: dict[Cell, Argument] = {}
    for repair in _whole_row_repairs(witness, frame, least_bits=0):
        for cell in (cell for i in repair for cell in witness.grid[i]):
            labelled.setdefault(cell, cell.row_argument)
            frame.place(cell, repair[cell.row_index], cell.column_argument)
    if labelled:
        _mend_headings(witness, frame)
    for cell, argument in labelled.items():
        frame.place(cell, argument, cell.column_argument)


def _mend_rows(witness: CellGrid, frame: _Frame, least_bits: float) -> None:
    """In all the columns together, and then in each. A move must save `least_bits`, or more."""
    for repair in _whole_row_repairs(witness, frame, least_bits):
        _move(witness, frame, repair, [cell for i in repair for cell in witness.grid[i]], None)
    for label, column in zip(witness.transcription.columns, witness.columns, strict=True):
        if frame.off.isdisjoint(column):
            continue
        strip = [[cell] if _is_evidence(cell) else [] for cell in column]
        repairs = _repairs(strip, [cell.row_argument for cell in column], frame, least_bits)
        mended = {i for repair in repairs for i in repair}
        # In a column that fits nowhere else, a stretch that fits does so by chance.
        if mostly([cell in frame.off and i not in mended for i, cell in enumerate(column)]):
            continue
        for repair in repairs:
            _move(witness, frame, repair, [column[i] for i in repair], label)


def _shifted(arguments: list[Argument], i: int) -> Argument:
    """The argument at position i, continuing the labels' last step past either end."""
    if 0 <= i < len(arguments):
        return arguments[i]
    end, inner = (0, 1) if i < 0 else (len(arguments) - 1, len(arguments) - 2)
    return _continued(arguments, end, inner, i)


def _continued(arguments: list[Argument], end: int, inner: int, i: int) -> Argument:
    if not (0 <= end < len(arguments) and 0 <= inner < len(arguments)):
        return None
    last, before = arguments[end], arguments[inner]
    return None if last is None or before is None else last + (last - before) * abs(i - end)


def _guesses(block: list[int], arguments: list[Argument]) -> Iterator[dict[int, Argument]]:
    """What a block of bad rows may really be: shifted, reversed, or wrongly numbered."""
    first, last = block[0], block[-1]
    for shift in _SHIFTS:
        yield {i: _shifted(arguments, i + shift) for i in block}
    yield {i: arguments[first + last - i] for i in block}
    yield {i: _continued(arguments, last + 1, last + 2, i) for i in block}
    yield {i: _continued(arguments, first - 1, first - 2, i) for i in block}


def _fresh_numberings(
    block: list[int], strip: Strip, arguments: list[Argument], frame: _Frame
) -> Iterator[dict[int, Argument]]:
    """Invented labels keep their spacing, but may start anywhere and run either way."""
    first, second = (arguments[i] for i in (block[0], block[min(1, len(block) - 1)]))
    if len(block) < _LEAST_RENUMBERED or first is None or second is None or first == second:
        return
    spacing = second - first
    for i in (block[len(block) // 4], block[len(block) // 2]):
        solved = frame.solve(strip[i][0], for_row=True) if strip[i] else None
        if solved is None:
            continue
        anchor = first + round((solved - first) / spacing) * spacing
        for step in (spacing, -spacing):
            guess: dict[int, Argument] = {k: anchor + (k - i) * step for k in block}
            # Labels that are all right but for their sign show a slip in the formula instead.
            if step == spacing or guess[block[0]] != -first:
                yield guess


def _repairs(
    strip: Strip, arguments: list[Argument], frame: _Frame, least_bits: float
) -> list[Repair]:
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
    repairs, suspects = [], set(bad)
    for block in blocks:
        if sum(len(strip[i]) for i in block) < _LEAST_CELLS:
            continue
        runs = [
            run
            for guess in (
                *_guesses(block, arguments),
                *_fresh_numberings(block, strip, arguments, frame),
            )
            for run in _fitting_runs(strip, guess, frame.trial)
        ]
        for run in sorted(runs, key=len, reverse=True):
            mended = [i for i in run if i in suspects]
            moves = [(cell, run[i], cell.column_argument) for i in mended for cell in strip[i]]
            if len(moves) < _LEAST_CELLS or not frame.is_borne_out(moves):
                continue
            is_a_part = 2 * len(run) <= len(block)
            # Like columns drift alike, so a loose fit in all of them is still one chance a row.
            if is_a_part and len(mended) < _LEAST_LOOSE_ROWS and not frame.fits_closely(moves):
                continue
            needed = _BITS_FOR_A_PART if is_a_part else least_bits
            if least_bits and not frame.fits_closely(moves):
                needed = max(needed, _BITS_FOR_A_CELL_UNDER_A_DRIFT * len(moves))
            if frame.bits_saved(moves) >= needed:
                repairs.append({i: run[i] for i in run if mended[0] <= i <= mended[-1]})
                suspects -= set(run)
    return repairs


def _fitting_runs(strip: Strip, guess: dict[int, Argument], trial: Trial) -> Iterator[Repair]:
    """Stretches of rows that fit the guess. A long one may hold single rows with slips of their own."""

    def fits(i: int) -> bool:
        return guess[i] is not None and mostly(
            [trial.fits(c, guess[i], c.column_argument) for c in strip[i]]
        )

    rows = list(guess)
    if not any(map(fits, rows[:: max(1, len(rows) // _ROWS_SCOUTED)])):
        return
    good = {i for i in rows if fits(i)}
    good |= {i for i in rows if {i - 2, i - 1, i + 1} <= good or {i - 1, i + 1, i + 2} <= good}
    for fitting, run in groupby(rows, good.__contains__):
        if fitting:
            yield {i: argument for i in run if (argument := guess[i]) is not None}


def _move(
    witness: CellGrid, frame: _Frame, repair: Repair, cells: list[Cell], column: str | None
) -> None:
    for cell in cells:
        frame.place(cell, repair[cell.row_index], cell.column_argument)
    ends = sorted({min(repair), max(repair)})
    labels = witness.transcription.rows
    frame.findings.append(
        ShiftedRows(
            rows=[labels[i] for i in ends],
            arguments=[repair[i] for i in ends],
            column=column,
            is_every_row=len(repair) == len(labels),
            cells=cells,
        )
    )
