"""The edition once more, where some cells have new texts and verdicts and nothing else has changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bassette.audit.result import Audit
from bassette.edition.collation.grid import Grid
from bassette.edition.collation.omissions import OmittedRows
from bassette.edition.decisions import Transcribed
from bassette.edition.descent.analysis import trace_descent
from bassette.edition.establish import Edition, establish, establish_on
from bassette.edition.records import MARGIN
from bassette.support.collector import collector_paused


@collector_paused()
def recollate(
    edition: Edition,
    audits: Sequence[Audit],
    printings: Mapping[str, str],
    transcribed: Transcribed,
    dates: Mapping[str, str],
) -> Edition:
    """As `establish`, for `audits` that have the labels and findings of those in the `edition`.

    Its grid is kept, and only the changed cells and the places in its apparatus are collated.
    """
    old, filed = edition.grid, edition.editing.sites.filed
    audits = [_with_omissions(audit, old) for audit in audits]
    changed = [pair for audit in audits for pair in old.changes_in(audit)]
    touched = {old.position(cell) for cell, _ in changed}
    loci = (old.at(*position) for position in touched)
    # Such a cell's text may be what showed where its run belongs.
    if not all(locus and not (locus.displaced or locus.astray) for locus in loci):
        return establish(audits, printings, transcribed, dates, filed)
    grid = old.with_cells(audits, dict(changed))
    survey = edition.descent.survey.with_loci(grid.at_each(touched))
    places = sorted(touched.union(at for at in edition.apparatus if MARGIN not in at))
    return establish_on(grid, trace_descent(grid, survey, printings), transcribed, filed, places)


def _with_omissions(audit: Audit, grid: Grid) -> Audit:
    """A copy, with the findings that collation added."""
    known = grid.audits[audit.transcription.witness].findings
    omitted = [finding for finding in known if isinstance(finding, OmittedRows)]
    return replace(audit, findings=[*audit.findings, *omitted])
