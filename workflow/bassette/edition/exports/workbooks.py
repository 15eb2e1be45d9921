"""The edition and its apparatus as workbooks, whose bytes depend on their content alone."""

import io
import re
import zipfile
from collections.abc import Container, Iterable, Iterator
from functools import cache
from html import escape
from pathlib import Path

from bassette.audit.result import Audit
from bassette.edition.exports.csv_files import HEADS, apparatus_rows
from bassette.edition.exports.publication import Publication
from bassette.edition.exports.wording import (
    EMPTY,
    MARKS,
    mark_of,
    other_readings,
    remarks,
    xml_safe,
)
from bassette.edition.records import MARGIN
from bassette.support.files import replacing
from bassette.table.cells import DEPARTS, Cell
from bassette.table.terms import FAULTS, Status

MEANINGS = {
    "exact": "the true value",
    "rounded": "follows the rounding rule",
    "noise": "given by the author's method, or within the table's scatter; no fault",
    "last_digit": "one off in the last place, or suspect; no fault",
    "error": "a fault",
    "missing": "a value exists but none is printed",
    "illegible": "not a number",
    "blank": "rightly blank",
    "unchecked": "not recomputed",
    "queried": "a fault of its row or column bears on it: see the apparatus",
}
_FILLS = {
    **dict.fromkeys(("rounded", "emended"), "E6F0F7"),
    **dict.fromkeys(("noise", "kept"), "E3F1E4"),
    **dict.fromkeys(("last_digit", "chosen"), "FDEEBC"),
    **dict.fromkeys(("error", "missing", "illegible", "doubted", "queried"), "F8D0C0"),
    **dict.fromkeys(("blank", "unchecked", "retranscribed"), "F0F0F0"),
}
_LONGEST_SHEET_NAME = 31  # Excel's limit
_LONGEST_TEXT = 32_767  # and that of a cell
_NO_ROWS = re.compile(rb"<sheetData ?/>|<sheetData></sheetData>")
_PLAIN_NUMBER = re.compile(rf"[-0-9.,]{{1,{_LONGEST_TEXT}}}")
_COLUMN_WIDTH = 16
_NO_TIME = (1980, 1, 1, 0, 0, 0)  # the earliest that a zip file can hold

_Row = Iterable[tuple[str, str]]  # each cell's text, and the name of its colour


def _cell_xml(reference: str, text: str, style: int | None) -> str:
    """Always a string, so that =1+1 is no formula and #N/A no error."""
    styled = f' s="{style}"' if style else ""
    if not text:
        return f'<c r="{reference}"{styled} t="inlineStr" />' if style else ""
    if _PLAIN_NUMBER.fullmatch(text):  # as most are, with nothing to escape
        return f'<c r="{reference}"{styled} t="inlineStr"><is><t>{text}</t></is></c>'
    text = xml_safe(text[:_LONGEST_TEXT])
    spaced = ' xml:space="preserve"' if text != text.strip() else ""
    content = f"<is><t{spaced}>{escape(text, quote=False)}</t></is>"
    return f'<c r="{reference}"{styled} t="inlineStr">{content}</c>'


def _save(path: Path, sheets: Iterable[tuple[str, Iterable[_Row]]]) -> None:
    """openpyxl makes the book and its styles. It is slow at cells, so we fill its sheets."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import PatternFill
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    book.properties.creator = "bassette"

    @cache
    def style_of(colour: str) -> int | None:
        if colour not in _FILLS:
            return None
        sample = WriteOnlyCell(book.worksheets[0])
        sample.fill = PatternFill("solid", fgColor=_FILLS[colour])
        return int(sample.style_id)

    def row_xml(number: int, row: _Row) -> str:
        cells = [
            _cell_xml(f"{get_column_letter(column)}{number}", text, style_of(colour))
            for column, (text, colour) in enumerate(row, start=1)
        ]
        return f'<row r="{number}">{"".join(cells)}</row>'

    contents = {}
    for index, (name, rows) in enumerate(sheets, start=1):
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "B2"
        sheet.sheet_format.defaultColWidth = _COLUMN_WIDTH
        lines = (row_xml(number, row).encode() for number, row in enumerate(rows, start=1))
        contents[f"xl/worksheets/sheet{index}.xml"] = b"".join(lines)
    book.save(empty := io.BytesIO())
    with replacing(path) as draft:
        _copy_with_rows(empty, contents, draft)


def _copy_with_rows(workbook: io.BytesIO, rows: dict[str, bytes], path: Path) -> None:
    """`rows` are by the sheet's name in the archive. The copy says nothing of when it was made."""
    with zipfile.ZipFile(workbook) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name in rows:
                before, after = _NO_ROWS.split(content)
                content = b"%b<sheetData>%b</sheetData>%b" % (before, rows[name], after)
            elif name == "docProps/core.xml":
                content = re.sub(rb"\d{4}-\d\d-\d\dT[\d:.]+Z", b"1980-01-01T00:00:00Z", content)
            target.writestr(zipfile.ZipInfo(name, _NO_TIME), content, zipfile.ZIP_DEFLATED)


def _plain(*texts: str) -> _Row:
    return [(text, "") for text in texts]


def _key(meanings: Iterable[tuple[str, str]]) -> list[_Row]:
    return [[(name, name), (meaning, "")] for name, meaning in meanings]


def write_apparatus_workbook(path: Path, publication: Publication) -> None:
    """The apparatus, each witness coloured by status, and a key to the colours."""
    status = HEADS.index("status")
    rows = (HEADS, *apparatus_rows(publication))
    sheets: list[tuple[str, Iterable[_Row]]] = [
        ("Apparatus", ([(text, row[status]) for text in row] for row in rows))
    ]
    for number, audit in enumerate(publication.edition.grid.audits.values(), start=1):
        name = f"{number} {re.sub(r'[^A-Za-z0-9 _.-]', '_', audit.transcription.witness)}"
        sheets.append((name[:_LONGEST_SHEET_NAME], _witness(audit)))
    departs = any(entry.departs for entry in publication.edition.entries)
    meanings = MEANINGS | ({"error": DEPARTS} if departs else {})
    _save(path, [*sheets, ("Key", _key(meanings.items()))])


def _witness(audit: Audit) -> Iterator[_Row]:
    table = audit.transcription
    yield _plain(table.corner, *table.columns)
    queried = audit.queries()
    for label, row in zip(table.rows, audit.grid, strict=True):
        yield [(label, ""), *_in_their_columns(row, queried)]


def _in_their_columns(row: list[Cell], queried: Container[Cell]) -> list[tuple[str, str]]:
    """Each cell's text and colour. The row of a thin list leaves out its gaps."""
    shown = [("", "")] * (row[-1].column_index + 1 if row else 0)
    for cell in row:
        colour = Status.LAST_DIGIT if cell.suspect else cell.status
        is_queried = cell in queried and cell.status not in FAULTS
        shown[cell.column_index] = cell.printed, "queried" if is_queried else colour
    return shown


def write_edition_workbook(path: Path, publication: Publication) -> None:
    """The table with its marks as colours, its apparatus, what it is made from, and a key."""
    sheets = [
        ("Edition", _table(publication)),
        ("Apparatus", _apparatus(publication)),
        ("About", _about(publication)),
    ]
    _save(path, [*sheets, ("Key", _key(MARKS.items()))])


def _table(publication: Publication) -> Iterator[_Row]:
    def marked(row: int, texts: list[str]) -> _Row:
        return [(text, publication.marks.get((row, j), "")) for j, text in enumerate(texts)]

    for section, rows in publication.parts():
        if section:
            yield _plain(section)
        yield marked(MARGIN, publication.heading())
        for row in rows:
            yield marked(row, publication.lines[row])


def _apparatus(publication: Publication) -> Iterator[_Row]:
    sigla = publication.sigla
    yield _plain("row", "column", "lemma", "read by", "other readings", "computed", "mark", "note")
    for entry in publication.noted:
        others = (
            " ".join([group[0].printed or EMPTY, *(sigla[one.witness] for one in group)])
            for group in other_readings(entry)
        )
        mark = mark_of(entry) or ""
        yield [
            *_plain(*publication.address(entry), publication.lemma(entry)),
            *_plain(" ".join(sigla[witness] for witness in entry.text_witnesses)),
            *_plain(" | ".join(others), entry.lemma or ""),
            (mark, mark),
            *_plain(" ".join(text for _, text in remarks(entry, sigla))),
        ]


def _about(publication: Publication) -> Iterator[_Row]:
    facts = [
        ("Title", publication.title),
        ("Citation", publication.citation),
        ("Provenance", publication.origin),
        *(("Editor", name) for name in publication.editors()),
        *(
            (f"Witness {siglum}", publication.cited(name))
            for name, siglum in publication.sigla.items()
        ),
        ("Stemma", publication.edition.descent.stemma or ""),
        ("Descent", publication.descent_in_words()),
        *(("Omission", text) for text in publication.omissions_in_words().values()),
        *(("Stale decision", text) for text in publication.stale()),
    ]
    return (_plain(name, text) for name, text in facts if text)
