import json
import math
import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import pytest

from bassette import audit_files
from bassette.audit.compare import audit
from bassette.audit.formulas.formula import formulas_from
from bassette.errors import InputError
from noisy_tables import KINDS, covered, fitted, noisy_table
from planting import tabulate

ROWS = range(1, 61)
SINE = "a*sin(radians(row))"
EQUATION = "degrees(atan(ec*sin(radians(row))/(60+ec*cos(radians(row)))))"


def sine(x, a=72.4):
    return a * math.sin(math.radians(x))


def adopted(result):
    return {one.name: F(one.adopted) for one in result.recovered}


def said(result):
    return " ".join(finding.text for finding in result.findings if finding.kind == "parameter")


@pytest.mark.parametrize("kind", KINDS)
def test_intervals_hold_the_truth(kind):
    held = [one for seed in range(5) for one in covered("two parameters", kind, 30, seed)]
    assert sum(held) >= 8


def test_the_standard_error_is_that_of_least_squares_on_plain_scatter():
    rows = [x / 4 for x in range(1, 361)]
    table = noisy_table(sine, rows, "heavy tails", 0)
    (heavy,) = fitted(table, SINE, "a").recovered
    (plain,) = fitted(noisy_table(sine, rows, "scatter", 0), SINE, "a").recovered
    textbook = 3e-4 / math.sqrt(sum(sine(x, 1) ** 2 for x in rows))
    assert 0.8 * textbook < plain.std_error < 1.8 * textbook
    assert heavy.std_error < 2.5 * textbook
    assert plain.low < plain.estimate < plain.high and not plain.exact


@pytest.mark.parametrize("kind", ["rounding", "truncation", "slips"])
@pytest.mark.parametrize(
    ("formula", "function", "truth"),
    [
        (
            "a+b*row+c*row**2",
            lambda x: 3.5 - 0.125 * x + x * x / 7,
            {"a": "7/2", "b": "-1/8", "c": "1/7"},
        ),
        ("a*(1+r/100)**row", lambda x: 250 * 1.045**x, {"a": "250", "r": "9/2"}),
        ("a*row**p", lambda x: 16.1 * x**1.5, {"a": "16.1", "p": "3/2"}),
        (
            "a*sin(radians(w*row+p))",
            lambda x: 23.5 * math.sin(math.radians(13 * x + 40)),
            {"a": "23.5", "w": "13", "p": "40"},
        ),
    ],
)
def test_several_parameters_need_no_range(formula, function, truth, kind):
    result = fitted(noisy_table(function, ROWS, kind, 1), formula, list(truth))
    assert adopted(result) == {name: F(value) for name, value in truth.items()}


def test_values_that_are_not_round_still_reproduce_every_cell():
    table = noisy_table(lambda x: math.pi * math.exp(-x / 41.2345678), ROWS, "rounding", 0)
    result = fitted(table, "a*exp(-row/b)", ["a", "b"])
    assert all(one.exact and one.explained_by_adopted == 60 for one in result.recovered)
    assert {cell.status for cell in result.cells} == {"rounded"}


def test_a_gross_slip_leaves_the_interval_exact():
    table = tabulate(lambda x, _: f"{sine(x) + (0.09 if x == 20 else 0):.4f}", ROWS, [0])
    result = audit(table, SINE, fit="a")
    (fit,) = result.recovered
    assert fit.exact and (fit.adopted, fit.explained) == ("362/5", 59)
    assert fit.low < fit.estimate < fit.high < fit.low + 2e-5
    assert [cell.row_argument for cell in result.faults()] == [20]


def test_a_round_value_is_offered_in_the_tables_notation():
    random = np.random.default_rng(3)

    def write(x, _):
        angle = math.atan(sine(x, 2.25) / (60 + sine(90 - x, 2.25)))
        seconds = round(math.degrees(angle) * 3600 + random.normal(0, 3))
        return f"{seconds // 3600};{seconds // 60 % 60},{seconds % 60}"

    result = audit(tabulate(write, range(3, 180, 3), [0]), EQUATION, fit="ec")
    (fit,) = result.recovered
    assert fit.low < 2.25 < fit.high and (fit.adopted, fit.round_value) == ("9/4", "2;15")
    assert "interval from 2;14," in said(result) and "round value 2;15 lies in it" in said(result)


def test_the_method_is_sought_with_the_round_value():
    table = tabulate(lambda x, _: f"{72.4 * round(sine(x, 1), 5):.5f}", ROWS, [0])
    result = audit(table, SINE, fit="a")
    assert adopted(result) == {"a": F("72.4")}
    assert [account.kind for account in result.methods] == ["rounded_step"]


def test_columns_that_scatter_are_fitted_apart():
    table = noisy_table(lambda x, r: 9 * (1 + r / 100) ** -x, ROWS, "scatter", 0, ("3", "4", "5"))
    assert [one.adopted for one in audit(table, "9*(1+r/100)**-row", fit="r").recovered] == list(
        "345"
    )
    both = audit(table, "a*(1+r/100)**-row", fit=["a", "r"])
    assert [one.adopted for one in both.recovered] == list("939495")


def test_each_formula_may_have_a_parameter_of_its_own_and_use_printed():
    def write(x, heading):
        first = round(sine(x), 3)
        return f"{first:.3f}" if heading == "A" else f"{first / 7 + 2:.3f}"

    formulas = {"A": SINE, "B": 'printed("A")/b + c'}
    model = formulas_from(formulas, dict.fromkeys("abc"))
    result = audit(tabulate(write, ROWS, ["A", "B"]), model, fit=["a", "b", "c"])
    assert adopted(result) == {"a": F("72.4"), "b": 7, "c": 2}


def test_a_function_takes_several_parameters():
    table = noisy_table(lambda x: sine(x) + 2, ROWS, "scatter", 0)
    result = audit(table, lambda row, col, a, b: sine(row, float(a)) + b, fit=["a", "b"])
    assert adopted(result) == {"a": F("72.4"), "b": 2}


def test_a_set_value_or_a_range_chooses_among_equals():
    table, formula = noisy_table(lambda x: sine(x, 9), ROWS, "rounding", 0), "a*a*sin(radians(row))"
    assert adopted(fitted(table, formula, "a")) == {"a": 3}
    assert adopted(fitted(table, formula, "a", a=-2)) == {"a": -3}
    assert adopted(fitted(table, formula + "+b", ["a=-9:0", "b"])) == {"a": -3, "b": 0}


@pytest.mark.parametrize(("formula", "truth"), [("sin(radians(row+a))", 40), ("1/(a-row/7)", 9)])
def test_a_lone_parameter_is_found_without_whole_turns_and_beside_a_pole(formula, truth):
    function = {40: lambda x: sine(x + 40, 1), 9: lambda x: 1 / (9 - x / 7)}[truth]
    assert adopted(fitted(noisy_table(function, ROWS, "rounding", 0), formula, "a")) == {"a": truth}


def test_a_close_starting_value_lets_mantissas_be_read():
    table = tabulate(lambda x, _: f"{math.log10(1.5 * x) % 1:.5f}"[2:], range(101, 141), [0])
    result = fitted(table, "log10(a*row)", "a", a=F(3, 2))
    assert adopted(result) == {"a": F(3, 2)} and not result.has_fault


@pytest.mark.parametrize(
    ("formula", "fit", "complaint"),
    [
        ("a*b*sin(radians(row))+c", ["a", "b", "c"], "can't tell 'a' and 'b' apart"),
        (SINE + "+0*b", ["a", "b"], "can't determine 'b'"),
        (SINE, ["a", "a=0:1"], "fitted twice"),
        ("sqrt(-a*a-b*b-row)", ["a", "b"], "no value of a and b"),
    ],
)
def test_what_cannot_be_fitted_gets_one_message(formula, fit, complaint):
    with pytest.raises(InputError, match=complaint):
        audit(noisy_table(sine, ROWS, "scatter", 0), formula, fit=fit)


def test_too_few_cells():
    with pytest.raises(InputError, match="at least 3 cells"):
        audit(noisy_table(sine, [10, 20], "rounding", 0), SINE + "+b", fit=["a", "b"])


def test_the_option_repeats_and_the_key_takes_a_list(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("x,y\n" + "".join(f"{x},{sine(x) + 2:.4f}\n" for x in ROWS))
    options = ["--formula", SINE + "+b", "--fit", "a", "--fit", "b", "--set", "b=1"]
    command = [sys.executable, "-m", "bassette", "audit", path, *options, "--format", "json"]
    (witness,) = json.loads(subprocess.check_output(command))["witnesses"]
    for one, truth in zip(witness["parameters"], (72.4, 2), strict=True):
        assert one["low"] <= truth <= one["high"]
        assert one["estimate"] == pytest.approx(truth, abs=1e-4) and 0 < one["std_error"] < 1e-4
    assert not audit_files(path, formula=SINE + "+b", fit=["a", "b"]).has_fault


def test_a_parameter_may_be_zero():
    table = tabulate(lambda x, _: "5", ROWS, [0])
    assert adopted(audit(table, "a*row+b", fit=["a", "b"])) == {"a": 0, "b": 5}


def test_a_table_of_exact_fractions():
    table = tabulate(lambda x, _: str(F(2 * x + 1, 3 * x + 7)), ROWS, [0])
    assert adopted(audit(table, "(a*row+1)/(3*row+7)", fit="a")) == {"a": 2}
    assert adopted(audit(table, "(a*row+1)/(b*row+7)", fit=["a", "b"])) == {"a": 2, "b": 3}
