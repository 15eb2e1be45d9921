"""Choose a table's relations: one at most for a column, each as its author computed, and no circle."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bassette.audit.method.savings import MARGIN
from bassette.identify.judge import Hearing
from bassette.identify.relations.entries import Entries, Relation
from bassette.identify.relations.forms import Factor, Operands
from bassette.identify.relations.totals import totals_in
from bassette.identify.relations.weighing import LEAST_ROWS, Target, Weighed
from bassette.identify.result import Candidate
from bassette.identify.series import MEASURED, series_of
from bassette.table.cells import CellGrid
from bassette.table.headings import columns_headed, name_for

_MOST_COLUMNS_TRIED = 60  # the first and the last of a wider table, where totals stand
_BITS_OF_A_HEADING = 8.0  # that says how its column is made
# Shares of a column's cells. A relation is passed over if another of its column holds in so many
# more, or if so many more are reproduced when it is turned round.
_LEAD_OF_A_RIVAL, _LEAD_OF_A_DIRECTION = 0.1, 1 / 3
_LEAD_OVER_A_FUNCTION = 0.3  # by which a relation must reproduce more than one of the labels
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
_TWIN_SHARE = 0.9  # of two columns' entries, if the one repeats the other


@np.errstate(all="ignore")  # NaN stands for a value that a formula doesn't have
def relations_in(witness: CellGrid, functions: Sequence[Hearing] = ()) -> list[Relation]:
    """`functions` are those of the labels that some columns have. A relation may displace a rough one."""
    known = {one.series.column: one.series for one in functions}
    series = [known.get(one.column, one) for one in series_of(witness)]
    if witness.is_sparse or not series:
        return []
    entries = Entries(witness, series)
    totals = totals_in(entries)
    is_own = ~np.isnan(entries.values)
    for i, relations in totals.items():
        entries.layout.by_row[i] = {}
        is_own[[j for relation in relations for j in relation.columns], i] = False
    to_beat = {one.series.column: one.reproduced + _LEAD_OVER_A_FUNCTION for one in functions}
    wanted = [
        j for j, own in enumerate(is_own) if to_beat.get(j, 0) <= 1 and own.sum() >= LEAST_ROWS
    ]
    del wanted[_MOST_COLUMNS_TRIED // 2 : -_MOST_COLUMNS_TRIED // 2]
    found = []
    if wanted:
        operands = Operands(entries)
        for j in filter(operands.columns.__contains__, wanted):
            found += _best(Target(operands, j, is_own[j]), to_beat.get(j))
    by_column = [
        _relation(one, entries) for one in _without_circles(_ranked(found, entries), entries)
    ]
    return by_column + [relation for relations in totals.values() for relation in relations]


def _best(target: Target, to_beat: float | None) -> list[Weighed]:
    found = [*target.relations()]
    if MEASURED.search(target.entries.table.columns[target.column]):
        # A good measurement may keep step with a theory, but it was not computed from it.
        found = [one for one in found if one.form.factor != Factor.FREE]
    if to_beat is not None:
        found = [
            one
            for one in found
            if one.reproduces >= to_beat * len(target.rows) and any(_signs(one, target.entries))
        ]
    most = max((one.holds for one in found), default=0)
    return [one for one in found if one.holds >= (1 - _LEAD_OF_A_RIVAL) * most]


def _name(one: Weighed) -> str:
    name = one.form.name.format(**dict(zip("abc", (x.name for x in one.operands), strict=False)))
    return name.replace("sum", "mean", 1) if one.is_a_mean else name


def _signs(one: Weighed, entries: Entries) -> tuple[bool, bool]:
    """That its column is the result: its heading says that it is made so, and it stands last."""
    heading, kind = entries.table.columns[one.column], _name(one).partition(" of ")[0]
    words = ((re.search(word, heading, re.IGNORECASE), kinds) for word, kinds in _HEADINGS.items())
    _, kinds = min(((word.start(), kinds) for word, kinds in words if word), default=(0, ()))
    return any(word in kind for word in kinds), max(one.uses, default=-1) < one.column


def _ranked(found: list[Weighed], entries: Entries) -> list[Weighed]:
    """Those that earn their bits, with the likeliest first.

    The numbers show that c = a + b just as well as that a = c - b, so the one earns for the other.
    A result is told by its rounding, by its heading, or by standing to the right.
    """
    ways: dict[frozenset[int], list[Weighed]] = defaultdict(list)
    for one in found:
        ways[one.uses | {one.column}].append(one)
    price, earning = MARGIN + math.log2(len(entries.values)), []
    for turned in ways.values():
        if any(one.saved + _BITS_OF_A_HEADING * _signs(one, entries)[0] >= price for one in turned):
            least = max(one.reproduces / one.cells for one in turned) - _LEAD_OF_A_DIRECTION
            earning += [one for one in turned if one.reproduces / one.cells >= least]
    return sorted(earning, key=lambda one: (_signs(one, entries), -one.cost), reverse=True)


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
    formula, table = one.form.write(one.operands, one.constant.tree), entries.table
    found = Candidate((table.columns[one.column],), formula, _name(one), one.reproduces, one.cells)
    heading = name_for(one.column, table)
    if columns_headed(heading, table.rows):  # a sum would be taken for that row's too
        heading = entries.position(one.column)
    return Relation(heading, (one.column,), found)
