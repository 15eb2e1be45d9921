"""Where a scanned table's labels and headings stand on its pages."""

from dataclasses import dataclass

from bassette.table.sightings import Sighting, as_one
from bassette.table.transcription import MARGIN, Transcription


@dataclass(frozen=True)
class MarginSighting:
    """As an audit stores it. The indices are the witness's own, and one or both are `MARGIN`."""

    row_index: int
    column_index: int
    page: int
    box: str
    opinion: str | None
    alternatives: str | None


def margin_sightings(table: Transcription) -> list[MarginSighting]:
    """A heading that several pages repeat is taken from the first."""
    if table.scan is None:
        return []
    found: dict[tuple[int, int], list[Sighting]] = {}
    for i, j, _ in table.listed():
        if (place := table.place(i, j)) is None:
            continue
        for at, by_place in (
            ((i, MARGIN), table.scan.labels),
            ((MARGIN, j), table.scan.whole_headings),
            ((MARGIN, MARGIN), table.scan.corners),
        ):
            if parts := by_place.get(place):
                found.setdefault(at, parts)
    return [_stored(*at, parts, table.text_at(*at)) for at, parts in found.items()]


def _stored(i: int, j: int, parts: list[Sighting], text: str) -> MarginSighting:
    seen = parts[0] if len(parts) == 1 else as_one(parts)
    if seen.text != text:  # the machine's opinion is of other words
        seen = seen.corrected(text)
    alternatives = " | ".join(seen.alternatives) or None
    return MarginSighting(i, j, seen.page, seen.written_box, seen.opinion, alternatives)
