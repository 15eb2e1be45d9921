"""The printed edition in HTML. Its cells are many, so no template writes them."""

from collections.abc import Iterable, Iterator
from html import escape

from markupsafe import Markup

from bassette.edition.exports.printed.mathematics import is_tall
from bassette.edition.exports.printed.records import (
    GAP,
    Apparatus,
    Block,
    Display,
    Face,
    Item,
    Math,
    Paragraph,
    PrintedEdition,
    Sheet,
    Side,
    Small,
    Stemma,
    Text,
)

_SPANS = {
    Face.BOLD: "<strong>{}</strong>",
    Face.ITALIC: "<em>{}</em>",
    Face.MACHINE: '<small class="machine">{}</small>',
    Face.SIGN: "<sup>{}</sup>",
    Face.PHANTOM: '<span data-room="{}"></span>',
    Face.BEFORE: '<span class="before">{}</span>',
    Face.AFTER: '<span class="after">{}</span>',
    Face.HUNG: '<sup class="after">{}</sup>',
}
# Where a name stands from its node, in points, and which of its ends is there.
_SIDES = {Side.LEFT: (-6, 3, "end"), Side.RIGHT: (3, 3, "start"), Side.ABOVE_LEFT: (-3, -3, "end")}
_THIN_SPACE = '<mspace width="0.17em"></mspace>'


def _math(math: Math) -> str:
    text, children = escape(math.text), [_math(child) for child in math.children]
    match math.tag:
        case "function":
            return f"<mi>{text}</mi>"
        case "call":
            return f"<mrow>{_THIN_SPACE}{children[0]}{_THIN_SPACE}{children[1]}</mrow>"
        case "fenced":
            stretches = str(is_tall(math)).lower()
            opening, closing = (f'<mo stretchy="{stretches}">{fence}</mo>' for fence in math.text)
            return f"<mrow>{opening}{children[0]}{closing}</mrow>"
        case "binomial":
            stack = f'<mfrac linethickness="0">{"".join(children)}</mfrac>'
            return f"<mrow><mo>(</mo>{stack}<mo>)</mo></mrow>"
        case "mfrac":
            return f'<mfrac displaystyle="true">{"".join(children)}</mfrac>'
        case "mo" if text in ("°", "/", "!"):
            return f'<mo lspace="0" rspace="0" stretchy="false">{text}</mo>'
    return f"<{math.tag}>{text}{''.join(children)}</{math.tag}>"


def _text(text: Text) -> str:
    pieces = []
    for piece in text:
        if isinstance(piece, str):
            pieces.append(escape(piece))
        elif isinstance(piece, Math):
            pieces.append(f'<math displaystyle="true">{_math(piece)}</math>')
        else:
            pieces.append(_SPANS[piece.face].format(escape(piece.text)))
    return "".join(pieces)


def _stemma(stemma: Stemma) -> Iterator[str]:
    width, height = f"{stemma.width:.0f}", f"{stemma.height:.0f}"
    yield f'<svg width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}">'
    for stroke in stemma.strokes:
        dotted = ' class="dotted"' if stroke.is_dotted else ""
        start = f"M{stroke.x:.1f} {stemma.height - stroke.y:.1f}"
        yield f'<path d="{start}l{stroke.across:.1f} {-stroke.up:.1f}"{dotted}/>'
    for name in stemma.names:
        across, down, anchor = _SIDES[name.side]
        place = f'x="{name.x + across:.1f}" y="{stemma.height - name.y + down:.1f}"'
        yield f'<text class="{name.side}" {place} text-anchor="{anchor}">{escape(name.text)}</text>'
    yield "</svg>"


def _sheet(sheet: Sheet) -> Iterator[str]:
    kinds = ["one-page"] * sheet.is_one_page + ["wraps"] * any(one.wraps for one in sheet.columns)
    width = sum(one.width + GAP for one in sheet.columns)
    yield f'<table class="{" ".join(kinds)}" style="width:{width:.1f}ch"><colgroup>'
    for column in sheet.columns:
        ruled = ' class="ruled"' if column.is_ruled else ""
        yield f'<col style="width:{column.width + GAP:.1f}ch"{ruled}>'
    yield "</colgroup><thead>"
    if sheet.caption:
        yield f'<tr class="caption"><th colspan="{len(sheet.columns)}">{escape(sheet.caption)}'
    titles = (f"<th>{'<br>'.join(map(_text, one.heading))}" for one in sheet.columns)
    yield f'<tr class="titles">{"".join(titles)}'
    if sheet.units:
        yield "<tr>" + "".join(f"<th>{_text(units)}" for units in sheet.units)
    yield "<tbody>"
    for row in sheet.rows:
        yield "<tr><td>" + "<td>".join(map(_text, row))
    yield "</table>"


def _block(block: Block) -> Iterable[str]:
    match block:
        case Paragraph(text):
            return [f"<p>{_text(text)}</p>"]
        case Display(text):
            return [f'<p class="display">{_text(text)}</p>']
        case Item(label, text):
            return [f'<p class="item"><span>{_text(label)}</span> {_text(text)}</p>']
        case Small(text):
            return [f'<p class="small">{_text(text)}</p>']
        case Stemma():
            return _stemma(block)
        case Sheet():
            return _sheet(block)
        case Apparatus(lines):
            return ['<div class="apparatus">', *(f"<p>{_text(one)}</p>" for one in lines), "</div>"]


def edition_html(printed: PrintedEdition) -> Markup:
    """With the machine's notes, which the style sheet hides unless they are asked for."""
    lines = [f'<p class="title">{escape(printed.title)}</p>']
    centred = filter(None, [printed.byline, *printed.sources])
    lines += [f'<p class="source">{escape(text)}</p>' for text in centred]
    for section in printed.sections:
        kind = "section new-page" if section.begins_a_page else "section"
        lines.append(f'<p class="{kind}" role="heading" aria-level="2">{escape(section.title)}</p>')
        lines += [line for block in section.blocks for line in _block(block)]
    return Markup("\n".join(lines))
