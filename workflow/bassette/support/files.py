"""Read users' files in whatever encoding they come, and write ours all at once or not at all."""

import codecs
import fcntl
import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import chardetng_py

from bassette.errors import InputError, quoted

# A table has few words to tell its language by, so the detector is told to expect Western Europe's.
# Otherwise it takes £ and ¾ for Polish letters.
_WESTERN_DOMAIN = b"fr"
_FIGURES = re.compile(rb"[0-9]+")
_NO_CHARSETS = ("unicode-escape", "raw-unicode-escape", "idna", "punycode", "utf-7")


class NotText(InputError):
    pass


class Decoded(NamedTuple):
    text: str
    code_page: str | None = None  # what it was read as, unless that is Unicode

    @property
    def note(self) -> str | None:
        """For the user."""
        return self.code_page and (
            f"The file isn't Unicode, and is read as {self.code_page}. "
            "If that is wrong, name its encoding with --encoding."
        )


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as stream:
            content = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}.") from None
    if len(content) > limit:
        raise InputError(f"{path} is over the size limit of {limit >> 20} MB.")
    return content


def codec_named(encoding: str) -> str:
    """Python's own name for a character encoding."""
    with suppress(LookupError, ValueError):
        if (name := codecs.lookup(encoding).name) not in _NO_CHARSETS and "a".encode(name):
            return name
    raise InputError(
        f"The encoding {quoted(encoding)} is unknown: give one such as utf-8, cp1252, cp850, "
        "latin2 or mac-roman."
    )


def with_newlines(text: str) -> str:
    """Every kind of line end as a newline, and no mark of a file's start or end."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").rstrip("\x1a")


def _wording(content: bytes) -> bytes:
    """What stands between the figures, each once. A ° in every row would outvote the heading."""
    return b"0".join(dict.fromkeys(_FIGURES.split(content)))


def decode(content: bytes, path: Path, encoding: str | None = None) -> Decoded:
    """A code page in `encoding` doesn't hold for Unicode: a file may have been saved again."""
    name: str = json.detect_encoding(content)  # tells only the forms of Unicode apart
    if name == "utf-8":
        name = chardetng_py.detect(_wording(content), allow_utf8=True, tld=_WESTERN_DOMAIN).lower()
    if encoding and (codec_named(encoding).startswith("utf") or not name.startswith("utf")):
        name = encoding
    complaint = f"this is not text in {name}. Name its encoding with --encoding."
    try:
        text, codec = content.decode(name), codec_named(name)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise NotText(f"{path}, line {line}: {complaint}") from None
    except LookupError:
        raise NotText(f"{path}: {complaint}") from None
    if "\0" in text:
        raise NotText(f"{path} is not text, unless in an encoding that --encoding must name.")
    return Decoded(with_newlines(text), None if codec.startswith("utf") else codec)


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), path).text


def digest(path: Path) -> str:
    with path.open("rb") as source:
        return hashlib.file_digest(source, "sha256").hexdigest()


@contextmanager
def locked(folder: Path, name: str) -> Iterator[None]:
    """Wait for whoever holds the lock of this `name` in `folder`, and hold it.

    The lock is the kernel's, and ends with its process. The next holder removes a dead one's file.
    """
    path = folder / f".{name}.lock"
    while True:
        with path.open("ab") as lock:
            with suppress(OSError):  # some file systems have no locks
                fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                is_current = os.path.samestat(os.fstat(lock.fileno()), path.stat())
            except FileNotFoundError:
                is_current = False
            if not is_current:  # its last holder removed the file while we waited
                continue
            try:
                yield
            finally:
                path.unlink(missing_ok=True)
            return


def _draft_of(path: Path) -> Path:
    """One fixed name, so that a rerun overwrites the draft that a killed run left."""
    return path.with_name(f".{path.name}.partial")


def _flush(draft: Path) -> None:
    with draft.open("rb+") as stream:
        os.fsync(stream.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path. It takes the real name only when whole and on the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft_of(path)
    with locked(path.parent, f"{path.name}.partial"):
        try:
            yield draft
            _flush(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def replacing_together(contents: Mapping[Path, bytes]) -> Iterator[None]:
    """Put every content on the disk, run the block, and only then rename each, in their order.

    So a full disk replaces none. The caller holds a lock against other writers of these files.
    """
    try:
        for path, content in contents.items():
            _draft_of(path).write_bytes(content)
            _flush(_draft_of(path))
        yield
        for path in contents:
            _draft_of(path).replace(path)
    finally:
        for path in contents:
            _draft_of(path).unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", newline="\n")
