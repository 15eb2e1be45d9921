"""The catalogue's functions, from tables as rough as real ones, and the judge's refusals."""

import math
import random
from fractions import Fraction
from itertools import accumulate
from math import atan, cos, degrees, log10, radians, sin, tan
from pathlib import Path

import pytest

from bassette.audit.compare import audit
from bassette.audit.formulas.formula import Formula
from bassette.audit.reading.witness import Reading, read_table
from bassette.errors import InputError
from bassette.identify import catalogue
from bassette.identify.constants import roundest
from bassette.identify.recognition import identify
from bassette.identify.result import Kind
from bassette.table.settings import ReadingOptions

ROWS = range(1, 41)
UNMARKED = str.maketrans("", "", "°′″")


@pytest.fixture
def found(tmp_path):
    def from_lines(lines, heading=("n", "Value")):
        path = tmp_path / "table.tsv"
        path.write_text("".join("\t".join(map(str, line)) + "\n" for line in [heading, *lines]))
        return identify(Reading.of(path, "table", ReadingOptions()))

    return from_lines


def column(function, places, rows=ROWS, error=lambda: 0, rounding=round):
    unit = 10**places
    return [(x, f"{(rounding(function(x) * unit) + error()) / unit:.{places}f}") for x in rows]


def in_sixties(degrees):
    seconds = round(degrees * 3600)
    return f"{seconds // 3600}° {seconds // 60 % 60}′ {seconds % 60}″"


KNOWN = [
    (lambda x: 1.035**x, 5, "1.035**row"),
    (lambda x: (1 - 1.04**-x) / 0.04, 4, "(1 - 1.04**-row)/0.04"),
    (lambda x: 69.2 * cos(radians(2 * x)), 4, "69.2*cos(radians(2*row))"),
    (lambda x: 10 + log10(sin(radians(x / 60))), 7, "log10(sin(radians(row/60))) + 10"),
    (lambda x: 2 * math.pi * x, 5, "2*pi*row"),
    (lambda x: 2 * x**3 / 3, 2, "2*row**3/3"),
    (lambda x: 27.32166155 * x, 6, "27.32166155*row"),
    (lambda x: 9000 / x, 2, "9000/row"),
    (lambda x: 0.75 * cos(radians(x)) ** 3, 4, "0.75*cos(radians(row))**3"),
    (lambda x: degrees(atan(1.7 * tan(radians(x)))), 3, "degrees(atan(1.7*tan(radians(row))))"),
    (lambda x: 10 - log10((x + 3) / x), 6, "10 - log10((row + 3)/row)"),
]


@pytest.mark.parametrize("rounding", [round, math.trunc])
@pytest.mark.parametrize(("function", "places", "formula"), KNOWN)
def test_a_formula_is_written_as_a_person_would(found, function, places, formula, rounding):
    (adopted,) = found(column(function, places, rounding=rounding)).formulas
    if "27.3" in formula:  # its last figure lies below the cells' own
        assert float(adopted.removesuffix("*row")) == pytest.approx(27.32166155, abs=3e-8)
    else:
        assert adopted == formula


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("function", "places", "formula"), KNOWN[:6])
def test_a_third_of_the_cells_may_be_wrong(found, function, places, formula, seed):
    r = random.Random(seed)
    slips = [r.choice([-7, -2, 3, 9]) * 10 ** r.randrange(places) for _ in range(13)] + [0] * 27
    r.shuffle(slips)
    assert found(column(function, places, error=slips.pop)).formulas == [formula]


@pytest.mark.parametrize(("function", "places", "formula"), KNOWN[:6])
def test_the_cells_may_scatter_by_a_few_units(found, function, places, formula):
    r = random.Random(0)
    assert found(column(function, places, error=lambda: round(r.gauss(0, 2)))).formulas == [formula]


def test_a_rough_table_beyond_the_catalogue(found):
    r = random.Random(0)
    lines = column(lambda x: (x**0.5 - 1) ** 2, 3, range(1, 101), lambda: round(r.gauss(0, 7)))
    assert found(lines).formulas == ["(sqrt(row) - 1)**2"]


def test_a_function_is_named_and_its_cells_counted(found):
    lines = column(lambda x: 1.035**x, 5)
    lines[6] = (7, "1.27828")
    adopted = found(lines).candidates[0]
    assert adopted.name == "compound interest at 3½ per cent"
    assert (adopted.columns, adopted.reproduces, adopted.cells) == (("Value",), 39, 40)


def test_a_name_speaks_of_the_labels_by_their_heading(found):
    lines = [(x, f"{x * 0.171:.2f}", f"{x * 0.752:.2f}", f"{2.18 * x**0.5:.2f}") for x in ROWS]
    assert found(lines, ["Fall, in feet", "Breadth", "Depth", "Speed"]).name == (
        "proportional to “Fall”; proportional to the square roots of “Fall”"
    )


def test_many_columns_have_one_short_name(found):
    lines = [(x, 7 * x, 13 * x, x * x, f"{x**0.5:.4f}", f"{1 / x:.5f}") for x in ROWS]
    assert found(lines, ["n", *"ABCDE"]).name == (
        "proportional to the row's number, and 3 other formulas"
    )


def test_no_offset_makes_up_for_rounding_now_up_and_now_down(found):
    rows = range(8, 32)
    lines = [(x, (math.floor, round)[x % 2](0.064 * x**3)) for x in rows]
    assert found(lines).formulas == ["0.064*row**3"]


@pytest.mark.parametrize("heading", ["Observed", "First"])
def test_a_measurement_is_not_held_to_the_formula_beside_it(found, heading):
    errors = [0, 1, -2, 0, 2, -1, 3, 0, -3, 1, 2, -1]
    lines = [(x, 96 * x * x + error, 96 * x * x) for x, error in enumerate(errors, 3)]
    assert found(lines, ["Diameter", heading, "Second"]).formulas == ["@3: 96*row**2"]


def test_a_limit_is_not_taken_for_the_function_that_tends_to_it(found):
    lines = column(lambda n: 5 * n * math.atan(1 / n) + 2, 7, [2**k for k in range(1, 14)])
    assert all(one.reproduces == one.cells for one in found(lines).adopted)


def test_leading_figures_are_not_taken_for_slips(found):
    assert not found([(x, str(x**4)[:5]) for x in range(1, 26)]).formulas


def test_a_square_is_not_taken_for_the_versed_sine_of_a_small_angle(found):
    lines = column(lambda x: 70124 * (1 - cos(radians(x / 60))), 3, [5, *range(10, 61, 10)])
    assert all("row**2" in formula for formula in found(lines).formulas)


def test_three_cells_do_not_speak_against_two(found):
    lines = [(1, "5.865"), (2, "11.730"), (4, "2.932"), (8, "46.920"), (9, "56.450")]
    assert found(lines).kind == Kind.EMPIRICAL


def test_a_number_in_the_item_of_an_account_is_no_argument(found):
    works = ["ploughing", "sowing", "weeding", "reaping", "binding", "carrying", "raking"]
    lines = [(f"For {work}, at {x} per acre", 125 * x) for x, work in enumerate(works, 2)]
    assert found(lines).kind == Kind.EMPIRICAL


def test_entries_that_slid_by_a_row_do_not_shift_the_formula(found):
    lines = [(x, f"{1 / (x + (x > 4)):.6f}") for x in range(1, 12)]
    assert found(lines).formulas == ["1/row"]


def test_exact_fractions_are_given_only_by_their_own_values(found):
    lines = [(x, f"{x}/{x + 1}") for x in range(1, 13)]
    lines[4] = (5, "5/7")
    (adopted,) = found(lines).adopted
    assert (adopted.reproduces, adopted.cells) == (11, 12)


def test_a_count_is_no_function_of_labels_that_were_rounded_from_it(found):
    lines = [(round(1236.85 * x), 100 * x) for x in ROWS]
    assert found(lines).reading.label_columns == ("@2",)


def test_a_column_that_counts_holds_the_labels_though_its_heading_has_a_number(found):
    lines = [(x, x * (x + 1) // 2, x**3) for x in ROWS]
    result = found(lines, ["x and x^1", "Sx", "x^3"])
    assert (result.formulas[0], result.reading.stated()) == ("@2: row*(row + 1)/2", {})


def test_decimals_may_lack_their_point_until_they_reach_a_unit(found):
    lines = [(x, f"{0.00492 * x * x:.3f}".removeprefix("0.")) for x in range(1, 25)]
    assert found(lines).formulas == ["0.00492*row**2"]


def test_panels_under_a_short_heading_show_by_their_labels(tmp_path):
    rows = ([cell for x in (i, i + 10) for cell in (x, f"{x**0.5:.4f}")] for i in range(1, 11))
    path = tmp_path / "table.md"
    path.write_text("|n|Root|\n|-|-|\n" + "".join(f"|{'|'.join(map(str, r))}|\n" for r in rows))
    (adopted,) = identify(Reading.of(path, "table", ReadingOptions())).adopted
    assert (adopted.formula, adopted.reproduces) == ("sqrt(row)", 20)


def test_stray_rows_sway_nothing(found):
    lines = [*column(math.sqrt, 4), ("Page 212", "7"), ("1810", "3.5"), ("3", "900")]
    assert found(lines).formulas == ["sqrt(row)"]


@pytest.mark.parametrize(
    ("headings", "function", "formula"),
    [
        ([3, 4, 5], lambda x, c: (1 + c / 100) ** -x, "(1 + col/100)**-row"),
        (range(10), lambda x, c: log10(10 * x + c), "log10(10*row + col)"),
        (range(0, 60, 10), lambda x, c: sin(radians(x + c / 60)), "sin(radians(row + col/60))"),
        ([3, 4, 5], lambda x, c: x * c / 365, "row*col/365"),
    ],
)
def test_the_columns_number_is_a_parameter(found, headings, function, formula):
    lines = [(x, *(f"{function(x, c):.5f}" for c in headings)) for x in range(10, 30)]
    assert found(lines, ["n", *headings]).formulas == [formula]


def test_a_column_under_a_wrong_heading_has_its_own_formula(found):
    lines = [(x, *(f"{q**x:.5f}" for q in (1.03, 1.04, 1.06))) for x in ROWS]
    assert found(lines, ["Years", "3 per c.", "4 per c.", "5 per c."]).formulas == [
        "@2: (1 + col/100)**row",
        "@3: (1 + col/100)**row",
        "@4: 1.06**row",
    ]


def test_an_angle_wraps_at_360_degrees_far_beyond_its_neighbours(found):
    rows = [*range(1, 11), *range(20, 101, 10), 200, 500, 1000]
    lines = [(x, in_sixties((13 + 10 / 60 + 35 / 3600) * x % 360)) for x in rows]
    assert found(lines).formulas == ["(13 + 10/60 + 35/3600)*row % 360"]


def test_entries_in_money(found):
    pence = {x: round(240 * 100 * 1.05**x) for x in range(1, 21)}
    lines = [(x, f"{d // 240}l. {d // 12 % 20}s. {d % 12}d.") for x, d in pence.items()]
    assert found(lines).formulas == ["100*1.05**row"]


def test_a_second_count_makes_no_table_a_computed_one(found):
    r = random.Random(0)
    lines = [(x, 1700 + x, r.randrange(900)) for x in ROWS]
    assert found(lines, ["Age", "Year", "Burials"]).kind == Kind.EMPIRICAL


def test_the_labels_may_be_in_another_column(found):
    r = random.Random(0)
    lines = [(f"{r.uniform(1, 90):.1f}", x, f"{60 * cos(radians(x)):.4f}") for x in ROWS]
    result = found(lines, ["Weight", "n", "Miles"])
    assert (result.formulas, result.reading.label_columns) == (
        ["@3: 60*cos(radians(row))"],
        ("@2",),
    )


def test_a_doubtful_comma_is_read_as_the_shorter_formula_has_it(found):
    result = found([(x, f"{x * x:,}") for x in range(32, 60)])
    assert result.formulas == ["row**2"]


def _measured(r):
    power, scale = r.uniform(0.3, 2.5), r.uniform(1, 50)
    return [scale * x**power * r.gauss(1, 0.004) for x in ROWS]


def _trend(r):
    a, b, c = r.uniform(20, 90), r.uniform(1, 5), r.uniform(0.01, 0.1)
    return [a + b * x + c * x * x + r.gauss(0, 0.015) for x in ROWS]


def _walk(r):
    return [*accumulate(r.gauss(2, 1) for _ in ROWS)]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("values", [_measured, _trend, _walk])
def test_measurements_earn_no_formula(found, values, seed):
    lines = [(x, f"{y:.2f}") for x, y in zip(ROWS, values(random.Random(seed)), strict=True)]
    result = found(lines)
    assert (result.kind, result.formulas, result.candidates) == (Kind.EMPIRICAL, [], [])


def test_stray_labels_do_not_spoil_the_trend_that_a_formula_must_beat(found):
    lines = [(f"{2.5 + k / 100:.2f}", round(335 + 59.3 * k / 100 + k * k / 790)) for k in range(50)]
    assert not found([("0.25", 9100), ("0.31", 7700), *lines]).formulas


@pytest.mark.parametrize(
    "lines",
    [
        [(x, 7) for x in ROWS],
        [(5, x) for x in ROWS],
        [(x, x * x) for x in range(1, 4)],
        [(10**18 + x, 3**x + x % 3) for x in ROWS],
        [(x, f"{(-1) ** x * (x % 7 + 1)}e{7 * x}") for x in ROWS],
        [(f"{x}e-200", x * x + x % 5) for x in ROWS],
    ],
)
def test_odd_columns_are_declined_quietly(found, lines):
    assert found(lines).kind != Kind.COMPUTED


@pytest.mark.parametrize("seed", range(5))
def test_a_round_constant_is_within_its_tolerance_and_reads_as_its_value(seed):
    r = random.Random(seed)
    for _ in range(40):
        value = r.choice([-1, 1]) * 10 ** r.uniform(-9, 12)
        tolerance = abs(value) * 10 ** r.uniform(-12, 0)
        constant = roundest(value, tolerance, in_sixties=r.random() < 0.5)
        assert abs(constant.value - value) <= tolerance * 1.001
        written = Formula(constant.text).value(None, None, 10**30).number
        assert float(written) == pytest.approx(constant.value, rel=1e-14, abs=0)


def test_a_long_decimal_is_not_taken_for_a_multiple_of_pi():
    assert roundest(161.792, 0.003).text == "161.79"
    assert roundest(math.pi / 180, 1e-10).text == "pi/180"


def test_the_built_in_catalogue_passes_the_checks_of_a_users():
    assert len(catalogue.read_entries(Path(catalogue.__file__).with_suffix(".yaml"))) > 50


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    catalogue.OWN_CATALOGUE.parent.mkdir()
    return lambda entry: catalogue.OWN_CATALOGUE.write_text(
        f"format_version: 1\nfunctions:\n  - {entry}\n"
    )


def test_a_user_adds_a_function(found, own):
    lines = column(lambda x: 10 ** (7.5 * x / (x + 235)) + x**0.5, 5)
    assert not found(lines).formulas
    formula = "10^(a*row/(row + b)) + sqrt(row)"
    own(
        f'{{name: "vapour, at {{b}}", formula: {formula}, constants: {{a: [1, 20], b: [50, 500]}}}}'
    )
    adopted = found(lines).candidates[0]
    assert (adopted.formula, adopted.name) == (
        "10**(7.5*row/(row + 235)) + sqrt(row)",
        "vapour, at 235",
    )


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("{name: x, formula: k*row}", "Give the range of 'k'"),
        ("{name: x, formula: '2'}", "must use row or angle"),
        ("{name: x, formula: 'row +'}", "can't be read"),
        ("{name: x, formula: row, constants: {k: [1, 2]}}", "no constant 'k'"),
        ("{name: x, formula: row^k, constants: {k: [2, 1]}}", "the lower first"),
        ("{name: x, formula: row^k, constants: {k: [2]}}", "at least 2"),
        ("{name: x, formula: 'sum(k, k, 1, row)'}", r"sum\(\) can't be used"),
        ("{name: 'at {z}', formula: row^k, constants: {k: [1, 2]}}", "'z' in braces"),
        ("{name: x, formulas: row}", "formula"),
    ],
)
def test_a_fault_in_the_users_catalogue_is_named(found, own, entry, complaint):
    own(entry)
    with pytest.raises(InputError, match=f"catalogue.yaml.*{complaint}"):
        found(column(math.sqrt, 3))


def test_places_that_cells_do_not_show_pay_for_no_line(found):
    lines = []
    for x in range(25):
        lines += [(f"{2 + x / 100:.2f}", f"{1.047 + 0.003 * x - 0.001 * (x < 4):.3f}")]
        lines += [("", f"{0.00261 + x / 1e5:.5f}")]
    assert not found(lines).formulas


def test_cells_that_repeat_their_label_are_pairs_and_a_product_is_no_declination(found):
    lines = [[f"{x} {x * c}" for c in range(2, 8)] for x in range(1, 13)]
    result = found(
        lines, ["Twice", "Thrice", *(f"{c} times" for c in ("Four", "Five", "Six", "Seven"))]
    )
    assert (result.formulas, result.reading.layout) == (["row*col"], "pairs")


def test_every_other_label_may_lack_its_tens(found):
    lines = [(x if x % 2 or x < 20 else x % 10, y) for x, y in column(log10, 5, range(1, 40))]
    (adopted,) = found(lines).adopted
    assert (adopted.formula, adopted.reproduces) == ("log10(row)", 39)


def test_one_label_that_lacks_its_tens_is_a_slip(found):
    lines = [(2 if x == 22 else x, y) for x, y in column(log10, 5)]
    assert found(lines).adopted[0].reproduces == 39


@pytest.mark.parametrize(
    ("function", "rows", "formula"),
    [
        (lambda x: log10(tan(radians(x))), ROWS, "log10(tan(radians(row))) + 10"),
        (log10, [x / 10 for x in range(1, 25)], "log10(row) % 10"),
        (lambda x: log10(tan(radians(x))), range(20, 71, 2), "log10(tan(radians(row))) % 10"),
    ],
)
def test_logarithms_may_wrap_at_ten(found, function, rows, formula):
    (adopted,) = found(column(lambda x: function(x) % 10, 5, rows)).adopted
    assert (adopted.formula, adopted.reproduces) == (formula, len(rows))


def test_a_column_headed_as_a_function_may_be_one_of_the_column_before_it(found):
    r = random.Random(0)
    angles = [round(r.uniform(20, 75), 2) for _ in range(14)]
    lines = [(i, f"{x:.2f}", f"{tan(radians(x)):.5f}") for i, x in enumerate(angles, 1)]
    result = found(lines, ["No.", "Angle", "Tangent"])
    assert result.reading.label_columns == ("@2",)
    assert [one.formula for one in result.adopted] == ["tan(radians(row))"]


def test_a_first_row_that_gives_the_rates_is_the_heading(found):
    lines = [(x, *(f"{(1 + c / 100) ** x:.4f}" for c in (3, 4, 5))) for x in ROWS]
    result = found(lines, [0, 3, 4, 5])
    assert (result.formulas, result.reading.header_line) == (["(1 + col/100)**row"], 1)


def test_of_motions_that_give_the_same_cells_the_slowest_is_meant(found):
    lines = column(lambda x: (200 - 1.9341 * x) % 360, 3, range(0, 400, 10))
    assert found(lines).formulas == ["(200 - 1.9341*row) % 360"]


def test_omitted_whole_parts_make_no_cycle(found):
    lines = column(lambda x: 10.793 - 0.0013272 * x, 3, range(0, 900, 15))
    short = [(x, text[-4:] if i % 12 else text) for i, (x, text) in enumerate(lines)]
    (line,) = found(short).candidates[:1]
    assert "%" not in line.formula and line.reproduces >= 58
    mixed = [(x, text if i % 12 == 0 else f"0{text[-4:]}") for i, (x, text) in enumerate(lines)]
    assert "%" not in "".join(found(mixed).formulas)


def test_a_logarithm_with_a_constant_may_wrap_at_ten(found):
    lines = column(lambda x: -log10(1 + (x - 50) / 480) % 10, 5, range(10, 91))
    assert found(lines).formulas == ["-log10(1 + (row - 50)/480) % 10"]


def test_arcs_may_be_to_the_radius_100(found):
    lines = column(lambda x: -100 * math.log(cos(x / 100)), 6)
    assert found(lines).formulas == ["100*ln(sec(row/100))"]


def test_conjugate_foci_pass_through_infinity(found):
    rows, foci = [3, 4, 5, 6, 7, 9, 10, 11, 14, 16, 20, 24, 30, 40], (8, 12, 18)
    lines = [(x, *(f"{f * x / (x - f):.2f}" for f in foci)) for x in rows]
    assert found(lines, ["Focus", "8 in.", "12 in.", "18 in."]).formulas == ["col*row/(row - col)"]


def test_a_correction_is_proportional_to_its_heading(found):
    heights = [28, 28.5, 29, 29.5, 30, 30.5]
    lines = [(x, *(f"{0.00009 * h * (x - 28.5):.3f}" for h in heights)) for x in range(30, 61)]
    (formula,) = found(lines, ["Ther.", *(f"{h} in." for h in heights)]).formulas
    assert "col*(row - 28.5)" in formula


def test_a_cubic_is_adopted_only_where_another_curve_would_have_a_further_term(found):
    rows = range(50, 76)
    cubic = column(lambda x: 0.00046682 * x**3 - 0.210026 * x**2 + 16.1597 * x - 305.82, 3, rows)
    best = found(cubic).candidates[0]
    assert best.name == "a polynomial of degree 3" and best.reproduces >= 25
    curve = column(lambda x: 7.31 * math.exp(x / 170) + 2.93 * math.log(x + 61), 3, rows)
    assert found(curve).kind == Kind.EMPIRICAL


def test_one_wrong_mark_does_not_turn_degrees_into_minutes(found):
    lines = [(x, in_sixties(degrees(atan(x / 20))).translate(UNMARKED)) for x in range(21, 51)]
    lines[0] = (21, "46° 23″ 50")
    assert found(lines).formulas == ["degrees(atan(row/20))"]


def test_the_middle_term_of_the_binomial(found):
    lines = column(lambda n: math.comb(n, n // 2) / 2**n, 6, range(2, 41, 2))
    assert found(lines).formulas == ["binomial(row, row/2)/2**row"]


@pytest.mark.parametrize(
    ("heading", "text", "formula"),
    [
        (
            "H. M. S.",
            lambda n: in_sixties(236 * n / 3600).translate(UNMARKED),
            "(3/60 + 56/3600)*row",
        ),
        ("Yards", lambda n: f"{n} {n}/36", "37*row/36"),
        ("s. d.", lambda n: "{} {}".format(*divmod(n, 12)), "row/240"),
    ],
)
def test_an_exact_multiple_has_its_exact_constant(found, heading, text, formula):
    rows = range(20, 150, 10) if heading == "s. d." else range(1, 31)
    assert found([(n, text(n)) for n in rows], ("n", heading)).formulas == [formula]


def test_a_short_tariff_is_no_line_with_a_slip_at_its_end(found):
    duties = ["11 0 0", "12 0 0", "12 10 0", "13 0 0", "13 10 0", "14 0 0", "14 10 0"]
    assert found(enumerate(duties, 2), ("Carriages", "l. s. d.")).kind == Kind.EMPIRICAL


@pytest.mark.parametrize("scale", range(11890, 22000, 2000))
def test_no_line_accuses_the_far_end_of_a_run_of_logarithms(found, tmp_path, scale):
    lines = column(lambda x: log10(1 + x / scale) + 0.0113, 6, [*range(1, 40), 79])
    for formula in found(lines).formulas:
        cells = audit(read_table(tmp_path / "table.tsv"), formula).cells
        assert [cell.printed for cell in cells if cell.status == "error"] == []


def test_no_long_formula_accuses_the_steep_end_of_a_curve(found):
    lines = column(lambda x: math.log(1 + 4 / (x - 5)) / math.log(1.04), 1, range(6, 31))
    for formula in map(Formula, found(lines).formulas):
        assert float(formula.value(Fraction(6), None, 1000).number) == pytest.approx(41, abs=0.15)


def test_a_mean_motion_gains_a_day_in_leap_years(found):
    def text(year):
        seconds = round((365 * year + year // 4) * 13.176396 * 3600) % (360 * 3600)
        signs, rest = divmod(seconds, 30 * 3600)
        return f"{signs} {in_sixties(rest / 3600).translate(UNMARKED)}"

    lines = [(year, text(year)) for year in range(1, 21)]
    formula = "13.176396*(365*row + floor(row/4)) % 360"
    assert found(lines, ("Years", "s ° ′ ″")).formulas == [formula]


def test_a_coarse_cycle_must_be_exact(found):
    assert found([(n, 11 * (n - 1) % 30) for n in range(1, 20)]).formulas == ["(11*row + 19) % 30"]
    new_moons = [(n, round(10.88 * n + sin(n * n)) % 30) for n in range(1, 20)]
    assert found(new_moons).kind == Kind.EMPIRICAL


def test_a_constant_that_is_the_columns_number_serves_the_other_columns(found):
    cols, rough = (0, 0.25, 0.5, 0.75), random.Random(1)
    lines = [
        (n, *(f"{0.40312 * (n + c) ** 1.5 + rough.uniform(-1, 1) / 1000:.3f}" for c in cols))
        for n in range(1, 19)
    ]
    formulas = found(lines, ("Inches", "0", "¼", "½", "¾")).formulas
    assert all("(row + col)" in formula for formula in formulas)
    assert len(formulas) in (1, len(cols))


@pytest.mark.parametrize(
    ("function", "places", "rows", "formula"),
    [
        (lambda n, i: (1 + i) ** (n / 365), 7, range(10, 370, 20), "(1 + col/100)**(row/365)"),
        (
            lambda n, i: 1 / (i + 0.03 / (1.03**n - 1)),
            2,
            ROWS,
            "1/(col/100 + 0.03/(1.03**row - 1))",
        ),
        (
            lambda n, i: math.log(1 + 3 / (n - 100 * i), 1.03),
            1,
            range(9, 31),
            "ln(1 + 3/(row - col))/ln(1.03)",
        ),
    ],
)
def test_interest_at_several_rates(found, function, places, rows, formula):
    rates = (5, 6, 7, 8)
    lines = [(n, *(f"{function(n, rate / 100):.{places}f}" for rate in rates)) for n in rows]
    assert found(lines, ("n", *(f"{rate}%" for rate in rates))).formulas == [formula]
