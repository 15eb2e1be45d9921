"""Identify a witness: which columns are functions of its labels, and under which reading."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bassette.audit.reading.witness import Reading
from bassette.audit.stages import read_cells
from bassette.errors import InputError
from bassette.identify.catalogue import catalogue
from bassette.identify.functions import functions_in
from bassette.identify.judge import SHORT_BITS, Verdict
from bassette.identify.readings import better_keys, heading_keys, repeats_its_labels
from bassette.identify.relations.choice import relations_in
from bassette.identify.result import ROW, Candidate, Identification, Kind
from bassette.identify.series import Series, series_of
from bassette.support.exact import Rational
from bassette.table.cells import CellGrid
from bassette.table.headings import columns_named
from bassette.table.settings import ReadingOptions
from bassette.table.transcription import Transcription

_RIVALS, _RIVALRY = 2, 12.0  # of a column's formula, and by how many bits they may trail it
_END_OF_A_CLAUSE = re.compile(r"[,;:(—]|(?<=\w{4})\.")
_IN_WORDS = re.compile(r"[^\W\d][\w .'’-]{2,31}")


def _argument(heading: str) -> str:
    """What the labels' heading calls them, if it does so briefly."""
    words = _END_OF_A_CLAUSE.split(heading)[0].strip()
    return f"“{words}”" if _IN_WORDS.fullmatch(words) else ROW


def _candidate(verdict: Verdict, witness: CellGrid) -> Candidate:
    columns = [one.series for one in verdict.hearings]
    headings = tuple(witness.transcription.columns[series.column] for series in columns)
    cells = sum(int(np.isfinite(series.rows).sum()) for series in columns)
    proposal = verdict.proposal
    name = proposal.name.replace(ROW, _argument(witness.transcription.corner))
    return Candidate(headings, proposal.formula, name, verdict.reproduces(), cells)


def _name(series: Series, table: Transcription) -> str:
    """Where unlike panels or parts put several columns at one position, it would name them all."""
    return series.name if len(columns_named(series.name, table)) == 1 else series.heading


def _identification(witness: CellGrid, found: Sequence[list[Verdict]]) -> Identification:
    relations = relations_in(witness, [verdicts[0].hearings[0] for verdicts in found])
    related = {one.columns[0] for one in relations if not one.is_a_row}
    found = [one for one in found if one[0].hearings[0].series.column not in related]
    adopted = [verdicts[0] for verdicts in found]
    formulas = [
        f"{_name(one.hearings[0].series, witness.transcription)}: {one.proposal.formula}"
        for one in adopted
    ]
    if len(found) == len(witness.columns) and len({one.proposal.formula for one in adopted}) == 1:
        adopted = [Verdict(adopted[0].proposal, [one.hearings[0] for one in adopted])]
        formulas = [adopted[0].proposal.formula]
    rivals = [
        one for best, *rest in found for one in rest[:_RIVALS] if one.lead > best.lead - _RIVALRY
    ]
    candidates = [_candidate(one, witness) for one in (*adopted, *rivals)]
    candidates[len(adopted) : len(adopted)] = [one.candidate for one in relations]
    formulas += [f"{one.heading}: {one.candidate.formula}" for one in relations]
    kind = Kind.COMPUTED if adopted else Kind.RELATED if relations else Kind.EMPIRICAL
    return Identification(kind, formulas, candidates)


@np.errstate(all="ignore")
def identify(
    table: Transcription | Reading, labels: Mapping[str, Rational] | None = None
) -> Identification:
    """Only a `Reading` may be read in another way, whose keys the result then has."""

    def cells_of(given: Transcription | Reading) -> CellGrid:
        return read_cells(given.table if isinstance(given, Reading) else given, labels).witness

    def under(reading: Reading, keys: ReadingOptions | None) -> Identification | None:
        with suppress(InputError):
            if keys and (found := functions_in(witness := cells_of(reading.under(keys)))):
                return replace(_identification(witness, found), reading=keys)
        return None

    def otherwise_read(plain: CellGrid | None, only_labels: bool = False) -> Identification | None:
        if isinstance(table, Reading):
            return under(table, better_keys(table, plain, cells_of, only_labels))
        return None

    catalogue()  # a fault in the user's must not pass for one of a reading
    try:
        witness = cells_of(table)
    except InputError:
        if other := otherwise_read(None):
            return other
        raise
    if repeats_its_labels(witness) and (other := otherwise_read(witness)):
        return other
    plain = _identification(witness, found := functions_in(witness))
    headed = under(table, heading_keys(table, found)) if isinstance(table, Reading) else None
    # The headings must prove themselves, by serving in a formula.
    if headed and headed.reproduces >= plain.reproduces and "col" in "".join(headed.formulas):
        return headed
    # A formula may be long only to undo a notation that the labels were wrongly read in.
    are_long = all(best.proposal.bits > SHORT_BITS for best, *_ in found)
    is_doubtful = are_long and witness.transcription.label_notation
    if not found or is_doubtful or any(one.is_an_argument for one in series_of(witness)):
        other = otherwise_read(witness, only_labels=bool(found) and not is_doubtful)
        # It may tie with a long formula, but not with relations that need no other reading.
        if other and other.reproduces >= plain.reproduces + (not found):
            return other
    return plain
