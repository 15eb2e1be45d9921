"""The tables of a TEI document, or of a piece of one."""

import re
from collections.abc import Iterator
from html.entities import html5
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from bassette.audit.reading.cell_text import Run, Style, plain_text_of
from bassette.audit.reading.lines import Block, as_title, check_cell_count
from bassette.audit.reading.spans import Grids, MarkedCell, MarkedRow, span_of
from bassette.errors import InputError, quoted

GAP = "[?]"  # which no notation reads, so that the cell is illegible rather than short of a digit
_LINE = " line"  # no attribute of the document can have this name
_LONGEST_ENTITY = 200
_UNSHOWN = {"fw", "figDesc", "desc", "certainty", "index", "rdg"}
_BREAKS = {"lb", "p", "l", "item", "space", "cell", "cb", "pb"}
# An audit is of what the page has, so the editor's alternatives give way.
_EDITORIAL = {"corr", "reg", "expan"}


def _parse(path: Path, source: str | bytes) -> Element:
    """With local names and source lines. No entity is fetched, and none may hold another."""
    builder, parser = TreeBuilder(), expat.ParserCreate()

    def start(name: str, attributes: dict[str, str]) -> None:
        attributes[_LINE] = str(parser.CurrentLineNumber)
        builder.start(name.rpartition(":")[2], attributes)

    def declare(name: str, _: bool, value: str | None, *__: object) -> None:
        if value is not None and (len(value) > _LONGEST_ENTITY or re.search("&[^#]", value)):
            raise InputError(
                f"{path}, line {parser.CurrentLineNumber}: the XML entity {quoted(name)} is long "
                "or holds other entities, and is not expanded."
            )

    def external(*_: object) -> int:
        builder.data(GAP)
        return 1

    parser.UseForeignDTD(True)  # so that an entity of a missing DTD is no error
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda name: builder.end(name.rpartition(":")[2])
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = declare
    parser.ExternalEntityRefHandler = external
    parser.SkippedEntityHandler = lambda name, _: builder.data(html5.get(f"{name};", GAP))
    try:
        parser.Parse(source, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        if isinstance(source, bytes):
            cause += "; if it isn't in the encoding that it declares, give --encoding"
        raise InputError(f"{path}, line {error.lineno}: not well-formed XML ({cause}).") from None
    except InputError:
        raise
    except (LookupError, ValueError):
        raise InputError(
            f"{path} declares an encoding that the XML parser lacks: name it with --encoding."
        ) from None
    return builder.close()


def _style_of(element: Element, outer: Style) -> Style:
    look = " ".join(element.get(name, "") for name in ("rend", "rendition", "style")).lower()
    if outer is Style.NOTE or element.tag in ("note", "metamark"):
        return Style.NOTE
    if element.tag == "ref" and (
        outer is Style.RAISED or "note" in element.get("type", "").lower()
    ):
        return Style.NOTE
    if element.tag == "del":
        return Style.STRUCK
    if re.search(r"\bsup", look):
        return Style.NOTE if element.tag == "ref" else Style.RAISED
    return Style.LOWERED if re.search(r"\bsub", look) else outer


def _runs(parent: Element, style: Style) -> Iterator[Run]:
    children = list(parent)
    if parent.tag == "choice":
        original = [child for child in children if child.tag not in _EDITORIAL]
        children = (original or children)[:1]
    elif parent.tag == "app":
        readings = parent.findall("lem") or parent.findall("rdg")
        if readings:
            yield from _runs(readings[0], style)
        return
    has_text = parent.tag not in ("choice", "subst")
    if has_text:
        yield (parent.text or "").replace("\n", " "), style
    for child in children:
        if child.tag == "gap":
            yield GAP, style
        elif child.tag not in _UNSHOWN and child.tag != "table":
            if child.tag in _BREAKS and child.get("break") != "no":
                yield "\n", style
            inner = _style_of(child, style)
            if child.tag == "ref" and child.get("target") and (parent.text or "").strip():
                inner = Style.NOTE
            yield from _runs(child, inner)
        if has_text:
            yield (child.tail or "").replace("\n", " "), style


def _row(row: Element) -> MarkedRow:
    cells = []
    for cell in row.findall("cell"):
        text, left_out = plain_text_of(_runs(cell, Style.PLAIN))
        columns, rows = span_of(cell.get("cols")), span_of(cell.get("rows")) or 1
        is_heading = cell.get("role") in ("label", "header", "head")
        cells.append(MarkedCell(text, int(cell.attrib[_LINE]), columns, rows, is_heading, left_out))
    return MarkedRow(int(row.attrib[_LINE]), cells, row.get("role") in ("label", "header", "head"))


def _head_of(element: Element) -> str:
    heads = (plain_text_of(_runs(head, Style.PLAIN))[0] for head in element.findall("head"))
    return " ".join(" ".join(heads).split())


def tei_blocks(
    path: Path, text: str, may_be_list: bool = True, content: bytes | None = None
) -> list[Block]:
    """A block for each `table`, under its own `head` or else that of the division that it opens.

    The parser reads the `content`, if that is given, in the charset that it declares.
    """
    check_cell_count(path, text.count("<cell"), text.count("<row"), may_be_list)
    root, grids, blocks = _parse(path, content or text), Grids(path), []
    try:
        titles = {
            table: as_title(_head_of(parent))
            for parent in root.iter()
            if (table := parent.find("table")) is not None
        }
        for table in root.iter("table"):
            if rows := [_row(row) for row in table.findall("row")]:
                blocks.append(grids.block([rows], "tei", _head_of(table) or titles.get(table, "")))
    except RecursionError:
        raise InputError(f"{path}: its XML elements are nested too deeply to be read.") from None
    if not blocks:
        raise InputError(f"{path} is XML with no TEI table of rows and cells in it.")
    return blocks
