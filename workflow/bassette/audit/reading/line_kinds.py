"""What a line or a field looks like, taken by itself."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

from bassette.audit.reading.lines import Line, reads_as_entry, reads_as_number
from bassette.table.notation.labels import is_roman, numbers_in
from bassette.table.notation.numbers import read_number
from bassette.table.notation.plain import TEXTS_KEPT

LONGEST_LABEL = 40
_LONGEST_HEADING = 80
_RUNS_NAMED = 40
_DIGITS_TO_A_LETTER = 2

_PLAIN = r"-?(?:[0-9]{1,30}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})"
_PLAIN_ROW = re.compile(rf"{_PLAIN}(?:\t{_PLAIN})+")
# Places that spaces part, as in 1 2 50, are one number whatever their notation turns out to be.
_EVIDENT_NUMBER = re.compile(
    rf"{_PLAIN}(?: do\.| ditto)?|[0-9]+,[0-9]+|[0-9]+(?: [0-9]{{1,2}}){{1,8}}"
)
_LABEL = re.compile(r"(?:[^\W\d]{1,5}\W{0,3})?\W{0,2}[\d¼-¾]")
_TOTAL = re.compile(r"\W*(the )?(grand |sub-?)?(tota(l|ux)|sum(s|m[ae]|\b)|somm[ae]|in all)", re.I)
_MEAN = re.compile(r"\W*(?:\w+ )?(means?|averages?|medium)\b", re.I)
_TABLE_NUMBER = re.compile(
    r"\b(?:tab(?:le|ula|elle|leau)?|tafel)\b\.? ?(\d+|[ivxlc]+|[a-z])\b", re.I
)


@lru_cache(TEXTS_KEPT)
def is_number(text: str) -> bool:
    return bool(_EVIDENT_NUMBER.fullmatch(text)) or reads_as_number(text)


@lru_cache(TEXTS_KEPT)
def is_entry(text: str) -> bool:
    return bool(_EVIDENT_NUMBER.fullmatch(text)) or reads_as_entry(text)


def is_label(text: str) -> bool:
    """Short, and led by a number: 12, 7=12, 3 years, No. 4, XII."""
    return len(text) <= LONGEST_LABEL and bool(_LABEL.match(text) or is_roman(text))


def is_total(text: str) -> bool:
    return bool(_TOTAL.match(text))


def is_summary(label: str) -> bool:
    """Whether it names a row of totals or of means. Of several labels, the last says."""
    if label.replace(".", "").isdecimal():  # as nearly all of a large table's are
        return False
    last = label.rpartition(", ")[2]
    return is_total(label) or is_total(last) or bool(_MEAN.match(last))


def holds_numbers(line: Line) -> bool:
    cells = [text for j, text in enumerate(line.fields) if j and text and j not in line.worded]
    return bool(cells) and 2 * sum(map(is_entry, cells)) >= len(cells)


def is_mostly_figures(line: Line) -> bool:
    """As a row is, even one that is too damaged to hold numbers."""
    text = "".join(text for j, text in enumerate(line.fields) if j and j not in line.worded)
    return sum(map(str.isdigit, text)) > _DIGITS_TO_A_LETTER * sum(map(str.isalpha, text))


def is_all_counts(line: Line) -> bool:
    """Each field begins with a figure, as in `1 foot, 12 inches`: a row, or a heading."""
    return all(text[:1].isdecimal() for text in line.fields)


def is_evident_row(line: Line) -> bool:
    """A label with a number in it, and mostly entries after it."""
    if _PLAIN_ROW.fullmatch("\t".join(line.fields)):
        return True
    return holds_numbers(line) and is_label(line.fields[0])


def is_prose(line: Line) -> bool:
    return not line.marked_as_heading and any(len(text) > _LONGEST_HEADING for text in line.fields)


def table_number(title: str) -> str:
    """The ii of "Table II. Present values", or nothing."""
    found = _TABLE_NUMBER.search(title)
    return found[1].casefold() if found else ""


def extent(fields: list[str]) -> int:
    """How many fields there are, as far as the last that is filled."""
    count = len(fields)
    while count and not fields[count - 1]:
        count -= 1
    return count


def decimal_places(line: Line) -> int:
    numbers = (read_number(text) or read_number(text, ",") for text in line.fields[1:])
    return max((number.places for number in numbers if number), default=0)


@lru_cache(TEXTS_KEPT)
def label_value(text: str) -> Fraction | int | None:
    if text.isdecimal() and len(text) <= LONGEST_LABEL:
        return int(text)
    return max(numbers_in(text), default=None)


def keep_step(labels: list[str]) -> bool:
    """Whether any three of them in a row go up or down by one step."""
    values: list[Any] = [*map(label_value, labels)]
    runs = zip(values, values[1:], values[2:], strict=False)
    return any(None not in (a, b, c) and b - a == c - b != 0 for a, b, c in runs)


def is_in_step(line: Line, rows: list[Line]) -> bool:
    """Whether its label is the one that two rows lead up to, of which the nearer is first."""
    return keep_step([each.fields[0] for each in (line, *rows)])


def wording(text: str) -> str:
    """The letters alone, which stops, capitals and numbers don't change."""
    return "".join(filter(str.isalpha, text.casefold()))


def worded_alike(first: str, second: str) -> bool:
    """The same words, any of which may be cut short: Years and Yrs., per cent and per Ct."""
    if wording(first).rstrip("s") == wording(second).rstrip("s"):
        return True
    ours, theirs = (re.findall(r"[^\W\d_]+", text.casefold()) for text in (first, second))
    return len(ours) == len(theirs) and all(map(_one_abridges, ours, theirs))


def _one_abridges(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    remaining = iter(long)
    return short[0] == long[0] and all(letter in remaining for letter in short)


@lru_cache(TEXTS_KEPT)
def heading_key(text: str) -> object:
    """What stays the same when a heading is printed again."""
    return tuple(numbers_in(text)) or wording(text) or text


def same_labels(first: list[str], second: list[str]) -> bool:
    return [*map(heading_key, filter(None, first))] == [*map(heading_key, filter(None, second))]


def name_lines(numbers: list[int]) -> str:
    """
    >>> name_lines([1, 2, 5, 6, 7, 8])
    'lines 1, 2, 5 to 8'
    """
    numbers = sorted(set(numbers))
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] + 1 == number:
            runs[-1].append(number)
        else:
            runs.append([number])
    named = ", ".join(
        f"{run[0]} to {run[-1]}" if len(run) > 3 else ", ".join(map(str, run))
        for run in runs[:_RUNS_NAMED]
    )
    if more := sum(map(len, runs[_RUNS_NAMED:])):
        named += f" and {more} more"
    return f"{'lines' if len(numbers) > 1 else 'line'} {named}"
