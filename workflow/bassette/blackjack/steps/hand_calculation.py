"""A chart's printed expectations, beside the exact ones and those that the old short cuts give."""

import math
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path

from bassette.audit.findings.choices import audit_choices
from bassette.blackjack.cards import DECK, NAMES
from bassette.blackjack.chart import UPCARDS_AS_PRINTED, Chart
from bassette.blackjack.chart_audit import PricedChart
from bassette.blackjack.exact.by_hand import READINGS, ShortCuts, value_by_hand
from bassette.blackjack.exact.strategy import best_chart, price, value_against
from bassette.blackjack.model import charts_of, rules_of
from bassette.blackjack.rules import Rules
from bassette.blackjack.studies import PrintedValues
from bassette.claims.printed import read_figure
from bassette.sources.folder import open_folder
from bassette.support.store import write_table
from bassette.table.terms import Status

_WEIGHTS = [Fraction(DECK[up], sum(DECK)) for up in UPCARDS_AS_PRINTED]
_NEVER_MET = 1e-12  # times in a round: the engine leaves a trace on cells that no hand reaches


def _by_hand(chart: Chart, rules: Rules, cuts: ShortCuts) -> list[Fraction]:
    return [
        value_by_hand(rules, chart.plays[:, up].tolist(), up, cuts) for up in UPCARDS_AS_PRINTED
    ]


def _overall(values: list[Fraction]) -> float:
    return float(sum(weight * value for weight, value in zip(_WEIGHTS, values, strict=True)))


def _misfit(values: list[Fraction], printed: list[Fraction]) -> float:
    """The root of the mean squared difference."""
    return math.dist(values, printed) / math.sqrt(len(printed))


def _weaker_plays(priced: PricedChart) -> dict[str, object]:
    printed, table = priced.printed, priced.printed.table
    cells = audit_choices(table, priced.weigh).cells
    weighed = [cell for cell in cells if cell.choice and cell.choice.cost is not None]
    weaker = []
    for cell in weighed:
        if cell.status != Status.ERROR or not cell.choice:
            continue
        row, column = cell.row_index, cell.column_index
        section = "" if table.sections[row] == "pair" else table.sections[row]
        met = priced.prices.frequency[printed.rows[row], printed.upcards[column]].sum()
        weaker.append(
            {
                "hand": f"{section} {table.rows[row]}".strip(),
                "upcard": table.columns[column],
                "printed": cell.printed,
                "best": cell.choice.action,
                "cost": cell.choice.cost,
                "met": bool(met > _NEVER_MET),
            }
        )
    return {"cells": len(weighed), "weaker": weaker}


def redo(description: Path, figures: PrintedValues, table: Path) -> None:
    """`description` is the chart's table.yaml, and `figures` are its source's."""
    folder = open_folder(description)
    rules = rules_of(folder)
    priced = PricedChart.of(charts_of(folder)[0], rules)
    chart, mimic = priced.prices.chart, Chart.mimic_the_dealer()
    printed = [read_figure(figure).value for figure in figures["printed"]]
    readings = {cuts: _by_hand(chart, rules, cuts) for cuts in READINGS}
    nearest = min(readings, key=lambda cuts: _misfit(readings[cuts], printed))

    records = []
    for place, up in enumerate(UPCARDS_AS_PRINTED):
        exact, redone = value_against(chart, rules, up), float(readings[nearest][place])
        records.append(
            {
                "upcard": NAMES[up].replace("T", "10"),
                "weight": float(_WEIGHTS[place]),
                "printed": figures["printed"][place],
                "redone": redone,
                "redone_least": float(min(ten[place] for ten in readings.values())),
                "redone_most": float(max(ten[place] for ten in readings.values())),
                "exact": exact,
                "approximations": redone - exact,
                "arithmetic": float(printed[place]) - redone,
            }
        )
    overall = figures.get("overall")
    about = {
        "title": folder.settings.title,
        "rules": rules.describe(),
        "printed": float(read_figure(overall).value) if overall else _overall(printed),
        "later": [float(read_figure(figure).value) for figure in figures["later"]],
        "weighted": _overall(printed),
        "chart": {"exact": priced.prices.ev, "redone": _overall(readings[nearest])},
        "dealer": {
            "exact": price(mimic, rules).ev,
            "redone": _overall(_by_hand(mimic, rules, nearest)),
        },
        "best_chart": best_chart(rules, start=chart).ev,
        "readings": [
            asdict(cuts)
            | {"ev": _overall(ten), "misfit": _misfit(ten, printed), "adopted": cuts == nearest}
            for cuts, ten in readings.items()
        ],
    }
    write_table(table, records, about | _weaker_plays(priced))
