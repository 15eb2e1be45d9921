"""Panels repeat their heading, but a machine seldom reads it twice alike.

So on a scanned page they are known by their likeness or by their labels, and take one reading.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import pairwise
from statistics import median, mode

from bassette.audit.notation.carried import between_full_ones
from bassette.audit.notation.joining import parts_by_the_body
from bassette.audit.reading.layout.headings import Tiers, read_tiers
from bassette.audit.reading.layout.parts import TablePart
from bassette.audit.reading.line_kinds import label_value
from bassette.audit.reading.lines import Line
from bassette.table.notation.labels import numbers_in

# The share of their characters that two readings of one heading have in common.
_ALIKE, _ALIKE_CORNERS = 0.8, 0.4
_ROWS_SAMPLED = 200
_END_LABELS = 3  # at each end of a panel, since any one may be misread
_IN_ORDER_SHARE = 0.8  # of the steps between a panel's labels
_CHANGE_OF_STEP = 2.5  # times, from one panel to the next


def count_panels(part: TablePart) -> int:
    heads, _ = read_tiers(part.heading)
    width = len(heads)
    for period in (period for period in range(2, width // 2 + 1) if width % period == 0):
        if _repeats_after(heads, period) or (
            _labels_go_on(part.rows[:_ROWS_SAMPLED], range(0, width, period))
            and not _is_plainly_otherwise(part, period)
        ):
            return width // period
    return 1


def agreed_heading(part: TablePart, panels: int) -> list[Line]:
    """Each panel takes the best reading. A number that was read cleanly stays, as it may be a slip.

    Over the labels, or over a part of a number, it is no argument, and so gives way too.
    """
    lines = []
    width = max(len(line.fields) for line in part.heading)
    shared = {0} | _parts_of_numbers(part, max(width // panels, 1))
    for line in part.heading:
        period = len(line.fields) // panels
        if period * panels != len(line.fields):  # an editor has written it
            return part.heading
        fields = []
        for j in range(len(line.fields)):
            places = range(j % period, len(line.fields), period)
            clean = {k: line.fields[k] for k in places if _is_clean(part, line, k)}
            readings = [*clean.values()] or [line.fields[k] for k in places]
            own = [] if j % period in shared else numbers_in(clean.get(j, ""))
            choose = min if j % period in shared else max
            numbers = own or choose(map(numbers_in, clean.values()), default=[])
            fields.append(
                _agreed([one for one in readings if numbers_in(one) == numbers] or readings)
            )
        lines.append(replace(line, fields=fields))
    return lines


def _parts_of_numbers(part: TablePart, period: int) -> set[int]:
    """By their places in a panel, with the panels read one under another."""
    rows = [
        fields
        for start in range(0, max(len(line.fields) for line in part.heading), period)
        for line in part.rows[:_ROWS_SAMPLED]
        if len(fields := line.fields[start : start + period]) == period and any(fields)
    ]
    return parts_by_the_body([*zip(*rows, strict=True)])


def _is_clean(part: TablePart, line: Line, j: int) -> bool:
    return any(line.fields[j : j + 1]) and not part.is_doubted(line.number, j)


def _likeness(first: Sequence[str], second: Sequence[str]) -> float:
    texts = ["".join(head).casefold().replace(" ", "") for head in (first, second)]
    if re.findall(r"\d+", texts[0]) != re.findall(r"\d+", texts[1]):
        return 0
    return SequenceMatcher(None, texts[0], texts[1]).ratio()


def _repeats_after(heads: list[Tiers], period: int) -> bool:
    for j in range(period, len(heads)):
        own = _likeness(heads[j], heads[j % period])
        if own < (_ALIKE if j % period else _ALIKE_CORNERS):
            return False
        if any(_likeness(heads[j], heads[k]) >= own for k in range(period) if k != j % period):
            return False
    return True


def _is_plainly_otherwise(part: TablePart, period: int) -> bool:
    """Whether most of the headings that were read cleanly in two panels are unlike.

    The marks over the parts of a number are too short to compare.
    """
    line = part.heading[-1]
    marks = _parts_of_numbers(part, period)
    unlike = [
        _likeness(line.fields[j], line.fields[j + period]) < _ALIKE_CORNERS
        for j in range(len(line.fields) - period)
        if j % period not in marks
        and _is_clean(part, line, j)
        and _is_clean(part, line, j + period)
    ]
    return 2 * sum(unlike) > len(unlike)


def _labels_go_on(rows: list[Line], starts: range) -> bool:
    """Whether each of these columns runs one way, and the next takes up where it stops."""
    texts = ([text for row in rows for text in row.fields[j : j + 1] if text] for j in starts)
    values = (map(label_value, between_full_ones(column)) for column in texts)
    columns = [[Fraction(x) for x in column if x is not None] for column in values]
    return any(
        all(_takes_up(before, after) for before, after in pairwise(labels))
        for labels in (columns, _with_inner_labels(rows, starts) or columns)
    )


def _with_inner_labels(rows: list[Line], starts: range) -> list[list[Fraction]]:
    """Labels of two columns, as carats and grains, as one number. The carries show the radix."""
    panels: list[list[tuple[Fraction, Fraction]]] = []
    for j in starts:
        values = ([*map(label_value, row.fields[j : j + 2])] for row in rows)
        pairs = ([Fraction(x) for x in pair if x is not None] for pair in values)
        panels.append([(pair[0], pair[1]) for pair in pairs if len(pair) == 2])
    moves = [(b[0] - a[0], b[1] - a[1]) for panel in panels for a, b in pairwise(panel)]
    steps = [inner for outer, inner in moves if not outer]
    falls = [inner for outer, inner in moves if outer == 1 and inner < 0]
    if not falls or 2 * len(steps) < len(moves) or (step := mode(steps)) <= 0:
        return []
    radix = step - mode(falls)
    return [[outer + inner / radix for outer, inner in panel] for panel in panels]


def _takes_up(before: list[Fraction], after: list[Fraction]) -> bool:
    if min(len(before), len(after)) < _END_LABELS:
        return False
    # Over two rows, since whole degrees stand still beside their halves.
    own, following = (
        median(b - a for a, b in zip(column, column[2:], strict=False)) / 2
        for column in (before, after)
    )
    if not own or not 1 / _CHANGE_OF_STEP <= following / own <= _CHANGE_OF_STEP:
        return False
    in_order = [(b - a) / own >= 0 for column in (before, after) for a, b in pairwise(column)]
    step = max(own, following, key=abs)
    # The top of a page leaves out the labels between its panels, but keeps their step.
    reach = math.inf if following == own else _CHANGE_OF_STEP
    joins = [
        0 <= (first - last) / step <= reach * (2 * k + 1)
        for k, (last, first) in enumerate(zip(before[::-1], after[:_END_LABELS], strict=False))
    ]
    return sum(in_order) >= _IN_ORDER_SHARE * len(in_order) and 2 * sum(joins) > len(joins)


def _agreed(readings: list[str]) -> str:
    """The fullest, with each word as it is most like the others' word in that place."""
    count = len(max(readings, key=len).split())
    alike = [words for words in map(str.split, readings) if len(words) == count]

    def typical(words: tuple[str, ...]) -> str:
        def merit(word: str) -> tuple[float, int]:
            return round(sum(_likeness(word, other) for other in words), 6), len(word)

        return max(words, key=merit)

    return " ".join(map(typical, zip(*alike, strict=True)))
