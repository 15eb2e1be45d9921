"""How often a table's formula is found, or one invented, on the tables of unnamed_tables.py.

A formula is true if it is within a step of the table's own in every row, those kept back too.
Operon, a symbolic regressor, has the same cells and at least the same time, and is credited with the
best formula on its Pareto front. It never declines, so it is taken to claim a formula only if that
is within a step of nine cells in ten.

Run alone, it lists our failures, without the rival: bench_identify.py FIRST_SEED COUNT [KIND ...]
"""

import sys
import tempfile
import time
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
from bench_methods import Tally
from timing import best_times, report

sys.path.append(str(Path(__file__).parents[1]))

from bassette.audit.formulas.formula import Formula
from bassette.audit.reading.witness import read_table
from bassette.identify.recognition import identify
from bassette.sources.api import audit_files
from bassette.table.cells import Uncomputable
from unnamed_tables import BEYOND, CATALOGUED, EMPIRICAL, computed, empirical

FIRST_SEED = 10_000  # the thresholds were set on seeds below 1,000
COMPUTED_SEEDS, EMPIRICAL_SEEDS = 10, 80  # tables of each kind
CLAIMED_SHARE = 0.9
# Operon counts evaluations, and its clock only whole seconds, so these are doubled until it is time.
EVALUATIONS = [4_000 * 2**doublings for doublings in range(12)]
OPERON = {
    "allowed_symbols": "add,sub,mul,div,pow,square,sqrt,cbrt,exp,log,sin,cos,tan,asin,acos,atan,"
    "tanh,constant,variable",
    "objectives": ["mae", "length"],  # slips sway squared errors more
    "optimizer_iterations": 10,
    "population_size": 100,
    "max_length": 30,
    "generations": 10**6,
    "random_state": 0,
}
TIMED_ROWS = 100
TIMED = {
    "circular": "sin(radians(row/2))",
    "logarithm": "log10(row)",
    "interest": "1.035^row",
    "quotient": "(row^2 + 3)/(2*row + 7)",
    "row by logarithm": "row*log(row)",
    "hypotenuse": "sqrt(47^2 + row^2)",
}


def written(table, folder):
    (path := Path(folder) / "table.tsv").write_text(table.printed.text())
    return path


def values_of(formula, rows):
    parsed = Formula(formula)
    for row in rows:
        try:
            yield float(parsed.value(Fraction(row), None, 10**12).number)
        except Uncomputable:
            yield np.nan


def ours(table):
    """The formula or None, and the seconds that it took."""
    with tempfile.TemporaryDirectory() as folder:
        reading = read_table(written(table, folder))
        start = time.process_time()
        formulas = identify(reading).formulas
        return formulas[0].split(": ")[-1] if formulas else None, time.process_time() - start


def operons(table, entries, seconds):
    """The values in all rows of each formula on its front, and the seconds that it took."""
    from pyoperon.sklearn import SymbolicRegressor

    rows = np.array(table.all_rows, float)[:, None]
    for evaluations in EVALUATIONS:
        regressor = SymbolicRegressor(max_evaluations=evaluations, **OPERON)
        start = time.process_time()
        regressor.fit(rows[: len(entries)], np.array(entries) * table.step)
        if (taken := time.process_time() - start) >= seconds:
            break
    front = regressor.pareto_front_
    return [np.ravel(regressor.evaluate_model(one["tree"], rows)) for one in front], taken


def is_true(values, table):
    truth = [table.function(row) for row in table.all_rows[: len(values)]]
    return bool((np.abs(np.array(values) - truth) <= table.step).all())


def is_claimed(values, table):
    entries = np.array(table.printed.entries[0])
    return (np.abs(values[: len(entries)] / table.step - entries) <= 1).mean() >= CLAIMED_SHARE


def measure_rival(tally, table, seconds):
    front, taken = operons(table, table.printed.entries[0], seconds)
    tally.add("Operon's seconds", taken)
    if table.kind in EMPIRICAL:
        tally.add("Operon invented", any(is_claimed(values, table) for values in front))
        return
    size = len(table.sound.rows)
    tally.add("Operon identified", any(is_true(values, table) for values in front))
    tally.add("Operon in the printed rows", any(is_true(values[:size], table) for values in front))
    front, _ = operons(table, table.sound.entries[0], seconds)
    tally.add("Operon without slips", any(is_true(values, table) for values in front))


def measure(tally, seeds, kinds, with_rival=False):
    ours(computed("hypotenuse", 0))  # imports and caches
    for kind in kinds:
        for seed in seeds:
            table = (empirical if kind in EMPIRICAL else computed)(kind, seed)
            formula, seconds = ours(table)
            tally.add("seconds", seconds)
            name = f"[{kind} {seed}] {len(table.sound.rows)} rows: {formula}"
            if kind in EMPIRICAL:
                tally.add("invented", formula is not None, 1, 0, name)
            else:
                is_right = bool(formula) and is_true([*values_of(formula, table.all_rows)], table)
                tally.add("identified", is_right, 1, 1, name)
                tally.add("in the catalogue" if kind in CATALOGUED else "beyond it", is_right)
                tally.add("another formula", bool(formula) and not is_right)
            if with_rival:
                measure_rival(tally, table, seconds)
    return tally


def verdicts(tally):
    def counts(*measures):
        return "; ".join(f"{one} {tally.count(one)}" for one in measures if tally.totals[one])

    share = tally.share("identified")
    detail = counts("identified", "in the catalogue", "beyond it", "another formula")
    yield report("Computed tables identified", f"{share:.1%}", "at least 90%", share >= 0.9, detail)
    share, detail = tally.share("invented"), counts("invented", "Operon invented")
    yield report("Formulas invented", f"{share:.2%}", "at most 1%", share <= 0.01, detail)
    if tally.totals["Operon identified"]:
        share = tally.share("Operon identified")
        detail = counts("Operon identified", "Operon in the printed rows", "Operon without slips")
        times = [tally.share(one) for one in ("Operon's seconds", "seconds")]
        detail += "; {:.2f} s a table, against our {:.2f}".format(*times)
        met = share < tally.share("identified")
        yield report("Identified by Operon", f"{share:.1%}", "fewer than ours", met, detail)


def time_ratios():
    for title, kinds in (("from the catalogue", CATALOGUED), ("beyond it", BEYOND)):
        ratios = {}
        for formula in (formula for kind, formula in TIMED.items() if kind in kinds):
            units = [round(10**5 * v) for v in values_of(formula, range(1, TIMED_ROWS + 1))]
            for i in range(10, TIMED_ROWS, 33):
                units[i] += 300
            lines = (f"{row}\t{n / 10**5:.5f}\n" for row, n in enumerate(units, 1))
            with tempfile.TemporaryDirectory() as folder:
                (path := Path(folder) / "table.tsv").write_text("n\tValue\n" + "".join(lines))
                jobs = [partial(audit_files, path, formula=one) for one in ("auto", formula)]
                auto, given = best_times(*jobs)
            ratios[f"{formula} {auto * 1000:.0f} ms to {given * 1000:.0f}"] = auto / given
        worst = max(ratios.values())
        name = f"{TIMED_ROWS} rows {title}, identified and audited, to audited"
        yield report(name, f"{worst:.1f} at worst", "under 3", worst < 3, "; ".join(ratios))


def run():
    yield from time_ratios()
    tally = Tally()
    for kinds, count in ((CATALOGUED | BEYOND, COMPUTED_SEEDS), (EMPIRICAL, EMPIRICAL_SEEDS)):
        measure(tally, range(FIRST_SEED, FIRST_SEED + count), kinds, with_rival=True)
    yield from verdicts(tally)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:3])
    chosen = sys.argv[3:] or [*CATALOGUED, *BEYOND, *EMPIRICAL]
    list(verdicts(measure(Tally(verbose=True), range(first, first + count), chosen)))
