"""Columns that hold the values of another heading: swapped, or wrongly named."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby, pairwise

from bassette.audit.findings.frame import LEAST_CELLS, Frame, Move, is_evidence
from bassette.audit.method.rounding import mostly, spread
from bassette.audit.result import Audit
from bassette.errors import quoted
from bassette.support.expressions import write_number
from bassette.table.cells import Cell, Finding
from bassette.table.terms import FindingKind

_COLUMN_REACH = 20
_SAMPLE, _SCOUTS, _ROWS_CONFIRMING = 12, 3, 60
_FITTING_SHARE = Fraction(2, 3)  # of a column's sample, that must fit another heading
_FAR_NEARER, _FAR_NEARER_SHARE = 20, Fraction(3, 4)  # times, and of the sample
# A heading is a round number: a whole one, or one in these parts.
_ROUND_PARTS = (1, 2, 4, 3, 8, 10)
_LABELS_NAMED = 8


def _solved_headings(frame: Frame, cells: list[Cell]) -> Iterator[Fraction]:
    """Round numbers near those at which some of the cells would be right."""
    for cell in spread(cells, _SCOUTS):
        heading = frame.solve(cell, for_row=False)
        if heading is None:
            continue
        yield from (Fraction(round(heading * parts), parts) for parts in _ROUND_PARTS)


def _is_far_nearer(frame: Frame, move: Move) -> bool:
    cell = move[0]
    before, after = frame.trial.miss(cell, cell.value), frame.miss_at(*move)
    return before is not None and after is not None and abs(before) > _FAR_NEARER * (abs(after) + 1)


def _is_decisive(frame: Frame, moves: list[Move]) -> bool:
    return frame.fits_closely(moves) or mostly([_is_far_nearer(frame, move) for move in moves])


def _true_heading(frame: Frame, cells: list[Cell], others: list[Fraction]) -> Fraction | None:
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


def mend_headings(audit: Audit, frame: Frame) -> None:
    columns, labels, trial = audit.columns, audit.transcription.columns, frame.trial
    arguments = [column[0].column_argument for column in columns]
    found: dict[int, Fraction] = {}
    moved: list[Cell] = []
    for j, column in enumerate(columns):
        cells = list(filter(is_evidence, column))
        if len(cells) < LEAST_CELLS or not mostly([cell in frame.off for cell in cells]):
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
    # They are swapped only if each heading's values stand somewhere.
    if set(found.values()) == {arguments[j] for j in found}:
        kind, what = FindingKind.SWAPPED_COLUMNS, "swapped"
        sources = [quoted(labels[arguments.index(heading)]) for heading in found.values()]
    else:
        kind, what = FindingKind.MISNAMED_COLUMNS, "wrongly headed"
        sources = list(map(write_number, found.values()))
    moves = [
        f"under {quoted(labels[j])} stand the values for {source}"
        for j, source in zip(found, sources, strict=True)
    ]
    text = f"Columns are {what}: {'; '.join(moves[:_LABELS_NAMED])}. They are audited as what they hold."
    if kind == FindingKind.MISNAMED_COLUMNS and len(found) == len(columns):
        text += " As that is every column, the formula may take the headings in another unit."
    audit.findings.append(Finding(kind, text, fault=True, cells=moved))


def mend_stretches(audit: Audit, frame: Frame) -> None:
    """Two adjacent columns that change places for some rows, as on one page of several."""
    labels, rows = audit.transcription.columns, audit.transcription.rows

    def exchanged(pair: tuple[Cell, Cell]) -> bool:
        return all(
            cell in frame.off and frame.trial.fits(cell, cell.row_argument, other.column_argument)
            for cell, other in (pair, pair[::-1])
        )

    for j, (left, right) in enumerate(pairwise(audit.columns)):
        for swapped, run in groupby(zip(left, right, strict=True), exchanged):
            pairs = list(run)
            if not swapped or len(pairs) < LEAST_CELLS:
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
            top, bottom = (quoted(rows[pairs[end][0].row_index]) for end in (0, -1))
            text = (
                f"Columns {quoted(labels[j])} and {quoted(labels[j + 1])} are swapped in rows "
                f"{top} to {bottom}. They are audited as what they hold."
            )
            moved = [cell for pair in pairs for cell in pair]
            audit.findings.append(
                Finding(FindingKind.SWAPPED_COLUMNS, text, fault=True, cells=moved)
            )
