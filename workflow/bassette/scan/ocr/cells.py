"""What each cell of a table says, from its pixels alone: a number, words, a dash or a ditto mark."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from bassette.scan.engine import in_threads
from bassette.scan.layout.slots import SlotGrid
from bassette.scan.marks import runs_of
from bassette.scan.ocr.numerals import (
    DOUBTED,
    Numeral,
    doubt_the_odd,
    doubted,
    read_numbers,
    reading,
)
from bassette.scan.ocr.recognition import (
    INKED,
    LOOK_ALIKES,
    RENDERINGS,
    TALL,
    Crop,
    Recognition,
    pieces_of,
    recognise,
    resized,
    trimmed,
)
from bassette.scan.ocr.vulgar_fractions import Split, read_fractions, splits_of
from bassette.scan.reading import CellReading
from bassette.table.sightings import Opinion

_FLAT = 0.3 * TALL  # the most height of a dash, or of a row of dots
_DASH_SHAPE = 2  # its least width over its height
_TALLEST_DITTO = 0.5 * TALL
_BY_SHAPE = 0.9  # the confidence in a sign that is told by its shape alone
_LOWEST_LINE = 0.3 * TALL
_TWO_LINES = 1.9 * TALL  # a cell of the body that is lower than this has one line
_BETWEEN_LINES = 0.12  # of the fullest row's ink, the most in a row where two lines touch
_SETTLED = 0.97

_DARKEST, _LIGHTEST = 5, 90  # the percentiles of a cell's pixels that are ink and paper
_LEAST_CONTRAST = 30  # grey levels
_TALLEST, _TALL_PERCENTILE = 1.5, 80  # of the pieces of ink that may be figures
_NUMERIC_COLUMN = 0.35  # the least share of figures among its figures and letters
_UNIT_COLUMN = 0.5  # the least share of its cells that end a number with the letter
_PLAIN, _PLAIN_HEIGHT = 0.95, 1.15 * TALL  # figures so sure and so low have no fraction in them
_POUNDS_AS_ONE = re.compile(r"\d1\. ?\d+s")  # in many types an l is a 1
_DECIMALS = re.compile(r"\.\d{3}")
_MONEY = re.compile(r"£|\d ?s\.? ?\d+ ?d|\d ?d\.")


def read_sign(ink: Crop, in_body: bool) -> CellReading | None:
    """A dash, dots or a ditto mark, which the recogniser can't tell with no text beside them."""
    ink = trimmed(ink)
    if not ink.size:
        return reading("", 0.0)
    widths = [stop - start for start, stop in runs_of((ink > INKED).any(axis=0))]
    if not in_body or len(ink) > _TALLEST_DITTO:
        return None
    if len(ink) > _FLAT:
        is_ditto = len(widths) == 2 and max(widths) < len(ink) and ink.shape[1] < TALL
        return reading('"', _BY_SHAPE) if is_ditto else None
    if max(widths) >= _DASH_SHAPE * len(ink):
        return reading("—", _BY_SHAPE)
    return reading("." * len(widths), _BY_SHAPE if len(widths) > 2 else DOUBTED)


def lines_of(ink: Crop, in_body: bool) -> list[Crop]:
    """From the top. A heading's small type is enlarged."""
    if in_body and len(ink) < _TWO_LINES:
        return [ink]
    filled = (ink > INKED).sum(axis=1)
    bands = runs_of(filled > 0)
    cores = [
        (start + top, start + bottom)
        for start, stop in bands
        for band in [filled[start:stop]]
        for top, bottom in (
            runs_of(band > _BETWEEN_LINES * band.max())
            if len(band) > _TWO_LINES
            else [(0, len(band))]
        )
        if bottom - top >= _LOWEST_LINE
    ]
    if len(cores) < 2:
        return [ink]
    cuts = [stop + int(np.argmin(filled[stop:start])) for (_, stop), (start, _) in pairwise(cores)]
    lines = [trimmed(line) for line in np.split(ink, cuts)]
    return [resized(line, max(1, TALL / max(map(len, lines)))) for line in lines]


def read_words(
    cells: Sequence[list[Crop]], first_recognitions: Sequence[list[Recognition]]
) -> list[CellReading]:
    """Each cell is its lines, which are joined with spaces."""
    lines = [line for cell in cells for line in cell]
    recognitions = [[recognition] for cell in first_recognitions for recognition in cell]
    again = [k for k, (recognition,) in enumerate(recognitions) if recognition.certainty < _SETTLED]
    for rendering in RENDERINGS[1:]:
        for k, recognition in zip(
            again, recognise([lines[k] for k in again], rendering), strict=True
        ):
            recognitions[k].append(recognition)
    voted = map(_voted, recognitions)
    return [_joined_lines([next(voted) for _ in cell]) for cell in cells]


def _voted(recognitions: Sequence[Recognition]) -> CellReading:
    votes: dict[str, float] = {}
    for recognition in recognitions:
        votes[recognition.text] = votes.get(recognition.text, 0) + recognition.certainty / len(
            recognitions
        )
    best, *others = sorted(votes, key=lambda text: -votes[text])
    return reading(best, votes[best], others)


def _joined_lines(lines: Sequence[CellReading]) -> CellReading:
    texts = [line.text for line in lines]
    others = [
        " ".join([*texts[:k], other, *texts[k + 1 :]])
        for k, line in enumerate(lines)
        for other in line.alternatives
    ]
    return reading(" ".join(texts).strip(), min(line.confidence for line in lines), others)


def read_slots(grid: SlotGrid) -> list[CellReading]:
    """One reading for each of the grid's slots, in their order."""
    inks = _inks(grid)
    in_body = [slot.row >= grid.header_lines for slot in grid.slots]
    readings = {k: sign for k, ink in enumerate(inks) if (sign := read_sign(ink, in_body[k]))}
    lines = {k: lines_of(ink, in_body[k]) for k, ink in enumerate(inks) if k not in readings}
    seen = iter(recognise([line for cell in lines.values() for line in cell], RENDERINGS[0]))
    recognitions = {k: [next(seen) for _ in cell] for k, cell in lines.items()}

    suspects = [k for k in lines if _may_have_fraction(inks[k], recognitions[k])]
    splits = zip(suspects, in_threads(lambda k: list(splits_of(inks[k])), suspects), strict=True)
    fractions = _read_fractions([(k, split) for k, found in splits for split in found])
    columns = defaultdict(list)
    for k in lines:
        if in_body[k]:
            columns[grid.slots[k].column].append("1" if k in fractions else recognitions[k][0].text)
    entries = {}
    for k in lines:
        text = recognitions[k][0].text
        column = columns[grid.slots[k].column] if in_body[k] else [text]
        if len(lines[k]) == 1 and _is_number(text, column):
            is_sample = in_body[k] and k not in fractions
            entries[k] = Numeral(inks[k], recognitions[k][0], _units(column), is_sample)
    readings |= _read_entries(entries, fractions)
    rest = [k for k in lines if k not in readings]
    words = read_words([lines[k] for k in rest], [recognitions[k] for k in rest])
    readings |= dict(zip(rest, words, strict=True))

    body: dict[int, dict[int, CellReading]] = defaultdict(dict)
    for k, one in sorted(readings.items()):
        if in_body[k]:
            body[grid.slots[k].column][k] = one
    readings |= doubt_the_odd(list(body.values()))
    return [readings[k] for k in range(len(inks))]


def _inks(grid: SlotGrid) -> list[Crop]:
    if not grid.slots:
        return []
    levels = [np.percentile(slot.picture, [_DARKEST, _LIGHTEST]) for slot in grid.slots]
    dark, paper = np.median(levels, axis=0)
    if paper - dark < _LEAST_CONTRAST:
        dark, paper = 0, 255
    shades = ((paper - np.arange(256)) / (paper - dark)).clip(0, 1).astype(np.float32)
    inks = [shades[slot.picture] for slot in grid.slots]
    # Among old-style figures, the commonest height is less than a tall one's.
    heights = [
        height
        for slot, ink in zip(grid.slots, inks, strict=True)
        if slot.row >= grid.header_lines
        for height in pieces_of(ink > INKED)[1][1:, cv2.CC_STAT_HEIGHT]
        if grid.type_height / 2 < height < _TALLEST * grid.type_height
    ]
    tall = max(grid.type_height, np.percentile(heights or [0], _TALL_PERCENTILE))
    return [resized(ink, TALL / float(tall)) for ink in inks]


def _may_have_fraction(ink: Crop, recognitions: Sequence[Recognition]) -> bool:
    """`recognitions` has one for each line: a stack may have been taken for two."""
    text = "".join(recognition.text for recognition in recognitions)
    if len(recognitions) > 2 or re.search(r"[a-z]{4}", text):
        return False
    is_plain = not re.search(r"[^0-9., ]", text) and recognitions[0].certainty >= _PLAIN
    if is_plain and _DECIMALS.search(text):
        return False  # tall only for its old-style figures
    return len(ink) > _PLAIN_HEIGHT or not is_plain


def _is_number(text: str, column: Sequence[str]) -> bool:
    """`column` has the first reading of each cell in its column."""
    signs = [sign for cell in column for sign in cell if sign.isalnum()]
    if sum(sign.isdecimal() for sign in signs) < _NUMERIC_COLUMN * len(signs):
        return False
    words = re.findall(r"[A-Za-z]{2,}", text)
    return all(letter in LOOK_ALIKES for word in words for letter in word)


def _units(column: Sequence[str]) -> str:
    """The letters that look like figures, but are units in this column."""
    if any(_MONEY.search(text) for text in column):
        return "ls"
    return "".join(
        letter
        for letter in "lsg"
        if sum(bool(re.search(rf"\d ?{letter}(\.|\s|$)", text)) for text in column)
        >= _UNIT_COLUMN * len(column)
    )


def _read_fractions(splits: Sequence[tuple[int, Split]]) -> dict[int, tuple[Split, CellReading]]:
    """For each slot, the split that reads best as a proper fraction, if any does."""
    best: dict[int, tuple[Split, CellReading]] = {}
    for (k, split), one in zip(splits, read_fractions([s for _, s in splits]), strict=True):
        if one and (k not in best or one.confidence > best[k][1].confidence):
            best[k] = split, one
    return best


def _read_entries(
    entries: dict[int, Numeral], fractions: dict[int, tuple[Split, CellReading]]
) -> dict[int, CellReading]:
    """The numbers, with a fraction or without."""
    parts = {
        (k, side): trimmed(ink)
        for k, (split, _) in fractions.items()
        for side, ink in (("before", split.before), ("after", split.after))
        if ink is not None
    }
    first_recognitions = recognise(list(parts.values()), RENDERINGS[0])
    beside = [
        Numeral(ink, recognition, entries[k].units if k in entries else "", is_sample=False)
        for ((k, _), ink), recognition in zip(parts.items(), first_recognitions, strict=True)
    ]
    found = read_numbers([*entries.values(), *beside])
    read_beside = {key: one for key, (one, _) in zip(parts, found[len(entries) :], strict=True)}
    readings, plain = {}, set()
    for k, (one, in_type) in zip(entries, found, strict=False):
        if in_type and one.opinion == Opinion.PRINTED:
            plain.add(k)
        readings[k] = doubted(one) if _POUNDS_AS_ONE.search(one.text) else one
    nothing = reading("", 1.0)
    for k, (_, fraction) in fractions.items():
        before, after = (read_beside.get((k, side), nothing) for side in ("before", "after"))
        if k not in plain:
            readings[k] = _joined(before, fraction, after)
    return readings


def _joined(before: CellReading, fraction: CellReading, after: CellReading) -> CellReading:
    pairs = [
        (before.text, fraction.text),
        *((before.text, other) for other in fraction.alternatives),
        *((other, fraction.text) for other in before.alternatives),
    ]
    text, *others = (f"{whole} {part}{after.text}".strip() for whole, part in pairs)
    return reading(text, min(one.confidence for one in (before, fraction, after)), others)
