"""Columns that depend on each other, and on other tables."""

from fractions import Fraction as F
from itertools import pairwise

import pytest

import bassette
from bassette.audit.formulas.formula import Formula
from bassette.errors import InputError
from bassette.sources.plan import make_plan
from support import answer

LIVING = [1000, 855, 798, 760, 732, 710, 692, 680, 670, 661, 653, 646, 640, 634, 628, 622]
DEAD = 'Dead: printed("Living") - printed("Living", row + 1)'


def write(path, heading, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(",".join(map(str, row)) for row in [heading, *rows]) + "\n")
    return path


def life_table(path, living=None, dead=None):
    """`living` and `dead` replace the entries at some ages."""
    deaths = [*(a - b for a, b in pairwise(LIVING)), ""]
    rows = [
        [age, (living or {}).get(age, alive), (dead or {}).get(age, died)]
        for age, (alive, died) in enumerate(zip(LIVING, deaths, strict=True), start=1)
    ]
    return write(path, ["Age", "Living", "Dead"], rows)


def faults(result):
    return result.faults[["row", "column", "expected"]].values.tolist()


def test_the_dead_against_the_living(tmp_path):
    result = bassette.audit_files(life_table(tmp_path / "t.csv"), formula=DEAD)
    assert not result.has_fault
    dead = result.cells[result.cells.column == "Dead"]
    assert list(dead.status) == ["exact"] * 15 + ["blank"]


def test_one_slip_in_two_relations_is_reported_once_where_it_lies(tmp_path):
    result = bassette.audit_files(life_table(tmp_path / "t.csv", living={7: 629}), formula=DEAD)
    assert faults(result) == [["7", "Living", "692"]]
    assert list(result.faults.diagnosis) == ["transposition"]


def test_a_slip_in_one_relation_stays_with_its_cell(tmp_path):
    result = bassette.audit_files(life_table(tmp_path / "t.csv", dead={7: 42}), formula=DEAD)
    assert faults(result) == [["7", "Dead", "12"]]
    assert "may instead" in result.faults.note.iloc[0]


@pytest.mark.parametrize("carried, said", [(True, "the author's slip"), (False, "came afterwards")])
def test_a_dependent_column_dates_a_slip(tmp_path, carried, said):
    rows = [[n, n * n, n * n + n] for n in range(10, 30)]
    rows[5][1] = 252
    if carried:
        rows[5][2] = 252 + 15
    path = write(tmp_path / "t.csv", ["n", "Square.", "Pronic number"], rows)
    result = bassette.audit_files(path, formula=["row**2", "pronic: printed('square') + row"])
    assert faults(result) == [["15", "Square.", "225"]]
    assert said in result.faults.note.iloc[0]


def test_totals_across_and_down_cross_at_the_slip(tmp_path):
    rows = [[year, 3 * year % 71, 5 * year % 83] for year in range(1687, 1695)]
    rows = [[*row, row[1] + row[2]] for row in rows]
    rows.append(["In all", *(sum(row[j] for row in rows) for j in (1, 2, 3))])
    right, rows[3][2] = rows[3][2], rows[3][2] + 30
    path = write(tmp_path / "t.csv", ["Year", "Males", "Females", "Both"], rows)
    formulas = {"Both": 'printed("Males") + printed("Females")', "In all": "total()"}
    assert faults(bassette.audit_files(path, formula=formulas)) == [["1690", "Females", str(right)]]


def test_computed_is_the_models_value_and_reaches_past_the_table(tmp_path):
    rows = [[n, n**3, (n + 1) ** 3 - n**3] for n in range(1, 13)]
    rows[4][1] = 152
    path = write(tmp_path / "t.csv", ["n", "Cube", "Diff."], rows)
    difference = 'Diff: computed("Cube", row + 1) - computed("Cube")'
    cells = answer("audit", path, "--formula", "Cube: row**3", "--formula", difference)["cells"]
    assert [cell["printed"] for cell in cells if cell["status"] != "exact"] == ["152"]


def test_a_long_column_made_from_itself(tmp_path):
    rows = [[n, n * (n + 1) // 2] for n in range(1500, 0, -1)]
    path = write(tmp_path / "t.csv", ["n", "Sum"], rows)
    cells = bassette.audit_files(path, formula='computed("Sum", row - 1) + row').cells
    assert list(cells.status) == ["exact"] * 1499 + ["unchecked"]


def test_a_second_label(tmp_path):
    pairs = [(a, b) for a in (10, 15, 20) for b in (20, 25, 30, 35)]
    rows = [[a, b, f"{(200 - a - b) / 10:.2f}", f"{(200 - a - b) / 20:.2f}"] for a, b in pairs]
    path = write(tmp_path / "t.csv", ["Younger", "Elder", "1", "2"], rows)
    result = bassette.audit_files(path, formula="(200 - row - row2)/(10*col)", label_columns=2)
    assert set(result.cells.status) == {"exact"}


def test_a_label_out_of_its_run_is_the_slip(tmp_path):
    rows = [[79 if n == 70 else n, n * n] for n in range(60, 85)]
    result = bassette.audit_files(write(tmp_path / "t.csv", ["n", "x"], rows), formula="row**2")
    assert faults(result) == [] and "audited as 70" in result.findings[0].text


@pytest.mark.parametrize(
    "formulas, named",
    [
        (['Dead: computed("Living")', 'Living: computed("Dead")'], "cycle: row .1. under .*Dead"),
        (['Dead: computed("Living")'], "has no formula"),
        (["Deaths: row"], "@2 .Living., @3 .Dead"),
        (['printed("Alive")'], "No column is headed"),
        (["row", "col"], "Two formulas have no heading"),
        (['printed("Living", "other")'], "Write printed"),
        (['printed("Living", row, "nowhere")'], "nowhere"),
        (['sin("Living")'], "quoted words belong only"),
    ],
)
def test_refusals(tmp_path, formulas, named):
    with pytest.raises(InputError, match=named):
        bassette.audit_files(life_table(tmp_path / "t.csv"), formula=formulas)


@pytest.fixture
def annuities(tmp_path):
    def value(age):
        return sum(LIVING[age - 1 + k] / 1.06**k for k in range(1, 17 - age)) / LIVING[age - 1]

    rows = [[age, f"{value(age):.4f}"] for age in range(1, 15)]
    folder = write(tmp_path / "data/annuities/t.csv", ["Age", "Years"], rows).parent
    (folder / "table.yaml").write_text(
        "format_version: 1\nwitnesses: t.csv\nformula: >-\n"
        '  sum(printed("Living", row + k, "lives") / 1.06**k, k, 1, 16 - row)\n'
        '  / printed("Living", row, "lives")\n'
    )
    life_table(tmp_path / "data/lives/t.csv")
    (tmp_path / "data/lives/table.yaml").write_text("format_version: 1\nwitnesses: t.csv\n")
    return folder


def test_annuities_against_another_sources_life_table(annuities):
    assert set(bassette.audit_files(annuities).cells.status) == {"rounded"}
    life_table(annuities.parent / "lives/t.csv", living={12: 664})
    result = bassette.audit_files(annuities)
    assert faults(result) == []
    (finding,) = result.findings
    assert finding.fault and "664 for 646" in finding.text and "lives" in finding.text


def test_the_other_table_is_an_input_of_the_rule(annuities, monkeypatch):
    monkeypatch.chdir(annuities.parents[1])
    files = {str(path) for path in make_plan(["annuities"]).tables["annuities"].files}
    assert {"data/lives/t.csv", "data/lives/table.yaml"} < files


@pytest.mark.parametrize(
    "text, expected",
    [
        ("round(2.345, 2)", F("2.35")),
        ("round(-2.345, 2)", F("-2.35")),
        ("trunc(-2.349, 2)", F("-2.34")),
        ("round(1250, -2)", 1300),
        ("round(pi) + trunc(sqrt(2), 5)", F("4.41421")),
        ("trunc(sin(radians(30)), 5)", F(1, 2)),
    ],
)
def test_round_and_trunc(text, expected):
    assert Formula(text).value(None, None, 1) == (expected, True)


SHIRES = [
    ["Ash", 120, 3],
    ["Elm", 45, 5],
    ["", 165, 4],
    ["Oak", 70, 9],
    ["Yew", "", 2],
    ["Fir", 33, 4],
    ["", 130, 5],
]


def test_rows_without_labels_are_named_by_their_places(tmp_path):
    path = write(tmp_path / "t.csv", ["Town", "Acres", "Rent"], SHIRES)
    formulas = [f"row @{i} under @2: subtotal()" for i in (3, 7)]
    formulas += ["row @3 under @3: mean()", "row @7 under @3: mean(3)"]
    result = bassette.audit_files(path, formula=formulas)
    assert faults(result) == [["", "Acres", "103"]]
    assert list(result.cells.status).count("exact") == 3


def test_a_columns_mean_runs_across_and_leaves_out_blanks(tmp_path):
    rows = [["Ash", 12, 18, 30, 20], ["Elm", 41, "", 45, 43], ["Oak", 7, 8, 12, 19]]
    rows += [["Yew", 5, 6, 10, 7], ["Fir", 20, 30, 43, 31]]
    path = write(tmp_path / "t.csv", ["Town", "May", "June", "July", "Mean"], rows)
    assert faults(bassette.audit_files(path, formula="Mean: mean()")) == [["Oak", "Mean", "9"]]


def test_neighbours_need_no_numbers_in_their_labels(tmp_path):
    towns = ["Ash", "Elm", "Oak", "Yew", "Fir", "Box"]
    rows = zip(towns, [0, 14, 37, 52, 80, 91], ["", 14, 23, 51, 28, 11], strict=True)
    path = write(tmp_path / "t.csv", ["Town", "Miles", "Stage"], rows)
    result = bassette.audit_files(path, formula='Stage: printed("Miles") - above("Miles")')
    assert faults(result) == [["Yew", "Stage", "15"]]


@pytest.mark.parametrize(
    "formula, said",
    [
        ("row @8: total()", "rows are @1 to @7"),
        ("row @0: total()", "rows are @1 to @7"),
        ("row @3 under @9: total()", "No entries stand at"),
        ('row @3: subtotal("Acres")', "for the last 3 entries"),
        ("row @3: mean(0)", "for the last 3 entries"),
    ],
)
def test_a_bad_row_or_run_is_refused(tmp_path, formula, said):
    path = write(tmp_path / "t.csv", ["Town", "Acres", "Rent"], SHIRES)
    with pytest.raises(InputError, match=said):
        bassette.audit_files(path, formula=formula)


def test_a_parameter_may_still_be_called_mean():
    assert Formula("row - mean", {"mean": 2}).value(F(5), None, 1).number == 3
