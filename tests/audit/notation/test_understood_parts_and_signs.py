"""Parts, signs and labels that only their column as a whole explains."""

import pytest

from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.table.notation.labels import numbers_along

ROWS = range(1, 25)


@pytest.fixture
def table(tmp_path):
    def of(heading, lines):
        path = tmp_path / "table.tsv"
        path.write_text("".join("\t".join(map(str, x)) + "\n" for x in [heading, *lines]), "utf-8")
        return read_table(path)

    return of


def parts(count, *radices):
    found, count = [], round(count)
    for radix in reversed(radices):
        count, part = divmod(count, radix)
        found.insert(0, part)
    return [count, *found]


def spaced(numbers):
    return " ".join(map(str, numbers))


def names(transcription):
    return [notation and notation.name for notation in transcription.notations]


def astray(transcription, formula):
    cells = audit(transcription, formula).cells
    return [cell.printed for cell in cells if cell.status not in ("exact", "rounded")]


def in_signs(degrees):
    return parts(degrees * 3600 % (360 * 3600), 30, 60, 60)


@pytest.mark.parametrize(("heading", "rows"), [("Moon", 24), ("Mean Anomaly", 7)])
def test_bare_parts_that_keep_to_the_zodiac_are_signs(table, heading, rows):
    lines = [(n, spaced(in_signs(47.3176 * n))) for n in range(1, rows + 1)]
    assert names(read := table(["n", heading], lines)) == ["signs"]
    assert astray(read, "47.3176*row % 360") == []


@pytest.mark.parametrize("rate", [0.0183, 0.4571, 1.0071])
def test_small_sixtieths_are_no_signs(table, rate):
    lines = [(n, spaced(parts(rate * n * 3600, 60, 60))) for n in range(1, 12)]
    assert names(table(["n", "Mean motion"], lines)) == ["sexagesimal"]


def test_modifier_primes_are_marks(table):
    lines = [(n, *in_signs(1.98565 * n)) for n in ROWS]
    assert astray(table(["Days", "s", "°", "\u02b9", "\u02ba"], lines), "1.98565*row") == []


@pytest.mark.parametrize("stem", ["", "Revolution "])
def test_a_first_part_joins_the_cells_that_hold_the_rest(table, stem):
    times = [parts(152915.9 * n, 24, 60, 60) for n in ROWS]
    lines = [(n, days, spaced(rest)) for n, (days, *rest) in enumerate(times, 1)]
    assert names(read := table(["n", f"{stem}D.", f"{stem}H. M. S."], lines)) == ["days"]
    assert astray(read, "152915.9*row/86400") == []


def test_further_labels_are_no_first_part(table):
    lines = [(n, n + 30, spaced(parts(235.9 * (n + 30), 60, 60))) for n in ROWS]
    assert names(table(["n", "Days", "H. M. S."], lines)) == [None, "hms"]


def test_a_minus_at_the_top_serves_until_the_plus(table):
    def printed(values):
        first_above = next(value for value in values if value > 0)
        signs = {values[0]: "-", first_above: "+"}
        return [f"{signs.get(value, '')}{abs(value):g}" for value in values]

    celsius = range(-25, 12)
    lines = [*zip(printed(celsius), printed([1.8 * c + 32 for c in celsius]), strict=True)]
    lines[30] = ("5", "47")
    assert astray(table(["Cent.", "Fahr."], lines), "1.8*row + 32") == ["47"]


def test_signs_that_come_and_go_are_not_carried(table):
    errors = ["-3", "2", "7", "1", "5", "2", "+4", "1"]
    assert names(table(["n", "Error"], enumerate(errors, 1))) == [None]


def test_a_stop_parts_the_minutes_under_their_marks(table):
    def text(minutes):
        degrees, minutes = parts(minutes, 60)
        return f"{degrees or ''}.{minutes:02}"

    lines = [(n, text(571.3 / n)) for n in ROWS]
    assert astray(table(["n", "° ′"], lines), "571.3/row/60") == []
    decimals = [(n, f"{9.52 / n:.2f}") for n in ROWS]
    assert names(table(["n", "° ′"], decimals)) == [None]


def test_labels_in_tenths_are_no_degrees_and_minutes(table):
    lines = [(f"{n / 10}", n * n) for n in range(20, 70)]
    lines[27] = ("4 7", 47 * 47)
    assert table(["mm.", "v"], lines).label_notation is None


def test_gauges_go_on_below_nought():
    assert numbers_along(["000", "00", "0", "1"]) == [[-2], [-1], [0], [1]]
    assert numbers_along(["00", "10", "20"]) == [[0], [10], [20]]
