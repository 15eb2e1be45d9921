"""Compiled templates, kept in the user's cache: compiling takes as long as writing 50 pages."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from types import CodeType

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from bassette.support.caches import user_cache


class CompiledTemplates(FileSystemBytecodeCache):
    """In memory too, since each page has an environment of its own. A bad file is made again."""

    def __init__(self, folder: Path, code: Path) -> None:
        """Jinja applies filters to constants as it compiles, so an edit to their `code` counts too."""
        super().__init__(str(folder))
        edits = sorted(path.stat().st_mtime_ns for path in code.rglob("*.py"))
        self._stamp = f"{jinja2.__version__} {edits}"
        self._kept: dict[tuple[str, str], CodeType | None] = {}

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._stamp + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._kept.get((bucket.key, bucket.checksum))
        if bucket.code is None:
            with suppress(OSError, EOFError, UnpicklingError):
                super().load_bytecode(bucket)
            self._kept[bucket.key, bucket.checksum] = bucket.code

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._kept[bucket.key, bucket.checksum] = bucket.code
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def compiled_templates() -> CompiledTemplates:
    return CompiledTemplates(user_cache() / "bassette" / "templates", Path(__file__).parent)
