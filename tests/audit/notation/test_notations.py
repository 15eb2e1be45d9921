"""Tables are written here, without the package's help, in every notation, and then audited."""

import math
import random
from fractions import Fraction

import pytest

from bassette.audit.compare import audit
from bassette.audit.notation.columns import settle_notations
from bassette.audit.notation.entries import read_cells, read_labels
from bassette.audit.records import cell_records
from bassette.edition.establish import establish
from bassette.edition.exports.latex import apparatus_latex
from bassette.edition.exports.publication import Publication
from bassette.errors import InputError
from bassette.table.notation.numbers import read_number, read_quantity, with_plain_numbers
from bassette.table.settings import reading_options
from bassette.table.transcription import Transcription

ROWS = range(11, 51)
WEIGHTS = {"w": {"radices": ["4", "28"], "marks": ["cwt", ["qr", "qrs"], "lb"]}}


def table_of(headings, lines, rows=None, corner="n", fields=None, **options):
    labels = [*map(str, rows or range(1, len(lines) + 1))]
    cells = [line.split("|") for line in lines]
    table = Transcription("w", corner, headings.split("|"), labels, cells, **(fields or {}))
    return settle_notations(table, reading_options("test", **options))


def values(table):
    return [cell.number and cell.number.value for row in read_cells(table) for cell in row]


def in_parts(template, *radices):
    def write(count):
        parts = []
        for radix in reversed(radices):
            count, part = divmod(count, radix)
            parts.insert(0, part)
        return template.format(count, *parts)

    return write


def farthings(count):
    return in_parts("{}l. {}s. {}", 20, 12)(count // 4) + ["", "¼", "½", "¾"][count % 4] + "d."


def odds(count):
    return f"{count // 4}{['', '¼', '½', '¾'][count % 4]} to 1"


# The heading, the last places in one unit, the writer, and the options.
NOTATIONS = {
    "pounds": ("x", 240, in_parts("£{} {}s. {}d.", 20, 12), {}),
    "farthings": ("x", 960, farthings, {}),
    "quadrantes": ("x", 960, in_parts("{}l. {}s. {}d. {}q.", 20, 12, 4), {}),
    "money in columns": ("Sum l.|Sum s.|Sum d.", 240, in_parts("{}|{}|{}", 20, 12), {}),
    "money under a span": ("£ s. d.||", 240, in_parts("{}|{}|{}", 20, 12), {}),
    "bare money": ("x", 240, in_parts("{} {} {}", 20, 12), {}),
    "unmarked money": ("a|b|c", 240, in_parts("{}|{}|{}", 20, 12), {}),
    "livres": ("x", 240, in_parts("{} liv. {} s. {} d.", 20, 12), {}),
    "degrees": ("x", 3600, in_parts("{}° {:02}′ {:02}″", 60, 60), {}),
    "tenths": ("x", 36000, in_parts("{}° {}' {}.{}\"", 60, 60, 10), {}),
    "signs": ("x", 216000, in_parts("{}s {}° {}′ {}″ {}‴", 30, 60, 60, 60), {}),
    "bare signs": ("x", 3600, in_parts("{} {} {} {}", 30, 60, 60), {}),
    "signs in columns": ("S.|D.|M.", 60, in_parts("{}|{}|{}", 30, 60), {}),
    "days": ("x", 1440, in_parts("{}d {}h {}m", 24, 60), {}),
    "hours": ("Time H. M. S.", 3600, in_parts("{} {} {}", 60, 60), {}),
    "colons": ("x", 3600, in_parts("{}:{:02}:{:02}", 60, 60), {}),
    "sixtieths": ("a|b|c", 3600, in_parts("{}|{}|{}", 60, 60), {}),
    "sixtieths under a span": ("X l0 (a)|X l0 (b)|X l0 p", 3600, in_parts("{}|{}|{}", 60, 60), {}),
    "base 60": ("x", 1, in_parts("{},{:02}", 60), {"notation": "base60"}),
    "own": ("x", 112, in_parts("{} cwt {} qrs {} lb", 4, 28), {"notations": WEIGHTS}),
    "inline": ("x", 21, in_parts("{}.{}.{}", 3, 7), {"notation": "x: 3,7"}),
    "named parts": (
        "a|b|c",
        21,
        in_parts("{2}|{0}|{1}", 3, 7),
        {"columns": {"all": {"notation": "3,7", "parts": ["b", "3", "a"]}}},
    ),
    "odds": ("x", 4, odds, {}),
    "fives": ("x", 10**10, in_parts("{}.{:05} {:05}", 10**5, 10**5), {}),
    "no point": ("x", 1000, str, {}),
}
# The formula, the count of last places that is printed for its value, and the writer.
LOGARITHMS = {
    "mantissa": ("log10(row)", lambda x: math.log10(x) % 1, "{:05}".format),
    "mantissa by formula": ("log10(row) % 1", lambda x: math.log10(x) % 1, "{:05}".format),
    "10 added": ("log10(row/99)", lambda x: 10 + math.log10(x / 99), in_parts("{}.{:05}", 10**5)),
    "10 added, no point": ("log10(row/99)", lambda x: 10 + math.log10(x / 99), str),
    "bar": (
        "log10(row/99)",
        lambda x: math.log10(x / 99) % 1,
        "1\u0304.{:05}".format,
    ),
}


def assert_clean_and_catches_a_slip(headings, counts, write, formula, options, generator):
    def audited():
        return audit(table_of(headings, [*map(write, counts)], ROWS, **options), formula)

    clean = [*cell_records(audited())]
    assert len(clean) == len(ROWS)
    assert {record["status"] for record in clean} <= {"exact", "rounded"}
    assert [record["expected"] for record in clean] == [record["printed"] for record in clean]
    victim = generator.randrange(len(counts))
    counts[victim] += generator.choice([-7, -5, 5, 7])
    faults = [record for record in cell_records(audited()) if record["rank"]]
    assert [(f["row_index"], f["expected"]) for f in faults] == [(victim, clean[victim]["printed"])]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", NOTATIONS)
def test_a_table_in_each_notation(name, seed):
    headings, per_unit, write, options = NOTATIONS[name]
    generator = random.Random(f"{name} {seed}")
    scale = generator.randrange(21, 40)
    counts = [round(scale * math.sqrt(row) * per_unit) for row in ROWS]
    formula = f"{scale}*sqrt(row)"
    assert_clean_and_catches_a_slip(headings, counts, write, formula, options, generator)


@pytest.mark.parametrize("name", LOGARITHMS)
def test_logarithms(name):
    formula, printed, write = LOGARITHMS[name]
    counts = [round(printed(row) * 10**5) for row in ROWS]
    assert_clean_and_catches_a_slip("Log.", counts, write, formula, {}, random.Random(name))


def test_a_stated_notation_has_no_rivals():
    lines = [f"{round(math.log10(row) % 1 * 10**5):05}" for row in ROWS]
    stated = table_of("Log.", lines, ROWS, notation="decimal")
    assert audit(stated, "log10(row)").grid[0][0].number.value == 4139
    assert not audit(table_of("Log.", lines, ROWS, notation="mantissa"), "log10(row)").has_fault
    free = table_of("Log.", lines, ROWS)
    assert audit(free, "log10(row)").grid[0][0].number.value == Fraction("0.04139")


def abridged(numbers):
    texts = [f"{math.log10(n) % 1:.5f}"[1:] for n in numbers]
    return [text if i % 20 == 0 else text[3:] for i, text in enumerate(texts)]


def test_leading_digits_are_carried_down_and_a_slip_stays_in_its_cell():
    rows = range(2000, 2100)
    lines = abridged(rows)
    assert not audit(table_of("Log.", lines, rows), "log10(row)").has_fault
    for slip in ("001", "999"):
        slipped = table_of("Log.", [*lines[:33], slip, *lines[34:]], rows)
        assert [cell.row_index for cell in audit(slipped, "log10(row)").faults()] == [33]


def test_leading_digits_are_carried_across():
    texts = abridged(range(2000, 2100))
    lines = ["|".join(texts[i : i + 10]) for i in range(0, 100, 10)]
    result = audit(table_of("|".join("0123456789"), lines, range(200, 210)), "log10(10*row+col)")
    assert result.counts()["rounded"] == 100


@pytest.mark.parametrize(
    ("headings", "lines"),
    [
        ("Living", ["1000", "855", "798", "760", "732", "710", "692", "680", "670", "661"]),
        ("a|b", [f"{n * n // 7}|{n + 20}" for n in range(30)]),
        ("l|d", [f"{900 - 9 * n}|9" for n in range(30)]),
        ("x|y", [f"{n * n}|{n * 37 % 59}" for n in range(30)]),
    ],
)
def test_plain_columns_stay_plain(headings, lines):
    table = table_of(headings, lines)
    assert (table.columns, table.notes) == (headings.split("|"), [])


def test_a_count_beside_the_parts_is_not_one_of_them():
    lines = [f"{n}|" + in_parts("{}|{}", 60)(round(400 * math.sqrt(n))) for n in ROWS]
    assert table_of("k|a|b", lines).columns == ["k", "a b"]


def test_rounding_to_threepence():
    lines = [in_parts("{}l. {}s. {}d.", 20, 12)(3 * round(80 * math.sqrt(n))) for n in ROWS]
    result = audit(table_of("x", lines, ROWS), "sqrt(row)")
    assert {cell.step for cell in result.cells} == {Fraction(3, 240)}
    assert not result.has_fault


@pytest.mark.parametrize(
    ("printed", "diagnosis"),
    [
        ("3l. 21s. 6d.", "transposition"),
        ("3l. 12s. 9d.", "digit"),
        ("3l. 45s. 6d.", "out_of_range"),
    ],
)
def test_diagnosis_by_parts(printed, diagnosis):
    table = table_of("x", ["1l. 4s. 2d.", "2l. 8s. 4d.", printed, "4l. 16s. 8d."])
    assert [cell.diagnosis for cell in audit(table, "row*290/240").faults()] == [diagnosis]


def test_negative_sums_and_omitted_parts():
    table = table_of("x", ["-2s. 6d.", "£0", "2s. 6d.", "5s.", "9s. 6d.", "10s.", "12s. 6d."])
    records = [*cell_records(audit(table, "(row-2)/8"))]
    assert [r["expected"] for r in records if r["rank"]] == ["7s. 6d."]
    assert records[0]["printed_value"] == "-1/8"


def test_joining_keeps_places_doubts_and_tiers():
    fields = {
        "place": lambda i, j: f"{i}:{j}",
        "unsure": {(1, 2): "ragged"},
        "tiers": [("A", "l."), ("A", "s."), ("A", "d."), ("B",)],
    }
    table = table_of("A l.|A s.|A d.|B", ["1|2|3|4", "|19|-|5"], fields=fields)
    assert (table.columns, table.tiers) == (["A", "B"], [("A",), ("B",)])
    assert (table.place(1, 1), table.unsure) == ("1:3", {(1, 0): "ragged"})
    assert values(table) == [Fraction(267, 240), 4, Fraction(19, 20), 5]


def test_dittos_and_carried_degrees():
    assert values(table_of("x", ["1.5", '"', "do.", "2.5"])) == [1.5, 1.5, 1.5, 2.5]
    table = table_of("°|′", ["1|40", "|50", "2|0", '"|10'])
    assert [value * 60 for value in values(table)] == [100, 110, 120, 130]


def test_unsure_cells_are_neither_accused_nor_evidence():
    lines = [f"{math.sqrt(n):.4f}" for n in ROWS]
    lines[10], lines[20] = "9.9999", "x y"
    unsure = {(10, 0): "ragged", (20, 0): "ragged"}
    result = audit(table_of("x", lines, ROWS, fields={"unsure": unsure}))
    assert not result.faults() and len(result.queries()) == 2
    assert not any(cell.suspect for cell in result.cells)


def test_a_number_cut_wrongly_is_not_accused():
    table = table_of("H. M. S.", ["1 0 5", "1 2 5", "1 45", "1 6 5", "0 1 8 5", "1 10 5", "1 12 5"])
    assert set(table.unsure) == {(2, 0), (4, 0)}


@pytest.mark.parametrize(
    "labels",
    [
        ["5° 0′", "20′", "40′", "6° 0′", "20′", "40′"],
        ["5°", "20", "40", "6°", "20", "40"],
        ["5 0", "20", "40", "6 0", "20", "40"],
        ["5 0", "5 20", "5 40", "6 0", "6 20", "6 40"],
        ["5|0", "|20", "|40", "6|0", '"|20', "|40"],
    ],
)
def test_labels_in_degrees_and_minutes(labels):
    fields = {}
    if "|" in labels[0]:
        parts = [tuple(label.split("|")) for label in labels]
        fields = {"label_headings": ["D.", "M."], "label_parts": parts}
    table = table_of("x", ["1"] * 6, labels, fields=fields)
    assert read_labels(table, {})[0] == [[Fraction(n, 3)] for n in range(15, 21)]
    assert table.label_parts == []


def test_other_labels_keep_their_numbers():
    throws = table_of("x", ["1"] * 6, [f"{n} {21 - n}" for n in range(3, 9)])
    assert read_labels(throws, {})[0][0] == [3, 18]
    minutes = table_of("10′|30 days", ["1|2"] * 3, ["10′", '"', "7 to 12"])
    assert read_labels(minutes, {}) == ([[10], [10], [7, 12]], [[10], [30]])


@pytest.mark.parametrize("text", ["30 days", "4th", "1 Sign", "3 per c.", "1 2 50"])
def test_headings_and_bare_parts_are_no_numbers_by_themselves(text):
    assert read_number(text) is None


def test_quantities():
    assert read_quantity("£2 10s.", "x") == read_quantity("2;30", "x") == Fraction(5, 2)
    formula = """printed("5° 3'", row) * 2° 30' + 1e3 + x2 + 3½"""
    assert with_plain_numbers(formula) == """printed("5° 3'", row) * (5/2) + 1e3 + x2 + (7/2)"""
    for bad in ("1,04", "5%", "3l. 21s."):
        with pytest.raises(InputError):
            read_quantity(bad, "x")


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"notation": "roman"}, "No notation is called"),
        ({"notation": "1,12"}, "at least 2"),
        ({"notation": "zz: lsd"}, "No column is headed"),
        ({"notations": {"w": {"radixes": ["2"]}}}, "did you mean radices"),
        ({"notations": {"w": {"radices": ["2"], "unit": "9"}}}, "unit must be"),
        ({"columns": {"x": {"parts": ["a", "7"]}}}, "columns 1 to 2"),
        ({"columns": {"x": {"parts": ["a", "a"]}}}, "twice"),
    ],
)
def test_bad_options(options, complaint):
    with pytest.raises(InputError, match=complaint):
        table_of("a|b", ["1|2"], **options)


def test_any_text_is_read_or_refused_without_a_crash():
    generator = random.Random(11)
    signs = [*"0123456789" * 2, *" .,;:-/°′″'\"£lsdhm½*–\u0304²", " to ", ""]
    for name in [None, "lsd", "signs", "base60", "odds", "bar", "mantissa", "abridged"] * 40:
        texts = ["".join(generator.choices(signs, k=generator.randrange(7))) for _ in range(24)]
        lines = [f"{a}|{b}" for a, b in zip(texts[:8], texts[8:16], strict=True)]
        table = table_of("s.|d.", lines, texts[16:], notation=name, label_notation=name)
        records = [*cell_records(audit(table, generator.choice([None, "row/7 - 3"])))]
        assert len(records) == 8 * len(table.columns)


def test_latex_has_primes_and_bars():
    angles = table_of("x", ["0° 10′ 1″", "0° 20′ 2″", "0° 30′ 8″", "0° 40′ 4″"])
    assert "0° 30$'$ 3$''$" in apparatus_latex(
        Publication("t", establish([audit(angles, "row*601/3600")]))
    )
    logs = table_of("x", [f"1\u0304.{tail}" for tail in ("000", "301", "447", "602")])
    assert r"$\bar{1}$.477" in apparatus_latex(
        Publication("t", establish([audit(logs, "log10(row/10)")]))
    )


@pytest.mark.parametrize(
    ("text", "meant"),
    [("56;47,S4", "56;47,54"), ("S0;42,51", "50;42,51"), ("20;l9,19", "20;19,19")],
)
def test_a_letter_among_sixtieths_is_a_figure_and_no_unit(text, meant):
    number = read_number(text)
    assert number.glyph and number.value == read_number(meant).value
