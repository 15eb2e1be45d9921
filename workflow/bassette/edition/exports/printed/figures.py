"""Numbers in type: cut into their places, marked, and aligned in a column."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from bassette.edition.exports.printed.records import Face, Math, Span, Text
from bassette.edition.exports.printed.widths import shape_of, width_of
from bassette.table.notation.declared import Notation, bare_mark
from bassette.table.notation.parts import parts_of

_VULGAR = "¼-¾⅐-⅞"
_MINUS = re.compile(r"^-(?=[.,·]?\d)")
_IN_SIXTIETHS = re.compile(r"−?\d+; ?\d+(?:, ?\d+)*")
_PLACE = re.compile(rf"(−?\d+)((?:[.·]\d+)?[{_VULGAR}]?)([^\d\s()\[\]]*)")
# As in 2:19:10 and 2.19.10. One stop alone may be a point.
_PARTED_BY_STOPS = re.compile(r"−?\d+(?:(?: ?: ?\d+)+|(?:[.,·] ?\d+){2,})")
_BEFORE_A_LOOSE_MARK = re.compile(r'(?<=\d) (?=[^\d\s–"〃]+(?: |$))')
_AFTER_A_MARK = re.compile(r"(?<=[^\d\s.·−])(?=\d)|(?<=\D\.)(?=\d)")
_SIGN_FIRST = re.compile(r"^(−?)£ ?(\d+)")
_PLACE_HOLDER = re.compile('[–"〃]')  # a dash or a ditto
_BETWEEN_PLACES = "\N{EN SPACE}"
_AIR = "."  # as much room again is left before the next place
_POUND, _LIBRA = "£", "l."


def with_minus(text: str) -> str:
    return _MINUS.sub("−", text) if text.startswith("-") else text


def _is_sexagesimal(notation: Notation | None) -> bool:
    """Its places are parted as in 83;41,4, and need no other mark."""
    return notation is not None and notation.name == "sexagesimal"


def _mark(notation: Notation, place: int) -> str:
    marks = notation.marks[place] if place < len(notation.marks) else ()
    mark = next(iter([*marks, *notation.names[place : place + 1]]), "")
    return _POUND if mark == _LIBRA else mark


def places_of(text: str, notation: Notation | None) -> dict[int, str] | None:
    """The figures in each place. None unless they are all that the text says, beside its marks.

    >>> from bassette.table.notation.declared import built_in
    >>> places_of("3l. 4½d.", built_in()["lsd"])
    {0: '3', 2: '4½'}
    """
    if (notation is None or _is_sexagesimal(notation)) and _IN_SIXTIETHS.fullmatch(text):
        return dict(enumerate(re.split("[;,] ?", text)))
    if notation is None or not notation.radices:
        return None
    if notation.name == "lsd":
        text = _SIGN_FIRST.sub(rf"\1\2{_LIBRA} ", text)
    if notation.marks and _PARTED_BY_STOPS.fullmatch(text):
        text = re.sub("[:.,·]", " ", text)
    figures, marks = [], []
    for word in _AFTER_A_MARK.sub(" ", _BEFORE_A_LOOSE_MARK.sub("", text)).split():
        if found := _PLACE.fullmatch(word):
            figures.append(found[1] + found[2])
            marks.append(bare_mark(found[3]))
        elif _PLACE_HOLDER.fullmatch(word):
            figures.append(word)
            marks.append("")
        else:
            return None
    places = parts_of(marks, notation) if figures else None
    if places is None or any(re.search(r"\d[.·]\d", one) for one in figures[:-1]):
        return None
    if not any(marks) and len(figures) == 1 and not figures[0].lstrip("−").isdecimal():
        return None  # 3.14 may be two places
    lacks = notation.short_lacks or ("first" if len(figures) > 1 else "last")
    if not any(marks) and lacks == "first" and not notation.counts_from_the_end:
        places = [place + max(0, (notation.count or 0) - len(figures)) for place in places]
    return dict(zip(places, figures, strict=True))


def _separator(place: int) -> str:
    return "," if place else ";"


def marked(text: str, notation: Notation | None) -> str:
    """For a line of prose, where no heading says what the places are. Marks of its own stay."""
    text = with_minus(text)
    places = places_of(text, notation)
    if not (notation and places and list(places.values()) == text.split()):
        return text
    if _is_sexagesimal(notation) and min(places) == 0:
        return "".join(figures + _separator(place) for place, figures in places.items())[:-1]
    marks = {place: _mark(notation, place) for place in places}
    return " ".join(
        re.sub("^(−?)", rf"\1{_POUND}", figures)
        if marks[place] == _POUND
        else figures + marks[place]
        for place, figures in places.items()
    )


def _phantom(shape: str) -> Text:
    return (Span(Face.PHANTOM, shape),) if shape else ()


def _flush_right(text: str, widest: str) -> Text:
    shape = shape_of(text)
    if widest.endswith(shape):
        return (*_phantom(widest[: len(widest) - len(shape)]), text)
    return (*_phantom(widest), Span(Face.BEFORE, text))


def _flush_left(text: str, widest: str) -> Text:
    shape = shape_of(text)
    if widest.startswith(shape):
        return (text, *_phantom(widest[len(shape) :]))
    return (Span(Face.AFTER, text), *_phantom(widest))


def _widest(texts: Iterable[str]) -> str:
    return max(sorted(set(map(shape_of, texts))), key=width_of, default="")


def _tidy(pieces: Text) -> Text:
    """With neighbours of one face as one."""
    joined: list[str | Span | Math] = []
    for piece in filter(None, pieces):
        match joined[-1:], piece:
            case [str(before)], str():
                joined[-1] = before + piece
            case [Span(Face.PHANTOM, before)], Span(Face.PHANTOM, shape):
                joined[-1] = Span(Face.PHANTOM, before + shape)
            case _:
                joined.append(piece)
    return tuple(joined)


@dataclass(frozen=True)
class Aligned:
    """A column's cells, each as wide as the rest unless it is no number."""

    cells: Mapping[str, Text]  # by the edition's text
    width: float
    units: Text = ()


def _at_the_point(texts: Iterable[str], decimal: str) -> dict[str, tuple[str, str]]:
    """What stands before the point or the fraction, and the rest."""
    rest = re.compile(rf"(?:[{decimal}·](?=\d)|[{_VULGAR}]|(?:^| )\d+/\d).*")
    cuts = ((text, rest.search(text)) for text in texts)
    return {text: (text[: cut.start()], cut[0]) if cut else (text, "") for text, cut in cuts}


def _on_the_point(texts: Sequence[str], decimal: str) -> tuple[dict[str, Text], float]:
    """Cells of one shape are padded alike, and a column has few shapes."""
    shapes = {text: shape_of(text) for text in texts}
    halves = _at_the_point(set(shapes.values()), decimal)
    whole, rest = (_widest(pair[side] for pair in halves.values()) for side in (0, 1))
    cells: dict[str, Text] = {}
    for text, shape in shapes.items():
        if halves[shape] == (whole, rest):
            cells[text] = (text,)
        else:
            point = len(halves[shape][0])
            before, after = _flush_right(text[:point], whole), _flush_left(text[point:], rest)
            cells[text] = _tidy(before + after)
    return cells, width_of(whole + rest)


def _in_places(numbers: Mapping[str, dict[int, str]], notation: Notation | None) -> Aligned:
    """Under a row of marks, or with Neugebauer's semicolon and commas."""
    places = sorted({place for number in numbers.values() for place in number})
    is_parted = notation is None or (_is_sexagesimal(notation) and places[0] == 0)
    cells: dict[str, Text] = dict.fromkeys(numbers, ())
    units: Text = ()
    width = 0.0
    for place in places:
        halves = _at_the_point({number.get(place, "") for number in numbers.values()}, ".")
        mark = _mark(notation, place) if notation and not is_parted else ""
        whole = _widest([mark, *(pair[0] for pair in halves.values())])
        rest = _widest(pair[1] for pair in halves.values())
        after = _separator(place) if is_parted else _BETWEEN_PLACES
        after, air = ("", "") if place == places[-1] else (after, _AIR)
        for text, number in numbers.items():
            before, fraction = halves[number.get(place, "")]
            cells[text] += _flush_right(before, whole) + _flush_left(fraction, rest)
            is_between = min(number) <= place < max(number)
            cells[text] += (after,) if is_between or not is_parted else _phantom(after)
            cells[text] += _phantom(air)
        units += _flush_right(mark, whole) + _phantom(rest) + (after,) + _phantom(air)
        width += width_of(whole + rest + after + air)
    has_marks = not is_parted and notation and any(_mark(notation, place) for place in places)
    cells = {text: _tidy(cell) for text, cell in cells.items()}
    return Aligned(cells, width, _tidy(units) if has_marks else ())


def aligned(texts: Iterable[str], notation: Notation | None, decimal: str, most: float) -> Aligned:
    """A text that is wider than `most`, or has no figure, is left as it is."""
    shown = {text: with_minus(text) for text in set(texts)}
    shapes = {text: shape_of(text) for text in shown.values()}
    widths = {shape: width_of(shape) for shape in set(shapes.values())}
    numbers = [text for text, shape in shapes.items() if "0" in shape and widths[shape] <= most]
    if (notation and notation.radices) or any(";" in shape for shape in widths):
        cut = {text: places for text in numbers if (places := places_of(text, notation))}
    else:
        cut = {}
    if cut:
        column = _in_places(cut, notation if notation and notation.radices else None)
    else:
        column = Aligned(*_on_the_point(numbers, decimal))
    cells = {text: column.cells.get(own) or (own,) for text, own in shown.items()}
    return Aligned(cells, max([column.width, *widths.values()]), column.units)
