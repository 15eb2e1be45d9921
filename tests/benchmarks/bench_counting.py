import time

from timing import YARDSTICK_ROWS, best_times, report, yardstick

from bassette.blackjack import make_setup, strategy_for
from bassette.blackjack.simulator.runs import play

ROUNDS = 16_000_000
# Rounds in one yardstick: hhoppe/blackjack, which doesn't count, and FreeBJ, which does.
PEERS = {"hhoppe/blackjack": (40, 2.5), "FreeBJ": (18, 5)}


def run():
    setup = make_setup(system="hi-lo")
    strategy = strategy_for(setup)

    def playing(threads):
        return lambda: play(setup, strategy, ROUNDS, 0, threads)

    ours, rows = best_times(playing(1), yardstick())
    rate, each = ROUNDS / ours / 1e6, ROUNDS / ours * rows / YARDSTICK_ROWS
    yield report(
        "Hi-Lo with departures",
        f"{rate:.1f} M rounds/s",
        "30 M",
        rate >= 30,
        f"{each:.0f} a yardstick",
    )
    for peer, (theirs, target) in PEERS.items():
        yield report(
            f"  over {peer}",
            f"{each / theirs:.1f}x",
            f"{target}x",
            each / theirs >= target,
            f"against {theirs}",
        )
    one, two = best_times(playing(1), playing(2), clock=time.perf_counter)
    yield report(
        "  two cores over one", f"{one / two:.2f}x", "1.8x", one / two >= 1.8, "by the wall clock"
    )
