"""Change some keys of a table.yaml, and leave its other lines, and all its comments, as they are."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import indent
from typing import Any

import yaml

from bassette.sources.new_folder import yaml_entry

_Edit = tuple[int, int, str]  # a stretch of the text, and what takes its place
_OWN_COMMENTS = ("# inferred", "# found from the numbers")  # `init`'s, on a value that is now gone


class _Text:
    def __init__(self, text: str) -> None:
        self.text = text if text.endswith("\n") else f"{text}\n"
        self._scalars = [
            (token.start_mark.index, token.end_mark.index)
            for token in yaml.scan(self.text, yaml.BaseLoader)
            if isinstance(token, yaml.ScalarToken)
        ]

    def line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def end_of(self, node: yaml.Node) -> int:
        """Just past its last line. A block's own end mark lies beyond the comments that follow."""
        if isinstance(node, yaml.ScalarNode) or getattr(node, "flow_style", False):
            return self.text.index("\n", node.end_mark.index - 1) + 1
        last = node.value[-1]
        return max(map(self.end_of, last)) if isinstance(last, tuple) else self.end_of(last)

    def _comments(self, start: int, end: int) -> Iterator[str]:
        index = self.text.find("#", start, end)
        while index >= 0:
            after = index + 1
            if not any(first <= index < last for first, last in self._scalars):
                after = self.text.index("\n", index) + 1
                if not self.text.startswith(_OWN_COMMENTS, index):
                    yield self.text[index:after]
            index = self.text.find("#", after, end)

    def replaced(self, start: int, end: int, margin: int, lines: str) -> _Edit:
        """Whole lines. Their comments stay, above the new ones."""
        return start, end, indent("".join(self._comments(start, end)) + lines, " " * margin)

    def edited(self, edits: Sequence[_Edit], start: int, end: int) -> str:
        pieces = []
        for first, last, new in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.text[start:first], new]
            start = last
        return "".join([*pieces, self.text[start:end]])


def _lines(keys: Mapping[str, Any]) -> str:
    return "".join(f"{yaml_entry(key, value)}\n" for key, value in keys.items())


def _key_edits(
    text: _Text, node: yaml.Node, old: Mapping[str, Any], new: Mapping[str, Any], at: int
) -> list[_Edit]:
    """For a mapping with a line to each key. New keys go `at` that place."""
    margin, edits = node.value[0][0].start_mark.column, []
    for key, value in node.value:
        if old.get(key.value) != new.get(key.value):
            lines = _lines({key.value: new[key.value]}) if key.value in new else ""
            start = text.line_start(key.start_mark.index)
            edits.append(text.replaced(start, text.end_of(value), margin, lines))
    written = {key.value for key, _ in node.value}
    added = {key: value for key, value in new.items() if key not in written}
    return [*edits, (at, at, indent(_lines(added), " " * margin))]


def _item(keys: Mapping[str, Any]) -> str:
    return "- " + indent(_lines({"file": keys["file"], **keys}), "  ")[2:]


def _witness_edits(
    text: _Text, items: yaml.Node, old: Sequence[Any], new: Sequence[Any], was: Sequence[int | None]
) -> list[_Edit]:
    margin, edits = items.start_mark.column, []
    for k, (item, before) in enumerate(zip(items.value, old, strict=True)):
        after = new[was.index(k)] if k in was else None
        if after == before:
            continue
        dash = text.text.rindex("-", 0, item.start_mark.index)
        start, end = text.line_start(dash), text.end_of(item)
        if after and isinstance(item, yaml.MappingNode) and not item.flow_style:
            first = item.value[0][0].value  # it shares its line with the dash
            if before[first] == after.get(first):
                edits += _key_edits(text, item, before, after, end)
                continue
        edits.append(text.replaced(start, end, margin, _item(after) if after else ""))
    added = "".join(_item(keys) for keys, k in zip(new, was, strict=True) if k is None)
    return [*edits, (text.end_of(items), text.end_of(items), indent(added, " " * margin))]


def with_keys(
    source: str, old: Mapping[str, Any], new: Mapping[str, Any], was: Sequence[int | None]
) -> str:
    """`source` says `old`. `was` has each witness's place in it, or None for one that is added.

    The caller checks that the result says `new`, which an anchor or an odd layout may prevent.
    """
    text = _Text(source)
    root: Any = yaml.compose(text.text, yaml.BaseLoader)
    key, items = next(pair for pair in root.value if pair[0].value == "witnesses")
    edits = []
    if isinstance(items, yaml.SequenceNode) and not items.flow_style:
        edits = _witness_edits(text, items, old["witnesses"], new["witnesses"], was)
        new = {**new, "witnesses": old["witnesses"]}
    # Before the witnesses, and the comments that head them.
    earlier = [value for _, value in root.value if value.end_mark.index <= key.start_mark.index]
    at = text.end_of(earlier[-1]) if earlier else text.line_start(key.start_mark.index)
    edits += _key_edits(text, root, old, new, at)
    return text.edited(edits, 0, len(text.text))
