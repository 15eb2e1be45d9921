"""Sound tables, printed as old books print them, are sound; and one slip in them is found."""

import math
import random
from fractions import Fraction

import pytest

from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.table.notation.labels import numbers_along
from bassette.table.notation.numbers import read_quantity
from bassette.table.terms import FLAGGED

ROWS = range(1, 15)
ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV"]
ROOT, SIGNED = "7.3*sqrt(row)", "(row-6.7)*.37"


def audited(folder, heading, lines, formula):
    rows = [heading, "|".join(["---"] * len(heading.split("|"))), *lines]
    path = folder / "table.md"
    path.write_text("".join(f"|{row}|\n" for row in rows), "utf-8")
    return audit(read_table(path), formula)


def astray(result):
    cells = (cell for cell in result.cells if not cell.lacks_formula)
    return {c.row_index: c.status for c in cells if c.status not in ("exact", "rounded")}


def parts(count, *radices):
    found, count = [], round(count)
    for radix in reversed(radices):
        count, part = divmod(count, radix)
        found.insert(0, part)
    return [count, *found]


def spaced(count, *radices):
    return " ".join(map(str, parts(count, *radices)))


def root(x, point=".", places=3):
    return f"{7.3 * math.sqrt(x):.{places}f}".replace(".", point)


def first_marked(n, template, count, *radices):
    return template.format(*parts(count, *radices)) if n == 1 else spaced(count, *radices)


def characteristic(x, bar):
    logarithm = math.log10(x / 17)
    return bar.format(-math.floor(logarithm)) + f"{logarithm % 1:.5f}"[1:]


# The heading, the formula, and the text of row n when it holds the value for x.
ENTRIES = {
    "a comma for the point": ("v", ROOT, lambda n, x: root(x, "," if n % 4 == 0 else ".")),
    "a damaged point": ("v", ROOT, lambda n, x: root(x, {4: "'", 12: "-"}.get(n, " · "))),
    "commas twice": ("v", "2.1^row", lambda n, x: f"{2.1**x:,.4f}".replace(".", ",")),
    "commas twice, in threes": ("v", "2.1^row", lambda n, x: f"{2.1**x:,.3f}".replace(".", ",")),
    "grouped decimals": ("v", "row/7000", lambda n, x: f".{round(x * 1e6 / 7000):07,}"),
    "leaders": ("v", ROOT, lambda n, x: f"{root(x)} . . . ."),
    "a unit, then dittos": ("v", ROOT, lambda n, x: root(x) + (" grs." if n == 1 else " do.")),
    "a unit over the point": ("v", ROOT, lambda n, x: root(x, "″." if n == 1 else ".")),
    "a supplied value": ("v", ROOT, lambda n, x: f"({root(x)})" if n == 4 else root(x)),
    "TeX": ("v", "7.3*row", lambda n, x: r"${}^\circ {}^{{\prime}}$".format(*parts(438 * x, 60))),
    "degrees marked once": ("v", "7.3*row", lambda n, x: first_marked(n, "{}° {}'", 438 * x, 60)),
    "money marked once": (
        "v",
        "row^2*.35",
        lambda n, x: first_marked(n, "£{} {}s. {}d.", 84 * x * x, 20, 12),
    ),
    "dashes for nought": (
        "l. s. d.",
        "row*79/120",
        lambda n, x: " ".join(str(part or "—") for part in parts(158 * x, 20, 12)),
    ),
    "a unit left off the first": ("v", "row*2.5", lambda n, x: f"{2.5 * x:.1f}" + "m" * (n > 1)),
    "years and days": ("v", "row*150/365", lambda n, x: spaced(150 * x, 365)),
    "years, days and hours": ("v", "row*354.375", lambda n, x: spaced(8505 * x, 365, 24)),
    "quarters": ("v", "row*1811.75", lambda n, x: spaced(7247 * x, 4)),
    "shillings and pence, in pence": ("v", "row*17", lambda n, x: spaced(17 * x, 12)),
    "a stroke for shillings": ("v", "row*7/12", lambda n, x: spaced(7 * x, 12).replace(" ", "/")),
    "dashes between parts": (
        "v",
        "row*307/240",
        lambda n, x: spaced(307 * x, 20, 12).replace(" ", "—"),
    ),
    "marks above the first": (
        "v",
        "row*537/480",
        lambda n, x: first_marked(n, "oz. dwt. gr. {} {} {}", 537 * x, 20, 24),
    ),
    "whole days dropped": ("H. M.", "row*3.3", lambda n, x: spaced(198 * x % 1440, 60)),
    "hours of the clock": ("H. M.", "row*1.6", lambda n, x: spaced((96 * x - 60) % 720 + 60, 60)),
    "signs of the zodiac": (
        "v",
        "row*43.2",
        lambda n, x: f"{chr(ord('♈') + int(43.2 * x / 30) % 12)} {spaced(2592 * x % 1800, 60)}",
    ),
    "one over a decimal": (
        "v",
        "1/(row*8.5913)",
        lambda n, x: rf"$\frac{{1}}{{{8.5913 * x:.2f}}}$",
    ),
    "one over a whole number": ("v", "1/(row*85.913)", lambda n, x: f"1/{85.913 * x:.0f}"),
    "per cent": ("v", "row/37", lambda n, x: f"{x / 0.37:.2f}%"),
    "whole part dropped": (
        "v",
        "29.7+row*.067",
        lambda n, x: f"{29.7 + 0.067 * x:.3f}"[2 * (n > 1) :],
    ),
    "thousands dropped": (
        "v",
        "86050+row*.67",
        lambda n, x: f"{86050 + 0.67 * x:.2f}"[3 * (n > 1) :],
    ),
    "a point in the first alone": ("v", "1.05^-row", lambda n, x: f"{1.05**-x:.6f}"[1 + (n > 1) :]),
    "et cetera": ("v", "row/7", lambda n, x: f"{x / 7:.4f} &c."),
    "north and south": ("v", SIGNED, lambda n, x: f"{abs(x - 6.7) * 0.37:.3f} {'NS'[x < 6.7]}"),
    "lone inches": ("ft. in.", "row/4", lambda n, x: spaced(3 * x, 12).removeprefix("0 ")),
    "lone degrees": ("° ′", "row*4/3", lambda n, x: spaced(80 * x, 60).removesuffix(" 0")),
    "feet by primes": ("v", "row*17/12", lambda n, x: "{}′ {}″".format(*parts(17 * x, 12))),
    "troy": ("oz. dwt. gr.", "row*331/480", lambda n, x: spaced(331 * x, 20, 24)),
    "troy pounds": ("lb. oz.", "row*23/12", lambda n, x: spaced(23 * x, 12)),
    "bare hundredweights": ("v", "row*75/112", lambda n, x: spaced(75 * x, 4, 28)),
    "no signs": ("v", SIGNED, lambda n, x: f"{abs(x - 6.7) * 0.37:.3f}"),
    "a sign when it changes": (
        "v",
        SIGNED,
        lambda n, x: {1: "−", 7: "+"}.get(n, "") + f"{abs(x - 6.7) * 0.37:.3f}",
    ),
    "a column of signs": ("|v", SIGNED, lambda n, x: f"{'+−'[n < 7]}|{abs(x - 6.7) * 0.37:.3f}"),
    "a bar in TeX": ("v", "log10(row/17)", lambda n, x: characteristic(x, r"$\bar{{{}}}$")),
    "a lost bar": ("v", "log10(row/17)", lambda n, x: characteristic(x, "{}")),
}


@pytest.mark.parametrize("way", ENTRIES)
def test_entries_are_read_and_a_slip_among_them_is_found(tmp_path, way):
    heading, formula, write = ENTRIES[way]
    lines = [f"{n}|{write(n, n)}" for n in ROWS]
    result = audited(tmp_path, f"n|{heading}", lines, formula)
    assert astray(result) == {} and not any(finding.fault for finding in result.findings)
    lines[9] = f"10|{write(10, 10.37)}"
    assert astray(audited(tmp_path, f"n|{heading}", lines, formula)) == {9: "error"}


# The label of the nth row, and the formula for n.
LABELS = {
    "Roman": (lambda n: f"{ROMAN[n - 1]}.", "row"),
    "old Roman": (lambda n: (ROMAN[n - 1].lower() + " ").replace("iv", "iiii").replace("i ", "j"), "row"),
    "misread Roman": (lambda n: {2: "11", 3: "lll", 11: "X1"}.get(n, ROMAN[n - 1]), "row"),
    "Roman after a word": (lambda n: f"Class {ROMAN[n - 1]}", "row"),
    "ordinals": (lambda n: str(n) + {1: "st year", 2: "d", 3: "d"}.get(n, "th"), "row"),
    "quarters": (lambda n: f"{n // 4 or ''}{['', '¼', '½', '¾'][n % 4]}", "4*row"),
    "feet and inches": (lambda n: "{} ft. {} in.".format(*parts(3 * n + 24, 12)), "4*row-8"),
}  # fmt: skip


@pytest.mark.parametrize("way", LABELS)
def test_labels_give_their_numbers(tmp_path, way):
    label, n = LABELS[way]
    result = audited(tmp_path, "n|v", [f"{label(k)}|{k * k + 7}" for k in ROWS], f"({n})^2+7")
    assert [cell.status for cell in result.cells] == ["exact"] * len(ROWS)


@pytest.mark.parametrize(
    "labels",
    [["C", "D", "M"], ["I", "V", "X"], ["Civil", "Mild", "Vivid"], ["Fe", "Cl", "Na", "I"]],
)
def test_names_are_not_taken_for_numerals(labels):
    assert all(numbers in ([], [1]) for numbers in numbers_along(labels))


@pytest.mark.parametrize("between", [":", " "])
def test_exact_sixtieths_may_be_of_any_length(tmp_path, between):
    lines = []
    for n in (2, 3, 4, 5, 6, 8, 9, 10, 12, 15, 16, 18, 20, 24, 25, 27):
        digits, rest = [1], Fraction(1, n * n)
        while rest:
            digit, rest = divmod(60 * rest, 1)
            digits.append(digit)
        lines.append(f"{n}|{between.join(map(str, digits))}")
    assert astray(audited(tmp_path, "n|v", lines, "1+1/row^2")) == {}


def test_each_column_may_have_its_own_decimal_mark(tmp_path):
    lines = [f"{n}|{n / 4:.2f}|{1.04**n:.5f}".replace("|1.", "|1,") for n in ROWS]
    assert astray(audited(tmp_path, "n|a|b", lines, ["a: row/4", "b: 1.04^row"])) == {}


def test_a_lost_minus_among_others_is_a_slip(tmp_path):
    lines = [f"{n}|{(n - 6.7) * 0.37:.3f}" for n in ROWS]
    lines[2] = lines[2].replace("-", "")
    assert astray(audited(tmp_path, "n|v", lines, SIGNED)) == {2: "error"}


def test_cells_that_lost_a_part_are_named_and_not_accused(tmp_path):
    lines = [f"{n}|{spaced(7300 * math.sqrt(n), 60, 60)}" for n in range(1, 31)]
    for i in (5, 12, 20):
        lines[i] = " ".join(lines[i].split(" ")[::2])
    result = audited(tmp_path, "n|H. M. S.", lines, "7300*sqrt(row)/3600")
    assert not any(cell.status in FLAGGED for cell in result.cells)
    assert astray(result).keys() == {5, 12, 20}


def test_a_dash_is_nought_where_that_fits_and_accuses_nothing(tmp_path):
    lines = [f"{n}|{n * n}|{n % 3 or '—'}|{n * n + n % 3}" for n in ROWS]
    lines[5] = "6|36|—|50"
    result = audited(tmp_path, "n|a|b|Both", lines, 'Both: printed("a")+printed("b")')
    assert astray(result) == {5: "unchecked"}


def test_a_measure_counts_in_its_largest_part():
    assert read_quantity("5 ft. 6 in.", "h") == Fraction(11, 2)
    assert read_quantity("3 lb. 4 oz.", "w") == Fraction(13, 4)


def test_handy_fractions_are_each_rounded_to_their_own_parts(tmp_path):
    near = [divmod(Fraction(n * math.pi).limit_denominator(5), 1) for n in ROWS]
    lines = [f"{n}|{whole} {rest or ''}" for n, (whole, rest) in zip(ROWS, near, strict=True)]
    lines[2] = "3|8 2/5"
    assert astray(audited(tmp_path, "n|v", lines, "row*pi")) == {2: "error"}


def test_slips_in_fractions_that_need_no_rounding_are_not_handy(tmp_path):
    entries = ["5⅓", "11", "16⅓", "22", "27⅓", "33", "38½", "44", "49½"]
    lines = [f"{n}|{entry}" for n, entry in enumerate(entries, 1)]
    result = audited(tmp_path, "Rods|Yards", lines, "11*row/2")
    assert astray(result) == {0: "error", 2: "error", 4: "error"}


def test_marks_of_rounding_are_no_signs_in_a_column_that_starts_near_nought(tmp_path):
    areas = {n: math.pi * n * n / 4 for n in range(1, 13)}
    lines = [f"{n}|{x:.2f}{'+' if round(x, 2) < x else '—'}" for n, x in areas.items()]
    assert astray(audited(tmp_path, "n|Area", lines, "pi*row^2/4")) == {}


def test_signs_that_follow_their_numbers_may_alternate(tmp_path):
    lines = [f"{n}|{1 / n**2:.4f}{'—' if n % 2 else '+'}" for n in range(1, 13)]
    assert astray(audited(tmp_path, "n|Term", lines, "(-1)^row/row^2")) == {}


@pytest.mark.parametrize("radices", [[4], [12], [16], [4, 28], [20, 24], [60]])
def test_a_measure_is_known_by_how_low_its_parts_keep(tmp_path, radices):
    weights = random.Random(1).sample(range(1000, 20000), 14)
    lines = [
        f"{n}|{spaced(w, *radices)}|{spaced(7 * w, *radices)}" for n, w in enumerate(weights, 1)
    ]
    assert astray(audited(tmp_path, "n|One|Seven", lines, 'Seven: 7*printed("One")')) == {}


def test_a_lost_nought_is_not_taken_for_abridging(tmp_path):
    lines = [f"{n}|{n * 1.17e-5:.7f}".replace("0.00", "0.0", 1 < n < 10) for n in range(1, 18)]
    assert astray(audited(tmp_path, "n|v", lines, "row*0.0000117")) == dict.fromkeys(
        range(1, 9), "error"
    )


def test_a_column_in_an_unknown_notation_is_unchecked_and_not_accused(tmp_path):
    lines = [f"{n}|{n * n}|{n} fl. {n + 3} kr." if n > 3 else f"{n}|{n * n}|{n}" for n in ROWS]
    result = audited(tmp_path, "n|a|b", lines, ["a: row^2", "b: row"])
    assert set(astray(result).values()) == {"unchecked"} and result.has_fault


def test_a_derived_column_may_spare_its_end_rows(tmp_path):
    formulas = ["a: row^2", 'b: 2*printed("a")/row-1']
    for blank, statuses in ((1, {0: "blank"}), (14, {13: "blank"}), (5, {4: "missing"})):
        lines = [f"{n}|{n * n}|{'' if n == blank else 2 * n - 1}" for n in ROWS]
        assert astray(audited(tmp_path, "n|a|b", lines, formulas)) == statuses
    lines = [f"{n}|{2 * n}|{'' if n == 1 else 3 * n}" for n in ROWS]
    assert astray(audited(tmp_path, "n|2|3", lines, "row*col")) == {0: "missing"}


@pytest.mark.parametrize(("last", "status"), [("6283.185", "noise"), ("6283.785", "error")])
def test_a_far_larger_row_may_show_a_longer_constant(tmp_path, last, status):
    lines = [*(f"{n}|{n * math.tau:.3f}" for n in range(1, 8)), f"1000|{last}"]
    assert astray(audited(tmp_path, "n|v", lines, "row*6.2832")) == {7: status}


def test_an_old_pi_with_rough_steps_is_no_misfit(tmp_path):
    lines = [f"{n}|{22 / 7 * round(math.sqrt(n), 5):.5f}" for n in range(10, 51)]
    result = audited(tmp_path, "n|v", lines, "pi*sqrt(row)")
    assert [method.kind for method in result.methods] == ["constant"] and not result.has_fault


def test_a_stretch_copied_from_the_next_column_is_no_scatter(tmp_path):
    def entry(degrees):
        return round(94 * math.sin(math.radians(2 * degrees)) + degrees % 3 - 1)

    lines = [f"{n}|{entry(n + 30)}|{entry(n + (30 if n < 13 else 60))}" for n in range(31)]
    formulas = ["a: 94*sin(radians(2*row+60))", "b: 94*sin(radians(2*row+120))"]
    accused = {cell.row_index for cell in audited(tmp_path, "n|a|b", lines, formulas).faults()}
    assert set(range(4, 13)) <= accused <= set(range(13))


def test_readings_that_rise_and_fall_keep_the_whole_part_above(tmp_path):
    hundredths = [53, 85, 12, 40, 91, 33, 27, 60]
    lines = [f"{n}|{'29' * (n == 1)}.{h}|{h - 50} " for n, h in enumerate(hundredths, 1)]
    assert (
        astray(audited(tmp_path, "n|Height|Over", lines, 'Over: 100*printed("Height")-2950')) == {}
    )


def test_signs_may_follow_whole_numbers(tmp_path):
    lines = [f"{n}|{abs(3 * n - 20)} {'+-'[n < 7]}" for n in ROWS]
    assert astray(audited(tmp_path, "n|v", lines, "3*row-20")) == {}


def test_blanks_in_a_pattern_are_meant(tmp_path):
    def statuses(printed, formula, value):
        lines = [f"{n}|{n * n}|{value(n) if n in printed else ''}" for n in range(3, 16)]
        return set(astray(audited(tmp_path, "n|a|b", lines, f"b: {formula}")).values())

    assert statuses({3, 6, 9, 12, 15}, "7*row", lambda n: 7 * n) == {"blank"}
    assert statuses({3, 4, 9}, "floor(sqrt(row))", math.isqrt) == {"blank"}
    assert statuses({3, 4, 6, 9, 10, 12, 15}, "7*row", lambda n: 7 * n) == {"missing"}


@pytest.mark.parametrize(("padded", "errors"), [({3, 9, 11}, {}), ({9}, {8: "error"})])
def test_padding_with_noughts_is_a_habit_or_a_slip(tmp_path, padded, errors):
    lines = [f"{n}|{42200 // n / 100 if n in padded else 422 / n:.3f}" for n in ROWS]
    assert astray(audited(tmp_path, "n|v", lines, "422/row")) == errors
