"""Rows that some witnesses have and another lacks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any

from bassette.audit.result import Audit
from bassette.table.cells import Cell
from bassette.table.findings import Finding
from bassette.table.terms import FindingKind

_RUNS_NAMED = 12


@dataclass(frozen=True)
class Gap:
    """A run of rows that one witness lacks."""

    witness: str
    rows: range  # of the grid
    is_inside: bool  # the witness's own range
    is_fault: bool


def find_gaps(keys: list[Any], held: Mapping[str, list[int]]) -> list[Gap]:
    """`keys` are those of the grid's rows, and `held` has each witness's rows in its own order."""
    countable = [isinstance(key, Fraction | int | tuple) for key in keys]
    gaps = []
    for name, rows in held.items():
        own = set(rows)
        kept = sorted(row for row in own if countable[row])
        lacking = {row for row, counts in enumerate(countable) if counts and row not in own}
        if not lacking or not kept:
            continue
        lacking -= _mislabelled(name, held)
        # A witness that gives every fifth row, say, is an abridgement and has lost nothing.
        is_abridged = _is_evenly_spaced(keys, kept)
        for run in _runs(sorted(lacking)):
            is_inside = kept[0] < run[0] < kept[-1]
            gaps.append(Gap(name, run, is_inside, is_inside and not is_abridged))
    return gaps


def _runs(rows: list[int]) -> Iterator[range]:
    for _, group in groupby(enumerate(rows), lambda item: item[1] - item[0]):
        run = [row for _, row in group]
        yield range(run[0], run[-1] + 1)


def _mislabelled(name: str, held: Mapping[str, list[int]]) -> set[int]:
    """Rows that the witness seems to lack, though one of its rows stands just where they should.

    So it is with a slip in a label, which leaves one witness a row that the other lacks, and both
    with the same count of rows between the neighbours that they share.
    """

    def with_neighbours(rows: list[int]) -> Iterator[tuple[int, tuple[Any, Any]]]:
        return zip(rows, zip([None, *rows], [*rows[1:], None], strict=False), strict=True)

    mine = {neighbours for _, neighbours in with_neighbours(held[name])}
    return {
        row
        for other, rows in held.items()
        if other != name
        for row, neighbours in with_neighbours(rows)
        if neighbours in mine
    }


def _is_evenly_spaced(keys: list[Any], kept: list[int]) -> bool:
    """The first step doesn't count, since such tables often run 1, 5, 10."""
    values = [keys[row] for row in kept if not isinstance(keys[row], tuple)]
    steps = {b - a for a, b in pairwise(values[1:])}
    return len(values) > 3 and len(steps) == 1 and kept[2] - kept[1] > 1


def name_rows(runs: list[range], labels: list[str]) -> str:
    """As "rows 3, 7 to 9"."""
    texts = [
        labels[run[0]] if len(run) == 1 else f"{labels[run[0]]} to {labels[run[-1]]}"
        for run in runs[:_RUNS_NAMED]
    ]
    noun = "rows" if len(runs) > 1 or len(runs[0]) > 1 else "row"
    more = f" and {len(runs) - _RUNS_NAMED} more stretches" if len(runs) > _RUNS_NAMED else ""
    return f"{noun} {', '.join(texts)}{more}"


@dataclass(frozen=True)
class OmittedRows(Finding):
    gaps: list[Gap]  # all inside the witness's range, or all beyond it
    row_labels: list[str] = field(repr=False)  # the edition's

    kind = FindingKind.OMITTED_ROWS

    @property
    def fault(self) -> bool:
        return self.gaps[0].is_fault

    @property
    def text(self) -> str:
        rows = name_rows([gap.rows for gap in self.gaps], self.row_labels)
        where = (
            "which another has" if self.gaps[0].is_inside else "beyond its own first or last row"
        )
        return f"This witness omits {rows}, {where}."


def report_gaps(
    audit: Audit, gaps: list[Gap], labels: list[str], first_cells: Mapping[int, Cell]
) -> None:
    """A gap inside the witness's range is a fault. To begin late or to stop early is not.

    `first_cells` has some witness's cell at the start of each row, where a gap can be marked.
    """
    audit.findings[:] = [found for found in audit.findings if not isinstance(found, OmittedRows)]
    own = [gap for gap in gaps if gap.witness == audit.transcription.witness]
    for is_inside in (True, False):
        if alike := [gap for gap in own if gap.is_inside == is_inside]:
            starts = [first_cells[gap.rows[0]] for gap in alike]
            audit.findings.append(OmittedRows(alike, labels, cells=starts))
