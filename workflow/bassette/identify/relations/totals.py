"""Rows that hold the sums or the means of those above them, whatever their labels."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from bassette.audit.findings.diagnose import diagnose
from bassette.audit.method.savings import MARGIN
from bassette.audit.reading.line_kinds import is_number, is_summary, is_total
from bassette.identify.points import Floats
from bassette.identify.relations.entries import TIE, Entries, Flags, Relation, bits_for
from bassette.identify.result import Candidate
from bassette.table.headings import columns_headed
from bassette.table.notation.labels import numbers_in
from bassette.table.terms import Diagnosis

_MOST_ROWS_TRIED = 200
_LONGEST_RUN = 40  # rows of a subtotal that doesn't begin at the top, or at the last one
_LEAST_TERMS = 2
_MANY_TERMS = 5  # whose sum is too large for an ordinary entry to come near it
_TREND_STEPS, _ODDS_AGAINST_A_TREND = 2, 4  # the first is what rounding may add to one
_NEAR_SHARE = 0.1  # of a total, by which a slip in it or in a term commonly puts it out
_BITS_FOR_A_MISS = 2.0  # beside those of its size
_HOLDING_SHARE = 2 / 3  # of a row's columns, that show the rest to be totals too
_PLACES_OF_A_SHARE = 2  # to which terms agree as parts of their sums, if in proportion
_TURNS = (12, 24, 30, 360)  # hours or degrees, which a sum may cast out
_ONE_WORD = re.compile(r"\W*(the |grand |sub-? ?|in |sum )*[^\W\d]+\W*", re.IGNORECASE)


@dataclass(frozen=True)
class _Run:
    """One account of a row. Its arrays are by column."""

    function: str  # total, subtotal or mean
    rows: Sequence[int]  # of its terms
    results: Floats  # NaN where there is nothing to compare
    holds: Flags
    saved: float


def totals_in(entries: Entries) -> dict[int, list[Relation]]:
    """By row. They are taken from the top, since a total decides what the next one adds up."""
    found: dict[int, list[Relation]] = {}
    for i, price in _likely_rows(entries):
        if found and price > MARGIN:  # the table has shown that it has totals
            price -= MARGIN / 2
        runs = [_best_run(entries, i, price, [*found], is_mean) for is_mean in (False, True)]
        earning = sorted((run for run in runs if run and run.saved >= 0), key=lambda r: -r.saved)
        taken = np.zeros(len(entries.values), dtype=bool)
        for run in earning:
            others = [other.holds for other in runs if other and other is not run]
            serves = (run.holds | _at_fault(entries, i, run) & ~np.any(others, axis=0)) & ~taken
            is_most = 2 * serves.sum() > np.isfinite(run.results).sum()
            if is_most or (serves & run.holds).any():
                found.setdefault(i, []).append(_relation(entries, i, run, serves))
                taken |= serves
    return found


def _likely_rows(entries: Entries) -> list[tuple[int, float]]:
    """Each with the bits that it takes to point it out. A row that is numbered in its turn is none."""
    labels, grid = entries.table.rows, entries.witness.grid
    filled = np.flatnonzero(~np.isnan(entries.values).all(axis=0)).tolist()

    def is_in_turn(i: int) -> bool:
        numbers = [x for row in grid[i - 2 : i + 1] if (x := row[0].row_argument) is not None]
        return len(numbers) > 2 and math.prod(b - a for a, b in pairwise(numbers)) > 0

    rows = filled[_LEAST_TERMS:]
    named = {i for i in rows if is_summary(labels[i])}
    rows = [i for i in rows if i not in named and not is_in_turn(i)]
    apart = {i for i in rows if not labels[i] or i == filled[-1]}
    prices = dict.fromkeys(rows, MARGIN + 2 + math.log2(len(labels)))
    prices |= dict.fromkeys(apart, MARGIN + math.log2(len(apart) or 1))
    prices |= {i: 0.0 if _is_plainly_named(labels[i]) else MARGIN / 2 for i in named}
    return sorted(sorted(prices.items(), key=lambda item: item[1])[:_MOST_ROWS_TRIED])


def _is_plainly_named(label: str) -> bool:
    """As `Total` is, and `Total length` is not."""
    return is_summary(label) and bool(_ONE_WORD.fullmatch(label.rpartition(", ")[2]))


def _spans(
    entries: Entries, i: int, totals: Sequence[int], is_mean: bool
) -> Iterator[tuple[str, Sequence[int], bool]]:
    """A function, the rows that it takes, and whether they are the obvious ones."""
    function, layout = "mean" if is_mean else "subtotal", entries.layout
    if not is_mean:
        yield "total", [k for k in range(i) if k not in totals and not layout.is_total_row(k)], True
    last = next((k for k in reversed(range(i)) if k in totals or layout.is_summary_row(k)), -1)
    if is_mean or last >= 0:  # or it would be the total again
        yield function, range(last + 1, i), True
    # Most runs are passed over at once, as no column's sum comes right.
    above = entries.terms[:, max(0, i - _LONGEST_RUN) : i][:, ::-1]
    results = np.cumsum(above, axis=1)
    if is_mean:
        results /= np.cumsum(~np.isnan(entries.values[:, i - above.shape[1] : i][:, ::-1]), axis=1)
    is_right = abs(results - entries.values[:, i, None]) < entries.steps[:, i, None] * (1 - TIE)
    for length in np.flatnonzero(is_right.any(axis=0)).tolist():
        yield function, range(i - length - 1, i), False


def _best_run(
    entries: Entries, i: int, price: float, totals: Sequence[int], is_mean: bool
) -> _Run | None:
    label = entries.table.rows[i]
    says_total = is_total(label) or is_total(label.rpartition(", ")[2])
    if is_summary(label) and says_total == is_mean:
        price = MARGIN  # its label says the other
    elif is_mean and label and not is_summary(label):
        return None
    runs = []
    for function, rows, is_obvious in _spans(entries, i, totals, is_mean):
        # Among so many runs some will come right by chance, whatever the label says.
        own_price = (
            price if is_obvious else max(price, MARGIN / 2) + math.log2(min(i, _LONGEST_RUN))
        )
        if len(rows) >= _LEAST_TERMS:
            runs.append(_weighed(entries, i, function, rows, own_price, is_obvious))
    return max(runs, key=lambda run: run.saved, default=None)


def _weighed(
    entries: Entries, i: int, function: str, rows: Sequence[int], price: float, is_obvious: bool
) -> _Run:
    printed, steps = entries.values[:, i], entries.steps[:, i]
    grains = np.maximum(np.fmin.reduce(entries.grains[:, [*rows, i]], axis=1), steps)
    terms, values = entries.terms[:, rows], entries.values[:, rows]
    counts, results = (~np.isnan(values)).sum(axis=1), terms.sum(axis=1)
    # With no formula, it would be had from the entries above: as one like them, or by their trend.
    last, before = terms[:, -1], terms[:, -2]
    guesses = [0 * last, last, np.max(terms, axis=1)]
    if function == "mean":
        results /= counts
        distance = np.nansum(abs(values - results[:, None]), axis=1) / counts
    else:
        trends = np.fmin.reduce(abs(printed - [2 * last - before, last**2 / before]))
        trends = np.fmax(trends - _TREND_STEPS * steps, 0) * _ODDS_AGAINST_A_TREND
        distance = np.fmin(trends, np.fmin.reduce(abs(printed - guesses)))
    # A sum with one term is a copy of it, which shows nothing.
    is_a_copy = (terms != 0).sum(axis=1) < _LEAST_TERMS
    results[np.isnan(printed) | (is_a_copy & ((counts < len(rows)) | is_a_copy.all()))] = np.nan
    miss = abs(printed - results)
    holds = miss < steps * (1 - TIE)
    bits = np.where(is_a_copy, 0, bits_for(distance / grains))
    near = bits - bits_for(miss / grains) - _BITS_FOR_A_MISS
    may_miss = is_obvious and function != "mean" and (holds.any() or len(rows) >= _MANY_TERMS)
    savings = np.where(holds, bits, np.fmax(near, -1) if may_miss else -1)
    if not is_obvious:  # what chance does for one column, it does for those in proportion to it
        right = np.flatnonzero(holds)[np.argsort(savings[holds], kind="stable")]
        shares = np.round(terms[right] / results[right, None], _PLACES_OF_A_SHARE)
        savings[np.delete(right, np.unique(shares, axis=0, return_index=True)[1])] = 0
    saved = savings[~np.isnan(results)].sum() - price
    if not price:  # the label is evidence enough, but for which of the runs is meant
        saved = max(saved, 0.0) + holds.sum()
    return _Run(function, rows, results, holds, saved)


def _at_fault(entries: Entries, i: int, run: _Run) -> Flags:
    """The columns in which the row is meant for such a total, though it comes out wrong."""
    printed, steps = entries.values[:, i], entries.steps[:, i]
    compared, excess = ~np.isnan(run.results), printed - run.results
    failing = compared & ~run.holds
    is_shown = run.holds.sum() >= _HOLDING_SHARE * compared.sum()
    if run.function == "mean":
        return failing & is_shown  # where none holds, it may be a weighted one
    # Pounds, shillings and pence that stand in columns of their own carry into each other.
    carries = failing & (excess > 0) & (excess <= len(run.rows) * steps)
    carries &= np.append(excess[1:] < 0, False) & np.append(failing[1:], False)
    failing &= ~carries & ~np.roll(carries, 1)
    is_large = abs(printed) >= abs(entries.terms[:, run.rows]).max(axis=1)  # so no rate or mean
    for j in np.flatnonzero(failing).tolist():
        casts_out = j in entries.in_sixties and (abs(excess[j] + _TURNS) < steps[j]).any()
        is_near = abs(excess[j]) <= _NEAR_SHARE * abs(printed[j])
        is_meant = (is_large[j] and (is_shown or is_near)) or _is_a_slip(entries, i, j, run)
        failing[j] = is_meant and not casts_out and not _heads_it(entries, i, j, excess[j])
    return failing


def _heads_it(entries: Entries, i: int, j: int, excess: float) -> bool:
    """Whether the first term was taken for a heading, as it is in a sum that has none."""
    heading, precision = entries.table.columns[j], entries.witness.grid[i][j].precision
    if precision and precision.spelling:
        return excess > 0 and is_number(heading)
    numbers = numbers_in(heading, entries.table.decimal)
    return any(abs(number - Fraction(excess)) < entries.steps[j, i] for number in numbers)


def _is_a_slip(entries: Entries, i: int, j: int, run: _Run) -> bool:
    """One that has a name, in a total of three figures or more: any two shorter numbers are alike."""
    cell = entries.witness.grid[i][j]
    assert cell.number and cell.precision
    unit = cell.precision.unit
    total = round(Fraction(run.results[j]) / unit) * unit
    is_long = min(abs(total), abs(cell.number.value)) >= 100 * unit
    return is_long and diagnose(cell.number, total, cell.precision, ()) != Diagnosis.UNEXPLAINED


def _relation(entries: Entries, i: int, run: _Run, serves: Flags) -> Relation:
    table, columns = entries.table, np.flatnonzero(serves).tolist()
    heading, label = f"row @{i + 1}", table.rows[i].strip(" .,:")
    formula = "total()" if run.function == "total" else f"{run.function}({len(run.rows)})"
    is_its_own = columns_headed(label, table.rows) == [i] and not columns_headed(
        label, table.columns
    )
    if not serves.all():
        heading += f" under {', '.join(map(entries.position, columns))}"
    elif label.isalpha() and is_its_own:
        heading = label
    terms = "those" if run.function == "total" else f"the {len(run.rows)}"
    name = f"row @{i + 1} as the {run.function} of {terms} above"
    reproduces = int((run.holds & serves).sum())
    headings = tuple(table.columns[j] for j in columns)
    candidate = Candidate(headings, formula, name, reproduces, len(columns))
    return Relation(heading, tuple(columns), candidate, is_a_row=True)
