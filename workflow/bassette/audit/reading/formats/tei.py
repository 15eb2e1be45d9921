"""The tables of a TEI document, or of a piece of one."""

import re
from collections.abc import Iterator
from html.entities import html5
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from bassette.audit.reading.formats.cell_text import TextRun, TextStyle, plain_text_of, some_of
from bassette.audit.reading.formats.spans import Grids, MarkedCell, MarkedRow, span_of
from bassette.audit.reading.lines import Block, as_title, check_cell_count
from bassette.errors import InputError, quoted

GAP = "[?]"  # which no notation reads, so that the cell is illegible rather than short of a digit
_UNSHOWN = {"fw", "figDesc", "desc", "certainty", "precision", "respons", "index", "witDetail"}
_UNSHOWN |= {"ex", "rt", "interp", "interpGrp", "span", "spanGrp", "listTranspose", "table"}
_BREAKS = {"lb", "p", "ab", "l", "item", "space", "cell", "cb", "pb"}
_ORIGINAL = {"sic", "orig", "abbr", "am"}
_EDITORIAL = {"corr", "reg", "expan", "ex", "supplied"}
# When empty, these stand for something on the page that the file doesn't spell out.
_PLACEHOLDERS = {"g", "graphic", "num", "measure", "formula", "include", "ellipsis"}
_NEVER_WRITTEN = re.compile(r"omi[st]|subaudible|explanation")  # reasons for supplying text
_OUTSIDE_THE_CELL = re.compile(r"margin|opposite|overleaf|bottom|top|foot")  # places of an addition

_RAISED = re.compile(r"\b(?:sup|super|super-?script\w*|superior|raised)\b")
_LOWERED = re.compile(r"\b(?:sub|sub-?script\w*|inferior|lowered)\b")
_STRUCK = re.compile(r"\b(?:(?:over)?str[iu]c?k|line-?through|cross(?:ed)?[-_ ]?out|expun[cg])")
_OVERLINED = re.compile(r"\b(?:overline|overbar|supraline)d?\b")
_OVERLINE = "\u0305"
_SIMPLE_SELECTOR = re.compile(r"""(\w*)(?:\[(\w+)~?=["']?([^"'\]]*)["']?\])?""")
_MOST_SELECTORS = 200

_SUPPLIED = "Supplied by the editor, and not on the page"
_UNCLEAR = "Read as transcribed, though marked as unclear"
_ONLY_THE_EDITORS = "the file has the editor's reading, and not the page's"
_SEVERAL_READINGS = "the file has several readings, and doesn't say which is the page's"
_DELETED = "it is struck out"
_REVISED = "the order of its revisions can't be followed"
_DOUBTS_AROUND_A_CELL = {
    "supplied": _ONLY_THE_EDITORS,
    "corr": _ONLY_THE_EDITORS,
    "reg": _ONLY_THE_EDITORS,
    "del": _DELETED,
    "rdg": _SEVERAL_READINGS,
}

_LINE = " line"  # no attribute of the document can have this name
_LONGEST_ENTITY = 200
_ROLES_OF_A_HEADING = {"label", "header", "head"}

Remarks = dict[str, list[str]]  # each with the texts and places that it is made of


def _ids_in(pointers: str | None) -> list[str]:
    return [pointer.removeprefix("#") for pointer in (pointers or "").split()]


def _words(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


class ParsedTei:
    """What the rest of a document says of its cells: renditions, glyphs and changes from afar."""

    def __init__(self, root: Element) -> None:
        self.by_id = {name: one for one in root.iter() if (name := one.get("xml:id"))}
        self._selectors = [
            (found.groups(), _words(rendition))
            for rendition in root.iter("rendition")
            for selector in rendition.get("selector", "").split(",")
            if selector and (found := _SIMPLE_SELECTOR.fullmatch(selector.strip()))
        ][:_MOST_SELECTORS]
        # Whoever reads back an edition that we exported means its text, emendations and all.
        agents = root.iterfind("teiHeader//respStmt/name")
        self.is_our_edition = any(agent.text == "bassette" for agent in agents)
        self.doubts: dict[Element, str] = {}  # why an element can't be read faithfully
        self._doubt_what_is_pointed_at(root)
        self._doubt_deleted_spans(root)
        self._doubt_cells(root, "")

    def _doubt_what_is_pointed_at(self, root: Element) -> None:
        for element in root.iter():
            if element.tag in ("undo", "redo"):
                pointers, doubt = [element], _REVISED
            elif element.tag == "transpose":
                pointers, doubt = list(element), "it is marked to be transposed"
            elif element.tag == "alt":
                pointers, doubt = [element], _SEVERAL_READINGS
            else:
                continue
            for name in (name for one in pointers for name in _ids_in(one.get("target"))):
                if name in self.by_id:
                    self.doubts[self.by_id[name]] = doubt

    def _doubt_deleted_spans(self, root: Element) -> None:
        ends: set[str] = set()
        for element in root.iter():
            if element.tag == "delSpan":
                ends.update(name for name in _ids_in(element.get("spanTo")) if name in self.by_id)
            if ends and element.tag not in ("row", "table"):
                self.doubts[element] = "it lies in a passage that is struck out"
            ends.discard(element.get("xml:id", ""))

    def _doubt_cells(self, parent: Element, doubt: str) -> None:
        """Hand a doubt about a row, a table or what is around them down to the cells."""
        for child in parent:
            if child.tag == "cell" and doubt:
                self.doubts.setdefault(child, doubt)
            own = _DOUBTS_AROUND_A_CELL.get(child.tag, "")
            if child.tag in ("row", "table"):
                own = (
                    _DELETED if _STRUCK.search(self.look_of(child)) else self.doubts.get(child, "")
                )
            self._doubt_cells(child, doubt or own)

    def look_of(self, element: Element) -> str:
        """All that is said of how it looks, in words or in CSS."""
        said = [element.get("rend", ""), element.get("style", "")]
        for name in _ids_in(element.get("rendition")):
            rendition = self.by_id.get(name)
            said.append(name if rendition is None else _words(rendition) or name)
        for (tag, attribute, value), look in self._selectors:
            if tag in ("", element.tag) and (
                not attribute or value in element.get(attribute, "").split()
            ):
                said.append(look)
        return " ".join(said).lower()

    def is_unknown(self, rendition: str) -> bool:
        """Whether it is neither declared here, nor a word that tells its meaning, as `#bold` does."""
        return rendition.removeprefix("#") not in self.by_id and not rendition[-1].isalpha()

    def character(self, glyph: Element) -> str:
        """What an empty `g` is declared to stand for, if anything."""
        declared = self.by_id.get(glyph.get("ref", "").removeprefix("#"))
        mappings = [] if declared is None else declared.findall("mapping")
        return next((_words(one) for one in mappings if one.get("type", "").upper() != "PUA"), "")


class PageText:
    """Of one cell or title. In a heading, the editor's words are kept: no verdict is passed on them."""

    def __init__(self, document: ParsedTei, element: Element, is_heading: bool) -> None:
        self._document, self._is_heading = document, is_heading
        self._restored: set[Element] = set()
        self._styles: list[TextStyle] = []  # of the texts read so far
        self.unsure = ""  # why it can't be read faithfully, if it can't
        self.remarks: list[
            tuple[str, str]
        ] = []  # for the user, each with the text that it is about
        runs: list[TextRun] = []
        for text, style in self._runs(element, TextStyle.PLAIN):
            runs.append((text, style))
            if text.strip():
                self._styles.append(style)
        self.text, self.left_out = plain_text_of(runs)
        if set(self._styles) - {TextStyle.NOTE} == {TextStyle.STRUCK}:
            self.unsure = _DELETED

    def _doubt(self, reason: str, style: TextStyle) -> None:
        if style is not TextStyle.NOTE:
            self.unsure = self.unsure or reason

    def _style_of(self, element: Element, look: str, outer: TextStyle) -> TextStyle:
        tag = element.tag
        if outer is TextStyle.NOTE or tag in ("note", "noteGrp", "metamark"):
            return TextStyle.NOTE
        is_raised = outer is TextStyle.RAISED or _RAISED.search(look)
        is_a_later_link = TextStyle.PLAIN in self._styles and element.get("target")
        if tag == "ref" and (
            is_raised or is_a_later_link or "note" in element.get("type", "").lower()
        ):
            return TextStyle.NOTE
        if (
            tag == "restore"
            and outer is TextStyle.STRUCK
            and not self._restored & set(element.iter())
        ):
            return TextStyle.PLAIN
        is_deleted = tag == "del" or (tag == "mod" and element.get("type", "").startswith("del"))
        if (is_deleted or _STRUCK.search(look)) and element not in self._restored:
            return TextStyle.STRUCK
        if (
            outer is TextStyle.STRUCK or tag == "add"
        ):  # a figure added over the line is no note mark
            return outer
        return (
            TextStyle.RAISED if is_raised else TextStyle.LOWERED if _LOWERED.search(look) else outer
        )

    def _runs(self, element: Element, outer: TextStyle) -> Iterator[TextRun]:
        tag, document = element.tag, self._document
        if element in document.doubts:
            self._doubt(document.doubts[element], outer)
        if tag in _UNSHOWN:
            return
        if tag == "restore":
            self._restore(element, outer)
        look = document.look_of(element)
        style = self._style_of(element, look, outer)
        self._check(element, style)
        if tag in _BREAKS and element.get("break") != "no":
            yield "\n", outer
        if (text := self._in_place_of(element, style)) is not None:
            yield text, style
        elif tag in ("choice", "app"):
            chosen = (
                self._choice(element, style) if tag == "choice" else self._reading(element, style)
            )
            yield from () if chosen is None else self._runs(chosen, style)
        elif _OVERLINED.search(look):  # a logarithm's negative characteristic
            for text, kind in self._content(element, style):
                yield re.sub(r"(\d)", rf"\1{_OVERLINE}", text), kind
        else:
            yield from self._content(element, style)

    def _content(self, parent: Element, style: TextStyle) -> Iterator[TextRun]:
        children = list(parent)
        texts = [parent.text or "", *(child.tail or "" for child in children)]
        for place, child in enumerate(children):
            # This space only lays out the XML.
            if parent.tag == "subst" or child.get("break") == "no":
                texts[place], texts[place + 1] = texts[place].rstrip(), texts[place + 1].lstrip()
        yield texts[0].replace("\n", " "), style
        for child, tail in zip(children, texts[1:], strict=True):
            yield from self._runs(child, style)
            yield tail.replace("\n", " "), style

    def _restore(self, element: Element, style: TextStyle) -> None:
        """It cancels the one deletion that it encloses."""
        deletions = [
            one
            for one in element.iter()
            if one is not element
            and (one.tag == "del" or _STRUCK.search(self._document.look_of(one)))
        ]
        self._restored.update(deletions)
        is_nested = any(one.find(".//del") is not None for one in deletions)
        if is_nested or element.find(".//add") is not None:
            self._doubt(_REVISED, style)

    def _check(self, element: Element, style: TextStyle) -> None:
        """Note what keeps the element's own text from being taken for the page's."""
        tag = element.tag
        is_silently_expanded = tag == "expan" and element.find(".//ex") is None
        if (tag in ("corr", "reg") or is_silently_expanded) and not self._is_heading:
            self._doubt(_ONLY_THE_EDITORS, style)
        elif "exclude" in element.attrib:
            self._doubt(_SEVERAL_READINGS, style)
        elif tag == "add" and _OUTSIDE_THE_CELL.search(element.get("place", "")):
            # Unless it fills a blank or replaces what is struck out, it may be a rival reading.
            if self._styles[-1:] == [TextStyle.PLAIN] and not self._is_heading:
                self._doubt("an addition in the margin may complete it or correct it", style)
        elif tag == "unclear" and style is not TextStyle.NOTE and _words(element):
            self.remarks.append((_UNCLEAR, _words(element)))
        elif tag == "hi" and style is TextStyle.PLAIN and _words(element).isdecimal():
            pointers = element.get("rendition", "").split()
            if any(self._document.is_unknown(pointer) for pointer in pointers):
                self._doubt("its rendition is not declared, and may be a note's mark", style)

    def _in_place_of(self, element: Element, style: TextStyle) -> str | None:
        """The page's text for an element whose content isn't that, or else None."""
        tag = element.tag
        if tag == "gap":
            if re.search("sampling|editorial|irrelevant", element.get("reason", "")):
                self._doubt("the transcriber left it out", style)
            return GAP
        if tag == "supplied" and not self._is_heading and style is not TextStyle.NOTE:
            self.remarks.append((_SUPPLIED, _words(element)))
            return "" if _NEVER_WRITTEN.search(element.get("reason", "").lower()) else GAP
        if _words(element):
            if tag == "formula" and len(element) and "".join(_words(element).split()).isdecimal():
                self._doubt("its figures are laid out as a formula", style)
            return None
        if tag in ("unclear", "damage") and not len(element):
            return GAP
        if tag == "g" and (character := self._document.character(element)):
            return character
        if tag in _PLACEHOLDERS or "copyOf" in element.attrib or "sameAs" in element.attrib:
            self._doubt(f"the file doesn't spell out what its <{tag}> stands for", style)
            return GAP
        return None

    def _choice(self, choice: Element, style: TextStyle) -> Element | None:
        originals = [one for one in choice if one.tag in _ORIGINAL]
        originals = originals or [one for one in choice if one.tag not in _EDITORIAL]
        return self._the_one(originals or list(choice), style)

    def _reading(self, entry: Element, style: TextStyle) -> Element | None:
        """The lemma of an apparatus's entry, unless it is an editor's conjecture."""
        if "from" in entry.attrib:
            return None  # the page's reading stands in the text, and the entry points back to it
        readings = list(_readings_in(entry))
        attested = [
            one for one in readings if self._document.is_our_edition or not _is_conjecture(one)
        ]
        if readings and not attested:
            self._doubt(_ONLY_THE_EDITORS, style)
        # A group's own lemma speaks only for that group.
        lemmas = [one for one in attested if one.tag == "lem"]
        outermost = [one for one in entry if one in lemmas]
        return self._the_one(outermost or lemmas or attested or readings, style)

    def _the_one(self, rivals: list[Element], style: TextStyle) -> Element | None:
        if len(set(map(_words, rivals))) > 1:
            self._doubt(_SEVERAL_READINGS, style)
        return rivals[0] if rivals else None


def _readings_in(entry: Element) -> Iterator[Element]:
    for child in entry:
        if child.tag == "rdgGrp":
            yield from _readings_in(child)
        elif child.tag in ("lem", "rdg"):
            yield child


def _is_conjecture(reading: Element) -> bool:
    is_an_editors = "resp" in reading.attrib or "source" in reading.attrib
    is_called_so = re.match("conj|emend", reading.get("type", ""))
    return "wit" not in reading.attrib and bool(is_an_editors or is_called_so)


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


def _row(row: Element, document: ParsedTei, remarks: Remarks) -> MarkedRow:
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


def _head_of(element: Element, document: ParsedTei) -> str:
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
        document = ParsedTei(root)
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
