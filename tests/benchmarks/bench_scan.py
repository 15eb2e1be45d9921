"""How well drawn pages are read. Run alone, it lists each misreading: bench_scan.py FIRST_SEED COUNT"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from timing import report

sys.path.append(str(Path(__file__).parents[1]))

from bench_audit import compared, release_in

from bassette.scan.page import read_page
from drawn_pages import early_page, make_page, random_page

FIRST_SEED = 40_000  # the thresholds were set on other seeds
PAGES = 12  # of each kind: fair, worn and early


def tally_of(page, verbose=False):
    """Where the grid has a row or a column too many or too few, every entry counts as misplaced."""
    tables = read_page(np.asarray(page.image()))
    table = max(tables, key=lambda one: len(one.cells), default=None)
    read = {(c.row - table.header_lines, c.column): c.reading for c in table.cells} if table else {}
    tally = Counter()
    shape = tuple(1 + max((place[axis] for place in read), default=0) for axis in (0, 1))
    if shape != (len(page.printed), len(page.printed[0])):
        if verbose:
            print(page.seed, page.look, "has the shape", shape)
        return Counter(misplaced=sum(map(len, page.printed)), wrong_grids=1)
    for i, line in enumerate(page.printed):
        for j, text in enumerate(line):
            reading = read.get((i, j))
            verdict = "right" if reading and reading.text == text else "misread"
            tally[verdict] += 1
            tally[verdict, "printed"] += bool(reading and reading.opinion == "printed")
            if verbose and verdict == "misread":
                print(page.seed, page.look.face, page.look.size, (i, j), text, reading)
    return tally


def verdicts(seeds, verbose=False):
    fair, worn = (
        sum((tally_of(random_page(seed, worn=worn), verbose) for seed in seeds), Counter())
        for worn in (False, True)
    )
    early = sum((tally_of(early_page(seed), verbose) for seed in seeds), Counter())

    def counts(tally):
        entries = tally["right"] + tally["misread"] + tally["misplaced"]
        return f"{tally['right']:,} of {entries:,}, with {tally['wrong_grids']} wrong grids"

    share = fair["right"] / (fair["right"] + fair["misread"] + fair["misplaced"])
    detail = f"{counts(fair)}; on worn pages {counts(worn)}; on early ones {counts(early)}"
    yield report("Entries read exactly", f"{share:.1%}", "97%", share >= 0.97, detail)
    both = fair + worn + early
    share = both["misread", "printed"] / max(1, both["misread"])
    detail = (
        f"{both['misread', 'printed']} of {both['misread']}; of the right readings, "
        f"{fair['right', 'printed'] / max(1, fair['right']):.1%} are on fair pages "
        f"and {worn['right', 'printed'] / max(1, worn['right']):.1%} on worn ones"
    )
    yield report("Misreadings called printed", f"{share:.1%}", "under 5%", share < 0.05, detail)


def whole_command():
    page = make_page(FIRST_SEED, rows=126, panels=2, size=40)
    with tempfile.TemporaryDirectory() as folder:
        image = page.save(Path(folder, "page.png"))
        arguments = "scan", image, "--out", Path(folder, "out"), "--force"
        name = f"A page of {sum(map(len, page.rows))} cells scanned"
        return compared(name, arguments, release_in(Path(folder)), 1.5, 1536)


def run():
    yield from verdicts(range(FIRST_SEED, FIRST_SEED + PAGES))
    yield whole_command()


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:3])
    list(verdicts(range(first, first + count), verbose=True))
