"""Three punters at the literal dealer's table: one blind, and two who count the cards seen."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction

from bassette.games.banking import RANKS
from bassette.games.bassette import Bassette
from bassette.simulate.dealer import mirror, new_pack, play
from bassette.simulate.statistics import Estimate


def play_punters(
    rules: Bassette, preferences: Mapping[int, Sequence[int]], shuffles: int, seed: int
) -> dict[tuple[int | None, str], Estimate]:
    """Each punter stakes at every point n of every shuffle, and is scored with the mirror too.

    `preferences[n]` lists numbers of copies from the best to back to the worst. The point None
    is the mean over a whole deal, taken shuffle by shuffle since its stakes are correlated.
    """
    generator = random.Random(seed)
    pack = new_pack(rules)
    scores: dict[tuple[int | None, str], Counter[float]] = defaultdict(Counter)
    for _ in range(shuffles):
        generator.shuffle(pack)
        whole_deal: dict[str, float] = defaultdict(float)
        for n, order in preferences.items():
            seen, stock = pack[:-n], pack[-n:]
            left = [rules.copies - seen.count(rank) for rank in range(RANKS)]
            offered = [left.index(k) for k in order if k in left]
            blind = generator.choice([rank for rank in range(RANKS) if left[rank]])
            mirrored = mirror(stock)
            for punter, rank in (("blind", blind), ("best", offered[0]), ("worst", offered[-1])):
                score = (float(play(rules, stock, rank)) + float(play(rules, mirrored, rank))) / 2
                scores[n, punter][score] += 1
                whole_deal[punter] += score
        for punter, total in whole_deal.items():
            scores[None, punter][total / len(preferences)] += 1
    return {
        key: Estimate.from_counts({Fraction(score): times for score, times in counts.items()})
        for key, counts in scores.items()
    }
