"""The files of one set-up, which wait in a hidden folder under data/ until it is saved or given up.

They outlast the server, so that an open tab can carry on after a restart.
"""

import re
import shutil
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from bassette.audit.reading.lines import MAX_FILE_BYTES
from bassette.errors import InputError, printable, quoted
from bassette.scan.options import SIGNATURES, ScanOptions
from bassette.scan.scanner import scan_files
from bassette.scan.storage import write_reading
from bassette.sources.new_folder import copy_name
from bassette.sources.places import USER_DATA

UPLOADS = USER_DATA / ".uploads"
PIECE_BYTES = 400_000  # a file comes in pieces, so that the server never takes a long request
MAX_SCAN_BYTES = 200 << 20  # room for a page of the most pixels, in colour and not compressed
_KEPT_SECONDS = 24 * 3600  # for a set-up whose tab was closed
_ID = re.compile(r"[0-9a-f]{32}")


def sweep() -> None:
    """Remove what was left behind."""
    with suppress(OSError):
        for folder in [] if UPLOADS.is_symlink() else UPLOADS.iterdir():
            if _ID.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
        UPLOADS.rmdir()


class Uploads:
    def __init__(self, draft: object, taken: Iterable[str] = ()) -> None:
        """`taken` are the names in the folder that the files are meant for."""
        if not isinstance(draft, str) or not _ID.fullmatch(draft):
            raise InputError("The request names no set-up.")
        self.folder, self._taken = UPLOADS / draft, [*taken]
        if UPLOADS.is_symlink() or self.folder.is_symlink():
            raise InputError(f"{UPLOADS} must be a folder and hold no link: remove it.")
        with suppress(OSError):
            if self.folder.is_dir():
                self.folder.touch()  # it is still in use

    @property
    def files(self) -> dict[str, Path]:
        return {path.name: path for path in self.folder.glob("[!.]*")}

    def path_of(self, name: object) -> Path:
        if not isinstance(name, str) or name not in self.files:
            raise InputError(f"The file {quoted(name)} is no longer here: add it again.")
        return self.files[name]

    def _free_name(self, name: str, ending: str | None = None) -> str:
        return copy_name(Path(name), [*self._taken, *self.files], ending)

    def receive(self, name: str, size: int, offset: int, piece: bytes) -> str | None:
        """Add a piece to the file that is on its way. With the last, returns the name that it gets."""
        name = printable(name).replace("/", "_")
        partial = self.folder / ".partial"
        if offset == 0:
            sweep()
            self.folder.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(b"")
        elif not partial.is_file() or partial.stat().st_size != offset:
            raise InputError(f"A piece of {quoted(name)} was lost: add it again.")
        with partial.open("rb") as begun:
            is_scan = (begun.read(max(map(len, SIGNATURES))) or piece).startswith(tuple(SIGNATURES))
        limit, received = MAX_SCAN_BYTES if is_scan else MAX_FILE_BYTES, offset + len(piece)
        if max(size, received) > limit:
            partial.unlink()
            raise InputError(f"{quoted(name)} is over the size limit of {limit >> 20} MB.")
        with partial.open("ab") as sink:
            sink.write(piece)
        if received < size:
            return None
        return partial.rename(self.folder / self._free_name(name)).name

    def scanned(self, names: Sequence[object], options: ScanOptions) -> str:
        """Read these as the pages of one witness. Returns the name of the stored reading."""
        paths = [*map(self.path_of, names)]
        reading = scan_files(paths, options)
        name = self._free_name(paths[0].name, ".tsv")
        write_reading(reading, self.folder / name)
        return name

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        sweep()
