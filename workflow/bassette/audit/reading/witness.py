"""Read a transcription from any ordinary file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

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
from bassette.scan.options import SCAN_KEYS, ScanOptions, scan_format, scan_options
from bassette.support.collector import collector_paused
from bassette.table.transcription import Transcription

DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}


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


def list_tables(
    path: Path | str,
    *,
    layout: str = "grid",
    delimiter: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    **scan_keys: Any,
) -> list[TableSummary]:
    """The tables in a file, numbered as `read_table` counts them under the same options."""
    path = Path(path)
    _check_layout(layout)
    check_for_sheets([path], sheet)
    is_list = layout == "list"
    if strange := sorted(scan_keys.keys() - set(SCAN_KEYS)):
        raise TypeError(f"list_tables() got an unexpected keyword argument {strange[0]!r}")
    blocks = _blocks(path, delimiter, sheet, is_list, scan_options(scan_keys), encoding)
    tables = tables_in(path, blocks, is_list=is_list)
    return [summarise(path, number, table) for number, table in enumerate(tables, 1)]


@collector_paused()
def read_table(
    path: Path | str,
    name: str | None = None,
    *,
    layout: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    header_line: int | None = None,
    table: int | None = None,
    header_lines: int | None = None,
    label_columns: int | str | Sequence[str] | None = None,
    ignore: str | Sequence[str] | None = None,
    region: str | Sequence[int | str] | None = None,
    rotate: float | str | None = None,
    pages: int | str | Sequence[int | str] | None = None,
    pdf_text: str | None = None,
    encoding: str | None = None,
    **notation_options: Any,
) -> Transcription:
    """`name` is the witness's, and is by default the file's. The rest is inferred unless given.

    `table` chooses among several, from 1. The heading ends on `header_line` and has `header_lines`
    lines. `label_columns` says how many columns on the left hold labels, or names them, as `ignore`
    names those to leave out: by heading, or by position as `@3` or `@3-5`. `region`, `rotate`,
    `pages` and `pdf_text` are for an image or a PDF, as in `bassette scan`. `encoding` is that of
    text that isn't Unicode.
    """
    path = Path(path)
    if decimal is not None and decimal not in DECIMAL_MARKS:
        raise InputError(f"The decimal mark must be point or comma, not {quoted(decimal)}.")
    _check_layout(layout or "grid")
    may_be_list = layout == "list" or bool(label_columns or ignore)
    scan = scan_options({"region": region, "rotate": rotate, "pages": pages, "pdf_text": pdf_text})
    blocks = _blocks(path, delimiter, sheet, may_be_list, scan, encoding)
    found, number = choose_table(path, blocks, table, header_line, header_lines, layout == "list")
    block = found.parts[0].block
    declared = dict(block.declared)
    layout = layout or declared.get("layout", "grid")
    decimal = decimal or declared.get("decimal")
    labels = _names(label_columns or declared.get("label_columns"))
    if layout == "list" and not labels and not ignore:
        labels = ["2"] if len(found.strips[0].heads) > 2 else []
    read = assemble(path, found, name or path.stem, labels, _names(ignore))
    if layout == "list":
        read = from_list(path, read)
    read.decimal = DECIMAL_MARKS[decimal] if decimal else decimal_mark(path, read, block.split_by)
    reading: dict[str, Any] = {"layout": layout}
    if block.encoding:
        reading["encoding"] = block.encoding
    if number is not None:
        reading["table"] = number
    elif block.sheet:
        reading["sheet"] = block.sheet
    # A delimiter is given for the whole file, so it describes only one that has no other.
    if block.split_by in DELIMITERS and len(blocks) == 1:
        reading["delimiter"] = block.split_by
    read.reading = reading | {"decimal": "comma" if read.decimal == "," else "point"} | read.reading
    for key in ("layout", "decimal", "label_columns"):
        declared.pop(key, None)
    given = {key: value for key, value in notation_options.items() if value is not None}
    read = settle_notations(read, declared | given)
    tell_columns_apart(read)
    return read


def _blocks(
    path: Path,
    delimiter: str | None,
    sheet: str | None,
    may_be_list: bool,
    scan: ScanOptions,
    encoding: str | None,
) -> list[Block]:
    if scan != ScanOptions() and path.exists() and not scan_format(path):
        raise InputError(f"{path} is no image or PDF, so it takes no region, rotation or pages.")
    blocks = read_blocks(path, delimiter, sheet, may_be_list, scan, encoding)
    return [piece for block in blocks for piece in apart(block)]


def _check_layout(layout: str) -> None:
    if layout not in ("grid", "list"):
        raise InputError(f"The layout must be grid or list, not {quoted(layout)}.")


def _names(given: int | str | Sequence[str] | None) -> list[str]:
    if isinstance(given, int | str):
        return [str(given)]
    return [str(name) for name in given or ()]
