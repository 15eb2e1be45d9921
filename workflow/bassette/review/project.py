"""The tables under ./data, as the start page lists them. A broken one is listed with its trouble."""

from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path

from bassette.errors import InputError, printable, quoted
from bassette.review.session import ReviewSession
from bassette.sources.decision_file import read_decisions
from bassette.sources.folder import TABLE, open_folder, table_descriptions
from bassette.sources.places import USER_DATA, folders_in

_SESSIONS_KEPT = 4  # each holds its table's audits


@dataclass(frozen=True)
class Listed:
    name: str  # in its address
    title: str
    witnesses: int = 0
    decisions: int = 0
    trouble: str = ""


def _descriptions() -> dict[str, Path]:
    """By the folder's name. A further table of a folder has its own file's name too."""
    found = {}
    for name, folder in folders_in(USER_DATA).items():
        try:
            paths = table_descriptions(folder)
        except (InputError, OSError):
            paths = [folder / TABLE]  # opening it will say why
        for path in paths:
            own = name if path.name == TABLE else f"{name}:{path.name}"
            found[printable(own)] = path
    return found


def _inside(path: Path) -> Path:
    data = USER_DATA.resolve()
    if not all(one.resolve().is_relative_to(data) for one in (path, path.parent)):
        raise InputError(
            f"{path} is a link to a place outside {USER_DATA}/, where this page doesn't write: "
            "give that folder to `bassette review`."
        )
    return path


def description_of(name: str) -> Path:
    """A name from a request is only ever looked up, and never made into a path."""
    if (path := _descriptions().get(name)) is None:
        raise InputError(f"The project has no table {quoted(name)}.")
    return _inside(path)


def _listed(name: str, path: Path) -> Listed:
    try:
        folder = open_folder(_inside(path))
        decisions = read_decisions(folder.decisions)
        return Listed(name, folder.settings.title or name, len(folder.witnesses), len(decisions))
    except (InputError, OSError) as error:
        return Listed(name, name, trouble=printable(str(error)))


def listed_tables() -> list[Listed]:
    return [_listed(name, path) for name, path in _descriptions().items()]


class Sessions:
    """Those of the tables that were last asked for."""

    def __init__(self) -> None:
        self._open: OrderedDict[Path, ReviewSession] = OrderedDict()

    def of(self, name: str) -> ReviewSession:
        path = description_of(name)
        if path not in self._open:
            self._open[path] = ReviewSession(path)
            if len(self._open) > _SESSIONS_KEPT:
                self._open.popitem(last=False)
        self._open.move_to_end(path)
        _inside(self._open[path].decisions_path)
        return self._open[path]
