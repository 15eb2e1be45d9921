"""From the labels by which a decision names its cell to a place in the grid, and back."""

from functools import cached_property
from typing import NamedTuple

from bassette.audit.reading.line_kinds import label_value
from bassette.edition.collation.grid import Position
from bassette.edition.decisions import Decision, tidied
from bassette.edition.margins import CORNER, part_at
from bassette.edition.records import MARGIN, Action, Part
from bassette.edition.sites import Sites
from bassette.errors import quoted
from bassette.table.headings import columns_headed
from bassette.table.notation.labels import numbers_in

_LABELS = "@0"  # as a `column`, since the entries' are counted from 1


class Named(NamedTuple):
    """Where a decision's labels point."""

    rows: list[int]  # all that have its label
    columns: list[int]
    position: Position | None
    why_not: str = ""


class Addresses:
    """Labels are those of the files, which neither an emendation nor a retranscription alters."""

    def __init__(self, sites: Sites) -> None:
        self.sites, self.grid = sites, sites.grid
        self._columns: dict[str, list[int]] = {}

    def _name(self, margin: Position) -> str:
        shown = self.sites.margins.shown(margin)
        if not self.sites.transcribed:
            return shown
        part = part_at(margin)
        now, in_files = self.sites.texts(part, margin), self.sites.in_the_files(part, margin)
        return next((in_files[name] for name in now if now[name] == shown), shown)

    @cached_property
    def _labels(self) -> list[str]:
        return [self._name((i, MARGIN)) for i in range(len(self.grid.rows))]

    @cached_property
    def _headings(self) -> list[str]:
        return [self._name((MARGIN, j)) for j in range(len(self.grid.columns))]

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for i, label in enumerate(self._labels):
            rows.setdefault(tidied(label), []).append(i)
        return rows

    @cached_property
    def _rows_in_any_witness(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for i, shown in enumerate(self.grid.rows):
            for label in {shown, *self.sites.in_the_files(Part.LABEL, (i, MARGIN)).values()}:
                rows.setdefault(tidied(label), []).append(i)
        return rows

    @cached_property
    def _rows_by_number(self) -> dict[object, list[int]]:
        """12 will do for the row headed `12.` or, failing that, `7=12`."""
        alone: dict[object, list[int]] = {}
        largest: dict[object, list[int]] = {}
        for i, numbers in enumerate(map(numbers_in, self._labels)):
            if numbers:
                (alone if len(numbers) == 1 else largest).setdefault(max(numbers), []).append(i)
        return largest | alone

    def _in_section(self, rows: list[int], section: str | None) -> list[int]:
        sections = self.grid.sections
        return [i for i in rows if not (section and sections) or sections[i] == section]

    def of(self, position: Position) -> dict[str, str | int]:
        """The keys by which a decision names this place."""
        row, column = position
        keys: dict[str, str | int] = {}
        if row != MARGIN:
            keys["row"] = self._labels[row]
            section = self.grid.sections[row] if self.grid.sections else None
            alike = self._in_section(self._rows[tidied(self._labels[row])], section)
            keys |= {"section": section} if section is not None else {}
            keys |= {"occurrence": alike.index(row) + 1} if len(alike) > 1 else {}
        if position == CORNER:
            keys["column"] = _LABELS
        elif column != MARGIN:
            heading = self._headings[column]
            keys["column"] = heading if self._headed(heading) == [column] else f"@{column + 1}"
        return keys if part_at(position) == Part.ENTRY else keys | {"part": part_at(position)}

    def _labelled(self, decision: Decision) -> list[int]:
        if decision.row is None or decision.part == Part.HEADING:
            return [MARGIN]
        label = tidied(decision.row)
        rows = self._rows.get(label, [])
        if not rows and len(numbers := numbers_in(label)) == 1:
            rows = self._rows_by_number.get(numbers[0], [])
        return self._in_section(rows, decision.section)

    def rows_in_any_witness(self, decision: Decision) -> list[int]:
        """A wrong label names its row too, though the edition follows another witness there."""
        rows = self._rows_in_any_witness.get(tidied(decision.row or ""), [])
        return [] if decision.part == Part.HEADING else self._in_section(rows, decision.section)

    def _headed(self, name: str) -> list[int]:
        if name not in self._columns:
            by_position = [j for j in range(MARGIN, len(self._headings)) if name == f"@{j + 1}"]
            self._columns[name] = (
                by_position
                or columns_headed(name, self._headings)
                or columns_headed(name, self.grid.columns)
            )
        return self._columns[name]

    def named(self, decision: Decision) -> Named:
        rows = self._labelled(decision)
        columns = self._headed(decision.column or "")
        if decision.part == Part.LABEL:
            columns = [MARGIN]
        elif decision.part == Part.HEADING:
            is_corner = tidied(decision.column or "") == tidied(self._name(CORNER))
            columns = columns or [MARGIN] * is_corner
        else:
            columns = [j for j in columns if j != MARGIN]
        chosen = rows
        if decision.occurrence:
            chosen = rows[decision.occurrence - 1 : decision.occurrence]
        row, column = quoted(decision.row or ""), quoted(decision.column or "")
        if len(chosen) > 1:
            why = f"{len(chosen)} rows are labelled {row}: say which with `occurrence`"
        elif not chosen:
            why = f"the table has no row {row}"
        elif len(columns) != 1:
            why = f"the table has {'several columns' if columns else 'no column'} {column}"
        elif not self.sites.own_places(position := (chosen[0], columns[0])):
            why = "no witness has this cell"
        else:
            return Named(rows, columns, position)
        return Named(rows, columns, None, why)

    def would_repeat_a_label(self, decision: Decision, position: Position) -> bool:
        """Once the file's wrong 31 is made 13, a decision on it must not pass to the true 31."""
        row = position[0]
        if decision.part != Part.LABEL or decision.action == Action.KEEP:
            return False
        is_taken = any(i != row for i in self._rows.get(tidied(decision.read or ""), []))
        if not is_taken or self.sites.is_doubted(position):
            return False
        about = [label_value(label) for label in self._labels[max(0, row - 1) : row + 2]]
        numbers = [number for number in about if number is not None]
        in_order = sorted({*numbers}) in (numbers, numbers[::-1])
        return len(numbers) == len(about) and in_order
