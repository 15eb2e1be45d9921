"""An audit as a fragment of HTML for a notebook: small, and at home in any theme."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bassette.report.audit.loading import as_stored
from bassette.report.audit.stored import StoredCell, StoredWitness
from bassette.report.audit.words import methods_in_brief, whose

# A notebook stores its outputs, so this stays small whatever the table's size.
_MOST_WITNESSES = 4
_MOST_ROWS = 30
_MOST_COLUMNS = 12
_MOST_FAULTS = 10
_MOST_REMARKS = 8
_LONGEST_ENTRY = 40
_LONGEST_SENTENCE = 400


def _clipped(text: str, limit: int = _LONGEST_ENTRY) -> str:
    shown = "".join(c if c.isprintable() else "\ufffd" for c in text[:limit])
    return shown if len(text) <= limit else shown + "…"


def _excerpt(wanted: list[int], count: int, most: int) -> list[int | None]:
    """Up to `most` of `count` indices: the wanted ones, then the first. None marks a gap."""
    chosen = sorted(islice(dict.fromkeys([*wanted, *range(min(count, most))]), most))
    shown: list[int | None] = []
    following = 0
    for index in chosen:
        if index > following:
            shown.append(None)
        shown.append(index)
        following = index + 1
    if following < count:
        shown.append(None)
    return shown


@dataclass(frozen=True)
class _WitnessInBrief:
    summary: StoredWitness
    methods: list[str]
    cells: dict[tuple[int, int], StoredCell]
    labels: dict[int, str]
    rows: list[int | None]
    columns: list[int | None]
    listed: list[StoredCell]
    unlisted: int
    suspects: int
    alarms: list[str]
    remarks: list[str]
    more_remarks: int


def _in_brief(summary: StoredWitness, own: list[StoredCell]) -> _WitnessInBrief:
    cells = {(cell.row_index, cell.column_index): cell for cell in own}
    labels = {i: cell.row for (i, _), cell in cells.items()}
    for (i, _), cell in cells.items():
        if cell.section and not cell.row.lower().startswith(cell.section):
            labels[i] = f"{cell.section} {cell.row}"
    faults = sorted((c for c in cells.values() if c.rank), key=lambda cell: cell.rank or 0)
    marked = faults + [cell for cell in cells.values() if cell.suspect]
    remarks = [finding.text for finding in summary.findings if not finding.fault]
    remarks += summary.rounding + summary.notes
    alarms = [finding.text for finding in summary.findings if finding.fault]
    return _WitnessInBrief(
        summary=summary,
        methods=methods_in_brief(summary),
        cells=cells,
        labels=labels,
        rows=_excerpt([c.row_index for c in marked], max(labels, default=-1) + 1, _MOST_ROWS),
        columns=_excerpt([c.column_index for c in marked], len(summary.columns), _MOST_COLUMNS),
        listed=marked[:_MOST_FAULTS],
        unlisted=len(marked[_MOST_FAULTS:]),
        suspects=len(marked) - len(faults),
        alarms=alarms[:_MOST_REMARKS],
        remarks=remarks[:_MOST_REMARKS],
        more_remarks=len(remarks[_MOST_REMARKS:]) + len(alarms[_MOST_REMARKS:]),
    )


def notebook_view(
    title: str,
    witnesses: Iterable[tuple[Mapping[str, object], Iterable[Mapping[str, object]]]],
    count: int,
) -> str:
    """`witnesses` yields each one's summary and its cells' records. `count` is how many it has."""
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"entry": _clipped, "sentence": lambda text: _clipped(text, _LONGEST_SENTENCE)}
    shown = [_in_brief(*as_stored(*witness)) for witness in islice(witnesses, _MOST_WITNESSES)]
    return pages.get_template("notebook.html").render(
        title=title, witnesses=shown, unshown=count - len(shown), whose=whose
    )
