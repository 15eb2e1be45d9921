"""A table's folder: its transcriptions, and the YAML that says what they are."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bassette.errors import InputError
from bassette.scan.storage import companions
from bassette.support.documents import read_yaml, validated

TABLE, CLAIMS, SOURCE = "table.yaml", "claims.yaml", "source.yaml"
DECISIONS = "decisions.yaml"
_MAY_HOLD_DECISIONS = re.compile(r"deci|\.ya?ml", re.IGNORECASE)
_BACKUP = re.compile(r"[~#]$|\.(bak|old|orig|swp)$", re.IGNORECASE)


@dataclass(frozen=True)
class TableFolder:
    """What to audit, and how. The command line makes one too, with the same keys as the YAML."""

    path: Path  # of the YAML
    settings: dict[str, Any]
    decisions: Path | None = None  # where the editor's are, or would be, kept
    unread_decisions: tuple[Path, ...] = ()  # further files of them, which belong to no table

    @property
    def warnings(self) -> list[str]:
        return [
            f"The decisions in {path.name} are not applied: only {self.decisions.name} is read."
            for path in self.unread_decisions
            if self.decisions
        ]

    @property
    def files(self) -> list[Path]:
        return [self.path.parent / witness["file"] for witness in self.settings["witnesses"]]

    @property
    def scan_files(self) -> list[Path]:
        """The records and pictures beside those witnesses that are stored readings."""
        return [path for file in dict.fromkeys(self.files) for path in companions(file)]


def describes_a_source(folder: Path) -> bool:
    """A table's one description may have any name, even this, and then it lists witnesses."""
    return (folder / SOURCE).is_file() and "witnesses" not in read_yaml(folder / SOURCE)


def statement_files(folder: Path) -> list[Path]:
    return [p for p in sorted(folder.glob("[!.]*.y*ml")) if p.stem.endswith(Path(CLAIMS).stem)]


def _holds_decisions(path: Path) -> bool:
    """By its name, or by what it says under any other."""
    if f".{_usual_spelling(path)}".endswith(f".{DECISIONS}"):
        return "witnesses" not in read_yaml(path)
    try:
        document = read_yaml(path)
    except InputError:
        return False
    return isinstance(document, dict) and "decisions" in document and "witnesses" not in document


def _usual_spelling(path: Path) -> str:
    return re.sub(r"\.yml$", ".yaml", path.name.lower())


def _decision_files(folder: Path) -> list[Path]:
    """All that an editor may have meant to be read."""
    named = (path for path in sorted(folder.glob("[!.]*")) if _MAY_HOLD_DECISIONS.search(path.name))
    files = (path for path in named if path.is_file() and not _BACKUP.search(path.name))
    return [path for path in files if _holds_decisions(path)]


def table_descriptions(folder: Path) -> list[Path]:
    """Every YAML file in the folder that is nothing else."""
    statements = statement_files(folder)
    found = [p for p in sorted(folder.glob("[!.]*.y*ml")) if p not in statements]
    found = [path for path in found if not _holds_decisions(path)]
    return [path for path in found if path.name != SOURCE or not describes_a_source(folder)]


def _decisions_of(description: Path, files: list[Path]) -> Path:
    """The one of these `files` that is this table's, or else where it would be.

    A folder's further tables each have a file of their own.
    """
    own = description.with_name(f"{description.stem}.{DECISIONS}")
    common = description.with_name(DECISIONS)
    if description.name == TABLE:
        names = [common, own]
    elif description != common and len(table_descriptions(description.parent)) == 1:
        names = [own, common]
    else:
        names = [own]
    for name in names:
        alike = [path for path in files if _usual_spelling(path) == _usual_spelling(name)]
        if alike:
            return name if name in alike else alike[0]
    return common if common in names else own


def _unread_decisions(description: Path, files: list[Path], own: Path) -> tuple[Path, ...]:
    """Those of the `files` that belong to no table. With none of its own, the table is refused."""
    unread = [path for path in files if path != own]
    if unread:
        taken = {_decisions_of(one, files) for one in table_descriptions(description.parent)}
        unread = [path for path in unread if path not in taken]
    if unread and own not in files:
        raise InputError(
            f"{unread[0]} holds decisions, but isn't read under that name: "
            f"rename it to {own.name}, or move it out of the folder."
        )
    return tuple(unread)


def open_folder(path: Path) -> TableFolder:
    """`path` is the folder or its YAML, which is table.yaml unless there is just one other."""
    if path.is_dir():
        found = [path / TABLE] if (path / TABLE).is_file() else table_descriptions(path)
        if len(found) != 1:
            raise InputError(f"{path} needs a table.yaml that says how to audit it.")
        path = found[0]
    settings = validated(read_yaml(path), "table", str(path))
    files = _decision_files(path.parent)
    decisions = _decisions_of(path, files)
    folder = TableFolder(path, settings, decisions, _unread_decisions(path, files, decisions))
    for file in folder.files:
        if not file.is_file():
            raise InputError(f"{path}: the witness {file} doesn't exist.")
    return folder


def find_tables(folders: Iterable[Path]) -> dict[str, TableFolder]:
    """A folder that holds only statements has no table."""
    return {
        folder.name: open_folder(folder)
        for folder in folders
        if table_descriptions(folder) or not statement_files(folder)
    }
