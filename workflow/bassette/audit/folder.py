"""A table's folder: its transcriptions, and the table.yaml that says what they are."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bassette.documents import read_yaml, validated
from bassette.errors import InputError


@dataclass(frozen=True)
class TableFolder:
    path: Path  # of the YAML
    settings: dict[str, Any]

    @property
    def files(self) -> list[Path]:
        return [self.path.parent / witness["file"] for witness in self.settings["witnesses"]]


def open_folder(path: Path) -> TableFolder:
    folder = TableFolder(path, validated(read_yaml(path), "table", str(path)))
    for file in folder.files:
        if not file.is_file():
            raise InputError(f"{path}: the witness {file} doesn't exist.")
    return folder


def find_tables(folders: Iterable[Path]) -> dict[str, TableFolder]:
    return {
        folder.name: open_folder(folder / "table.yaml")
        for folder in folders
        if (folder / "table.yaml").is_file()
    }
