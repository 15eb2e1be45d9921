"""The edition, and the apparatus alone, as LaTeX documents."""

from collections.abc import Iterable, Iterator
from functools import cache

from bassette.edition.exports.latex_text import LONGEST_PROSE, document, latex
from bassette.edition.exports.publication import Publication
from bassette.edition.exports.wording import (
    EMPTY,
    MARKS,
    UNDIRECTED,
    EditorialMark,
    Sigla,
    mark_of,
    other_readings,
    remarks,
)
from bassette.edition.exports.workbooks import MEANINGS
from bassette.edition.records import OMITTED, Branch, Reading
from bassette.table.terms import Status

# In points.
_LINE, _STEP, _WIDEST, _TALLEST, _ROOM_FOR_AUTHOR = 16, 36, 360, 600, 40
_DOTS = 10  # to a branch of no known direction
_LONGEST_NAME = 7  # of a lost copy, to fit on its branch


def _leaves(node: Branch) -> int:
    return sum(map(_leaves, node.children)) or 1


def stemma_lines(root: Branch, sigla: Sigla) -> list[str]:
    """A picture with the author on the left, and a line of type for each witness."""
    depth, count = root.depth, _leaves(root)
    step, line = min(_STEP, _WIDEST / max(depth, 1)), min(_LINE, _TALLEST / count)
    heights = ((count - 0.5 - place) * line for place in range(count))
    strokes = []

    def put(x: float, y: float, what: str) -> None:
        strokes.append(rf"\put({x:.1f},{y:.1f}){{{what}}}")

    def draw(node: Branch, x: float) -> float:
        """Returns the height at which the node stands."""
        if not node.children:
            y, siglum = next(heights), latex(sigla.get(node.name, node.name))
            put(x, y, rf"\makebox(0,0)[l]{{\ \textit{siglum}}}")
            return y
        ends = [draw(child, x + step) for child in node.children]
        for child, y in zip(node.children, ends, strict=True):
            solid = rf"\line(1,0){{{step:.1f}}}"
            dotted = rf"\multiput(0,0)({step / _DOTS:.2f},0){{{_DOTS}}}{{\circle*{{1}}}}"
            put(x, y, solid if child.directed else dotted)
        put(x, ends[-1], rf"\line(0,1){{{ends[0] - ends[-1]:.1f}}}")
        y = (ends[0] + ends[-1]) / 2
        put(x, y, r"\circle*{3}")
        if node.name and node is not root:
            name = latex(node.name, _LONGEST_NAME)
            put(x - 2, y + 2, rf"\makebox(0,0)[br]{{\footnotesize{name}}}")
        return y

    put(_ROOM_FOR_AUTHOR, draw(root, _ROOM_FOR_AUTHOR), r"\makebox(0,0)[r]{Author\ \ }")
    size = f"({_ROOM_FOR_AUTHOR + (depth + 0.5) * step:.0f},{count * line:.0f})"
    lines = [rf"\begin{{center}}\begin{{picture}}{size}", *strokes, r"\end{picture}\end{center}"]
    return lines if root.is_rooted else [*lines, rf"{{\small {latex(UNDIRECTED)}}}\par"]


SIGNS = {
    EditorialMark.CHOSEN: "?",
    EditorialMark.DOUBTED: "!",
    EditorialMark.KEPT: r"\textdagger",
    EditorialMark.EMENDED: "*",
    EditorialMark.RETRANSCRIBED: r"\textdaggerdbl",
}
# Widths, in ems of the table's type.
_PAGE, _GAP, _WIDEST_COLUMN, _WIDEST_HEADING = 52.0, 1.3, 18.0, 9.0
_DIGIT, _POINT, _CAPITAL, _SLACK = 0.52, 0.36, 0.85, 0.3
_HEADING_LINES = 3
_AS_ZEROS = str.maketrans("123456789", "0" * 9)  # all digits are as wide
_ROWS_KEPT_TOGETHER = 2  # at a table's start, so that no heading stands alone


@cache
def _character_width(character: str) -> float:
    if character in " .,;:'":
        return _POINT
    return _DIGIT if character.isdigit() or character in "acefgijlorstz" else _CAPITAL


def _width(text: str) -> float:
    """A little more than LaTeX will need."""
    return sum(map(_character_width, text)) + _SLACK


def _column_width(heading: str, texts: set[str]) -> float:
    longest_word = max(map(_width, heading.split()), default=0)
    wrapped = min(_width(heading) / _HEADING_LINES, _WIDEST_HEADING)
    shapes = {text.translate(_AS_ZEROS) for text in texts}  # few, in a column of numbers
    return min(max(longest_word, wrapped, *map(_width, shapes), 1), _WIDEST_COLUMN)


def _panels(widths: list[float], labels: int) -> list[list[int]]:
    """The columns of each panel. The first so many, the `labels`, begin them all."""
    margin = sum(widths[:labels]) + labels * _GAP
    panels, used = [list(range(labels))], margin
    for column, width in enumerate(widths[labels:], start=labels):
        if used + width + _GAP > _PAGE and len(panels[-1]) > labels:
            panels.append(list(range(labels)))
            used = margin
        panels[-1].append(column)
        used += width + _GAP
    return panels


def table_lines(publication: Publication) -> Iterator[str]:
    """A long table runs over pages, and a wide one is cut into panels."""
    heading = publication.heading()
    lines = publication.lines
    widths = [_column_width(text, {line[j] for line in lines}) for j, text in enumerate(heading)]
    labels = len(publication.labels.headings)
    panels = _panels(widths, labels)

    def cell(row: int, column: int) -> str:
        entry = publication.entry_at(row, column)
        mark = mark_of(entry) if entry else None
        return latex(lines[row][column]) + (rf"\Sign{{{SIGNS[mark]}}}" if mark else "")

    for section, rows in publication.parts():
        for number, panel in enumerate(panels, start=1):
            columns = [f"R{{{widths[column]:.1f}em}}" for column in panel]
            columns.insert(labels, "|")
            yield rf"{{\small\begin{{longtable}}{{{''.join(columns)}}}"
            part = f"part {number} of {len(panels)}" if len(panels) > 1 else ""
            if caption := ", ".join(filter(None, [section, part])):
                yield rf"\multicolumn{{{len(panel)}}}{{l}}{{\itshape{latex(caption)}}} \\"
            titles = " & ".join(latex(heading[column]) for column in panel)
            yield rf"\hline {titles} \\ \hline \endhead \hline \endfoot"
            for count, row in enumerate(rows):
                end = r" \\*" if count < _ROWS_KEPT_TOGETHER else r" \\"
                yield " & ".join(cell(row, column) for column in panel) + end
            yield r"\end{longtable}}"


_LAYOUT = [
    r"\newcolumntype{R}[1]{>{\raggedleft\arraybackslash}b{#1}}",
    r"\newcolumntype{L}[1]{>{\raggedright\arraybackslash}p{#1}}",
    r"\newcommand\Sign[1]{\rlap{\textsuperscript{\bfseries#1}}}",
    r"\newcommand\Entry[1]{{\raggedright\hangindent2em #1\par}}",
    r"\setlength\parindent{0pt}\setlength\parskip{3pt}\setlength\extrarowheight{1pt}\sloppy",
]


def _prose(text: str) -> str:
    return latex(text, LONGEST_PROSE)


def _section(title: str, paragraphs: Iterable[str]) -> list[str]:
    """Nothing, if there is nothing to say."""
    lines = [rf"\Entry{{{paragraph}}}" for paragraph in paragraphs]
    return [rf"\subsection*{{{title}}}", *lines] if lines else []


def _closing_sections(publication: Publication) -> list[str]:
    return [
        *_section("Omissions", map(_prose, publication.omissions_in_words().values())),
        *_section("Stale decisions, not applied", map(_prose, publication.stale())),
    ]


def _witnesses(publication: Publication) -> list[str]:
    lines = (
        rf"\makebox[2em][l]{{\textit{latex(siglum)}}}{latex(publication.cited(name))}"
        for name, siglum in publication.sigla.items()
    )
    return _section("Witnesses", lines)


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
        row = publication.row_name(entry.row_index)
        said = [_reading(reading, entry.departs) for reading in entry.readings]
        if notes := " ".join(text for _, text in remarks(entry, {})):
            said.append(rf"{{\small{_prose(notes)}}}")
        cells = [*map(latex, (row, entry.column, entry.text)), r"\newline ".join(said)]
        lines.append(" & ".join(cells) + r" \\")
    lines.append(r"\end{longtable}")
    if any(reading.status == Status.NOISE for entry in entries for reading in entry.readings):
        lines.append(latex(f"A reading marked noise is {MEANINGS['noise']}."))
    lines += _closing_sections(publication)
    return document(_LAYOUT, lines)


def _entries(publication: Publication) -> Iterator[str]:
    def reading(text: str, witnesses: Iterable[str], after: str = "") -> str:
        sigla = " ".join(publication.sigla[witness] for witness in witnesses)
        return latex(text or EMPTY) + after + (rf" \textit{_prose(sigla)}" if sigla else "")

    for (row, column), entry in publication.entries.items():
        place = ", ".join(filter(None, [publication.row_name(row), entry.column]))
        lemma = reading(publication.texts[row][column], entry.text_witnesses, r"\,]")
        others = [
            reading(group[0].printed, (one.witness for one in group))
            for group in other_readings(entry)
        ]
        readings = r" \textbar{} ".join([lemma, *others] if entry.text_witnesses else others)
        if not entry.text_witnesses:
            readings = f"{lemma} {readings}"
        notes = " ".join(text for _, text in remarks(entry, publication.sigla))
        yield rf"\textbf{latex(place)}\quad {readings}. {{\small{_prose(notes)}}}"


def _descent(publication: Publication) -> list[str]:
    summary, stemma = publication.descent_in_words(), publication.edition.descent.tree
    if not summary and not stemma:
        return []
    picture = stemma_lines(stemma, publication.sigla) if stemma else []
    return [r"\subsection*{Descent}", _prose(summary) + r"\par", *picture]


def edition_latex(publication: Publication) -> str:
    """The title, the witnesses and their stemma, the table with its marks, and the apparatus."""
    lines = [rf"\begin{{center}}\LARGE{_prose(publication.title)}\end{{center}}"]
    if editors := publication.editors():
        lines.append(rf"\begin{{center}}Edited by {_prose(', '.join(editors))}\end{{center}}")
    source = filter(None, [publication.citation, publication.provenance])
    lines += [_prose(text) + r"\par" for text in source]
    lines += [*_witnesses(publication), *_descent(publication), r"\subsection*{The table}"]
    used = {mark_of(entry) for entry in publication.entries.values()}
    lines += [
        rf"\Entry{{\small\makebox[1em][l]{{{SIGNS[mark]}}}{latex(meaning)}}}"
        for mark, meaning in MARKS.items()
        if mark in used
    ]
    lines += table_lines(publication)
    lines += _section("Apparatus", _entries(publication))
    return document(_LAYOUT, [*lines, *_closing_sections(publication)])
