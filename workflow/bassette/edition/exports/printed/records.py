"""All that the printed edition says, and where it stands. A setter adds no word and moves none."""

from dataclasses import dataclass
from enum import StrEnum, auto

GAP = 3  # between two columns, with room for a mark. Widths are in digits of the table's type.
_MOST_ROWS_AFTER_TEXT = 25


class Face(StrEnum):
    BOLD = auto()
    ITALIC = auto()
    MACHINE = auto()  # its words, which are printed only on request
    SIGN = auto()  # raised, after a reading
    # These align a column. The first takes room and isn't seen, and the others take none.
    PHANTOM = auto()
    BEFORE = auto()  # it ends where it is put
    AFTER = auto()  # it begins there
    HUNG = auto()  # a sign that begins there


@dataclass(frozen=True, slots=True)
class Span:
    face: Face
    text: str


@dataclass(frozen=True)
class Math:
    """An element of MathML, which has either text or children."""

    tag: str
    text: str = ""
    children: tuple["Math", ...] = ()


Text = tuple[str | Span | Math, ...]


@dataclass(frozen=True)
class Column:
    heading: list[Text]  # line by line
    width: float
    wraps: bool  # some text in it is longer than it is wide
    is_ruled: bool = False  # on its right


@dataclass(frozen=True)
class Sheet:
    """As much of the table as fits the paper's width. A column's cells are equally wide, and centred."""

    caption: str
    columns: list[Column]
    units: list[Text]  # the marks over the places, if any column has them
    rows: list[list[Text]]
    is_one_page: bool  # or else it may run on, under its heading again


@dataclass(frozen=True)
class Stroke:
    """To the right or upwards."""

    x: float
    y: float
    across: float = 0
    up: float = 0
    is_dotted: bool = False


class Side(StrEnum):
    LEFT = auto()
    RIGHT = auto()
    ABOVE_LEFT = auto()


@dataclass(frozen=True)
class Name:
    x: float
    y: float
    side: Side
    text: str


@dataclass(frozen=True)
class Stemma:
    """In points, from the lower left corner."""

    width: float
    height: float
    strokes: list[Stroke]
    names: list[Name]


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class Display:
    """A line of mathematics."""

    text: Text


@dataclass(frozen=True)
class Item:
    """One of a list, with its sigla in the margin."""

    label: Text
    text: Text


@dataclass(frozen=True)
class Small:
    """A key or a legend."""

    text: Text


@dataclass(frozen=True)
class Apparatus:
    lines: list[Text]  # one for each row


Block = Paragraph | Display | Item | Small | Stemma | Sheet | Apparatus


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]

    @property
    def begins_a_page(self) -> bool:
        """Or its title would be left behind by a sheet that needs a whole one."""
        first = next((block for block in self.blocks if isinstance(block, Sheet)), None)
        return bool(first and first.is_one_page and len(first.rows) > _MOST_ROWS_AFTER_TEXT)


@dataclass(frozen=True)
class PrintedEdition:
    title: str
    byline: str
    sources: list[str]
    sections: list[Section]
    machine_notes: bool  # are asked for
