"""A source is a folder that describes itself: its citation, its tables and its statements."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from bassette.claims.record import Record
from bassette.claims.registry import Statements, read_statements
from bassette.errors import InputError, quoted
from bassette.identify import OWN_CATALOGUE
from bassette.report.bibliography import Citation
from bassette.report.studies import Study, every_study
from bassette.sources import places
from bassette.sources.folder import (
    CLAIMS,
    SOURCE,
    TABLE,
    TableFolder,
    describes_a_source,
    open_folder,
    statement_files,
    table_descriptions,
)
from bassette.sources.table_model import related_files
from bassette.sources.tables import check_description
from bassette.support.documents import read_yaml
from bassette.support.validation import (
    ONE_OR_MORE,
    Between,
    FormatVersion,
    ReadBy,
    Settings,
    Whole,
    text_as,
    validated,
)

ALL, OWN = "all", "own"
# Sources that give no order follow those that do.
_LAST = 10**9


def _a_study(suits: Callable[[Study], bool]) -> ReadBy:
    """For a key that takes the name of one of the subjects' studies."""

    def read(given: object) -> object:
        names = [name for name, study in every_study().items() if suits(study)]
        if given not in names:
            raise InputError(f"must be {' or '.join(names)}, not {quoted(given)}")
        return given

    return ReadBy(read)


_SourceStudy = Annotated[str, _a_study(lambda study: not study.models)]
_TableStudy = Annotated[str, _a_study(lambda study: bool(study.models))]
_ShowsTables = Annotated[str, _a_study(lambda study: study.shows_tables)]
_ShowsStatements = Annotated[str, _a_study(lambda study: study.shows_statements)]


@dataclass(frozen=True)
class WitnessNote(Settings):
    """What source.yaml says of one of a table's witnesses."""

    name: str
    kind: str | None = None
    compared_with_print: bool | None = None


@dataclass(frozen=True)
class ListedTable(Settings):
    """An entry under `tables` in source.yaml."""

    file: str
    name: str | None = None
    introduction: str | None = None
    witnesses: tuple[WitnessNote, ...] | None = None
    printed_cells: Annotated[Whole, Between(1)] | None = None
    study: _TableStudy | None = None
    shown_with: _ShowsTables | None = None


@dataclass(frozen=True)
class ListedStatements(Settings):
    """An entry under `statements` in source.yaml."""

    file: str
    group: str | None = None
    introduction: str | None = None
    notation: str | None = None
    caveat: str | None = None
    model_labelled: bool | None = None
    shown_with: _ShowsStatements | None = None


@dataclass(frozen=True)
class SourceSettings(Settings):
    """The keys of source.yaml."""

    format_version: FormatVersion
    title: str | None = None
    author: str | None = None
    introduction: str | None = None
    subject: str | None = None
    order: Whole | None = None
    citation: Annotated[Citation, text_as("text")] | None = None
    provenance: str | None = None
    second_hand: bool | None = None
    cites: tuple[Annotated[Citation, text_as("text")], ...] | None = None
    studies: Annotated[tuple[_SourceStudy, ...], ONE_OR_MORE] = ()
    tables: Annotated[tuple[Annotated[ListedTable, text_as("file")], ...], ONE_OR_MORE] = ()
    statements: Annotated[
        tuple[Annotated[ListedStatements, text_as("file")], ...], ONE_OR_MORE
    ] = ()


@dataclass(frozen=True)
class SourceTable:
    key: str  # its results are results/audit/<key>.parquet
    folder: TableFolder
    about: ListedTable

    @property
    def files(self) -> list[Path]:
        """All that its audit reads."""
        decisions = [path for path in [self.folder.decisions] if path and path.exists()]
        own = [self.folder.path, *self.folder.files, *self.folder.scan_files]
        if self.folder.settings.asks_for_a_formula:
            own += filter(Path.is_file, [OWN_CATALOGUE])
        return [*own, *related_files(self.folder), *decisions]


@dataclass(frozen=True)
class SourceStatements:
    group: str  # their verdicts are in results/claims/<group>.parquet
    statements: Statements
    about: ListedStatements


@dataclass(frozen=True)
class Source:
    name: str  # of its folder
    description: Path | None  # its source.yaml, if it has one
    about: SourceSettings  # what that says
    tables: list[SourceTable]
    statements: list[SourceStatements]
    unlisted: list[Path]  # further descriptions of tables, which nothing asks to audit

    def statements_with(self, check: str) -> list[Record]:
        """Those of its statements that have this check."""
        every = (record for file in self.statements for record in file.statements.records)
        return [record for record in every if record.text("check") == check]

    @property
    def descriptions(self) -> list[Path]:
        own = [self.description] if self.description else []
        tables = [table.folder.path for table in self.tables]
        return [*own, *tables, *(file.statements.path for file in self.statements)]

    @property
    def files(self) -> list[Path]:
        """All that a run reads of it."""
        return [*self.descriptions, *(file for table in self.tables for file in table.files)]


def _check_result_name(name: str, origin: Path) -> None:
    if not name or re.search(r"[/\n]|^[-.]", name) or places.NOT_FOR_SNAKEMAKE.search(name):
        raise InputError(
            f"{origin}: {quoted(name)} can't name a result, since it is empty, "
            "holds a brace, a slash or a <word>, or starts with a dot or a dash."
        )


class _Reader:
    """Looks in a folder, and then in the bundled one that it stands in for, if there is one."""

    def __init__(self, folders: list[Path]) -> None:
        self.folders, self.name = folders, folders[0].name
        self.description = next((f / SOURCE for f in folders if describes_a_source(f)), None)
        self.about = SourceSettings(format_version=1)
        if self.description:
            self.about = validated(
                read_yaml(self.description), SourceSettings, str(self.description)
            )

    def _find(self, file: str) -> Path | None:
        return next((f / file for f in self.folders if (f / file).is_file()), None)

    def _check_present(self, files: Iterable[str], key: str, usual_name: str) -> None:
        """A file of the usual name may be taken away without more ado."""
        for file in files:
            if file != usual_name and not self._find(file):
                raise InputError(f"{self.description}: {quoted(file)}, under {key}, doesn't exist.")

    def tables(self) -> list[SourceTable]:
        entries = {entry.file: entry for entry in self.about.tables}
        self._check_present(entries, "tables", TABLE)
        found = {file: path for file in (TABLE, *entries) if (path := self._find(file))}
        first = self.folders[0]
        if table_descriptions(first) and not any(p.parent == first for p in found.values()):
            found = {TABLE: open_folder(first).path}
        tables = []
        for file, path in found.items():
            key = self.name if len(found) == 1 or file == TABLE else f"{self.name}.{path.stem}"
            tables.append(SourceTable(key, open_folder(path), entries.get(file, ListedTable(file))))
            check_description(tables[-1].folder)
        return tables

    def statements(self) -> list[SourceStatements]:
        entries = {entry.file: entry for entry in self.about.statements}
        self._check_present(entries, "statements", CLAIMS)
        usual = sorted(path.name for folder in self.folders for path in statement_files(folder))
        found = []
        for file in dict.fromkeys([*entries, *usual]):
            if path := self._find(file):
                entry = entries.get(file, ListedStatements(file))
                group = self.name if entry.group is None else entry.group
                _check_result_name(group, self.description or path)
                found.append(SourceStatements(group, read_statements(path), entry))
        return found


def open_source(folder: Path, bundled: Path | None = None) -> Source:
    """Every description in it is checked. `bundled` supplies the files that `folder` lacks."""
    _check_result_name(folder.name, folder)
    reader = _Reader([folder, bundled] if bundled else [folder])
    tables = reader.tables()
    used = {table.folder.path for table in tables}
    unlisted = [path for path in table_descriptions(folder) if path not in used]
    source = Source(
        folder.name, reader.description, reader.about, tables, reader.statements(), unlisted
    )
    for path in source.files:
        if found := places.NOT_FOR_SNAKEMAKE.search(str(path)):
            raise InputError(f"Snakemake can't handle the {found[0]} in {path}: rename it.")
    if not source.descriptions:
        raise InputError(
            f"{folder} needs a {TABLE} that says how to audit it, or a {CLAIMS} "
            "(if it is no source, start its name with an underscore)."
        )
    return source


def _chosen(choice: str | list[str]) -> list[Path]:
    everything = {folder.name: folder for folder in places.data_folders()}
    if choice == ALL:
        return list(everything.values())
    if choice == OWN:
        return places.own_folders()
    names = [choice] if isinstance(choice, str) else choice
    for name in names:
        if name not in everything:
            raise InputError(
                f"The setting sources names {quoted(name)}, which is no folder under data/ "
                f"(give {ALL}, {OWN}, or a list from {', '.join(everything)})."
            )
    return [everything[name] for name in names]


def _order(source: Source) -> tuple[int, str]:
    return _LAST if source.about.order is None else source.about.order, source.name


def find_sources(choice: str | list[str] = ALL) -> list[Source]:
    """`choice` is the config's `sources`: all, own, or names of folders."""
    bundled = {} if choice == OWN else places.folders_in(places.BUNDLED_DATA)
    sources = [open_source(folder, bundled.get(folder.name)) for folder in _chosen(choice)]
    if not sources:
        raise InputError(
            f"There is no source to run in {places.USER_DATA.absolute()}: "
            "add one with `bassette init`, or change the setting sources."
        )
    return sorted(sources, key=_order)
