"""A table under review. The files are the truth: each request first catches up with them."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

from bassette.audit.notation.entries import notation_of, read_entry
from bassette.edition.collation.grid import Locus
from bassette.edition.decisions import Decision, Finder, as_in_the_files, ids_of, tidied
from bassette.edition.records import Action, ApparatusEntry, Basis, State
from bassette.errors import InputError, quoted
from bassette.review.saving import DecisionFile
from bassette.sources.decision_file import FORMAT_VERSION, decisions_in
from bassette.sources.folder import open_folder
from bassette.sources.table_model import related_files
from bassette.sources.tables import AuditedTable, Progress, Witnesses
from bassette.support.files import digest, locked
from bassette.table.notation.plain import is_infinity

_REMARKS = ("by", "editor", "reason")
_TYPED_KEYS = ("action", "read", "witness", *_REMARKS)
_LOCK = "bassette-review"
_LONGEST_TYPED = 5000  # characters
_STAMP_LENGTH = 16


class Overtaken(Exception):
    """The page that asks is behind the files. The message says how."""


class Unconfirmed(Exception):
    """The new text may be a slip of the hand, and needs the editor's word. The message says why."""


class ReviewSession:
    def __init__(self, path: Path, progress: Progress | None = None) -> None:
        """`path` is the table's folder or its description."""
        self._description = open_folder(path).path
        self._inputs: list[str] = []
        self._file: DecisionFile | None = None
        self.catch_up(progress)

    def catch_up(self, progress: Progress | None = None) -> DecisionFile:
        folder = open_folder(self._description)
        assert folder.decisions
        self.decisions_path = folder.decisions
        if self._file is None or not self._file.is_current():
            self._file = DecisionFile(folder.decisions)
        files = (folder.path, *folder.files, *folder.scan_files, *related_files(folder))
        inputs = [digest(file) for file in files]
        if inputs != self._inputs:
            self._witnesses, self._inputs = Witnesses(folder, progress), inputs
        self.table: AuditedTable = self._witnesses.under(self._file.decisions)
        return self._file

    @property
    def stamp(self) -> str:
        """It changes whenever the cells are audited anew."""
        texts = sorted((w, sorted(own.items())) for w, own in self._witnesses.retranscribed.items())
        return hashlib.sha256(repr((self._inputs, texts)).encode()).hexdigest()[:_STAMP_LENGTH]

    def state(self) -> dict[str, object]:
        return {"audit": self.stamp, "edition": asdict(self.table.edition.record())}

    def decide(self, request: Mapping[str, object]) -> str:
        """Save what the page asks for, and return the decision's id."""
        with locked(self.decisions_path.parent, _LOCK):
            file = self.catch_up()
            if request.get("audit") != self.stamp:
                raise Overtaken("The witnesses have changed since this page was drawn.")
            decision = self._decision_for(request)
            # Tried before it is saved, so that the file never gets one that can't be applied.
            ruling = self._witnesses.under([*file.decisions, decision]).edition.rulings[-1]
            if ruling.state != State.APPLIED:
                raise InputError(f"Not saved: {ruling.why}.")
            file.add(decision)
            self.catch_up()
            return ruling.id

    def amend(self, request: Mapping[str, object]) -> str:
        """Give a decision these remarks in place of its own, and return its new id."""
        with locked(self.decisions_path.parent, _LOCK):
            file = self.catch_up()
            number = _number_of(request.get("id"), file)
            old = file.decisions[number]
            remarks = _typed({key: request.get(key) for key in _REMARKS})
            # Checked as they would be in any decision.
            new = _checked({"row": old.row, "column": old.column, "action": "keep"} | remarks)
            file.replace(number, replace(old, by=new.by, editor=new.editor, reason=new.reason))
            return ids_of(self.catch_up().decisions)[number]

    def undo(self, decision_id: object) -> None:
        with locked(self.decisions_path.parent, _LOCK):
            file = self.catch_up()
            file.remove(_number_of(decision_id, file))
            self.catch_up()

    def _decision_for(self, request: Mapping[str, object]) -> Decision:
        edition = self.table.edition
        grid, row, column = edition.grid, request.get("row_index"), request.get("column_index")
        if type(row) is not int or type(column) is not int:
            raise InputError("A decision needs the whole numbers row_index and column_index.")
        locus = grid.at(row, column) if 0 <= row < len(grid.rows) else None
        if locus is None:
            raise InputError("No witness has this cell.")
        present = {one.id for one in edition.rulings if one.position == (row, column)}
        seen = request.get("seen")
        if any(one not in (seen if isinstance(seen, list) else []) for one in present):
            raise Overtaken("This cell was decided meanwhile, in another tab or by hand.")
        address = {key: v for key, v in Finder(grid).address(row, column).items() if v is not None}
        decision = _checked(address | _typed(request))
        saw = as_in_the_files(locus, edition.transcribed)
        if decision.action == Action.RETRANSCRIBE:
            saw = {name: text for name, text in saw.items() if name == decision.witness}
        elif decision.read is None:
            # Or what is kept would change with the audit's opinion.
            decision = replace(decision, read=self._text_to_keep(locus))
        if decision.action != Action.KEEP and request.get("confirmed") is not True:
            self._check_new_text(locus, decision)
        return replace(decision, saw=saw)

    def _entry_at(self, locus: Locus) -> ApparatusEntry | None:
        entries = self.table.edition.entries
        place = locus.row, locus.column
        return next((one for one in entries if (one.row_index, one.column_index) == place), None)

    def _text_to_keep(self, locus: Locus) -> str:
        """What the edition reads now."""
        entry = self._entry_at(locus)
        if entry is None:
            return tidied(self.table.edition.unreviewed_text(locus))
        if entry.basis == Basis.EMENDED:
            raise InputError("This cell is emended: to keep a witness's reading, say which.")
        return tidied(entry.text)

    def _check_new_text(self, locus: Locus, decision: Decision) -> None:
        text, entry = decision.read, self._entry_at(locus)
        if not text:
            raise Unconfirmed("The new text is empty.")
        if entry and text == entry.lemma:
            return
        audits = self.table.edition.grid.audits
        tables = [
            (audits[name].transcription, cell.column_index) for name, cell in locus.cells.items()
        ]
        if any(cell.choice for name in locus.cells for cell in audits[name].cells):
            if not any(text in row for table, _ in tables for row in table.cells):
                raise Unconfirmed(f"{quoted(text)} is no mark that this chart has elsewhere.")
            return
        numbers = (read_entry(text, notation_of(table, j), table.decimal) for table, j in tables)
        # A letter that stands for a figure, as in 1.6O10, makes a misprint and not a number.
        if not is_infinity(text) and not any(number and not number.glyph for number in numbers):
            raise Unconfirmed(f"{quoted(text)} is no number as this table writes them.")


def _number_of(decision_id: object, file: DecisionFile) -> int:
    ids: list[object] = [*ids_of(file.decisions)]
    if decision_id not in ids:
        raise Overtaken("That decision was taken back or changed, in another tab or by hand.")
    return ids.index(decision_id)


def _checked(entry: Mapping[str, object]) -> Decision:
    document = {"format_version": FORMAT_VERSION, "decisions": [entry]}
    return decisions_in(document, "Not saved")[0]


def _typed(request: Mapping[str, object]) -> dict[str, str]:
    typed = {}
    for key in _TYPED_KEYS:
        text = request.get(key)
        if text is None:
            continue
        if not isinstance(text, str) or len(text) > _LONGEST_TYPED:
            raise InputError(
                f"Not saved: {key} must be text of at most {_LONGEST_TYPED} characters."
            )
        text = text.encode(errors="replace").decode()  # half of a surrogate pair can't be saved
        # To read nothing is a decision, but an empty reason is none.
        if text.strip() or key == "read":
            typed[key] = text if key == "witness" else tidied(text)
    return typed
