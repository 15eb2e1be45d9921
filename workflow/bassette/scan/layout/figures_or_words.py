"""Tell figures from words, by one quick pass of the recogniser. No cell is read so."""

from collections.abc import Sequence

import numpy as np

from bassette.scan.engine import Gray, read_lines
from bassette.scan.marks import Ink, InkMark, hull

VOTERS = 3
_SURE = 0.8
_MANY = 3
_MARGIN = 0.25  # of the picture's height
_ENOUGH = 6  # heights of the type: a longer stretch takes longer, and tells no more
_LIKE_FIGURES = "IlLJOoS"  # as old-style figures are often read


def read_quickly(picture: Gray) -> tuple[str, float]:
    """The text of one line, and the chance of its least certain character."""
    margin = max(2, round(_MARGIN * len(picture)))
    return read_lines([np.pad(picture, margin, constant_values=255)])[0]


def _signs(ink: Ink, marks: Sequence[InkMark]) -> tuple[int, int, int, float]:
    """How many figures, doubtful signs and letters `marks` begin with, and how surely."""
    end = hull(marks).left + _ENOUGH * ink.size
    text, chance = read_quickly(ink.picture([mark for mark in marks if mark.left < end]))
    doubtful = sum(sign in _LIKE_FIGURES for sign in text)
    letters = sum(sign.isascii() and sign.isalpha() for sign in text) - doubtful
    return sum(sign.isnumeric() for sign in text), doubtful, letters, chance


def are_figures(ink: Ink, marks: Sequence[InkMark]) -> bool:
    """Whether `marks`, which stand in one line, begin with figures rather than words."""
    figures, doubtful, letters, _ = _signs(ink, marks)
    return figures > letters or (doubtful > 0 and letters == 0)


def are_surely_figures(ink: Ink, marks: Sequence[InkMark]) -> bool:
    figures, _, letters, chance = _signs(ink, marks)
    return figures > 0 and not letters and chance >= _SURE


def are_many_figures(ink: Ink, marks: Sequence[InkMark]) -> bool:
    figures, _, letters, _ = _signs(ink, marks)
    return figures >= _MANY and not letters


def are_rather_letters(ink: Ink, marks: Sequence[InkMark]) -> bool:
    figures, _, letters, _ = _signs(ink, marks)
    return letters > max(1, figures)


def are_surely_letters(ink: Ink, marks: Sequence[InkMark]) -> bool:
    figures, _, letters, chance = _signs(ink, marks)
    return not figures and (letters > 2 or (letters > 0 and chance >= _SURE))


def mostly_figures(ink: Ink, entries: Sequence[Sequence[InkMark]]) -> bool:
    """By a vote of the first few `entries` that have ink."""
    tried = [entry for entry in entries if entry][:VOTERS]
    votes: list[bool] = []
    for entry in tried:
        votes.append(are_figures(ink, entry))
        if votes.count(votes[-1]) > len(tried) / 2:
            return votes[-1]
    return False
