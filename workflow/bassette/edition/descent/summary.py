"""What was found across the witnesses, in sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from bassette.edition.collation.grid import Grid, Position
from bassette.edition.collation.omissions import name_rows
from bassette.edition.descent.direction import changes, earlier_of, nearest_earlier
from bassette.edition.descent.indications import Sign
from bassette.edition.descent.placements import listed
from bassette.edition.descent.variation import Survey, VariantVerdict
from bassette.edition.records import (
    Agreement,
    Branch,
    NodeKind,
    Placement,
    PlacementScope,
    SignKind,
    Support,
)
from bassette.table.terms import FAULTS

_MOST_OF_A_KIND = 6  # sentences; the stemma and the apparatus have the rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def noun_for(kind: SignKind, fault: str) -> str:
    """`fault` is the word for one."""
    return {SignKind.READING: fault, SignKind.SECONDARY: "secondary reading"}.get(kind, kind)


def tallied(arisen: Iterable[Support], fault: str) -> str:
    """As "2 faults and 1 omission". It is empty if there is nothing."""
    kinds = Counter(one.kind for one in arisen)
    parts = [counted(kinds[kind], noun_for(kind, fault)) for kind in SignKind if kinds[kind]]
    return listed(parts) if parts else ""


def _some(sentences: Iterable[str], noun: str) -> Iterator[str]:
    every = list(sentences)
    yield from every[:_MOST_OF_A_KIND]
    if len(every) > _MOST_OF_A_KIND:
        yield f"The like is found of {counted(len(every) - _MOST_OF_A_KIND, f'more {noun}')}."


def summarise(
    grid: Grid,
    survey: Survey,
    root: Branch,
    signs: list[Sign],
    placements: Mapping[Position, list[Placement]],
    conflicts: int,
    agreements: list[Agreement],
) -> list[str]:
    sentences = [*_variants(survey), *_faults(survey, list(placements.values()))]
    sentences += _shown_by_others(survey)
    sentences += _branches(survey, root)
    if conflicts:
        verb = "contradicts" if conflicts == 1 else "contradict"
        sentences.append(
            f"{counted(conflicts, 'agreement')} {verb} the stemma: "
            "by coincidence, by correction, or by the use of two exemplars."
        )
    sentences += _some(_exemplars(survey, root, signs), "group")
    sentences += _some(_directions(survey, agreements), "later one")
    sentences += _some(_displacements(survey, signs), "displacement")
    sentences += _some(_omissions(grid), "omission")
    return sentences


def _variants(survey: Survey) -> Iterator[str]:
    def counts(is_computed: bool) -> tuple[int, int]:
        places = survey.places.items()
        shared = sum(
            n for (group, kind), n in places if kind == is_computed and group.bit_count() > 1
        )
        varied = (one for one in survey.variations.values() if one.is_computed == is_computed)
        return sum(len(one.variants) > 1 for one in varied), shared

    (differ, shared), (other_differ, other) = map(
        counts, (survey.has_formula, not survey.has_formula)
    )
    if not shared + other:
        yield "The witnesses have no cell in common."
        return
    cells = f"{counted(shared, 'cell')} that {'have a formula' if other else 'can be compared'}"
    yield f"The {len(survey.names)} witnesses differ in {differ:,} of the {cells}."
    if other:
        yield f"With no formula, they differ in {other_differ:,} of {counted(other, 'more cell')}."
    if differ and not survey.has_formula:
        yield "With no formula, nothing shows which reading is the fault."


def _faults(survey: Survey, placements: list[list[Placement]]) -> Iterator[str]:
    scopes = Counter(one.scope for cell in placements for one in cell if one.is_fault)
    cells = sum(any(one.is_fault for one in cell) for cell in placements)
    is_partial = any(
        one.scope == PlacementScope.ALL and one.is_fault and len(one.witnesses) < len(survey.names)
        for cell in placements
        for one in cell
    )
    words = {
        PlacementScope.ALL: "in every branch" if is_partial else "in all the witnesses",
        PlacementScope.ANCESTOR: "in a common ancestor of some",
        PlacementScope.PRINTING: "on a printed page",
        PlacementScope.WITNESS: "in one witness",
        PlacementScope.UNDECIDED: "that the evidence doesn't place",
    }
    if scopes:
        parts = ", ".join(
            f"{scopes[scope]:,} {text}" for scope, text in words.items() if scopes[scope]
        )
        where = f", in {counted(cells, 'cell')}" if cells != scopes.total() else ""
        yield f"They have {counted(scopes.total(), survey.fault)}{where}: {parts}."


def _shown_by_others(survey: Survey) -> Iterator[str]:
    """Why a witness may have more faults here than in its own audit."""
    unseen = Counter(
        name
        for variation in survey.variations.values()
        for variant in variation.variants
        for name in survey.named(variant.faulty)
        if variation.locus.cells[name].status not in FAULTS
    )
    if unseen:
        each = ", ".join(f"{unseen[name]:,} in {name}" for name in survey.names if unseen[name])
        yield f"Some are found only because another witness reads the same: {each}."


def _named(survey: Survey, *nodes: Branch) -> list[str]:
    """The witnesses below these, in their own order."""
    return survey.named(survey.group(name for node in nodes for name in node.witnesses))


def _branches(survey: Survey, root: Branch) -> Iterator[str]:
    ancestors = [node for node in root.walk() if node.kind == NodeKind.ANCESTOR]
    yield from _some((_branch(survey, node) for node in ancestors if node.directed), "group")
    loose = [node for node in ancestors if not node.directed]
    places = {(one.row_index, one.column_index) for node in loose for one in node.variants}
    groups = "; ".join(listed(_named(survey, node)) for node in loose[:_MOST_OF_A_KIND])
    if len(loose) == 1:
        yield (
            f"{groups} form a group, by {counted(len(places), 'variant')}. "
            "Nothing shows which side is at fault in those, so the author may stand within it."
        )
    elif loose:
        yield (
            f"The witnesses fall into groups ({groups}), by {counted(len(places), 'variant')}. "
            "Nothing shows which side is at fault, so the author may stand within a group."
        )
    for node in root.walk():
        if len(node.children) > 2 and node.kind != NodeKind.PRINTING:
            names = listed([child.name for child in node.children])
            yield f"The evidence doesn't decide how {names} are related."


def _branch(survey: Survey, node: Branch) -> str:
    shown = tallied(node.faults, survey.fault)
    if not shown:
        shown = counted(len(node.variants), "variant") if node.variants else "what they share"
    names = listed(_named(survey, node))
    text = f"{names} have an ancestor of their own, {node.name}, shown by {shown}."
    if node.date:
        text += f" It existed by {node.date}."
    if node.may_include:
        text += f" Nothing shows whether it is also that of {listed(node.may_include)}."
    return text


def _exemplars(survey: Survey, root: Branch, signs: list[Sign]) -> Iterator[str]:
    """A witness with all the faults of its kin's ancestor, and nothing of its own, may be that ancestor."""
    peculiar = 0
    for variation in survey.variations.values():
        for variant in variation.variants if len(variation.variants) > 1 else ():
            if variant.group.bit_count() == 1 and variant.verdict != VariantVerdict.RIGHT:
                peculiar |= variant.group
    having: dict[tuple[Position, SignKind], int] = {}
    for sign in signs:
        peculiar |= sign.having if sign.having.bit_count() == 1 else 0
        if sign.is_directed:
            key = sign.position, sign.kind
            having[key] = having.get(key, 0) | sign.having
    for node in root.walk():
        cited = [((one.row_index, one.column_index), one.kind) for one in node.faults]
        faults = [having[key] for key in cited if key in having]
        if not faults or node.kind == NodeKind.PRINTING:
            continue
        for child in node.children:
            if child.kind != NodeKind.WITNESS or child.faults:
                continue
            own = survey.group([child.name])
            kin = survey.group(node.witnesses) & ~own
            is_whole = all(group & own for group, _ in survey.places if group & kin)
            if is_whole and not own & peculiar and all(group & own for group in faults):
                yield _exemplar(survey, child, [one for one in node.children if one is not child])


def _exemplar(survey: Survey, witness: Branch, branches: list[Branch]) -> str:
    """A branch with one earlier witness began before it, and so its later ones are ruled out too."""
    name, heirs, earlier = witness.name, 0, list[str]()
    for branch in branches:
        before = [one for one in _named(survey, branch) if earlier_of(survey, one, name) == one]
        earlier += before
        heirs |= 0 if before else survey.group(branch.witnesses)
    text = f"{name} has no {survey.fault} of its own"
    if not heirs:
        return f"{text}, but is later than {listed(earlier)}: it may be a true copy of their common source."
    text += f", so it may be the exemplar of {listed(survey.named(heirs))}"
    return f"{text}, though not of the earlier {listed(earlier)}." if earlier else f"{text}."


def _directions(survey: Survey, agreements: list[Agreement]) -> Iterator[str]:
    for name, pair in nearest_earlier(survey, agreements):
        assert pair.earlier
        later, earlier = (f"{one} ({survey.dates[one]})" for one in (name, pair.earlier))
        if not survey.has_formula:
            yield (
                f"{later} differs least from the earlier {earlier}, in {counted(pair.differ, 'cell')}. "
                f"If one was copied from the other, {name} is the copy."
            )
        elif not pair.shared_faults:
            yield f"{later} shares no {survey.fault} with an earlier witness."
        else:
            counts = zip(changes(survey, pair.earlier, name), ("corrected", "altered"), strict=True)
            changed = " and ".join(f"{counted(n, survey.fault)} {how}" for n, how in counts if n)
            proviso = f", with {changed}," if changed else ""
            yield (
                f"{later} shares {counted(pair.shared_faults, survey.fault)} with the earlier {earlier}. "
                f"It may descend from {pair.earlier}{proviso} or from a source of both, "
                f"but {pair.earlier} can't descend from it."
            )


def _displacements(survey: Survey, signs: list[Sign]) -> Iterator[str]:
    for sign in signs:
        if sign.kind != SignKind.DISPLACEMENT:
            continue
        names = listed(survey.named(sign.having))
        text = f"{'Each of ' if sign.having.bit_count() > 1 else ''}{names} {sign.printed}"
        if sign.having == survey.everyone:
            yield f"{text.removesuffix('.')}. As they all do so, the edition keeps their arrangement."
        elif sign.is_directed:
            yield f"{text.removesuffix('.')}."
        else:
            yield f"{text}, as the others label them."


def _omissions(grid: Grid) -> Iterator[str]:
    runs: dict[str, list[range]] = {}
    for gap in grid.gaps:
        runs.setdefault(gap.witness, []).append(gap.rows)
    alike: dict[str, list[str]] = {}
    for name, own in runs.items():
        alike.setdefault(name_rows(own, grid.rows), []).append(name)
    for rows, names in alike.items():
        yield f"{listed(names)} {'omits' if len(names) == 1 else 'omit'} {rows}."
