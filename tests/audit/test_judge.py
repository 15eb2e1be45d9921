"""The judge: readings that only the formula tells apart, and tables on which none may win."""

import math
import random
from dataclasses import replace

import pytest

from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.errors import InputError
from support import bassette


def written(tmp_path, lines, delimiter="\t"):
    path = tmp_path / "table.txt"
    path.write_text("".join(delimiter.join(map(str, line)) + "\n" for line in lines))
    return path


def told(result):
    """What the audit says of another reading than the plain one."""
    notes = [note for note in result.transcription.notes if "read as with" in note or "?" in note]
    return notes + [one.text for one in result.findings if one.kind == "notation"]


def faults(result):
    return [result.transcription.rows[cell.row_index] for cell in result.faults()]


def grouped(number, mark="."):
    return f"{round(number):,}".replace(",", mark)


def sixtieths(value):
    return divmod(round(60 * value), 60)


def cubes(rows=range(11, 31)):
    return [("n", "cube"), *((n, grouped(n**3)) for n in rows)]


# The lines, the formula, the keys that should win, and how many cells are then sound.
DEPARTURES = {
    "thousands": (cubes(), "row^3", "--decimal comma", 20),
    "few thousands": (cubes(range(20, 25)), "row^3", "--decimal comma", 5),
    "rounded thousands": (
        [("n", "v"), *((n, grouped(-1000 * 1.05**n)) for n in range(1, 13))],
        "-1000*1.05^row",
        "--decimal comma",
        12,
    ),
    "a long table": (
        [("n", "v"), *((n, grouped(7 * n)) for n in range(200, 1500))],
        "7*row",
        "--decimal comma",
        1300,
    ),
    "decimals among wholes": (
        [("n", "v"), *((n, f"{10 + n / 8:g}") for n in range(0, 320, 8)), (321, "50.125")],
        "10+row/8",
        None,
        41,
    ),
    "numbers for a heading": (
        [(0, 2, 3, 5), *((n, n**2, n**3, n**5) for n in range(1, 9))],
        "row^col",
        "--header-line 1",
        24,
    ),
    "rates for a heading": (
        [(0, "3.00", "4.00"), *((n, f"{1.03**n:.2f}", f"{1.04**n:.2f}") for n in range(1, 21))],
        "(1+col/100)^row",
        "--header-line 1",
        40,
    ),
    "a heading and thousands": (
        [(0, 300, 400), *((n, grouped(300 * n), grouped(400 * n)) for n in range(11, 41))],
        "row*col",
        "--header-line 1",
        60,
    ),
    "a serial number": (
        [
            ("No.", "x", "root"),
            *((n, 5 * n + 7, f"{(5 * n + 7) ** 0.5:.4f}") for n in range(1, 13)),
        ],
        {"root": "sqrt(row)"},
        "--label-columns @2",
        12,
    ),
    "labels on the right": (
        [("log", "n"), *((f"{math.log10(n):.5f}", n) for n in range(2, 14))],
        "log10(row)",
        "--label-columns @2",
        12,
    ),
    "columns apart": (
        [("n", "q", "r"), *((n, *divmod(n**2 + n, 60)) for n in range(1, 21))],
        {"q": "floor((row^2+row)/60)", "r": "row^2+row-60*floor((row^2+row)/60)"},
        "--notation 'q: decimal'",
        40,
    ),
    "columns together": (
        [("n", "Whole", "Fraction"), *((n, *sixtieths(n**0.5 * 7)) for n in range(2, 14))],
        "7*sqrt(row)",
        '"parts": ["#1", "#2"]',
        12,
    ),
    "minutes": (
        [("Angle", "v"), *((f"Min. {n}" if n == 1 else n, f"{n**0.5:.3f}") for n in range(1, 62))],
        "sqrt(row)",
        None,
        61,
    ),
}


@pytest.mark.parametrize("name", DEPARTURES)
def test_the_formula_settles_the_reading(tmp_path, name):
    lines, formula, keys, sound = DEPARTURES[name]
    result = audit(read_table(written(tmp_path, lines)), formula)
    assert not result.has_fault
    assert sum(cell.status in ("exact", "rounded") for cell in result.cells) == sound
    if keys:
        (line,) = told(result)
        assert keys in line


def test_with_no_formula_smoothness_joins_columns(tmp_path):
    parts = [(n, *sixtieths(n**0.5 * 7)) for n in range(20, 50)]
    (line,) = told(audit(read_table(written(tmp_path, [("n", "Whole", "Fraction"), *parts]))))
    assert '"parts": ["#1", "#2"]' in line
    unrelated = [(n, round(n**1.5), n) for n in range(20, 50)]
    assert not told(audit(read_table(written(tmp_path, [("n", "Weight", "Age"), *unrelated]))))


def test_with_no_formula_small_random_counts_are_not_joined(tmp_path):
    rng = random.Random(1)
    counts = [(n, *(rng.randint(0, 11) for _ in range(12))) for n in range(1, 100)]
    assert (
        len(audit(read_table(written(tmp_path, [("n", *"ABCEFGIJKUVW"), *counts]))).columns) == 12
    )


def test_slips_are_found_under_a_departure(tmp_path):
    lines = cubes()
    lines[5] = (15, "3.735")
    assert faults(audit(read_table(written(tmp_path, lines)), "row^3")) == ["15"]


def test_what_is_stated_is_never_overruled(tmp_path):
    result = audit(read_table(written(tmp_path, cubes()), decimal="point"), "row^3")
    assert result.counts()["unchecked"] == 20
    assert not told(result)


def test_a_programs_changes_are_not_lost(tmp_path):
    table = read_table(written(tmp_path, cubes()))
    table.cells[0][0] = "9.999"
    for changed in (table, replace(table)):
        assert audit(changed, "row^3").transcription.cells[0][0] == "9.999"


def test_the_plain_refusal_stands_if_no_reading_works(tmp_path):
    path = written(tmp_path, [("n", "v"), *((n, grouped(n**3, ",")) for n in range(11, 31))])
    assert "20 exact" in bassette("audit", path, "--formula", "row^3").stdout
    for formula in ((), ("--formula", "row^2")):
        assert "may mark decimals or thousands" in bassette("audit", path, *formula).stderr
    path = written(tmp_path, cubes())
    assert "No column is headed 'x'" in bassette("audit", path, "--formula", "x: row^3").stderr


def test_close_readings_with_different_verdicts_are_asked_about(tmp_path):
    rows = [[n, 10 + n, 10 + n, f"{(10 + n) ** 0.5:.4f}"] for n in range(1, 16)]
    rows[0][1], rows[-1][2] = 9, 27
    path = written(tmp_path, [("No.", "First", "Second", "Root"), *rows])
    with pytest.raises(InputError, match=r"either --label-columns @. or --label-columns @."):
        audit(read_table(path), {"Root": "sqrt(row)"})


def test_smoothness_judges_where_there_is_no_formula(tmp_path):
    lines = [("n", "v"), *((n, grouped(n * n)) for n in range(28, 70))]
    (line,) = told(audit(read_table(written(tmp_path, lines))))
    assert "--decimal comma" in line


def test_a_short_file_is_split_like_its_heading(tmp_path):
    path = tmp_path / "short.csv"
    path.write_text("n;a\n1;1,5;2\n2;2,5\n3;3,5\n")
    table = read_table(path)
    assert (table.rows, table.cells[1]) == (["1", "2", "3"], ["2,5"])


COLUMNS = {
    "row": lambda n: n,
    "row^2": lambda n: n * n,
    "12/row": lambda n: round(12 / n),
    "sqrt(row)": lambda n: f"{n**0.5:.3f}",
    "log10(row)": lambda n: f"{math.log10(n):.4f}",
    "10^row": lambda n: 10**n,
    "1.01^row": lambda n: f"{1.01**n:.3f}",
    "60*sin(radians(row))": lambda n: "{} {}".format(*sixtieths(60 * math.sin(math.radians(n)))),
}


@pytest.mark.parametrize("printed", COLUMNS)
def test_no_departure_wins_under_a_wrong_formula(tmp_path, printed):
    path = written(tmp_path, [("n", "v"), *((n, COLUMNS[printed](n)) for n in range(1, 9))])
    table = read_table(path)
    assert {formula: said for formula in COLUMNS if (said := told(audit(table, formula)))} == {}


@pytest.mark.parametrize("share", [0.2, 0.5, 1])
def test_no_departure_wins_on_corrupt_cells(tmp_path, share):
    chance = random.Random(7)
    for rows in (6, 20):
        lines = [
            (n, *(chance.randrange(99) if chance.random() < share else n * k for k in (2, 3, 4)))
            for n in range(1, rows)
        ]
        assert not told(audit(read_table(written(tmp_path, [("n", 2, 3, 4), *lines])), "row*col"))


def test_a_corrupt_first_row_is_not_taken_for_a_heading(tmp_path):
    lines = [(1, *range(71, 79)), *((n, *[n * n] * 8) for n in range(2, 30))]
    result = audit(read_table(written(tmp_path, lines)), "row^2")
    assert faults(result) == ["1"] * 8


@pytest.mark.parametrize("name", ["thousands", "columns apart", "columns together"])
def test_init_writes_the_winner(tmp_path, name):
    lines, formula, _, _ = DEPARTURES[name]
    formulas = map(": ".join, formula.items()) if isinstance(formula, dict) else [formula]
    options = [word for one in formulas for word in ("--formula", one)]
    made = bassette("init", written(tmp_path, lines), *options, cwd=tmp_path)
    again = bassette("audit", "data/table", cwd=tmp_path).stdout
    assert again.splitlines()[0] == made.stdout.splitlines()[0]
    assert "read as with" not in again


def test_an_editor_cannot_flip_the_reading(tmp_path):
    path = written(tmp_path, cubes(range(21, 26)))
    judged = audit(read_table(path), "row^3")
    again = audit(judged.transcription.retranscribed({(0, 0): "9261"}), "row^3")
    assert (again.transcription.decimal, told(again)) == (",", told(judged))
    plain = audit(read_table(path), "row^3/1000").transcription
    assert audit(plain.retranscribed({(0, 0): "9261"}), "row^3").transcription.decimal == "."


def test_no_reading_opens_the_file_again(tmp_path):
    """So a scan's pixels, or a stream, are read once."""
    path = written(tmp_path, DEPARTURES["a heading and thousands"][0])
    table = read_table(path)
    path.unlink()
    assert audit(table, "row*col").counts()["exact"] == 60


@pytest.mark.parametrize("letter", "wdmgl")
def test_a_letter_stuck_to_one_entry_is_no_unit(tmp_path, letter):
    lines = [(n, f"{math.log10(n):.4f}{letter * (n == 40)}") for n in range(30, 50)]
    assert faults(audit(read_table(written(tmp_path, [("n", "v"), *lines])), "log10(row)")) == [
        "40"
    ]


@pytest.mark.parametrize("marked", [{1}, {1, 7}, set(range(2, 13))])
def test_a_letter_at_the_top_or_on_many_entries_is_a_unit(tmp_path, marked):
    lines = [(n, f"{2.5 * n}{'W' * (n in marked)}") for n in range(1, 13)]
    assert not faults(audit(read_table(written(tmp_path, [("n", "v"), *lines])), "2.5*row"))


@pytest.mark.parametrize(
    ("formula", "write"),
    [
        ("sqrt(row)", lambda n: f"{n**0.5:.3f}{'+' if round(n**0.5, 3) < n**0.5 else '—'}"),
        ("1000*row/7", lambda n: f"{1000 * n / 7:.0f}{'+' if 1000 * n % 7 < 4 else '—'}"),
        ("cos(row/14)", lambda n: f"{abs(math.cos(n / 14)):.3f}{'+' if n < 22 else '-'}"),
    ],
)
def test_a_dash_after_an_entry_is_a_sign_only_near_nought(tmp_path, formula, write):
    lines = [("n", "v"), *((n, write(n)) for n in range(17, 25))]
    result = audit(read_table(written(tmp_path, lines)), formula)
    assert {cell.status for cell in result.cells} <= {"exact", "rounded"}


def test_a_reading_that_only_loses_a_sound_row_raises_no_question(tmp_path):
    heights = [30.004, 30.0, 29.997, 29.994, 29.989, 29.983, 29.972, 29.97, 29.965, 29.966]
    lines = ["| Time | Count | Barometer | Difference |", "|--|--|--|--|", "| h m | | inches | |"]
    for i, height in enumerate(heights):
        time = f"{'' if i else 'A.M. '}{i + 2} {i % 4}"
        lines.append(f"| {time} | {15 - i % 3} | {height:.3f} | {height - 29.98:+.3f} |")
    path = tmp_path / "hourly.md"
    path.write_text("\n".join(lines))
    result = audit(read_table(path), 'Difference: printed("Barometer")-29.98')
    assert sum(cell.status == "exact" for cell in result.cells) == len(heights)
