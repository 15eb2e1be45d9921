"""From the picture of a page to its tables."""

import numpy as np

from bassette.scan.engine import Gray
from bassette.scan.layout.body import find_bodies
from bassette.scan.layout.entries import entries_of
from bassette.scan.layout.headings import headings_of
from bassette.scan.layout.slots import Slot, SlotGrid
from bassette.scan.layout.upright import stand_upright
from bassette.scan.marks import InkMark, hull
from bassette.scan.ocr.cells import read_slots
from bassette.scan.reading import ScannedCell, ScannedTable
from bassette.table.places import Box


def find_grids(
    image: Gray, region: Box | None = None, rotation: float | None = None
) -> list[SlotGrid]:
    """The tables in `image`, from the top down, with their cells unread.

    `region` is the part to look in, in the pixels of `image`. `rotation` is the clockwise turn
    in degrees that stands it upright, or None to infer that.
    """
    upright = stand_upright(image, region, rotation)
    if upright is None:
        return []
    ink = upright.ink
    bodies = sorted(find_bodies(ink), key=lambda body: (body.area.top, body.area.left))
    taken = {glyph for body in bodies for line in body.lines for glyph in line.glyphs}
    free = [glyph for glyph in ink.glyphs if glyph not in taken]
    grids = []
    for body in bodies:
        headings, title = headings_of(ink, body, free)
        tiers = max((heading.tier + 1 for heading in headings), default=0)
        cells = [(h.tier, h.first, h.marks, h.last - h.first + 1) for h in headings]
        cells += [(tiers + row, column, marks, 1) for row, column, marks in entries_of(ink, body)]
        slots = [
            Slot(row, column, hull(marks).box, ink.picture(marks), span)
            for row, column, marks, span in sorted(cells, key=lambda cell: cell[:2])
        ]
        grids.append(
            SlotGrid(
                slots, tiers, body.size, upright.to_page[:2], upright.turn, title, bend=upright.bend
            )
        )
    return grids


def box_on_page(grid: SlotGrid, box: Box, shape: tuple[int, ...]) -> Box:
    """Where a slot's `box` is on the page as it was given, whose height and width are `shape`."""
    left, top, right, bottom = box
    x, y = np.array([[left, right, left, right], [top, top, bottom, bottom]], float)
    if grid.bend:
        x, y = grid.bend(x, y)
    xs, ys = np.round(grid.to_page @ [x, y, np.ones(4)]).astype(int)
    xs, ys = xs.clip(0, shape[1]), ys.clip(0, shape[0])
    return int(xs.min()), int(ys.min()), int(xs.max()), int(ys.max())


def read_page(
    image: Gray, region: Box | None = None, rotation: float | None = None
) -> list[ScannedTable]:
    """The tables in `image`, if any. The arguments are those of `find_grids`."""
    tables = []
    for grid in find_grids(image, region, rotation):
        cells = [
            ScannedCell(
                slot.row, slot.column, box_on_page(grid, slot.box, image.shape), reading, slot.span
            )
            for slot, reading in zip(grid.slots, read_slots(grid), strict=True)
        ]
        box = hull(InkMark(*cell.box) for cell in cells).box
        tables.append(
            ScannedTable(cells, grid.header_lines, box, grid.turn, grid.title, grid.notes)
        )
    return tables
