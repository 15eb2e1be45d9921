"""At each place where the witnesses differ or err: their readings, and which of them are wrong.

This is the one record of the evidence. The apparatus, the stemma and every count are made from it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from bassette.audit.findings.diagnose import diagnose
from bassette.audit.notation.precision import own_precision
from bassette.edition.collation.grid import Grid, Locus, Position
from bassette.support.collector import collector_paused
from bassette.table.cells import Cell
from bassette.table.sightings import Opinion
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


def _is_within_scatter(cell: Cell) -> bool:
    if cell.status == Status.LAST_DIGIT:
        return cell.leeway is not None
    return cell.status == Status.NOISE and bool(cell.residual)


def _is_reproduced(cell: Cell) -> bool:
    return cell.status in SOUND or (cell.status == Status.NOISE and not cell.residual)


def _supported(cells: dict[str, Cell]) -> list[str]:
    """The witnesses that read what the computation gives, by the author's method if it is known."""
    sound = {witness: cell for witness, cell in cells.items() if _is_reproduced(cell)}
    if len(sound) < 2:
        return list(sound)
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
    # Those in which it counts as a fault: all or none, unless their own cells set them apart.
    faulty: Group = 0
    is_supported: bool = False  # the computation gives it
    is_within_scatter: bool = False  # it doesn't, but the author may have written it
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

    @property
    def supported(self) -> Group:
        return sum(one.group & ~one.faulty for one in self.variants if one.is_supported)

    @property
    def within_scatter(self) -> Group:
        return sum(one.group & ~one.faulty for one in self.variants if one.is_within_scatter)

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


class Survey:
    """All that the cells say of descent."""

    @collector_paused()
    def __init__(self, grid: Grid, dates: Mapping[str, str]) -> None:
        self.names = list(grid.audits)
        self.dates = dates  # of those that have one
        self.fault = grid.fault  # the word for one
        self._bits = {name: 1 << i for i, name in enumerate(self.names)}
        self._unsure = {
            name: unsure
            for name, one in grid.audits.items()
            if (unsure := one.transcription.unsure)
        }
        self.variations: dict[Position, Variation] = {}
        # How many places each group of witnesses has, with a formula and without.
        self.places: Counter[tuple[Group, bool]] = Counter()
        for locus in grid.loci() if len(self.names) > 1 else ():
            cells = self._placed(locus)
            statuses = {cell.status for cell in cells.values()}
            self.places[self.group(cells), bool(statuses - {Status.UNCHECKED})] += 1
            self._note(locus, cells, statuses)

    def _note(self, locus: Locus, cells: dict[str, Cell], statuses: set[Status]) -> None:
        if not statuses.isdisjoint(FAULTS) or len(_alike(locus, cells)) > 1:
            self.variations[locus.row, locus.column] = self.at(locus)

    def with_loci(self, loci: Iterable[Locus]) -> "Survey":
        """Where these places have other readings, in cells that are still placed and checked."""
        changed = copy(self)
        changed.variations = dict(self.variations)
        for locus in loci if len(self.names) > 1 else ():
            changed.variations.pop((locus.row, locus.column), None)
            cells = self._placed(locus)
            changed._note(locus, cells, {cell.status for cell in cells.values()})
        changed.variations = {at: changed.variations[at] for at in sorted(changed.variations)}
        return changed

    @property
    def everyone(self) -> Group:
        return (1 << len(self.names)) - 1

    @cached_property
    def has_formula(self) -> bool:
        return any(is_computed for _, is_computed in self.places)

    def group(self, names: Iterable[str]) -> Group:
        group = 0
        for name in names:
            group |= self._bits[name]
        return group

    def named(self, group: Group) -> list[str]:
        return [self.names[i] for i in members(group)]

    def _placed(self, locus: Locus) -> dict[str, Cell]:
        """Its cells, but for those that may have strayed from elsewhere."""
        if not self._unsure:
            return locus.cells
        return {
            name: cell
            for name, cell in locus.cells.items()
            if (cell.row_index, cell.column_index) not in self._unsure.get(name, ())
        }

    def at(self, locus: Locus) -> Variation:
        """Any place has one, though only those with a variant or a fault are kept."""
        if known := self.variations.get((locus.row, locus.column)):
            return known
        cells = self._placed(locus)
        judged = {w: cell for w, cell in locus.judged.items() if cell.status != Status.UNCHECKED}
        supported = set(_supported(judged))
        variants = [
            self._variant(locus, names, judged, supported) for names in _alike(locus, cells)
        ]
        _link_slips_on_slips(variants)
        is_computed = any(cell.status != Status.UNCHECKED for cell in cells.values())
        return Variation(locus, variants, is_computed)

    def _variant(
        self, locus: Locus, names: list[str], judged: dict[str, Cell], supported: set[str]
    ) -> Variant:
        """Each witness was audited alone, so those that read alike may have had different verdicts."""
        own = {name: judged[name] for name in names if name in judged}
        accused = [name for name, cell in own.items() if cell.status in FAULTS]
        passed = [cell for cell in own.values() if cell.status not in FAULTS]
        shown = locus.cells[(accused or list(own) or names)[0]]
        variant = Variant(shown, self.group(names), faulty=self.group(accused))
        # A cell may be at fault only for an operand of its own, or for a label that was misread.
        is_cleared = any(map(_is_reproduced, passed)) or (
            bool(passed) and all(own[name].opinion == Opinion.MISREAD for name in accused)
        )
        if accused and not is_cleared:
            variant.verdict, variant.faulty = VariantVerdict.FAULT, variant.group
            return variant
        variant.is_supported = not supported.isdisjoint(names)
        variant.is_within_scatter = not variant.is_supported and any(
            map(_is_within_scatter, passed)
        )
        scatters = 2 * sum(cell.leeway is not None for cell in judged.values()) > len(judged)
        if scatters or not supported or variant.is_within_scatter:
            return variant
        if variant.is_supported:
            variant.verdict = VariantVerdict.RIGHT
        elif any(cell.status == Status.LAST_DIGIT for cell in passed):
            variant.verdict = VariantVerdict.LAST_PLACE
        return variant


def _alike(locus: Locus, names: Iterable[str]) -> list[list[str]]:
    """These witnesses, by what they read. Fractions are quicker to compare than to hash."""
    readings: list[object] = []
    groups: list[list[str]] = []
    for name in names:
        reading = locus.reading(name)
        try:
            groups[readings.index(reading)].append(name)
        except ValueError:
            readings.append(reading)
            groups.append([name])
    return groups


def _is_one_slip_from_the_expected(cell: Cell) -> bool:
    """Where a table scatters, its diagnosis may be from another value that the scatter allows."""
    if cell.diagnosis in NO_SIMPLE_SLIP:
        return False
    is_direct = cell.leeway is None or cell.diagnosis == Diagnosis.NEIGHBOUR
    if is_direct or cell.number is None or cell.expected is None or cell.precision is None:
        return True
    return diagnose(cell.number, cell.expected, cell.precision, ()) not in NO_SIMPLE_SLIP


def _link_slips_on_slips(variants: list[Variant]) -> None:
    wrong = [variant for variant in variants if variant.is_wrong and variant.cell.number]
    if len(wrong) < 2:
        return
    sound = [variant for variant in variants if not variant.is_wrong]
    first_hand = [
        variant
        for variant in wrong
        if variant.verdict == VariantVerdict.LAST_PLACE
        or _is_one_slip_from_the_expected(variant.cell)
        or any(map(variant.may_come_from, sound))
    ]
    for variant in wrong:
        sources = list(filter(variant.may_come_from, first_hand))
        if variant not in first_hand and len(sources) == 1:
            variant.source = sources[0]
