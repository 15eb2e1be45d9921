import math
from fractions import Fraction as F

import flint
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bassette import audit_files
from bassette.audit.formulas import work
from bassette.audit.formulas.formula import Formula
from bassette.audit.formulas.work import Budget
from bassette.errors import InputError
from bassette.table.cells import Uncomputable, Undefined


def value(text, row=3, col=5, grid=2 * 10**6):
    return Formula(text).value(F(row), F(col), grid)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("0.1 + 0.2", F(3, 10)),
        ("-2^2 + row % 2", -3),
        ("binomial(col, row) * factorial(row)", 60),
        ("sum(1/k, k, 1, row) + product(k, k, 1, 0)", F(17, 6)),
        ("sin(radians(30))", F(1, 2)),
        ("log10(1000) + floor(sqrt(2)**2) + cbrt(-8)", 3),
        ("cos(pi/2) + max(row, col, 4)", 5),
    ],
)
def test_exact_values(text, expected):
    assert value(text) == (expected, True)


@pytest.mark.parametrize(
    "name",
    [
        "sqrt",
        "exp",
        "log",
        "sin",
        "cos",
        "tan",
        "asin",
        "acos",
        "atan",
        "sinh",
        "cosh",
        "tanh",
        "erf",
        "erfc",
    ],
)
def test_functions_agree_with_the_standard_library(name):
    assert float(value(f"{name}(row/col)").number) == pytest.approx(
        getattr(math, name)(0.6), rel=1e-14
    )


def test_a_near_miss_is_not_taken_for_the_boundary():
    assert value("1 - exp(-500)").number < 1
    assert value("(exp(200) + pi) - exp(200)").number == pytest.approx(math.pi)


@pytest.mark.parametrize(
    "text", ["1/(row-3)", "tan(pi/2)", "sqrt(-row)", "log(0*row)", "factorial(row/2)"]
)
def test_where_there_is_no_value(text):
    with pytest.raises(Undefined):
        value(text)


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9**9",
        "row + factorial(10**9)",
        "sum(k, k, 1, 10**12)",
        "1e999999999",
        "__import__('os')",
        "row.real",
        "open(row)",
        "row if col else 1",
        "2row",
        "rate",
        "-" * 1500 + "1",
        "1+" * 2000 + "1",
    ],
    ids=lambda text: text[:20],
)
def test_refusals(text):
    with pytest.raises(InputError):
        value(text)


def _combine(parts):
    (left, x), sign, (right, y) = parts
    return f"({left}) {sign} ({right})", {"+": x + y, "-": x - y, "*": x * y}[sign]


LEAVES = st.fractions(-99, 99, max_denominator=50).map(lambda x: (str(x), x)) | st.just(
    ("row", F(3))
)


@given(
    st.recursive(
        LEAVES,
        lambda inner: st.tuples(inner, st.sampled_from("+-*"), inner).map(_combine),
        max_leaves=12,
    )
)
def test_rational_formulas_are_exact(case):
    assert value(case[0]) == (case[1], True)


PIECES = [
    *"()+-*/,.%9 ",
    "**",
    "row",
    "col",
    "pi",
    "99",
    "sqrt(",
    "exp(",
    "sum(",
    "k",
    "floor(",
    "erf(",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_gives_a_value_or_a_message(text):
    try:
        assert isinstance(value(text).number, F)
    except (InputError, Uncomputable) as error:
        assert str(error)


def test_a_series_of_costly_terms_is_refused_early():
    with pytest.raises(InputError, match="operations for one cell"):
        Formula("sum(factorial(20000)/factorial(19999), k, 1, 90000)")


def test_the_message_gives_the_whole_range_of_arguments():
    with pytest.raises(InputError, match="2 to 49 arguments, not 1"):
        Formula("max(row)")


@pytest.mark.parametrize("text", ["exp(row/10**40)", "log(1 + row/10**40)", "exp(-row/10**60)"])
def test_values_near_0_and_1_are_rigorous(text):
    x = F(3, 10**40) if "40" in text else F(-3, 10**60)
    series = x - x**2 / 2 if "log" in text else 1 + x + x**2 / 2
    found = value(text).number
    assert abs(found - series) <= abs(series) / 10**32
    assert (found > 1) == (series > 1)


@given(
    st.sampled_from(["log10(row/col)", "sin(radians(row))*col", "sqrt(row)**col - exp(-row)"]),
    st.integers(1, 999),
)
def test_the_quick_way_agrees_with_the_general_one(text, row):
    quick, general = value(text, row), value(f"max({text}, {text})", row)
    assert quick.exact == general.exact
    assert abs(quick.number - general.number) <= abs(general.number) / 10**31
    assert quick.number == F(*quick.number.as_integer_ratio())


def test_the_callers_precision_is_left_alone():
    before = flint.ctx.prec
    value("sin(row)"), value("sin(radians(30))")
    assert flint.ctx.prec == before


def test_each_audit_has_its_own_count_of_work():
    formula = Formula("sum(k, k, 1, row)")
    with pytest.raises(InputError, match="operations for one table"):
        formula.charged_to(Budget(work=5)).value(F(9), None, 1)
    assert formula.charged_to(Budget(work=50)).value(F(9), None, 1).number == 45


def series_table(tmp_path, rows):
    path = tmp_path / "series.csv"
    path.write_text("n,1\n" + "".join(f"{n},{n * (n + 1) // 2}\n" for n in rows))
    return path


@pytest.mark.parametrize(
    "formula, cause",
    [
        ("sum(k, k, 1, 60000 + row)", "10,000,000 terms in a table"),
        ("sum(k, k, 1, 502*row)", "terms in a"),
        ("sum(sum(row, k, 1, 600), j, 1, 100)", "10,000,000 terms in a table"),
        ("sum(k, k, 1, 60000 + printed('1'))", "10,000,000 terms in a table"),
        ("sum(" + "+".join(["row"] * 50) + ", k, 1, 40000)", "operations for one table"),
    ],
)
def test_too_many_terms_are_refused_before_any_is_computed(tmp_path, monkeypatch, formula, cause):
    monkeypatch.delattr(work.Meter, "count_terms")
    with pytest.raises(InputError, match=cause):
        audit_files(series_table(tmp_path, range(1, 201)), formula=formula)


def test_a_term_counts_once_however_often_it_is_computed(tmp_path, monkeypatch):
    path, formula = series_table(tmp_path, range(1, 21)), "sum(k*sin(radians(90)), k, 1, row)"
    monkeypatch.setattr(work, "MAX_TERMS_IN_TABLE", 210)
    assert list(audit_files(path, formula=formula).cells["status"]) == ["exact"] * 20
    monkeypatch.setattr(work, "MAX_TERMS_IN_TABLE", 209)
    with pytest.raises(InputError, match="209 terms in a table"):
        audit_files(path, formula=formula)
