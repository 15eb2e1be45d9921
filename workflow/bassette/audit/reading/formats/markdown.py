"""The tables of a Markdown document: GitHub's, embedded HTML, and those typed as plain text.

markdown-it finds the document's blocks and reads each cell's inline markup. Its table rule is
replaced, since GitHub's drops the cells that a row has beyond its heading, and takes a table whose
ruled line has the wrong width for prose. Machine readings do both all the time.
"""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.token import Token

from bassette.audit.reading.formats.cell_text import notes_on_marks, without_tex
from bassette.audit.reading.formats.loose_text import holds_rows, loose_blocks
from bassette.audit.reading.formats.web_page import fragment_text, page_blocks
from bassette.audit.reading.lines import (
    Block,
    Line,
    as_title,
    check_cell_count,
    check_size,
    line_and_field,
    reads_as_number,
)
from bassette.table.places import Place

_MARKUP = re.compile(r"[*_`\[<&\\~$^]")
_FOOTNOTE = re.compile(r"\[\^([^\]\s]+)\]|\^\[([^\]]*)\]")
_MATHS = re.compile(r"\$([^$]+)\$(?!\d)")
_TEX_POWER = re.compile(r"\^\{([^{}]*)\}|\^(\w+)\^")
_QUOTE_MARKS = re.compile(r"^(?: {0,3}> ?)+")
_TABLE_TAG = re.compile(r"(?<!`)<(/?)table(?=[\s>]|$)", re.I)
_FEWEST_ROWS_IN_PROSE = 3


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|:-+ \t") and not _is_dashes(line)


def _is_dashes(line: str) -> bool:
    """A row of blanks such as `| | - | - |`: every cell of a ruled line has its hyphen."""
    return "--" not in line and not all(cell.strip() for cell in _cells(line))


def _cells(line: str) -> list[str]:
    line = line.strip()
    cells = escapedSplit(line) if "\\" in line else line.split("|")
    if cells and not cells[0]:
        del cells[0]
    if cells and not cells[-1]:
        del cells[-1]
    return cells


def _pipe_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    first = getLine(state, start)
    if "|" not in first or first.startswith(">") or state.sCount[start] < state.blkIndent:
        return False
    if not first.startswith("|") and not (start + 1 < end and _is_rule(getLine(state, start + 1))):
        return False
    if silent:
        return True
    terminators = state.md.block.ruler.getRules("blockquote")
    stop = start + 1
    while stop < end and not state.isEmpty(stop) and state.sCount[stop] >= state.blkIndent:
        line = getLine(state, stop)
        if "|" not in line and any(rule(state, stop, end, True) for rule in terminators):
            break
        stop += 1
    _push(state, "pipe_table", start, stop)
    return True


def _html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An HTML table runs to its end tag, whatever blank lines it holds."""
    first = getLine(state, start)
    if re.match(r"<(?:!--|script|style|pre)", first, re.I):
        return html_block(state, start, end, silent)
    if not _TABLE_TAG.search(first):
        return False
    if silent:
        return True
    depth, stop = 0, start
    while stop < end and (depth > 0 or stop == start):
        depth += sum(-1 if closing else 1 for closing in _TABLE_TAG.findall(getLine(state, stop)))
        stop += 1
    _push(state, "html_block", start, stop)
    return True


def _push(state: StateBlock, kind: str, start: int, stop: int) -> None:
    token = state.push(kind, "", 0)
    token.map = [start, stop]
    token.content = "\n".join(getLine(state, number) for number in range(start, stop))
    state.line = stop


@cache
def _block_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table").disable("inline")
    parser.block.ruler.at("table", _pipe_table, {"alt": ["paragraph", "reference"]})
    parser.block.ruler.at("html_block", _html, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser


@cache
def _inline_parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("strikethrough")


def _inline(source: str) -> tuple[str, list[str]]:
    """The text that `source` shows, and the note marks that were left out of it."""
    source = source.strip()
    if not _MARKUP.search(source) or not source.strip("*_ "):
        return source, []
    source = _FOOTNOTE.sub(r'<sup class="reference">\1\2</sup>', source)
    source = _TEX_POWER.sub(r"<sup>\1\2</sup>", without_tex(_MATHS.sub(r"\1", source)))
    return fragment_text(_inline_parser().renderInline(source))


def _pipe_blocks(path: Path, text: str, first_line: int, title: str) -> list[Block]:
    """One block, or several where a new heading and its ruled line follow without a gap."""
    texts = text.split("\n")
    edges = sum(line.startswith("|") + line.rstrip().endswith("|") - 1 for line in texts)
    check_cell_count(path, text.count("|") - edges - len(_cells(texts[0])), len(texts) - 1)
    tables: list[list[Line]] = [[]]
    marks: dict[int, list[tuple[str, Place]]] = {}
    for number, source in enumerate(texts, first_line):
        lines = tables[-1]
        is_first_rule = len(lines) == 1 and not lines[0].marked_as_heading
        if _is_rule(source) and (is_first_rule or "--" in source):
            if is_first_rule:
                lines[0].marked_as_heading = True
            elif len(lines) > 2 and number - first_line < len(texts) - 1 and _is_words(lines[-1]):
                lines[-1].marked_as_heading = True
                tables.append([lines.pop()])
            continue
        fields = _cells(source)
        if _MARKUP.search(source):
            for index, cell in enumerate(fields):
                fields[index], left_out = _inline(cell)
                place = line_and_field(number, index)
                marks.setdefault(number, []).extend((mark, place) for mark in left_out)
        lines.append(Line(number, fields))
    blocks: list[Block] = []
    for lines in filter(None, tables):
        notes = notes_on_marks([mark for line in lines for mark in marks.get(line.number, [])])
        blocks.append(Block(lines, "pipe", "" if blocks else title, notes=notes))
    return blocks


def _is_words(line: Line) -> bool:
    return line.filled > 1 and not any(map(reads_as_number, line.fields))


def _continues(before: Block, block: Block) -> bool:
    """Rows with no heading of their own, which a blank line or a page's end cut off."""
    first = block.lines[0]
    return (
        before.split_by == "pipe"
        and not first.marked_as_heading
        and len(first.fields) == len(before.lines[-1].fields)
        and any(map(reads_as_number, first.fields[:1]))
    )


class _MarkdownReader:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.source = text.split("\n")
        self.blocks: list[Block] = []
        self.heading = ""  # the last one, if no table has taken it
        self.sentence = ""  # the last paragraph
        self.prose_start = 0

    def read(self, tokens: list[Token]) -> list[Block]:
        for index, token in enumerate(tokens):
            start, stop = token.map or (0, 0)
            if token.type in ("heading_open", "paragraph_open"):
                content = tokens[index + 1].content
                if token.markup.startswith("#"):
                    self._end_prose(start, stop)
                    self.heading, self.sentence = _title(content), ""
                else:  # an underlined heading may as well be the top of a typed table
                    self.sentence = content
            elif token.type in ("pipe_table", "html_block", "fence"):
                self._end_prose(start, stop)
                self._add(token, start + 1)
        self._end_prose(len(self.source), len(self.source))
        return self.blocks

    def _end_prose(self, end: int, next_start: int) -> None:
        lines = self.source[self.prose_start : end]
        prose = "\n".join(_QUOTE_MARKS.sub("", line) for line in lines)
        if holds_rows(prose, _FEWEST_ROWS_IN_PROSE):
            self.blocks += loose_blocks(self.path, prose, self.prose_start + 1, self.heading)
            self.heading = self.sentence = ""
        self.prose_start = next_start

    def _add(self, token: Token, first_line: int) -> None:
        sentence = _title(self.sentence)
        # A heading far above is the chapter's. A short paragraph just above is the table's own.
        title = sentence or self.heading
        if token.type == "fence":
            title = self.heading or sentence
            found = loose_blocks(self.path, token.content, first_line + 1, title)
        elif token.type == "html_block":
            found = page_blocks(self.path, token.content, first_line, title)
        else:
            found = _pipe_blocks(self.path, token.content, first_line, title)
            if found and self.blocks and not self.heading and _continues(self.blocks[-1], found[0]):
                rest = found.pop(0)
                self.blocks[-1].lines += rest.lines
                self.blocks[-1].notes += rest.notes
        self.blocks += found
        if found:
            self.heading = self.sentence = ""


def _title(source: str) -> str:
    return as_title(_inline(source)[0]) if as_title(source) else ""


def markdown_blocks(path: Path, text: str, may_be_list: bool = True) -> list[Block]:
    """A block for each table of the document, in its order."""
    check_size(path, text.count("\n"))
    piped = [line for line in text.split("\n") if line.startswith("|")]
    check_cell_count(
        path, sum(line.count("|") - 1 for line in piped[2:]), len(piped[2:]), may_be_list
    )
    return _MarkdownReader(path, text).read(_block_parser().parse(text))
