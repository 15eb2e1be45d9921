"""Seeded tables with known parameters and errors of several kinds, for measuring coverage."""

import math

import numpy as np

from bassette.audit.compare import audit
from bassette.audit.formulas.formula import Formula
from bassette.audit.method.estimation.problem import searches_in
from bassette.audit.stages import read_cells, recompute
from bassette.table.transcription import Transcription

PLACES = 4
# The formula, the range of each parameter, and the same in Python. Rows run up to 90.
MODELS = {
    "one parameter": (
        "a*sin(radians(row))",
        {"a": (20, 90)},
        lambda x, a: a * math.sin(math.radians(x)),
    ),
    "two parameters": (
        "a*exp(-row/b)",
        {"a": (20, 90), "b": (30, 80)},
        lambda x, a, b: a * math.exp(-x / b),
    ),
}
KINDS = (
    *("rounding", "truncation", "scatter", "truncated scatter"),
    *("heavy tails", "slips", "growing", "correlated"),
)


def errors(kind, size, random):
    """In steps of the last place, before rounding."""
    normal = random.normal(size=size)
    if kind in ("rounding", "truncation"):
        return np.zeros(size)
    if kind == "truncated scatter":
        return normal
    if kind == "heavy tails":
        return 2 * random.standard_t(2, size)
    if kind == "slips":
        slipped = random.choice(size, max(1, size // 15), replace=False)
        normal[slipped] += 10 ** random.uniform(1, 4, len(slipped))
    if kind == "growing":
        normal *= np.linspace(0.2, 5, size)
    if kind == "correlated":
        for i in range(1, size):
            normal[i] = 0.8 * normal[i - 1] + 0.6 * normal[i]
    return 3 * normal


def noisy_table(function, rows, kind, seed, headings=("0",)):
    """`function` takes the row, and the column's heading too if there are several."""
    random, cut = np.random.default_rng(seed), math.floor if "trunc" in kind else round
    columns = []
    for heading in headings:
        true = [function(x, float(heading)) if len(headings) > 1 else function(x) for x in rows]
        steps = np.array(true) * 10**PLACES + errors(kind, len(rows), random)
        columns.append([f"{cut(x) / 10**PLACES:.{PLACES}f}" for x in steps])
    cells = [list(row) for row in zip(*columns, strict=True)]
    return Transcription("made", "x", list(headings), [str(x) for x in rows], cells)


def fitted(table, formula, fit, **starts):
    model = Formula(formula, dict.fromkeys(search.name for search in searches_in(fit)) | starts)
    return audit(table, model, fit=fit)


def covered(model, kind, size, seed):
    """For each parameter of one table, whether its interval holds the truth."""
    formula, ranges, function = MODELS[model]
    random = np.random.default_rng([seed, size, KINDS.index(kind)])
    truth = {name: random.uniform(*ends) for name, ends in ranges.items()}
    rows = [round(90 * (i + 1) / size, 2) for i in range(size)]
    table = noisy_table(lambda x: function(x, **truth), rows, kind, random)
    unknown = Formula(formula, dict.fromkeys(truth))
    account = recompute(read_cells(table), unknown, searches_in(list(truth)))
    return [one.low <= truth[one.name] <= one.high for one in account.recovered]
