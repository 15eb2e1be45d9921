"""Make one transcription of a table's strips."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bassette.audit.reading.layout import label_columns as labelling
from bassette.audit.reading.layout.damage import misplaced_cells
from bassette.audit.reading.layout.grouping import FoundTable
from bassette.audit.reading.layout.headings import column_names
from bassette.audit.reading.layout.parts import Strip, StripRow
from bassette.audit.reading.line_kinds import is_number, name_lines, wording
from bassette.audit.reading.lines import MAX_CELLS, check_size
from bassette.errors import InputError, quoted
from bassette.table.headings import quoted_heading
from bassette.table.notation.labels import numbers_in
from bassette.table.notation.plain import is_blank
from bassette.table.places import Place, letters
from bassette.table.sightings import Sighting
from bassette.table.transcription import (
    BETWEEN_HEADINGS,
    BETWEEN_LABELS,
    IN_ITS_HEADING,
    IN_ITS_LABEL,
    SparseRow,
    Transcription,
)

_DOUBTS_NAMED = 12
_DENSE_SHARE = 0.25  # of a grid's cells, from which plain lists take no more room


@dataclass
class _Places:
    """Leads from a cell to its row in a strip, and so to the file."""

    # For each strip: its rows by their index in the table, and its fields by their column.
    strips: list[tuple[dict[int, StripRow], dict[int, int]]] = field(default_factory=list)

    def __call__(self, row_index: int, column_index: int) -> Place | None:
        for rows, fields in self.strips:
            if row_index in rows and column_index in fields:
                return rows[row_index].place(fields[column_index])
        return None


def assemble(
    path: Path,
    found: FoundTable,
    witness: str,
    label_columns: Sequence[str] = (),
    ignore: Sequence[str] = (),
) -> Transcription:
    """`label_columns` and `ignore` are those keys of table.yaml."""
    table = Transcription(witness, "", [], [], [], caption=found.title)
    table.notes = _notes_on_lines(found)
    places = _Places()
    if scan := found.block.scan:
        table.scan = replace(scan, labels={}, headings={}, whole_headings={}, corners={})
    try:
        ignored = _ignored(found.strips, ignore)
        for strip, unwanted in zip(found.strips, ignored, strict=True):
            if label_columns:
                labels = labelling.given_label_columns(label_columns, strip)
            else:
                labels = labelling.infer_label_columns(strip)
                labels = [j for j in labels if j not in unwanted] or [
                    min(set(range(len(strip.heads) + 1)) - unwanted, default=0) % len(strip.heads)
                ]
            entries = _entry_fields(strip, set(labels), unwanted, table)
            if not places.strips:
                _name_labels(table, strip, labels, inferred=not label_columns)
            if entries:
                _add_strip(table, places, strip, labels, entries)
                _sight_labels(table, strip, labels, entries)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not table.columns or not table.rows:
        raise InputError(f"{path}: no numbers were found under the heading.")
    check_size(path, len(table.rows) * len(table.columns), MAX_CELLS)
    for row in table.cells:
        if len(row) < len(table.columns):
            row += [None] * (len(table.columns) - len(row))
    table.place = places
    if len(found.strips) == 1:
        table.panel_width = min((row.start for row in found.strips[0].rows if row.start), default=0)
    _name_doubts(table)
    heading = found.parts[0].heading
    if len(heading) > 1:
        table.reading = replace(table.reading, header_lines=len(heading))
    if heading:
        table.reading = replace(table.reading, header_line=heading[-1].number)
    elif not any(found.strips[0].heads):
        table.notes.append(
            "No heading was found, so the columns are lettered; --header-line names one."
        )
    return table


def from_list(path: Path, table: Transcription) -> Transcription:
    """Rearrange three columns (row, column, entry) into a grid, with gaps where nothing is listed."""
    count = len(table.columns) + max(len(table.label_headings), 1)
    if count != 3:
        raise InputError(
            f"{path}: a list needs three columns (row, column, entry), not {count} "
            "(--ignore leaves one out)."
        )
    pairs: list[Any] = table.label_parts or [
        (row, cells[0] or "") for row, cells in zip(table.rows, table.cells, strict=True)
    ]
    rows: dict[str, int] = {}
    columns: dict[str, int] = {}
    sources: dict[tuple[int, int], int] = {}
    for index, (row, column) in enumerate(pairs):
        cell = rows.setdefault(row, len(rows)), columns.setdefault(column, len(columns))
        if cell in sources:
            raise InputError(f"{path}: row {quoted(row)}, column {quoted(column)} is listed twice.")
        sources[cell] = index
    texts: list[dict[int, str]] = [{} for _ in rows]
    for (i, j), index in sources.items():
        texts[i][j] = table.cells[index][-1] or ""
    cells: list[Any] = [SparseRow(len(columns), listed) for listed in texts]
    if len(sources) >= _DENSE_SHARE * len(rows) * len(columns):
        cells = [list(row) for row in cells]
    last = len(table.columns) - 1

    def place(i: int, j: int) -> Place | None:
        return table.place(sources[i, j], last) if (i, j) in sources else None

    return replace(
        table,
        corner=table.label_headings[0] if table.label_headings else table.corner,
        columns=list(columns),
        positions=table.positions[-1:] * len(columns),
        rows=list(rows),
        cells=cells,
        place=place,
        tiers=[(column,) for column in columns],
        label_headings=[],
        label_parts=[],
        unsure={
            cell: table.unsure[index, last]
            for cell, index in sources.items()
            if (index, last) in table.unsure
        },
    )


def with_distinct_headings(table: Transcription) -> Transcription:
    """Letter the columns that share a heading in words, so that a user can name each."""
    columns, repeats, seen = list(table.columns), Counter(table.columns), Counter[str]()
    for j, name in enumerate(table.columns):
        if repeats[name] > 1 and (not name or wording(name)):
            columns[j] = f"{name} ({letters(seen[name]).lower()})".strip()
            seen[name] += 1
    return replace(table, columns=columns)


def _sight_labels(
    table: Transcription, strip: Strip, labels: list[int], entries: list[int]
) -> None:
    """A misread label makes sound entries disagree, so each entry must lead to its labels."""
    if table.scan is None:
        return
    seen = table.scan.sightings
    for row in strip.rows:
        own = [seen[place] for place in map(row.place, labels) if place in seen]
        heading = row.part.heading or strip.rows[0].part.heading
        above: dict[int, list[Sighting]] = {}
        for j in (*labels, *entries):
            places = (row.part.place(line.number, row.start + j) for line in heading)
            above[j] = [seen[place] for place in places if place in seen and seen[place].text]
        corner = [one for j in labels for one in above[j]]
        for j in entries:
            table.scan.labels[row.place(j)] = [label for label in own if label.text]
            table.scan.headings[row.place(j)] = [s for s in above[j] if numbers_in(s.text)]
            table.scan.whole_headings[row.place(j)] = above[j]
            table.scan.corners[row.place(j)] = corner


def _notes_on_lines(found: FoundTable) -> list[str]:
    notes = [note for part in found.parts for note in (*part.block.notes, *part.notes)]
    if passed_over := [number for part in found.parts for number in part.passed_over]:
        notes.insert(0, f"Not part of the table: {name_lines(passed_over)}.")
    return [*dict.fromkeys(notes)]


def _ignored(strips: Sequence[Strip], ignore: Sequence[str]) -> list[set[int]]:
    named = [labelling.columns_named(ignore, strip) for strip in strips]
    for name in ignore:
        if not any(positions[name] for positions in named):
            raise labelling.no_such_column(name, strips[0])
    return [{j for found in positions.values() for j in found} for positions in named]


def _entry_fields(
    strip: Strip, labels: set[int], unwanted: set[int], table: Transcription
) -> list[int]:
    kept, names, notes = [], strip.names, table.notes
    for j, name in enumerate(names):
        if j in labels or j in unwanted:
            continue
        if labelling.restates_labels(strip, j, labels):
            notes.append(
                f"The column {quoted_heading(name, names)} gives the labels again, and is passed over."
            )
        elif numbers_in(name) or any(
            is_number(row.fields[j]) or row.why_unsure(j) for row in strip.rows
        ):
            kept.append(j)
        elif name or not all(is_blank(row.fields[j]) for row in strip.rows):
            table.remarks.append(name)
            notes.append(
                f"The column {quoted_heading(name, names)} holds no numbers, and is taken as remarks."
            )
    if unwanted := unwanted - labels:
        listed = ", ".join(quoted_heading(names[j] or f"@{j + 1}", names) for j in sorted(unwanted))
        notes.append(f"Ignored, as asked: {listed}.")
    _check_heading(strip, kept)
    return kept


def _check_heading(strip: Strip, kept: list[int]) -> None:
    """Cells under mere words, and none under a number, mean that the heading was split wrongly."""
    names, part = strip.names, strip.rows[0].part
    is_marked = any(line.marked_as_heading for line in part.heading)
    if is_marked or any(len(line.fields) >= len(names) for line in part.rows):
        return
    unused = [j for j in kept if not any(row.fields[j] for row in strip.rows)]
    if unused and not all(numbers_in(names[j]) for j in kept):
        raise InputError(
            f"the heading has more fields than any row, and nothing stands under "
            f"{quoted(names[unused[0]])} (put two spaces between headings, or give --delimiter)."
        )


def _on_the_right(strip: Strip, labels: list[int]) -> int | None:
    last = len(strip.heads) - 1
    return last if len(labels) > 1 and labels[-1] == last != labels[-2] + 1 else None


def _name_labels(table: Transcription, strip: Strip, labels: list[int], inferred: bool) -> None:
    names = strip.names
    on_the_left = [j for j in labels if j != _on_the_right(strip, labels)]
    table.corner = BETWEEN_HEADINGS.join(dict.fromkeys(names[j] for j in on_the_left if names[j]))
    table.label_positions = tuple(j + 1 for j in labels)
    if len(labels) > 1:
        table.label_headings = [names[j] for j in labels]
    if labels == [0] or not inferred:
        return
    table.reading = replace(table.reading, label_columns=tuple(f"@{j + 1}" for j in labels))
    listed = " and ".join(quoted(names[j] or f"@{j + 1}") for j in labels)
    noun = "columns" if len(labels) > 1 else "column"
    table.notes.append(f"The row labels are taken from the {noun} {listed}.")


def _columns_for(table: Transcription, strip: Strip, entries: list[int]) -> list[int]:
    """Each entry's column in the table, which gains those that it lacks."""
    heads = [strip.heads[j] for j in entries]
    names = column_names(heads)
    if not any(strip.heads):
        names = [letters(k) for k in range(len(entries))]
    known = {name: j for j, name in enumerate(table.columns)}
    targets = []
    for j, head, name in zip(entries, heads, names, strict=True):
        targets.append(known.pop(name, len(table.columns)))
        if targets[-1] == len(table.columns):
            table.columns.append(name)
            table.tiers.append(head or (name,))
            table.positions.append((j + 1,))
    return targets


def _add_strip(
    table: Transcription, places: _Places, strip: Strip, labels: list[int], entries: list[int]
) -> None:
    targets, right = _columns_for(table, strip, entries), _on_the_right(strip, labels)
    parts = labelling.label_parts(strip, labels) if len(labels) > 1 else []
    if parts:
        texts = [
            BETWEEN_LABELS.join(filter(None, part if right is None else part[:-1]))
            for part in parts
        ]
    else:
        texts = [row.fields[labels[0]] for row in strip.rows]
    labelling.doubt_repeated_rows(strip.rows, texts)
    labelling.doubt_workings(strip.rows, texts)
    if not texts[-1] and all(texts[:-1]) and labelling.is_unlabelled_total(strip.rows, entries):
        texts[-1] = "Total"
    if table.label_headings:
        count = len(table.label_headings)
        parts = [(*part, *[""] * count)[:count] for part in parts or [(text,) for text in texts]]
    if table.rows:
        indices = _merge_rows(table, strip, texts, parts, dict(zip(targets, entries, strict=True)))
    else:
        indices = list(range(len(texts)))
        table.rows = texts
        table.label_parts = parts
        table.cells = [[row.fields[j] for j in entries] for row in strip.rows]
    places.strips.append(
        (dict(zip(indices, strip.rows, strict=True)), dict(zip(targets, entries, strict=True)))
    )
    column_of = dict(zip(entries, targets, strict=True))
    for i, j, reason in misplaced_cells(strip.rows, entries, right):
        table.unsure[indices[i], column_of[j]] = reason
    for index, row in zip(indices, strip.rows, strict=True):
        if row.doubt:
            table.unsure |= {(index, column): row.doubt for column in targets}
        if row.left_over:
            table.left_over |= {row.place(j): row.left_over for j in entries}
        if row.part.block.unsure:
            for j, column in column_of.items():
                if reason := _why_unsure(strip, row, labels, j):
                    table.unsure[index, column] = reason


def _why_unsure(strip: Strip, row: StripRow, labels: list[int], j: int) -> str:
    """An entry can't be checked if it, its label or its heading can't be read faithfully."""
    if reason := row.why_unsure(j):
        return reason
    if reason := next(filter(None, map(row.why_unsure, labels)), ""):
        return IN_ITS_LABEL + reason
    part = row.part if row.part.heading else strip.rows[0].part
    for line in part.heading:
        if (reason := part.why_unsure(line.number, row.start + j)) and numbers_in(strip.names[j]):
            return IN_ITS_HEADING + reason
    return ""


def _merge_rows(
    table: Transcription,
    strip: Strip,
    texts: list[str],
    parts: list[tuple[str, ...]],
    field_of: dict[int, int],
) -> list[int]:
    """Further columns go beside the row of the same label. Returns each row's index in the table."""
    if len(table.rows) * len(table.columns) > MAX_CELLS:
        raise InputError(f"the table is over the limit of {MAX_CELLS:,} cells: audit it in parts.")
    earlier: dict[str, list[int]] = {}
    for i in reversed(range(len(table.rows))):
        if all(text is None for j, text in enumerate(table.cells[i]) if j in field_of):
            earlier.setdefault(table.rows[i], []).append(i)
    indices = []
    for k, (row, text) in enumerate(zip(strip.rows, texts, strict=True)):
        indices.append(earlier[text].pop() if earlier.get(text) else len(table.rows))
        if indices[-1] == len(table.rows):
            table.rows.append(text)
            table.cells.append([])
            if table.label_headings:
                table.label_parts.append(parts[k])
        cells = table.cells[indices[-1]]
        cells += [None] * (len(table.columns) - len(cells))
        for column, j in field_of.items():
            cells[column] = row.fields[j]
    return indices


def _name_doubts(table: Transcription) -> None:
    rows_by_reason: dict[str, dict[str, None]] = {}
    for (i, _), reason in table.unsure.items():
        rows_by_reason.setdefault(reason, {})[quoted(table.rows[i])] = None
    for reason, rows in list(rows_by_reason.items())[:_DOUBTS_NAMED]:
        noun = "rows" if len(rows) > 1 else "row"
        table.notes.append(f"Left unchecked in {noun} {', '.join(rows)}: {reason}.")
    if len(rows_by_reason) > _DOUBTS_NAMED:
        more = len(rows_by_reason) - _DOUBTS_NAMED
        table.notes.append(f"Cells on {more} more lines are left unchecked for like reasons.")
