"""The pipeline's settings: our defaults, under the user's file, under the command line."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bassette.sources.places import ROOT
from bassette.support.documents import read_yaml, validated

USER_FILES = (Path("config/config.yaml"), Path("config.yaml"))
_TEMPLATE_MARK = "__use_yte__"


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if nested else value
    return merged


def _read(path: Path) -> Any:
    document = read_yaml(path)
    if isinstance(document, dict) and _TEMPLATE_MARK in document:
        from snakemake.common.configfile import load_configfile

        return load_configfile(path)
    return document


def _settings_in(files: Iterable[Path]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for path in files:
        settings = _merged(settings, validated(_read(path), "config", str(path)))
    return settings


def project_settings() -> dict[str, Any]:
    """What the user's config.yaml says, without our defaults or the command line."""
    return _settings_in(filter(Path.is_file, USER_FILES))


def load_config(command_line: dict[str, Any], files: Iterable[Path] = ()) -> dict[str, Any]:
    """`command_line` holds the values of --config, and `files` are those of --configfile.

    The files are read here like any other, because Snakemake's YAML takes 010 for eight.
    """
    defaults = ROOT / "workflow" / "config.yaml"
    settings = _settings_in([defaults, *filter(Path.is_file, USER_FILES), *files])
    return _merged(settings, validated(command_line, "config", "--config"))
