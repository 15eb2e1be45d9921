from timing import best_times, report, shuffling

from bassette.games.bassette import DE_MOIVRE
from bassette.simulate.sampler import simulate


def run():
    deals, rows = 100_000_000, 200_000
    ours, theirs = best_times(
        lambda: simulate(DE_MOIVRE, 49, 2, deals, threads=1), shuffling(rows, 49)
    )
    ratio = (deals / ours) / (rows / theirs)
    rates = f"{deals / ours / 1e6:.0f} M against {rows / theirs / 1e6:.2f} M deals/s"
    yield report("Bassette sampler over NumPy", f"{ratio:.0f}x", "150x", ratio >= 150, rates)
