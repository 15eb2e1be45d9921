"""Find the columns that are functions of the labels: ask each proposer in turn, and the judge."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from bassette.audit.formulas.formula import Formula
from bassette.identify import matching
from bassette.identify.across import across_columns, with_col_for_its_heading
from bassette.identify.cycles import mean_motions, wrapped_logarithms
from bassette.identify.expressions import short_expressions
from bassette.identify.judge import NEARLY_ALL, Verdict, hear, judge
from bassette.identify.rational import may_hide_a_quotient, rational_functions
from bassette.identify.result import Proposal
from bassette.identify.series import Series, series_of
from bassette.identify.trend import is_smooth, is_wild, scatter_of
from bassette.table.cells import CellGrid

Proposer = Callable[[Series], Iterator[Proposal]]

# The quickest first. They are asked only of a column that is smooth and still unexplained.
PROPOSERS: tuple[Proposer, ...] = (
    rational_functions,
    wrapped_logarithms,
    matching.functions_with_constants,
    matching.polynomials,
    short_expressions,
)
# After so many in one table have found nothing, its other columns are taken to be of their kind.
_FRUITLESS_SEARCHES, _MORE_PATIENT = 3, 2
_FINE_FOR_ITS_SCATTER = 1000  # times as wide as that, is the spread of such a column
# Days beside days, or years beside ages, are further labels, and make no table a computed one.
_COUNTING = re.compile(r"[-+ ()\d]*row[-+ ()\d]*")
_SHIFTED, _FEWEST_IN_PLACE = re.compile(r"\(row [-+] 1\)"), 3
_WORD, _WORDS_OF_PROSE = re.compile(r"[^\W\d_]{2,}"), 4
_HALF, _MOST_COLUMNS = 0.5, 0.6
FEWEST_CELLS = 5  # different numbers, in rows that have numbers


def _unslid(verdict: Verdict) -> Verdict:
    """Where an entry was skipped the rest slide by a row, and may outnumber those that are in place."""
    formula = _SHIFTED.sub("row", verdict.proposal.formula)
    if formula == verdict.proposal.formula or len(verdict.hearings) > 1:
        return verdict
    (slid,) = verdict.hearings
    plain = hear(Formula(formula), slid.series)
    if np.count_nonzero(plain.are_given & ~slid.are_given) < _FEWEST_IN_PLACE:
        return verdict
    return Verdict(replace(verdict.proposal, formula=formula), [plain])


def _earned(proposals: Iterable[Proposal], columns: Sequence[Series]) -> Iterator[Verdict]:
    heard = set()
    for proposal in proposals:
        if proposal.formula in heard:
            continue
        heard.add(proposal.formula)
        if (verdict := judge(proposal, columns)).is_earned:
            yield _unslid(verdict)
            if verdict.is_final:
                return


def _may_be_a_quotient(verdict: Verdict) -> bool:
    just_missed = any(one.just_missed for one in verdict.hearings)
    return just_missed and may_hide_a_quotient(verdict.proposal.formula)


def _has_enough_cells(series: Series) -> bool:
    return len(set(series.points.values.tolist())) >= FEWEST_CELLS


def _quickly(series: Series) -> list[Verdict]:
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


def _of_several_columns(
    propose: Callable[[Sequence[Series]], Iterator[Proposal]], columns: Sequence[Series]
) -> Iterator[Verdict]:
    """For each column apart, which bears its share of the formula's bits."""
    tame = [series for series in columns if not is_wild(series.points)]
    if 2 * len(tame) <= len(columns):
        return
    for verdict in _earned(propose(tame), tame):
        count, cols = len(verdict.hearings), {one.series.points.cols[0] for one in verdict.hearings}
        # Of many columns, a few may come near any formula.
        share_of_columns = count / len(verdict.proposal.columns)
        is_exact = all(one.reproduced >= NEARLY_ALL for one in verdict.hearings)
        if len(cols) > 1 and share_of_columns >= (_HALF if is_exact else _MOST_COLUMNS):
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


def _are_prose(labels: Sequence[str]) -> bool:
    """Each in words of its own, as the items of an account are. A number among them is no argument."""
    wordings = {tuple(_WORD.findall(one)) for one in labels if any(map(str.isdecimal, one))}
    return 2 * sum(len(words) >= _WORDS_OF_PROSE for words in wordings) > len(labels)


def _patience(found: dict[Series, list[Verdict]], searches: int) -> int:
    """A table that has one computed column is likely to have more."""
    formulas = (one.proposal.formula for verdicts in found.values() for one in verdicts)
    return searches if all(map(_COUNTING.fullmatch, formulas)) else _MORE_PATIENT * searches


def _without_measurements(ranked: list[list[Verdict]]) -> list[list[Verdict]]:
    """A column that only comes near the formula of another is what that one was computed to match."""
    exact = {best.proposal.formula for best, *_ in ranked if best.hearings[0].gives_most}
    return [
        [best, *rest]
        for best, *rest in ranked
        if best.hearings[0].gives_most
        or best.proposal.formula not in exact
        or "col" in best.proposal.formula
    ]


def functions_in(witness: CellGrid, searches: int = _FRUITLESS_SEARCHES) -> list[list[Verdict]]:
    """For each column that has any, the verdicts on the formulas that earn their bits, best first."""
    if _are_prose(witness.transcription.rows):
        return []
    columns = [one for one in series_of(witness) if not one.is_an_argument]
    found: dict[Series, list[Verdict]] = {series: [] for series in columns}
    columns_to_search = sorted(columns, key=lambda one: not one.is_calculated)
    for verdict in _of_several_columns(across_columns, columns):
        found[verdict.hearings[0].series].append(verdict)
    for series, verdicts in found.items():
        if any(one.is_final for one in verdicts) or not _has_enough_cells(series):
            continue
        if exact := [*_earned(matching.exact_multiples(series), [series])]:
            verdicts += exact
            columns_to_search.remove(series)
        else:
            verdicts += _quickly(series)
    fruitless = 0
    for series in columns_to_search:
        verdicts = found[series]
        is_open = not any(one.is_final and not _may_be_a_quotient(one) for one in verdicts)
        is_worth_it = not series.is_measured and fruitless < _patience(found, searches)
        if is_open and is_worth_it and is_smooth(series.points):
            found[series] = _thoroughly(series, verdicts)
            fruitless += not found[series]
    if any(found.values()) and not all(found.values()):
        best = max(chain(*found.values()), key=lambda one: one.lead)
        propose = partial(with_col_for_its_heading, best.proposal, best.hearings[0].series)
        for verdict in _of_several_columns(propose, columns):
            found[verdict.hearings[0].series].append(verdict)
    ranked = _without_measurements([*_ranked([one for one in found.values() if one])])
    only_count = all(_COUNTING.fullmatch(best.proposal.formula) for best, *_ in ranked)
    return [] if only_count and 2 * len(ranked) <= len(columns) else ranked
