"""What each result was made from, by content, so that neither a date nor a damaged file can mislead.

A job leaves a receipt for each of its results. Receipts alone decide what is run again, which
files a run may replace, and what the manifest says.
"""

import hashlib
import json
import platform
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from bassette.support.files import digest, write_text
from bassette.support.imports import PACKAGE


@dataclass(frozen=True)
class Setting:
    """A value from the config, with its dotted key, as in `bassette.simulation`."""

    key: str
    value: object


def setting_at(settings: dict[str, object], key: str) -> Setting:
    value: Any = settings
    for part in key.split("."):
        value = value[part]
    return Setting(key, value)


@dataclass(frozen=True)
class Job:
    """All that a rule says about its results. Two equal jobs are the same work."""

    step: str  # MODULE.FUNCTION
    inputs: dict[str, list[str]]  # the files under each of the rule's names
    outputs: dict[str, list[str]]
    arguments: dict[str, object]  # the wildcards, and whatever else the step is given
    settings: dict[str, object]  # those of the arguments that come from the config, by dotted key

    @property
    def input_files(self) -> list[str]:
        return [file for files in self.inputs.values() for file in files]

    @property
    def results(self) -> list[str]:
        return [file for files in self.outputs.values() for file in files]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Job":
        return cls(**json.loads(text))


FORMAT_VERSION = 2
FOLDER = Path(".snakemake", "receipts")
PYTHON = "python"


@dataclass(frozen=True)
class JobOrigin:
    """What one job used. Files have their SHA-256, or None if one was looked for in vain."""

    job: Job
    inputs: dict[str, str | None]
    code: dict[str, str | None]  # by its path in the package, which may be installed anywhere
    versions: dict[str, str | None]  # of Python and of libraries


@dataclass(frozen=True)
class Receipt:
    result: str
    digest: str
    log: str
    # Without one, a receipt shows only that we wrote the file.
    origin: JobOrigin | None = None


def digest_if_there(path: str | Path) -> str | None:
    try:
        return digest(Path(path))
    except OSError:
        return None


def installed_version(library: str) -> str | None:
    if library == PYTHON:
        return platform.python_version()
    with suppress(PackageNotFoundError):
        return version(library)
    return None


def _place(result: str) -> Path:
    # Named by a hash, since a result's path may be longer than a file's name can be.
    return FOLDER / hashlib.sha256(result.encode(errors="surrogateescape")).hexdigest()


def _read(place: Path) -> Receipt | None:
    """One that is damaged, or of a later format, vouches for nothing."""
    try:
        stored = json.loads(place.read_bytes())
        if stored["format_version"] not in (1, FORMAT_VERSION):
            return None
        # Version 1 has no origin: it knew neither settings nor versions.
        origin = stored.get("origin")
        if origin:
            origin = JobOrigin(**origin | {"job": Job(**origin["job"])})
        return Receipt(stored["result"], stored["digest"], stored["log"], origin)
    except (OSError, ValueError, TypeError, KeyError):
        return None


def receipt_for(result: str) -> Receipt | None:
    return _read(_place(result))


def every_receipt() -> Iterator[Receipt]:
    return filter(None, map(_read, sorted(FOLDER.glob("[!.]*"))))


def issue(receipt: Receipt) -> None:
    stored = asdict(receipt) | {"format_version": FORMAT_VERSION}
    write_text(_place(receipt.result), json.dumps(stored))


def withdraw(receipt: Receipt) -> None:
    _place(receipt.result).unlink(missing_ok=True)


class Present:
    """The files and libraries as they are now. Each is looked at once."""

    def __init__(self) -> None:
        self._digest = cache(digest_if_there)
        self._version = cache(installed_version)

    def is_done(self, job: Job) -> bool:
        """Whether running `job` now would give the results that are there."""
        return all(self.is_current(result, job) for result in job.results)

    def is_current(self, result: str, job: Job | None = None) -> bool:
        """As a result of this `job`, or else of the one that made it."""
        receipt = receipt_for(result)
        if receipt is None or receipt.origin is None:
            return False
        origin = receipt.origin
        return (
            job in (None, origin.job)
            and receipt.digest == self._digest(result)
            and not self.changed_inputs(origin)
            and all(self._digest(PACKAGE / name) == then for name, then in origin.code.items())
            and all(self._version(name) == then for name, then in origin.versions.items())
        )

    def changed_inputs(self, origin: JobOrigin) -> list[str]:
        return [path for path, then in origin.inputs.items() if self._digest(path) != then]
