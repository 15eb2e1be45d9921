"""With no formula, only a smooth column down numbered rows has suspects."""

import math
import random

from bassette.audit.compare import audit
from bassette.table.transcription import Transcription

ROOTS = [f"{math.sqrt(n):.4f}" for n in range(20, 44)]
SLIPPED = [*ROOTS[:9], "5.3582", *ROOTS[10:]]
NUMBERS = [str(n) for n in range(20, 44)]


def audited(rows, *columns):
    cells = [list(line) for line in zip(*columns, strict=True)]
    result = audit(Transcription("w", "", list("PQ"[: len(columns)]), rows, cells))
    return [cell.printed for cell in result.cells if cell.suspect], result.findings[0].text


def test_rows_that_are_names_have_no_suspects():
    assert audited(NUMBERS, SLIPPED)[0] == ["5.3582"]
    suspects, said = audited([f"{letter}ton" for letter in "abcdefghijklmnopqrstuvwx"], SLIPPED)
    assert not suspects and "Nor can finite differences show a slip" in said


def test_observations_have_none_beside_a_column_that_is_smooth():
    rng = random.Random(0)
    necks = [str(23 if i == 14 else rng.choice([11, 12])) for i in range(24)]
    suspects, said = audited(NUMBERS, SLIPPED, necks)
    assert suspects == ["5.3582"] and "that run smoothly (1 of 2)" in said


def test_a_total_is_no_suspect_and_hides_none():
    column = [*ROOTS[:21], "6.4301", *ROOTS[22:], "134.1270"]
    assert audited([*NUMBERS, "Total"], column)[0] == ["6.4301"]


def test_a_sharp_bend_at_the_top_is_no_suspect():
    living = [1000, 855, 798, 760, 732, 710, 692, 680, 670, 661, 653, 646, 640, 634, 628, 622]
    assert audited(NUMBERS[:16], [*map(str, living)])[0] == []


def test_small_counts_are_not_suspected_of_a_slight_slip():
    counts = [10, 11, 12, 13, 14, 15, 16, 22, 18, 19, 20, 21, 22, 23, 24, 25]
    assert audited(NUMBERS[:16], [*map(str, counts)])[0] == []
    assert audited(NUMBERS[:16], [*map(str, counts[:7]), "117", *map(str, counts[8:])])[0] == [
        "117"
    ]


def test_a_slip_in_a_label_that_is_data_is_not_put_on_its_entry():
    gravities = [f"{1.2 - 0.00413 * n - 0.00002 * n * n:.5f}" for n in range(20)]
    strengths = [f"{25 - 0.52 * n:.2f}" for n in range(20)]
    gravities[9] = f"{float(gravities[9]) - 0.0012:.5f}"
    assert audited(gravities, strengths)[0] == []


def test_the_scatter_of_measurements_seldom_makes_a_suspect():
    rng = random.Random(1)
    columns = (
        [f"{200 * math.exp(-n / 15) + rng.gauss(0, 0.1):.1f}" for n in range(24)]
        for _ in range(200)
    )
    assert sum(bool(audited(NUMBERS, column)[0]) for column in columns) < 0.04 * 200


def test_dashes_that_mark_the_leap_years_are_no_slips():
    years = [f"{'-' * (year % 4 == 0)}{year}" for year in range(1757, 1781)]
    assert audited(NUMBERS, years)[0] == []
    assert audited(NUMBERS, [*ROOTS[:9], f"-{ROOTS[9]}", *ROOTS[10:]])[0] == ["-5.3852"]
