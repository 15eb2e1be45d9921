"""What each cell of a table says, from its pixels alone."""

import re
from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np

from bassette.scan.engine import in_threads
from bassette.scan.grid import Grid
from bassette.scan.looks import INKED, LENSES, TALL, Ink, Look, look_at, pieces_of, resized, trimmed
from bassette.scan.numerals import Entry, read_numbers, reading
from bassette.scan.odd_marks import doubt_the_odd, doubted
from bassette.scan.records import CellReading
from bassette.scan.spelling import LOOK_ALIKES
from bassette.scan.vulgar import Split, read_fractions, splits_of
from bassette.scan.words import lines_of, read_sign, read_words
from bassette.table.sightings import Opinion

_DARKEST, _LIGHTEST = 5, 90  # the percentiles of a cell's pixels that are ink and paper
_LEAST_CONTRAST = 30  # grey levels
_TALLEST, _TALL_PERCENTILE = 1.5, 80  # of the pieces of ink that may be figures
_NUMERIC_COLUMN = 0.35  # the least share of figures among its figures and letters
_UNIT_COLUMN = 0.5  # the least share of its cells that end a number with the letter
_PLAIN, _PLAIN_HEIGHT = 0.95, 1.15 * TALL  # figures so sure and so low have no fraction in them
_POUNDS_AS_ONE = re.compile(r"\d1\. ?\d+s")  # in many types an l is a 1
_DECIMALS = re.compile(r"\.\d{3}")
_MONEY = re.compile(r"£|\d ?s\.? ?\d+ ?d|\d ?d\.")


def read_slots(grid: Grid) -> list[CellReading]:
    """One reading for each of the grid's slots, in their order."""
    inks = _inks(grid)
    in_body = [slot.row >= grid.header_lines for slot in grid.slots]
    readings = {k: sign for k, ink in enumerate(inks) if (sign := read_sign(ink, in_body[k]))}
    lines = {k: lines_of(ink, in_body[k]) for k, ink in enumerate(inks) if k not in readings}
    seen = iter(look_at([line for cell in lines.values() for line in cell], LENSES[0]))
    looks = {k: [next(seen) for _ in cell] for k, cell in lines.items()}

    suspects = [k for k in lines if _may_have_fraction(inks[k], looks[k])]
    splits = zip(suspects, in_threads(lambda k: list(splits_of(inks[k])), suspects), strict=True)
    fractions = _read_fractions([(k, split) for k, found in splits for split in found])
    columns = defaultdict(list)
    for k in lines:
        if in_body[k]:
            columns[grid.slots[k].column].append("1" if k in fractions else looks[k][0].text)
    entries = {}
    for k in lines:
        text = looks[k][0].text
        column = columns[grid.slots[k].column] if in_body[k] else [text]
        if len(lines[k]) == 1 and _is_number(text, column):
            is_sample = in_body[k] and k not in fractions
            entries[k] = Entry(inks[k], looks[k][0], _units(column), is_sample)
    readings |= _read_entries(entries, fractions)
    rest = [k for k in lines if k not in readings]
    words = read_words([lines[k] for k in rest], [looks[k] for k in rest])
    readings |= dict(zip(rest, words, strict=True))

    body: dict[int, dict[int, CellReading]] = defaultdict(dict)
    for k, one in sorted(readings.items()):
        if in_body[k]:
            body[grid.slots[k].column][k] = one
    readings |= doubt_the_odd(list(body.values()))
    return [readings[k] for k in range(len(inks))]


def _inks(grid: Grid) -> list[Ink]:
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


def _may_have_fraction(ink: Ink, looks: Sequence[Look]) -> bool:
    """`looks` has one for each line: a stack may have been taken for two."""
    text = "".join(look.text for look in looks)
    if len(looks) > 2 or re.search(r"[a-z]{4}", text):
        return False
    is_plain = not re.search(r"[^0-9., ]", text) and looks[0].certainty >= _PLAIN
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
    entries: dict[int, Entry], fractions: dict[int, tuple[Split, CellReading]]
) -> dict[int, CellReading]:
    """The numbers, with a fraction or without."""
    parts = {
        (k, side): trimmed(ink)
        for k, (split, _) in fractions.items()
        for side, ink in (("before", split.before), ("after", split.after))
        if ink is not None
    }
    first_looks = look_at(list(parts.values()), LENSES[0])
    beside = [
        Entry(ink, look, entries[k].units if k in entries else "", is_sample=False)
        for ((k, _), ink), look in zip(parts.items(), first_looks, strict=True)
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
