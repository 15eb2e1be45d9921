"""Tell tables of numbers from what is only set as a table: indexes, errata and lists of words."""

import re
from itertools import pairwise

from bassette.audit.reading.layout.grouping import FoundTable
from bassette.audit.reading.line_kinds import is_number, is_total, wording

_LEAST_SHARE_OF_NUMBERS = 0.25  # among the entries
_FEWEST_REFERENCES = 4  # for an index that doesn't call itself one
_BULK = 0.75
_SUBENTRIES = 0.3  # the share that begin in lower case
# Each is matched against the letters alone, since a printer may space them.
_INDEX = re.compile(
    r"(the|an|general|alphabetical)*(index|(tableof)?contents)((to|of)(the|vol).*)?"
)
_ERRATA = re.compile(r"errat(a|um)|corrigend|directionsfor(placing)?the(plates|binder)")
_CORRECTION = re.compile(r"\bfor\b.{1,60}\b(read|r\.)\s|\bdele\b", re.I)
_PAGE = re.compile(r"(pa?ge?s?|p|lines?|l|col(umn)?|no|nº)", re.I)
_REFERENCE = re.compile(r"(?:(?:N[º°o]|p)\.? ?)?\d{1,4}(?:(?:, ?|[-–—])\d{1,3})*\.?|ib(?:id)?\.?")
_CATCHWORD = re.compile(r"\w \w.*[^\W\d],(?: \d+)?$|\bof,$|\bN[º°o]\.? \d+$")
_NAMED_PAGE = re.compile(r"(?:N[º°o]|page|p)\.? \d{2,4}")
_MANY_DIGITS = re.compile(r"\d,?\d{3}")
_WORD = re.compile(r"[^\W\d_]{3}")


def why_not_numerical(table: FoundTable) -> str:
    """In a few words, or nothing if it is a table of numbers."""
    rows = [[text for text in row.fields if text] for one in table.strips for row in one.rows]
    heads = [name for one in table.strips for name in one.names if name]
    names = [*map(wording, [*(part.title for part in table.parts), *heads])]
    if _is_errata(rows, names):
        return "It is a list of errata or directions."
    if _is_index(rows, heads, names):
        return "It is an index."
    entries = [text for one in table.strips for row in one.rows for text in row.fields[1:] if text]
    with_figures = sum(any(map(str.isnumeric, text)) for text in entries)
    if with_figures < _LEAST_SHARE_OF_NUMBERS * len(entries):
        return "It holds few numbers."
    return ""


def _is_errata(rows: list[list[str]], names: list[str]) -> bool:
    if {"for", "read"} <= {*names} or (
        names and any(map(_PAGE.fullmatch, names)) and "read" in names
    ):
        return True
    lines = [" ".join(row) for row in rows]
    # A heading passes to the next table, however far off. So its rows must bear the name out.
    if any(map(_ERRATA.search, names)) and 2 * sum(bool(_WORD.search(x)) for x in lines) >= len(
        rows
    ):
        return True
    return 2 * sum(bool(_CORRECTION.search(line)) for line in lines) >= len(lines)


def _is_index(rows: list[list[str]], heads: list[str], names: list[str]) -> bool:
    """Its numbers are those of pages, each after its own catchword."""
    texts = [text for row in rows for text in row]
    words = [text for text in texts if _WORD.search(text) and not _REFERENCE.fullmatch(text)]
    numbers = [text for text in texts if _REFERENCE.fullmatch(text) or is_number(text)]
    pages = [text for text in numbers if _REFERENCE.fullmatch(text)]
    if len(pages) < _BULK * len(numbers) or any(map(is_total, words)):
        return False
    # A machine may part the pages from their catchwords, but leaves those in the heading.
    if len(heads) > 1 and all(map(_CATCHWORD.search, heads)):
        return True
    if 2 * len(words) < len(numbers):
        return False
    opens_with_an_entry = any(
        word.endswith(",") and _NAMED_PAGE.fullmatch(page) for word, page in pairwise(heads)
    )
    if opens_with_an_entry or any(map(_INDEX.fullmatch, names)):
        return True
    if len(words) < max(_FEWEST_REFERENCES, _BULK * len(numbers)):
        return False
    if sum(bool(_MANY_DIGITS.search(text)) for text in pages) > (1 - _BULK) * len(pages):
        return False
    if any(name in ("page", "pages", "pag") for name in names):
        return True
    # Where a first entry was taken for the heading, it has a comma or a page like the others.
    if any(_WORD.search(head) for head in heads) and not any(re.search(r",|\d", h) for h in heads):
        return False
    subentries = sum(text[0].islower() and "," in text for text in words)
    labels = [wording(row[0]) for row in rows if row and row[0][0].isupper()]
    in_order = sum(a <= b for a, b in pairwise(labels))
    is_alphabetical = in_order >= max(_FEWEST_REFERENCES, _BULK * (len(labels) - 1))
    has_commas = 2 * sum(text.endswith(",") for text in words) >= len(words)
    return subentries >= _SUBENTRIES * len(words) or (is_alphabetical and has_commas)
