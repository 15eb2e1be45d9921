"""Tell a strip's labels from its entries, and give each row its label."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from bassette.audit.notation.joining import parts_by_the_body
from bassette.audit.reading.layout.parts import Strip, StripRow
from bassette.audit.reading.line_kinds import (
    is_label,
    is_number,
    is_summary,
    is_total,
    keep_step,
    label_value,
    wording,
)
from bassette.errors import InputError, quoted
from bassette.table.headings import columns_headed, positions_in, quoted_heading
from bassette.table.notation.labels import numbers_along, numbers_in
from bassette.table.notation.numbers import IN_FIVES, is_ditto

_ROWS_SAMPLED = 400
_MOST_LABEL_COLUMNS = 3
_SPANNED_SHARE = 0.3  # of rows that repeat or omit the label above, in a column that spans
_MOST = 0.8
_MOST_WORKINGS = 8  # lines
_TOTAL_TOLERANCE = Fraction(1, 10)  # a total may be wrong, and so may what it sums


def columns_named(names: Sequence[str], strip: Strip) -> dict[str, list[int]]:
    """The positions that each name stands for: a heading, or @3, @3-5 or @3- from the left."""
    found = {}
    for name in names:
        if (span := positions_in(name)) is not None:
            found[name] = [j for j in range(len(strip.heads)) if j + 1 in span]
        else:
            found[name] = columns_headed(name, strip.names)
    return found


def no_such_column(name: str, strip: Strip) -> InputError:
    names = (quoted_heading(text, strip.names) for text in strip.names[:30])
    listed = ", ".join(f"@{j + 1} {text}" for j, text in enumerate(names))
    return InputError(f"no column is {quoted(name)}; the columns are {listed}.")


def given_label_columns(given: Sequence[str], strip: Strip) -> list[int]:
    """`given` is how many columns on the left hold labels, or names them."""
    if len(given) == 1 and re.fullmatch(r"[1-9]\d{0,5}", given[0]):
        given = [f"@1-{given[0]}"]
    named = columns_named(given, strip)
    for name, positions in named.items():
        if not positions:
            raise no_such_column(name, strip)
    return [*dict.fromkeys(j for positions in named.values() for j in positions)]


def infer_label_columns(strip: Strip) -> list[int]:
    names, rows = strip.names, strip.rows[:_ROWS_SAMPLED]
    wordy = [j for j, name in enumerate(names) if not numbers_in(name)]
    is_alone = len(wordy) == 1 and len(names) > 2 and strip.is_numbered(0) and any(names[wordy[0]])
    if is_alone and rows[0].part.block.scan:  # a machine may read the marks of parts as numbers
        is_alone = wordy[0] not in parts_by_the_body(
            [*zip(*(r.fields for r in rows), strict=False)]
        )
    # All the other headings name a number. But so does `x²`, over a column that counts.
    if is_alone and (not _counts(rows, 0) or keep_step([row.fields[wordy[0]] for row in rows])):
        return wordy
    count = 1
    while count < min(len(names) - 1, _MOST_LABEL_COLUMNS) and _needs_another(strip, rows, count):
        count += 1
    first = 1 if count == 2 and names[0] != names[1] and _names_single_rows(rows) else 0
    if len(names) > count + 1 and _has_labels_on_the_right(strip, rows):
        return [*range(count), len(names) - 1]
    return list(range(first, count))


def _counts(rows: list[StripRow], j: int) -> bool:
    """Whether it begins 0, 1, 2 or 1, 2, 3, and goes on so."""
    return [label_value(row.fields[j]) for row in rows[:5]] in ([0, 1, 2, 3, 4], [1, 2, 3, 4, 5])


def _names_single_rows(rows: list[StripRow]) -> bool:
    """Whether the first column only names a row here and there, as `Equator` does beside 0°.

    A name that spans rows is known by the labels beside it, which start again at the next name.
    """
    names = [row.fields[0] for row in rows if row.fields[0]]
    if len(set(names)) < len(names) or any(numbers_along(names)):
        return False
    if any(is_ditto(name) or is_summary(name) for name in names):
        return False
    numbered = [(row, x) for row in rows if (x := label_value(row.fields[1])) is not None]
    rises = [(row, x > above) for (_, above), (row, x) in pairwise(numbered)]
    usual = 2 * sum(rise for _, rise in rises) > len(rises)
    against = [row for row, rise in rises if rise != usual]
    is_one_run = len(against) <= (1 - _MOST) * len(rises) and not any(r.fields[0] for r in against)
    return is_one_run and len({x for _, x in numbered}) >= _MOST * len(rows)


def _needs_another(strip: Strip, rows: list[StripRow], count: int) -> bool:
    """Whether the first `count` columns leave rows alike that the next tells apart."""
    name = strip.names[count]
    if name and name == strip.names[0]:
        return True  # one heading spans both
    texts = [row.fields[count] for row in rows]
    if strip.is_numbered(count) or sum(map(is_label, texts)) < _MOST * len(rows):
        return False
    if 2 * sum(map(bool, map(IN_FIVES.fullmatch, texts))) > len(texts):
        return False  # long entries, with their differences on the lines between
    labels = _carried_down(rows, list(range(count)))
    repeats = sum(above == label for above, label in pairwise(labels))
    if not any(labels[0]) or repeats < max(_SPANNED_SHARE * len(rows), 2):
        return False
    return len(set(zip(labels, texts, strict=True))) >= _MOST * len(rows)


def _has_labels_on_the_right(strip: Strip, rows: list[StripRow]) -> bool:
    """Under the corner's word again, or under none if they mirror or repeat those on the left.

    A machine may garble either heading, so in a scan it is enough that they repeat them.
    """
    names = strip.names
    short, long = sorted((wording(names[0]), wording(names[-1])), key=len)
    if names[-1] and (names[-1] == names[0] or (short == long != "" and not numbers_in(names[-1]))):
        return True
    is_otherwise = numbers_in(names[-1]) or (names[-1] and not (short and long.startswith(short)))
    if is_otherwise and (not rows[0].part.block.scan or strip.is_numbered(len(names) - 1)):
        return False
    pairs: list[Any] = [(label_value(row.fields[0]), label_value(row.fields[-1])) for row in rows]
    pairs = [pair for pair in pairs if None not in pair]
    if len(pairs) < 3:
        return False
    mirrored = max(Counter(left + right for left, right in pairs).values())
    repeated = sum(left == right for left, right in pairs)
    return (repeated if is_otherwise else max(mirrored, repeated)) >= _MOST * len(rows)


def restates_labels(strip: Strip, j: int, labels: set[int]) -> bool:
    """Whether a column under the labels' own spanning heading gives them again, as a decimal."""
    head, first = strip.heads[j], min(labels)
    if j - 1 not in labels or len(head) < 2 or head[:1] != strip.heads[first][:1]:
        return False
    rows = strip.rows[:_ROWS_SAMPLED]
    alike = sum(
        int(label_value(row.fields[j]) or 0) == label_value(row.fields[first]) for row in rows
    )
    return alike >= _MOST * len(rows)


def _carried_down(rows: list[StripRow], columns: list[int]) -> list[tuple[str, ...]]:
    labels, above = [], [""] * len(columns)
    for row in rows:
        texts = [row.fields[j] for j in columns]
        if not any(is_total(row.fields[j]) for j in range(min(2, len(row.fields)))):
            for k, text in enumerate(texts):
                if text and not is_ditto(text):
                    break
                texts[k] = above[k]
            above = texts
        labels.append(tuple(texts))
    return labels


def label_parts(strip: Strip, columns: list[int]) -> list[tuple[str, ...]]:
    """Each row's texts under `columns`, with a label that spans rows carried down to them all."""
    spanning = [j for j, following in pairwise(columns) if following == j + 1]
    rest = columns[len(spanning) :]
    if not spanning or spanning != columns[: len(spanning)]:
        return [tuple(row.fields[j] for j in columns) for row in strip.rows]
    parts = [
        (*outer, *(row.fields[j] for j in rest))
        for outer, row in zip(_carried_down(strip.rows, spanning), strip.rows, strict=True)
    ]
    _doubt_misplaced_spans(strip.rows, parts, len(spanning))
    return parts


def _doubt_misplaced_spans(rows: list[StripRow], parts: list[tuple[str, ...]], inner: int) -> None:
    """A span that begins while the inner labels still rise, which then start again, began too soon."""
    values: list[Any] = [label_value(part[inner]) for part in parts]
    early: list[StripRow] = []
    for i in range(1, len(rows)):
        if values[i] is None or values[i - 1] is None:
            early = []
        elif parts[i][:inner] != parts[i - 1][:inner]:
            early = [rows[i]] if values[i] > values[i - 1] else []
        elif early and values[i] > values[i - 1]:
            early.append(rows[i])
        else:
            for row in early if len(early) > 1 else []:
                row.doubt = (
                    f"the label that spans from line {early[0].line} seems to begin too soon"
                )
            early = []


def doubt_repeated_rows(rows: list[StripRow], labels: list[str]) -> None:
    """Where labels tell the rows apart, one that comes again whole was typed twice."""
    if not _MOST * len(labels) <= len(set(labels)) < len(labels):
        return
    seen: dict[tuple[object, ...], StripRow] = {}
    for row, label in zip(rows, labels, strict=True):
        # A panel may begin with the row that ended the one beside it.
        first = seen.setdefault((row.start, label, *row.fields), row)
        if first is not row and label and any(row.fields[1:]):
            row.doubt = f"line {row.line} repeats line {first.line}"


def doubt_workings(rows: list[StripRow], labels: list[str]) -> None:
    """Under the total or mean of numbered rows, a line such as `10 - log x` is further working."""
    start = max(len(labels) - _MOST_WORKINGS, 1)
    end = next((i for i in range(start, len(labels)) if is_summary(labels[i])), None)
    if end is not None and all(map(is_number, labels[:end][-_MOST_WORKINGS:])):
        for row, label in zip(rows[end:], labels[end:], strict=True):
            if wording(label) and label[0].isdecimal() and not is_summary(label):
                row.doubt = f"line {row.line} is working, under the table's last row"


def is_unlabelled_total(rows: list[StripRow], entries: list[int]) -> bool:
    """Whether the last row holds about the sum of the others."""
    filled = [j for j in entries if rows[-1].fields[j]]
    for j in filled:
        *terms, total = (Fraction(label_value(row.fields[j]) or 0) for row in rows)
        if len(terms) > 1 and total and abs(sum(terms) - total) <= abs(total) * _TOTAL_TOLERANCE:
            return True
    return False
