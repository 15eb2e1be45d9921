"""Image files and PDFs, with a stand-in for the recogniser."""

import numpy as np
import pytest
from PIL import Image

from bassette import audit_files
from bassette.audit.reading.witness import read_table
from bassette.scan.pdf_text import Piece, tables_of
from bassette.scan.scanner import scan_files
from made_scans import FORMULA, any_image, interest, table_of, write_pdf
from support import bassette, refusal

pytestmark = pytest.mark.usefixtures("recogniser")

INK = np.zeros((40, 64), bool)
INK[8:16, 8:40] = True
GREY = np.where(INK, 0, 255).astype(np.uint8)


def sideways(path, kind):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be shown a quarter turn clockwise
    Image.fromarray(np.rot90(GREY)).save(path, kind, exif=exif)


def on_clear_film(path):
    pixels = np.zeros((*INK.shape, 4), np.uint8)
    pixels[..., 3] = 255 - GREY
    Image.fromarray(pixels).save(path, "PNG")


WRITERS = {
    "one bit": lambda path: Image.fromarray(~INK).save(path, "TIFF", compression="group4"),
    "16 bits": lambda path: Image.fromarray(GREY.astype("u2") * 200 + 4000).save(path, "TIFF"),
    "12 of 16 bits": lambda path: Image.fromarray(GREY.astype("u2") * 15 + 270).save(path, "PNG"),
    "CMYK": lambda path: Image.fromarray(GREY).convert("CMYK").save(path, "JPEG"),
    "alpha": on_clear_film,
    "turned JPEG": lambda path: sideways(path, "JPEG"),
    "turned TIFF": lambda path: sideways(path, "TIFF"),
    "scan in a PDF": lambda path: Image.fromarray(GREY).save(path, "PDF", resolution=200),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_every_kind_of_file_gives_dark_ink_on_upright_paper(kind, recogniser, tmp_path):
    WRITERS[kind](path := tmp_path / "page.csv")
    recogniser.tables = [table_of(interest())]
    assert len(read_table(path).rows) == 12
    assert np.array_equal(recogniser.asked[0][0] < 128, INK)


def test_pages_continue_one_table_and_keep_their_numbers(recogniser, tmp_path):
    any_image().save(path := tmp_path / "book.tif", save_all=True, append_images=[any_image()] * 3)
    later = interest(13, 20)
    later[0][:2] = "Ycars", "3 pcr cent"
    recogniser.tables = [table_of(interest()), None, table_of(later)]
    cells = audit_files(
        path, formula=FORMULA, pages="2-", region="0,50%,300,9999", rotate=-90
    ).cells
    assert cells.groupby("page").size().to_dict() == {2: 36, 4: 24}
    assert set(cells.status) <= {"exact", "rounded"}
    assert recogniser.asked[0][1:] == ((0, 400, 300, 800), -90)


def test_further_columns_on_another_page_are_not_taken_for_further_rows(recogniser, tmp_path):
    paths = [tmp_path / "a.png", tmp_path / "b.png"]
    for path in paths:
        any_image().save(path)
    recogniser.tables = [table_of(interest()), table_of(interest(rates=(6, 7, 8)))]
    assert bassette("scan", *paths, "--out", tmp_path / "out").returncode == 0
    cells = audit_files(tmp_path / "out", formula=FORMULA).cells
    assert set(cells[cells.page == 2].column_argument) == {"6", "7", "8"}
    assert len(cells) == 72 and set(cells.status) <= {"exact", "rounded"}


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_pdfs_own_text_is_placed_by_its_boxes(turn, recogniser, tmp_path):
    lines = interest()
    lines[3][2], lines[5][1] = "", "1.1953"
    prose = ["In 1756 it stood at 4 per cent, as the table that follows shows for 12 years."]
    path = write_pdf(tmp_path / "t.pdf", [[prose, [], ["Interest"], *lines, [], prose]], turn=turn)
    reading = scan_files([path])
    assert [line.fields for line in reading.lines] == [["Interest"], *lines]
    assert "own text is used" in reading.notes[0] and not recogniser.asked
    assert reading.pages[0].turn == -turn % 360
    faults = audit_files(path, formula=FORMULA).faults
    assert (faults.printed.iloc[0], faults.opinion.iloc[0]) == ("1.1953", "printed")


def test_the_box_of_a_pdfs_text_is_round_its_ink(tmp_path):
    from bassette.scan.pdf_files import PdfFile

    path = write_pdf(tmp_path / "t.pdf", [interest()], turn=90)
    pixels = PdfFile(path).pixels(1)
    assert pixels.min() < 50
    for line in scan_files([path]).lines:
        for left, top, right, bottom in (seen.box for seen in line.sightings.values()):
            pixels[top - 1 : bottom + 1, left - 1 : right + 1] = 255
    assert pixels.min() > 200


def test_a_hidden_text_is_not_the_print_unless_the_user_says_so(recogniser, tmp_path):
    layer = interest()
    layer[5][1] = "1.1953"
    path = write_pdf(tmp_path / "t.pdf", [layer], hidden=True)
    recogniser.tables = [table_of(interest())]
    done = bassette("audit", path, "--formula", FORMULA)
    assert "hidden text" in done.stdout and "No fault was found" in done.stdout
    assert recogniser.asked[0][0].shape == (800, 600)
    faults = audit_files(path, formula=FORMULA, pdf_text="use").faults
    assert list(faults.printed) == ["1.1953"] and faults.opinion.isna().all()


def test_a_pdfs_text_can_be_ignored(recogniser, tmp_path):
    recogniser.tables = [table_of(interest(last=5))]
    path = write_pdf(tmp_path / "t.pdf", [interest()])
    assert "5 × 3" in bassette("tables", path, "--pdf-text", "ignore").stdout


def cut_short(path, kind):
    Image.effect_noise((300, 300), 60).save(path, kind)
    path.write_bytes(path.read_bytes()[:2000])


BAD_FILES = {
    "PNG": (lambda path: cut_short(path, "PNG"), "damaged image"),
    "JPEG": (lambda path: cut_short(path, "JPEG"), "damaged image"),
    "TIFF": (lambda path: cut_short(path, "TIFF"), "damaged image"),
    "PDF": (lambda path: path.write_bytes(b"%PDF-1.4\nnothing"), "damaged PDF"),
    "locked": (lambda path: write_pdf(path, [interest()], encrypted=True), "encrypted PDF"),
    "large": (lambda path: Image.new("1", (8000, 7000)).save(path, "PNG"), "50 million pixels"),
    "huge": (lambda path: Image.new("1", (14000, 14000)).save(path, "PNG"), "50 million pixels"),
    "blank": (lambda path: Image.new("L", (99, 99), 255).save(path, "PNG"), "no table"),
    "text": (lambda path: path.write_text("1,2\n"), "no PNG, JPEG, TIFF or PDF"),
    "absent": (lambda path: None, "doesn't exist"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_gets_one_message(kind, tmp_path):
    write, cause = BAD_FILES[kind]
    write(path := tmp_path / "page")
    message = refusal("scan", path, "--out", tmp_path / "out")
    assert cause in message and str(path) in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--pages", "2", "no page 2, only 1"),
        ("--pages", "3-1", "Pages count from 1"),
        ("--region", "1,2,3", "left,top,right,bottom"),
        ("--region", "700,0,900,50", "600 by 800"),
        ("--rotate", "nan", "degrees"),
        ("--pdf-text", "no", "auto"),
    ],
)
def test_a_bad_option_gets_one_message(option, value, cause, tmp_path):
    any_image().save(path := tmp_path / "page.png")
    assert cause in refusal("audit", path, option, value)


@pytest.mark.parametrize("compression", ["group4", "tiff_lzw"])
def test_the_tiff_library_adds_no_line_of_its_own(compression, tmp_path, capfd):
    noise = np.random.default_rng(0).random((900, 900)) < 0.5
    Image.fromarray(noise).save(path := tmp_path / "page.tif", compression=compression)
    content = path.read_bytes()
    path.write_bytes(content[:500] + b"\x00\x80\xff" * 3000 + content[9500:])
    assert "damaged image" in refusal("tables", path)
    assert capfd.readouterr().err == ""


def test_a_heading_in_a_pdf_spans_the_columns_that_it_stands_between():
    def written(text, middle, line):
        left = middle - 2.5 * len(text)
        return [
            Piece(sign, left + 5 * k, 12 * line, left + 5 * k + 5, 12 * line + 10)
            for k, sign in enumerate(f"{text} ")
        ]

    texts = [("No.", 20, 0), ("Powers", 150, 0), ("Square", 100, 1), ("Cube", 200, 1)]
    texts += [(str(n**k), x, n) for n in range(2, 7) for k, x in ((1, 20), (2, 100), (3, 200))]
    (table,) = tables_of([piece for text in texts for piece in written(*text)])
    heading = [(c.reading.text, c.row, c.column, c.span) for c in table.cells[:2]]
    assert (heading, table.header_lines) == ([("Powers", 0, 1, 2), ("No.", 1, 0, 1)], 2)


def test_a_transcription_takes_no_region():
    assert "no image or PDF" in refusal("audit", __file__, "--rotate", "90")


def test_without_the_extra_an_image_gets_one_sentence(monkeypatch, tmp_path):
    any_image().save(path := tmp_path / "page.png")
    monkeypatch.setattr("bassette.scan.scanner.find_spec", lambda name: None)
    assert "pip install '.[scan]'" in refusal("audit", path)
