"""Save a set-up: as a new folder, just as `bassette init` does, or as changes to a stored one."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import yaml

from bassette.edition.records import State
from bassette.errors import InputError, quoted
from bassette.review.session import Unconfirmed
from bassette.review.setup.description_edits import with_keys
from bassette.review.setup.draft import READING_KEYS, Draft, Keys, stored_settings
from bassette.scan.storage import companions
from bassette.sources.decision_file import read_decisions
from bassette.sources.folder import TableFolder, decisions_beside, open_folder
from bassette.sources.new_folder import place_for, usable_name, write_folder
from bassette.sources.places import BUNDLED_DATA, USER_DATA
from bassette.sources.registry import auditor_maker
from bassette.sources.tables import AuditedTable, audit_table
from bassette.support.documents import MAX_BYTES, parse_yaml
from bassette.support.files import decode, digest, locked, read_bytes, replacing
from bassette.support.validation import validated
from bassette.table.settings import TableSettings
from bassette.table.transcription import Transcription

_LONGEST_FOLDER_NAME = 40
_EDITED_MEANWHILE = "was changed since this page was opened, and is left as it is: reload the page."


def _free_place(title: str) -> Path:
    """Never under a bundled source's name, which it would replace in a run."""
    words = "".join(c if c.isalnum() else " " for c in title.lower()).split()
    stem = usable_name("_".join(words)[:_LONGEST_FOLDER_NAME].rstrip("_"))
    names = (stem if k == 1 else f"{stem}_{k}" for k in count(1))
    parents = USER_DATA, BUNDLED_DATA
    free = (name for name in names if not any(os.path.lexists(p / name) for p in parents))
    return place_for(None, next(free))


def _with_usual_names_unsaid(folder: TableFolder, which: Iterable[int]) -> TableFolder:
    """The page names every witness, but a description needn't name one that is called by its file."""
    names = [one.name for one in folder.witnesses]
    for k in which:
        entries = list(folder.settings.witnesses)
        entries[k] = replace(entries[k], name=None)
        trial = replace(folder, settings=replace(folder.settings, witnesses=tuple(entries)))
        with suppress(InputError):
            if [one.name for one in trial.witnesses] == names:
                folder = trial
    return folder


def _tables(draft: Draft) -> tuple[TableFolder, list[Transcription]]:
    """The audits that the page has shown will do, unless the witnesses are audited together."""
    folder = draft.folder()
    if folder.settings.asks_for_a_formula or auditor_maker(folder.settings.model):
        result = draft.audited()
        return result.folder, [audit.transcription for audit in result.audits]
    return folder, [draft.transcription(k, one.name) for k, one in enumerate(folder.witnesses)]


def create(draft: Draft) -> Path:
    """Returns the new folder."""
    folder, tables = _tables(draft)
    place = _free_place(folder.settings.title or folder.files[0].stem)
    write_folder(place, _with_usual_names_unsaid(folder, range(len(folder.files))), tables)
    return place


def _gathered(stored: Keys, draft: Keys, was: list[int | None]) -> Keys:
    """The draft, with each key where the stored description has it, as far as that can be."""
    keys, witnesses = dict(draft), [dict(one) for one in draft["witnesses"]]
    before: list[Keys] = [{} if k is None else stored["witnesses"][k] for k in was]
    for key in (key for key in READING_KEYS if key in stored):
        # A witness can overrule a key of the whole table, but can't have it inferred again.
        if all(key in one for one in witnesses):
            heirs = [one for one, old in zip(witnesses, before, strict=True) if key not in old]
            are_agreed = heirs and all(one[key] == heirs[0][key] for one in heirs)
            keys[key] = heirs[0][key] if are_agreed else stored[key]
            for one in heirs:
                if one[key] == keys[key]:
                    del one[key]
    return keys | {"witnesses": witnesses}


def _as_stored(draft: Draft, description: Path, was: list[int | None]) -> TableSettings:
    stored = stored_settings(description)
    given = validated(draft.keys, TableSettings, "The set-up").stated()
    named = validated(_gathered(stored.stated(), given, was), TableSettings, "The set-up")
    unnamed = (i for i, k in enumerate(was) if k is None or stored.witnesses[k].name is None)
    return _with_usual_names_unsaid(TableFolder(description, named), unnamed).settings


def _stale(table: AuditedTable) -> set[str]:
    return {ruling.id for ruling in table.edition.rulings if ruling.state == State.STALE}


def _check_decisions(draft: Draft, description: Path, is_confirmed: bool) -> None:
    """This audits the draft, and so refuses one that couldn't be opened."""
    decisions = decisions_beside(description)
    if is_confirmed or not read_decisions(decisions):
        _tables(draft)
        return
    if lost := _stale(draft.audited(decisions)):
        with suppress(InputError):  # it may be mended for the very reason that it doesn't open
            lost -= _stale(audit_table(open_folder(description)))
    if lost:
        raise Unconfirmed(
            f"With this set-up, {len(lost)} of your decisions would no longer fit the table. "
            "They would be kept, and listed as stale until you confirm them or undo the change."
        )


def _new_text(description: Path, settings: TableSettings, was: list[int | None]) -> bytes:
    content = read_bytes(description, MAX_BYTES)
    old = stored_settings(description).stated()
    with suppress(InputError, yaml.YAMLError, ValueError, LookupError):
        text = with_keys(decode(content, description).text, old, settings.stated(), was)
        if validated(parse_yaml(text, description), TableSettings, "") == settings:
            return (text.replace("\n", "\r\n") if b"\r\n" in content else text).encode()
    raise InputError(
        f"{description} is laid out in a way that this change would spoil, as with YAML's anchors. "
        "It is left as it was: make the change by hand."
    )


def mend(draft: Draft, seen: object, was: object, is_confirmed: bool) -> None:
    """`seen` is the description's digest when the page read it, and `was` as for `with_keys`."""
    description = draft.description
    assert description
    with locked(description.parent, "bassette-review"):
        if digest(description) != seen:
            raise InputError(f"{description.name} {_EDITED_MEANWHILE}")
        stored = stored_settings(description)
        places = [None, *range(len(stored.witnesses))]
        if not isinstance(was, list) or len(was) != len(draft.witnesses):
            raise InputError("The request doesn't say which witnesses are new.")
        if not all(k is None or (type(k) is int and k in places) for k in was):
            raise InputError("The request names a witness that the table never had.")
        _check_decisions(draft, description, is_confirmed)
        settings = _as_stored(draft, description, was)
        if settings == stored:
            return
        content = _new_text(description, settings, was)
        added = {w.file for w in settings.witnesses} - {w.file for w in stored.witnesses}
        paths = [*map(draft.uploads.path_of, added)]
        paths += [one for path in paths for one in companions(path)]
        copies = {path: description.with_name(path.name) for path in paths}
        if taken := next(filter(os.path.lexists, copies.values()), None):
            raise InputError(f"The folder already has a file {quoted(taken.name)}: rename yours.")
        try:
            with replacing(description.resolve()) as written:
                for path, copy in copies.items():
                    shutil.copyfile(path, copy)
                written.write_bytes(content)
                shutil.copymode(description, written)
                if digest(description) != seen:  # a text editor heeds no lock
                    raise InputError(f"{description.name} {_EDITED_MEANWHILE}")
        except (InputError, OSError):
            for copy in copies.values():
                copy.unlink(missing_ok=True)
            raise
