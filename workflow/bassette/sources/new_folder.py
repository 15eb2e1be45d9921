"""Make a table's folder under data/ from an audit of its files.

Its table.yaml is for the user to edit: it has what they gave, and what the reader inferred.
"""

import math
import os
import re
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent
from typing import Any, NamedTuple

import yaml

from bassette.audit.reading.witness import Reading, read_witness
from bassette.errors import InputError, quoted
from bassette.scan.options import ScanOptions, scan_format, scan_options
from bassette.scan.scanner import scan_once
from bassette.scan.storage import copy_reading, write_reading
from bassette.sources.folder import TABLE, TableFolder, Witness, open_folder
from bassette.sources.places import USER_DATA
from bassette.sources.tables import check_description
from bassette.support.files import locked
from bassette.table.settings import ReadingOptions, usages
from bassette.table.transcription import Transcription

# File systems allow 255, and the pipeline adds to a name for its results and their records.
_LONGEST_NAME_BYTES = 100
_LONGEST_WITNESS_NAME = 40  # a longer title is kept as a title alone
# Where the option's help would mislead in a file.
_HINTS = {
    "table": "which of the file's tables, as `bassette tables` numbers them",
    "header_line": "the line that heads the columns; delete this if it may move",
    "columns": "the columns that hold one number between them",
}
# Trying one of these needn't open the file again.
_KEYS_OF_THE_SPLIT_FILE = ("table", "decimal", "header_line", "header_lines", "panels")
_IDENTIFIED = "found from the numbers; delete this if you change it, or know it to be the author's"

# A witness's file, and for a scan how it is read: its reading is kept in place of a copy.
_Original = tuple[Path, ScanOptions | None]


class _Dumper(yaml.SafeDumper):
    """Keeps each text on one line, so that a comment can stand before or after it."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = None if text.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def yaml_entry(key: str, value: object, comment: str = "") -> str:
    options: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": math.inf}
    if comment and isinstance(value, list):
        options["default_flow_style"] = None  # on one line, which a # can switch off
    text = yaml.dump({key: value}, Dumper=_Dumper, **options).rstrip("\n")
    return f"{text}  # {comment}" if comment else text


def _hint(key: str) -> str:
    sentence = _HINTS.get(key) or usages(ReadingOptions)[key].help
    return sentence[0].lower() + sentence[1:].removesuffix(".")


class _Inferred(NamedTuple):
    key: str
    value: object
    fixed: bool  # whether stating it gives the same reading as inferring it

    def line(self) -> str:
        if self.fixed:
            return yaml_entry(self.key, self.value, f"inferred: {_hint(self.key)}")
        return "# " + yaml_entry(
            self.key, self.value, "inferred; stating it would change the audit"
        )


def _inferred(witness: Witness, table: Transcription) -> list[_Inferred]:
    """Each key is tried, since one may say less than the reader found, as of a heading in two lines."""
    judged = table.source if isinstance(table.source, Reading) else None
    stated, found = judged.options if judged else witness.options, []
    for key, value in table.reading.stated().items():
        if getattr(witness.options, key) is not None:
            continue
        trial = replace(stated, **{key: getattr(table.reading, key)})
        try:
            if judged and key in _KEYS_OF_THE_SPLIT_FILE:
                again = replace(judged, options=trial).table
            else:
                again = read_witness(witness.file, table.witness, trial)
            # A notation that only the formula shows is found anew in each audit.
            same = again == (replace(judged).table if judged else table)
        except InputError:
            same = False
        if same:
            stated = trial
        found.append(_Inferred(key, value, same))
    return found


def _title(folder: TableFolder, tables: Sequence[Transcription]) -> str:
    if folder.settings.title is not None:
        return yaml_entry("title", folder.settings.title)
    witnesses = folder.witnesses
    of_witnesses = {text for one in witnesses for text in (one.title, one.name)}
    for table in tables:
        if table.caption and table.caption not in of_witnesses:
            return yaml_entry("title", table.caption, "inferred from the first line")
    return yaml_entry("title", witnesses[0].file.stem, "inferred from the file's name")


def telling_titles(titles: Sequence[str]) -> list[dict[str, str]]:
    """The keys that tables of one file take, as witnesses, from the titles that tell them apart."""
    keys: list[dict[str, str]] = [{} for _ in titles]
    for own, title in zip(keys, titles, strict=True):
        if title and len(titles) > 1 and titles.count(title) == 1:
            own["title"] = title
            if len(title) <= _LONGEST_WITNESS_NAME:
                own["name"] = title
    return keys


def with_titles(folder: TableFolder, readings: Sequence[Reading]) -> TableFolder:
    """For a new folder alone: a stored one keeps its witnesses' names, since decisions use them."""
    entries = list(folder.settings.witnesses)
    titles = [""] * len(entries)
    for k, reading in enumerate(readings):
        with suppress(InputError):  # the audit will say why, or find another reading
            titles[k] = reading.found.title
    for file in dict.fromkeys(folder.files):
        own = [k for k, other in enumerate(folder.files) if other == file]
        for k, keys in zip(own, telling_titles([titles[k] for k in own]), strict=True):
            # Where two files have the same titles, those name no witness.
            name = keys.get("name") if titles.count(titles[k]) == 1 else None
            entries[k] = replace(entries[k], name=name, title=keys.get("title"))
    return replace(folder, settings=replace(folder.settings, witnesses=tuple(entries)))


def description_text(
    folder: TableFolder, tables: Sequence[Transcription], file_names: list[str]
) -> str:
    """YAML that reads the same `tables` from copies of the witnesses, which are called `file_names`.

    The copy of a scan is its reading, which has no use for a region or the like.
    """
    settings, witnesses = folder.settings, folder.witnesses
    if len(tables) < len(file_names):  # the files are the parts of one blackjack chart
        tables = [replace(tables[0], witness=witness.name) for witness in witnesses]
    inferred = [_inferred(one, table) for one, table in zip(witnesses, tables, strict=True)]
    shared = [item for item in inferred[0] if all(item in others for others in inferred)]
    lines = [
        "# How to audit this table. Edit it freely. An inferred key that you delete is inferred anew.",
        yaml_entry("format_version", settings.format_version),
        _title(folder, tables),
    ]
    keys = settings.without_scan_keys().stated()
    for key, hint in (("citation", "the book and page"), ("provenance", "who transcribed it")):
        lines.append(yaml_entry(key, keys.pop(key)) if key in keys else f'# {key}: ""  # {hint}')
    written_apart = ("format_version", "title", "witnesses", "identified_as")
    lines += [yaml_entry(key, value) for key, value in keys.items() if key not in written_apart]
    if settings.identified_as:
        lines.append(yaml_entry("identified_as", settings.identified_as, _IDENTIFIED))
    if settings.formula is None and settings.model is None:
        lines.append("# formula: (1 + col/100)**row  # without one, only differences are checked")
    lines += [item.line() for item in shared]
    lines.append("witnesses:")
    stems = Counter(Path(name).stem for name in file_names)
    for name, table, entry, items in zip(
        file_names, tables, settings.witnesses, inferred, strict=True
    ):
        own = entry.without_scan_keys().stated()
        del own["file"]
        if table.witness != Path(name).stem or stems[table.witness] > 1:
            own["name"] = table.witness
        entries = [yaml_entry(key, value) for key, value in own.items()]
        entries += [item.line() for item in items if item not in shared]
        lines += [f"  - {yaml_entry('file', name)}", *(indent(line, "    ") for line in entries)]
    return "\n".join(lines) + "\n"


def usable_name(name: str) -> str:
    """The nearest name that Snakemake can handle and that the pipeline won't skip."""
    name = "".join(c if c.isprintable() else "_" for c in re.sub(r"[{}<>/\\]", "_", name))
    name = name.lstrip("._- ").encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
    return name.rstrip() or "table"


def place_for(name: str | None, suggestion: str) -> Path:
    """The folder to make. A `name` that the user chose is never altered; the `suggestion` may be."""
    if name is not None and name != usable_name(name):
        raise InputError(
            f"--name {quoted(name)} won't do for a folder, which needs a short name with no brace, "
            f"< or slash and no dot, dash or underscore in front: try {quoted(usable_name(name))}."
        )
    place = USER_DATA / usable_name(name or suggestion)
    _check_free(place)
    return place


def _check_free(place: Path) -> None:
    if os.path.lexists(place.parent) and not place.parent.is_dir():
        raise InputError(f"{place.parent} is not a folder, so {place} can't be made.")
    if os.path.lexists(place):
        raise InputError(f"{place} already exists and is left as it is: choose another --name.")


def copy_name(file: Path, taken: Iterable[str], ending: str | None = None) -> str:
    """Distinct even where case is ignored, and never one that would be taken for a description."""
    stem, ending = usable_name(file.stem), ending or file.suffix
    if not re.fullmatch(r"\.\w{1,10}", ending):
        stem, ending = usable_name(file.name), ""
    if fnmatch((stem + ending).lower(), "*.y*ml"):
        ending += ".txt"
    name, copies, others = stem + ending, 1, {other.casefold() for other in taken}
    while name.casefold() in others:
        copies += 1
        name = f"{stem}_{copies}{ending}"
    return name


def _copy_names(originals: list[_Original]) -> list[str]:
    names: dict[_Original, str] = {}
    # Witnesses that are tables of one file share its copy.
    for file, scan in dict.fromkeys(originals):
        names[file, scan] = copy_name(file, names.values(), ".tsv" if scan else None)
    return [names[original] for original in originals]


def write_folder(place: Path, folder: TableFolder, tables: Sequence[Transcription]) -> Path:
    """Make `place` whole or not at all, from the `tables` as audited. Returns its description."""
    files = folder.files
    for file in files:
        if not file.is_file():
            raise InputError(f"{file} is a stream that can't be read twice: save it as a file.")
    originals = [
        (one.file, scan_options(one.options) if scan_format(one.file) else None)
        for one in folder.witnesses
    ]
    names = _copy_names(originals)
    text = description_text(folder, tables, names)
    place.parent.mkdir(exist_ok=True)
    # The pipeline skips a folder whose name begins with a dot, should a killed run leave this one.
    with TemporaryDirectory(prefix=".init-", dir=place.parent) as temporary:
        draft = Path(temporary, place.name)
        draft.mkdir()
        for (file, scan), name in zip(originals, names, strict=True):
            if scan:
                write_reading(scan_once(file, scan), draft / name, force=True)
            else:
                shutil.copyfile(file, draft / name)
                copy_reading(file, draft / name)
        (draft / TABLE).write_text(text, "utf-8", newline="\n")
        check_description(open_folder(draft))
        with locked(place.parent, "bassette-init"):
            _check_free(place)
            draft.rename(place)
    return place / TABLE
