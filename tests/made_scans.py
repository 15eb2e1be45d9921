"""PDFs written by hand, and readings that no recogniser made."""

import zlib

from PIL import Image

from bassette.scan.reading import CellReading, ScannedCell, ScannedTable
from bassette.table.sightings import Opinion

FORMULA = "(1+col/100)**row"
PAGE_SIZE = 600, 800


def interest(first=1, last=12, rates=(3, 4, 5)):
    rows = [[str(n), *(f"{(1 + r / 100) ** n:.4f}" for r in rates)] for n in range(first, last + 1)]
    return [["Years", *(f"{rate} per cent" for rate in rates)], *rows]


def box_of(i, j):
    return 40 + 120 * j, 60 + 30 * i, 120 + 120 * j, 80 + 30 * i


def table_of(lines, doubts=None):
    """`doubts` has the alternatives of each text that is probably misread."""

    def reading(text):
        if text in (doubts or {}):
            return CellReading(text, 0.4, Opinion.MISREAD, tuple(doubts[text]))
        return CellReading(text, 0.99, Opinion.PRINTED)

    cells = [
        ScannedCell(i, j, box_of(i, j), reading(text))
        for i, line in enumerate(lines)
        for j, text in enumerate(line)
        if text
    ]
    return ScannedTable(cells, 1, (0, 0, *PAGE_SIZE))


def any_image(seed=0):
    """Each seed gives other pixels, so that no earlier reading is remembered for them."""
    image = Image.new("L", PAGE_SIZE, 255)
    image.putpixel((seed % PAGE_SIZE[0], 0), 0)
    return image


def write_pdf(path, pages, hidden=False, turn=0, encrypted=False):
    """Each page is its lines of cells. A `hidden` text lies over a picture."""
    picture = zlib.compress(any_image().tobytes())
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>"
        % (len(pages), b" ".join(b"%d 0 R" % (5 + 2 * k) for k in range(len(pages)))),
        b"<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>",
        b"<</Subtype/Image/Width 600/Height 800/ColorSpace/DeviceGray/BitsPerComponent 8"
        b"/Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(picture), picture),
    ]
    for lines in pages:
        drawn = "q 300 0 0 400 0 0 cm /P Do Q 3 Tr\n" if hidden else ""
        # Column by column, so that the file's order says nothing of the rows.
        for j in range(max(map(len, lines), default=0)):
            for i, line in enumerate(lines):
                if j < len(line) and line[j]:
                    drawn += f"BT /F 9 Tf {20 + 60 * j} {370 - 12 * i} Td ({line[j]}) Tj ET\n"
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 400]/Rotate %d/Contents %d 0 R"
            b"/Resources<</Font<</F 3 0 R>>/XObject<</P 4 0 R>>>>>>" % (turn, len(objects) + 2),
            b"<</Length %d>>stream\n%s\nendstream" % (len(drawn), drawn.encode()),
        ]
    content, offsets = b"%PDF-1.4\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(len(content))
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    lock = b"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (
        (b"ab" * 32,) * 2
    )
    size = len(objects) + 1
    index = b"xref\n0 %d\n0000000000 65535 f \n" % size
    index += b"".join(b"%010d 00000 n \n" % offset for offset in offsets)
    trailer = b"trailer\n<</Size %d/Root 1 0 R%s>>\n" % (size, lock if encrypted else b"")
    path.write_bytes(content + index + trailer + b"startxref\n%d\n%%%%EOF\n" % len(content))
    return path
