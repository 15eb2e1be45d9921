"""What counts towards a stemma: shared faults, which point one way, and variants, which only divide."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from bassette.edition.collation.grid import Displacement, Grid, Position
from bassette.edition.collation.omissions import name_rows
from bassette.edition.descent.variation import Group, Survey, VariantVerdict, Variation, members
from bassette.edition.records import SignKind
from bassette.table.terms import Status

# Two copyists easily come to the same last figure, or leave the same cell blank.
_LIGHT = 0.5
_SLIPS_OF_A_CELL = 30  # about so many are open to a copyist
_CHANCE_BORNE = 0.1  # that some pair of witnesses has a branch's worth of slips by coincidence


@dataclass(frozen=True)
class Sign:
    """The witnesses `having` a reading, against those `lacking` it. It is silent about the rest."""

    having: Group
    lacking: Group
    position: Position
    printed: str  # the reading, or for an omission or a displacement its description
    kind: SignKind = SignKind.READING
    is_directed: bool = True  # `having` is known to be the side at fault
    weight: float = 1
    is_computed: bool = True


def signs_in(grid: Grid, survey: Survey) -> list[Sign]:
    signs = [sign for variation in survey.variations.values() for sign in _of_readings(variation)]
    return [*_of_omissions(grid, survey), *_of_displacements(grid, survey), *_once_a_row(signs)]


def _of_readings(variation: Variation) -> Iterator[Sign]:
    position = variation.locus.row, variation.locus.column
    for variant in variation.variants:
        if variant.is_wrong:
            is_plain = (
                variant.verdict == VariantVerdict.FAULT and variant.cell.status == Status.ERROR
            )
            sides = variation.heirs(variant), variation.free_of(variant)
            kind = SignKind.READING if variant.faulty else SignKind.SECONDARY
            yield Sign(
                *sides, position, variant.cell.printed, kind, weight=1 if is_plain else _LIGHT
            )
    shared = [variant for variant in variation.variants if variant.group.bit_count() > 1]
    for first, second in combinations(shared, 2):
        # Two faults, either of which may have come from the other, divide the witnesses too.
        if first.is_wrong == second.is_wrong:
            yield Sign(
                first.group,
                second.group,
                position,
                first.cell.printed,
                is_directed=False,
                weight=1 if first.is_wrong else _LIGHT,
                is_computed=variation.is_computed,
            )


def _once_a_row(signs: list[Sign]) -> Iterator[Sign]:
    """A column without a formula may be worked from another in its row, and repeat its variants."""
    seen = {
        (one.position[0], frozenset((one.having, one.lacking))) for one in signs if one.is_computed
    }
    for sign in signs:
        key = sign.position[0], frozenset((sign.having, sign.lacking))
        if sign.is_computed or key not in seen:
            yield sign
        seen.add(key)


def _of_omissions(grid: Grid, survey: Survey) -> Iterator[Sign]:
    """A row that is lost by a shift is that shift's doing."""
    shifted = {
        (one.witness, row)
        for one in grid.displacements
        if not one.changes_column
        for row in (one.rows.start - 1, one.rows.stop)
    }
    omitting: dict[range, list[str]] = {}
    for gap in grid.gaps:
        ends = {(gap.witness, gap.rows[0]), (gap.witness, gap.rows[-1])}
        if gap.is_fault and shifted.isdisjoint(ends):
            omitting.setdefault(gap.rows, []).append(gap.witness)
    for rows, names in omitting.items():
        # A witness that has lost more may have lost these first.
        without = [
            gap.witness for gap in grid.gaps if gap.rows[0] <= rows[0] and rows[-1] <= gap.rows[-1]
        ]
        lacking = survey.everyone & ~survey.group(without)
        text = f"omits {name_rows([rows], grid.rows)}"
        yield Sign(survey.group(names), lacking, (rows[0], 0), text, SignKind.OMISSION)


def _of_displacements(grid: Grid, survey: Survey) -> Iterator[Sign]:
    alike: dict[Hashable, list[Displacement]] = {}
    for one in grid.displacements:
        alike.setdefault(one.likeness, []).append(one)
    for group in alike.values():
        first = group[0]
        overlapping = [
            other.witness
            for other in grid.displacements
            if (other.column, other.changes_column) == (first.column, first.changes_column)
            and other.rows.start < first.rows.stop
            and first.rows.start < other.rows.stop
        ]
        loci = filter(None, (grid.at(row, first.column) for row in first.rows))
        present = survey.group(name for locus in loci for name in locus.cells)
        having = survey.group([one.witness for one in group])
        lacking = present & ~having & ~survey.group(overlapping)
        text = _described(grid, [one for one in group if one.witness == first.witness])
        sign = Sign(having, lacking, (first.rows[0], first.column), text, SignKind.DISPLACEMENT)
        yield replace(sign, is_directed=any(one.is_computed for one in group))


def _described(grid: Grid, own: list[Displacement]) -> str:
    first, table = own[0], grid.audits[own[0].witness].transcription
    headings = list(dict.fromkeys(table.columns[one.first.column_index] for one in own))
    rows = name_rows([range(first.first.row_index, first.last.row_index + 1)], table.rows)
    if first.changes_column:
        if len(headings) > 1:
            return f"exchanges the columns {' and '.join(headings)} in {rows}"
        held = "another column" if first.stands else grid.columns[first.column]
        return f"has under {headings[0]} the values of {held}"
    where = "" if len(headings) == len(table.columns) else f" under {', '.join(headings)}"
    held = "other rows" if first.stands else name_rows([first.rows], grid.rows)
    return f"has the values of {held} in what it labels {rows}{where}"


def least_for_a_branch(survey: Survey) -> int:
    """How many faults some witnesses must share, for coincidence to be unlikely."""
    own = [0] * len(survey.names)
    for variation in survey.variations.values():
        for variant in variation.variants:
            if variant.is_wrong and variant.group.bit_count() == 1:
                own[next(members(variant.group))] += 1
    places = sum(count for (_, is_computed), count in survey.places.items() if is_computed)
    means = [a * b / max(1, places) / _SLIPS_OF_A_CELL for a, b in combinations(own, 2) if a and b]
    least = 1
    # Poisson's first term bounds the chance of so many, or more.
    while (
        sum(math.exp(min(0, least * math.log(m) - math.lgamma(least + 1))) for m in means)
        > _CHANCE_BORNE
    ):
        least += 1
    return least
