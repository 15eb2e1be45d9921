"""Audit a printed blackjack chart, cell by cell and as a whole."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from bassette.audit.cells import Audit, Choice, Finding
from bassette.audit.findings.choices import audit_choices
from bassette.audit.reading.formats import check_for_sheets
from bassette.blackjack.chart_files import PrintedChart, joined, read_chart
from bassette.blackjack.chart_marks import SURRENDERS
from bassette.blackjack.chart_prices import PricedChart
from bassette.errors import InputError, quoted
from bassette.games.blackjack.chart import ROWS, Chart, row_label
from bassette.games.blackjack.rules import Rules
from bassette.games.blackjack.strategy import best_chart

__all__ = ["PricedChart", "audit_chart", "chart_to_play"]

_ROUNDING_ERROR = 1e-12  # of a value summed in double precision
_MOST_MARKS_NAMED = 8


def _why_unpriced(printed: PrintedChart, result: Audit) -> list[str]:
    causes = []
    marks = [*dict.fromkeys(cell.printed for cell in result.cells if cell.status == "illegible")]
    if marks:
        named = ", ".join(map(quoted, marks[:_MOST_MARKS_NAMED]))
        causes.append(f"some marks can't be read ({named}: give their plays with --legend)")
    if result.counts()["missing"]:
        causes.append("some cells are empty")
    if printed.unread_lines:
        causes.append("some lines were passed over")
    if printed.hands:
        causes.append("it has rows for hands of two cards, and only a chart by totals is priced")
    plays = {
        (row, up, play)
        for rows, line in zip(printed.rows, printed.plays, strict=True)
        for row in rows
        for up, play in zip(printed.upcards, line, strict=True)
        if play is not None
    }
    if len(plays) > len({(row, up) for row, up, _ in plays}):
        causes.append("its plays differ between tens, jacks, queens and kings")
    return causes


def _verdict(priced: PricedChart, mended: PricedChart, i: int, j: int) -> Choice:
    """One error can make a right cell look wrong, or hide another, so the best chart has the say.

    Where the two agree, the cost is that within the chart as printed.
    """
    own = priced.weigh(i, j)
    if i in priced.printed.hands or own.cost is None:
        return own
    ideal = mended.weigh(i, j)
    wrong = [(choice.cost or 0) > _ROUNDING_ERROR for choice in (own, ideal)]
    return own if not any(wrong) or (all(wrong) and own.action == ideal.action) else ideal


def _why_only_later(mended: PricedChart, i: int, j: int) -> str:
    if mended.plays_longer_hands_right(i, j):
        return (
            "right for the first two cards if the rest is played by the very cards, "
            "and wrong only in play by totals or after a split"
        )
    return "right for the first two cards, and wrong only for hands of three cards or more" + (
        " or after a split" if mended.rules.surrender or not mended.rules.das else ""
    )


def _add_price(result: Audit, priced: PricedChart, by_totals: float) -> None:
    """`by_totals` is the value of the best chart."""
    result.totals = {
        "ev": priced.prices.ev,
        "best_chart_ev": by_totals,
        "perfect_ev": priced.analysis.ev,
    }
    result.totals["cost"] = result.totals["perfect_ev"] - priced.prices.ev
    shortfall = f"{by_totals - priced.prices.ev:.4%} below"
    if by_totals <= priced.prices.ev + _ROUNDING_ERROR:
        shortfall = "as much as"
    text = (
        f"The chart is worth {priced.prices.ev:+.4%} a round. "
        f"That is {shortfall} the best chart, "
        f"and {result.totals['cost']:.4%} below perfect play of each hand's very cards."
    )
    result.findings.append(Finding("cost", text))


def audit_chart(printed: PrintedChart, rules: Rules) -> Audit:
    """Each cell's verdict under `rules`, and the chart's price if all of it could be read."""
    priced = PricedChart.of(printed, rules)
    mended = PricedChart(priced.printed, best_chart(rules, start=priced.prices.chart), rules)
    result = audit_choices(printed.table, partial(_verdict, priced, mended))
    result.basis = f"blackjack with {rules.describe()}"
    for cell in result.cells:
        if cell.status == "error" and mended.is_wrong_only_later(cell.row_index, cell.column_index):
            cell.add_note(_why_only_later(mended, cell.row_index, cell.column_index))
    if causes := _why_unpriced(printed, result):
        text = f"The chart gets no price, because {', and '.join(causes)}."
        result.findings.append(Finding("unpriced", text, fault=printed.unread_lines > 0))
    else:
        _add_price(result, priced, mended.prices.ev)
    surrenders = any(mark in SURRENDERS for line in printed.meanings() for mark in line)
    if rules.surrender and not surrenders and result.counts()["error"]:
        text = (
            "These rules have surrender, but no cell does. If the chart gives its surrenders only "
            "in words, add them as a table, or audit it without surrender."
        )
        result.findings.append(Finding("never_surrenders", text))
    if not rules.surrender and surrenders:
        text = "These rules have no surrender, so the chart's surrenders count as their fallbacks."
        result.findings.append(Finding("no_surrender", text))
    covered = {row for rows in printed.rows for row in rows}
    if absent := [row_label(row) for row in range(len(ROWS)) if row not in covered]:
        result.findings.append(
            Finding("absent_rows", f"Not in the chart, and so played at best: {'; '.join(absent)}.")
        )
    return result


def chart_to_play(
    files: Sequence[Path],
    rules: Rules,
    legend: Mapping[str, str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Chart:
    """The one chart that the `files` hold, with what it leaves out played at best under `rules`.

    The other options are as for `read_chart`. A chart that would get no price is refused.
    """
    check_for_sheets([Path(file) for file in files], sheet)
    named = ", ".join(map(str, files))
    printed, *others = joined(
        [read_chart(Path(file), sheet=sheet, legend=legend, encoding=encoding) for file in files]
    )
    if others:
        raise InputError(f"{named}: these have hands in common, so they are not one chart's parts.")
    priced = PricedChart.of(printed, rules)
    if causes := _why_unpriced(printed, audit_choices(printed.table, priced.weigh)):
        raise InputError(
            f"{named}: the chart can't be played, because {', and '.join(causes)}. "
            "`bassette blackjack audit` shows where."
        )
    return priced.prices.chart
