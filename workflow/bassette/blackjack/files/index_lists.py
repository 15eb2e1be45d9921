"""Find the index numbers in a file, among its titles, headings and prose. None may be passed over."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from bassette.audit.reading.formats.detect import read_blocks, text_in
from bassette.audit.reading.formats.plain_text import DELIMITERS
from bassette.audit.reading.lines import Block, Line
from bassette.blackjack.counting.departures import INSURANCE
from bassette.blackjack.files.blocks import DELIMITERS_TRIED
from bassette.blackjack.files.chart_labels import upcards_in
from bassette.blackjack.files.index_lines import (
    Column,
    IndexLine,
    could_be_a_title,
    heading_of,
    is_of_surrenders,
    kind_of_hands,
    looks_like_an_index,
    read_line,
    rule_named,
)
from bassette.errors import InputError


class _LineError(InputError):
    def __init__(self, message: str, lines_read: int) -> None:
        super().__init__(message)
        self.lines_read = lines_read


def _beside_the_tables(text: str, taken: set[int]) -> Iterator[Line]:
    """Of Markdown's other lines: its titles, and any that give an index."""
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        is_telling = kind_of_hands(line) or is_of_surrenders(line)
        is_title = line.startswith("#") or (is_telling and not line.endswith("."))
        if number not in taken and (is_title or looks_like_an_index(line)):
            yield Line(number, [line])


def _stretches(text: str, blocks: list[Block]) -> Iterator[list[Line]]:
    """The file's lines, parted where a table of markup ends, or at blank lines."""
    if not any(block.split_by in (*DELIMITERS, "workbook") for block in blocks):
        for block in blocks:
            yield [Line(0, [f"# {block.title}"]), *block.lines]
        return
    lines = [line for block in blocks for line in block.lines if line.filled]
    if any(block.split_by == "pipe" for block in blocks):
        lines += _beside_the_tables(text, {line.number for line in lines})
    else:
        lines += [
            Line(b.lines[0].number - 1, [f"# {b.title}"]) for b in blocks if b.title and b.lines
        ]
    lines.sort(key=lambda line: line.number)
    # The numbers of neighbouring lines keep step with their places.
    for _, stretch in groupby(enumerate(lines), key=lambda item: item[1].number - item[0]):
        yield [line for _, line in stretch]


class _Reader:
    """Goes down the lines. A title holds until its list ends, and a rule until another is named."""

    def __init__(self, h17: bool) -> None:
        self.h17, self.title = h17, ""
        self.rule: str | None = None
        self.columns: list[Column] = []
        self.found: list[tuple[int, IndexLine]] = []
        self.is_in_a_list = False

    def end_a_stretch(self) -> None:
        if self.is_in_a_list:
            self.title, self.is_in_a_list = "", False

    def take(self, line: Line) -> None:
        text = " ".join(filter(None, line.fields))
        if upcards_in(line.fields):
            raise InputError(
                "this heads a grid of hands by upcards: give one index to a line, as in 16,T,stand,0"
            )
        if heading := heading_of(line.fields, self.h17):
            self.columns = heading
        elif self._is_title(text, line.filled):
            self.title, self.rule = text, rule_named(text) or self.rule
            self.is_in_a_list = False
        else:
            self._take_index(line)

    @staticmethod
    def _is_title(text: str, fields: int) -> bool:
        stands_alone = fields == 1 or kind_of_hands(text) or is_of_surrenders(text)
        return text.startswith("#") or bool(stands_alone and could_be_a_title(text))

    def _take_index(self, line: Line) -> None:
        self.is_in_a_list = True
        columns = self.columns if line.filled > 1 else []
        if (read := read_line(line.fields, columns, kind_of_hands(self.title))) is None:
            return
        if is_of_surrenders(self.title) and read.rows != [INSURANCE] and not read.play:
            read = replace(read, play="R")
        self.found.append((line.number, replace(read, rule=read.rule or self.rule)))

    def for_the_rules(self) -> list[tuple[int, IndexLine]]:
        """A list that is all for the other rule is played even so."""
        own = "H17" if self.h17 else "S17"
        if all(line.rule != own for _, line in self.found):
            return self.found
        return [(number, line) for number, line in self.found if line.rule in (None, own)]


def _read_with(
    path: Path, delimiter: str | None, h17: bool, encoding: str | None
) -> list[tuple[int, IndexLine]]:
    blocks, reader = (
        read_blocks(path, delimiter, may_be_list=False, encoding=encoding),
        _Reader(h17),
    )
    if len({block.sheet for block in blocks}) > 1:
        raise InputError(f"{path} has several sheets: save the list of indices on its own.")
    for stretch in _stretches(text_in(path, encoding).text, blocks):
        for line in (line for line in stretch if line.filled):
            try:
                reader.take(line)
            except InputError as error:
                hint = " If the line is a remark, start it with #." if line.filled == 1 else ""
                message = f"{path}, line {line.number}: {error}.{hint}"
                raise _LineError(message, len(reader.found)) from None
        reader.end_a_stretch()
    return reader.for_the_rules()


def lines_in(path: Path, h17: bool, encoding: str | None) -> list[tuple[int, IndexLine]]:
    """Each with its number. `h17` chooses where the file gives indices for both rules on soft 17.

    The first delimiter that reads them all is used. The error is that of the one that gets furthest.
    """
    errors = []
    for delimiter in DELIMITERS_TRIED:
        try:
            if found := _read_with(path, delimiter, h17, encoding):
                return found
        except _LineError as error:
            errors.append(error)
    if errors:
        raise max(errors, key=lambda error: error.lines_read)
    raise InputError(
        f"{path} holds no index: each line needs a hand, an upcard, a play and a count."
    )
