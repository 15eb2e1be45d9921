"""The sheets of an Excel 97 workbook. xlrd gives the number formats that keep trailing zeros."""

import io
from itertools import pairwise
from pathlib import Path

import xlrd

from bassette.audit.reading.formats.cell_text import TextRun, TextStyle
from bassette.audit.reading.formats.number_formats import BUILT_IN, Shown, number_text
from bassette.audit.reading.formats.sheets import UNCOMPUTED, Worksheet
from bassette.audit.reading.lines import check_cell_count

_ESCAPEMENTS = {1: TextStyle.RAISED, 2: TextStyle.LOWERED}
_LOCAL_DATES = (14, 22)  # for which xlrd gives the American form


def xls_sheets(
    path: Path, content: bytes, only: str | None, may_be_list: bool = True
) -> list[Worksheet]:
    """Every worksheet. If `only` names one, the others are left empty."""
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    sheets = []
    for source in book.sheets():
        sheet = Worksheet(source.name, is_hidden=bool(source.visibility))
        sheets.append(sheet)
        if only in (None, sheet.name):
            _fill(path, sheet, source, book, may_be_list)
    return sheets


def _fill(
    path: Path, sheet: Worksheet, source: xlrd.sheet.Sheet, book: xlrd.Book, may_be_list: bool
) -> None:
    values = [source.row_values(row) for row in range(source.nrows)]
    check_cell_count(
        path, sum(len(row) - row.count("") for row in values), len(values), may_be_list
    )
    codes = {key: entry.format_str or "" for key, entry in book.format_map.items()}
    codes |= {
        key: code for key, code in BUILT_IN.items() if key in _LOCAL_DATES or not codes.get(key)
    }
    fonts = [_style(style.font_index, book) for style in book.xf_list]
    formats = [codes.get(style.format_key, "") for style in book.xf_list]
    # A script stores an empty text as each formula's result. Only a spreadsheet's signature on the
    # file tells that such a result is truly empty.
    awaits_computing = not book.user_name.strip()
    for row, row_values in enumerate(values):
        for column, value in enumerate(row_values):
            kind = source.cell_type(row, column)
            if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                style = source.cell_xf_index(row, column)
                shown = number_text(value, formats[style], bool(book.datemode))
                sheet.put_shown(row + 1, column, shown, fonts[style])
            elif kind == xlrd.XL_CELL_TEXT and not value and awaits_computing:
                sheet.put_shown(row + 1, column, Shown("=?", UNCOMPUTED))
            elif kind == xlrd.XL_CELL_TEXT:
                changes = source.rich_text_runlist_map.get((row, column), [])
                font = fonts[source.cell_xf_index(row, column)]
                sheet.put_runs(row + 1, column, _runs(value, font, changes, book))
            elif kind == xlrd.XL_CELL_BOOLEAN:
                sheet.put(row + 1, column, str(bool(value)))
            elif kind == xlrd.XL_CELL_ERROR:
                sheet.put(row + 1, column, xlrd.error_text_from_code.get(value, "#N/A"))
    for top, bottom, left, right in source.merged_cells:
        sheet.merged.append((range(top + 1, bottom + 1), range(left, right)))
    sheet.hidden_rows = [range(i + 1, i + 2) for i, row in source.rowinfo_map.items() if row.hidden]
    sheet.hidden_columns = [range(j, j + 1) for j, col in source.colinfo_map.items() if col.hidden]


def _style(font_index: int, book: xlrd.Book) -> TextStyle:
    if font_index >= len(book.font_list):
        return TextStyle.PLAIN
    font = book.font_list[font_index]
    return (
        TextStyle.STRUCK if font.struck_out else _ESCAPEMENTS.get(font.escapement, TextStyle.PLAIN)
    )


def _runs(
    text: str, first: TextStyle, changes: list[tuple[int, int]], book: xlrd.Book
) -> list[TextRun]:
    """`changes` holds each offset at which another font begins, and that font's index."""
    starts = [(0, first), *((offset, _style(index, book)) for offset, index in changes)]
    starts.append((len(text), TextStyle.PLAIN))
    return [(text[start:stop], style) for (start, style), (stop, _) in pairwise(starts)]
