"""Where on the stemma each wrong reading arose, and what it was copied from."""

from collections.abc import Iterator, Mapping

from bassette.edition.descent.stemma import StemmaNode
from bassette.edition.descent.variation import (
    NO_SIMPLE_SLIP,
    Group,
    Survey,
    Variant,
    VariantVerdict,
    Variation,
)
from bassette.edition.records import NodeKind, Placement, PlacementScope

_MOST_NAMED = 4


def listed(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


class Placer:
    def __init__(self, survey: Survey, root: StemmaNode, printings: Mapping[str, Group]) -> None:
        self.survey, self._root, self._printings = survey, root, printings
        self._is_rooted = all(node.is_directed for node in root.walk())
        self._has_branches = any(child.children for child in root.children)

    def oldest(self, variation: Variation) -> Group:
        """The witnesses whose readings the stemma leaves to the author."""
        sound = [variant for variant in variation.variants if not variant.is_wrong]
        # A blank is no ancestor of a number, however many have it.
        sound = [variant for variant in sound if variant.cell.number] or sound
        groups = {variant: variant.group for variant in sound or variation.variants}
        for variant in variation.variants:
            # A slip still shows what its exemplar read.
            sources = [] if variant in groups else list(filter(variant.may_come_from, sound))
            if len(sources) == 1:
                groups[sources[0]] |= variant.group
        left = self._not_ruled_out(list(groups.values()))
        return sum(variant.group for variant, group in groups.items() if group in left)

    def _not_ruled_out(self, groups: list[Group]) -> list[Group]:
        if not self._has_branches or len(groups) == 1:
            return groups
        if not self._is_rooted:
            # Wherever the author stands, one witness is outweighed by its nearest kin and another.
            shared = sum(group for group in groups if group.bit_count() > 1)
            return [
                group
                for group in groups
                if group & shared or not self._root.path_to(group)[-2].group & shared
            ]
        best = self._in_most_branches(self._root, groups)
        # Branches that are left unresolved may be one branch, so they can't outvote another.
        return [
            group
            for group in groups
            if group in best or (group.bit_count() > 1 and not self._encloses(sum(best), group))
        ]

    def _in_most_branches(self, node: StemmaNode, groups: list[Group]) -> list[Group]:
        """Hartigan's rule for the readings that need the fewest changes below a node."""
        groups = [group for group in groups if group & node.group]
        if len(groups) <= 1:
            return groups
        votes = [one for child in node.children for one in self._in_most_branches(child, groups)]
        most = max(map(votes.count, groups))
        return [group for group in groups if votes.count(group) == most]

    def place(self, variation: Variation) -> Iterator[Placement]:
        is_open = any(variant.verdict == VariantVerdict.OPEN for variant in variation.variants)
        oldest = self.oldest(variation) if is_open else variation.extant
        for variant in variation.variants:
            if variant.faulty and not variant.is_wrong:
                yield self._of_some_only(variation, variant)
            elif variant.is_wrong or (
                variant.verdict == VariantVerdict.OPEN and not variant.group & oldest
            ):
                yield self._placement(variation, variant)

    def _of_some_only(self, variation: Variation, variant: Variant) -> Placement:
        """A reading that is a fault in some witnesses, and passes in others."""
        having = variant.faulty
        scope, node, text = self._origin(
            having, variation.extant & ~having, variation.extant, having
        )
        others = listed(self.survey.named(variant.group & ~having))
        text += f" The same reading passes in {others}, so the cause may lie in another cell."
        return Placement(variant.cell.printed, self.survey.named(having), scope, text, node=node)

    def _placement(self, variation: Variation, variant: Variant) -> Placement:
        having = variation.heirs(variant) | self._buried(variation, variant)
        lacking = variation.extant & ~having
        if variant.is_wrong:
            lacking &= variation.free_of(variant) | self._around(variation, having)
        scope, node, text = self._origin(having, lacking, variation.extant, variant.group)
        if not variant.is_wrong:
            against = (
                "The computation doesn't tell against it, but the other witnesses do."
                if variation.is_computed
                else "There is no computation here, but the other witnesses tell against it."
            )
            text = f"{against} {text}"
        source = (
            self._source(variation, variant, having) if scope != PlacementScope.UNDECIDED else None
        )
        source = variant.source or source
        diagnosis = variant.slip_from(source) if source else ""
        if source and source.cell.number and source.cell.number.value == variant.cell.expected:
            diagnosis = variant.cell.diagnosis or diagnosis
        if source and source.is_wrong:
            text += f" It was copied from {source.cell.printed}, which was wrong already."
        return Placement(
            variant.cell.printed,
            self.survey.named(variant.group),
            scope,
            text,
            source.cell.printed if source else None,
            diagnosis,
            node,
            variant.verdict == VariantVerdict.FAULT,
        )

    def _encloses(self, outer: Group, inner: Group) -> bool:
        """The `inner` witnesses lie in a branch that the `outer` have both within it and beside it."""
        node = self._root.path_to(outer)[-1]
        is_inside = any(child.group & outer and not inner & ~child.group for child in node.children)
        # Nothing but its own readings descends from a page.
        return is_inside or (node.kind == NodeKind.PRINTING and not inner & ~node.group)

    def _buried(self, variation: Variation, variant: Variant) -> Group:
        """The witnesses whose other fault, by the stemma, must overlie this one."""
        return sum(
            other.group
            for other in variation.variants
            if other is not variant
            and other.is_wrong
            and self._encloses(variant.group, other.group)
        )

    def _around(self, variation: Variation, having: Group) -> Group:
        others = (other.group for other in variation.variants if not other.group & having)
        return sum(group for group in others if self._encloses(group, having))

    def _source(self, variation: Variation, variant: Variant, having: Group) -> Variant | None:
        """What its nearest kin read, passing over faults that are their own."""
        others = [
            other
            for other in variation.variants
            if not other.group & having
            and (other.cell.number or other.is_supported or not variant.cell.number)
            and (not other.is_wrong or self._encloses(other.group, having))
        ]
        for node in reversed(self._root.path_to(having)):
            near = [other for other in others if other.group & node.group]
            if len(near) > 1:
                near = [other for other in near if variant.slip_from(other) not in NO_SIMPLE_SLIP]
                return near[0] if len(near) == 1 else None
            if near:
                return near[0]
        return None

    def _origin(
        self, having: Group, lacking: Group, extant: Group, reading: Group
    ) -> tuple[PlacementScope, str | None, str]:
        """The scope, the node's name, and the words.

        Of those `having` the fault, some are `reading` so, and the rest have a further slip on it.
        """
        *above, node = self._root.path_to(having)
        names = listed(self.survey.named(having))
        if node.group & lacking:
            text = (
                f"Undecided: {names} have it, but no ancestor of theirs alone is known. They may "
                "have slipped alike, or another copyist may have corrected it or used two exemplars."
            )
            return PlacementScope.UNDECIDED, None, text
        if node.kind == NodeKind.AUTHOR:
            if having != node.group and not all(child.group & having for child in node.children):
                return (
                    PlacementScope.UNDECIDED,
                    None,
                    self._too_few(names, node.group & ~having, extant),
                )
            which = "all the witnesses" if reading == node.group else "every branch"
            text = (
                f"In {which}: it is the author's, or arose in a copy from which they all descend."
            )
            return PlacementScope.ALL, node.name, text
        # The kin that could show where it began may lack the cell, or have another fault there.
        silent = 0 if above[-1].group & lacking else above[-1].group & ~node.group
        if node.kind == NodeKind.PRINTING:
            agree = "agree in it" if reading == having else "have it or a slip on it"
            text = f"On the page of {node.name}, since its readings {names} {agree}."
            if silent or node.group == self._root.group:
                text += " It may be older than that printing."
            return PlacementScope.PRINTING, node.name, text
        if silent:
            return PlacementScope.UNDECIDED, None, self._too_few(names, silent, extant)
        if node.kind == NodeKind.ANCESTOR:
            text = (
                f"In {node.name}, the common ancestor of {listed(self.survey.named(node.group))}."
            )
            return PlacementScope.ANCESTOR, node.name, text
        return PlacementScope.WITNESS, node.name, self._in_one_witness(node, above[-1])

    def _too_few(self, names: str, silent: Group, extant: Group) -> str:
        why = f"another {self.survey.fault}" if silent & extant else "no cell"
        others = listed(self.survey.named(silent & extant or silent))
        return (
            f"Undecided: it is in {names}, but may be older, since there is {why} here in {others}."
        )

    def _in_one_witness(self, node: StemmaNode, parent: StemmaNode) -> str:
        if parent.kind == NodeKind.PRINTING:
            return (
                f"In {node.name} alone, and probably its reader's: "
                f"another reading of {parent.name} has it otherwise."
            )
        for name, group in self._printings.items():
            if group == node.group:
                return f"In {node.name} alone. One reading can't tell its reader from the page of {name}."
        return f"In {node.name} alone, or in a lost copy from which no other witness descends."
