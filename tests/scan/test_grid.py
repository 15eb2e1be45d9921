"""The geometry of pages: every entry must land in its own cell, with its own ink."""

import math
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from drawn_pages import FONTS, PROSE, early_page, make_page, random_page
from support import SHARED

cv2 = pytest.importorskip("cv2")

from bassette.scan.page import read_page  # noqa: E402

EM = 30
FONT = ImageFont.truetype(FONTS / "STIXGeneral.ttf", EM)


class Sheet:
    """Keeps the box of each entry's ink, as it is written. Places are in ems."""

    def __init__(self, width, height):
        self.page = Image.new("L", (width * EM, height * EM), 255)
        self.pen = ImageDraw.Draw(self.page)

    def write(self, text, x, y, anchor="rs"):
        layer = Image.new("L", self.page.size)
        ImageDraw.Draw(layer).text((x * EM, y * EM), text, 255, FONT, anchor=anchor)
        self.page.paste(0, mask=layer)
        return layer.getbbox()

    def table(self, rows, x, y, pitch=5.0, leading=1.3):
        return {
            (i, j): self.write(text, x + pitch * j, y + leading * i)
            for i, row in enumerate(rows)
            for j, text in enumerate(row)
            if text
        }

    def rule(self, *ends):
        self.pen.line([end * EM for end in ends], 0, 2)

    @property
    def image(self):
        return np.asarray(self.page)


def roots(count=8, start=2):
    return [["No.", "Root", "Inverse"]] + [
        [str(n), f"{n**0.5:.4f}", f"{1 / n:.4f}"[1:]] for n in range(start, start + count)
    ]


def assert_placed(table, wanted, play=4):
    found = {(cell.row, cell.column): cell.box for cell in table.cells}
    assert found.keys() == wanted.keys()
    assert not {at for at in wanted if np.abs(np.subtract(found[at], wanted[at])).max() > play}


def body_of(table):
    tiers = table.header_lines
    return {(c.row - tiers, c.column): c.reading.text for c in table.cells if c.row >= tiers}


def assert_full(table, rows, columns):
    assert body_of(table).keys() == {(i, j) for i in range(rows) for j in range(columns)}


@cache
def plain():
    sheet = Sheet(20, 16)
    return sheet, sheet.table(roots(), 4, 3)


@pytest.mark.parametrize(
    "look",
    [
        {"rules": "broken", "panels": 2, "skew": -2.1},
        {"rules": "none", "fives": True, "face": "slab", "one_bit": True},
        {"quarter_turns": 1, "skew": 6, "face": "modern"},
    ],
)
def test_a_table_is_found_among_prose(look):
    page = make_page(1, **look)
    (table,) = read_page(np.asarray(page.image()))
    assert_full(table, len(page.printed), len(page.printed[0]))
    assert table.header_lines == 1
    assert "INTEREST" in table.title
    assert table.turn == pytest.approx(90 * page.look.quarter_turns + page.look.skew, abs=0.2)


@pytest.mark.parametrize("quarters", range(4))
def test_boxes_are_on_the_page_as_it_was_given(quarters):
    sheet, wanted = plain()
    image = np.rot90(sheet.image, quarters)
    (table,) = read_page(image)
    assert table.turn == 90 * quarters
    width, height = sheet.page.size
    for _ in range(quarters):
        wanted = {at: (t, width - r, b, width - le) for at, (le, t, r, b) in wanted.items()}
        width, height = height, width
    assert_placed(table, wanted)


def test_a_given_rotation_is_kept():
    (table,) = read_page(np.rot90(plain()[0].image), rotation=90)
    assert table.turn == 90
    assert [cell.reading.text for cell in table.cells if cell.row == 1] == roots()[1]


def test_tables_one_under_another_are_two_and_a_region_picks_one():
    sheet = Sheet(20, 22)
    upper, lower = sheet.table(roots(5), 4, 2), sheet.table(roots(5, 20), 4, 13)
    sheet.write("The same continued", 8, 11.2, "ms")
    first, second = read_page(sheet.image)
    assert_placed(first, upper)
    assert_placed(second, lower)
    assert second.title == "The same continued"
    (only,) = read_page(sheet.image, region=(EM, 10 * EM, 19 * EM, 22 * EM))
    assert_placed(only, lower)


def test_prose_that_runs_beside_a_table_is_left_out():
    sheet = Sheet(42, 16)
    wanted = sheet.table(roots(), 3, 3)
    for line in range(11):
        sheet.write(PROSE[5 * line :][:54].strip(), 16, 1.7 + 1.3 * line, "ls")
    (table,) = read_page(sheet.image)
    assert_placed(table, wanted)


def test_numbers_may_be_headings_and_have_spaces_in_them():
    rows = [["N", "0", "1", "2"]]
    for n in range(20, 28):
        logs = [f"{math.log10(n + tenth / 10):.6f}" for tenth in range(3)]
        rows.append([str(n), *(f"{log[:5]} {log[5:]}" for log in logs)])
    sheet = Sheet(24, 15)
    wanted = sheet.table(rows, 3, 2, pitch=5.5)
    (table,) = read_page(sheet.image)
    assert table.header_lines == 1
    assert_placed(table, wanted)


def test_empty_cells_signs_and_dashes_keep_their_places():
    rows = [["n", "a", "b", "c", "d"]]
    rows += [
        [str(n), *(f"{n * k}.5" if k < n - 3 else "" for k in range(1, 5))] for n in range(5, 9)
    ]
    rows += [["9", "\N{MINUS SIGN}4.25", "\N{EM DASH}", "17.", ".125"]]
    sheet = Sheet(22, 11)
    wanted = sheet.table(rows, 3, 2, pitch=4)
    (table,) = read_page(sheet.image)
    assert_placed(table, wanted)


def test_leaders_rules_and_specks_are_in_no_cell():
    sheet = Sheet(20, 16)
    wanted = sheet.table(roots(), 3, 3, pitch=6)
    for row in range(1, 9):
        sheet.write(". . . . .", 3.4, 3 + 1.3 * row, "ls")
        sheet.rule(9.25, 2.3 + 1.3 * row, 9.25, 2.8 + 1.35 * row)
        sheet.pen.point((15.2 * EM, (3 + 1.3 * row) * EM), 0)
    sheet.pen.rectangle((0, 0, EM, 16 * EM), 20)
    (table,) = read_page(sheet.image)
    assert_placed(table, wanted)


def test_a_leader_does_not_take_the_decimal_point():
    sheet = Sheet(18, 16)
    wanted = sheet.table([[label, inverse] for label, _, inverse in roots()], 3, 3, pitch=10)
    for row in range(1, 9):
        sheet.write("    ".join("." * 5), 4.4, 3 + 1.3 * row, "ls")
    (table,) = read_page(sheet.image)
    assert_placed(table, wanted)


def test_a_heading_spans_the_columns_under_it():
    sheet = Sheet(26, 16)
    sheet.table([[*row, row[1]] for row in roots()], 4, 4)
    sheet.write("Functions", 12.7, 2.2, "ms")
    sheet.rule(6, 2.7, 19.3, 2.7)
    (table,) = read_page(sheet.image)
    assert table.header_lines == 2
    assert [(cell.column, cell.span) for cell in table.cells if cell.row == 0] == [(1, 3)]


@pytest.mark.parametrize(("curl", "taper"), [(1.5, 0), (0, 0.05), (1, 0.03)])
def test_a_bent_page_is_flattened(curl, taper):
    sheet = Sheet(36, 26)
    sheet.table([a + b for a, b in zip(roots(16), roots(16, 18), strict=True)], 5, 3)
    height, width = sheet.image.shape
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    across = x + taper * (x - width / 2) * (2 * y / height - 1)
    down = y - 2 * curl * EM * (x / width) ** 4
    bent = cv2.remap(sheet.image, across, down, cv2.INTER_LINEAR, borderValue=255)
    (table,) = read_page(bent)
    assert_full(table, 16, 6)
    for cell in table.cells:
        left, top, right, bottom = cell.box
        inked = np.sum(bent[top - 2 : bottom + 2, left - 2 : right + 2] < 128)
        assert inked == np.sum(bent[top - 6 : bottom + 6, left - 9 : right + 9] < 128) > 0


def test_a_page_with_no_table_has_none():
    sheet = Sheet(26, 12)
    for line in range(7):
        sheet.write(PROSE[17 * line :][:52], 1, 2 + 1.3 * line, "ls")
    noise = np.random.default_rng(0).integers(0, 256, (500, 500), dtype=np.uint8)
    blots = np.where(cv2.GaussianBlur(noise, (0, 0), 3) < 120, 0, 255).astype(np.uint8)
    blanks = [
        np.full(shape, shade, np.uint8)
        for shape in [(1, 1), (300, 2), (200, 200)]
        for shade in (0, 255)
    ]
    for image in sheet.image, noise, blots, *blanks:
        assert read_page(image) == []
    assert read_page(plain()[0].image, region=(5000, 5000, 6000, 6000)) == []


@pytest.mark.skipif(not (SHARED / "pages").is_dir(), reason="needs the scans of real pages")
@pytest.mark.parametrize(
    ("name", "rows", "columns", "spans"),
    [
        ("steam1919_p147", 17, 9, []),
        ("steam1919_p309", 12, 11, [(4, 2), (6, 2)]),
        ("mechanics1914_p178", 16, 6, [(1, 2), (4, 2)]),
        ("mechanics1914_p179", 16, 10, [(1, 9)]),
    ],
)
def test_real_pages(name, rows, columns, spans):
    path = SHARED / "pages" / f"{name}.png"
    (table,) = read_page(np.asarray(Image.open(path).convert("L")))
    assert_full(table, rows, columns)
    assert [(cell.column, cell.span) for cell in table.cells if cell.span > 1] == spans


@pytest.mark.parametrize("seed", [1, 7, 30010])
def test_worn_headings_and_rules_make_no_row(seed):
    page = random_page(seed, worn=True)
    (table,) = read_page(np.asarray(page.image()))
    last = table.cells[-1]
    rows, columns = last.row + 1 - table.header_lines, 1 + max(cell.column for cell in table.cells)
    assert (rows, columns) == (len(page.printed), len(page.printed[0]))


@pytest.mark.parametrize(
    "look",
    [
        {"separators": True, "tight": True, "show_through": 0.3},
        {"uneven": True, "fives": True, "facing": True},
    ],
)
def test_an_early_page_keeps_its_rows_and_headings(look):
    page = make_page(3, rows=30, panels=2, size=24, **look)
    (table,) = read_page(np.asarray(page.image()))
    printed = {(i, j): text for i, line in enumerate(page.printed) for j, text in enumerate(line)}
    assert body_of(table) == printed
    assert [cell.reading.text for cell in table.cells if cell.row == 0] == 2 * page.heading
    assert table.notes == ["The strip of the facing page is not read."] * page.look.facing


def test_no_misreading_of_an_early_page_is_called_printed():
    page = early_page(102)
    (table,) = read_page(np.asarray(page.image()))
    assert_full(table, len(page.printed), len(page.printed[0]))
    body = [cell for cell in table.cells if cell.row >= table.header_lines]
    wrong = [
        c for c in body if c.reading.text != page.printed[c.row - table.header_lines][c.column]
    ]
    assert len(wrong) < 0.1 * len(body)
    assert [cell for cell in wrong if cell.reading.opinion == "printed"] == []


def test_a_heading_on_its_side_is_read():
    sheet = Sheet(20, 18)
    sheet.table(roots()[1:], 4, 7)
    for x, words in (3.3, "Number"), (7.5, "Square root"), (12.7, "Inverse"):
        lying = Sheet(6, 2)
        lying.write(words, 0.2, 1.2, "ls")
        sheet.page.paste(lying.page.rotate(90, expand=True), (round((x - 0.5) * EM), 0))
    (table,) = read_page(sheet.image)
    heading = [cell.reading.text for cell in table.cells if cell.row < table.header_lines]
    assert heading == ["Number", "Square root", "Inverse"]
