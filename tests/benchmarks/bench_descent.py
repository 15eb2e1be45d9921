"""How often the stemma of simulated copies is the true one, and what it costs to find.

Run alone, it lists every failure: bench_descent.py FIRST_SEED COUNT
"""

import sys
import time
from pathlib import Path

from timing import report

sys.path.append(str(Path(__file__).parents[1]))

import copying
from bassette.audit.compare import audit
from bassette.edition.establish import establish
from bassette.table.transcription import Transcription

FIRST_SEED = 10_000  # the tests use seeds below 1,000
TRADITIONS = 100
INFERRED = 30
CORRECTING = 0.05  # of the faults in a copyist's exemplar


def audited(witnesses, method=None):
    tables = (
        Transcription(name, head[0], head[1:], [row[0] for row in rows], [row[1:] for row in rows])
        for name, (head, *rows) in witnesses.items()
    )
    return [audit(table, copying.FORMULA, method=method) for table in tables]


def recovery(seeds, verbose=False, method=None, **options):
    recovered = invented = 0
    for seed in seeds:
        witnesses, groups = copying.tradition(seed, **options)
        stemma = establish(audited(witnesses, method)).descent.stemma
        found = copying.groups_in(stemma)
        recovered += found == groups
        invented += bool(found - groups)
        if verbose and found != groups:
            print(seed, stemma, sorted(map(sorted, groups)))
    return recovered, invented


def accuracy(every, verbose=False):
    # The search for the author's method takes most of the time, so it is given fewer traditions.
    trials = {
        "Stemmata recovered, with the method stated": (every, {"method": "direct"}),
        "With copyists who correct": (every, {"method": "direct", "correcting": CORRECTING}),
        "With the method inferred": (every[:INFERRED], {}),
    }
    for title, (seeds, options) in trials.items():
        recovered, invented = recovery(seeds, verbose, **options)
        detail = f"{invented} with a false branch"
        met = recovered >= 0.9 * len(seeds)
        yield report(title, f"{recovered} of {len(seeds)}", "at least 9 in 10", met, detail)


def speed():
    sizes = {
        "two witnesses of 100,000 cells": {
            "count": 2,
            "years": 500,
            "rates": [n / 100 for n in range(1, 201)],
        },
        "30 witnesses of 500 cells": {"count": 30, "years": 125},
    }
    for title, size in sizes.items():
        size["rates"] = [copying.Decimal(str(rate)) for rate in size.get("rates", copying.RATES)]
        witnesses, _ = copying.tradition(FIRST_SEED, **size)
        start = time.process_time()
        audits = audited(witnesses)
        middle = time.process_time()
        establish(audits)
        auditing, collating = middle - start, time.process_time() - middle
        ratio, detail = collating / auditing, f"{collating:.2f} s against {auditing:.2f} s"
        yield report(
            f"Collating {title}", f"{ratio:.2f} of their audit", "at most 1", ratio <= 1, detail
        )


def run():
    yield from accuracy(range(FIRST_SEED, FIRST_SEED + TRADITIONS))
    yield from speed()


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:3])
    list(accuracy(range(first, first + count), verbose=True))
