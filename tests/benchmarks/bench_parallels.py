"""Whether the chance of shared faults is borne out, and how the search grows with the tables."""

import random
import sys
import time
from pathlib import Path

from timing import report

sys.path.append(str(Path(__file__).parents[1]))

import independent_tables as made
from bassette.audit.stages import read_cells
from bassette.survey.parallels.numbers import numbers_of
from bassette.survey.parallels.search import find_parallels
from bassette.table.transcription import Transcription

SEED = 10_000  # the tests use seeds below 1,000
TABLES_OF_A_WAY, COPIES = 15, 30
LEVELS = 0.05, 0.01, 0.001
FEW, MANY = 300, 3000


def calibration():
    every = []
    for way in made.WAYS:
        chances = [
            one.chance for one in find_parallels(made.independent(way, TABLES_OF_A_WAY, SEED))
        ]
        print(f"  {way}: {len(chances)} pairs, the least chance {min(chances, default=1):.2g}")
        every += chances
    for level in LEVELS:
        count = sum(chance <= level for chance in every)
        title = f"Independent pairs with a chance of at most {level}"
        yield report(
            title,
            f"{count} of {len(every)}",
            f"at most {level:.1%}",
            count <= level * len(every),
            f"{len(made.WAYS)} ways of computing",
        )


def power():
    chance, found = random.Random(SEED), 0
    for n in range(COPIES):
        source = made.miscopied(made.computed(list(made.WAYS)[n % len(made.WAYS)], chance), chance)
        pair = made.numbers("a", source), made.numbers("b", made.miscopied(source, chance))
        found += any(one.chance <= 0.01 for one in find_parallels(pair))
    title = "Copies with a chance of at most 0.01"
    yield report(
        title,
        f"{found} of {COPIES}",
        "at least 8 in 10",
        found >= 0.8 * COPIES,
        "each with slips of its own",
    )


def _smooth_table(number, chance):
    scale, power = chance.uniform(1, 100), chance.uniform(0.2, 2)
    rows = [[f"{scale * row**power:.2f}", str(chance.randrange(30))] for row in range(1, 41)]
    table = Transcription("t", "n", ["a", "b"], [str(n) for n in range(1, 41)], rows)
    return numbers_of("book", number, read_cells(table).witness)


def growth():
    chance, seconds = random.Random(SEED), []
    tables = [_smooth_table(number, chance) for number in range(MANY)]
    for count in (FEW, MANY):
        start = time.process_time()
        found = find_parallels(tables[:count])
        seconds.append(time.process_time() - start)
    ratio = seconds[1] / seconds[0]
    title = f"Parallels among {MANY:,} unrelated tables, against {FEW}"
    detail = f"{seconds[1]:.1f} s; {len(found)} pairs found"
    yield report(title, f"{ratio:.1f}x", "under 20x", ratio < 20, detail)


def run():
    yield from calibration()
    yield from power()
    yield from growth()
