"""Choose among a column's rival notations, by the bits that the formula saves in each."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from bassette.audit.formulas.model import Model
from bassette.audit.method.rounding import spread
from bassette.audit.method.savings import MARGIN, ColumnFit
from bassette.audit.notation.entries import (
    column_texts,
    notation_of,
    read_entry,
    restored_texts,
    with_places,
)
from bassette.audit.notation.precision import assign_precision, own_precision
from bassette.audit.notation.rivals import rivals_of
from bassette.table.cells import Cell, CellGrid, Uncomputable, Value
from bassette.table.findings import Finding, first_few
from bassette.table.headings import quoted_headings
from bassette.table.notation.declared import Notation
from bassette.table.notation.plain import Number, Style, precision_of
from bassette.table.terms import FindingKind
from bassette.table.transcription import Transcription

TrueValue = Callable[[Cell], Fraction | None]

_SAMPLE, _FIRST_LOOK = 24, 5  # cells of a column; the second are enough to drop a hopeless rival
_FINE_GRID = 10**12
_HEADINGS_NAMED = 6
_LEAST_HANDY, _HANDY_SHARE, _COARSEST_FRACTION = 3, 1 / 3, 4
_LARGEST_LOGARITHM = 20  # nothing else has 10 added


def value_by(model: Model) -> TrueValue:
    """A cell's true value at its arguments, or None where the model has none."""

    def true_value(cell: Cell) -> Fraction | None:
        try:
            value = model.value(cell.row_argument, cell.column_argument, _FINE_GRID)
        except Uncomputable:
            return None
        return value.number if value else None

    return true_value


def _compared(cell: Cell, number: Number | None, true: Fraction) -> Cell:
    step = own_precision(number).unit if number else None
    if number and number.style == Style.FRACTION and cell.precision and cell.precision.is_exact:
        step = cell.precision.unit
    return Cell(
        cell.row_index, cell.column_index, cell.printed, number, value=Value(true), step=step
    )


def _best_rival(
    table: Transcription,
    texts: list[dict[int, str]],
    cells: Sequence[Cell],
    true_value: TrueValue,
    paid_for: Sequence[Notation],
) -> Notation | None:
    """A rival pays for its rank, its column and the margin, unless its like is `paid_for`."""
    j = cells[0].column_index
    present = notation_of(table, j)
    if table.is_settled or (present and present.stated):
        return None
    sample = spread(
        [c for c in cells if c.printed and (c.row_index, j) not in table.unsure], _SAMPLE
    )
    known = [(cell, true) for cell in sample if (true := true_value(cell)) is not None]
    as_it_is = ColumnFit(
        [_compared(c, c.number, present.shown(true) if present else true) for c, true in known]
    )
    missed = [pair for pair, c in zip(known, as_it_is.cells, strict=True) if c not in as_it_is.near]
    if not missed:
        return None
    restored: dict[object, dict[int, str]] = {}

    def fit_of(rival: Notation, some: Sequence[tuple[Cell, Fraction]]) -> ColumnFit:
        # Rivals that differ only in their point or their unit leave out the same things.
        kind: tuple[object, ...] = rival.abridged, rival.radices, rival.first, rival.count
        kind += rival.short_lacks, rival.sign_carried
        if kind not in restored:
            restored[kind] = restored_texts(table, texts, {j: rival})[j]
        numbers = (read_entry(restored[kind][c.row_index], rival, table.decimal) for c, _ in some)
        pairs = zip(some, numbers, strict=True)
        return ColumnFit([_compared(c, number, rival.shown(true)) for (c, true), number in pairs])

    best, most = None, as_it_is.saved()
    for rank, rival in enumerate(rivals_of(present, [cell.printed for cell in sample]), 1):
        if rival.alters_values and all(rival.shown(x) == x for _, x in known):
            continue  # it would claim what the column doesn't show
        if rival.added and any(abs(x) > _LARGEST_LOGARITHM for _, x in known):
            continue
        if not fit_of(rival, missed[:: math.ceil(len(missed) / _FIRST_LOOK)]).explained:
            continue
        # Differences have the places of the mantissas beside them.
        is_paid = any(rival.title in other.title for other in paid_for)
        fit, price = fit_of(rival, known), 0.0 if is_paid else MARGIN + math.log2(rank * len(texts))
        # One cell that reads better in another notation is a slip, such as a lost point.
        gains = len(fit.explained) - len(as_it_is.explained), len(fit.near) - len(as_it_is.near)
        explains_more = max(gains) > (not is_paid)
        # A slow column that scatters saves nothing, so a tie goes to the first that explains it.
        saved = fit.saved() - price
        if fit.fits and explains_more and (saved > most or (saved == most and not best)):
            best, most = rival, saved
    return best


def _allow_handy_fractions(column: list[Cell], true_value: TrueValue) -> None:
    """Where many are only near their values, as 9⅖ is to 3π, each is rounded to its own parts."""
    parts = {c: c.number.value.denominator for c in column if c.number}
    parts = {cell: n if n > 2 else _COARSEST_FRACTION for cell, n in parts.items()}
    sample = spread([*parts], _SAMPLE)
    # A value in parts that the column prints elsewhere had no need to be rounded.
    in_use = {1} | {cell.number.value.denominator for cell in column if cell.number}
    misses = (
        (c.number.value - true) * parts[c]
        for c in sample
        if c.number and (true := true_value(c)) and true.denominator not in in_use
    )
    if sum(0 < abs(miss) < 1 for miss in misses) >= max(_LEAST_HANDY, _HANDY_SHARE * len(sample)):
        for cell, many in parts.items():
            cell.precision = precision_of(Style.FRACTION, many)


@dataclass(frozen=True)
class NotationAdopted(Finding):
    title: str
    headings: list[str]

    kind = FindingKind.NOTATION

    @property
    def text(self) -> str:
        named = first_few([*quoted_headings(self.headings)], _HEADINGS_NAMED)
        return (
            f"Under {named}, entries fit the formula only when read as {self.title}. "
            "They are read so; --notation overrules that."
        )


def adopt_fitting_readings(
    witness: CellGrid, true_values: Sequence[TrueValue | None]
) -> list[Finding]:
    """Read each column afresh whose cells fit the formula only in a rival notation, and say so.

    `true_values` has one for each column, or None where no formula applies. Afterwards
    `witness.transcription.notations` has each column's notation, for `as_printed`.
    """
    table = witness.transcription
    texts, columns = column_texts(table), witness.columns
    notations = [notation_of(table, j) for j in range(len(columns))]
    adopted: dict[str, list[str]] = {}
    paid_for: list[Notation] = []
    for j, (cells, true_value) in enumerate(zip(columns, true_values, strict=True)):
        if (given := notations[j]) and given.modulo:
            notations[j] = with_places(given, restored_texts(table, texts, {j: given})[j])
        if not cells or not true_value:
            continue
        if rival := _best_rival(table, texts, cells, true_value, paid_for):
            paid_for.append(rival)
            restored = restored_texts(table, texts, {j: rival})[j]
            notations[j] = rival = with_places(rival, restored)
            for cell in cells:
                cell.number = read_entry(restored.get(cell.row_index, ""), rival, table.decimal)
            adopted.setdefault(rival.title, []).append(table.columns[j])
    if adopted or any(notations):
        witness.transcription = replace(table, notations=notations)
    if adopted:
        assign_precision(columns)
    for cells, true_value in zip(columns, true_values, strict=True):
        if true_value and cells and cells[0].precision and cells[0].precision.is_exact:
            _allow_handy_fractions(cells, true_value)
    return [NotationAdopted(title, headings) for title, headings in adopted.items()]
