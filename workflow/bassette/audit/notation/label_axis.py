"""Settle the notation of the row labels, and make one argument of degrees and minutes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from bassette.audit.notation.carried import label_values, may_be_abridged
from bassette.audit.notation.joining import RunFinder, joined, joined_text
from bassette.audit.notation.signs import (
    MOST,
    SAMPLE,
    from_heading,
    from_marks,
    leaves_minus_understood,
    usual_count,
    with_marks,
)
from bassette.table.notation.declared import Notation, built_in
from bassette.table.notation.labels import is_ordinal
from bassette.table.notation.parts import as_marked, cut
from bassette.table.transcription import Transcription

_OVERRULE = "; --label-notation overrules that."
_LEAST_LABELS = 4
_TENTHS = re.compile(r"\d+[.,·]\d")
_EVEN_SHARE = Fraction(9, 10)  # of the steps from one label to the next


def settle_labels(
    table: Transcription, stated: Notation | None, own: Sequence[Notation]
) -> Transcription:
    """`own` are the user's notations, whose marks are looked for too."""
    choices = [stated] if stated else [*own, *with_marks()]
    if not stated or stated.radices:
        found = _from_label_parts(table, stated, choices) or _from_columns(table, choices)
        if found:
            return found
    notation = stated or _from_labels(table, own, choices)
    if notation is None:
        return table
    if notation.radices and notation.count is None:
        notation = _with_count(table.rows[:SAMPLE], notation, table.decimal)
    note = [] if stated else [f"The row labels are read as {notation.title}{_OVERRULE}"]
    return replace(table, label_notation=notation, notes=[*table.notes, *note])


def _runs_evenly(labels: Sequence[str], notation: Notation, decimal: str) -> bool:
    """By equal steps that divide the first part, and into its next value."""
    values = [v for v in label_values(labels[: 2 * SAMPLE], notation, decimal) if v is not None]
    if len(values) < _LEAST_LABELS:
        return False
    step, count = Counter(b - a for a, b in pairwise(values)).most_common(1)[0]
    size = notation.sizes[notation.first]
    if not 0 < abs(step) < size or size % step or values[0] // size == values[-1] // size:
        return False
    return count >= _EVEN_SHARE * (len(values) - 1)


def _lack_leading_digits(labels: Sequence[str], decimal: str) -> bool:
    """As 1750, 51, 52 do: restored, they go by one step from the very first."""
    if len(labels) < _LEAST_LABELS or not may_be_abridged(labels):
        return False
    values = [v for v in label_values(labels, built_in()["abridged"], decimal) if v is not None]
    steps = [b - a for a, b in pairwise(values)]
    as_printed = label_values(labels, built_in()["decimal"], decimal)
    if values == as_printed or not steps or not steps[0]:  # 100, 90, 80 lack nothing
        return False
    return steps.count(steps[0]) >= _EVEN_SHARE * (len(labels) - 1)


def _are_tenths(labels: Sequence[str]) -> bool:
    """As 2.8, 2.9 and 3.0 are. Read as minutes they would step evenly too, nine times in ten."""
    return sum(bool(_TENTHS.fullmatch(label)) for label in labels) >= MOST * len(labels)


def _with_count(labels: Sequence[str], notation: Notation, decimal: str) -> Notation:
    """Whether a bare number is a whole degree, or minutes under the degree above."""
    as_minutes = replace(notation, count=2)
    if _runs_evenly(labels, as_minutes, decimal):
        return as_minutes
    return notation


def _from_labels(
    table: Transcription, own: Sequence[Notation], choices: Sequence[Notation]
) -> Notation | None:
    labels = [label for label in table.rows[: 2 * SAMPLE] if label]
    if _lack_leading_digits(labels, table.decimal):
        return built_in()["abridged"]
    if leaves_minus_understood(labels, table.decimal):
        return built_in()["sign-carried"]
    if all(label.isdecimal() or is_ordinal(label) for label in labels):
        return None
    cuts = [pieces for label in labels if not label.isdecimal() and (pieces := cut(label))]
    marks = {mark for pieces in cuts for mark in pieces.marks if mark}
    # Labels that all have the same one mark, as 10′ and 20′ do, are plain numbers.
    marked = from_marks(labels, table.decimal, own) if len(marks) > 1 else None
    if marked and len({marked.part_marked[m] for m in marks if m in marked.part_marked}) > 1:
        return as_marked(marked, labels, None)
    spaced = any(" " in label or ":" in label for label in labels)
    headed = from_heading(table.corner, choices) if spaced else None
    if headed and usual_count(labels) == headed.count:
        return headed
    if marks or (any(len(pieces.digits) > 1 for pieces in cuts) and not _are_tenths(labels)):
        guess = headed or built_in()["degrees"]
        for count in (2, None):
            if _runs_evenly(labels, replace(guess, count=count), table.decimal):
                return replace(guess, count=count)
    return None


def _with_labels(
    table: Transcription, labels: list[str], notation: Notation, corner: str
) -> Transcription:
    note = f"The row labels fill several columns, and are read as {notation.title}{_OVERRULE}"
    return replace(
        table,
        corner=corner,
        rows=labels,
        label_headings=[],
        label_parts=[],
        label_notation=notation,
        notes=table.notes if notation.stated else [*table.notes, note],
    )


def _from_label_parts(
    table: Transcription, stated: Notation | None, choices: Sequence[Notation]
) -> Transcription | None:
    if not table.label_parts:
        return None
    width = len(table.label_parts[0])
    headings = table.label_headings or [""] * width
    run = RunFinder(headings, [*zip(*table.label_parts[:SAMPLE], strict=False)]).by_marks(
        0, choices
    )
    labels = [joined_text(parts) or "" for parts in table.label_parts]
    if run and len(run.columns) == width:
        return _with_labels(table, labels, run.notation, table.corner)
    notation = replace(stated or built_in()["degrees"], count=width)
    if stated or _runs_evenly(labels, notation, table.decimal):
        return _with_labels(table, labels, notation, table.corner)
    return None


def _from_columns(table: Transcription, choices: Sequence[Notation]) -> Transcription | None:
    """The minutes of the labels may have been taken for the first column of entries."""
    if len(table.columns) < 2 or table.label_parts:
        return None
    top = [row[0] or "" for row in table.cells[:SAMPLE]]
    finder = RunFinder([table.corner, table.columns[0]], [table.rows, top])
    run = finder.by_marks(0, choices)
    notation = run.notation if run else replace(built_in()["degrees"], count=2)

    def labels(count: int) -> list[str]:
        return [joined_text([table.rows[i], table.cells[i][0]]) or "" for i in range(count)]

    if not _runs_evenly(labels(len(top)), notation, table.decimal):
        return None
    corner = run.heading if run else f"{table.corner} {table.columns[0]}".strip()
    return _with_labels(joined(table, [], dropped=1), labels(len(table.rows)), notation, corner)
