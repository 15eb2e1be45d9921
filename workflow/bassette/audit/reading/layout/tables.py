"""Find a file's tables among its titles, prose and repeated headings, and choose one.

blocks → parts → strips (panels) → tables (grouping) → a transcription (assembly)
"""

from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import Path

from bassette.audit.reading.formats.plain_text import DELIMITERS
from bassette.audit.reading.layout.assembly import assemble
from bassette.audit.reading.layout.grouping import FoundTable, group_parts
from bassette.audit.reading.layout.parts import split_parts
from bassette.audit.reading.line_kinds import is_evident_row, is_number, wording
from bassette.audit.reading.lines import Block, Line
from bassette.errors import InputError, quoted
from bassette.table.headings import quoted_headings
from bassette.table.settings import ReadingOptions

_TABLES_NAMED = 12
_HEADINGS_NAMED = 4
_LINES_SAMPLED = 60  # to see whether tables stand side by side
_FEWEST_LABELS = 3


@dataclass(frozen=True)
class TableSummary:
    number: int  # from 1
    title: str
    place: str
    rows: int
    columns: int
    corner: str
    headings: list[str]

    def describe(self, most_headings: int = _HEADINGS_NAMED) -> str:
        names = [name for name in (self.corner, *self.headings) if name]
        listed = ", ".join(quoted_headings(names[:most_headings]))
        if len(names) > most_headings:
            listed += ", …"
        title = f"{quoted(self.title)}, " if self.title else ""
        return f"{self.number}: {title}{self.place}, {self.rows} × {self.columns}, headed {listed}"


def tables_in(path: Path, blocks: list[Block], options: ReadingOptions) -> list[FoundTable]:
    """In the file's order, and at least one."""
    parts = [part for block in blocks for part in split_parts(block)]
    tables = [table for table in group_parts(parts, options) if _has_entries(table)]
    if not tables:
        if doubtful := next((block for block in blocks if block.unsure), None):
            cell, reason = min(doubtful.unsure.items())
            raise InputError(
                f"{path}: no table of numbers was found. "
                f"No number can be read at {doubtful.place(*cell)}, since {reason}."
            )
        raise InputError(
            f"{path}: no table was found, which needs a label and a number on each row "
            "(if the fields were split wrongly, give --delimiter)."
        )
    # Beside real tables, a lone line with numbers in it is a date, a sum or a sentence.
    real = [table for table in tables if table.row_count > 1 or table.parts[0].heading] or tables
    return [_with_the_rest(real[0], blocks)] if len(real) == 1 else real


def _has_entries(table: FoundTable) -> bool:
    rows = (row for strip in table.strips for row in strip.rows)
    return any(is_number(text) for row in rows for text in row.fields[1:])


def _with_the_rest(table: FoundTable, blocks: list[Block]) -> FoundTable:
    """The only table of a file answers for the lines of its other blocks too."""
    first, own = table.parts[0], {id(part.block) for part in table.parts}
    others = [b for b in blocks if id(b) not in own and b.sheet == first.block.sheet]
    rest = [line.number for block in others for line in block.lines if line.filled]
    first = replace(first, passed_over=first.passed_over + rest)
    return replace(table, parts=(first, *table.parts[1:]))


def summarise(path: Path, number: int, found: FoundTable) -> TableSummary:
    first, last = found.parts[0], found.parts[-1]
    start, stop = (first.heading or first.rows)[0].number, last.rows[-1].number
    place = f"lines {start} to {stop}" if stop > start else f"line {start}"
    if first.block.sheet:
        place = f"sheet {quoted(first.block.sheet)}, {place.replace('line', 'row')}"
    try:
        table = assemble(path, found, "")
        rows, corner, columns = len(table.rows), table.corner, table.columns
    except InputError:  # choosing it will say why
        rows, (corner, *columns) = found.row_count, found.strips[0].names
    return TableSummary(number, found.title, place, rows, len(columns), corner, columns)


def choose_table(path: Path, blocks: list[Block], options: ReadingOptions) -> FoundTable:
    """The one that `options.table` or `options.header_line` picks, or else the only one."""
    number = None
    if options.header_line is not None and options.table is None:
        found = _under_heading(path, blocks, options.header_line, options)
    else:
        tables = tables_in(path, blocks, options)
        found = _numbered(path, tables, options.table)
        number = options.table if len(tables) > 1 else None
        if options.header_line is not None or options.header_lines is not None:
            heading = found.parts[0].heading
            line = options.header_line or (heading[-1].number if heading else None)
            start = next(i for i, block in enumerate(blocks) if block is found.block)
            # Another heading mustn't draw in a table that stands apart on the page.
            last = next(i for i, block in enumerate(blocks) if block is found.parts[-1].block)
            stop = last + 1 if found.block.scan else None
            found = _under_heading(path, blocks[start:stop], line, options)
    # A delimiter is given for the whole file, so it describes only one that has no other.
    has_one_delimiter = found.block.split_by in DELIMITERS and len(blocks) == 1
    reading = ReadingOptions(
        encoding=found.block.encoding,
        table=number,
        sheet=(found.block.sheet or None) if number is None else None,
        delimiter=found.block.split_by if has_one_delimiter else None,
    )
    return replace(found, reading=reading)


def _numbered(path: Path, tables: list[FoundTable], number: int | None) -> FoundTable:
    if number is None and len(tables) == 1:
        return tables[0]
    if number is None or not 1 <= number <= len(tables):
        raise _which_table(path, tables, number)
    return tables[number - 1]


def _under_heading(
    path: Path, blocks: list[Block], header_line: int | None, options: ReadingOptions
) -> FoundTable:
    for i, block in enumerate(blocks):
        if header_line is None or any(x.number == header_line and x.filled for x in block.lines):
            parts = split_parts(block, header_line, options.header_lines)
            parts += [part for later in blocks[i + 1 :] for part in split_parts(later)]
            if not parts or not parts[0].rows or not (tables := group_parts(parts, options)):
                raise InputError(f"{path}: no numbers were found under the heading.")
            if len(tables) == 1:
                return _with_the_rest(tables[0], blocks)
            line = (tables[1].parts[0].heading or tables[1].parts[0].rows)[0].number
            parts[0].notes.append(f"Another table begins on line {line}, and is not read.")
            return tables[0]
    raise InputError(f"{path}, line {header_line}: there is no heading there.")


def _which_table(path: Path, tables: list[FoundTable], number: int | None) -> InputError:
    listed = [
        summarise(path, n, table).describe() for n, table in enumerate(tables[:_TABLES_NAMED], 1)
    ]
    if len(tables) > _TABLES_NAMED:
        listed.append(f"and {len(tables) - _TABLES_NAMED} more, which `bassette tables` lists")
    options = "--table"
    if len({table.block.sheet for table in tables}) > 1:
        options += " or --sheet"
    if number is None:
        problem = f"holds {len(tables)} tables, so choose one with {options}"
    else:
        problem = f"has no table {number}, only"
    return InputError(f"{path} {problem}: " + "; ".join(listed) + ".")


def apart(block: Block) -> list[Block]:
    """The block, cut at each empty column after which other labels begin, under other words."""
    top = [*islice((line for line in block.lines if line.filled > 1), _LINES_SAMPLED)]
    used = sorted({j for line in top for j, text in enumerate(line.fields) if text})
    starts = used[:1]
    for k, (before, j) in enumerate(pairwise(used), 1):
        has_room = before > starts[-1] and k + 1 < len(used)
        if j > before + 1 and has_room and _begins_a_table(top, j, starts):
            starts.append(j)
    if len(starts) < 2:
        return [block]
    bounds = pairwise([0, *starts[1:], max(len(line.fields) for line in block.lines)])
    return [
        replace(block, lines=[_between(line, start, stop) for line in block.lines])
        for start, stop in bounds
    ]


def _column(lines: list[Line], j: int) -> list[str]:
    return [line.fields[j] for line in lines if j < len(line.fields) and line.fields[j]]


def _corner(lines: list[Line], j: int) -> str:
    above = []
    for line in lines:
        if is_evident_row(Line(line.number, line.fields[j : j + 2])):
            break
        above += line.fields[j : j + 1]
    return next(filter(None, reversed(above)), "")


def _begins_a_table(lines: list[Line], j: int, starts: list[int]) -> bool:
    corner = _corner(lines, j)
    if not wording(corner) or any(map(str.isnumeric, corner)):
        return False
    if any(wording(corner) == wording(_corner(lines, start)) for start in starts):
        return False  # a further panel
    labels = [int(text) for text in _column(lines, j) if text.isdecimal() and len(text) < 10]
    steps = {b - a for a, b in pairwise(labels[1:])}
    return len(labels) >= _FEWEST_LABELS and len(steps) == 1 and min(steps) > 0


def _between(line: Line, start: int, stop: int) -> Line:
    """Fields keep their indices, and so their places."""
    return replace(line, fields=[""] * start + line.fields[start:stop])
