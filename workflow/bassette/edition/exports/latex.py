"""The printed edition, and the apparatus alone, as LaTeX documents."""

from collections.abc import Iterable, Iterator

from bassette.edition.exports.latex_math import latex_math
from bassette.edition.exports.latex_text import LONGEST_CELL, LONGEST_PROSE, document, latex
from bassette.edition.exports.printed.records import (
    GAP,
    Apparatus,
    Block,
    Column,
    Display,
    Face,
    Item,
    Math,
    Paragraph,
    PrintedEdition,
    Sheet,
    Side,
    Small,
    Span,
    Stemma,
    Text,
)
from bassette.edition.exports.publication import Publication
from bassette.edition.exports.wording import EMPTY, remarks
from bassette.edition.exports.workbooks import MEANINGS
from bassette.edition.records import OMITTED, Reading
from bassette.table.terms import Status

_DOTS = 10  # to a branch of no known direction
_ROWS_KEPT_TOGETHER = 2  # at a table's start, so that no heading stands alone
_COMMANDS = {
    Face.BOLD: r"\textbf",
    Face.ITALIC: r"\textit",
    Face.MACHINE: r"\Machine",
    Face.SIGN: r"\Raised",
    Face.PHANTOM: r"\hphantom",
    Face.BEFORE: r"\llap",
    Face.AFTER: r"\rlap",
    Face.HUNG: r"\Sign",
}
_SIDES = {
    Side.LEFT: r"\makebox(0,0)[r]{%s\ \ }",
    Side.RIGHT: r"\makebox(0,0)[l]{\ \textit%s}",
    Side.ABOVE_LEFT: r"\makebox(0,0)[br]{\raisebox{2pt}{\footnotesize%s\ }}",
}
_LAYOUT = [
    r"\newlength\Digit",
    r"\newcommand\TableType{\small\settowidth\Digit{0}\setlength\tabcolsep{%s\Digit}}" % (GAP / 2),
    r"\newcolumntype{C}[1]{>{\centering\arraybackslash}b{#1\Digit}}",
    r"\newcolumntype{L}[1]{>{\raggedright\arraybackslash}p{#1}}",
    r"\newcommand\Raised[1]{\textsuperscript{\bfseries#1}}",
    r"\newcommand\Sign[1]{\rlap{\Raised{#1}}}",
    r"\newcommand\Machine[1]{{\footnotesize#1}}",
    r"\newcommand\Entry[1]{{\raggedright\hangindent1.5em #1\par}}",
    r"\newcommand\Witness[2]{{\raggedright\hangindent4em\leavevmode"
    r"\sbox0{#1\quad}\makebox[\ifdim\wd0>4em\wd0\else4em\fi][l]{#1}#2\par}}",
    r"\setlength\parindent{0pt}\setlength\parskip{3pt}\setlength\extrarowheight{1pt}",
    r"\setlength\columnsep{2em}\frenchspacing\raggedbottom\sloppy",
]


def _prose(text: str) -> str:
    return latex(text, LONGEST_PROSE)


def _text(text: Text, longest: int = LONGEST_PROSE) -> str:
    pieces = []
    for piece in text:
        if isinstance(piece, str):
            pieces.append(latex(piece, longest))
        elif isinstance(piece, Math):
            pieces.append(rf"$\displaystyle {latex_math(piece)}$")
        else:
            pieces.append(_COMMANDS[piece.face] + latex(piece.text, longest))
    # TeX reads a line into a buffer of fixed size.
    return ("%\n" if sum(map(len, pieces)) > LONGEST_PROSE else "").join(pieces)


def _stemma(stemma: Stemma) -> Iterator[str]:
    yield rf"\begin{{center}}\begin{{picture}}({stemma.width:.0f},{stemma.height:.0f})"
    for stroke in stemma.strokes:
        if stroke.is_dotted:
            line = rf"\multiput(0,0)({stroke.across / _DOTS:.2f},0){{{_DOTS}}}{{\circle*{{1}}}}"
        else:
            line = rf"\line({'1,0' if stroke.across else '0,1'}){{{stroke.across + stroke.up:.1f}}}"
        yield rf"\put({stroke.x:.1f},{stroke.y:.1f}){{{line}}}"
    for name in stemma.names:
        yield rf"\put({name.x:.1f},{name.y:.1f}){{{_SIDES[name.side] % latex(name.text)}}}"
    yield r"\end{picture}\end{center}"


def _cell(text: Text, column: Column) -> str:
    """A box of no width can't be broken, nor overfill its column."""
    set_text = _text(text, LONGEST_CELL)
    return rf"\leavevmode{set_text}" if column.wraps else rf"\makebox[0pt]{{{set_text}}}"


def _sheet(sheet: Sheet) -> Iterator[str]:
    def line(texts: Iterable[Text]) -> str:
        return " & ".join(map(_cell, texts, sheet.columns)) + r" \\"

    table = "tabular" if sheet.is_one_page else "longtable"
    columns = "".join(f"C{{{one.width:.1f}}}{'|' * one.is_ruled}" for one in sheet.columns)
    yield r"\begin{center}" if sheet.is_one_page else r"\begingroup"
    yield rf"\TableType\begin{{{table}}}{{{columns}}}"
    if sheet.caption:
        yield rf"\multicolumn{{{len(sheet.columns)}}}{{l}}{{\itshape{latex(sheet.caption)}}} \\"
    titles = (r"\par".join(_cell(text, one) for text in one.heading) for one in sheet.columns)
    yield r"\hline " + " & ".join(titles) + r" \\"
    if sheet.units:
        yield line(sheet.units)
    yield r"\hline" if sheet.is_one_page else r"\hline \endhead \hline \endfoot"
    for count, row in enumerate(sheet.rows):
        yield line(row) + "*" * (count < _ROWS_KEPT_TOGETHER)
    yield r"\hline\end{tabular}\end{center}" if sheet.is_one_page else r"\end{longtable}\endgroup"


def _block(block: Block, machine_notes: bool) -> Iterable[str]:
    def said(text: Text) -> str:
        is_machines = (isinstance(one, Span) and one.face == Face.MACHINE for one in text)
        pairs = zip(text, is_machines, strict=True)
        return _text(tuple(piece for piece, is_so in pairs if machine_notes or not is_so))

    match block:
        case Paragraph(text):
            return [said(text) + r"\par"]
        case Display(text):
            return [rf"\nopagebreak\smallskip{{\centering{said(text)}\par}}\smallskip"]
        case Item(label, text):
            return [rf"\Witness{{{said(label)}}}{{{said(text)}}}"]
        case Small(text):
            return [rf"{{\footnotesize{said(text)}\par}}\nopagebreak"]
        case Stemma():
            return _stemma(block)
        case Sheet():
            return _sheet(block)
        case Apparatus(lines):
            entries = (rf"\Entry{{{said(line)}}}" for line in lines)
            return [r"\begin{multicols}{2}\small\parskip1pt", *entries, r"\end{multicols}"]


def edition_latex(printed: PrintedEdition) -> str:
    lines = [rf"\begin{{center}}\LARGE{_prose(printed.title)}\end{{center}}"]
    centred = filter(None, [printed.byline, *printed.sources])
    lines += [rf"{{\centering{_prose(text)}\par}}" for text in centred]
    for section in printed.sections:
        if section.begins_a_page:
            lines.append(r"\clearpage")
        lines.append(rf"\subsection*{_prose(section.title)}")
        for block in section.blocks:
            lines += _block(block, printed.machine_notes)
    return document(_LAYOUT, lines)


def _section(title: str, paragraphs: Iterable[str]) -> list[str]:
    """Nothing, if there is nothing to say."""
    lines = [rf"\Entry{_prose(paragraph)}" for paragraph in paragraphs]
    return [rf"\subsection*{{{title}}}", *lines] if lines else []


def _reading(reading: Reading, departs: bool) -> str:
    witness = rf"\textit{latex(reading.witness)}"
    if reading.status == OMITTED:
        return f"{witness} {latex('(omitted)')}"
    status = "departure" if departs and reading.status == Status.ERROR else reading.status
    return f"{latex(reading.printed or EMPTY)} {witness} {latex(f'({status})')}"


def apparatus_latex(publication: Publication) -> str:
    entries = publication.entries_less_omissions
    lines = [
        r"\section*{Apparatus: " + latex(publication.title) + "}",
        r"\begin{longtable}{L{1.5cm}L{3cm}L{2.3cm}L{8.4cm}}",
        r"Row & Column & Edition & Readings \\ \hline \endhead",
    ]
    for entry in entries:
        said = [_reading(reading, entry.departs) for reading in entry.readings]
        if notes := " ".join(text for _, text in remarks(entry, {})):
            said.append(rf"{{\small{_prose(notes)}}}")
        cells = [*map(latex, (*publication.address(entry), entry.text)), r"\newline ".join(said)]
        lines.append(" & ".join(cells) + r" \\")
    lines.append(r"\end{longtable}")
    if any(reading.status == Status.NOISE for entry in entries for reading in entry.readings):
        lines.append(latex(f"A reading marked noise is {MEANINGS['noise']}."))
    lines += _section("Omissions", publication.omissions_in_words().values())
    lines += _section("Stale decisions, not applied", publication.stale())
    return document(_LAYOUT, lines)
