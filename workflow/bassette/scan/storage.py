"""A stored reading: its text, and beside that a record of the cells and a picture of each page.

The three share a name: reading.tsv, reading.scan.json and reading.page1.png.
"""

import hashlib
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from bassette.errors import InputError
from bassette.scan.corrections import traced
from bassette.scan.reading import Reading, ReadLine, one_line
from bassette.support.files import digest, locked, read_bytes, replacing_together
from bassette.table.sightings import Opinion, Page, Sighting

READING = "reading.tsv"
FORMAT_VERSION = 1
_LARGEST_FILE = 100 << 20
_LOCK = "bassette-scan"
_ENDINGS = {"png": "png", "jpeg": "jpg"}
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


def record_beside(text: Path) -> Path:
    return text.with_name(f"{text.stem}.scan.json")


def is_stored_reading(text: Path) -> bool:
    return text.suffix == ".tsv" and record_beside(text).is_file()


def _picture_beside(text: Path, number: int, picture_format: str) -> Path:
    return text.with_name(f"{text.stem}.page{number}.{_ENDINGS[picture_format]}")


def _damaged(text: Path) -> InputError:
    return InputError(
        f"{record_beside(text)} is damaged: restore it, or delete it to read {text.name} alone."
    )


def _record(text: Path) -> dict[str, Any]:
    path = record_beside(text)
    content = read_bytes(path, _LARGEST_FILE)
    try:
        record = json.loads(content)
        version = record["format_version"]
    except _DAMAGE:
        raise _damaged(text) from None
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}, which this release doesn't read.")
    return record


def companions(text: Path) -> list[Path]:
    """The other files of a stored reading that are there. Any other witness has none."""
    if not is_stored_reading(text):
        return []
    record = _record(text)
    try:
        pictures = [_picture_beside(text, int(p["number"]), p["picture"]) for p in record["pages"]]
    except _DAMAGE:
        raise _damaged(text) from None
    return [record_beside(text), *filter(Path.is_file, pictures)]


def check_replaceable(text: Path, force: bool) -> None:
    """Refuse to write a reading at `text` over anything but an untouched one, unless by `force`."""
    nearest = next(path for path in text.absolute().parents if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder: choose another --out.")
    if text.parent.is_dir():
        with locked(text.parent, _LOCK):
            _check_untouched(text, force)


def _check_untouched(text: Path, force: bool) -> None:
    if text.is_dir():
        raise InputError(f"{text} is a folder and would be overwritten: choose another --out.")
    if force or not os.path.lexists(text):
        return
    try:
        if is_stored_reading(text) and _record(text).get("sha256") == digest(text):
            return
    except InputError:
        pass
    raise InputError(
        f"{text} has been corrected, or is no reading of a scan: "
        "choose another --out, or give --force to overwrite it."
    )


def _line_record(line: ReadLine) -> dict[str, Any]:
    cells = [{"field": j + 1, **vars(seen)} for j, seen in sorted(line.sightings.items())]
    return {"table": line.table, "heading": line.is_heading, "fields": line.fields, "cells": cells}


def _record_text(reading: Reading) -> str:
    head = {
        "format_version": FORMAT_VERSION,
        "sha256": hashlib.sha256(reading.text.encode()).hexdigest(),
        "notes": reading.notes,
        "pages": [vars(page) | {"picture": page.picture_format} for page in reading.pages],
    }
    # One line for each of the text's, which keeps the file small and its changes legible.
    lines = ",\n".join(json.dumps(_line_record(line)) for line in reading.lines)
    opening = json.dumps(head, indent=1).removesuffix("\n}")
    return f'{opening},\n "lines": [\n{lines}\n]}}\n'


def write_reading(reading: Reading, text: Path, force: bool = False) -> None:
    """What `check_replaceable` refuses is left alone. So is an old reading, until the new is whole."""
    pictures = {
        _picture_beside(text, page.number, page.picture_format): page.picture
        for page in reading.pages
        if page.picture
    }
    record = record_beside(text)
    contents = {text: reading.text.encode(), **pictures, record: _record_text(reading).encode()}
    text.parent.mkdir(parents=True, exist_ok=True)
    with locked(text.parent, _LOCK):
        try:
            earlier = companions(text)
        except InputError:
            earlier = []
        with replacing_together(contents):
            _check_untouched(text, force)
            # The record goes first and comes last, so no text lies beside another reading's boxes.
            record.unlink(missing_ok=True)
        for path in set(earlier) - set(contents):
            path.unlink(missing_ok=True)


def copy_reading(text: Path, copy: Path) -> None:
    """The companions of `text`, under the names that belong to its `copy`."""
    for path in companions(text):
        copy.with_name(copy.stem + path.name.removeprefix(text.stem)).write_bytes(path.read_bytes())


def _sighting(cell: dict[str, Any]) -> Sighting:
    left, top, right, bottom = map(int, cell["box"])
    return Sighting(
        str(cell["text"]),
        int(cell["page"]),
        (left, top, right, bottom),
        None if cell["confidence"] is None else float(cell["confidence"]),
        None if cell["opinion"] is None else Opinion(cell["opinion"]),
        tuple(map(str, cell["alternatives"])),
    )


def _page(text: Path, page: dict[str, Any]) -> Page:
    number, width, height = (int(page[key]) for key in ("number", "width", "height"))
    path = _picture_beside(text, number, page["picture"])
    picture = read_bytes(path, _LARGEST_FILE) if path.is_file() else b""
    return Page(number, str(page["source"]), width, height, float(page["turn"]) % 360, picture)


def _as_read(text: Path) -> Reading:
    record = _record(text)
    try:
        lines = [
            ReadLine(
                [*map(str, line["fields"])] or [""],
                {int(cell["field"]) - 1: _sighting(cell) for cell in line["cells"]},
                bool(line["heading"]),
                int(line["table"]),
            )
            for line in record["lines"]
        ]
        pages = [_page(text, page) for page in record["pages"]]
        return Reading(lines, pages, [*map(str, record["notes"])])
    except _DAMAGE:
        raise _damaged(text) from None


def _field(text: str) -> str:
    """A spreadsheet saves some fields in quotation marks."""
    if len(text) > 2 and text[0] == text[-1] == '"':
        text = text[1:-1].replace('""', '"')
    return one_line(text)


def stored_reading(text: Path, content: str) -> Reading:
    """The reading at `text`, whose `content` an editor may have corrected."""
    reading = _as_read(text)
    if lost := [str(page.number) for page in reading.pages if not page.picture]:
        reading.notes.append(f"The picture of page {', '.join(lost)} is no longer beside the text.")
    if content == reading.text:
        return reading
    fields = [[*map(_field, line.split("\t"))] for line in content.removesuffix("\n").split("\n")]
    return replace(reading, lines=traced(reading.lines, fields))
