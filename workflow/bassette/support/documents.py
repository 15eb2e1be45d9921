"""Read a user's YAML, in which every scalar stays text."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from bassette.errors import InputError, quoted
from bassette.support.files import read_text

MAX_BYTES = 1 << 20
_MOST_REPEATED_VALUES = 20_000  # that aliases may add to a file
_MOST_REPEATED_CHARACTERS = 4 * MAX_BYTES


def _check_aliases(root: yaml.Node) -> None:
    """Aliases cost nothing to load, but whatever walks the document meets each one in full."""
    seen: set[int] = set()
    values = characters = 0
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, yaml.ScalarNode):
            children = []
        elif isinstance(node, yaml.MappingNode):
            children = [part for pair in node.value for part in pair]
        else:
            children = node.value
        if id(node) in seen:
            values += len(children)
            if isinstance(node, yaml.ScalarNode):
                characters += len(node.value)
        if values > _MOST_REPEATED_VALUES or characters > _MOST_REPEATED_CHARACTERS:
            problem = "its aliases repeat more than the limit allows"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
        seen.add(id(node))
        waiting.extend(children)


class _TextLoader(yaml.BaseLoader):
    """Leaves every scalar as text, so that 0.50 keeps its zero and `no` stays a word."""

    def construct_document(self, node: yaml.Node) -> Any:
        _check_aliases(node)
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value in seen:
                problem = f"the key {quoted(key.value)} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path, MAX_BYTES), path)


def parse_yaml(text: str, path: Path) -> Any:
    """`path` names the text in a complaint."""
    try:
        return yaml.load(text, _TextLoader) or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: not valid YAML ({error.problem}).") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{path} is not valid YAML.") from None
