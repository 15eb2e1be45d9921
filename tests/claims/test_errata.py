import json
import re

import pytest
import sympy

from bassette.claims.amendment import CONVENTIONS, mend_formula
from bassette.claims.registry import judge, read_statements
from bassette.report import mathml
from support import ROOT


@pytest.fixture(scope="module")
def errata():
    files = [
        ROOT / f"data/{name}_bassette/claims.yaml" for name in ("demoivre_1756", "dalembert_1752")
    ]
    rows = [row for file in files for row in judge(read_statements(file))]
    assert all(row["place"] and row["no_pages"] for row in rows)
    return {row["id"]: row for row in rows if row["verdict"] == "wrong"}


def corrected(row):
    (change,) = json.loads(row["amendments"])
    return change["before"] + change["new"] + change["after"]


def test_each_erratum_is_a_small_change_to_the_printed_text(errata):
    assert {name: (row["change"], corrected(row)) for name, row in errata.items()} == {
        "dm-case4-scheme": ("for winning read losing", "3 × 2 × 1 for losing 1"),
        "dm-case4-face": (
            "a factor of 4 is missing",
            "[4 . n − 2 . n − 3 . n − 4 . y]/[n . n − 1 . n − 2 . n − 3]",
        ),
        "da-montmort-sum": (
            "for 2/3 read 5/3",
            "[24 × A + 24 × 5/3 A + 24 × 0A + 24 × 2A + 24 × A]/[120]",
        ),
    }


def assert_the_correction_fits_the_counterexample(row):
    name, value, true = re.match(
        r"(\w) = (\d+), .*the rules give (.*)", row["counterexample"]
    ).groups()
    formula, _, payment = corrected(row).partition(" for ")
    number, _, true_payment = true.partition(" for ")
    assert payment == true_payment
    at = {"n" if name == "N" else name: int(value)}
    read = CONVENTIONS[name == "N"]
    assert sympy.sympify(read(formula).replace("−", "-")).subs(at) == sympy.sympify(number)


def test_every_correction_is_right_at_its_counterexample(errata):
    for row in errata.values():
        assert_the_correction_fits_the_counterexample(row)
    assert errata["dm-case4-scheme"]["counterexample"].startswith("N = 7,")
    assert "At N = 5 " in errata["dm-case4-scheme"]["detail"]


def test_a_stock_too_short_for_a_formula_is_no_counterexample(judged):
    part = '{quantity: number of differences, printed: "[n − 3]/[3]", reading: "(n-3)/3"}'
    assert_the_correction_fits_the_counterexample(judged(f"formulas, copies: 3, parts: [{part}]"))


@pytest.mark.parametrize(
    "printed, reading, derived, words",
    [
        ("[n − 4]/[n × n − 1]", "(n-4)/(n*(n-1))", "(n-3)/(n*(n-1))", "for n − 4 read n − 3"),
        ("[n + 3]/[2]", "(n+3)/2", "(n-3)/2", "for n + 3 read n − 3"),
        (
            "n − 3 . n − 3",
            "(n-3)*(n-3)",
            "(n-3)*(n-17)",
            "for the first n − 3 read n − 17 (or else for the second n − 3 read n − 17)",
        ),
        (
            "[3y]/[n . n − 1]",
            "3*y/(n*(n-1))",
            "3*y/(n*(n-1)*(n-2))",
            "a factor of n − 2 is missing from the denominator",
        ),
        ("[y . n − 1]/[n]", "y*(n-1)/n", "(n-1)/n", "a factor of y should be struck out"),
        ("[3]/[n × n − 1]", "3/(n*(n-1))", "3/(4*(n-1))", "for the first n read 4"),
        ("1/601", "1/601", "1/600", "for 1/601 read 1/600"),
    ],
)
def test_slips_of_each_kind(printed, reading, derived, words):
    amendment = mend_formula(printed, reading, derived, {})
    edit, notation = amendment.edit, amendment.wording
    assert (edit.words, notation) == (words, "printed")
    assert edit.before + edit.old + edit.after == printed


def test_a_notation_that_we_cannot_read_is_corrected_in_the_reading():
    amendment = mend_formula("half of n less 4", "(n-4)/2", "(n-3)/2", {})
    edit, notation = amendment.edit, amendment.wording
    assert (edit.text, notation) == ("(n-3)/2", "reading")


def test_with_no_small_change_the_derived_formula_is_given(judged):
    row = judged('formulas, copies: 4, parts: [{quantity: gain, printed: "n", reading: "n"}]')
    (change,) = json.loads(row["amendments"])
    assert (change["notation"], change["new"]) == (
        "derived",
        json.loads(row["parts"])[0]["derived"],
    )


@pytest.mark.parametrize(
    "keys, change",
    [
        ("figure, expression: 2/38, printed: 5.4%", "for 5.4% read 5.3%"),
        (
            'identity, left: "sum(k, k, 1, n)", right: n*(n - 1)/2, symbols: {n: whole}',
            "for n - 1 read n + 1",
        ),
        (
            'identity, left: "sum(k, k, 1, n)", right: n*(n + 1)/3, symbols: {n: whole}, '
            'printed: "[n . n + 1]/[3]"',
            "for 3 read 2",
        ),
        (
            "identity, left: (a + b)**2, right: a**2 + b**2, symbols: {a: real, b: real}",
            "a term + 2*a*b is missing",
        ),
        ("identity, left: sin(x), right: exp(x), symbols: {x: real}", None),
    ],
)
def test_general_checks(judged, keys, change):
    assert judged(keys)["change"] == change


def signs(markup):
    return re.sub("<[^>]*>|\N{INVISIBLE TIMES}|\N{FUNCTION APPLICATION}", "", str(markup))


@pytest.mark.parametrize(
    "formula, shown",
    [
        ("n % 2", "nmod2"),
        ("1 + n % 2", "1+(nmod2)"),
        ("2*1", "2×1"),
        ("3 - (y - n) + 24*0*A", "3−(y−n)+24×0A"),
        ("(n-3)*(n-3)*(-A)", "(n−3)(n−3)(−A)"),
        ("(-n)**2", "(−n)2"),
        ("(n**2)**3", "(n2)3"),
        ("sin(x + 1)", "sin(x+1)"),
        ("<b>", "&lt;b&gt;"),
    ],
)
def test_a_modern_formula_keeps_its_order_and_meaning(formula, shown):
    assert signs(mathml.modern(formula)) == shown
    assert "mfenced" not in mathml.modern(formula)


def test_a_long_formula_is_broken_for_phones_and_loses_nothing():
    text = " + ".join(["24 × A"] * 6)
    wide, narrow, _ = str(mathml.as_printed(f"[{text}]/[120]")).split("</math>")
    assert narrow.count("<mtr>") > 1
    assert signs(narrow) == signs(wide) == text.replace(" ", "") + "120"
