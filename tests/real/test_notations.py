"""Other people's transcriptions."""

from fractions import Fraction

import pytest

from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.table.notation.plain import Style
from support import SHARED

CHORD = "120*sin(radians(row/2))"


@pytest.mark.parametrize(
    ("name", "formula", "cells"),
    [
        ("primes.tsv", "60*sin(radians(row))", 9),
        ("money.tsv", "100*1.05**row", 9),
        ("places_with_spaces.tsv", CHORD, 20),
        ("places_in_columns.tsv", CHORD, 120),
        ("whole_base_60.tsv", "row**2", 17),
    ],
)
def test_sound_cases(name, formula, cells):
    counts = audit(read_table(SHARED / "cases/notation" / name), formula).counts()
    assert counts["exact"] + counts["rounded"] == sum(counts.values()) == cells


@pytest.mark.parametrize("formula", ["log10(row)", "log10(row) % 1", "100000*(log10(row)%1)"])
def test_mantissas(formula):
    result = audit(read_table(SHARED / "tables/logarithms_480_1810.html"), formula)
    assert len(result.faults()) == 11


def test_premiums():
    result = audit(read_table(SHARED / "tables/premiums_1810.html"))
    assert [cell.number.value * 240 for cell in result.grid[0]] == [215, 275, 463]


def test_syzygies():
    result = audit(read_table(SHARED / "tables/syzygies_1810.html", table=1))
    assert result.grid[1][0].number.value == Fraction(4 * 60 + 18, 3600)


@pytest.mark.parametrize("number", range(1, 5))
def test_chords(number):
    first = audit(read_table(SHARED / "tables/chords.md", table=number)).grid[2]
    assert first[0].row_argument == Fraction(3, 2)
    in_thirds = {cell.number.value * 60**3 for cell in first if cell.number}
    assert (3600 + 34 * 60 + 15) * 60 in in_thirds
    assert sum(cell.number.style == Style.SEXAGESIMAL for cell in first) == 2


def test_alfonsine():
    first = audit(read_table(SHARED / "tables/alfonsine_sun.json")).grid[0][0]
    assert first.number.value == Fraction(-130, 3600)


def test_raffle():
    result = audit(read_table(SHARED / "tables/raffle_1692.xml"))
    assert [cell.number.value for cell in result.cells] == [1, 3, 6, 4, 9, 9, 7, 9]
