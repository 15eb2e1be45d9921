"""Readings of a column that only the formula can tell apart, such as 68124 for 2.68124."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from bassette.audit.formulas.model import Model
from bassette.audit.notation.signs import have_rings
from bassette.table.cells import Value
from bassette.table.notation.column import sign_of
from bassette.table.notation.declared import ENDS, Notation, built_in
from bassette.table.notation.numbers import ONE_OVER
from bassette.table.notation.parts import measures_for

_EXTRA_PLACES = 3  # zeros after the point that may have been left out with it
_BY_THE_FORMULA = ("lsd", "livres", "sexagesimal", "signs", "days", "base60")
_CYCLES = (360, 24, 12)  # of a circle, a day and a clock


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
        true = self.model.value(row, col, grid * self.notation.times)
        return true and Value(self.notation.shown(true.number), true.exact)

    def with_parameter(self, name: str, value: Fraction) -> "AsPrinted":
        return AsPrinted(self.model.with_parameter(name, value), self.notation)


def as_printed(model: Model, notation: Notation | None) -> Model:
    """The model itself, unless the notation adds to the true value or drops part of it."""
    if notation and notation.alters_values and not isinstance(model, AsPrinted):
        return AsPrinted(model, notation)
    return model


def rivals_of(present: Notation | None, sample: Sequence[str]) -> Iterator[Notation]:
    """Other notations that the column could be in, likeliest first. None if the user stated one."""
    if not sample or (present and (present.stated or present.between)):
        return
    known = built_in()
    if have_rings(sample):
        yield known["ring-point"]
    yield from _with_signs_understood(present or known["decimal"], sample)
    if present and present.radices:
        yield from _in_other_units(replace(present, modulo=None))
        yield from _in_cycles(present)
        yield from _in_parts(sample, present)
        return
    if any(text.endswith("%") for text in sample):
        yield known["percent"]
    if any(map(ONE_OVER.fullmatch, sample)):
        yield known["one-over"]
    base = present or known["fives"]
    # These read a lone comma as a point, which is for the table's decimal mark to settle.
    if any("." in text and "," in text for text in sample):
        yield known["fives"]
    yield known["bar" if any(map(sign_of, sample)) else "no-bar"]
    yield from _in_digits(base, sample)
    lengths = {sum(map(str.isdecimal, text)) for text in sample}
    if not base.abridged and len(lengths) > 1 and any("," not in text for text in sample):
        yield known["abridged"]
        yield from _in_digits(known["abridged"], sample)
    if any(not text.isdecimal() for text in sample):
        yield from _in_parts(sample, base)


def _in_parts(sample: Sequence[str], present: Notation) -> Iterator[Notation]:
    known, lacks = built_in(), present.short_lacks
    for name in (name for name in _BY_THE_FORMULA if name != present.name):
        yield replace(known[name], count=present.count, short_lacks=lacks)
    yield replace(known["signs"], count=present.count, short_lacks=lacks, modulo=_CYCLES[0])
    yield from measures_for(sample, lacks)


def _in_cycles(notation: Notation) -> Iterator[Notation]:
    for cycle in _CYCLES if notation.carried else ():
        yield replace(notation, modulo=cycle, title=f"{notation.title}, modulo {cycle}")
    if notation.carried:
        yield replace(notation, modulo=_CYCLES[-1], least=1, title="hours of the clock")


def _with_signs_understood(notation: Notation, sample: Sequence[str]) -> Iterator[Notation]:
    """Where a sign is printed twice running, one that is missing is a slip."""
    signs = [*map(sign_of, sample)]
    if not any(above and above == below for above, below in pairwise(signs)):
        title = f"{notation.title}, with the sign printed only when it changes"
        yield replace(notation, sign_carried=True, title=title)
    if not any(signs):
        yield replace(notation, unsigned=True, title=f"{notation.title}, without their signs")


def _in_other_units(notation: Notation) -> Iterator[Notation]:
    for part, name in enumerate(notation.names):
        if part != notation.unit:
            yield replace(notation, unit=part, title=f"{notation.title}, counted in {name}")
    for end in ENDS:
        if notation.short_lacks not in (None, end):
            title = f"{notation.title}, the short entries lacking their {end} parts"
            yield replace(notation, short_lacks=end, title=title)
    # Small numbers, such as differences, may leave out a first part that is always zero.
    later = notation.first + 1
    if notation.count and later + notation.count <= len(notation.sizes):
        for name in notation.names[later : later + 1]:
            yield replace(notation, first=later, title=f"{notation.title}, beginning with {name}")


def _in_digits(base: Notation, sample: Sequence[str]) -> Iterator[Notation]:
    lengths = sorted(sum(map(str.isdecimal, text)) for text in sample)
    placings: list[int | None] = [None]
    # A printer may set the point in the first entry alone.
    if not any(point in text for text in sample[1:] for point in ".,·"):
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
