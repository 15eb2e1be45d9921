"""Choose a table's relations: one at most for a column, each as its author computed, and no circle."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from bassette.audit.method.savings import MARGIN
from bassette.identify.relations.entries import Entries, Relation
from bassette.identify.relations.forms import Factor, Operands
from bassette.identify.relations.totals import totals_in
from bassette.identify.relations.weighing import LEAST_ROWS, Target, Weighed
from bassette.identify.series import Series
from bassette.table.cells import CellGrid
from bassette.table.headings import name_for

_MOST_COLUMNS_TRIED = 60  # the first and the last of a wider table, where totals stand
_BITS_OF_A_HEADING = 8.0  # that says how its column is made
# Shares of a column's cells. A relation is passed over if another of its column holds in so many
# more, or if so many more are reproduced when it is turned round.
_LEAD_OF_A_RIVAL, _LEAD_OF_A_DIRECTION = 0.1, 1 / 3
# The words of a heading, each with words in the names of the relations that it announces. The first
# in a heading decides: a `ratio of differences` is a ratio, and a `correction for` anything is given.
_HEADINGS = {
    r"\btot|\bsum\b|\bsumm?a|\bsomm|in all|together|aggregate": ("sum",),
    r"\bcorrected|\btrue|\breduced": ("sum", "correction", "difference"),
    r"\bmean|\baverage|\bmedium": ("mean",),
    r"\bdiff?\b|differ|error|excess|remain|(de|in)crea?[sm]|\bdea[dt]|\bdie|\bnet\b": (
        "difference",
    ),
    r"product|amount": ("product", "sum"),
    r"\bratio|quotient|proportion|per cent": ("ratio", "proportional"),
    r"\bcorrection|\bobserved": (),
}
_MEASURED = re.compile(r"\bobs(erv|\.)|\bexper", re.IGNORECASE)
_TWIN_SHARE = 0.9  # of two columns' entries, if the one repeats the other


def relations_in(
    witness: CellGrid, series: Sequence[Series], computed: Collection[int] = ()
) -> list[Relation]:
    """The `computed` columns have formulas already, and so serve only as operands."""
    if witness.is_sparse or not series:
        return []
    with np.errstate(all="ignore"):  # NaN stands for a value that a formula doesn't have
        entries = Entries(witness, series)
        totals = totals_in(entries)
        is_own = ~np.isnan(entries.values)
        for i, relations in totals.items():
            entries.layout.by_row[i] = {}
            is_own[[j for relation in relations for j in relation.columns], i] = False
        operands = Operands(entries)
        wanted = [
            j for j in operands.columns if j not in computed and is_own[j].sum() >= LEAST_ROWS
        ]
        del wanted[_MOST_COLUMNS_TRIED // 2 : -_MOST_COLUMNS_TRIED // 2]
        found = [one for j in wanted for one in _best(Target(operands, j, is_own[j]))]
    by_column = [
        _relation(one, entries) for one in _without_circles(_ranked(found, entries), entries)
    ]
    return by_column + [relation for relations in totals.values() for relation in relations]


def _best(target: Target) -> list[Weighed]:
    found = [*target.relations()]
    if _MEASURED.search(target.entries.table.columns[target.column]):
        # A good measurement may keep step with a theory, but it was not computed from it.
        found = [one for one in found if one.form.factor != Factor.FREE]
    most = max((one.holds for one in found), default=0)
    return [one for one in found if one.holds >= (1 - _LEAD_OF_A_RIVAL) * most]


def _name(one: Weighed) -> str:
    name = one.form.name.format(**dict(zip("abc", (x.name for x in one.operands), strict=False)))
    return name.replace("sum", "mean", 1) if one.is_a_mean else name


def _is_announced(one: Weighed, entries: Entries) -> bool:
    """Whether its column's heading says that it is made so."""
    heading, kind = entries.table.columns[one.column], _name(one).partition(" of ")[0]
    found = (
        (re.search(pattern, heading, re.IGNORECASE), kinds) for pattern, kinds in _HEADINGS.items()
    )
    _, kinds = min(((word.start(), kinds) for word, kinds in found if word), default=(0, ()))
    return any(word in kind for word in kinds)


def _ranked(found: list[Weighed], entries: Entries) -> list[Weighed]:
    """Those that earn their bits, with the likeliest first.

    The numbers show that c = a + b just as well as that a = c - b, so the one earns for the other.
    A result is told by its rounding, by its heading, or by standing to the right.
    """
    ways: dict[frozenset[int], list[Weighed]] = defaultdict(list)
    for one in found:
        ways[one.uses | {one.column}].append(one)
    price = MARGIN + math.log2(len(entries.values))
    ranked = []
    for turned in ways.values():
        best = max(one.reproduces / one.cells for one in turned)
        announced = [_is_announced(one, entries) for one in turned]
        saved = max(
            one.saved + _BITS_OF_A_HEADING * a for one, a in zip(turned, announced, strict=True)
        )
        for one, is_announced in zip(turned, announced, strict=True):
            if saved >= price and one.reproduces / one.cells >= best - _LEAD_OF_A_DIRECTION:
                is_last = max(one.uses, default=-1) < one.column
                ranked.append(((is_announced, is_last, one.saved), one))
    return [one for _, one in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


def _without_circles(ranked: list[Weighed], entries: Entries) -> list[Weighed]:
    chosen: dict[int, Weighed] = {}
    for one in ranked:
        sources, waiting = set(), set(one.uses)
        while waiting:
            sources.add(j := waiting.pop())
            waiting |= chosen[j].uses - sources if j in chosen else set()
        # A column that repeats one of the sources would close the circle as well.
        own = entries.values[one.column]
        repeated = (entries.values[[j for j in sources if j >= 0]] == own).sum(axis=1)
        if one.column not in chosen and not any(repeated >= _TWIN_SHARE * np.isfinite(own).sum()):
            chosen[one.column] = one
    return [chosen[j] for j in sorted(chosen)]


def _relation(one: Weighed, entries: Entries) -> Relation:
    formula = one.form.write(one.operands, one.constant.tree)
    heading = name_for(one.column, entries.table)
    return Relation(heading, (one.column,), formula, _name(one), one.reproduces, one.cells)
