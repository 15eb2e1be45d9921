"""A table's witnesses, each with its name and the options for reading it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from bassette.errors import InputError, quoted
from bassette.scan.options import scan_format
from bassette.sources.folder import TableFolder
from bassette.table.settings import ReadingOptions, ScanKeys, reading_options

SCAN_KEYS = [key.name for key in fields(ScanKeys)]


def witness_entries(
    paths: Sequence[Path], tables: Sequence[Any], origin: str
) -> list[dict[str, Any]]:
    """The key `witnesses`, for files and the `tables` chosen: none, one of each, or several of one."""
    if not tables:
        return [{"file": str(file)} for file in paths]
    files = list(paths) * len(tables) if len(paths) == 1 else paths
    if len(files) != len(tables):
        raise InputError(
            f"{origin}: {len(tables)} tables are chosen of {len(paths)} files. "
            "Give --table once for all the files, or once for each."
        )
    return [{"file": str(file), "table": n} for file, n in zip(files, tables, strict=True)]


def witnesses_of(folder: TableFolder) -> list[tuple[Path, str, ReadingOptions]]:
    """Each one's file, name, and options for reading it."""
    stems, witnesses = Counter(file.stem for file in folder.files), []
    scans = set(filter(scan_format, folder.files))
    for witness, file in zip(folder.settings["witnesses"], folder.files, strict=True):
        settings = folder.settings | witness
        if scans and file not in scans:  # what is said of the whole table is meant for the scans
            settings = {k: v for k, v in settings.items() if k in witness or k not in SCAN_KEYS}
        name = file.stem if stems[file.stem] == 1 else witness["file"]
        if folder.files.count(file) > 1 and "table" in settings:
            name = f"{file.stem} table {settings['table']}"
        name = witness.get("name") or name
        keys = {key.name: settings.get(key.name) for key in fields(ReadingOptions)}
        witnesses.append((file, name, reading_options(str(folder.path), **keys)))
    name, times = Counter(name for _, name, _ in witnesses).most_common(1)[0]
    if times > 1:
        raise InputError(f"The witness {quoted(name)} is given twice.")
    return witnesses


def printings_of(folder: TableFolder) -> dict[str, str]:
    """The printing that each witness is a reading of, where the description says."""
    entries = zip(witnesses_of(folder), folder.settings["witnesses"], strict=True)
    return {name: entry["printing"] for (_, name, _), entry in entries if entry.get("printing")}
