"""From the picture of a page to its tables."""

from dataclasses import replace

from bassette.scan.glyphs import hull
from bassette.scan.layout.bodies import FEWEST_ROWS
from bassette.scan.layout.finder import find_grids
from bassette.scan.layout.grid import Grid
from bassette.scan.layout.left_out import note_on
from bassette.scan.pixels.cells import CellReader
from bassette.scan.pixels.debris import facing_pages, with_rules_mended, with_strays_upright
from bassette.scan.pixels.numbers import doubted, figures_in
from bassette.scan.pixels.spotter import spot
from bassette.scan.pixels.unread import blots_in
from bassette.scan.pixels.upright import Gray, UprightPage, stand_upright
from bassette.scan.pixels.vulgar_fractions import with_fractions_paired
from bassette.scan.reading import ScannedCell, ScannedTable
from bassette.table.places import Box
from bassette.table.sightings import Opinion

_LEAST_AGREED = 0.1  # of a table's cells
_FACING_PAGE = "The strip of the facing page is not read."


def read_page(
    image: Gray, region: Box | None = None, rotation: float | None = None
) -> list[ScannedTable]:
    """The tables in `image`, from the top down.

    `region` is the part to look in, in the pixels of `image`. `rotation` is the clockwise turn
    in degrees that stands it upright, or None to infer that.
    """
    page = stand_upright(image, region, rotation)
    if page is None:
        return []
    spotting = spot(page.ink, page.size, is_careful=True)
    spotting = with_fractions_paired(with_strays_upright(spotting))
    printed = with_rules_mended(spotting.type)
    facing = facing_pages(image, page, printed)
    own = [glyph for glyph in printed.glyphs if not any(strip.holds(glyph) for strip in facing)]
    printed = replace(printed, glyphs=own)
    grids, reader = find_grids(printed), CellReader(page, spotting, printed)
    tables, passed_over = [], []
    for grid in grids:
        table = _table(grid, reader, page)
        if _is_print(table):
            tables.append(table)
        else:
            passed_over.append(grid.body)
    if tables:
        tables[0].notes += note_on(passed_over, page.on_page) + [_FACING_PAGE] * bool(facing)
    return tables


def _is_print(table: ScannedTable) -> bool:
    """The blots of a plate or of handwriting may stand in columns, but two readers won't agree on them."""
    body = [cell.reading for cell in table.cells if cell.row >= table.header_lines]
    agreed = sum(one.opinion == Opinion.PRINTED and bool(figures_in(one.text)) for one in body)
    return agreed >= max(FEWEST_ROWS, _LEAST_AGREED * len(body))


def _table(grid: Grid, reader: CellReader, page: UprightPage) -> ScannedTable:
    blots, cells = blots_in(reader.crops, grid.body, page.size), []
    elsewhere = set(blots)
    for slot, reading in zip(grid.slots, reader.read(grid), strict=True):
        reach = slot.area.grown(page.size, 0)
        if beside := {blot for blot in blots if reach.holds(blot)}:
            reading, elsewhere = doubted(reading), elsewhere - beside
        elif not slot.is_alone:
            reading = doubted(reading)
        cells.append(
            ScannedCell(slot.row, slot.column, page.on_page(slot.area), reading, slot.span)
        )
    # A blot in a gutter can be no entry.
    left_out = grid.left_out + [
        b for b in elsewhere if any(column.core.overlap(b) > 0 for column in grid.columns)
    ]
    box = page.on_page(hull(slot.area for slot in grid.slots))
    title, notes = reader.title(grid.title), note_on(left_out, page.on_page)
    return ScannedTable(cells, grid.header_lines, box, page.turn, title, notes)
