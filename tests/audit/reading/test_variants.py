"""Other ways of setting down the same tables, each of which must be read alike."""

import math
from dataclasses import replace

import pytest

from bassette.audit.compare import audit
from bassette.audit.formulas.formula import Formula
from bassette.audit.reading.formats import web_page
from bassette.audit.reading.witness import list_tables, read_table
from bassette.edition.establish import establish
from bassette.edition.exports.latex import apparatus_latex
from bassette.edition.exports.publication import Publication
from bassette.errors import InputError


@pytest.fixture
def write(tmp_path):
    def writing(text):
        (tmp_path / "table.txt").write_text(text)
        return tmp_path / "table.txt"

    return writing


def column(heading, entry, labels=range(1, 15)):
    return f"n\t{heading}\n" + "".join(f"{n}\t{entry(n)}\n" for n in labels)


def grid(corner, rates, heading="{}"):
    rows = [[corner, *map(heading.format, rates)]]
    rows += [[str(n), *(f"{(1 + rate / 100) ** n:.4f}" for rate in rates)] for n in range(1, 6)]
    return "".join(",".join(row) + "\n" for row in rows)


def as_page(text):
    heading, *rows = text.splitlines()
    body = "".join(f"<tr><td>{row.replace(',', '<td>')}\n" for row in rows)
    return f"<table><tr><th>{heading.replace(',', '<th>')}\n{body}</table>"


def money(pounds):
    pence = round(pounds * 240)
    return pence // 240, pence // 12 % 20, pence % 12


def sixtieths(value):
    seconds = round(value * 3600)
    return seconds // 3600, seconds // 60 % 60, seconds % 60


def unsound(path, formula):
    result = audit(read_table(path), Formula(formula))
    assert result.cells
    return [cell.printed for cell in result.cells if cell.status not in ("exact", "rounded")]


@pytest.mark.parametrize(
    "form", ["{}/{}/{}", "{}-{}-{}", "{} : {} : {}", "{}. {}. {}.", "{} {} {}*"]
)
def test_money_parted_by_signs(write, form):
    path = write(column("Amount", lambda n: form.format(*money(100 * 1.05**n))))
    assert unsound(path, "100*1.05**row") == []


@pytest.mark.parametrize("form", ["{}:{:02}:{:02}", "{}.{:02}.{:02}"])
def test_sixtieths_parted_by_signs(write, form):
    path = write(column("Time", lambda n: form.format(*sixtieths(math.sqrt(n)))))
    assert unsound(path, "sqrt(row)") == []


def test_a_stop_and_a_space_under_marks_is_no_decimal_point(write):
    path = write(column("s. d.", lambda n: "{1}. {2}".format(*money(0.4 * 1.05**n))))
    assert read_table(path).notations[0].name == "lsd"
    assert unsound(path, "0.4*1.05**row") == []


def test_odds_with_a_colon_are_not_minutes(write):
    assert unsound(write(column("Odds", lambda n: f"{37 - 2 * n}:1")), "37-2*row") == []


def test_dates_stay_remarks(write):
    path = write(column("Square\tSeen", lambda n: f"{n * n}\t1810-03-{n:02}"))
    assert read_table(path).columns == ["Square"]


def test_fives_parted_by_commas(write):
    def logarithm(n):
        text = f"{math.log10(n):.10f}"
        return f"{text[:7]},{text[7:]}"

    assert unsound(write(column("Log", logarithm)), "log10(row)") == []


def test_signs_drop_whole_circles_and_a_slip_still_shows(write):
    def motion(n):
        degrees, minutes, seconds = sixtieths(n * 13.176396 % 360)
        return f"{degrees // 30}s {degrees % 30}° {minutes + 3 * (n == 28)}′ {seconds}″"

    path = write(column("Motion", motion, range(1, 40)))
    assert unsound(path, "13.176396*row") == ["0s 8° 59′ 21″"]


def test_a_first_part_that_is_left_out(write):
    path = write(column("Sixtieths", lambda n: "{} {} {}".format(*sixtieths(math.sqrt(n)))))
    assert unsound(path, "sqrt(row)/60") == []


@pytest.mark.parametrize("corner", ["£1 for years", "1 pound", "n (1-5)"])
@pytest.mark.parametrize("markup", [str, as_page])
def test_a_corner_may_hold_a_number(write, corner, markup):
    table = read_table(write(markup(grid(corner, [3, 4, 5]))))
    assert (table.corner, table.columns) == (corner, ["3", "4", "5"])


def test_a_first_row_in_the_place_of_a_heading_stays_a_row(write):
    path = write("|1|103|104|\n|-|-|-|\n|2|106.09|108.16|\n|3|109.27|112.49|\n")
    assert read_table(path).rows == ["1", "2", "3"]


@pytest.mark.parametrize(
    "second, widths",
    [
        ("The same at higher rates\n" + grid("Years", [5, 6], "{} per cent"), [4]),
        (grid("Yrs.", [5, 6], "{} per Ct."), [4]),
        ("Present values\n" + grid("Years", [5, 6], "{} per cent"), [2, 2]),
        (grid("Age", [5, 6], "{} per cent"), [2, 2]),
    ],
)
def test_further_columns(write, second, widths):
    path = write("Amounts\n" + grid("Years", [3, 4], "{} per cent") + "\n" + second)
    assert [table.columns for table in list_tables(path)] == widths


def test_a_drawn_box(write):
    rows = [f"│ {line.replace(',', ' │ ')} │\n" for line in grid("Years", [3, 4]).splitlines()]
    path = write(
        "┌───┬───┬───┐\n" + rows[0] + "├───┼───┼───┤\n" + "".join(rows[1:]) + "└───┴───┴───┘\n"
    )
    assert unsound(path, "(1+col/100)**row") == []


def test_a_narrow_grid_over_the_limit_is_refused_unparsed(write, monkeypatch):
    monkeypatch.delattr(web_page, "LexborHTMLParser")
    with pytest.raises(InputError, match="over the limit"):
        read_table(write("<table>" + "<tr><td>1<td>2<td>3\n" * 135_000))


def test_latex_gives_an_omission_no_reading(write):
    lines = ["n,5", *(f"{n},{1.05**n:.4f}".replace("1.7103", "1.7130") for n in range(1, 21))]
    texts = {"a": lines, "b": lines[:11] + lines[12:]}
    tables = (replace(read_table(write("\n".join(texts[name]))), witness=name) for name in texts)
    edition = establish([audit(table, "1.05**row") for table in tables])
    assert r"\newline \textit{b} {(omitted)}\newline" in apparatus_latex(Publication("t", edition))
