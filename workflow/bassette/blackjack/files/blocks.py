"""A file's blocks of lines, as the auditor's readers give them, made fit for a chart.

Those readers look for numbers. So they may split a row of letters wrongly, and take a chart that is
typed inside a document for prose.
"""

import csv
import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from bassette.audit.reading.formats.detect import read_blocks, text_in
from bassette.audit.reading.formats.plain_text import DELIMITERS, text_blocks
from bassette.audit.reading.lines import Block, Line
from bassette.blackjack.files.vocabulary import Marks, upcards_in

# The usual guess at the delimiter looks for columns of numbers, so each is tried in turn.
DELIMITERS_TRIED = (None, "tab", "pipe", "semicolon", "comma", "spaces", "space")
_LEAST_PLAYS = 7  # of a line that is a row beyond doubt
_MOST_FIELDS_UNSPLIT = 3  # the commas of a label such as 2,2-3,3 make so many
_LONGEST_ROW = 400  # in characters
_MARKDOWN_HEADING = re.compile(r"#{1,6} +(.*)")
_TABLE_MARKUP = re.compile(r"</?t[rdh][\s>]|^[\s|:>-]*\|[\s|:-]*$|^\s*(?:```|~~~)", re.I)
_TAG = re.compile(r"</?[a-z][^<>]*>", re.I)


def blocks_of(
    path: Path, delimiter: str | None, sheet: str | None, marks: Marks, encoding: str | None
) -> list[Block]:
    """In the file's order. A Markdown heading is a block with a title and no lines."""
    blocks = read_blocks(path, delimiter, sheet, encoding=encoding)
    if delimiter in (None, "pipe") and not any(block.sheet or block.scan for block in blocks):
        blocks = _with_the_rest(path, text_in(path, encoding).text, blocks, marks)
    return [
        replace(block, lines=[_split_anew(line, marks, block.split_by) for line in block.lines])
        for block in blocks
    ]


def _split_anew(line: Line, marks: Marks, split_by: str = "space") -> Line:
    """A heading or row that has another delimiter than the lines around it."""
    # Rejoined as it was typed, so that the commas of its label are kept.
    text = DELIMITERS.get(split_by, " ").join(filter(None, line.fields))
    is_unsplit = line.filled <= _MOST_FIELDS_UNSPLIT or "|" in "".join(line.fields)
    if not is_unsplit or len(text) > _LONGEST_ROW:
        return line
    splits = [text.strip("|").split("|"), text.split(";"), *csv.reader([text])]
    for fields in (*splits, text.replace("|", " ").split()):
        split = Line(line.number, fields)
        plays = sum(bool(marks.meaning(each)) for each in split.fields)
        if upcards_in(split.fields) or plays >= max(_LEAST_PLAYS, split.filled / 2):
            return split
    return line


def _with_the_rest(path: Path, text: str, blocks: list[Block], marks: Marks) -> list[Block]:
    """With the headings and the typed charts that stand between a document's tables."""
    taken = {line.number for block in blocks for line in block.lines}
    found = [(block.lines[0].number, block) for block in blocks if block.lines]

    def role(numbered: tuple[int, str]) -> str:
        number, source = numbered
        if number in taken or _TABLE_MARKUP.search(source):
            return "table"
        return "heading" if _MARKDOWN_HEADING.match(source) else "text"

    for name, group in groupby(enumerate(text.split("\n"), 1), role):
        numbers, sources = zip(*group, strict=True)
        if name == "heading":
            found.append((numbers[-1], Block([], "heading", sources[-1].strip("#* \r"))))
        elif name == "text":
            typed = [_TAG.sub("", source) for source in sources]
            if any(_split_anew(Line(0, [each]), marks).filled > 1 for each in typed):
                stretch = text_blocks(path, "\n".join(typed), None, numbers[0])
                found += [(numbers[0], block) for block in stretch]
    return [block for _, block in sorted(found, key=lambda each: each[0])]
