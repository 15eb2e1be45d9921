"""Change decisions.yaml: at once, whole or not at all, and only by the one entry."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bassette.audit.edition.decisions import Decision
from bassette.errors import InputError
from bassette.review.yaml_edits import with_entry, with_entry_replaced, without_entry
from bassette.sources.decision_file import FORMAT_VERSION, decisions_in
from bassette.support.documents import MAX_BYTES, parse_yaml
from bassette.support.files import decode, read_bytes, replacing

_ORDER = ("section", "row", "occurrence", "column", "action", "witness", "read", "saw")
_REMARKS = ("by", "editor", "reason")


class DecisionFile:
    """The file as it was when read. To change it, hold its lock from before that."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.content = _content_of(path)
        self._text = decode(self.content, path).text
        document = parse_yaml(self._text, path)
        self.decisions = decisions_in(document, str(path))
        if not document:
            notes = self._text.rstrip("\n") + "\n" if self._text.strip() else ""
            self._text = f"{notes}format_version: {FORMAT_VERSION}\n"

    def is_current(self) -> bool:
        return _content_of(self.path) == self.content

    def add(self, decision: Decision) -> None:
        self._save(with_entry(self._text, _entry(decision)), [*self.decisions, decision])

    def replace(self, number: int, decision: Decision) -> None:
        """`number` counts from 0."""
        meant = [*self.decisions[:number], decision, *self.decisions[number + 1 :]]
        self._save(with_entry_replaced(self._text, number, _entry(decision)), meant)

    def remove(self, number: int) -> None:
        """`number` counts from 0."""
        others = self.decisions[:number] + self.decisions[number + 1 :]
        self._save(without_entry(self._text, number), others)

    def _save(self, text: str, meant: list[Decision]) -> None:
        try:
            is_as_meant = decisions_in(parse_yaml(text, self.path), str(self.path)) == meant
        except InputError:
            is_as_meant = False
        if not is_as_meant:
            raise InputError(
                f"{self.path} is laid out in a way that this change would spoil, as with YAML's "
                "anchors. It is left as it was: make the change by hand."
            )
        content = (text.replace("\n", "\r\n") if b"\r\n" in self.content else text).encode()
        if len(content) > MAX_BYTES:
            raise InputError(f"{self.path} would pass the size limit of {MAX_BYTES >> 20} MB.")
        target = self.path.resolve()
        with replacing(target) as draft:
            draft.write_bytes(content)
            if target.exists():
                shutil.copymode(target, draft)
            # A text editor heeds no lock.
            if not self.is_current():
                raise InputError(f"{self.path} was being edited just then: try again.")


def _entry(decision: Decision) -> dict[str, Any]:
    given = asdict(decision)
    return {key: given[key] for key in (*_ORDER, *_REMARKS) if given[key] not in (None, {})}


def _content_of(path: Path) -> bytes:
    return read_bytes(path, MAX_BYTES) if path.exists() else b""
