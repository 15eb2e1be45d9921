"""The pages of a PNG, JPEG or TIFF file, as grey pixels. This needs the extra `scan`."""

import io
import os
import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, TiffImagePlugin
from PIL.ExifTags import Base as Tag

from bassette.errors import InputError
from bassette.scan.options import MAX_PIXELS
from bassette.table.places import Box

_LONGEST_SHOWN = 2400  # pixels, of the picture that is kept of a page
_GREYS_SHOWN = 16
_JPEG_QUALITY = 70
_STANDARD_ERROR = 2
_FAX_DAMAGE = re.compile(rb"Fax\w+: (Bad code word|Premature EOF)")
_DEEP_MODES = ("I", "F")  # the first letters of Pillow's modes with more than 8 bits
_REDUCED_OR_MASK = 0b101  # bits of a TIFF's NewSubfileType
_REDUCED = 2  # its older SubfileType
_WHITE_IS_ZERO = 0
_BIG_TIFF = 43
_SIDEWAYS = (5, 6, 7, 8)  # orientations
_OBLONG = (1.1, 4)  # the least and most that a pixel's sides differ by, as in a fax
_SAMPLED_SIDE = 1200  # pixels, of the copy in which a negative is recognised
_GROUND_WINDOW = 31  # pixels of that copy: much wider than a stroke of type
_NEGATIVE_LEAD = 2  # times as much in light strokes as in dark ones

# Pillow opens 16 bits with white as zero in only one of the two byte orders.
TiffImagePlugin.OPEN_INFO.setdefault(
    (b"MM", _WHITE_IS_ZERO, (1,), 1, (16,), ()), ("I;16B", "I;16B")
)


def _too_large(path: Path, size: str = "") -> InputError:
    return InputError(
        f"{path} is {size}over the limit of {MAX_PIXELS // 10**6} million pixels for a page: "
        "crop it, or scale it down."
    )


@contextmanager
def _decoding(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except (InputError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise _too_large(path) from None
    except Exception:  # Pillow's decoders raise a dozen kinds
        raise InputError(f"{path} is a damaged image, or is cut short: get it again.") from None


@contextmanager
def _heeding_libtiff() -> Iterator[None]:
    """It reports damage on standard error, and for a fax image goes on with what it has."""
    with tempfile.TemporaryFile() as caught:
        terminal = os.dup(_STANDARD_ERROR)
        os.dup2(caught.fileno(), _STANDARD_ERROR)
        try:
            yield
        finally:
            os.dup2(terminal, _STANDARD_ERROR)
            os.close(terminal)
        caught.seek(0)
        if complaint := _FAX_DAMAGE.search(caught.read()):
            raise OSError(complaint[0])


def _tiff_pages(stream: BinaryIO) -> list[int]:
    """The frames that are neither a reduced copy of another nor its mask."""
    stream.seek(0)
    header = stream.read(16)
    tags = TiffImagePlugin.ImageFileDirectory_v2(header if header[2] == _BIG_TIFF else header[:8])
    is_page: dict[int, bool] = {}  # by the frame's offset
    while (offset := tags.next) and offset not in is_page:
        stream.seek(offset)
        tags.load(stream)
        is_copy = tags.get(Tag.NewSubfileType, 0) & _REDUCED_OR_MASK
        is_page[offset] = not is_copy and tags.get(Tag.SubfileType) != _REDUCED
    return [frame for frame, is_one in enumerate(is_page.values()) if is_one] or [0]


class ImageFile:
    def __init__(self, path: Path, image_format: str) -> None:
        self.path = path
        with _decoding(path):
            # Given a name, Pillow maps an uncompressed TIFF, and may then mistake its orientation.
            self._stream = path.open("rb")
            try:
                self._image = Image.open(self._stream, formats=[image_format])
                # The further frames of a PNG or a JPEG are animation or previews.
                self._frames = _tiff_pages(self._stream) if image_format == "TIFF" else [0]
                self.count = len(self._frames)
            except BaseException:
                self._stream.close()
                raise

    def close(self) -> None:
        self._stream.close()

    def pixels(self, number: int) -> NDArray[np.uint8]:
        """Of the page with this `number`, from 1, turned as a viewer would show it."""
        with _decoding(self.path):
            image = self._image
            image.seek(self._frames[number - 1])
            tags = dict(image.tag_v2) if isinstance(image, TiffImagePlugin.TiffImageFile) else {}
            across, down = _stretch(tags.get(Tag.XResolution), tags.get(Tag.YResolution))
            if tags.get(Tag.Orientation) in _SIDEWAYS:
                across, down = down, across
            width, height = round(image.width * across), round(image.height * down)
            if width * height > MAX_PIXELS:
                raise _too_large(self.path, f"{width:,} by {height:,}, which is ")
            with _heeding_libtiff() if tags else nullcontext():
                image.load()
            white_is_zero = tags.get(Tag.PhotometricInterpretation) == _WHITE_IS_ZERO
            grey = _grey(ImageOps.exif_transpose(image), white_is_zero)
            if across == down:
                return grey
            return np.asarray(cv2.resize(grey, None, fx=across, fy=down), np.uint8)


def _stretch(across: float | None, down: float | None) -> tuple[float, float]:
    """From a TIFF's two resolutions, the factors that make its pixels square."""
    if not across or not down:
        return 1, 1
    ratio, (least, most) = float(across) / float(down), _OBLONG
    if least < ratio <= most:
        return 1, ratio
    return (1 / ratio, 1) if least < 1 / ratio <= most else (1, 1)


def _grey(image: Image.Image, white_is_zero: bool) -> NDArray[np.uint8]:
    if image.mode.startswith(_DEEP_MODES):
        # Scanners fill 10, 12 or 16 of the bits, and Pillow's own conversion would clip them.
        deep = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0, neginf=0)
        deep -= min(float(deep.min()), 0)
        deep *= 255 / (float(deep.max()) or 1)
        # Pillow heeds which end is white only up to 8 bits.
        return (255 - deep if white_is_zero else deep).round().astype(np.uint8)
    if image.mode == "LAB":
        return np.array(image.getchannel("L"))
    if not image.has_transparency_data:
        return np.array(image.convert("L"))
    coloured = image.convert("RGBA")
    paper = Image.new("L", image.size, 255)
    paper.paste(coloured.convert("L"), mask=coloured.getchannel("A"))
    return np.array(paper)


def is_negative(pixels: NDArray[np.uint8], region: Box | None = None) -> bool:
    """Whether the strokes are lighter than their ground. A film's broad margins have no say."""
    if region:
        left, top, right, bottom = region
        pixels = pixels[top:bottom, left:right]
    if not pixels.size:
        return False
    factor = -(-max(pixels.shape) // _SAMPLED_SIDE)
    small = np.array(Image.fromarray(pixels).reduce(factor))
    # The cube lets ink outweigh grain.
    strokes = (small.astype(np.float32) - cv2.medianBlur(small, _GROUND_WINDOW)) ** 3
    return bool(strokes[strokes > 0].sum() > -_NEGATIVE_LEAD * strokes[strokes < 0].sum())


def picture_of(pixels: NDArray[np.uint8]) -> bytes:
    """To show the page by: a PNG or a JPEG, whichever is smaller."""
    image = Image.fromarray(pixels)
    image.thumbnail((_LONGEST_SHOWN, _LONGEST_SHOWN), Image.Resampling.LANCZOS)
    png, jpeg = io.BytesIO(), io.BytesIO()
    image.save(jpeg, "JPEG", quality=_JPEG_QUALITY)
    step = 255 // (_GREYS_SHOWN - 1)
    few_greys = image.point(lambda grey: round(grey / step))
    few_greys.putpalette([level * step for level in range(_GREYS_SHOWN) for _ in "rgb"])
    few_greys.save(png, "PNG", bits=4)
    return min(png.getvalue(), jpeg.getvalue(), key=len)
