"""`bassette tables`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bassette.cli.scan import ORIGIN, PagesOption, PdfTextOption, RegionOption, RotateOption
from bassette.errors import printable
from bassette.support.terminal import (
    EncodingOption,
    Format,
    FormatOption,
    print_json,
    progress_bar,
    warn_of_encodings,
)
from bassette.table.settings import reading_options

_HEADINGS_SHOWN = 24


def tables(
    file: Annotated[Path, Argument(help="A transcription, an image or a PDF.")],
    layout: Annotated[str, Option(help="grid, or list for lines of row, column, entry.")] = "grid",
    delimiter: Annotated[
        str | None, Option(help="tab, pipe, semicolon, comma, spaces or space.")
    ] = None,
    sheet: Annotated[str | None, Option(help="The workbook's sheet.")] = None,
    style: FormatOption = Format.text,
    *,
    region: RegionOption = None,
    rotate: RotateOption = None,
    pages: PagesOption = None,
    pdf_text: PdfTextOption = None,
    encoding: EncodingOption = None,
) -> None:
    """List the tables in a file, numbered as --table counts them."""
    from bassette.audit.reading.witness import list_tables
    from bassette.scan.options import scan_format, scan_options
    from bassette.scan.scanner import scan_once

    scan = {"region": region, "rotate": rotate, "pages": pages, "pdf_text": pdf_text}
    if scan_format(file):
        with progress_bar("Reading pages") as advance:
            scan_once(file, scan_options(reading_options(ORIGIN, **scan)), advance)
    found = list_tables(
        file, layout=layout, delimiter=delimiter, sheet=sheet, encoding=encoding, **scan
    )
    warn_of_encodings([file], encoding)
    if style == Format.json:
        print_json([asdict(table) for table in found])
    else:
        print(printable("\n".join(table.describe(_HEADINGS_SHOWN) for table in found)))
