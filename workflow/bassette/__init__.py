"""Recompute historical tables exactly and audit them cell by cell.

Each name is fetched on first use, so importing this is quick. `__init__.pyi` lists the same names
for type checkers: imports here would make every rule of the pipeline depend on their modules.
"""

from bassette.support.lazy import lazy_exports

__version__ = "0.2.0"

_HOMES = {
    "AuditResult": "bassette.sources.api",
    "InputError": "bassette.errors",
    "audit_files": "bassette.sources.api",
}

__all__ = list(_HOMES)
__getattr__ = lazy_exports(__name__, _HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
