"""A stored reading: its text, and beside that a record of the cells and a picture of each page.

The three share a name: reading.tsv, reading.scan.json and reading.page1.png. An editor may correct
the text, so its fields are traced to the record on loading. One whose origin is in doubt gets no
box, since a wrong box is worse than none.
"""

import hashlib
import json
import os
from collections import Counter, defaultdict
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path
from typing import TypedDict

from bassette.errors import InputError
from bassette.scan.reading import ReadLine, ScanReading, one_line
from bassette.support.files import digest, locked, read_bytes, replacing_together
from bassette.table.sightings import Opinion, Page, Sighting

_MOST_LINES_WITH_A_TEXT = 40  # a commoner one says nothing of which line is which
_ALIKE_LINES = 0.7  # the share of its characters that a line keeps when it is corrected
_REACH = 5  # lines, by which an editor may have moved a text along its column

Fields = list[str]

READING = "reading.tsv"
FORMAT_VERSION = 1
_LARGEST_FILE = 100 << 20
_LOCK = "bassette-scan"
_ENDINGS = {"png": "png", "jpeg": "jpg"}
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class _StoredCell(TypedDict):
    field: int  # from 1
    text: str
    page: int
    box: list[int]
    confidence: float | None
    opinion: str | None
    alternatives: list[str]


class _StoredLine(TypedDict):
    table: int
    heading: bool
    fields: list[str]
    cells: list[_StoredCell]


class _StoredPage(TypedDict):
    number: int
    source: str
    width: int
    height: int
    turn: float
    picture: str  # its format


class _StoredReading(TypedDict):
    """The record as JSON holds it. It may be damaged, so each value is converted as it is used."""

    format_version: int
    sha256: str  # of the text, as it was written
    notes: list[str]
    pages: list[_StoredPage]
    lines: list[_StoredLine]


def _filled(fields: Fields) -> set[str]:
    return set(filter(None, fields))


def _lines_by_text(lines: list[Fields], skipped: set[int]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for i, fields in enumerate(lines):
        if i not in skipped:
            for text in _filled(fields):
                found[text].append(i)
    return {text: some for text, some in found.items() if len(some) <= _MOST_LINES_WITH_A_TEXT}


def _closest(fields: Fields, others: list[Fields], by_text: dict[str, list[int]]) -> int | None:
    """The one line that shares the most texts with `fields`, if that is most of the shorter's."""
    own = _filled(fields)
    shared = Counter(i for text in own for i in by_text.get(text, ())).most_common(2)
    if not shared or (len(shared) > 1 and shared[0][1] == shared[1][1]):
        return None
    theirs = _filled(others[shared[0][0]])
    return shared[0][0] if 2 * len(own & theirs) > min(len(own), len(theirs)) > 1 else None


def _matched_lines(old: list[Fields], new: list[Fields]) -> dict[int, int]:
    """For each new line, the old one that it was."""
    same = SequenceMatcher(None, [*map(tuple, new)], [*map(tuple, old)], autojunk=False)
    pairs = {i + n: k + n for i, k, size in same.get_matching_blocks() for n in range(size)}
    in_old, in_new = _lines_by_text(old, set(pairs.values())), _lines_by_text(new, set(pairs))
    for i, fields in enumerate(new):
        k = None if i in pairs else _closest(fields, old, in_old)
        if k is not None and _closest(old[k], new, in_new) == i:
            pairs[i] = k
    # A short line may keep no field whole. It is known by its place between lines that are known.
    taken, anchors = set(pairs.values()), [(-1, -1), *sorted(pairs.items()), (len(new), len(old))]
    for (i, k), (next_i, next_k) in pairwise(anchors):
        if next_i - i != next_k - k:
            continue
        for a, b in zip(range(i + 1, next_i), range(k + 1, next_k), strict=True):
            likeness = SequenceMatcher(None, "\t".join(new[a]), "\t".join(old[b])).ratio()
            if b not in taken and (likeness >= _ALIKE_LINES or new[a][0] == old[b][0] != ""):
                pairs[a] = b
    return pairs


def _matched_columns(pairs: list[tuple[Fields, Fields]]) -> dict[int, int]:
    """For each new column, the old one whose texts it mostly has. `pairs` are new and old lines."""
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    filled = Counter[int]()
    for new, old in pairs:
        columns_with = defaultdict(list)
        for k, text in enumerate(old):
            columns_with[text].append(k)
        for j, text in enumerate(new):
            if text:
                filled[j] += 1
                votes[j].update(columns_with[text])
    # Of equals, such as two columns of the same labels, the nearest is taken.
    ranked = sorted((-n, abs(j - k), j, k) for j, found in votes.items() for k, n in found.items())
    columns: dict[int, int] = {}
    for fewer, _, j, k in ranked:
        if -2 * fewer >= filled[j] and j not in columns and k not in columns.values():
            columns[j] = k
    # One that was mostly misread keeps only a few of its texts, but stays beside its neighbour.
    for _, _, j, k in ranked:
        is_beside = columns.get(j - 1) == k - 1 or columns.get(j + 1) == k + 1
        if is_beside and j not in columns and k not in columns.values():
            columns[j] = k
    return columns


def _at(fields: Fields, index: int) -> str:
    return fields[index] if index < len(fields) else ""


def _traced(
    fields: Fields, was: ReadLine, columns: dict[int, int], lost: set[tuple[int, str]]
) -> ReadLine:
    """`lost` has the texts that have left the lines near this one, each with its old column."""
    if fields == was.fields:
        return was
    kept = {j: k for j, k in columns.items() if _at(fields, j) == _at(was.fields, k)}
    changed = [j for j in range(len(fields)) if j not in kept]
    left = [k for k, text in enumerate(was.fields) if text and k not in kept.values()]
    for j in changed:  # a text that was only moved along its line
        sources = [k for k in left if was.fields[k] == fields[j]]
        if len(sources) == 1 and sum(fields[other] == fields[j] for other in changed) == 1:
            kept[j] = sources[0]
    sightings = {j: was.sightings[k] for j, k in kept.items() if k in was.sightings}
    for j in changed:
        k = columns.get(j, -1)
        is_free = j not in kept and k not in kept.values() and (k, fields[j]) not in lost
        if is_free and k in was.sightings:
            sightings[j] = was.sightings[k].corrected(fields[j])
    return ReadLine(fields, sightings, was.is_heading, was.table)


def traced(read: list[ReadLine], corrected: list[Fields]) -> list[ReadLine]:
    """The `corrected` lines, with the sightings of those that the machine `read`."""
    pairs = _matched_lines([line.fields for line in read], corrected)
    by_table = defaultdict(list)
    for i, k in pairs.items():
        if read[k].sightings and not read[k].is_heading:
            by_table[read[k].table].append((corrected[i], read[k].fields))
    columns = {table: _matched_columns(lines) for table, lines in by_table.items()}
    now = {k: corrected[i] for i, k in pairs.items()}
    lines = []
    for i, fields in enumerate(corrected):
        if i not in pairs:
            lines.append(ReadLine(fields))
            continue
        k = pairs[i]
        lost = {
            (column, text)
            for near in range(k - _REACH, k + _REACH + 1)
            if 0 <= near < len(read)
            for column, text in enumerate(read[near].fields)
            if text and text not in now.get(near, ())
        }
        lines.append(_traced(fields, read[k], columns.get(read[k].table, {}), lost))
    return lines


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


def _record(text: Path) -> _StoredReading:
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


def _line_record(line: ReadLine) -> dict[str, object]:
    cells = [{"field": j + 1, **vars(seen)} for j, seen in sorted(line.sightings.items())]
    return {"table": line.table, "heading": line.is_heading, "fields": line.fields, "cells": cells}


def _record_text(reading: ScanReading) -> str:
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


def write_reading(reading: ScanReading, text: Path, force: bool = False) -> None:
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


def _sighting(cell: _StoredCell) -> Sighting:
    left, top, right, bottom = map(int, cell["box"])
    return Sighting(
        str(cell["text"]),
        int(cell["page"]),
        (left, top, right, bottom),
        None if cell["confidence"] is None else float(cell["confidence"]),
        None if cell["opinion"] is None else Opinion(cell["opinion"]),
        tuple(map(str, cell["alternatives"])),
    )


def _page(text: Path, page: _StoredPage) -> Page:
    number, width, height = int(page["number"]), int(page["width"]), int(page["height"])
    path = _picture_beside(text, number, page["picture"])
    picture = read_bytes(path, _LARGEST_FILE) if path.is_file() else b""
    return Page(number, str(page["source"]), width, height, float(page["turn"]) % 360, picture)


def _as_read(text: Path) -> ScanReading:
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
        return ScanReading(lines, pages, [*map(str, record["notes"])])
    except _DAMAGE:
        raise _damaged(text) from None


def _field(text: str) -> str:
    """A spreadsheet saves some fields in quotation marks."""
    if len(text) > 2 and text[0] == text[-1] == '"':
        text = text[1:-1].replace('""', '"')
    return one_line(text)


def stored_reading(text: Path, content: str) -> ScanReading:
    """The reading at `text`, whose `content` an editor may have corrected."""
    reading = _as_read(text)
    if lost := [str(page.number) for page in reading.pages if not page.picture]:
        reading.notes.append(f"The picture of page {', '.join(lost)} is no longer beside the text.")
    if content == reading.text:
        return reading
    fields = [[*map(_field, line.split("\t"))] for line in content.removesuffix("\n").split("\n")]
    return replace(reading, lines=traced(reading.lines, fields))
