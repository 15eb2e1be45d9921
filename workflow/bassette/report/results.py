"""Read a results folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bassette.support.store import read_about, read_records

if TYPE_CHECKING:
    import pandas as pd

MOST_CELLS = 5000  # of a table that a page prints whole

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

    def frame(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows(name))
