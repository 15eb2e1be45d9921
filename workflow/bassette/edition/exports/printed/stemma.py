"""A stemma with the author on the left, and a line of type for each witness."""

from bassette.edition.exports.printed.records import Name, Side, Stemma, Stroke
from bassette.edition.exports.wording import Sigla
from bassette.edition.records import Branch

# In points.
_LINE, _STEP, _WIDEST, _TALLEST, _ROOM_FOR_AUTHOR = 15, 44, 360, 600, 40
_LONGEST_NAME = 8  # of a lost copy or a printing, to fit on its branch


def _leaves(node: Branch) -> int:
    return sum(map(_leaves, node.children)) or 1


def stemma_of(root: Branch, sigla: Sigla) -> Stemma:
    depth, count = root.depth, _leaves(root)
    step, line = min(_STEP, _WIDEST / max(depth, 1)), min(_LINE, _TALLEST / count)
    heights = ((count - 0.5 - place) * line for place in range(count))
    strokes, names = [], []

    def draw(node: Branch, x: float) -> float:
        """Returns the height at which the node stands."""
        if not node.children:
            y = next(heights)
            names.append(Name(x, y, Side.RIGHT, sigla.get(node.name, node.name)))
            return y
        ends = [draw(child, x + step) for child in node.children]
        for child, y in zip(node.children, ends, strict=True):
            strokes.append(Stroke(x, y, across=step, is_dotted=not child.directed))
        strokes.append(Stroke(x, ends[-1], up=ends[0] - ends[-1]))
        y = (ends[0] + ends[-1]) / 2
        if node.name and node is not root:
            ellipsis = "…" if len(node.name) > _LONGEST_NAME else ""
            names.append(Name(x, y, Side.ABOVE_LEFT, node.name[:_LONGEST_NAME] + ellipsis))
        return y

    height = draw(root, _ROOM_FOR_AUTHOR)
    names.append(Name(_ROOM_FOR_AUTHOR, height, Side.LEFT, "Author"))
    return Stemma(_ROOM_FOR_AUTHOR + (depth + 0.5) * step, count * line, strokes, names)
