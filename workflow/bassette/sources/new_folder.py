"""Make a table's folder under data/ from an audit of its files."""

import os
import re
import shutil
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

from bassette.errors import InputError, quoted
from bassette.scan.options import ScanOptions, scan_format, scan_options
from bassette.scan.scanner import scan_once
from bassette.scan.storage import copy_reading, write_reading
from bassette.sources.folder import open_folder
from bassette.sources.new_description import description_text
from bassette.sources.tables import AuditedTable, check_description
from bassette.sources.witnesses import witnesses_of
from bassette.support.files import locked

_DATA = Path("data")
_DESCRIPTION = "table.yaml"
# File systems allow 255, and the pipeline adds to a name for its results and their records.
_LONGEST_NAME_BYTES = 100

# A witness's file, and for a scan how it is read: its reading is kept in place of a copy.
_Original = tuple[Path, ScanOptions | None]


def _usable(name: str) -> str:
    """The nearest name that Snakemake can handle and that the pipeline won't skip."""
    name = "".join(c if c.isprintable() else "_" for c in re.sub(r"[{}<>/\\]", "_", name))
    name = name.lstrip("._- ").encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
    return name.rstrip() or "table"


def place_for(name: str | None, suggestion: str) -> Path:
    """The folder to make. A `name` that the user chose is never altered; the `suggestion` may be."""
    if name is not None and name != _usable(name):
        raise InputError(
            f"--name {quoted(name)} won't do for a folder, which needs a short name with no brace, "
            f"< or slash and no dot, dash or underscore in front: try {quoted(_usable(name))}."
        )
    place = _DATA / _usable(name or suggestion)
    _check_free(place)
    return place


def _check_free(place: Path) -> None:
    if os.path.lexists(place.parent) and not place.parent.is_dir():
        raise InputError(f"{place.parent} is not a folder, so {place} can't be made.")
    if os.path.lexists(place):
        raise InputError(f"{place} already exists and is left as it is: choose another --name.")


def _copy_names(originals: list[_Original]) -> list[str]:
    """Distinct even where case is ignored, and none that would be taken for a description."""
    names: dict[_Original, str] = {}
    for original in dict.fromkeys(
        originals
    ):  # witnesses that are tables of one file share its copy
        file, scan = original
        stem, ending = _usable(file.stem), ".tsv" if scan else file.suffix
        if not re.fullmatch(r"\.\w{1,10}", ending):
            stem, ending = _usable(file.name), ""
        if fnmatch((stem + ending).lower(), "*.y*ml"):
            ending += ".txt"
        name, copies = stem + ending, 1
        while name.casefold() in map(str.casefold, names.values()):
            copies += 1
            name = f"{stem}_{copies}{ending}"
        names[original] = name
    return [names[original] for original in originals]


def write_folder(place: Path, result: AuditedTable) -> Path:
    """Make `place` whole or not at all. Returns the path of its description."""
    files = result.folder.files
    for file in files:
        if not file.is_file():
            raise InputError(f"{file} is a stream that can't be read twice: save it as a file.")
    originals = [
        (file, scan_options(reading) if scan_format(file) else None)
        for file, _, reading in witnesses_of(result.folder)
    ]
    names = _copy_names(originals)
    text = description_text(result, names)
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
        (draft / _DESCRIPTION).write_text(text, "utf-8", newline="\n")
        check_description(open_folder(draft))
        with locked(place.parent, "bassette-init"):
            _check_free(place)
            draft.rename(place)
    return place / _DESCRIPTION
