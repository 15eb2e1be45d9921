"""Which hands each printed row is for, where that depends on the rows around it."""

from dataclasses import replace

from bassette.blackjack.cards import ACE, RANKS, TEN
from bassette.blackjack.chart import ROW_OF, ROWS, row_label
from bassette.blackjack.files.chart_labels import (
    card_named,
    hand_named,
    needs_no_play,
    plain,
    rows_meant,
)
from bassette.blackjack.files.chart_layout import Layout, Row, Table
from bassette.blackjack.files.chart_marks import SURRENDERS, Marks, are_pairs
from bassette.errors import InputError, quoted

# Join a separate table of surrenders to the rows that say what to do otherwise.

_YES = ("Y", "YES")
# By the play in the main table. Any other leaves the fallback unstated.
_JOINED = {"H": "Rh", "S": "Rs", "P": "Rp"}
_JOINED_NOTE = "The table of surrenders is joined to the others, as Rh, Rs and Rp."


def gives_only_surrenders(table: Table, marks: Marks, given: set[int]) -> bool:
    """`given` are the chart's rows that earlier tables cover."""
    texts = {text for row in table.rows for text in row.entries.values()}
    advice = {text for text in texts if text and marks.meaning(text) != "N"}
    surrenders = {text for text in advice if marks.meaning(text) in SURRENDERS}
    if surrenders and surrenders == advice and (table.mentions_surrender or advice != texts):
        return True
    if not table.mentions_surrender:
        return False
    hands = [rows_meant(row.label, "hard") for row in table.rows]
    if advice and all(plain(text) in _YES for text in advice):
        return not all(map(are_pairs, hands))
    # It may repeat the other plays, but a second chart would also have rows with no surrender.
    return all(
        each and given.issuperset(each) and surrenders.intersection(row.entries.values())
        for each, row in zip(hands, table.rows, strict=True)
    )


def with_surrenders(rows: list[Row], surrenders: list[Row], layout: Layout) -> list[Row]:
    """A total that surrenders leaves its range, and gets a row of its own."""
    rows, marks = list(rows), layout.marks
    for surrender in surrenders:
        ranks = {
            rank
            for (rank, _), text in surrender.entries.items()
            if marks.meaning(text) in SURRENDERS or plain(text) in _YES
        }
        given = {index for row in rows for index in row.covers}
        if ranks and not (surrender.covers and given.issuperset(surrender.covers)):
            layout.unread.append((surrender.place, "no other row says how else to play its hand"))
        elif ranks:
            layout.note(_JOINED_NOTE)
            for index in surrender.covers:
                _join(rows, index, ranks, marks)
    return rows


def _join(rows: list[Row], index: int, ranks: set[int], marks: Marks) -> None:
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


def _narrowed(row: Row, covers: list[int]) -> Row:
    names = [row_label(index).removeprefix("hard ") for index in covers]
    is_range = len(covers) > 1 and covers[-1] - covers[0] == len(covers) - 1
    label = f"{names[0]}-{names[-1]}" if is_range and not are_pairs(covers) else ", ".join(names)
    return replace(row, label=label, covers=covers)


# Which hands each printed row is for, where that depends on the rows around it.

_LOWEST_SOFT = 12
_STIFF = [ROW_OF["hard", total] for total in range(13, 17)]
_SOFT_STIFF = [("soft", total) for total in range(13, 17)]
_LEAST_SOFT_DOUBLES = 4  # no hard chart doubles 13 to 16 so often, and never stands on them
_ACES, _TENS = ROW_OF["pair", ACE], ROW_OF["pair", TEN]


def settled_rows(layout: Layout) -> list[Row]:
    """The rows to audit, no two for one hand. The rest are added to the layout's unread lines.

    A complaint opens with its place, and lacks the file's name.
    """
    rows: list[Row] = []
    surrenders: list[Row] = []
    for table in layout.tables:
        given = {index for row in rows for index in row.covers}
        _read_labels(table, layout.marks, given)
        known = [row for row in table.rows if _is_known(row, layout)]
        if gives_only_surrenders(table, layout.marks, given):
            surrenders += known
        elif len({rank for rank, _ in table.labels}) < len(RANKS):
            layout.unread += [(row.place, "its heading lacks some upcards") for row in known]
        else:
            _check_the_reading(known, layout.marks, given)
            rows += known
    rows = with_surrenders(_each_hand_once(rows, layout), surrenders, layout)
    given = {index for row in rows for index in row.covers}
    for place, hands in layout.remarks:
        if not given.issuperset(hands):
            layout.unread.append(
                (place, "it is about a hand that has no row, and is no row itself")
            )
    return rows


def _read_labels(table: Table, marks: Marks, given: set[int]) -> None:
    """`given` are the chart's rows that earlier tables cover."""
    labels = {row.label for row in table.rows}
    if gives_only_surrenders(table, marks, given):
        for row in table.rows:
            row.kind = "hard"  # whatever the last title was
    for row in table.rows:
        row.covers = rows_meant(row.label, row.kind)
        splits = "P" in map(marks.meaning, row.entries.values())
        if row.label == "22" and "21" in labels and "33" not in labels and not splits:
            row.label, row.covers = "bust", []
        elif row.covers == [_ACES] and row.kind == "soft" and _hits(row, marks):
            row.covers = [ROW_OF["soft", _LOWEST_SOFT]]
    _read_pairs([row for row in table.rows if row.kind == "pair"])


def _hits(row: Row, marks: Marks) -> bool:
    meanings = set(map(marks.meaning, row.entries.values()))
    return "H" in meanings and "P" not in meanings


def _read_pairs(rows: list[Row]) -> None:
    """Under a title of pairs, numbers are cards or even totals, unless other totals follow."""
    bare = [row for row in rows if not are_pairs(row.covers) or row.label == "22"]
    numbers = [int(row.label) for row in bare if row.label.isdecimal()]
    if not any(card_named(row.label) is None and row.covers for row in bare if row.label != "22"):
        for row in bare:
            if (card := card_named(row.label)) is not None:
                row.covers = [ROW_OF["pair", card]]
    elif len(numbers) > 2 and all(number in range(2, 23, 2) for number in numbers):
        for row in bare:
            card = card_named(str(int(row.label) // 2) if row.label.isdecimal() else row.label)
            row.covers = [] if card is None else [ROW_OF["pair", card]]


def _is_known(row: Row, layout: Layout) -> bool:
    if row.covers or (row.kind == "hard" and hand_named(row.label)):
        return True
    if row.kind != "soft" and needs_no_play(row.label):
        layout.note(f"L{row.place[1:]} is left out: {quoted(row.label)} calls for no play.")
    else:
        layout.unread.append(
            (row.place, f"the label {quoted(row.label)} is no total, range or pair")
        )
    return False


def _check_the_reading(rows: list[Row], marks: Marks, given: set[int]) -> None:
    """Ask, where the table would be wrong throughout unless it is read in another way."""

    def meanings(row: Row) -> list[str]:
        return [marks.meaning(text) or "" for text in row.entries.values()]

    bare = [row for row in rows if row.label.isdecimal()]
    stiff = [row for row in bare if row.covers and row.covers[0] in _STIFF]
    plays = [meaning for row in stiff for meaning in meanings(row)]
    may_be_soft = "S" not in plays and all(int(row.label) >= _LOWEST_SOFT for row in bare)
    if may_be_soft and sum(play.startswith("D") for play in plays) >= _LEAST_SOFT_DOUBLES:
        raise InputError(
            f"{stiff[0].place}: these totals are played like soft ones, but no title says so. "
            "Put the word soft above them, or hard in their labels."
        )
    soft = [row for row in bare if row.covers and ROWS[row.covers[0]] in _SOFT_STIFF]
    plays = [meaning for row in soft for meaning in meanings(row)]
    if (
        given.isdisjoint(_STIFF)
        and len(soft) > 1
        and 2 * plays.count("S") >= len(plays)
        and "H" in plays
    ):
        raise InputError(
            f"{soft[0].place}: these totals are played like hard ones, but the text above them says "
            "soft. Put the word hard above them, or soft in their labels."
        )
    pairs = [row for row in bare if are_pairs(row.covers)]
    if len(pairs) >= len(RANKS) - 1:
        against_ace = [marks.meaning(row.entries[ACE, 0]) for row in pairs]
        if set(against_ace) == {"P"}:
            raise InputError(
                f"{pairs[0].place}: the pairs may be across the top, and the upcards down the side. "
                "Write the pairs as 2,2 and so on, to show which they are."
            )


def _each_hand_once(rows: list[Row], layout: Layout) -> list[Row]:
    """A row within a range is an exception to it, and one that is merely repeated counts once."""

    def plays(row: Row) -> dict[tuple[int, int], str]:
        return {up: layout.marks.meaning(text) or text for up, text in row.entries.items()}

    owner: dict[int, Row] = {}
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
