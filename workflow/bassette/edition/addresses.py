"""From the labels by which a decision names its cell to a place in the grid, and back."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from bassette.edition.collation.grid import Position
from bassette.edition.decisions import Decision, tidied
from bassette.edition.margins import CORNER, part_at
from bassette.edition.records import MARGIN, Part
from bassette.edition.sites import Sites
from bassette.errors import quoted
from bassette.table.headings import columns_headed
from bassette.table.notation.labels import numbers_in

_LABELS = "@0"  # as a `column`, since the entries' are counted from 1
_NO_CELL = "no witness has this cell"


class Named(NamedTuple):
    """Where a decision's labels point."""

    rows: list[int]  # all that have its label
    columns: list[int]
    position: Position | None
    why_not: str = ""


class Addresses:
    """An address is a place in the files' grid, which no emendation or retranscription alters."""

    def __init__(self, sites: Sites) -> None:
        self.sites, self._filed = sites, sites.filed
        self._labels, self._headings = self._filed.grid.rows, self._filed.grid.columns
        self._sections = self._filed.grid.sections
        self._columns: dict[str, list[int]] = {}

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for i, label in enumerate(self._labels):
            rows.setdefault(tidied(label), []).append(i)
        return rows

    @cached_property
    def _rows_in_any_witness(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for i, shown in enumerate(self.sites.grid.rows):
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

    def of(self, position: Position, witness: str | None = None) -> dict[str, str | int]:
        """The keys by which a decision names this place, or this witness's text there."""
        row, column = self.sites.place_in(self._filed, position, [witness]) or position
        keys: dict[str, str | int] = {}
        if row != MARGIN:
            keys["row"] = self._labels[row]
            section = self._sections[row] if self._sections else None
            alike = _in_section(self._rows[tidied(self._labels[row])], self._sections, section)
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
        return _in_section(rows, self._sections, decision.section)

    def rows_in_any_witness(self, decision: Decision) -> list[int]:
        """A wrong label names its row too, though the edition follows another witness there."""
        rows = self._rows_in_any_witness.get(tidied(decision.row or ""), [])
        rows = [] if decision.part == Part.HEADING else rows
        return _in_section(rows, self.sites.grid.sections, decision.section)

    def _headed(self, name: str) -> list[int]:
        if name not in self._columns:
            by_position = [j for j in range(MARGIN, len(self._headings)) if name == f"@{j + 1}"]
            self._columns[name] = by_position or columns_headed(name, self._headings)
        return self._columns[name]

    def named(self, decision: Decision) -> Named:
        """In the present grid."""
        named = self._named_in_the_files(decision)
        if self._filed is self.sites:
            return named

        def now(position: Position) -> Position | None:
            return self._filed.place_in(self.sites, position, [decision.witness, *decision.saw])

        rows = [at[0] for i in named.rows if (at := now((i, MARGIN)))]
        columns = [at[1] for j in named.columns if (at := now((MARGIN, j)))]
        if not columns and decision.column:  # it may go by the heading as retranscribed
            columns = columns_headed(decision.column, self.sites.grid.columns)
        position = named.position and now(named.position)
        why_not = named.why_not or ("" if position else _NO_CELL)
        return Named(rows, columns, position, why_not)

    def _named_in_the_files(self, decision: Decision) -> Named:
        rows = self._labelled(decision)
        columns = self._headed(decision.column or "")
        if decision.part == Part.LABEL:
            columns = [MARGIN]
        elif decision.part == Part.HEADING:
            is_corner = tidied(decision.column or "") == tidied(self._filed.grid.corner)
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
        elif not self._filed.own_places(position := (chosen[0], columns[0])):
            why = _NO_CELL
        else:
            return Named(rows, columns, position)
        return Named(rows, columns, None, why)


def _in_section(rows: list[int], sections: Sequence[str] | None, section: str | None) -> list[int]:
    return [i for i in rows if not (section and sections) or sections[i] == section]
