"""Faults of a table's frame. Each is one finding, and its cells are then audited where they belong."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from bassette.audit.findings.frame import LEAST_CELLS, Frame, is_evidence
from bassette.audit.findings.misfit import refuse_misfits
from bassette.audit.findings.misplaced_columns import mend_headings, mend_stretches
from bassette.audit.method.rounding import mostly
from bassette.audit.method.trial import Argument, Trial
from bassette.audit.records import as_float
from bassette.audit.result import Audit
from bassette.errors import quoted
from bassette.table.cells import Cell, Finding
from bassette.table.terms import FindingKind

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

Strip = list[list[Cell]]  # for each row, its numbers in the columns under study
Repair = dict[int, Fraction]  # row index -> the argument that its cells really belong to


def _plain(number: Fraction) -> str:
    return f"{as_float(number):.10g}"


def find_misplaced(audit: Audit, trial: Trial) -> None:
    """Mend the frame, and set aside the columns that the formula still doesn't fit."""
    mend_frame(audit, trial)
    refuse_misfits(audit, trial)


def mend_frame(audit: Audit, trial: Trial) -> None:
    # In a thin list each cell brings its own labels, so there is no frame to slip.
    if audit.is_sparse:
        return
    frame = Frame(audit.columns, trial)
    if len(frame.off) < LEAST_CELLS:
        return
    labelled = {cell: (cell.row_argument, cell.column_argument) for cell in audit.cells}
    mend_headings(audit, frame)
    _mend_headings_under_shifted_rows(audit, frame)
    _mend_rows(audit, frame, least_bits=0)
    mend_stretches(audit, frame)
    with frame.allowing_for_drift(audit.columns) as drifts:
        if drifts:
            _mend_rows(audit, frame, _BITS_UNDER_A_DRIFT)
    audit.labelled = {
        cell: own
        for cell, own in labelled.items()
        if own != (cell.row_argument, cell.column_argument)
    }


def _whole_row_repairs(audit: Audit, frame: Frame, least_bits: float) -> list[Repair]:
    if len(audit.transcription.columns) <= 1:
        return []
    arguments = [row[0].row_argument for row in audit.grid]
    whole_rows = [list(filter(is_evidence, row)) for row in audit.grid]
    return _repairs(whole_rows, arguments, frame, least_bits)


def _mend_headings_under_shifted_rows(audit: Audit, frame: Frame) -> None:
    """A wrong heading can't be solved for while the rows are out, and hides how many of them are.

    So the rows are moved on trial, and put back once the headings are known.
    """
    if not any(mostly([cell in frame.off for cell in column]) for column in audit.columns):
        return
    labelled: dict[Cell, Argument] = {}
    for repair in _whole_row_repairs(audit, frame, least_bits=0):
        for cell in (cell for i in repair for cell in audit.grid[i]):
            labelled.setdefault(cell, cell.row_argument)
            frame.place(cell, repair[cell.row_index], cell.column_argument)
    if labelled:
        mend_headings(audit, frame)
    for cell, argument in labelled.items():
        frame.place(cell, argument, cell.column_argument)


def _mend_rows(audit: Audit, frame: Frame, least_bits: float) -> None:
    """In all the columns together, and then in each. A move must save `least_bits`, or more."""
    for repair in _whole_row_repairs(audit, frame, least_bits):
        _move(audit, frame, repair, [cell for i in repair for cell in audit.grid[i]], "")
    for label, column in zip(audit.transcription.columns, audit.columns, strict=True):
        if frame.off.isdisjoint(column):
            continue
        strip = [[cell] if is_evidence(cell) else [] for cell in column]
        repairs = _repairs(strip, [cell.row_argument for cell in column], frame, least_bits)
        mended = {i for repair in repairs for i in repair}
        # In a column that fits nowhere else, a stretch that fits does so by chance.
        if mostly([cell in frame.off and i not in mended for i, cell in enumerate(column)]):
            continue
        for repair in repairs:
            _move(audit, frame, repair, [column[i] for i in repair], f" of column {quoted(label)}")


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
    block: list[int], strip: Strip, arguments: list[Argument], frame: Frame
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
    strip: Strip, arguments: list[Argument], frame: Frame, least_bits: float
) -> list[Repair]:
    bad = [
        i
        for i, cells in enumerate(strip)
        if arguments[i] is not None and mostly([cell in frame.off for cell in cells])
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
        if sum(len(strip[i]) for i in block) < LEAST_CELLS:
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
            if len(moves) < LEAST_CELLS or not frame.is_borne_out(moves):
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


def _move(audit: Audit, frame: Frame, repair: Repair, cells: list[Cell], where: str) -> None:
    for cell in cells:
        frame.place(cell, repair[cell.row_index], cell.column_argument)
    first, last = min(repair), max(repair)
    labels = audit.transcription.rows
    if first == last:
        text = f"Row {quoted(labels[first])}{where} holds the values for {_plain(repair[first])}"
    else:
        text = (
            f"Rows {quoted(labels[first])} to {quoted(labels[last])}{where} hold the values for "
            f"{_plain(repair[first])} to {_plain(repair[last])}"
        )
    advice = ": shifted or wrongly numbered, and audited as such."
    if len(repair) == len(labels) and not where:
        advice += " As that is every row, the formula may count from another start."
    audit.findings.append(Finding(FindingKind.SHIFTED_ROWS, text + advice, fault=True, cells=cells))
