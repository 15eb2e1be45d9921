"""Read each of a file's tables, having parsed the file once."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path

from bassette.audit.reading.layout.grouping import FoundTable
from bassette.audit.reading.layout.tables import tables_in
from bassette.audit.reading.lines import Block
from bassette.audit.reading.witness import Reading, arranged, split_file
from bassette.errors import InputError, printable
from bassette.table.settings import DecimalMark, Layout, ReadingOptions

# Numbers that show which mark a book has for decimals: 3.14 and 1,000,000 show a point.
_SHOWS = {
    DecimalMark.POINT: re.compile(r"\d*\.(?:\d{1,2}|\d{4,})|\d{1,3}(?:,\d{3}){2,}"),
    DecimalMark.COMMA: re.compile(r"\d*,(?:\d{1,2}|\d{4,})|\d{1,3}(?:\.\d{3}){2,}"),
}
_CLEAR_LEAD = 4  # times as many as show the other

_FileBlocks = Callable[[Layout | None], list[Block]]  # all of a file's, under a layout


@dataclass(frozen=True, eq=False)
class _Extract(Reading):
    """Its blocks are only a part of the file. Or each reading that is heard would split it all."""

    number: int = 1  # of its table, among those in its blocks
    all_blocks: _FileBlocks = field(kw_only=True)

    @cached_property
    def found(self) -> FoundTable:
        options = replace(self.options, table=self.number)
        found = Reading(self.path, self.name, options, self.blocks, self.end, self._known).found
        return replace(found, reading=replace(found.reading, delimiter=None, sheet=None))

    def under(self, keys: ReadingOptions) -> Reading:
        if keys.delimiter:  # it would hold for the whole file, which this part can't speak for
            return self
        if keys.layout:
            options = self.options.over(keys)
            return Reading(self.path, self.name, options, self.all_blocks(options.layout), self.end)
        return super().under(keys)


def _texts(table: FoundTable) -> list[object]:
    return [(one.heads, [(row.line, row.fields) for row in one.rows]) for one in table.strips]


def _surroundings(table: FoundTable, before: FoundTable | None) -> Iterator[list[Block]]:
    """The table's own lines, and then the whole of its blocks."""
    blocks = list({id(part.block): part.block for part in table.parts}.values())
    first = (
        before.parts[-1].rows[-1].number if before and before.parts[-1].block is blocks[0] else 0
    )
    last = table.parts[-1].rows[-1].number
    yield [
        replace(block, lines=[line for line in block.lines if first < line.number <= last])
        for block in blocks
    ]
    yield blocks


def _narrowed(
    whole: Reading, table: FoundTable, before: FoundTable | None, all_blocks: _FileBlocks
) -> Reading:
    """To the least of the file in which the same table is found."""
    texts = _texts(table)
    for blocks in _surroundings(table, before):
        with suppress(InputError):
            first = _Extract(whole.path, whole.name, whole.options, blocks, all_blocks=all_blocks)
            if _texts(first.found) == texts:  # as it nearly always is
                return first
            there = [*map(_texts, tables_in(whole.path, blocks, whole.options))]
            if texts in there:
                return replace(first, number=there.index(texts) + 1)
    return whole


def readings_in(path: Path) -> Iterator[tuple[FoundTable, Reading]]:
    """In the order of `bassette tables`."""
    all_blocks = cache(partial(arranged, split_file(path, ReadingOptions())))
    blocks = all_blocks(None)
    tables = tables_in(path, blocks, ReadingOptions())
    if len(tables) == 1:
        yield tables[0], Reading(path, printable(path.stem), ReadingOptions(), blocks)
        return
    for number, (table, before) in enumerate(zip(tables, [None, *tables], strict=False), 1):
        whole = Reading(path, printable(path.stem), ReadingOptions(table=number), blocks)
        yield table, _narrowed(whole, table, before, all_blocks)


def usual_decimal_mark(tables: Sequence[FoundTable]) -> DecimalMark | None:
    """That of a book, for a table whose own numbers leave it open."""
    rows = (row for table in tables for strip in table.strips for row in strip.rows)
    texts = [text for row in rows for text in row.fields]
    counts = {mark: sum(map(bool, map(one.fullmatch, texts))) for mark, one in _SHOWS.items()}
    rarer, commoner = sorted(counts, key=counts.__getitem__)
    return commoner if counts[commoner] >= _CLEAR_LEAD * max(counts[rarer], 1) else None
