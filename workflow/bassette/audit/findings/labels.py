"""Find the number that a label stands for, where it has several, as 7=12 does, or a wrong one."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from statistics import median

from bassette.audit.formulas.lookups import FormulaTable
from bassette.audit.method.trial import NEAR_STEPS, Argument, Trial
from bassette.errors import quoted
from bassette.table.cells import Cell, CellGrid
from bassette.table.findings import Finding, first_few
from bassette.table.headings import quoted_heading
from bassette.table.terms import FindingKind
from bassette.table.transcription import BETWEEN_LABELS

_SAMPLE = 12  # cells on which each number of a label is tried
_MUCH_NEARER = 10  # times
_LABELS_NAMED = 12
_EVEN_ROWS = 2  # on each side, that make a run
_EVEN_SHARE = 0.6  # of the steps between inner labels, of which each slip spoils two


@dataclass(frozen=True)
class LabelsChosen(Finding):
    numbers: list[tuple[str, Fraction]]  # each label, with the number that its cells fit

    kind = FindingKind.LABELS

    @property
    def text(self) -> str:
        labels = [label for label, _ in self.numbers]
        named = [f"{quoted_heading(label, labels)} as {number}" for label, number in self.numbers]
        listed = first_few(named, _LABELS_NAMED)
        return f"Labels with several numbers are read by the one that fits their cells: {listed}."


@dataclass(frozen=True)
class MisnumberedRow(Finding):
    label: str
    before: str
    after: str
    argument: Fraction  # that its neighbours imply
    outer: str = ""  # the labels beside it, if it is the last of several

    kind = FindingKind.SHIFTED_ROWS
    fault = True

    @property
    def labels(self) -> tuple[str, str, str]:
        return self.label, self.before, self.after

    @property
    def text(self) -> str:
        own, before, after = map(quoted, self.labels)
        return (
            f"Row {own} stands between {before} and {after}, so it is wrongly numbered, "
            f"and is audited as {self.outer}{float(self.argument):.10g}."
        )


def _best_number(misses: dict[Fraction, list[float]]) -> Fraction | None:
    """The one that the most cells fit, or in a table that scatters, one that is much the nearest."""
    support, number = max(
        (sum(miss < NEAR_STEPS for miss in found), x) for x, found in misses.items()
    )
    if support:
        return number
    (nearest, number), (next_nearest, _) = sorted(
        (median(found), x) for x, found in misses.items()
    )[:2]
    return number if _MUCH_NEARER * nearest < next_nearest < math.inf else None


def settle_labels(
    witness: CellGrid, trial: Trial, rows: list[list[Fraction]], columns: list[list[Fraction]]
) -> tuple[dict[Cell, str], list[Finding]]:
    """Of several numbers in a label, take the one that its cells fit.

    Returns the cells left in doubt, each with its label, and what was chosen.
    """
    table, chosen = witness.transcription, []
    doubtful: dict[Cell, str] = {}

    def misses(cells: list[Cell], by_row: bool, number: Fraction) -> list[float]:
        """For each cell that has a value there, its least miss over the other label's numbers."""
        found = []
        for cell in cells:
            others: list[Argument] = [
                *(columns[cell.column_index] if by_row else rows[cell.row_index])
            ]
            pairs = ((number, other) if by_row else (other, number) for other in others or [None])
            tried = (trial.miss(cell, trial.value_at(cell, *pair)) for pair in pairs)
            found.append(min((abs(miss) for miss in tried if miss is not None), default=math.inf))
        return found

    axes = (
        (False, columns, table.columns, witness.columns),
        (True, rows, table.rows, witness.grid),
    )
    for by_row, options, labels, lines in axes:
        for numbers, label, cells in zip(options, labels, lines, strict=True):
            if len(numbers) < 2:
                continue
            sample = cells[:: max(1, len(cells) // _SAMPLE)]
            by_number = {x: misses([c for c in sample if c.number], by_row, x) for x in numbers}
            if all(found == by_number[numbers[0]] for found in by_number.values()):
                continue  # the formula makes no use of this label
            number = _best_number(by_number)
            if number is None:
                doubtful |= dict.fromkeys(cells, label)
                continue
            chosen.append((label, number))
            for cell in cells:
                setattr(cell, "row_argument" if by_row else "column_argument", number)
    return doubtful, [LabelsChosen(chosen)] if chosen else []


def _implied(arguments: list[Fraction | None], i: int) -> Fraction | None:
    """What the rows on both sides say that this one is, if it lies outside them."""
    before, own, after = arguments[i - 1 : i + 2]
    assert before is not None and own is not None and after is not None
    if before >= own >= after or before == after:
        return None
    step = (after - before) / 2
    offsets = (offset for offset in range(-_EVEN_ROWS, _EVEN_ROWS + 1) if offset)
    if all(arguments[i + offset] == before + (offset + 1) * step for offset in offsets):
        return before + step
    return None


def _turning_points(arguments: list[Fraction | None]) -> list[int]:
    """Where the labels change direction. Whole numbers are compared as such, which is far quicker."""
    keys = [x.numerator if x is not None and x.denominator == 1 else x for x in arguments]
    return [
        i
        for i in range(_EVEN_ROWS, len(keys) - _EVEN_ROWS)
        if (before := keys[i - 1]) is not None
        and (own := keys[i]) is not None
        and (after := keys[i + 1]) is not None
        and not (before < own < after or before > own > after)
    ]


def mend_row_labels(
    witness: CellGrid, fits_its_label: Callable[[list[Cell]], bool] = lambda cells: False
) -> list[Finding]:
    """A label that breaks an even run of labels is itself a slip, and its cells are not to blame.

    `fits_its_label` says whether a row's cells show its odd label to be right.
    """
    findings: list[Finding] = []
    rows = [row for row in witness.grid if row]
    arguments, labels = [row[0].row_argument for row in rows], witness.transcription.rows
    unsure = {i for i, _ in witness.transcription.unsure}
    for i in _turning_points(arguments):
        implied = _implied(arguments, i)
        if implied is None or implied in arguments or rows[i][0].row_index in unsure:
            continue
        if fits_its_label(rows[i]):
            continue
        for cell in rows[i]:
            cell.row_argument = implied
        before, own, after = (labels[row[0].row_index] for row in rows[i - 1 : i + 2])
        findings.append(MisnumberedRow(own, before, after, implied, cells=rows[i]))
    return findings


def mend_inner_labels(witness: CellGrid, formulas: FormulaTable, trial: Trial) -> list[Finding]:
    """Likewise the last of several labels, as grains beside carats, if the cells fit its run."""
    parts, labels = witness.transcription.label_parts, witness.transcription.rows
    if not parts:
        return []
    k = len(parts[0]) - 1
    inner = [max(formulas.further_label(i, k), default=None) for i in range(len(parts))]
    steps = {  # to each row from the one above
        i: b - a
        for i, (a, b) in enumerate(pairwise(inner), 1)
        if a is not None and b is not None and parts[i - 1][:k] == parts[i][:k]
    }
    step, count = max(Counter(steps.values()).items(), key=lambda one: one[1], default=(0, 0))
    if not step or count < _EVEN_SHARE * len(steps):
        return []

    def fits(row: list[Cell]) -> bool:
        return trial.afresh().fit_their_labels(row)

    findings: list[Finding] = []
    unsure = {i for i, _ in witness.transcription.unsure}
    for i in range(1, len(parts) - 1):
        own, row = inner[i], witness.grid[i]
        gaps = [side * (step - steps[at]) for at, side in ((i, 1), (i + 1, -1)) if at in steps]
        if own is None or not gaps or not all(gaps) or i in unsure or fits(row):
            continue
        for gap in gaps:
            formulas.mended_labels[i, k] = own + gap
            if fits(row):
                outer = "".join(part + BETWEEN_LABELS for part in parts[i][:k] if part)
                before, label, after = labels[i - 1 : i + 2]
                findings.append(MisnumberedRow(label, before, after, own + gap, outer, cells=row))
                break
            del formulas.mended_labels[i, k]
    return findings
