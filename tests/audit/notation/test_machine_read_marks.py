"""Marks that a printer or a machine made in its own way accuse no sound cell."""

import shlex

import pytest

from bassette.audit.compare import audit
from bassette.audit.judge import as_typed
from bassette.audit.reading.departures import columns_apart
from bassette.audit.reading.witness import Reading, read_table
from bassette.table.terms import FAULTS, REPRODUCED


@pytest.fixture
def written(tmp_path):
    def write(heading, rows, ruled=True):
        rule = ["|".join(["---"] * len(heading.split("|")))] * ruled
        path = tmp_path / "table.md"
        path.write_text("".join(f"|{row}|\n" for row in [heading, *rule, *rows]), "utf-8")
        return path

    return write


def numbered(*columns):
    return ["|".join(map(str, [n, *row])) for n, row in enumerate(zip(*columns, strict=True), 1)]


def accused(result):
    return [cell.printed for cell in result.cells if cell.status in FAULTS]


def values(result):
    return [float(cell.number.value) for cell in result.cells]


def test_dashes_part_degrees_and_minutes_under_a_marked_entry(written):
    entries = ["9°—15'", "8—45", "7—30", "7—12", "5—48", "5—0", "4—9"]
    result = audit(read_table(written("n|v", numbered(entries))), None)
    assert values(result) == [9.25, 8.75, 7.5, 7.2, 5.8, 5, 4.15]


def test_short_entries_too_large_for_minutes_are_degrees(written):
    entries = ["3° 30'", "5", "7 30", *range(10, 80, 5)]
    result = audit(read_table(written("n|v", numbered(entries))), None)
    assert values(result) == [3.5, 5, 7.5, *range(10, 80, 5)]


def test_rings_are_points_where_many_pass_sixty(written):
    high = ["36°64", "37°17", "43°13", "45°68", "55°70", "64°65"]
    low = ["4°14", "6°03", "7°10", "7°13", "7°74", "8°42"]
    result = audit(read_table(written("n|a|b", numbered(high, low))), None)
    assert values(result)[:2] == [36.64, 4.14]
    assert not accused(result)


def test_one_slip_past_sixty_leaves_minutes_as_minutes(written):
    entries = ["36°30", "37°17", "43°13", "45°68", "55°20", "64°05"]
    result = audit(read_table(written("n|v", numbered(entries))), None)
    assert (values(result)[0], accused(result)) == (36.5, ["45°68"])


def test_a_ring_may_stand_among_parts_that_have_no_marks(written):
    entries = ["{}{}{}".format(37 * n // 10, " °"[n % 9 == 1], 37 * n % 10) for n in range(1, 21)]
    table = read_table(written("n|v", numbered(entries)), notation="10")
    assert all(cell.status in REPRODUCED for cell in audit(table, "3.7*row").cells)


def test_a_misread_mark_at_the_top_adds_no_part(written):
    entries = ['6° 58" 9', *(f"{n} 30 0" for n in range(7, 15))]
    result = audit(read_table(written("n|v", numbered(entries))), None)
    assert values(result)[1:] == [n + 0.5 for n in range(7, 15)]


@pytest.mark.parametrize("formula", [None, "row*1000"])
def test_a_value_given_in_two_ways_is_unchecked(written, formula):
    entries = [1000, 2000, 3000, "4#0x0", 5000, "1 Mile or 6000"]
    result = audit(read_table(written("n|v", numbered(entries))), formula)
    assert accused(result) == ["4#0x0"]
    assert "two ways" in [*result.cells][-1].note


def test_an_unknown_notation_is_no_fault_without_a_formula(written):
    odd = [5, 6, 7, *(f"{n}#{n}#x" for n in range(4, 9))]
    result = audit(read_table(written("n|a|b", numbered(range(11, 19), odd))), None)
    assert not accused(result)
    assert "notation isn't known" in [*result.cells][-1].note


@pytest.mark.parametrize(("added", "status"), [(1, "blank"), (9, "missing")])
def test_differences_are_one_fewer_than_their_entries(written, added, status):
    rows = numbered([n * n for n in range(1, 10)], [*(2 * n + added for n in range(1, 9)), ""])
    result = audit(read_table(written("n|a|b", rows)), ["a: row^2", f"b: 2*row+{added}"])
    assert [*result.cells][-1].status == status


def test_tex_is_read_in_a_table_with_no_ruled_line(written):
    rows = [r"$\frac{1}{2}$|3", *(f"{n}|{6 * n}" for n in range(1, 6))]
    result = audit(read_table(written("n|v", rows, ruled=False)), "6*row")
    assert [cell.status for cell in result.cells] == ["exact"] * 6


def test_a_column_headed_by_a_mark_is_offered_by_its_position(written):
    rows = [f"{n}|{19 * n // 60}|{19 * n % 60}" for n in range(1, 12)]
    path = written("n|'|\"", rows)
    reading = read_table(path).source
    assert isinstance(reading, Reading)
    keys = next(columns_apart(reading))
    assert shlex.split(as_typed(keys)) == ["--notation", "@2: decimal"]
    assert len(read_table(path, notation=keys.notation).columns) == 2
