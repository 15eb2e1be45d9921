"""Whole commands with their jobs, on made volumes."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import report

from made_books import made_book

TURNS = 3


def cost(*arguments):
    """Seconds of CPU in all its processes, and the megabytes of the largest."""
    command = [sys.executable, "-m", "bassette", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def run():
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        books = [folder / f"volume_{seed}.html" for seed in range(20)]
        for seed, book in enumerate(books):
            book.write_text(made_book(seed))
        turns = [
            (cost("survey", books[0], "--out", folder / f"one_{turn}"), cost("tables", books[0]))
            for turn in range(TURNS)
        ]
        surveying, listing = (
            min(seconds for seconds, _ in one) for one in zip(*turns, strict=True)
        )
        ratio, detail = surveying / listing, f"{surveying:.1f} s against {listing:.1f} s"
        yield report("Surveying a volume over listing it", f"{ratio:.1f}x", "8x", ratio < 8, detail)
        few, many = (cost("survey", *books[:n], "--out", folder / f"of_{n}") for n in (2, 20))
    for what, unit, of_2, of_20 in zip(("Time", "Memory"), ("s", "MB"), few, many, strict=True):
        ratio, detail = of_20 / of_2, f"{of_20:.0f} {unit} against {of_2:.0f} {unit}"
        yield report(
            f"{what} to survey 20 volumes over 2", f"{ratio:.1f}x", "11x", ratio < 11, detail
        )
