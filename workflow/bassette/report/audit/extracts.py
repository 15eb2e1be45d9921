"""Parts of a transcribed table: one to open the report with, and those that fit a printed page."""

from typing import NamedTuple

from bassette.report.audit.stored import StoredCell

_MOST_ROWS_WHOLE, _ROWS_OF_AN_EXTRACT = 26, 11
# Widths are in characters, and each column has a gap as well.
_OPENING_WIDTH, _PAGE_WIDTH, _GAP = 36, 92, 3
_WIDEST_LABEL = 10  # a longer one wraps


class Extract(NamedTuple):
    columns: list[str]
    # Some cell of each row, and its cell in each column.
    rows: list[tuple[StoredCell, list[StoredCell | None]]]
    is_whole: bool


def _widths(columns: list[str], cells: list[StoredCell], width: int) -> tuple[list[int], int]:
    """What each column needs, and the room that the rows' labels leave of the `width`."""
    widths = [min(len(column), _WIDEST_LABEL) for column in columns]
    for cell in cells:
        index = cell.column_index
        widths[index] = max(widths[index], len(cell.printed))
    room = width - min(max((len(cell.row) for cell in cells), default=0), _WIDEST_LABEL)
    return [own + _GAP for own in widths], room


def _bands(widths: list[int], room: int) -> list[range]:
    """Runs of columns, each of which fits the `room`."""
    bands, start, used = [], 0, 0
    for index, own in enumerate(widths):
        if used and used + own > room:
            bands.append(range(start, index))
            start, used = index, 0
        used += own
    return [*bands, range(start, len(widths))]


def _extract(columns: list[str], cells: list[StoredCell], band: range, rows: list[int]) -> Extract:
    places = {(cell.row_index, cell.column_index): cell for cell in cells}
    labelled = {cell.row_index: cell for cell in cells}
    return Extract(
        [columns[index] for index in band],
        [(labelled[row], [places.get((row, index)) for index in band]) for row in rows],
        len(band) == len(columns) and len(rows) == len(labelled),
    )


def opening_extract(columns: list[str], cells: list[StoredCell]) -> Extract:
    """A small table whole, or else the part around its largest fault or a suspect, in one witness."""
    suspect = next((cell for cell in cells if cell.suspect), cells[0])
    centre = next((cell for cell in cells if cell.rank == 1), suspect)
    rows = sorted({cell.row_index for cell in cells})
    if len(rows) > _MOST_ROWS_WHOLE:
        start = rows.index(centre.row_index) - _ROWS_OF_AN_EXTRACT // 2
        start = max(0, min(start, len(rows) - _ROWS_OF_AN_EXTRACT))
        rows = rows[start : start + _ROWS_OF_AN_EXTRACT]
    widths, room = _widths(columns, cells, _OPENING_WIDTH)
    band = next(band for band in _bands(widths, room) if centre.column_index in band)
    # The last run may be a single column, which would leave room unused.
    while band.start and sum(widths[band.start - 1 : band.stop]) <= room:
        band = range(band.start - 1, band.stop)
    return _extract(columns, cells, band, rows)


def page_extracts(columns: list[str], cells: list[StoredCell]) -> list[Extract]:
    """The table cut into runs of columns, each of which fits on paper."""
    rows = sorted({cell.row_index for cell in cells})
    bands = _bands(*_widths(columns, cells, _PAGE_WIDTH))
    return [_extract(columns, cells, band, rows) for band in bands]
