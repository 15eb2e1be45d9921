"""What each cell of a table says, from its pixels alone: a number, words, a dash or a ditto mark."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from bassette.scan.glyphs import DASHES, Level, Type
from bassette.scan.layout.grid import Grid, Slot
from bassette.scan.layout.words import SAME_LINE, Word, is_ruled_between, is_sure, word_of
from bassette.scan.pixels.crops import Crops
from bassette.scan.pixels.debris import faint_glyphs
from bassette.scan.pixels.fellows import with_fellows_heeded
from bassette.scan.pixels.lettering import as_one, is_letter, read_turned, read_words
from bassette.scan.pixels.numbers import (
    SURE,
    Spelling,
    doubted,
    in_order,
    read_column,
    reading,
    spellings_of,
)
from bassette.scan.pixels.recogniser import LOOK_ALIKES, Ink, Recognition, recognise
from bassette.scan.pixels.spotter import PRESENT, Spotted, Spotting, spotted
from bassette.scan.pixels.upright import UprightPage
from bassette.scan.reading import CellReading
from bassette.scan.signs import LETTER, PRIMES, SIGNS

_BESIDE = 0.8  # sizes of the type from a cell, within which a glimpsed glyph may be part of it
_SURELY_A_LETTER = 0.95  # among numbers: any less, and it may be a figure
_RINGS = "oOc"


def _is_number(word: Word, recognition: Recognition, is_among_numbers: bool) -> bool:
    letters = set(filter(is_letter, recognition.text))
    if not is_among_numbers:
        return word.figures > 0 and not letters
    if recognition.text and letters <= set(_RINGS):
        return True
    lettered = [glyph.chances[SIGNS.index(LETTER)] for glyph in spotted(word.solid)]
    is_likely = letters <= set(LOOK_ALIKES) or np.mean(lettered) < PRESENT
    return bool(is_likely and max(lettered) < _SURELY_A_LETTER)


def _fellows_of(slot: Slot, grid: Grid) -> tuple[bool, int]:
    """An entry is read with its column, and a heading with its tier."""
    in_body = slot.row >= grid.header_lines
    return in_body, slot.column if in_body else slot.row


class CellReader:
    def __init__(self, page: UprightPage, spotting: Spotting, printed: Type) -> None:
        self.crops = Crops(page.ink, spotting)
        self._down = printed.down
        self._faint = faint_glyphs(spotting, printed)
        self._near = KDTree(np.array([(g.x, g.line) for g in self._faint]).reshape(-1, 2))

    def title(self, lines: Sequence[Word]) -> str:
        return " ".join(one.text for one in recognise([self.crops.line(line) for line in lines]))

    def read(self, grid: Grid) -> list[CellReading]:
        """One reading for each of the grid's slots, in their order."""
        upright = [slot for slot in grid.slots if not slot.is_turned]
        lines = [line for slot in upright for line in slot.lines if line.solid]
        seen = dict(zip(lines, recognise([self._picture(line) for line in lines]), strict=True))
        heeded = with_fellows_heeded(self.crops.ink, [line for line in lines if line.is_number])
        groups: dict[tuple[bool, int], list[Slot]] = defaultdict(list)
        for slot in upright:
            groups[_fellows_of(slot, grid)].append(slot)
        readings: dict[Slot, CellReading] = {}
        for (in_body, _), slots in groups.items():
            readings |= self._read_together(slots, in_body, seen, heeded)
        for slot in grid.slots:
            if slot.is_turned:
                ways = [self.crops.turned(slot.lines[0], clockwise) for clockwise in (True, False)]
                readings[slot] = read_turned([recognise(way) for way in ways])
        dittos = [slot for slot in upright if readings[slot].text == '"']
        if len(dittos) == 1:
            readings[dittos[0]] = doubted(readings[dittos[0]], "11")  # in old-style figures
        return [readings[slot] for slot in grid.slots]

    def _read_together(
        self,
        slots: Sequence[Slot],
        in_body: bool,
        seen: dict[Word, Recognition],
        heeded: dict[Spotted, Spotted],
    ) -> dict[Slot, CellReading]:
        written = [slot.lines[0] for slot in slots if slot.lines[0].solid]
        is_numeric = 2 * sum(word.is_number for word in written) > len(written)

        def spellings_in(word: Word, is_among_numbers: bool) -> list[Spelling]:
            if not _is_number(word, seen[word], is_among_numbers):
                return []
            return spellings_of([heeded.get(g, g) for g in self._glyphs_of(word)], seen[word])

        def read_alone(line: Word) -> CellReading:
            spellings = spellings_in(line, not line.letters and is_sure(line))
            return read_column([spellings])[0] if spellings else read_words(line, seen[line])

        numbers: dict[Slot, list[Spelling]] = {}
        readings = {}
        for slot in slots:
            word = slot.lines[0]
            if not any(line.solid for line in slot.lines):
                sure = min(glyph.certainty for glyph in word.glyphs)
                readings[slot] = reading("—" if word.text[0] in DASHES else '"', sure)
                continue
            if len(slot.lines) == 1 and (spellings := spellings_in(word, is_numeric)):
                numbers[slot] = spellings
            else:
                readings[slot] = as_one([read_alone(line) for line in slot.lines if line.solid])
        # A letter or two among numbers may be worn figures, unless the column has units.
        brief = [
            slot for slot in readings if slot.lines[0].figures or 0 < slot.lines[0].letters < 3
        ]
        if in_body and is_numeric and 2 * len(brief) < len(numbers):
            readings |= {slot: doubted(readings[slot]) for slot in brief}
        for slot, one in zip(numbers, read_column([*numbers.values()]), strict=True):
            figures = [heeded.get(g, g) for g in spotted(slot.lines[0].solid) if g.is_figure]
            is_unsure = any(glyph.is_odd or glyph.levels.max() < SURE for glyph in figures)
            is_half_a_fraction = "/" not in one.text and Level.LOWERED in [g.level for g in figures]
            readings[slot] = doubted(one) if is_unsure or is_half_a_fraction else one
        return readings

    def _picture(self, word: Word) -> Ink:
        if word.is_number and any(glyph.level and glyph.is_figure for glyph in word.glyphs):
            figures = [glyph for glyph in in_order(spotted(word.glyphs)) if glyph.is_figure]
            return self.crops.levelled(figures, word.size)
        # The recogniser would take a prime for a 1, and a degree for a 0.
        shown = [
            glyph
            for glyph in self._glyphs_of(word)
            if glyph.presence >= (PRESENT if glyph.is_mark else PRESENT / 2)
            and not (glyph.sign in PRIMES and word.is_number)
        ]
        return self.crops.line(word_of(shown))

    def _glyphs_of(self, word: Word) -> list[Spotted]:
        """With those that were only glimpsed."""
        near = self._near.query_ball_point((word.x, word.line), word.width + word.size)
        faint = [
            glyph
            for glyph in (self._faint[k] for k in sorted(near))
            if abs(glyph.line - word.line) < SAME_LINE * word.size
            and word.left - _BESIDE * word.size < glyph.x < word.right + _BESIDE * word.size
            and not is_ruled_between(glyph, word.glyphs[0], self._down)
            and not is_ruled_between(word.glyphs[-1], glyph, self._down)
        ]
        return in_order([*spotted(word.glyphs), *faint])
