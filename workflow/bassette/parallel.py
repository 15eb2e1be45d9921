"""Spread work that releases the GIL over threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from bassette.exact import check_whole

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_THREADS = 1024


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_parallel(
    work: Callable[[Task], Result], tasks: Iterable[Task], threads: int | None = None
) -> Iterator[Result]:
    """Results in the order of the tasks.

    Only a few tasks wait at a time, so memory stays flat and Ctrl-C has little to wait for.
    """
    threads = available_cores() if threads is None else threads
    check_whole(threads, "The number of threads", 1, MAX_THREADS)
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            waiting.append(pool.submit(work, task))
            if len(waiting) > 4 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def share_of(count: int, shard: int, shards: int) -> range:
    """The part of `count` items that falls to one shard, numbered from 0."""
    return range(count * shard // shards, count * (shard + 1) // shards)
