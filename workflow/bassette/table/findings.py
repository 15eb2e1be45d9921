"""What is true of a table, rather than of one cell."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from bassette.table.cells import Cell
from bassette.table.terms import FindingKind

_MOST_MARKED = 1000  # cells for one fault, since an editor must settle each


@dataclass(frozen=True)
class Finding(ABC):
    """Each sort is a record of what was found, beside the code that finds it.

    An edition marks a fault at its `cells`, or at the witness's first cell if it names none.
    """

    cells: Sequence[Cell] = field(default=(), compare=False, repr=False, kw_only=True)

    @property
    @abstractmethod
    def kind(self) -> FindingKind: ...

    @property
    @abstractmethod
    def text(self) -> str:
        """In sentences, for a reader. Nothing is decided by it."""

    @property
    def fault(self) -> bool:
        return False

    @property
    def labels(self) -> Sequence[str]:
        """Of the rows and columns that a fault rests on."""
        return ()


def first_few(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def cells_to_mark(cells: Sequence[Cell]) -> list[Cell]:
    """All those of one fault or, where they are too many, its first and last in each column."""
    if len(cells) > _MOST_MARKED:
        downwards = sorted(cells, key=lambda cell: cell.row_index)
        firsts = {cell.column_index: cell for cell in reversed(downwards)}
        lasts = {cell.column_index: cell for cell in downwards}
        cells = [*firsts.values(), *lasts.values()]
    return list(dict.fromkeys(cells))
