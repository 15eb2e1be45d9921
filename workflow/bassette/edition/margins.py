"""Labels and headings as cells: each witness's own, and their entries in the apparatus."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from bassette.audit.notation.entries import Candidates, read_labels
from bassette.audit.reading.line_kinds import wording
from bassette.edition.collation.grid import Grid, Position
from bassette.edition.decisions import Ruling, Transcribed, tidied
from bassette.edition.records import (
    MARGIN,
    Action,
    ApparatusEntry,
    Basis,
    EntryKind,
    Part,
    Query,
    Reading,
)
from bassette.support.expressions import write_number
from bassette.table.notation.labels import numbers_in
from bassette.table.terms import Diagnosis, Status

CORNER = (MARGIN, MARGIN)
_PLAIN_NUMBER = re.compile(r"\d+(?:\.\d+)?[¼½¾]?|[¼½¾]")
_QUARTERS = {Fraction(1, 4): "¼", Fraction(1, 2): "½", Fraction(3, 4): "¾"}


@dataclass
class WrongMargin:
    """A label or heading that the entries beside it belie."""

    numbers: dict[str, Fraction | None] = field(default_factory=dict)  # that they fit, by witness
    queries: list[Query] = field(default_factory=list)


def part_at(position: Position) -> Part:
    row, column = position
    return Part.HEADING if row == MARGIN else Part.LABEL if column == MARGIN else Part.ENTRY


def renumbered(text: str, number: Fraction | None) -> str | None:
    """`4 per c.` for `5 per c.`. Nothing where the number is written in a less plain way."""
    if number is None or len(_PLAIN_NUMBER.findall(text)) != 1:
        return None
    whole, part = divmod(number, 1)
    is_in_quarters = part in _QUARTERS and whole >= 0 and not re.search(r"\d\.\d", text)
    figures = f"{whole or ''}{_QUARTERS[part]}" if is_in_quarters else write_number(number)
    mended = _PLAIN_NUMBER.sub(figures, text)
    return mended if numbers_in(mended) == [number] else None


class Margins:
    """Positions are the grid's, with `MARGIN` for the column of labels or the row of headings."""

    def __init__(
        self, grid: Grid, transcribed: Transcribed, wrong: Mapping[Position, WrongMargin]
    ) -> None:
        self.grid, self.transcribed, self.wrong = grid, transcribed, wrong

    @cached_property
    def _collated(self) -> dict[Position, dict[str, Position]]:
        """A witness's row is that of its cells in the grid's row, but for any that have strayed."""
        found: dict[Position, dict[str, Position]] = {}
        strays = (locus for locus in self.grid.loci() if locus.displaced)
        for are_strays, loci in ((False, self.grid.loci()), (True, strays)):
            for locus in loci:
                in_row = found.setdefault((locus.row, MARGIN), {})
                in_column = found.setdefault((MARGIN, locus.column), {})
                if len(in_row) == len(in_column) == len(self.grid.audits):
                    continue
                for name, cell in locus.cells.items():
                    if (name in locus.displaced) == are_strays:
                        in_row.setdefault(name, (cell.row_index, MARGIN))
                        in_column.setdefault(name, (MARGIN, cell.column_index))
        return found

    def own_places(self, position: Position) -> dict[str, Position]:
        """Where each witness that has this label or heading has it, in their order."""
        if len(self.grid.audits) == 1 or position == CORNER:
            return dict.fromkeys(self.grid.audits, position)
        found = self._collated.get(position, {})
        return {name: found[name] for name in self.grid.audits if name in found}

    def texts(self, position: Position) -> dict[str, str]:
        return {
            name: self.grid.audits[name].transcription.text_at(*own)
            for name, own in self.own_places(position).items()
        }

    def shown(self, position: Position) -> str:
        """What the edition reads there, unless the editor says otherwise."""
        row, column = position
        if position == CORNER:
            return self.grid.corner
        return self.grid.columns[column] if row == MARGIN else self.grid.rows[row]

    def _say_the_same(self, witness: str, first: str, second: str) -> bool:
        """`3 per c.` is `3 per cent`, and `7=12` will do for `12`."""
        if first == second:
            return True
        decimal = self.grid.audits[witness].transcription.decimal
        ours, theirs = ({*numbers_in(text, decimal)} for text in (first, second))
        return bool(ours & theirs) if ours or theirs else wording(first) == wording(second)

    def _agreeing(self, position: Position, text: str) -> list[str]:
        texts = self.texts(position)
        alike = [name for name, own in texts.items() if self._say_the_same(name, own, text)]
        if len(alike) == len(texts) or part_at(position) != Part.LABEL or not self._in_parts:
            return alike
        read = {w: self._in_parts[w][i] for w, (i, _) in self.own_places(position).items()}
        meant = [read[name] for name, own in texts.items() if own == text and read[name]]
        return [name for name in texts if name in alike or read[name] in meant]

    @cached_property
    def _in_parts(self) -> dict[str, Candidates]:
        """What each witness's labels are read as, if any has them in parts: `0 30` is `0.5`."""
        tables = {name: audit.transcription for name, audit in self.grid.audits.items()}
        if not any(table.label_notation for table in tables.values()):
            return {}
        return {name: read_labels(table, {})[0] for name, table in tables.items()}

    def variants(self) -> Iterator[Position]:
        """Where the witnesses differ in what they say, and not just in how."""
        for position, own in self._collated.items() if len(self.grid.audits) > 1 else ():
            if len(self._agreeing(position, self.shown(position))) < len(own):
                yield position

    def entry(self, position: Position, rulings: Sequence[Ruling], is_open: bool) -> ApparatusEntry:
        """`is_open` is false if nothing is held against it, or if a run accounts for that."""
        texts, wrong = self.texts(position), self.wrong.get(position, WrongMargin())
        text = self.shown(position)
        agreeing = self._agreeing(position, text) if is_open else list(texts)
        differs = 0 < len(agreeing) < len(texts)
        basis = Basis.CHOSEN if differs else Basis.AGREED
        if verdict := next((one.decision for one in rulings if one.is_the_verdict), None):
            basis = Basis.KEPT if verdict.action == Action.KEEP else Basis.EMENDED
            text = text if verdict.read is None else verdict.read.strip()
            agreeing = [name for name, own in texts.items() if tidied(own) == tidied(text)]
            agreeing = self._agreeing(position, text) if agreeing else []
        sound = [name for name in texts if name not in wrong.numbers]
        mended = (renumbered(texts[name], x) for name, x in wrong.numbers.items() if name in texts)
        lemma = next(filter(None, mended), None)
        if differs and wrong.numbers and sound:
            lemma = texts[sound[0]]
        kind = EntryKind.QUERY if wrong.numbers else EntryKind.DECISION
        row, column = position
        return ApparatusEntry(
            "" if row == MARGIN else self.grid.rows[row],
            "" if column == MARGIN else self.grid.columns[column],
            EntryKind.VARIANT if differs else kind,
            lemma,
            [self._reading(name, position, own) for name, own in texts.items()],
            supported=sound if wrong.numbers else [],
            sharing_a_fault=[],
            row_index=row,
            column_index=column,
            text=text,
            text_witnesses=agreeing,
            basis=basis,
            ground="the entries beside it bear it out" if basis == Basis.CHOSEN else "",
            decisions=[ruling.record() for ruling in rulings],
            queries=wrong.queries,
            to_review=is_open and verdict is None,
            part=part_at(position),
        )

    def _reading(self, witness: str, position: Position, text: str) -> Reading:
        own = self.own_places(position)[witness]
        in_file = self.transcribed.get(witness, {}).get(own)
        return Reading(witness, text, Status.UNCHECKED, Diagnosis.NONE, transcribed=in_file)
