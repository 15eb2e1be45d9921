"""Change decisions.yaml: at once, whole or not at all, and only by the one entry."""

import shutil
from collections.abc import Callable
from pathlib import Path

from bassette.edition.decisions import Decision
from bassette.errors import InputError
from bassette.review.yaml_edits import in_pieces, with_entry, with_key_set, without_entry
from bassette.sources.decision_file import FORMAT_VERSION, decisions_in
from bassette.support.documents import MAX_BYTES, parse_yaml
from bassette.support.files import decode, read_bytes, replacing

_ADDRESS = ("section", "row", "occurrence", "column", "part")
_ORDER = (*_ADDRESS, "action", "witness", "read", "saw", "beside", "by", "editor", "reason")


class DecisionFile:
    """The file as it was when read, or last changed. To change it, hold its lock from before that.

    YAML is slow to parse, so a change is made and checked in an extract that has one entry.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.content = _content_of(path)
        text = decode(self.content, path).text
        document = parse_yaml(text, path)
        self.decisions = decisions_in(document, str(path))
        if not document:
            notes = text.rstrip("\n") + "\n" if text.strip() else ""
            text = f"{notes}format_version: {FORMAT_VERSION}\n"
        self._head, *self._entries = in_pieces(text)
        self._line_end = "\r\n" if b"\r\n" in self.content else "\n"

    def is_current(self) -> bool:
        return _content_of(self.path) == self.content

    def add(self, decision: Decision) -> None:
        last = self.decisions[-1:]
        number = len(self.decisions) - len(last)
        self._change(number, [*last, decision], lambda text, _: with_entry(text, _entry(decision)))

    def replace(self, number: int, decision: Decision) -> None:
        """`number` counts from 0. Only the keys that change are written anew."""
        old, new = _entry(self.decisions[number]), _entry(decision)

        def edit(text: str, k: int) -> str:
            for key in new | old:
                if new.get(key) != old.get(key):
                    text = with_key_set(text, k, key, new.get(key))
            return text

        self._change(number, [decision], edit)

    def remove(self, number: int) -> None:
        """`number` counts from 0."""
        self._change(number, [], without_entry)

    def _change(self, number: int, meant: list[Decision], edit: Callable[[str, int], str]) -> None:
        """Put those that are `meant` in the place of one. `edit` is told its number in the text."""
        decisions = [*self.decisions[:number], *meant, *self.decisions[number + 1 :]]
        if self._entries:
            text = edit(self._head + self._entries[number], 0)
            self._check(text, meant)
            head, *entries = in_pieces(text)
            # A comment that has lost its entry goes to the end of what stands before.
            *before, last = [self._head, *self._entries[:number]]
            last += head.removeprefix(self._head)
            pieces = [*before, last, *entries, *self._entries[number + 1 :]]
        else:
            text = edit(self._head, number)
            self._check(text, decisions)
            pieces = in_pieces(text)
        self._write("".join(pieces))
        self._head, *self._entries = pieces
        self.decisions = decisions

    def _check(self, text: str, meant: list[Decision]) -> None:
        try:
            # The version may stand after the list, and so outside an extract.
            document = {"format_version": FORMAT_VERSION} | parse_yaml(text, self.path)
            is_as_meant = decisions_in(document, str(self.path)) == meant
        except InputError:
            is_as_meant = False
        if not is_as_meant or (self._entries and not text.startswith(self._head)):
            raise InputError(
                f"{self.path} is laid out in a way that this change would spoil, as with YAML's "
                "anchors. It is left as it was: make the change by hand."
            )

    def _write(self, text: str) -> None:
        content = text.replace("\n", self._line_end).encode()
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
        self.content = content


def _entry(decision: Decision) -> dict[str, object]:
    given = decision.stated()
    return {key: given[key] for key in _ORDER if given.get(key) not in (None, {})}


def _content_of(path: Path) -> bytes:
    return read_bytes(path, MAX_BYTES) if path.exists() else b""
