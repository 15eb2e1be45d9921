"""A method or a tolerance that the user states, for the table or for some of its columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Real

from bassette.audit.formulas.formula import OTHER_COLUMNS, Written, texts_by_heading
from bassette.audit.method.ways import WAYS
from bassette.errors import InputError, quoted
from bassette.support.exact import to_fraction
from bassette.table.findings import Finding
from bassette.table.headings import HeadingsAsRead
from bassette.table.notation.numbers import read_quantity
from bassette.table.terms import MethodKind
from bassette.table.transcription import Transcription

_LARGEST_TOLERANCE = 10**100


@dataclass(frozen=True)
class Stated:
    kind: MethodKind | None = None
    setting: Fraction | None = None  # the places, the constant, the spacing or the guard digits
    tolerance: Fraction | None = None  # in units of the last place


@dataclass(frozen=True)
class StatedMethods:
    by_column: list[Stated]
    headings_taken: list[Finding]  # where one that the user gave may not be the one meant


def read_method(text: str) -> Stated:
    """A kind, and perhaps its setting: `interpolation 10`."""
    name, _, rest = text.strip().partition(" ")
    if name not in tuple(MethodKind):
        raise InputError(f"The method must be one of {', '.join(MethodKind)}, not {quoted(name)}.")
    kind = MethodKind(name)
    if not (rest := rest.strip()):
        return Stated(kind)
    if kind not in WAYS:
        raise InputError(f"The method {kind} takes nothing after it, but has {quoted(rest)}.")
    if (counts := WAYS[kind].counts) is None:
        return Stated(kind, read_quantity(rest, f"The method's {kind}"))
    if not rest.isascii() or not rest.isdecimal():
        raise InputError(f"After {kind} give a number of {counts}, not {quoted(rest)}.")
    return Stated(kind, to_fraction(rest, "The method's number"))


def read_tolerance(text: str) -> Fraction:
    tolerance = to_fraction(text, "The tolerance")
    if tolerance < 0:
        raise InputError(f"The tolerance can't be negative, as {quoted(text)} is.")
    if tolerance > _LARGEST_TOLERANCE:
        raise InputError(f"The tolerance {quoted(text)} is too large: it counts last places.")
    return tolerance


def _by_column(
    written: Written | None, table: Transcription, named: HeadingsAsRead
) -> Iterator[tuple[int, str]]:
    if isinstance(written, Real):
        written = str(written)
    texts = {} if written is None else texts_by_heading(written, "setting")
    if OTHER_COLUMNS in texts:
        yield from ((j, texts[OTHER_COLUMNS]) for j in range(len(table.columns)))
    for heading, text in texts.items():
        if heading != OTHER_COLUMNS:
            yield from ((j, text) for j in named(heading))


def stated_by_column(
    method: Written | None, tolerance: Written | None, table: Transcription
) -> StatedMethods:
    """`method` and `tolerance` are written as formulas are: one for all, or by heading."""
    as_read, stated = HeadingsAsRead(table), [Stated()] * len(table.columns)
    for j, text in _by_column(method, table, as_read):
        stated[j] = read_method(text)
    for j, text in _by_column(tolerance, table, as_read):
        stated[j] = replace(stated[j], tolerance=read_tolerance(text))
    return StatedMethods(stated, as_read.taken)
