import random
import tempfile
import time
from pathlib import Path

from timing import TURNS, report

from bassette.review.session import ReviewSession
from retranscribing import clean_cells, with_slips, write_folder

COLUMNS = 10
MOST_TIME = 0.2  # as a share of the audit with which the review began


def cpu_time(job, *arguments):
    start = time.process_time()
    result = job(*arguments)
    return time.process_time() - start, result


def mends(cells, clean):
    """Requests for the first witness's slips."""
    for i, row in enumerate(cells):
        for j in (j for j, text in enumerate(row) if text != clean[i][j]):
            yield {"row_index": i, "column_index": j, "witness": "a", "read": clean[i][j]}


def compared(size, count):
    chance, clean = random.Random(0), clean_cells(rows=size // COLUMNS, columns=COLUMNS)
    witnesses = {name: with_slips(clean, chance) for name in "ab"[:count]}
    with tempfile.TemporaryDirectory() as folder:
        whole, session = cpu_time(ReviewSession, write_folder(Path(folder), witnesses))
        times = [
            cpu_time(session.decide, mend | {"action": "retranscribe", "audit": session.stamp})[0]
            for mend in chance.sample([*mends(witnesses["a"], clean)], 3 * TURNS)
        ]
    mean = sum(times) / len(times)
    return report(
        f"A retranscription in {size:,} cells, with {count} witness{'es' * (count > 1)}",
        f"{mean / whole:.2f} of a whole audit",
        MOST_TIME,
        mean / whole <= MOST_TIME,
        f"{mean:.2f} s on average and {max(times):.2f} s at most, against {whole:.2f} s",
    )


def run():
    return [compared(size, count) for size in (10_000, 100_000) for count in (1, 2)]
