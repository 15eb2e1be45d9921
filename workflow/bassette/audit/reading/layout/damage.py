"""Find the cells of a full-length row that don't stand under their headings, so none is accused."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from bassette.audit.reading.layout.parts import StripRow
from bassette.audit.reading.line_kinds import is_number
from bassette.table.notation.plain import TEXTS_KEPT

_ROWS_SAMPLED = 100
_USUAL_SHARE = 0.7
_ROWS_COMPARED = 5
_FEWEST_STRAYS = 2  # since one may be a misplaced point
_DECIMALS = re.compile(r"[-+−]? ?(?:\d+|\d*([.,·]\d+))")


def misplaced_cells(
    rows: list[StripRow], entries: list[int], right_label: int | None
) -> Iterator[tuple[int, int, str]]:
    """Each one's row and field, and what befell it. `right_label` is a field of labels, if any."""
    usual = {j: _usual_spaces(rows, j) for j in entries}
    slid: set[int] = set()
    for i, row in enumerate(rows):
        if "" not in row.fields:
            continue
        split = set()
        if right_label is not None and not row.fields[right_label]:
            split.add(entries[-1])  # it may have swallowed the label
        for j in entries:
            empty = [k for k in (j - 1, j + 1) if k in usual and not row.fields[k]]
            if empty and _holds_two(row.fields[j], usual[j]):
                split |= {j, *empty}
        for j in sorted(split):
            yield i, j, f"the cells on line {row.line} seem to be split wrongly"
        top = max(i - _ROWS_COMPARED, 0)
        near = [k for k in range(top, top + _ROWS_COMPARED + 1) if k != i and k not in slid]
        start = _slide(row.fields, [rows[k].fields for k in near if k < len(rows)])
        if start is not None:
            slid.add(i)
            reason = f"the cells on line {row.line} seem to have slid by a column"
            yield from ((i, j, reason) for j in entries if j >= start)


@lru_cache(TEXTS_KEPT)
def _shape(text: str) -> str | None:
    """A plain number's decimal mark and places, as in `.000`."""
    number = _DECIMALS.fullmatch(text)
    return number and (number[1] or "")[:1].ljust(len(number[1] or ""), "0")


def _slide(fields: list[str], near: list[list[str]]) -> int | None:
    """The field from which numbers have the places of the column beside them, and not their own."""

    def fits(j: int, offset: int) -> bool:
        column = (other[j + offset] for other in reversed(near) if 0 <= j + offset < len(other))
        return (own := _shape(fields[j])) is not None and own in map(_shape, column)

    strays = [j for j, text in enumerate(fields) if _shape(text) is not None and not fits(j, 0)]
    for offset in (-1, 1) if len(strays) >= _FEWEST_STRAYS else ():
        gap = fields[: strays[0]] if offset < 0 else fields[strays[-1] :]
        if "" in gap and all(fits(j, offset) for j in range(strays[0], strays[-1] + 1)):
            start = strays[0]
            while start and fits(start - 1, offset):
                start -= 1
            return start + min(offset, 0)
    return None


def _usual_spaces(rows: list[StripRow], field: int) -> int | None:
    texts = [text for row in rows[:_ROWS_SAMPLED] if (text := row.fields[field])]
    for spaces, count in Counter(text.count(" ") for text in texts).most_common(1):
        if count >= _USUAL_SHARE * len(texts):
            return spaces
    return None


def _holds_two(text: str, usual_spaces: int | None) -> bool:
    if usual_spaces is None or text.count(" ") != 2 * usual_spaces + 1 or "/" in text:
        return False
    return all(word[-1].isdecimal() and is_number(word) for word in text.split(" "))
