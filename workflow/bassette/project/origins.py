"""Watch what a job's process uses: the files that it reads, our code, and the libraries.

A list kept by hand, or drawn from the imports, would miss whatever is reached through a registry
or named in a user's file.
"""

import os
import sys
from pathlib import Path
from typing import Any

from bassette.project.receipts import PYTHON, Job, JobOrigin, digest_if_there, installed_version
from bassette.sources.places import BUNDLED_DATA, USER_DATA
from bassette.support.imports import PACKAGE

# The libraries that can sway a result, by the name under which each is imported.
LIBRARIES = {
    "PIL": "pillow",
    "annotated_types": "annotated-types",
    "chardetng_py": "chardetng-py",
    "cv2": "opencv-python-headless",
    "flint": "python-flint",
    "jinja2": "jinja2",
    "llvmlite": "llvmlite",
    "markdown_it": "markdown-it-py",
    "markupsafe": "markupsafe",
    "matplotlib": "matplotlib",
    "mpmath": "mpmath",
    "numba": "numba",
    "numpy": "numpy",
    "onnxruntime": "onnxruntime",
    "openpyxl": "openpyxl",
    "pandas": "pandas",
    "pyarrow": "pyarrow",
    "pydantic": "pydantic",
    "pydantic_core": "pydantic-core",
    "pypdfium2": "pypdfium2",
    "roman_numerals": "roman-numerals",
    "scipy": "scipy",
    "selectolax": "selectolax",
    "sympy": "sympy",
    "xlrd": "xlrd",
    "yaml": "pyyaml",
}
# The recogniser's models are read from its package, which is never imported.
_READ_WITH = {"onnxruntime": "rapidocr"}


def _package_files() -> dict[str, str | None]:
    """The digest of each file of our code, by its whole path."""
    found = {}
    for folder, inner, names in os.walk(PACKAGE):
        inner[:] = [name for name in inner if name not in ("__pycache__", "pipeline")]
        for path in (os.path.join(folder, name) for name in names):
            found[path] = digest_if_there(path)
    return found


class Watch:
    """Begin it before the step is imported. Digests are taken first, so that a later edit shows."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._declared = {path: digest_if_there(path) for path in job.input_files}
        self._code = _package_files()
        known = [PYTHON, *LIBRARIES.values(), *_READ_WITH.values()]
        self._versions = {library: installed_version(library) for library in known}
        self._user_data = USER_DATA.absolute()
        self._data_read: dict[str, str | None] = {}
        self._opened: set[str] = set()
        sys.addaudithook(self._notice)

    def _notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        name = os.path.abspath(os.fsdecode(arguments[0]))
        if name.endswith(".pyc"):  # as most are
            return
        path = Path(name)
        if path.is_relative_to(self._user_data):
            self._note_data(str(USER_DATA / path.relative_to(self._user_data)))
        elif path.is_relative_to(BUNDLED_DATA):
            self._note_data(str(path))
        else:
            self._opened.add(name)

    def _note_data(self, path: str) -> None:
        if path not in self._data_read:
            self._data_read[path] = None  # taking the digest opens it too
            self._data_read[path] = digest_if_there(path)

    def origin(self) -> JobOrigin:
        imported = [
            module.__file__
            for name, module in list(sys.modules.items())
            if name.partition(".")[0] in ("bassette", "__main__") and module.__file__
        ]
        used = {os.path.realpath(path) for path in (*imported, *self._opened)}
        code = {
            Path(path).relative_to(PACKAGE).as_posix(): digest
            for path, digest in sorted(self._code.items())
            if os.path.realpath(path) in used
        }
        libraries = [library for name, library in LIBRARIES.items() if name in sys.modules]
        libraries += [library for name, library in _READ_WITH.items() if name in sys.modules]
        versions = {library: self._versions[library] for library in (PYTHON, *libraries)}
        return JobOrigin(self._job, self._declared | self._data_read, code, versions)
