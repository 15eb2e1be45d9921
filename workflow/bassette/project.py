"""Where the pipeline's own files and caches are, and which source files each step depends on."""

import ast
import os
import tempfile
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# An installed package holds the pipeline, and a checkout holds the package.
ROOT = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parents[1]


def data_folders() -> list[Path]:
    """Our sources, then the user's. A later folder of the same name replaces an earlier one."""
    found = {}
    for parent in (ROOT / "data", Path("data")):
        for folder in sorted(parent.iterdir()) if parent.is_dir() else []:
            if folder.is_dir() and not folder.name.startswith((".", "_")):
                found[folder.name] = folder
    return [found[name] for name in sorted(found)]


def data_file(name: str) -> Path:
    """The user's copy of one of our data files if there is one, or else ours."""
    return Path("data", name) if Path("data", name).is_file() else ROOT / "data" / name


def templates() -> list[str]:
    return sorted(str(path) for path in (PACKAGE / "report" / "templates").glob("[!.]*"))


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))


def make_writable_folder(folder: Path) -> bool:
    """Make it if need be. False if it can't be made or written to."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


def _source(module: str) -> Path | None:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return next((p for p in (path / "__init__.py", path.with_suffix(".py")) if p.is_file()), None)


@cache
def imports_of(module: str) -> frozenset[str]:
    """The modules of this package that one of them imports, at the top or inside a function."""
    source = _source(module)
    names = set()
    for node in ast.walk(ast.parse(source.read_bytes())) if source else ():
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return frozenset(name for name in names if name.split(".")[0] == "bassette" and _source(name))


def code(*modules: str) -> list[str]:
    """The source files of these modules and all that they import, to list as a rule's inputs."""
    waiting, reached = [f"bassette.{module}" for module in modules], set()
    while waiting:
        if (module := waiting.pop()) not in reached:
            reached.add(module)
            waiting += imports_of(module)
    return sorted(str(_source(module)) for module in reached)


def pipeline_code() -> list[str]:
    """Everything that some step runs."""
    entry_points = [*PACKAGE.glob("steps/*.py"), *PACKAGE.glob("report/figures/*.py")]
    modules = (".".join(path.relative_to(PACKAGE).with_suffix("").parts) for path in entry_points)
    return [*code(*modules), *templates()]
