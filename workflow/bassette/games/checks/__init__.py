"""Checks of what texts say of Bassette and Pharaon. Importing a module registers its checks.

`algebra` brings SymPy, so the checks import it only when they run.
"""

from bassette.games.checks import advantage, comparisons, gains, losses, rules_of_play
