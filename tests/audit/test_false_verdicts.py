"""Tables in which an allowance or another reading could hide a fault, or invent one."""

import random
from fractions import Fraction

import pytest

from bassette.audit.compare import audit
from bassette.audit.method.scatter import fit_scatter
from bassette.audit.reading.witness import read_table


@pytest.fixture
def audited(tmp_path):
    def run(lines, *formulas):
        path = tmp_path / "table.tsv"
        path.write_text("".join("\t".join(map(str, line)) + "\n" for line in lines), "utf-8")
        return audit(read_table(path), list(formulas))

    return run


def faults(result):
    return sorted(cell.row_index for cell in result.faults())


def test_huge_misses_have_a_scatter():
    misses = [(-1) ** i * 1e150 for i in range(20)]
    assert fit_scatter(misses, [*range(20)], [*range(20)], [*range(20)]).spread.min() > 0


def test_slips_in_exact_fractions_are_no_scatter(audited):
    slips = [1, 2, 4, 5, 8, 11, 13, 16, 19]
    rows = [(n, Fraction(61 - 30 * (n in slips), n + 62)) for n in range(22)]
    assert faults(audited([("n", "part"), *rows], "61/(row+62)")) == slips


def test_totals_that_are_all_alike_show_no_coarse_step(audited):
    over = [0, 6, 0, 3, 7, 0, 4, 0, 8, 0, 5, 0, 0]
    rows = [(n, 30 + n, 70 - n + excess, 100) for n, excess in enumerate(over)]
    result = audited([("n", "A", "B", "Total"), *rows], 'Total: printed("A")+printed("B")')
    assert faults(result) == [n for n, excess in enumerate(over) if excess]


@pytest.mark.parametrize(("empty", "count"), [(12, 0), (5, 1)])
def test_a_row_of_differences_ends_early(audited, empty, count):
    lines = [
        ("Hours", *range(13)),
        ("Distance", *((12 - n) ** 2 for n in range(13))),
        ("Parts", *("" if n in (empty, 12) else 23 - 2 * n for n in range(13))),
    ]
    assert len(faults(audited(lines, "Distance: (12-col)^2", "Parts: 23-2*col"))) == count


@pytest.mark.parametrize(
    ("end", "found"), [(["", "", "The Flood,"], []), (["", "The Flood,", 33], [9, 10])]
)
def test_a_word_after_a_column_has_ended(audited, end, found):
    entries = [*range(0, 27, 3), *end]
    lines = [("n", "A", "B"), *((n, entry, 5 * n) for n, entry in enumerate(entries))]
    assert faults(audited(lines, "A: 3*row", "B: 5*row")) == found


@pytest.mark.parametrize("places", [2, 3])
def test_a_ring_for_the_point_of_entries(audited, places):
    rows = [(n, f"{7.3 * n**0.5 + (n == 6):.{places}f}".replace(".", "°")) for n in range(14)]
    assert faults(audited([("n", "root"), *rows], "7.3*sqrt(row)")) == [6]


@pytest.mark.parametrize("parts", [100, 60])
def test_a_ring_in_labels_is_a_point_or_a_degree(audited, parts):
    labels = [(12, 38), (24, 20), (40, 16), (53, 46), (70, 14), (83, 53), (100, 33)]
    rows = [(f"{a}°{b}", f"{12 - 0.04 * (a + b / parts):.3f}") for a, b in labels]
    result = audited([("T", "power"), *rows], "12-0.04*row")
    assert {cell.status for cell in result.cells} <= {"exact", "rounded"}


@pytest.mark.parametrize("beside", [["0.09"], ["0.02", "0.07"], [0, 0, 1, 2]])
def test_an_exact_column_is_joined_to_no_other(audited, beside):
    dice = random.Random(1)
    rows = [(n, 3 * n, dice.choice(beside), dice.randint(500, 999)) for n in range(1, 21)]
    result = audited([("n", "A", "B", "C"), *rows], "A: 3*row", "C: row^2")
    assert sum(cell.status == "exact" for cell in result.cells) == 20
