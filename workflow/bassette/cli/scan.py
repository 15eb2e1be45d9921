"""`bassette scan`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bassette.cli.audit_options import ORIGIN, GivenOptions, with_table_options
from bassette.errors import InputError, printable
from bassette.support.terminal import progress_bar
from bassette.table.settings import ScanKeys, reading_options, usages


@with_table_options(*usages(ScanKeys))
def scan(
    files: Annotated[list[Path], Argument(help="PNG, JPEG, TIFF or PDF pages, in their order.")],
    out: Annotated[Path, Option(help="The folder for reading.tsv, its boxes and its pages.")],
    options: GivenOptions,
    force: Annotated[bool, Option("--force", help="Replace a reading that was corrected.")] = False,
) -> None:
    """Read a table from page images, into a text that you can correct and audit."""
    from bassette.audit.reading.witness import list_tables
    from bassette.scan.options import scan_options
    from bassette.scan.scanner import scan_files
    from bassette.scan.storage import READING, check_replaceable, write_reading
    from bassette.table.sightings import Opinion

    text = out / READING
    chosen = scan_options(reading_options(ORIGIN, **options))
    check_replaceable(text, force)
    for file in files:
        if file.resolve().parent == out.resolve() and file.name.startswith(f"{text.stem}."):
            raise InputError(f"{file} is an input and might be overwritten: choose another --out.")
    with progress_bar("Reading pages") as advance:
        reading = scan_files(files, chosen, advance)
    write_reading(reading, text, force)
    body = [line for line in reading.lines if not line.is_heading]
    seen = [one for line in body for one in line.sightings.values() if one.text]
    doubted = sum(one.opinion == Opinion.MISREAD for one in seen)
    leaves = "1 page" if len(reading.pages) == 1 else f"{len(reading.pages):,} pages"
    try:
        tables = [f"Table {table.describe()}" for table in list_tables(text)]
    except InputError as error:
        tables = [f"The text needs correcting before it can be audited: {error}"]
    lines = [
        f"Read {len(seen):,} cells on {leaves}"
        + (f", and may have misread {doubted:,}." if doubted else "."),
        *reading.notes,
        *tables,
        f"Wrote {text}, which you can correct.",
        f"Next: bassette audit {shlex.quote(str(text))} --formula …",
    ]
    print(printable("\n".join(lines)))
