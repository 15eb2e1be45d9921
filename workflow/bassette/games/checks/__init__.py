"""Checks of what texts say of Bassette and Pharaon. Importing a module registers its checks.

`algebra` brings SymPy, so the checks import it only when they run.
"""

from bassette.games.checks import advantage, bankers_gain, comparisons, punters_loss, rules_of_play
