"""Checks of what texts say of blackjack and other casino games. Importing a module registers them.

The exact engine and the simulator bring Numba, so the checks import them only when they run.
"""

from bassette.blackjack.checks import card_counting, expectations, printed_charts
