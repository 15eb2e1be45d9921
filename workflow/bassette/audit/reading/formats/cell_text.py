"""From a cell's styled runs to its plain text, in which a note mark is never a digit."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from itertools import groupby

from bassette.errors import quoted
from bassette.table.places import Place


class TextStyle(Enum):
    PLAIN = auto()
    RAISED = auto()
    LOWERED = auto()
    STRUCK = auto()
    NOTE = auto()  # known from its markup to be a note or a note's mark


TextRun = tuple[str, TextStyle]

_UNIT = re.compile(r"(?:[sdhmlpq£°º′″‴'\"’”]+|ii+|iv|st|nd|rd|th|min|sec|deg|li|lb|oz)\.?|[.·,]")
_FRACTION = re.compile(r"\d+[/⁄]\d*|[¼-¾⅐-⅞]")
_SLASHES = ("/", "⁄", "∕")
_TIMES_TEN = re.compile(r"(?<=\d) ?[×x·⋅*] ?10$")
_SYMBOL = re.compile(r"(?:(?<![^\W\d])[^\W\d]|\))$")  # which takes a power, as in x²
_ENDING = 8  # characters, which are all that those two need see of a long paragraph
_RAISED = str.maketrans("0123456789-−+n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺ⁿ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])-\n(?=[a-z])")
_TEX_TERM = r"\s*(?:\{\s*(\d+(?:(?:[.,·]|\\cdot ?)\d+)?)\s*\}|(\d))"
_TEX_FRACTION = re.compile(rf"\\[dt]?frac{_TEX_TERM}{_TEX_TERM}")
_TEX_WORDS = re.compile(r"\\(?:text(?:bf|it|rm)?|math(?:rm|bf|it))\s*\{([^{}]*)\}")
_TEX_BAR = re.compile(r"\\(?:bar|overline)\s*(?:\{(\d+)\}|(\d))")
_TEX_MARK = re.compile(r"\^\{([°′ ]+)\}|\^([°′]|(?<=\d\^)[hmsd](?![\w^]))|(?<=\d)\{([.,·])\}")
_TEX_SIGNS = {
    **dict.fromkeys((r"\cdots", r"\ldots", r"\dots"), "…"),
    **dict.fromkeys((r"\,", r"\;", r"\ ", r"\quad"), " "),
    r"\circ": "°",
    r"\prime": "′",
    r"\times": "×",
    r"\cdot": "·",
    r"\infty": "∞",
    r"\pounds": "£",
    r"\%": "%",
    r"\(": "",
    r"\)": "",
}
_PLACES_NAMED = 3


def without_tex(text: str) -> str:
    r"""Machine readings write fractions and degrees as TeX.

    >>> without_tex(r"3\(\frac{1}{4}\) per c.")
    '3 1/4 per c.'
    """
    if "\\" not in text and "^" not in text:
        return text
    text = _TEX_FRACTION.sub(lambda part: f" {part[1] or part[2]}/{part[3] or part[4]}", text)
    text = _TEX_WORDS.sub(r"\1", text)
    for command, sign in _TEX_SIGNS.items():
        text = text.replace(command, sign)
    text = _TEX_BAR.sub(lambda bar: "".join(f"{n}\u0304" for n in bar[1] or bar[2]), text)
    return _TEX_MARK.sub(r"\1\2\3", text)


def plain_text_of(runs: Iterable[TextRun]) -> tuple[str, list[str]]:
    """A cell's text, and the marks that were left out of it. A newline in a run is a line break."""
    joined = [
        ("".join(text for text, _ in group), style)
        for style, group in groupby((run for run in runs if run[0]), key=lambda run: run[1])
    ]
    if not any(text.strip() for text, style in joined if style is TextStyle.PLAIN):
        # A cell that is raised or struck out as a whole has nothing else to be a mark on.
        styles = {style for text, style in joined if text.strip()}
        if len(styles) == 1 and styles != {TextStyle.NOTE}:
            joined = [(text, TextStyle.PLAIN) for text, _ in joined]
    result, left_out = "", []
    for index, (text, style) in enumerate(joined):
        mark = text.strip()
        if style is TextStyle.PLAIN or not mark:
            result += text
        elif style is TextStyle.LOWERED:
            result += mark if result.rstrip().endswith(_SLASHES) else mark.translate(_LOWERED)
        else:
            after = joined[index + 1][0] if index + 1 < len(joined) else ""
            longer = _with_raised(result, mark, after) if style is TextStyle.RAISED else None
            if longer is None:
                left_out.append(mark)
                if style is not TextStyle.STRUCK and after[:1].isdigit():
                    result += " "
            else:
                result = longer
    return without_tex(_BROKEN_WORD.sub("", result)), left_out


def _with_raised(before: str, mark: str, after: str) -> str | None:
    """The text so far with a superscript that belongs to it, or None for a note mark."""
    if _FRACTION.fullmatch(mark) or (mark.isdecimal() and after.lstrip().startswith(_SLASHES)):
        return f"{before} {mark}"
    ending = before[-_ENDING:]
    if re.fullmatch(r"[-−+]?\d+|[-−]?n", mark):
        if _TIMES_TEN.search(ending):
            return _TIMES_TEN.sub("e", before) + mark.replace("−", "-")
        return before + mark.translate(_RAISED) if _SYMBOL.search(ending) else None
    if before[-1:].isalpha() and mark.isalpha():  # an abbreviation, such as Nº
        return before + mark if len(mark) > 1 or _SYMBOL.search(ending) else None
    if mark == "o" and before[-1:].isdigit():
        return before + "°"
    # After a lone decimal, d is the fourth note rather than pence.
    if mark == "d" and not after.strip() and re.fullmatch(r"\s*\d*[.,]\d+", before):
        return None
    if _UNIT.fullmatch(mark):
        gap = " " if after[:1].isdigit() and mark not in ".·," else ""
        return before + mark + gap
    return None


def some_of(names: list[str]) -> str:
    """The first few of `names`, and how many more there are."""
    listed = "; ".join(names[:_PLACES_NAMED])
    more = len(names) - _PLACES_NAMED
    return f"{listed}; and {more} more" if more > 0 else listed


def notes_on_marks(marks: list[tuple[str, Place]]) -> list[str]:
    """For the user. `marks` holds each mark that was left out, with its place."""
    if not marks:
        return []
    named = some_of([f"{quoted(mark)} at {place}" for mark, place in marks])
    return [f"Left out as note marks or deleted text: {named}."]
