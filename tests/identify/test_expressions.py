"""The search of short expressions, heard by the judge as any other proposer is."""

import math

import pytest

from bassette.audit.reading.witness import read_table
from bassette.audit.stages import read_cells
from bassette.identify.expressions import short_expressions
from bassette.identify.probes import searchable
from bassette.identify.recognition import identify
from bassette.identify.series import series_of
from unnamed_tables import EMPIRICAL, empirical


def tabulated(folder, formula, places, rows=range(1, 41), cut=round):
    """With slips in the second row and the seventeenth."""
    units = [cut(eval(formula, vars(math) | {"row": row}) * 10**places) for row in rows]
    units[1] += 70
    units[16] -= 300
    lines = (f"{row}\t{n / 10**places:.{places}f}\n" for row, n in zip(rows, units, strict=True))
    (path := folder / "table.tsv").write_text("n\tvalue\n" + "".join(lines))
    return read_table(path)


def column_of(reading):
    return series_of(read_cells(reading).witness)[0]


@pytest.mark.parametrize("cut", [round, math.trunc])
@pytest.mark.parametrize(
    ("formula", "places"),
    [
        ("(sqrt(row) - 1)**2", 4),
        ("row*log(row)", 3),
        ("1000/sqrt(tan(radians(2*row)))", 0),
        ("149.7/sqrt(sin(radians(row)))", 2),
        ("sqrt(47**2 + row**2)", 4),
        ("12.5*row/(row + 3.7)", 4),
        ("row*exp(-row/35)", 5),
        ("degrees(atan(row/12))", 4),
        ("row - 0.317*degrees(sin(radians(row)))", 6),
    ],
)
def test_an_expression_is_found_in_spite_of_slips(tmp_path, formula, places, cut):
    found = short_expressions(column_of(tabulated(tmp_path, formula, places, cut=cut)))
    assert formula in [proposal.formula for proposal in found]


def test_the_judge_adopts_it(tmp_path):
    best = identify(tabulated(tmp_path, "row*log10(row)", 4)).candidates[0]
    assert (best.formula, best.reproduces, best.cells) == ("row*log10(row)", 38, 40)


def test_rows_may_be_negative_or_nought(tmp_path):
    column = column_of(tabulated(tmp_path, "sqrt(20**2 - row**2)", 4, range(-20, 21)))
    found = [proposal.formula for proposal in short_expressions(column)]
    assert {"sqrt(20**2 - row**2)", "sqrt(400 - row**2)"} & {*found}


def test_a_column_that_scatters_is_not_searched(tmp_path):
    assert searchable(column_of(tabulated(tmp_path, "sqrt(row)", 4)))
    assert not searchable(column_of(tabulated(tmp_path, "sqrt(row) + row**3 % 17/100", 4)))


@pytest.mark.parametrize("kind", EMPIRICAL)
def test_no_formula_is_invented_for_an_empirical_curve(tmp_path, kind):
    for seed in range(3):
        (path := tmp_path / f"{seed}.tsv").write_text(empirical(kind, seed).printed.text())
        assert not identify(read_table(path)).formulas
