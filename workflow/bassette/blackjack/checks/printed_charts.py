"""Checks of what a source says of its own strategy charts, against the studies of those charts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bassette.blackjack.cards import NAMES
from bassette.claims.checks import Need, check
from bassette.claims.printed import compare, read_figure
from bassette.claims.record import Outcome, Record, over_cases
from bassette.claims.shapes import Keys, one_of, read_by, row_of, text

_printed = read_by(read_figure)


class RulesTried(NamedTuple):
    """How the printed charts fare under one set of rules."""

    rules: str
    cells_off: int
    cost: float


def _read_rule_search(files: Sequence[Path]) -> list[RulesTried]:
    from bassette.support.store import read_records

    rows = (row for path in files for row in read_records(path))
    return [RulesTried(row["rules"], row["cells_off"], row["cost"]) for row in rows]


RULE_SEARCH = Need(
    "rule_search", "the search for the rules that suit a printed chart", _read_rule_search
)


def _what_they_share(optimal: list[RulesTried]) -> str:
    if not optimal:
        return ""
    described = [row.rules.split(", ") for row in optimal]
    if len({len(phrases) for phrases in described}) == 1:
        shared = [" or ".join(dict.fromkeys(options)) for options in zip(*described, strict=True)]
    else:
        # A rule such as surrender is named only where it applies, so the phrases don't line up.
        shared = [phrase for phrase in described[0] if all(phrase in one for one in described)]
    return f" Every set under which the charts are optimal has: {'; '.join(shared)}."


@check(Keys(optional={"why_searched": text}), needs=RULE_SEARCH)
def chart_is_optimal(record: Record, rule_search: Sequence[RulesTried]) -> Outcome:
    optimal = [row for row in rule_search if not row.cells_off]
    nearest = min(rule_search, key=lambda row: row.cost)
    outcome = Outcome(
        "",
        f"optimal under {len(optimal)} of {len(rule_search)} rule sets",
        "the best chart of totals for each rule set tried",
        remark=(record.text("why_searched", "") + _what_they_share(optimal)).strip(),
    )
    if not optimal:
        outcome.refuted_by = (
            f"even with {nearest.rules}, {nearest.cells_off} cells are not the best"
        )
        outcome.correction = "see the audit of the charts"
    return outcome


class WeakerPlay(NamedTuple):
    hand: str
    upcard: str
    best: str
    met: bool  # the chart's other plays can lead to it


class StrategyValue(NamedTuple):
    exact: float
    redone: float  # by our reconstruction of the calculation by hand


@dataclass(frozen=True)
class HandCalculation:
    """What the checks use of the study of that name."""

    rules: str
    cells: int
    weaker: list[WeakerPlay]
    chart: StrategyValue
    dealer: StrategyValue  # of playing as he does
    best_chart: float
    by_upcard: dict[str, float]  # exact, from the 2 to the ace
    by_reading: list[float]  # the chart's value by each reading of the method


def _read_hand_calculation(files: Sequence[Path]) -> HandCalculation:
    from bassette.support.store import read_about, read_records

    (path,) = files
    about = read_about(path)
    return HandCalculation(
        rules=about["rules"],
        cells=about["cells"],
        weaker=[WeakerPlay(c["hand"], c["upcard"], c["best"], c["met"]) for c in about["weaker"]],
        chart=StrategyValue(**about["chart"]),
        dealer=StrategyValue(**about["dealer"]),
        best_chart=about["best_chart"],
        by_upcard={row["upcard"]: row["exact"] for row in read_records(path)},
        by_reading=[reading["ev"] for reading in about["readings"]],
    )


HAND_CALCULATION = Need(
    "hand_calculation",
    "the study hand_calculation of this source's own chart",
    _read_hand_calculation,
)


@check(Keys(), needs=HAND_CALCULATION)
def every_play_is_best(record: Record, study: HandCalculation) -> Outcome:
    weaker = [
        f"{cell.hand} against {cell.upcard} ({cell.best.split(', else')[0]}"
        f"{'' if cell.met else ', but the chart never leads there'})"
        for cell in study.weaker
    ]
    cases = [(False, cell) for cell in weaker] + [(True, "")] * (study.cells - len(weaker))
    cost = study.best_chart - study.chart.exact
    remark = f"The best chart of totals wins {cost:.3%} of the bet more." if weaker else ""
    return over_cases("", f"every cell of the chart, with {study.rules}", cases, remark)


@check(
    Keys({"printed": row_of(*(_printed for _ in NAMES))}, {"overall": _printed}),
    needs=HAND_CALCULATION,
)
def values_by_upcard(record: Record, study: HandCalculation) -> Outcome:
    figures = [
        (upcard, printed, compare(printed, value))
        for printed, (upcard, value) in zip(
            record.items("printed"), study.by_upcard.items(), strict=True
        )
    ]
    cases = [
        (exact.agrees, f"against {upcard} the exact value is {exact.in_full}, not {printed}")
        for upcard, printed, exact in figures
    ]
    printed = ", ".join(record.items("printed"))
    outcome = over_cases(printed, f"every deal, with {study.rules}", cases)
    outcome.computed = ", ".join(exact.in_full for _, _, exact in figures)
    if outcome.refuted_by:
        outcome.correction = "read " + ", ".join(exact.should_be for _, _, exact in figures)
        outcome.remark = (
            f"It differs against {len(outcome.exceptions)} of the {len(cases)} upcards."
        )
        outcome.exceptions = []
    return outcome


@check(
    Keys({"printed": _printed}, {"strategy": one_of(("chart", "dealer"))}), needs=HAND_CALCULATION
)
def chart_value(record: Record, study: HandCalculation) -> Outcome:
    printed = record.text("printed")
    values = study.dealer if record.text("strategy", "chart") == "dealer" else study.chart
    exact = compare(printed, values.exact)
    outcome = Outcome(printed, exact.in_full, f"every deal, with {study.rules}")
    if not exact.agrees:
        outcome.refute_figure(f"enumeration gives {exact.in_full}", exact.should_be)
        outcome.remark = (
            f"Our reconstruction of the calculation by hand gives {values.redone:+.2%}."
        )
    return outcome


@check(Keys({"printed": _printed}), needs=HAND_CALCULATION)
def value_by_hand(record: Record, study: HandCalculation) -> Outcome:
    """A reconstruction can bear a figure out, but it is ours, and so can't refute one."""
    printed = record.text("printed")
    redone = compare(printed, study.chart.redone)
    values = study.by_reading
    remark = (
        f"The {len(values)} readings of the method give {min(values):+.2%} to {max(values):+.2%}."
    )
    if not redone.agrees:
        remark += " Ours need not be the authors' method in every step, so it refutes nothing."
    domain = "by our reconstruction of the calculation by hand"
    return Outcome(printed, redone.in_full, domain, remark=remark, checkable=redone.agrees)
