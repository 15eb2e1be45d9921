"""From a file's bytes to its blocks of lines. The content decides the format, not the name.

To add a format, write a module beside this one that returns blocks, and list a function that
recognises it in `BINARY_FORMATS` or `TEXT_FORMATS`. That function imports the module only when a
file needs it, so that plain text pays for no parser.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from bassette.audit.reading.formats.plain_text import DELIMITERS, text_blocks
from bassette.audit.reading.formats.scans import scan_blocks
from bassette.audit.reading.lines import (
    MAX_FILE_BYTES,
    Block,
    check_cell_count,
    check_size,
)
from bassette.errors import InputError, quoted
from bassette.scan.options import SIGNATURES, ScanOptions, scan_format
from bassette.scan.storage import is_stored_reading, stored_reading
from bassette.support.files import Decoded, NotText, codec_named, decode, read_bytes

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
_ROW_WITH_TEX = re.compile(r"^\|.*\\(?:[dt]?frac|circ|cdot)(?![a-z])", re.MULTILINE)
_BOX_CORNER = re.compile(r"^ *\+[-=]+\+", re.M)


@dataclass(frozen=True)
class TableFile:
    """A file, and what the user said of it. It is read once, when a format first looks into it."""

    path: Path
    delimiter: str | None
    sheet: str | None
    may_be_list: bool
    scan: ScanOptions
    encoding: str | None

    @cached_property
    def content(self) -> bytes:
        return read_bytes(self.path, MAX_FILE_BYTES)

    @cached_property
    def decoded(self) -> Decoded:
        return _decoded(self.path, self.content, self.encoding)

    @property
    def text(self) -> str:
        return self.decoded.text


# It gives a file's blocks, or None if the file is in another format.
Format = Callable[[TableFile], list[Block] | None]


def _scan(file: TableFile) -> list[Block] | None:
    if scan_format(file.path):
        from bassette.scan.scanner import scan_once

        return scan_blocks(scan_once(file.path, file.scan), is_stored=False)
    if file.content.startswith(tuple(SIGNATURES)):
        raise InputError(
            f"{file.path} is a stream that holds an image or a PDF: save it as a file."
        )
    return None


def _workbook(file: TableFile) -> list[Block] | None:
    if not file.content.startswith(_WORKBOOKS):
        return None
    from bassette.audit.reading.formats.workbook import workbook_blocks

    return workbook_blocks(file.path, file.content, file.sheet, file.may_be_list)


def _stored_scan(file: TableFile) -> list[Block] | None:
    has_tabs = "\t" in file.text and file.delimiter in (None, "tab")
    if not has_tabs or not is_stored_reading(file.path):
        return None
    check_size(file.path, file.text.count("\t") + file.text.count("\n"))
    return scan_blocks(stored_reading(file.path, file.text), is_stored=True)


def _tei(file: TableFile) -> list[Block] | None:
    if file.delimiter or not _is_tei(file.text):
        return None
    from bassette.audit.reading.formats.tei import tei_blocks

    is_as_declared = file.decoded.code_page and not file.encoding and _XML_CHARSET.match(file.text)
    content = file.content if is_as_declared else None
    return tei_blocks(file.path, file.text, file.may_be_list, content)


def _dishas(file: TableFile) -> list[Block] | None:
    if file.delimiter or not _is_json(file.text):
        return None
    from bassette.audit.reading.formats.dishas import json_blocks

    return json_blocks(file.path, file.text)


def _markdown(file: TableFile) -> list[Block] | None:
    if _WHOLE_PAGE.match(file.text) or not _is_markdown(file.text):
        return None
    from bassette.audit.reading.formats.markdown import markdown_blocks

    blocks = markdown_blocks(file.path, file.text, file.may_be_list)
    # A description records the delimiter that was found, and must give the same tables.
    if file.delimiter is None or any(block.split_by == file.delimiter for block in blocks):
        return blocks
    return None


def _web_page(file: TableFile) -> list[Block] | None:
    if file.delimiter or not _has_html(file.text):
        return None
    from bassette.audit.reading.formats.web_page import page_blocks

    blocks = page_blocks(file.path, file.text, may_be_list=file.may_be_list)
    has_rows = sum(line.filled > 1 for block in blocks for line in block.lines) > 1
    return blocks if has_rows else None


# The first that recognises a file reads it. Text in which none finds a block is plain text.
BINARY_FORMATS: tuple[Format, ...] = (_scan, _workbook)
TEXT_FORMATS: tuple[Format, ...] = (_stored_scan, _tei, _dishas, _markdown, _web_page)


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
    file = TableFile(path, delimiter, sheet, may_be_list, scan or ScanOptions(), encoding)
    return _read_by_first(BINARY_FORMATS, file) or _read_as_text(file)


def _read_by_first(formats: Sequence[Format], file: TableFile) -> list[Block] | None:
    return next((blocks for read in formats if (blocks := read(file)) is not None), None)


def _read_as_text(file: TableFile) -> list[Block]:
    path = file.path
    for start, kind in _NOT_TABLES.items():
        if file.content.startswith(start):
            raise InputError(f"{path} is {kind}, not a transcription: give a text or a workbook.")
    blocks = _read_by_first(TEXT_FORMATS, file)
    if blocks is None and file.delimiter is None:
        _refuse_other_markup(file)
    blocks = blocks or text_blocks(path, file.text, file.delimiter)
    filled = [count for block in blocks for line in block.lines if (count := line.filled)]
    check_cell_count(path, sum(filled), len(filled))
    if is_stored_reading(path):
        blocks = [
            block if block.scan else replace(block, notes=[*block.notes, _PARTED_FROM_ITS_PAGES])
            for block in blocks
        ]
    if note := file.decoded.note:
        code_page = file.decoded.code_page
        blocks = [replace(b, notes=[*b.notes, note], encoding=code_page) for b in blocks]
    return blocks


def _refuse_other_markup(file: TableFile) -> None:
    if _WHOLE_PAGE.match(file.text):
        raise InputError(f"{file.path} is an HTML page with no table in it.")
    if file.text.lstrip().startswith(("<?xml", "<TEI")):
        raise InputError(f"{file.path} is XML with no TEI table of rows and cells in it.")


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


def _has_html(text: str) -> bool:
    return "<" in text and bool(_HTML_TABLE.search(text))


def _is_markdown(text: str) -> bool:
    """A `#` alone proves nothing, since it also opens the comments of a CSV file."""
    if ("```" in text or "~~~" in text) and len(_FENCE.findall(text)) > 1:
        return True
    if _has_html(text) and _MARKDOWN_HEADING.search(text):
        return True
    if "|" not in text:
        return False
    rule = _RULED_LINE.search(text)
    if not rule:
        return "\\" in text and bool(_ROW_WITH_TEX.search(text))
    if _BOX_CORNER.search(text) and not _MARKDOWN_HEADING.search(text):
        return False
    # Markdown's first ruled line lies under a heading. That of a box is its lid.
    return "|" in text[: max(rule.start() - 1, 0)].rpartition("\n")[2]
