"""How often a table's formula is found, or one invented, on the tables of unnamed_tables.py.

Run alone, it lists every failure and leaves out the rival: bench_identify.py FIRST_SEED COUNT [KIND ...]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from bench_methods import Tally
from timing import best_times, report

sys.path.append(str(Path(__file__).parents[1]))

from bassette.audit.formulas.formula import Formula
from bassette.audit.reading.witness import read_table
from bassette.identify.recognition import identify
from bassette.table.cells import Uncomputable
from unnamed_tables import BEYOND, CATALOGUED, EMPIRICAL, computed, empirical


def found_in(table):
    """The formula or None, and the seconds that it took."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.tsv"
        path.write_text(table.printed.text())
        reading = read_table(path)
        start = time.process_time()
        formulas = identify(reading).formulas
        return formulas[0].split(": ")[-1] if formulas else None, time.process_time() - start


def values_of(formula, table):
    from fractions import Fraction

    parsed = Formula(formula)
    for row in table.all_rows:
        try:
            yield float(parsed.value(Fraction(row), None, 10**12).number)
        except Uncomputable:
            yield np.nan


def is_true(values, table):
    truth = [table.function(row) for row in table.all_rows[: len(values)]]
    return bool((np.abs(np.array(values) - truth) <= table.step).all())


def measure(tally, seeds, kinds):
    for kind in kinds:
        for seed in seeds:
            table = (empirical if kind in EMPIRICAL else computed)(kind, seed)
            formula, seconds = found_in(table)
            name = f"[{kind} {seed}] {len(table.sound.rows)} {table.sound.entries[0][-1]} {formula}"
            tally.add(
                "seconds, " + ("e" if kind in EMPIRICAL else "b" if kind in BEYOND else "c"),
                seconds,
            )
            if kind in EMPIRICAL:
                tally.add("invented", formula is not None, 1, 0, name)
            else:
                is_right = formula is not None and is_true([*values_of(formula, table)], table)
                tally.add("identified", is_right, 1, 1, name)
                if is_right and kind in BEYOND and seed == seeds[0]:
                    print("   ok", name)
    return tally


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:3])
    t = measure(
        Tally(verbose=True),
        range(first, first + count),
        sys.argv[3:] or [*CATALOGUED, *BEYOND, *EMPIRICAL],
    )
    print({k: t.count(k) for k in t.totals})
