"""Cells are drawn one by one here, so that no finding of the table comes into it."""

import random
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

pytest.importorskip("onnxruntime")

from bassette.scan.layout.slots import Slot, SlotGrid
from bassette.scan.ocr.cells import read_slots
from bassette.scan.ocr.numerals import doubt_the_odd, reading
from bassette.scan.ocr.recognition import Recognition, chance_of, merged, spellings
from drawn_pages import FACES, FONTS

EM, TALL = 44, 30


def drawn(*pieces, face="times"):
    """A piece is a text, or a text with its x, its baseline and its size, or a rule's two ends."""
    upright = Image.new("L", (500, 220), 255)
    pen = ImageDraw.Draw(upright)
    for piece in pieces:
        if isinstance(piece[0], int):
            pen.line(piece, 0, 2)
            continue
        text, x, y, size = (piece, 20, 100, EM) if isinstance(piece, str) else piece
        for sign in text:
            font = ImageFont.truetype(FONTS / FACES[face][0 if sign.isdigit() else 1], size)
            pen.text((x, y), sign, 0, font, anchor="ls")
            x += font.getlength(sign)
    return np.array(upright.crop(upright.point(lambda shade: shade < 128).getbbox()))


def read(*columns, header_lines=0):
    slots = [
        Slot(row, column, (0, 0, *picture.shape[::-1]), picture)
        for column, pictures in enumerate(columns)
        for row, picture in enumerate(pictures)
    ]
    readings = iter(read_slots(SlotGrid(slots, header_lines, TALL, np.eye(3)[:2])))
    return [[next(readings) for _ in pictures] for pictures in columns]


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
    heading = drawn(("Weight", 20, 50, 34), ("in 10", 30, 90, 34), ("Pounds", 20, 130, 34))
    assert read([heading, *body()[:3]], header_lines=1)[0][0].text == "Weight in 10 Pounds"


def test_a_point_that_is_not_printed_is_not_supplied_but_is_doubted():
    *_, bare, longer = read([*body(), drawn("48213"), drawn("48.2137")])[0]
    assert (bare.text, bare.opinion) == ("48213", "misread")
    assert (longer.text, longer.opinion) == ("48.2137", "printed")


def test_points_lost_from_half_a_column_are_doubted():
    column = ["1.4685", "1 5126", "1 5580", "1.6047", "1 6528", "1.7024"]
    _, found = read(body(), [drawn(text) for text in column])
    assert [one.opinion == "printed" for one in found] == ["." in text for text in column]
    assert found[1].alternatives[0] == "1.5126"


def test_lost_leading_points_and_a_lone_ditto_are_doubted():
    columns = [
        [".97087", ".94260", ".91514", ".88849", ".86261", ".83748", ".81309", ".78941"],
        [".94340", "89000", "83962", "79209", "74726", "70496", "66506", "62741"],
        ["8", "9", "10", '"', "12", "13", "14", "15"],
    ]
    found = doubt_the_odd(
        [{(j, i): reading(t, 1.0) for i, t in enumerate(texts)} for j, texts in enumerate(columns)]
    )
    assert found[1, 1].alternatives == (".89000",) and found[2, 3].alternatives == ("11",)
    assert set(found) == {(1, i) for i in range(8)} | {(2, 3)}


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


def test_blots_and_blanks_are_never_called_printed():
    noise = np.random.default_rng(0).choice(np.array([0, 255], np.uint8), (30, 90))
    odd = [noise, np.zeros((30, 60), np.uint8), np.full((9, 9), 255, np.uint8), noise[:1, :1] * 0]
    assert {one.opinion for one in read(body() + odd)[0][-4:]} == {"misread"}
    assert read() == []


def test_the_chances_of_look_alikes_add_up_over_all_paths():
    chances = np.array([[0.1, 0.3, 0.2, 0.4], [0.5, 0.25, 0.25, 0]], np.float32)
    recognition = merged(Recognition(["", "I", "1", "7"], chances, np.arange(2.0)))
    assert spellings(recognition)[0] == "1"
    assert chance_of("1", recognition) == pytest.approx(0.5 * 0.5 + 0.5 * 0.5 + 0.1 * 0.5)
    assert chance_of("11", recognition) == 0
