import math
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from bassette.audit.reading.witness import read_table
from bassette.errors import InputError
from bassette.table.notation.numbers import read_number


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.txt"

    def reading(content, encoding="utf-8", **options):
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return read_table(path, **options)

    return reading


def values(table):
    numbers = [[read_number(text, table.decimal) for text in row] for row in table.cells]
    return [[number and (number.value, number.places) for number in row] for row in numbers]


@pytest.mark.parametrize(
    "text, value, places",
    [
        (".9520", F(952, 1000), 4),
        ("1,234,567.50", F(2469135, 2), 2),
        ("0·301 03", F(30103, 10**5), 5),
        ("−3½", F(-7, 2), 0),
        ("83;41,4", 83 + F(41, 60) + F(4, 3600), 2),
        ("£12.80*", F(64, 5), 2),
        ("1.5e-3", F(3, 2000), 4),
        ("l.O5", F(21, 20), 2),
    ],
)
def test_numbers(text, value, places):
    assert (read_number(text).value, read_number(text).places) == (value, places)


FORMATS = {
    "csv": ",".join,
    "tsv": "\t".join,
    "semicolons": lambda row: ";".join(field.replace(".", ",") for field in row),
    "aligned": lambda row: "".join(field.rjust(14) for field in row),
    "markdown": lambda row: "| " + " | ".join(row) + " |",
    "html": lambda row: "<tr>" + "".join(f"<td>{field}</td>" for field in row) + "</tr>",
}


@given(
    grid=st.lists(
        st.lists(st.integers(-(10**7), 10**7), min_size=3, max_size=3), min_size=3, max_size=8
    ),
    style=st.sampled_from(sorted(FORMATS)),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    untidy=st.booleans(),
)
def test_every_format_gives_the_same_table(read, grid, style, encoding, ending, untidy):
    heading = FORMATS[style](["Années", "3 per c", "3½ per c", "4 per c"])
    rows = [
        FORMATS[style]([str(i), *(f"{x / 100:.2f}" for x in row)]) for i, row in enumerate(grid)
    ]
    lines = [heading, *rows]
    if untidy:
        lines = [
            "Table 2. Rates of 3, 4, and 5",
            "",
            *lines[:3],
            "",
            heading,
            *lines[3:],
            "See p. 12.",
        ]
    table = read(ending.join(lines), encoding)
    assert table.columns == ["3 per c", "3½ per c", "4 per c"]
    assert values(table) == [[(F(x, 100), 2) for x in row] for row in grid]


@given(st.binary(max_size=100) | st.text('0123456789.,;|\t\n "<>/trd-*½a', max_size=200))
def test_any_file_gives_a_table_or_a_message(read, content):
    try:
        table = read(content)
    except InputError as error:
        assert "table.txt" in str(error)
    else:
        assert all(len(row) == len(table.columns) for row in table.cells)


def test_aligned_text_keeps_a_gap_in_its_column(read):
    table = read("N    1    2    3\n5   10   20   30\n7   14        35\n9   18   72   56\n")
    assert table.cells[1] == ["14", "", "35"]


def test_sexagesimals_are_not_split_at_their_commas(read):
    assert read("Arc Chord\n88 83;21,33\n88½ 83;44,4\n89 84;6,32\n").cells[1] == ["83;44,4"]


def test_illegible_rows_and_word_labels_are_kept(read):
    table = read("Age,3,4\nbirth,1.50,1.60\n1,1.40,1.30\n2,blot,torn\n3,,\n4,1.10,1.00\n")
    assert table.rows == ["birth", "1", "2", "3", "4"]


def test_panels_and_continued_columns(read):
    assert read("n,sq,n,sq\n1,1,3,9\n2,4,4,16\n").cells == [["1"], ["4"], ["9"], ["16"]]
    assert read("n,2\n1,1\n2,4\nn,3\n1,1\n2,8\n").cells == [["1", "1"], ["4", "8"]]


def test_an_ambiguous_comma_names_the_option(read):
    text = "n\t5\n1\t1,050\n2\t1,102\n"
    with pytest.raises(InputError, match="--decimal"):
        read(text)
    assert values(read(text, decimal="comma"))[0] == [(F(105, 100), 3)]


def test_a_row_with_too_many_cells_is_named_and_left_unchecked(read):
    table = read("n,a,b\n1,10,20\n2,30,40\n3,1,050,60\n4,70,80\n")
    assert set(table.unsure) == {(2, 0), (2, 1)}
    assert "line 4" in table.notes[0]


def test_limits(read):
    with pytest.raises(InputError, match="limit"):
        read("1,2\n" * 1_100_000)


def test_a_workbook_keeps_its_zeros(tmp_path):
    book = Workbook()
    for row in (
        ["Title"],
        [],
        [None, "Years", 3, 4],
        [None, 1, 0.907, "=1+1"],
        [None, 2, 0.5, 0.25],
    ):
        book.active.append(row)
    book.active["C4"].number_format = "0.0000"
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").cells == [["0.9070", "=1+1"], ["0.5", "0.25"]]
    book.copy_worksheet(book.active)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="--sheet"):
        read_table(tmp_path / "t.xlsx")


@pytest.mark.parametrize("first", [1, 9], ids=["even rows", "uneven rows"])
@pytest.mark.parametrize("gap", [" ", "  "])
@pytest.mark.parametrize(
    "heading",
    [["Years", "3 per cent", "3 1/2 per cent"], ["No. of years", "At 3 p. c.", "At 4 p. c."]],
)
def test_headings_of_several_words_over_single_spaces(read, heading, gap, first):
    rows = "".join(f"{n} .9709 .9615\n" for n in range(first, first + 4))
    table = read(f"{gap.join(heading)}\n{rows}")
    assert [table.corner, *table.columns] == heading
    assert table.cells == [[".9709", ".9615"]] * 4


def test_a_heading_that_cannot_be_shared_out_is_refused(read):
    with pytest.raises(InputError, match="more fields than any row"):
        read("Table 2 years at 3 or 4\n9 .9709 .9615\n10 .9426 .9246\n11 .9151 .8890\n")


@pytest.mark.parametrize("pad", [0, 5])
def test_a_triangle_of_aligned_text(read, pad):
    rows = [[str(math.comb(n, k)) for k in range(n + 1)] for n in range(9)]
    lines = [["n", *map(str, range(9))], *([str(n), *row] for n, row in enumerate(rows))]
    table = read("\n".join(" ".join(field.rjust(pad) for field in line) for line in lines))
    assert table.cells == [row + [""] * (9 - len(row)) for row in rows]


@pytest.mark.parametrize("note", ["1,See,above", "1810,Edinburgh", "2,Vol. II.,"])
def test_a_numbered_note_is_not_a_row_but_a_torn_row_is(read, note):
    table = read(f"n,3,4\n1,.9709,.9615\n2,.9426,.9246\n3,torn\n4,.8885,.8548\n{note}\n")
    assert table.rows == ["1", "2", "3", "4"]
    assert "Not part of the table: line 6." in table.notes


def test_a_workbook_gives_back_typed_fractions(tmp_path):
    book = Workbook()
    for row in (["n", "value"], [1, 1 / 3], [2, 10 / 3], [3, 2]):
        book.active.append(row)
    for cell in book.active["B"]:
        cell.number_format = "# ?/?"
    book.save(tmp_path / "table.xlsx")
    assert read_table(tmp_path / "table.xlsx").cells == [["1/3"], ["3 1/3"], ["2"]]


@pytest.mark.parametrize(
    "top", ["Years 3 4\nper cent per cent", "Table 4 page 12\nYears 3 4"], ids=["units", "title"]
)
def test_other_lines_beside_a_single_spaced_heading(read, top):
    table = read(f"{top}\n9 .9709 .9615\n10 .9426 .9246\n11 .9151 .8890\n")
    assert (table.columns, table.rows) == (["3", "4"], ["9", "10", "11"])
