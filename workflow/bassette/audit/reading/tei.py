"""The tables of a TEI document, or of a piece of one."""

import re
from collections.abc import Iterator
from html.entities import html5
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from bassette.audit.reading.cell_text import some_of
from bassette.audit.reading.lines import Block, as_title, check_cell_count
from bassette.audit.reading.spans import Grids, MarkedCell, MarkedRow, span_of
from bassette.audit.reading.tei_text import GAP, Document, PageText
from bassette.errors import InputError, quoted

_LINE = " line"  # no attribute of the document can have this name
_LONGEST_ENTITY = 200
_ROLES_OF_A_HEADING = {"label", "header", "head"}

Remarks = dict[str, list[str]]  # each with the texts and places that it is made of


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


def _within(parent: Element, tag: str) -> Iterator[Element]:
    """A table's rows or a row's cells, even where an editor's element is wrapped around them."""
    for child in parent:
        if child.tag == tag:
            yield child
        elif child.tag not in ("table", "note"):
            yield from _within(child, tag)


def _is_heading(element: Element) -> bool:
    return not _ROLES_OF_A_HEADING.isdisjoint(element.get("role", "").split())


def _row(row: Element, document: Document, remarks: Remarks) -> MarkedRow:
    cells = []
    for cell in _within(row, "cell"):
        page = PageText(document, cell, is_heading=_is_heading(row))
        line, rows = int(cell.attrib[_LINE]), span_of(cell.get("rows")) or 1
        columns = span_of(cell.get("cols"))
        cells.append(
            MarkedCell(
                page.text, line, columns, rows, _is_heading(cell), page.left_out, page.unsure
            )
        )
        for remark, text in page.remarks:
            remarks.setdefault(remark, []).append(f"{quoted(text)} at line {line}")
    return MarkedRow(int(row.attrib[_LINE]), cells, _is_heading(row))


def _head_of(element: Element, document: Document) -> str:
    heads = (PageText(document, head, is_heading=True).text for head in element.findall("head"))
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
        document = Document(root)
        titles = {
            table: as_title(_head_of(parent, document))
            for parent in root.iter()
            if (table := parent.find("table")) is not None
        }
        for table in root.iter("table"):
            remarks: Remarks = {}
            if rows := [_row(row, document, remarks) for row in _within(table, "row")]:
                block = grids.block(
                    [rows], "tei", _head_of(table, document) or titles.get(table, "")
                )
                block.notes += [f"{remark}: {some_of(texts)}." for remark, texts in remarks.items()]
                blocks.append(block)
    except RecursionError:
        raise InputError(f"{path}: its XML elements are nested too deeply to be read.") from None
    if not blocks:
        raise InputError(f"{path} is XML with no TEI table of rows and cells in it.")
    return blocks
