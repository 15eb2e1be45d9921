"""Read a blackjack strategy chart from a user's file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from bassette.audit.reading.formats.plain_text import DELIMITERS
from bassette.blackjack.chart import ROWS, P
from bassette.blackjack.files.blocks import DELIMITERS_TRIED, blocks_of
from bassette.blackjack.files.chart_labels import hand_named, rows_meant
from bassette.blackjack.files.chart_layout import Column, Layout
from bassette.blackjack.files.chart_marks import BY_RULE, PLAY_OF, Marks
from bassette.blackjack.files.chart_rows import settled_rows
from bassette.blackjack.rules import Rules
from bassette.errors import InputError
from bassette.table.transcription import Transcription


@lru_cache(maxsize=8)
def _meanings(
    legend: tuple[tuple[str, str], ...],
    cells: tuple[tuple[str | None, ...], ...],
    rows: tuple[tuple[int, ...], ...],
) -> list[list[str | None]]:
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

    def meanings(self) -> list[list[str | None]]:
        """Each cell's mark in its shortest usual form."""
        cells, rows = tuple(map(tuple, self.table.cells)), tuple(map(tuple, self.rows))
        return [list(line) for line in _meanings(tuple(self.legend.items()), cells, rows)]

    def under(self, rules: Rules) -> "PrintedChart":
        """With the marks that depend on the rules, such as Ph and Rp, settled."""

        def settled(play: int | None, meaning: str | None) -> int | None:
            if play != P or meaning not in BY_RULE:
                return play
            rule, if_so, if_not = BY_RULE[meaning]
            return if_so if getattr(rules, rule) else if_not

        rows = zip(self.plays, self.meanings(), strict=True)
        return replace(self, plays=[list(map(settled, plays, marks)) for plays, marks in rows])

    def with_table(self, table: Transcription) -> "PrintedChart":
        """The same chart, with the marks of `table`."""
        meanings = replace(self, table=table).meanings()
        plays = [[PLAY_OF.get(meaning or "") for meaning in row] for row in meanings]
        return replace(self, table=table, plays=plays)


def _layout(
    path: Path, delimiter: str | None, sheet: str | None, marks: Marks, encoding: str | None
) -> Layout:
    """By the delimiter that gives the most rows with a known label."""
    layouts = []
    for tried in [delimiter] if delimiter else DELIMITERS_TRIED:
        blocks = blocks_of(path, tried, sheet, marks, encoding)
        layouts.append(layout := Layout.of(blocks, marks, path.stem))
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


def _known_rows(layout: Layout) -> int:
    return sum(bool(rows_meant(row.label, row.kind)) for row in layout.rows)


def _is_mostly_known(layout: Layout) -> bool:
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
        rows = settled_rows(layout)
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    if not rows:
        place, cause = (layout.unread or [(layout.rows[0].place, "it calls for no play")])[0]
        raise InputError(f"{path}, {place}: {cause}, and no other row can be read.")
    labels: dict[Column, str] = {}  # as each is first printed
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
        sections=[ROWS[row.covers[0]][0] if row.covers else "hard" for row in rows],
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
