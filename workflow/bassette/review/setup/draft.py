"""A description that is being made or mended. The page holds it, and sends it with each request.

It has the keys of table.yaml, but each witness has its own name and all its own keys for reading.
"""

import re
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from bassette.audit.reading.witness import Reading
from bassette.audit.result import Audit
from bassette.errors import InputError
from bassette.review.setup.uploads import Uploads
from bassette.sources.folder import TABLE, TableFolder
from bassette.sources.table_model import related_files
from bassette.sources.tables import AuditedTable, audit_table
from bassette.support.documents import read_yaml
from bassette.support.files import digest
from bassette.support.validation import validated
from bassette.table.settings import ReadingOptions, ScanKeys, TableSettings, usages
from bassette.table.transcription import Transcription

Keys = dict[str, Any]

# What is said of scans holds only for some witnesses, and a declaration serves new ones too.
_STAYING = ("notations", "legend", *(key.name for key in fields(ScanKeys)))
READING_KEYS = [key.name for key in fields(ReadingOptions) if key.name not in _STAYING]
_OF_NO_EFFECT = ("title", "citation", "provenance", "date", "printing", "name")  # on an audit
_ANSWERS_KEPT = 12


def stored_settings(description: Path) -> TableSettings:
    return validated(read_yaml(description), TableSettings, str(description))


def spread(description: Path) -> Keys:
    """The stored description, in the form that the page holds."""
    folder = TableFolder(description, stored_settings(description))
    keys = folder.settings.stated()
    shared = {key: keys.pop(key) for key in READING_KEYS if key in keys}
    pairs = zip(keys["witnesses"], folder.witnesses, strict=True)
    return keys | {"witnesses": [shared | entry | {"name": one.name} for entry, one in pairs]}


@dataclass(frozen=True)
class _Question:
    """A table of one witness, which is known again by its keys and the content of its files."""

    folder: TableFolder = field(compare=False)
    keys: str
    digests: tuple[str, ...]


@lru_cache(_ANSWERS_KEPT)
def _reading(question: _Question) -> Reading:
    (one,) = question.folder.witnesses
    return Reading.of(one.file, one.name, one.options)


def _reading_of(folder: TableFolder) -> Reading:
    (one,) = folder.witnesses
    return _reading(_Question(folder, repr(one), (digest(one.file),)))


@lru_cache(_ANSWERS_KEPT)
def _audit(question: _Question) -> Audit:
    return audit_table(question.folder, readings=[_reading_of(question.folder)]).audits[0]


@dataclass
class Draft:
    keys: Keys
    uploads: Uploads
    description: Path | None = None  # the stored one, if a table is being mended

    def __post_init__(self) -> None:
        witnesses = self.keys.get("witnesses") if isinstance(self.keys, dict) else None
        if not isinstance(witnesses, list) or not all(isinstance(w, dict) for w in witnesses):
            raise InputError("The request has no description of a table.")
        if not witnesses:
            raise InputError("Choose at least one table as a witness.")

    @property
    def witnesses(self) -> list[Keys]:
        return list(self.keys["witnesses"])

    def path_of(self, file: object) -> Path:
        """Only an upload, or a file that the stored description names: never a path of the page's."""
        if self.description:
            for entry in stored_settings(self.description).witnesses:
                if entry.file == file and (path := self.description.parent / entry.file).is_file():
                    return path
        return self.uploads.path_of(file)

    def _folder(self, keys: Keys) -> TableFolder:
        settings = validated(keys, TableSettings, "The set-up")
        entries = (
            replace(w, file=str(self.path_of(w.file).absolute())) for w in settings.witnesses
        )
        path = self.description or self.uploads.folder / TABLE
        return TableFolder(path, replace(settings, witnesses=tuple(entries)))

    def folder(self) -> TableFolder:
        return self._folder(self.keys)

    def alone(self, index: int) -> TableFolder:
        """With one witness, so that another's trouble, or a date half typed, doesn't hide it."""
        common, own = (
            {key: value for key, value in keys.items() if key not in _OF_NO_EFFECT}
            for keys in (self.keys, self.witnesses[index])
        )
        return self._folder(common | {"witnesses": [own]})

    def reading(self, index: int) -> Reading:
        """As the witness's keys have it, whatever the formula."""
        return _reading_of(self.alone(index))

    def audit(self, index: int) -> Audit:
        folder = self.alone(index)
        files = (*folder.files, *related_files(folder))
        return _audit(_Question(folder, repr(folder.settings), tuple(map(digest, files))))

    def transcription(self, index: int, name: str) -> Transcription:
        """As its audit settled it."""
        table = self.audit(index).transcription
        source = replace(table.source, name=name) if isinstance(table.source, Reading) else None
        return replace(table, witness=name, source=source)

    def audited(self, decisions: Path | None = None) -> AuditedTable:
        """All the witnesses together."""
        folder = replace(self.folder(), decisions=decisions)
        readings = [replace(self.reading(k), name=w.name) for k, w in enumerate(folder.witnesses)]
        return audit_table(folder, readings=readings)

    def reworded(self, message: str) -> str:
        return reworded(message, self.uploads, self.description)


def reworded(message: str, uploads: Uploads, description: Path | None) -> str:
    """The editor knows a file by its name, and an option by its field on the page."""
    for folder in (uploads.folder, *([description.parent] if description else ())):
        message = message.replace(f"{folder.absolute()}/", "").replace(f"{folder}/", "")
    for key in usages(ReadingOptions):
        option, label = key.replace("_", "-"), key.replace("_", " ").capitalize()
        message = re.sub(rf"--{option}(?![\w-])", f"“{label}”", message)
    return message
