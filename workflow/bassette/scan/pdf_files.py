"""The pages of a PDF, as grey pixels and as its own text. This needs the extra `scan`."""

import ctypes
import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from bassette.errors import InputError
from bassette.scan.glyphs import UNKNOWN
from bassette.scan.pdf_text import Piece

_SCALE = 300 / 72  # pixels to a point
_LONGEST_SIDE = 6000  # pixels
_COVERING_SHARE = 0.5  # of a page, that its images cover if it is a scan
_DRAWING_STEPS = 64  # to a pixel, since PDFium gives positions on a device as whole numbers
_FAINTEST_INK = 8  # grey levels between a glyph and what lies under it
_RECTANGLE_SEGMENTS = 5
_MOST_SLANT = 15  # degrees. What slants more is a stamp or a watermark.
_WHOLE_SHARE = 0.8  # of a glyph's box, that must be on the page for it to be known
_PALEST = 250  # in each colour, of text that is not white
_THICKEST_STROKE = 2.5  # points, of a line that strikes text out
_MIDDLE = 0.25  # of a figure's height, on either side of its middle

_Bounds = tuple[float, float, float, float]  # left, bottom, right and top, in points


@contextmanager
def _decoding(path: Path) -> Iterator[None]:
    try:
        yield
    except pdfium.PdfiumError as error:
        if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(
                f"{path} is an encrypted PDF: save a copy without its password, and give that."
            ) from None
        raise InputError(f"{path} is a damaged PDF, or is cut short: get it again.") from None


def _covering_images(page: Any) -> list[Any]:
    """Its images, if together they are most of the page."""
    images = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    width, height = page.get_size()
    return images if sum(map(_area, images)) >= _COVERING_SHARE * width * height else []


def _area(image: Any) -> float:
    """In square points on the page. An image may lie in a form that scales it."""
    area = 1.0
    while image is not None:
        a, b, c, d, _, _ = image.get_matrix().get()
        area *= abs(a * d - b * c)
        image = image.container
    return area


def _scale(page: Any) -> float:
    """A scan is drawn as finely as it was made, whatever size its PDF claims."""
    scales = [
        (width * height / area) ** 0.5
        for image in _covering_images(page)
        for width, height in [image.get_px_size()]
        if (area := _area(image))
    ]
    return min(max(scales, default=0) or _SCALE, _LONGEST_SIDE / max(*page.get_size(), 1))


def _is_invisible(text: Any) -> bool:
    return raw.FPDFTextObj_GetTextRenderMode(text.raw) == raw.FPDF_TEXTRENDERMODE_INVISIBLE


def _drawn(page: Any) -> NDArray[np.uint8]:
    # Rounding must not add a pixel, which would blur the whole scan.
    bitmap = page.render(scale=_scale(page) * (1 - 1e-6), grayscale=True)
    return np.array(bitmap.to_pil().convert("L"))


def _bounds(drawing: Any) -> _Bounds:
    """On the page, even if it lies in a form."""
    bounds = drawing.get_bounds()
    while (drawing := drawing.container) is not None:
        bounds = drawing.get_matrix().on_rect(*bounds)
    left, bottom, right, top = bounds
    return left, bottom, right, top


def _may_cover(drawing: Any) -> bool:
    """An image or a filled rectangle, with which a correction is pasted over the old text."""
    if drawing.type != raw.FPDF_PAGEOBJ_PATH:
        return bool(drawing.type == raw.FPDF_PAGEOBJ_IMAGE)
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(drawing.raw, fill, stroke)
    return bool(fill.value) and raw.FPDFPath_CountSegments(drawing.raw) <= _RECTANGLE_SEGMENTS


def _is_colourless(text: Any) -> bool:
    red, green, blue, alpha = channels = [ctypes.c_uint() for _ in range(4)]
    if not raw.FPDFPageObj_GetFillColor(text.raw, *channels):
        return False
    return not alpha.value or min(red.value, green.value, blue.value) > _PALEST


def _perhaps_unseen(page: Any) -> list[Any]:
    """The texts that have no colour, or over which something is painted."""
    drawings = list(page.get_objects())
    is_cover = np.array([_may_cover(drawing) for drawing in drawings], bool)
    covers, order = np.array([_bounds(one) for one in drawings])[is_cover], np.flatnonzero(is_cover)
    found = []
    for index, text in enumerate(drawings):
        if text.type == raw.FPDF_PAGEOBJ_TEXT:
            left, bottom, right, top = _bounds(text)
            later = covers[np.searchsorted(order, index) :].T
            over = (later[0] < right) & (later[2] > left) & (later[1] < top) & (later[3] > bottom)
            if over.any() or _is_invisible(text) or _is_colourless(text):
                found.append(text)
    return found


def _switch(texts: list[Any], on: bool) -> None:
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text.raw, on)


def _address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value


class _Canvas:
    """A page at the size at which it is drawn."""

    def __init__(self, page: Any, width: int, height: int) -> None:
        self.page, self.width, self.height = page, width, height
        device = (0, 0, width * _DRAWING_STEPS, height * _DRAWING_STEPS, 0)
        self._to_pixels = pdfium.PdfPosConv(page, device).to_bitmap

    def placed(self, sign: str, bounds: _Bounds) -> Piece:
        left, bottom, right, top = bounds
        xs, ys = zip(self._to_pixels(left, top), self._to_pixels(right, bottom), strict=True)
        x, y, far_x, far_y = (
            edge / _DRAWING_STEPS for edge in (min(xs), min(ys), max(xs), max(ys))
        )
        return Piece(sign, x, y, far_x, far_y)

    @cached_property
    def strokes(self) -> NDArray[np.float64]:
        """The left, top, right and bottom of each thin straight line."""
        paths = self.page.get_objects([raw.FPDF_PAGEOBJ_PATH])
        thin = [
            self.placed("", (left, bottom, right, top))[1:5]
            for left, bottom, right, top in map(_bounds, paths)
            if min(right - left, top - bottom) <= _THICKEST_STROKE
        ]
        return np.array(thin, np.float64).reshape(-1, 4).T

    def is_struck(self, glyph: Piece, direction: int) -> bool:
        """Whether a line runs along the writing, through the glyph's middle."""
        left, top, right, bottom = self.strokes
        if direction % 2:
            left, top, right, bottom = -bottom, left, -top, right
            glyph = glyph.turned(1)
        is_level = abs((top + bottom) / 2 - glyph.middle) < _MIDDLE * glyph.height
        quarter = (glyph.right - glyph.left) / 4
        return bool(
            (is_level & (left < glyph.left + quarter) & (right > glyph.right - quarter)).any()
        )

    def share_on_page(self, box: Piece) -> float:
        across = max(min(box.right, self.width) - max(box.left, 0), 0)
        down = max(min(box.bottom, self.height) - max(box.top, 0), 0)
        return across * down / area if (area := (box.right - box.left) * box.height) else 1

    def ink_of(self, texts: list[Any], whole: NDArray[np.uint8]) -> NDArray[np.bool_]:
        """Where the `whole` page would look otherwise without them."""
        _switch(texts, on=False)
        without = _drawn(self.page)
        _switch(texts, on=True)
        return np.maximum(whole, without) - np.minimum(whole, without) >= _FAINTEST_INK


def _has_ink(ink: NDArray[np.bool_], box: Piece) -> bool:
    top, left = max(math.floor(box.top), 0), max(math.floor(box.left), 0)
    return bool(ink[top : max(math.ceil(box.bottom), 0), left : max(math.ceil(box.right), 0)].any())


def _ink_by_text(canvas: _Canvas) -> dict[int | None, NDArray[np.bool_]]:
    """By each text's address, where it may have left ink. What left none is switched off.

    Drawing the page without it tells, whatever hides a text: its colour, a clip, a layer or a patch.
    """
    texts = list(canvas.page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    whole = _drawn(canvas.page)
    inks = dict.fromkeys((_address(text.raw) for text in texts), canvas.ink_of(texts, whole))
    # These are tried apart, since other text may stand in their place.
    if doubtful := _perhaps_unseen(canvas.page):
        ink = canvas.ink_of(doubtful, whole)
        inks |= {_address(text.raw): ink for text in doubtful}
        # PDFium would take a text that was typed again in the same place for a copy, and drop it.
        _switch([t for t in doubtful if not _has_ink(ink, canvas.placed("", _bounds(t)))], on=False)
    return inks


def _sign(text: Any, index: int) -> str:
    if raw.FPDFText_IsHyphen(text, index) == 1:
        return "-"
    code = raw.FPDFText_GetUnicode(text, index)
    sign = chr(code) if code <= 0x10FFFF else " "
    return sign if sign.isprintable() or sign.isspace() else UNKNOWN


def _direction(text: Any, index: int, page: Any) -> float:
    """In degrees clockwise from the right, in which this character is written on the shown page."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, index, matrix)
    is_reversed = raw.FPDFText_GetFontSize(text, index) < 0
    return float(
        page.get_rotation() - math.degrees(math.atan2(matrix.b, matrix.a)) + 180 * is_reversed
    )


class PdfFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        with _decoding(path):
            self._document = pdfium.PdfDocument(path)
            self.count = len(self._document)

    def close(self) -> None:
        self._document.close()

    def pixels(self, number: int) -> NDArray[np.uint8]:
        """Of the page with this `number`, from 1."""
        with _decoding(self.path), closing(self._document[number - 1]) as page:
            return _drawn(page)

    def has_hidden_text(self, number: int) -> bool:
        """Whether the page's text is a layer over or under a picture of the print."""
        with _decoding(self.path), closing(self._document[number - 1]) as page:
            texts = list(page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
            if texts and _covering_images(page):
                return True
            return 2 * sum(map(_is_invisible, texts)) > len(texts)

    def strokes(self, number: int, width: int, height: int) -> list[Piece]:
        """The thin straight lines on the page drawn at this size, as far as they are on it."""
        with _decoding(self.path), closing(self._document[number - 1]) as page:
            edges = _Canvas(page, width, height).strokes.T.clip(0, (width, height) * 2)
            return [Piece("", *stroke) for stroke in edges.tolist()]

    def characters(self, number: int, width: int, height: int, only_visible: bool) -> list[Piece]:
        """Those within the crop box, with their boxes on the page drawn at this size."""
        with _decoding(self.path), closing(self._document[number - 1]) as page:
            if next(page.get_objects([raw.FPDF_PAGEOBJ_TEXT]), None) is None:
                return []
            canvas = _Canvas(page, width, height)
            inks = _ink_by_text(canvas) if only_visible else {}
            with closing(page.get_textpage()) as text:
                found = (_character(text, i, canvas, inks) for i in range(text.count_chars()))
                return list(filter(None, found))


def _character(
    text: Any, index: int, canvas: _Canvas, inks: dict[int | None, NDArray[np.bool_]]
) -> Piece | None:
    """None for a space, and for what is not seen."""
    sign = _sign(text, index)
    quarters, slant = divmod(_direction(text, index, canvas.page) + _MOST_SLANT, 90)
    if sign.isspace() or slant > 2 * _MOST_SLANT:
        return None
    glyph = canvas.placed(sign, text.get_charbox(index))
    share = canvas.share_on_page(glyph)
    ink = inks.get(_address(raw.FPDFText_GetTextObject(text, index)))
    if not share or (ink is not None and not _has_ink(ink, glyph)):
        return None
    direction = int(quarters) % 4
    if share < _WHOLE_SHARE or (sign.isdecimal() and canvas.is_struck(glyph, direction)):
        sign = UNKNOWN
    return canvas.placed(sign, text.get_charbox(index, loose=True))._replace(direction=direction)
