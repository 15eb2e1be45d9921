"""Read a blackjack strategy chart from a user's file.

Which hands a printed row is for may depend on the rows around it, and a separate table of surrenders
is joined to the rows that say what to do otherwise.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from bassette.audit.reading.formats.plain_text import DELIMITERS
from bassette.blackjack.cards import ACE, RANKS, TEN
from bassette.blackjack.chart import ROW_OF, ROWS, HandKind, P, row_label
from bassette.blackjack.files.blocks import DELIMITERS_TRIED, blocks_of
from bassette.blackjack.files.chart_layout import (
    ChartLayout,
    PrintedRow,
    PrintedTable,
    UpcardColumn,
)
from bassette.blackjack.files.vocabulary import (
    BY_RULE,
    PLAY_OF,
    SURRENDERS,
    YES,
    Mark,
    Marks,
    are_pairs,
    card_named,
    hand_named,
    needs_no_play,
    plain,
    rows_meant,
)
from bassette.blackjack.rules import Rules
from bassette.errors import InputError, quoted
from bassette.table.transcription import Transcription

# By the play in the main table. Any other leaves the fallback unstated.
_JOINED = {Mark.HIT: "Rh", Mark.STAND: "Rs", Mark.SPLIT: "Rp"}
_JOINED_NOTE = "The table of surrenders is joined to the others, as Rh, Rs and Rp."


def _gives_only_surrenders(table: PrintedTable, marks: Marks, given: set[int]) -> bool:
    """`given` are the chart's rows that earlier tables cover."""
    texts = {text for row in table.rows for text in row.entries.values()}
    advice = {text for text in texts if text and marks.meaning(text) != Mark.NO_SPLIT}
    surrenders = {text for text in advice if marks.meaning(text) in SURRENDERS}
    if surrenders and surrenders == advice and (table.mentions_surrender or advice != texts):
        return True
    if not table.mentions_surrender:
        return False
    hands = [rows_meant(row.label, HandKind.HARD) for row in table.rows]
    if advice and all(plain(text) in YES for text in advice):
        return not all(map(are_pairs, hands))
    # It may repeat the other plays, but a second chart would also have rows with no surrender.
    return all(
        each and given.issuperset(each) and surrenders.intersection(row.entries.values())
        for each, row in zip(hands, table.rows, strict=True)
    )


def _with_surrenders(
    rows: list[PrintedRow], surrenders: list[PrintedRow], layout: ChartLayout
) -> list[PrintedRow]:
    """A total that surrenders leaves its range, and gets a row of its own."""
    rows, marks = list(rows), layout.marks
    for surrender in surrenders:
        ranks = {
            rank
            for (rank, _), text in surrender.entries.items()
            if marks.meaning(text) in SURRENDERS or plain(text) in YES
        }
        given = {index for row in rows for index in row.covers}
        if ranks and not (surrender.covers and given.issuperset(surrender.covers)):
            layout.unread.append((surrender.place, "no other row says how else to play its hand"))
        elif ranks:
            layout.note(_JOINED_NOTE)
            for index in surrender.covers:
                _join(rows, index, ranks, marks)
    return rows


def _join(rows: list[PrintedRow], index: int, ranks: set[int], marks: Marks) -> None:
    at = next(i for i, row in enumerate(rows) if index in row.covers)
    row = rows[at]
    cells = [list(each.entries.values()) for each in rows]
    meanings = marks.meanings(cells, [each.covers for each in rows])[at]
    entries = {
        column: _JOINED.get(meaning, "R")
        if column[0] in ranks and meaning and meaning not in SURRENDERS
        else text
        for (column, text), meaning in zip(row.entries.items(), meanings, strict=True)
    }
    rest = [other for other in row.covers if other != index]
    if rest:
        rows[at : at + 1] = [
            _narrowed(row, rest),
            _narrowed(replace(row, entries=entries), [index]),
        ]
    else:
        rows[at] = replace(row, entries=entries)


def _narrowed(row: PrintedRow, covers: list[int]) -> PrintedRow:
    names = [row_label(index).removeprefix("hard ") for index in covers]
    is_range = len(covers) > 1 and covers[-1] - covers[0] == len(covers) - 1
    label = f"{names[0]}-{names[-1]}" if is_range and not are_pairs(covers) else ", ".join(names)
    return replace(row, label=label, covers=covers)


_LOWEST_SOFT = 12
_STIFF = [ROW_OF[HandKind.HARD, total] for total in range(13, 17)]
_SOFT_STIFF = [(HandKind.SOFT, total) for total in range(13, 17)]
_DOUBLES = (Mark.DOUBLE, Mark.DOUBLE_OR_HIT, Mark.DOUBLE_OR_STAND)
_LEAST_SOFT_DOUBLES = 4  # no hard chart doubles 13 to 16 so often, and never stands on them
_ACES, _TENS = ROW_OF[HandKind.PAIR, ACE], ROW_OF[HandKind.PAIR, TEN]


def _settled_rows(layout: ChartLayout) -> list[PrintedRow]:
    """The rows to audit, no two for one hand. The rest are added to the layout's unread lines.

    A complaint opens with its place, and lacks the file's name.
    """
    rows: list[PrintedRow] = []
    surrenders: list[PrintedRow] = []
    for table in layout.tables:
        given = {index for row in rows for index in row.covers}
        _read_labels(table, layout.marks, given)
        known = [row for row in table.rows if _is_known(row, layout)]
        if _gives_only_surrenders(table, layout.marks, given):
            surrenders += known
        elif len({rank for rank, _ in table.labels}) < len(RANKS):
            layout.unread += [(row.place, "its heading lacks some upcards") for row in known]
        else:
            _check_the_reading(known, layout.marks, given)
            rows += known
    rows = _with_surrenders(_each_hand_once(rows, layout), surrenders, layout)
    given = {index for row in rows for index in row.covers}
    for place, hands in layout.remarks:
        if not given.issuperset(hands):
            layout.unread.append(
                (place, "it is about a hand that has no row, and is no row itself")
            )
    return rows


def _read_labels(table: PrintedTable, marks: Marks, given: set[int]) -> None:
    """`given` are the chart's rows that earlier tables cover."""
    labels = {row.label for row in table.rows}
    if _gives_only_surrenders(table, marks, given):
        for row in table.rows:
            row.kind = HandKind.HARD  # whatever the last title was
    for row in table.rows:
        row.covers = rows_meant(row.label, row.kind)
        splits = Mark.SPLIT in map(marks.meaning, row.entries.values())
        if row.label == "22" and "21" in labels and "33" not in labels and not splits:
            row.label, row.covers = "bust", []
        elif row.covers == [_ACES] and row.kind == HandKind.SOFT and _hits(row, marks):
            row.covers = [ROW_OF[HandKind.SOFT, _LOWEST_SOFT]]
    _read_pairs([row for row in table.rows if row.kind == HandKind.PAIR])


def _hits(row: PrintedRow, marks: Marks) -> bool:
    meanings = set(map(marks.meaning, row.entries.values()))
    return Mark.HIT in meanings and Mark.SPLIT not in meanings


def _read_pairs(rows: list[PrintedRow]) -> None:
    """Under a title of pairs, numbers are cards or even totals, unless other totals follow."""
    bare = [row for row in rows if not are_pairs(row.covers) or row.label == "22"]
    numbers = [int(row.label) for row in bare if row.label.isdecimal()]
    if not any(card_named(row.label) is None and row.covers for row in bare if row.label != "22"):
        for row in bare:
            if (card := card_named(row.label)) is not None:
                row.covers = [ROW_OF[HandKind.PAIR, card]]
    elif len(numbers) > 2 and all(number in range(2, 23, 2) for number in numbers):
        for row in bare:
            card = card_named(str(int(row.label) // 2) if row.label.isdecimal() else row.label)
            row.covers = [] if card is None else [ROW_OF[HandKind.PAIR, card]]


def _is_known(row: PrintedRow, layout: ChartLayout) -> bool:
    if row.covers or (row.kind == HandKind.HARD and hand_named(row.label)):
        return True
    if row.kind != HandKind.SOFT and needs_no_play(row.label):
        layout.note(f"L{row.place[1:]} is left out: {quoted(row.label)} calls for no play.")
    else:
        layout.unread.append(
            (row.place, f"the label {quoted(row.label)} is no total, range or pair")
        )
    return False


def _check_the_reading(rows: list[PrintedRow], marks: Marks, given: set[int]) -> None:
    """Ask, where the table would be wrong throughout unless it is read in another way."""

    def meanings(row: PrintedRow) -> list[Mark | None]:
        return [marks.meaning(text) for text in row.entries.values()]

    bare = [row for row in rows if row.label.isdecimal()]
    stiff = [row for row in bare if row.covers and row.covers[0] in _STIFF]
    plays = [meaning for row in stiff for meaning in meanings(row)]
    may_be_soft = Mark.STAND not in plays and all(int(row.label) >= _LOWEST_SOFT for row in bare)
    if may_be_soft and sum(play in _DOUBLES for play in plays) >= _LEAST_SOFT_DOUBLES:
        raise InputError(
            f"{stiff[0].place}: these totals are played like soft ones, but no title says so. "
            "Put the word soft above them, or hard in their labels."
        )
    soft = [row for row in bare if row.covers and ROWS[row.covers[0]] in _SOFT_STIFF]
    plays = [meaning for row in soft for meaning in meanings(row)]
    if (
        given.isdisjoint(_STIFF)
        and len(soft) > 1
        and 2 * plays.count(Mark.STAND) >= len(plays)
        and Mark.HIT in plays
    ):
        raise InputError(
            f"{soft[0].place}: these totals are played like hard ones, but the text above them says "
            "soft. Put the word hard above them, or soft in their labels."
        )
    pairs = [row for row in bare if are_pairs(row.covers)]
    if len(pairs) >= len(RANKS) - 1:
        against_ace = [marks.meaning(row.entries[ACE, 0]) for row in pairs]
        if set(against_ace) == {Mark.SPLIT}:
            raise InputError(
                f"{pairs[0].place}: the pairs may be across the top, and the upcards down the side. "
                "Write the pairs as 2,2 and so on, to show which they are."
            )


def _each_hand_once(rows: list[PrintedRow], layout: ChartLayout) -> list[PrintedRow]:
    """A row within a range is an exception to it, and one that is merely repeated counts once."""

    def plays(row: PrintedRow) -> dict[tuple[int, int], str]:
        return {up: layout.marks.meaning(text) or text for up, text in row.entries.items()}

    owner: dict[int, PrintedRow] = {}
    kept = {}
    for position, row in sorted(enumerate(rows), key=lambda each: len(each[1].covers)):
        own = []
        for index in row.covers:
            first = owner.setdefault(index, row)
            if first is row or (index == _TENS and first.label != row.label):
                own.append(index)
            elif plays(first) == plays(row):
                layout.note(
                    f"{row_label(index).capitalize()} is given twice alike, and counts once."
                )
            elif set(first.covers) < set(row.covers):
                layout.note(
                    f"The row {quoted(first.label)} is an exception to {quoted(row.label)}."
                )
            else:
                raise InputError(
                    f"{row.place}: {row_label(index)} is already on {first.place}, with other plays. "
                    "Put a title with the word hard, soft, pairs or surrender above each table. "
                    "Audit charts for different rules one at a time, by file or with --sheet."
                )
        if own or not row.covers:
            kept[position] = replace(row, covers=own)
    return [kept[position] for position in sorted(kept)]


@lru_cache(maxsize=8)
def _meanings(
    legend: tuple[tuple[str, str], ...],
    cells: tuple[tuple[str | None, ...], ...],
    rows: tuple[tuple[int, ...], ...],
) -> list[list[Mark | None]]:
    """Kept, since a search for a chart's rules asks hundreds of times."""
    return Marks(dict(legend)).meanings([*map(list, cells)], [*map(list, rows)])


@dataclass
class PrintedChart:
    table: Transcription
    upcards: list[int]  # of each column; J, Q and K repeat the tens
    rows: list[list[int]]  # the chart's rows that each printed row covers
    plays: list[list[int | None]] = field(default_factory=list)  # None where unreadable
    legend: dict[str, str] = field(default_factory=dict)
    # The ranks of each printed row that is one hand of two cards, and so covers no row.
    hands: dict[int, tuple[int, int]] = field(default_factory=dict)
    unread_lines: int = 0  # that were passed over, and that the table's notes name

    def meanings(self) -> list[list[Mark | None]]:
        """Each cell's mark in its shortest usual form."""
        cells, rows = tuple(map(tuple, self.table.cells)), tuple(map(tuple, self.rows))
        return [list(line) for line in _meanings(tuple(self.legend.items()), cells, rows)]

    def under(self, rules: Rules) -> "PrintedChart":
        """With the marks that depend on the rules, such as Ph and Rp, settled."""

        def settled(play: int | None, meaning: Mark | None) -> int | None:
            if play != P or meaning not in BY_RULE:
                return play
            rule, if_so, if_not = BY_RULE[meaning]
            return if_so if getattr(rules, rule) else if_not

        rows = zip(self.plays, self.meanings(), strict=True)
        return replace(self, plays=[list(map(settled, plays, marks)) for plays, marks in rows])

    def with_table(self, table: Transcription) -> "PrintedChart":
        """The same chart, with the marks of `table`."""
        meanings = replace(self, table=table).meanings()
        plays = [[PLAY_OF[meaning] if meaning else None for meaning in row] for row in meanings]
        return replace(self, table=table, plays=plays)


def _layout(
    path: Path, delimiter: str | None, sheet: str | None, marks: Marks, encoding: str | None
) -> ChartLayout:
    """By the delimiter that gives the most rows with a known label."""
    layouts = []
    for tried in [delimiter] if delimiter else DELIMITERS_TRIED:
        blocks = blocks_of(path, tried, sheet, marks, encoding)
        layouts.append(layout := ChartLayout.of(blocks, marks, path.stem))
        is_delimited = any(block.split_by in DELIMITERS for block in blocks)
        if layout.rows and (not is_delimited or (tried is None and _is_mostly_known(layout))):
            return layout
    best = max(layouts, key=lambda layout: (_known_rows(layout), len(layout.rows)))
    if best.rows:
        return best
    if unread := next((layout.unread for layout in layouts if layout.unread), None):
        raise InputError(
            f"{path}, {unread[0][0]}: {unread[0][1]}. A chart needs a heading with the upcards "
            "2 to 10 and A, and a hand's name before each row of plays."
        )
    raise InputError(
        f"{path}: no chart was found, which needs a heading with the upcards 2 to 10 and A, and "
        "rows of plays under it (give unusual marks with --legend)."
    )


def _known_rows(layout: ChartLayout) -> int:
    return sum(bool(rows_meant(row.label, row.kind)) for row in layout.rows)


def _is_mostly_known(layout: ChartLayout) -> bool:
    return 2 * _known_rows(layout) > len(layout.rows) + len(layout.unread)


def read_chart(
    path: Path,
    name: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    legend: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> PrintedChart:
    """`name` is the witness's. All sheets of a workbook are read, unless `sheet` chooses one.

    `legend` gives the play for each mark of the chart's own, as in {"X": "double, else stand"}.
    """
    layout = _layout(path, delimiter, sheet, Marks(legend), encoding)
    try:
        rows = _settled_rows(layout)
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    if not rows:
        place, cause = (layout.unread or [(layout.rows[0].place, "it calls for no play")])[0]
        raise InputError(f"{path}, {place}: {cause}, and no other row can be read.")
    labels: dict[UpcardColumn, str] = {}  # as each is first printed
    for table in layout.tables:
        if any(row.entries.keys() == table.labels.keys() for row in rows):
            labels |= {
                column: text for column, text in table.labels.items() if column not in labels
            }
    unread = [f"L{place[1:]} was passed over: {cause}." for place, cause in layout.unread]
    transcription = Transcription(
        name or path.stem,
        "",
        list(labels.values()),
        [row.label for row in rows],
        # A table with one column for the tens speaks for another's J, Q and K.
        [[row.entries.get(up, row.entries[up[0], 0]) for up in labels] for row in rows],
        sections=[str(ROWS[row.covers[0]][0] if row.covers else HandKind.HARD) for row in rows],
        notes=layout.notes + unread,
    )
    hands = {
        i: hand for i, row in enumerate(rows) if not row.covers and (hand := hand_named(row.label))
    }
    upcards, covered = [rank for rank, _ in labels], [row.covers for row in rows]
    chart = PrintedChart(
        transcription, upcards, covered, [], dict(legend or {}), hands, len(unread)
    )
    return chart.with_table(transcription)


def joined(charts: list[PrintedChart]) -> list[PrintedChart]:
    """One chart, if these are its parts: they have the same upcards, and no hand in common."""
    first, covered = charts[0], [{i for rows in chart.rows for i in rows} for chart in charts]
    are_alike = all(
        sorted(chart.upcards) == sorted(first.upcards) and chart.legend == first.legend
        for chart in charts
    )
    are_apart = all(covered) and sum(map(len, covered)) == len(set().union(*covered))
    if len(charts) == 1 or not are_alike or not are_apart:
        return charts
    names = [chart.table.witness for chart in charts]
    note = f"{', '.join(names)} have no hand in common, and are read as the parts of one chart."
    table = replace(
        first.table, witness=" + ".join(names), rows=[], cells=[], sections=[], notes=[note]
    )
    whole = PrintedChart(table, first.upcards, [], legend=first.legend)
    for chart in charts:
        order = [_column_of(chart, first.upcards, j) for j in range(len(first.upcards))]
        whole.hands |= {len(whole.rows) + i: hand for i, hand in chart.hands.items()}
        whole.rows += chart.rows
        whole.unread_lines += chart.unread_lines
        table.rows += chart.table.rows
        table.cells += [[line[j] for j in order] for line in chart.table.cells]
        table.sections += chart.table.sections
        table.notes += [f"In {chart.table.witness}: {each}" for each in chart.table.notes]
    return [whole.with_table(table)]


def _column_of(chart: PrintedChart, upcards: list[int], j: int) -> int:
    """The chart's column that answers to column `j` of `upcards`."""
    return [k for k, up in enumerate(chart.upcards) if up == upcards[j]][
        upcards[:j].count(upcards[j])
    ]
