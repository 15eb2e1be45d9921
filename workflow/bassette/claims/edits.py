"""Changes to a printed text, each with its description in words, and the small ones to try."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from fractions import Fraction

_WHOLE = re.compile(r"(?<![^\W\d])(?<!\d)(?<!\d\.)\d+(?!\d|\.\d)")
_FRACTION = re.compile(r"\[(\d+)\]/\[(\d+)\]|(?<![\w.])(\d+)/(\d+)(?![\w.])")
_LETTER = re.compile(r"(?<![^\W\d])[^\W\d](?![^\W\d])")
_TERM = r"(?:\d*[^\W\d]+|\d+)"
_TWO_TERMS = re.compile(rf"{_TERM} ?[-+−] ?{_TERM}(?![\w(/*^.])")
_TERM_START = re.compile(r"^|(?<=\[)|(?<=/\()|(?<=[-+−] )")
_FACTOR = rf"({_TERM}(?: [+−] \d+)?|\([^()]*\))"
_TIMES = r"(?: [×.·] |(?<!\*)\*(?!\*))"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_NEAR = (1, -1, 2, -2)  # tried for a power or a limit, which can't be solved for
_LARGEST_FACTOR = 1000
_ODDS = " to "

# Given the text before and after a gap, the number that would make the formula right, if any.
Solver = Callable[[str, str], Fraction | None]


@dataclass(frozen=True)
class Edit:
    """For `before + old + after`, read `before + new + after`."""

    before: str
    old: str
    new: str
    after: str
    words: str
    whereabouts: str = ""  # the end of `words`, if that only says where the change falls

    @property
    def text(self) -> str:
        return self.before + self.new + self.after

    @property
    def size(self) -> int:
        """The characters that a printer would have to change."""
        old, new = ("".join(text.split()) for text in (self.old, self.new))
        changes = SequenceMatcher(None, old, new).get_opcodes()
        return sum(max(j - i, m - k) for kind, i, j, k, m in changes if kind != "equal")


class Wording(StrEnum):
    """Whose text an edit changes, which tells the report how to set it."""

    PRINTED = "printed"  # the author's notation
    READING = "reading"  # our expression for it
    TEXT = "text"  # not to be typeset
    DERIVED = "derived"  # no small change is right, so the whole formula is replaced


@dataclass(frozen=True)
class Amendment:
    """The edit that an erratum gives. `part` names the formula, in a statement with several."""

    edit: Edit
    wording: Wording
    part: str = ""


def of_a_figure(printed: str, should_be: str) -> Edit:
    """Of odds with one side right, only the other side is changed."""
    old, new = printed.split(_ODDS), should_be.split(_ODDS)
    if len(old) == len(new) == 2 and (old[0] == new[0]) != (old[1] == new[1]):
        side = int(old[0] == new[0])
        before, after = (old[0] + _ODDS, "") if side else ("", _ODDS + old[1])
        return Edit(before, old[side], new[side], after, f"for {old[side]} read {new[side]}")
    return Edit("", printed, should_be, "", f"for {printed} read {should_be}")


def on_one_line(printed: str) -> str:
    """For a sentence, which has no stacked fractions or bars."""
    text = re.sub(r"\[(\w+)\]", r"\1", printed)
    return text.translate(str.maketrans("[]{}", "()()"))


def _replacing(text: str, start: int, end: int, new: str) -> Edit:
    """The words quote enough around the change for a reader to find it."""
    left, right = start, end
    for pattern in (re.compile(_TERM), _TWO_TERMS, _FRACTION):
        for found in pattern.finditer(text):
            if found.start() <= start and end <= found.end():
                left, right = found.span()
    if not text[left:right].strip("-+−"):
        left, right = 0, len(text)
    quoted, mended = text[left:right], text[left:start] + new + text[end:right]
    alike = [m.start() for m in re.finditer(rf"(?<!\d){re.escape(quoted)}(?!\d)", text)]
    which = ""
    if len(alike) > 1 and left in alike[: len(_ORDINALS)]:
        which = f"the {_ORDINALS[alike.index(left)]} "
    words = f"for {which}{on_one_line(quoted)} read {on_one_line(mended)}"
    return Edit(text[:start], text[start:end], new, text[end:], words)


def _is_short(new: int, old: str) -> bool:
    return new >= 0 and len(str(new)) <= len(old) + 1


def _numbers(text: str, solve: Solver) -> Iterator[Edit]:
    for found in _WHOLE.finditer(text):
        values = [int(found[0]) + step for step in _NEAR]
        solved = solve(text[: found.start()], text[found.end() :])
        if solved is not None and solved.denominator == 1:
            values.insert(0, int(solved))
        for value in dict.fromkeys(values):
            if _is_short(value, found[0]):
                yield _replacing(text, *found.span(), str(value))
    for found in _FRACTION.finditer(text):
        above, below = filter(None, found.groups())
        solved = solve(text[: found.start()], text[found.end() :])
        if solved and _is_short(solved.numerator, above) and _is_short(solved.denominator, below):
            form = "[{}]/[{}]" if found[1] else "{}/{}"
            yield _replacing(text, *found.span(), form.format(*solved.as_integer_ratio()))


def _numbers_for_letters(text: str, symbols: Sequence[str], solve: Solver) -> Iterator[Edit]:
    for found in _LETTER.finditer(text):
        before, after = text[: found.start()], text[found.end() :]
        if found[0] in symbols and not before[-1:].isdigit():
            solved = solve(before, after)
            # A letter that should be 1 is better struck out.
            if (
                solved
                and solved.denominator == 1
                and solved > 1
                and _is_short(int(solved), found[0])
            ):
                yield _replacing(text, *found.span(), str(solved))


def _signs_and_letters(text: str, symbols: Sequence[str], minus: str) -> Iterator[Edit]:
    for found in re.finditer("[-+−]", text):
        yield _replacing(text, *found.span(), minus if found[0] == "+" else "+")
    for found in _LETTER.finditer(text):
        for symbol in symbols:
            if found[0] in symbols and symbol != found[0]:
                yield _replacing(text, *found.span(), symbol)


def _whereabouts(text: str, at: int) -> str:
    if text[:at] in ("", "["):
        return ""
    if text[:at].endswith(("/[", "/(")):
        return " from the denominator" if text.count("/") == 1 else " from a denominator"
    return " from one term"


def _missing_factors(
    text: str, symbols: Sequence[str], solve: Solver, times: str, minus: str
) -> Iterator[Edit]:
    # A printer would set the factor above the line, so that place is tried first.
    places = sorted(
        (m.start() for m in _TERM_START.finditer(text)), key=lambda at: text[at:][:1] == "["
    )
    shapes = [("", "")]
    for symbol in symbols:
        for sign in ("+", minus):
            shapes += [(f"{symbol} {sign} ", ""), (f"({symbol} {sign} ", ")")]
    for at in places:
        before, after = text[:at], text[at:]
        factors = list(symbols)
        for opening, closing in shapes:
            solved = solve(before + opening, closing + times + after)
            if solved and solved.denominator == 1 and 0 < solved <= _LARGEST_FACTOR:
                factors.append(f"{opening}{solved}{closing}")
        whereabouts = _whereabouts(text, at)
        for factor in factors:
            words = f"a factor of {factor} is missing{whereabouts}"
            yield Edit(before, "", factor + times, after, words, whereabouts)


def _extra_factors(text: str) -> Iterator[Edit]:
    for pattern in (rf"(?<!\w){_FACTOR}{_TIMES}", rf"{_TIMES}{_FACTOR}(?!\w)"):
        for found in re.finditer(pattern, text):
            words = f"a factor of {found[1]} should be struck out"
            yield Edit(text[: found.start()], found[0], "", text[found.end() :], words)


def small_edits(text: str, symbols: Sequence[str], solve: Solver, typed: bool) -> Iterator[Edit]:
    """One changed number, sign or letter, or one factor more or less. None is checked here.

    `typed` says that the text is an expression with * and -, and not an author's notation.
    """
    used = re.search(" [×.·] ", text)
    times, minus = ("*", "-") if typed else (used[0] if used else " × ", "−")
    yield from _signs_and_letters(text, symbols, minus)
    yield from _numbers(text, solve)
    yield from _numbers_for_letters(text, symbols, solve)
    yield from _missing_factors(text, symbols, solve, times, minus)
    yield from _extra_factors(text)
