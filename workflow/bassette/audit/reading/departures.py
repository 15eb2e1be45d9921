"""Other ways to read a witness, each as the keys that would state it. The judge chooses.

To propose another, write a function that yields keys, likeliest first, and list it in `PROPOSERS`.
It need not be sure, nor look at what the user stated: a key that is stated is never changed.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

from bassette.audit.notation.carried import may_be_abridged
from bassette.audit.notation.joining import RunFinder
from bassette.audit.notation.signs import have_rings
from bassette.audit.reading.decimal_mark import is_doubtful
from bassette.audit.reading.formats.plain_text import DELIMITERS
from bassette.audit.reading.layout.headings import HEADING_REACH
from bassette.audit.reading.layout.shared_cells import paired_columns
from bassette.audit.reading.layout.tables import tables_in
from bassette.audit.reading.line_kinds import extent
from bassette.audit.reading.witness import Reading
from bassette.table.headings import name_for
from bassette.table.notation.declared import built_in
from bassette.table.settings import ColumnOptions, DecimalMark, Layout, ReadingOptions
from bassette.table.transcription import Transcription

# It may raise InputError, as a reading does at the step where it is refused.
Proposer = Callable[[Reading], Iterator[ReadingOptions]]

_LINES_SAMPLED = 40
_COLUMNS_TRIED = 4  # from the left, as labels or as the first part of a number
_MOST_HEADING_LINES = 3
_BULK = 0.8  # of the rows
_MARKED_UP = ("page", "pipe")
_LABEL_NOTATIONS = ("decimal", "degrees", "lsd")
_JOINED_NOTATIONS = {"sexagesimal": (2, 3), "lsd": (3,)}  # with their usual counts of parts


def decimal_marks(reading: Reading) -> Iterator[ReadingOptions]:
    if any(is_doubtful(text) for *_, text in reading.unjoined.listed()):
        yield from (ReadingOptions(decimal=mark) for mark in DecimalMark)


def delimiters(reading: Reading) -> Iterator[ReadingOptions]:
    """Those that stand inside the fields of most lines. A stream can't be split again."""
    if not reading.path.is_file() or any(b.split_by not in DELIMITERS for b in reading.blocks):
        return
    lines = (line for block in reading.blocks for line in block.lines if line.filled)
    texts = ["".join(line.fields) for line in islice(lines, _LINES_SAMPLED)]
    for name, mark in DELIMITERS.items():
        # Within a field, any white space has become one space.
        if 2 * sum((mark.strip() or " ") in text for text in texts) > len(texts):
            yield ReadingOptions(delimiter=name)


def tables(reading: Reading) -> Iterator[ReadingOptions]:
    """The file's one marked-up table, where the others are its prose or scraps of its heading."""
    found = tables_in(reading.path, reading.blocks, reading.options)
    marked = [table for table in found if table.block.split_by in _MARKED_UP]
    rows = sum(table.row_count for table in marked)
    for table in marked if len(found) > 1 else ():
        if table.block is marked[0].block is marked[-1].block and table.row_count >= _BULK * rows:
            yield ReadingOptions(table=found.index(table) + 1)


def pairs(reading: Reading) -> Iterator[ReadingOptions]:
    if reading.path.is_file() and any(0 in paired_columns(block) for block in reading.blocks):
        yield ReadingOptions(layout=Layout.PAIRS)


def panels(reading: Reading) -> Iterator[ReadingOptions]:
    """A heading such as Diff. may come round again without beginning a panel."""
    if any(row.start for strip in reading.found.strips for row in strip.rows):
        yield ReadingOptions(panels=1)


def headings(reading: Reading) -> Iterator[ReadingOptions]:
    """The first row may be the heading, or a line above it. The heading may have other tiers."""
    part = reading.found.parts[0]
    above = [x.number for x in part.block.lines if x.filled > 1 and x.number <= part.rows[0].number]
    for number in reversed(above[-HEADING_REACH:]):
        if not part.heading or number != part.heading[-1].number:
            yield ReadingOptions(header_line=number)
    for count in range(1, min(len(above), _MOST_HEADING_LINES + 1)):
        if part.heading and count != len(part.heading):
            yield ReadingOptions(header_lines=count)


def heading_starts(reading: Reading) -> Iterator[ReadingOptions]:
    """A heading that is too short may have lost fields at either end."""
    part = reading.found.parts[0]
    if part.heading:
        lack = len(reading.found.strips[0].heads) - max(extent(x.fields) for x in part.heading)
        starts = range(1, min(lack + 1, _COLUMNS_TRIED) + 1) if lack > 0 else ()
        yield from (ReadingOptions(header_start=start) for start in starts)


def label_columns(reading: Reading) -> Iterator[ReadingOptions]:
    width = len(reading.found.strips[0].heads)
    positions = dict.fromkeys([*range(1, min(width, _COLUMNS_TRIED) + 1), width])
    for name in [*(f"@{j}" for j in positions), *(["2"] if width > 2 else [])]:
        yield ReadingOptions(label_columns=(name,))


def label_notations(reading: Reading) -> Iterator[ReadingOptions]:
    table = reading.table
    if table.label_notation or not all(map(str.isdecimal, table.rows)):
        yield from (ReadingOptions(label_notation=name) for name in _LABEL_NOTATIONS)
    if not table.label_notation and may_be_abridged(table.rows[:_LINES_SAMPLED]):
        yield ReadingOptions(label_notation="abridged")


def rings_in_labels(reading: Reading) -> Iterator[ReadingOptions]:
    if have_rings(reading.table.rows[:_LINES_SAMPLED]):
        yield ReadingOptions(label_notation="ring-point")


def columns_apart(reading: Reading) -> Iterator[ReadingOptions]:
    """A column of ordinary numbers is joined to no other."""
    apart, joined = reading.unjoined.columns, reading.table.columns
    if len(joined) < len(apart):
        # A heading such as ' is hard to type in a shell, so its position stands for it.
        lost = [
            name_for(apart.index(heading), reading.unjoined) if {*heading} & {*"'\""} else heading
            for heading in dict.fromkeys(apart)
            if heading and heading not in joined
        ]
        yield from (ReadingOptions(notation=(f"{one}: decimal",)) for one in lost[:_COLUMNS_TRIED])
        yield ReadingOptions(notation=("decimal",))


def _as_one(heading: str, notation: str, columns: Sequence[int]) -> ReadingOptions:
    parts = tuple(f"#{j + 1}" for j in columns)
    return ReadingOptions(columns={heading: ColumnOptions(notation=notation, parts=parts)})


def _unheaded(table: Transcription) -> RunFinder:
    top = zip(*table.cells[:_LINES_SAMPLED], strict=True)
    return RunFinder([""] * len(table.columns), [[text or "" for text in one] for one in top])


def columns_joined(reading: Reading) -> Iterator[ReadingOptions]:
    """Whole numbers side by side, under the heading of the first."""
    headings, finder = reading.unjoined.columns, _unheaded(reading.unjoined)
    for name, counts in _JOINED_NOTATIONS.items():
        for (j, heading), count in product(enumerate(headings[:_COLUMNS_TRIED]), counts):
            if heading and finder.fits(range(j, j + count), built_in()[name]):
                yield _as_one(heading, name, range(j, j + count))


def columns_smooth_together(reading: Reading) -> Iterator[ReadingOptions]:
    """Whatever their headings say, unless those have joined some already."""
    headings, finder = reading.table.columns, _unheaded(reading.unjoined)
    if len(headings) < len(reading.unjoined.columns):
        return
    for j, heading in enumerate(headings[:_COLUMNS_TRIED]):
        if heading and (run := finder.by_smoothness(j, None)):
            yield _as_one(heading, run.notation.name, run.columns)


PROPOSERS: tuple[Proposer, ...] = (
    decimal_marks,
    delimiters,
    tables,
    pairs,
    panels,
    headings,
    heading_starts,
    label_notations,
    rings_in_labels,
    columns_apart,
    label_columns,
    columns_joined,
)
# These change how the entries are read, and not which they are. So smoothness can judge them.
OF_ENTRIES: tuple[Proposer, ...] = (decimal_marks, columns_smooth_together)
