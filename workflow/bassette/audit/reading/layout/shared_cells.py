"""Part an entry from what shares its cell, or join it to a sign that doesn't."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import replace

from bassette.audit.reading.line_kinds import holds_numbers
from bassette.audit.reading.lines import Block, Line, reads_as_number
from bassette.errors import quoted
from bassette.table.notation.column import sign_of

_LINES_SAMPLED = 60
_FEWEST_CELLS = 3
_NUMBER = r"[-+−]?[.,·]?\d[\d.,·]*"
# As in 3 = 219, 1 is 8, 2 16, and 73 by 2 = 146.
_PAIR = re.compile(rf"(?:\S+ (?:by|times|×) )?({_NUMBER})(?: ?= ?| is | are | )({_NUMBER})")
# As in n = 0.21, 0.17 × Q, and 12 miles.
_NAME, _FACTOR = r"[^\W\d]\W{0,3}(=) ?", r"× ?[^\W\d]+|\\frac(?:\{[^\W\d]+\}){2}"
_BESIDE = re.compile(rf"(?:{_NAME})?({_NUMBER}) ?(?:({_FACTOR}|(?<= )[a-z]{{3,}})\.?)?")
_MOST = 0.8  # of a column's cells


def _columns(block: Block) -> dict[int, list[str]]:
    columns: dict[int, list[str]] = {}
    for line in block.lines[:_LINES_SAMPLED]:
        for j, text in enumerate(line.fields):
            if any(map(str.isdigit, text)):
                columns.setdefault(j, []).append(text)
    return columns


def paired_columns(block: Block) -> list[int]:
    """Those in which most cells may hold a label and its entry."""
    return [
        j
        for j, texts in _columns(block).items()
        if 2 * sum(bool(_PAIR.fullmatch(text)) for text in texts) > max(len(texts), _FEWEST_CELLS)
    ]


def with_pairs_parted(block: Block) -> Block:
    """Each column of pairs becomes a panel, or a column of entries if all have the same labels."""
    paired = sorted(paired_columns(block))
    pairs = ([*filter(None, map(_PAIR.fullmatch, line.fields))] for line in block.lines)
    are_alike = [len({pair[1] for pair in found}) == 1 for found in pairs if found]
    labelled = paired[:1] if 2 * sum(are_alike) > len(are_alike) else paired

    def parted(line: Line) -> Line:
        fields: list[str] = []
        for j, text in enumerate(line.fields):
            # A heading stands over the entries, but a row's words, such as Total, label it.
            unpaired = (text, "") if holds_numbers(line) else ("", text)
            label, entry = pair.groups() if (pair := _PAIR.fullmatch(text)) else unpaired
            fields += [label, entry] if j in labelled else [entry if j in paired and pair else text]
        return Line(line.number, fields, marked_as_heading=line.marked_as_heading)

    width = max((len(line.fields) for line in block.lines), default=0)
    origins = sorted([*range(width), *labelled])
    return replace(
        block,
        lines=[*map(parted, block.lines)],
        place=lambda number, index: block.place(number, origins[min(index, len(origins) - 1)]),
        unsure={
            (number, bisect_right(origins, j) - 1): why for (number, j), why in block.unsure.items()
        },
    )


def with_symbols_left_out(block: Block) -> Block:
    """A name, factor or word that would hide most of a column's numbers is no part of them."""
    for j, texts in _columns(block).items():
        forms = Counter(_symbol_in(text, j) for text in texts)
        for symbol, count in forms.items():
            if symbol and symbol.isalpha() and any(map(reads_as_number, texts)):
                continue  # the column is found, and its notation will read the word
            if symbol and count >= max(_MOST * len(texts), _FEWEST_CELLS):
                note = (
                    f"What stands beside the numbers at @{j + 1} is passed over: {quoted(symbol)}."
                )
                lines = [_without(symbol, line, j) for line in block.lines]
                block = replace(block, lines=lines, notes=[*block.notes, note])
    return block


def _symbol_in(text: str, j: int) -> str | None:
    """The first column's words stay, since they belong to its labels."""
    found = _BESIDE.fullmatch(text)
    symbol = found and (found[1] or (found[3] if j else None))
    return symbol if symbol and not reads_as_number(text) else None


def _without(symbol: str, line: Line, j: int) -> Line:
    text = "".join(line.fields[j : j + 1])
    if symbol != _symbol_in(text, j) or not (found := _BESIDE.fullmatch(text)):
        return line
    return replace(line, fields=[*line.fields[:j], found[2], *line.fields[j + 1 :]])


def with_signs_joined(block: Block) -> Block:
    """The signs in a column of their own belong to the numbers on their right."""
    top = block.lines[:_LINES_SAMPLED]
    for j in {j for line in top for j, text in enumerate(line.fields[:-1]) if text == "+" and j}:
        pairs = [line.fields[j : j + 2] for line in block.lines if len(line.fields) > j + 1]
        if not any(reads_as_number(text) for text, _ in pairs):
            block = replace(block, lines=[_with_sign_moved(line, j) for line in block.lines])
    return block


def _with_sign_moved(line: Line, j: int) -> Line:
    sign, number = [*line.fields[j : j + 2], "", ""][:2]
    if len(sign) != 1 or not sign_of(sign + number):
        return line
    return replace(line, fields=[*line.fields[:j], "", sign + number, *line.fields[j + 2 :]])
