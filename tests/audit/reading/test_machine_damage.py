"""What machine readings do to headings and rows, and the names by which a formula finds a column."""

from math import sqrt

import pytest

from bassette.audit.compare import audit
from bassette.audit.reading.witness import Reading, list_tables, read_table
from bassette.errors import InputError
from bassette.table.settings import ReadingOptions

HEADING = ["N", "Root", "Square"]
ROWS = [[n, f"{sqrt(n):.4f}", n * n] for n in range(11, 21)]
FORMULAS = ["Root: sqrt(row)", "Square: row^2"]
LANDS = [["Europe", 12, 24], ["Asia", 5, 10], ["Africa", 31, 62], ["Total", 48, 96]]


def markdown(rows):
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:], ""])


def html(rows):
    lines = ("<tr>" + "".join(f"<td>{text}</td>" for text in row) + "</tr>\n" for row in rows)
    return f"<table>\n{''.join(lines)}</table>"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "table.txt"
        path.write_text(text, "utf-8")
        return path

    return save


@pytest.fixture
def audited(saved):
    return lambda text, formula: audit(Reading.of(saved(text), "", ReadingOptions()), formula)


def tally(result):
    """How many cells are sound, and how many are accused."""
    cells = [cell for row in result.grid for cell in row]
    return sum(cell.status in ("exact", "rounded") for cell in cells), len(result.faults())


def boxed(left, text):
    return f'<div data-bbox="{left} 0 {left + 50} 9">{text}</div>'


@pytest.mark.parametrize(
    "text",
    [
        f"<h2>Roots</h2><p>Number. Root. Square.</p>{html(ROWS)}",
        f"<p>Number</p>\n<p>Root</p>\n<p>Square</p>\n{html(ROWS)}",
        boxed(0, "Number")
        + boxed(10, "Root")
        + boxed(20, "Square")
        + boxed(800, "Side note")
        + boxed(10, html(ROWS)),
        "Number. Root. Square.\n\n" + markdown([["", "", ""], *ROWS]),
    ],
)
def test_a_heading_outside_the_table_heads_it(saved, audited, text):
    assert tally(audited(text, FORMULAS)) == (20, 0)
    assert read_table(saved(text), header_lines=0).columns == ["A", "B"]


@pytest.mark.parametrize(
    "title",
    ["Table II. Roots. Squares.", "Roots. Squares.", "So. Thus. We find that it is as follows."],
)
def test_a_title_is_no_heading(saved, title):
    assert read_table(saved(f"<p>{title}</p>{html(ROWS)}")).columns == ["A", "B"]


@pytest.mark.parametrize(
    "rows",
    [
        [HEADING, [0, "inch.", "'"], *ROWS],
        [HEADING, *ROWS[:5], [0, 0, "min."], *ROWS[5:]],
        [HEADING, [1, 2, 3], *ROWS],
        [[1, 2, 3], HEADING, *ROWS],
        [HEADING, ["1822.", "", ""], *ROWS[:5], [212, "", ""], *ROWS[5:]],
    ],
)
def test_units_and_the_numbers_of_columns_and_sections_are_no_rows(audited, rows):
    result = audited(markdown(rows), FORMULAS)
    assert (tally(result), len(result.grid)) == ((20, 0), 10)


def test_a_row_that_lost_its_entries_is_still_a_row(audited):
    rows = [HEADING, *ROWS[:5], [16, "", ""], *ROWS[6:]]
    assert tally(audited(markdown(rows), FORMULAS)) == (18, 2)


def test_an_illegible_row_labelled_nought_is_no_line_of_units(audited):
    assert tally(audited(markdown([HEADING, [0, "blot", 0], *ROWS]), FORMULAS)) == (21, 1)


def test_words_that_span_a_row_are_not_accused(audited):
    text = html([HEADING, *ROWS]).replace("<td>3.8730</td><td>225", "<td colspan=2>Not observed")
    assert tally(audited(text, FORMULAS)) == (18, 0)


def test_working_under_the_mean_is_no_row_of_the_formula(audited):
    rows = [HEADING, *ROWS, ["Mean", "3.9198", 248], ["10 less the root", "6.0802", ""]]
    assert tally(audited(markdown(rows), FORMULAS)) == (20, 0)


def test_a_first_row_of_products_numbers_no_columns(saved):
    rows = [["N", "Twice", "Thrice"], *([n, 2 * n, 3 * n] for n in (1, 10, 11, 12))]
    assert read_table(saved(markdown(rows))).rows == ["1", "10", "11", "12"]


def test_column_numbers_at_the_foot_of_repeated_labels(saved):
    rows = [[head, n, head * n] for head in (1, 2) for n in (30, 60, 90)]
    assert (
        len(read_table(saved(markdown([["Head", "Length", "Flow"], *rows, [1, 2, 3]]))).rows) == 6
    )


def test_column_numbers_may_be_called_so(saved):
    rows = [["Side", "Square", "Cube"], *([n, n**2, n**3] for n in range(5, 11))]
    assert read_table(saved(markdown([*rows, ["Col. (1.)", "(2.)", "(3.)"]]))).rows[-1] == "10"


def test_an_infinite_entry_that_cannot_be_checked_is_no_fault(audited):
    rows = [["Side", "Square"], *([n, n**2] for n in range(5, 15)), ["Infinite.", "Infinite."]]
    assert audited(markdown(rows), ["row^2"]).faults() == []


@pytest.mark.parametrize("rows", [LANDS, [row[:2] for row in LANDS]])
def test_a_first_row_named_by_a_word_is_no_heading(audited, rows):
    assert tally(audited(html(rows), ["Total: total()"])) == (len(rows[0]) - 1, 0)


@pytest.mark.parametrize("heading", [["Land", 1801, 1811], ["Land", "3 per cent", "4 per cent"]])
def test_years_and_rates_still_head_named_rows(saved, heading):
    assert read_table(saved(html([heading, *LANDS]))).columns == [*map(str, heading[1:])]


def test_two_lists_without_headings_are_two_tables(saved):
    other = [["Oats", 7, 9], ["Rye", 3, 2], ["Wheat", 5, 8]]
    assert len(list_tables(saved(html(LANDS) + html(other)))) == 2


@pytest.mark.parametrize(
    "rest",
    ["Phil. Trans. 4 B\n\n" + markdown(ROWS[5:]), markdown([["No", "Roots", "Sq."], *ROWS[5:]])],
)
def test_labels_that_keep_step_go_on_over_a_page(audited, rest):
    assert tally(audited(markdown([HEADING, *ROWS[:5]]) + "\n" + rest, FORMULAS)) == (20, 0)


def test_a_lost_span_lies_over_its_run_of_headings(saved):
    rows = [["T", "Power", "Difference"], ["", "Observed", "Calculated"]]
    rows += [[n, 3 * n + 1, 3 * n, 1] for n in range(5, 9)]
    columns = ["Power Observed", "Power Calculated", "Difference"]
    assert read_table(saved(markdown(rows))).columns == columns


@pytest.mark.parametrize("slid", [["", 15, "3.8730", 225, "0.07"], [15, 225, "0.07", "", ""]])
def test_a_row_that_slid_is_named_and_not_accused(audited, slid):
    rows = [slid if row[0] == 15 else [*row, f"{1 / row[0]:.2f}", ""] for row in ROWS]
    result = audited(markdown([[*HEADING, "Inverse", "Remarks"], *rows]), FORMULAS)
    assert tally(result) == (18, 0)
    assert any("line 7 seem to have slid" in note for note in result.transcription.notes)


def test_a_misplaced_point_beside_a_gap_is_no_slide(audited):
    rows = [[15, "38730", ""] if row[0] == 15 else row for row in ROWS]
    assert tally(audited(markdown([HEADING, *rows]), FORMULAS)) == (18, 2)


@pytest.mark.parametrize("form", ["{} miles", "{} × Q", "n = {}", "{} do."])
def test_what_stands_beside_each_number_does_not_hide_it(audited, form):
    rows = [[n, form.format(12 * n + 40 * (n == 4))] for n in range(1, 9)]
    assert tally(audited(markdown([["N", "Way"], *rows]), "12*row")) == (7, 1)


def test_a_first_row_may_name_its_units(audited):
    rows = [["1 foot", "12 inches"], *([n, 12 * n] for n in range(2, 9))]
    assert tally(audited(html(rows), "12*row")) == (8, 0)


@pytest.mark.parametrize(
    ("rows", "formula", "last"),
    [
        ([["Multiples"], *([f"{n} = {73 * n}"] for n in range(1, 13))], "73*row", "876"),
        (
            [["Twice", "Thrice"], *([f"{n} is {2 * n}", f"{n} {3 * n}"] for n in range(104, 110))],
            "row*col",
            "327",
        ),
        (
            [["Age. Sq."] * 2, *([f"{k} {k * k}" for k in (n, n + 6)] for n in range(1, 7))],
            "row^2",
            "144",
        ),
    ],
)
def test_a_label_and_its_entry_may_share_a_cell(audited, rows, formula, last):
    result = audited(markdown(rows).replace(last, last + "0"), formula)
    assert tally(result) == (11, 1)
    [fault] = result.faults()
    place = result.transcription.place(fault.row_index, fault.column_index)
    assert str(place) == f"line {len(rows) + 1}, field {len(rows[0])}"


def test_prose_beside_the_one_marked_table_asks_no_question(saved, audited):
    prose = "".join(f"{day} days 11.{day}3 12.{day}5 14.{day}\n" for day in range(1, 5))
    text = f"{prose}\n{markdown([HEADING, *ROWS])}"
    assert len(list_tables(saved(text))) == 2
    assert tally(audited(text, FORMULAS)) == (20, 0)


def test_a_sum_carried_forward_is_not_added_again(audited):
    rows = [["Brought forward", 10], ["Oats", 20], ["Carried over", 30], ["Rye", 7], ["Total", 37]]
    assert tally(audited(markdown([["Item", "Cost"], *rows]), ["Total: total()"])) == (1, 0)


@pytest.mark.parametrize("second", ["@4: row^2", '@4: printed("@3")^2'])
def test_positions_count_on_through_the_panels(audited, second):
    rows = [["N", "Square"] * 2, *([n, n * n, n + 8, (n + 8) ** 2] for n in range(1, 9))]
    assert tally(audited(markdown(rows), ["@2: row^2", second])) == (16, 0)


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        (["N", r"$\tau$", r"$\tau'$"], ["τ", "tau'"]),
        (["N", "λ", "Λ"], ["lambda", "Lambda"]),
        (["N", "Sq. Root", "Fecond pow."], ["Square root", "power second"]),
    ],
)
def test_a_formula_names_a_column_as_people_write_it(audited, heading, names):
    formulas = [f"{names[0]}: sqrt(row)", f'{names[1]}: printed("@1")^2']
    assert tally(audited(markdown([heading, *ROWS]), formulas)) == (20, 0)


def test_a_name_may_begin_in_the_heading_on_the_left(audited):
    rows = [["Seconds", "Feet", "Minutes", "Feet"], *([n, 7 * n, n, 420 * n] for n in range(1, 9))]
    result = audited(markdown(rows), ["Seconds Feet: 7*row", "Minutes Feet: 420*row"])
    assert tally(result) == (16, 0)
    assert "so 'Feet (b)' is taken for it" in " ".join(one.text for one in result.findings)


@pytest.mark.parametrize(
    ("name", "why"),
    [("Cube", "'Cube'. Name"), ("N", "that of the row labels"), ("Sky", "no number can be read")],
)
def test_a_name_that_fits_nothing_is_told_how_to_name_a_column(audited, name, why):
    rows = [[*HEADING, "Sky"], *([*row, "fair"] for row in ROWS)]
    with pytest.raises(InputError, match=why) as raised:
        audited(markdown(rows), [f"{name}: 7*row + 1000"])
    assert str(raised.value).endswith("""printed("@2"): @2 'Root', @3 'Square'.""")
