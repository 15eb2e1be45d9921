import math
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from timing import report

from planting import DISCOUNT, clean_tables, plant_and_audit

ROOT = Path(__file__).parents[2]
RELEASE = "ab15c40"
TURNS = 3
MOST_TIME_PLAIN, MOST_TIME_EXPORTING = 1.15, 0.5  # as multiples of the release's CPU time


def measured(*arguments, package=ROOT / "workflow"):
    """CPU seconds and peak megabytes of a whole command by the code in `package`."""
    command = [sys.executable, "-m", "bassette", *arguments]
    environment = os.environ | {"PYTHONPATH": str(package)}
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def logarithms(folder):
    """100,000 to seven places, as one column and as a page of ten, each with its formula."""
    column = ["n,log", *(f"{n},{math.log10(n):.7f}" for n in range(1, 100_001))]
    page = ["N," + ",".join(map(str, range(10)))]
    for tens in range(10_000, 110_000, 10):
        page.append(f"{tens}," + ",".join(f"{math.log10(tens + unit):.7f}" for unit in range(10)))
    for name, lines, formula in (("one column", column, "row"), ("ten columns", page, "row+col")):
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n")
        yield name, (folder / f"{name}.csv", "--formula", f"log10({formula})")


def discounts(folder, rows, columns):
    rates = [2 + j / 4 for j in range(columns)]
    lines = [
        ["n", *rates],
        *([n, *(f"{(1 + r / 100) ** -n:.12f}" for r in rates)] for n in range(1, rows + 1)),
    ]
    path = folder / f"discounts {rows} by {columns}.csv"
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    return path, "--formula", DISCOUNT


def compared(name, arguments, release, most_time, most_megabytes):
    """The best of some turns each. `most_time` is a multiple of the release's."""
    turns = [(measured(*arguments), measured(*arguments, package=release)) for _ in range(TURNS)]
    (ours, megabytes), (theirs, _) = (min(side) for side in zip(*turns, strict=True))
    return report(
        name,
        f"{ours / theirs:.2f} of {RELEASE}'s time",
        f"{most_time}, {most_megabytes} MB",
        ours / theirs <= most_time and megabytes < most_megabytes,
        f"{ours:.1f} s against {theirs:.1f} s, {megabytes:.0f} MB",
    )


def release_in(folder):
    release = folder / "workflow"
    archive = subprocess.check_output(["git", "archive", RELEASE, "workflow"], cwd=ROOT)
    subprocess.run(["tar", "x", "-C", folder], input=archive, check=True)
    for package in (ROOT / "workflow", release):
        subprocess.run([sys.executable, "-m", "compileall", "-q", package], check=True)
    return release


def against_the_release(folder):
    release = release_in(folder)
    tables = {f"100,000 logarithms, {name}": arguments for name, arguments in logarithms(folder)}
    for name, arguments in tables.items():
        yield compared(name, ("audit", *arguments), release, MOST_TIME_PLAIN, 400)
    tables["100,000 discounts"] = discounts(folder, 250, 400)
    for name, arguments in tables.items():
        exporting = ("audit", *arguments, "--out", folder / "out", "--force")
        yield compared(f"{name}, every export", exporting, release, MOST_TIME_EXPORTING, 1024)


def run():
    for name, (table, model) in clean_tables().items():
        tally = sum((plant_and_audit(table, model, seed) for seed in range(100)), Counter())
        named = tally["named"] / tally["planted"]
        met = tally["flagged"] == tally["planted"] and not tally["false alarms"] and named >= 0.95
        detail = f"{tally['flagged']} of {tally['planted']} flagged, {tally['false alarms']} false alarms"
        yield report(f"Diagnoses, {name}", f"{named:.1%}", "95%", met, detail)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from against_the_release(folder)
        small, _ = measured("audit", *discounts(folder, 50, 10))
        yield report("Audit of 500 cells", f"{small:.1f} s", "3 s", small < 3, "the whole command")
