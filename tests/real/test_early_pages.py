"""Pages from 1515 on, against model-labelled transcriptions that have a line for each row of a panel."""

import re
from difflib import SequenceMatcher

import pytest

from bassette.scan.scanner import scan_files
from support import SHARED

PAGES = [
    "almagest1515.png",
    "arbuthnot1710_p189.jpg",
    "briggs1617.jpg",
    "euler1822_figurate.pdf",
    "euler1822_pell.pdf",
    "manitius1912.png",
    "steam1919_p110.png",
    "steam1919_p251.png",
]


def bare(text):
    return re.sub("[°′″‴ᵖ ]", "", text).rstrip(".")


def read(name):
    return scan_files([SHARED / "pages" / name])


@pytest.mark.parametrize("name", PAGES)
def test_the_cells_are_read_and_no_wrong_figure_is_called_printed(name):
    lines = [[s for _, s in sorted(line.sightings.items()) if s.text] for line in read(name).lines]
    truth = (SHARED / "pages" / name).with_suffix(".truth.tsv").read_text("utf-8")
    rows = [[bare(text) for text in line.split("\t") if text] for line in truth.splitlines()]
    right, wrong = 0, []
    for row in filter(None, rows):
        matches = [
            SequenceMatcher(None, row, [bare(s.text) for s in line], False) for line in lines
        ]
        sizes = [sum(block.size for block in match.get_matching_blocks()) for match in matches]
        best = sizes.index(max(sizes))
        right += sizes[best]
        for kind, start, stop, first, last in matches[best].get_opcodes():
            if (
                kind == "replace"
            ):  # the other panels' cells come before a row's first, or after its last
                count = stop - start
                wrong += (
                    lines[best][first:last][-count:]
                    if start == 0
                    else lines[best][first:last][:count]
                )
    assert right >= 0.95 * sum(map(len, rows))
    assert [seen.text for seen in wrong if seen.opinion == "printed"] == []


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("steam1919_p110.png", 2 * "120 140 160 180 200 250 300 "),
        (
            "steam1919_p251.png",
            "50 60 70 80 90 100 110 125 150 175 100 110 125 150 175 200 225 250",
        ),
    ],
)
def test_small_numbers_in_headings_are_read(name, numbers):
    headings = [text for line in read(name).lines if line.is_heading for text in line.fields]
    assert [text for text in headings if text[:1].isdecimal()] == numbers.split()


def test_the_edge_of_the_book_and_the_facing_page_make_no_columns():
    reading = read("briggs1617.jpg")
    assert {len(line.fields) for line in reading.lines} == {4}
    assert reading.notes == ["The strip of the facing page is not read."]
