"""Read a results folder."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bassette.support.store import read_about, read_records, stream_records

if TYPE_CHECKING:
    import pandas as pd

MOST_CELLS = 5000  # of a table that a page prints whole
_LONGEST_SHOWN = 40
_SOUND = ("exact", "rounded", "blank")

# A row of a result, or what it says of itself, as it is read from its file for a template.
Stored = dict[str, Any]


class Results:
    """Tables are named as their files are, without the ending: `bassette/loss`."""

    def __init__(self, root: Path, studies: Mapping[str, str | None] | None = None) -> None:
        """`studies` has the key of the table that each is about, if any."""
        self.root, self._studies = root, studies or {}

    def studied_cells(self, study: str) -> "pd.DataFrame":
        """The first witness of the table that a study is about."""
        cells = self.frame(f"audit/{self._studies[study]}")
        return cells[cells.witness == cells.witness[0]]

    def path(self, name: str) -> Path:
        return self.root / f"{name}.parquet"

    def has(self, name: str) -> bool:
        return self.path(name).is_file()

    def rows(self, name: str) -> list[Stored]:
        return read_records(self.path(name))

    def about(self, name: str) -> Stored:
        return read_about(self.path(name))

    def shown_cells(self, name: str) -> list[Stored]:
        """An audit's rows, less the exact values too long to show, which could fill the memory.

        A doubtful cell in the part of its table that the report prints has an `anchor`.
        """
        witnesses = {one["witness"]: one for one in self.about(name)["witnesses"]}
        numbers = {witness: number for number, witness in enumerate(witnesses, start=1)}
        table = re.sub(r"\W", lambda odd: f"-{ord(odd[0]):x}", name.rpartition("/")[2], flags=re.A)
        cells = []
        for cell in stream_records(self.path(name)):
            cell["exact"] = cell["exact"] and cell["exact"][:_LONGEST_SHOWN]
            witness, row = cell["witness"], cell["row_index"]
            rows_printed = max(1, MOST_CELLS // len(witnesses[witness]["columns"]))
            if cell["status"] not in _SOUND and row < rows_printed:
                cell["anchor"] = f"cell-{table}-{numbers[witness]}-{row}-{cell['column_index']}"
            cells.append(cell)
        return cells

    def frame(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows(name))
