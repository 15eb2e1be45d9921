"""Read a stemma back from its Newick form, or from its record."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

_TOKEN = re.compile(r"'(?:[^']|'')*'|[(),]|:[^(),;]*|[^(),:;'\s]+")


@dataclass
class Node:
    name: str = ""  # a lost copy may have none
    children: list["Node"] = field(default_factory=list)
    is_directed: bool = True  # or else the author may stand below the branch that leads to it


def is_rooted(node: Node) -> bool:
    return node.is_directed and all(map(is_rooted, node.children))


def read_tree(record: Mapping[str, Any]) -> Node:
    children = [read_tree(child) for child in record["children"]]
    return Node(record["name"], children, record.get("directed", True))


def read_newick(text: str) -> Node:
    """The root, which is the author."""
    path = [Node()]
    for token in _TOKEN.findall(text):
        if token in (",", ")"):
            path.pop()
        if token in (",", "("):
            path[-1].children.append(child := Node())
            path.append(child)
        elif token.startswith("'"):
            path[-1].name = token[1:-1].replace("''", "'")
        elif token != ")" and not token.startswith(":"):
            path[-1].name = token
    return path[0]
