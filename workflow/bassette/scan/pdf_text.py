"""A PDF's own text, given to the finder of tables as glyphs, and written out again as cells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from bassette.scan.glyphs import UNKNOWN, Area, Glyph, Level, Rules, Type, hull
from bassette.scan.layout.bodies import FEWEST_ROWS
from bassette.scan.layout.finder import find_grids
from bassette.scan.layout.grid import Grid
from bassette.scan.layout.left_out import note_on
from bassette.scan.layout.words import SAME_LINE, Word, chains
from bassette.scan.reading import CellReading, ScannedCell, ScannedTable
from bassette.table.places import Box
from bassette.table.sightings import Opinion

_FIGURE_HEIGHT = 0.62  # of a glyph's box, which is that of its type's body
# Lengths are in sizes of the type.
_SPACE = 0.22
_RISE = 0.75  # of a raised glyph, at most
_OFF_THE_LINE = 0.16
_SMALL_TYPE = 0.85  # of the size of the type beside it
_SAME_PLACE = 0.4  # of a glyph's width
_SUPERSCRIPTS = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_FROM_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_TYPED_RULE = re.compile(r"[-=_+|]{3,}|\|")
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

    def turned(self, quarters: int) -> "Piece":
        """Clockwise, about the origin."""
        piece = self
        for _ in range(quarters % 4):
            piece = Piece(piece.text, -piece.bottom, piece.left, -piece.top, piece.right)
        return piece


def _glyph(piece: Piece) -> Glyph:
    _, left, top, right, bottom, _ = piece
    return Glyph(left, top, right, bottom, piece.text, piece.middle, _FIGURE_HEIGHT * piece.height)


def _is_overprinted(glyph: Glyph, last: Glyph) -> bool:
    if glyph.left - last.left >= _SAME_PLACE * last.width:
        return False
    if glyph.sign == last.sign:
        return glyph.sign != "f" or glyph.left != last.left  # a ligature's letters share one box
    is_level = abs(glyph.line - last.line) < _OFF_THE_LINE * last.size
    return is_level and glyph.sign.isdecimal() and last.sign.isdecimal()


def _as_shown(run: list[Glyph]) -> list[Glyph]:
    """Glyphs that follow each other, each once, and the small ones at their level in the line."""
    shown, full = run[:1], run[0]
    for glyph in run[1:]:
        if _is_overprinted(glyph, shown[-1]):
            if glyph.sign != shown[-1].sign:  # the same glyph again only makes it bold
                shown[-1] = replace(shown[-1], sign=UNKNOWN)
            continue
        if (
            glyph.size < _SMALL_TYPE * full.size
            and full.line - glyph.line > _OFF_THE_LINE * full.size
        ):
            glyph = replace(glyph, line=full.line, size=full.size, level=Level.RAISED)
            glyph = replace(glyph, sign=glyph.sign.replace("◦", "°").replace("∘", "°"))
        elif glyph.sign.isalnum():
            full = glyph
        shown.append(glyph)
    return shown


def _untyped(run: list[Glyph]) -> list[Glyph]:
    """Without the rules that a typewriter draws."""
    typed = {
        k
        for rule in _TYPED_RULE.finditer("".join(g.sign for g in run))
        for k in range(*rule.span())
    }
    return [glyph for k, glyph in enumerate(run) if k not in typed]


def _type_of(pieces: list[Piece], strokes: list[Piece]) -> Type:
    """In spaced type each glyph is widened, so that its words hold together."""
    runs = [_untyped(_as_shown(run)) for run in chains(map(_glyph, pieces), SAME_LINE, rise=_RISE)]
    gaps = [
        (after.left - before.right) / before.size
        for run in runs
        for before, after in pairwise(run)
        if before.sign.isalnum() or after.sign.isalnum()
    ]
    tracking = max(0, median(gaps or [0]))
    glyphs = [replace(g, right=g.right + tracking * g.size) for run in runs for g in run]
    lines = [Area(*stroke[1:5]) for stroke in strokes]
    rules = Rules(step=median(glyph.size for glyph in glyphs) / 2 if glyphs else 1)
    return Type(
        glyphs,
        rules.with_pieces((s.x, s.top, s.bottom) for s in lines if s.height > s.width),
        rules.with_pieces((s.y, s.left, s.right) for s in lines if s.height <= s.width),
    )


def _lowered(raised: str) -> str:
    return raised.translate(_FROM_SUPERSCRIPTS)


def _text(line: Word) -> str:
    """A raised figure is written as one, so that a note's mark is not taken for a last digit."""
    text = line.glyphs[0].sign
    for before, glyph in pairwise(line.glyphs):
        text += " " * (glyph.left - before.right > _SPACE * glyph.size)
        text += glyph.sign.translate(_SUPERSCRIPTS) if glyph.level else glyph.sign
    text = _NUMERATOR.sub(lambda found: f" {_lowered(found[0])}", text)
    return _POWER_OF_TEN.sub(lambda found: f"e{_lowered(found[1])}", text)


def _box(area: Area, quarters: int) -> Box:
    _, left, top, right, bottom, _ = Piece("", *area.edges).turned(-quarters)
    return round(left), round(top), round(right), round(bottom)


def _table(grid: Grid, quarters: int) -> ScannedTable:
    cells = []
    for slot in grid.slots:
        text = " ".join(map(_text, slot.lines))
        is_known = UNKNOWN not in text
        reading = CellReading(
            text, float(is_known), Opinion.PRINTED if is_known else Opinion.MISREAD
        )
        cells.append(
            ScannedCell(slot.row, slot.column, _box(slot.area, quarters), reading, slot.span)
        )
    box, title = (
        _box(hull(slot.area for slot in grid.slots), quarters),
        " ".join(map(_text, grid.title)),
    )
    notes = note_on(grid.left_out, partial(_box, quarters=quarters))
    return ScannedTable(cells, grid.header_lines, box, 90.0 * quarters, title, notes)


def tables_of(
    characters: list[Piece],
    strokes: Sequence[Piece] = (),
    region: Box | None = None,
    rotation: float | None = None,
) -> list[ScannedTable]:
    """`characters` may come in any order, and `strokes` are the rules. The rest is as for `read_page`."""
    characters = [
        sign
        for sign in characters
        if sign.text.strip() and sign.height > 0 and sign.right > sign.left
    ]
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
        if sum(sign.text.isnumeric() for sign in own) < FEWEST_ROWS:
            continue
        printed = _type_of(own, [stroke.turned(quarters) for stroke in strokes])
        tables += [_table(grid, quarters) for grid in find_grids(printed)]
    return tables
