"""A page is read as a viewer shows it, whatever else its file holds."""

import random
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, TiffImagePlugin

from bassette import audit_files
from bassette.scan.image_files import ImageFile, is_negative
from bassette.scan.scanner import scan_files

CASES = Path(__file__).parent / "format_cases"
ROWS = [["n", "Root"], *([str(n), f"{n**0.5:.3f}"] for n in range(10, 16))]
WIDTHS = {".": 2.78}  # in Helvetica at 10 points, whose figures are 5.56 wide


def text(words, x, y, size=10, state=""):
    return f"q {state} BT /F {size} Tf {x} {y} Td ({words}) Tj ET Q\n"


def cells(rows=ROWS):
    return [(t, 50 + 60 * j, 300 - 16 * i) for i, row in enumerate(rows) for j, t in enumerate(row)]


def table(rows=ROWS, state=""):
    return "".join(text(*cell, state=state) for cell in cells(rows))


def glyphs():
    found = [text(*cell) for cell in cells()[:2]]
    for words, x, y in cells()[2:]:
        for sign in words:
            found.append(text(sign, round(x, 2), y))
            x += WIDTHS.get(sign, 5.56)
    return found


def read(tmp_path, drawn, page=""):
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>"
    resources = f"/Resources<<{font}/Properties<</Off 5 0 R>>/ExtGState<</Clear<</ca 0>>>>"
    form = table()
    objects = [
        "<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 400]{page}/Contents 4 0 R"
        f"{resources}/XObject<</Table 6 0 R>>>>>>",
        f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream",
        "<</Type/OCG/Name(Draft)>>",
        f"<</Subtype/Form/BBox[0 0 400 400]/Resources<<{font}>>/Length {len(form)}>>"
        f"stream\n{form}\nendstream",
    ]
    body = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    path = tmp_path / "page.pdf"
    path.write_text(f"%PDF-1.5\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n", "latin-1")
    return [line.fields for line in scan_files([path]).lines]


OTHER = [[f"9{one}"[:-1] for one in row] for row in ROWS]
BESIDE = table(OTHER, "1 0 0 1 150 0 cm")
PATCH = "q 1 g 108 265 40 13 re f Q\n"
ONE_TABLE = {
    "cropped": (table() + BESIDE, "/CropBox[20 100 180 350]"),
    "cropped and turned": (table() + BESIDE, "/CropBox[20 100 180 350]/Rotate 270"),
    "off the sheet": (table() + table(OTHER, "1 0 0 1 500 0 cm"), ""),
    "clipped": (f"{table()}q 0 0 180 400 re W n\n{BESIDE}Q", ""),
    "white": (table(OTHER, "1 g") + table(), ""),
    "transparent": (table() + table(OTHER, "/Clear gs"), ""),
    "invisible": (table() + text("7", 135, 284, state="3 Tr"), ""),
    "layer that is off": (f"{table()}/OC /Off BDC\n{BESIDE}EMC", ""),
    "white on black": (f"0 0 400 400 re f\n{table(state='1 g')}", ""),
    "patched": (
        table([*ROWS[:2], ["11", "9.9999"], *ROWS[3:]]) + PATCH + text("3.317", 110, 268),
        "",
    ),
    "patched in a form": ("/Table Do\n" + PATCH + text("3.317", 110, 268), ""),
    "typed twice": (table() + PATCH + text("3.317", 110, 268), ""),
    "ruled": (table() + "".join(f"40 {296 - 16 * i} 120 .5 re f\n" for i in range(7)), ""),
    "bold": ("".join(table(state=f"1 0 0 1 {d} {d / 2} cm") for d in (0, 0.3, 0.6)), ""),
    "by glyph": ("".join(glyphs()), ""),
    "by glyph, backwards": ("".join(reversed(glyphs())), ""),
    "by glyph, shuffled": ("".join(random.Random(0).sample(glyphs(), len(glyphs()))), ""),
    "by glyph, each twice": ("".join(2 * glyph for glyph in glyphs()), ""),
    "spaced": (table(state="2.5 Tc"), ""),
    "watermark": (table() + text("DRAFT 1756", 0, 0, 24, ".8 g .7 .7 -.7 .7 50 190 cm"), ""),
    "stamp in the margin": (table() + text("Copy 12 of 1756", 0, 0, 10, "0 1 -1 0 30 210 cm"), ""),
    "sideways": (table(state="0 1 -1 0 400 0 cm") + text("Of roots. " * 8, 20, 380), ""),
    "upside down": (table(state="-1 0 0 -1 400 400 cm"), ""),
    "in a form": ("q .8 0 0 .8 30 20 cm /Table Do Q", ""),
}


@pytest.mark.parametrize("kind", ONE_TABLE)
def test_a_pdfs_text_is_what_its_page_shows(kind, tmp_path, recogniser):
    assert read(tmp_path, *ONE_TABLE[kind]) == ROWS


@pytest.mark.parametrize(
    ("drawn", "cell"),
    [
        (text("2", 135, 288, 6), "3.162²"),
        (text("\xd710", 135, 284) + text("-3", 152, 288, 6), "3.162e-3"),
        (text("7", 129.5, 284), "3.16\ufffd"),
        ("129.5 287 5.5 .5 re f", "3.16\ufffd"),
    ],
    ids=["note mark", "power of ten", "one figure over another", "struck figure"],
)
def test_further_glyphs_in_a_pdfs_cell(drawn, cell, tmp_path):
    assert read(tmp_path, table() + drawn)[1] == ["10", cell]


def test_a_glyph_that_the_crop_box_cuts_is_not_known(tmp_path):
    assert read(tmp_path, table(), "/CropBox[0 0 132 400]")[1] == ["10", "3.16\ufffd"]


@pytest.mark.parametrize(
    ("name", "formula", "faults", "count"),
    [
        ("cropped.pdf", "row**2", [], 12),
        ("overprinted.pdf", "(1+col/100)**row", ["12"], 45),
        ("by_glyph.pdf", "(1+col/100)**row", ["12"], 45),
        ("white_on_black.png", "(1+col/100)**row", ["12"], 45),
    ],
)
def test_only_what_is_printed_is_accused(name, formula, faults, count):
    result = audit_files(CASES / name, formula=formula)
    assert (list(result.faults.row), len(result.cells)) == (faults, count)


PAGE = np.full((200, 160), 255, np.uint8)
PAGE[20:180:12, 20:140] = 0


@pytest.mark.parametrize("margin", [0, 255])
def test_a_negative_is_known_by_its_strokes_and_not_its_margins(margin):
    assert is_negative(np.pad(255 - PAGE, 300, constant_values=margin))
    assert not is_negative(np.pad(PAGE, 300, constant_values=margin))


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("bits", [8, 16])
def test_white_may_be_zero(bits, order, tmp_path):
    samples = ((PAGE == 0) * (2**bits - 1)).astype(f"{order}u{bits // 8}").tobytes()
    tags = {256: 160, 257: 200, 258: bits, 259: 1, 262: 0, 273: 8, 278: 200, 279: len(samples)}
    (path := tmp_path / "page.tif").write_bytes(
        (b"II" if order == "<" else b"MM")
        + struct.pack(f"{order}HI", 42, 8 + len(samples))
        + samples
        + struct.pack(f"{order}H", len(tags))
        + b"".join(struct.pack(f"{order}HHII", tag, 4, 1, value) for tag, value in tags.items())
        + bytes(4)
    )
    assert np.array_equal(ImageFile(path, "TIFF").pixels(1), PAGE)


@pytest.mark.parametrize("tags", [{254: 1}, {254: 3}, {254: 4}, {255: 2}])
def test_a_reduced_copy_or_a_mask_is_no_page(tags, tmp_path):
    frames = [(PAGE[::4, ::4], tags), (PAGE, {}), (PAGE[::2, ::2], tags), (PAGE[:99], {254: 2})]
    with TiffImagePlugin.AppendingTiffWriter(path := tmp_path / "book.tif", new=True) as book:
        for pixels, own in frames:
            Image.fromarray(pixels).save(book, "TIFF", tiffinfo=own)
            book.newFrame()
    file = ImageFile(path, "TIFF")
    assert [file.pixels(n + 1).shape for n in range(file.count)] == [(200, 160), (99, 160)]


@pytest.mark.parametrize(("orientation", "shape"), [(1, (400, 160)), (6, (160, 400))])
def test_the_oblong_pixels_of_a_fax_are_made_square(orientation, shape, tmp_path):
    path = tmp_path / "fax.tif"
    Image.fromarray(PAGE).save(path, dpi=(200, 100), tiffinfo={274: orientation})
    assert ImageFile(path, "TIFF").pixels(1).shape == shape
