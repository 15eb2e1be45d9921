"""Views of the scanned pages: each is embedded once, and a crop is a window on it."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from bassette.report.audit.stored import StoredCell, StoredPicture

Bounds = tuple[float, float, float, float]  # left, top, width and height

# Around a cell, in heights of it: enough to show the figures next to it.
MARGIN_BESIDE, MARGIN_ABOVE = 2.0, 0.9
_PICTURE = re.compile(r"data:image/(png|jpeg);base64,[A-Za-z0-9+/=]*")


def _written(bounds: Bounds) -> str:
    return " ".join(f"{number:.0f}" for number in bounds)


@dataclass(frozen=True)
class PageView(StoredPicture):
    anchor: str = ""

    def upright(self, left: float, top: float, right: float, bottom: float) -> Bounds:
        """Where a box lies once the page is turned. audit_scans.js does the same."""
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        corners = [(x, y) for x in (left, right) for y in (top, bottom)]
        xs, ys = [x * cos - y * sin for x, y in corners], [x * sin + y * cos for x, y in corners]
        return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)

    @property
    def whole(self) -> str:
        return _written(self.upright(0, 0, self.width, self.height))


@dataclass(frozen=True)
class Crop:
    page: PageView
    cell: Bounds  # on the upright page

    @property
    def window(self) -> str:
        left, top, width, height = self.cell
        beside, above = MARGIN_BESIDE * height, MARGIN_ABOVE * height
        return _written((left - beside, top - above, width + 2 * beside, height + 2 * above))

    @property
    def frame(self) -> dict[str, str]:
        """It keeps clear of the ink."""
        left, top, width, height = self.cell
        gap = height / 6
        bounds = _written((left - gap, top - gap, width + 2 * gap, height + 2 * gap))
        return dict(zip(("x", "y", "width", "height"), bounds.split(), strict=True))


class ScanViews:
    def __init__(self, pages: Iterable[StoredPicture]) -> None:
        pictured = [page for page in pages if _PICTURE.fullmatch(page.picture)]
        pictured.sort(key=lambda page: (page.witness, page.number))
        self.pages = [
            PageView(**vars(page), anchor=f"scan-{k}") for k, page in enumerate(pictured, 1)
        ]
        self._by_number = {(page.witness, page.number): page for page in self.pages}

    def crop(self, cell: StoredCell) -> Crop | None:
        page = self._by_number.get((cell.witness, cell.page or 0))
        if page is None or cell.box is None:
            return None
        return Crop(page, page.upright(*map(float, cell.box.split(","))))

    def on_page(self, page: PageView, cells: list[StoredCell]) -> list[tuple[StoredCell, Crop]]:
        crops = ((cell, self.crop(cell)) for cell in cells)
        return [(cell, crop) for cell, crop in crops if crop and crop.page is page]

    def for_script(self) -> dict[str, object]:
        keys = ("anchor", "witness", "number", "turn", "whole")
        pages = [{key: getattr(page, key) for key in keys} for page in self.pages]
        return {"pages": pages, "beside": MARGIN_BESIDE, "above": MARGIN_ABOVE}
