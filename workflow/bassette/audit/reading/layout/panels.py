"""Unfold a part's side-by-side panels into strips, and set aside the rows that don't fit."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise
from statistics import mode
from typing import Any

from bassette.audit.reading.layout.headings import (
    Tiers,
    heads_among,
    read_tiers,
    with_spans_restored,
)
from bassette.audit.reading.layout.parts import Strip, StripRow, TablePart
from bassette.audit.reading.layout.scanned_panels import agreed_heading, count_panels
from bassette.audit.reading.line_kinds import (
    extent,
    is_entry,
    is_number,
    keep_step,
    label_value,
    name_lines,
    wording,
)
from bassette.audit.reading.lines import Line
from bassette.errors import quoted
from bassette.table.notation.labels import numbers_in

_ROWS_SAMPLED = 200
_FEWEST_ROWS = 3  # to tell panels by their labels alone
_REGULAR_SHARE = 0.7  # of the steps between labels
_LONGEST_LEAP = 5  # from one band to the next, in times the range of a line's labels
_RUN_TOGETHER_DIGITS = 2  # by which a label that swallowed its entry outgrows the others


def strips_of(part: TablePart, heads: list[Tiers], panels: int | None) -> list[Strip]:
    """One strip, or one for each kind of panel. `panels` is that key."""
    starts = _headed_starts(heads)
    if panels := panels or part.panels:
        starts = list(range(0, len(heads), max(-(-len(heads) // panels), 2)))
    elif len(starts) == 1:
        starts = _starts_by_labels(part.rows[:_ROWS_SAMPLED], heads)
    if len(starts) == 1:
        return [Strip(heads, _whole_rows(part, len(heads)))]
    bounds = list(pairwise([*starts, len(heads)]))
    pieces = [_pieces(part, i, bounds) for i in range(len(part.rows))]
    if part.lost_pieces:
        part.notes.append(f"What fits no panel is passed over: {name_lines(part.lost_pieces)}.")
    _drop_run_together(part, pieces)
    strips: dict[tuple[object, ...], Strip] = {}
    targets = []
    for start, stop in bounds:
        # A blank column may part the panels.
        while stop - start > 2 and not heads[stop - 1] and any(heads):
            stop -= 1
        strip = Strip(heads[start:stop], [])
        targets.append(strips.setdefault(strip.keys, strip))
    for band in _bands(pieces):
        for k, strip in enumerate(targets):
            strip.rows += [row for line in band if (row := line[k])]
    return list(strips.values())


def heads_of(part: TablePart, start: int | None, panels: int | None) -> list[Tiers]:
    """A heading for each field of the part's usual row, under the keys `header_start` and `panels`."""
    extents = [extent(line.fields) for line in part.rows[:_ROWS_SAMPLED]]
    usual, count = Counter(extents).most_common(1)[0]
    if not part.heading:
        if 2 * count <= len(extents):  # a triangle
            usual = max(extent(line.fields) for line in part.rows)
        elif len({len(line.fields) for line in part.rows}) == 1:
            usual = max(extents)
        if heads := heads_among(part.texts_above, usual):
            part.notes.append(
                "The heading is taken from the text above the table; --header-lines 0 overrules that."
            )
        return heads or [()] * max(usual, 2)
    heading = part.heading
    if part.block.scan and (count := panels or count_panels(part)) > 1:
        part.panels, heading = count, agreed_heading(part, count)
    heads, title = read_tiers(with_spans_restored(heading, usual))
    part.title = part.title or title
    if _begins_with_a_stray(heads, part.rows[:_ROWS_SAMPLED]):
        stray = quoted(" ".join(heads.pop(0)))
        part.notes.append(f"The heading {stray} has no column under it, and is passed over.")
    written = len(heads)
    if start:
        heads = [()] * (min(start, usual) - 1) + heads
        return heads + [()] * (usual - len(heads))
    while heads and not heads[-1] and len(heads) > usual and not part.panels:
        heads.pop()
    too_long = [
        line for line in part.rows[:_ROWS_SAMPLED] if any(map(is_number, line.fields[len(heads) :]))
    ]
    if 2 * len(too_long) <= len(extents) or usual <= len(heads):
        # Rows that are padded to one length have columns that the heading doesn't reach.
        length = mode(len(line.fields) for line in part.rows[:_ROWS_SAMPLED])
        return heads + [()] * (length - len(heads) if len(too_long) >= _FEWEST_ROWS else 0)
    starts = _headed_starts(heads)
    if len(starts) > 1 and usual % starts[1] == 0:
        part.notes.append("The heading has fewer panels than the rows, and is taken to repeat.")
        return heads[: starts[1]] * (usual // starts[1])
    # R, and aligned text, leave out the corner. Markup more often loses a span.
    corner, is_marked = part.heading[-1].fields[0], part.heading[0].marked_as_heading
    heads_labels = is_marked and not numbers_in(corner) and is_number(part.rows[0].fields[0])
    if written + 1 == usual and corner and not heads_labels:
        return [(), *heads]
    if is_marked:
        part.notes.append("The heading has fewer fields than the rows, and is read from the left.")
        return heads + [()] * (usual - len(heads))
    part.passed_over += [line.number for line in part.heading]
    part.heading = []
    part.notes.append("The line above the rows has too few fields to head them.")
    return [()] * usual


def _begins_with_a_stray(heads: list[Tiers], rows: list[Line]) -> bool:
    """Whether a heading that is one too long fits the rows only without its first field."""
    if len(heads) != max(len(line.fields) for line in rows) + 1 or not heads[-1]:
        return False
    numbered = [bool(numbers_in(" ".join(head))) for head in heads]
    has_two_corners = len(heads) > 3 and not any(numbered[:2]) and all(numbered[2:])
    return has_two_corners or len(_headed_starts(heads[1:])) > len(_headed_starts(heads))


def _headed_starts(heads: list[Tiers]) -> list[int]:
    """Panels each begin with the corner's word. In the last place, it heads labels on the right."""
    corner = " ".join(heads[0])

    def repeats_the_corner(j: int) -> bool:
        name = " ".join(heads[j])
        if any(map(str.isnumeric, name + corner)) or not wording(corner):
            return bool(name) and name == corner
        return wording(name) == wording(corner)

    starts = [0]
    for j in range(2, len(heads) - 1):
        if repeats_the_corner(j) and not repeats_the_corner(j + 1) and j - starts[-1] > 1:
            starts.append(j)
    return starts


def _starts_by_labels(rows: list[Line], heads: list[Tiers]) -> list[int]:
    """Panels that no corner marks show by their labels, which go on from one to the next."""
    width = len(heads)
    for period in range(2, width // 2 + 1):
        is_repeated = heads == heads[:period] * (width // period)
        if width % period or (heads[-1] and not is_repeated):  # a short heading tells nothing
            continue
        starts = list(range(0, width, period))
        columns: list[list[Any]] = [
            [
                label_value(line.fields[j])
                for line in rows
                if j < len(line.fields) and line.fields[j]
            ]
            for j in starts
        ]
        down = [value for column in columns for value in column]
        across = [column[i] for i in range(len(rows)) for column in columns if i < len(column)]
        joins = [a[-1] < b[0] for a, b in pairwise(columns) if a and b and a[-1] and b[0]]
        if len(rows) >= _FEWEST_ROWS and (
            (_is_regular(down) and joins and all(joins)) or (is_repeated and _is_regular(across))
        ):
            return starts
    return [0]


def _is_regular(values: list[Any]) -> bool:
    steps = Counter(b - a for a, b in pairwise(values) if a is not None and b is not None)
    if not steps:
        return False
    step, count = steps.most_common(1)[0]
    return step != 0 and count >= _REGULAR_SHARE * (len(values) - 1)


def _padded(fields: list[str], start: int, stop: int) -> list[str]:
    texts = fields[start:stop]
    return texts + [""] * (stop - start - len(texts))


def _ragged(line: Line, width: int) -> str:
    count = extent(line.fields)
    return f"line {line.number} has {count} fields where the table has {width}"


def _keep_left_over(line: Line, pieces: list[StripRow | None]) -> None:
    """What no piece of the line took goes with the doubted ones, or else with the last."""
    rows = [row for row in pieces if row]
    taken = {j for row in rows for j in range(row.start, row.start + len(row.fields))}
    left_over = tuple(text for j, text in enumerate(line.fields) if text and j not in taken)
    for row in [row for row in rows if row.doubt] or rows[-1:]:
        row.left_over = left_over


def _whole_rows(part: TablePart, width: int) -> list[StripRow]:
    rows, short, remarks = [], [], []
    for i, line in enumerate(part.rows):
        if len(line.fields) == width:
            rows.append(StripRow(line.fields, part, line.number))
            if len(line.spanned_from_left) == width - 2 > 0 and not is_entry(line.fields[1]):
                rows[-1].doubt = f"words span the entries on line {line.number}"
            continue
        row = StripRow(_padded(line.fields, 0, width), part, line.number)
        if any(map(is_number, line.fields[width:])) or _is_cut_short(part.rows, i, width):
            row.doubt = _ragged(line, width)
            _keep_left_over(line, [row])
        elif len(line.fields) < width:
            short.append(line.number)
        elif any(line.fields[width:]):
            remarks.append(line.number)
        rows.append(row)
    if short:
        part.notes.append(f"Too few cells, so the last are taken as empty: {name_lines(short)}.")
    if remarks:
        part.notes.append(f"Words after the last column are passed over: {name_lines(remarks)}.")
    return rows


def _is_cut_short(lines: list[Line], index: int, width: int) -> bool:
    """A triangle's rows grow or shrink steadily. This one is short between longer ones."""
    length = len(lines[index].fields)
    if length >= width:
        return False
    before = [len(line.fields) for line in lines[max(index - 2, 0) : index]]
    after = [len(line.fields) for line in lines[index + 1 : index + 3]]
    if before and after:
        return length < min(max(before), max(after))
    return len(before + after) > 1 and min(before + after) >= width


def _follows(lines: list[Line], index: int, start: int, text: str) -> bool:
    """Whether `text` is the label that the rows about it lead one to expect in this panel."""
    before, after = (
        ["".join(line.fields[start : start + 1]) for line in side]
        for side in (lines[max(index - 2, 0) : index], lines[index + 1 : index + 3])
    )
    return keep_step([*before, text, *after])


def _pieces(part: TablePart, index: int, bounds: list[tuple[int, int]]) -> list[StripRow | None]:
    """The line's row in each panel. In a ragged line, labels show which panels are whole."""
    line, width = part.rows[index], bounds[-1][1]
    fields, length = line.fields, extent(line.fields)
    shift = length - width

    def piece(start: int, stop: int, doubt: str = "") -> StripRow | None:
        texts = _padded(fields, start, stop)
        return StripRow(texts, part, line.number, start, doubt) if any(texts) else None

    def labelled(start: int, offset: int) -> bool:
        at = start + offset
        return 0 <= at < length and _follows(part.rows, index, start, fields[at])

    if shift > 0:
        ragged = any(map(is_number, fields[width:]))
    else:
        moved = shift < 0 and any(labelled(a, shift) and not labelled(a, 0) for a, _ in bounds)
        ragged = moved or (len(fields) < width and all(length != stop for _, stop in bounds))
    if not ragged:
        return [piece(start, stop) for start, stop in bounds]
    pieces, doubt = [], _ragged(line, width)
    for start, stop in bounds:
        if labelled(start, 0) and labelled(stop, 0) and stop < width:
            pieces.append(piece(start, stop))
        elif labelled(start, 0) or (start == 0 and not labelled(start, shift)):
            pieces.append(piece(start, stop, doubt))
        elif labelled(start, shift):
            pieces.append(piece(start + shift, stop + shift))
        else:
            pieces.append(None)
    if None in pieces or not any(row and row.doubt for row in pieces):
        part.lost_pieces.append(line.number)
    _keep_left_over(line, pieces)
    return pieces


def _drop_run_together(part: TablePart, pieces: list[list[StripRow | None]]) -> None:
    """A long label with nothing beside it has swallowed its entry, and neither can be trusted."""
    rows = [row for line in pieces for row in line if row]
    longest = max((len(row.fields[0]) for row in rows if any(row.fields[1:])), default=0)
    lost: dict[int, list[int]] = {}
    for line in pieces:
        for k, row in enumerate(line):
            if row is None or any(row.fields[1:]) or not is_number(row.fields[0]):
                continue
            if len(row.fields[0]) >= longest + _RUN_TOGETHER_DIGITS:
                lost.setdefault(k, []).append(row.line)
                line[k] = None
                if neighbour := next(filter(None, line), None):
                    neighbour.left_over += (row.fields[0],)
    for k, numbers in lost.items():
        part.notes.append(
            f"In panel {k + 1}, label and entry run together and are passed over: {name_lines(numbers)}."
        )


def _bands(pieces: list[list[StripRow | None]]) -> list[list[list[StripRow | None]]]:
    """Panels are read downwards, but only as far as a line whose labels lie beyond all before it."""
    bands: list[list[list[StripRow | None]]] = []
    last: list[Any] = []
    for line in pieces:
        values = [v for row in line if row and (v := label_value(row.fields[0])) is not None]
        beyond = (
            len(last) > 1
            and len(values) > 1
            and (last[0] < last[-1] < min(values) or last[0] > last[-1] > max(values))
        )
        if not bands or (beyond and line[0] and not _is_shortened(line, bands[-1][-1])):
            bands.append([])
        bands[-1].append(line)
        last = values
    return bands


def _is_shortened(line: list[StripRow | None], above: list[StripRow | None]) -> bool:
    """Labels that have dropped their leading digits, as 90 has under 29.80, only seem to leap."""
    own, last = ([row.fields[0] for row in rows if row] for rows in (line, above))
    first, start, end = (Fraction(label_value(text) or 0) for text in (own[0], last[0], last[-1]))
    digits = [sum(map(str.isdecimal, text)) for text in (own[0], last[0])]
    return digits[0] < digits[1] and abs(first - end) > _LONGEST_LEAP * abs(end - start)
