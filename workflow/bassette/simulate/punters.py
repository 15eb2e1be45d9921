"""Three punters at the literal dealer's table: one blind, and two who count the cards seen."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction

from bassette.games.banking import RANKS
from bassette.games.bassette import Bassette
from bassette.simulate.dealer import mirror, new_pack, play
from bassette.support.statistics import Estimate


def _copies_left(pack: list[int]) -> list[list[int]]:
    """Of each rank, among the last n cards, for each n from 0."""
    left = [[0] * RANKS]
    for rank in reversed(pack):
        left.append(left[-1].copy())
        left[-1][rank] += 1
    return left


class _Scorer:
    """The dealer stops at the couple where the rank first shows, so he is asked once for each."""

    def __init__(self, rules: Bassette) -> None:
        self._rules = rules
        self._known: dict[tuple[int, int, bool], float] = {}

    def score(self, stock: list[int], rank: int) -> float:
        """The mean of the loss on this stock and on its mirror."""
        first = stock.index(rank)
        opening = len(stock), first, rank in stock[first + 1 : first + 2]
        if opening not in self._known:
            losses = (float(play(self._rules, one, rank)) for one in (stock, mirror(stock)))
            self._known[opening] = sum(losses) / 2
        return self._known[opening]


def play_punters(
    rules: Bassette, preferences: Mapping[int, Sequence[int]], shuffles: int, seed: int
) -> dict[tuple[int | None, str], Estimate]:
    """Each punter stakes at every point n of every shuffle, and is scored with the mirror too.

    `preferences[n]` lists numbers of copies from the best to back to the worst. The point None
    is the mean over a whole deal, taken shuffle by shuffle since its stakes are correlated.
    """
    generator = random.Random(seed)
    pack, scorer = new_pack(rules), _Scorer(rules)
    scores: dict[tuple[int | None, str], Counter[float]] = defaultdict(Counter)
    for _ in range(shuffles):
        generator.shuffle(pack)
        copies_left = _copies_left(pack)
        whole_deal: dict[str, float] = defaultdict(float)
        for n, order in preferences.items():
            stock, left = pack[-n:], copies_left[n]
            offered = [left.index(k) for k in order if k in left]
            blind = generator.choice([rank for rank in range(RANKS) if left[rank]])
            for punter, rank in (("blind", blind), ("best", offered[0]), ("worst", offered[-1])):
                score = scorer.score(stock, rank)
                scores[n, punter][score] += 1
                whole_deal[punter] += score
        for punter, total in whole_deal.items():
            scores[None, punter][total / len(preferences)] += 1
    return {
        key: Estimate.from_counts({Fraction(score): times for score, times in counts.items()})
        for key, counts in scores.items()
    }
