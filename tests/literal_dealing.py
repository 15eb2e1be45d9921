"""An oracle for the sampler: whole packs, shuffled and dealt down to a state."""

import random
from collections import Counter
from fractions import Fraction

from bassette.games.banking import RANKS, BankingGame
from bassette.simulate.dealer import new_pack, play
from bassette.support.statistics import Estimate


def deal_literally(rules: BankingGame, n: int, k: int, deals: int, seed: int) -> Estimate:
    """Shuffle, deal down to n cards, and back a rank of which the seen cards leave k.

    A shuffle that leaves no such rank is thrown in, so a rare state is slow to reach.
    """
    rules.check_state(n, k)
    generator = random.Random(seed)
    pack = new_pack(rules)
    losses: Counter[Fraction] = Counter()
    while losses.total() < deals:
        generator.shuffle(pack)
        seen, stock = pack[:-n], pack[-n:]
        backed = next((r for r in range(RANKS) if rules.copies - seen.count(r) == k), None)
        if backed is not None:
            losses[play(rules, stock, backed)] += 1
    return Estimate.from_counts(losses)
