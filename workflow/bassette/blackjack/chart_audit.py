"""Audit a printed blackjack chart: what each cell costs, and what the whole does.

A cell is priced with the rest of the chart as it stands, and on its hands of two cards alone.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bassette.audit.findings.choices import audit_choices, in_latin
from bassette.audit.reading.formats.detect import check_for_sheets
from bassette.audit.result import Audit
from bassette.blackjack.cards import ACE, NAMES, RANKS, TEN, best_total, without
from bassette.blackjack.chart import (
    DS,
    PLAYS,
    RH,
    ROWS,
    RS,
    STANDING_PLAYS,
    Chart,
    D,
    H,
    HandKind,
    N,
    P,
    S,
    row_label,
)
from bassette.blackjack.exact.analysis import Analysis
from bassette.blackjack.exact.hands import TIE, Floats
from bassette.blackjack.exact.strategy import Prices, best_chart
from bassette.blackjack.files.charts import PrintedChart, joined, read_chart
from bassette.blackjack.files.vocabulary import PLAY_OF, SURRENDERS, Mark, are_pairs
from bassette.blackjack.rules import PLAY_NAMES, Rules
from bassette.errors import InputError, quoted
from bassette.table.cells import Choice
from bassette.table.findings import Finding
from bassette.table.terms import FindingKind, Status

# By play, its actions in the order that they are tried.
_ACTIONS = (
    ("hit",),
    ("stand",),
    ("double", "hit"),
    ("double", "stand"),
    ("surrender", "hit"),
    ("surrender", "stand"),
)
_MARKS = {"hit": "H", "stand": "S", "double": "D", "surrender": "R"}

TwoCards = tuple[int, int]


def _values(analysis: Analysis, hand: TwoCards, up: int) -> dict[str, float]:
    values = vars(analysis.hand([NAMES[rank] for rank in hand], NAMES[up]))
    return {action: values[action] for action in _MARKS if values[action] is not None}


def _shortfall(values: dict[str, float], play: int) -> float:
    taken = next(action for action in _ACTIONS[play] if action in values)
    return max(values.values()) - values[taken]


def _times_met(analysis: Analysis, hand: TwoCards, up: int) -> float:
    """In a round, for two unlike cards, which come in either order."""
    shoe, chance = analysis.shoe, 2.0
    for rank in (*hand, up):
        chance *= shoe[rank] / sum(shoe)
        shoe = without(shoe, rank)
    if analysis.rules.hole_card and up in (ACE, TEN):
        chance *= 1 - shoe[TEN if up == ACE else ACE] / sum(shoe)
    return chance


def weigh_hand(analysis: Analysis, hand: TwoCards, up: int, play: int | None) -> Choice:
    """The verdict on `play` for the ranks `hand` against the rank `up`, with best play after it."""
    values = _values(analysis, hand, up)
    best, second = sorted(values, key=lambda action: -values[action])[:2]
    cost = None if play is None else _shortfall(values, play)
    overall = None if cost is None else cost * _times_met(analysis, hand, up)
    return Choice(_MARKS[best], best, cost, overall, values[best] - values[second])


def is_right_for_two_cards(analysis: Analysis, row: int, up: int, play: int) -> bool:
    """Whether no one action does better than `play` over the row's unpaired two-card hands."""
    kind, total = ROWS[row]
    values: dict[str, float] = defaultdict(float)
    for hand in combinations(RANKS, 2):
        is_soft, pips = ACE in hand, sum(rank + 1 for rank in hand)
        if is_soft == (kind == HandKind.SOFT) and best_total(pips, is_soft) == total:
            met = _times_met(analysis, hand, up)
            for action, value in _values(analysis, hand, up).items():
                values[action] += met * value
    return "hit" in values and _shortfall(values, play) <= TIE


# A mark that names no fallback, with its play where that is to hit and where it is to stand.
_FALLBACKS = {Mark.DOUBLE: (D, DS), Mark.SURRENDER: (RH, RS)}
_ELSE = {DS: S, RS: S, P: N}


@lru_cache(maxsize=1)
def _analysis(rules: Rules) -> Analysis:
    return Analysis(rules)


def _stated_plays(printed: PrintedChart) -> tuple[Chart, NDArray[np.bool_]]:
    """And the cells that it leaves free. Where columns of tens differ, the first one counts."""
    plays = Chart.mimic_the_dealer().plays
    free = np.ones(plays.shape, bool)
    for rows, line in zip(printed.rows, printed.plays, strict=True):
        for up, play in reversed(list(zip(printed.upcards, line, strict=True))):
            if play is not None:
                plays[rows, up], free[rows, up] = play, False
    return Chart(plays), free


def _open_cells(printed: PrintedChart) -> dict[tuple[int, int], tuple[int, int]]:
    """The two plays that a bare D or R may be. Beside a Ds or an Rs, it is the one that hits."""
    meanings = printed.meanings()
    used = {PLAY_OF[meaning] for line in meanings for meaning in line if meaning}
    return {
        (i, j): _FALLBACKS[meaning]
        for i, line in enumerate(meanings)
        for j, meaning in enumerate(line)
        if meaning in _FALLBACKS and _FALLBACKS[meaning][1] not in used
    }


def _better_fallback(prices: Prices, row: int, up: int, plays: tuple[int, int]) -> int:
    (hitting, standing), values = plays, prices.values[row, up]
    gain = values[standing] - values[hitting]
    if math.isnan(gain):  # the rules never allow the first choice
        gain = values[S] - values[H]
    return standing if gain > TIE else hitting


@dataclass
class PricedChart:
    printed: PrintedChart
    prices: Prices
    rules: Rules = field(default_factory=Rules)

    @classmethod
    def of(cls, printed: PrintedChart, rules: Rules) -> "PricedChart":
        """What the chart leaves out, an unstated fallback too, is played as well as it can be."""
        printed = printed.under(rules)
        start, free = _stated_plays(printed)
        prices = best_chart(rules, start=start, free=free)
        plays = prices.chart.plays.copy()
        for (i, j), either in _open_cells(printed).items():
            up = printed.upcards[j]
            for row in printed.rows[i]:
                if plays[row, up] in either:
                    plays[row, up] = _better_fallback(prices, row, up, either)
        if (plays != prices.chart.plays).any():
            prices = best_chart(rules, start=Chart(plays), free=free)
        return cls(printed, prices, rules)

    @property
    def analysis(self) -> Analysis:
        return _analysis(self.rules)

    def __post_init__(self) -> None:
        self._best = self.prices.best_plays()
        self._open = _open_cells(self.printed)
        # The chart's own mark for each play, among the totals and among the pairs.
        marks: Counter[tuple[bool, int | None, str]] = Counter(
            (are_pairs(rows), play, in_latin(text or ""))
            for rows, plays, texts in zip(
                self.printed.rows, self.printed.plays, self.printed.table.cells, strict=True
            )
            for play, text in zip(plays, texts, strict=True)
        )
        self._marks = {
            (pair, play): mark for (pair, play, mark), _ in reversed(marks.most_common())
        }

    def _plays(self, i: int, j: int) -> list[int]:
        """The cell's play in each row that it covers."""
        rows, up, play = self.printed.rows[i], self.printed.upcards[j], self.printed.plays[i][j]
        if either := self._open.get((i, j)):
            return [_better_fallback(self.prices, row, up, either) for row in rows]
        return [int(self.prices.chart.plays[row, up]) if play is None else play for row in rows]

    def is_plainly_best(self, i: int, j: int) -> bool:
        """Whether the cell has the very play that is best, which is quicker to see than its cost."""
        rows, up = self.printed.rows[i], self.printed.upcards[j]
        return bool(rows) and self._plays(i, j) == [self._best[row, up] for row in rows]

    def weigh(self, i: int, j: int) -> Choice:
        """A range of totals is priced total by total, each weighted by how often it is met."""
        rows, up, prices = self.printed.rows[i], self.printed.upcards[j], self.prices
        if hand := self.printed.hands.get(i):
            return weigh_hand(self.analysis, hand, up, self.printed.plays[i][j])
        met = prices.frequency[rows, up]
        lost = float((self._gaps(i, j) * met).sum())
        distinct = [*dict.fromkeys(self._in_its_terms(row, up) for row in rows)]
        margins = [m for row in rows if not math.isnan(m := prices.margin(row, up))]
        readable = self.printed.plays[i][j] is not None
        return Choice(
            best="/".join(
                self._marks.get((are_pairs(rows), play), PLAYS[play]) for play in distinct
            ),
            action=" or ".join(PLAY_NAMES[play] for play in distinct),
            cost=lost / float(met.sum() or 1) if readable else None,
            overall_cost=lost / self.printed.upcards.count(up) if readable else None,
            margin=min(margins, default=None),
        )

    def _in_its_terms(self, row: int, up: int) -> int:
        """The best play. Where the chart has no mark for not splitting, that of the pair's total."""
        best, values = int(self._best[row, up]), self.prices.values[row, up]
        if best != N or (True, N) in self._marks:
            return best
        return next((play for play in (H, S, D, RH) if abs(values[play] - values[N]) <= TIE), N)

    def _gaps(self, i: int, j: int) -> Floats:
        rows, up, values = self.printed.rows[i], self.printed.upcards[j], self.prices.values
        played = values[rows, up, self._plays(i, j)]
        # A play that the rules never allow is its fallback.
        fallbacks = [_ELSE.get(play, H) for play in self._plays(i, j)]
        played = np.where(np.isnan(played), values[rows, up, fallbacks], played)
        return np.nan_to_num(values[rows, up, self._best[rows, up]] - played)

    def plays_longer_hands_right(self, i: int, j: int) -> bool:
        """Whether the cell and the best play agree on hitting or standing, if those are all there is."""
        rows, up = self.printed.rows[i], self.printed.upcards[j]
        plays = zip(self._plays(i, j), self._best[rows, up], strict=True)
        return all((own in STANDING_PLAYS) == (best in STANDING_PLAYS) for own, best in plays)

    def is_wrong_only_later(self, i: int, j: int) -> bool:
        """Whether a cell that is wrong is still right for the first two cards."""
        rows, up = self.printed.rows[i], self.printed.upcards[j]
        wrong = zip(rows, self._plays(i, j), self._gaps(i, j), strict=True)
        return (
            bool(rows)
            and not are_pairs(rows)
            and all(
                is_right_for_two_cards(self.analysis, row, up, play)
                for row, play, gap in wrong
                if gap > TIE
            )
        )


__all__ = ["PricedChart", "audit_chart", "chart_to_play"]

_ROUNDING_ERROR = 1e-12  # of a value summed in double precision
_MOST_MARKS_NAMED = 8


@dataclass(frozen=True)
class Worth(Finding):
    ev: float
    best_chart_ev: float
    perfect_ev: float

    kind = FindingKind.COST

    @property
    def text(self) -> str:
        shortfall = f"{self.best_chart_ev - self.ev:.4%} below"
        if self.best_chart_ev <= self.ev + _ROUNDING_ERROR:
            shortfall = "as much as"
        return (
            f"The chart is worth {self.ev:+.4%} a round. That is {shortfall} the best chart, "
            f"and {self.perfect_ev - self.ev:.4%} below perfect play of each hand's very cards."
        )


@dataclass(frozen=True)
class Unpriced(Finding):
    causes: list[str]
    unread_lines: int

    kind = FindingKind.UNPRICED

    @property
    def fault(self) -> bool:
        return self.unread_lines > 0

    @property
    def text(self) -> str:
        return f"The chart gets no price, because {', and '.join(self.causes)}."


@dataclass(frozen=True)
class NeverSurrenders(Finding):
    kind = FindingKind.NEVER_SURRENDERS
    text = (
        "These rules have surrender, but no cell does. If the chart gives its surrenders only "
        "in words, add them as a table, or audit it without surrender."
    )


@dataclass(frozen=True)
class NoSurrender(Finding):
    kind = FindingKind.NO_SURRENDER
    text = "These rules have no surrender, so the chart's surrenders count as their fallbacks."


@dataclass(frozen=True)
class AbsentRows(Finding):
    hands: list[str]

    kind = FindingKind.ABSENT_ROWS

    @property
    def text(self) -> str:
        return f"Not in the chart, and so played at best: {'; '.join(self.hands)}."


def _why_unpriced(printed: PrintedChart, result: Audit) -> list[str]:
    causes = []
    marks = [
        *dict.fromkeys(cell.printed for cell in result.cells if cell.status == Status.ILLEGIBLE)
    ]
    if marks:
        named = ", ".join(map(quoted, marks[:_MOST_MARKS_NAMED]))
        causes.append(f"some marks can't be read ({named}: give their plays with --legend)")
    if result.counts()[Status.MISSING]:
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
    result.findings.append(Worth(priced.prices.ev, by_totals, priced.analysis.ev))


def audit_chart(printed: PrintedChart, rules: Rules) -> Audit:
    """Each cell's verdict under `rules`, and the chart's price if all of it could be read."""
    priced = PricedChart.of(printed, rules)
    mended = PricedChart(priced.printed, best_chart(rules, start=priced.prices.chart), rules)
    result = audit_choices(printed.table, partial(_verdict, priced, mended))
    result.basis = f"blackjack with {rules.describe()}"
    for cell in result.cells:
        if cell.status == Status.ERROR and mended.is_wrong_only_later(
            cell.row_index, cell.column_index
        ):
            cell.add_note(_why_only_later(mended, cell.row_index, cell.column_index))
    if causes := _why_unpriced(printed, result):
        result.findings.append(Unpriced(causes, printed.unread_lines))
    else:
        _add_price(result, priced, mended.prices.ev)
    surrenders = any(mark in SURRENDERS for line in printed.meanings() for mark in line)
    if rules.surrender and not surrenders and result.counts()[Status.ERROR]:
        result.findings.append(NeverSurrenders())
    if not rules.surrender and surrenders:
        result.findings.append(NoSurrender())
    covered = {row for rows in printed.rows for row in rows}
    if absent := [row_label(row) for row in range(len(ROWS)) if row not in covered]:
        result.findings.append(AbsentRows(absent))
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
