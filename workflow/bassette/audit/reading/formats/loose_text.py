"""Tables typed as plain text inside a marked-up document."""

import re
from pathlib import Path

from bassette.audit.reading.formats.plain_text import text_blocks
from bassette.audit.reading.lines import Block

_FEWEST_ROWS = 2
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_WORD = re.compile(r"[^\W\d_]{2,}")


def _is_row(line: str) -> bool:
    numbers = len(_NUMBER.findall(line))
    return numbers > 1 and numbers > len(_WORD.findall(line))


def holds_rows(text: str, fewest: int = _FEWEST_ROWS) -> bool:
    """Whether `fewest` lines running, blank ones aside, are mostly numbers."""
    running = 0
    for line in filter(str.strip, text.split("\n")):
        running = running + 1 if _is_row(line) else 0
        if running >= fewest:
            return True
    return False


def loose_blocks(path: Path, text: str, first_line: int, title: str) -> list[Block]:
    """The blocks of `text`, which starts at the file's `first_line`, if it holds rows of numbers."""
    if not holds_rows(text):
        return []
    blocks = text_blocks(path, text, None, first_line)
    if blocks and title:
        blocks[0].title = title
    return blocks
