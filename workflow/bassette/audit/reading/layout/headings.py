"""Find the lines that head a run of rows, and read each column's heading from them."""

import re
from collections import Counter
from dataclasses import replace
from itertools import dropwhile, groupby, pairwise

from bassette.audit.reading.line_kinds import (
    decimal_places,
    extent,
    holds_numbers,
    is_all_counts,
    is_evident_row,
    is_in_step,
    is_label,
    is_number,
    is_prose,
    is_total,
    label_value,
    table_number,
    worded_alike,
    wording,
)
from bassette.audit.reading.lines import Line
from bassette.table.notation.labels import is_ordinal, numbers_in

Tiers = tuple[str, ...]

HEADING_REACH = 4  # lines above the first row
_MOST_TIERS = 6
_LINES_SAMPLED = 400
_MOST_WORDS_OUTSIDE = 5  # in a column's heading that stands outside the table
_FEWEST_PHRASES = 3  # since a title often has two
_NEXT_PHRASE = re.compile(r"(?<=\.) (?=[A-Z\d])")
_YEAR = re.compile(r"(?:1\d|20)\d\d\b")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])[-¬] (?=[a-zß-ÿ])")


def find_heading(lines: list[Line], after_gap: set[int]) -> tuple[range, int] | None:
    """The positions of the heading's lines, which may be none, and of the first line under them.

    `after_gap` has the `id` of each line that follows an empty one. None if there is no row.
    """
    found = _main_line(lines)
    if found is None:
        return None
    main, first = found
    if main is None:
        return range(first, first), first
    top, bottom = main, main
    while bottom + 1 < first and _is_lower_tier(lines[bottom + 1], lines[main]):
        bottom += 1
    while (
        top > 0
        and bottom - top < _MOST_TIERS
        and id(lines[top]) not in after_gap
        and _is_upper_tier(lines[top - 1], lines[top], lines[first])
    ):
        top -= 1
    return range(top, bottom + 1), bottom + 1


def _sampled(lines: list[Line]) -> tuple[list[int], list[int]]:
    """The first lines that hold numbers, and those of them that have a label as well."""
    numeric, labelled = [], []
    for i, line in enumerate(lines):
        if holds_numbers(line):
            numeric.append(i)
            if is_evident_row(line):
                labelled.append(i)
            if len(numeric) == _LINES_SAMPLED:
                break
    return numeric, labelled


def _main_line(lines: list[Line]) -> tuple[int | None, int] | None:
    """The nearest line above the rows that is as full as they are, and the first row."""
    numeric, labelled = _sampled(lines)
    if not numeric:
        return None
    if 2 * len(labelled) < len(numeric) - 1:  # the labels are words, or are left out
        labelled = [*dropwhile(lambda i: _numbers_the_columns(lines, i), numeric)] or numeric[-1:]
    labelled = labelled or numeric
    width = Counter(len(lines[i].fields) for i in labelled).most_common(1)[0][0]
    filled = Counter(lines[i].filled for i in labelled).most_common(1)[0][0]

    def spans_the_table(i: int) -> bool:
        if i < 0 or extent(lines[i].fields) < 2:
            return False
        return lines[i].filled >= max(filled - 1, 1)

    def may_head(i: int) -> bool:
        """For want of a full line: one that is marked, or that has several words in its place."""
        line = lines[i]
        in_place = len(line.fields) == width and not holds_numbers(line) and not is_prose(line)
        return line.filled > 1 and (line.marked_as_heading or in_place)

    first = next(
        i
        for i in labelled
        if len(lines[i].fields) == width or spans_the_table(i - 1) or i == labelled[-1]
    )
    # Rows whose labels are words, or that are illegible, may come before it.
    while first > 1 and (
        any(map(spans_the_table, (first - 2, first - 3))) or holds_numbers(lines[first - 2])
    ):
        above, before = lines[first - 1], lines[first - 2]
        if above.marked_as_heading and not above.fields[0]:
            break
        like_a_row = holds_numbers(above) and (
            decimal_places(above) == decimal_places(lines[first]) > 0
            or not (_in_order(above) or _numbers_the_columns(lines, first - 1))
            or (
                (before.filled > 2 or bool(above.fields[0]))
                and all(map(numbers_in, filter(None, before.fields[1:])))
            )
        )
        if not (like_a_row or is_number(above.fields[0])):
            break
        first -= 1
    if first and (
        _is_row_with_units(lines[first - 1], lines[first : first + 2])
        or _is_constant(lines[first - 1])
    ):
        first -= 1
    upwards = range(first - 1, max(first - HEADING_REACH, 0) - 1, -1)
    main = next(filter(spans_the_table, upwards), None)
    if main is None:
        main = next(filter(may_head, upwards), None)
    if main is None and _heads_with_numbers(lines[first], lines[first + 1 : first + 3]):
        return first, first + 1
    return main, first


def _is_row_with_units(line: Line, rows: list[Line]) -> bool:
    is_heading = line.marked_as_heading or is_ordinal(line.fields[0]) or line.filled < 2
    return not is_heading and is_all_counts(line) and is_in_step(line, rows)


def _is_constant(line: Line) -> bool:
    """A name and one number again and again, as a series of ones has. It tells no columns apart."""
    texts = [text for j, text in enumerate(line.fields) if j and text and j not in line.worded]
    are_alike = all(map(is_number, texts)) and len(set(map(label_value, texts))) == 1
    return are_alike and len(texts) > 2 and bool(line.fields[0]) and not line.marked_as_heading


def _in_order(line: Line) -> bool:
    """Whether its numbers rise or fall as those of a heading do, once or round and round."""
    texts = dict.fromkeys(filter(None, line.fields[1:]))
    values = [value for value in map(label_value, texts) if value is not None]
    return len(values) < len(texts) or values in (sorted(values), sorted(values, reverse=True))


def _numbers_the_columns(lines: list[Line], index: int) -> bool:
    """Whether a line of numbers is a heading, where the labels can't tell it from a row."""
    line, below = lines[index], lines[index + 1 : index + 1 + HEADING_REACH]
    above = [
        other
        for other in lines[max(index - HEADING_REACH, 0) : index]
        if other.filled > 1 and (other.marked_as_heading or len(other.fields) >= len(line.fields))
    ]
    if decimal_places(line) in {*map(decimal_places, below)} - {0} and (
        above or not _in_order(line)
    ):
        return False
    if _is_in_the_total(line, lines[index + 1 : index + _LINES_SAMPLED]):
        return False
    if line.marked_as_heading:
        return bool(above) or _in_order(line) or not _is_like_its_columns(line, below)
    if _is_like_its_columns(line, below):
        return False
    if not above:
        return not is_label(line.fields[0]) and _in_order(line)
    # Under words, only the want of a label shows a further line of the heading.
    lacks_a_label = not line.fields[0] and all(row.fields[0] for row in below)
    return lacks_a_label and _in_order(line) and line.filled > 1


def _is_in_the_total(line: Line, below: list[Line]) -> bool:
    """Whether more columns add up with this line than without it. Markup can't outweigh that."""
    end = next((i for i, row in enumerate(below) if is_total(row.fields[0])), 0)
    if not end or not line.fields[0]:
        return False
    with_it = without_it = 0
    for j in range(1, min(len(line.fields), len(below[end].fields))):
        texts = ("".join(row.fields[j : j + 1]) for row in (line, *below[: end + 1]))
        own, *terms, total = (label_value(text) or 0 for text in texts)
        with_it += own + sum(terms) == total
        without_it += sum(terms) == total
    return with_it > without_it


def _is_like_its_columns(line: Line, below: list[Line]) -> bool:
    """Named, and with numbers of the size of those under them, which no years or even steps are."""
    texts = {j: text for j, text in enumerate(line.fields) if j and text}
    if not line.fields[0] or all(map(_YEAR.match, texts.values())):
        return False
    if len(texts) == 1:  # one number shows no order
        return all(map(is_number, texts.values()))
    values = [label_value(text) or 0 for text in texts.values()]
    if len(values) > 2 and len({b - a for a, b in pairwise(values)}) == 1:
        return False
    for j, text in texts.items():
        lengths = [len(entry) for row in below for entry in row.fields[j : j + 1] if entry]
        if not (lengths and is_number(text) and min(lengths) <= len(text) <= max(lengths) + 1):
            return False
    return decimal_places(line) >= min(map(decimal_places, below))


def _heads_with_numbers(line: Line, rows: list[Line]) -> bool:
    """Whether what looks like a first row is a heading whose corner has a number: `£1 for years`.

    Markup alone doesn't prove it, since Markdown puts a first row there for want of a heading.
    """
    if len(rows) < 2 or not all(map(is_evident_row, rows)) or _repeats(line.fields[1:]):
        return False
    corner, label, in_step = line.fields[0], rows[0].fields[0], is_in_step(line, rows)
    worded = bool(wording(corner)) and not worded_alike(corner, label)
    marked = line.marked_as_heading and not rows[0].marked_as_heading
    coarser = decimal_places(line) < min(map(decimal_places, rows))
    if marked and coarser:
        return worded or not in_step
    return worded and not in_step and (marked or coarser)


def _is_lower_tier(line: Line, main: Line) -> bool:
    # Markdown has no spans, so its first line is often shorter than the tiers under it.
    fits = len(line.fields) == len(main.fields) or (main.marked_as_heading and line.filled > 1)
    if is_prose(line) or not fits or is_number(line.fields[0]):
        return False
    return extent(line.fields) > 1 or (line.marked_as_heading and not line.spanned_from_left)


def _is_upper_tier(line: Line, below: Line, row: Line) -> bool:
    if extent(line.fields) < 2 or is_prose(line) or table_number(line.fields[0]):
        return False
    if extent(line.fields) > max(len(below.fields), len(row.fields)):
        return False
    if line.marked_as_heading or line.spanned_from_left or not line.fields[0]:
        return True
    if not below.fields[0] and len(line.fields) > 1:
        return len(line.fields) == len(below.fields) or _repeats(below.fields[1:])
    if len(line.fields) != len(below.fields):
        return False
    # Over headings that numbers already tell apart, it may be a title that was split by chance.
    numbered = all(map(numbers_in, filter(None, below.fields[1:])))
    return _repeats(below.fields[1:]) or not numbered


def _repeats(texts: list[str]) -> bool:
    filled = [text for text in texts if text]
    return len(set(filled)) < len(filled)


def heads_among(texts: list[str], width: int) -> list[Tiers]:
    """A heading that a machine set outside its table, as one line or as a block for each column."""
    for phrases in (_NEXT_PHRASE.split(texts[-1]), texts[-width:]) if texts else ():
        are_headings = (
            wording(text) and len(text.split()) <= _MOST_WORDS_OUTSIDE and not table_number(text)
            for text in phrases
        )
        if len(phrases) == width >= _FEWEST_PHRASES and all(are_headings):
            return [_mended((text,)) for text in phrases]
    return []


def with_spans_restored(lines: list[Line], width: int) -> list[Line]:
    """Markdown writes a span as one field. It lies over the run of headings on the next line."""
    top, *lower = lines
    if not lower or not top.marked_as_heading or not len(top.fields) < width:
        return lines
    below, *rest = lower
    under = below.fields + [""] * (width - len(below.fields))
    spanned = frozenset(j for j in range(2, width) if under[j - 1] and under[j])
    is_placed = not under[0] or len(below.fields) == width
    comes_round = any(under[j] == under[1] for j in spanned)  # so the run is of several spans
    if len(top.fields) + len(spanned) != width or comes_round or not is_placed:
        return lines
    texts = iter(top.fields)
    fields = ["" if j in spanned else next(texts) for j in range(width)]
    restored = replace(top, fields=fields, spanned_from_left=spanned)
    return [restored, replace(below, fields=under), *rest]


def _spread(line: Line, below: list[str]) -> list[str]:
    """The line's texts, each over every field that it spans."""
    texts = line.fields[: len(below)] + [""] * (len(below) - len(line.fields))
    if line.spanned_from_left:
        for j in range(1, len(texts)):
            if j in line.spanned_from_left:
                texts[j] = texts[j - 1]
        return texts
    gaps = {j for j, text in enumerate(texts) if not text}
    if gaps <= line.spanned_from_above or any(a == b != "" for a, b in pairwise(texts)):
        return texts  # its gaps are accounted for, or it writes a span out over each column
    # Plain text shows a span only by the headings under it, which come round again.
    first = next((j for j in range(1, len(below)) if below[j]), 0)
    starts = [j for j in range(first, len(below)) if below[j] == below[first]]
    groups = list(pairwise([*starts, len(below)]))
    if below[0] and below[0] in below[2:-1]:  # panels, whose labels may be spanned too
        for j in range(1, len(texts)):
            if below[j] and not texts[j]:
                texts[j] = texts[j - 1]
    elif len(line.fields) == first + len(groups) < len(below):  # each span is written as one field
        for text, (start, stop) in zip(line.fields[first:], groups, strict=True):
            texts[start:stop] = [text] * (stop - start)
    elif first and len(groups) > 1 and all(sum(map(bool, texts[a:b])) == 1 for a, b in groups):
        for start, stop in groups:
            texts[start:stop] = ["".join(texts[start:stop])] * (stop - start)
    elif _repeats(below[1:]) or (
        sum(map(bool, texts[1:])) == 1 and all(map(numbers_in, below[1:]))
    ):
        for j in range(2, len(texts)):
            if below[j] and not texts[j] and j not in line.spanned_from_above:
                texts[j] = texts[j - 1]
    return texts


def read_tiers(lines: list[Line]) -> tuple[list[Tiers], str]:
    """Each field's heading from the top down, and any words that span them all, as a title does."""
    width = max(len(line.fields) for line in lines)
    below = [""] * width
    tiers: list[list[str]] = []
    titles = []
    for line in reversed(lines):
        texts = _spread(line, below)
        spans_all = len(set(texts[: extent(below)])) == 1 and line.filled < extent(below)
        if tiers and spans_all:
            titles.append(texts[0])
            continue
        tiers.append(texts)
        below = [upper or lower for upper, lower in zip(texts, below, strict=True)]
    _share_lone_words(tiers)
    columns = [_mended(column) for column in zip(*reversed(tiers), strict=True)]
    return columns, " ".join(reversed(titles))


def _share_lone_words(tiers: list[list[str]]) -> None:
    """A lone word under a spanning heading, wherever it stands, belongs to all that is spanned."""
    if len(tiers) < 2:
        return
    lowest, *upper = tiers
    for above, group in groupby(range(1, len(lowest)), lambda j: [tier[j] for tier in upper]):
        spanned = list(group)
        words = [lowest[j] for j in spanned if lowest[j]]
        if any(above) and len(words) == 1 and not numbers_in(words[0]):
            for j in spanned:
                lowest[j] = words[0]


def _mended(column: Tiers) -> Tiers:
    """Without empty tiers, and with words whole that a line's end broke."""
    tiers: list[str] = []
    for text in filter(None, column):
        if tiers and tiers[-1].endswith(("-", "¬")) and text[0].islower():
            text = f"{tiers.pop()} {text}"
        tiers.append(_BROKEN_WORD.sub("", text))
    return tuple(tiers)


def column_names(heads: list[Tiers]) -> list[str]:
    """Joined headings. A tier that spans numbered columns, all of them, would only blur their numbers."""
    while (
        len(heads) > 1
        and all(len(head) > 1 and head[0] == heads[0][0] for head in heads)
        and all(numbers_in(" ".join(head[1:])) for head in heads)
    ):
        heads = [head[1:] for head in heads]
    return [" ".join(head) for head in heads]
