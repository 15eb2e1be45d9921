"""Rank the ways of computing some columns, and say whether the best is borne out."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from statistics import median

from bassette.audit.method.candidate import DIRECT, Candidate, Subject
from bassette.audit.method.constants import other_constants
from bassette.audit.method.evidence import Score, score
from bassette.audit.method.interpolation import interpolations
from bassette.audit.method.recurrence import recurrences
from bassette.audit.method.rounded_steps import rounded_steps
from bassette.audit.method.rounding import mostly, spread, steps_above
from bassette.audit.method.sieve import FINALISTS, Sieve
from bassette.audit.method.stated import Stated
from bassette.table.cells import Cell
from bassette.table.terms import MethodKind

SEARCHED = (
    MethodKind.ROUNDED_STEP,
    MethodKind.CONSTANT,
    MethodKind.INTERPOLATION,
    MethodKind.RECURRENCE,
)
SCORED_CELLS = 600
LEAST_CELLS = 6
LEAST_SHARE = 0.75  # of the cells, that a method must reproduce
_BITS_FOR_THE_KIND = math.log2(len(SEARCHED))
# To be adopted, a method must save so many bits after paying for its freedom, and reproduce so
# many more cells than the direct way.
_MARGIN_BITS, _LEAST_GAIN = 4.0, 3
# And it must mend so many cells for each that it leaves out by as little, or it is only a part of
# the story. "As little" is up to so many times the misses that it mends.
_MENDED_FOR_EACH_LEFT, _LIKE_MISSES = 4, 2
# Where the direct way reproduces this share and misses the rest by so many steps, those are slips.
_PLAIN_SHARE, _GROSS_STEPS = 0.9, 3
# What puts most cells out by this share of their values, and so many steps, is another formula.
_FOREIGN_SHARE, _FOREIGN_STEPS = 0.06, 10
_ROWS_OF_A_CHAIN, _COLUMNS_SAMPLED = 200, 6


@dataclass(frozen=True)
class Entrant:
    candidate: Candidate
    score: Score
    bits: float  # to write down the method, and then the table with its help


def _is_plain(direct: Score) -> bool:
    missed = direct.missed
    if len(missed) < _LEAST_GAIN:
        return True
    if direct.count < _PLAIN_SHARE * len(direct.cells):
        return False
    # A slip that runs on is gross too, but it has followers.
    in_a_run = any(b - a == 2 for a, b in zip(missed, missed[2:], strict=False))
    return not in_a_run and median(abs(direct.misses[i]) for i in missed) > _GROSS_STEPS


def _is_foreign(cell: Cell, miss: float) -> bool:
    assert cell.value and cell.step
    size = abs(steps_above(cell.value.number, Fraction(0), cell.step))
    return abs(miss) > max(_FOREIGN_STEPS, _FOREIGN_SHARE * size)


def is_worth_a_search(direct: Score) -> bool:
    """Not if the direct way leaves nothing to explain, or more than any arithmetic could."""
    if len(direct.cells) < LEAST_CELLS or _is_plain(direct):
        return False
    return not mostly(list(map(_is_foreign, direct.cells, direct.misses)))


def _ends_of_columns(subject: Subject, upwards: bool) -> Score:
    """A recurrence can't be asked about a cell without working through all before it."""
    cells: list[Cell] = []
    for column in subject.columns[:: max(1, len(subject.columns) // _COLUMNS_SAMPLED)]:
        part = column[-_ROWS_OF_A_CHAIN:][::-1] if upwards else column[:_ROWS_OF_A_CHAIN]
        cells += [cell for cell in part if cell.comparable]
    return score(DIRECT.result, cells)


def _sought(subject: Subject, direct: Score) -> Iterator[Candidate]:
    """The finalists of every kind."""
    sieve = Sieve(direct)
    if len(sieve.telling) >= _LEAST_GAIN:
        yield from sieve.finalists(other_constants(subject))
        yield from sieve.finalists(rounded_steps(subject, sieve.is_idle))
        yield from sieve.finalists(interpolations(subject, sieve.telling))
    for upwards in (False, True):
        sieve = Sieve(_ends_of_columns(subject, upwards), in_order=True)
        if len(sieve.telling) >= _LEAST_GAIN:
            yield from sieve.finalists(recurrences(subject, upwards))


def _distance(found: Score) -> float:
    """The typical miss in steps. All ways that come within one are equally near."""
    return max(median(map(abs, found.misses)), 1.0) if found.misses else 1.0


def _as_stated(subject: Subject, direct: Score, stated: Stated) -> Iterator[Candidate]:
    """The finalists of the kind that the user states, however badly they do."""

    def best(candidates: Iterable[Candidate], sample: Score) -> list[Candidate]:
        cells = Sieve(sample).cells
        allowed = (one for one in candidates if stated.setting in (None, one.setting))
        scored = [(score(one.result, cells), one) for one in allowed]
        # Of ways that reproduce as few, the nearest is the one that the user must have meant.
        scored.sort(key=lambda pair: (-pair[0].count, _distance(pair[0]), pair[1].bits))
        return [one for _, one in scored[:FINALISTS]]

    match stated.kind:
        case MethodKind.CONSTANT:
            yield from best(other_constants(subject, stated.setting), direct)
        case MethodKind.ROUNDED_STEP:
            yield from best(rounded_steps(subject), direct)
        case MethodKind.INTERPOLATION:
            yield from best(interpolations(subject, [], stated.setting), direct)
        case MethodKind.RECURRENCE:
            for upwards in (False, True):
                yield from best(recurrences(subject, upwards), _ends_of_columns(subject, upwards))


def rank(subject: Subject, stated: Stated) -> list[Entrant]:
    """The direct way and each finalist, the shortest account first."""
    direct = score(DIRECT.result, spread(subject.cells, SCORED_CELLS))
    entrants = [Entrant(DIRECT, direct, direct.bits())]
    finalists = _as_stated(subject, direct, stated) if stated.kind else _sought(subject, direct)
    for candidate in finalists:
        found = score(candidate.result, direct.cells)
        entrants.append(
            Entrant(candidate, found, found.bits() + candidate.bits + _BITS_FOR_THE_KIND)
        )
    return sorted(entrants, key=lambda one: one.bits)


def winner(ranking: list[Entrant], is_stated: bool) -> Entrant:
    direct = next(one for one in ranking if one.candidate is DIRECT)
    others = (one for one in ranking if one is not direct)
    return next((one for one in others if is_stated or _is_borne_out(one, direct)), direct)


def _is_borne_out(method: Entrant, direct: Entrant) -> bool:
    cells = len(method.score.cells)
    # The margin protects a plain table, which one that mostly misses is not.
    margin = _MARGIN_BITS if 2 * direct.score.count > cells else 0.0
    enough = max(direct.score.count + _LEAST_GAIN, LEAST_SHARE * cells)
    if method.bits + margin > direct.bits or method.score.count < enough:
        return False
    mended = [
        abs(direct.score.misses[i]) for i in direct.score.missed if method.score.reproduced[i]
    ]
    alike = _LIKE_MISSES * median(mended)
    left = sum(abs(method.score.misses[i]) <= alike for i in method.score.missed)
    return len(mended) >= _MENDED_FOR_EACH_LEFT * left
