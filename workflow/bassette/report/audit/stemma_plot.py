"""Where each node of a stemma is drawn: the author on top, and the witnesses along the foot."""

from dataclasses import dataclass, field
from typing import Any

Record = dict[str, Any]

_ACROSS, _DOWN, _MARGIN = 84, 74, 22  # in pixels: between leaves, between levels, and around
_LONGEST_LABEL = 12


@dataclass
class Node:
    name: str
    label: str
    kind: str
    faults: list[Record]  # that arose on the branch down to it
    parent: "Node | None"
    y: float
    x: float = 0
    witnesses: list[str] = field(default_factory=list)  # the sigla of those that descend from it
    is_directed: bool = True  # or else only `variants` support its branch, and no fault
    variants: list[Record] = field(default_factory=list)


def _depth(tree: Record) -> int:
    return max((1 + _depth(child) for child in tree["children"]), default=0)


def stemma_plot(tree: Record, sigla: dict[str, str]) -> Record:
    """The drawing's `width` and `height`, and its `nodes`, each before its descendants."""
    foot = _MARGIN + _depth(tree) * _DOWN
    nodes: list[Node] = []

    def place(branch: Record, parent: Node | None) -> Node:
        name, kind = str(branch["name"]), branch["kind"]
        label: str = sigla.get(name, name) if kind == "witness" else name
        if len(label) > _LONGEST_LABEL:
            label = label[: _LONGEST_LABEL - 1] + "…"
        node = Node(name, label, kind, branch["faults"], parent, _MARGIN)
        node.is_directed, node.variants = branch.get("directed", True), branch.get("variants", [])
        if parent:
            node.y = parent.y + _DOWN if branch["children"] else foot
        leaves_before = sum(one.y == foot for one in nodes)
        nodes.append(node)
        children = [place(child, node) for child in branch["children"]]
        node.x = (
            (children[0].x + children[-1].x) / 2 if children else (leaves_before + 0.5) * _ACROSS
        )
        node.witnesses = [label] if kind == "witness" else []
        node.witnesses += [siglum for child in children for siglum in child.witnesses]
        return node

    place(tree, None)
    width = max(node.x for node in nodes) + _ACROSS / 2
    return {"width": width, "height": foot + _MARGIN, "nodes": nodes}
