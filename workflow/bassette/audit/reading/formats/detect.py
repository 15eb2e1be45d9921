"""From a file's bytes to its blocks of lines. The content decides the format, not the name.

Each format's module is imported when a file needs it, so that plain text pays for no parser.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bassette.audit.reading.formats.plain_text import DELIMITERS, text_blocks
from bassette.audit.reading.lines import (
    MAX_FILE_BYTES,
    Block,
    Line,
    check_cell_count,
    check_size,
    line_and_field,
)
from bassette.errors import InputError, quoted
from bassette.scan.options import SIGNATURES, ScanOptions, scan_format
from bassette.scan.reading import Reading, ReadLine
from bassette.scan.storage import is_stored_reading, stored_reading
from bassette.support.files import Decoded, NotText, codec_named, decode, read_bytes
from bassette.table.places import PagePlace, Place
from bassette.table.sightings import Scan, Sighting

# A reading of a scan as lines of fields.

_IN_NUMBERS = ".,·/-− "


def _line(number: int, line: ReadLine) -> Line:
    if not line.is_heading:
        return Line(number, line.fields)
    # Spans are written out, so no neighbour's words reach over a gap.
    gaps = frozenset(j for j, text in enumerate(line.fields) if not text)
    return Line(number, line.fields, spanned_from_above=gaps, marked_as_heading=True)


def _with_numbers_to_offer(seen: Sighting) -> Sighting:
    """An editor has no use for an alternative that brings in a letter."""
    signs = set(_IN_NUMBERS + seen.text)
    useful = (text for text in seen.alternatives if all(c in signs or c.isnumeric() for c in text))
    return replace(seen, alternatives=tuple(useful))


def scan_block(reading: Reading, is_stored: bool) -> Block:
    """A place in a reading that `is_stored` also says where the editor can correct it."""
    lines = [_line(number, line) for number, line in enumerate(reading.lines, 1)]

    def place(number: int, field_index: int) -> Place:
        in_text = line_and_field(number, field_index)
        seen = reading.lines[number - 1].sightings.get(field_index)
        if seen is None:
            return in_text
        return PagePlace(seen.page, seen.box, in_text if is_stored else None)

    sightings = {
        place(number, j): _with_numbers_to_offer(seen)
        for number, line in enumerate(reading.lines, 1)
        for j, seen in line.sightings.items()
    }
    scan = Scan(reading.pages, sightings)
    return Block(lines, "scan", notes=list(reading.notes), place=place, scan=scan)


# From a file's bytes to its blocks of lines. The content decides the format, not the name.

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_TABLES = {
    b"\x1f\x8b": "compressed with gzip",
    b"{\\rtf": "an RTF document",
}
_OTHER_IMAGES = {
    "JPEG 2000": re.compile(rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51"),
    "DjVu": re.compile(rb"AT&TFORM"),
    "GIF": re.compile(rb"GIF8[79]a"),
    "WebP": re.compile(rb"RIFF....WEBP", re.S),
    "HEIC or AVIF": re.compile(rb"\0\0..ftyp(?:hei[cx]|mif1|avif)", re.S),
    "BMP": re.compile(rb"BM....\0\0\0\0", re.S),
}
_SCAN_ENDINGS = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".pdf")
_PARTED_FROM_ITS_PAGES = (
    "This reading of a scan is not split by tabs, so it has no crops, and a misreading can't be "
    "told from a misprint: save it with tabs again."
)
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{])')
_TEI = re.compile(r"<(?:\w+:)?cell[\s>/]")
_XML_CHARSET = re.compile(r"<\?xml\s[^>]*encoding\s*=\s*[\"']([\w.-]+)")
_WHOLE_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.I)
_HTML_TABLE = re.compile(r"<(?:t[rd]|pre)[\s>]", re.I)
_RULED_LINE = re.compile(r"^(?=[^\n]*\|)(?=[^\n]*-)[>|: \t-]+$", re.M)
_FENCE = re.compile(r"^[> ]*(?:```+|~~~~?) ?[\w-]* *$", re.M)
_MARKDOWN_HEADING = re.compile(r"^#{1,6} ", re.M)
_BOX_CORNER = re.compile(r"^ *\+[-=]+\+", re.M)


def check_for_sheets(paths: Sequence[Path], sheet: str | None) -> None:
    """Refuse a `sheet` if none of these files is a workbook."""
    if sheet is None or not paths or any(map(_may_be_workbook, paths)):
        return
    named = f"{paths[0]} is no workbook" if len(paths) == 1 else "None of the files is a workbook"
    raise InputError(f"{named}, so there is no sheet {quoted(sheet)}: leave out --sheet.")


def _may_be_workbook(path: Path) -> bool:
    """A stream is not looked at, since that would use up its beginning."""
    try:
        if not path.is_file():
            return True
        with path.open("rb") as stream:
            return stream.read(max(map(len, _WORKBOOKS))).startswith(_WORKBOOKS)
    except OSError:
        return True  # its reader will say what is wrong


def read_blocks(
    path: Path,
    delimiter: str | None = None,
    sheet: str | None = None,
    may_be_list: bool = True,
    scan: ScanOptions | None = None,
    encoding: str | None = None,
) -> list[Block]:
    """In the file's order. `delimiter` makes it plain text, and `sheet` keeps one of a workbook's.

    Markdown is still read as such with the delimiter `pipe`, or where its tables are plain text.
    `may_be_list` is as for `check_cell_count`. `scan` says how to read an image or a PDF, and
    `encoding` how to read text that isn't Unicode.
    """
    encoding = codec_named(encoding) if encoding else None
    delimiter = next((name for name, mark in DELIMITERS.items() if mark == delimiter), delimiter)
    if delimiter is not None and delimiter not in DELIMITERS:
        raise InputError(
            f"The delimiter must be one of {', '.join(DELIMITERS)}, not {quoted(delimiter)}."
        )
    if scan_format(path):
        from bassette.scan.scanner import scan_once

        return [scan_block(scan_once(path, scan or ScanOptions()), is_stored=False)]
    content = read_bytes(path, MAX_FILE_BYTES)
    if content.startswith(tuple(SIGNATURES)):
        raise InputError(f"{path} is a stream that holds an image or a PDF: save it as a file.")
    if content.startswith(_WORKBOOKS):
        from bassette.audit.reading.formats.workbook import workbook_blocks

        return workbook_blocks(path, content, sheet, may_be_list)
    for start, kind in _NOT_TABLES.items():
        if content.startswith(start):
            raise InputError(f"{path} is {kind}, not a transcription: give a text or a workbook.")
    decoded = _decoded(path, content, encoding)
    text = decoded.text
    if "\t" in text and delimiter in (None, "tab") and is_stored_reading(path):
        check_size(path, text.count("\t") + text.count("\n"))
        blocks = [scan_block(stored_reading(path, text), is_stored=True)]
    elif delimiter is None and _is_tei(text):
        from bassette.audit.reading.formats.tei import tei_blocks

        is_as_declared = decoded.code_page and not encoding and _XML_CHARSET.match(text)
        blocks = tei_blocks(path, text, may_be_list, content if is_as_declared else None)
    else:
        blocks = _marked_up_blocks(path, text, delimiter, may_be_list)
    if not blocks:
        blocks = text_blocks(path, text, delimiter)
    filled = [count for block in blocks for line in block.lines if (count := line.filled)]
    check_cell_count(path, sum(filled), len(filled))
    for block in blocks if is_stored_reading(path) else ():
        if block.scan is None:
            block.notes.append(_PARTED_FROM_ITS_PAGES)
    if decoded.note:
        for block in blocks:
            block.notes.append(decoded.note)
            block.encoding = decoded.code_page
    return blocks


def text_in(path: Path, encoding: str | None = None) -> Decoded:
    """The text that `read_blocks` finds its blocks in. A workbook or a scan has none."""
    if not path.is_file() or scan_format(path):  # a pipe can't be read again
        return Decoded("")
    content = read_bytes(path, MAX_FILE_BYTES)
    if content.startswith(_WORKBOOKS):
        return Decoded("")
    return _decoded(path, content, encoding)


def _decoded(path: Path, content: bytes, encoding: str | None) -> Decoded:
    for kind, signature in _OTHER_IMAGES.items():
        if signature.match(content):
            raise InputError(f"{path} is an image in {kind}: save it as PNG, JPEG, TIFF or PDF.")
    is_named_as_a_scan = path.suffix.lower() in _SCAN_ENDINGS
    damaged = InputError(f"{path} is damaged, or is not what its name says: get it again.")
    if is_named_as_a_scan and not content:
        raise damaged
    try:
        decoded = decode(content, path, encoding)
    except NotText as error:
        raise damaged if is_named_as_a_scan else error from None
    if encoding or not decoded.code_page:
        return decoded
    if _is_tei(decoded.text) and (declared := _XML_CHARSET.match(decoded.text)):
        return Decoded(decoded.text, declared[1])  # the parser reads the bytes for itself
    if _HTML_TABLE.search(decoded.text):
        from bassette.audit.reading.formats.web_page import as_declared

        return as_declared(path, content, decoded)
    return decoded


def _marked_up_blocks(
    path: Path, text: str, delimiter: str | None, may_be_list: bool
) -> list[Block]:
    """Empty if the text is plain."""
    if delimiter is None and _is_json(text):
        from bassette.audit.reading.formats.dishas import json_blocks

        return json_blocks(path, text)
    has_tags = "<" in text
    starts_with_tag = has_tags and text.lstrip().startswith("<")
    has_html = has_tags and bool(_HTML_TABLE.search(text))
    if not _WHOLE_PAGE.match(text) and _is_markdown(text, has_html):
        from bassette.audit.reading.formats.markdown import markdown_blocks

        blocks = markdown_blocks(path, text, may_be_list)
        # A description records the delimiter that was found, and must give the same tables.
        if delimiter is None or any(block.split_by == delimiter for block in blocks):
            return blocks
    elif delimiter is None and has_html:
        from bassette.audit.reading.formats.web_page import page_blocks

        blocks = page_blocks(path, text, may_be_list=may_be_list)
        if sum(line.filled > 1 for block in blocks for line in block.lines) > 1:
            return blocks
    if delimiter is None and starts_with_tag:
        if _WHOLE_PAGE.match(text):
            raise InputError(f"{path} is an HTML page with no table in it.")
        if text.lstrip().startswith(("<?xml", "<TEI")):
            raise InputError(f"{path} is XML with no TEI table of rows and cells in it.")
    return []


def _is_tei(text: str) -> bool:
    return "<" in text and text.lstrip().startswith("<") and bool(_TEI.search(text))


def _is_json(text: str) -> bool:
    """Even if it is broken. A text may also open with a bracket, as in [Table 1]."""
    if _JSON.match(text):
        return True
    if not re.match(r"\s*\[", text):
        return False
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _is_markdown(text: str, has_html: bool) -> bool:
    """A `#` alone proves nothing, since it also opens the comments of a CSV file."""
    if ("```" in text or "~~~" in text) and len(_FENCE.findall(text)) > 1:
        return True
    if has_html and _MARKDOWN_HEADING.search(text):
        return True
    if "|" not in text:
        return False
    rule = _RULED_LINE.search(text)
    if not rule or (_BOX_CORNER.search(text) and not _MARKDOWN_HEADING.search(text)):
        return False
    # Markdown's first ruled line lies under a heading. That of a box is its lid.
    return "|" in text[: max(rule.start() - 1, 0)].rpartition("\n")[2]
