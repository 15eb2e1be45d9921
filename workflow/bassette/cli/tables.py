"""`bassette tables`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument

from bassette.cli.audit_options import ORIGIN, GivenOptions, with_table_options
from bassette.errors import printable
from bassette.support.terminal import (
    Format,
    FormatOption,
    print_json,
    progress_bar,
    warn_of,
)
from bassette.table.settings import ScanKeys, reading_options, usages

_HEADINGS_SHOWN = 24


@with_table_options("layout", "delimiter", "sheet", "encoding", *usages(ScanKeys))
def tables(
    file: Annotated[Path, Argument(help="A transcription, an image or a PDF.")],
    options: GivenOptions,
    style: FormatOption = Format.text,
) -> None:
    """List the tables in a file, numbered as --table counts them."""
    from bassette.audit.reading.formats.detect import text_in
    from bassette.audit.reading.witness import list_tables
    from bassette.scan.options import scan_format, scan_options
    from bassette.scan.scanner import scan_once

    reading = reading_options(ORIGIN, **options)
    if scan_format(file):
        with progress_bar("Reading pages") as advance:
            scan_once(file, scan_options(reading), advance)
    found = list_tables(file, **options)
    if note := text_in(file, reading.encoding).note:
        warn_of(file, note)
    if style == Format.json:
        print_json([asdict(table) for table in found])
    else:
        print(printable("\n".join(table.describe(_HEADINGS_SHOWN) for table in found)))
