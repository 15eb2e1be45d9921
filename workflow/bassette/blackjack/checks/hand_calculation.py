"""Checks of what a source says of its own strategy chart, against the study `hand_calculation`.

`study` is that result's notes, with its rows under `upcards`.
"""

from collections.abc import Mapping
from typing import Any

from bassette.claims.figures import compare
from bassette.claims.record import Outcome, Record, over_cases

Study = Mapping[str, Any]


def every_play_is_best(record: Record, study: Study) -> Outcome:
    weaker = [
        f"{cell['hand']} against {cell['upcard']} ({cell['best'].split(', else')[0]}"
        f"{'' if cell['met'] else ', but the chart never leads there'})"
        for cell in study["weaker"]
    ]
    cases = [(False, cell) for cell in weaker] + [(True, "")] * (study["cells"] - len(weaker))
    cost = study["best_chart"] - study["chart"]["exact"]
    remark = f"The best chart of totals wins {cost:.3%} of the bet more." if weaker else ""
    return over_cases("", f"every cell of the chart, with {study['rules']}", cases, remark)


def values_by_upcard(record: Record, study: Study) -> Outcome:
    figures = [
        (row["upcard"], printed, compare(printed, row["exact"]))
        for printed, row in zip(record.items("printed"), study["upcards"], strict=True)
    ]
    cases = [
        (exact.agrees, f"against {upcard} the exact value is {exact.in_full}, not {printed}")
        for upcard, printed, exact in figures
    ]
    printed = ", ".join(record.items("printed"))
    outcome = over_cases(printed, f"every deal, with {study['rules']}", cases)
    outcome.computed = ", ".join(exact.in_full for _, _, exact in figures)
    if outcome.refuted_by:
        outcome.correction = "read " + ", ".join(exact.should_be for _, _, exact in figures)
        outcome.remark = (
            f"It differs against {len(outcome.exceptions)} of the {len(cases)} upcards."
        )
        outcome.exceptions = []
    return outcome


def chart_value(record: Record, study: Study) -> Outcome:
    printed, values = record.text("printed"), study[record.text("strategy", "chart")]
    exact = compare(printed, values["exact"])
    outcome = Outcome(printed, exact.in_full, f"every deal, with {study['rules']}")
    if not exact.agrees:
        outcome.refuted_by = f"enumeration gives {exact.in_full}"
        outcome.correction = f"for {printed} read {exact.should_be}"
        outcome.remark = (
            f"Our reconstruction of the calculation by hand gives {values['redone']:+.2%}."
        )
    return outcome


def value_by_hand(record: Record, study: Study) -> Outcome:
    """A reconstruction can bear a figure out, but it is ours, and so can't refute one."""
    printed = record.text("printed")
    redone = compare(printed, study["chart"]["redone"])
    values = [reading["ev"] for reading in study["readings"]]
    remark = (
        f"The {len(values)} readings of the method give {min(values):+.2%} to {max(values):+.2%}."
    )
    if not redone.agrees:
        remark += " Ours need not be the authors' method in every step, so it refutes nothing."
    domain = "by our reconstruction of the calculation by hand"
    return Outcome(printed, redone.in_full, domain, remark=remark, checkable=redone.agrees)
