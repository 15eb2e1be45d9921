"""Score one deal as the mean of a family of stocks that are all as likely, so that luck cancels.

A deal places all the punter's cards but one. Its family is made in three moves:

1. The card held back is put in each free place in turn.
2. The card behind the punter's first changes places with itself and with each later card in turn.
3. Each stock so made is taken with its mirror.

A fair shuffle stays fair under each move, so the mean is unbiased. The literal dealer settles
every stock, and deals stay independent, so their scatter gives the standard error.
"""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from bassette.games.banking import BankingGame
from bassette.simulate.dealer import play_opening
from bassette.support.statistics import Estimate


def cards_dealt(k: int) -> int:
    """Of the punter's k. A single card is never held back, or nothing would be left to chance."""
    return max(1, k - 1)


def _score_by_first_place(rules: BankingGame, n: int, k: int) -> list[Fraction]:
    """The mean over moves 2 and 3, for each place at which the first of k cards can lie."""
    scores = []
    for first in range(n - k + 1):
        later, his = n - first - 1, k - 1
        share_followed = Fraction(his, later) if his else Fraction(0)
        shares = {2 * first: 1 - share_followed, 2 * first + 1: share_followed}
        losses = (share * play_opening(rules, n, k, one) for one, share in shares.items() if share)
        scores.append(sum(losses, Fraction(0)))
    return scores


@lru_cache(maxsize=1)  # an estimate may be followed as its deals grow
def _score_by_deal(rules: BankingGame, n: int, k: int) -> list[Fraction]:
    """A deal's score, for each place at which the first of the cards dealt can lie."""
    scores = _score_by_first_place(rules, n, k)
    if cards_dealt(k) == k:
        return scores
    # The card held back becomes the first in each place ahead, and changes nothing in the others.
    free, ahead = n - cards_dealt(k), list(accumulate(scores, initial=Fraction(0)))
    return [
        (ahead[first] + (free - first) * unmoved) / free
        for first, unmoved in enumerate([*scores, Fraction(0)])
    ]


def score(rules: BankingGame, n: int, k: int, counts: NDArray[np.int64]) -> Estimate:
    """`counts` tally the openings of the cards dealt, as `sampler.count_families` does."""
    scores = _score_by_deal(rules, n, k)
    tally: Counter[Fraction] = Counter()
    for opening, count in enumerate(counts):
        if count:
            tally[scores[opening // 2]] += int(count)
    return Estimate.from_counts(tally)
