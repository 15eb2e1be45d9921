"""The apparatus in its usual form: by rows, each note as lemma ] reading sigla."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from bassette.edition.exports.printed.figures import marked, with_minus
from bassette.edition.exports.printed.records import Face, Span, Text
from bassette.edition.exports.printed.sheets import column_numbers
from bassette.edition.exports.publication import Publication
from bassette.edition.exports.wording import (
    SIGNS,
    applied,
    machine_remarks,
    mark_of,
    other_readings,
    verdict,
)
from bassette.edition.records import MARGIN, OMITTED, ApparatusEntry, Basis, Part, RulingRecord
from bassette.table.terms import FAULTS

_NO_BREAK = "\N{NO-BREAK SPACE}"
_LONGEST_UNBROKEN = 24  # characters of a reading or a heading
_BETWEEN_NOTES = "\N{EM SPACE}"
# What the editor's shorthand means, for those that the apparatus uses.
ABBREVIATIONS = {
    "comp.": "the computed value",
    "om.": "omitted by",
    "retr.": "retranscribed by the editor",
}


def _italic(text: str) -> Span:
    return Span(Face.ITALIC, text)


def _unbroken(text: str) -> str:
    return text.replace(" ", _NO_BREAK) if len(text) <= _LONGEST_UNBROKEN else text


def _joined(texts: Iterable[Text], joint: str) -> Text:
    return tuple(piece for text in texts if text for piece in (joint, *text))[1:]


class Annotator:
    def __init__(self, publication: Publication) -> None:
        self.publication = publication
        self._is_collated = len(publication.sigla) > 1
        self._is_signed = len(publication.editors()) > 1  # a lone editor is named under the title
        headings = [f"({_unbroken(heading)})" for heading in publication.columns]
        self._columns = column_numbers(publication.columns) or headings
        self._queries_told: set[str] = set()

    def lines(self) -> Iterator[Text]:
        for row, entries in groupby(self.publication.noted, lambda entry: entry.row_index):
            name = "Headings" if row == MARGIN else self._row_name(row)
            notes = _joined(map(self._note, entries), _BETWEEN_NOTES)
            yield Span(Face.BOLD, _unbroken(name)), "\N{EN SPACE}", *notes

    def omissions(self) -> Text:
        """Witnesses that lack the same rows are named together."""
        lacking: dict[str, list[str]] = {}
        for witness, runs in groupby(self.publication.omissions, lambda run: run.witness):
            rows = "; ".join(run.text for run in runs)
            lacking.setdefault(rows, []).append(self.publication.sigla[witness])
        sentences = (
            (_italic(" ".join(sigla)), f" omit{'s' * (len(sigla) == 1)} {rows.removesuffix('.')}.")
            for rows, sigla in lacking.items()
        )
        return _joined(sentences, " ")

    def _row_name(self, row: int) -> str:
        publication = self.publication
        label = marked(" ".join(publication.labels.rows[row]), publication.notation(MARGIN))
        return " ".join(filter(None, [*publication.edition.grid.sections[row : row + 1], label]))

    def _place(self, entry: ApparatusEntry) -> str:
        if entry.part == Part.RUN:
            return f"({self.publication.run_title(entry)})"
        if entry.part != Part.ENTRY:
            return "(label)" if entry.part == Part.LABEL else ""
        return self._columns[entry.column_index] if len(self._columns) > 1 else ""

    def _reading(self, entry: ApparatusEntry, text: str, witness: str | None = None) -> str | Span:
        """In the marks of the witness that has it, or else in the edition's."""
        if not text:
            return _italic("blank")
        if entry.part in (Part.ENTRY, Part.LABEL):
            text = marked(*self.publication.as_printed(entry, text, witness))
        return _unbroken(text)

    def _sigla(self, witnesses: Iterable[str]) -> Text:
        sigla = " ".join(self.publication.sigla[witness] for witness in witnesses)
        return (_NO_BREAK, _italic(_unbroken(sigla))) if self._is_collated and sigla else ()

    def _editors_words(self, decision: RulingRecord | None) -> Text:
        if decision is None:
            return ()
        blame = f"{decision.by}’s fault" if decision.by else ""
        words = ": ".join(filter(None, [blame, (decision.reason or "").strip().removesuffix(".")]))
        words = "; ".join(filter(None, [words, decision.editor if self._is_signed else ""]))
        return (f" ({words})",) if words else ()

    def _variants(self, entry: ApparatusEntry) -> Iterator[Text]:
        """Those that differ only in their unit or decimal mark are one reading."""
        alike: dict[str | Span, list[str]] = {}
        for group in other_readings(entry):
            reading = self._reading(entry, group[0].printed, group[0].witness)
            alike.setdefault(reading, []).extend(one.witness for one in group)
        for reading, names in alike.items():
            yield reading, *self._sigla(name for name in self.publication.sigla if name in names)

    def _absences(self, entry: ApparatusEntry) -> Text:
        """The witnesses that lack the cell here, of which `sic` would be untrue."""
        lacking = [one.witness for one in entry.readings if one.status == OMITTED]
        omitted = (_italic("om."), *self._sigla(lacking)) if lacking else ()
        is_moved = self._is_collated and any(one.is_displaced for one in entry.readings)
        is_moved &= entry.part == Part.ENTRY and entry.run is not None
        return _joined([self._displacements(entry) if is_moved else (), omitted], "; ")

    def _displacements(self, entry: ApparatusEntry) -> Text:
        """Of a run, or a cell in one: where each witness has it."""
        elsewhere: dict[str, list[str]] = {}
        for reading in entry.readings:
            if reading.is_displaced:
                # Beside another row, a heading is only the same in other words.
                word, label = ("to", reading.row) if reading.row else ("under", reading.column)
                where = f"{word} {with_minus(label)}" if label else ""
                elsewhere.setdefault(where, []).append(reading.witness)
        told = [(_unbroken(where), *self._sigla(names)) for where, names in elsewhere.items()]
        return _joined([(_italic("displaced"),), _joined(told, "; ")], " ")

    def _doubt(self, entry: ApparatusEntry) -> Text:
        """Why it awaits review, if no variant shows that. Once it is decided, the editor says."""
        if entry.basis not in (Basis.AGREED, Basis.CHOSEN):
            return ()
        followed = (one for one in entry.readings if one.witness in entry.text_witnesses)
        is_wrong = entry.part != Part.ENTRY or any(one.status in FAULTS for one in followed)
        if entry.lemma and entry.lemma != entry.text and is_wrong and not entry.is_astray:
            return _italic("comp."), _NO_BREAK, self._reading(entry, entry.lemma)
        if entry.basis == Basis.CHOSEN or not entry.to_review:
            return ()
        if entry.is_astray:
            return (_italic("displaced"),)
        if entry.queries:
            lacking = {one.witness for one in entry.readings if one.status == OMITTED}
            queried = dict.fromkeys(q.witness for q in entry.queries if q.witness not in lacking)
            return (_italic("queried"), *self._sigla(queried)) if queried else self._absences(entry)
        return (_italic("suspect"),)

    def _retranscriptions(self, entry: ApparatusEntry) -> Iterator[Text]:
        for reading in entry.readings:
            if reading.transcribed is not None:
                decision = next((d for d in applied(entry) if d.witness == reading.witness), None)
                was = self._reading(entry, reading.transcribed, reading.witness)
                sigla = self._sigla([reading.witness])
                yield _italic("retr."), " from ", was, *sigla, *self._editors_words(decision)

    def _machine_words(self, entry: ApparatusEntry) -> Text:
        """A query that bears on many cells is told at the first."""
        remarks = machine_remarks(entry, self.publication.sigla)
        new = [text for _, text in remarks if text not in self._queries_told]
        self._queries_told.update(text for kind, text in remarks if kind == "query")
        return (Span(Face.MACHINE, f" [{' '.join(new)}]"),) if new else ()

    def _note(self, entry: ApparatusEntry) -> Text:
        place, mark = self._place(entry), mark_of(entry)
        assert mark
        text = self.publication.lemma(entry)
        lemma = self._reading(entry, text), Span(Face.SIGN, SIGNS[mark]), f"{_NO_BREAK}] "
        against = self._displacements(entry) if entry.part == Part.RUN else self._doubt(entry)
        readings = _joined([*self._variants(entry), against], "; ")
        if decision := verdict(entry):
            readings = readings or self._absences(entry) or (_italic("sic"),)
            readings += self._editors_words(decision)
        said = _joined([readings, *self._retranscriptions(entry)], "; ") or (_italic("sic"),)
        stop = "" if isinstance(said[-1], str) and said[-1].endswith(".") else "."
        return (
            *([place + _NO_BREAK] if place else []),
            *lemma,
            *said,
            stop,
            *self._machine_words(entry),
        )
