"""What cells say. They are drawn in a plain grid, so that finding the table is no trouble."""

import random
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

pytest.importorskip("onnxruntime")

from bassette.scan.page import read_page
from bassette.scan.pixels.numbers import doubt_the_odd, reading
from bassette.scan.pixels.recogniser import Recognition
from drawn_pages import FACES, FONTS

EM, LEADING, PITCH = 44, 72, 400


def drawn(*pieces, face="times"):
    """A piece is a text, or a text with its x, its baseline and its size, or a rule's two ends."""
    cell = Image.new("L", (PITCH, 220), 255)
    pen = ImageDraw.Draw(cell)
    for piece in pieces:
        if isinstance(piece[0], int):
            pen.line(piece, 0, 2)
            continue
        text, x, y, size = (piece, 20, 100, EM) if isinstance(piece, str) else piece
        for sign in text:
            font = ImageFont.truetype(FONTS / FACES[face][0 if sign.isdigit() else 1], size)
            pen.text((x, y), sign, 0, font, anchor="ls")
            x += font.getlength(sign)
    return np.array(cell)


def table_of(*columns):
    """Beside a column of labels."""
    rows = max(map(len, columns))
    page = np.full((LEADING * rows + 220, PITCH * (len(columns) + 1)), 255, np.uint8)
    for j, cells in enumerate(
        [[drawn((str(20 + i), 250, 100, EM)) for i in range(rows)], *columns]
    ):
        for i, cell in enumerate(cells):
            place = page[LEADING * i :, PITCH * j :][:220, :PITCH]
            np.minimum(place, cell, out=place)
    (table,) = read_page(page, rotation=0)
    return table


def read(*columns):
    cells = table_of(*columns).cells
    return [[c.reading for c in cells if c.column == j + 1] for j in range(len(columns))]


def texts(readings):
    return [reading.text for reading in readings]


@cache
def numbers(point="."):
    rng = random.Random(1)
    return [f"{rng.randrange(10, 100)}{point}{rng.randrange(1000):03}" for _ in range(14)]


def body(face="times", point="."):
    return [drawn(text, face=face) for text in numbers(point)]


def test_old_style_figures_and_leading_points_are_read_and_called_printed():
    odd = ["10", "11", "1", "80", "100", "8", "101"]
    small = [".0110", ".8001", ".5", ".9174"]
    columns = [[drawn(text, face="old_style") for text in column] for column in (odd, small)]
    found = read(body("old_style"), *columns)
    assert list(map(texts, found)) == [numbers(), odd, small]
    assert [one for one in found[0] + found[2] if one.opinion != "printed"] == []


@pytest.mark.parametrize(("point", "written"), [(",", ","), ("·", ".")])
def test_a_comma_stays_and_a_raised_point_is_a_point(point, written):
    assert texts(*read(body(point=point))) == numbers(written)


@pytest.mark.parametrize(
    "column",
    [
        ["−1.25", "+3.07", "−.48", "12.5"],
        ["5° 13′ 46″", "10° 20′ 8″", "41° 7′ 30″"],
        ["£105 10s. 6d.", "£2 19s. 10d.", "18s. 4d."],
        ["1,234.50", "12,870.25", "3,006.18"],
        ["12:30", "4:15", "9:48"],
        ["12 345", "67 890", "40 213"],
        ["1/600", "3/16", "7/8"],
        ["1.05", "do.", "—", "2.60", "Infinite"],
        ["Oil", "Iron", "Soil"],
    ],
)
def test_signs_units_and_words_stay_what_they_are(column):
    _, found = read(body(), [drawn(text) for text in column])
    assert texts(found) == [text.replace("−", "-") for text in column]


def test_ditto_marks():
    assert texts(*read([drawn(text) for text in ["15", '"', ",,", "20"]])) == ["15", '"', '"', "20"]


def test_fractions_stacked_and_slanted_with_a_whole_number_or_without():
    stacked = [("3", 57, 83, 26), (48, 88, 78, 88), ("16", 50, 110, 26)]
    slanted = [("7", 48, 86, 28), (52, 104, 80, 66), ("8", 72, 104, 28)]
    cells = [stacked, ["2", *stacked], slanted, ["1", *slanted], ["3½"], ["¾"]]
    _, found = read(body(), [drawn(*pieces) for pieces in cells])
    assert texts(found) == ["3/16", "2 3/16", "7/8", "1 7/8", "3 1/2", "3/4"]


def test_the_lines_of_a_heading_are_joined():
    heading = drawn(("Weight", 20, 30, 34), ("in 10", 30, 68, 34), ("Pounds", 20, 106, 34))
    assert read([heading, *body()[:6]])[0][0].text == "Weight in 10 Pounds"


def test_a_ring_is_a_nought_and_a_separator_is_no_figure():
    noughts = ["0", "30", "0", "0", "0", "10", "0"]
    groups = [f"{n:015}" for n in (0, 10**14, 3010299956639, 11139433523068, 7, 10101, 110011)]
    groups = [f"{text[:5]},{text[5:10]},{text[10:]}" for text in groups]
    found = read(*([drawn(text, face="old_style") for text in one] for one in (noughts, groups)))
    assert list(map(texts, found)) == [noughts, groups]


def test_a_point_that_is_not_printed_is_not_supplied_but_is_doubted():
    *_, bare, longer = read([*body(), drawn("48213"), drawn("48.2137")])[0]
    assert (bare.text, bare.opinion) == ("48213", "misread")
    assert (longer.text, longer.opinion) == ("48.2137", "printed")


def test_points_lost_from_half_a_column_are_doubted():
    column = ["1.4685", "1 5126", "1 5580", "1.6047", "1 6528", "1.7024"]
    _, found = read(body(), [drawn(text) for text in column])
    assert [one.opinion == "printed" for one in found] == ["." in text for text in column]
    assert found[1].alternatives[0] == "1.5126"


def test_lost_leading_points_are_doubted():
    columns = [
        [".97087", ".94260", ".91514", ".88849", ".86261", ".83748", ".81309", ".78941"],
        [".94340", "89000", "83962", "79209", "74726", "70496", "66506", "62741"],
        ["8", "9", "10", "11", "12", "13", "14", "15"],
    ]
    whole, lost, labels = ([*doubt_the_odd([reading(t, 1.0) for t in one])] for one in columns)
    assert {one.opinion for one in whole + labels} == {"printed"}
    assert {one.opinion for one in lost} == {"misread"} and lost[1].alternatives == (".89000",)


def test_a_lone_ditto_may_be_an_old_style_eleven():
    (found,) = read([drawn(text) for text in ["8", "9", "10", '"', "12", "13", "14", "15"]])
    assert (found[3].text, found[3].opinion, found[3].alternatives) == ('"', "misread", ("11",))


def test_a_break_in_a_sequence_is_read_as_printed():
    labels = ["21", "22", "23", "29", "25", "26"]
    _, found = read(body(), [drawn(text) for text in labels])
    assert [(one.text, one.opinion) for one in found] == [(text, "printed") for text in labels]


def test_two_figures_printed_over_each_other_are_doubted_and_the_same_each_time():
    column = [*body(), drawn("47.312", "47.372", "47.342")]
    (found,) = read(column)
    assert found[-1].opinion == "misread"
    assert found[-1].confidence < min(one.confidence for one in found[:-1])
    assert read(column) == [found]


def test_a_blotted_entry_is_doubted_or_named():
    column = body()
    column[5] = column[5].copy()
    column[5][68:104, 18:150] = 0
    column[9] = column[9].copy()
    column[9][70:102, 100:122] = 0
    table = table_of(column, body())
    found = {c.row: c.reading.opinion for c in table.cells if c.column == 1}
    assert found[9] == "misread"
    assert found.get(5) == "misread" or "in no cell" in table.notes[0]


def test_the_chances_of_look_alikes_add_up_over_all_paths():
    chances = np.array([[0.1, 0.3, 0.2, 0.4], [0.5, 0.25, 0.25, 0]], np.float32)
    recognition = Recognition(["", "I", "1", "7"], chances).of_figures()
    assert recognition.spellings()[0] == "1"
    assert recognition.chance_of("1") == pytest.approx(0.5 * 0.5 + 0.5 * 0.5 + 0.1 * 0.5)
    assert recognition.chance_of("11") == 0
