"""The dates of a survey's files, from `--date PATH=DATE`."""

import os
from collections.abc import Sequence
from pathlib import Path

from bassette.errors import InputError, printable, quoted
from bassette.table.dates import span


def dates_of(files: Sequence[Path], statements: Sequence[str]) -> dict[str, str]:
    """A file takes its own date, or else that of the nearest folder above it."""
    stated: dict[Path, str] = {}
    whole = {file: Path(os.path.abspath(file)) for file in files}
    places = {file: [path, *path.parents] for file, path in whole.items()}
    known = {place for own in places.values() for place in own}
    for statement in statements:
        name, _, date = statement.rpartition("=")
        if not name:
            raise InputError(
                f"--date takes PATH=DATE, as in first.csv=1771, not {quoted(statement)}."
            )
        try:
            span(date)
        except InputError as error:
            raise InputError(f"The date of {name} {error}.") from None
        if (path := Path(os.path.abspath(name))) not in known:
            raise InputError(
                f"--date names {name}, which is none of the files surveyed, and holds none."
            )
        if stated.setdefault(path, date) != date:
            raise InputError(f"{name} is given two dates, {stated[path]} and {date}.")
    dated = {file: [stated[one] for one in own if one in stated] for file, own in places.items()}
    return {printable(str(file)): dates[0] for file, dates in dated.items() if dates}
