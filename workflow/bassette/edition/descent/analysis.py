"""What the witnesses' readings say of how they descend from the author."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations

from bassette.edition.collation.grid import Grid, Position
from bassette.edition.descent.direction import earlier_of, latest_date
from bassette.edition.descent.indications import Sign, least_for_a_branch, signs_in
from bassette.edition.descent.placements import Placer, listed
from bassette.edition.descent.stemma import StemmaNode, conflicts_with, grow
from bassette.edition.descent.summary import noun_for, summarise
from bassette.edition.descent.variation import Group, Survey, Variation, members
from bassette.edition.records import (
    Agreement,
    Branch,
    Conflict,
    DescentRecord,
    NodeKind,
    Placement,
    PlacementScope,
    SignKind,
    Support,
)
from bassette.support.collector import collector_paused

# How far each pair of witnesses agrees.


def _by_pair(groups: Counter[Group]) -> Counter[tuple[int, int]]:
    pairs: Counter[tuple[int, int]] = Counter()
    for group, count in groups.items():
        for pair in combinations(members(group), 2):
            pairs[pair] += count
    return pairs


def _shared_and_differing(survey: Survey, is_computed: bool) -> list[Counter[tuple[int, int]]]:
    places = Counter(
        {group: n for (group, kind), n in survey.places.items() if kind == is_computed}
    )
    variations = [one for one in survey.variations.values() if one.is_computed == is_computed]
    varied = _by_pair(Counter(one.extant for one in variations))
    alike = _by_pair(Counter(variant.group for one in variations for variant in one.variants))
    return [_by_pair(places), varied - alike]


def agreements_in(survey: Survey) -> list[Agreement]:
    shared, differ = _shared_and_differing(survey, survey.has_formula)
    other_shared, other_differ = _shared_and_differing(survey, not survey.has_formula)
    variants = (variant for one in survey.variations.values() for variant in one.variants)
    faults = _by_pair(Counter(one.faulty for one in variants))
    return [
        Agreement(
            survey.names[pair[0]],
            survey.names[pair[1]],
            shared[pair],
            shared[pair] - differ[pair],
            differ[pair],
            faults[pair],
            other_shared[pair],
            other_differ[pair],
            earlier_of(survey, *(survey.names[i] for i in pair)),
        )
        for pair in combinations(range(len(survey.names)), 2)
    ]


_FEWEST_FOR_A_STEMMA = 3
_PLAIN_NAME = re.compile(r"(?:[^\W_]|[.-])+")  # Newick reads a bare underscore as a space


@dataclass
class Descent:
    survey: Survey
    stemma: str | None = None  # in Newick form, with three witnesses or more
    placements: dict[Position, list[Placement]] = field(default_factory=dict)
    summary: list[str] = field(default_factory=list)
    agreements: list[Agreement] = field(default_factory=list)
    tree: Branch | None = None
    conflicts: list[Conflict] = field(default_factory=list)
    printings: dict[str, list[str]] = field(default_factory=dict)
    unplaced: list[Support] = field(default_factory=list)
    _placer: Placer | None = None

    def oldest(self, variation: Variation) -> Group:
        """The witnesses whose reading here the stemma supports; all, if it can't say."""
        return self._placer.oldest(variation) if self._placer else variation.extant

    def record(self) -> DescentRecord | None:
        """None for a single witness."""
        if not self.agreements:
            return None
        return DescentRecord(
            summary=self.summary,
            agreements=self.agreements,
            tree=self.tree,
            conflicts=self.conflicts,
            printings=self.printings,
            unplaced=self.unplaced,
        )


@collector_paused()
def trace_descent(grid: Grid, found: Survey, printings: Mapping[str, str]) -> Descent:
    """`printings` names, for some witnesses, the printing that each is a reading of."""
    if len(grid.audits) == 1:
        return Descent(found)
    readings: dict[str, list[str]] = {}
    for name in found.names:
        if name in printings:
            readings.setdefault(str(printings[name]), []).append(name)
    pages = {printing: found.group(names) for printing, names in readings.items()}
    signs = signs_in(grid, found)
    root = grow(found, signs, pages, least_for_a_branch(found))
    placer = Placer(found, root, pages)
    placements = {
        position: placed
        for position, variation in found.variations.items()
        if (placed := list(placer.place(variation)))
    }
    # Beside columns with a formula, the variants of those without one are too weak to list.
    against = [
        one for one in conflicts_with(root, signs) if one.is_computed or not found.has_formula
    ]
    agreements = agreements_in(found)
    has_stemma = len(found.names) >= _FEWEST_FOR_A_STEMMA
    arisen = _by_origin(grid, placements)
    tree = _branch(grid, found, root, arisen)
    return Descent(
        found,
        f"{_newick(root)};" if has_stemma else None,
        placements,
        summarise(grid, found, tree, signs, placements, len(against), agreements),
        agreements,
        tree if has_stemma else None,
        [_conflict(grid, found, sign) for sign in against],
        readings,
        arisen.get((PlacementScope.UNDECIDED, None), []),
        placer,
    )


def _newick(node: StemmaNode) -> str:
    """Only the leaves and the root are named."""
    if node.children:
        # Where all are readings of one printing, it is the author's only child.
        children = node.children if len(node.children) > 1 else node.children[0].children
        inside = ",".join(map(_newick, children))
        return f"({inside}){_label(node.name) if node.kind == NodeKind.AUTHOR else ''}"
    return _label(node.name)


def _label(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else "'" + name.replace("'", "''") + "'"


def _where(grid: Grid, position: Position) -> tuple[str, str, int, int]:
    row, column = position
    return grid.rows[row], grid.columns[column], row, column


# By the scope and the node's name, since a printing may be named as a witness is.
_Arisen = dict[tuple[PlacementScope, str | None], list[Support]]
_SCOPES = {
    NodeKind.AUTHOR: PlacementScope.ALL,
    NodeKind.ANCESTOR: PlacementScope.ANCESTOR,
    NodeKind.PRINTING: PlacementScope.PRINTING,
    NodeKind.WITNESS: PlacementScope.WITNESS,
}
_OF_WHOLE_LINES = (SignKind.OMISSION, SignKind.DISPLACEMENT)


def _by_origin(grid: Grid, placements: Mapping[Position, list[Placement]]) -> _Arisen:
    arisen: _Arisen = {}
    for position, placed in placements.items():
        for one in placed:
            kind = SignKind.READING if one.is_fault else SignKind.SECONDARY
            cited = Support(*_where(grid, position), kind, one.printed)
            arisen.setdefault((one.scope, one.node), []).append(cited)
    return arisen


def _branch(grid: Grid, found: Survey, node: StemmaNode, arisen: _Arisen) -> Branch:
    def support(sign: Sign) -> Support:
        printed, locus = sign.printed, grid.at(*sign.position)
        if sign.kind == SignKind.READING and locus and not sign.having & node.group:
            printed = locus.cells[found.named(sign.lacking)[0]].printed
        return Support(*_where(grid, sign.position), sign.kind, printed)

    of_lines = [one for one in node.signs if one.is_directed and one.kind in _OF_WHOLE_LINES]
    dividing = list({one.position: one for one in node.signs if not one.is_directed}.values())
    is_lost = node.kind in (NodeKind.AUTHOR, NodeKind.ANCESTOR)
    return Branch(
        node.name,
        node.kind,
        node.is_directed,
        faults=[*arisen.get((_SCOPES[node.kind], node.name), ()), *map(support, of_lines)],
        variants=list(map(support, [one for one in dividing if one.is_computed] or dividing)),
        may_include=found.named(node.may_include),
        children=[_branch(grid, found, child, arisen) for child in node.children],
        date=latest_date(found, node.group)
        if is_lost
        else found.dates.get(found.named(node.group)[0]),
    )


def _conflict(grid: Grid, found: Survey, sign: Sign) -> Conflict:
    witnesses = found.named(sign.having)
    what = sign.printed or "(empty)"
    if sign.is_directed:
        what = f"the {noun_for(sign.kind, found.fault)} {what}"
    if sign.kind in _OF_WHOLE_LINES:
        what = f"that each {sign.printed}"
    text = f"{listed(witnesses)} agree in {what}, against {listed(found.named(sign.lacking))}."
    return Conflict(*_where(grid, sign.position), sign.kind, witnesses, text)
