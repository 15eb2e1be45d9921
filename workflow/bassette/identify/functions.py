"""Find the columns that are functions of the labels: ask each proposer in turn, and the judge."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from bassette.identify import matching
from bassette.identify.across import across_columns
from bassette.identify.cycles import mean_motions
from bassette.identify.expressions import short_expressions
from bassette.identify.judge import Verdict, judge
from bassette.identify.rational import may_hide_a_quotient, rational_functions
from bassette.identify.result import Proposal
from bassette.identify.series import Series, series_of
from bassette.identify.trend import is_smooth, is_wild, scatter_of
from bassette.table.cells import CellGrid

Proposer = Callable[[Series], Iterator[Proposal]]

# The quickest first. They are asked only of a column that is smooth and still unexplained.
PROPOSERS: tuple[Proposer, ...] = (
    rational_functions,
    matching.functions_with_constants,
    matching.polynomials,
    short_expressions,
)
# After so many in one table have found nothing, its other columns are taken to be of their kind.
_FRUITLESS_SEARCHES = 3
_FINE_FOR_ITS_SCATTER = 1000  # times as wide as that, is the spread of such a column
# Days beside days, or years beside ages, are further labels, and make no table a computed one.
_COUNTING = re.compile(r"(\d+ - )?row( [-+] \d+)?")
FEWEST_CELLS = 5  # different numbers, in rows that have numbers


def _earned(proposals: Iterable[Proposal], columns: Sequence[Series]) -> Iterator[Verdict]:
    heard = set()
    for proposal in proposals:
        if proposal.formula in heard:
            continue
        heard.add(proposal.formula)
        if (verdict := judge(proposal, columns)).is_earned:
            yield verdict
            if verdict.is_final:
                return


def _may_be_a_quotient(verdict: Verdict) -> bool:
    just_missed = any(one.just_missed for one in verdict.hearings)
    return just_missed and may_hide_a_quotient(verdict.proposal.formula)


def _quickly(series: Series) -> list[Verdict]:
    if len(set(series.points.values.tolist())) < FEWEST_CELLS:
        return []
    found = [*_earned(mean_motions(series), [series])]
    if not is_wild(series.points):
        found += _earned(matching.plain_functions(series), [series])
    return found


def _thoroughly(series: Series, found: list[Verdict]) -> list[Verdict]:
    for propose in PROPOSERS:
        found = [*found, *_earned(propose(series), [series])]
        if any(one.is_final for one in found):
            return found
    # The search for expressions asks for every last place, which a rough computer didn't give.
    scatter = scatter_of(series.points)
    if not found and 1 < scatter < series.points.spread / _FINE_FOR_ITS_SCATTER:
        found += _earned(short_expressions(replace(series, blur=2 * scatter)), [series])
    return found


def _of_several_columns(columns: Sequence[Series]) -> Iterator[Verdict]:
    """For each column apart, which bears its share of the formula's bits."""
    tame = [series for series in columns if not is_wild(series.points)]
    if 2 * len(tame) <= len(columns):
        return
    for verdict in _earned(across_columns(tame), tame):
        if (count := len(verdict.hearings)) > 1:
            share = replace(verdict.proposal, bits=verdict.proposal.bits / count)
            yield from (Verdict(share, [hearing]) for hearing in verdict.hearings)


def _ranked(found: list[list[Verdict]]) -> Iterator[list[Verdict]]:
    """A shape that another column has is not paid for twice."""
    bests = (max(verdicts, key=lambda one: one.lead) for verdicts in found)
    adopted = [shape[0] if (shape := best.proposal.shape) else None for best in bests]

    def lead(verdict: Verdict, own: str | None) -> float:
        shape, bits = verdict.proposal.shape or ("", 0.0)
        return verdict.lead + bits * (adopted.count(shape) > (shape == own))

    for verdicts, own in zip(found, adopted, strict=True):
        different: dict[str, Verdict] = {}
        for verdict in sorted(verdicts, key=lambda one: -lead(one, own)):
            different.setdefault(verdict.proposal.formula, verdict)
        yield [*different.values()]


def functions_in(witness: CellGrid, searches: int = _FRUITLESS_SEARCHES) -> list[list[Verdict]]:
    """For each column that has any, the verdicts on the formulas that earn their bits, best first."""
    columns = series_of(witness)
    found: dict[Series, list[Verdict]] = {series: [] for series in columns}
    for verdict in _of_several_columns(columns):
        found[verdict.hearings[0].series].append(verdict)
    for series, verdicts in found.items():
        if not any(one.is_final for one in verdicts):
            verdicts += _quickly(series)
    for series, verdicts in found.items():
        is_open = not any(one.is_final and not _may_be_a_quotient(one) for one in verdicts)
        if searches and is_open and is_smooth(series.points):
            found[series] = _thoroughly(series, verdicts)
            searches -= not found[series]
    ranked = [*_ranked([verdicts for verdicts in found.values() if verdicts])]
    only_count = all(_COUNTING.fullmatch(best.proposal.formula) for best, *_ in ranked)
    return [] if only_count and 2 * len(ranked) <= len(columns) else ranked
