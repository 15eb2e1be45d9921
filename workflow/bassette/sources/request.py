"""A table's description from files and keys, as the command line and Python callers give them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, is_dataclass, replace
from numbers import Number
from pathlib import Path
from typing import Any

from bassette.audit.reading.formats.detect import check_for_sheets
from bassette.errors import InputError
from bassette.scan.storage import READING, is_stored_reading
from bassette.sources.folder import TableFolder, open_folder, table_descriptions
from bassette.sources.witnesses import witness_entries
from bassette.support.documents import read_yaml, validated

_FORMAT_VERSION = 1
# A new formula or model has no use for the old one's parameters.
_MODEL_KEYS = ("formula", "model", "parameters")


def _as_typed(value: Any) -> Any:
    """A Python value as it would be read from YAML, where every scalar is text."""
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, Mapping):
        return {str(key): _as_typed(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_typed(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return str(value) if isinstance(value, Number) else value


def _is_folder_of_a_scan(path: Path) -> bool:
    """As `bassette scan` leaves it, with no description."""
    return is_stored_reading(path / READING) and not table_descriptions(path)


def names_a_folder(paths: Sequence[Path]) -> bool:
    """Whether the paths are one table's folder or its YAML, rather than witnesses."""
    if len(paths) != 1:
        return False
    if paths[0].is_dir():
        return not _is_folder_of_a_scan(paths[0])
    # A transcription that only has the ending reads as one run of text.
    return paths[0].suffix in (".yaml", ".yml") and not isinstance(read_yaml(paths[0]), str)


def requested_table(paths: Sequence[Path], keys: Mapping[str, Any], origin: str) -> TableFolder:
    """What to audit, checked as a table.yaml is.

    `paths` are the witnesses, or a folder whose description `keys` then overrule. `keys` are those
    of table.yaml, and None leaves one out. `origin` names them in a complaint.
    """
    given = {key: _as_typed(value) for key, value in keys.items() if value is not None}
    tables = given.pop("table") if isinstance(given.get("table"), list) else []
    if len(tables) == 1:
        given["table"] = tables.pop()
    if tables and (not paths or names_a_folder(paths)):
        raise InputError(f"{origin}: several tables can be chosen only of files, not of a folder.")
    if names_a_folder(paths):
        folder = open_folder(paths[0])
        settings = folder.settings
        if "formula" in given or "model" in given:
            settings = {key: value for key, value in settings.items() if key not in _MODEL_KEYS}
    elif bool(paths) == ("witnesses" in given):
        raise InputError(f"{origin}: give either the table's files or `witnesses`.")
    else:
        folder = TableFolder(Path("table.yaml"), {})
        files = [path / READING if _is_folder_of_a_scan(path) else path for path in paths]
        witnesses = witness_entries(files, tables, origin)
        settings = {"format_version": _FORMAT_VERSION, "witnesses": witnesses}
    folder = replace(folder, settings=validated(settings | given, "table", origin))
    check_for_sheets(folder.files, given.get("sheet"))
    return folder
