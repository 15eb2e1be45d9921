"""Readings of a column that only the formula can tell apart, such as 68124 for 2.68124."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil

from bassette.audit.formulas.model import Model
from bassette.audit.notation.entries import (
    column_texts,
    notation_of,
    read_entry,
    restored_texts,
    with_places,
)
from bassette.audit.notation.precision import assign_precision, own_precision
from bassette.errors import quoted
from bassette.table.cells import Cell, CellGrid, Uncomputable, Value
from bassette.table.findings import Finding, first_few
from bassette.table.notation.declared import Notation, built_in
from bassette.table.notation.plain import Number
from bassette.table.terms import FindingKind
from bassette.table.transcription import Transcription

TrueValue = Callable[[Cell], Fraction | None]

_SAMPLE = 12  # cells of a column
_LEAST_FITTING, _FITTING_SHARE = 3, Fraction(3, 5)  # for a rival to be adopted
_HOPELESS_SHARE = Fraction(1, 2)  # if no more than this fits, rivals are tried
_NEAR_UNITS = 3
_LEAST_UNITS = 10  # a smaller number fits by chance
_EXTRA_PLACES = 3  # zeros after the point that may have been left out with it
_FINE_GRID = 10**12
_HEADINGS_NAMED = 6
_BY_THE_FORMULA = ("lsd", "livres", "sexagesimal", "signs", "days", "base60")


@dataclass(frozen=True)
class AsPrinted:
    """A model whose values are those that a notation prints, such as their mantissas."""

    model: Model
    notation: Notation

    @property
    def description(self) -> str:
        return self.model.description

    @property
    def parameters(self) -> Mapping[str, Fraction | None]:
        return self.model.parameters

    def value(self, row: Fraction | None, col: Fraction | None, grid: int) -> Value | None:
        true = self.model.value(row, col, grid)
        return true and Value(self.notation.shown(true.number), true.exact)

    def with_parameter(self, name: str, value: Fraction) -> "AsPrinted":
        return AsPrinted(self.model.with_parameter(name, value), self.notation)


def as_printed(model: Model, notation: Notation | None) -> Model:
    """The model itself, unless the notation adds to the true value or drops part of it."""
    if notation and (notation.added or notation.modulo) and not isinstance(model, AsPrinted):
        return AsPrinted(model, notation)
    return model


def _rivals(present: Notation | None, sample: Sequence[str]) -> Iterator[Notation]:
    """Other notations that the column could be in, likeliest first. None if the user stated one."""
    if not sample or (present and (present.stated or present.between)):
        return
    known = built_in()
    if present and present.radices:
        yield from _in_other_units(replace(present, modulo=None))
        for other in (known[name] for name in _BY_THE_FORMULA if name != present.name):
            yield replace(other, count=present.count)
        return
    base = present or known["fives"]
    yield from _in_digits(base, sample)
    lengths = {sum(map(str.isdecimal, text)) for text in sample}
    if not base.abridged and len(lengths) > 1:
        yield known["abridged"]
        yield from _in_digits(known["abridged"], sample)
    if any(not text.isdecimal() for text in sample):
        yield from (known[name] for name in _BY_THE_FORMULA)
        yield replace(known["lsd"], first=1, unit=1, title="shillings and pence")


def _in_other_units(notation: Notation) -> Iterator[Notation]:
    for part, name in enumerate(notation.names):
        if part != notation.unit:
            yield replace(notation, unit=part, title=f"{notation.title}, counted in {name}")
    # Small numbers, such as differences, may leave out a first part that is always zero.
    later = notation.first + 1
    if notation.count and later + notation.count <= len(notation.sizes):
        for name in notation.names[later : later + 1]:
            yield replace(notation, first=later, title=f"{notation.title}, beginning with {name}")


def _in_digits(base: Notation, sample: Sequence[str]) -> Iterator[Notation]:
    lengths = sorted(sum(map(str.isdecimal, text)) for text in sample)
    placings: list[int | None] = [None]
    if not any(point in text for text in sample for point in ".,·"):
        placings += range(1, lengths[-1] + _EXTRA_PLACES + 1)
    for places in placings:
        shape = base.title if base.abridged else "decimals"
        if places:
            shape += f" of {places} places, with the point left out"
            yield replace(base, places=places, title=shape)
        placed = replace(base, places=places)
        yield replace(placed, modulo=1, title=f"{shape} (the mantissa alone)")
        yield replace(placed, added=10, title=f"{shape} (10 added)")
        yield replace(placed, modulo=10, title=f"{shape} (10 added where negative)")


def _fits(number: Number | None, true: Fraction) -> bool:
    if number is None:
        return False
    unit = own_precision(number).unit
    return abs(number.value - true) <= _NEAR_UNITS * unit


def _is_telling(number: Number | None) -> bool:
    return bool(number and abs(number.value) >= _LEAST_UNITS * own_precision(number).unit)


def value_by(model: Model) -> TrueValue:
    """A cell's true value at its arguments, or None where the model has none."""

    def true_value(cell: Cell) -> Fraction | None:
        try:
            value = model.value(cell.row_argument, cell.column_argument, _FINE_GRID)
        except Uncomputable:
            return None
        return value.number if value else None

    return true_value


def _best_rival(
    table: Transcription,
    texts: list[dict[int, str]],
    cells: Sequence[Cell],
    true_value: TrueValue,
) -> Notation | None:
    j = cells[0].column_index
    present = notation_of(table, j)
    filled = [c for c in cells if c.printed and (c.row_index, j) not in table.unsure]
    if present and present.stated:
        return None
    sample = filled[:: max(1, len(filled) // _SAMPLE)]
    known = [(cell, true) for cell in sample if (true := true_value(cell)) is not None]
    fitting = sum(_fits(cell.number, true) and _is_telling(cell.number) for cell, true in known)
    if len(known) < _LEAST_FITTING or fitting > _HOPELESS_SHARE * len(known):
        return None
    best, needed = None, max(_LEAST_FITTING, ceil(_FITTING_SHARE * len(known)), fitting + 1)
    restored = {}
    for rival in _rivals(present, [cell.printed for cell in sample]):
        # Rivals that differ only in their point or their unit leave out the same things.
        kind = rival.abridged, rival.radices, rival.first, rival.count
        if kind not in restored:
            restored[kind] = restored_texts(table, texts, {j: rival})[j]
        score = 0
        for tried, (cell, true) in enumerate(known):
            if score + len(known) - tried < needed:  # it can no longer win
                break
            number = read_entry(restored[kind][cell.row_index], rival, table.decimal)
            score += _is_telling(number) and _fits(number, rival.shown(true))
        if score >= needed:
            best, needed = rival, score + 1
    return best


@dataclass(frozen=True)
class NotationAdopted(Finding):
    title: str
    headings: list[str]

    kind = FindingKind.NOTATION

    @property
    def text(self) -> str:
        named = first_few([*map(quoted, self.headings)], _HEADINGS_NAMED)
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
    for j, (cells, true_value) in enumerate(zip(columns, true_values, strict=True)):
        if (given := notations[j]) and given.modulo:
            notations[j] = with_places(given, restored_texts(table, texts, {j: given})[j])
        if not cells or not true_value:
            continue
        if rival := _best_rival(table, texts, cells, true_value):
            restored = restored_texts(table, texts, {j: rival})[j]
            notations[j] = rival = with_places(rival, restored)
            for cell in cells:
                cell.number = read_entry(restored.get(cell.row_index, ""), rival, table.decimal)
            adopted.setdefault(rival.title, []).append(table.columns[j])
    if adopted or any(notations):
        witness.transcription = replace(table, notations=notations)
    if adopted:
        assign_precision(columns)
    return [NotationAdopted(title, headings) for title, headings in adopted.items()]
