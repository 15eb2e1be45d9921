"""Under which rules is a printed strategy chart the best?"""

from dataclasses import replace
from itertools import product
from pathlib import Path

from bassette.blackjack.chart_audit import PricedChart
from bassette.blackjack.exact.hands import TIE
from bassette.blackjack.exact.strategy import best_chart
from bassette.blackjack.model import charts_of, rules_of
from bassette.blackjack.rules import DOUBLES, Rules
from bassette.sources.folder import open_folder
from bassette.support.store import write_table

_CHANGE_COLUMNS = {
    **dict.fromkeys(("variation", "section", "row", "column", "printed", "best_action"), str),
    "cost": float,
}


def _variations(rules: Rules) -> dict[str, Rules]:
    return {
        "one deck": replace(rules, decks=1),
        "a hole card": replace(rules, hole_card=True),
        "no doubling after splits": replace(rules, das=False),
    }


def _cells_off(priced: PricedChart) -> list[dict[str, object]]:
    table = priced.printed.table
    found: list[dict[str, object]] = []
    for i, j in product(range(len(table.rows)), range(len(table.columns))):
        if priced.is_plainly_best(i, j):
            continue
        choice = priced.weigh(i, j)
        if table.cells[i][j] and (choice.cost or 0) > TIE:
            found.append(
                {
                    "section": table.sections[i],
                    "row": table.rows[i],
                    "column": table.columns[j],
                    "printed": table.cells[i][j],
                    "best_action": choice.action,
                    "cost": choice.cost,
                }
            )
    return found


def search(description: Path, decks: list[int], table: Path, changes: Path) -> None:
    folder = open_folder(description)
    printed, records = charts_of(folder)[0], []
    # The last two vary fastest, because they can share the dealer's part of the work.
    for count, h17, hole_card, hands, das, double in product(
        decks, (False, True), (False, True), (2, 4), (True, False), DOUBLES
    ):
        rules = Rules(count, h17, das, double, hands, hole_card=hole_card)
        priced = PricedChart.of(printed, rules)
        cells_off = len(_cells_off(priced))
        best = best_chart(rules, start=priced.prices.chart) if cells_off else priced.prices
        varied = {
            key: getattr(rules, key)
            for key in ("decks", "h17", "hole_card", "max_hands", "das", "double")
        }
        records.append(
            varied
            | {
                "rules": rules.describe(),
                "cells_off": cells_off,
                "ev": priced.prices.ev,
                "cost": best.ev - priced.prices.ev,
            }
        )
    write_table(table, records)
    variations = _variations(rules_of(folder))
    changed = [
        {"variation": name} | cell
        for name, rules in variations.items()
        for cell in _cells_off(PricedChart.of(printed, rules))
    ]
    write_table(changes, changed, {"variations": list(variations)}, _CHANGE_COLUMNS)
