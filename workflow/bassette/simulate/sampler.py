"""The fast sampler for games dealt in couples.

The kernel knows no rules. It deals the punter's k cards to random places and counts each
*opening*: where the first of them fell, and whether another fell right behind it. The literal
dealer then plays one stock of each opening, and its mirror.
"""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from bassette.games.banking import BankingGame
from bassette.simulate.dealer import play_opening
from bassette.simulate.families import cards_dealt
from bassette.support.exact import check_whole
from bassette.support.kernels import Kernel, inlined
from bassette.support.parallel import in_parallel
from bassette.support.statistics import Estimate
from bassette.support.streams import below, random_word, stream_key

Counts = NDArray[np.int64]

MAX_DEALS = 10**15
_BATCH = 1024  # deals in flight: small enough for the first-level cache
_TASK = 1 << 24


@inlined
def _place_card(opening: int, free_place: int) -> int:
    """An opening is 2 * first place + followed. `free_place` counts only the places still free."""
    first = opening >> 1
    ahead = 2 * free_place + (free_place == first - 1)
    return ahead if free_place < first else opening | (free_place == first)


@Kernel
def _count_openings(
    n: int, k: int, key: np.uint64, start: int, stop: int, openings: Counts, counts: Counts
) -> None:
    words = (k + 1) // 2
    for batch in range(start, stop, _BATCH):
        size = min(_BATCH, stop - batch)
        for deal in range(size):
            openings[deal] = 2 * n + 2  # past the end, so the first card lands ahead of it
        # Two cards at a time across the whole batch: no branches, so the loop vectorises.
        for card in range(0, k, 2):
            position = batch * words + card // 2
            both = card + 1 < k
            for deal in range(size):
                word = random_word(key, np.uint64(position + deal * words))
                opening = _place_card(openings[deal], below(word, n - card))
                second = _place_card(opening, below(word >> np.uint64(32), n - card - 1))
                openings[deal] = second if both else opening
        for deal in range(size):
            counts[np.uint64(openings[deal])] += 1


def count_openings(
    n: int,
    k: int,
    deals: range,
    seed: int,
    threads: int | None = None,
    stream: str = "deals",
    progress: Callable[[int], object] | None = None,
) -> Counts:
    """Tally the deals with these serial numbers. Tallies of adjoining ranges add up exactly."""
    key = stream_key(seed, stream, n, k)

    def count(start: int) -> Counts:
        counts = np.zeros(2 * n, np.int64)
        stop = min(start + _TASK, deals.stop)
        _count_openings(n, k, key, start, stop, np.empty(_BATCH, np.int64), counts)
        return counts

    total = np.zeros(2 * n, np.int64)
    for counts in in_parallel(count, range(deals.start, deals.stop, _TASK), threads):
        total += counts
        if progress:
            progress(int(counts.sum()))
    return total


def count_families(
    n: int, k: int, deals: range, seed: int, threads: int | None = None, stream: str = "deals"
) -> Counts:
    """The same with one card held back, for `families.score`."""
    if cards_dealt(k) < k:
        # Or this cell would share its deals with the one that has a card fewer.
        stream = f"{stream} for {k}"
    return count_openings(n, cards_dealt(k), deals, seed, threads, stream)


def score(rules: BankingGame, n: int, k: int, counts: Counts) -> Estimate:
    """Each deal scores the mean of its own loss and its mirror's, which mostly cancel."""
    scores: Counter[Fraction] = Counter()
    for opening in np.flatnonzero(counts):
        scores[play_opening(rules, n, k, int(opening))] += int(counts[opening])
    return Estimate.from_counts(scores)


def simulate(
    rules: BankingGame,
    n: int,
    k: int,
    deals: int,
    seed: int = 0,
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Estimate:
    """Estimate the punter's loss. The result depends on the seed and not on the threads."""
    rules.check_state(n, k)
    check_whole(deals, "The number of deals", 2, MAX_DEALS)
    return score(rules, n, k, count_openings(n, k, range(deals), seed, threads, progress=progress))
