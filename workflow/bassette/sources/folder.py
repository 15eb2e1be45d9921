"""A table's folder: its witnesses, and the YAML that says what they are.

Files and keys that the command line or a Python caller gives are made into one too.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from bassette.audit.reading.formats.detect import check_for_sheets
from bassette.errors import InputError, quoted
from bassette.scan.options import scan_format
from bassette.scan.storage import READING, companions, is_stored_reading
from bassette.support.documents import MAX_BYTES, read_yaml
from bassette.support.files import read_text
from bassette.support.validation import validated
from bassette.table.settings import ReadingOptions, TableSettings, WitnessEntry

TABLE, CLAIMS, SOURCE = "table.yaml", "claims.yaml", "source.yaml"
DECISIONS = "decisions.yaml"
_FORMAT_VERSION = 1
# A new formula or model has no use for the old one's parameters.
_MODEL_KEYS = ("formula", "model", "parameters", "identified_as")
_MAY_HOLD_DECISIONS = re.compile(r"deci|\.ya?ml", re.IGNORECASE)
_BACKUP = re.compile(r"[~#]$|\.(bak|old|orig|swp)$", re.IGNORECASE)


@dataclass(frozen=True)
class Witness:
    """One transcription of a table, and how it is to be read."""

    file: Path
    name: str
    options: ReadingOptions
    printing: str | None = None
    title: str | None = None
    citation: str | None = None
    date: str | None = None

    @property
    def description(self) -> str:
        """Its title, citation and date, in one line."""
        parts = (part.strip() for part in (self.title, self.citation, self.date) if part)
        return " ".join(part if part.endswith((".", "?", "!")) else f"{part}." for part in parts)


@dataclass(frozen=True)
class TableFolder:
    """What to audit, and how."""

    path: Path  # of the YAML
    settings: TableSettings
    decisions: Path | None = None  # where the editor's are, or would be, kept
    unread_decisions: tuple[Path, ...] = ()  # further files of them, which belong to no table

    @property
    def warnings(self) -> list[str]:
        return [
            f"The decisions in {path.name} are not applied: only {self.decisions.name} is read."
            for path in self.unread_decisions
            if self.decisions
        ]

    @cached_property
    def files(self) -> list[Path]:
        return [self.path.parent / entry.file for entry in self.settings.witnesses]

    @cached_property
    def witnesses(self) -> list[Witness]:
        scans = set(filter(scan_format, self.files))
        witnesses = []
        for entry, file in zip(self.settings.witnesses, self.files, strict=True):
            common = self.settings
            if (
                scans and file not in scans
            ):  # what is said of the whole table is meant for the scans
                common = common.without_scan_keys()
            options = entry.over(common)
            name = entry.name or self._default_name(entry, file, options.table)
            date = self._date_of(entry.printing) or entry.date
            witnesses.append(
                Witness(file, name, options, entry.printing, entry.title, entry.citation, date)
            )
        name, times = Counter(witness.name for witness in witnesses).most_common(1)[0]
        if times > 1:
            raise InputError(f"The witness {quoted(name)} is given twice.")
        return witnesses

    def _date_of(self, printing: str | None) -> str | None:
        """Its readings share it, so one of them may state it for all."""
        readings = (one for one in self.settings.witnesses if printing and one.printing == printing)
        dates = list(dict.fromkeys(one.date for one in readings if one.date))
        if len(dates) > 1:
            raise InputError(
                f"The printing {quoted(printing)} has two dates, {dates[0]} and {dates[1]}."
            )
        return dates[0] if dates else None

    def _default_name(self, entry: WitnessEntry, file: Path, table: int | None) -> str:
        """The file's stem, unless another witness has that too."""
        namesakes = [other for other in self.files if other.stem == file.stem]
        if table is not None and namesakes.count(file) > 1:
            return f"{file.stem} table {table}"
        return file.stem if len(namesakes) == 1 else entry.file

    @property
    def printings(self) -> dict[str, str]:
        """The printing that each witness is a reading of, where the description says."""
        return {one.name: one.printing for one in self.witnesses if one.printing}

    @property
    def dates(self) -> dict[str, str]:
        return {one.name: one.date for one in self.witnesses if one.date}

    @property
    def descriptions(self) -> dict[str, str]:
        return {one.name: one.description for one in self.witnesses if one.description}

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
        return "witnesses" not in read_text(path, MAX_BYTES) or "witnesses" not in read_yaml(path)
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


def decisions_beside(description: Path) -> Path:
    """Where its decisions are, or would be, even if the table can't be opened."""
    return _decisions_of(description, _decision_files(description.parent))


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
    settings = validated(read_yaml(path), TableSettings, str(path))
    files = _decision_files(path.parent)
    decisions = _decisions_of(path, files)
    folder = TableFolder(path, settings, decisions, _unread_decisions(path, files, decisions))
    for file in folder.files:
        if not file.is_file():
            raise InputError(f"{path}: the witness {file} doesn't exist.")
    return folder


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


def _witness_entries(paths: Sequence[Path], tables: Sequence[object], origin: str) -> list[object]:
    """The key `witnesses`, for files and the `tables` chosen: none, one of each, or several of one."""
    files = [path / READING if _is_folder_of_a_scan(path) else path for path in paths]
    if not tables:
        return list(files)
    if len(files) == 1:
        files *= len(tables)
    if len(files) != len(tables):
        raise InputError(
            f"{origin}: {len(tables)} tables are chosen of {len(paths)} files. "
            "Give --table once for all the files, or once for each."
        )
    return [{"file": file, "table": table} for file, table in zip(files, tables, strict=True)]


def requested_table(paths: Sequence[Path], keys: Mapping[str, object], origin: str) -> TableFolder:
    """What to audit, checked as a table.yaml is.

    `paths` are the witnesses, or a folder whose description `keys` then overrule. `keys` are those
    of table.yaml, and None leaves one out. `origin` names them in a complaint.
    """
    given = {key: value for key, value in keys.items() if value is not None}
    tables = []
    if isinstance(chosen := given.get("table"), list | tuple):
        del given["table"]
        tables = list(chosen)
    if len(tables) == 1:
        given["table"] = tables.pop()
    if tables and (not paths or names_a_folder(paths)):
        raise InputError(f"{origin}: several tables can be chosen only of files, not of a folder.")
    if names_a_folder(paths):
        folder = _overruled(open_folder(paths[0]), given, origin)
    elif bool(paths) == ("witnesses" in given):
        raise InputError(f"{origin}: give either the table's files or `witnesses`.")
    else:
        witnesses = _witness_entries(paths, tables, origin)
        described = {"format_version": _FORMAT_VERSION, "witnesses": witnesses} | given
        folder = TableFolder(Path(TABLE), validated(described, TableSettings, origin))
    if "sheet" in given:
        check_for_sheets(folder.files, folder.settings.sheet)
    return folder


def _overruled(folder: TableFolder, given: Mapping[str, object], origin: str) -> TableFolder:
    kept = folder.settings.stated()
    if "formula" in given or "model" in given:
        kept = {key: value for key, value in kept.items() if key not in _MODEL_KEYS}
    return replace(folder, settings=validated({**kept, **given}, TableSettings, origin))
