"""Layouts of the kinds that machine readings of old books have."""

import csv
import io
from math import sqrt

import pytest

from bassette.audit.compare import audit
from bassette.audit.reading.witness import list_tables, read_table
from support import bassette

TOWNS = [("Alton", 412, 398), ("Bray", 1207, 1311), ("Crewe", 96, 88), ("Deal", 730, 702)]


def written(tmp_path, rows, kind="md"):
    lines = [[str(field) for field in row] for row in rows]
    if kind == "md":
        texts = ["| " + " | ".join(line) + " |" for line in lines]
        texts.insert(1, "|---" * len(lines[0]) + "|")
    elif kind == "html":
        tags = ["th"] + ["td"] * len(lines)
        cells = (
            "".join(f"<{t}>{x}</{t}>" for x in line) for t, line in zip(tags, lines, strict=False)
        )
        texts = ["<table>", *(f"<tr>{row}</tr>" for row in cells), "</table>"]
    else:
        texts = [",".join(line) for line in lines]
    path = tmp_path / f"table.{kind}"
    path.write_text("\n".join(texts) + "\n")
    return path


def faults(result):
    table = result.transcription
    return [(table.rows[c.row_index], c.status) for c in result.faults()]


def roots(rows):
    return [(n, f"{sqrt(n):.4f}", f"{2 * sqrt(n):.4f}") for n in rows]


@pytest.mark.parametrize("kind", ["md", "html", "csv"])
def test_rows_named_by_words_are_all_rows(tmp_path, kind):
    long = "The parishes that lie beyond the river and its mouth"
    rows = [*TOWNS, (long, 51, 60), ("Alton", 7, 9), ("No. 4 ward", 33, 31)]
    path = written(tmp_path, [("Town", "Males", "Females"), *rows], kind)
    table = read_table(path)
    assert len(list_tables(path)) == 1
    assert (table.columns, table.rows) == (["Males", "Females"], [row[0] for row in rows])


def test_columns_of_words_do_not_hide_the_rows(tmp_path):
    rows = [(name, "north", "fair", "calm", a) for name, a, _ in TOWNS]
    table = read_table(written(tmp_path, [("Town", "Wind", "Sky", "Sea", "Height"), *rows]))
    assert (table.columns, len(table.rows)) == (["Height"], 4)


def test_spans_that_markdown_lost_go_to_their_groups(tmp_path):
    heading = [("Town", "1801", "1811"), ("", "Males", "Females", "Males", "Females")]
    table = read_table(written(tmp_path, [*heading, *((*row, 5, 6) for row in TOWNS)]))
    assert table.columns == ["1801 Males", "1801 Females", "1811 Males", "1811 Females"]


def test_a_long_heading_is_named_by_some_of_its_words(tmp_path):
    long = "Twice the root of the number that stands in the first column, as it was found by trial"
    table = read_table(written(tmp_path, [("N", "Root", long), *roots(range(2, 9))], "html"))
    result = audit(table, ["Twice found: 2*sqrt(printed('N'))"])
    assert (result.counts()["unchecked"], faults(result)) == (7, [])


@pytest.mark.parametrize("foot", [(1, 2, 3), ("Degrees", "11 Signs", 10)])
def test_a_foot_is_no_row(tmp_path, foot):
    path = written(tmp_path, [("Deg.", "A", "B"), *roots(range(2, 9)), foot], "html")
    assert read_table(path).rows == [str(n) for n in range(2, 9)]


@pytest.mark.parametrize("heading", [("N", "Root", "Double"), ("Root", "Double", "Weight")])
def test_the_formula_shows_where_a_short_heading_begins(tmp_path, heading):
    rows = [(*row, 7 * row[0] % 11) for row in roots(range(2, 14))]
    path = written(tmp_path, [heading, *rows])
    done = bassette("audit", path, "--formula", "Root: sqrt(row)", "--format", "csv")
    cells = [c for c in csv.DictReader(io.StringIO(done.stdout)) if c["status"] != "unchecked"]
    assert [c["printed"] for c in cells] == [row[1] for row in rows]
    assert {c["status"] for c in cells} == {"exact", "rounded"}


def test_blanks_outside_a_series_are_meant_and_one_inside_is_missing(tmp_path):
    rows = [[n, *(n * k if k <= n <= k + 8 else "" for k in (1, 2, 3, 4))] for n in range(1, 13)]
    rows[5][2] = ""
    result = audit(read_table(written(tmp_path, [("N", 1, 2, 3, 4), *rows], "csv")), "row*col")
    assert faults(result) == [("6", "missing")]
    assert any("taken as meant (12)" in finding.text for finding in result.findings)


def test_a_blank_in_the_last_row_of_a_full_table_is_missing(tmp_path):
    rows = [("N", 1, 2), *roots(range(2, 9)), (9, "3.0000", "")]
    result = audit(read_table(written(tmp_path, rows, "csv")), "col*sqrt(row)")
    assert faults(result) == [("9", "missing")]


@pytest.mark.parametrize("lost", [2, 12])
def test_an_end_entry_is_missing_where_every_column_follows_from_the_labels(tmp_path, lost):
    rows = [(n, n**2, "" if n == lost else n**3) for n in range(2, 13)]
    table = read_table(written(tmp_path, [("N", "Square", "Cube"), *rows], "csv"))
    assert faults(audit(table, ["Square: row**2", "Cube: row**3"])) == [(str(lost), "missing")]


@pytest.mark.parametrize(("mean", "accused"), [("1.029", []), ("1.092", [("Mean", "error")])])
def test_a_mean_of_ratios_is_not_held_to_the_ratio_of_means(tmp_path, mean, accused):
    rows = [(*row, f"{row[1] / row[2]:.3f}") for row in [*TOWNS, ("Ely", 530, 500)]]
    rows = [("Town", "Males", "Females", "Ratio"), *rows, ("Mean", 595, 600, mean)]
    result = audit(
        read_table(written(tmp_path, rows)), ["Ratio: printed('Males')/printed('Females')"]
    )
    assert faults(result) == accused


def test_a_remark_in_a_column_with_no_formula_is_only_suspect(tmp_path):
    rows = [("N", "Root", "Double"), *roots(range(2, 9)), (9, "3.0000", "6 or 7")]
    result = audit(read_table(written(tmp_path, rows)), ["Root: sqrt(row)"])
    assert (faults(result), [c.printed for c in result.cells if c.suspect]) == ([], ["6 or 7"])


def test_a_row_typed_twice_and_one_with_no_label_are_queried(tmp_path):
    rows = [("N", 1, 2), *roots([2, 3, 4, 5, 5, 6, 7]), ("", "2.8284", "5.6569"), *roots([9, 10])]
    result = audit(read_table(written(tmp_path, rows, "csv")), "col*sqrt(row)")
    queries = {cell.row_index: " ".join(texts) for cell, texts in result.queries().items()}
    assert sorted(queries) == [4, 7]
    assert "line 6 repeats line 5" in queries[4]
    assert "has no label" in queries[7]


def test_a_raised_point_that_was_read_as_a_hyphen_throughout(tmp_path):
    rows = [[str(field).replace(".", "-") for field in row] for row in roots(range(2, 14))]
    rows[5][1] = "2-6548"
    result = audit(read_table(written(tmp_path, [("N", 1, 2), *rows])), "col*sqrt(row)")
    assert faults(result) == [("7", "error")]


def test_a_column_of_ranges_holds_no_decimals(tmp_path):
    rows = [(n, f"{10 * n}-{10 * n + 9}", n * n) for n in range(8)]
    result = audit(
        read_table(written(tmp_path, [("N", "Ages", "Square"), *rows])), ["Square: row^2"]
    )
    assert [cell.printed for cell in result.cells if cell.number] == [str(n * n) for n in range(8)]
    assert faults(result) == []


def arguments(result):
    return [float(row[0].row_argument) for row in result.grid]


@pytest.mark.parametrize(
    "labels, meant",
    [
        ("1750 51 52 53 54", [1750, 1751, 1752, 1753, 1754]),
        ("1798 99 1800 01 02", [1798, 1799, 1800, 1801, 1802]),
        ("29.80 90 30.00 10 20", [29.8, 29.9, 30, 30.1, 30.2]),
        ("1750 53 54 61 75", [1750, 1753, 1754, 1761, 1775]),  # only the formula shows it
        ("100 90 80 70 60", [100, 90, 80, 70, 60]),
        ("200 90 80 70 60", [200, 90, 80, 70, 60]),  # and here it shows the opposite
    ],
)
def test_labels_take_their_leading_digits_from_above(tmp_path, labels, meant):
    rows = [(label, f"{sqrt(x):.4f}") for label, x in zip(labels.split(), meant, strict=True)]
    result = audit(read_table(written(tmp_path, [("N", "Root"), *rows])), "sqrt(row)")
    assert (arguments(result), faults(result)) == (meant, [])


def test_panels_of_shortened_labels_are_read_downwards(tmp_path):
    left, right = ["29.80", "90", "30.00", "10"], ["30.20", "30", "40", "50"]
    rows = [(a, 1.5, b, 2.5) for a, b in zip(left, right, strict=True)]
    assert read_table(written(tmp_path, [("Inch", "Feet") * 2, *rows])).rows == left + right


@pytest.mark.parametrize("first", [(12, 24, 40), (12, 24, 36), (1500, 1700, 1900)])
def test_a_first_line_that_the_total_needs_is_a_row(tmp_path, first):
    rest = [("Asia", 5, 10, 17), ("Africa", 31, 62, 70)]
    sums = [36 + first[0], 72 + first[1], 87 + first[2] + 30]  # the last is a slip
    table = read_table(written(tmp_path, [("Europe", *first), *rest, ("Total", *sums)]))
    assert table.rows[0] == "Europe"
    assert faults(audit(table, ["Total: total()"])) == [("Total", "error")]
    assert read_table(written(tmp_path, [("Land", *first), *rest, ("Total", 36, 72, 87)])).rows == [
        "Asia",
        "Africa",
        "Total",
    ]


def test_a_name_is_carried_down_only_where_the_numbers_start_again(tmp_path):
    def labels(numbers):
        names = ["Equator", "", "", "Paris", "", ""]
        rows = [(name, n, f"{sqrt(n):.4f}") for name, n in zip(names, numbers, strict=True)]
        return read_table(written(tmp_path, [("Place", "Lat.", "Root"), *rows])).rows

    assert labels([0, 15, 30, 49, 50, 60]) == ["0", "15", "30", "49", "50", "60"]
    assert labels([1, 11, 21, 2, 12, 22])[2:5] == ["Equator, 21", "Paris, 2", "Paris, 12"]


def test_lines_that_count_on_from_the_heading_are_not_accused(tmp_path):
    heading = [("Year", *range(7)), range(7, 15), range(15, 23)]
    rows = [(r, *((r + c) % 7 + 1 for c in range(7))) for r in range(100, 1300, 100)]
    rows[3] = (400, 9, *rows[3][2:])
    result = audit(read_table(written(tmp_path, [*heading, *rows])), "(row + col) % 7 + 1")
    assert faults(result) == [("400", "error")]
    assert [one.fault for one in result.findings if "'7', '15'" in one.text] == [False]


def test_a_whole_row_that_does_not_fit_is_one_fault(tmp_path):
    rows = [(r, *(r * c for c in range(2, 16))) for r in range(11, 21)]
    rows[4] = (15, *(900 + c**3 % 97 for c in range(2, 16)))
    result = audit(read_table(written(tmp_path, [("N", *range(2, 16)), *rows])), "row * col")
    assert faults(result) == []
    assert [one.labels for one in result.findings if one.fault] == [["15"]]
    assert {cell.status for cell in result.grid[4]} == {"unchecked"}


@pytest.mark.parametrize(
    "heading, rows",
    [
        (["Third", "Fourth"], [(0.5, 3), (0.3, 1), (0.2, 2)]),
        (["Deg.", "Min."], [(0.5, 30), (1.25, 15), (2.75, 45)]),
        (["First", "Second", "Third", "Fourth"], [(5, 3, 8, 1), (3, 1, 2, 7), (2, 9, 4, 4)]),
    ],
)
def test_columns_that_cannot_be_parts_are_not_joined(tmp_path, heading, rows):
    numbered = [(n, *row) for n, row in enumerate(rows, 11)]
    assert read_table(written(tmp_path, [("No", *heading), *numbered])).columns == heading


def test_a_wide_row_of_totals_is_no_stray_row(tmp_path):
    rows = [(r, *(r * c for c in range(2, 16))) for r in range(11, 21)]
    rows.append(("Total of 10", *(155 * c for c in range(2, 16))))
    result = audit(read_table(written(tmp_path, [("N", *range(2, 16)), *rows])), "row * col")
    assert not any("Next to nothing" in one.text for one in result.findings)
