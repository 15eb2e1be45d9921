"""An edition made ready to be written: its text in rows, its sigla, and what its apparatus prints."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, repeat

from bassette.audit.notation.entries import notation_of, read_entry
from bassette.edition.collation.grid import Grid, Locus, Position
from bassette.edition.establish import Edition
from bassette.edition.exports.runs import with_runs_folded
from bassette.edition.exports.wording import EditorialMark, mark_of, stale_text
from bassette.edition.records import MARGIN, OMITTED, ApparatusEntry, Basis, EntryKind, Part
from bassette.edition.sigla import sigla_of, with_sigla
from bassette.table.notation.declared import Notation
from bassette.table.notation.plain import Number, Style, precision_of
from bassette.table.terms import FindingKind

_ONE_MARK = re.compile(r"[-+−]?\d*([.,])\d+")


def _first_part(number: Number) -> int:
    """Its headings may say that a witness begins with sixtieths, where another has units."""
    return getattr(number.spelt and number.spelt.spelling, "first", 0)


def in_leading_unit(grid: Grid, locus: Locus, text: str) -> str:
    """A witness's `text`, as the first witness there would write it. Any other text stays.

    A column is printed in one unit, though its witnesses have 0 1 2 50 and 1 2 50 for one number.
    """
    numbers = {name: cell.number for name, cell in locus.cells.items() if cell.number}
    source = next((name for name in numbers if locus.cells[name].printed == text), None)
    if source is None:
        return text
    factors = locus.factors or {}
    leading, model = next(iter(numbers.items()))
    theirs, ours = (factors.get(name, 1) for name in (source, leading))
    if source == leading or (theirs == ours and _first_part(numbers[source]) == _first_part(model)):
        return text
    if locus.reading(leading) == locus.reading(source):
        return locus.cells[leading].printed
    value, table = numbers[source].value * theirs / ours, grid.audits[leading].transcription
    written = (model.spelt or precision_of(model.style, model.places)).write(value)
    if model.style == Style.DECIMAL and not model.spelt:
        written = written.replace(".", table.decimal)
    notation = notation_of(table, locus.cells[leading].column_index)
    read_back = read_entry(written, notation, table.decimal)
    return written if read_back and read_back.value == value else text


@dataclass(frozen=True)
class Omission:
    """A run of rows that a witness lacks, wholly or in some columns."""

    witness: str
    rows: range
    text: str  # names the rows


@dataclass(frozen=True)
class Labels:
    headings: tuple[str, ...]
    rows: list[tuple[str, ...]]


@dataclass(frozen=True)
class Source:
    """What the table's description says of a witness."""

    title: str | None = None
    citation: str | None = None
    date: str | None = None
    printing: str | None = None
    is_named: bool = False  # by the editor, and not after its file
    description: str = ""  # its title, citation and date in one line


@dataclass(frozen=True)
class Publication:
    title: str
    edition: Edition
    citation: str = ""
    provenance: str = ""
    sources: Mapping[str, Source] = field(default_factory=dict)  # by witness

    @property
    def origin(self) -> str:
        """An edition travels without its audit, so it says which formula its apparatus means."""
        findings = next(iter(self.edition.grid.audits.values())).findings
        found = (one.text for one in findings if one.kind == FindingKind.IDENTIFIED)
        return " ".join(filter(None, [self.provenance, *found]))

    def cited(self, witness: str) -> str:
        described = self.sources.get(witness, Source()).description
        return f"{witness}: {described}" if described else witness

    @cached_property
    def sigla(self) -> dict[str, str]:
        return sigla_of(self.edition.grid.audits)

    @cached_property
    def texts(self) -> list[dict[int, str]]:
        """Each row's readings, by column. A place that no witness has is left out."""
        grid = self.edition.grid
        marks = (audit.transcription.decimal for audit in grid.audits.values())
        is_mixed = len(set(marks)) > 1
        rows: list[dict[int, str]] = [{} for _ in grid.rows]
        for locus, text, entry in self.edition.texts():
            if entry:
                text = in_leading_unit(grid, locus, text)
            if entry or is_mixed:
                text = self._with_leading_mark(locus, text)
            rows[locus.row][locus.column] = text
        return rows

    def _with_leading_mark(self, locus: Locus, text: str) -> str:
        """The editor's or the computation's text has a decimal mark if the witnesses' have one."""
        audits = self.edition.grid.audits
        marks = {name: audits[name].transcription.decimal for name in locus.cells}
        if source := next((w for w, cell in locus.cells.items() if cell.printed == text), None):
            return _with_decimal_mark(text, marks[source], self.decimal)
        is_decimal = any(
            cell.number and cell.number.style == Style.DECIMAL and marks[name] in cell.printed
            for name, cell in locus.cells.items()
        )
        found = _ONE_MARK.fullmatch(text) if is_decimal else None
        return _with_decimal_mark(text, found[1], self.decimal) if found else text

    @property
    def decimal(self) -> str:
        return next(iter(self.edition.grid.audits.values())).transcription.decimal

    @cached_property
    def _notations(self) -> dict[int, Notation | None]:
        grid = self.edition.grid
        found = {MARGIN: next(iter(grid.audits.values())).transcription.label_notation}
        for locus in grid.loci():
            if locus.column not in found:
                found[locus.column] = self._notation_at(locus, next(iter(locus.cells)))
            if len(found) > len(grid.columns):
                break
        return found

    def _notation_at(self, locus: Locus, witness: str) -> Notation | None:
        table = self.edition.grid.audits[witness].transcription
        return notation_of(table, locus.cells[witness].column_index)

    def notation(self, column: int) -> Notation | None:
        """That of the first witness which has the column. The labels' is at `MARGIN`."""
        return self._notations.get(column)

    def as_printed(
        self, entry: ApparatusEntry, text: str, witness: str | None
    ) -> tuple[str, Notation | None]:
        """A `witness`'s text, in the column's unit and decimal mark, and the notation it is in."""
        grid = self.edition.grid
        if witness and entry.part == Part.LABEL:
            return text, grid.audits[witness].transcription.label_notation
        locus = grid.at(entry.row_index, entry.column_index) if entry.part == Part.ENTRY else None
        if locus is None:
            return text, self.notation(entry.column_index)
        if witness is None:
            is_lemma = text == self.lemma(entry)
            written = text if is_lemma else self._with_leading_mark(locus, text)
            return written, self.notation(entry.column_index)
        written = in_leading_unit(grid, locus, text)
        writer = witness if written == text else next(iter(locus.cells))
        return self._with_leading_mark(locus, written), self._notation_at(locus, writer)

    @cached_property
    def apparatus(self) -> list[ApparatusEntry]:
        """Every entry, row by row from the headings, with one for each displaced run."""
        return with_runs_folded([*self.edition.labels, *self.edition.entries])

    @cached_property
    def noted(self) -> list[ApparatusEntry]:
        """Those worth printing."""
        return [entry for entry in self.apparatus if mark_of(entry)]

    @property
    def entries_less_omissions(self) -> list[ApparatusEntry]:
        """For a format that tells of omissions as runs of rows."""
        return [one for one in self.apparatus if one.kind != EntryKind.OMISSION or mark_of(one)]

    def position(self, entry: ApparatusEntry) -> Position:
        """Its row, and its place along that row's line. A label's is that of its last part."""
        return entry.row_index, entry.column_index + len(self.labels.headings)

    @cached_property
    def marks(self) -> dict[Position, EditorialMark]:
        """By `position`. A run marks its first cell, and those whose text it moves or puts in doubt."""
        in_runs = (one for one in self.edition.entries if one.run is not None)
        touched = (
            entry
            for entry in in_runs
            if entry.basis == Basis.EMENDED or (entry.awaits_run and _none_is_in_place(entry))
        )
        marked = ((self.position(one), mark_of(one)) for one in (*touched, *self.noted))
        return {position: mark for position, mark in marked if mark}

    def lemma(self, entry: ApparatusEntry) -> str:
        """What the table prints there."""
        if entry.part == Part.ENTRY:
            return self.texts[entry.row_index][entry.column_index]
        return (
            " ".join(self.labels.rows[entry.row_index]) if entry.part == Part.LABEL else entry.text
        )

    def run_title(self, entry: ApparatusEntry) -> str:
        return (
            ""
            if entry.part != Part.RUN or entry.run is None
            else self.edition.runs[entry.run].title
        )

    def address(self, entry: ApparatusEntry) -> tuple[str, str]:
        """Its row and its column, in the edition's words."""
        row = "(headings)" if entry.row_index == MARGIN else self.row_name(entry.row_index)
        if entry.column_index == MARGIN:
            return row, "(labels)"
        return row, self.run_title(entry) or self.columns[entry.column_index]

    @cached_property
    def columns(self) -> list[str]:
        return self.edition.columns

    def parts(self) -> Iterator[tuple[str, list[int]]]:
        """The title and the rows of each section. Most tables are one part, with no title."""
        grid = self.edition.grid
        sections = grid.sections or [""] * len(grid.rows)
        for section, rows in groupby(range(len(grid.rows)), sections.__getitem__):
            yield section, list(rows)

    @cached_property
    def labels(self) -> Labels:
        """In several columns, such as degrees and minutes, where the first witness has them so."""
        grid = self.edition.grid
        headings = next(iter(grid.audits.values())).transcription.label_headings
        parts: dict[int, tuple[str, ...]] = {}
        for locus in grid.loci() if len(headings) > 1 else ():
            for name, cell in locus.cells.items():
                table = grid.audits[name].transcription
                if len(table.label_headings) == len(headings):
                    parts.setdefault(locus.row, table.label_parts[cell.row_index])
        read = zip(self.edition.rows, grid.rows, strict=True)
        emended = {row: text for row, (text, before) in enumerate(read) if text != before}
        if len(parts) == len(grid.rows) > 0 and self.edition.corner == grid.corner:
            parts |= {row: tuple(text.split()) for row, text in emended.items()}
            if all(len(own) == len(headings) for own in parts.values()):
                return Labels(tuple(headings), [parts[row] for row in range(len(grid.rows))])
        whole = enumerate(self._whole_labels())
        return Labels((self.edition.corner,), [(emended.get(row, text),) for row, text in whole])

    def _whole_labels(self) -> list[str]:
        """The grid may have 0,5 from one witness among another's 1 0 and 2 0: keep to the first's."""
        grid = self.edition.grid
        labels, first = list(grid.rows), next(iter(grid.audits.values()))
        table = first.transcription
        if len(grid.audits) > 1 and table.label_notation:
            for label, cells in zip(table.rows, first.grid, strict=True):
                number = read_entry(label, table.label_notation, table.decimal)
                cell = next((cell for cell in cells if cell.attested), None)
                if cell and number and number.value == cell.row_argument:
                    labels[grid.position(cell)[0]] = label
        return labels

    def heading(self) -> list[str]:
        return [*self.labels.headings, *self.columns]

    @cached_property
    def lines(self) -> list[list[str]]:
        """Each row's label and readings."""
        columns = range(len(self.edition.grid.columns))
        return [
            [*labels, *map(texts.get, columns, repeat(""))]
            for labels, texts in zip(self.labels.rows, self.texts, strict=True)
        ]

    def row_name(self, row: int) -> str:
        section = self.edition.grid.sections[row : row + 1]
        return " ".join(filter(None, [*section, *self.labels.rows[row]]))

    @cached_property
    def omissions(self) -> list[Omission]:
        grid = self.edition.grid
        whole = {(gap.witness, row) for gap in grid.gaps for row in gap.rows}
        lacking: dict[str, dict[int, list[str]]] = {name: {} for name in self.sigla}
        for entry in self.edition.entries:
            for reading in entry.readings:
                if reading.status == OMITTED:
                    columns = lacking[reading.witness].setdefault(entry.row_index, [])
                    # A shift in one column loses a cell, though its row is there.
                    if (reading.witness, entry.row_index) not in whole:
                        columns.append(self.columns[entry.column_index])
        found = []
        for witness, rows in lacking.items():
            alike = [(row, (row - i, rows[row])) for i, row in enumerate(sorted(rows))]
            for (_, columns), run in groupby(alike, lambda pair: pair[1]):
                members = [row for row, _ in run]
                first, last = self.row_name(members[0]), self.row_name(members[-1])
                text = f"rows {first} to {last}" if len(members) > 1 else f"row {first}"
                text += f" under {', '.join(columns)}" if columns else ""
                found.append(Omission(witness, range(members[0], members[-1] + 1), text))
        return found

    def omissions_in_words(self) -> dict[str, str]:
        """A sentence for each witness that lacks rows."""
        return {
            witness: f"{self.sigla[witness]} omits {'; '.join(run.text for run in runs)}."
            for witness, runs in groupby(self.omissions, lambda run: run.witness)
        }

    def stale(self) -> list[str]:
        return [stale_text(ruling) for ruling in self.edition.stale]

    def descent_in_words(self) -> str:
        summary = self.edition.descent.summary
        return with_sigla(" ".join(summary), self.sigla)

    def editors(self) -> list[str]:
        named = (ruling.decision.editor for ruling in self.edition.rulings)
        return list(dict.fromkeys(filter(None, named)))


def _none_is_in_place(entry: ApparatusEntry) -> bool:
    """Of the witnesses that the edition follows there."""
    displaced = {one.witness for one in entry.readings if one.is_displaced}
    return entry.is_astray or displaced.issuperset(entry.text_witnesses)


def _with_decimal_mark(text: str, theirs: str, ours: str) -> str:
    """A table can be read with one decimal mark only. Thousands then take the other."""
    if theirs == ours or not re.fullmatch(r"[-+−]?[\d., ]+", text):
        return text
    return text.translate({ord(theirs): ours, ord(ours): theirs})
