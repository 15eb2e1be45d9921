"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

# In front of a file, this makes Excel read it as UTF-8.
BYTE_ORDER_MARK = "\ufeff"

_STARTS_A_FORMULA = re.compile(r"\s*[-+=@]")
# A dash, or a signed number in any notation: it has no operator, bracket or reference to a cell.
_SIGNED_NUMBER = re.compile(
    r"""-+ | [-+]\ ?[£$]?[.,·]?[\d¼-¾⅐-⅞]
    (?> [\d\ .,;'] | [^\x00-\x7f]    # figures, separators, and marks such as ° or ½
      | [/:]\d | (?<=\d)[eE][-+]\d
      | (?<=\d)[A-Za-z] | [A-Za-z](?!\d)    # a unit, as in 1h30 or 4 s., but not B2
    )* ["%]?""",
    re.VERBOSE,
)


def _inert(field: Any) -> Any:
    is_risky = isinstance(field, str) and _STARTS_A_FORMULA.match(field)
    return "'" + field if is_risky and not _SIGNED_NUMBER.fullmatch(field) else field


def csv_text(heads: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    sink = io.StringIO()
    csv.writer(sink, lineterminator="\n").writerows([*map(_inert, row)] for row in (heads, *rows))
    return sink.getvalue()
