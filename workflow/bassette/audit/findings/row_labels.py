"""A label that breaks an even run of labels is itself a slip, and its cells are not to blame."""

from collections.abc import Callable
from fractions import Fraction

from bassette.audit.cells import Audit, Cell, Finding
from bassette.errors import quoted

_EVEN_ROWS = 2  # on each side, that make a run


def _implied(arguments: list[Fraction | None], i: int) -> Fraction | None:
    """What the rows on both sides say that this one is, if it lies outside them."""
    before, own, after = arguments[i - 1 : i + 2]
    if before is None or own is None or after is None or before < own < after:
        return None
    if before >= own >= after or before == after:
        return None
    step = (after - before) / 2
    offsets = (offset for offset in range(-_EVEN_ROWS, _EVEN_ROWS + 1) if offset)
    if all(arguments[i + offset] == before + (offset + 1) * step for offset in offsets):
        return before + step
    return None


def _turning_points(arguments: list[Fraction | None]) -> list[int]:
    """Where the labels change direction. Whole numbers are compared as such, which is far quicker."""
    keys = [x.numerator if x is not None and x.denominator == 1 else x for x in arguments]
    return [
        i
        for i in range(_EVEN_ROWS, len(keys) - _EVEN_ROWS)
        if (before := keys[i - 1]) is not None
        and (own := keys[i]) is not None
        and (after := keys[i + 1]) is not None
        and not (before < own < after or before > own > after)
    ]


def mend_row_labels(audit: Audit, fits_its_label: Callable[[list[Cell]], bool]) -> None:
    """`fits_its_label` says whether a row's cells show its odd label to be right."""
    rows = [row for row in audit.grid if row]
    arguments, labels = [row[0].row_argument for row in rows], audit.transcription.rows
    unsure = {i for i, _ in audit.transcription.unsure}
    for i in _turning_points(arguments):
        implied = _implied(arguments, i)
        if implied is None or implied in arguments or rows[i][0].row_index in unsure:
            continue
        if fits_its_label(rows[i]):
            continue
        for cell in rows[i]:
            cell.row_argument = implied
        before, own, after = (quoted(labels[row[0].row_index]) for row in rows[i - 1 : i + 2])
        text = (
            f"Row {own} stands between {before} and {after}, so it is wrongly numbered, "
            f"and is audited as {float(implied):.10g}."
        )
        audit.findings.append(Finding("shifted_rows", text, fault=True, cells=rows[i]))
