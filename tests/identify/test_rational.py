"""Quotients of polynomials, from their rounded cells."""

import math
import random
from fractions import Fraction
from pathlib import Path

import pytest

from bassette.audit.reading.witness import read_table
from bassette.audit.stages import read_cells
from bassette.identify.rational import rational_functions
from bassette.identify.recognition import identify
from bassette.identify.series import series_of

DE_MOIVRE = Path(__file__).parents[2] / "data/demoivre_1756_bassette/table.tsv"


def recovered(path):
    columns = series_of(read_cells(read_table(path)).witness)
    return [proposal.formula for series in columns for proposal in rational_functions(series)]


def written(folder, rows, entries):
    path = folder / "table.tsv"
    lines = (f"{row}\t{entry}\n" for row, entry in zip(rows, entries, strict=True))
    path.write_text("n\tvalue\n" + "".join(lines))
    return path


def test_de_moivres_formulas_come_from_his_numbers_alone():
    assert recovered(DE_MOIVRE) == [
        "2*row",
        "row*(row - 1)",
        "2*row*(row - 1)*(row - 2)/(3*(row - 3))",
        "row*(row - 1)*(row - 2)/(3*(row - 3))",
    ]


@pytest.mark.parametrize("cut", [round, math.trunc])
@pytest.mark.parametrize(
    ("formula", "places"),
    [
        ("row*(row + 1)*(2*row + 1)/6", 0),
        ("100*row/(row + 37)", 3),
        ("(row**2 + 1)/(2*row + 3)", 4),
        ("(90 - row)/(row + 10)", 5),
        ("100000/(row + 17)", 1),
        ("-7*row**2/(row**2 + row + 11)", 6),
        ("(row - 1)*(row - 3)/((row + 5)*(2*row + 7))", 7),
        ("row**4 + 3*row + 7", 0),
    ],
)
def test_a_quotient_is_recovered_in_spite_of_slips(tmp_path, formula, places, cut):
    rows = range(1, 61)
    exact = (eval(formula, {"row": Fraction(row)}) for row in rows)
    units = [cut(value * 10**places) for value in exact]
    for index, slip in ((0, 30), (23, -400), (59, 9)):
        units[index] += slip
    entries = [f"{unit / 10**places:.{places}f}" for unit in units]
    assert recovered(written(tmp_path, rows, entries)) == [formula]


@pytest.mark.parametrize("seed", range(5))
def test_a_random_walk_is_no_quotient(tmp_path, seed):
    generator, entries = random.Random(seed), [500]
    for _ in range(39):
        entries.append(entries[-1] + generator.randint(0, 30))
    assert recovered(written(tmp_path, range(40), entries)) == []


def test_the_judge_prefers_de_moivres_formulas_to_the_parabolas_that_come_near():
    found = identify(read_table(DE_MOIVRE))
    assert [formula.split(": ")[1] for formula in found.formulas] == recovered(DE_MOIVRE)
    counts = [(one.reproduces, one.cells) for one in found.candidates[:4]]
    assert counts == [(22, 22), (22, 22), (23, 23), (23, 24)]  # row 52 follows a fifth formula


@pytest.mark.parametrize("entries", [[0] * 12, [0] * 9 + [1, 2, 3], [7] * 12])
def test_a_column_of_few_numbers_is_not_searched(tmp_path, entries):
    assert recovered(written(tmp_path, range(12), entries)) == []
