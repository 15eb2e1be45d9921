"""How likely it is that tables made independently would share so many faults and deviations.

Each fault or deviation of one table is a trial, which the other repeats with a chance that is
taken from its own errors. A number that is right, cut short, or given by the method found in
either table is no trial.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.survey.parallels.alignment import Match
from bassette.survey.parallels.numbers import Standing

# That two slips in one cell give one number. It is set high, since some figures invite one misreading.
_SAME_SLIP = 0.2
_LEAST_SLIP = 1.5  # steps from the truth, in a table that has no formula of its own
_NEIGHBOURS = 4  # on each side in the column, which show the drift of its errors
_SHARE_OF_PEERS, _FEWEST_PEERS = 0.1, 8  # the entries whose true values end most like a trial's
# Of a column's deviations, the share that a copy keeps. Fewer are shared by computers who worked
# alike but for their own carelessness, in some way that the audit may not have found.
_KEPT_BY_A_COPY = 0.85

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Coincidence:
    checked: int  # the matches whose true value is known
    faults: list[Match]  # that both tables have
    deviations: list[Match]
    chance: float


class _Compared(NamedTuple):
    """A match in steps of its coarser last place, with a value for each table."""

    match: Match
    ending: float  # how far the truth is above a whole step
    errors: tuple[float, ...]
    standings: tuple[Standing, ...]

    @property
    def agrees(self) -> bool:
        return self.match.agrees


def _compared(match: Match) -> _Compared | None:
    """One table's formula serves both. Sizes are compared, so that to cut short is to fall below."""
    entries, scale = (match.first, match.second), Fraction(10) ** match.power
    if match.first.error is None and match.second.error is None:
        return None
    step = max(match.first.step, match.second.step * scale)
    scales = 1 / step, scale / step
    sizes = [abs(entry.value) * scale for entry, scale in zip(entries, scales, strict=True)]
    side = int(match.first.error is None)
    known, size = entries[side], sizes[side]
    error = (known.error or 0) * float(known.step * scales[side]) * (-1 if known.value < 0 else 1)
    errors = tuple(float(one - size) + error for one in sizes)
    ending = (float(size % 1) - error) % 1
    standings = []
    for entry, error in zip(entries, errors, strict=True):
        if -1 < error <= 0.5:
            standings.append(Standing.EXPLAINED)
        elif entry.standing != Standing.UNCHECKED:
            standings.append(entry.standing)
        else:
            standings.append(Standing.FAULT if abs(error) > _LEAST_SLIP else Standing.DEVIATION)
    if match.agrees:  # one number has one standing, and the milder
        standings = [min(standings, key=list(Standing).index)] * 2
    return _Compared(match, ending, errors, tuple(standings))


def _at_least(successes: int, chances: Sequence[float]) -> float:
    """The tail of the Poisson binomial distribution, summed so that a small one keeps its digits."""
    if not successes:
        return 1.0
    counts, tail = np.zeros(successes), 0.0
    counts[0] = 1
    for chance in chances:
        tail += counts[-1] * chance
        counts[1:] = counts[1:] * (1 - chance) + counts[:-1] * chance
        counts[0] *= 1 - chance
    return min(float(tail), 1.0)


def _chance_of_faults(cells: Sequence[_Compared], side: int) -> float:
    """Faults in one row, or running down a column, may have one cause and are one trial."""
    trials: list[list[_Compared]] = []
    trial_at: dict[tuple[int, int | None], list[_Compared]] = {}
    for cell in cells:
        if cell.standings[side] == Standing.FAULT:
            row, column = cell.match.first.row_index, cell.match.first.column_index
            trial = trial_at.get((row, None)) or trial_at.get((row - 1, column)) or []
            if not trial:
                trials.append(trial)
            trial.append(cell)
            trial_at[row, None] = trial_at[row, column] = trial
    rate = sum(cell.standings[1 - side] == Standing.FAULT for cell in cells) / len(cells)
    shared = sum(any(cell.agrees for cell in trial) for trial in trials)
    return _at_least(shared, [min(len(trial) * rate * _SAME_SLIP, 1) for trial in trials])


def _drift(errors: Floats) -> Floats:
    window = np.ones(2 * _NEIGHBOURS + 1)
    sums, counts = (np.convolve(one, window) for one in (errors, np.ones(len(errors))))
    return (sums / counts)[_NEIGHBOURS:-_NEIGHBOURS]


def _share_of_peers(endings: Floats, errors: Floats, trial: int, error: float) -> float:
    """Of the entries whose true values end like the trial's, the share that `errors` puts as far out.

    A value that ends near a half is rounded wrongly by many computers, and the same way.
    """
    apart = (endings - endings[trial] + 0.5) % 1 - 0.5
    count = max(_FEWEST_PEERS, round(_SHARE_OF_PEERS * len(endings)))
    peers = np.argsort(np.abs(apart), kind="stable")[:count]
    return float(np.mean(np.abs(errors[peers] + apart[peers] - error) <= 0.5))


def _chance_of_deviations(cells: Sequence[_Compared], side: int) -> float:
    """Column by column, since each may have been computed in its own way."""
    columns: dict[int, list[_Compared]] = {}
    for cell in cells:
        if Standing.FAULT not in cell.standings:
            columns.setdefault(cell.match.first.column_index, []).append(cell)
    chances, shared = [], 0
    for column in columns.values():
        endings = np.array([cell.ending for cell in column])
        errors = np.array([cell.errors[1 - side] for cell in column])
        drift = _drift(errors)
        for i, cell in enumerate(column):
            if cell.standings[side] == Standing.DEVIATION:
                own = cell.errors[side]
                plain = _share_of_peers(endings, errors, i, own)
                drifting = _share_of_peers(endings + drift, errors - drift, i, own - drift[i])
                chances.append(max(plain, drifting, cell.agrees / len(column)))
        deviating = [cell.agrees for cell in column if Standing.DEVIATION in cell.standings]
        if sum(deviating) >= _KEPT_BY_A_COPY * len(deviating):
            shared += sum(deviating)
    return _at_least(shared, chances)


def coincidence(matches: Sequence[Match]) -> Coincidence:
    """`matches` are in the order of the first table's rows."""
    cells = [cell for cell in map(_compared, matches) if cell]
    tests = {Standing.FAULT: _chance_of_faults, Standing.DEVIATION: _chance_of_deviations}
    chances = [
        max(test(cells, 0), test(cells, 1))
        for kind, test in tests.items()
        if all(any(cell.standings[side] == kind for cell in cells) for side in (0, 1))
    ]
    chance = math.prod(chances, start=1.0)
    if len(chances) == 2 and chance:
        chance *= 1 - math.log(chance)  # Fisher's way of joining two tests
    faults, deviations = (
        [cell.match for cell in cells if cell.agrees and cell.standings[0] == kind]
        for kind in tests
    )
    return Coincidence(len(cells), faults, deviations, chance)
