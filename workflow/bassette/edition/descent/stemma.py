"""The stemma: the least resolved tree that bears out the weightiest signs that can stand together."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, groupby

from bassette.edition.descent.indications import Sign
from bassette.edition.descent.variation import Group, Survey, members
from bassette.edition.records import NodeKind

_MOST_WEIGHED = 300  # kinds of sign; only the lightest of a very mixed tradition are left out
# So many variants for each fault of a branch are more than its copyist is likely to have made.
_VARIANTS_FOR_A_FAULT = 10
_GREEK = "αβγδεζηθικλμνξοπρστυφχψω"
AUTHOR = "author"

Claim = tuple[Group, Group]  # the first have an ancestor from which none of the second descends


@dataclass(eq=False)
class StemmaNode:
    group: Group
    children: list["StemmaNode"] = field(default_factory=list)
    name: str = ""
    kind: NodeKind = NodeKind.ANCESTOR
    is_directed: bool = True  # false if the author might stand inside the group
    signs: list[Sign] = field(default_factory=list)  # that support the branch above it
    may_include: Group = 0  # witnesses outside it, of which its signs say nothing

    def walk(self) -> Iterator["StemmaNode"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def path_to(self, group: Group) -> list["StemmaNode"]:
        """From here down to the last ancestor that these witnesses have in common."""
        below = next((child for child in self.children if not group & ~child.group), None)
        return [self, *below.path_to(group)] if below else [self]

    def shows(self, having: Group, lacking: Group) -> bool:
        return not self.path_to(having)[-1].group & lacking

    def could_show(self, having: Group, lacking: Group) -> bool:
        """If it were resolved further."""
        children = self.path_to(having)[-1].children
        return not any(child.group & having and child.group & lacking for child in children)


def _build(group: Group, claims: list[Claim]) -> StemmaNode | None:
    """By the method of Aho, Sagiv, Szymanski and Ullman. None if the claims can't all be true."""
    if group.bit_count() == 1:
        return StemmaNode(group)
    live = [claim for claim in claims if claim[0] & group and claim[1] & group]
    parts = [1 << i for i in members(group)]
    for having, _ in live:
        joined = sum(part for part in parts if part & having)
        parts = [part for part in parts if not part & having] + [joined]
    if len(parts) == 1:
        return None
    children = []
    for part in sorted(parts, key=lambda part: part & -part):
        if (child := _build(part, live)) is None:
            return None
        children.append(child)
    return StemmaNode(group, children)


def _cross(first: Claim, second: Claim) -> bool:
    return bool(first[0] & second[0] and first[0] & second[1] and first[1] & second[0])


def _cross_either_way(first: Claim, second: Claim) -> bool:
    return all(one & other for one in first for other in second)


def _tell_alike(first: Claim, second: Claim) -> bool:
    """They differ only in the witnesses of which they are silent."""
    if first[0] & second[1] or first[1] & second[0]:
        return False
    return (first[0] & second[0]).bit_count() > 1 and bool(first[1] & second[1])


def _levels(signs: list[Sign], least: float) -> Iterator[list[Claim]]:
    """Claims of equal weight, the weightiest first. Places with a formula outrank any without."""
    weights: dict[Claim, Counter[bool]] = {}
    for sign in signs:
        if sign.having.bit_count() > 1 and sign.lacking:
            own = weights.setdefault((sign.having, sign.lacking), Counter())
            own[sign.is_computed] += sign.weight  # type: ignore[assignment]
    claims = sorted(weights, key=lambda claim: (-weights[claim][True], -weights[claim][False]))
    claims = claims[:_MOST_WEIGHED]
    scores = {}
    for claim in claims:
        sides = [claim] if signs[0].is_directed else [claim, claim[::-1]]
        alike = [weights[one] for one in claims if any(_tell_alike(side, one) for side in sides)]
        scores[claim] = sum(one[True] for one in alike), sum(one[False] for one in alike)
    enough = [claim for claim in claims if sum(scores[claim]) >= least]
    for _, level in groupby(sorted(enough, key=scores.__getitem__, reverse=True), scores.get):
        yield list(level)


class _Growth:
    def __init__(self, everyone: Group) -> None:
        self.claims: list[Claim] = []
        self.root = StemmaNode(everyone, [StemmaNode(1 << i) for i in members(everyone)])
        self.deadlocked: list[Claim] = []  # by rivals of equal weight, and still too heavy to cross

    def allows(self, *claims: Claim) -> bool:
        return _build(self.root.group, [*self.claims, *claims]) is not None

    def accept(self, claim: Claim) -> None:
        if root := _build(self.root.group, [*self.claims, claim]):
            self.root = root
            self.claims.append(claim)

    def by_faults(self, level: list[Claim]) -> None:
        possible = [
            claim
            for claim in level
            if self.root.shows(*claim)
            or (self.allows(claim) and not any(_cross(claim, one) for one in self.deadlocked))
        ]
        for claim in possible:
            if any(_cross(claim, rival) for rival in possible):
                self.deadlocked.append(claim)
            else:
                self.accept(claim)

    def by_variants(self, level: list[Claim], explained: set[Claim]) -> None:
        """One side at least has an ancestor of its own. Both are drawn, if either may be the one.

        A split that is `explained` needs no branch beside the one that shows it already.
        """
        possible = [split for split in level if self.allows(split) or self.allows(split[::-1])]
        for split in possible:
            if split in explained and (self.root.shows(*split) or self.root.shows(*split[::-1])):
                continue
            if any(_cross_either_way(split, rival) for rival in (*possible, *self.deadlocked)):
                self.deadlocked.append(split)
                continue
            self.accept(split)
            self.accept(split[::-1])


def _explained(root: StemmaNode, signs: list[Sign], splits: list[Sign]) -> set[Claim]:
    """All but the splits whose variants far outnumber the faults of the branch that shows them."""
    faults = Counter(root.path_to(one.having)[-1] for one in signs if one.is_directed)
    variants = Counter((one.having, one.lacking) for one in splits)

    def is_explained(split: Claim) -> bool:
        shown = [root.path_to(side[0])[-1] for side in (split, split[::-1]) if root.shows(*side)]
        most = _VARIANTS_FOR_A_FAULT * max(1, sum(faults[node] for node in shown))
        return variants[split] <= most

    return set(filter(is_explained, variants))


def grow(
    survey: Survey, signs: list[Sign], printings: Mapping[str, Group], least: int
) -> StemmaNode:
    """`least` is the weight of signs that a branch needs."""
    everyone = survey.everyone
    growth = _Growth(everyone)
    for group in printings.values():
        if group.bit_count() > 1:
            growth.accept((group, everyone & ~group))
    for level in _levels([sign for sign in signs if sign.is_directed], least):
        growth.by_faults(level)
    by_faults, directed = growth.root, list(growth.claims)
    splits = [sign for sign in signs if not sign.is_directed and sign.lacking.bit_count() > 1]
    explained = _explained(by_faults, signs, splits)
    for level in _levels(splits, least):
        growth.by_variants(level, explained)
    root = growth.root
    firm = {root.path_to(having)[-1].group for having, _ in directed}
    for node in root.walk():
        if node.children and node is not root and node.group not in firm:
            # The author stands outside a group that lies inside a branch with faults of its own.
            node.is_directed = by_faults.path_to(node.group)[-1] is not by_faults
    _name(root, survey, printings)
    _attach(root, signs)
    if whole := next((name for name, group in printings.items() if group == everyone), None):
        page = StemmaNode(everyone, root.children, whole, NodeKind.PRINTING, signs=root.signs)
        root.children, root.signs = [page], []
    return root


def _name(root: StemmaNode, survey: Survey, printings: Mapping[str, Group]) -> None:
    printed = {group: name for name, group in printings.items()}
    letters = (letter + (str(n) if n > 1 else "") for n in count(1) for letter in _GREEK)
    free = (letter for letter in letters if letter not in (*survey.names, *printings))
    taken = {name.casefold() for name in (*survey.names, *printings)}
    author = AUTHOR
    while author in taken:
        author = f"the {author}"
    for node in root.walk():
        if node is root:
            node.name, node.kind = author, NodeKind.AUTHOR
        elif not node.children:
            node.name, node.kind = survey.named(node.group)[0], NodeKind.WITNESS
        elif node.group in printed:
            node.name, node.kind = printed[node.group], NodeKind.PRINTING
        else:
            node.name = next(free)


def _attach(root: StemmaNode, signs: list[Sign]) -> None:
    for sign in signs:
        sides = [(sign.having, sign.lacking)]
        if not sign.is_directed:
            sides.append((sign.lacking, sign.having))
        for having, lacking in sides:
            node = root.path_to(having)[-1]
            if not having or node.group & lacking:
                continue
            if node is root:
                supports = sign.is_directed and all(child.group & having for child in root.children)
            else:
                # With nobody against it, a fault supports no branch below the root.
                supports = bool(lacking and (sign.is_directed or node.children))
            if supports:
                node.signs.append(sign)
    for parent in root.walk():
        for node in parent.children:
            if node.children and node.kind == NodeKind.ANCESTOR:
                node.may_include = parent.group & ~node.group
                for sign in node.signs:
                    node.may_include &= ~(sign.having | sign.lacking)


def contradicts(root: StemmaNode, sign: Sign, signs: list[Sign]) -> bool:
    """Whether the sign crosses a branch, or another of the `signs` that the tree doesn't show."""
    claim = sign.having, sign.lacking
    sides = [claim] if sign.is_directed else [claim, claim[::-1]]
    if not any(root.could_show(*side) for side in sides):
        return True
    cross = _cross if sign.is_directed else _cross_either_way
    return any(cross(claim, (other.having, other.lacking)) for other in signs)


def conflicts_with(root: StemmaNode, signs: list[Sign]) -> list[Sign]:
    unshown = [
        sign
        for sign in signs
        if not root.shows(sign.having, sign.lacking)
        and (sign.is_directed or (sign.lacking and not root.shows(sign.lacking, sign.having)))
    ]
    kinds = {(sign.having, sign.lacking, sign.is_directed): sign for sign in unshown}
    rivals = list(kinds.values())[:_MOST_WEIGHED]
    against = {
        kind
        for kind, sign in kinds.items()
        if contradicts(
            root, sign, [one for one in rivals if one.is_directed or not sign.is_directed]
        )
    }
    return [sign for sign in unshown if (sign.having, sign.lacking, sign.is_directed) in against]
