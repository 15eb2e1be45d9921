"""Class, identify and audit the tables of one file."""

import errno
import hashlib
import re
import traceback
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bassette.audit.findings.placing import DISAGREES
from bassette.audit.judge import as_typed
from bassette.audit.reading.layout.tables import summarise
from bassette.audit.reading.witness import Reading
from bassette.audit.records import COLUMNS, Writer
from bassette.audit.result import Audit
from bassette.errors import InputError, printable
from bassette.report.audit.loading import without_storing
from bassette.report.audit.page import page_of
from bassette.sources.folder import TABLE, TableFolder
from bassette.sources.tables import AuditedTable, audit_table
from bassette.support.collector import collector_paused
from bassette.survey.book import readings_in, usual_decimal_mark
from bassette.survey.entries import WHOLE_FILE, SurveyedTable, TableClass
from bassette.survey.lists import why_not_numerical
from bassette.survey.out_folder import PAGES
from bassette.survey.parallels.numbers import TableNumbers, numbers_of
from bassette.survey.titles import title_of
from bassette.table.settings import DecimalMark, ReadingOptions, TableSettings, WitnessEntry
from bassette.table.terms import Status

_DEPARTURES_QUOTED = 5
_LONGEST_STEM = 60
_UNCOMPARED = (Status.UNCHECKED, Status.BLANK, Status.MISSING, Status.ILLEGIBLE)


class Outcome(NamedTuple):
    table: SurveyedTable
    html: str = ""
    numbers: TableNumbers | None = None


def survey_file(file: Path) -> Iterator[Outcome]:
    """Whatever goes wrong with a file or a table is its outcome, and stops no other."""
    name = printable(str(file))
    try:
        readings = list(readings_in(file))
    except Exception as error:
        yield Outcome(SurveyedTable(name, WHOLE_FILE, reason=_reason(error)))
        return
    mark = usual_decimal_mark([found for found, _ in readings])
    readings.reverse()
    for number in range(1, len(readings) + 1):
        found, reading = readings.pop()  # so that what it has cached goes with it
        entry = SurveyedTable(name, number)
        try:
            summary = summarise(file, number, found)
            entry = replace(entry, place=summary.place, title=printable(title_of(found, summary)))
            entry = replace(entry, cells=summary.rows * summary.columns)
            if reason := why_not_numerical(found):
                outcome = Outcome(replace(entry, kind=TableClass.NOT_NUMERICAL, reason=reason))
            else:
                outcome = _surveyed(entry, reading, mark)
        except Exception as error:
            outcome = Outcome(replace(entry, reason=_reason(error)))
        yield outcome


def _reason(error: Exception) -> str:
    if isinstance(error, InputError):
        return printable(str(error))
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        raise error  # a full disk is no fault of the table's, and its job must be run again
    traceback.print_exception(error)  # for the job's log
    return printable(f"bassette itself failed here, with {type(error).__name__}: {error}")


def _audited(entry: SurveyedTable, reading: Reading) -> AuditedTable:
    settings = TableSettings(
        format_version=1,
        witnesses=(WitnessEntry(file=str(reading.path), table=reading.options.table),),
        formula="auto",
        title=entry.title or f"Table {entry.table}",
        provenance=f"Table {entry.table} of {entry.file}, at {entry.place}."
        + (
            f" Its decimal mark is taken to be the book's, a {entry.decimal}."
            if entry.decimal
            else ""
        ),
    )
    return audit_table(TableFolder(Path(TABLE), settings), readings=[reading])


def _surveyed(entry: SurveyedTable, reading: Reading, mark: DecimalMark | None) -> Outcome:
    """`mark` is the book's for decimals."""
    try:
        result = _audited(entry, reading)
    except InputError:
        if mark is None:
            raise
        entry = replace(entry, decimal=mark)
        result = _audited(entry, reading.under(ReadingOptions(decimal=mark)))
    audit, identified = result.audits[0], result.identification
    assert identified
    counts = audit.counts()
    entry = replace(
        entry,
        kind=identified.kind,
        cells=sum(counts.values()),
        suspects=sum(cell.suspect for cell in audit.cells),
        page=_page_name(entry, reading.path),
    )
    if identified.adopted:
        disagreements = sum(cell.note.startswith(DISAGREES) for cell in audit.cells)
        entry = replace(
            entry,
            formulas=[] if identified.model else list(identified.formulas),
            model=identified.model[0] if identified.model else "",
            reading=as_typed(identified.reading),
            name=result.folder.settings.identified_as or "",
            checked=sum(count for status, count in counts.items() if status not in _UNCOMPARED),
            faults=len(audit.faults()) + disagreements,
            departures=counts[Status.ERROR],
            disagreements=disagreements,
            largest=_largest_departures(audit),
            findings=[one.text for one in audit.findings if one.fault],
        )
    return Outcome(entry, _page(result), numbers_of(entry.file, entry.table, audit))


def _largest_departures(audit: Audit) -> list[str]:
    table, writer = audit.transcription, Writer(audit)
    cells = [cell for cell in audit.faults() if cell.status == Status.ERROR]
    return [
        f"row {table.rows[cell.row_index] or '(no label)'}, "
        f"column {table.columns[cell.column_index]}: {cell.printed}"
        + (f", expected {expected}" if (expected := writer.expected(cell)) else "")
        + (f" (probably {cell.opinion})" if cell.opinion else "")
        for cell in cells[:_DEPARTURES_QUOTED]
    ]


def _page_name(entry: SurveyedTable, file: Path) -> str:
    """It needs no escape in a link. The digest tells namesakes in different folders apart."""
    stem = re.sub(r"\W+", "_", file.stem, flags=re.ASCII)[:_LONGEST_STEM]
    mark = hashlib.sha256(bytes(file)).hexdigest()[:8]
    return f"{PAGES}/{stem}-{mark}-{entry.table}.html"


@collector_paused()
def _page(result: AuditedTable) -> str:
    return page_of(*without_storing(*result.to_store(), COLUMNS))
