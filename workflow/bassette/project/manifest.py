"""What went into a results folder and what came out, so that it can be checked later."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from bassette import __version__
from bassette.errors import InputError
from bassette.project.receipts import JobOrigin, digest_if_there, receipt_for, setting_at
from bassette.sources.places import RESULTS, ROOT, USER_DATA
from bassette.support.files import digest, read_text, write_text

FORMAT_VERSION = 1
NAME = "manifest.json"
_UNLISTED = (NAME, "README.md", "logs")
_MAX_BYTES = 50 << 20


def input_name(path: Path) -> str:
    """The same wherever the project is installed or run. A file outside it keeps its path."""
    for root, prefix in ((ROOT / "data", "data"), (USER_DATA, "data"), (ROOT, "pipeline")):
        if path.absolute().is_relative_to(root.absolute()):
            return (prefix / path.absolute().relative_to(root.absolute())).as_posix()
    return path.as_posix()


def _origin_of(result: Path, settings: dict[str, object]) -> tuple[str, JobOrigin]:
    """The result's digest and what made it, if its receipt fits the file and these settings."""
    receipt = receipt_for(str(result))
    if receipt is None or receipt.origin is None or receipt.digest != digest_if_there(result):
        raise InputError(f"{result} is not as its job wrote it: run again to rebuild it.")
    for key, used in receipt.origin.job.settings.items():
        if used != setting_at(settings, key).value:
            raise InputError(f"{result} was made with another {key}: run again to rebuild it.")
    return receipt.digest, receipt.origin


def _agreed(claims: Iterable[tuple[str, str | None]]) -> dict[str, str]:
    """One digest or version for each name. Results that rest on two are no single run's."""
    agreed: dict[str, str | None] = {}
    for name, value in claims:
        if agreed.setdefault(name, value) != value:
            raise InputError(f"{name} changed between two of the jobs that used it: run again.")
    return {name: value for name, value in agreed.items() if value is not None}


def write_manifest(
    results: list[Path],
    rules: list[Path],
    settings: dict[str, object],
    configured: dict[str, object],
    manifest: Path,
) -> None:
    """The last step of a run. It lists these `results` from their receipts.

    `rules` are the Snakefile's parts, and `configured` is what the project's config.yaml said.
    """
    made = {str(result): _origin_of(result, settings) for result in results}
    origins = [origin for _, origin in made.values()]
    read = [item for origin in origins for item in origin.inputs.items()]
    written = [(result, sha256) for result, (sha256, _) in made.items()]
    _agreed([*written, *(item for item in read if item[0] in made)])
    inputs = [(input_name(Path(path)), sha256) for path, sha256 in read if path not in made]
    inputs += [(f"bassette/{n}", sha256) for one in origins for n, sha256 in one.code.items()]
    inputs += [(input_name(path), digest(path)) for path in rules]
    versions = _agreed(item for origin in origins for item in origin.versions.items())
    record = {
        "format_version": FORMAT_VERSION,
        "versions": {"bassette": __version__} | versions,
        "seed": settings["seed"],
        "settings": settings,
        "configured": configured,
        "inputs": _agreed(inputs),
        "outputs": {Path(result).relative_to(RESULTS).as_posix(): d for result, d in written},
    }
    write_text(manifest, json.dumps(record, indent=2, sort_keys=True, ensure_ascii=False) + "\n")


@dataclass
class Verification:
    checked: int
    changed: list[str]
    missing: list[str]
    unlisted: list[str]
    inputs_changed: list[str]  # in the data folder beside the results, or named there
    inputs_added: list[str]  # that a run would read now, and that one did not
    inputs_refused: list[str] = field(default_factory=list)  # why no run could read them now
    settings_changed: list[str] = field(default_factory=list)  # by their keys in config.yaml

    @property
    def out_of_date(self) -> bool:
        return bool(
            self.inputs_changed or self.inputs_added or self.inputs_refused or self.settings_changed
        )

    @property
    def intact(self) -> bool:
        return not (self.changed or self.missing or self.out_of_date)


@dataclass(frozen=True)
class Manifest:
    """What is read back from one. Files have their SHA-256, by name."""

    inputs: dict[str, str]
    outputs: dict[str, str]
    sources: str | list[str]  # the run's setting
    configured: dict[str, object] | None  # what config.yaml said. Version 0.1.0 kept no record.

    def settings_changed(self, configured: dict[str, object]) -> list[str]:
        """The keys in which a config.yaml that says `configured` differs from that of the run."""
        if (then := self.configured) is None:
            return []
        return sorted(key for key in {*then, *configured} if then.get(key) != configured.get(key))


def read_manifest(results: Path) -> Manifest:
    path = results / NAME
    try:
        manifest = json.loads(read_text(path, _MAX_BYTES))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON.") from None
    if not isinstance(manifest, dict) or not all(
        isinstance(manifest.get(k), dict) for k in ("inputs", "outputs")
    ):
        raise InputError(f"{path} is not a manifest: it lists no inputs and outputs.")
    if manifest.get("format_version") != FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {manifest.get('format_version')}, which this release doesn't read."
        )
    settings, configured = manifest.get("settings"), manifest.get("configured")
    return Manifest(
        manifest["inputs"],
        manifest["outputs"],
        settings.get("sources", "all") if isinstance(settings, dict) else "all",
        configured if isinstance(configured, dict) else None,
    )


def verify(results: Path, present_inputs: Iterable[Path] = ()) -> Verification:
    """`present_inputs` are the user's files that a run with the same sources would read now."""
    manifest = read_manifest(results)
    listed = manifest.outputs
    found = (path.relative_to(results) for path in sorted(results.rglob("[!.]*")) if path.is_file())
    present = [path.as_posix() for path in found if path.parts[0] not in _UNLISTED]
    beside = {
        name: results.absolute().parent / name
        for name in manifest.inputs
        if name.startswith(("data/", "/"))
    }
    return Verification(
        checked=len(listed),
        changed=[
            name for name in present if name in listed and digest(results / name) != listed[name]
        ],
        missing=sorted(set(listed) - set(present)),
        unlisted=[name for name in present if name not in listed],
        inputs_changed=[
            name for name, path in beside.items() if _has_changed(name, path, manifest.inputs[name])
        ],
        inputs_added=sorted(
            {
                input_name(path)
                for path in present_inputs
                # Version 0.1.0 listed a file from outside the project by its bare name.
                if not {input_name(path), path.name} & manifest.inputs.keys()
            }
        ),
    )


def _has_changed(name: str, path: Path, recorded: str) -> bool:
    if path.is_file():
        return digest(path) != recorded
    if Path(name).is_absolute():
        return False  # the results may have been made on another machine
    # It may be one of ours, or the results may have been copied away from their data.
    data_folder = path.parents[len(Path(name).parts) - 2]
    return data_folder.is_dir() and not (ROOT / name).is_file()
