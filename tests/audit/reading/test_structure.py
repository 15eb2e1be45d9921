import json
import random
import re
import tracemalloc
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bassette import audit_files
from bassette.audit.compare import audit
from bassette.audit.reading.lines import MAX_FILE_BYTES
from bassette.audit.reading.witness import list_tables, read_table
from bassette.cli import app
from bassette.edition.establish import establish
from bassette.edition.exports.csv_files import apparatus_csv
from bassette.edition.exports.publication import Publication
from bassette.errors import InputError


@pytest.fixture
def write(tmp_path):
    def writing(text, name="table.txt"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return writing


def lines(labels, *columns, joint=","):
    return "".join(joint.join([str(n), *(f(n) for f in columns)]) + "\n" for n in labels)


def amount(rate):
    return lambda n: f"{(1 + rate / 100) ** n:.4f}"


def square(n):
    return str(n * n)


FIRST = "Years,3,4\n" + lines(range(1, 6), amount(3), amount(4))


@pytest.mark.parametrize(
    "second, sizes",
    [
        ("Years,3,4\n" + lines(range(6, 9), amount(3), amount(4)), [(8, 2)]),
        ("\nPage 2\n" + lines(range(6, 9), amount(3), amount(4)), [(8, 2)]),
        ("\nYears,5,6\n" + lines(range(1, 6), amount(5), amount(6)), [(5, 4)]),
        ("\nYears,3,4\n" + lines(range(1, 4), amount(5), amount(6)), [(5, 2), (3, 2)]),
        ("\nAge,Living\n" + lines(range(6, 9), square), [(5, 2), (3, 1)]),
        ("Age,Living,Dead\n" + lines(range(1, 4), square, square), [(5, 2), (3, 2)]),
        ("\nOthers\n" + lines(range(1, 4), amount(5), amount(6)), [(5, 2), (3, 2)]),
        ("\nn | square\n" + lines(range(1, 5), square, joint=" | "), [(5, 2), (4, 1)]),
        ("\nn   square\n" + lines(range(4, 9), square, joint="   "), [(5, 2), (5, 1)]),
    ],
)
def test_continuations_are_joined_and_other_tables_are_not(write, second, sizes):
    assert [(t.rows, t.columns) for t in list_tables(write(FIRST + second))] == sizes


def test_tables_beside_each_other(write):
    path = write(
        "Age,Living,,Years,Value\n1,1000,,1,.9434\n2,855,,2,.8900\n3,798,,3,.8396\n4,760,,,\n"
    )
    assert [(t.corner, t.rows) for t in list_tables(path)] == [("Age", 4), ("Years", 3)]
    assert str(read_table(path, table=2).place(0, 0)) == "line 2, field 5"


def test_numbered_titles_part_tables_that_would_fit_together(write):
    text = f"Table I.\n{FIRST}\nTable II.\nYears,5\n" + lines(range(1, 6), amount(5))
    path = write(text)
    assert [table.title for table in list_tables(path)] == ["Table I.", "Table II."]
    with pytest.raises(InputError, match=r"2 tables.*--table.*Table I\..*Table II\."):
        read_table(path)
    with pytest.raises(InputError, match="no table 3"):
        read_table(path, table=3)
    assert read_table(path, table=2).columns == read_table(path, header_line=10).columns == ["5"]


def test_witnesses_may_be_tables_of_one_file(write, tmp_path, monkeypatch):
    path = str(write(FIRST + "\n" + FIRST.replace("1.0927", "1.0972"), "both.csv"))
    monkeypatch.chdir(tmp_path)
    run = CliRunner().invoke
    listed = json.loads(run(app, ["tables", path, "--format", "json"]).output)
    assert [table["place"] for table in listed] == ["lines 1 to 6", "lines 8 to 13"]
    options = [path, "--table", "1", "--table", "2", "--formula", "(1+col/100)**row"]
    said = run(app, ["audit", *options]).output
    assert "1.0927 in both table 1, 1.0972 in both table 2" in said
    assert "[line 11, field 2]" in said
    assert run(app, ["init", *options]).exit_code == 0
    assert sorted(file.name for file in Path("data/both").iterdir()) == ["both.csv", "table.yaml"]
    assert run(app, ["audit", "data/both"]).output == said


@pytest.mark.parametrize("top", ["Age,One year,,Whole life,", "Age,,One year,,Whole life"])
def test_a_spanning_heading_in_plain_text(write, top):
    table = read_table(write(f"{top}\n,Men,Women,Men,Women\n" + lines(range(4), *[square] * 4)))
    assert table.corner == "Age"
    assert table.tiers == [(a, b) for a in ("One year", "Whole life") for b in ("Men", "Women")]
    assert table.columns[3] == "Whole life Women"


def test_broken_words_and_column_numbers(write):
    table = read_table(write("Sur-,Bot-,Mean\nface,tom,speed\n(1),(2),(3)\n1,.0,.5\n2,.2,1.1\n"))
    assert (table.corner, table.columns) == ("Surface", ["Bottom", "Mean speed"])
    assert table.rows == ["1", "2"]


def test_a_tier_over_all_the_numbered_columns_stays_out_of_their_names(write):
    table = read_table(write("Years,Amount of £1,\n" + FIRST.removeprefix("Years")))
    assert (table.corner, table.columns) == ("Years", ["3", "4"])
    assert table.tiers == [("Amount of £1", "3"), ("Amount of £1", "4")]


def test_a_spanning_label_is_carried_down(write):
    path = write("Younger,Elder,Value\n10,10,9.5\n,15,9.1\n,20,8.7\n15,15,8.8\n,20,8.3\n")
    table = read_table(path)
    assert table.label_headings == ["Younger", "Elder"]
    assert table.label_parts[-1] == ("15", "20")
    assert table.rows[1] == "10, 15"
    listed = read_table(path, layout="list")
    assert listed.cells == [["9.5", "9.1", "8.7"], [None, "8.8", "8.3"]]
    assert str(listed.place(1, 2)) == "line 6, field 3"


def test_labels_on_both_sides(write):
    table = read_table(write("Deg,Sine,Deg\n" + lines(range(5), amount(3), lambda n: str(90 - n))))
    assert (table.columns, table.rows[1], table.label_parts[1]) == (["Sine"], "1", ("1", "89"))


def test_columns_are_named_by_heading_or_position(write):
    path = write("Page,n,Square,Note\n" + lines(range(7, 11), str, square, str))
    table = read_table(path, label_columns="n", ignore=["page", "@4-"])
    assert (table.corner, table.columns, str(table.place(0, 0))) == (
        "n",
        ["Square"],
        "line 2, field 3",
    )
    with pytest.raises(InputError, match="@3 'Square'"):
        read_table(path, ignore="Cube")


@pytest.mark.parametrize("heading", ["", "n,sq,n,sq\n"])
@pytest.mark.parametrize("left, step", [([1, 2, 3, 4], 4), ([1, 3, 5, 7], 1)])
def test_panels_come_in_the_order_of_their_labels(write, heading, left, step):
    text = lines(left, square, lambda n: str(n + step), lambda n: square(n + step))
    table = read_table(write(heading + text))
    assert table.rows == [str(n) for n in range(1, 9)]
    assert table.cells == [[square(n)] for n in range(1, 9)]


def test_an_unlabelled_total_is_a_row(write):
    text = "Age  Persons\n  7      500\n 14      400\n 21      300\n------------\n        1200\n"
    table = read_table(write(text))
    assert (table.rows[-1], table.cells[-1]) == ("Total", ["1200"])


@pytest.mark.parametrize("damaged", ["3,1.1249", "3,1,0927,1.1249"])
def test_a_damaged_row_accuses_nothing(write, damaged):
    path = write(FIRST.replace("3,1.0927,1.1249", damaged))
    result = audit(read_table(path), "(1+col/100)**row")
    assert not result.faults()
    assert result.counts()["unchecked"] == 2
    assert "line 4" in result.transcription.notes[0]


def test_two_numbers_in_one_cell_beside_an_empty_one_are_unsure(write):
    table = read_table(write(FIRST.replace("1.0927,1.1249", "1.0927 1.1249,")))
    assert set(table.unsure) == {(2, 0), (2, 1)}


@pytest.mark.parametrize("damaged", ["13,1,69", "13"])
def test_only_the_damaged_panel_is_lost(write, damaged):
    rows = "".join(f"{n},{n * n},{n + 10},{(n + 10) ** 2},{n + 20},7\n" for n in range(1, 7))
    table = read_table(write("n,sq,n,sq,n,sq\n" + rows.replace("13,169", damaged)))
    assert [table.rows[i] for i, _ in table.unsure] == ["13"]
    assert table.cells[table.rows.index("23")] == ["7"]


def test_runs_of_tabs_that_reach_a_stop(write):
    text = "Arc\t\tChord\n9,5\t\t9,9369\n10,0\t10,4589\n10,5\t10,9803\n"
    table = read_table(write(text))
    assert (table.columns, table.decimal) == (["Chord"], ",")
    assert table.cells == [["9,9369"], ["10,4589"], ["10,9803"]]


def test_whole_numbers_in_another_column_do_not_make_thousands(write):
    assert read_table(write("Years,Age,Value\n5,15,4.452\n6,16,5.242\n")).decimal == "."


def test_a_sparse_list_takes_the_room_of_its_cells(write):
    path = write("row,col,entry\n" + lines(range(3000), lambda n: str(n + 1), square))
    read_table(write(FIRST, "imports.csv"))
    tracemalloc.start()
    table = read_table(path, layout="list")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < MAX_FILE_BYTES + 3000 * 3000  # a buffer, and a byte for each cell of the grid
    assert [*table.listed()][5] == (5, 5, "25")
    assert (table.cells[5][5], table.cells[5][6], len(table.cells[5])) == ("25", None, 3000)


@pytest.mark.parametrize(
    "labels, fault",
    [([1, 2, 3, 7, 8, 9], True), ([1, 2, 3, 4, 5, 6], False), ([1, 3, 5, 7, 9], False)],
)
def test_omitted_rows(write, labels, fault):
    files = [
        write("Years,Value\n" + lines(rows, amount(5)), name)
        for rows, name in ((range(1, 10), "a.csv"), (labels, "b.csv"))
    ]
    assert audit_files(*files, formula="1.05**row").has_fault == fault
    audits = [audit(read_table(file), "1.05**row") for file in files]
    entries = establish(audits).entries
    assert [int(entry.row) for entry in entries] == [n for n in range(1, 10) if n not in labels]
    assert "b,,omitted" in apparatus_csv(Publication("t", establish(audits)))
    assert ["omitted_rows" in [f.kind for f in one.findings] for one in audits] == [False, True]


def test_columns_meet_under_other_words_and_in_another_order(write):
    def cube(n):
        return str(n**3)

    first = write("n,Squares,Cubes\n" + lines(range(2, 9), square, cube), "a.csv")
    second = "N,Kubus,Quadrat\n" + lines(range(2, 9), cube, square).replace("125", "152")
    entries = establish(
        [audit(read_table(file)) for file in (first, write(second, "b.csv"))]
    ).entries
    assert [(e.row, e.column) for e in entries if e.kind == "variant"] == [("5", "Cubes")]


def test_a_fault_is_shared_with_a_renumbered_witness(write):
    rows = lines(range(10, 30), amount(3), amount(4), amount(5)).replace("1.4802", "1.4302")
    renumbered = re.sub(r"(?m)^\d+", lambda label: str(19 - int(label[0])), rows)
    texts = {"a.csv": rows, "b.csv": renumbered.replace("1.5395", "1.5095")}
    tables = [read_table(write("years,3,4,5\n" + text, name)) for name, text in texts.items()]
    entries = establish([audit(table, "(1+col/100)**row") for table in tables]).entries
    others = [(e.row, e.kind) for e in entries if e.kind != "query"]
    assert others == [("10", "shared_fault"), ("11", "variant")]


def named_lines(notes):
    named = set()
    for listing in re.findall(r"lines? ([\d, to]+)", " ".join(notes)):
        for first, last in re.findall(r"(\d+)(?: to (\d+))?", listing):
            named.update(range(int(first), int(last or first) + 1))
    return named


@pytest.mark.parametrize("seed", range(200))
def test_every_number_is_a_label_an_entry_or_named(write, seed):
    chance = random.Random(seed)
    panels, width, height = chance.randint(1, 3), chance.randint(1, 3), chance.randint(8, 14)
    entries = iter(f"{n / 100:.2f}" for n in chance.sample(range(10_000, 99_999), 200))
    heading = ["Age", *(f"{rate} per c." for rate in range(3, 3 + width))] * panels
    grid = [
        [
            text
            for panel in range(panels)
            for text in (str(1 + i + panel * height), *(next(entries) for _ in range(width)))
        ]
        for i in range(height)
    ]
    home = {text: row[j - j % (width + 1)] for row in grid for j, text in enumerate(row)}
    for row in chance.sample(grid, 2):
        j = chance.randrange(1, len(row))
        row[j : j + 1] = chance.choice([[], [row[j], next(entries)], [row[j]]])
    grid.insert(chance.randint(2, height), chance.choice([heading, [f"See {next(entries)}"]]))
    joint = chance.choice(",\t|;")
    table = read_table(write("".join(joint.join(row) + "\n" for row in [heading, *grid])))
    kept, named = {*table.rows, *(text for *_, text in table.listed())}, named_lines(table.notes)
    for number, row in enumerate(grid, 2):
        assert row is heading or number in named or set(row) <= kept
    for i, j, text in table.listed():
        if text and (i, j) not in table.unsure:
            assert home[text] == table.rows[i]
            line, field = map(int, re.findall(r"\d+", str(table.place(i, j))))
            assert grid[line - 2][field - 1] == text
