"""Early print as a machine reads it: the figures mostly right, and the words of headings garbled."""

import math
import random
from dataclasses import replace
from decimal import Decimal

import pytest

from bassette import audit_files
from bassette.audit.reading.witness import list_tables, read_table
from bassette.scan.reading import ScanReading
from bassette.scan.storage import write_reading
from bassette.table.sightings import Page
from made_scans import FORMULA, PAGE_SIZE, interest, table_of
from support import bassette

CHORD = "120*sin(radians(row/2))"
SIXTIETHS = "(120*sin(radians((row + 1/2)/2)) - 120*sin(radians(row/2)))/30"
SOUND = {"exact", "rounded"}


def seen(lines, doubts=(), header_lines=1, **keys):
    table = table_of(lines, dict.fromkeys(doubts, ()))
    return replace(table, header_lines=header_lines, **keys)


@pytest.fixture
def stored(tmp_path):
    def store(*tables, notes=()):
        reading = ScanReading([], [Page(1, "page.png", *PAGE_SIZE, 0, b"")], list(notes))
        for table in tables:
            reading.add(table, 1)
        write_reading(reading, tmp_path / "reading.tsv", force=True)
        return tmp_path / "reading.tsv"

    return store


def side_by_side(*panels):
    height = max(map(len, panels))
    padded = ([*one, *[[""] * len(one[0])] * (height - len(one))] for one in panels)
    return [[text for row in rows for text in row] for rows in zip(*padded, strict=True)]


def sixtieths(value, places):
    count = round(value * 60**places)
    return [str(count // 60**places), *(str(count // 60**k % 60) for k in range(places)[::-1])]


def chord_rows(halves):
    def chord(k):
        return 120 * math.sin(math.radians(k / 4))

    return [
        [
            *sixtieths(k / 2, 1),
            *sixtieths(chord(k), 2),
            *sixtieths((chord(k + 1) - chord(k)) / 30, 3),
        ]
        for k in halves
    ]


def garbled(text, chance):
    signs = [chance.choice("ftl(1z2ſ]") if chance.random() < 0.35 else sign for sign in text]
    return "".join(signs) + chance.choice(["", "", "'", " [1"])


def said(result):
    return " ".join(one.text for one in result.findings)


@pytest.mark.parametrize("seed", [*range(13), 68])
def test_chords_are_audited_however_their_headings_are_garbled(seed, stored):
    chance, heading, doubts = random.Random(seed), [[], []], set()
    for _ in range(2):
        for tier, spans in zip(
            heading,
            (
                [("Arcus", 2), ("Chorde", 3), ("Pars tricesima", 4)],
                [(word, 1) for word in "Partes m ptes m 2 ptes m 2 3".split()],  # noqa: SIM905
            ),
            strict=True,
        ):
            for word, span in spans:
                text = garbled(word, chance)
                tier += [text] * span
                doubts |= {text} - {word}
    left, right = chord_rows(range(91, 136)), chord_rows(range(136, 181))
    left[7][0], (left if seed % 2 else right)[35][6] = "48", "9"
    table = seen([*heading, *side_by_side(left, right)], header_lines=2)
    doubting = seen(heading, doubts).cells
    table.cells[: len(doubting)] = doubting
    result = audit_files(stored(table), formula=[CHORD, f"@6: {SIXTIETHS}"])
    assert len(result.cells) == 180 and result.cells.status.isin(SOUND).sum() == 179
    assert [
        (text[:4], opinion) for text, opinion in result.faults[["printed", "opinion"]].values
    ] == [("0 9 ", "printed")]
    assert [one.text for one in result.findings if one.fault] == [
        "Row '48 0' stands between '48 30' and '49 30', so it is wrongly numbered, "
        "and is audited as 49. It is probably so printed."
    ]


@pytest.mark.parametrize(("seed", "doubted_share"), [(0, 0), (1, 0), (2, 0), (17, 0.5), (3, 1)])
@pytest.mark.parametrize("tiers", ["u", "su", "tswu", "ts"])  # title, spans, stray word, units
def test_chords_are_audited_though_garbling_goes_undoubted(seed, tiers, doubted_share, stored):
    chance, doubts = random.Random(seed), set()
    spans = {
        "t": [("Tabula chordarum", 5), ("Pars tricesima", 4)],
        "s": [("Arcus", 2), ("Chorde", 3), ("", 4)],
        "w": [("", 9)],
        "u": [(word, 1) for word in ("Partes", "m", "ptes", "m", "2", "ptes", "m", "2", "3")],
    }
    heading = [[] for _ in tiers]
    for line, tier in zip(heading, tiers, strict=True):
        for word, span in spans[tier] * 2:
            text = word and chance.choice([garbled(word, chance), word, f"1{word}", f"{word}l"])
            line += [text] * span
            if text != word and chance.random() < doubted_share:
                doubts.add(text)
        if tier == "w":  # one panel's title runs over to a line of its own
            line[9] = "entium."
    left, right = chord_rows(range(91, 136)), chord_rows(range(136, 181))
    right[35][6] = "9"
    table = seen([*heading, *side_by_side(left, right)], header_lines=len(heading))
    doubting = seen(heading, doubts).cells
    table.cells[: len(doubting)] = doubting
    result = audit_files(stored(table), formula=[CHORD, f"@6: {SIXTIETHS}"])
    assert len(result.cells) == 180 and result.cells.status.isin(SOUND).sum() == 179, heading
    assert [text[:4] for text in result.faults.printed] == ["0 9 "]


def test_a_column_that_never_changes_is_not_joined_against_clean_headings(stored):
    rows = [[str(n), "0", str(n), str(2 * n)] for n in range(1, 25)]
    assert read_table(stored(seen([["Days", "0", "10", "20"], *rows]))).columns == ["0", "10", "20"]


def test_marks_in_the_first_row_say_which_part_a_column_begins_with(stored):
    rows = [[f"{k // 2 or ''} {'1/2' * (k % 2)}".strip()] for k in range(1, 91)]
    for row, full in zip(rows, chord_rows(range(1, 91)), strict=True):
        row += full[2:5] + full[6:]
    for top in rows[0], rows[45]:
        top[:] = map("".join, zip(top, "°ᵖ′″′″‴", strict=True))
    heading = ["Bogen", *["Sehnen"] * 3, *["Sechzigstel"] * 3]
    page = stored(seen([heading * 2, *side_by_side(rows[:45], rows[45:])]))
    result = audit_files(page, formula=[CHORD, f"Sechzigstel: {SIXTIETHS}"])
    assert len(result.cells) == 180 and set(result.cells.status) <= SOUND
    alone = audit_files(page, formula=CHORD)
    assert alone.faults.empty and "does not fit column 'Sechzigstel'" in said(alone)
    assert "so printed" not in said(alone)


def logarithm(n):
    digits = f"{round(Decimal(n).log10() * 10**14):015}"
    return ",".join(digits[k : k + 5] for k in (0, 5, 10))


@pytest.mark.parametrize("corner", ["", "2", "Nuni."])
def test_commas_group_digits_and_labels_may_keep_only_their_last(corner, stored):
    left = [[str(n), logarithm(n)] for n in range(1, 35)]
    right = [
        [str(n % 10 if n > 40 and n % 10 in (2, 4, 6, 8) else n), logarithm(n)]
        for n in range(34, 68)
    ]
    left[4][1], left[5][1] = left[4][1].replace(",", ".", 1), left[5][1].replace(",", "", 1)
    left[19][1] = "13010,29959,66398"
    heading = [corner, "Logarithmi.", "", "Logaruhrni"]
    page = stored(seen([heading, *side_by_side(left, right)], [corner, "Logaruhrni"]))
    result = audit_files(page, formula="log10(row)*10**14")
    assert len(result.cells) == 68 and not any(one.fault for one in result.findings)
    assert result.faults[["printed", "expected"]].values.tolist() == [
        ["13010,29959,66398", "13010,29995,66398"]
    ]


def test_differences_between_the_lines_make_no_labels_of_the_entries(stored):
    def panel(first):
        rows = ([[str(n), logarithm(n)], ["", "609,12590,5568"]] for n in range(first, first + 7))
        return [row for pair in rows for row in pair]

    heading = ["Nuna", "Logarithmi", "Nm abf", "Loarithmi"]
    page = stored(seen([heading, *side_by_side(panel(1), panel(34))], heading))
    assert audit_files(page, formula="log10(row)*10**14").cells.status.isin(SOUND).sum() == 14


@pytest.mark.parametrize("heading", ["a 2 m a n 2", "2 n m a n m", "2 n 2 4 11 m"])
def test_unlevel_panels_take_the_heading_that_was_read_cleanly(heading, stored):
    rows = [[str(a), str(a % 7 + 1), str(a * (a % 7 + 1) + 1)] for a in range(2, 30) if a % 9]
    lines = [heading.split(), *side_by_side(rows[:13], rows[13:])]
    table = seen(lines)
    table.cells[:6] = seen(lines[:1], ["2", "4", "11"]).cells
    result = audit_files(stored(table), formula='m: row*printed("n") + 1')
    assert (result.cells.status == "exact").sum() == len(rows)


def test_a_misread_number_in_one_panels_heading_is_taken_from_the_other(stored):
    left, right = interest(1, 6), interest(7, 12)
    left[0][0], left[0][3] = "Juitial", "3:0 pcr"
    page = stored(seen(side_by_side(left, right), ["Juitial", "3:0 pcr"]))
    cells = audit_files(page, formula=FORMULA).cells
    assert len(cells) == 36 and set(cells.status) <= SOUND


def test_panels_keep_the_numbers_that_were_read_cleanly(stored):
    page = stored(seen(side_by_side(interest(1, 6, [3, 4]), interest(7, 12, [3, 5]))))
    assert read_table(page).columns == ["3 per cent", "4 per cent", "5 per cent"]


def test_a_column_that_goes_on_from_the_labels_is_no_panel_under_other_words(stored):
    rows = [[str(n), str(n * n), str(n + 10), str(n**3)] for n in range(1, 11)]
    page = stored(seen([["Age", "Square", "Ten more", "Cubic"], *rows]))
    assert read_table(page).columns == ["Square", "Ten more", "Cubic"]


@pytest.mark.parametrize("corner", ["Diarneter", ""])
def test_a_table_under_another_has_its_own_heading(corner, stored):
    def table(rows, heading, columns):
        lines = [[str(n), *(str(n * k) for k in columns)] for n in rows]
        return seen([["", *["Height"] * len(columns)], heading, *lines], ["0"], 2)

    upper = table(range(11, 19), [corner, "50", "0", "70", "80"], (50, 60, 70, 80))
    lower = table(range(19, 39), ["", "70", "80", "90"], (70, 80, 90))
    page = stored(upper, lower)
    for number, count in (1, 32), (2, 60):
        result = audit_files(page, formula="row*col", table=number)
        assert list(result.cells.status) == ["exact"] * count
        assert ("'0' is probably misread" in said(result)) == (number == 1)
        assert "so printed" not in said(result)


@pytest.mark.parametrize("corner", ["11", "D1am.", "Djarneter", ""])
def test_a_misread_corner_leaves_no_cell_unchecked(corner, stored):
    rows = [[str(n), *(str(n * k) for k in (50, 60, 70)), str(n)] for n in range(30, 60, 3)]
    page = stored(seen([[corner, "50", "60", "70", "Diameter"], *rows], [corner]))
    assert list(audit_files(page, formula="row*col").cells.status) == ["exact"] * 30


def test_a_first_row_that_the_scanner_took_for_a_heading_stays_a_row(stored):
    assert len(read_table(stored(seen(interest(), ["1"], header_lines=2))).rows) == 12


def test_tables_with_no_heading_stay_apart_and_keep_their_first_rows(stored):
    def series(names, term):
        lines = [
            [name, *(f"{term(i, k)}." for k in range(1, 6)), "&c."] for i, name in enumerate(names)
        ]
        return seen(lines, header_lines=0)

    page = stored(
        series(
            ["Constant", "Natural", "Triangular", "Pyramidal"], lambda i, k: math.comb(k + i - 1, i)
        ),
        series("1234", lambda i, k: k + (i + 1) * k * (k - 1) // 2),
        series(["ao", "1", "ae", "3", "4"], lambda i, k: k**i),
    )
    assert [(one.rows, one.columns) for one in list_tables(page)] == [(4, 5), (4, 5), (5, 5)]


def test_a_table_that_the_scanner_cut_in_two_is_joined_by_its_labels(stored):
    page = stored(seen(interest(1, 6)), seen(interest(7, 12)[1:], header_lines=0))
    assert len(read_table(page).rows) == 12


def test_cells_that_are_a_third_out_never_pass_as_noise(tmp_path):
    sizes = [54, 60, 66, 72, 78, 84, 90, 96, 102, 108, 114, 120, 126, 132, 144, 156, 168]
    areas = {size: math.pi * size**2 / 576 for size in sizes}
    lines = (
        f"{size},{3.33 * (area - 0.6 * area**0.5) * (50 if size < 90 else 100) ** 0.5:.0f}\n"
        for size, area in areas.items()
    )
    (tmp_path / "stacks.csv").write_text("Diameter,50\n" + "".join(lines))
    formula = "3.33*(pi*row**2/576 - 0.6*sqrt(pi*row**2/576))*sqrt(col)"
    cells = audit_files(tmp_path / "stacks.csv", formula=formula).cells
    assert set(cells.status[6:]) <= {"error", "unchecked"}


def assays(changes):
    """Three panels of carats, grains and parts, with other texts at some rows and fields."""
    quarters = ["", " 1/4", " 1/2", " 3/4"]
    rows = [
        [str(k // 16), f"{k % 16 // 4}{quarters[k % 4]}", str(round(10000 * (1 - k / 352)))]
        for k in (*range(33, 97), *range(112, 240, 16))  # whole carats at the end
    ]
    for (i, j), text in changes.items():
        rows[i][j] = text
    heading = ["car.", "gr.", "Parts", "Quality", "Quality", "Parts", "car.", "gr.", "Parts"]
    return seen([heading, *side_by_side(rows[:24], rows[24:48], rows[48:])], ["Quality"])


ASSAY = "10000*(22 - row - row2/4)/22"


@pytest.mark.parametrize("options", [{}, {"panels": 3, "label_columns": "2"}])
@pytest.mark.parametrize(
    ("i", "label", "meant"), [(18, "0 3/3", "3, 0.75"), (14, "3 1/4", "2, 3.75")]
)
def test_an_inner_label_that_breaks_its_run_is_queried(i, label, meant, options, stored):
    result = audit_files(stored(assays({(i, 1): label})), formula=ASSAY, **options)
    assert len(result.cells) == 72 and set(result.cells.status) <= SOUND
    assert f"wrongly numbered, and is audited as {meant}." in said(result)
    assert "so printed" not in said(result)


def test_an_inner_label_that_its_entry_bears_out_is_left_alone(stored):
    result = audit_files(stored(assays({(18, 1): "0 7/8", (18, 2): "8537"})), formula=ASSAY)
    assert set(result.cells.status) <= SOUND and "wrongly numbered" not in said(result)


def with_misprint():
    lines = interest()
    lines[5][1] = "1.1953"
    return lines


@pytest.mark.parametrize("doubted", ["5", "3 per cent"])
def test_a_cell_under_a_doubted_label_is_at_fault_but_not_called_printed(doubted, stored):
    lines = [line[:3] for line in with_misprint()]  # one other entry doesn't bear a label out
    faults = audit_files(stored(seen(lines, [doubted])), formula=FORMULA).faults
    assert list(faults.printed) == ["1.1953"] and faults.opinion.isna().all()


def test_a_heading_that_the_formula_does_not_use_casts_no_doubt(stored):
    page = stored(seen(with_misprint(), ["3 per cent"]))
    assert list(audit_files(page, formula="@2: 1.03**row").faults.opinion) == ["printed"]


@pytest.mark.parametrize(("i", "j", "text"), [(5, 0, "55"), (0, 1, "8 per cent")])
def test_a_cell_whose_label_the_audit_put_right_is_not_called_printed(i, j, text, stored):
    lines = with_misprint()
    lines[i][j] = text
    faults = audit_files(stored(seen(lines)), formula=FORMULA).faults
    assert list(faults.printed) == ["1.1953"] and faults.opinion.isna().all()


@pytest.mark.parametrize("column", [0, 1])
def test_a_cell_in_merged_rows_is_not_called_printed(column, stored):
    table = seen(with_misprint())
    at = 5 * 4 + column
    left, top, right, bottom = table.cells[at].box
    table.cells[at] = replace(table.cells[at], box=(left, top, right, bottom + 30))
    faults = audit_files(stored(table), formula=FORMULA).faults
    assert list(faults.printed) == ["1.1953"] and faults.opinion.isna().all()


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("1.1593 1.1941", ["--formula", FORMULA]),
        ("1.l593", ["--formula", FORMULA]),
        ("1.9153", []),
        ("1.1593", ["--formula", "@2: 7*row", "--formula", FORMULA]),
    ],
)
def test_what_was_not_checked_as_a_number_is_not_called_printed(text, options, stored):
    lines = interest()
    lines[5][1] = text
    done = bassette("audit", stored(seen(lines)), *options)
    assert "cells:" in done.stdout and "so printed" not in done.stdout


def test_a_column_in_which_no_number_agrees_shows_no_fault_of_the_print(stored):
    rows = [[str(n), "" if n else "9999", str(9834 - 11 * n)] for n in range(11)]
    page = stored(seen([["M", "Sine", "Rest"], *rows]))
    result = audit_files(page, formula="@2: 99999834 - 11*row")
    assert list(result.faults.printed) == ["9999"] and result.faults.opinion.isna().all()
    assert "so printed" not in said(result)


def test_a_sound_cell_is_not_called_printed_for_differing_from_a_copy(stored, tmp_path):
    (tmp_path / "typed.csv").write_text("\n".join(map(",".join, with_misprint())))
    page, out = stored(seen(interest())), tmp_path / "out"
    done = bassette("audit", page, tmp_path / "typed.csv", "--formula", FORMULA, "--out", out)
    assert "differ (1)" in done.stdout
    assert "so printed" not in done.stdout + (out / "apparatus.csv").read_text()


NOTE = "Some ink in or next to the table is in no cell: look at the box 1,2,3,4."


@pytest.mark.parametrize("number", [1, 2])
def test_a_stored_readings_notes_reach_the_user(number, stored, tmp_path):
    page = stored(seen(interest()), seen(interest()), notes=[NOTE])
    page.write_text(page.read_text().replace("1.1593", "1.1953"))
    done = bassette("audit", page, "--table", number, "--formula", FORMULA, "--out", tmp_path / "o")
    assert done.stdout.count(NOTE) == 1 and NOTE in (tmp_path / "o/report.html").read_text()
