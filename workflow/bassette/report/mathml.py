"""Typeset formulas as MathML, which browsers draw without scripts or fonts from outside."""

import re
from copy import copy
from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement, tostring

from markupsafe import Markup

from bassette.errors import InputError

# Break MathML into lines, which browsers don't do themselves.

_UNSEEN_TIMES = "\N{INVISIBLE TIMES}"
_SUMS, _PRODUCTS = ("+", "−", "-", "="), ("×", ".", "·", _UNSEEN_TIMES)
_OPENING, _CLOSING = ("(", "["), (")", "]")
_SPACED_SIGN = 2.3  # with the space around it, in widths of a digit
_LETTER = 1.15


def width(element: Element) -> float:
    """An estimate, in widths of a digit."""
    if element.tag in ("mfrac", "mtable"):
        return 1 + max(map(width, element))
    if len(element):
        return sum(map(width, element))
    text = (element.text or "").replace(_UNSEEN_TIMES, "")
    if element.tag == "mo" and text in (*_SUMS, *_PRODUCTS):
        return _SPACED_SIGN
    return len(text) * (_LETTER if element.tag == "mi" else 1)


def _flat(row: Element) -> list[Element]:
    pieces = []
    for child in row:
        pieces += _flat(child) if child.tag == "mrow" and not child.attrib else [child]
    return pieces


def _runs(pieces: list[Element], signs: tuple[str, ...], deepest: int) -> list[list[Element]]:
    """Cut before each of these signs that is inside no more than `deepest` brackets."""
    runs: list[list[Element]] = [[]]
    depth = 0
    for piece in pieces:
        sign = piece.text if piece.tag == "mo" else None
        depth += (sign in _OPENING) - (sign in _CLOSING)
        if sign in signs and depth <= deepest and runs[-1]:
            runs.append([])
        runs[-1].append(piece)
    return runs


def _lines(pieces: list[Element], widest: float) -> list[list[Element]]:
    # In De Moivre's n − 1 . n − 2 the dots bind least, so a line must end at one of them.
    has_dots = any(piece.text == "." for piece in pieces)
    order = (_PRODUCTS, _SUMS) if has_dots else (_SUMS, _PRODUCTS)
    runs = [pieces]
    for signs, deepest in ((order[0], 0), (order[1], 0), (_SUMS, len(pieces))):
        runs = [
            shorter
            for run in runs
            for shorter in (_runs(run, signs, deepest) if sum(map(width, run)) > widest else [run])
        ]
    lines: list[list[Element]] = []
    for run in runs:
        if lines and sum(map(width, lines[-1] + run)) <= widest:
            lines[-1] += run
        else:
            lines.append(run)
    return lines


def broken(element: Element, widest: float) -> Element:
    """With each row that is wider than `widest` set as lines, which begin with their signs."""
    if width(element) <= widest or not len(element):
        return element
    if element.tag != "mrow" or element.attrib:
        same = copy(element)
        same[:] = [broken(child, widest) for child in element]
        return same
    table = Element("mtable", displaystyle="true")
    for line in _lines([broken(piece, widest) for piece in _flat(element)], widest):
        if line[0].text == _UNSEEN_TIMES:
            line[0] = Element("mo")
            line[0].text = "×"
        SubElement(SubElement(table, "mtr"), "mtd").extend(line)
    return table


# The longest line, in widths of a digit, on a page and on a phone.
_WIDE, _NARROW = 62, 33
_GROUP = re.compile(r"\[([^]]*)\]/\[([^]]*)\]|\{([^}]*)\}|(.[^[{]*)", re.DOTALL)
_TOKEN = re.compile(r"([^\W\d]{3,})|([^\W\d])|(\d+(?:\.\d+)?)|(\S)")
_TAGS = ("mtext", "mi", "mn", "mo")
_TALL = ("mfrac", "mtable")


def _holding(
    tag: str, children: list[Element], attributes: dict[str, str] | None = None
) -> Element:
    element = Element(tag, attributes or {})
    element.extend(children)
    return element


def _tokens(text: str, start: int, end: int, marked: range) -> list[Element]:
    pieces: list[Element] = []
    for found in _TOKEN.finditer(text, start, end):
        piece = Element(_TAGS[(found.lastindex or 1) - 1])
        piece.text = found[0]
        if piece.tag == "mtext":
            space = "\N{NBSP}" if pieces and pieces[-1].tag != "mtext" else ""
            piece.text = f"{space}{found[0]}\N{NBSP}"
        if found.start() in marked:
            piece.set("class", "changed")
        pieces.append(piece)
        last = pieces[-3:]
        if [one.tag for one in last] == ["mn", "mo", "mn"] and last[1].text == "/":
            pieces[-3:] = [_holding("mfrac", last[::2])]
    return pieces


def _math(content: Element) -> Markup:
    def written(widest: int, kind: str) -> str:
        math = _holding("math", [broken(content, widest)], {"displaystyle": "true", "class": kind})
        return tostring(math, "unicode", short_empty_elements=False)

    for row in content.iter("mrow"):
        # Stretched to no more than a letter's height, a bracket is drawn with gaps around it.
        if not any(piece.tag in _TALL for piece in row.iter()):
            for sign in row.findall("mo"):
                if sign.text in ("(", ")"):
                    sign.set("stretchy", "false")
    if width(content) <= _NARROW:
        return Markup(written(_WIDE, "any-width"))
    return Markup(written(_WIDE, "when-wide") + written(_NARROW, "when-narrow"))


def marked(before: str, changed: str, after: str) -> Markup:
    """The three texts as one formula in an author's notation, with the middle one marked."""
    text, span = before + changed + after, range(len(before), len(before + changed))
    pieces = []
    for found in _GROUP.finditer(text):
        above, below, barred, plain = (
            _tokens(text, *found.span(group), span) if found[group] else [] for group in range(1, 5)
        )
        if above or below:
            pieces.append(_holding("mfrac", [_holding("mrow", above), _holding("mrow", below)]))
        elif barred:
            pieces.append(_holding("mrow", barred, {"class": "barred"}))
        else:
            pieces += plain
    return _math(_holding("mrow", pieces))


def as_printed(text: str) -> Markup:
    """An author's notation, in which [a]/[b] is a stacked fraction and {a} has a bar over it."""
    return marked(text, "", "")


@lru_cache(maxsize=1024)
def modern(formula: str) -> Markup:
    """An expression, with its terms in the order written. Any other text is shown as it is."""
    # SymPy is slow to import, and the audit's page has no use for it.
    from bassette.report.sympy_mathml import typeset

    try:
        return _math(_holding("mrow", [typeset(formula)]))
    except InputError:
        return Markup("<code>{}</code>").format(formula)
