"""The one finder of tables, on typed text: each character is a glyph, and `|` and `=` are rules."""

import pytest

from bassette.scan.pdf_text import Piece, tables_of

WIDTH, HEIGHT, LEADING = 5, 10, 12


def typed(text, left=0, top=0, leading=LEADING):
    glyphs, rules = [], []
    for i, line in enumerate(text.strip("\n").split("\n")):
        y = top + leading * i
        for k, sign in enumerate(line):
            x = left + WIDTH * k
            if sign == "|":
                rules.append(Piece("", x + 2, y, x + 3, y + leading))
            elif sign == "=":
                rules.append(Piece("", x, y + 5, x + WIDTH, y + 6))
            else:
                glyphs.append(Piece(sign, x, y, x + WIDTH, y + HEIGHT))
    return glyphs, rules


def lines(table):
    rows = [
        [""] * max(c.column + c.span for c in table.cells) for _ in range(table.cells[-1].row + 1)
    ]
    for cell in table.cells:
        rows[cell.row][cell.column : cell.column + cell.span] = [cell.reading.text] * cell.span
    return rows


def found(*parts):
    return tables_of(
        [g for glyphs, _ in parts for g in glyphs], [r for _, rules in parts for r in rules]
    )


def squares(numbers):
    return "\n".join(f"{n:>3}   {n * n:>5}" for n in numbers)


@pytest.mark.parametrize("leading", [12.6, 13.1, 15])
def test_panels_that_are_not_level_lose_no_row(leading):
    (table,) = found(typed(squares(range(1, 21))), typed(squares(range(21, 40)), 90, 0, leading))
    rows = lines(table)
    assert [row[:2] for row in rows] == [[str(n), str(n * n)] for n in range(1, 21)]
    assert [row[2:] for row in rows[:19]] == [[str(n), str(n * n)] for n in range(21, 40)]


def test_differences_between_the_lines_go_with_the_row_above():
    differences = "\n".join(f"{2 * n + 1:>3}" for n in range(1, 8))
    cubes = "\n".join(f"{n**3:>4}" for n in range(1, 9))
    parts = typed(squares(range(1, 9)), 0, 0, 20), typed(differences, 80, 10, 20)
    (table,) = found(*parts, typed(cubes, 120, 0, 20))
    wanted = [[str(n), str(n * n), str(2 * n + 1) * (n < 8), str(n**3)] for n in range(1, 9)]
    assert lines(table) == wanted


def test_a_table_under_another_has_its_own_heading():
    upper, lower = found(
        typed("""
Bore    Height of the stack
         50      60      70
 33     106     115     125
 36     129     141     152
 39     155     169     183

Bore    Height of the stack
        100     110     125
 90    1338    1403    1496
 96    1532    1606    1713
102    1739    1824    1944
""")
    )
    assert (upper.header_lines, lines(upper)[1]) == (2, ["Bore", "50", "60", "70"])
    assert (lower.header_lines, lines(lower)[1]) == (2, ["Bore", "100", "110", "125"])


def test_prose_is_neither_title_nor_heading():
    (table,) = found(
        typed("""
There seems no more probable cause for this
than that there were at first formed of both
sexes an equal number in the year 1629 or 30
Anno            Males            Females
1629             5218               4683
1630             4858               4457
1631             4422               4102
""")
    )
    assert (table.title, table.header_lines, lines(table)[0]) == (
        "",
        1,
        ["Anno", "Males", "Females"],
    )


@pytest.mark.parametrize(
    ("rows", "first"),
    [
        (["1    0.301 030", "2    0.477 121", "3    0.602 060"], ["1", "0.301 030"]),
        (["1    31 25", "2     2 50", "3    34  5"], ["1", "31", "25"]),
        (["1    5° 13′", "2    7° 20′", "3    9° 47′"], ["1", "5° 13′"]),
        (["Under 5     310", "5-10         40", "10-20        50"], ["Under 5", "310"]),
        (["1|57|54", "2|57|46", "3|56|42"], ["1", "57", "54"]),
    ],
    ids=["groups", "places", "units", "label", "rules"],
)
def test_a_space_parts_columns_only_where_that_is_more_regular(rows, first):
    (table,) = found(typed("\n".join(rows)))
    assert lines(table)[0] == first


def test_a_rule_that_takes_no_room_sets_off_a_characteristic():
    glyphs, _ = typed("10   100000\n11   104139\n12   107918\n13   111394")
    (table,) = tables_of(glyphs, [Piece("", 29.5, 0, 30.5, 48)])
    assert lines(table)[1] == ["11", "104139"]


def test_a_row_that_is_cut_off_from_its_table_is_named():
    (table,) = found(typed(squares(range(1, 6)) + "\nAnd moreover\n" + squares([6, 7])))
    assert len(lines(table)) == 5
    assert table.notes == [
        "Some ink in or next to the table is in no cell: look at the box 10,72,55,82; 10,84,55,94."
    ]


@pytest.mark.parametrize(
    ("more", "last"),
    [("\n\nAll      55", ["All", "55"]), ("\n  6     nil\n  7     nil", ["7", "nil"])],
    ids=["total set off", "words for entries"],
)
def test_the_last_rows_need_not_be_all_numbers(more, last):
    (table,) = found(typed(squares(range(1, 6)) + more))
    assert lines(table)[-1] == last


def test_a_stop_with_a_hole_after_it_is_no_decimal_point():
    (table,) = found(typed("1    47.42\n2    52. 7\n3    56.31\n4     0.55\n5     5. 9"))
    assert lines(table)[:2] == [["1", "47.", "42"], ["2", "52.", "7"]]
