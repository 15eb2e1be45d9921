"""A table under review. The files are the truth: each request first catches up with them."""

import hashlib
import os
import secrets
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from bassette.audit.notation.entries import notation_of, read_entry
from bassette.edition.collation.grid import Position
from bassette.edition.decisions import Decision, tidied
from bassette.edition.margins import part_at
from bassette.edition.namesakes import entries_beside
from bassette.edition.records import MARGIN, Action, Basis, Part, State
from bassette.edition.rulings import Rulings
from bassette.errors import InputError, quoted
from bassette.review.changes import changes_between, plain
from bassette.review.saving import DecisionFile
from bassette.sources.decision_file import FORMAT_VERSION, decisions_in
from bassette.sources.folder import open_folder
from bassette.sources.table_model import related_files
from bassette.sources.tables import AuditedTable, Progress, Witnesses
from bassette.support.files import digest, locked
from bassette.table.notation.labels import numbers_in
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
        self._folder = open_folder(path)
        self._listing = self._other_files()
        self._inputs: list[str] = []
        self._file: DecisionFile | None = None
        self._applied: tuple[object, object] = (None, None)  # the witnesses and the decisions
        self._stamped: tuple[object, str] = (None, "")  # the retranscriptions, and their stamp
        self.catch_up(progress)
        self._before = self.revision, self.table.edition

    @property
    def decisions_path(self) -> Path:
        assert self._folder.decisions
        return self._folder.decisions

    def _other_files(self) -> object:
        """To open the folder takes a look into each of its YAML files, and the decisions are long."""
        description = self._folder.path
        others = (one for one in os.scandir(description.parent) if one.name[0] != ".")
        names = {one.name for one in others} - {self.decisions_path.name}
        return names, digest(description)

    def catch_up(self, progress: Progress | None = None) -> DecisionFile:
        if (listing := self._other_files()) != self._listing:
            self._folder, self._listing = open_folder(self._folder.path), listing
        folder, file = self._folder, self._file
        if file is None or file.path != folder.decisions or not file.is_current():
            file = self._file = DecisionFile(self.decisions_path)
        files = (folder.path, *folder.files, *folder.scan_files, *related_files(folder))
        inputs = [digest(file) for file in files]
        if inputs != self._inputs:
            self._witnesses, self._inputs = Witnesses(folder, progress), inputs
        if self._applied[0] is not self._witnesses or self._applied[1] is not file.decisions:
            self._adopt(self._witnesses.under(file.decisions), file)
        return file

    def _adopt(self, table: AuditedTable, file: DecisionFile) -> None:
        self.table, self._applied = table, (self._witnesses, file.decisions)
        self.revision = secrets.token_hex(_STAMP_LENGTH // 2)
        texts = self._witnesses.retranscribed
        if self._stamped[0] is not texts:
            ordered = sorted((name, sorted(own.items())) for name, own in texts.items())
            stamp = hashlib.sha256(repr((self._inputs, ordered)).encode()).hexdigest()
            self._stamped = texts, stamp[:_STAMP_LENGTH]

    @property
    def stamp(self) -> str:
        """It changes whenever the cells are audited anew."""
        return self._stamped[1]

    @property
    def _rulings(self) -> Rulings:
        return self.table.edition.editing.rulings

    def state(self, since: str | None = None) -> dict[str, object]:
        """Without the edition, for a page that has this revision already."""
        state: dict[str, object] = {"audit": self.stamp, "revision": self.revision}
        if since != self.revision:
            state["edition"] = plain(self.table.edition.record())
        return state

    def changes(self) -> dict[str, object]:
        """Since the last request for a change came."""
        base, edition = self._before
        changed = changes_between(edition, self.table.edition)
        return self.state(self.revision) | {"base": base, "edition": changed}

    def decide(self, request: Mapping[str, object]) -> str:
        """Save what the page asks for, and return the decision's id."""
        with self._changing() as file:
            if request.get("audit") != self.stamp:
                raise Overtaken("The witnesses have changed since this page was drawn.")
            decision = self._decision_for(request)
            return self._save(file, len(file.decisions), decision, lambda: file.add(decision))

    def amend(self, request: Mapping[str, object]) -> str:
        """Give a decision these remarks in place of its own, and return its new id."""
        with self._changing() as file:
            number = self._number_of(request.get("id"))
            # Undo gives back a reason that was written by hand, with its lines.
            remarks = _typed({key: request.get(key) for key in _REMARKS}, verbatim=["reason"])
            # Checked as they would be in any decision.
            new = _checked({"row": "", "column": "", "action": "keep"} | remarks)
            old = file.decisions[number]
            file.replace(number, replace(old, by=new.by, editor=new.editor, reason=new.reason))
            self.catch_up()
            return self._rulings[number].id

    def confirm(self, request: Mapping[str, object]) -> str:
        """Make a stale decision again, on what the witnesses read now. Returns its new id."""
        with self._changing() as file:
            number = self._number_of(request.get("id"))
            stale = self._rulings[number]
            if stale.state != State.STALE:
                raise Overtaken("That decision is no longer stale.")
            if request.get("audit", self.stamp) != self.stamp:
                raise Overtaken("The witnesses have changed since this page was drawn.")
            position = self._position(request) if "row_index" in request else stale.position
            if position is None:
                raise InputError(f"Not confirmed: {stale.why}. Select its cell first.")
            old = stale.decision
            if old.is_about not in (part_at(position), Part.RUN):
                raise InputError(f"Not confirmed: the decision is about {old.place}.")
            keys = {key: value for key, value in old.stated().items() if key in _TYPED_KEYS}
            if old.witness and old.witness not in self.table.edition.grid.audits:
                keys |= _typed({"witness": request.get("witness")})
            decision = self._decision_at(position, old.part == Part.RUN, keys)
            return self._save(file, number, decision, lambda: file.replace(number, decision))

    def undo(self, decision_id: object) -> None:
        with self._changing() as file:
            file.remove(self._number_of(decision_id))
            self.catch_up()

    @contextmanager
    def _changing(self) -> Iterator[DecisionFile]:
        with locked(self.decisions_path.parent, _LOCK):
            self._before = self.revision, self.table.edition
            yield self.catch_up()

    def _save(
        self, file: DecisionFile, number: int, decision: Decision, write: Callable[[], None]
    ) -> str:
        """It is tried first, so that the file never gets one that can't be applied."""
        meant = [*file.decisions[:number], decision, *file.decisions[number + 1 :]]
        try:
            table = self._witnesses.under(meant)
            ruling = table.edition.rulings[number]
            if ruling.state != State.APPLIED:
                raise InputError(f"Not saved: {ruling.why or 'the cell has a later decision'}.")
            write()
        except BaseException:
            self.table = self._witnesses.under(file.decisions)
            raise
        self._adopt(table, file)
        return ruling.id

    def _number_of(self, decision_id: object) -> int:
        number = self._rulings.number_of(decision_id) if isinstance(decision_id, str) else None
        if number is None:
            raise Overtaken("That decision was taken back or changed, in another tab or by hand.")
        return number

    def _position(self, request: Mapping[str, object]) -> Position:
        grid = self.table.edition.grid
        row, column = request.get("row_index"), request.get("column_index")
        if type(row) is not int or type(column) is not int:
            raise InputError("A decision needs the whole numbers row_index and column_index.")
        is_inside = MARGIN <= row < len(grid.rows) and MARGIN <= column < len(grid.columns)
        if not (is_inside and self._rulings.sites.own_places((row, column))):
            raise InputError("No witness has this cell.")
        return row, column

    def _decision_for(self, request: Mapping[str, object]) -> Decision:
        position, seen = self._position(request), request.get("seen")
        entry = self.table.edition.apparatus.get(position)
        for present in entry.decisions if entry else ():
            if present.id not in (seen if isinstance(seen, list) else []):
                raise Overtaken("This cell was decided meanwhile, in another tab or by hand.")
        decision = self._decision_at(position, request.get("part") == Part.RUN, _typed(request))
        is_new_text = decision.action != Action.KEEP and decision.part != Part.RUN
        if is_new_text and request.get("confirmed") is not True:
            text = self.table.edition.text_at(position)
            is_unchanged = decision.read == text and (entry is None or entry.basis == Basis.AGREED)
            if decision.action == Action.EMEND and is_unchanged:
                raise Unconfirmed(f"{quoted(decision.read)} is what it reads already: keep that.")
            self._check_new_text(position, decision.read)
        return decision

    def _decision_at(self, position: Position, is_run: bool, keys: dict[str, Any]) -> Decision:
        sites, addresses = self._rulings.sites, self._rulings.addresses
        if is_run:
            if (run := sites.run_at(position)) is None:
                raise InputError("Not saved: nothing is out of place there.")
            position = run.positions[0]
            keys = {key: value for key, value in keys.items() if key != "read"} | {"part": Part.RUN}
        decision = _checked(addresses.of(position, keys.get("witness")) | keys)
        if decision.action == Action.KEEP and decision.read is None and not is_run:
            # Or what is kept would change with the audit's opinion.
            decision = replace(decision, read=self._text_to_keep(position))
        # A retranscription notes the other witnesses too, to tell its own from them if it is renamed.
        saw = sites.in_the_files(decision.is_about, position)
        return replace(decision, saw=saw, beside=entries_beside(sites, position))

    def _text_to_keep(self, position: Position) -> str:
        """What the edition reads now."""
        entry = self.table.edition.apparatus.get(position)
        if entry and entry.basis == Basis.EMENDED:
            raise InputError("This cell is emended: to keep a witness's reading, say which.")
        return tidied(self.table.edition.text_at(position))

    def _check_new_text(self, position: Position, text: str | None) -> None:
        edition = self.table.edition
        entry = edition.apparatus.get(position)
        if not text:
            raise Unconfirmed("The new text is empty.")
        if entry and text == entry.lemma:
            return
        locus = None if MARGIN in position else edition.grid.at(*position)
        if locus is None:
            if numbers_in(edition.text_at(position)) and not numbers_in(text):
                raise Unconfirmed(f"{quoted(text)} holds no number, as the present text does.")
            return
        audits = edition.grid.audits
        tables = [
            (audits[name].transcription, cell.column_index) for name, cell in locus.cells.items()
        ]
        if any(table.sections for table, _ in tables):
            if not any(text in row for table, _ in tables for row in table.cells):
                raise Unconfirmed(f"{quoted(text)} is no mark that this chart has elsewhere.")
            return
        numbers = (read_entry(text, notation_of(table, j), table.decimal) for table, j in tables)
        # A letter that stands for a figure, as in 1.6O10, makes a misprint and not a number.
        if not is_infinity(text) and not any(number and not number.glyph for number in numbers):
            raise Unconfirmed(f"{quoted(text)} is no number as this table writes them.")


def _checked(entry: Mapping[str, object]) -> Decision:
    document = {"format_version": FORMAT_VERSION, "decisions": [entry]}
    return decisions_in(document, "Not saved")[0]


def _typed(
    request: Mapping[str, object], verbatim: Container[str] = ("witness",)
) -> dict[str, str]:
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
            typed[key] = text if key in verbatim else tidied(text)
    return typed
