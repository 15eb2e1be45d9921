"""Which files are scans, and what the user may say about how to read one."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from bassette.errors import InputError, quoted
from bassette.table.places import Box
from bassette.table.settings import PdfText, ScanKeys, Texts

MAX_PIXELS = 50_000_000  # of one page
SIGNATURES = {
    b"%PDF-": "PDF",
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    **dict.fromkeys((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), "TIFF"),
}
_EDGE = re.compile(r"\d{1,7}(\.\d+)?%?")
_PAGES = re.compile(r"(\d{1,7})(?:\s*([-–])\s*(\d{1,7})?)?")


def scan_format(path: Path) -> str | None:
    """By its content. A stream is never looked at, since that would use up its beginning."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as stream:
            start = stream.read(max(map(len, SIGNATURES)))
    except OSError:
        return None
    return next((name for mark, name in SIGNATURES.items() if start.startswith(mark)), None)


def _items(given: Texts) -> list[str]:
    text = given if isinstance(given, str) else ",".join(given)
    return [item.strip() for item in text.split(",")]


@dataclass(frozen=True)
class ScanOptions:
    region: tuple[str, ...] | None = None  # left, top, right and bottom: pixels, or shares as 40%
    rotate: float | None = None  # degrees clockwise
    pages: tuple[tuple[int, int | None], ...] = ()  # first and last, from 1; None is the end
    pdf_text: PdfText = PdfText.AUTO

    def box_on(self, width: int, height: int, where: str) -> Box | None:
        """The region on a page of this size. `where` names the page in a complaint."""
        if self.region is None:
            return None
        left, top, right, bottom = (
            min(size, round(float(edge[:-1]) * size / 100 if "%" in edge else float(edge)))
            for edge, size in zip(self.region, (width, height) * 2, strict=True)
        )
        if left >= right or top >= bottom:
            raise InputError(
                f"{where}: the region {','.join(self.region)} (left, top, right, bottom) "
                f"holds nothing of the page, which is {width} by {height} pixels."
            )
        return left, top, right, bottom

    def pages_of(self, count: int, path: Path) -> list[int]:
        """The chosen ones, from 1, of a file that has `count`."""
        chosen: list[int] = []
        for first, last in self.pages or [(1, None)]:
            if (highest := max(first, last or count)) > count:
                raise InputError(f"{path} has no page {highest}, only {count}.")
            chosen += range(first, (last or count) + 1)
        return [*dict.fromkeys(chosen)]


def _region(given: Texts) -> tuple[str, ...]:
    edges = _items(given)
    if len(edges) != 4 or not all(map(_EDGE.fullmatch, edges)):
        raise InputError(
            "The region must be left,top,right,bottom, in pixels or as in 0,40%,100%,100%, "
            f"not {quoted(','.join(edges))}."
        )
    return tuple(edges)


def _rotation(given: str) -> float:
    try:
        degrees = float(given)
    except ValueError:
        degrees = math.nan
    if not abs(degrees) <= 360:
        raise InputError(f"The rotation must be from -360 to 360 degrees, not {quoted(given)}.")
    return degrees


def _pages(given: Texts) -> tuple[tuple[int, int | None], ...]:
    ranges = []
    for item in _items(given):
        found = _PAGES.fullmatch(item)
        first = int(found[1]) if found else 0
        last = first if not found or not found[2] else int(found[3]) if found[3] else None
        if first < 1 or (last is not None and last < first):
            raise InputError(f"Pages count from 1, as in 3 or 3-5,8 or 3-, not {quoted(item)}.")
        ranges.append((first, last))
    return tuple(ranges)


def scan_options(keys: ScanKeys) -> ScanOptions:
    """What the texts of these keys mean."""
    return ScanOptions(
        None if keys.region is None else _region(keys.region),
        None if keys.rotate is None else _rotation(keys.rotate),
        () if keys.pages is None else _pages(keys.pages),
        keys.pdf_text or PdfText.AUTO,
    )
