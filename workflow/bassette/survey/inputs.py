"""The files that a survey takes, from the files and folders that were named."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from bassette.errors import InputError
from bassette.scan.storage import companions
from bassette.survey.out_folder import written_in

_DESCRIPTIONS = (".yaml", ".yml")


def files_in(paths: Sequence[Path]) -> list[Path]:
    """In the order given, and a folder's by name. A file that is reached twice counts once."""
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} doesn't exist.")
        if not path.is_dir() and not path.is_file():
            raise InputError(f"{path} is a stream that can't be read twice: save it as a file.")
        for file in _under(path, set(), set()) if path.is_dir() else [path]:
            found.setdefault(os.path.realpath(file), file)
    if not found:
        raise InputError(f"There is no file to survey in {', '.join(map(str, paths))}.")
    return list(found.values())


def belongs_to(file: Path) -> list[Path]:
    """The record and the pictures of a scan's stored reading."""
    with suppress(InputError, OSError):  # reading the file will say what is wrong
        return companions(file)
    return []


def _under(folder: Path, left_out: set[Path], seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen:  # by a link
        return
    seen.add(folder.resolve())
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        files = {path for path in paths if path.is_file() or not path.exists()}
    except OSError:
        yield folder  # to be listed as unreadable
        return
    left_out |= {folder / name for name in written_in(folder)}
    left_out |= {other for file in files for other in belongs_to(file)}
    for path in paths:
        if path.is_dir():
            yield from _under(path, left_out, seen)
        elif path in files and path not in left_out and path.suffix not in _DESCRIPTIONS:
            yield path
