"""The grid as it is printed, and read without script: in sheets that each fit the paper's width."""

from dataclasses import dataclass
from itertools import chain, islice

from bassette.report.audit.grid import AuditGrid
from bassette.report.results import MOST_CELLS

_SHEET_WIDTH = 100  # in characters, on A4 or letter paper
_PADDING = 5  # of a cell, with its sign
WIDEST = 40  # a longer text is wrapped
_LONGEST_HEADING_WORD = 12
_FEWEST_ROWS = 100  # that an excerpt leaves room for


@dataclass(frozen=True)
class Excerpt:
    rows: list[int]
    sheets: list[list[int]]  # the columns of each
    cells_left_out: int

    @property
    def columns(self) -> int:
        return sum(map(len, self.sheets))


def _chosen(wanted: list[int], count: int, most: int) -> list[int]:
    return sorted(islice(dict.fromkeys(chain(wanted, range(count))), most))


def column_widths(grid: AuditGrid) -> list[int]:
    """In characters, with the row labels' first."""
    widths = [
        min(max(map(len, heading.split()), default=1), _LONGEST_HEADING_WORD)
        for heading in (grid.edition.corner, *grid.columns)
    ]
    widths[0] = max([widths[0], *map(len, grid.rows)])
    for place in grid.places.values():
        widest = len(place.text)
        for text, cells in place.rejected().items():
            widest = max(widest, len(f"{grid.signed(cells)} {text}"))
        if widest > widths[place.column + 1]:
            widths[place.column + 1] = widest
    return [min(width, WIDEST) for width in widths]


def excerpt(grid: AuditGrid, all_widths: list[int]) -> Excerpt:
    """The whole of an ordinary table. Of a huge one, the lines that have faults, and the first."""
    height, width = len(grid.rows), len(grid.columns)
    most_columns = MOST_CELLS // max(1, min(height, _FEWEST_ROWS))
    columns = _chosen([place.column for place in grid.listed], width, most_columns)
    rows = _chosen([place.row for place in grid.listed], height, MOST_CELLS // max(1, len(columns)))
    labels, *widths = all_widths
    sheets: list[list[int]] = []
    room = 0
    for column in columns:
        needed = widths[column] + _PADDING
        if needed > room:
            sheets.append([])
            room = _SHEET_WIDTH - labels - _PADDING
        sheets[-1].append(column)
        room -= needed
    shown = sum((row, column) in grid.places for row in rows for column in columns)
    return Excerpt(rows, sheets, len(grid.places) - shown)
