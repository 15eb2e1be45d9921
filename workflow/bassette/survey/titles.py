"""What to call a table of a book, in which the text above it may be anything."""

import re

from bassette.audit.reading.layout.grouping import FoundTable
from bassette.audit.reading.layout.tables import TableSummary
from bassette.audit.reading.line_kinds import table_number
from bassette.audit.reading.lines import is_running_head

_LONGEST_OF_HEADINGS = 100
_UNNAMED_SHEET = re.compile(r"(sheet|tabelle|feuil|foglio|hoja|blad|лист) ?\d*", re.I)
_WORD = re.compile(r"[^\W\d_]{3}")
_TEX = re.compile(r"\\[A-Za-z(\[]")


def _before_formulas(text: str) -> str:
    """A machine's reading has its mathematics in TeX, which no title should show."""
    words, *formulas = _TEX.split(text, maxsplit=1)
    if not formulas:
        return text
    return words.rstrip(" —-,:;([$") if _WORD.search(words) else ""


def _may_be_a_title(text: str, is_marked_up: bool) -> bool:
    """In a page of a book, what begins in lower case is the end of a sentence or of a side note."""
    return not is_running_head(text) and not (is_marked_up and text[:1].islower())


def title_of(table: FoundTable, summary: TableSummary) -> str:
    """Its caption, or a short text just above it, or its sheet's name, or else its headings."""
    above = table.block.texts_above if table.parts[0].texts_above else []
    texts = [_before_formulas(text) for text in (summary.title, *reversed(above))]
    texts = [
        text for text in texts if text and _may_be_a_title(text, bool(table.block.texts_above))
    ]
    if texts:
        return next(filter(table_number, texts), texts[0])
    if (sheet := table.block.sheet) and not _UNNAMED_SHEET.fullmatch(sheet):
        return sheet
    headings = [*filter(_WORD.search, map(_before_formulas, (summary.corner, *summary.headings)))]
    joined = "; ".join(name for name in dict.fromkeys(headings) if not is_running_head(name))
    return joined if len(joined) <= _LONGEST_OF_HEADINGS else f"{joined[:_LONGEST_OF_HEADINGS]}…"
