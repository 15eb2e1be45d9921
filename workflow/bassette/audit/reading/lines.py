"""What every format is reduced to, and the limits on it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from bassette.errors import InputError
from bassette.table.notation.column import HYPHEN_POINT
from bassette.table.notation.numbers import is_in_bare_parts, read_number
from bassette.table.notation.plain import is_blank, is_infinity
from bassette.table.places import Place, TextPlace
from bassette.table.sightings import Scan

MAX_FILE_BYTES = 20 << 20
MAX_CELLS = 250_000
# Labels, titles and padding count here, so it is looser.
MAX_FIELDS = 4 * MAX_CELLS

LONGEST_TITLE = 160
_FIELDS_OF_A_LISTED_CELL = 3  # its row, its column and its value

_INVISIBLE = re.compile("[\u200b-\u200f\u2060\u00ad]")
_RUNNING_HEAD = re.compile(
    r"(?:[\W\d]*[A-Z]\b)+[\W\d]*|[A-Z]{2,3}\.?(?: \[ ?\d+ ?\] [A-Z]{2,3}\.?)?|[Pp]age \d+(?: ·.*)?"
)


@dataclass
class Line:
    number: int
    fields: list[str]
    # A spanning cell's text stands in its first field. These are the empty ones that it covers.
    spanned_from_left: frozenset[int] = frozenset()
    spanned_from_above: frozenset[int] = frozenset()
    marked_as_heading: bool = False  # by the format itself, which may be wrong
    worded: frozenset[int] = frozenset()  # the fields that stand in columns of words

    def __post_init__(self) -> None:
        joined = "".join(self.fields)
        if " " not in joined and joined.isprintable():  # as most lines of numbers are
            self.fields = list(self.fields)
            return
        self.fields = [" ".join(_INVISIBLE.sub("", text).split()) for text in self.fields]

    @property
    def filled(self) -> int:
        return len(self.fields) - self.fields.count("")


def line_and_field(line_number: int, field_index: int) -> TextPlace:
    return TextPlace(line_number, field_index + 1)


@dataclass
class Block:
    """Lines that the format sets apart: a table's markup, a sheet, a stretch of plain text."""

    lines: list[Line]
    split_by: str  # a delimiter's name, or the format's
    title: str = ""  # its caption, or the heading or short sentence just before it
    texts_above: list[str] = field(default_factory=list)  # the short ones, from the top
    sheet: str | None = None
    notes: list[str] = field(default_factory=list)  # for the user, such as on hidden rows
    # From a line's number and a field's index, where that cell stands in the file.
    place: Callable[[int, int], Place] = line_and_field
    scan: Scan | None = None  # if it was read from pages
    encoding: str | None = None  # of its file, unless that is Unicode
    # By line number and field index, why a cell can't be read faithfully. It goes unchecked.
    unsure: dict[tuple[int, int], str] = field(default_factory=dict)

    def is_doubted(self, line_number: int, field_index: int) -> bool:
        """Whether a machine read this field from a page, and probably misread it."""
        seen = self.scan and self.scan.sightings.get(self.place(line_number, field_index))
        return bool(seen and seen.is_doubted)


def reads_as_number(text: str) -> bool:
    """With either decimal mark. A letter may stand for a digit, but not for all of them."""
    if not any(map(str.isnumeric, text)):
        return False
    read = read_number(text) or read_number(text, ",") or HYPHEN_POINT.fullmatch(text)
    return bool(read) or is_in_bare_parts(text)


def reads_as_entry(text: str) -> bool:
    return is_blank(text) or is_infinity(text) or reads_as_number(text)


def check_size(path: Path, count: int, limit: int = MAX_FIELDS) -> None:
    if count > limit:
        raise InputError(f"{path} is over the limit of {MAX_CELLS:,} cells: audit it in parts.")


def check_cell_count(path: Path, cells: int, rows: int, may_be_list: bool = True) -> None:
    """Refuse early what is sure to be over the limit. `cells` includes labels and headings.

    If it `may_be_list`, a row of three fields counts as two labels and one entry.
    """
    if not rows:
        return
    width = cells // rows
    labels_in_a_row = 2 if may_be_list and width == _FIELDS_OF_A_LISTED_CELL else 1
    heading = width if rows > 1 else 0
    check_size(path, cells - labels_in_a_row * rows - heading, MAX_CELLS)
    check_size(path, cells)


def is_running_head(text: str) -> bool:
    """Spaced capitals, a catchword such as MIC, or a page's number. None is a table's title."""
    return bool(_RUNNING_HEAD.fullmatch(text))


def as_title(text: str) -> str:
    """`text` on one line, or nothing if it is too long or wordless to be a table's title."""
    title = " ".join(text.split())
    return title if len(title) <= LONGEST_TITLE and any(map(str.isalpha, title)) else ""
