"""Numba kernels, and arrays that are slow to compute, with a cache that can be trusted.

Numba's own cache misses edits to helpers in other files, and two processes can race to fill it.
So a kernel's folder is named after all that its machine code depends on. Processes that race then
write the same thing, each file whole, and the cache is sound on a file system without locks.
An array's folder is likewise named after the code that computes it.
"""

import fcntl
import hashlib
import os
import sys
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, lru_cache, wraps
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.registry import cpu_target
from numpy.typing import NDArray

from bassette.support.caches import make_writable_folder, user_cache
from bassette.support.imports import PACKAGE, code

_loading = threading.Lock()

# Kernels allocate nothing, so the runtime's reference counting is pure overhead.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}

# A helper that is compiled into the kernels that call it.
inlined: Callable[[Callable[..., Any]], Any] = numba.njit(inline="always")
# One that would only crowd their registers.
rarely_called: Callable[[Callable[..., Any]], Any] = numba.njit(**_OPTIONS)
# One that LLVM may inline or not, which is quicker to compile.
helper = rarely_called


def _cache_roots() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
    yield PACKAGE / "__pycache__" / "kernels"
    yield user_cache() / "bassette"
    yield Path(".snakemake", "kernels").absolute()


@cache
def cache_folder(module: str) -> Path | None:
    """For what a module and its imports compute. None if nowhere can be written to."""
    sources = code(module.removeprefix("bassette."))
    digest = hashlib.sha256(b"".join(Path(path).read_bytes() for path in sources))
    folders = (root / digest.hexdigest()[:16] for root in _cache_roots())
    return next(filter(make_writable_folder, folders), None)


def _variant(signature: tuple[Any, ...]) -> str:
    """What Numba would tell apart by numbering files, which two processes could number alike."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    key = (signature, processor, numba.__version__, sys.version_info[:2])
    return hashlib.sha256(repr(key).encode()).hexdigest()[:16]


@contextmanager
def _taking_turns(lock: Path) -> Iterator[None]:
    """Spare a second process the compiling, where the file system has locks."""
    with ExitStack() as held:
        with suppress(OSError):
            fcntl.flock(held.enter_context(lock.open("a")), fcntl.LOCK_EX)
        yield


@cache
def _announce() -> None:
    print("Compiling the numerical kernels; later runs reuse them.", file=sys.stderr, flush=True)


class Kernel:
    """Decorates a function to be compiled on first call, for those argument types, without the GIL."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self._compiled: Any = None

    def __call__(self, *arguments: Any) -> Any:
        if self._compiled is None:
            with _loading:
                if self._compiled is None:
                    self._compiled = self._load(tuple(map(numba.typeof, arguments)))
        return self._compiled(*arguments)

    def _load(self, signature: tuple[Any, ...]) -> Any:
        folder = cache_folder(self.function.__module__)
        if folder is None:
            _announce()
            return numba.njit(signature, **_OPTIONS)(self.function)
        name = f"{self.function.__name__}-{_variant(signature)}"
        with _taking_turns(folder / f"{name}.lock"):
            if not any(folder.glob(f"{name}/*/*.nbc")):
                _announce()
            settings: Any = numba.config
            users_choice, settings.CACHE_DIR = settings.CACHE_DIR, str(folder / name)
            try:
                return numba.njit(signature, cache=True, **_OPTIONS)(self.function)
            finally:
                settings.CACHE_DIR = users_choice


Arrays = tuple[NDArray[Any], ...]

FORMAT_VERSION = 1
_KEPT_IN_MEMORY = 16
_UNREADABLE = (OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile, zlib.error)


def _save(path: Path, arrays: Arrays) -> None:
    # A name of its own, since two processes may be saving the same arrays.
    handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".partial")
    try:
        with os.fdopen(handle, "wb") as stream:
            np.savez_compressed(stream, *arrays)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def kept_on_disk(compute: Callable[..., Arrays]) -> Callable[..., Arrays]:
    """Decorates a function whose arguments' `repr` tells them apart. A bad file is made again."""

    @lru_cache(maxsize=_KEPT_IN_MEMORY)
    @wraps(compute)
    def kept(*arguments: Any) -> Arrays:
        folder = cache_folder(compute.__module__)
        if folder is None:
            return compute(*arguments)
        key = hashlib.sha256(repr(arguments).encode()).hexdigest()[:32]
        path = folder / f"{compute.__name__.strip('_')}-v{FORMAT_VERSION}-{key}.npz"
        with suppress(*_UNREADABLE), path.open("rb") as stream, np.load(stream) as stored:
            return tuple(stored[name] for name in stored.files)
        arrays = compute(*arguments)
        with suppress(OSError):
            _save(path, arrays)
        return arrays

    return kept
