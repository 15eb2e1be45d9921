"""Read a transcription from any ordinary file."""

from dataclasses import replace
from pathlib import Path

from bassette.audit.notation.columns import settle_notations
from bassette.audit.reading.decimal_mark import decimal_mark
from bassette.audit.reading.formats.detect import check_for_sheets, read_blocks
from bassette.audit.reading.formats.plain_text import DELIMITERS
from bassette.audit.reading.layout.assembly import assemble, tell_columns_apart
from bassette.audit.reading.layout.cell_lists import from_list
from bassette.audit.reading.layout.tables import (
    TableSummary,
    apart,
    choose_table,
    summarise,
    tables_in,
)
from bassette.audit.reading.lines import Block, Line
from bassette.errors import InputError, quoted
from bassette.scan.options import ScanOptions, scan_format, scan_options
from bassette.support.collector import collector_paused
from bassette.table.settings import DecimalMark, Layout, ReadingOptions, reading_options
from bassette.table.transcription import Transcription


def read_lines(
    path: Path, delimiter: str | None = None, sheet: str | None = None
) -> tuple[list[Line], str]:
    """The file's lines of fields, and how it was split. The content decides, not the file's name."""
    blocks = read_blocks(path, delimiter, sheet)
    sheets = [*dict.fromkeys(block.sheet for block in blocks if block.sheet)]
    if len(sheets) > 1:
        listed = ", ".join(map(quoted, sheets))
        raise InputError(f"{path} has several sheets, so choose one with --sheet: {listed}.")
    lines = [line for block in blocks for line in block.lines]
    return lines, max(blocks, key=lambda block: len(block.lines)).split_by if blocks else ""


def list_tables(path: Path | str, **keys: object) -> list[TableSummary]:
    """The tables in a file, numbered as `read_table` counts them under the same `keys`."""
    path, options = Path(path), reading_options("list_tables", **keys)
    check_for_sheets([path], options.sheet)
    tables = tables_in(path, _blocks(path, options), is_list=options.layout == Layout.LIST)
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


@collector_paused()
def read_witness(path: Path, name: str, options: ReadingOptions) -> Transcription:
    """What `options` leave unstated is inferred."""
    is_list = options.layout == Layout.LIST
    blocks = _blocks(path, options)
    found, number = choose_table(
        path, blocks, options.table, options.header_line, options.header_lines, is_list
    )
    block = found.parts[0].block
    labels, ignore = options.label_columns or (), options.ignore or ()
    if is_list and not labels and not ignore and len(found.strips[0].heads) > 2:
        labels = ("2",)
    read = assemble(path, found, name, labels, ignore)
    if is_list:
        read = from_list(path, read)
    read.decimal = (
        options.decimal.sign if options.decimal else decimal_mark(path, read, block.split_by)
    )
    # A delimiter is given for the whole file, so it describes only one that has no other.
    has_one_delimiter = block.split_by in DELIMITERS and len(blocks) == 1
    inferred = replace(
        read.reading,
        layout=Layout.GRID,
        encoding=block.encoding,
        table=number,
        sheet=(block.sheet or None) if number is None else None,
        delimiter=block.split_by if has_one_delimiter else None,
        decimal=DecimalMark.COMMA if read.decimal == "," else DecimalMark.POINT,
    )
    read.reading = options.over(inferred)
    read = settle_notations(read, options)
    tell_columns_apart(read)
    return read


def _blocks(path: Path, options: ReadingOptions) -> list[Block]:
    scan = scan_options(options)
    if scan != ScanOptions() and path.exists() and not scan_format(path):
        raise InputError(f"{path} is no image or PDF, so it takes no region, rotation or pages.")
    may_be_list = options.layout == Layout.LIST or bool(options.label_columns or options.ignore)
    blocks = read_blocks(
        path, options.delimiter, options.sheet, may_be_list, scan, options.encoding
    )
    return [piece for block in blocks for piece in apart(block)]
