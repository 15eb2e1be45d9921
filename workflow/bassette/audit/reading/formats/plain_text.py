"""Split text into fields: at a delimiter, at tab stops, or where spaces align its columns."""

import csv
import io
import re
from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from itertools import islice, pairwise
from pathlib import Path

from bassette.audit.reading.line_kinds import is_entry, is_evident_row, is_number
from bassette.audit.reading.lines import Block, Line, check_size

_BAR = re.compile(r"\||(?<=[-=])\+|\+(?=[-=])")
_RULED = re.compile(r"[-=_]{2,}")
_MOST_BOXED_LINES = 12

Span = tuple[int, int]  # a box's first field, and the one after its last

_TAB_WIDTHS = (8, 4, 2)
_LINES_SAMPLED = 400
_AGREEING_SHARE = 0.9

# In order of preference, where two split a file equally well.
DELIMITERS = {
    "tab": "\t",
    "pipe": "|",
    "semicolon": ";",
    "comma": ",",
    "spaces": "  ",
    "space": " ",
}
_TOKENS = {"spaces": re.compile(r"\S+(?:[^\S\t]\S+)*"), "space": re.compile(r"\S+")}
_HEADING_WORD = re.compile(r"(?:\d+ (?=\d/\d|[¼-¾⅐-⅞]))?\S+")
_RULE = re.compile(r"[\s|:+=_─━═┼-]*[=_─━═-]{3}[\s|:+=_─━═┼-]*|\s*\|?(\s*:?-+:?\s*\|)+[\s:-]*")
_DRAWN_UPRIGHT, _DRAWN_JOINT = re.compile("[│┃║]"), re.compile("[┌-╋╒-╰]")
_IN_NUMBERS = ("comma", "semicolon")
_HANDICAPS = {"spaces": 0.8, "space": 0.6}
_SAMPLE_CHARACTERS = 60_000
_SAMPLE_LINES = 300
_PARAGRAPH_END = re.compile(r"(?<=\n\n)(?=[^\n])")
_PARAGRAPH_LINES = 24  # enough to tell its delimiter
_MOST_PARAGRAPHS = 2000  # past which they are taken for the rows of one table
_FEWEST_ROWS = 3  # of a paragraph that takes a delimiter of its own
_INCUMBENT_LEAD = 1.5
_RULE_CHARACTERS = 200  # enough of a line to tell a ruled one
_WORTH_OF_ANY_LINE = 0.1  # against 1 more for a line that is all numbers
_USUAL_SHARE = Fraction(1, 3)  # of rows, past which their length is the table's


def text_blocks(
    path: Path, text: str, delimiter: str | None = None, first_line: int = 1
) -> list[Block]:
    """Plain `text`, which may be a part of a file that starts at its line `first_line`."""
    check_size(path, text.count("\n"))
    if _DRAWN_UPRIGHT.search(text):
        text = _DRAWN_JOINT.sub("+", _DRAWN_UPRIGHT.sub("|", text))
    blocks = []
    for stretch, split_by in _stretches(text, delimiter):
        lines, _ = _split_text(path, stretch, split_by)
        if first_line > 1:
            for line in lines:
                line.number += first_line - 1
        blocks.append(Block(lines, split_by))
        first_line += stretch.count("\n")
    return blocks


def _stretches(text: str, given: str | None) -> list[tuple[str, str]]:
    """The text, cut where a table takes another delimiter or is aligned anew, with each delimiter."""
    delimiter = given or _likeliest(text)
    paragraphs = _PARAGRAPH_END.split(text)
    if len(paragraphs) == 1 or len(paragraphs) > _MOST_PARAGRAPHS:
        return [(text, delimiter)]
    stretches: list[tuple[list[str], str]] = []
    waiting: list[str] = []  # paragraphs without rows, which lead up to the next table
    labels: set[str] = set()
    width = 0
    for paragraph in paragraphs:
        own, rows = _own_rows(paragraph, stretches[-1][1] if stretches else delimiter, given)
        waiting.append(paragraph)
        if not rows:
            continue
        headed = len(waiting) > 1 or rows[0].number > 1
        begins_anew = len(rows[0].fields) != width or rows[0].fields[0] in labels
        if not stretches or own != stretches[-1][1] or (own in _TOKENS and headed and begins_anew):
            stretches.append(([], own))
            labels = set()
        stretches[-1][0].extend(waiting)
        waiting, width = [], len(rows[-1].fields)
        labels |= {row.fields[0] for row in rows}
    if not stretches:
        return [(text, delimiter)]
    stretches[-1][0].extend(waiting)
    return [("".join(texts), split_by) for texts, split_by in stretches]


def _own_rows(paragraph: str, usual: str, given: str | None) -> tuple[str, list[Line]]:
    """The delimiter that suits a paragraph, and its first rows."""
    head = "\n".join(paragraph.split("\n", _PARAGRAPH_LINES)[:_PARAGRAPH_LINES])
    head = head[:_SAMPLE_CHARACTERS]

    def rows_by(delimiter: str) -> list[Line]:
        return [line for line in _split(head, delimiter) if _is_row(line.fields)]

    if not re.search(r"\d", head):
        return usual, []
    rows = rows_by(usual)
    if given or head.strip().count("\n") + 1 < _FEWEST_ROWS:
        return usual, rows
    own = _likeliest(head, preferred=usual)
    if own != usual and len(others := rows_by(own)) >= _FEWEST_ROWS:
        return own, others
    return usual, rows


def _split_text(path: Path, text: str, delimiter: str | None) -> tuple[list[Line], str]:
    check_size(path, text.count("\n"))
    delimiter = delimiter or _likeliest(text)
    if delimiter in _TOKENS:
        check_size(path, len(text.split()))
    else:
        check_size(path, text.count(DELIMITERS[delimiter]))
    return _split(text, delimiter), delimiter


def _likeliest(text: str, preferred: str | None = None) -> str:
    """The delimiter that yields the most lines of equal width made of numbers."""
    telling = (line for line in text.split("\n") if re.search(r"\d|[,;|\t]", line))
    sample = "\n".join(islice(telling, _SAMPLE_LINES))

    def merit(delimiter: str) -> float:
        lines = [line for line in _split(sample[:_SAMPLE_CHARACTERS], delimiter) if line.filled > 1]
        worth: dict[int, float] = {}
        for line in lines:
            entries = [field for field in line.fields if is_entry(field)]
            # Commas and semicolons also stand within numbers that spaces part: 88 83;21,33.
            doubtful = sum(" " in field for field in entries) if delimiter in _IN_NUMBERS else 0
            share = (len(entries) - doubtful / 2) / len(line.fields)
            worth[len(line.fields)] = worth.get(len(line.fields), 0) + _WORTH_OF_ANY_LINE + share**2
        if delimiter == "comma":  # under `n;a`, commas mark decimals
            worth[0] = -sum(";" in line and "," not in line for line in sample.split("\n"))
        # Spaces also split any file that has them around another delimiter, so they need a lead.
        weight = _HANDICAPS.get(delimiter, 1) * (_INCUMBENT_LEAD if delimiter == preferred else 1)
        return (max(worth.values(), default=0) + sum(worth.values())) * weight

    return max(DELIMITERS, key=merit)


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line[:_RULE_CHARACTERS]))


def _split(text: str, delimiter: str) -> list[Line]:
    # Only a newline ends a line: splitlines would also break at characters inside a cell.
    texts = text.split("\n")
    if delimiter in _TOKENS:
        return _aligned(["" if _is_rule(line) else line for line in texts], delimiter)
    if delimiter == "pipe":
        lines = [Line(n, _markdown(line)) for n, line in enumerate(texts, 1) if not _is_rule(line)]
        return _with_boxed_headings(texts, lines)
    if delimiter == "tab" and "\t\t" in text and (placed := _by_tab_stops(texts)):
        return placed
    mark = DELIMITERS[delimiter]
    try:
        reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, strict=True)
        records = [(reader.line_num, fields) for fields in reader]
        # A heading may run over lines, but two stray quotes must not swallow the rows between.
        if len(records) >= text.count("\n") + (not text.endswith("\n")) or not any(
            _swallows_rows(field, mark) for _, fields in records for field in fields
        ):
            return [Line(*record) for record in records]
    except csv.Error:
        pass
    return [Line(number, _one_record(line, mark)) for number, line in enumerate(texts, 1)]


def _swallows_rows(field: str, mark: str) -> bool:
    if "\n" not in field or mark not in field:
        return False
    pieces = [piece.strip() for piece in re.split(f"[\n{mark}]", field)]
    return sum(map(is_number, pieces)) > 1


def _one_record(line: str, mark: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=mark, skipinitialspace=True, strict=True), [])
    except csv.Error:
        return line.split(mark)


def _markdown(line: str) -> list[str]:
    fields = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
    bare = (re.sub(r"^(\*\*|__|[*_`$])([^*_`$]+)\1$", r"\2", field.strip()) for field in fields)
    return [re.sub(r"\\([|*_-])", r"\1", field) for field in bare]


def _aligned(texts: list[str], delimiter: str) -> list[Line]:
    """Where the full rows stand in columns, position also places a short row and the heading."""
    texts = [
        text.expandtabs() if delimiter == "space" else text.replace("\t", "  ") for text in texts
    ]
    tokens = [list(_TOKENS[delimiter].finditer(text)) for text in texts]
    lines = [Line(number, [token[0] for token in found]) for number, found in enumerate(tokens, 1)]
    numeric = [i for i, line in enumerate(lines) if _is_row(line.fields)]
    if not numeric:
        return lines
    widths = Counter(len(tokens[i]) for i in numeric)
    width, count = widths.most_common(1)[0]
    if count <= _USUAL_SHARE * len(numeric):  # a triangle, whose rows have no usual length
        width = max(widths)
    spans = _column_spans([tokens[i] for i in numeric if len(tokens[i]) == width])
    for i in numeric:
        # Single spaces pad nothing, so they don't show where a gap is.
        if spans and len(tokens[i]) < width and "  " in texts[i].rstrip():
            lines[i] = Line(i + 1, _placed(tokens[i], spans))
    if spans:
        _place_total(lines, tokens, numeric[-1], spans)
    top = next((i for i in reversed(range(numeric[0])) if tokens[i]), None)
    if top is not None and len(tokens[top]) != width:
        words, heading = lines[top].fields, _heading(texts[top], width, spans)
        for line in lines:
            if heading and line.fields == words:
                line.fields = Line(line.number, heading).fields
    if top is not None and spans:
        _place_upper_lines(lines, texts, top, spans)
    return lines


def _place_total(
    lines: list[Line], tokens: list[list[re.Match[str]]], last_row: int, spans: list[Span]
) -> None:
    """Numbers just under the last row, with no label, stand where they show."""
    below = next((i for i in range(last_row + 1, len(lines)) if tokens[i]), None)
    if below is None or below - last_row > 2 or not all(map(is_number, lines[below].fields)):
        return
    if tokens[below][0].start() >= spans[0][1]:
        lines[below] = Line(below + 1, _placed(tokens[below], spans))


def _place_upper_lines(lines: list[Line], texts: list[str], top: int, spans: list[Span]) -> None:
    """The heading's upper lines, where wide gaps show that they are no title."""
    for i in reversed(range(top)):
        phrases = list(_TOKENS["spaces"].finditer(texts[i]))
        if not 1 < len(phrases) <= len(spans):
            return
        fields = [phrase[0] for phrase in phrases]
        lines[i] = Line(i + 1, fields if len(fields) == len(spans) else _placed(phrases, spans))


def _column_spans(rows: list[list[re.Match[str]]]) -> list[Span]:
    """Empty unless the rows stand in columns."""
    spans = [
        (min(t.start() for t in column), max(t.end() for t in column))
        for column in zip(*rows, strict=True)
    ]
    return [] if any(left[1] >= right[0] for left, right in pairwise(spans)) else spans


def _placed(words: list[re.Match[str]], spans: list[Span]) -> list[str]:
    fields = [""] * len(spans)
    for word in words:
        fields[_nearest(word.span(), spans)] += " " + word[0]
    return fields


def _heading(text: str, width: int, spans: list[Span]) -> list[str] | None:
    """Share a heading's words among the columns, by its wide gaps, its numbers or its position."""
    phrases = list(_TOKENS["spaces"].finditer(text))
    if len(phrases) == width:
        return [phrase[0] for phrase in phrases]
    if len(phrases) == width - 1 and "  " in text.rstrip():
        return _placed(phrases, spans) if spans else [phrase[0] for phrase in phrases]
    words = _HEADING_WORD.findall(text)
    numbered = [i for i, word in enumerate(words) if any(map(str.isnumeric, word))]
    if len(numbered) == width - 1 > 1:
        # Like headings have as many words before their numbers: "at 3 per cent at 4 per cent".
        lead = max(numbered[-1] - numbered[-2] - (len(words) - numbered[-1]), 0)
        if all(b - a > lead for a, b in pairwise([-1, *numbered])):
            cuts = [0, *(i - lead for i in numbered), len(words)]
            corner, *labels = (words[start:stop] for start, stop in pairwise(cuts))
            # A title's numbers have no words in common.
            if len(labels[0]) == 1 or set(labels[0]) & set(labels[-1]):
                return [" ".join(part) for part in (corner, *labels)]
    if width == 2 and len(words) > 1 and len(numbered) < 2:
        cut = 0 if numbered == [0] else 1
        return [" ".join(words[:cut]), " ".join(words[cut:])]
    if not numbered and not spans and len(words) > width:
        return [text]  # a title or a line of units
    fields = _placed(list(_TOKENS["space"].finditer(text)), spans) if spans else None
    # Two numbers over one column mean that the heading isn't aligned, or has further columns.
    if fields and any(sum(map(is_number, _HEADING_WORD.findall(f))) > 1 for f in fields):
        return None
    return fields


def _is_row(fields: list[str]) -> bool:
    """A label with a digit in it, and mostly numbers after it."""
    labelled = len(fields) > 1 and any(map(str.isnumeric, fields[0]))
    return (
        labelled
        and 2 * sum(map(is_entry, fields[1:])) >= len(fields)
        and any(map(is_number, fields))
    )


def _nearest(word: Span, spans: list[Span]) -> int:
    gaps = [max(start, word[0]) - min(end, word[1]) for start, end in spans]
    return gaps.index(min(gaps))


def _boxes(text: str, bars: list[int], skipped: int) -> dict[Span, str] | None:
    """None unless the line's bars stand over the rows' `bars`. `skipped` is 1 for a left border."""
    own = [found.start() for found in _BAR.finditer(text)]
    if not own or not set(own) <= set(bars):
        return None
    edges = [(-1, 0), *((at, bars.index(at) + 1) for at in own), (len(text), len(bars) + 1)]
    return {
        (max(first - skipped, 0), stop - skipped): text[left + 1 : right].strip()
        for (left, first), (right, stop) in pairwise(edges)
        if stop > skipped
    }


def _tiers(lines: list[dict[Span, str]]) -> list[dict[Span, str]]:
    """A box's words run on down its lines, until a rule ends it."""
    tiers: list[dict[Span, str]] = []
    rules_above = Counter[int]()
    for line in lines:
        for (first, stop), text in line.items():
            if _RULED.fullmatch(text):
                rules_above.update(range(first, stop))
            elif text:
                tiers += [{} for _ in range(rules_above[first] + 1 - len(tiers))]
                tier = tiers[rules_above[first]]
                tier[first, stop] = f"{tier.get((first, stop), '')} {text}".strip()
    return list(filter(None, tiers))


def _line(number: int, tier: dict[Span, str], width: int) -> Line:
    starts = {first: text for (first, _), text in tier.items()}
    spanned = frozenset(j for first, stop in tier for j in range(first + 1, min(stop, width)))
    return Line(number, [starts.get(j, "") for j in range(width)], spanned, marked_as_heading=True)


def _with_boxed_headings(texts: list[str], lines: list[Line]) -> list[Line]:
    """A heading may be drawn in boxes over columns that bars part, and a box may span several.

    `lines` are `texts` split at their bars, without the ruled ones. Other headings stay as they are.
    """
    result: list[Line] = []
    for line in lines:
        # Such a heading stands on a rule, which is why a line is missing here.
        if result and result[-1].number == line.number - 2 and is_evident_row(line):
            _replace_heading(result, texts, line)
        result.append(line)
    return result


def _replace_heading(above: list[Line], texts: list[str], row: Line) -> None:
    text = texts[row.number - 1]
    bars = [found.start() for found in re.finditer(r"\|", text)]
    skipped, width = int(text.lstrip().startswith("|")), len(row.fields)
    drawn: list[dict[Span, str]] = []
    for earlier in reversed(texts[max(row.number - 2 - _MOST_BOXED_LINES, 0) : row.number - 2]):
        if (boxes := _boxes(earlier, bars, skipped)) is None:
            break
        drawn.insert(0, boxes)
    top = row.number - 1 - len(drawn)
    old = [line for line in above[-_MOST_BOXED_LINES:] if line.number >= top]
    tiers = _tiers(drawn)
    spans = any(min(stop, width) - first > 1 for tier in tiers for first, stop in tier)
    if spans and not any(map(is_evident_row, old)):
        first_number = row.number - 1 - len(tiers)
        heading = [_line(first_number + k, tier, width) for k, tier in enumerate(tiers)]
        above[len(above) - len(old) :] = heading


def _by_tab_stops(texts: list[str]) -> list[Line] | None:
    """The lines, with each field under the column where it shows. None if each tab parts two fields."""
    if not any("\t\t" in text.strip() and _is_tabbed_row(text) for text in _sample(texts)):
        return None
    starts, after_a_row = [0], False
    for i, text in enumerate(texts):
        if text.strip():
            is_row = _is_tabbed_row(text)
            if after_a_row and not is_row:
                starts.append(i)
            after_a_row = is_row
    runs = [texts[start:stop] for start, stop in pairwise([*starts, len(texts)])]
    layouts = [_stops(run) for run in runs]
    usual = next(filter(None, layouts), None)
    if usual is None:
        return None
    lines = []
    for start, run, layout in zip(starts, runs, layouts, strict=True):
        usual = layout or usual
        lines += _at_tab_stops(run, start + 1, *usual)
    return lines


def _sample(texts: list[str]) -> list[str]:
    return texts[:: max(len(texts) // _LINES_SAMPLED, 1)]


def _stops(texts: list[str]) -> tuple[int, tuple[int, ...]] | None:
    """A tab's width and the columns' positions, if more rows agree in those than in counting tabs."""
    rows = [text for text in _sample(texts) if _is_tabbed_row(text)]
    if not rows:
        return None
    indices = Counter(tuple(j for j, x in enumerate(text.split("\t")) if x) for text in rows)
    for width in _TAB_WIDTHS:
        shapes = Counter(tuple(start for start, _ in _shown(text, width)) for text in rows)
        stops, count = shapes.most_common(1)[0]
        if count >= _AGREEING_SHARE * len(rows) and count > max(indices.values()):
            return width, stops
    return None


def _is_tabbed_row(text: str) -> bool:
    fields = [field.strip() for field in text.split("\t") if field.strip()]
    return len(fields) > 1 and all(map(is_entry, fields[:2]))


def _shown(text: str, width: int) -> list[tuple[int, str]]:
    """Each filled field, with the position at which it shows."""
    position, found = 0, []
    for field in text.split("\t"):
        if field.strip():
            found.append((position, field))
        position += (len(field) // width + 1) * width
    return found


def _at_tab_stops(
    texts: list[str], first_line: int, width: int, stops: tuple[int, ...]
) -> list[Line]:
    lines = []
    for number, text in enumerate(texts, first_line):
        shown = _shown(text, width)
        if len(shown) == len(stops) or "\t" not in text:
            lines.append(Line(number, [field for _, field in shown]))
            continue
        fields = [""] * len(stops)
        for position, field in shown:
            fields[max(bisect_right(stops, position) - 1, 0)] += " " + field
        lines.append(Line(number, fields))
    _mark_spans(lines, texts)
    return lines


def _mark_spans(lines: list[Line], texts: list[str]) -> None:
    """Above the heading's last line, words reach to the right as far as the next."""
    for line, text, below in zip(lines, texts, texts[1:], strict=False):
        if (
            line.filled
            and "\t" in text
            and "\t" in below
            and not (_is_tabbed_row(text) or _is_tabbed_row(below))
        ):
            line.spanned_from_left = frozenset(j for j, x in enumerate(line.fields) if j and not x)
