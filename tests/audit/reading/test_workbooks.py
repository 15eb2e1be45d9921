"""A workbook's cell reads as the spreadsheet shows it, or is named and left unchecked."""

import io
import zipfile
from pathlib import Path

import pytest
import xlwt
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from bassette import audit_files
from bassette.audit.reading.formats.detect import read_blocks
from bassette.audit.reading.formats.number_formats import number_text
from bassette.audit.reading.witness import read_table
from support import bassette, refusal

CASES = Path(__file__).parent / "workbook_cases"

# A value, its format, what LibreOffice shows, and our reading.
NUMBERS = [
    (20, "0.000E+00", "2.000E+01", "2.000E+01"),
    (0.00012, "0.00E+00", "1.20E-04", "1.20E-04"),
    (-12340, "##0.0E+0", "-12.3E+3", "-12.34E+3"),
    (0, "0.0E+00", "0.0E+00", "0.0E+00"),
    (1.5e20, "General", "1.5E+020", "150000000000000000000"),
    (47, '0"°"00"′"', "0°47′", "0°47′"),
    (-750, "0°00\\'", "-7°50'", "-7°50'"),
    (75012.5, '0"° "00"′ "00.0"″"', "7° 50′ 12.5″", "7° 50′ 12.5″"),
    (21910, '0"l. "00"s. "00"d."', "2l. 19s. 10d.", "2l. 19s. 10d."),
    (10300, '0"."0000', "1.0300", "1.0300"),
    (300, '"1."0000', "1.0300", "1.0300"),
    (9709, "\\.0000", ".9709", ".9709"),
    (3, '0"½"', "3½", "3½"),
    (1.5, '0.00" ft"', "1.50 ft", "1.50"),
    (5, '0" m2"', "5 m2", "5"),
    (1.5, '"Rs."0.00', "Rs.1.50", "1.50"),
    (1.5, "[$€-407] #,##0.00", "€ 1.50", "1.50"),
    (1000, "#,##0", "1,000", "1000"),
    (-1234.5, "#,##0.00;(#,##0.00)", "(1,234.50)", "-1234.50"),
    (-1.5, "0.0;-0.000", "-1.500", "-1.500"),
    (-1.5, "0.0;[Red]0.00", "1.50", "-1.50"),
    (1.5, "\\-0.00", "-1.50", "-1.50"),
    (0, '0.0;-0.0;"–"', "–", "–"),
    (150, "[>=100]0.0;[>=10]0.00;0.000", "150.0", "150.0"),
    (15, "[>=100]0.0;[>=10]0.00;0.000", "15.00", "15.00"),
    (1500000, '0.00,,"M"', "1.50M", "1.50"),
    (0.035, "0.00%", "3.50%", "3.50%"),
    (3.5, "# ?/8", "3 4/8", "3 4/8"),
    (3.5, "?/?", "7/2", "7/2"),
    (1.5, "0.0##", "1.5", "1.5"),
    (1.23456, "0.00", "1.23", "1.23456"),
    (7, "000", "007", "007"),
]


def ods_cell(tmp_path, attributes, shown, styles=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    paragraph = "" if shown is None else f"<text:p>{shown}</text:p>"
    with zipfile.ZipFile(path := tmp_path / "t.ods", "w") as archive:
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}>{styles}<office:body><office:spreadsheet>"
            f"<table:table><table:table-row><table:table-cell {attributes}>{paragraph}"
            "</table:table-cell></table:table-row></table:table></office:spreadsheet>"
            "</office:body></office:document-content>",
        )
    (block,) = read_blocks(path)
    return block.lines[0].fields[0], bool(block.unsure)


def number(value, kind="float"):
    return f'office:value-type="{kind}" office:value="{value}"'


@pytest.mark.parametrize(("value", "code", "shown", "text"), NUMBERS)
def test_a_number_under_its_format(value, code, shown, text, tmp_path):
    assert number_text(value, code) == (text, "", False)
    kind = "percentage" if "%" in code else "float"
    assert ods_cell(tmp_path, number(value, kind), shown) == (text, False)


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (47.5 / 24, '[h]"°"mm"′"ss"″"', "47°30′00″"),
        (25.5 / 24, "[h]:mm", "25:30"),
        (4000 / 86400, "[mm]:ss", "66:40"),
        (750.5 / 86400, "mm:ss.00", "12:30.50"),
        (3725 / 86400, "h:mm", "1:02:05"),
        (13.5 / 24, "h:mm AM/PM", "13:30"),
        (44198.5, "yyyy-mm-dd hh:mm", "2021-01-02 12:00"),
        (44198, "dddd, mmmm d", "Saturday, January 2"),
        (59, "d mmm yyyy", "28 Feb 1900"),
        (61, "d mmm yyyy", "1 Mar 1900"),
    ],
)
def test_times_and_dates(value, code, text):
    assert number_text(value, code)[:2] == (text, "")


@pytest.mark.parametrize(
    ("value", "code"),
    [(5, ";;;"), (5, '"n/a"'), (12, '0" or "0'), (25.5 / 24, "h:mm"), (1e12, "yyyy")],
)
def test_a_format_that_hides_its_number_leaves_it_unsure(value, code):
    assert number_text(value, code).unsure


@pytest.mark.parametrize(
    ("attributes", "shown"),
    [
        (number(5), ""),
        (number(144), "121"),
        ('table:formula="of:=[.A1]^2"', None),
        ('office:value-type="time" office:time-value="PT25H30M00S"', "01:30"),
        ('office:value-type="time" office:time-value="PT01H06M40S"', "06:40"),
        ('office:value-type="date" office:date-value="2021-01-02"', "1/2"),
        (number(5) + ' table:style-name="child"', "5"),
    ],
)
def test_what_an_ods_cell_leaves_unsure(attributes, shown, tmp_path):
    styles = (
        '<style:style style:name="struck"><style:text-properties '
        'style:text-line-through-style="solid"/></style:style>'
        '<style:style style:name="child" style:parent-style-name="struck"/>'
    )
    assert ods_cell(tmp_path, attributes, shown, styles)[1]


@pytest.mark.parametrize(
    ("name", "formula", "faults", "checked"),
    [
        *((f"scientific.{kind}", "exp(row)", {"3", "7"}, 12) for kind in ("xlsx", "xls", "ods")),
        ("degrees.xlsx", "row*47/60", set(), 12),
        ("struck.xls", "row**2", set(), 10),
        ("struck.ods", "row**2", set(), 10),
        ("uncomputed.xlsx", "row**2", set(), 9),
    ],
)
def test_only_what_is_shown_is_accused(name, formula, faults, checked):
    result = audit_files(CASES / name, formula=formula)
    assert set(result.faults.row) == faults
    assert (result.cells.status != "unchecked").sum() == checked


def test_dates_may_count_from_1904_and_may_be_labels():
    table = read_table(CASES / "date1904.xlsx")
    assert (table.rows[0], table.unsure) == ("2021-01-01", {})


def squares():
    book = Workbook()
    for row in (["n", "square"], *([n, n * n] for n in range(1, 13))):
        book.active.append(row)
    return book


def test_cells_that_cannot_be_read_faithfully_are_named(tmp_path):
    sheet = (book := squares()).active
    sheet["B3"], sheet["A5"], sheet["B7"], sheet["B9"] = "=A3^2", "=A4+1", 44198, 63
    sheet["B7"].number_format = "m/d"
    sheet["B9"].font = sheet["B11"].font = Font(strike=True)
    sheet["B11"] = CellRichText("9", TextBlock(InlineFont(), "100"))
    book.save(path := tmp_path / "t.xlsx")
    said = bassette("audit", path, "--formula", "row**2").stdout
    assert "8 exact, 4 unchecked" in said and "No fault was found" not in said
    assert all(f"cell B{row}]" in said for row in (3, 5, 7, 9))


def test_a_column_of_uncomputed_formulas_does_not_pass(tmp_path):
    book = squares()
    for row in range(2, 14):
        book.active[f"B{row}"] = f"=A{row}^2"
    book.save(path := tmp_path / "t.xlsx")
    done = bassette("audit", path, "--formula", "row**2", "--strict")
    assert done.returncode and "never computed" in done.stdout + done.stderr


def test_struck_and_uncomputed_cells_of_an_xls(tmp_path):
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Sheet")
    struck = xlwt.easyxf("font: struck_out on")
    sheet.write_rich_text(0, 0, ["9", ("144", xlwt.Font())], struck)
    sheet.write(1, 0, 168, struck)
    sheet.write(2, 0, xlwt.Formula("A2+1"))
    sheet.write(3, 0, "")
    book.save(content)
    (path := tmp_path / "t.xls").write_bytes(content.getvalue())
    (block,) = read_blocks(path)
    assert (block.lines[0].fields, list(block.unsure)) == (["144"], [(2, 0), (3, 0)])


@pytest.mark.parametrize(
    "command",
    [
        ["audit"],
        ["tables"],
        ["init"],
        ["blackjack", "audit"],
        ["blackjack", "simulate", "--chart"],
        ["blackjack", "indices", "--chart"],
    ],
    ids=" ".join,
)
def test_a_sheet_is_refused_where_there_are_none(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "t.csv").write_text("n,square\n1,1\n2,4\n3,9\n")
    assert "is no workbook" in refusal(*command, path, "--sheet", "x")


def test_a_sheet_serves_the_workbook_among_several_witnesses(tmp_path):
    squares().save(book := tmp_path / "a.xlsx")
    (text := tmp_path / "b.csv").write_text("n,square\n1,1\n2,4\n3,9\n")
    assert len(audit_files(book, text, formula="row**2", sheet="Sheet").cells) == 15
