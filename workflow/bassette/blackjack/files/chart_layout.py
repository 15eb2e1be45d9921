"""Find a strategy chart's headings and rows among the blocks of a file.

A chart of another shape is first brought to the usual one: upcards across the top, one table at a time.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bassette.audit.findings.choices import in_latin
from bassette.audit.reading.lines import Block, Line
from bassette.blackjack.cards import ACE, NAMES, RANKS, TEN
from bassette.blackjack.chart import UPCARDS_AS_PRINTED, HandKind
from bassette.blackjack.files.vocabulary import (
    FALSE,
    TRUE,
    Mark,
    Marks,
    card_named,
    cards_named,
    heading_in,
    is_key,
    kind_named,
    plain,
    rows_meant,
    speaks_of_a_count,
    upcards_in,
)
from bassette.errors import quoted

_LONGEST_LISTED_MARK = 3  # of those that are unknown
_LEAST_LISTED = 10  # lines, of a list that is a chart and no table of examples
_UPCARD = re.compile("dealer|up.?card|^up$", re.I)
_PLAY = re.compile("action|move|decision|play(?!er)|best|optimal|strategy|advice", re.I)
_HAND = re.compile("player|hand|total|sum|type|kind|category|pair|split|soft|ace", re.I)
_NOTHING = {"", "NA", "N/A", "NONE", "NULL", "-"}


def upright(block: Block, marks: Marks) -> list[Block]:
    """The block's tables, each with a heading of upcards above a line for each hand."""
    lines = [line for line in block.lines if line.filled]
    lines = _from_list(lines) or _turned(lines, marks)
    return [replace(block, lines=panel) for panel in _panels(lines)]


def _field(line: Line, position: int) -> str:
    return line.fields[position] if position < len(line.fields) else ""


def _panels(lines: list[Line]) -> list[list[Line]]:
    """Tables that stand side by side, one after the other."""
    for line in lines:
        ends: list[int] = []
        fields = line.fields
        while upcards := upcards_in(fields):
            ends.insert(0, max(upcards) + 1)
            fields = fields[: min(upcards)]
        if len(ends) > 1:
            cuts = [0, *ends[:-1], max(len(each.fields) for each in lines)]
            return [[_cut(each, *span) for each in lines] for span in pairwise(cuts)]
    return [lines]


def _cut(line: Line, start: int, stop: int) -> Line:
    return Line(
        line.number,
        line.fields[start:stop],
        frozenset(j - start for j in line.spanned_from_left),
        frozenset(j - start for j in line.spanned_from_above),
    )


def _turned(lines: list[Line], marks: Marks) -> list[Line]:
    """Tables that have the upcards down the side. A hand's line number is that of its heading."""
    result, i = [], 0
    while i < len(lines):
        top, side = lines[i], _lines_of_upcards(lines, i + 1, marks)
        width = max((len(line.fields) for line in side), default=0)
        # The corner may have been left out, or split at its spaces.
        labels = top.fields[1 - width :] if side and len(top.fields) >= width - 1 else []
        if any(rows_meant(label, HandKind.HARD) and card_named(label) is None for label in labels):
            corner = " ".join(top.fields[: -len(labels)])
            result.append(Line(top.number, [corner, *(line.fields[0] for line in side)]))
            for j, label in enumerate(labels, 1):
                result.append(Line(top.number, [label, *(_field(line, j) for line in side)]))
            i += len(side)
        else:
            result.append(top)
        i += 1
    return result


def _lines_of_upcards(lines: list[Line], start: int, marks: Marks) -> list[Line]:
    """Those from `start` that open with an upcard and go on with marks, if all upcards are there."""
    side: list[Line] = []
    seen: set[int] = set()
    for line in (lines[i] for i in range(start, len(lines))):
        ranks = cards_named(line.fields[0])
        are_marks = [
            marks.meaning(text) or len(text) <= _LONGEST_LISTED_MARK for text in line.fields[1:]
        ]
        if (
            not ranks
            or seen.intersection(ranks) - {TEN}
            or sum(map(bool, are_marks)) * 2 <= len(are_marks)
        ):
            break
        side.append(line)
        seen.update(ranks)
    return side if len(seen) == len(RANKS) else []


def _from_list(lines: list[Line]) -> list[Line]:
    """A list with a line for each cell, under names such as hand, dealer and action."""
    for i, top in enumerate(lines[: len(lines) - _LEAST_LISTED + 1]):
        ups = [j for j, name in enumerate(top.fields) if _UPCARD.search(name)]
        plays = [j for j, name in enumerate(top.fields) if _PLAY.search(name) and j not in ups]
        hands = [j for j, name in enumerate(top.fields) if _HAND.search(name)]
        hands = [j for j in hands if j not in ups + plays]
        is_heading = len(ups) == len(plays) == 1 and bool(hands)
        is_heading = is_heading and not any(map(speaks_of_a_count, top.fields))
        if is_heading and (grid := _gathered(top, lines[i + 1 :], hands, ups[0], plays[0])):
            return lines[:i] + grid
    return []


def _gathered(top: Line, lines: list[Line], hands: list[int], up: int, play: int) -> list[Line]:
    """A cell that is listed again with another play opens a second row, for the reader to refuse."""
    rows: dict[str, list[tuple[int, dict[int, str]]]] = {}
    others = []
    for line in lines:
        label = _label([(top.fields[j], _field(line, j)) for j in hands])
        ranks, mark = cards_named(_field(line, up)), _field(line, play)
        if not ranks:
            others.append(Line(line.number, [label, mark] if mark else line.fields))
        for rank in ranks:
            versions = rows.setdefault(label, [(line.number, {})])
            if versions[0][1].setdefault(rank, mark) != mark and len(versions) == 1:
                versions.append((line.number, {rank: mark}))
    if len(others) * 2 > len(lines):
        return []
    heading = Line(top.number, ["", *(NAMES[up].replace("T", "10") for up in UPCARDS_AS_PRINTED)])
    grid = [
        Line(number, [label, *(cells.get(rank, "") for rank in UPCARDS_AS_PRINTED)])
        for label, versions in rows.items()
        for number, cells in versions
    ]
    return [heading, *grid, *others]


def _label(parts: list[tuple[str, str]]) -> str:
    """From the names and values of a hand's columns, such as a total and whether it is soft."""
    words = []
    for name, value in parts:
        flag = re.search("soft|ace|pair|split", name.lower())
        if flag and plain(value) in TRUE:
            words.append("soft" if flag[0] in ("soft", "ace") else "paired")
        elif plain(value) not in _NOTHING and not (flag and plain(value) in FALSE):
            words.append(value.lower() if kind_named(value) else plain(value))
    words.sort(key=lambda word: (word != "paired", not re.match("(?i)hard|soft|pair", word)))
    return " ".join(words)


# A row holds so many known plays, or else is nearly full of marks no longer than this.
_LEAST_KNOWN_PLAYS, _LONGEST_MARK = 3, 3
_LEAST_UPCARDS = 7  # of a line that was meant as a heading
_LONGEST_TITLE = 100  # a longer line is prose, and may mention any kind of hand
_FIGURE = re.compile(r"[-+−]?\d*[.,]\d+ ?%?|\d+ ?%|[-+−]\d+")
_PLAY_IN_WORDS = re.compile(r"\b(?:hit|stand|double|split|surrender)\b", re.I)
_DENIAL = re.compile(r"\b(?:not|never|except|otherwise|hit|stand)\b|n['’]t", re.I)
_RANGES_NOTE = "A play under a range of upcards is audited against each of them."

# An upcard's rank, and how many columns of that rank come before it.
UpcardColumn = tuple[int, int]


@dataclass
class PrintedRow:
    place: str
    label: str
    kind: HandKind
    entries: dict[UpcardColumn, str]
    covers: list[int] = field(default_factory=list)  # the chart's rows, once the label is read


@dataclass
class PrintedTable:
    """The rows under one heading and one title."""

    labels: dict[UpcardColumn, str]
    mentions_surrender: bool
    rows: list[PrintedRow] = field(default_factory=list)


@dataclass
class ChartLayout:
    marks: Marks
    tables: list[PrintedTable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unread: list[tuple[str, str]] = field(default_factory=list)  # a line's place, and the cause
    # Advice in words: its place, and the hands that it is about.
    remarks: list[tuple[str, list[int]]] = field(default_factory=list)
    _labels: dict[UpcardColumn, str] = field(default_factory=dict)  # of the heading in force
    _columns: list[list[UpcardColumn]] = field(default_factory=list)  # under each of its fields
    _start: int = 0  # the field of its first upcard
    _end: int = 0  # and one past the last that has a name
    _kind: HandKind = HandKind.HARD
    _mentions_surrender: bool = False
    _above: str = ""  # the last line that was no row
    _is_new_table: bool = True
    _aces: list[tuple[str, str]] = field(default_factory=list)  # as headed, with their places

    @classmethod
    def of(cls, blocks: list[Block], marks: Marks, title: str = "") -> "ChartLayout":
        """`title` is the whole file's, such as its name."""
        layout, heading = cls(marks), ""
        layout._take_title(title)
        for block in blocks:
            if not block.lines and not block.sheet:
                heading = block.title
                continue
            layout._take_block(block, heading, names_sheet=len(blocks) > 1)
            heading = ""
        layout._note_look_alikes()
        return layout

    @property
    def rows(self) -> list[PrintedRow]:
        return [row for table in self.tables for row in table.rows]

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def _note_look_alikes(self) -> None:
        later = [
            (ace, at) for ace, at in self._aces if ace not in (self._aces[0][0], in_latin(ace))
        ]
        if listed := ", ".join(f"U+{ord(ace[0]):04X} on {at}" for ace, at in later):
            self.note(f"Later headings also have a look-alike for A: {listed}.")

    def _take_block(self, block: Block, heading: str, names_sheet: bool) -> None:
        sheet = f" of the sheet {quoted(block.sheet)}" if block.sheet and names_sheet else ""
        if sheet:
            self._columns, self._kind = [], HandKind.HARD
        if sheet or heading:
            self._mentions_surrender = False
        # The sentence above a table may mention other hands, so a document's heading has the say.
        self._take_title(block.sheet or block.title)
        self._take_title(heading)
        for note in block.notes:
            self.note(note)
        for panel in upright(block, self.marks):
            above: list[str] = []
            for line in panel.lines:
                above = self._spread(line, above)
                if line.filled:
                    self._take_line(line, above, f"line {line.number}{sheet}")
        if sheet and not self._columns:
            self.note(f"The sheet {quoted(block.sheet)} has no heading of upcards.")

    def _spread(self, line: Line, above: list[str]) -> list[str]:
        """The line's fields, with a play in every cell that it spans."""
        fields = list(line.fields)
        for j in range(self._start, len(fields)):
            if j in line.spanned_from_above and j < len(above):
                fields[j] = above[j]
            elif j in line.spanned_from_left and j > self._start:
                fields[j] = fields[j - 1]
        entries = [text for text in fields[self._start :] if text]
        is_phrase = len(entries) == 1 and re.match(
            r"(?i)always |never |(\w+ )?as |use ", entries[0]
        )
        if is_phrase and self._columns and self.marks.meaning(entries[0]):
            return fields[: self._start] + entries * len(self._columns)
        return fields

    def _take_line(self, line: Line, fields: list[str], place: str) -> None:
        text = " ".join(filter(None, line.fields))
        last = self.tables[-1].rows[-1] if self.tables else None
        if is_key(text):
            return
        if upcards := heading_in(line.fields):
            self._take_heading(line.fields, upcards, place)
        elif self._is_other_heading(line):
            self._columns, self._above = [], text
        elif self._mentions_surrender and (ranks := self._upcards_listed(fields)):
            self._is_new_table = True
            self._add(PrintedRow(place, fields[0], self._kind, {(rank, 0): "R" for rank in ranks}))
            self._is_new_table = True
        elif self._columns and self._holds_plays(fields):
            self._take_row(fields, place)
        elif last and re.search(r" (or|and)$", last.label, re.I):
            last.label += f" {text}"  # a label broken over two lines
        elif not self._pass_over(fields, place):
            self._take_title(text)
            self._above = text

    def _is_other_heading(self, line: Line) -> bool:
        """One that can't be read, so that the last can't be trusted to hold for its rows."""
        plays = sum(bool(self.marks.meaning(text)) for text in line.fields[1:])
        if line.filled < len(RANKS) or plays >= _LEAST_KNOWN_PLAYS:
            return False
        cards = set(map(card_named, line.fields[1:])) - {None}
        return line.marked_as_heading or len(cards) >= _LEAST_UPCARDS

    def _take_title(self, text: str) -> None:
        if len(text) > _LONGEST_TITLE:
            return
        kind, surrender = kind_named(text), bool(re.search("(?<!no )surrender", text.lower()))
        if kind or surrender:
            self._is_new_table = True
            self._mentions_surrender = surrender
        if kind:
            self._kind = kind

    def _take_heading(self, fields: list[str], upcards: dict[int, list[int]], place: str) -> None:
        self._columns, self._labels, self._is_new_table = [], {}, True
        for j, ranks in upcards.items():
            columns = [(rank, sum(rank == seen for seen, _ in self._labels)) for rank in ranks]
            self._columns.append(columns)
            for column in columns:
                name = NAMES[column[0]].replace("T", "10")
                self._labels[column] = fields[j] if len(ranks) == 1 else name
        self._start = max(min(upcards), 1)
        self._end = max(j for j, text in enumerate(fields) if text) + 1
        if (ACE, 0) in self._labels:
            self._aces.append((self._labels[ACE, 0], place))
        self._take_title(" ".join(filter(None, fields[: min(upcards)])))

    def _holds_plays(self, fields: list[str]) -> bool:
        entries, width = [text for text in fields[1:] if text], len(self._columns)
        known = sum(bool(self.marks.meaning(text)) for text in entries)
        is_hand = bool(rows_meant(" ".join(fields[: self._start]), self._kind))
        if known and 2 * known >= len(entries):
            is_full = len(fields) >= self._start + width
            return known >= min(_LEAST_KNOWN_PLAYS, width) or (is_hand and is_full)
        if not entries or any(map(_FIGURE.fullmatch, entries)):
            return False
        if is_hand and len(entries) == width and (known or width >= len(RANKS)):
            return True
        is_short = max(map(len, filter(None, fields[self._start :])), default=0) <= _LONGEST_MARK
        return is_short and len(entries) >= max(width, len(RANKS)) - 1

    def _take_row(self, padded: list[str], place: str) -> None:
        start, width, is_play = self._start, len(self._columns), self.marks.meaning
        fields = padded[: max(j for j, text in enumerate(padded) if text) + 1]
        # Labels with spaces, the heading's among them, may have been split at them.
        is_in_place = start >= len(fields) or not fields[start] or is_play(fields[start])
        first = start if is_in_place else max(len(fields) - width, start)
        while first > 1 and is_play(padded[min(first, len(padded)) - 1]):
            first -= 1
        label, entries = " ".join(fields[:first]).strip(), padded[first : first + width]
        beyond = fields[max(first + width, self._end) :]  # remarks may follow
        # With a play left out or typed twice, nothing shows which upcard the others are for.
        if (len(entries) < width and all(entries)) or (beyond and is_play(beyond[0])):
            count = sum(bool(is_play(text)) for text in fields[first:])
            self.unread.append((place, f"it has {count} plays under a heading of {width}"))
            return
        if start > 1 and self.tables and not fields[0] and first == start:
            # Under a title at the side.
            self._kind = kind_named(self.tables[-1].rows[-1].label.partition(" ")[0]) or self._kind
        cells = zip(self._columns, entries + [""] * width, strict=False)
        self._add(
            PrintedRow(place, label, self._kind, {up: text for ups, text in cells for up in ups})
        )
        if len(self._labels) > width:
            self.note(_RANGES_NOTE)

    def _add(self, row: PrintedRow) -> None:
        if self._is_new_table:
            self.tables.append(PrintedTable(self._labels, self._mentions_surrender))
        self.tables[-1].rows.append(row)
        self._is_new_table = False

    def _upcards_listed(self, fields: list[str]) -> list[int]:
        """In a line of a table of surrenders that has a hand, and then upcards such as 9, 10, A."""
        rest = [text for text in fields[1:] if text and self.marks.meaning(text) != Mark.SURRENDER]
        means_otherwise = _DENIAL.search(self._above) or speaks_of_a_count(self._above)
        if len(rest) != 1 or means_otherwise or not rows_meant(fields[0], HandKind.HARD):
            return []
        return cards_named(re.sub(r"(?i)^surrender ", "", rest[0]))

    def _pass_over(self, fields: list[str], place: str) -> bool:
        """Record a line that is no row, if it gives any play."""
        filled = [text for text in fields if text]
        plays = sum(bool(self.marks.meaning(text)) for text in filled)
        hands, rest = rows_meant(filled[0], self._kind), " ".join(filled[1:])
        lists_cards = any(map(cards_named, filled[1:2]))
        gives_plays = plays > 0 and 2 * plays >= len(filled) - 1
        surrenders = "surrender" in rest.lower() or (self._mentions_surrender and lists_cards)
        if plays >= len(RANKS) and 2 * plays > len(filled):
            self.unread.append((place, "no heading of upcards stands above it"))
        elif (hands and surrenders) or (gives_plays and (hands or cards_named(filled[0]))):
            self.unread.append((place, f"{quoted(filled[0])} has no row of ten plays"))
        elif hands and (_PLAY_IN_WORDS.search(rest) or lists_cards):
            self.remarks.append((place, hands))
        else:
            return False
        return True
