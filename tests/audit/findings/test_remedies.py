"""What would fit, where a formula doesn't; and the candidates that spare a sound table."""

import math
import shlex
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal

import pytest

from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.errors import InputError
from support import bassette


@pytest.fixture
def table(tmp_path):
    def write(rows, **columns):
        lines = [["n", *columns], *([n, *(entry(n) for entry in columns.values())] for n in rows)]
        path = tmp_path / "table.tsv"
        path.write_text("".join("\t".join(map(str, line)) + "\n" for line in lines))
        return read_table(path)

    return write


@pytest.fixture
def typed(tmp_path):
    def write(text):
        (tmp_path / "table.csv").write_text(text)
        return read_table(tmp_path / "table.csv")

    return write


def five_places(function):
    return lambda n: f"{function(n):.5f}"


def sine(degrees):
    return math.sin(math.radians(degrees))


def accused(result):
    return sorted(result.transcription.rows[cell.row_index] for cell in result.faults())


def remedies(result):
    texts = [one.text.partition("--formula")[2] for one in result.findings if one.fault]
    return [word for text in texts for word in shlex.split(text) if word != "--formula"]


@pytest.mark.parametrize(
    ("true", "given", "meant"),
    [
        (lambda n: math.log10(n) + 0.02, "log10(row)", "log10(row) + 0.02"),
        (lambda n: math.sqrt(n) - 0.00007, "sqrt(row)", "sqrt(row) - 0.00007"),
        (lambda n: 100 / 1.05**n, "1.05**-row", "100*1.05**-row"),
        (lambda n: math.sqrt(n) / 60, "sqrt(row)", "sqrt(row)/60"),
        (lambda n: 7.31 * sine(n), "sin(radians(row))", "7.31*sin(radians(row))"),
        (lambda n: 1 - math.cos(n / 50), "cos(row/50)", "1 - cos(row/50)"),
        (lambda n: 60 * sine(n), "sin(row)", "60*sin(radians(row))"),
        (lambda n: 100 * sine(n / 60), "100*sin(radians(row))", "100*sin(radians(row/60))"),
        (math.sin, "sin(radians(row))", "sin(row)"),
        (lambda n: math.degrees(math.atan(n)), "atan(row)", "degrees(atan(row))"),
        (lambda n: math.asin(n / 100), "asin(row)", "asin(row/100)"),
        (math.log10, "log(row)", "log10(row)"),
        (lambda n: math.sqrt(n + 12), "sqrt(row)", "sqrt(row + 12)"),
        (lambda n: math.log10(n + 0.5), "log10(row)", "log10(row + 0.5)"),
    ],
)
def test_the_formula_that_would_fit_is_given(table, true, given, meant):
    witness = table(range(2, 26), value=five_places(true))
    result = audit(witness, given)
    assert result.has_fault and not result.faults()
    assert remedies(result) == [meant]
    assert not audit(witness, meant).has_fault


def test_a_rate_per_cent_is_no_wrong_heading(table):
    columns = {str(rate): five_places(lambda n, r=rate: (1 + r / 100) ** n) for rate in (3, 4, 5)}
    result = audit(table(range(1, 16), **columns), "(1+col)**row")
    assert [one.kind for one in result.findings if one.fault] == ["formula_misfit"]
    assert remedies(result) == ["(1 + col/100)**row"]


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("weight: sqrt(row)", ["root: sqrt(row)"]),
        ("sqrt(row)", ["root: sqrt(row)", 'girth: sqrt(printed("weight"))']),
    ],
)
def test_another_column_may_be_meant(table, given, meant):
    def weight(n):
        return round(20 + n * 37 % 23 + n / 7, 2)

    girth = five_places(lambda n: math.sqrt(weight(n)))
    witness = table(range(1, 21), root=five_places(math.sqrt), weight=weight, girth=girth)
    assert remedies(audit(witness, given)) == meant
    assert not audit(witness, meant).has_fault


def test_no_remedy_is_made_up_for_another_function(table):
    result = audit(table(range(2, 26), value=five_places(math.log10)), "sqrt(row)")
    assert result.has_fault and remedies(result) == []


@pytest.mark.parametrize(
    ("given", "used", "rows"),
    [
        ("29.5306", "29.530588", range(1, 21)),
        ("365.24219878", "365.242198781", [*range(1, 10), *range(10, 101, 10)]),
        ("27.3216615547123", "27.32166155471234", range(1, 25)),
    ],
)
@pytest.mark.parametrize("formula", ["{}*row", 'printed("", 1)*row'])
def test_a_constant_may_be_longer_than_it_is_printed(table, given, used, rows, formula):
    witness = table(rows, days=lambda n: (Decimal(used) * n).quantize(Decimal(given)))
    result = audit(witness, formula.format(given))
    assert not result.has_fault
    assert [(one.kind, one.reproduces) for one in result.methods] == [("constant", len(rows))]


def test_a_slip_among_multiples_is_not_a_longer_constant(table):
    result = audit(
        table(range(1, 21), days=lambda n: f"{2.37 * n + (n == 9) / 100:.2f}"), "2.37*row"
    )
    assert accused(result) == ["9"]


@pytest.mark.parametrize(("figures", "halves"), [(3, ROUND_HALF_EVEN), (4, ROUND_HALF_UP)])
def test_a_step_may_be_rounded_to_significant_figures(table, figures, halves):
    def square(n):
        return f"{Context(figures, halves).divide(450, n) ** 2 + 40 * (n == 13):.2f}"

    result = audit(table(range(1, 61), square=square), "(450/row)**2")
    assert accused(result) == ["13"]
    assert "significant figures" in result.methods[0].manner


@pytest.mark.parametrize("printed", ["41.2311", "0.41231", "412311", "0.0412", "412.311"])
def test_a_misplaced_point_is_named(table, printed):
    witness = table(range(2, 26), root=lambda n: printed if n == 17 else f"{n**0.5:.5f}")
    assert [cell.diagnosis for cell in audit(witness, "sqrt(row)").faults()] == ["misplaced_point"]


def test_a_position_is_the_same_column_in_every_option(tmp_path):
    lines = [f"{n},{n},{n**2},{n**3 + 3 * (n == 7)},{n**4 + 2 * (n == 5)}\n" for n in range(2, 13)]
    (tmp_path / "powers.csv").write_text("".join(["n,1,2,3,4\n", *lines]))
    flags = ["--ignore", "@3", "--formula", "@4-: row**col", "--tolerance", "@5: 2"]
    said = bassette("audit", tmp_path / "powers.csv", *flags, "--method", "@4: direct").stdout
    assert "Ignored, as asked: '2'" in said
    assert "Faults, largest first (1):\n  row 7, column 3" in said
    assert "'@4-' is the column '3'" in said


def test_the_position_of_the_labels_is_refused(table):
    with pytest.raises(InputError, match="they are at @2 'root'"):
        audit(table(range(1, 9), root=five_places(math.sqrt)), "@1: sqrt(row)")


@pytest.mark.parametrize(("wrong", "row"), [("74,3", "Elm"), ("280,", "Total"), ("374", "Total")])
def test_totals_at_the_foot_and_at_the_side(typed, wrong, row):
    text = "Town,Wheat,Oats,Total\nAsh,120,30,150\nOak,127,23,150\nElm,33,41,74\nTotal,280,94,374\n"
    assert audit(typed(text), "Total: total()").counts()["exact"] == 6
    slips = {"74,3": ("41,74", "41,47"), "280,": ("280", "208"), "374": ("374", "347")}
    assert accused(audit(typed(text.replace(*slips[wrong])), "Total: total()")) == [row]


def test_a_stray_heading_shifts_no_column(typed):
    lines = [",".join([str(n), *(f"{1.01 * n * k:.2f}" for k in (3, 4, 5))]) for n in range(1, 13)]
    result = audit(typed("\n".join(["Plate II,n,3,4,5", *lines])), "1.01*row*col")
    assert not result.has_fault and result.counts()["exact"] == 36


def test_among_letters_i_and_o_are_no_numbers(typed):
    lines = [f"{n},{n},{n**2},{n**3},," for n in range(2, 9)]
    assert not audit(typed("\n".join(["n,F,G,H,I,O", *lines])), "row**col").faults()


def test_long_headings_stay_distinct(tmp_path):
    heads = [f"Amount of one pound by the year forborne at {rate} per cent" for rate in (4, 5)]
    lines = [f"{n},{n * n + 30 * (n == 4)},{n * n + 50 * (n == 6)}\n" for n in range(1, 13)]
    (tmp_path / "long.csv").write_text("".join([f"n,{','.join(heads)}\n", *lines]))
    said = bassette("audit", tmp_path / "long.csv", "--formula", "row**2").stdout
    assert "…4 per cent: 46" in said and "…5 per cent: 86" in said


def test_an_offset_that_is_right_beats_a_far_shift_that_is_nearly_so(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("C,F\n" + "".join(f"{n},{n * 1.8 + 32:.1f}\n" for n in range(0, 60, 5)))
    assert "--formula 'row*1.8 + 32'" in bassette("audit", path, "--formula", "row*1.8").stdout
