"""Read a results folder."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from bassette.store import read_about, read_records

if TYPE_CHECKING:
    import pandas as pd


class Results:
    """Tables are named as their files are, without the ending: `bassette/loss`."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def path(self, name: str) -> Path:
        return self.root / f"{name}.parquet"

    def rows(self, name: str) -> list[dict[str, Any]]:
        return read_records(self.path(name))

    def about(self, name: str) -> dict[str, Any]:
        return read_about(self.path(name))

    def frame(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows(name))
