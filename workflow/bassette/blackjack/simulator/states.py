"""The numbers that stand for actions, situations and hands in the simulator's tables."""

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.counting.setup import COUNTS

Bytes = NDArray[np.uint8]

STAND, HIT, DOUBLE, SURRENDER, SPLIT, BY_TOTAL = range(6)
LONGER_HAND, FIRST_CARDS, AFTER_SPLIT = range(3)
# A hand's state is its total with aces as one, plus this if it has an ace.
HAS_ACE = 32
# Tables are indexed by count + MAX_COUNT, with one more place for basic strategy.
BASIC = len(COUNTS)
