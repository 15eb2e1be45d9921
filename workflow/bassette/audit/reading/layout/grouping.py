"""Decide which parts of a file continue one table, and which begin another."""

import re
from dataclasses import dataclass, field

from bassette.audit.reading.layout.headings import Tiers
from bassette.audit.reading.layout.panels import heads_of, strips_of
from bassette.audit.reading.layout.parts import Strip, TablePart
from bassette.audit.reading.line_kinds import (
    heading_key,
    is_in_step,
    is_label,
    is_total,
    label_value,
    same_labels,
    table_number,
    worded_alike,
    wording,
)
from bassette.audit.reading.lines import Block, is_running_head
from bassette.table.notation.labels import numbers_in
from bassette.table.settings import Layout, ReadingOptions

_MOST_REPEATED = 0.5  # of a continuation's labels, which may have slips
_CONTINUED = re.compile(r"\b(cont(inu\w*|'?d|\b)|conclu|suite|fortsetzung|page\b|p\. ?\d)", re.I)
_POINTS_BACK = re.compile(
    r"^\W*(the same|same|ditto|idem)\b|\b(higher|lower|other|further|remaining) (rates|columns)\b",
    re.I,
)


@dataclass(frozen=True)
class FoundTable:
    """A table as it lies in the file, before its labels and entries are told apart."""

    parts: tuple[TablePart, ...]
    strips: tuple[Strip, ...]
    # Once it is chosen, the options that would find it again.
    reading: ReadingOptions = field(default_factory=ReadingOptions)

    @property
    def block(self) -> Block:
        """The one that it begins in."""
        return self.parts[0].block

    @property
    def title(self) -> str:
        return "" if is_running_head(self.parts[0].title) else self.parts[0].title

    @property
    def row_count(self) -> int:
        return sum(len(strip.rows) for strip in self.strips)


@dataclass
class _OpenTable:
    """A table that the next part may yet continue."""

    parts: list[TablePart] = field(default_factory=list)
    strips: list[Strip] = field(default_factory=list)
    # For each heading that it has, by `Strip.keys`: the strip, and the rows' labels once counted.
    _by_heading: dict[tuple[object, ...], Strip] = field(default_factory=dict)
    _seen: dict[int, tuple[int, set[tuple[str, ...]]]] = field(default_factory=dict)

    def add(self, part: TablePart, strips: list[Strip]) -> None:
        self.parts.append(part)
        for strip in strips:
            known = self._by_heading.setdefault(strip.keys, strip)
            if known is strip:
                self.strips.append(strip)
            else:
                known.rows += strip.rows

    def under(self, strip: Strip) -> Strip | None:
        """Its own strip under the same heading."""
        return self._by_heading.get(strip.keys)

    def labels(self, strip: Strip) -> set[tuple[str, ...]]:
        """The first field, and the first two, of each row of one of its strips."""
        counted, labels = self._seen.get(id(strip), (0, set()))
        for row in strip.rows[counted:]:
            labels.update((tuple(row.fields[:1]), tuple(row.fields[:2])))
        self._seen[id(strip)] = len(strip.rows), labels
        return labels


def group_parts(parts: list[TablePart], options: ReadingOptions) -> list[FoundTable]:
    is_list = options.layout == Layout.LIST  # so that a row's first field may come again
    tables: list[_OpenTable] = []
    last_heads: list[Tiers] = []
    for part in parts:
        if not part.rows:
            if tables:
                lines = [line.number for line in part.heading]
                tables[-1].parts[-1].passed_over += part.passed_over + lines
            continue
        heads = heads_of(part, options.header_start, options.panels)
        if tables and _repeats_heading(tables[-1], part, heads, last_heads):
            heads = last_heads
        strips = [strip for strip in strips_of(part, heads, options.panels) if strip.rows]
        if not strips:
            continue
        if not tables or not _continues(tables[-1], part, strips[0], is_list):
            tables.append(_OpenTable())
        tables[-1].add(part, strips)
        last_heads = heads
    return [FoundTable(tuple(table.parts), tuple(table.strips)) for table in tables]


def _repeats_heading(
    table: _OpenTable, part: TablePart, heads: list[Tiers], last: list[Tiers]
) -> bool:
    """A continuation may repeat the heading in part, abridge its corner, or have none."""
    if len(heads) != len(last):  # the same words will do, though the columns past them run out
        return bool(part.heading) and heads + [()] * (len(last) - len(heads)) == last
    if _is_next_page(table, part, heads, last):
        return True
    if not part.heading:
        return not part.title or part.block is table.parts[-1].block or _goes_on(table, part)
    earlier = next((other.heading for other in reversed(table.parts) if other.heading), [])
    fewer, more = sorted((part.heading, earlier), key=len)
    if 0 < len(fewer) < len(more):
        return all(any(same_labels(a.fields, b.fields) for b in more) for a in fewer)
    short, long = sorted((wording(" ".join(heads[0])), wording(" ".join(last[0]))), key=len)
    return long.startswith(short) and heads[1:] == last[1:]


def _is_next_page(
    table: _OpenTable, part: TablePart, heads: list[Tiers], last: list[Tiers]
) -> bool:
    """Its labels keep step, whatever running title stands between, under like words or none."""
    pairs = zip(map(" ".join, heads), map(" ".join, last), strict=True)
    alike = all(worded_alike(a, b) and numbers_in(a) == numbers_in(b) for a, b in pairs)
    return (alike or not part.heading) and is_in_step(part.rows[0], table.parts[-1].rows[:-3:-1])


def _goes_on(table: _OpenTable, part: TablePart) -> bool:
    return bool(_CONTINUED.search(part.title)) or part.title == table.parts[0].title


def _continues(table: _OpenTable, part: TablePart, strip: Strip, is_list: bool) -> bool:
    first = table.parts[0]
    numbers = {table_number(first.title), table_number(part.title)} - {""}
    if part.block.sheet != first.block.sheet or len(numbers) > 1:
        return False
    if same := table.under(strip):
        is_apart = not part.heading and part.block is not table.parts[-1].block
        if is_apart and part.block.scan and not _counts_on(same, strip):
            return False
        if not part.heading and part.block is not first.block and _is_closed(same, strip):
            return bool(_CONTINUED.search(part.title))
        # Under one heading, labels that come again belong to another table.
        return _share_known(strip, table.labels(same), is_list) <= _MOST_REPEATED or _is_overlap(
            same, strip
        )
    return _has_further_columns(table, part, strip)


def _is_closed(earlier: Strip, strip: Strip) -> bool:
    """Names can't show that they go on, as numbers do. So a list needs a heading, and no total yet."""
    last = earlier.rows[-1].fields[0]
    are_names = not any(is_label(row.fields[0]) for row in strip.rows[:2])
    return are_names and (not any(earlier.heads) or not last or is_total(last))


def _counts_on(earlier: Strip, strip: Strip) -> bool:
    """Whether its first label lies beyond those before. Nothing less joins what the page sets apart."""
    ends = (earlier.rows[0], earlier.rows[-1], strip.rows[0])
    first, last, this = (label_value(row.fields[0]) for row in ends)
    if first is None or last is None or this is None:
        return False
    return (last - first) * (this - last) >= 0


def _is_overlap(earlier: Strip, strip: Strip) -> bool:
    """A page may begin with the row that ended the one before."""
    return len(strip.rows) == 1 and strip.rows[0].fields == earlier.rows[-1].fields


def _share_known(strip: Strip, known: set[tuple[str, ...]], is_list: bool) -> float:
    labels = [row.fields[0] for row in strip.rows]
    by_pairs = len(strip.heads) > 2 and (is_list or 2 * len(set(labels)) <= len(labels))
    width = 2 if by_pairs else 1
    keys = (tuple(row.fields[:width]) for row in strip.rows)
    return sum(any(key) and key in known for key in keys) / len(strip.rows)


def _same_corner(corner: str, earlier: str) -> bool:
    if numbers_in(corner) or numbers_in(earlier) or not wording(corner):
        return heading_key(corner) == heading_key(earlier)
    return worded_alike(corner, earlier)


def _names_the_same(first_title: str, title: str) -> bool:
    """Whether a later title only repeats the first, or points back to it."""
    return wording(first_title) in ("", wording(title)) or bool(_POINTS_BACK.search(title))


def _has_further_columns(table: _OpenTable, part: TablePart, strip: Strip) -> bool:
    first = table.strips[0]
    corner, *columns = strip.names
    if not part.heading or not _same_corner(corner, first.names[0]):
        return False
    own_title = bool(part.title) and not _goes_on(table, part)
    if own_title and not _names_the_same(table.parts[0].title, part.title):
        return False
    earlier = [name for other in table.strips for name in other.names[1:]]
    known = _share_known(strip, table.labels(first), is_list=False)
    if set(map(heading_key, columns)) & set(map(heading_key, earlier)):
        # Some columns have run out, or begin here: the rows must then be new ones.
        # In a scan, an empty corner may only be unread.
        return known == 0 and not own_title and bool(corner or not part.block.scan)
    if all(map(numbers_in, columns + earlier)):
        ours, theirs = ({wording(n): n for n in names}.values() for names in (columns, earlier))
        return any(worded_alike(name, other) for name in ours for other in theirs)
    # Words alone don't show a continuation, so nothing may set the two apart.
    is_unparted = part.block is table.parts[-1].block or bool(part.block.scan)
    together = not own_title if part.title else is_unparted
    return together and known == 1 and len(strip.rows) == len(first.rows)
