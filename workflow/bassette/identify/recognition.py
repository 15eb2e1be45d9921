"""Identify a witness: ask each proposer in turn, and keep the formulas that the judge adopts."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from bassette.audit.reading.witness import Reading
from bassette.audit.stages import read_cells
from bassette.identify import matching
from bassette.identify.expressions import short_expressions
from bassette.identify.judge import Verdict, judge
from bassette.identify.rational import may_hide_a_quotient, rational_functions
from bassette.identify.result import Candidate, Identification, Kind, Proposal
from bassette.identify.series import Series, series_of
from bassette.identify.trend import is_smooth, is_wild
from bassette.support.exact import Rational
from bassette.table.cells import CellGrid
from bassette.table.transcription import Transcription

Proposer = Callable[[Series], Iterator[Proposal]]

# The quickest first. All but the first are asked only of a column that is smooth and unexplained.
PROPOSERS: tuple[Proposer, ...] = (
    matching.plain_functions,
    rational_functions,
    matching.functions_with_constants,
    matching.polynomials,
    short_expressions,
)
_FEWEST_CELLS = 5  # different numbers, in rows that have numbers
_RIVALS = 2  # of a column's formula
# No search goes on after a formula so short that gives this share of the cells.
_SHORT_BITS, _MOST = 32.0, 0.7


def _is_settled(verdict: Verdict) -> bool:
    gives_most = all(one.reproduced >= _MOST for one in verdict.hearings)
    return gives_most and verdict.proposal.bits <= _SHORT_BITS


def _may_be_a_quotient(verdict: Verdict) -> bool:
    just_missed = any(one.just_missed for one in verdict.hearings)
    return just_missed and may_hide_a_quotient(verdict.proposal.formula)


def _with_shared_shapes(found: list[list[Verdict]]) -> Iterator[list[Verdict]]:
    """Each column's verdicts, ranked anew: a shape that another column has is not paid for twice."""
    adopted = [shape[0] if (shape := best.proposal.shape) else None for best, *_ in found]

    def lead(verdict: Verdict, own: str | None) -> float:
        shape, bits = verdict.proposal.shape or ("", 0.0)
        return verdict.lead + bits * (adopted.count(shape) > (shape == own))

    for verdicts, own in zip(found, adopted, strict=True):
        yield sorted(verdicts, key=lambda one: -lead(one, own))


def _verdicts(series: Series) -> list[Verdict]:
    """On the formulas that earn their bits, the best first."""
    earned: dict[str, Verdict] = {}
    if len(set(series.points.values.tolist())) < _FEWEST_CELLS or is_wild(series.points):
        return []
    for rank, propose in enumerate(PROPOSERS):
        if rank == 1 and not is_smooth(series.points):
            break
        for proposal in propose(series):
            if proposal.formula not in earned and (one := judge(proposal, [series])).is_earned:
                earned[proposal.formula] = one
                if _is_settled(one):
                    break
        settled = [one for one in earned.values() if _is_settled(one)]
        if settled and (rank or not all(map(_may_be_a_quotient, settled))):
            break
    return sorted(earned.values(), key=lambda one: -one.lead)


def _candidate(verdict: Verdict, witness: CellGrid) -> Candidate:
    columns = [one.series for one in verdict.hearings]
    headings = tuple(witness.transcription.columns[series.column] for series in columns)
    cells = sum(len(series.cells) for series in columns)
    proposal = verdict.proposal
    return Candidate(headings, proposal.formula, proposal.name, verdict.reproduces(), cells)


def _formulas(adopted: Sequence[Verdict]) -> list[str]:
    return [
        f"{one.series.name}: {verdict.proposal.formula}"
        for verdict in adopted
        for one in verdict.hearings
    ]


@np.errstate(all="ignore")
def identify(
    table: Transcription | Reading, labels: Mapping[str, Rational] | None = None
) -> Identification:
    witness = read_cells(table.table if isinstance(table, Reading) else table, labels).witness
    found = [verdicts for series in series_of(witness) if (verdicts := _verdicts(series))]
    found = [*_with_shared_shapes(found)]
    adopted = [verdicts[0] for verdicts in found]
    rivals = [one for verdicts in found for one in verdicts[1 : 1 + _RIVALS]]
    candidates = [_candidate(one, witness) for one in (*adopted, *rivals)]
    kind = Kind.COMPUTED if adopted else Kind.EMPIRICAL
    return Identification(kind, _formulas(adopted), candidates)
