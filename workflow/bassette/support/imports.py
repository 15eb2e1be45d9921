"""Which source files a module depends on, found by reading them rather than importing them."""

import ast
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


@cache
def _source(module: str) -> Path | None:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return next((p for p in (path / "__init__.py", path.with_suffix(".py")) if p.is_file()), None)


def _statements(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """At any depth. `ast.walk` would visit every expression too, and none holds an import."""
    for node in block:
        yield node
        for part in ("body", "orelse", "handlers", "finalbody", "cases"):
            if inner := getattr(node, part, None):
                yield from _statements(inner)


def names_imported(source: bytes, package: str) -> set[str]:
    """Every dotted name that may be a module. Relative imports start from `package`."""
    names = set()
    for node in _statements(ast.parse(source).body):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            names |= {parent, *(f"{parent}.{alias.name}" for alias in node.names)}
    return names


@cache
def imports_of(module: str) -> frozenset[str]:
    """The modules of this package that one of them imports, at the top or inside a function."""
    source = _source(module)
    if source is None:
        return frozenset()
    package = ".".join(source.parent.relative_to(PACKAGE.parent).parts)
    names = names_imported(source.read_bytes(), package)
    return frozenset(name for name in names if name.split(".")[0] == "bassette" and _source(name))


def code(*modules: str) -> list[str]:
    """The source files of these modules and all that they import.

    Modules are named without `bassette.`.
    """
    waiting = [f"bassette.{module}" for module in modules]
    reached = set()
    while waiting:
        if (module := waiting.pop()) not in reached:
            reached.add(module)
            waiting += imports_of(module)
    return sorted(str(_source(module)) for module in reached)
