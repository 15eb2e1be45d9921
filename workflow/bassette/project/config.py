"""The pipeline's settings: our defaults, under the user's file, under the command line.

workflow/config.yaml has the defaults, and says what each key means.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, make_dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator

from bassette.errors import InputError, quoted
from bassette.sources.places import ROOT
from bassette.support import subjects
from bassette.support.documents import read_yaml
from bassette.support.validation import Between, FormatVersion, Length, Settings, Whole, validated

USER_FILES = (Path("config/config.yaml"), Path("config.yaml"))
_DEFAULTS = ROOT / "workflow" / "config.yaml"
_TEMPLATE_MARK = "__use_yte__"

Item = TypeVar("Item")


def _distinct(items: tuple[Item, ...]) -> tuple[Item, ...]:
    if len(set(items)) < len(items):
        raise InputError(f"must have no entry twice, not {quoted(list(items))}")
    return items


def _a_date(text: str) -> str:
    """A year, a month or a day, or nothing."""
    if not text or re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", text):
        with suppress(ValueError):
            # The calendar refuses a 13th month or a 31st of April.
            date(*map(int, f"{text or 1}-1-1".split("-")[:3]))
            return text
    raise InputError(f"must be a date such as 2026, 2026-05 or 2026-05-31, not {quoted(text)}")


Distinct = Annotated[tuple[Item, ...], Length(1), AfterValidator(_distinct)]
Shards = Annotated[Whole, Between(1, 10_000)]


@dataclass(frozen=True)
class Config(Settings):
    """The general keys. Each subject's `config` adds its sections."""

    format_version: FormatVersion
    sources: str | Distinct[str]
    title: str
    author: str | Distinct[str]
    date: Annotated[str, AfterValidator(_a_date)]
    seed: Annotated[Whole, Between(0, 2**63 - 1)]


@cache
def _whole_config() -> type[Config]:
    sections = [section for part in subjects.parts("config") for section in part.SECTIONS.items()]
    return make_dataclass("WholeConfig", sections, bases=(Config,), frozen=True)


def _read(path: Path) -> object:
    document = read_yaml(path)
    if isinstance(document, dict) and _TEMPLATE_MARK in document:
        from snakemake.common.configfile import load_configfile

        return load_configfile(path)
    return document


def _merged(base: object, changes: object) -> object:
    if not (isinstance(base, Mapping) and isinstance(changes, Mapping)):
        return changes
    return {**base, **{key: _merged(base.get(key), value) for key, value in changes.items()}}


def _changed(config: Config, changes: object, origin: str) -> Config:
    """Each set of changes is checked at once, so that a complaint names the file at fault."""
    return validated(_merged(config.stated(), changes), _whole_config(), origin)


def _defaults() -> Config:
    return validated(_read(_DEFAULTS), _whole_config(), str(_DEFAULTS))


def load_config(command_line: Mapping[str, object], files: Iterable[Path] = ()) -> Config:
    """`command_line` holds the values of --config, and `files` are those of --configfile.

    The files are read here like any other, because Snakemake's YAML takes 010 for eight.
    """
    config = _defaults()
    for path in [*filter(Path.is_file, USER_FILES), *files]:
        config = _changed(config, _read(path), str(path))
    return _changed(config, command_line, "--config")


def _only(keys: Any, values: Any) -> Any:
    """Those of the `values` that stand under these `keys`, at any depth."""
    if not isinstance(keys, Mapping):
        return values
    return {key: _only(inner, values[key]) for key, inner in keys.items()}


def project_settings() -> dict[str, object]:
    """What the user's config.yaml says, without our defaults or the command line, for the manifest."""
    said: object = {}
    for path in filter(Path.is_file, USER_FILES):
        said = _merged(said, _read(path))
    return _only(said, load_config({}).stated())
