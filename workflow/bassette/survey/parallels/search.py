"""The parallels among a survey's tables, and parallels.parquet.

A file's job keeps `numbers_of` each table with `write_numbers`. The last step gives all that
`read_numbers` yields to `find_parallels`, and its result to `write_parallels`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bassette.support.store import write_table
from bassette.survey.parallels.alignment import align
from bassette.survey.parallels.chance import coincidence
from bassette.survey.parallels.index import keyed, likely_pairs
from bassette.survey.parallels.numbers import TableNumbers
from bassette.table.dates import is_earlier


@dataclass(frozen=True)
class Parallel:
    """Where the dates tell, `a` is the earlier."""

    file_a: str
    table_a: int
    file_b: str
    table_b: int
    shared: int
    agree: int
    shared_faults: int
    chance: float
    checked: int
    shared_deviations: int
    date_a: str | None
    date_b: str | None
    a_is_earlier: bool
    faults: Sequence[tuple[str, str]]  # the shared ones: each one's row and reading in `a`


_COLUMNS: dict[str, type] = {
    **{"file_a": str, "table_a": int, "file_b": str, "table_b": int},
    **{"shared": int, "agree": int, "shared_faults": int, "chance": float},
    **{"checked": int, "shared_deviations": int},
    **{"date_a": str, "date_b": str, "a_is_earlier": bool},
}


def find_parallels(
    tables: Iterable[TableNumbers], dates: Mapping[str, str] | None = None
) -> list[Parallel]:
    """The least likely by chance come first. `dates` are those of the files."""
    ordered, dates = sorted(tables, key=lambda one: (one.file, one.table)), dates or {}
    keys, found = list(map(keyed, ordered)), []
    for i, j in likely_pairs(keys):
        if is_earlier(dates.get(ordered[j].file), dates.get(ordered[i].file)):
            i, j = j, i
        a, b = ordered[i], ordered[j]
        if not (matches := align(keys[i], keys[j])):
            continue
        shared = coincidence(matches)
        found.append(
            Parallel(
                a.file,
                a.table,
                b.file,
                b.table,
                shared=len(matches),
                agree=sum(match.agrees for match in matches),
                shared_faults=len(shared.faults),
                chance=shared.chance,
                checked=shared.checked,
                shared_deviations=len(shared.deviations),
                date_a=dates.get(a.file),
                date_b=dates.get(b.file),
                a_is_earlier=is_earlier(dates.get(a.file), dates.get(b.file)),
                faults=[(match.first.row, match.first.printed) for match in shared.faults],
            )
        )
    return sorted(found, key=lambda one: (one.chance, -one.agree))


def write_parallels(path: Path, parallels: Iterable[Parallel]) -> None:
    write_table(path, map(vars, parallels), columns=_COLUMNS)
