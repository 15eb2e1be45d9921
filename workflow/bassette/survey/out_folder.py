"""The folder of a survey, in which it replaces only what a survey wrote."""

import hashlib
import json
import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from bassette.errors import InputError
from bassette.support.files import digest, replacing, write_text

TABLES, PARALLELS, REPORT = "survey.parquet", "parallels.parquet", "report.html"
RESULTS = (TABLES, PARALLELS, REPORT)
PAGES = "tables"
WORK = ".bassette-survey"  # where the jobs run, and keep each file's result
_RECORD = ".bassette-survey.json"
_FORMAT_VERSION = 1
_PAGES_AT_ONCE = 8

Digests = dict[str, list[str]]  # a file's name -> the SHA-256 of each content that is ours
Contents = Iterable[tuple[str, bytes]]  # by name


def written_in(out: Path) -> Digests:
    """What earlier surveys wrote there. A record that this release can't read vouches for nothing."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        record = json.loads((out / _RECORD).read_bytes())
        if record["format_version"] == _FORMAT_VERSION:
            named = record["sha256"].items()
            return {name: list(digests) for name, digests in named if _may_be_ours(name)}
    return {}


def _may_be_ours(name: str) -> bool:
    return name in RESULTS or Path(name).parent == Path(PAGES)


def _record(out: Path, digests: Digests) -> None:
    write_text(out / _RECORD, json.dumps({"format_version": _FORMAT_VERSION, "sha256": digests}))


def _is_among(path: Path, digests: list[str]) -> bool:
    return path.is_file() and not path.is_symlink() and digest(path) in digests


def check_out_folder(out: Path, names: Iterable[str] = RESULTS) -> None:
    """Refuse `out` if writing these there would lose something."""
    for folder in (out.absolute() / PAGES, out.absolute() / WORK):
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise InputError(f"{nearest} is not a folder: choose another --out.")
    ours = written_in(out)
    for name in names:
        if os.path.lexists(out / name) and not _is_among(out / name, ours.get(name, [])):
            raise InputError(
                f"{out / name} is not known to be as a survey wrote it, and is left as it is: "
                "move it, or choose another --out."
            )


def _write(out: Path, contents: Contents) -> None:
    """Several pages at once, since each waits for the disk. The results wait for all before them."""

    def write(name: str, content: bytes) -> None:
        with replacing(out / name) as draft:
            draft.write_bytes(content)

    with ThreadPoolExecutor(_PAGES_AT_ONCE) as pool:
        begun: deque[Future[None]] = deque()
        for name, content in contents:
            while len(begun) >= (1 if name in RESULTS else _PAGES_AT_ONCE):
                begun.popleft().result()
            begun.append(pool.submit(write, name, content))
        for one in begun:
            one.result()


def publish(out: Path, contents: Callable[[], Contents]) -> None:
    """Write what has changed, and remove the untouched pages of tables that are gone.

    The `contents` are gone through twice, since a library's pages would not fit in memory.
    """
    old = written_in(out)
    new = {name: [hashlib.sha256(content).hexdigest()] for name, content in contents()}
    check_out_folder(out, new)
    # The record allows both, so an interruption leaves no file unaccounted for.
    _record(out, {name: old.get(name, []) + new.get(name, []) for name in old | new})
    _write(out, (one for one in contents() if not _is_among(out / one[0], new[one[0]])))
    for name in old.keys() - new.keys():
        if _is_among(out / name, old[name]):
            (out / name).unlink()
    _record(out, new)
