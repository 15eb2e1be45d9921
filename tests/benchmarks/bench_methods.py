"""How well the audit tells the author's arithmetic from slips, on the tables of old_tables.py.

Run alone, it lists every failure: bench_methods.py FIRST_SEED COUNT [KIND ...]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from timing import report

sys.path.append(str(Path(__file__).parents[1]))

import old_tables
from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table

FIRST_SEED = 10_000  # the thresholds were set on seeds below 1,000
SEEDS = 100  # tables of each kind
FURTHER_DIRECT = 200  # since a rate of 1% needs more to show
VISIBLE = 5  # cells that a method must change, and
VISIBLE_SHARE = 0.1  # their share, for the table to show it
FRAME_EVERY = 4  # of so many tables, one is also tried with a damaged frame or a wrong formula
MANY_SLIPS = (0.1, 0.2, 0.3, 0.4, 0.5)  # shares of the cells
KINDS = [*old_tables.MAKERS, *old_tables.HARDER, "author"]
SHIFTS, SWAPS, MISFITS = {"shifted_rows"}, {"swapped_columns"}, {"formula_misfit"}


class Tally:
    def __init__(self, verbose=False):
        self.hits, self.totals, self.verbose = Counter(), Counter(), verbose

    def add(self, measure, hits, total=1, wanted=None, detail=""):
        self.hits[measure] += hits
        self.totals[measure] += total
        if self.verbose and wanted is not None and hits != wanted:
            print(f"{measure}: {hits:d}/{total} {detail}"[:330])

    def share(self, measure):
        return self.hits[measure] / max(1, self.totals[measure])

    def count(self, measure):
        return f"{self.hits[measure]:,} of {self.totals[measure]:,}"


def audited(table):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.tsv"
        path.write_text(table.text())
        return audit(read_table(path), table.formula)


def table_faults(result):
    return {finding.kind for finding in result.findings if finding.fault}


def measure_cells(tally, table, result, name):
    accused = {(cell.row_index, cell.column_index): cell for cell in result.faults()}
    wrongly = sorted(accused.keys() - table.slips.keys())
    clean = table.size - len(table.slips)
    tally.add("accused", len(wrongly), clean, 0, f"{name} {wrongly[:4]}")
    tally.add(f"accused, {table.kind}", len(wrongly), clean)
    # That a table doesn't bear out its last places is true of many with no method found.
    faults = table_faults(result) - {"last_places"}
    tally.add("table fault invented", bool(faults), 1, 0, f"{name} {faults}")
    if table.slips:
        tally.add("all-clear", not result.has_fault, 1, 0, name)
        tally.add(f"all-clear, {table.kind}", not result.has_fault)
    for place, sort in table.slips.items():
        cell = accused.get(place)
        tally.add("found", cell is not None, 1, 1, f"{name} {place} {sort}")
        tally.add(f"found, {table.kind}", cell is not None)
        if cell is None:
            continue
        if sort == "random":
            is_named = cell.diagnosis not in ("", "unexplained")
            tally.add("random error named", is_named)
            tally.add(f"random error named, {table.kind}", is_named)
        elif sort != "author":
            tally.add("slip named", cell.diagnosis == sort)
        is_last = place[0] == len(table.rows) - 1
        if table.kind == "recurrence" and is_recurrent(result, place[1]) and not is_last:
            origin = "author" if sort == "author" else "copyist"
            tally.add("origin", cell.origin == origin, 1, 1, f"{name} {place} {cell.origin}")
            tally.add(f"origin, {origin}", cell.origin == origin)


def is_recurrent(result, column):
    return any(column in one.columns and one.kind == "recurrence" for one in result.methods)


def measure_method(tally, table, result, name):
    """`table` is without its slips, which would count as changed cells."""
    kinds = {account.kind for account in result.methods}
    if table.kind in ("direct", "unknown"):
        invented = bool(kinds - {"direct", "unknown"})
        tally.add(f"invented, {table.kind}", invented, 1, 0, name)
    elif table.changed >= max(VISIBLE, VISIBLE_SHARE * table.size):
        tally.add("named", kinds == {table.kind}, 1, 1, f"{name} changed {table.changed}")
        tally.add(f"named, {table.kind}", kinds == {table.kind})


def measure_frame(tally, table, seed, name):
    damaged = [
        ("shift caught", old_tables.with_shifted_rows(table, seed), SHIFTS),
        ("wrong formula caught", old_tables.with_wrong_formula(table, seed), MISFITS),
    ]
    if len(table.columns) > 1:
        damaged.append(("swap caught", old_tables.with_swapped_columns(table), SWAPS))
    for measure, one, expected in damaged:
        faults = table_faults(audited(one))
        tally.add(measure, faults == expected, 1, 1, f"{name} {one.formula} {faults}")


def measure(tally, seeds, kinds):
    for kind in kinds:
        for seed in seeds:
            if kind == "author":
                sound = table = old_tables.with_authors_slip(seed)
            else:
                sound = old_tables.make(kind, seed)
                table = old_tables.with_slips(sound, seed) if seed % 3 else sound
            if kind == "many_slips":
                table = old_tables.with_slips(sound, seed, MANY_SLIPS[seed % len(MANY_SLIPS)])
            result = audited(table)
            said = [account.kind for account in result.methods]
            name = f"[{kind} {seed}] {table.formula}; {table.story} -> {said}"
            measure_cells(tally, table, result, name)
            if kind in old_tables.MAKERS:
                measure_method(tally, sound, result, name)
                if seed % FRAME_EVERY == 0:
                    measure_frame(tally, sound, seed, name)
    return tally


# The measure, its title, and the least and the most that will do.
TARGETS = [
    ("accused", "Clean cells accused", None, 0.002),
    ("found", "Slips of ten times the scatter found", 0.98, None),
    ("all-clear", "Tables with such a slip given an all-clear", None, 0.01),
    ("named", "Methods named rightly", 0.9, None),
    ("invented, direct", "Methods invented for direct tables", None, 0.01),
    ("invented, unknown", "Methods invented for random scatter", None, 0.02),
    ("origin", "Author's slips told from printer's", 0.95, None),
    ("table fault invented", "Shifts, swaps and misfits invented", None, 0.005),
    ("shift caught", "Shifted rows caught", 0.9, None),
    ("swap caught", "Swapped columns caught", 0.9, None),
    ("wrong formula caught", "Wrong formulas caught", 0.95, None),
    ("slip named", "Wrong digits and transpositions named", 0.8, None),
    ("random error named", "Random errors given a name", None, 0.3),
]


def verdicts(tally):
    for name, title, least, most in TARGETS:
        share = tally.share(name)
        met = share <= most if least is None else share >= least
        target = f"at most {most:.1%}" if least is None else f"at least {least:.0%}"
        parts = [
            f"{one.removeprefix(f'{name}, ')} {tally.count(one)}"
            for one in tally.totals
            if one.startswith(f"{name}, ")
        ]
        yield report(title, f"{share:.2%}", target, met, "; ".join([tally.count(name), *parts]))


def run():
    seeds = range(FIRST_SEED, FIRST_SEED + SEEDS)
    tally = measure(Tally(), seeds, KINDS)
    yield from verdicts(measure(tally, range(seeds.stop, seeds.stop + FURTHER_DIRECT), ["direct"]))


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:3])
    chosen = sys.argv[3:] or KINDS
    list(verdicts(measure(Tally(verbose=True), range(first, first + count), chosen)))
