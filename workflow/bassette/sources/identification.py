"""`formula: auto`: find one set of formulas, or a model, for all of a table's witnesses."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bassette.audit.compare import audit
from bassette.audit.reading.witness import Reading
from bassette.errors import InputError
from bassette.identify.models import best_model
from bassette.identify.recognition import identify
from bassette.identify.result import Identification, Kind
from bassette.sources.folder import TableFolder
from bassette.sources.registry import known_models
from bassette.table.settings import ReadingOptions, TableSettings
from bassette.table.terms import Status
from bassette.table.transcription import Transcription

# Of the sample on which a plain audit looks for a formula.
_FIELDS_SAMPLED, _COLUMNS_SAMPLED = 600, 20
_COUNTS_ROWS = re.compile(r"^row @|\b(subtotal|mean)\(\d")


def _identify(reading: Reading, settings: TableSettings) -> Identification:
    """A model has no constants to pay for, so it wins a tie."""
    found = identify(reading, settings.labels)
    with suppress(InputError):  # the formulas may hold under another reading
        model = best_model(reading.table, settings.labels, known_models())
        if model and model[1].reproduces >= found.reproduces:
            return replace(found, kind=Kind.COMPUTED, model=model, reading=ReadingOptions())
    return found


def _serves(
    found: Identification, reading: Reading, own: Identification, folder: TableFolder
) -> bool:
    """Formulas name their columns, which another witness may lack, or have in another order."""
    if found.model or found.formulas == own.formulas:
        return True
    if any(_COUNTS_ROWS.search(formula) for formula in found.formulas):
        return False  # which may be other rows in this witness
    try:
        counts = audit(reading, found.formulas, labels=folder.settings.labels).counts()
    except InputError:
        return False
    return sum(counts.values()) - counts[Status.UNCHECKED] >= own.reproduces


def identify_witnesses(
    folder: TableFolder, readings: Sequence[Reading]
) -> tuple[Identification, list[tuple[Reading, Identification]]]:
    """That of the witness with most cells reproduced, and how each is to be read and recomputed."""
    each = [_identify(reading, folder.settings) for reading in readings]
    best, settled = max(each, key=lambda found: found.reproduces), []
    for given, own in zip(readings, each, strict=True):
        reading = given.under(own.reading) if own.reading.stated() else given
        settled.append((reading, best if _serves(best, reading, own, folder) else own))
    return best, settled


def as_found(settings: TableSettings, found: Identification) -> TableSettings:
    """The description that a user would have written, had they known."""
    settings = replace(settings, formula=None, identified_as=found.name or None)
    if found.model:
        return replace(settings, model=found.model[0])
    if formulas := tuple(found.formulas):
        return replace(settings, formula=formulas if formulas[1:] else formulas[0])
    return replace(settings, method=None, tolerance=None)


def identify_sample(folder: TableFolder, table: Transcription) -> Identification | None:
    """From the first rows and columns alone. None if they can't be read apart from the rest."""
    if not isinstance(reading := table.source, Reading):
        return None
    if len(table.columns) > _COLUMNS_SAMPLED:
        ignore = (*(reading.options.ignore or ()), f"@{_COLUMNS_SAMPLED + 2}-")
        reading = replace(reading, options=replace(reading.options, ignore=ignore))
    with suppress(InputError):
        sample = reading.top(_FIELDS_SAMPLED)
        if len(sample.table.columns) <= _COLUMNS_SAMPLED:
            return _identify(sample, folder.settings)
    return None
