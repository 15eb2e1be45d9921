"""The tables of an HTML page, by the standard's parsing rules and table model."""

import math
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from bassette.audit.reading.formats.cell_text import TextRun, TextStyle, plain_text_of, some_of
from bassette.audit.reading.formats.loose_text import loose_blocks
from bassette.audit.reading.formats.spans import Grids, MarkedCell, MarkedRow, span_of
from bassette.audit.reading.lines import Block, as_title, check_cell_count
from bassette.errors import InputError
from bassette.support.files import Decoded, decode, with_newlines

UNSHOWN = {"script", "style", "template", "head", "annotation", "rp", "-comment"}
BREAKS = {"br", "p", "div", "li", "hr", "td", "th", "tr", "dd", "dt", "center", "blockquote"}
_STYLES = {
    "sup": TextStyle.RAISED,
    "sub": TextStyle.LOWERED,
    "del": TextStyle.STRUCK,
    "s": TextStyle.STRUCK,
    "strike": TextStyle.STRUCK,
}
# Wikipedia's and Project Gutenberg's, whose style sheets a saved page often lacks.
_HIDDEN_CLASSES = {"sortkey", "sr-only", "visually-hidden", "visualhide", "pagenum"}
_NOTE_CLASSES = {"reference", "fnanchor", "footnote-ref", "footnote-reference", "noteref"}
_NUMERATOR_CLASSES = {"num", "numerator"}
_NOTE_LINK = re.compile(r"\[\w{1,8}\]|\(?[\w*†‡§]{1,2}\)?")
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.I)
_INVISIBLE = re.compile(r"visibility\s*:\s*(?:hidden|collapse)|font-size\s*:\s*0(?![.\d])", re.I)
_MOST_STYLE_RULES = 200
_OVERLINE = "\u0305"

# The parser keeps no positions, so each tag that matters is given its line as an attribute.
_LINE = "data-bassette-line"
_STARTS_BELOW = "data-bassette-starts-below"
_PLACED_TAG = re.compile(r"<(?:t[rdh]|pre)(?=[\s>/]|$)", re.I)
_NESTING_TAG = re.compile(
    r"<(/?)(?:div|[uod]l|blockquote|center|section|article|aside|nav|figure|main|(td))\b", re.I
)
_CHARSET = re.compile(r"charset\s*=\W*([\w.-]+)", re.I)
# To the standard and to browsers. The parser takes these labels literally, and would lose every dash.
_MEANS_WINDOWS_1252 = re.compile(r"(?:us-)?ascii|iso[-_]?8859[-_]1|latin-?1", re.I)
_DEEPEST = 2000  # the parser's time grows with the square of the depth
_BOX = re.compile(r"(\d{1,6}) \d+ (\d{1,6}) ")  # left, top, right
_MOST_TEXTS_ABOVE = 30
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "figcaption"}


def apply_style_sheets(page: LexborHTMLParser) -> None:
    """Mark what the page's own rules hide. Rules under a condition, such as print, don't count."""
    hiding = []
    for sheet in page.css("style"):
        if "print" in (sheet.attributes.get("media") or ""):
            continue
        text = re.sub(r"/\*.*?(?:\*/|\Z)", "", sheet.text(), flags=re.S)
        depth, selector, previous = 0, "", ""
        for part in re.split(r"([{}])", text):
            if part == "{":
                depth += 1
                if depth == 1:
                    selector = previous.rpartition(";")[2].strip()
            elif part == "}":
                if depth == 1 and (_NOT_DISPLAYED.search(previous) or _INVISIBLE.search(previous)):
                    hiding.append((selector, previous))
                depth = max(depth - 1, 0)
            previous = part
    for selector, declarations in hiding[:_MOST_STYLE_RULES]:
        try:
            nodes = page.css(selector)
        except SelectolaxError:
            continue
        for node in nodes:
            own = node.attributes.get("style") or ""
            if not re.search("display|visibility", own):
                node.attrs["style"] = f"{own};{declarations}"


def takes_no_room(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or bool(_NOT_DISPLAYED.search(attributes.get("style") or ""))


def is_hidden(attributes: dict[str, str | None]) -> bool:
    return (
        takes_no_room(attributes)
        or bool(_INVISIBLE.search(attributes.get("style") or ""))
        or not _HIDDEN_CLASSES.isdisjoint((attributes.get("class") or "").split())
    )


def is_table_of_its_own(table: LexborNode) -> bool:
    """A table of one row inside a cell only aligns that cell's text."""
    return len(table.css("tr")) > 1


def _style_of(node: LexborNode, attributes: dict[str, str | None], outer: TextStyle) -> TextStyle:
    classes = (attributes.get("class") or "").split()
    css = attributes.get("style") or ""
    if outer is TextStyle.NOTE or not _NOTE_CLASSES.isdisjoint(classes):
        return TextStyle.NOTE
    if attributes.get("role") == "doc-noteref":
        return TextStyle.NOTE
    if node.tag == "a" and "#" in (attributes.get("href") or ""):
        follows_text = node.prev is not None and bool(node.prev.text().strip())
        text = node.text().strip()
        if outer is TextStyle.RAISED or (follows_text and _NOTE_LINK.fullmatch(text)):
            return TextStyle.NOTE
    if re.search(r"vertical-align\s*:\s*super", css):
        return TextStyle.RAISED
    if not _NUMERATOR_CLASSES.isdisjoint(classes) and node.next is not None:
        parent_classes = (node.parent.attributes.get("class") or "") if node.parent else ""
        if "frac" in parent_classes or "tion" in parent_classes.split():
            return TextStyle.RAISED
    if "line-through" in css:
        return TextStyle.STRUCK
    return _STYLES.get(node.tag or "", outer)


def _runs(parent: LexborNode, style: TextStyle) -> Iterator[TextRun]:
    for node in parent.iter(include_text=True):
        if node.is_text_node:
            yield (node.text_content or "").replace("\n", " "), style
            continue
        if not node.is_element_node or node.tag in UNSHOWN:
            continue
        attributes = node.attributes
        if is_hidden(attributes) or (node.tag == "table" and is_table_of_its_own(node)):
            continue
        if node.tag in BREAKS:
            yield "\n", style
        inner = _runs(node, _style_of(node, attributes, style))
        if node.tag == "mfrac":
            yield " " + "/".join(part.text().strip() for part in node.iter()), style
        elif "overline" in (attributes.get("style") or ""):  # a logarithm's negative characteristic
            yield from ((re.sub(r"(\d)", rf"\1{_OVERLINE}", text), kind) for text, kind in inner)
        else:
            yield from inner
        if node.tag in BREAKS and node.tag != "br":
            yield "\n", style


def shown_text(node: LexborNode) -> tuple[str, list[str]]:
    """The text inside `node`, and the note marks that were left out of it."""
    only = node.first_child
    if only is not None and only.is_text_node and only.next is None:
        text = only.text_content or ""
        if "\\" not in text:
            return text, []
    return plain_text_of(_runs(node, TextStyle.PLAIN))


def fragment_text(markup: str) -> tuple[str, list[str]]:
    """As `shown_text`, of a piece of HTML."""
    body = LexborHTMLParser(f"<body>{markup}").body
    return shown_text(body) if body else ("", [])


def page_blocks(
    path: Path, text: str, first_line: int = 1, title: str = "", may_be_list: bool = True
) -> list[Block]:
    """A block for each table, and for preformatted text that holds one.

    `text` may be a part of a file that starts at its line `first_line`, under `title`.
    """
    lowered = text.lower()
    cells = lowered.count("<td") + lowered.count("<th") - lowered.count("<thead")
    check_cell_count(path, cells, lowered.count("<tr"), may_be_list)
    if _depth(text) > _DEEPEST:
        raise _too_deep(path)
    text = re.sub(r"(?i)<pre(?=(?:\s[^<>]*)?>\n)", f"<pre {_STARTS_BELOW} ", text)
    text = "\n".join(
        _PLACED_TAG.sub(_tagger(number), line) if "<" in line else line
        for number, line in enumerate(text.split("\n"), first_line)
    )
    first_row = re.search(r"<(table|tr|thead|tbody)[\s>]", text, re.I)
    if first_row and first_row[1].lower() != "table":  # rows that were copied without their table
        text = f"{text[: first_row.start()]}<table>{text[first_row.start() :]}"
    page = LexborHTMLParser(text)
    apply_style_sheets(page)
    reader = _PageReader(path, title, first_line)
    try:
        if page.body:
            reader.walk(page.body)
    except RecursionError:
        raise _too_deep(path) from None
    return reader.blocks


def as_declared(path: Path, content: bytes, detected: Decoded) -> Decoded:
    """A page that isn't Unicode, in the charset that the parser finds declared, if there is one."""
    if _depth(detected.text) > _DEEPEST:
        raise _too_deep(path)
    page = LexborHTMLParser(content, encoding=True)
    if page.raw_html == content:
        return detected
    labels = (_CHARSET.search(meta.html or "") for meta in page.css("meta"))
    label = next((found[1] for found in labels if found), "it declares")
    if _MEANS_WINDOWS_1252.fullmatch(label):
        return decode(content, path, "cp1252")
    return Decoded(with_newlines(page.raw_html.decode(errors="replace")), label)


def _too_deep(path: Path) -> InputError:
    return InputError(f"{path}: its HTML elements are nested too deeply to be read.")


def _tagger(number: int) -> Callable[[re.Match[str]], str]:
    return lambda tag: f"{tag[0]} {_LINE}={number} "


def _depth(text: str) -> int:
    depth = deepest = 0
    for closing, cell in _NESTING_TAG.findall(text):
        if cell:  # which closes whatever the last one left open
            depth = 0
        else:
            depth = max(depth + (-1 if closing else 1), 0)
            deepest = max(deepest, depth)
    return deepest


class _PageReader:
    def __init__(self, path: Path, title: str, first_line: int) -> None:
        self.path = path
        self.grids = Grids(path)
        self.blocks: list[Block] = []
        self.first_line = first_line
        self.heading = title  # the last one, if no table has taken it
        self.sentence = ""  # the last stretch of text
        self.sentence_ended = False

    def walk(self, parent: LexborNode) -> None:
        for node in parent.iter(include_text=True):
            if node.is_text_node:
                self._add_text(node.text_content or "")
            elif not node.is_element_node or node.tag in UNSHOWN:
                continue
            elif node.tag == "table":
                self._read_table(node)
            elif node.tag == "pre":
                self._read_preformatted(node)
            elif node.tag in _HEADINGS and not node.css_first("table"):
                self.heading, self.sentence = as_title(shown_text(node)[0]), ""
            elif not is_hidden(node.attributes) or node.css_first("table"):
                # A hidden table is still read: it is usually behind a tab or a fold.
                self.sentence_ended |= node.tag in BREAKS
                self.walk(node)
                self.sentence_ended |= node.tag in BREAKS

    def _add_text(self, text: str) -> None:
        if self.sentence_ended and text.strip():
            self.sentence, self.sentence_ended = "", False
        self.sentence += text

    def _take_title(self) -> str:
        title = self.heading or as_title(self.sentence.strip().rpartition("\n\n")[2])
        self.heading = self.sentence = ""
        return title

    def _source_line(self, attributes: dict[str, str | None]) -> int:
        text = attributes.get(_LINE) or ""
        return int(text) if text.isdecimal() else self.first_line

    def _read_preformatted(self, node: LexborNode) -> None:
        start = self._source_line(node.attributes)
        if _STARTS_BELOW in node.attributes:  # the parser drops a newline straight after the tag
            start += 1
        for mark in node.css("sup, .pagenum, .fnanchor"):
            mark.replace_with(" " * len(mark.text()))
        self.blocks += loose_blocks(self.path, node.text(), start, self._take_title())

    def _read_table(self, table: LexborNode) -> None:
        title = self._take_title()
        heads: list[list[MarkedRow]] = []
        bodies: list[list[MarkedRow]] = []
        feet: list[list[MarkedRow]] = []
        hidden: list[str] = []
        holders: list[LexborNode] = []
        for part in table.iter():
            if part.tag == "caption":
                title = " ".join(shown_text(part)[0].split()) or title
            elif part.tag in ("thead", "tbody", "tfoot"):
                rows = [self._row(row, hidden, holders) for row in part.iter() if row.tag == "tr"]
                is_head = part.tag == "thead"
                for row in rows:
                    row.is_heading = is_head
                if part.tag == "tfoot":
                    feet.append(rows)
                else:
                    (heads if is_head and not heads else bodies).append(rows)
        block = self.grids.block([*heads, *bodies, *feet], "page", title)
        if not table.css_first("caption"):
            block.texts_above = _texts_above(table)
        if hidden:
            block.notes.append(f"Hidden in the page, and not read: {some_of(hidden)}.")
        if any(line.filled for line in block.lines):
            self.blocks.append(block)
        for cell in holders:
            self.walk(cell)
        self.sentence = ""

    def _row(self, row: LexborNode, hidden: list[str], holders: list[LexborNode]) -> MarkedRow:
        """Adds what it leaves out to `hidden`, and cells with tables inside them to `holders`."""
        attributes = row.attributes
        nodes = [node for node in row.iter() if node.tag in ("td", "th")]
        implied = _LINE not in attributes and bool(nodes)
        source_line = self._source_line(nodes[0].attributes if implied else attributes)
        if is_hidden(attributes):
            hidden.append(f"the row at line {source_line}")
            return MarkedRow(source_line, [])
        cells = []
        has_tables = row.css_first("table, pre") is not None
        for node in nodes:
            attributes = node.attributes
            cell = MarkedCell("", self._source_line(attributes), is_heading=node.tag == "th")
            if len(attributes) > 1:
                cell.columns = span_of(attributes.get("colspan"))
                cell.rows = span_of(attributes.get("rowspan"))
            if len(attributes) > 1 and is_hidden(attributes):
                hidden.append(f"a cell at line {cell.source_line}")
                if takes_no_room(attributes):
                    continue
            else:
                cell.text, cell.left_out = shown_text(node)
            if has_tables and _holds_a_table(node):
                holders.append(node)
            cells.append(cell)
        return MarkedRow(source_line, cells)


def _texts_above(table: LexborNode) -> list[str]:
    """The short blocks just before a table, but for those that a layout's boxes put in the margin."""
    is_wrapped = table.parent and len([*islice(table.parent.iter(), 2)]) == 1
    node = table.parent if table.parent and is_wrapped else table
    left, right = _sides(node) or (0, math.inf)
    texts: list[str] = []
    while node.prev and len(texts) < _MOST_TEXTS_ABOVE:
        node = node.prev
        if node.tag not in ("p", "div") and (node.text() or "").strip():
            break
        if node.is_element_node and left <= sum(_sides(node) or (left, left)) / 2 <= right:
            if node.css_first("table") or not as_title(node.text()):
                break
            texts.insert(0, as_title(shown_text(node)[0]))
    return texts


def _sides(node: LexborNode) -> tuple[float, float] | None:
    box = _BOX.match(node.attributes.get("data-bbox") or "")
    return (int(box[1]), int(box[2])) if box else None


def _holds_a_table(cell: LexborNode) -> bool:
    return bool(cell.css_first("pre")) or any(map(is_table_of_its_own, cell.css("table")))
