"""At each place where the witnesses differ or err: their readings, and which of them are wrong."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

from bassette.audit.findings.diagnose import diagnose
from bassette.audit.notation.precision import own_precision
from bassette.edition.collation.grid import Grid, Locus
from bassette.table.cells import Cell
from bassette.table.terms import FAULTS, SOUND, Diagnosis, Status

Group = int  # of witnesses: a bit for each, in their order
NO_SIMPLE_SLIP = (Diagnosis.NONE, Diagnosis.UNEXPLAINED, Diagnosis.OUT_OF_RANGE)


class VariantVerdict(Enum):
    RIGHT = "what the author's method or rule gives"
    OPEN = "nothing says: the table scatters, or there is no formula"
    LAST_PLACE = "one off, in a table that doesn't scatter"
    FAULT = "a fault"


def members(group: Group) -> Iterator[int]:
    while group:
        lowest = group & -group
        yield lowest.bit_length() - 1
        group ^= lowest


def is_within_scatter(cell: Cell) -> bool:
    if cell.status == Status.LAST_DIGIT:
        return cell.leeway is not None
    return cell.status == Status.NOISE and bool(cell.residual)


def supported(cells: dict[str, Cell]) -> list[str]:
    """The witnesses that read what the computation gives, by the author's method if it is known."""
    sound = {
        witness: cell
        for witness, cell in cells.items()
        if cell.status in SOUND or (cell.status == Status.NOISE and not cell.residual)
    }
    authors = next((cell.authors for cell in sound.values() if cell.authors is not None), None)
    if authors is None:
        return list(sound)
    # The true value is no fault in a witness, but it isn't what this author wrote.
    misses = {w: abs(cell.number.value - authors) for w, cell in sound.items() if cell.number}
    return [w for w in sound if w not in misses or misses[w] == min(misses.values())]


@dataclass(eq=False)
class Variant:
    """One reading at one place."""

    cell: Cell  # a witness's that reads so
    group: Group
    verdict: VariantVerdict = VariantVerdict.OPEN
    # The wrong reading that it must have been copied from, since nothing else is one slip away.
    source: "Variant | None" = None

    @property
    def is_wrong(self) -> bool:
        return self.verdict in (VariantVerdict.FAULT, VariantVerdict.LAST_PLACE)

    def slip_from(self, other: "Variant") -> str:
        """The diagnosis, had it been copied from the `other` reading."""
        number, theirs = self.cell.number, other.cell.number
        if number is None or theirs is None:
            return ""
        return diagnose(number, theirs.value, other.cell.precision or own_precision(theirs), ())

    def may_come_from(self, other: "Variant") -> bool:
        """Anything may become a blank or a blot."""
        return self.cell.number is None or self.slip_from(other) not in NO_SIMPLE_SLIP


@dataclass(eq=False)
class Variation:
    locus: Locus
    variants: list[Variant]
    is_computed: bool  # there is a formula for the place

    @cached_property
    def extant(self) -> Group:
        return sum(variant.group for variant in self.variants)

    def heirs(self, variant: Variant) -> Group:
        """The witnesses that have it, or a further slip made on it."""
        return variant.group + sum(one.group for one in self.variants if one.source is variant)

    def free_of(self, variant: Variant) -> Group:
        """The witnesses whose reading here can't well have come from this wrong one."""
        return sum(
            other.group
            for other in self.variants
            if other is not variant
            and other.source is not variant
            and (not other.is_wrong or other is variant.source or not other.may_come_from(variant))
        )


@dataclass
class Survey:
    """All that the cells say of descent."""

    names: list[str]
    dates: Mapping[str, str]  # of those that have one
    fault: str  # the word for one
    variations: list[Variation] = field(default_factory=list)
    # How many places each group of witnesses has, with a formula and without.
    places: Counter[tuple[Group, bool]] = field(default_factory=Counter)

    @property
    def everyone(self) -> Group:
        return (1 << len(self.names)) - 1

    @cached_property
    def has_formula(self) -> bool:
        return any(is_computed for _, is_computed in self.places)

    def group(self, names: list[str]) -> Group:
        return sum(1 << self.names.index(name) for name in set(names))

    def named(self, group: Group) -> list[str]:
        return [self.names[i] for i in members(group)]


def survey(grid: Grid, dates: Mapping[str, str]) -> Survey:
    result = Survey(list(grid.audits), dates, grid.fault)
    bits = {name: 1 << i for i, name in enumerate(grid.audits)}
    unsure = {name: audit.transcription.unsure for name, audit in grid.audits.items()}
    any_unsure = any(unsure.values())
    for locus in grid.loci():
        cells = locus.cells
        if any_unsure:
            cells = {
                w: c for w, c in cells.items() if (c.row_index, c.column_index) not in unsure[w]
            }
        statuses = {cell.status for cell in cells.values()}
        is_computed = bool(statuses - {Status.UNCHECKED})
        result.places[sum(map(bits.__getitem__, cells)), is_computed] += 1
        is_sound = statuses.isdisjoint(FAULTS)
        if is_sound and len({cell.printed for cell in cells.values()}) <= 1:
            continue
        alike: dict[Hashable, list[str]] = {}
        for name in cells:
            alike.setdefault(locus.reading(name), []).append(name)
        if len(alike) > 1 or not is_sound:
            variants = _variants(locus, list(alike.values()), bits)
            result.variations.append(Variation(locus, variants, is_computed))
    return result


def _variants(locus: Locus, alike: list[list[str]], bits: dict[str, Group]) -> list[Variant]:
    """Each witness was audited alone, so those that read alike may have had different verdicts."""
    judged = {name: cell for name, cell in locus.judged.items() if cell.status != Status.UNCHECKED}
    scatters = 2 * sum(cell.leeway is not None for cell in judged.values()) > len(judged)
    right = set() if scatters else set(supported(judged))
    variants = []
    for names in alike:
        cells = [judged[name] for name in names if name in judged]
        # A scan may be at fault only for a label or an operand that it misread.
        cells = [cell for cell in cells if cell.opinion != "misread"] or cells
        faulty = [cell for cell in cells if cell.status in FAULTS]
        variant = Variant(
            (faulty or cells or [locus.cells[names[0]]])[0], sum(map(bits.__getitem__, names))
        )
        if faulty and 2 * len(faulty) >= len(cells):
            variant.verdict = VariantVerdict.FAULT
        elif not right.isdisjoint(names):
            variant.verdict = VariantVerdict.RIGHT
        elif right and any(cell.status == Status.LAST_DIGIT for cell in cells):
            variant.verdict = VariantVerdict.LAST_PLACE
        variants.append(variant)
    _link_slips_on_slips(variants)
    return variants


def _link_slips_on_slips(variants: list[Variant]) -> None:
    wrong = [variant for variant in variants if variant.is_wrong and variant.cell.number]
    if len(wrong) < 2:
        return
    sound = [variant for variant in variants if not variant.is_wrong]
    first_hand = [
        variant
        for variant in wrong
        if variant.verdict == VariantVerdict.LAST_PLACE
        or variant.cell.diagnosis not in NO_SIMPLE_SLIP
        or any(map(variant.may_come_from, sound))
    ]
    for variant in wrong:
        sources = list(filter(variant.may_come_from, first_hand))
        if variant not in first_hand and len(sources) == 1:
            variant.source = sources[0]
