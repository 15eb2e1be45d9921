"""The columns of a witness as its file has them, and which are the same in another witness."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from bassette.audit.compare import audit
from bassette.audit.reading.layout.label_columns import columns_named
from bassette.audit.reading.layout.parts import Strip
from bassette.audit.reading.witness import Reading
from bassette.edition.collation.grid import lay_out
from bassette.table.settings import Layout
from bassette.table.transcription import Transcription

_ROWS_COMPARED = 80


class Role(StrEnum):
    LABELS = "labels"
    ENTRIES = "entries"
    IGNORED = "ignored"
    PASSED_OVER = "passed over"  # by the reader, as a column of remarks is


@dataclass(frozen=True)
class Column:
    role: Role
    heading: str
    positions: tuple[int, ...]  # from 1, as `@3` counts. One number's places have several.
    strip: int = 0  # a table goes on in another where its headings change
    index: int | None = None  # among the entries


def _entries(strips: Sequence[Strip], table: Transcription) -> list[Column]:
    """Each with the strip in which it begins."""
    columns = []
    for j, positions in enumerate(table.positions):
        first = next(filter(None, (table.place(i, j) for i in range(len(table.rows)))), None)
        holding = (
            k
            for k, strip in enumerate(strips)
            if any(row.place(positions[0] - 1) == first for row in strip.rows)
        )
        columns.append(Column(Role.ENTRIES, table.columns[j], positions, next(holding, 0), j))
    return columns


def columns_of(reading: Reading, table: Transcription | None) -> list[Column]:
    """From the left. With no `table`, since none could be read, they are still there to be marked."""
    strips, found = reading.found.strips, _entries(reading.found.strips, table) if table else []
    # A list's second label is its column's heading.
    labels = table.label_positions if table else ()
    shown = labels[:1] if reading.options.layout == Layout.LIST else labels
    used = {(one.strip, position) for one in found for position in one.positions}
    for k, strip in enumerate(strips):
        named = columns_named(reading.options.ignore or (), strip).values()
        ignored = {j + 1 for own in named for j in own}
        for position, heading in enumerate(strip.names, 1):
            if (k, position) in used:
                continue
            if position in labels:
                if position in shown and not k:
                    found.append(Column(Role.LABELS, heading, (position,)))
            else:
                role = Role.IGNORED if position in ignored else Role.PASSED_OVER
                found.append(Column(role, heading, (position,), k))
    return sorted(found, key=lambda one: (one.strip, one.positions[0]))


def spans(positions: Iterable[int]) -> list[str]:
    """
    >>> spans([7, 2, 3, 4])
    ['@2-4', '@7']
    """
    runs: list[list[int]] = []
    for position in sorted(set(positions)):
        if runs and runs[-1][-1] == position - 1:
            runs[-1].append(position)
        else:
            runs.append([position])
    return [f"@{run[0]}" if len(run) == 1 else f"@{run[0]}-{run[-1]}" for run in runs]


def _whole(reading: Reading) -> Reading:
    """With the columns that are ignored, so that they can be taken back in every witness."""
    return replace(reading, options=replace(reading.options, ignore=None, headings=None))


def _top(table: Transcription, name: str) -> Transcription:
    rows = slice(_ROWS_COMPARED)
    table = replace(table, rows=table.rows[rows], cells=table.cells[rows], unsure={}, scan=None)
    return replace(
        table, witness=name, label_parts=table.label_parts[rows], source=None, is_settled=True
    )


def are_headed_alike(first: Reading, second: Reading) -> bool:
    own, other = ([strip.names for strip in one.found.strips] for one in (first, second))
    return own == other


def counterparts(chosen: Sequence[Column], own: Reading, other: Reading) -> list[Column | None]:
    """In the `other` witness. Columns meet as they will in the edition, mostly by what they hold."""
    if are_headed_alike(own, other):
        return list(chosen)
    readings = _whole(own), _whole(other)
    audits = [audit(_top(one.table, str(k))) for k, one in enumerate(readings)]
    grid, sides = lay_out(audits), []
    for reading, audited in zip(readings, audits, strict=True):
        places = {}
        for column in columns_of(reading, reading.table):
            if column.index is not None and (cells := audited.columns[column.index]):
                votes = Counter(grid.position(cell)[1] for cell in cells)
                places[column] = votes.most_common(1)[0][0]
        sides.append(places)
    ours = {(one.strip, p): place for one, place in sides[0].items() for p in one.positions}
    theirs = {place: column for column, place in sides[1].items()}
    return [theirs.get(ours.get((one.strip, one.positions[0]), -1)) for one in chosen]
