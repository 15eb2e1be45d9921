import math
from fractions import Fraction as F

import pytest

from bassette import audit_files
from bassette.audit.compare import audit
from bassette.edition.establish import establish
from planting import DISCOUNT, clean_tables, discount_table, plant_and_audit, tabulate


def kinds(result):
    return [finding.kind for finding in result.findings]


def is_clean(result):
    return all(cell.status in ("exact", "rounded") for cell in result.cells)


@pytest.mark.parametrize("name", clean_tables())
def test_planted_slips_are_flagged_and_nothing_else(name):
    for seed in range(3):
        tally = plant_and_audit(*clean_tables()[name], seed)
        assert (tally["flagged"], tally["false alarms"]) == (tally["planted"], 0)


def test_columns_may_have_rules_and_steps_of_their_own():
    def write(n, rate):
        x = 20 * (1 + rate / 100) ** -n
        return f"{math.floor(x * 20) / 20 if rate == 6 else math.ceil(x * 100) / 100 if rate == 3 else x:.2f}"

    result = audit(tabulate(write, range(1, 41), [3, 4, 5, 6]), f"20*{DISCOUNT}")
    assert is_clean(result)
    assert [(cell.rule, cell.step * 100) for cell in result.grid[0]] == [
        ("ceiling", 1),
        ("nearest", 1),
        ("nearest", 1),
        ("truncate", 5),
    ]


@pytest.mark.parametrize(
    "write",
    [
        lambda n, _: f"{1.37**n:#.5g}",
        lambda n, _: f"{1.37**n:.{4 if n < 15 else 2}f}",
        lambda n, _: str(round(1.37**n, 3)),
        lambda n, _: f"{float(f'{1.37 ** (n + 15):.3g}'):.0f}",
    ],
    ids=["figures", "blocks", "zeros dropped", "whole figures"],
)
def test_precision_that_varies_is_no_fault(write):
    table = tabulate(write, range(1, 30), [0])
    assert is_clean(audit(table, "1.37**row" if float(table.cells[0][0]) < 2 else "1.37**(row+15)"))


def test_too_little_evidence_decides_nothing():
    result = audit(tabulate(lambda n, _: f"{1 / n:.2f}", [2, 3, 4, 9], [0]), "1/row")
    assert is_clean(result)
    assert {cell.rule for cell in result.cells} == {"undetermined"}


def test_swapped_columns_are_one_finding():
    table = discount_table()
    table.columns = ["5", "4", "3", "6"]
    table.cells[9][0] = ".7741"
    result = audit(table, DISCOUNT)
    assert kinds(result) == ["swapped_columns"]
    assert [cell.printed for cell in result.faults()] == [".7741"]


@pytest.mark.parametrize("damage", ["all columns", "one column", "renumbered", "exchanged"])
def test_shifted_rows_are_one_finding(damage):
    table = discount_table()
    if damage == "renumbered":
        table.rows[:16] = map(str, range(9, -7, -1))
    elif damage == "exchanged":
        table.cells[5], table.cells[6] = table.cells[6], table.cells[5]
    else:
        for i in range(10, 20):
            for j in range(4 if damage == "all columns" else 1):
                table.cells[i][j] = table.cells[i + 1][j]
    result = audit(table, DISCOUNT)
    assert kinds(result) == ["shifted_rows"]
    assert is_clean(result) and result.has_fault


def test_a_wrong_formula_accuses_no_cell():
    result = audit(discount_table(), "1/(1+row*col/100)")
    assert kinds(result) == ["formula_misfit"]
    assert result.counts()["unchecked"] == 160


def test_odd_labels():
    table = discount_table()
    table.rows[0], table.rows[11] = "first", "12=70"
    assert audit(table, DISCOUNT).counts()["unchecked"] == 4
    assert is_clean(audit(table, DISCOUNT, labels={"first": 1}))


def test_python_functions():
    assert is_clean(audit(discount_table(), lambda row, col: (1 + col / 100) ** -row))
    sines = tabulate(
        lambda n, _: {0: ".000", 30: ".500", 45: ".707", 50: ".766"}[n], [0, 30, 45, 50], [0]
    )
    assert is_clean(audit(sines, lambda row, col: math.sin(math.radians(row))))


def test_the_face_is_recovered_from_the_table_of_1756():
    table, model = clean_tables()["Bassette, 1756"]
    (fit,) = audit(table, model.with_parameter("y", F(1, 3)), fit="y").recovered
    assert 0.49999 < fit.low < fit.high < 0.50001
    assert (fit.adopted, fit.explained) == ("1/2", 91)


def test_each_columns_rate_is_recovered():
    result = audit(discount_table(), "(1+rate/100)**-row", fit="rate")
    assert [fit.adopted for fit in result.recovered] == ["3", "4", "5", "6"]
    assert is_clean(result)


def test_finite_differences():
    table = discount_table()
    assert not any(cell.suspect for cell in audit(table).cells)
    table.cells[24][1] = ".3781"
    result = audit(table)
    assert [(cell.printed, cell.status) for cell in result.cells if cell.suspect] == [
        (".3781", "unchecked")
    ]
    assert "weaker evidence" in result.findings[0].text


def test_collation():
    first, second = discount_table(), discount_table()
    second.witness = "other"
    first.cells[0][0] = second.cells[0][0] = ".9799"
    second.cells[1][0], second.cells[2][0] = ".9926", "0" + second.cells[2][0]
    shared, variant = establish([audit(table, DISCOUNT) for table in (first, second)]).entries
    assert (shared.kind, shared.sharing_a_fault) == ("shared_fault", ["made", "other"])
    assert (variant.kind, variant.supported, variant.lemma) == ("variant", ["made"], ".9426")


def test_a_zero_may_be_left_blank():
    table = tabulate(lambda n, k: str(math.comb(n, k) or ""), range(6), range(6))
    table.cells[4][2] = ""
    faults = audit(table, "binomial(row, col)").faults()
    assert [(cell.row_index, cell.column_index) for cell in faults] == [(4, 2)]


def test_infinity_is_right_only_where_there_is_no_value():
    def write(n, _):
        return "∞" if n >= 80 else f"{math.tan(math.radians(n)):.4f}"

    result = audit(tabulate(write, range(0, 91, 10), [1]), "tan(radians(row))")
    assert [row[0].status for row in result.grid[-2:]] == ["illegible", "blank"]


def test_a_wrong_fraction_is_not_excused_as_rounding():
    result = audit(tabulate(lambda n, _: f"1/{n + (n == 5)}", range(1, 7), [1]), "1/row")
    assert [cell.row_index for cell in result.faults()] == [4]


@pytest.mark.parametrize("formula", [DISCOUNT, None])
def test_a_lost_point_does_not_change_the_precision(formula):
    table = tabulate(lambda n, r: f"{(1 + r / 100) ** -n:.4f}", range(1, 21), [4])
    table.cells[9][0] = "6756"
    flagged = [c for c in audit(table, formula).cells if c.suspect or c.status == "error"]
    assert [cell.row_index for cell in flagged] == [9]
    assert abs(flagged[0].expected - F("0.6756")) <= F("0.0001")


@pytest.mark.parametrize("start", [6, 30])
def test_columns_swapped_part_of_the_way_down(start):
    table = discount_table()
    for row in table.cells[start:]:
        row[0], row[1] = row[1], row[0]
    result = audit(table, DISCOUNT)
    assert kinds(result) == ["swapped_columns"]
    assert is_clean(result)


def test_a_shared_tail_does_not_vouch_for_a_wrong_formula():
    table = tabulate(lambda n, _: f"{math.exp(-n):.4f}", range(1, 30), [1])
    assert is_clean(audit(table, "exp(-row)"))
    result = audit(table, "exp(-2*row)")
    assert (kinds(result), result.faults()) == (["formula_misfit"], [])


def test_a_wrong_formula_finds_no_shifted_rows():
    assert kinds(audit(discount_table(), "(1 + col/100)**row")) == ["formula_misfit"]


def test_an_empty_column_is_expected_at_the_precision_of_the_rest():
    table = tabulate(lambda n, r: f"{1.03**-n:.4f}" if r == 3 else "", range(1, 21), [3, 4])
    cell = audit(table, DISCOUNT).grid[0][1]
    assert (cell.status, cell.expected) == ("missing", F("0.9615"))


def test_in_a_table_of_three_figures_the_third_is_the_last_place():
    def write(row, col):
        value = 0.3272 * float(col) * float(row) ** 2
        return "116" if (row, col) == (9, 4.4) else f"{value:.{int(value < 99.95)}f}"

    result = audit(tabulate(write, range(1, 10), [4.4, *range(5, 13)]), "0.3272*col*row**2")
    assert [cell.printed for cell in result.cells if cell.status == "last_digit"] == ["116"]
    assert not result.faults()


def test_a_first_row_that_repeats_the_headings_hides_no_wrong_one(tmp_path):
    rows = "".join(f"{i},{6 * i},{7 * i},{8 * i},{9 * i}\n" for i in range(1, 25))
    (tmp_path / "t.csv").write_text(f"n,6,7,8,3\n{rows}")
    result = audit_files(tmp_path / "t.csv", formula="row*col")
    assert result.has_fault and len(result.cells) == 96
