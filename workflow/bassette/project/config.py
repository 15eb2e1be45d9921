"""The pipeline's settings: our defaults, under the user's file, under the command line.

workflow/config.yaml has the defaults, and says what each key means.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from annotated_types import Interval, MaxLen, MinLen
from pydantic import AfterValidator

from bassette.errors import InputError, quoted
from bassette.sources.places import ROOT
from bassette.support.documents import read_yaml
from bassette.support.exact import to_share
from bassette.support.validation import FormatVersion, ReadBy, Real, Settings, Whole, validated

USER_FILES = (Path("config/config.yaml"), Path("config.yaml"))
_DEFAULTS = ROOT / "workflow" / "config.yaml"
_TEMPLATE_MARK = "__use_yte__"

Item = TypeVar("Item")


def _distinct(items: tuple[Item, ...]) -> tuple[Item, ...]:
    if len(set(items)) < len(items):
        raise InputError(f"must have no entry twice, not {quoted(list(items))}")
    return items


_Choice = Annotated[tuple[Item, ...], MinLen(1), AfterValidator(_distinct)]
# In lowest terms, so that 0.5 for 1/2 reruns nothing.
_Share = Annotated[str, ReadBy(lambda given: str(to_share(given, "")))]
_Shards = Annotated[Whole, Interval(ge=1, le=10_000)]


@dataclass(frozen=True)
class DealingConfig(Settings):
    face: _Share
    smallest_stock: Annotated[Whole, Interval(ge=3, le=52)]
    precision: Annotated[Real, Interval(ge=0.0001, le=1)]
    min_deals: Annotated[Whole, Interval(ge=10_000, le=10**12)]
    shards: _Shards


@dataclass(frozen=True)
class CountingConfig(Settings):
    face: _Share
    shuffles: Annotated[Whole, Interval(ge=100, le=10**9)]


@dataclass(frozen=True)
class BassetteConfig(Settings):
    faces: Annotated[_Choice[_Share], MaxLen(1000)]
    simulation: DealingConfig
    counting: CountingConfig


@dataclass(frozen=True)
class PharaonConfig(Settings):
    simulation: DealingConfig


@dataclass(frozen=True)
class RoundsConfig(Settings):
    rounds: Annotated[Whole, Interval(ge=100_000, le=10**13)]
    shards: _Shards


@dataclass(frozen=True)
class CeilingConfig(Settings):
    shoes: Annotated[Whole, Interval(ge=100, le=20_000)]


@dataclass(frozen=True)
class BlackjackConfig(Settings):
    search_decks: _Choice[Annotated[Whole, Interval(ge=1, le=8)]]
    simulation: RoundsConfig
    ceiling: CeilingConfig


@dataclass(frozen=True)
class Config(Settings):
    format_version: FormatVersion
    sources: str | _Choice[str]
    title: str
    seed: Annotated[Whole, Interval(ge=0, le=2**63 - 1)]
    bassette: BassetteConfig
    pharaon: PharaonConfig
    blackjack: BlackjackConfig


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
    return validated(_merged(config.stated(), changes), Config, origin)


def _defaults() -> Config:
    return validated(_read(_DEFAULTS), Config, str(_DEFAULTS))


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


def project_settings() -> dict[str, Any]:
    """What the user's config.yaml says, without our defaults or the command line, for the manifest."""
    said: object = {}
    for path in filter(Path.is_file, USER_FILES):
        said = _merged(said, _read(path))
    return _only(said, load_config({}).stated())
