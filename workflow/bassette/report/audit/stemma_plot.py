"""Where each node of a stemma is drawn: the author on top, and the witnesses along the foot."""

from dataclasses import dataclass, field

from bassette.edition.records import Branch, NodeKind

_ACROSS, _DOWN, _MARGIN = 84, 74, 28  # in pixels: between leaves, between levels, and around
_LONGEST_LABEL = 12


@dataclass
class DrawnNode:
    branch: Branch
    label: str
    parent: "DrawnNode | None"
    y: float
    x: float = 0
    witnesses: list[str] = field(default_factory=list)  # the sigla of those that descend from it


@dataclass(frozen=True)
class StemmaPlot:
    width: float
    height: float
    nodes: list[DrawnNode]  # each before its descendants


def stemma_plot(tree: Branch, sigla: dict[str, str]) -> StemmaPlot:
    foot = _MARGIN + tree.depth * _DOWN
    nodes: list[DrawnNode] = []

    def place(branch: Branch, parent: DrawnNode | None) -> DrawnNode:
        is_witness = branch.kind == NodeKind.WITNESS
        label = sigla.get(branch.name, branch.name) if is_witness else branch.name
        if len(label) > _LONGEST_LABEL:
            label = label[: _LONGEST_LABEL - 1] + "…"
        node = DrawnNode(branch, label, parent, _MARGIN)
        if parent:
            node.y = parent.y + _DOWN if branch.children else foot
        leaves_before = sum(one.y == foot for one in nodes)
        nodes.append(node)
        children = [place(child, node) for child in branch.children]
        node.x = (
            (children[0].x + children[-1].x) / 2 if children else (leaves_before + 0.5) * _ACROSS
        )
        node.witnesses = [label] if is_witness else []
        node.witnesses += [siglum for child in children for siglum in child.witnesses]
        return node

    place(tree, None)
    return StemmaPlot(max(node.x for node in nodes) + _ACROSS / 2, foot + _MARGIN, nodes)
