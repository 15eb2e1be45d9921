"""The sheets of an xlsx workbook.

The parts are read directly. openpyxl refuses a workbook over any font or fill that it doesn't
know, and in its fast mode gives neither merged cells, hidden rows nor superscripts.
"""

import posixpath
import re
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import ZipFile

from bassette.audit.reading.cell_text import Run, Style
from bassette.audit.reading.lines import check_cell_count
from bassette.audit.reading.sheets import Sheet, number_text

_TRUE = ("1", "true")
_ALIGNMENTS = {"superscript": Style.RAISED, "subscript": Style.LOWERED}
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


def _relations(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """By id, the kind and name of each part that `part` refers to."""
    folder, name = posixpath.split(part)
    return {
        relation.attrib["Id"]: (
            relation.attrib["Type"].rpartition("/")[2],
            posixpath.normpath(posixpath.join("/", folder, relation.attrib["Target"])).lstrip("/"),
        )
        for relation in fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    }


def xlsx_sheets(
    path: Path, archive: ZipFile, only: str | None, may_be_list: bool = True
) -> list[Sheet]:
    """Every worksheet. If `only` names one, the others are left empty."""
    book_part = dict(_relations(archive, "").values())["officeDocument"]
    relations = _relations(archive, book_part)
    parts = {kind: part for kind, part in relations.values() if part in archive.NameToInfo}
    sheets, contents = [], []
    cells = rows = 0
    for entry in fromstring(archive.read(book_part)).iterfind("{*}sheets/{*}sheet"):
        kind, part = relations[next(v for key, v in entry.items() if key.endswith("}id"))]
        if kind != "worksheet":
            continue
        sheet = Sheet(entry.attrib["name"], is_hidden=entry.get("state", "visible") != "visible")
        sheets.append(sheet)
        if only in (None, sheet.name):
            content = archive.read(part)
            contents.append((sheet, content))
            cells += content.count(b"</v>") + content.count(b"</is>")
            rows += content.count(b"</row>")
    check_cell_count(path, cells, rows, may_be_list)
    strings = []
    if "sharedStrings" in parts:
        strings = [_runs(item) for item in fromstring(archive.read(parts["sharedStrings"]))]
    formats = _formats(archive.read(parts["styles"])) if "styles" in parts else {}
    for sheet, content in contents:
        if formats is None:
            sheet.notes.append("The workbook's styles are damaged, so trailing zeros may be lost.")
        _fill(sheet, fromstring(content), strings, formats or {})
    return sheets


def _formats(content: bytes) -> dict[str, str] | None:
    """The number format of each style, or None if the styles can't be read."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    try:
        styles = fromstring(content)
    except ParseError:
        return None
    codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
    for entry in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[entry.get("numFmtId", "")] = entry.get("formatCode", "")
    return {
        str(index): codes.get(style.get("numFmtId", ""), "")
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }


def _runs(string: Element) -> list[Run]:
    runs = []
    for part in string:
        if part.tag.endswith("}t"):
            runs.append((part.text or "", Style.PLAIN))
        elif part.tag.endswith("}r"):
            alignment = part.find("{*}rPr/{*}vertAlign")
            strike = part.find("{*}rPr/{*}strike")
            style = Style.PLAIN
            if strike is not None and strike.get("val", "1") in _TRUE:
                style = Style.STRUCK
            elif alignment is not None:
                style = _ALIGNMENTS.get(alignment.get("val", ""), Style.PLAIN)
            runs.append((part.findtext("{*}t") or "", style))
    return [(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text), style) for text, style in runs]


@lru_cache(maxsize=1024)
def _column_index(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError(letters)
    index = 0
    for letter in letters:
        index = 26 * index + ord(letter) - ord("A") + 1
    return index - 1


def _position(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]), _column_index(letters)


def _fill(sheet: Sheet, root: Element, strings: list[list[Run]], formats: dict[str, str]) -> None:
    space = root.tag.removesuffix("worksheet")
    cell_tag, value_tag = f"{space}c", f"{space}v"
    number = 0
    for row in root.iterfind(f"{space}sheetData/{space}row"):
        number = int(row.get("r", number + 1))
        if row.get("hidden") in _TRUE:
            sheet.hidden_rows.append(range(number, number + 1))
        column = -1
        for cell in row.findall(cell_tag):
            reference = cell.get("r")
            column = _column_index(reference.rstrip("0123456789")) if reference else column + 1
            kind, value = cell.get("t", "n"), cell.findtext(value_tag)
            if kind == "n" and value:
                code = formats.get(cell.get("s", "0"), "")
                sheet.put(number, column, number_text(float(value), code))
            elif kind == "s" and value:
                sheet.put_runs(number, column, strings[int(value)])
            elif (inline := cell.find(f"{space}is")) is not None:
                sheet.put_runs(number, column, _runs(inline))
            elif kind == "b" and value:
                sheet.put(number, column, str(value in _TRUE))
            elif value or (kind == "str" and value is not None):  # a stored result may be empty
                sheet.put(number, column, value)
            elif (formula := cell.findtext(f"{space}f")) is not None:
                sheet.put_unsure(
                    number, column, f"={formula or '?'}", "its formula was never computed"
                )
    for merge in root.iterfind(f"{space}mergeCells/{space}mergeCell"):
        first, _, last = merge.attrib["ref"].partition(":")
        (top, left), (bottom, right) = _position(first), _position(last or first)
        sheet.merged.append((range(top, bottom + 1), range(left, right + 1)))
    for columns in root.iterfind(f"{space}cols/{space}col"):
        if columns.get("hidden") in _TRUE:
            first_column, last_column = int(columns.attrib["min"]), int(columns.attrib["max"])
            sheet.hidden_columns.append(range(max(first_column - 1, 0), last_column))
