"""A scan as a witness: stored, corrected, audited and collated."""

import errno
import shutil
from pathlib import Path

import pytest

from bassette import audit_files
from bassette.audit.reading.witness import read_table
from bassette.review.session import ReviewSession
from bassette.sources.folder import open_folder
from bassette.sources.source import SourceTable
from drawn_pages import make_page
from made_scans import FORMULA, any_image, box_of, interest, table_of
from support import bassette, python, refusal

MISPRINT, MISREADING = "1.1953", "7.3686"  # for 1.1593 and 1.3686


@pytest.fixture
def scanned(recogniser, tmp_path):
    """From lines and doubts, an image that is read so."""

    def scan(lines, doubts=None):
        recogniser.tables = [table_of(lines, doubts)]
        any_image().save(tmp_path / "page.png")
        return tmp_path / "page.png"

    return scan


@pytest.fixture
def page(scanned):
    lines = interest()
    lines[5][1], lines[8][2] = MISPRINT, MISREADING
    return scanned(lines, {MISREADING: ["1.3686"]})


@pytest.fixture
def stored(page, tmp_path):
    done = bassette("scan", page, "--out", tmp_path / "out")
    assert "Read 48 cells on 1 page, and may have misread 1." in done.stdout, done.stderr
    return tmp_path / "out/reading.tsv"


def edit(path, change):
    lines = [line.split("\t") for line in path.read_text().splitlines()]
    path.write_text("".join("\t".join(line) + "\r\n" for line in change(lines)))


def boxes(path):
    table = read_table(path)
    seen = {text: table.sighting(i, j) for i, j, text in table.listed()}
    return {text: one and one.box for text, one in seen.items()}


def test_a_misreading_is_ranked_after_a_misprint_and_never_called_one(page, tmp_path):
    faults = audit_files(page, formula=FORMULA).faults
    assert faults[["printed", "opinion", "place"]].values.tolist() == [
        [MISPRINT, "printed", "page 1, box 160,210,240,230"],
        [MISREADING, "misread", "page 1, box 280,300,360,320"],
    ]
    done = bassette("audit", page, "--formula", FORMULA, "--out", tmp_path / "audit")
    misprints, misreadings = done.stdout.split("Faults, largest first")[1].split("Probably misread")
    assert "probably so printed" in misprints and MISREADING not in misprints
    assert "it may be 1.3686" in misreadings
    assert f"{MISREADING} is probably misread" in (tmp_path / "audit/apparatus.csv").read_text()
    assert (tmp_path / "audit/report.html").read_text().count("data:image/png") == 1


@pytest.mark.parametrize("doubted", [True, False])
def test_a_wrong_label_is_called_as_its_pixels_suggest(doubted, scanned):
    lines = interest()
    lines[6][0] = "66"
    result = audit_files(scanned(lines, {"66": []} if doubted else {}), formula=FORMULA)
    (finding,) = [one.text for one in result.findings if one.fault]
    assert ("'66' is probably misread" if doubted else "probably so printed") in finding


def test_an_entry_is_not_accused_for_its_misread_label(scanned):
    lines = interest(rates=[4])
    lines[12][0] = "72"
    faults = audit_files(scanned(lines, {"72": []}), formula=FORMULA).faults
    assert list(faults.opinion) == ["misread"] and "label '72'" in faults.note.iloc[0]


def test_a_doubtful_label_that_its_row_bears_out_excuses_nothing(scanned):
    lines = interest()
    lines[5][1] = MISPRINT
    faults = audit_files(scanned(lines, {"5": []}), formula=FORMULA).faults
    assert list(faults.printed) == [MISPRINT] and list(faults.opinion) == ["printed"]


def test_the_scanners_notes_reach_the_user(scanned, recogniser):
    page = scanned(interest())
    recogniser.tables[0].notes.append("Some ink is in no cell.")
    assert "Some ink is in no cell." in bassette("audit", page, "--formula", FORMULA).stdout


def test_an_overlooked_cell_is_shown_where_it_would_stand(scanned):
    lines = interest()
    lines[5][1] = ""
    faults = audit_files(scanned(lines), formula=FORMULA).faults
    assert faults[["status", "opinion", "box"]].values.tolist() == [
        ["missing", "misread", "160,210,240,230"]
    ]


def test_panels_are_unfolded_though_their_headings_are_read_differently(scanned):
    left, right = interest(1, 6, [4]), interest(7, 12, [4])
    right[0] = ["Ycars", "4 per ccnt"]
    table = read_table(scanned([a + b for a, b in zip(left, right, strict=True)]))
    assert (len(table.rows), table.columns) == (12, ["4 per cent"])
    assert table.sighting(6, 0).box == box_of(1, 3)


def test_a_corrected_cell_keeps_its_box_and_loses_the_opinion(stored):
    stored.write_text(stored.read_text().replace(MISREADING, "1.3868"))
    cells = audit_files(stored, formula=FORMULA).cells.set_index("printed")
    assert cells.box["1.3868"] == "280,300,360,320" and "line 9, field 3" in cells.place["1.3868"]
    assert list(cells.index[cells.opinion.isna()]) == ["1.3868"]


EDITS = {
    "lines removed": lambda lines: lines[:2] + lines[5:],
    "title added": lambda lines: [["Compound interest"], [""], *lines],
    "line added": lambda lines: [*lines[:4], ["3.5", "9.1", "9.2", "9.3"], *lines[4:]],
    "line replaced": lambda lines: [*lines[:4], ["3.5", "9.1", "9.2", "9.3"], *lines[5:]],
    "lines reversed": lambda lines: [lines[0], *lines[:0:-1]],
    "column removed": lambda lines: [[line[0], *line[2:]] for line in lines],
    "column added": lambda lines: [[x[0], f"9.{i}", *x[1:]] for i, x in enumerate(lines)],
    "column replaced": lambda lines: [[x[0], f"9.{i}", *x[2:]] for i, x in enumerate(lines)],
    "columns swapped": lambda lines: [[a, c, b, d] for a, b, c, d in lines],
    "cells swapped": lambda x: [*x[:4], [x[4][k] for k in (0, 2, 1, 3)], *x[5:]],
    "both removed": lambda lines: [[line[0], *line[2:]] for line in lines[:3] + lines[4:]],
}


@pytest.mark.parametrize("name", EDITS)
def test_no_edit_attaches_the_wrong_box(name, stored):
    before = boxes(stored)
    edit(stored, EDITS[name])
    after = boxes(stored)
    assert after == {text: before.get(text) for text in after}


def test_a_stretch_moved_down_its_column_takes_no_neighbours_box(stored):
    def moved(lines):
        lines[2][3], lines[3][3], lines[4][3] = lines[4][3], lines[2][3], lines[3][3]
        return lines

    before = boxes(stored)
    edit(stored, moved)
    assert all(box in (None, before[text]) for text, box in boxes(stored).items())


def test_a_corrected_reading_is_replaced_only_by_force(page, stored, recogniser):
    recogniser.tables = [table_of(interest())] * 2
    command = ("scan", page, "--out", stored.parent)
    assert bassette(*command).returncode == 0
    stored.write_text(corrected := stored.read_text().replace("Years", "Age"))
    assert "--force" in refusal(*command) and stored.read_text() == corrected
    assert bassette(*command, "--force").returncode == 0 and "Years" in stored.read_text()


@pytest.mark.parametrize("last_straw", ["reading.tsv", "page1", "scan.json"])
def test_a_full_disk_leaves_the_corrected_reading(
    last_straw, page, stored, recogniser, monkeypatch
):
    stored.write_text(stored.read_text().replace("Years", "Age"))
    before, write = {path: path.read_bytes() for path in stored.parent.iterdir()}, Path.write_bytes

    def filling(path, content):
        if last_straw in path.name:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, content)

    recogniser.tables = [table_of(interest())]
    monkeypatch.setattr(Path, "write_bytes", filling)
    assert "No space" in bassette("scan", page, "--out", stored.parent, "--force").stderr
    assert {path: path.read_bytes() for path in stored.parent.iterdir()} == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[", "damaged"),
        ('{"format_version": 1}', "damaged"),
        ('{"format_version": 2}', "version 2"),
    ],
)
def test_a_bad_record_gets_one_message(content, cause, stored):
    stored.with_suffix(".scan.json").write_text(content)
    assert cause in refusal("audit", stored)


def test_a_stored_reading_needs_neither_the_image_nor_the_extra(page, stored, tmp_path):
    page.unlink()
    moved = shutil.move(stored.parent, tmp_path / "moved")
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['cv2', 'onnxruntime', 'pypdfium2']));"
        "from bassette.cli import main; main()"
    )
    done = python("-c", program, "audit", moved, "--formula", FORMULA, "--out", tmp_path / "audit")
    assert "probably so printed" in done.stdout, done.stderr
    assert "data:image/png" in (tmp_path / "audit/report.html").read_text()


@pytest.mark.parametrize("start", ["page", "stored"])
def test_init_keeps_the_reading_and_review_corrects_it(start, request, recogniser, tmp_path):
    witness = request.getfixturevalue(start)
    options = ["--rotate", "0"] if start == "page" else []
    done = bassette("init", witness, "--formula", FORMULA, "--name", "t", *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    folder = tmp_path / "data/t"
    inputs = SourceTable("t", open_folder(folder), {}).files
    assert sorted(inputs) == sorted(folder.iterdir()) and len(inputs) == 4
    session = ReviewSession(folder)
    asked = {"action": "retranscribe", "read": "1.3686", "witness": witness.stem}
    session.decide(asked | {"row_index": 7, "column_index": 1, "audit": session.stamp})
    (cell,) = [one for one in session.table.records() if one["printed"] == "1.3686"]
    assert (cell["status"], cell["opinion"], cell["box"]) == ("rounded", None, "280,300,360,320")
    assert len(recogniser.asked) == 1


def test_collation_shows_what_a_transcriber_changed(scanned, tmp_path):
    lines = interest()
    typed = tmp_path / "typed.csv"
    typed.write_text("\n".join(map(",".join, lines)))
    lines[5][1], lines[8][2], lines[3][0] = MISPRINT, MISREADING, "30"
    page = scanned(lines, {MISREADING: []})
    said = bassette("audit", page, typed, "--formula", FORMULA, "--rotate", "0").stdout
    assert f"{MISPRINT} in page is probably so printed" in said
    assert "reads 1.3686, since the other readings are probably misread" in said
    assert "A row's label differs: '30' in page; '3' in typed." in said


def test_the_formula_never_chooses_a_reading(tmp_path, monkeypatch):
    pytest.importorskip("cv2")
    drawn = make_page(3, rows=10, misprints=3, prose=False)
    path, readings = drawn.save(tmp_path / "page.png"), []
    for formula in (None, "row*col/7", drawn.formula):
        monkeypatch.setattr("bassette.scan.scanner._remembered", {})
        result = audit_files(path, formula=formula)
        readings.append(result.cells[["row", "column", "printed", "box", "confidence"]])
    assert readings[0].equals(readings[1]) and readings[0].equals(readings[2])
    planted = {
        text
        for row in drawn.rows
        for heading, text in zip(drawn.heading, row, strict=True)
        if (row[0], heading) in drawn.misprints
    }
    assert set(result.faults.printed) == planted
    assert set(result.faults.opinion) == {"printed"}


def tubes(*headings):
    rows = [[str(n), f"{n * 1.37:.2f}", f"{n * 2.74:.2f}"] for n in range(1, 13)]
    return [["Size", *headings], *rows]


@pytest.mark.parametrize(
    ("meant", "read"),
    [
        ("Internal Diameter", "Internal Dianeter"),
        ("Nominal Weight", "Nomiua Weigh"),
        ("Inches", "Ínches"),
        ("Length in Feet each", "Length m Feet each"),
    ],
)
def test_a_true_heading_finds_its_misread_column(meant, read, scanned):
    formulas = [f"{meant}: 1.37*row", f'Twice: 2*printed("{meant}")']
    page = scanned(tubes(read, "Twice"))
    result = audit_files(page, formula=formulas, tolerance=f"{meant}: 1")
    assert set(result.cells.status) == {"exact"}
    said = [one.text for one in result.findings if "is taken for it" in one.text]
    assert said == [f"No heading was read as '{meant}', so '{read}' is taken for it."]


@pytest.mark.parametrize(
    ("meant", "headings"),
    [
        ("Internal Diameter", ["External Diameter", "Area"]),
        ("Tangent", ["Cotangent", "Area"]),
        ("cos", ["cot", "Area"]),
        ("Series 1914", ["Series 1919", "Area"]),
        ("Diameter", ["Dianeter", "Diameler"]),
    ],
)
def test_another_word_is_not_taken_for_a_misreading(meant, headings, scanned):
    page = scanned(tubes(*headings))
    assert "No column is headed" in refusal("audit", page, "--formula", f"{meant}: row")


def test_a_typed_heading_is_taken_at_its_word(tmp_path):
    typed = tmp_path / "typed.csv"
    typed.write_text("\n".join(map(",".join, tubes("Dianeter", "Area"))))
    assert "No column is headed" in refusal("audit", typed, "--formula", "Diameter: row")


@pytest.mark.parametrize("doubted", [True, False])
def test_an_entry_is_not_accused_for_a_misread_cell_that_its_formula_uses(doubted, scanned):
    lines = tubes("Once", "Twice")
    lines[5][1] = "8.85"
    page = scanned(lines, {"8.85": []} if doubted else {})
    faults = audit_files(page, formula='Twice: 2*printed("Once")').faults.set_index("printed")
    assert faults.opinion["13.70"] == ("misread" if doubted else "printed")
    assert ("uses '8.85', which is probably misread" in faults.note["13.70"]) == doubted


@pytest.mark.parametrize("ending", ["gif", "bmp", "webp", "jp2"])
def test_an_image_in_another_format_is_told_what_to_be_saved_as(ending, tmp_path):
    any_image().save(tmp_path / f"page.{ending}")
    assert "save it as PNG, JPEG, TIFF or PDF" in refusal("audit", tmp_path / f"page.{ending}")


@pytest.mark.parametrize("content", [b"", bytes(range(256))])
def test_an_image_that_has_lost_its_beginning_is_called_damaged(content, tmp_path):
    (tmp_path / "page.png").write_bytes(content)
    assert "page.png is damaged" in refusal("audit", tmp_path / "page.png")


def test_a_misread_operand_makes_no_fault_that_the_witnesses_share(scanned, tmp_path):
    lines, typed = tubes("Once", "Twice"), tmp_path / "typed.csv"
    typed.write_text("\n".join(map(",".join, lines)))
    lines[5][1] = "8.85"
    page = scanned(lines, {"8.85": []})
    said = bassette("audit", page, typed, "--formula", 'Twice: 2*printed("Once")').stdout
    assert "8.85 in page is probably misread" in said
    assert "in all the witnesses" not in said


@pytest.mark.parametrize("mark", ",;")
def test_a_reading_saved_without_tabs_says_that_it_has_lost_its_pages(mark, stored):
    stored.write_text(stored.read_text().replace("\t", mark))
    assert "save it with tabs again" in bassette("audit", stored, "--formula", FORMULA).stdout
