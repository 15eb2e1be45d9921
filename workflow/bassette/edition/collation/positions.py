"""Where a witness's labels and its audit put each of its cells, before it meets the others."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bassette.audit.findings.choices import in_latin
from bassette.audit.reading.line_kinds import label_value, wording
from bassette.audit.result import Audit
from bassette.table.cells import Cell
from bassette.table.notation.plain import is_blank
from bassette.table.terms import SOUND, Status

KeyPair = tuple[int, int]  # a row and a column, as `KeyNumbers` numbers them


class KeyNumbers:
    """Numbers the keys of rows or of columns, since fractions are slow to look up."""

    def __init__(self) -> None:
        self.keys: list[Any] = []
        self._numbers: dict[Hashable, int] = {}

    def number(self, key: Hashable) -> int:
        number = self._numbers.setdefault(key, len(self.keys))
        if number == len(self.keys):
            self.keys.append(key)
        return number


@dataclass(slots=True, eq=False)
class AlignedCell:
    """A witness's cell, with the place that collation gives it."""

    cell: Cell
    token: Hashable  # its content, in a form that is quick to compare
    labelled: KeyPair  # where its labels put it
    audited: KeyPair  # where it was judged
    place: KeyPair  # where it meets the other witnesses
    factor: Fraction | None = None  # that brings it to their unit


def content(cell: Cell) -> Hashable:
    """Spelling is no variant: .9524 and 0,9524 are one reading."""
    if cell.choice:
        return in_latin(cell.printed)
    if cell.number and not cell.number.glyph:
        return cell.number.value
    return None if is_blank(cell.printed) else cell.printed


def token_of(reading: Hashable) -> Hashable:
    return reading.as_integer_ratio() if type(reading) is Fraction else reading


def row_keys(audit: Audit) -> Callable[[Cell], Hashable]:
    """Rows are matched by what they were recomputed as, so renumbered ones still meet."""
    table, likeliest = audit.transcription, _likeliest_arguments(audit)

    def key(cell: Cell) -> Hashable:
        i = cell.row_index
        if cell.choice:
            return in_latin(f"{table.sections[i]} {table.rows[i]}")
        if table.label_parts and table.rows[i] == ", ".join(table.label_parts[i]):
            return tuple(label_value(text) or wording(text) for text in table.label_parts[i])
        if cell.row_argument is None:
            return wording(table.rows[i]) or table.rows[i]
        return likeliest[i] if cell.status == Status.UNCHECKED else cell.row_argument

    return key


def _likeliest_arguments(audit: Audit) -> dict[int, Any]:
    """For unchecked cells: what the row's sound cells fit, or else what the labels about it imply."""
    labelled: dict[int, Any] = {}
    sound: dict[int, Any] = {}
    for cell in audit.cells:
        labelled[cell.row_index] = cell.row_argument
        if cell.number and cell.status in SOUND:
            sound.setdefault(cell.row_index, cell.row_argument)
    likeliest = labelled | sound
    for i in labelled.keys() - sound.keys():
        about: list[Any] = [labelled.get(i + offset) for offset in (-2, -1, 1, 2)]
        if None not in about:
            step = about[1] - about[0]
            if step and about[2] - about[1] == 2 * step and about[3] - about[2] == step:
                likeliest[i] = about[1] + step
    return likeliest


def aligned_cells(audit: Audit, rows: KeyNumbers, columns: KeyNumbers) -> list[AlignedCell]:
    """Row by row."""
    row_key, headings = row_keys(audit), audit.transcription.columns
    known: dict[tuple[int, int], int] = {}
    namesakes: dict[Hashable, list[int]] = {}

    def column(cell: Cell, argument: Fraction | None) -> int:
        j = cell.column_index
        if (j, id(argument)) not in known:
            key = headings[j] if argument is None else argument
            key = in_latin(str(key)) if cell.choice else key
            # Two columns may name one number, as "Value at 4" and "Difference at 4" do.
            alike = namesakes.setdefault(key, [])
            if j not in alike:
                alike.append(j)
            known[j, id(argument)] = columns.number((key, alike.index(j)))
        return known[j, id(argument)]

    cells = []
    for cell in audit.cells:
        own_row, own_column = audit.labelled.get(cell) or (cell.row_argument, cell.column_argument)
        place = labelled = rows.number(row_key(cell)), column(cell, own_column)
        if audit.labelled and type(rows.keys[place[0]]) is Fraction:
            labelled = place[0] if own_row is None else rows.number(own_row), place[1]
        cells.append(AlignedCell(cell, token_of(content(cell)), labelled, place, place))
    for aligned in cells if audit.labelled else ():
        held = aligned.cell.column_argument
        if aligned.cell in audit.labelled and held != audit.labelled[aligned.cell][1]:
            aligned.place = aligned.audited = aligned.place[0], columns.number((held, 0))
    return cells


def grouped(
    cells: Iterable[AlignedCell], key: Callable[[AlignedCell], int]
) -> dict[int, list[AlignedCell]]:
    groups: dict[int, list[AlignedCell]] = {}
    for aligned in cells:
        groups.setdefault(key(aligned), []).append(aligned)
    return groups


def commonest(items: Iterable[Any]) -> tuple[Any, int]:
    """The item and its count, or None and 0."""
    return next(iter(Counter(items).most_common(1)), (None, 0))


def merged_order(orders: Iterable[Iterable[Any]]) -> list[Any]:
    """What a later order adds goes after the item that it follows there."""
    merged: list[Any] = []
    for order in orders:
        known = set(merged)
        following: dict[Any, list[Any]] = {}
        last = None
        for key in dict.fromkeys(order):
            if key in known:
                last = key
            else:
                following.setdefault(last, []).append(key)
        merged = following.get(None, []) + [
            one for key in merged for one in (key, *following.get(key, []))
        ]
    return merged
