"""The sheets of an xlsx, ods or xls workbook, as text."""

import io
import zipfile
from pathlib import Path

from bassette.audit.reading.formats.ods import ods_sheets
from bassette.audit.reading.formats.sheets import Worksheet
from bassette.audit.reading.formats.xlsx import xlsx_sheets
from bassette.audit.reading.lines import Block, check_size
from bassette.errors import InputError, quoted

_MAX_UNPACKED_BYTES = 100 << 20
_OTHER_ARCHIVES = {
    "word/document.xml": "a Word document",
    "xl/workbook.bin": "a binary Excel workbook (xlsb)",
    "Index/Document.iwa": "an Apple Numbers or Pages document",
}


def workbook_blocks(
    path: Path, content: bytes, sheet: str | None = None, may_be_list: bool = True
) -> list[Block]:
    """A block for each sheet that holds anything, or for `sheet` alone."""
    is_archive = content.startswith(b"PK")
    try:
        if is_archive:
            sheets = _archive_sheets(path, content, sheet, may_be_list)
        else:
            from bassette.audit.reading.formats.xls import xls_sheets

            sheets = xls_sheets(path, content, sheet, may_be_list)
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can fail anywhere in unpacking or parsing
        kind = "xlsx workbook or ods spreadsheet" if is_archive else "xls workbook"
        raise InputError(
            f"{path} is not a readable {kind} ({type(error).__name__}): "
            "it may be damaged or encrypted, so save it again as plain xlsx or CSV."
        ) from None
    if not sheets:
        raise InputError(f"{path} has no sheets: save its table as xlsx, ods or CSV.")
    if sheet is None:
        chosen = [each for each in sheets if each.rows] or sheets[:1]
    else:
        chosen = [each for each in sheets if each.name == sheet]
    if not chosen:
        names = ", ".join(quoted(each.name) for each in sheets)
        raise InputError(f"{path} has no sheet {quoted(sheet)}, only {names}.")
    blocks, fields = [], 0
    for each in chosen:
        blocks.append(each.block(path))
        fields += sum(len(line.fields) for line in blocks[-1].lines)
        check_size(path, fields)
    return blocks


def _archive_sheets(
    path: Path, content: bytes, sheet: str | None, may_be_list: bool
) -> list[Worksheet]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
        raise InputError(f"{path} unpacks to over the limit of {_MAX_UNPACKED_BYTES >> 20} MB.")
    names = archive.namelist()
    for part, kind in _OTHER_ARCHIVES.items():
        if part in names:
            raise InputError(f"{path} is {kind}: save its table as xlsx, HTML or CSV.")
    if "content.xml" in names:
        return ods_sheets(path, archive, sheet, may_be_list)
    return xlsx_sheets(path, archive, sheet, may_be_list)
