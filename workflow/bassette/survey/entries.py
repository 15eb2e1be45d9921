"""A survey's record of each table, as it is stored, and as the terminal gives it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from pathlib import Path
from typing import get_origin

from bassette.support.store import stream_columns
from bassette.survey.out_folder import RESULTS

WHOLE_FILE = 0  # in place of a table's number, where none of a file's tables can be read
_TABLES_NAMED, _LONGEST_TITLE = 10, 64
# The reader's complaints offer its options, which could not suit every table of a book.
ON_OPTIONS = "A survey takes no option for reading: give it to `bassette audit` or `init`."


class TableClass(StrEnum):
    """The first three are those of an identification."""

    COMPUTED = "computed"
    RELATED = "related"
    EMPIRICAL = "empirical"
    NOT_NUMERICAL = "not_numerical"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class SurveyedTable:
    """A row of survey.parquet. docs/surveying.md describes the columns."""

    file: str
    table: int
    place: str = ""
    title: str = ""
    kind: str = TableClass.UNREADABLE
    formulas: list[str] = field(default_factory=list)
    cells: int = 0
    checked: int = 0
    faults: int = 0
    name: str = ""
    model: str = ""
    reading: str = ""
    departures: int = 0
    disagreements: int = 0
    suspects: int = 0
    largest: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    reason: str = ""
    page: str = ""
    decimal: str = ""

    @property
    def complaint(self) -> str:
        """Why it is unreadable. The reader's own message mostly begins with the file."""
        if self.table == WHOLE_FILE:
            return self.reason if self.file in self.reason else f"{self.file}: {self.reason}"
        return (
            f"{self.file}, table {self.table}: {self.reason.removeprefix(self.file).lstrip(':, ')}"
        )

    @property
    def agreement(self) -> float:
        """How well the other cells bear the formula out, by Laplace's rule of succession."""
        return (self.checked - self.departures + 1) / (self.checked + 2)


COLUMNS: dict[str, type] = {
    one.name: get_origin(one.type) or one.type  # type: ignore[misc]
    for one in fields(SurveyedTable)
}
# A file's result has the text of each table's page too.
WITH_PAGE = COLUMNS | {"html": str}


def read_tables(path: Path) -> Iterator[SurveyedTable]:
    for batch in stream_columns(path, COLUMNS):
        yield from (SurveyedTable(*row) for row in zip(*batch.values(), strict=True))


def ranked(tables: Iterable[SurveyedTable]) -> list[SurveyedTable]:
    """Those with something wrong, the surest first. A cell that is only illegible is not sure."""
    faulty = (one for one in tables if one.faults or one.findings)
    return sorted(
        faulty, key=lambda one: (not one.departures, not one.disagreements, -one.agreement)
    )


def contents(work: Path, results: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """All that goes in the survey's folder. The report is last, since it links to the rest."""
    for result in results:
        for batch in stream_columns(work / result, ["page", "html"]):
            pages = zip(batch["page"], batch["html"], strict=True)
            yield from ((name, html.encode()) for name, html in pages if name)
    yield from ((name, (work / name).read_bytes()) for name in RESULTS)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _finding(one: SurveyedTable) -> str:
    title = one.title or one.name
    title = title if len(title) <= _LONGEST_TITLE else f"{title[:_LONGEST_TITLE]}…"
    return (
        f"  {title} ({one.file}, table {one.table}): "
        f"{one.departures:,} of {counted(one.checked, 'cell')}"
    )


def describe(path: Path, unchanged: int) -> str:
    """`unchanged` is how many of the files were not read again."""
    rows = list(read_tables(path))
    tables = [one for one in rows if one.table != WHOLE_FILE]
    kinds, files = Counter(one.kind for one in tables), len({one.file for one in rows})
    classes = ", ".join(f"{kinds[k]:,} {k.replace('_', ' ')}" for k in TableClass if kinds[k])
    lines = [f"{counted(len(tables), 'table')} in {counted(files, 'file')}: {classes or 'none'}."]
    if unchanged:
        lines.append(f"Unchanged, and not read again: {counted(unchanged, 'file')}.")
    if faulty := [one for one in ranked(tables) if one.departures]:
        lines.append(f"Tables that depart from the formulas found, surest first ({len(faulty)}):")
    lines += map(_finding, faulty[:_TABLES_NAMED])
    if unplaced := sum(bool(one.disagreements) for one in tables):
        lines.append(
            f"With cells that disagree, none shown to be the wrong one: {counted(unplaced, 'table')}."
        )
    if others := sum(not (one.departures or one.disagreements) for one in ranked(tables)):
        lines.append(
            f"With gaps, or findings on whole rows or columns: {counted(others, 'table')}."
        )
    if suspected := sum(bool(one.suspects) for one in tables):
        lines.append(
            f"With suspects, in columns that have no formula: {counted(suspected, 'table')}."
        )
    if unread := [one for one in rows if one.kind == TableClass.UNREADABLE]:
        lines.append(f"Not read ({len(unread)}):")
    lines += [f"  {one.complaint}" for one in unread[:_TABLES_NAMED]]
    if any(" --" in one.reason for one in unread):
        lines.append(ON_OPTIONS)
    if max(len(faulty), len(unread)) > _TABLES_NAMED:
        lines.append("The report lists them all.")
    return "\n".join(lines)
