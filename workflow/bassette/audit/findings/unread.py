"""Entries that can't be read, where the fault is not the printer's."""

import re
from collections.abc import Sequence

from bassette.table.cells import Cell
from bassette.table.terms import Status

_LEAST_UNREAD = 3
_GLOSSED = re.compile(r"\d ?[^\W\d]{2,12}[.,]? or \d")  # as in 29 Miles or 154000
_IN_WORDS = re.compile(r"\D*$|\W*[^\W\d]{2,}\W* ")  # it has no figure, or opens with a word


def is_in_words(cell: Cell) -> bool:
    return bool(_IN_WORDS.match(cell.printed))


def excuse_unread(column: Sequence[Cell]) -> None:
    """Leaves unchecked those that give a value in two ways, and all if most can't be read."""
    unread = [c for c in column if c.number is None and any(map(str.isdecimal, c.printed))]
    is_unknown = len(unread) >= max(_LEAST_UNREAD, 1 + sum(bool(c.number) for c in column))
    for cell in (cell for cell in unread if cell.status == Status.ILLEGIBLE):
        if is_unknown:
            cell.status, cell.expected = Status.UNCHECKED, None
            cell.note = "its notation isn't known, and --notation can state it"
        elif _GLOSSED.search(cell.printed):
            cell.status, cell.note = Status.UNCHECKED, "it gives its value in two ways"
