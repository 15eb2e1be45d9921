import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from timing import report

from planting import DISCOUNT, clean_tables, plant_and_audit


def command(folder, rows, columns, *flags):
    """Seconds and peak megabytes of the whole command."""
    rates = [2 + j / 4 for j in range(columns)]
    lines = [
        ["n", *rates],
        *([n, *(f"{(1 + r / 100) ** -n:.12f}" for r in rates)] for n in range(1, rows + 1)),
    ]
    path = folder / "table.csv"
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "bassette", "audit", path, "--formula", DISCOUNT, *flags]
    _, status, usage = os.wait4(subprocess.Popen(arguments, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def run():
    for name, (table, model) in clean_tables().items():
        tally = sum((plant_and_audit(table, model, seed) for seed in range(100)), Counter())
        named = tally["named"] / tally["planted"]
        met = tally["flagged"] == tally["planted"] and not tally["false alarms"] and named >= 0.95
        detail = f"{tally['flagged']} of {tally['planted']} flagged, {tally['false alarms']} false alarms"
        yield report(f"Diagnoses, {name}", f"{named:.1%}", "95%", met, detail)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, _ = command(folder, 50, 10)
        yield report("Audit of 500 cells", f"{small:.1f} s", "3 s", small < 3, "the whole command")
        half, _ = command(folder, 250, 200, "--out", folder / "out")
        whole, megabytes = command(folder, 250, 400, "--out", folder / "out")
        detail = f"{megabytes:.0f} MB with every export, {whole / half:.1f} times as long as 50,000"
        yield report(
            "Audit of 100,000 cells",
            f"{whole:.0f} s",
            "60 s, 1 GB",
            whole < 60 and megabytes < 1024,
            detail,
        )
