"""The witnesses that are scans: reading them ahead of an audit, and keeping their pages with it."""

import base64
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bassette.audit.result import Audit
from bassette.scan.options import scan_format, scan_options
from bassette.scan.scanner import Progress, scan_once
from bassette.table.settings import ReadingOptions
from bassette.table.terms import FLAGGED

_MOST_PICTURE_BYTES = 16 << 20  # in one audit, so that a browser still opens its page


def read_scans(
    witnesses: Sequence[tuple[Path, str, ReadingOptions]], progress: Progress | None
) -> None:
    """So that the bar shows the pages. It is wound back after each file, for the audit's own use."""
    done = 0

    def advance(pages: int, total: int) -> None:
        nonlocal done
        done += pages
        if progress:
            progress(pages, total)

    for file, _, reading in witnesses:
        if scan_format(file):
            scan_once(file, scan_options(reading), advance)
            advance(-done, max(done, 1))


def pictured_pages(audits: Sequence[Audit]) -> list[dict[str, Any]]:
    """Each page with its picture as a data address. If not all fit, those with most doubts do."""
    candidates = []
    for audit in audits:
        table = audit.transcription
        if table.scan is None:
            continue
        doubtful = (cell for cell in audit.cells if cell.status in FLAGGED or cell.suspect)
        sightings = (table.sighting(cell.row_index, cell.column_index) for cell in doubtful)
        doubts = Counter(seen.page for seen in sightings if seen)
        candidates += [(doubts[page.number], table.witness, page) for page in table.scan.pages]
    pages, room = [], _MOST_PICTURE_BYTES
    for _, witness, page in sorted(candidates, key=lambda candidate: -candidate[0]):
        if 0 < len(page.picture) <= room:
            room -= len(page.picture)
            encoded = base64.b64encode(page.picture).decode()
            address = f"data:image/{page.picture_format};base64,{encoded}"
            pages.append(vars(page) | {"witness": witness, "picture": address})
    return pages
