"""Pages of two books against their proofread transcriptions."""

import re
from functools import cache

import numpy as np
import pytest
from PIL import Image

pytest.importorskip("onnxruntime")

from bassette.scan import page
from support import SHARED

# The panels that the transcriber set one under another.
PANELS = {
    "steam1919_p147": 3,
    "steam1919_p309": 1,
    "mechanics1914_p178": 1,
    "mechanics1914_p179": 1,
}
# As printed, by row and column from 0. The transcriber changed the first two.
MISPRINTS = {
    "mechanics1914_p178": {
        (7, 5): "7.026",
        (6, 3): "1 7/8",
        (0, 1): ".110",
        (0, 5): "3.400",
        (1, 5): "3.838",
        (2, 5): "4.303",
        (3, 5): "4.795",
        (4, 5): "5.312",
        (5, 5): "5.857",
        (6, 5): "6.428",
        (8, 5): "7.650",
        (9, 5): "8.301",
        (10, 5): "8.978",
    },
    "mechanics1914_p179": {(12, 4): "4.48"},
}


def printed(name):
    lines = (SHARED / "pages" / f"{name}.txt").read_text().splitlines()
    rows = [
        [cell.strip().replace("-", " ") for cell in line.strip(" |").split("|")]
        for line in lines
        if re.fullmatch(r"[| ]*\d[\d ./-]*\|[\d ./|-]*", line)
    ]
    depth = len(rows) // PANELS[name]
    side_by_side = [[text for row in rows[i::depth] for text in row] for i in range(depth)]
    cells = {(i, j): text for i, row in enumerate(side_by_side) for j, text in enumerate(row)}
    return cells | MISPRINTS.get(name, {})


@cache
def read(name):
    (table,) = page.read_page(np.asarray(Image.open(SHARED / "pages" / f"{name}.png").convert("L")))
    return {(cell.row - table.header_lines, cell.column): cell.reading for cell in table.cells}


@pytest.mark.parametrize("name", PANELS)
def test_the_entries_are_read_exactly_and_the_rest_are_doubted(name):
    wanted, found = printed(name), read(name)
    right = [at for at, text in wanted.items() if at in found and found[at].text == text]
    misread = {at: found.get(at) for at in wanted if at not in right}
    trusted = sum(found[at].opinion == "printed" for at in right)
    print(f"{name}: {len(right)} of {len(wanted)}, {trusted} called printed; misread: {misread}")
    assert len(right) >= 0.97 * len(wanted)
    assert trusted >= 0.85 * len(right)
    assert not [one for one in misread.values() if one and one.opinion == "printed"]


@pytest.mark.parametrize("name", MISPRINTS)
def test_the_misprints_are_called_printed(name):
    found = {at: (read(name)[at].text, read(name)[at].opinion) for at in MISPRINTS[name]}
    assert found == {at: (text, "printed") for at, text in MISPRINTS[name].items()}
