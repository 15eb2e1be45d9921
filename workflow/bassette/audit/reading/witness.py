"""Read a transcription from any ordinary file, in four steps.

`blocks_in` splits the file, `choose_table` finds a table among the blocks, `transcribe` tells its
labels from its entries, and `with_notations` settles how they are written. No step changes what
it is given, so the result of one can be read on under several sets of options.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from bassette.audit.notation.columns import settle_notations
from bassette.audit.reading.decimal_mark import with_decimal_mark
from bassette.audit.reading.formats.detect import check_for_sheets, read_blocks
from bassette.audit.reading.layout.assembly import assemble, from_list, with_distinct_headings
from bassette.audit.reading.layout.grouping import FoundTable
from bassette.audit.reading.layout.shared_cells import (
    with_pairs_parted,
    with_signs_joined,
    with_symbols_left_out,
)
from bassette.audit.reading.layout.tables import (
    TableSummary,
    apart,
    choose_table,
    summarise,
    tables_in,
)
from bassette.audit.reading.lines import Block
from bassette.errors import InputError
from bassette.scan.options import ScanOptions, scan_format, scan_options
from bassette.support.collector import collector_paused
from bassette.table.headings import with_headings
from bassette.table.settings import DecimalMark, Layout, ReadingOptions, reading_options
from bassette.table.transcription import Transcription

_FEWEST_ROWS_SAMPLED = 12
# They bear only on a table that has been found.
_LATER_KEYS = (
    "label_columns",
    "ignore",
    "decimal",
    "notation",
    "label_notation",
    "columns",
    "headings",
)


def list_tables(path: Path | str, **keys: object) -> list[TableSummary]:
    """The tables in a file, numbered as `read_table` counts them under the same `keys`."""
    path, options = Path(path), reading_options("list_tables", **keys)
    check_for_sheets([path], options.sheet)
    tables = tables_in(path, blocks_in(path, options), options)
    return [summarise(path, number, table) for number, table in enumerate(tables, 1)]


def read_table(path: Path | str, name: str | None = None, **keys: object) -> Transcription:
    """`name` is the witness's, and is by default the file's. The rest is inferred unless given.

    `keys` are those of table.yaml that say how a witness is read: see `ReadingOptions`.
    `table` chooses among several, from 1. The heading ends on `header_line` and has `header_lines`
    lines. `label_columns` says how many columns on the left hold labels, or names them, as `ignore`
    names those to leave out: by heading, or by position as `@3` or `@3-5`. `region`, `rotate`,
    `pages` and `pdf_text` are for an image or a PDF, as in `bassette scan`. `encoding` is that of
    text that isn't Unicode.
    """
    path = Path(path)
    return read_witness(path, name or path.stem, reading_options("read_table", **keys))


def read_witness(path: Path, name: str, options: ReadingOptions) -> Transcription:
    """What `options` leave unstated is inferred."""
    return Reading.of(path, name, options).table


@dataclass(frozen=True, eq=False)
class Reading:
    """One way to read a witness. Each step is taken when first asked for, and may be refused."""

    path: Path
    name: str
    options: ReadingOptions
    blocks: list[Block]
    end: tuple[str | None, int] | None = None  # the sheet and line after which a sample is cut
    # Shared with the readings made from this one, most of which find the same table.
    _known: list[tuple[object, FoundTable]] = field(default_factory=list, repr=False)

    @classmethod
    @collector_paused()
    def of(cls, path: Path, name: str, options: ReadingOptions) -> "Reading":
        return cls(path, name, options, blocks_in(path, options))

    @cached_property
    def found(self) -> FoundTable:
        options = replace(self.options, **dict.fromkeys(_LATER_KEYS))
        blocks, asked = self.blocks, (self.end, options, self.blocks)
        if known := [table for question, table in self._known if question == asked]:
            return known[0]
        if self.end:
            sheet, last = self.end
            blocks = [
                replace(block, lines=lines)
                for block in blocks
                if (lines := [x for x in block.lines if block.sheet != sheet or x.number <= last])
            ]
        self._known.append((asked, table := choose_table(self.path, blocks, options)))
        return table

    @cached_property
    def unjoined(self) -> Transcription:
        """For its texts alone, so it is never refused for a doubtful decimal mark."""
        options = replace(self.options, decimal=DecimalMark.POINT)
        return transcribe(self.path, self.found, self.name, options)

    @cached_property
    @collector_paused()
    def table(self) -> Transcription:
        table = transcribe(self.path, self.found, self.name, self.options)
        return replace(with_notations(table, self.options), source=self)

    def under(self, keys: ReadingOptions) -> "Reading":
        """With further options. Only a delimiter or a layout opens the file again."""
        options = self.options.over(keys)
        blocks = blocks_in(self.path, options) if keys.delimiter or keys.layout else self.blocks
        return replace(self, options=options, blocks=blocks)

    def top(self, fields: int) -> "Reading":
        """Cut short after about so many of the table's fields, or itself if it has no more."""
        try:
            rows = [(part.block, line) for part in self.found.parts for line in part.rows]
        except InputError:
            rows = [(block, line) for block in self.blocks for line in block.lines]
        for count, (block, line) in enumerate(rows):
            fields -= len(line.fields)
            if fields < 0 and count >= _FEWEST_ROWS_SAMPLED:
                return replace(self, end=(block.sheet, line.number))
        return self


def blocks_in(path: Path, options: ReadingOptions) -> list[Block]:
    """The file's stretches of lines, cut apart where tables stand side by side."""
    return arranged(split_file(path, options), options.layout)


def split_file(path: Path, options: ReadingOptions) -> list[Block]:
    """As its format has it."""
    scan = scan_options(options)
    if scan != ScanOptions() and path.exists() and not scan_format(path):
        raise InputError(f"{path} is no image or PDF, so it takes no region, rotation or pages.")
    may_be_list = options.layout == Layout.LIST or bool(options.label_columns or options.ignore)
    return read_blocks(path, options.delimiter, options.sheet, may_be_list, scan, options.encoding)


def arranged(blocks: list[Block], layout: Layout | None = None) -> list[Block]:
    """With a field for each number, and a block for each of the tables side by side."""
    if layout == Layout.PAIRS:
        blocks = [*map(with_pairs_parted, blocks)]
    return [
        one for block in blocks for one in apart(with_symbols_left_out(with_signs_joined(block)))
    ]


def transcribe(path: Path, found: FoundTable, name: str, options: ReadingOptions) -> Transcription:
    """The table's labels, headings and entries as text, with their decimal mark."""
    is_list = options.layout == Layout.LIST
    labels, ignore = options.label_columns or (), options.ignore or ()
    if is_list and not labels and not ignore and len(found.strips[0].heads) > 2:
        labels = ("2",)  # a row's label and a column's
    table = assemble(path, found, name, labels, ignore)
    if is_list:
        table = from_list(path, table)
    if options.decimal:
        table = replace(table, decimal=options.decimal.sign)
    else:
        table = with_decimal_mark(path, table, found.block.split_by)
    inferred = replace(
        table.reading.over(found.reading),
        layout=Layout.GRID,
        decimal=DecimalMark.COMMA if table.decimal == "," else DecimalMark.POINT,
    )
    return replace(table, reading=options.over(inferred))


def with_notations(table: Transcription, options: ReadingOptions) -> Transcription:
    """Columns that hold one number between them are joined, and only then told apart."""
    table = with_distinct_headings(settle_notations(table, options))
    return with_headings(table, options.headings) if options.headings else table
