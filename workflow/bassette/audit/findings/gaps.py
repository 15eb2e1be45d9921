"""Cells of which the formula has nothing to say: blanks that are meant, means, and unlabelled rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, takewhile

from bassette.audit.formulas.lookups import FormulaTable
from bassette.audit.reading.line_kinds import is_summary
from bassette.errors import quoted
from bassette.table.cells import Cell, CellGrid, Uncomputable
from bassette.table.findings import Finding, first_few
from bassette.table.headings import quoted_headings
from bassette.table.terms import Diagnosis, FindingKind, Status

_NAMED = 8
_LONGEST_LOSS = 2  # blanks at a column's end; a longer run is meant
_MOST_LOST = 0.2  # of a column that is made from others
_WORDS = re.compile(r"\D*[^\W\d]{3}\D*")


@dataclass(frozen=True)
class MeantBlanks(Finding):
    headings: list[str]

    kind = FindingKind.UNCHECKED

    @property
    def text(self) -> str:
        return (
            f"Under {first_few([*quoted_headings(self.headings)], _NAMED)}, blanks where the formula "
            f"has a value are taken as meant ({len(self.cells)}): they lie before a column's "
            "entries begin, after they end, in a regular pattern, in a column that is worked only here "
            "and there, or in a row of totals, of means or with no label."
        )


@dataclass(frozen=True)
class UnlabelledRow(Finding):
    label: str
    where: str

    kind = FindingKind.UNCHECKED
    fault = True

    @property
    def text(self) -> str:
        lack = f"no number in its label, {quoted(self.label)}" if self.label else "no label"
        return f"The row at {self.where} has {lack}, so it is left unchecked."


def allow_for_gaps(witness: CellGrid, formulas: FormulaTable) -> list[Finding]:
    """Withdraws the accusations that the table's shape answers."""
    table, columns = witness.transcription, witness.columns
    summaries = {i for i, label in enumerate(table.rows) if is_summary(label)}
    bodies = (
        [[c for c in column if c.row_index not in summaries] for column in columns]
        if summaries
        else columns
    )
    worked_rows = [
        [*filter(formulas.is_by_row, witness.grid[i])]
        for i in formulas.by_row
        if i not in summaries
    ]
    outside = _beyond_the_ends(bodies, witness.grid, formulas)
    outside += _beyond_the_ends(worked_rows, columns, formulas, are_rows=True)
    for cell in (cell for cell in outside if cell.status == Status.ILLEGIBLE):
        cell.status, cell.diagnosis, cell.expected = Status.UNCHECKED, Diagnosis.NONE, None
        cell.note = "a word outside its column's entries"
    meant = [cell for cell in outside if cell.status == Status.MISSING]
    meant += [cell for line in (*bodies, *worked_rows) for cell in _in_a_pattern(line)]
    meant += [cell for line in bodies for cell in _worked_where_wanted(line, formulas)]
    bare = (row for row, label in zip(witness.grid, table.rows, strict=True) if not label)
    meant += [cell for row in bare for cell in row if cell.status == Status.MISSING]
    for cell in (cell for i in summaries for cell in witness.grid[i]):
        if cell.status == Status.MISSING:
            meant.append(cell)
        elif cell.status == Status.ERROR and _sums_up(cell, columns[cell.column_index], summaries):
            cell.status, cell.diagnosis, cell.expected = Status.UNCHECKED, Diagnosis.NONE, None
            cell.note = "it is the sum or the mean of the entries above, and not the formula's"
    meant = [*dict.fromkeys(meant)]
    for cell in meant:
        cell.status, cell.note, cell.expected = Status.BLANK, "outside its column's entries", None
    headings = [table.columns[j] for j in sorted({cell.column_index for cell in meant})]
    findings: list[Finding] = [MeantBlanks(headings, cells=meant)] if meant else []
    return findings + _unlabelled(witness, summaries)


def _beyond_the_ends(
    lines: Sequence[list[Cell]],
    across: Sequence[list[Cell]],
    formulas: FormulaTable,
    are_rows: bool = False,
) -> list[Cell]:
    """What is meant to lie outside the entries of these columns or rows."""

    def working(cell: Cell) -> str | None:
        model = formulas.model_of(cell)
        return model.description if model else None

    def is_spared(cell: Cell) -> bool:
        """Whether there is a reason for an end to be left unworked.

        None will do if the same formula is worked beside it, or if the last line holds nothing.
        """
        position = cell.column_index if are_rows else cell.row_index
        beside = {working(other) for other in across[position] if other.number}
        if working(cell) in beside or (position > 0 and not beside):
            return False
        is_derived = bool(getattr(formulas.model_of(cell), "lookups", None))
        is_beside_observations = None in beside
        has_run_out = cell.value is not None and cell.value.number <= 0
        return is_derived or is_beside_observations or has_run_out

    outside = []
    for ends in (lines, [line[::-1] for line in lines]):
        runs = [*filter(None, map(_opening_blanks, ends))]
        lengths = set(map(len, runs))
        # A long run is meant, and so is a stair, as in a triangle.
        is_shape = len(lengths) > 1 or max(lengths, default=0) > _LONGEST_LOSS
        outside += [cell for run in runs for cell in run if is_shape or is_spared(cell)]
        for j, line in enumerate(ends):
            beside = [*ends[max(0, j - 1) : j], *ends[j + 1 : j + 2]]
            if len(_opening_blanks(line)) == 1 and any(_differences(line, one) for one in beside):
                outside += [cell for cell in line[:1] if cell.status == Status.MISSING]
    return outside


def _differences(line: Sequence[Cell], other: Sequence[Cell]) -> bool:
    """Whether the line holds the other's differences, which are one fewer than its entries."""
    agree = [
        abs(abs(cell.number.value) - abs(b.number.value - a.number.value)) <= cell.precision.unit
        for cell, (a, b) in zip(line[1:], pairwise(other), strict=False)
        if cell.number and cell.precision and a.number and b.number
    ]
    return len(agree) > _LONGEST_LOSS and agree.count(False) <= _MOST_LOST * len(agree)


def _opening_blanks(line: Sequence[Cell]) -> list[Cell]:
    """With any words among them. A word next to an entry may be a garbled one."""

    def is_word(cell: Cell) -> bool:
        return cell.status == Status.ILLEGIBLE and bool(_WORDS.fullmatch(cell.printed))

    run = [*takewhile(lambda c: c.status in (Status.MISSING, Status.BLANK) or is_word(c), line)]
    if len(run) == len(line):  # one with no entry at all was lost
        return []
    while run and is_word(run[-1]):
        run.pop()
    return [cell for cell in run if cell.status != Status.BLANK]


def _in_a_pattern(column: Sequence[Cell]) -> list[Cell]:
    """The blanks of a column that is worked every so many rows, or printed only when it changes."""
    blanks = [cell for cell in column if cell.number is None and cell.status == Status.MISSING]
    if len(blanks) <= _LONGEST_LOSS:
        return []
    spacings = [b - a for a, b in pairwise(i for i, cell in enumerate(column) if cell.number)]
    is_regular = len(spacings) > _LONGEST_LOSS and min(spacings) == max(spacings) > 1
    repeats = sum(
        b.status == Status.MISSING and a.expected == b.expected for a, b in pairwise(column)
    )
    return blanks if is_regular or repeats == len(blanks) else []


def _worked_where_wanted(column: Sequence[Cell], formulas: FormulaTable) -> list[Cell]:
    """The blanks of a column that is made from others, if they are too many to have been lost."""
    derived = [cell for cell in column if getattr(formulas.model_of(cell), "lookups", None)]
    blanks = [cell for cell in derived if cell.number is None and cell.status == Status.MISSING]
    worked = sum(cell.comparable for cell in derived)
    is_meant = worked and len(blanks) > max(_LONGEST_LOSS, _MOST_LOST * (worked + len(blanks)))
    return blanks if is_meant else []


def _sums_up(cell: Cell, column: Sequence[Cell], summaries: set[int]) -> bool:
    """Whether it is the sum or the mean of all the entries above, or of their last section."""
    if cell.number is None or cell.precision is None:
        return False
    last = max((i for i in summaries if i < cell.row_index), default=-1)
    for start in {-1, last}:
        above = (c for c in column if start < c.row_index < cell.row_index)
        terms = [c.number.value for c in above if c.number and c.row_index not in summaries]
        total = sum(terms, Fraction(0))
        results = (total, total / len(terms)) if terms else ()
        if any(abs(result - cell.number.value) < cell.precision.unit for result in results):
            return True
    return False


def _unlabelled(witness: CellGrid, summaries: set[int]) -> list[Finding]:
    table, findings = witness.transcription, list[Finding]()
    bare = [i for i, row in enumerate(witness.grid) if row and row[0].row_argument is None]
    if 2 * len(bare) >= len(table.rows):
        return []  # the rows are named by words
    for i in sorted(set(bare) - summaries):
        skipped = (c for c in witness.grid[i] if c.number and type(c.obstacle) is Uncomputable)
        if cells := [cell for cell in skipped if (i, cell.column_index) not in table.unsure]:
            where = table.place(i, cells[0].column_index) or f"position {i + 1}"
            findings.append(UnlabelledRow(table.rows[i], str(where), cells=cells))
    return findings
