"""Exact cells, the author's scatter and slips, and what a verdict says it could not have seen."""

import json
import math
import random

import pytest

from bassette import audit_files
from bassette.audit.compare import audit
from bassette.audit.findings.verdict import clean_verdict
from bassette.table.transcription import Transcription
from planting import tabulate
from support import bassette

FUNCTIONS = {
    "sqrt(row)": math.sqrt,
    "log10(row)": math.log10,
    "-1000/row": lambda n: -1000 / n,
    "sin(radians(row))": lambda n: math.sin(math.radians(n)),
}


def column(formula, count, errors=(), places=5):
    """From row 11 on. `errors` are in units of the last place, by the row's position."""
    f, errors = FUNCTIONS[formula], dict(errors)

    def write(n, _):
        return f"{round(f(n), places) + errors.get(n - 11, 0) / 10**places:.{places}f}"

    return tabulate(write, range(11, 11 + count), ["Value"])


def accused(result):
    return sorted(cell.row_index for cell in result.faults())


def saved(table, path):
    lines = (f"{row},{cells[0]}\n" for row, cells in zip(table.rows, table.cells, strict=True))
    path.write_text("n,Value\n" + "".join(lines))
    return path


@pytest.mark.parametrize("formula", ["log10(row)", "-1000/row"])
@pytest.mark.parametrize(("count", "slips"), [(8, 4), (13, 4), (40, 20)])
@pytest.mark.parametrize("at_the_end", [False, True])
def test_where_half_the_cells_are_exact_the_rest_are_slips(formula, count, slips, at_the_end):
    rng = random.Random(f"{formula} {count}")
    rows = range(count - slips, count) if at_the_end else rng.sample(range(count), slips)
    errors = {i: rng.choice([-1, 1]) * rng.randint(10, 90) for i in rows}
    assert accused(audit(column(formula, count, errors), formula)) == sorted(rows)


def test_a_few_slips_that_grow_make_no_scatter():
    errors = {12: 1, 13: 8, 14: 55, 15: 360}
    assert accused(audit(column("sqrt(row)", 16, errors), "sqrt(row)")) == [13, 14, 15]


def test_many_misses_of_two_or_three_are_the_authors():
    errors = {1: -2, 5: 3, 6: -2, 9: 2, 11: 2, 12: -3, 17: -3, 20: 2, 22: -2} | {2: 40, 14: -20}
    assert accused(audit(column("sqrt(row)", 24, errors), "sqrt(row)")) == [2, 14]


def test_every_other_cell_may_be_a_slip_or_else_interpolated():
    rng = random.Random(4)
    slips = {i: rng.randint(10, 90) for i in range(1, 40, 2)}
    assert accused(audit(column("sqrt(row)", 40, slips), "sqrt(row)")) == sorted(slips)
    sagging = {i: round(i / 2 - 60 + rng.gauss(0, 1)) for i in slips} | {20: 300}
    assert accused(audit(column("sqrt(row)", 40, sagging), "sqrt(row)")) == [20]


@pytest.mark.parametrize("scatter", [0.5, 1, 4])
def test_slips_stand_out_of_a_scatter_though_they_are_many(scatter):
    rng = random.Random(1)
    errors = {i: round(rng.gauss(0, scatter)) for i in range(60)}
    slips = {i: rng.choice([-1, 1]) * rng.randint(60, 900) for i in rng.sample(range(60), 24)}
    assert accused(audit(column("sqrt(row)", 60, errors | slips), "sqrt(row)")) == sorted(slips)


@pytest.mark.parametrize("formula", ["sin(radians(row))"])
@pytest.mark.parametrize(("figures", "is_lost"), [(1, False), (2, True), (3, True)])
def test_two_random_figures_are_not_borne_out(formula, figures, is_lost):
    table, rng = column(formula, 40, places=6), random.Random(figures)
    for row in table.cells:
        row[0] = row[0][:-figures] + "".join(rng.choices("0123456789", k=figures))
    result = audit(table, formula)
    assert not result.faults()
    assert [one.kind for one in result.findings] == ["last_places"] * is_lost
    assert result.has_fault == is_lost
    tolerant = audit(table, formula, tolerance="1000")
    assert not tolerant.has_fault and clean_verdict(tolerant).smallest_slip == 1001


@pytest.mark.parametrize("formula", FUNCTIONS)
def test_the_true_value_rightly_rounded_to_any_length_is_no_fault(formula):
    table = column(formula, 40)
    for i, places in {2: 1, 8: 3, 12: 4, 20: 6, 30: 9}.items():
        table.cells[i][0] = f"{FUNCTIONS[formula](11 + i):.{places}f}"
    table.cells[26][0] = f"{FUNCTIONS[formula](37) + 0.003:.3f}"
    result = audit(table, formula)
    assert accused(result) == [26]
    assert result.counts()["last_digit"] == 0


def test_a_longer_number_may_be_cut_short_but_a_shorter_has_lost_a_figure():
    table = column("sqrt(row)", 30)
    table.cells[0][0], table.cells[4][0] = "3.316624", "3.8729"  # of 3.3166248 and 3.8729833
    assert accused(audit(table, "sqrt(row)")) == [4]


def derived(relation, operand_places, places, from_printed, seed):
    rng, cells = random.Random(seed), []
    for _ in range(rng.choice([6, 12, 30])):
        a, b = rng.uniform(20, 90), rng.uniform(1, 9)
        texts = [f"{x:.{operand_places}f}" for x in (a, b)]
        operands = map(float, texts) if from_printed else (a, b)
        cells.append([*texts, f"{relation(*operands):.{places}f}"])
    return Transcription(
        "made", "n", ["A", "B", "C"], [str(i + 1) for i in range(len(cells))], cells
    )


RELATIONS = [
    ('C: printed("A")/printed("B")', lambda a, b: a / b, 2, 2),
    ('C: printed("A")*printed("B")', lambda a, b: a * b, 2, 2),
    ('C: printed("A")-printed("B")', lambda a, b: a - b, 3, 3),
    ('C: 1.635*printed("B")**2', lambda a, b: 1.635 * b * b, 2, 2),
]


@pytest.mark.parametrize(("formula", "relation", "operand_places", "places"), RELATIONS)
@pytest.mark.parametrize("seed", range(5))
def test_a_cell_may_be_out_by_its_operands_rounding(
    formula, relation, operand_places, places, seed
):
    table = derived(relation, operand_places, places, False, seed)
    table.cells[3][2] = f"{float(table.cells[3][2]) + 3:.{places}f}"
    assert accused(audit(table, formula)) == [3]


@pytest.mark.parametrize("seed", range(5))
def test_but_not_where_the_author_worked_from_the_printed_numbers(seed):
    table = derived(lambda a, b: a / b, 1, 4, True, seed)
    table.cells[3][2] = f"{float(table.cells[3][2]) + 0.002:.4f}"
    assert accused(audit(table, RELATIONS[0][0])) == [3]


@pytest.mark.parametrize("seed", range(5))
def test_a_sum_of_counts_is_exact(seed):
    table = derived(lambda a, b: a + b, 0, 0, True, seed)
    table.cells[3][2] = str(int(table.cells[3][2]) + 1)
    assert accused(audit(table, 'C: printed("A")+printed("B")')) == [3]


@pytest.mark.parametrize("scatter", [0, 3])
def test_the_smallest_slip_that_is_stated_is_caught(scatter):
    rng = random.Random(2)
    errors = {i: round(rng.gauss(0, scatter)) for i in range(80)} | {40: 0}
    least = clean_verdict(audit(column("sqrt(row)", 80, errors), "sqrt(row)")).smallest_slip
    for size, found in ((least + scatter, [40]), (least - 1 - scatter, [])):
        assert accused(audit(column("sqrt(row)", 80, errors | {40: size}), "sqrt(row)")) == found


def test_a_clean_verdict_carries_its_limit_everywhere(tmp_path):
    arguments = (
        "audit",
        saved(column("sqrt(row)", 20), tmp_path / "a.csv"),
        "--formula",
        "sqrt(row)",
    )
    limit = "The smallest slip that would have been caught is 2 in the last place."
    assert f"No fault was found.\n{limit}" in bassette(*arguments, "--out", tmp_path / "out").stdout
    assert limit in (tmp_path / "out" / "report.html").read_text()
    witness = json.loads(bassette(*arguments, "--format", "json").stdout)["witnesses"][0]
    assert witness["clean_verdict"]["smallest_slip"] == 2


def test_a_clean_verdict_owns_that_a_short_cell_hides_more():
    table = column("sqrt(row)", 30)
    table.cells[1][0] = "3.5"  # for 3.46410
    verdict = clean_verdict(audit(table, "sqrt(row)"))
    assert verdict.smallest_slip == 20_000
    assert "is 2 in the last place, but up to 20,000 in cells" in verdict.limit


def test_no_clean_verdict_where_nothing_was_checked():
    assert clean_verdict(audit(column("sqrt(row)", 20))) is None
    blank = audit(tabulate(lambda *_: "-", range(1, 9), ["Value"]), "0*row")
    assert clean_verdict(blank) is None and blank.has_fault


def test_a_direct_table_has_no_rivals():
    result = audit(column("sqrt(row)", 30, {3: 1, 9: -1, 14: 1, 20: 30, 25: -1}), "sqrt(row)")
    assert [(one.kind, one.rivals) for one in result.methods] == [("direct", [])]


def test_a_fault_in_one_witness_is_one_in_all(tmp_path):
    rng = random.Random(3)
    scattered = {i: round(rng.gauss(0, 8)) for i in range(30)}
    files = [
        saved(column("sqrt(row)", 30, errors | {7: 10}), tmp_path / f"{name}.csv")
        for name, errors in (("a", {}), ("b", scattered))
    ]
    said = bassette("audit", *files, "--formula", "sqrt(row)").stdout
    assert "judged as in a, which reads the same" in said
    assert "Faults that witnesses share (1)" in said


@pytest.mark.parametrize("seed", range(3))
def test_a_third_of_the_cells_are_not_exact_by_chance(seed):
    rng = random.Random(seed)
    errors = {i: rng.choice([-1, 1]) * rng.randint(4, 15) for i in rng.sample(range(20), 13)}
    assert accused(audit(column("log10(row)", 20, errors), "log10(row)")) == sorted(errors)


def test_squares_have_no_scatter_though_most_are_wrong():
    wrong = {2: 6, 3: 7, 5: 28, 6: 33, 8: 66, 9: 83}
    table = tabulate(lambda n, _: str(wrong.get(n, n * n)), range(1, 11), ["Value"])
    assert accused(audit(table, "row^2")) == [n - 1 for n in wrong]


def test_a_few_small_misses_among_exact_cells_are_not_rough_working(tmp_path):
    misses = {13: 3, 17: -3, 21: 2, 26: -3, 29: 3}
    lines = [f"{n},{round(math.log10(n), 5) + misses.get(n, 0) / 1e5:.5f}" for n in range(11, 31)]
    (tmp_path / "logs.csv").write_text("\n".join(["n,log", *lines]))
    faults = audit_files(tmp_path / "logs.csv", formula="log10(row)").faults
    assert set(map(int, faults.row)) == set(misses)
