"""Cut a block into parts: each is a heading, if it has one, and the rows as far as the next."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bassette.audit.reading.layout.headings import HEADING_REACH, Tiers, find_heading
from bassette.audit.reading.line_kinds import (
    LONGEST_LABEL,
    decimal_places,
    extent,
    heading_key,
    holds_numbers,
    is_all_counts,
    is_entry,
    is_evident_row,
    is_in_step,
    is_label,
    is_mostly_figures,
    is_number,
    is_prose,
    is_total,
    keep_step,
    label_value,
    same_labels,
    table_number,
    worded_alike,
    wording,
)
from bassette.audit.reading.lines import Block, Line
from bassette.table.notation.labels import numbers_in
from bassette.table.notation.numbers import is_ditto
from bassette.table.notation.plain import is_blank
from bassette.table.places import Place

_MOST_TITLE_LINES = 4
_LONGEST_TITLE = 120
_LONGEST_STRIDE = 2  # from one row's label to the next, in steps
_FEWEST_COLUMN_NUMBERS = 3  # without brackets
_COLUMN = re.compile(r"^col(?:umns?)?\.? ?", re.I)
_LINES_SAMPLED = 60
_FEWEST_WORDS, _STRAY_SHARE = 3, 0.25  # in a column of words; and the share that may be numbers
_UNITS = re.compile(r"(?:[°′″'\"’”]|[^\W\d]{1,6}\.|(?:[hmsd]|feet|inch(?:es)?|days)\b| )+$", re.I)
_ANY_DELIMITER = re.compile(r"[\s,;|]+")


@dataclass(eq=False)
class TablePart:
    block: Block
    origins: list[int]  # each field's index in the block, before empty columns were dropped
    heading: list[Line]
    title: str
    rows: list[Line] = field(default_factory=list)
    passed_over: list[int] = field(default_factory=list)
    lost_pieces: list[int] = field(default_factory=list)  # lines with fields that fit no panel
    notes: list[str] = field(default_factory=list)
    texts_above: list[str] = field(default_factory=list)  # which may be its heading, if it has none
    panels: int | None = None  # where a scan's heading and labels have shown them

    def place(self, line_number: int, field_index: int) -> Place:
        return self.block.place(line_number, self._origin(field_index))

    def why_unsure(self, line_number: int, field_index: int) -> str:
        """Why the format's reader could not read this field faithfully, if it couldn't."""
        return self.block.unsure.get((line_number, self._origin(field_index)), "")

    def is_doubted(self, line_number: int, field_index: int) -> bool:
        return self.block.is_doubted(line_number, self._origin(field_index))

    def _origin(self, field_index: int) -> int:
        beyond = max(field_index - len(self.origins) + 1, 0)
        return self.origins[field_index - beyond] + beyond


@dataclass(slots=True)
class StripRow:
    """A line, or its piece in one panel. It knows where it came from."""

    fields: list[str]
    part: TablePart
    line: int
    start: int = 0  # the index in its line of its first field
    doubt: str = ""  # why its cells can't be trusted to stand under their headings
    left_over: tuple[str, ...] = ()  # the fields of its line that no row took

    def place(self, field_index: int) -> Place:
        return self.part.place(self.line, self.start + field_index)

    def why_unsure(self, field_index: int) -> str:
        return self.part.why_unsure(self.line, self.start + field_index)


@dataclass
class Strip:
    """Rows of equal width under one heading."""

    heads: list[Tiers]  # of the labels too; all empty where there is no heading
    rows: list[StripRow]

    @property
    def names(self) -> list[str]:
        return [" ".join(head) for head in self.heads]

    def is_numbered(self, j: int) -> bool:
        """Whether a heading has a number, other than one that a machine may have made of letters."""
        part, start = self.rows[0].part, self.rows[0].start
        doubted = (x for x in part.heading if part.is_doubted(x.number, start + j))
        made = {n for x in doubted for n in numbers_in("".join(x.fields[start + j :][:1]))}
        return bool(set(numbers_in(" ".join(self.heads[j]))) - made)

    @property
    def keys(self) -> tuple[object, ...]:
        """Equal for strips under the same heading."""
        return tuple(tuple(map(heading_key, head)) for head in self.heads)


def split_parts(
    block: Block, header_line: int | None = None, header_lines: int | None = None
) -> list[TablePart]:
    """The first heading ends on `header_line`, and each has `header_lines` lines, if those are given."""
    lines, after_gap, origins = _filled_lines(block)
    evident = {id(line) for line in lines if is_evident_row(line)}
    numbering = _column_numbers(lines, evident, header_line)
    if numbering:
        lines = [line for line in lines if id(line) not in numbering]
    given = next((i for i, line in enumerate(lines) if line.number == header_line), None)
    cuts = _cuts(lines, evident, after_gap, given or 0)
    parts = []
    for start, stop in pairwise([0, *cuts, len(lines)]):
        stretch = lines[start:stop]
        found = find_heading(stretch, after_gap)
        if block.scan and found:
            found = _as_on_the_page(stretch, found, block, origins[0])
        if given is not None and start == 0:
            found = range(given, given + 1), given + 1
        if found is None:
            continue
        heading, first = found
        if header_lines is not None:
            heading = range(max(first - header_lines, 0), first)
        above = stretch[: heading.start]
        title = _title(above, block, opens_the_block=start == 0)
        part = TablePart(block, origins, stretch[heading.start : first], title)
        if start == 0 and header_lines is None:
            part.texts_above = block.texts_above or [block.title]
        part.passed_over = [line.number for line in above]
        part.passed_over += [
            number
            for number in numbering.values()
            if stretch[0].number - 1 <= number <= stretch[-1].number
        ]
        _gather(part, stretch[first:], evident)
        if (
            not title
            and part.rows
            and stretch[first] is not part.rows[0]
            and stretch[first].filled == 1
        ):
            # The name of a first section, such as "Males", stands under the heading.
            part.title = _title(stretch[first : first + 1], block, opens_the_block=False)
        parts.append(part)
    return parts


def _as_on_the_page(
    lines: list[Line], found: tuple[range, int], block: Block, label_field: int
) -> tuple[range, int]:
    """What the scanner saw as a heading is no row for being misread. It takes a label to make it one."""
    heading, first = found
    stop = next((i for i in range(first, len(lines)) if not lines[i].marked_as_heading), first)
    if stop == first or not is_label(lines[stop].fields[0]):
        return found
    last = lines[stop - 1]
    is_labelled = is_number(last.fields[0]) and not block.is_doubted(last.number, label_field)
    if is_labelled or is_in_step(last, lines[stop : stop + 2]):
        return found
    return range(heading.start, stop), stop


def _filled_lines(block: Block) -> tuple[list[Line], set[int], list[int]]:
    """Without empty lines and columns. Also the `id` of each line after a gap, and the columns kept."""
    width = max((len(line.fields) for line in block.lines), default=0)
    used: set[int] = set()
    for line in block.lines:
        if len(used) == width:
            break
        if line.filled > 1:
            used.update(j for j, text in enumerate(line.fields) if text)
    origins = sorted(used) or [0]
    lines, after_gap, gap = [], set(), False
    worded = _worded_columns(block.lines, origins)
    for line in block.lines:
        if not any(line.fields):
            gap = True
            continue
        lines.append(_with_degree_marks(line if len(used) == width else _narrowed(line, origins)))
        if worded:
            lines[-1] = replace(lines[-1], worded=worded)
        if gap:
            after_gap.add(id(lines[-1]))
        gap = False
    return lines, after_gap, origins


def _with_degree_marks(line: Line) -> Line:
    """In a line of units, a machine reads ° as a nought, which would pass for a label."""
    if line.fields[0] != "0":
        return line
    units = [text for text in line.fields if text != "0" and not is_blank(text)]
    if all(map(is_ditto, units)) or any(map(is_entry, units)) or not all(map(_UNITS.match, units)):
        return line
    return replace(line, fields=["°" if text == "0" else text for text in line.fields])


def _worded_columns(lines: list[Line], origins: list[int]) -> frozenset[int]:
    """Those of names, dates or remarks, which say nothing of whether a line is a row."""
    sample = [line for line in lines[:_LINES_SAMPLED] if line.filled > 1]
    sample = [line for line in sample if any(map(is_number, line.fields[1:]))]
    worded = set()
    for k, j in enumerate(origins[1:], 1):
        texts = [text for line in sample for text in line.fields[j : j + 1] if text]
        if len(texts) >= _FEWEST_WORDS and sum(map(is_entry, texts)) < _STRAY_SHARE * len(texts):
            worded.add(k)
    return frozenset(worded)


def _narrowed(line: Line, origins: list[int]) -> Line:
    kept = (
        origins if len(line.fields) > origins[-1] else [j for j in origins if j < len(line.fields)]
    )
    fields = [line.fields[j] for j in kept]
    if not any(fields):
        return Line(line.number, [" ".join(line.fields)])
    return replace(
        line,
        fields=fields,
        spanned_from_left=frozenset(k for k, j in enumerate(kept) if j in line.spanned_from_left),
        spanned_from_above=frozenset(k for k, j in enumerate(kept) if j in line.spanned_from_above),
    )


def _counts_the_columns(line: Line) -> bool:
    bare = [_COLUMN.sub("", text).strip("()[].") for text in line.fields if text]
    counts = ([str(start + k) for k in range(len(bare))] for start in (0, 1))
    return len(bare) > 1 and bare in counts


def _is_no_row(counting: Line, far: Line, near: Line) -> bool:
    """Whether a line 1, 2, 3 is unlike the two rows beside it, as it isn't in a table of products."""
    labels = [line.fields[0] for line in (far, near)]
    is_counted = labels[0] != labels[1] and all(map(is_label, labels))
    in_step = is_counted and _comes_next(labels, counting.fields[0])
    return counting.filled >= _FEWEST_COLUMN_NUMBERS and not in_step


def _column_numbers(
    lines: list[Line], evident: set[int], header_line: int | None
) -> dict[int, int]:
    """By `id`, the numbers of the lines such as (1), (2), (3) that stand over or under a heading."""
    found = {}
    for i, (line, below, next_below) in enumerate(zip(lines, lines[1:], lines[2:], strict=False)):
        if i and (id(lines[i - 1]) in evident or lines[i - 1].filled < 2):
            continue
        if line.number == header_line or not _counts_the_columns(line):
            continue
        if not i:
            numbers_them = bool(line.fields[0]) and not any(map(is_number, below.fields))
        elif all(text[0] in "([" for text in line.fields if text):
            numbers_them = True
        else:
            first, second, *_ = [*map(label_value, below.fields), None]
            are_products = first is not None and second == 2 * first and not decimal_places(below)
            is_first = line.fields[0].rstrip(".") == "1"
            numbers_them = is_first and not are_products and _is_no_row(line, next_below, below)
        if numbers_them:
            found[id(line)] = line.number
    return found


def _cuts(lines: list[Line], evident: set[int], after_gap: set[int], start: int) -> list[int]:
    """The positions at which a further part begins."""
    rows = [i for i in range(start, len(lines)) if id(lines[i]) in evident]
    numeric = [
        i for i in range(start, len(lines)) if id(lines[i]) in evident or holds_numbers(lines[i])
    ]
    if 2 * len(rows) < len(numeric) - 1 and (found := find_heading(lines[start:], after_gap)):
        # The labels are words, so any line of numbers is a row, unless the heading has come again.
        corners = {lines[start + i].fields[0] for i in found[0]} - {""}
        rows = [i for i in numeric if i >= start + found[1] and lines[i].fields[0] not in corners]
    if not rows:
        return []
    cuts, first = [], rows[0]
    for last, following in pairwise(rows):
        row = lines[following]
        if following == last + 1 and id(row) not in after_gap:
            continue
        earlier = [line for line in lines[max(first - HEADING_REACH, 0) : first] if line.filled > 1]
        between = range(last + 1, following)
        goes_on = _goes_on(lines[max(last - 1, first) : last + 1], row)
        heads = (
            i
            for i in between[-HEADING_REACH:]
            if _is_heading(lines[i], row, earlier, _set_apart(lines, i, last, after_gap), goes_on)
        )
        cut = next(heads, None)
        parted = not between or not holds_numbers(lines[following - 1])
        if cut is None and parted and _begins_anew(lines, first, last, following):
            cut = following
        if cut is not None:
            while cut - 1 > last and not _may_end_a_table(lines[cut - 1], lines[cut], after_gap):
                cut -= 1
            cuts.append(cut)
            first = following
    return cuts


def _begins_anew(lines: list[Line], first: int, last: int, following: int) -> bool:
    """Under no heading: the labels start again, or the rows take another width and keep it."""
    opening, again = ([line.fields[0] for line in lines[i : i + 2]] for i in (first, following))
    if again[0] == opening[0] != lines[last].fields[0] and (
        is_label(again[0]) or (again == opening and all(again))
    ):
        return True
    before, after = lines[max(last - 2, first) : last + 1], lines[following : following + 3]
    widths = [{len(line.fields) for line in side} for side in (before, after)]
    if len(after) < 3 or len(widths[0]) > 1 or len(widths[1]) > 1 or widths[0] == widths[1]:
        return False
    return not _comes_next([line.fields[0] for line in before], after[0].fields[0])


def _set_apart(lines: list[Line], index: int, last_row: int, after_gap: set[int]) -> bool:
    """Whether a gap or a title comes between the last row and this line."""
    since = lines[max(last_row + 1, index - HEADING_REACH) : index + 1]
    return any(id(line) in after_gap or line.filled == 1 for line in since)


def _may_end_a_table(line: Line, following: Line, after_gap: set[int]) -> bool:
    if holds_numbers(line) or is_number(line.fields[0]):
        return True
    return is_total(line.fields[0]) and id(following) in after_gap


def _is_heading(line: Line, row: Line, earlier: list[Line], set_apart: bool, goes_on: bool) -> bool:
    """`earlier` has the lines over the rows before, and `goes_on` says if `row` continues those."""
    corner = line.fields[0]
    if extent(line.fields) < 2 or is_prose(line):
        return False
    if any(same_labels(line.fields, other.fields) for other in earlier):
        return True
    if is_label(corner) or is_total(corner):
        return False
    if corner and any(heading_key(corner) == heading_key(other.fields[0]) for other in earlier):
        return True
    if line.filled < row.filled - 1:
        in_place = len(line.fields) == len(row.fields) and not holds_numbers(line)
        return line.marked_as_heading or (in_place and set_apart and not goes_on)
    if not holds_numbers(line) and not is_mostly_figures(line):
        return line.marked_as_heading or not goes_on or (set_apart and line.filled == row.filled)
    if goes_on:
        return False
    coarser = decimal_places(line) < decimal_places(row)
    if corner:
        return set_apart or coarser
    no_corner = bool(earlier) and not earlier[-1].fields[0] and decimal_places(line) == 0
    return no_corner or (set_apart and coarser)


def _goes_on(last_rows: list[Line], row: Line) -> bool:
    if len(row.fields) != len(last_rows[-1].fields):
        return False
    return _comes_next([line.fields[0] for line in last_rows], row.fields[0])


def _comes_next(earlier: list[str], label: str) -> bool:
    """Whether the label goes on from the last two, by at most twice their step."""
    values = [value for value in map(label_value, (*earlier[-2:], label)) if value is not None]
    if len(values) < 3:
        return True
    before, last, this = values
    return last == before or 0 < (this - last) / (last - before) <= _LONGEST_STRIDE


def _gather(part: TablePart, lines: list[Line], evident: set[int]) -> None:
    heading = part.heading[-1].fields if part.heading else []
    width = max((extent(line.fields) for line in part.heading), default=0)
    if not width:
        width = next((extent(line.fields) for line in lines if holds_numbers(line)), 0)
    if part.heading and id(part.heading[-1]) not in evident:
        heading = []  # only a heading that is all numbers comes again within its part
    for i, line in enumerate(lines):
        if line.fields == heading:
            continue
        if id(line) in evident or (
            _is_doubtful_row(line, width, part.rows) and not _names_a_section(lines, i)
        ):
            part.rows.append(line)
        elif row := _unsplit_row(lines, i, part.rows, evident):
            part.rows.append(row)
        else:
            part.passed_over.append(line.number)
    while len(part.rows) > _FEWEST_COLUMN_NUMBERS and _is_foot(part.rows[-1], part):
        part.passed_over.append(part.rows.pop().number)


def _names_a_section(lines: list[Line], index: int) -> bool:
    """A lone number, such as a year, that is out of order among the labels about it."""
    if lines[index].filled > 1:
        return False
    start = min(max(index - 1, 0), len(lines) - 3)
    labels = [label_value(line.fields[0]) for line in lines[start : start + 3] if line.fields[0]]
    values = [value for value in labels if value is not None]
    return values not in (sorted(values), sorted(values, reverse=True))


def _is_foot(line: Line, part: TablePart) -> bool:
    """A line under the rows that numbers the columns, or heads them for reading upwards."""
    if _counts_the_columns(line):
        return _is_no_row(line, *part.rows[-3:-1])
    corner, corners = line.fields[0], (above.fields[0] for above in part.heading)
    return (
        bool(wording(corner))
        and not is_label(corner)
        and any(worded_alike(corner, other) for other in corners)
    )


def _unsplit_row(lines: list[Line], index: int, rows: list[Line], evident: set[int]) -> Line | None:
    """A row that was typed without the table's delimiter, known by the label that begins it.

    Only the label is split off. In a wider table the row is then too short, and is queried.
    """
    line = lines[index]
    fields = _ANY_DELIMITER.split(line.fields[0], maxsplit=1)
    if line.filled != 1 or not all(map(is_number, _ANY_DELIMITER.split(line.fields[0]))):
        return None
    before = [row.fields[0] for row in rows[-2:]]
    below = lines[index + 1 : index + 1 + HEADING_REACH]
    after = [row.fields[0] for row in below if id(row) in evident][:2]
    if len(fields) == 1 and not (before and after):
        return None  # it may be the page's number
    if fields[0] in before + after:
        return None  # a catchword, or a page's number that happens to be in step
    return Line(line.number, fields) if keep_step([*before, fields[0], *after]) else None


def _is_doubtful_row(line: Line, width: int, rows: list[Line]) -> bool:
    """A row may have a word for a label, or be all illegible or empty. A numbered footnote is no row."""
    label = line.fields[0]
    if not any(map(is_number, line.fields)) and not is_all_counts(line):
        return False
    if len(label) > LONGEST_LABEL:  # a sentence, unless the rows are named by words
        named = not rows or not is_number(rows[-1].fields[0])
        return named and holds_numbers(line) and len(line.fields) >= width
    if holds_numbers(line) or (is_mostly_figures(line) and len(line.fields) == width):
        return len(line.fields) >= width or is_total(label) or line.filled > 2
    if not is_label(label):
        return False
    if line.filled == 1:
        return is_number(label) and len(line.fields) >= width
    wordy = any(re.search(r"[^\W\d]{3}", text) for text in line.fields[1:])
    if is_number(label) and (not wordy or _comes_next([row.fields[0] for row in rows[-2:]], label)):
        return True
    return extent(line.fields) == width and all(row.fields[0] != label for row in rows)


def _title(above: list[Line], block: Block, opens_the_block: bool) -> str:
    """A few words that stand just above the heading: by preference, those that number the table."""
    joint = {"comma": ", ", "semicolon": "; "}.get(block.split_by, " ")
    texts = [
        joint.join(filter(None, line.fields)).strip("#* ") for line in above[-_MOST_TITLE_LINES:]
    ]
    texts = [text for text in texts if len(text) <= _LONGEST_TITLE and any(map(str.isalpha, text))]
    if numbered := next(filter(table_number, texts), ""):
        return numbered
    if opens_the_block and (block.title or not texts):
        return block.title
    if opens_the_block and len(above) <= _MOST_TITLE_LINES:
        return texts[0]
    return texts[-1] if texts else ""
