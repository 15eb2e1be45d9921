"""Every check by name, with the module that holds it and the keys that it takes."""

from bassette.blackjack.checks import keys as keys_blackjack
from bassette.claims import keys_general
from bassette.claims.statements import Registered
from bassette.games.checks import keys_banking, keys_retelling

_KEYS_BY_MODULE = {
    "claims.general": keys_general.NUMERICAL,
    "claims.identity": keys_general.SYMBOLIC,
    "claims.record": keys_general.UNCHECKED,
    "games.checks.demoivre": keys_banking.FORMULAS,
    "games.checks.dalembert": keys_banking.ADVANTAGE,
    "games.checks.ranking": keys_banking.RANKING,
    "games.checks.rules_of_play": keys_retelling.RULES,
    "games.checks.pharaon_formulas": keys_retelling.PHARAON_FORMULAS,
    "games.checks.per_cent": keys_retelling.PER_CENT,
    "blackjack.checks.exact": keys_blackjack.EXACT,
    "blackjack.checks.hand_calculation": keys_blackjack.OF_A_CHART,
    "blackjack.checks.simulated": keys_blackjack.SIMULATED,
}
_NEEDS = {
    "chart_is_optimal": "rule_search",
    **dict.fromkeys(keys_blackjack.OF_A_CHART, "hand_calculation"),
    **dict.fromkeys(keys_blackjack.SIMULATED, "counting_runs"),
}

CHECKS = {
    name: Registered(f"bassette.{module}:{name}", keys, _NEEDS.get(name))
    for module, checks in _KEYS_BY_MODULE.items()
    for name, keys in checks.items()
}
