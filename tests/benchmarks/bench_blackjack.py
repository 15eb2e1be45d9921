from timing import YARDSTICK_ROWS, best_times, report, yardstick

from bassette.blackjack.exact.analysis import Analysis
from bassette.blackjack.rules import Rules

# What a six-deck analysis takes Eric Farmer's C++ engine, in yardsticks, by the most hands.
# It was built with -O3 and AVX2, which Numba uses too.
FARMER = {2: 7_000, 4: 28_400}
TARGETS = {2: 4.5, 4: 6}


def run():
    for hands, his in FARMER.items():
        rules = Rules(max_hands=hands)
        ours, rows = best_times(lambda rules=rules: Analysis(rules).ev, yardstick())
        cost = ours / (rows / YARDSTICK_ROWS)
        detail = f"{ours * 1e3:.0f} ms, or {cost:,.0f} yardsticks against {his:,}"
        yield report(
            f"Exact blackjack, {hands} hands, over Farmer",
            f"{his / cost:.1f}x",
            f"{TARGETS[hands]}x",
            his / cost >= TARGETS[hands],
            detail,
        )
