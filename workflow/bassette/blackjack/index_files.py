"""Read a counter's own list of index numbers, as departures from his chart."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations
from operator import itemgetter
from pathlib import Path

from bassette.blackjack.index_lines import IndexLine
from bassette.blackjack.index_lists import lines_in
from bassette.blackjack.index_plays import Resolver, names_its_play
from bassette.errors import InputError
from bassette.games.blackjack.cards import NAMES
from bassette.games.blackjack.chart import ROW_OF, Chart
from bassette.games.blackjack.departures import INSURANCE, Departure, onto
from bassette.games.blackjack.setup import MAX_COUNT, Setup
from bassette.games.blackjack.worth import worths

# A reading that is partly ours, and loses so many flat bets a round, is not the one that was meant.
# An index that is a few counts out, as one for other rules is, loses less.
_CLEAR_LOSS = 2e-4
# The books print bare indices both for standing and for surrender, so there far less is enough.
_CLEAR_LOSS_OF_A_BARE_INDEX = 1e-5
_MAY_SURRENDER = {(ROW_OF["hard", total], up) for total in range(12, 17) for up in "89TA"}


def _check_playable(line: IndexLine, setup: Setup) -> None:
    if (line.play or "").startswith("R") and not setup.rules.surrender:
        raise InputError("these rules have no surrender: give --surrender, or take the line out")
    both_are_zero = line.index == 0 and not setup.system.imbalance and not setup.first_count
    if line.by_true_count not in (None, setup.system.true_count) and not both_are_zero:
        said, kept = ("true", "running") if line.by_true_count else ("running", "true")
        raise InputError(f"the index is a {said} count, and this player keeps a {kept} count")
    if not setup.system.true_count and not -MAX_COUNT < line.index <= MAX_COUNT:
        raise InputError(f"counts end at ±{MAX_COUNT}: shift the indices and --initial-count alike")


def _loss_allowed(line: IndexLine, departure: Departure) -> float:
    if line.play and not names_its_play(line, departure):
        return 0  # the line says only where a play stops, and the other play is our inference
    if line.is_in_full or departure.row == INSURANCE:
        return math.inf
    is_bare = not line.play and (departure.row, NAMES[departure.up]) in _MAY_SURRENDER
    return _CLEAR_LOSS_OF_A_BARE_INDEX if is_bare else _CLEAR_LOSS


def _check_reading(line: IndexLine, departure: Departure, flat_worth: float) -> None:
    if flat_worth < -_loss_allowed(line, departure):
        reading = "{hand} against {up}: {play} {when} {index:+}".format(**departure.record())
        raise InputError(
            f"it seems to say '{reading}', which would lose. Write in full what is meant, "
            "as in hard 15,T,surrender,>=0"
        )


def _check_apart(path: Path, numbered: list[tuple[int, Departure]]) -> None:
    """No count may call for two plays of one cell."""
    for (number, one), (later, other) in combinations(numbered, 2):
        if (one.row, one.up) != (other.row, other.up):
            continue
        high, low = (one, other) if one.above else (other, one)
        overlap = one.above != other.above and high.index < low.index
        adds_nothing = one.row == INSURANCE or one.basic == one.play or other.basic == other.play
        if overlap or (one.above == other.above and adds_nothing):
            raise InputError(f"{path}, line {later}: it repeats or contradicts line {number}.")


def read_indices(
    path: Path, setup: Setup, chart: Chart | None = None, encoding: str | None = None
) -> list[Departure]:
    """The list in a file, for the setup's rules and system, over basic strategy or a `chart`."""
    resolver, lines = Resolver(setup, chart), lines_in(Path(path), setup.rules.h17, encoding)
    flat = replace(setup, ramp=(), spread=1, sit_out_below=None)

    def outwards(place: int) -> float:
        _, line = lines[place]
        return -line.index if line.above is False else line.index

    @contextmanager
    def naming(place: int) -> Iterator[IndexLine]:
        number, line = lines[place]
        try:
            yield line
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}.") from None

    placed: list[tuple[int, Departure]] = []
    for place in sorted(range(len(lines)), key=outwards):
        with naming(place) as line:
            _check_playable(line, setup)
            for row in line.rows:
                placed.append((place, resolver.departure(line, row, [d for _, d in placed])))
    placed.sort(key=itemgetter(0))
    departures = [departure for _, departure in placed]
    for (place, departure), worth in zip(placed, worths(flat, departures), strict=True):
        with naming(place) as line:
            _check_reading(line, departure, worth)
    _check_apart(path, [(lines[place][0], departure) for place, departure in placed])
    return onto(resolver.chart, departures)
