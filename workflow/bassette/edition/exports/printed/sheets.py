"""The table cut to the paper: a wide one in parts, and a narrow one in blocks side by side."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bassette.edition.exports.printed.figures import Aligned, aligned
from bassette.edition.exports.printed.records import GAP, Column, Face, Sheet, Span, Text
from bassette.edition.exports.printed.widths import width_of
from bassette.edition.exports.publication import Publication
from bassette.edition.exports.wording import SIGNS, EditorialMark
from bassette.edition.records import MARGIN

_PAGE, _WIDEST_COLUMN = 102, 36  # in digits
_WIDEST_LINE = 14  # of a heading, unless its column is wider
_LONGEST_BOUND_WORD = 3  # such as `per` and `c.`, which stay with the word before
_BLOCK_ROWS, _MOST_BLOCKS = 45, 4  # as Ptolemy has 45 lines to a page
_LONGEST_CITED = 14  # characters of a heading
_ROOM_FOR_A_RULE = 1


def heading_lines(heading: str, width: float) -> list[str]:
    """
    >>> heading_lines("3½ per c.", 5), heading_lines("Amount of £1 at 3 per cent", 6)
    (['3½ per c.'], ['Amount of £1 at', '3 per cent'])
    """
    phrases: list[str] = []
    before = ""
    for word in heading.split():
        is_short = len(word) <= _LONGEST_BOUND_WORD and not word[0].isdecimal()
        is_bound = is_short or before[:1].isdecimal() or before == "per"
        if phrases and is_bound and width_of(f"{phrases[-1]} {word}") <= _WIDEST_COLUMN:
            phrases[-1] += f" {word}"
        else:
            phrases.append(word)
        before = word
    lines: list[str] = []
    for phrase in phrases:
        if lines and width_of(f"{lines[-1]} {phrase}") <= max(width, _WIDEST_LINE):
            lines[-1] += f" {phrase}"
        else:
            lines.append(phrase)
    return lines or [""]


@dataclass(frozen=True)
class _SetColumn:
    head: Column
    figures: Aligned
    cells: list[Text]


def column_numbers(headings: list[str]) -> list[str] | None:
    """By which the apparatus cites the columns, unless their headings are short and all differ."""
    are_short = all(0 < len(heading) <= _LONGEST_CITED for heading in headings)
    if len(headings) == 1 or (are_short and len(set(headings)) == len(headings)):
        return None
    return [f"({number})" for number in range(1, len(headings) + 1)]


def _signed(text: Text, mark: EditorialMark | None) -> Text:
    """The sign touches the reading, and not the room that is left after it."""
    if mark is None:
        return text
    last = text[-1]
    is_padded = len(text) > 1 and isinstance(text[-2], str) and isinstance(last, Span)
    end = len(text) - (is_padded and isinstance(last, Span) and last.face == Face.PHANTOM)
    return *text[:end], Span(Face.HUNG, SIGNS[mark]), *text[end:]


def _set_column(publication: Publication, place: int, heading: str, number: str) -> _SetColumn:
    """`place` counts along a row's line, from its labels."""
    column = place - len(publication.labels.headings)
    is_part_of_a_label = column < 0 and len(publication.labels.headings) > 1
    notation = None if is_part_of_a_label else publication.notation(max(column, MARGIN))
    texts = [line[place] for line in publication.lines]
    figures = aligned(texts, notation, publication.decimal, _WIDEST_COLUMN)
    lines = heading_lines(heading, min(figures.width, _WIDEST_COLUMN))
    width = max(figures.width, width_of(number), *map(width_of, lines))
    titles: list[Text] = [(line,) for line in ([number] if number else []) + lines]
    titles[-1] = _signed(titles[-1], publication.marks.get((MARGIN, place)))
    head = Column(titles, min(width, _WIDEST_COLUMN), width > _WIDEST_COLUMN, column == MARGIN)
    return _SetColumn(head, figures, [figures.cells[text] for text in texts])


def _width(columns: list[_SetColumn]) -> float:
    return sum(one.head.width + GAP for one in columns) + _ROOM_FOR_A_RULE


def _panels(columns: list[_SetColumn], labels: int) -> list[list[_SetColumn]]:
    """Each begins with the first so many columns, the `labels`."""
    panels = [columns[:labels]]
    for column in columns[labels:]:
        if len(panels[-1]) > labels and _width([*panels[-1], column]) > _PAGE:
            panels.append(columns[:labels])
        panels[-1].append(column)
    return panels


def _sheet(
    caption: str, panel: list[_SetColumn], blocks: list[list[int]], is_folded: bool
) -> Sheet:
    heads = [one.head for one in panel]
    ruled = [*heads[:-1], replace(heads[-1], is_ruled=True)]
    units = [one.figures.units for one in panel]
    rows = [
        [one.cells[block[i]] if i < len(block) else () for block in blocks for one in panel]
        for i in range(len(blocks[0]))
    ]
    columns = ruled * (len(blocks) - 1) + heads
    return Sheet(caption, columns, units * len(blocks) if any(units) else [], rows, is_folded)


def _folded(rows: list[int], side_by_side: int) -> Iterator[list[list[int]]]:
    """The blocks of each page. Those of the last are made equally long."""
    for start in range(0, len(rows), _BLOCK_ROWS * side_by_side):
        page = rows[start : start + _BLOCK_ROWS * side_by_side]
        height = math.ceil(len(page) / side_by_side)
        yield [page[top : top + height] for top in range(0, len(page), height)]


def sheets_of(publication: Publication) -> Iterator[Sheet]:
    headings = publication.heading()
    numbers = column_numbers(publication.columns) or []
    numbers = [""] * (len(headings) - len(numbers)) + numbers
    columns = [_set_column(publication, j, text, numbers[j]) for j, text in enumerate(headings)]
    for (row, place), mark in publication.marks.items():
        if row != MARGIN:
            columns[place].cells[row] = _signed(columns[place].cells[row], mark)
    panels = _panels(columns, len(publication.labels.headings))
    for section, rows in publication.parts():
        for number, panel in enumerate(panels, start=1):
            part = f"part {number} of {len(panels)}" if len(panels) > 1 else ""
            caption = ", ".join(filter(None, [section, part]))
            side_by_side = min(int(_PAGE // _width(panel)), _MOST_BLOCKS)
            wraps = any(one.head.wraps for one in panel)
            if side_by_side > 1 and len(rows) > _BLOCK_ROWS and not wraps:
                for blocks in _folded(rows, side_by_side):
                    yield _sheet(caption, panel, blocks, is_folded=True)
            else:
                yield _sheet(caption, panel, [rows], is_folded=False)
