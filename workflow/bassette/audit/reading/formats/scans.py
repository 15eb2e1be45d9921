"""A reading of a scan as lines of fields, each of which leads back to its page."""

from dataclasses import replace

from bassette.audit.reading.lines import Block, Line, line_and_field
from bassette.scan.reading import ReadLine, ScanReading
from bassette.table.places import PagePlace, Place
from bassette.table.sightings import Scan, Sighting

_IN_NUMBERS = ".,·/-− "


def _line(number: int, line: ReadLine) -> Line:
    if not line.is_heading:
        return Line(number, line.fields)
    # Spans are written out, so no neighbour's words reach over a gap.
    gaps = frozenset(j for j, text in enumerate(line.fields) if not text)
    return Line(number, line.fields, spanned_from_above=gaps, marked_as_heading=True)


def _with_numbers_to_offer(seen: Sighting) -> Sighting:
    """An editor has no use for an alternative that brings in a letter."""
    signs = set(_IN_NUMBERS + seen.text)
    useful = (text for text in seen.alternatives if all(c in signs or c.isnumeric() for c in text))
    return replace(seen, alternatives=tuple(useful))


def _by_table(lines: list[ReadLine]) -> list[list[Line]]:
    """Cut at an empty line between two of the page's tables. An editor may take it out, to join them."""
    tables: list[list[Line]] = [[]]
    last, gap = 0, None
    for number, line in enumerate(lines, 1):
        if not any(line.fields):
            gap = len(tables[-1])
        elif line.table:  # a line that an editor has added has none
            if gap and last not in (0, line.table):
                tables[-1:] = tables[-1][:gap], tables[-1][gap:]
            last, gap = line.table, None
        tables[-1].append(_line(number, line))
    return tables


def scan_blocks(reading: ScanReading, is_stored: bool) -> list[Block]:
    """One for each table. A place in a reading that `is_stored` also says where to correct it."""

    def place(number: int, field_index: int) -> Place:
        in_text = line_and_field(number, field_index)
        seen = reading.lines[number - 1].sightings.get(field_index)
        if seen is None:
            return in_text
        return PagePlace(seen.page, seen.box, in_text if is_stored else None)

    sightings = {
        place(number, j): _with_numbers_to_offer(seen)
        for number, line in enumerate(reading.lines, 1)
        for j, seen in line.sightings.items()
    }
    scan = Scan(reading.pages, sightings)
    return [
        Block(lines, "scan", notes=list(reading.notes), place=place, scan=scan)
        for lines in _by_table(reading.lines)
    ]
