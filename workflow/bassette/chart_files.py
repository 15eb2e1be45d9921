"""Read a blackjack strategy chart from a user's file."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from bassette.audit.choices import in_latin
from bassette.audit.read import read_lines
from bassette.audit.reading.lines import Line
from bassette.audit.transcription import Transcription
from bassette.errors import InputError, quoted
from bassette.games.blackjack.cards import ACE, RANKS, rank_of
from bassette.games.blackjack.chart import (
    DS,
    FIRST_PAIR,
    RH,
    ROW_OF,
    ROWS,
    RS,
    D,
    H,
    N,
    P,
    S,
    row_label,
)

_CARD = r"(10|[2-9ATJQK])"
_DASHES = str.maketrans("−–—‐", "----")
_PLAYS = {"H": H, "HIT": H, "S": S, "STAND": S, "-": S, "D": D, "DH": D, "DOUBLE": D, "DS": DS}
_PLAYS |= {"R": RH, "RH": RH, "SURRENDER": RH, "RS": RS}
_PAIR_PLAYS = {"P": P, "SP": P, "SPLIT": P, "Y": P, "N": N, "-": N}


def _plain(text: str) -> str:
    return in_latin(text).translate(_DASHES).upper().strip()


def _upcards(fields: list[str]) -> list[int] | None:
    """The ranks in a heading, or None if this is no heading."""
    try:
        ranks = [rank_of(_plain(text)) for text in fields]
    except InputError:
        return None
    return ranks if sorted(ranks) == list(RANKS) else None


def _rows_meant(label: str, kind: str) -> list[int]:
    """The rows of a chart that a label covers. `kind` is what the title above it said."""
    text = _plain(label)
    if found := re.fullmatch(rf"{_CARD} ?[,/ -] ?\1|([2-9AT])\2|(?:PAIR OF )?{_CARD}'?S", text):
        # 22 is a pair of twos, since no total is so high.
        return [ROW_OF["pair", rank_of(next(filter(None, found.groups())))]]
    text = re.sub(r"\bA ?[,/-]? ?(10|[2-9T])", lambda m: f"S{12 + rank_of(m[1])}", text)
    if re.search(r"SOFT|\bS\d", text):
        kind = "soft"
    elif re.search(r"HARD|\bH\d", text) or kind == "pair":
        kind = "hard"
    text = re.sub(r"SOFT|HARD|\b[SH](?=\d)", "", text).strip()
    if found := re.fullmatch(r"(\d\d?)(?: ?(?:-|TO) ?(\d\d?))?", text):
        low, high = sorted((int(found[1]), int(found[2] or found[1])))
    elif found := re.fullmatch(
        r"(\d\d?) ?(?:\+|(?:OR|AND) (?:HIGHER|MORE|OVER|ABOVE|UP))|(?:≥|>=) ?(\d\d?)", text
    ):
        low, high = int(found[1] or found[2]), 21
    elif found := re.fullmatch(
        r"(\d\d?) ?(?:-|(?:OR|AND) (?:LOWER|LESS|UNDER|BELOW))|(?:≤|<=) ?(\d\d?)", text
    ):
        low, high = 0, int(found[1] or found[2])
    else:
        return []
    return [ROW_OF[kind, total] for total in range(low, high + 1) if (kind, total) in ROW_OF]


@dataclass
class _Row:
    line: int
    label: str
    kind: str
    entries: dict[int, str]  # by upcard


@dataclass
class PrintedChart:
    table: Transcription
    upcards: list[int]  # of each column
    rows: list[list[int]]  # the chart's rows that each printed row covers
    plays: list[list[int | None]] = field(default_factory=list)  # None where unreadable


def _gather(lines: list[Line]) -> tuple[dict[int, str], list[_Row], list[str]]:
    """The first heading's labels by upcard, the rows under every heading, and notes."""
    labels: dict[int, str] = {}
    rows: list[_Row] = []
    upcards, kind, start, odd_headings = None, "hard", 0, []
    for line in (line for line in lines if line.filled):
        fields = line.fields[: max(j for j, text in enumerate(line.fields) if text) + 1]
        if heading := _upcards(fields[-len(RANKS) :]):
            upcards, start = heading, max(len(fields) - len(RANKS), 1)
            printed = dict(zip(heading, fields[-len(RANKS) :], strict=True))
            labels = labels or printed
            if printed[ACE] != labels[ACE] and in_latin(printed[ACE]) != printed[ACE]:
                odd_headings.append(f"U+{ord(printed[ACE][0]):04X} on line {line.number}")
            fields = fields[: -len(RANKS)]
        elif upcards and _holds_plays(fields[start:]):
            extra = max(len(fields) - start - len(RANKS), 0)  # a label with spaces, split at them
            label, entries = " ".join(fields[: start + extra]).strip(), fields[start + extra :]
            rows.append(
                _Row(
                    line.number,
                    label,
                    kind,
                    dict(zip(upcards, entries + [""] * len(RANKS), strict=False)),
                )
            )
            continue
        text = " ".join(fields).strip()
        if rows and re.search(r" (or|and)$", rows[-1].label, re.I) and not heading:
            rows[-1].label += f" {text}"  # a label broken over two lines
        elif named := re.findall(r"\b(hard|soft|pair)", text.lower()):
            kind = named[0]
    notes = [f"Later headings also have a look-alike for A: {', '.join(odd_headings)}."] * bool(
        odd_headings
    )
    return labels, rows, notes


def _holds_plays(fields: list[str]) -> bool:
    known = sum(_plain(text).replace("/", "") in _PLAYS | _PAIR_PLAYS for text in fields)
    return known > 2 or (sum(map(bool, fields)) >= len(RANKS) - 1 and max(map(len, fields)) <= 3)


def read_chart(
    path: Path, name: str | None = None, delimiter: str | None = None, sheet: str | None = None
) -> PrintedChart:
    """In a chart of pairs that has only yes and no, S is split. Elsewhere it is stand."""
    # The usual guess at the delimiter looks for numbers, so try each until a heading shows.
    attempts = (
        _gather(read_lines(path, d, sheet)[0])
        for d in (
            [delimiter]
            if delimiter
            else [None, "tab", "pipe", "semicolon", "comma", "spaces", "space"]
        )
    )
    labels, rows, notes = next((found for found in attempts if found[1]), ({}, [], []))
    if not rows:
        raise InputError(
            f"{path}: no chart was found, which needs a heading with the upcards 2 to 10 and A."
        )
    covered: dict[int, _Row] = {}
    meant = [_rows_meant(row.label, row.kind) for row in rows]
    for row, indices in zip(rows, meant, strict=True):
        if not indices:
            raise InputError(
                f"{path}, line {row.line}: the label {quoted(row.label)} is no total, range or pair."
            )
        for index in indices:
            if covered.setdefault(index, row) is not row:
                raise InputError(
                    f"{path}, line {row.line}: {row_label(index)} is already on line {covered[index].line} "
                    "(put a title with the word hard or soft above each chart)."
                )
    pair_marks = {
        _plain(text)
        for i, row in covered.items()
        if i >= FIRST_PAIR
        for text in row.entries.values()
    }
    yes_or_no = not pair_marks & {"P", "SP", "SPLIT", "Y"}
    pair_plays = _PLAYS | _PAIR_PLAYS | ({"S": P} if yes_or_no and "H" not in pair_marks else {})
    cells: list[list[str | None]] = [[row.entries[up] for up in labels] for row in rows]
    table = Transcription(
        name or path.stem,
        "",
        list(labels.values()),
        [row.label for row in rows],
        cells,
        notes=notes,
    )
    table.sections = [ROWS[indices[0]][0] for indices in meant]
    plays = [
        [
            (pair_plays if indices[0] >= FIRST_PAIR else _PLAYS).get(
                _plain(row.entries[up]).replace("/", "")
            )
            for up in labels
        ]
        for row, indices in zip(rows, meant, strict=True)
    ]
    return PrintedChart(table, list(labels), meant, plays)
