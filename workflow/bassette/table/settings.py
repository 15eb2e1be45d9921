"""The keys of table.yaml, each said once.

The commands' options and the comments that `init` writes are made from these records. None stands
for a key that the user hasn't stated, and which is then inferred.
"""

# `_option` makes a field, as `field` does, and no shared default.
# ruff: noqa: RUF009

from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from bassette.support.validation import (
    ONE_OR_MORE,
    Between,
    FormatVersion,
    Length,
    ReadBy,
    Settings,
    Whole,
    text_as,
    validated,
)
from bassette.table.dates import checked_date

AUTO = "auto"  # in place of a formula
Pairs = dict[str, str]  # on the command line, each is given as NAME=NUMBER


@dataclass(frozen=True)
class Usage:
    """How a key is given on the command line."""

    help: str  # `init` writes it beside a key that it inferred, too
    takes: object  # the type of the option, which may be repeated if that is a list or `Pairs`
    option: str | None  # its name, if that isn't the key's


def _option(help: str, takes: object = str, option: str | None = None) -> Any:
    return field(default=None, metadata={Usage: Usage(help, takes, option)})


def usages(kind: type[Settings]) -> dict[str, Usage]:
    """By key, for those that are options too."""
    return {key.name: key.metadata[Usage] for key in fields(kind) if Usage in key.metadata}


class Layout(StrEnum):
    GRID = "grid"
    LIST = "list"  # a line for each cell: row, column, entry
    PAIRS = "pairs"  # a label and its entry share a cell


class DecimalMark(StrEnum):
    POINT = "point"
    COMMA = "comma"

    @classmethod
    def named(cls, given: object) -> object:
        """The mark itself may stand for its name."""
        return next((mark for mark in cls if mark.sign == given), given)

    @property
    def sign(self) -> str:
        return "," if self is DecimalMark.COMMA else "."


class PdfText(StrEnum):
    AUTO = "auto"
    USE = "use"
    IGNORE = "ignore"


Texts = str | tuple[str, ...]
# One for all columns; or a list of `HEADING: TEXT` and a bare one; or a set of them by heading.
_ByHeading = Texts | dict[str, str]
_ColumnNames = Annotated[tuple[str, ...], ONE_OR_MORE]
_Words = Annotated[tuple[str, ...], Length(0, 30), ONE_OR_MORE]
_Radix = Annotated[Whole, Between(2, 1_000_000)]
_Steps = Annotated[tuple[Annotated[Whole, Between(2)], ...], Length(0, 30)]
_DigitCount = Annotated[Whole, Between(0, 100)]


@dataclass(frozen=True, kw_only=True)
class DeclaredNotation(Settings):
    """One notation, under `notations` in table.yaml or in notation/built_in.yaml."""

    title: str | None = None
    aliases: _Words | None = None
    like: str | None = None  # a built-in notation, whose keys serve where this one gives none

    # Numbers in parts. Each radix says how many of a part make one of the part before.
    radices: Annotated[tuple[_Radix, ...], Length(1, 12), ONE_OR_MORE] | None = None
    names: _Words | None = None
    # For each part, the marks that follow it or head its column. The first is the one written.
    marks: tuple[_Words, ...] | None = None
    # For each part, the multiples of it that a table may be rounded to. By default, its radix's divisors.
    steps: tuple[_Steps, ...] | None = None
    # The part that counts as 1: its name, its position from 1, `last`, or a column's `largest`.
    unit: str | None = None
    carried: bool | None = None  # a leading part left empty repeats the one above, and isn't zero
    short_lacks: Literal["first", "last"] | None = None  # the parts that a short entry leaves off

    between: _Words | None = None  # odds: the words between the two terms

    # Decimal digits.
    grouped: bool | None = None  # spaces may part them anywhere
    bar: bool | None = None  # a bar makes the characteristic alone negative
    bar_omitted: bool | None = None  # and every characteristic is negative, though it has no bar
    places: _DigitCount | None = None  # the point is left out, before so many last digits
    point_after: _DigitCount | None = None  # or after so many first ones
    abridged: bool | None = None  # leading digits are printed only when they change
    ring_point: bool | None = None  # a ring before the last digits is the point, as in 1°875

    sign_carried: bool | None = None  # a sign is printed only when it changes
    unsigned: bool | None = None  # no sign is printed
    # What is printed is the true value times `times`, plus `added`, modulo `modulo`.
    times: Annotated[Whole, Between(1)] | None = None
    added: Whole | None = None
    modulo: Annotated[Whole, Between(1)] | None = None


@dataclass(frozen=True, kw_only=True)
class ColumnOptions(Settings):
    """How one column is written."""

    notation: str | None = None
    # The columns of the file that hold its parts, each by heading or by position.
    parts: Annotated[tuple[str, ...], Length(2)] | None = None


@dataclass(frozen=True, kw_only=True)
class ScanKeys(Settings):
    """How an image or a PDF is read."""

    region: Texts | None = _option(
        "Of a scan: left,top,right,bottom, in pixels or as 0,40%,100%,100%."
    )
    rotate: str | None = _option("Degrees clockwise that set a scan upright. Default: inferred.")
    pages: Texts | None = _option("Of a PDF or a TIFF, from 1: 3, 3-5,8 or 3-.")
    pdf_text: PdfText | None = _option(
        "A PDF's text: use, ignore, or auto to use it unless it is hidden."
    )

    def without_scan_keys(self) -> Self:
        return replace(self, **dict.fromkeys(key.name for key in fields(ScanKeys)))


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(ScanKeys):
    """How one witness is read. `stated()` tells what was said of it from what is left to infer.

    >>> stated = ReadingOptions(header_line=3)
    >>> stated.over(ReadingOptions(layout=Layout.LIST, header_line=1)).stated()
    {'layout': 'list', 'header_line': 3}
    """

    layout: Layout | None = _option(
        "grid; list for lines of row, column, entry; or pairs for cells such as 3 = 219."
    )
    encoding: str | None = _option(
        "Of text that isn't Unicode: cp1252, cp850, latin2, mac-roman, …"
    )
    table: Annotated[Whole, Between(1)] | None = _option(
        "Which of the file's tables, from 1. Repeat it for several witnesses.", list[int]
    )
    sheet: str | None = _option("The workbook's sheet.")
    delimiter: str | None = _option("tab, pipe, semicolon, comma, spaces or space.")
    decimal: Annotated[DecimalMark, ReadBy(DecimalMark.named)] | None = _option(
        "The decimal mark: point or comma."
    )
    label_columns: _ColumnNames | None = _option(
        "How many columns hold labels, or one: a heading, or @3.", list[str]
    )
    ignore: _ColumnNames | None = _option(
        "Columns to leave out: a heading, @3, @3-5 or @3-.", list[str]
    )
    header_lines: Annotated[Whole, Between(0)] | None = _option(
        "How many lines the heading has.", int
    )
    header_line: Annotated[Whole, Between(1)] | None = _option(
        "The line that heads the columns.", int
    )
    header_start: Annotated[Whole, Between(1)] | None = _option(
        "The column over which a heading that is too short begins.", int
    )
    panels: Annotated[Whole, Between(1)] | None = _option(
        "How many panels stand side by side, each with its own labels.", int
    )
    notation: Texts | None = _option("How the entries are written: lsd, base60, …")
    label_notation: str | None = _option("How the row labels are written.")
    # These are left out of the hash, so that options can be the keys of a cache.
    notations: dict[str, DeclaredNotation] | None = field(default=None, hash=False)
    columns: dict[str, ColumnOptions] | None = field(default=None, hash=False)  # by heading
    headings: dict[str, str] | None = field(default=None, hash=False)  # new ones, by column
    legend: dict[str, str] | None = field(default=None, hash=False)  # what a chart's marks mean

    def over(self, other: "ReadingOptions") -> "ReadingOptions":
        """These options, with the `other`'s for each key that isn't stated here."""
        values = {}
        for key in fields(ReadingOptions):
            own = getattr(self, key.name)
            values[key.name] = getattr(other, key.name) if own is None else own
        return ReadingOptions(**values)

    def for_table(self, number: int) -> "ReadingOptions":
        """For another table of the same file: only what is said of the file as a whole is kept."""
        of_a_scan = {key.name: getattr(self, key.name) for key in fields(ScanKeys)}
        return ReadingOptions(
            table=number,
            delimiter=self.delimiter,
            sheet=self.sheet,
            encoding=self.encoding,
            **of_a_scan,
        )


@dataclass(frozen=True, kw_only=True)
class WitnessEntry(ReadingOptions):
    """An entry under `witnesses`. Its options overrule those that are given for the whole table."""

    file: str
    name: str | None = None
    printing: str | None = None  # witnesses with the same one are readings of one print
    title: str | None = None
    citation: str | None = None
    date: Annotated[str, ReadBy(checked_date)] | None = None


@dataclass(frozen=True, kw_only=True)
class ChartRules(Settings):
    """The rules of play that a strategy chart is for: a preset, and what differs from it."""

    preset: str | None = None
    decks: Whole | None = None
    h17: bool | None = None
    das: bool | None = None
    double: str | None = None
    max_hands: Whole | None = None
    surrender: bool | None = None
    hole_card: bool | None = None
    payout: str | None = None
    resplit_aces: bool | None = None


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Settings):
    """What the cells are compared with, and how closely."""

    formula: _ByHeading | None = _option(
        "In row and col: '(1+col/100)**-row'. For one column, 'HEADING: EXPR'. Or auto, to find it.",
        list[str],
    )
    # The name of a formula or model that was found from the numbers, and not taken from the author.
    identified_as: str | None = None
    model: str | None = _option("A game in place of a formula, such as bassette or blackjack.")
    parameters: Pairs | None = _option("A parameter's value: y=2/3.", Pairs, option="set")
    fit: Texts | None = _option(
        "A parameter to estimate: y, or y=0:1. Repeat it for several.", list[str]
    )
    labels: Pairs | None = _option("An odd label's number: 'at birth=0'.", Pairs, option="label")
    method: _ByHeading | None = _option(
        "How the author computed: direct, 'interpolation 10', 'HEADING: recurrence'.", list[str]
    )
    tolerance: _ByHeading | None = _option(
        "How many units of the last place a cell may be out.", list[str]
    )
    rules: ChartRules | None = None

    @property
    def asks_for_a_formula(self) -> bool:
        return self.formula in (AUTO, (AUTO,))


@dataclass(frozen=True, kw_only=True)
class TableSettings(ReadingOptions, ModelSettings):
    """All of table.yaml. Its options for reading hold for every witness."""

    format_version: FormatVersion
    title: str | None = None
    citation: str | None = None
    provenance: str | None = None
    witnesses: Annotated[
        tuple[Annotated[WitnessEntry, text_as("file")], ...], Length(1), ONE_OR_MORE
    ]


def reading_options(origin: str, **keys: object) -> ReadingOptions:
    """From a caller's keywords, where None leaves one out. `origin` names them in a complaint."""
    stated = {name: value for name, value in keys.items() if value is not None}
    return validated(stated, ReadingOptions, origin) if stated else ReadingOptions()
