"""How a table was computed, and which of its cells that leaves to accuse."""

from fractions import Fraction as F
from pathlib import Path

import pytest

import old_tables
from bassette import audit_files
from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.edition.establish import establish
from bassette.errors import InputError
from support import bassette

CASES = Path(__file__).parents[1] / "judging_cases"
INTEREST = "(1+col/100)**row"
SINES = "five_place_sines.csv", "72.4*sin(radians(row))"
PRODUCTS = "repeated_multiplication.csv", INTEREST


def case(name, formula, **options):
    return audit(read_table(CASES / name), formula, **options)


def accused(result):
    return sorted(result.transcription.rows[cell.row_index] for cell in result.faults())


def places(result):
    return {(cell.row_index, cell.column_index) for cell in result.faults()}


def kinds(result):
    return [account.kind for account in result.methods]


def table_faults(result):
    return [finding.kind for finding in result.findings if finding.fault]


@pytest.fixture
def audited(tmp_path):
    def run(table):
        (tmp_path / "table.tsv").write_text(table.text())
        return audit(read_table(tmp_path / "table.tsv"), table.formula)

    return run


def by_rows(tmp_path, write, rows, formula):
    (tmp_path / "table.tsv").write_text("n\tValue\n" + "".join(f"{n}\t{write(n)}\n" for n in rows))
    return audit(read_table(tmp_path / "table.tsv"), formula)


@pytest.mark.parametrize(
    ("name", "formula", "kind", "words"),
    [
        (*SINES, "rounded_step", "sin(radians(row)) rounded to five places"),
        (*PRODUCTS, "recurrence", "by a product rounded to the printed places"),
        ("annuity_by_sums.csv", old_tables.ANNUITY, "recurrence", "adding a term"),
        ("interpolated_logs.csv", "log10(row)", "interpolation", "linearly"),
        ("short_pi.csv", "pi*row", "constant", "3.1416 for π"),
    ],
)
def test_a_method_explains_every_cell(name, formula, kind, words):
    result = case(name, formula)
    (account,) = result.methods
    assert not result.has_fault
    assert (account.kind, account.reproduces) == (kind, account.cells)
    assert words in account.text and "computing directly reproduces" in account.text


def test_a_slip_shows_through_the_authors_noise():
    result = case("noise_hides_slip.csv", "(sqrt(row)-1)**2")
    assert (accused(result), kinds(result)) == (["20"], ["rounded_step"])


def test_a_bias_is_counted_and_named():
    result = case("biased.tsv", "60*sin(radians(row))")
    assert not result.has_fault
    assert "86 right, 30 one over, 4 one under. There is a bias" in result.methods[0].text


def test_parameters_are_recovered_through_noise():
    (factor,) = case(SINES[0], "a*sin(radians(row))", fit="a").recovered
    assert F(factor.adopted) == F("72.4")
    equation = "degrees(atan(ec*sin(radians(row))/(60+ec*cos(radians(row)))))"
    (eccentricity,) = case("noisy_fit.tsv", equation, fit="ec").recovered
    assert eccentricity.low <= 2.25 <= eccentricity.high


def test_one_unit_is_a_fault_where_nothing_is_rounded():
    assert [cell.printed for cell in case("factorial.csv", "factorial(row)").faults()] == ["721"]


def test_strict_fails_when_nothing_is_checked():
    done = bassette("audit", CASES / "word_headings.csv", "--formula", INTEREST, "--strict")
    assert done.returncode == 1 and "could not be checked" in done.stdout


def test_wrong_headings_are_not_a_swap():
    result = case("wrong_headings.csv", INTEREST)
    assert (table_faults(result), accused(result)) == (["misnamed_columns"], [])


def test_a_renumbered_witness_shares_a_fault():
    entries = establish([case(f"renumbered_{one}.csv", INTEREST) for one in "ab"]).entries
    shared = [entry for entry in entries if entry.sharing_a_fault]
    assert [[one.printed for one in entry.readings] for entry in shared] == [["1.4302"] * 2]


def test_omitted_rows_are_in_the_apparatus():
    entries = establish([case(f"gap_{one}.csv", "1.05**row") for one in "ab"]).entries
    omitted = [entry.row for entry in entries if entry.kind == "omission"]
    assert omitted == [str(row) for row in range(11, 18)]


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("kind", old_tables.MAKERS)
def test_the_planted_slips_are_accused_and_no_others(audited, kind, seed):
    sound = old_tables.make(kind, seed)
    table = old_tables.with_slips(sound, seed)
    result = audited(table)
    assert (places(result), table_faults(result)) == (set(table.slips), [])
    if kind == "unknown" or sound.changed < 0.1 * sound.size:
        assert set(kinds(result)) <= {kind, "direct"}
    else:
        assert set(kinds(result)) == {kind}


def test_a_slip_that_runs_on_is_the_authors_and_one_that_stops_is_not(audited):
    table = old_tables.with_slips(old_tables.with_authors_slip(2), 2)
    origins = {(c.row_index, c.column_index): c.origin for c in audited(table).faults()}
    assert origins == {
        place: "author" if sort == "author" else "copyist" for place, sort in table.slips.items()
    }


def test_a_short_constant_is_not_taken_for_a_recurrence(tmp_path):
    result = by_rows(tmp_path, lambda n: f"{0.7854 * n * n:.4f}", range(1, 60), "pi*row**2/4")
    assert kinds(result) == ["constant"]


def test_money_may_be_worked_in_farthings(tmp_path):
    farthings = [96_000]
    for _ in range(60):
        farthings.append(old_tables.nearest(farthings[-1] * F("1.05")))

    def write(n):
        return old_tables.PENCE[1](old_tables.nearest(F(farthings[n], 4)))

    result = by_rows(tmp_path, write, range(1, 61), "100*1.05**row")
    assert "farthings, reproduces 60 of 60" in result.methods[0].text


def test_shifted_rows_show_through_a_methods_drift(tmp_path):
    def write(n):
        return f"{22 / 7 * (n + 1 if 30 <= n < 38 else n):.5f}"

    result = by_rows(tmp_path, write, range(1, 101), "pi*row")
    assert (table_faults(result), accused(result)) == (["shifted_rows"], [])
    assert kinds(result) == ["constant"]


def test_a_wrong_term_is_not_rounded_out_of_the_formula(tmp_path):
    formula = "sqrt(row)*(1+sin(row/7)/5)"
    result = by_rows(tmp_path, lambda n: f"{n**0.5:.4f}", range(100, 200), formula)
    assert (table_faults(result), result.methods) == (["formula_misfit"], [])


@pytest.mark.parametrize(
    ("method", "kind", "is_sound"),
    [
        ("rounded_step", "rounded_step", True),
        ("rounded_step 5", "rounded_step", True),
        ("rounded_step 4", "rounded_step", False),
        ("interpolation 13", "interpolation", False),
        ("constant 72.5", "constant", False),
        ("direct", "direct", False),
        ("unknown", "unknown", True),
    ],
)
def test_a_stated_method_is_applied_however_it_does(method, kind, is_sound):
    result = case(*SINES, method=method)
    assert (kinds(result), result.methods[0].stated) == ([kind], True)
    assert (not result.faults()) == is_sound


def test_settings_go_by_heading():
    result = case(*PRODUCTS, method=["recurrence 0", "4: direct"])
    assert {one.kind: one.columns for one in result.methods} == {
        "recurrence": (0, 2, 3),
        "direct": (1,),
    }
    assert {j for _, j in places(result)} == {1}
    assert {j for _, j in places(case(*PRODUCTS, tolerance=["0", "3: 9", "4: 9"]))} == {2}


@pytest.mark.parametrize(("tolerance", "faults"), [("0", 14), ("5/2", 3), (2.5, 3), (3, 0)])
def test_a_tolerance_is_in_units_of_the_last_place(tolerance, faults):
    assert len(case(*PRODUCTS, tolerance=tolerance).faults()) == faults
    through_the_api = audit_files(CASES / PRODUCTS[0], formula=INTEREST, tolerance=tolerance)
    assert (through_the_api.cells["status"] == "error").sum() == faults


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"method": "guess"}, "must be one of"),
        ({"method": "direct 3"}, "takes nothing"),
        ({"method": "rounded_step -1"}, "number of places"),
        ({"method": "interpolation 1"}, "no such form"),
        ({"method": "constant x"}, "must be a number"),
        ({"method": "Other: direct"}, "No column is headed"),
        ({"tolerance": "-1"}, "negative"),
        ({"tolerance": "1e400"}, "too large"),
    ],
)
def test_bad_settings_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        case(*SINES, **options)


def test_init_keeps_the_settings(tmp_path):
    options = "--method", "recurrence", "--method", "4: direct", "--tolerance", "4: 30"
    made = bassette(
        "init", CASES / PRODUCTS[0], "--formula", INTEREST, *options, "--name", "x", cwd=tmp_path
    )
    assert made.returncode == 0, made.stderr
    done = bassette("audit", "data/x", "--strict", cwd=tmp_path)
    assert done.returncode == 0
    assert "As stated, making each entry" in done.stdout and "out by 30" in done.stdout
