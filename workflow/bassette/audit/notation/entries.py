"""Turn a transcription's text into cells with numbers, and its labels into arguments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from statistics import mode

from bassette.audit.notation.carried import (
    label_values,
    with_every_part,
    with_groups_alike,
    with_leading_digits,
    with_points,
    without_dittos,
)
from bassette.errors import quoted
from bassette.support.exact import Rational
from bassette.table.cells import Cell
from bassette.table.notation.column import read_plain_column, with_signs_carried
from bassette.table.notation.declared import Notation
from bassette.table.notation.labels import numbers_along, numbers_in
from bassette.table.notation.numbers import read_in, read_quantity
from bassette.table.notation.plain import Number, is_blank
from bassette.table.transcription import Transcription

Candidates = list[list[Fraction]]  # for each label, the numbers that it may stand for


def column_texts(table: Transcription) -> list[dict[int, str]]:
    """For each column, the text of the cells that are there, by row."""
    width = len(table.columns)
    if table.cells and all(type(row) is list and len(row) == width for row in table.cells):
        return [
            {i: text for i, text in enumerate(column) if text is not None}
            for column in zip(*table.cells, strict=True)
        ]
    columns: list[dict[int, str]] = [{} for _ in table.columns]
    for i, j, text in table.listed():
        columns[j][i] = text
    return columns


def reading_order(table: Transcription) -> Iterator[tuple[int, int, str]]:
    """The filled cells, along each row in turn."""
    return (cell for cell in table.listed() if cell[2])


def notation_of(table: Transcription, column: int) -> Notation | None:
    return table.notations[column] if table.notations else None


def _runs_across(columns: Sequence[Mapping[int, str]]) -> bool:
    """Whether leading digits are carried along the rows: then only the first column starts full."""
    tops = [next(filter(None, column.values()), "") for column in columns]
    lengths = [sum(map(str.isdecimal, text)) for text in tops]
    # Where .57 stands under 29.53, the digits come from above, whatever is beside it.
    downwards = tops[0][:1].isdecimal() and any(
        t.startswith((".", "·")) for t in columns[0].values()
    )
    return len(lengths) > 1 and 0 < lengths[1] < lengths[0] and not downwards


def restored_texts(
    table: Transcription,
    columns: Sequence[Mapping[int, str]],
    notations: Mapping[int, Notation | None],
) -> dict[int, dict[int, str]]:
    """The texts of the columns in `notations`, with all that the printer left to be understood."""
    across: dict[tuple[int, int], str] = {}
    if any(n and n.abridged for n in notations.values()) and _runs_across(columns):
        cells = list(reading_order(table))
        full = with_leading_digits([text for *_, text in cells])
        across = {(i, j): text for (i, j, _), text in zip(cells, full, strict=True)}
    restored = {}
    for j, notation in notations.items():
        texts = without_dittos([*columns[j].values()])
        if notation and notation.abridged and across:
            texts = [across.get((i, j), text) for i, text in zip(columns[j], texts, strict=True)]
        elif notation and notation.abridged:
            texts = with_leading_digits(texts)
        elif notation and notation.radices:
            texts = with_every_part(texts, notation)
        elif notation and notation.grouped:
            texts = with_groups_alike(texts)
        elif not notation:
            texts = with_points(texts, table.decimal)
        if notation and notation.sign_carried:
            texts = with_signs_carried(texts)
        restored[j] = dict(zip(columns[j], texts, strict=True))
    return restored


def with_places(notation: Notation, texts: Mapping[int, str]) -> Notation:
    """Where the point is left out, the column's usual length says where it belongs."""
    has_point = notation.point_after is None and not notation.modulo
    if notation.places is not None or notation.radices or has_point:
        return notation
    lengths = [sum(map(str.isdecimal, t.rpartition(".")[2])) for t in texts.values() if t]
    if not any(lengths):
        return notation
    usual = mode(filter(None, lengths))
    return replace(notation, places=max(0, usual - (notation.point_after or 0)))


def read_columns(
    table: Transcription,
) -> tuple[list[dict[int, Number | None]], list[Notation | None]]:
    """For each column, its numbers by row; and the notation in which they were read."""
    notations = [notation_of(table, j) for j in range(len(table.columns))]
    restored = restored_texts(table, column_texts(table), dict(enumerate(notations)))
    numbers = []
    for j, texts in restored.items():
        notation = notations[j] = (given := notations[j]) and with_places(given, texts)
        decimal = table.decimal
        if notation:
            numbers.append({i: read_entry(text, notation, decimal) for i, text in texts.items()})
        else:
            numbers.append(
                dict(zip(texts, read_plain_column([*texts.values()], decimal), strict=True))
            )
    return numbers, notations


def read_entry(text: str, notation: Notation | None, decimal: str) -> Number | None:
    if notation and is_blank(text):
        return None
    return read_in(text, notation, decimal)


def read_listed(table: Transcription) -> Iterator[Cell]:
    """A cell for each entry that is there, row by row. A sparse list costs no more than those."""
    numbers, _ = read_columns(table)
    return (Cell(i, j, text, numbers[j][i]) for i, j, text in table.listed())


def read_cells(table: Transcription) -> list[list[Cell]]:
    """The whole grid, with a cell that isn't attested in each gap."""
    numbers, _ = read_columns(table)
    return [
        [
            Cell(i, j, "", None, attested=False)
            if text is None
            else Cell(i, j, text, numbers[j][i])
            for j, text in enumerate(row)
        ]
        for i, row in enumerate(table.cells)
    ]


def _margins(table: Transcription) -> list[str]:
    return [*table.rows, *table.columns]


def read_labels(
    table: Transcription, stated: Mapping[str, Rational]
) -> tuple[Candidates, Candidates]:
    """Those of the rows, and of the columns. `stated` gives odd labels their numbers."""
    given = {
        label: [read_quantity(value, f"The label {quoted(label)}")]
        for label, value in stated.items()
    }

    # One that is respelt keeps its stated number, unless it now shows another.
    for old, new in zip(_margins(table.as_named), _margins(table), strict=True):
        if old != new and old in given:
            was, now = (numbers_in(text, table.decimal) for text in (old, new))
            if not now or now == was:
                given.setdefault(new, given[old])

    def along(axis: list[str], texts: list[str]) -> Candidates:
        full = without_dittos(texts)
        read = zip(axis, full, numbers_along(full, table.decimal), strict=True)
        return [given.get(printed) or given.get(label) or found for printed, label, found in read]

    rows = along(table.rows, [parts[0] for parts in table.label_parts] or table.rows)
    columns = along(table.columns, table.columns)
    if table.label_notation:
        for i, value in enumerate(label_values(table.rows, table.label_notation, table.decimal)):
            if value is not None and table.rows[i] not in given:
                rows[i] = [value]
    return rows, columns
