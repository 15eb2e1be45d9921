"""Add, change or remove an entry of the list `decisions` in a YAML text, and touch nothing else.

Loading and dumping the document would lose the editor's comments, quotes and layout.
"""

import json
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import yaml

_KEY = "decisions"
_INDENT = 2


def _line_start(text: str, index: int) -> int:
    return text.rfind("\n", 0, index) + 1


def _line_end(text: str, index: int) -> int:
    """Just past the line in which something ends at `index`. The text ends in a newline."""
    return index if text[index - 1] == "\n" else text.index("\n", index) + 1


def _scalars(node: yaml.Node) -> Iterator[yaml.ScalarNode]:
    if isinstance(node, yaml.ScalarNode):
        yield node
        return
    for child in node.value:
        for part in child if isinstance(child, tuple) else [child]:
            yield from _scalars(part)


def _end(node: yaml.Node) -> int:
    """A block's own end mark lies beyond the comments that follow it."""
    if isinstance(node, yaml.ScalarNode) or getattr(node, "flow_style", False):
        return node.end_mark.index
    last = node.value[-1]
    # An alias is marked where its anchor is, so the key may be the later of the two.
    return max(map(_end, last)) if isinstance(last, tuple) else _end(last)


def _block(entry: dict[str, object], indent: int) -> str:
    dumped = yaml.safe_dump(
        [entry], sort_keys=False, allow_unicode=True, default_flow_style=None, width=math.inf
    )
    return "".join(" " * indent + line for line in dumped.splitlines(keepends=True))


def _parse(text: str) -> tuple[str, Any, Any, Any]:
    """The text with a last newline, its root, and the key `decisions` with its value."""
    text += "" if text.endswith("\n") else "\n"
    root: Any = yaml.compose(text, yaml.BaseLoader)
    key, items = next((pair for pair in root.value if pair[0].value == _KEY), (None, None))
    return text, root, key, items


def _inserted(text: str, index: int, addition: str) -> str:
    return text[:index] + addition + text[index:]


def with_entry(text: str, entry: dict[str, object]) -> str:
    """`text` is a mapping, and `entry` goes at the end of its list."""
    text, root, key, items = _parse(text)
    flow = json.dumps(entry, ensure_ascii=False)
    if key is None and root.flow_style:
        return _inserted(text, _end(root.value[-1][1]), f', "{_KEY}": [{flow}]')
    if key is None:
        margin = root.start_mark.column
        addition = f"{' ' * margin}{_KEY}:\n{_block(entry, margin + _INDENT)}"
        return _inserted(text, _line_end(text, _end(root)), addition)
    start, end = items.start_mark.index, items.end_mark.index
    if not items.value and root.flow_style:
        return f"{text[:start]}[{flow}]{text[end:]}"
    if not items.value and "#" not in text[start:end]:
        text = text[:start].rstrip(" ") + text[end:]
        after_key = _line_end(text, key.end_mark.index)
        return _inserted(text, after_key, _block(entry, key.start_mark.column + _INDENT))
    if not items.value:
        return _inserted(text, start + 1, flow)
    if items.flow_style:
        return _inserted(text, _end(items.value[-1]), f", {flow}")
    # Comments under the last entry stay with it, unless they head the next key.
    is_last_key = root.value[-1][0] is key
    index = _line_start(text, end) if is_last_key else _line_end(text, _end(items))
    dash = _dash_of(text, items.value[0])
    return _inserted(text, index, _block(entry, dash - _line_start(text, dash)))


def _dash_of(text: str, item: yaml.Node) -> int:
    """The dash that opens an item, on its own line or on one above."""
    start = _line_start(text, item.start_mark.index)
    while start and not text[start : item.start_mark.index].lstrip(" ").startswith("-"):
        start = _line_start(text, start - 1)
    return text.index("-", start)


def _span(text: str, scalar: yaml.ScalarNode) -> tuple[int, int]:
    """A text after `|` or `>` begins on the next line, and a comment may stand before it."""
    start = scalar.start_mark.index
    return _line_end(text, start + 1) if scalar.style in (
        "|",
        ">",
    ) else start, scalar.end_mark.index


def _comments(text: str, start: int, end: int, item: yaml.Node) -> str:
    """Those in this stretch of the text, each on a line of its own."""
    spans = [_span(text, node) for node in _scalars(item)]
    comments, index = [], text.find("#", start, end)
    while index >= 0:
        after = index + 1
        if not any(first <= index < last for first, last in spans):
            after = _line_end(text, after)
            comments.append(" " * _INDENT + text[index:after])
        index = text.find("#", after, end)
    return "".join(comments)


def _in_flow(key: str, value: object) -> str:
    """As `key: value` on one line, which will do in a block too."""
    dumped = yaml.safe_dump(
        {key: value}, sort_keys=False, allow_unicode=True, default_flow_style=True, width=math.inf
    )
    pair = dumped.strip()[1:-1]
    return pair if "\n" not in pair else f"{key}: {json.dumps(value, ensure_ascii=False)}"


def with_key_set(text: str, number: int, key: str, value: object) -> str:
    """In the entry with this number, from 0. None takes the key out, but not its comments."""
    text, _, _, items = _parse(text)
    item = items.value[number]
    keys = [name.value for name, _ in item.value]
    margin = " " * item.value[0][0].start_mark.column
    if key not in keys:
        end = _end(item.value[-1][1])
        if item.flow_style:
            return _inserted(text, end, f", {_in_flow(key, value)}")
        return _inserted(text, _line_end(text, end), f"{margin}{_in_flow(key, value)}\n")
    k = keys.index(key)
    name, old = item.value[k]
    start = name.start_mark.index
    end = len(text[: _end(old)].rstrip())  # a text of several lines ends after its last newline
    if value is not None:
        comments = _comments(text, start, end, item)
        new = comments and f"{comments.lstrip()}{margin}"
        return text[:start] + new + _in_flow(key, value) + text[end:]
    if k == 0:  # the next key takes its place, after the dash or the brace
        end = item.value[1][0].start_mark.index
    elif item.flow_style:
        start = _end(item.value[k - 1][1])
    else:
        start, end = _line_start(text, start), _line_end(text, end)
        return text[:start] + _comments(text, start, end, item) + text[end:]
    comments = _comments(text, start, end, item)
    return text[:start] + (comments and comments + margin) + text[end:]


def without_entry(text: str, number: int) -> str:
    """`number` counts from 0. Comments within the entry are kept."""
    text, _, _, items = _parse(text)
    item = items.value[number]
    if not items.flow_style:
        start, end = _line_start(text, _dash_of(text, item)), _line_end(text, _end(item))
        return text[:start] + _comments(text, start, end, item) + text[end:]
    is_last = number == len(items.value) - 1
    start = _end(items.value[number - 1]) if is_last and number else item.start_mark.index
    end = items.end_mark.index - 1 if is_last else items.value[number + 1].start_mark.index
    comments = _comments(text, start, end, item)
    return text[:start] + (comments and f"{comments} ") + text[end:]


def in_pieces(text: str) -> list[str]:
    """What stands before the list, and then each entry with what follows it.

    So the first piece and any other are a document. It is all one piece where they wouldn't be.
    """
    text, _, key, items = _parse(text)
    if key is None or not isinstance(items, yaml.SequenceNode) or items.flow_style:
        return [text]
    events = yaml.parse(text, yaml.BaseLoader) if "&" in text and "*" in text else ()
    if any(isinstance(event, yaml.AliasEvent) for event in events):
        return [text]
    starts = [_line_start(text, _dash_of(text, item)) for item in items.value]
    return [text[start:end] for start, end in pairwise([0, *starts, len(text)])]
