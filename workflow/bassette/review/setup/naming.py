"""The names by which formulas find their columns."""

import re
from collections.abc import Mapping

from bassette.audit.formulas.formula import OTHER_COLUMNS
from bassette.errors import InputError
from bassette.table.headings import HeadingsAsRead
from bassette.table.transcription import Transcription

_NAMED_COLUMN = re.compile(r"""(?<=\()\s*("[^"]+"|'[^']+')""")  # as in printed("Chord")


def columns_called(name: str, table: Transcription) -> list[int]:
    """None if it names a row, or nothing."""
    try:
        return HeadingsAsRead(table)(name)
    except InputError:
        return []


def names_in(formulas: Mapping[str, str]) -> list[str]:
    used = (name[1:-1] for text in formulas.values() for name in _NAMED_COLUMN.findall(text))
    return [name for name in dict.fromkeys([*formulas, *used]) if name != OTHER_COLUMNS]


def with_names(
    formulas: Mapping[str, str], table: Transcription, names: Mapping[int, str]
) -> dict[str, str]:
    """The same formulas, calling these columns of the `table` by these `names`."""

    def new_name(name: str) -> str:
        found = [] if name == OTHER_COLUMNS else columns_called(name, table)
        return names.get(found[0], name) if len(found) == 1 else name

    def in_quotes(match: re.Match[str]) -> str:
        name = new_name(match[1][1:-1])
        mark = next((mark for mark in "\"'" if mark not in name), None)
        return f"{mark}{name}{mark}" if mark else match[0]

    return {new_name(name): _NAMED_COLUMN.sub(in_quotes, text) for name, text in formulas.items()}


def by_heading(formulas: Mapping[str, str], table: Transcription) -> dict[str, str]:
    """For a description, since a position may be another column in another witness."""
    headings = table.columns
    return with_names(
        formulas, table, {j: h for j, h in enumerate(headings) if headings.count(h) == 1}
    )


def by_position(formulas: Mapping[str, str], table: Transcription) -> dict[str, str]:
    """For a proposal, since a heading may be changed before it is taken."""
    names = {j: f"@{positions[0]}" for j, positions in enumerate(table.positions)}
    return with_names(
        formulas, table, {j: n for j, n in names.items() if columns_called(n, table) == [j]}
    )
