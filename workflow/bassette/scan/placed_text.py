"""Tables in text that comes with its positions, as a PDF's does."""

import re
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from bassette.scan.reading import CellReading, ScannedCell, ScannedTable
from bassette.table.places import Box
from bassette.table.sightings import Opinion

UNKNOWN = "\ufffd"  # stands for a glyph that is there and can't be read

# Distances are in heights of a line.
_WORD_GAP = 0.15
_COLUMN_GAP = 0.4
_TYPED_SPACE = 0.65
_SAME_LINE = 0.45
_RAISED = 0.1
_HEADING_GAP = 2.5
_TABLE_GAP = 4
_FEWEST_ROWS = 3
_MOST_HEADING_LINES = 4
_LONGEST_HEADING = 50  # characters
_SMALL_TYPE = 0.85  # of the height of the type beside it
_SAME_PLACE = 0.4  # of a glyph's width
_SUPERSCRIPTS = str.maketrans("0123456789-−+◦∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺°°")
_FROM_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_NUMERATOR = re.compile("[⁰¹²³⁴-⁹]+(?=[/⁄])")
_POWER_OF_TEN = re.compile(r"(?<=\d) ?[×x·⋅] ?10([⁻⁺]?[⁰¹²³⁴-⁹]+)")


class Piece(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    direction: int = 0  # of the writing, in quarter turns clockwise from the right

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def joined(self, other: "Piece", joint: str = "") -> "Piece":
        return Piece(
            self.text + joint + other.text,
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def turned(self, quarters: int) -> "Piece":
        """Clockwise, about the origin."""
        piece = self
        for _ in range(quarters % 4):
            piece = Piece(piece.text, -piece.bottom, piece.left, -piece.top, piece.right)
        return piece

    def overlaps(self, other: "Piece") -> bool:
        return self.left < other.right and other.left < self.right


PlacedLine = list[Piece]


def _is_beside(sign: Piece, last: Piece, gap: float) -> bool:
    height = max(sign.height, last.height)
    return (
        sign.left <= last.right + gap * height
        and abs(sign.middle - last.middle) <= _SAME_LINE * height
    )


def _chains(characters: list[Piece], gap: float) -> list[PlacedLine]:
    """Glyphs that follow each other within `gap`, in whatever order they were drawn."""
    chains: list[PlacedLine] = []
    within_reach: list[PlacedLine] = []
    for sign in sorted(characters, key=lambda sign: sign.left):
        within_reach = [c for c in within_reach if sign.left <= c[-1].right + c[-1].height]
        near = [chain for chain in within_reach if _is_beside(sign, chain[-1], gap)]
        chain = min(near, key=lambda chain: abs(chain[-1].middle - sign.middle), default=None)
        if chain is None:
            chains.append([sign])
            within_reach.append(chains[-1])
        elif not _is_overprinted(sign, chain[-1]):
            chain.append(sign)
        elif sign.text != chain[-1].text:  # the same glyph again only makes it bold
            chain[-1] = chain[-1]._replace(text=UNKNOWN)
    return chains


def _is_overprinted(sign: Piece, last: Piece) -> bool:
    if sign.left - last.left >= _SAME_PLACE * (last.right - last.left):
        return False
    if sign.text == last.text:
        return sign.text != "f" or sign.left != last.left  # a ligature's letters share one box
    is_level = abs(sign.middle - last.middle) < _RAISED * last.height
    return is_level and sign.text.isdecimal() and last.text.isdecimal()


def _tracking(characters: list[Piece]) -> float:
    """The usual gap between the glyphs of a word, which is more than none in spaced type."""
    gaps = [
        (sign.left - last.right) / last.height
        for chain in _chains(characters, _COLUMN_GAP)
        for last, sign in pairwise(chain)
        if last.height and (last.text.isalnum() or sign.text.isalnum())
    ]
    return max(median(gaps), 0) if gaps else 0


def _word(chain: PlacedLine) -> Piece:
    """A raised figure is written as one, so that a note's mark is not taken for a last digit."""
    word = level = chain[0]
    for sign in chain[1:]:
        is_small = sign.height < _SMALL_TYPE * level.height
        if is_small and level.middle - sign.middle > _RAISED * level.height:
            sign = sign._replace(text=sign.text.translate(_SUPERSCRIPTS))
        elif sign.text.isalnum():
            level = sign
        word = word.joined(sign)
    return word._replace(text=_NUMERATOR.sub(lambda found: f" {_lowered(found[0])}", word.text))


def _lowered(raised: str) -> str:
    return raised.translate(_FROM_SUPERSCRIPTS)


def _words(characters: list[Piece]) -> list[Piece]:
    words = map(_word, _chains(characters, _tracking(characters) + _WORD_GAP))
    # Leaders and typed rules are no part of any cell. A lone dash is.
    return [word for word in words if word.text.strip("|.-_=+") or word.text in ("-", "+", "--")]


def _lines(words: list[Piece]) -> list[PlacedLine]:
    """From the top down, each as its phrases: words that only a space parts."""
    rows: list[PlacedLine] = []
    for word in sorted(words, key=lambda word: word.middle):
        if rows and word.middle - rows[-1][0].middle <= _SAME_LINE * word.height:
            rows[-1].append(word)
        else:
            rows.append([word])
    lines = []
    for row in rows:
        phrases: PlacedLine = []
        for word in sorted(row, key=lambda word: word.left):
            if phrases and word.left - phrases[-1].right < _space_before(word, phrases[-1]):
                phrases[-1] = phrases[-1].joined(word, " ")
            else:
                phrases.append(word)
        lines.append(phrases)
    return lines


def _space_before(word: Piece, last: Piece) -> float:
    """The widest that doesn't part cells. Words stay together over a typewriter's space too."""
    are_words = word.text[0].isalpha() and last.text[-1].isalpha()
    return (_TYPED_SPACE if are_words else _COLUMN_GAP) * word.height


def _is_row(line: PlacedLine) -> bool:
    def is_figures(text: str) -> bool:
        return sum(map(str.isnumeric, text)) > sum(map(str.isalpha, text))

    entries = [piece.text for piece in line[1:] if any(map(str.isalnum, piece.text))]
    return bool(entries) and 2 * sum(map(is_figures, entries)) >= len(entries)


def _is_near(upper: PlacedLine, lower: PlacedLine, heights: float) -> bool:
    return lower[0].middle - upper[0].middle <= (1 + heights) * lower[0].height


def _bodies(lines: list[PlacedLine]) -> list[range]:
    """Runs of rows. One short line of another kind, such as a row of dashes, doesn't end a run."""
    runs: list[list[int]] = []
    for i, line in enumerate(lines):
        if not _is_row(line):
            continue
        last = runs[-1][-1] if runs else None
        between = [] if last is None else lines[last + 1 : i]
        is_brief = len(between) < 2 and all(map(_may_head, between))
        if last is not None and is_brief and _is_near(lines[i - 1], line, _TABLE_GAP):
            runs[-1].append(i)
        else:
            runs.append([i])
    return [range(run[0], run[-1] + 1) for run in runs if len(run) >= _FEWEST_ROWS]


def _may_head(line: PlacedLine) -> bool:
    return all(len(piece.text) <= _LONGEST_HEADING for piece in line)


def _columns(body: list[PlacedLine]) -> list[Piece]:
    """The stretches that the rows' phrases cover, but for a phrase that lies over two."""
    rows = list(filter(_is_row, body))
    narrow = [
        piece
        for i, line in enumerate(rows)
        for piece in line
        if all(sum(map(piece.overlaps, near)) < 2 for near in rows[max(i - 1, 0) : i + 2])
    ]
    columns: list[Piece] = []
    for piece in sorted(narrow, key=lambda piece: piece.left):
        if columns and piece.overlaps(columns[-1]):
            columns[-1] = columns[-1].joined(piece)._replace(text="")
        else:
            columns.append(piece)
    return columns


def _under(piece: Piece, columns: list[Piece]) -> list[int]:
    gaps = [max(piece.left, one.left) - min(piece.right, one.right) for one in columns]
    return [j for j, gap in enumerate(gaps) if gap < 0] or [gaps.index(min(gaps))]


def _spanned(piece: Piece, line: PlacedLine, columns: list[Piece]) -> list[int]:
    """An upper heading stands in the middle of the widest run of columns that is left to it."""
    own = _under(piece, columns)
    taken = {0, *(j for other in line if other is not piece for j in _under(other, columns))}
    runs = [
        range(first, last + 1)
        for first in range(own[0] + 1)
        for last in range(own[-1], len(columns))
        if taken.isdisjoint(range(first, last + 1))
        and abs(columns[first].left + columns[last].right - piece.left - piece.right)
        <= 2 * piece.height
    ]
    return list(max(runs, key=len, default=own))


def _box(piece: Piece, quarters: int) -> Box:
    _, left, top, right, bottom, _ = piece.turned(-quarters)
    return round(left), round(top), round(right), round(bottom)


def _table(
    lines: list[PlacedLine], body: range, free_from: int, quarters: int
) -> ScannedTable | None:
    """The lines from `free_from` to the `body` may be its title and heading."""
    columns = _columns(lines[body.start : body.stop])
    if len(columns) < 2:
        return None
    top, title = body.start, ""
    while top > max(free_from, body.start - _MOST_HEADING_LINES):
        above = lines[top - 1]
        if not _is_near(above, lines[top], _HEADING_GAP):
            break
        if len(above) < 2 or not _may_head(above):
            title = above[0].text if len(above) == 1 else ""
            break
        top -= 1

    def headings(index: int) -> int:
        return sum(_under(piece, columns)[0] > 0 for piece in lines[index])

    cells, whole = [], lines[top][0]
    for i in range(top, body.stop):
        placed: dict[int, tuple[Piece, int]] = {}
        for piece in lines[i]:
            is_upper = i < body.start - 1 and headings(i) < headings(body.start - 1)
            over = _spanned(piece, lines[i], columns) if is_upper else _under(piece, columns)
            if over[0] in placed:
                piece = placed[over[0]][0].joined(piece, " ")
            placed[over[0]] = piece, len(over) if is_upper else 1
            whole = whole.joined(piece)._replace(text="")
        for j, (piece, span) in placed.items():
            is_known = UNKNOWN not in piece.text
            opinion = Opinion.PRINTED if is_known else Opinion.MISREAD
            text = _POWER_OF_TEN.sub(lambda found: f"e{_lowered(found[1])}", piece.text)
            reading = CellReading(text, float(is_known), opinion)
            cells.append(ScannedCell(i - top, j, _box(piece, quarters), reading, span))
    return ScannedTable(cells, body.start - top, _box(whole, quarters), 90.0 * quarters, title)


def tables_of(
    characters: list[Piece], region: Box | None = None, rotation: float | None = None
) -> list[ScannedTable]:
    """`characters` may come in any order. The rest is as for `read_page`."""
    characters = [sign for sign in characters if sign.text.strip()]
    if region:
        left, top, right, bottom = region
        characters = [
            sign
            for sign in characters
            if left <= (sign.left + sign.right) / 2 <= right and top <= sign.middle <= bottom
        ]
    tables = []
    # Each direction is read by itself: a table may lie sideways under an upright running head.
    for quarters in range(4) if rotation is None else [round(rotation / 90) % 4]:
        own = [sign.turned(quarters) for sign in characters if sign.direction == -quarters % 4]
        lines, free_from = _lines(_words(own)), 0
        for body in _bodies(lines):
            if table := _table(lines, body, free_from, quarters):
                tables.append(table)
            free_from = body.stop
    return tables
