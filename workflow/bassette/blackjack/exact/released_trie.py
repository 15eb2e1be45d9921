"""The dealer as a trie, for released programs. It is plain, and checks the engine's own dealer."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.exact.dealer import OUTCOMES, standing_hands
from bassette.blackjack.exact.kernels import Floats

# The columns of a trie, whose rows are its nodes in depth-first order.
DEPTH, RANK, REPEAT, ORDERS, OUTCOME, AFTER_BRANCH = range(6)
BLOCK = 160


@cache
def trie(up: int, h17: bool) -> NDArray[np.int64]:
    standing = standing_hands(up, h17)
    nodes = sorted({cards[:length] for cards in standing for length in range(1, len(cards) + 1)})
    rows = [
        [
            len(cards) - 1,
            cards[-1],
            cards.count(cards[-1]) - 1,
            *standing.get(cards, (0, 0)),
            len(nodes),
        ]
        for cards in nodes
    ]
    ancestors: list[list[int]] = []
    for position, row in enumerate(rows):
        while len(ancestors) > row[DEPTH]:
            ancestors.pop()[AFTER_BRANCH] = position
        ancestors.append(row)
    return np.array(rows, np.int64)


def new_scratch() -> Floats:
    """For `fill_stand`, which takes it and has no need of it."""
    return np.zeros((1, BLOCK))


def fill_stand(*arguments: Any) -> None:
    """The value of standing, for the entries of `stand` at the flat positions `wanted`."""
    shoes, wanted, counts, totals, nodes, natural, peeks, _, stand = arguments
    contexts, hands = np.divmod(wanted, len(totals))
    left = (shoes[contexts] - counts[hands]).T
    cards = left.sum(axis=0)
    chances = np.zeros((OUTCOMES, len(wanted)))
    chance_at_depth = {0: np.ones(len(wanted))}
    for depth, rank, repeat, orders, outcome, _ in nodes:
        drawn = chance_at_depth[depth] * (left[rank] - repeat) / np.maximum(cards - depth, 1)
        chance_at_depth[depth + 1] = drawn
        chances[outcome] += orders * drawn
    blackjack = left[natural] / np.maximum(cards, 1) if natural >= 0 else 0
    # Start from a win everywhere, and take back the ties once and the losses twice.
    taken_back = 1 + np.sign(17 + np.arange(OUTCOMES)[:, None] - totals[hands])
    stand[contexts, hands] = (
        1 - blackjack * (1 if peeks else 2) - (taken_back * chances).sum(axis=0)
    )
