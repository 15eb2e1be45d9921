"""Which tables are paired, and what their shared errors are taken to show."""

import math
import random
from pathlib import Path

import pytest

import independent_tables as made
from bassette.audit.stages import read_cells
from bassette.errors import InputError
from bassette.support.store import read_records
from bassette.survey.parallels.dating import dates_of
from bassette.survey.parallels.index import keyed, likely_pairs
from bassette.survey.parallels.numbers import numbers_of, read_numbers, write_numbers
from bassette.survey.parallels.search import find_parallels, write_parallels
from bassette.table.transcription import Transcription


def table(name, rows):
    """Each row has its label first."""
    rows = [list(map(str, row)) for row in rows]
    heads = [f"c{letter}" for letter in "abcdefghij" * 9][: len(rows[0]) - 1]
    text = Transcription(name, "n", heads, [row[0] for row in rows], [row[1:] for row in rows])
    return numbers_of(name, 1, read_cells(text).witness)


def logs(numbers=range(11, 71), places=7):
    return [[n, f"{math.log10(n):.{places}f}"] for n in numbers]


def folded(rows, width):
    return [[rows[i][0], *(row[1] for row in rows[i : i + width])] for i in range(0, 60, width)]


@pytest.mark.parametrize(
    "other, shared",
    [
        (logs(places=4), 60),
        ([[n, text[:6]] for n, text in logs()], 60),
        ([[n, text.replace(".", "")] for n, text in logs()], 60),
        (logs(range(51, 120)), 20),
        (logs(range(11, 71, 3)), 20),
        ([[i, text] for i, (_, text) in enumerate(reversed(logs()))], 60),
        (folded(logs(), 10), 60),
        (logs([*range(11, 30), *range(35, 71)]), 55),
    ],
    ids=["rounded", "cut", "no-point", "overlap", "every-third", "reversed", "folded", "gap"],
)
def test_a_table_is_known_in_another_dress(other, shared):
    (found,) = find_parallels([table("a", logs()), table("b", other)])
    assert (found.shared, found.agree, found.checked, found.chance) == (shared, shared, 0, 1)


def test_slips_are_counted_among_the_shared_cells_wherever_they_stand():
    copy = logs()
    for row in (0, 20, 21, 22, 23, 24, 59):
        copy[row][1] = "9" + copy[row][1][1:]
    (found,) = find_parallels([table("a", logs()), table("b", copy)])
    assert (found.shared, found.agree) == (60, 53)


def test_long_numbers_are_compared_to_their_last_figure():
    rows = [[n, math.factorial(n)] for n in range(20, 40)]
    copy = [[n, value + (n == 30)] for n, value in rows]
    (found,) = find_parallels([table("a", rows), table("b", copy)])
    assert (found.shared, found.agree) == (20, 19)


def test_tables_of_multiples_are_paired_by_their_factor():
    tables = [
        table(name, [[n, f"{factor * n:.4f}"] for n in range(1, 13)])
        for name, factor in {"a": 3.1416, "b": 3.1416, "c": 3.1428, "d": 2.5, "e": 2.5}.items()
    ]
    assert [(one.file_a, one.file_b) for one in find_parallels(tables)] == [("a", "b")]


def test_stray_rows_of_proportional_parts_make_no_parallel():
    """Two of Gompertz's tables of 1825 have these differences in common, among many others."""

    def parts(name, others):
        differences = sorted([266.6, 267.2, 270.7, 272.9, 276.5, *others])
        return table(name, [["", *(round(k * d) for k in (9, 8, 7, 6))] for d in differences])

    first = parts("a", [231.4, 266.9, 268.8, 271.8, 274.3, 291.1])
    second = parts("b", [252.3, 269.6, 275.4, 283.9, 297.7])
    assert find_parallels([first, second]) == []


def unrelated(seed):
    """With the columns that tables of every kind have."""
    chance = random.Random(seed)
    return [
        [n, n, 1700 + n, 10 * n, 2 * n + 1, 0, chance.randrange(4), chance.randrange(10**5)]
        for n in range(1, 61)
    ]


def test_counts_years_and_small_numbers_make_no_parallel():
    assert find_parallels(table(str(seed), unrelated(seed)) for seed in range(8)) == []


@pytest.mark.parametrize(
    "first, second",
    [
        (lambda n: math.sin(math.radians(n / 2)), lambda n: math.tan(math.radians(n / 2))),
        (lambda n: 1000 * math.sin(n / 3438), lambda n: 1000 * math.tan(n / 3438)),
        (lambda n: 1.04**-n, lambda n: 1.0401**-n),
    ],
)
def test_functions_that_run_close_are_no_parallel(first, second):
    a, b = ([[n, f"{f(n):.4f}"] for n in range(1, 91)] for f in (first, second))
    assert find_parallels([table("a", a), table("b", b)]) == []


def test_few_pairs_are_aligned():
    chance = random.Random(1)
    columns = [[[n, chance.randrange(10**6)] for n in range(30)] for _ in range(100)]
    tables = [keyed(table("t", rows)) for rows in [*columns, columns[7]]]
    assert likely_pairs(tables) == [(7, 100)]


def test_every_two_of_many_copies_are_aligned():
    assert len(likely_pairs([keyed(table("t", logs()))] * 40)) == 40 * 39 // 2


def test_tables_with_no_numbers_or_with_huge_ones_stop_nothing():
    odd = [[1, "word"], [2, "9" * 110], [3, "1e-300"], [4, "1/3"], [5, "0"]]
    assert find_parallels([]) == find_parallels([table("a", odd), table("b", odd)]) == []


@pytest.fixture(scope="module")
def source():
    chance = random.Random(1)
    return made.miscopied(made.computed("direct", chance), chance)


def test_right_values_show_nothing():
    texts = made.computed("direct", random.Random(0))
    (found,) = find_parallels(made.numbers(name, texts) for name in "ab")
    assert (found.agree, found.checked, found.shared_faults, found.chance) == (120, 120, 0, 1)


@pytest.mark.parametrize("formula", [made.FORMULA, None])
def test_a_copy_is_shown_by_its_faults_if_either_table_has_the_formula(source, formula):
    pair = made.numbers("a", source), made.numbers("b", source, formula)
    (found,) = find_parallels(pair)
    assert found.shared_faults == 4 and found.chance < 1e-6


def test_a_shortened_copy_keeps_the_faults_that_it_has_room_for():
    texts = made.computed("direct", random.Random(0))
    for row, slip in ((10, 0.3), (50, 0.05), (90, 0.0003)):
        texts[row] = f"{float(texts[row]) + slip:.4f}"
    short = [f"{float(text):.2f}" for text in texts]
    (found,) = find_parallels([made.numbers("a", texts), made.numbers("b", short)])
    assert (found.agree, found.shared_faults) == (120, 2)


def test_a_copy_is_shown_by_its_last_places():
    texts = made.computed("careless last places", random.Random(0))
    (found,) = find_parallels(made.numbers(name, texts) for name in "ab")
    assert found.shared_faults == 0 and found.shared_deviations > 10 and found.chance < 1e-3


@pytest.mark.parametrize(
    "way", ["cut short", "rounded twice", "five-place cosines", "interpolated"]
)
def test_what_a_common_method_explains_shows_nothing(way):
    texts = [f"{round(made.WAYS[way][0](row)) / 10**4:.4f}" for row in made.ROWS]
    (found,) = find_parallels(made.numbers(name, texts) for name in "ab")
    assert found.agree == 120 and found.chance > 0.1


@pytest.mark.parametrize("way", ["careless last places", "a drift", "interpolated, carelessly"])
def test_independent_tables_seldom_have_a_small_chance(way):
    chances = [one.chance for one in find_parallels(made.independent(way, 4, seed=1))]
    assert len(chances) == 6 and min(chances) > 0.01


def test_a_method_with_an_undetermined_rule_is_recorded():
    texts = made.computed("wide scatter", random.Random(3))
    entries = made.numbers("a", texts, method="interpolation 2").entries
    assert all(entry.error is not None for entry in entries)


def test_stored_numbers_give_the_same_parallels_and_the_earlier_is_first(source, tmp_path):
    tables, dates = [made.numbers(name, source) for name in "ab"], {"a": "1810", "b": "1771"}
    write_numbers(tmp_path / "numbers.parquet", tables)
    found = find_parallels(read_numbers(tmp_path / "numbers.parquet"), dates)
    assert found == find_parallels(tables, dates)
    write_parallels(tmp_path / "parallels.parquet", found)
    (row,) = read_records(tmp_path / "parallels.parquet")
    assert (row["file_a"], row["date_a"], row["a_is_earlier"]) == ("b", "1771", True)
    assert not find_parallels(tables, {"a": "1810"})[0].a_is_earlier


FILES = [Path("books/a.csv"), Path("books/b=c.csv"), Path("d.csv")]


def test_a_file_takes_the_nearest_date():
    dates = dates_of(FILES, ["books/b=c.csv=1771", "./books/=1810"])
    assert dates == {"books/a.csv": "1810", "books/b=c.csv": "1771"}


@pytest.mark.parametrize(
    "statements, complaint",
    [
        (["1771"], "takes PATH=DATE"),
        (["d.csv=soon"], "The date of d.csv must be written as"),
        (["e.csv=1771"], "none of the files"),
        (["d.csv=1771", "d.csv=1772"], "two dates"),
    ],
)
def test_a_bad_date_is_refused(statements, complaint):
    with pytest.raises(InputError, match=complaint):
        dates_of(FILES, statements)
