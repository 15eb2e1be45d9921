"""`formula: auto`: find one set of formulas for all of a table's witnesses."""

from collections.abc import Sequence
from dataclasses import replace

from bassette.audit.reading.witness import Reading
from bassette.identify.recognition import identify
from bassette.identify.result import Candidate, Identification
from bassette.sources.folder import TableFolder


def adopted(found: Identification) -> Sequence[Candidate]:
    return found.candidates[: len(found.formulas)]


def identify_witnesses(
    folder: TableFolder, readings: Sequence[Reading]
) -> tuple[Identification, list[Reading]]:
    """That of the witness with most cells reproduced, and each witness read as its numbers ask."""
    each = [identify(reading, folder.settings.labels) for reading in readings]
    best = max(each, key=lambda found: sum(one.reproduces for one in adopted(found)))
    return best, [
        reading.under(found.reading) if found.reading.stated() else reading
        for reading, found in zip(readings, each, strict=True)
    ]


def with_what_was_found(folder: TableFolder, found: Identification) -> TableFolder:
    """The description that a user would have written, had they known."""
    names = "; ".join(dict.fromkeys(one.name for one in adopted(found)))
    formula = found.formulas[0] if len(found.formulas) == 1 else tuple(found.formulas) or None
    settings = replace(folder.settings, formula=formula, identified_as=names or None)
    if formula is None:
        settings = replace(settings, method=None, tolerance=None)
    return replace(folder, settings=settings)
