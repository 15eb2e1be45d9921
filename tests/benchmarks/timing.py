"""Timing that a noisy machine can bear: CPU time, rivals interleaved, the best of several turns."""

import time

import numpy as np

TURNS = 7
YARDSTICK_ROWS = 20_000


def best_times(*jobs, clock=time.process_time):
    for job in jobs:
        job()  # compile and warm
    best = [float("inf")] * len(jobs)
    for _ in range(TURNS):
        for index, job in enumerate(jobs):
            start = clock()
            job()
            best[index] = min(best[index], clock() - start)
    return best


def shuffling(rows, cards):
    packs = np.tile(np.arange(cards, dtype=np.int16), (rows, 1))
    return lambda: np.random.default_rng(0).permuted(packs, axis=1)


def yardstick():
    """The peers' speeds are recorded against the time that one row of this takes."""
    return shuffling(YARDSTICK_ROWS, 312)


def report(name, figure, target, met, detail):
    print(
        f"{'met   ' if met else 'MISSED'}  {name}: {figure} (target {target}); {detail}", flush=True
    )
    return met
