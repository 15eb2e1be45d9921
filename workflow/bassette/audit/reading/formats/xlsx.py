"""The sheets of an xlsx workbook.

The parts are read directly. openpyxl refuses a workbook over any font or fill that it doesn't
know, and in its fast mode gives neither merged cells, hidden rows nor superscripts.
"""

import posixpath
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import ZipFile

from bassette.audit.reading.formats.cell_text import TextRun, TextStyle
from bassette.audit.reading.formats.number_formats import BUILT_IN, Shown, number_text
from bassette.audit.reading.formats.sheets import UNCOMPUTED, Worksheet
from bassette.audit.reading.lines import check_cell_count

_TRUE = ("1", "true")
_ALIGNMENTS = {"superscript": TextStyle.RAISED, "subscript": TextStyle.LOWERED}
_ESCAPE = re.compile(r"_x((?![Dd][89A-Fa-f])[0-9A-Fa-f]{4})_")  # but for halves of a character


class _CellFormat(NamedTuple):
    number_format: str = ""
    font: TextStyle = TextStyle.PLAIN


_Text = list[tuple[str, TextStyle | None]]  # a run with no style of its own has the cell's


@dataclass(frozen=True)
class _Book:
    strings: list[_Text]
    looks: dict[str, _CellFormat]  # by the style's index
    from_1904: bool
    awaits_computing: bool  # a program that can't compute says so, and stores 0 for each result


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
) -> list[Worksheet]:
    """Every worksheet. If `only` names one, the others are left empty."""
    book_part = dict(_relations(archive, "").values())["officeDocument"]
    relations = _relations(archive, book_part)
    parts = {kind: part for kind, part in relations.values() if part in archive.NameToInfo}
    sheets, contents = [], []
    cells = rows = 0
    root = fromstring(archive.read(book_part))
    for entry in root.iterfind("{*}sheets/{*}sheet"):
        kind, part = relations[next(v for key, v in entry.items() if key.endswith("}id"))]
        if kind != "worksheet":
            continue
        sheet = Worksheet(
            entry.attrib["name"], is_hidden=entry.get("state", "visible") != "visible"
        )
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
    looks = _looks(archive.read(parts["styles"])) if "styles" in parts else {}
    book = _Book(
        strings,
        looks or {},
        from_1904=_is_set(root.find("{*}workbookPr"), "date1904"),
        awaits_computing=_is_set(root.find("{*}calcPr"), "fullCalcOnLoad"),
    )
    for sheet, content in contents:
        if looks is None:
            sheet.notes.append("The workbook's styles are damaged, so trailing zeros may be lost.")
        _fill(sheet, fromstring(content), book)
    return sheets


def _is_set(element: Element | None, attribute: str) -> bool:
    return element is not None and element.get(attribute) in _TRUE


def _looks(content: bytes) -> dict[str, _CellFormat] | None:
    """None if the styles can't be read."""
    try:
        styles = fromstring(content)
    except ParseError:
        return None
    codes = {str(number): code for number, code in BUILT_IN.items()}
    for entry in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[entry.get("numFmtId", "")] = entry.get("formatCode", "")
    fonts = {str(i): _style(font) for i, font in enumerate(styles.iterfind("{*}fonts/{*}font"))}
    return {
        str(index): _CellFormat(
            codes.get(style.get("numFmtId", ""), ""),
            fonts.get(style.get("fontId", ""), TextStyle.PLAIN),
        )
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }


def _style(font: Element) -> TextStyle:
    alignment, strike = font.find("{*}vertAlign"), font.find("{*}strike")
    if strike is not None and strike.get("val", "1") in _TRUE:
        return TextStyle.STRUCK
    if alignment is None:
        return TextStyle.PLAIN
    return _ALIGNMENTS.get(alignment.get("val", ""), TextStyle.PLAIN)


def _runs(string: Element) -> _Text:
    runs: _Text = []
    for part in string:
        if part.tag.endswith("}t"):
            runs.append((part.text or "", None))
        elif part.tag.endswith("}r"):
            font = part.find("{*}rPr")
            runs.append((part.findtext("{*}t") or "", None if font is None else _style(font)))
    return [(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text), style) for text, style in runs]


def _in_font(text: _Text, font: TextStyle) -> list[TextRun]:
    return [(part, style or font) for part, style in text]


def _iso_date(text: str, look: _CellFormat) -> Shown:
    """Strict workbooks store dates and times so, rather than as counts of days."""
    from openpyxl.utils.datetime import from_ISO8601, to_excel

    return number_text(to_excel(from_ISO8601(text)), look.number_format or BUILT_IN[14])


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


def _area(reference: str) -> tuple[range, range]:
    """Its rows and its columns."""
    first, _, last = reference.partition(":")
    (top, left), (bottom, right) = _position(first), _position(last or first)
    return range(top, bottom + 1), range(left, right + 1)


def _lacks_a_result(kind: str, value: str | None, book: _Book) -> bool:
    if kind == "str":
        return value is None  # a stored text may be empty
    return not value or (book.awaits_computing and kind == "n" and value == "0")


def _fill(sheet: Worksheet, root: Element, book: _Book) -> None:
    space = root.tag.removesuffix("worksheet")
    cell_tag, value_tag, formula_tag = f"{space}c", f"{space}v", f"{space}f"
    arrays: list[tuple[range, range]] = []  # only the first cell of each holds its formula
    number, plain = 0, _CellFormat()
    for row in root.iterfind(f"{space}sheetData/{space}row"):
        number = int(row.get("r", number + 1))
        if row.get("hidden") in _TRUE:
            sheet.hidden_rows.append(range(number, number + 1))
        arrays = [area for area in arrays if number in area[0]]
        column = -1
        for cell in row.findall(cell_tag):
            reference = cell.get("r")
            column = _column_index(reference.rstrip("0123456789")) if reference else column + 1
            kind, value = cell.get("t", "n"), cell.findtext(value_tag)
            look, formula = book.looks.get(cell.get("s", "0"), plain), cell.find(formula_tag)
            if formula is not None and formula.get("t") == "array" and formula.get("ref"):
                arrays.append(_area(formula.attrib["ref"]))
            is_formula = formula is not None or bool(
                arrays and any(column in area[1] for area in arrays)
            )
            if (inline := cell.find(f"{space}is")) is not None:
                sheet.put_runs(number, column, _in_font(_runs(inline), look.font))
            elif is_formula and _lacks_a_result(kind, value, book):
                text = f"={cell.findtext(formula_tag) or '?'}"
                sheet.put_shown(number, column, Shown(text, UNCOMPUTED))
            elif not value:
                continue
            elif kind == "n":
                shown = number_text(float(value), look.number_format, book.from_1904)
                sheet.put_shown(number, column, shown, look.font)
            elif kind == "s":
                sheet.put_runs(number, column, _in_font(book.strings[int(value)], look.font))
            elif kind == "d":
                sheet.put_shown(number, column, _iso_date(value, look), look.font)
            elif kind == "b":
                sheet.put(number, column, str(value in _TRUE))
            else:
                sheet.put_shown(number, column, Shown(value), look.font)
    for merge in root.iterfind(f"{space}mergeCells/{space}mergeCell"):
        sheet.merged.append(_area(merge.attrib["ref"]))
    for columns in root.iterfind(f"{space}cols/{space}col"):
        if columns.get("hidden") in _TRUE:
            first_column, last_column = int(columns.attrib["min"]), int(columns.attrib["max"])
            sheet.hidden_columns.append(range(max(first_column - 1, 0), last_column))
