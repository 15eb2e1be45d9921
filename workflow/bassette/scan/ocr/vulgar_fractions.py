"""Stacked and slanted fractions, taken apart and set again on one line for the recogniser."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from bassette.scan.marks import runs_of
from bassette.scan.ocr.numerals import reading
from bassette.scan.ocr.recognition import (
    INKED,
    RENDERINGS,
    TALL,
    Crop,
    Recognition,
    chance_of,
    merged,
    pieces_of,
    recognise,
    resized,
    spellings,
    trimmed,
    unmarked,
)
from bassette.scan.reading import CellReading

_SHORTEST_BAR = 0.45 * TALL
_BAR_PLAY = 3, 3  # pixels by which a bar may wander, and be broken
_LOWEST_STACK = 1.05 * TALL
_SHORTEST_SLASH = 0.85 * TALL  # from top to bottom
_SLOPES = np.arange(0.4, 1.05, 0.04)  # a slash's run over its rise
_BREAK = 5  # pixels: a shorter break does not end a slash
_SLASH_INKED = 0.3
_SLASH_HALF_WIDTH = 2.0
_FLANK = 2.5  # pixels from the middle of a slash, where there should be paper
_MOST_TOUCHED = 0.75  # of its length
_TERM_HEIGHTS = 0.34 * TALL, 0.9 * TALL
_TERM_OVERLAP = 0.75  # of a slash's height, the most that a term beside it may take up
_CRUMB = 6  # pixels of ink
_SMALLEST_PART = 0.4 * TALL
_GAP = 4  # pixels, the most between the pieces of one fraction
_ROOM = 7  # pixels on either side of the new stroke
_STROKE = 10  # pixels from its middle, within which the recogniser is not heeded
_FAINTEST = 0.25  # the chance below which a shape was no fraction after all
_FULL_STACK = 0.9  # of a stack's height, for what is beside it to be more of it


@dataclass(frozen=True)
class Split:
    before: Crop | None  # the whole number
    line: Crop  # such as 3/16, in full-sized figures
    stroke: float  # where the middle of that line's stroke is
    after: Crop | None  # such as the d of pence


def splits_of(ink: Crop) -> list[Split]:
    """Each way in which something in the cell has a fraction's shape."""
    if len(ink) < _SHORTEST_SLASH:
        return []
    splits = []
    for before, above, below, after in (*_slanted(ink), *_stacked(ink)):
        terms = [trimmed(_without_crumbs(term)) for term in (above, below)]
        if all(_TERM_HEIGHTS[0] <= len(term) <= _TERM_HEIGHTS[1] for term in terms):
            splits.append(Split(_part(before), *_set_in_line(*terms), _part(after)))
    return splits


def read_fractions(splits: Sequence[Split]) -> list[CellReading | None]:
    """None for one that does not read as a proper fraction."""
    lines = [split.line for split in splits]
    readings: list[CellReading | None] = []
    for split, *seen in zip(
        splits, *(recognise(lines, rendering) for rendering in RENDERINGS), strict=True
    ):
        recognitions = [unmarked(merged(recognition)) for recognition in seen]
        aboves = _term(
            [_between(recognition, -np.inf, split.stroke - _STROKE) for recognition in recognitions]
        )
        belows = _term(
            [_between(recognition, split.stroke + _STROKE, np.inf) for recognition in recognitions]
        )
        pairs = sorted(((-p * q, a, b) for a, p in aboves.items() for b, q in belows.items()))
        if pairs and -pairs[0][0] >= _FAINTEST and int(pairs[0][1]) < int(pairs[0][2]):
            best, *others = (f"{above}/{below}" for _, above, below in pairs)
            readings.append(reading(best, -pairs[0][0], others))
        else:
            readings.append(None)
    return readings


def _between(recognition: Recognition, start: float, stop: float) -> Recognition:
    within = (start < recognition.places) & (recognition.places < stop)
    return Recognition(recognition.signs, recognition.chances[within], recognition.places[within])


def _term(recognitions: Sequence[Recognition]) -> dict[str, float]:
    """What a numerator or a denominator may be, with the recognitions' mean chance for it."""
    texts = {
        text
        for recognition in recognitions
        for text in spellings(recognition)
        if re.fullmatch("[1-9][0-9]*", text)
    }
    return {
        text: float(np.mean([chance_of(text, recognition) for recognition in recognitions]))
        for text in texts
    }


def _stacked(ink: Crop) -> Iterator[tuple[Crop, Crop, Crop, Crop]]:
    if len(ink) < _LOWEST_STACK:
        return
    thick = cv2.dilate((ink > INKED).astype(np.uint8), np.ones(_BAR_PLAY, np.uint8)) > 0
    middle = range(len(ink) // 3, 2 * len(ink) // 3 + 1)
    bars = [(stop - start, y, start, stop) for y in middle for start, stop in runs_of(thick[y])]
    for length, y, start, stop in sorted(bars, reverse=True)[:1]:
        if length < _SHORTEST_BAR or len(trimmed(ink[:, start:stop])) < _LOWEST_STACK:
            return
        height = len(trimmed(ink[:, start:stop]))
        for left, right in runs_of(thick[y]):  # a bar may be made of one piece for each figure
            adjoins = max(left - stop, start - right) <= _GAP and right - left >= _SHORTEST_BAR / 2
            if adjoins and len(trimmed(ink[:, left:right])) >= max(
                _FULL_STACK * height, _LOWEST_STACK
            ):
                start, stop = min(start, left), max(stop, right)
        filled = ink[:, start:stop].mean(axis=1)
        y += int(filled[y - 2 : y + 2].argmax()) - 2
        top, bottom = y - 1, y + 2
        before, after = ink[:, :start], ink[:, stop:]
        yield before, ink[:top, start:stop], ink[bottom:, start:stop], after


def _slanted(ink: Crop) -> Iterator[tuple[Crop, Crop, Crop, Crop]]:
    slash = _longest_slash(ink)
    if slash is None:
        return
    slope, head, top, bottom = slash
    ys, xs = np.indices(ink.shape)
    beyond = xs - (head - slope * ys)
    flanks = abs(abs(beyond) - _FLANK * np.hypot(1, slope)) <= 0.5
    touched = ((ink > INKED) & flanks)[top:bottom].any(axis=1)
    if touched.mean() > _MOST_TOUCHED:  # it is a stroke of a figure, such as a 2
        return
    rest = np.asarray(ink * (abs(beyond) > _SLASH_HALF_WIDTH * np.hypot(1, slope)), np.float32)
    labels, boxes, middles = pieces_of(rest > _SLASH_INKED)
    term = _TERM_OVERLAP * (bottom - top)
    parts: list[list[int]] = [[], [], [], []]  # before, above, below and after
    edges = [head - slope * bottom, head - slope * top]  # of the fraction, so far
    for k in sorted(range(1, len(boxes)), key=lambda k: abs(middles[k][0] - np.mean(edges))):
        (x, y), (left, upper, width, height, _) = middles[k], boxes[k]
        if x < head - slope * y:
            raised = upper + height <= top + term and upper <= top + (
                term / 2 if left >= edges[0] else _GAP
            )
            joins = raised and left + width >= edges[0] - _GAP
            parts[1 if joins else 0].append(k)
        else:
            joins = upper >= bottom - term and left <= edges[1] + _GAP
            parts[2 if joins else 3].append(k)
        if joins:
            edges = [min(edges[0], left), max(edges[1], left + width)]
    before, above, below, after = (_only(rest, np.isin(labels, part)) for part in parts)
    yield before, above, below, after


def _longest_slash(ink: Crop) -> tuple[float, int, int, int] | None:
    """Its slope, the x at which it would meet the top of the cell, its top and its bottom."""
    height, width = ink.shape
    widened = cv2.dilate(ink, np.ones((1, 3), np.uint8))
    rows = np.arange(height)[:, None]
    best, found = 0.0, None
    for slope in _SLOPES:
        shear = np.array([[1, slope, 0], [0, 1, 0]])
        size = width + height, height
        sheared = np.pad(cv2.warpAffine(widened, shear, size), ((_BREAK, _BREAK), (0, 0)))
        mended = cv2.morphologyEx(sheared, cv2.MORPH_CLOSE, np.ones((_BREAK, 1), np.uint8))
        inked = mended[_BREAK:-_BREAK] > _SLASH_INKED
        lengths = rows - np.maximum.accumulate(np.where(inked, -1, rows), axis=0)
        if lengths.max() < _SHORTEST_SLASH:
            continue
        upright = cv2.warpAffine(ink, shear, size)
        for x in np.flatnonzero(lengths.max(axis=0) >= _SHORTEST_SLASH):
            bottom = int(lengths[:, x].argmax()) + 1
            top = bottom - int(lengths[:, x].max())
            if (weight := float(upright[top:bottom, x].sum())) > best:
                best, found = weight, (float(slope), int(x), top, bottom)
    return found


def _only(ink: Crop, kept: NDArray[np.bool_]) -> Crop:
    with_edges = cv2.dilate(kept.astype(np.uint8), np.ones((3, 3), np.uint8))
    return np.asarray(ink * with_edges, np.float32)


def _without_crumbs(ink: Crop) -> Crop:
    labels, boxes, _ = pieces_of(ink > INKED)
    return _only(ink, (labels > 0) & (boxes[labels, cv2.CC_STAT_AREA] > _CRUMB))


def _part(ink: Crop) -> Crop | None:
    if not ink.size or len(trimmed(_without_crumbs(ink))) < _SMALLEST_PART:
        return None
    return trimmed(_without_crumbs(ink))


def _set_in_line(above: Crop, below: Crop) -> tuple[Crop, float]:
    stroke = np.zeros((TALL, TALL // 2 + 2 * _ROOM), np.uint8)
    cv2.line(stroke, (_ROOM, TALL), (_ROOM + TALL // 2, 0), 255, 2, cv2.LINE_AA)
    first, second = (resized(term, TALL / len(term)) for term in (above, below))
    line = np.hstack([first, stroke / 255, second]).astype(np.float32)
    return line, first.shape[1] + stroke.shape[1] / 2
