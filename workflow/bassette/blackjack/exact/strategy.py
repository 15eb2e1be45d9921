"""The exact value of a chart, what each of its cells is worth, and the best chart.

No hand meets the same cell twice, so the game's value is linear in any one cell's play. One pass
forward and one back therefore price every alternative in every cell exactly.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import ACE, RANKS, Shoe, full_shoe, read_shoe
from bassette.blackjack.chart import DS, FIRST_PAIR, PLAYS, RH, ROWS, RS, Chart, D, H, N, P, S
from bassette.blackjack.exact.hands import (
    DEALT,
    DOUBLE,
    HIT,
    NATURAL,
    PAIRS,
    STAND,
    SURRENDER,
    TIE,
    TOTAL,
    TWO_CARDS,
    Floats,
    Integers,
)
from bassette.blackjack.exact.upcard import HANDS, Upcard, doubling_hands
from bassette.blackjack.exact.weighed_hands import (
    HAND_ROW,
    HITTING,
    LANES,
    MET,
    STANDING,
    WeighedHands,
    play_longer_hands,
    weigh_hands,
)
from bassette.blackjack.rules import Rules
from bassette.errors import InputError

UNSPLIT, AFTER_SPLIT = range(2)  # what two cards may do depends on which they are
TOTAL_PLAYS = (H, S, D, DS, RH, RS)
_FIRST_CHOICE = np.array([HIT, STAND, DOUBLE, DOUBLE, SURRENDER, SURRENDER])
# By play and row, whether a hand of three cards or more hits.
_LONGER_HITS = np.array(
    [[p in (H, D, RH) and t < 21 for _, t in ROWS[:FIRST_PAIR]] for p in TOTAL_PLAYS]
)

# Here the two-card hands are numbered from 0.
_EACH, _EACH_ROW = np.arange(len(DEALT)), np.arange(FIRST_PAIR)
_PAIRS, _NATURAL, _ROW = PAIRS - DEALT[0], NATURAL - DEALT[0], HAND_ROW[DEALT]
_ORDERS = np.bincount(TWO_CARDS.ravel() - DEALT[0]).astype(float)
_IN_ROW = np.equal.outer(_ROW, _EACH_ROW).astype(float)
# By pair and second card: the hand after a split, and its lane.
_SPLIT_HAND = TWO_CARDS - DEALT[0]
_SPLIT_LANE = 1 + 2 * np.arange(len(RANKS))[:, None] + np.eye(len(RANKS), dtype=int)
_MOST_ROUNDS = 30
_NO_MARKS = np.zeros(HANDS)


class ColumnPrices(NamedTuple):
    ev: float
    values: Floats  # by row and play: per time that the cell is met; NaN if not offered
    # By power of the hands' marks (0 to 2), length of hand (two cards, or more) and row: the sum over
    # the times that they are met.
    moments: Floats

    @property
    def met(self) -> Floats:
        return self.moments[0].sum(axis=0)


@cache
def _actions(rules: Rules) -> tuple[Integers, Floats]:
    """What each play comes to, by policy, play and hand; and by play and row, 1 or if not offered NaN."""
    actions = np.empty((2, len(TOTAL_PLAYS), len(DEALT)), np.int64)
    actions[:, [H, D, RH]], actions[:, [S, DS, RS]] = HIT, STAND
    actions[: 1 + rules.das, D : DS + 1, doubling_hands(rules)[DEALT]] = DOUBLE
    if rules.surrender:
        actions[UNSPLIT, RH : RS + 1] = SURRENDER
    actions[:, :, TOTAL[DEALT] == 21] = STAND
    # A double or a surrender that no hand of the row may make is only its fallback in disguise.
    offered = (actions[UNSPLIT] == _FIRST_CHOICE[:, None]) @ _IN_ROW > 0
    offered[H], offered[S] = _LONGER_HITS[H], True
    return actions, np.where(offered, 1, np.nan)


def _worth(hands: WeighedHands, blackjack: Floats, hitting: Floats, drawing: Floats) -> Floats:
    """By action, two-card hand and lane: the value times the chance of one order."""
    playing, returned = hands.playing[DEALT], hands.returned[DEALT]
    worth = np.zeros((4, *playing.shape))
    worth[STAND], worth[HIT] = returned - playing, hitting - playing
    worth[DOUBLE] = 2 * (drawing - playing)
    worth[SURRENDER, :, 0] = hands.chance[DEALT] * (1 - blackjack) / 2 - playing[:, 0]
    return worth


def price_column(
    rules: Rules, hands: WeighedHands, blackjack: Floats, plays: Integers, marks: Floats
) -> ColumnPrices:
    """`plays` are by row, and `marks` any number for each hand.

    `blackjack` is, for each two-card hand, the chance of the dealer's natural.
    """
    actions, offered = _actions(rules)
    chance, playing = hands.chance[DEALT], hands.playing[DEALT]
    unsplit, after_split = actions[:, plays[_ROW], _EACH]
    may_split = (chance[_PAIRS] != 0) & (rules.max_hands > 1)
    pair_plays = np.where((plays[FIRST_PAIR:] == P) & ~may_split, N, plays[FIRST_PAIR:])
    splitting, own_play = pair_plays == P, pair_plays < P

    # The orders in which each two-card hand comes to its total's cell. Split aces never do.
    orders = np.zeros((len(DEALT), LANES))
    orders[:, 0] = _ORDERS
    orders[_NATURAL, 0] = orders[_PAIRS[splitting], 0] = 0
    orders[:, 0] += hands.trace[DEALT]
    orders[_SPLIT_HAND[ACE + 1 :], _SPLIT_LANE[ACE + 1 :]] = splitting[ACE + 1 :, None]
    opening, own = unsplit.copy(), _PAIRS[own_play]
    opening[own] = actions[UNSPLIT, pair_plays[own_play], own]
    hitting_at_first = orders * (after_split == HIT)[:, None]
    hitting_at_first[:, 0] = orders[:, 0] * (opening == HIT)
    orders[own, 0] = hands.trace[DEALT[own]]

    hits = _LONGER_HITS[plays[:FIRST_PAIR], _EACH_ROW]
    hitting, drawing, longer = play_longer_hands(hands, hits, hitting_at_first, marks)
    worth = _worth(hands, blackjack, hitting, drawing)

    split_actions = after_split[_SPLIT_HAND]
    split_actions[ACE] = STAND
    pair_values = np.empty((len(PLAYS), len(RANKS)))
    pair_values[:P] = worth[actions[UNSPLIT][:, _PAIRS], _PAIRS, 0]
    split = worth[split_actions, _SPLIT_HAND, _SPLIT_LANE].sum(axis=1)
    pair_values[P] = np.where(may_split, split, np.nan)
    pair_values[N] = worth[unsplit[_PAIRS], _PAIRS, 0]

    # A deal that ends at the peek loses the bet.
    won = worth[unsplit, _EACH, 0]
    won[_PAIRS] = pair_values[pair_plays, RANKS]
    won -= chance - playing[:, 0]
    won[_NATURAL] = chance[_NATURAL] * float(rules.payout) * (1 - blackjack[_NATURAL])

    worth *= orders
    by_hand = worth[actions[UNSPLIT], _EACH, 0]
    by_hand += worth[:, :, 1:].sum(axis=2)[actions[AFTER_SPLIT], _EACH]
    by_row = np.where(_LONGER_HITS, longer[HITTING], longer[STANDING]) - longer[MET]
    values = np.full((len(PLAYS), len(ROWS)), np.nan)
    values[:P, :FIRST_PAIR] = (by_row + by_hand @ _IN_ROW) * offered
    values[:, FIRST_PAIR:] = pair_values

    moments, powers = np.zeros((3, 2, len(ROWS))), marks[DEALT] ** np.arange(3)[:, None]
    moments[:, 0, :FIRST_PAIR] = (powers * (orders * playing).sum(axis=1)) @ _IN_ROW
    moments[:, 1, :FIRST_PAIR] = longer[MET:]
    moments[:, 0, FIRST_PAIR:] = powers[:, _PAIRS] * playing[_PAIRS, 0]
    times = moments[0].sum(axis=0)
    values /= np.where(times > 0, times, np.nan)
    return ColumnPrices(float((won * _ORDERS).sum()), values.T, moments)


def best_plays(values: Floats, plays: Integers) -> Integers:
    """For `values` by row, perhaps upcard, and play. The present `plays` win a tie."""
    values = np.where(np.isnan(values), -np.inf, values)
    own = np.take_along_axis(values, plays[..., None], axis=-1)[..., 0]
    values[FIRST_PAIR:, ..., :P] = -np.inf
    top = values.max(axis=-1)
    return np.where(top > own + TIE, (values >= top[..., None] - TIE).argmax(axis=-1), plays)


@dataclass(frozen=True)
class Prices:
    """A chart's value, and by row and upcard what each play is worth with the other cells as they are."""

    chart: Chart
    ev: float
    values: Floats  # by row, upcard and play: per time that the cell is met; NaN if not offered
    frequency: Floats  # times met in a round

    def best_plays(self) -> Integers:
        """The chart's own play wins a tie. A pair is only asked whether to split."""
        return best_plays(self.values, self.chart.plays)

    def margin(self, row: int, up: int) -> float:
        """How much the best play beats the best of those that begin differently."""
        best: dict[str, float] = {}
        for play in (P, N) if row >= FIRST_PAIR else TOTAL_PLAYS:
            if not math.isnan(value := self.values[row, up, play]):
                best[PLAYS[play][0]] = max(value, best.get(PLAYS[play][0], -math.inf))
        ranked = sorted(best.values())
        return float(ranked[-1] - ranked[-2]) if len(ranked) > 1 else math.nan


class ColumnPricer:
    """Prices any plays against the upcard `up`. The counts in `shoe` need not be whole."""

    def __init__(
        self, rules: Rules, shoe: Sequence[float], up: int, spare: WeighedHands | None = None
    ) -> None:
        """A `spare` is the `hands` of a pricer that is no longer needed, whose memory is reused."""
        table = Upcard(rules, cast(Shoe, tuple(shoe)), up)
        self.hands = weigh_hands(np.array(table.unseen, float), up, rules, spare)
        self.is_short = bool(table.short_splits())
        self._blackjack = table.blackjack[DEALT]
        self._last: tuple[object, ColumnPrices] | None = None

    def price(self, rules: Rules, plays: Integers, marks: Floats = _NO_MARKS) -> ColumnPrices:
        """`rules` may differ from the pricer's in doubling, surrender and the payout."""
        asked, last = (rules, plays.tolist(), marks.tobytes()), self._last
        # A chart is often priced, and then improved from where it stands.
        if last is None or last[0] != asked:
            last = self._last = (
                asked,
                price_column(rules, self.hands, self._blackjack, plays, marks),
            )
        return last[1]

    def improve(
        self,
        rules: Rules,
        plays: Integers,
        free: NDArray[np.bool_] | bool = True,
        marks: Floats = _NO_MARKS,
    ) -> tuple[Integers, ColumnPrices]:
        """Change the `free` rows' plays until none can be bettered."""
        column = self.price(rules, plays, marks)
        for attempt in range(10 * _MOST_ROUNDS):
            better = best_plays(column.values, plays)
            changed = (better != plays) & free
            if not changed.any():
                break
            if attempt >= _MOST_ROUNDS:
                # Cells changed together can chase each other in a circle. One at a time cannot.
                changed &= changed.cumsum() == 1
            plays = np.where(changed, better, plays)
            column = self.price(rules, plays, marks)
        return plays, column


_kept_pricer = lru_cache(maxsize=len(RANKS))(ColumnPricer)


def _pricer(rules: Rules, shoe: tuple[int, ...], up: int) -> ColumnPricer:
    """Rules that don't touch the dealer or the splits share one."""
    dealing = Rules(
        h17=rules.h17,
        hole_card=rules.hole_card,
        max_hands=rules.max_hands,
        resplit_aces=rules.resplit_aces,
    )
    pricer = _kept_pricer(dealing, shoe, up)
    if pricer.is_short:
        raise InputError("A chart needs a shoe that can't run out, and this one is too short.")
    return pricer


def price(chart: Chart, rules: Rules, shoe: str | Iterable[int] | None = None) -> Prices:
    """Insurance is never taken, and a pair that is split is resplit while the rules allow."""
    return best_chart(rules, shoe, chart, free=np.zeros(chart.plays.shape, bool))


def value_against(chart: Chart, rules: Rules, up: int) -> float:
    """The chart's expectation from a full shoe, given the rank `up` of the dealer's upcard."""
    return _pricer(rules, full_shoe(rules.decks), up).price(rules, chart.plays[:, up]).ev


def best_chart(
    rules: Rules,
    shoe: str | Iterable[int] | None = None,
    start: Chart | None = None,
    free: NDArray[np.bool_] | None = None,
) -> Prices:
    """Improve a chart until no one cell can be bettered. `free` marks the cells that may change."""
    counts = full_shoe(rules.decks) if shoe is None else read_shoe(shoe)
    chart = start or Chart.mimic_the_dealer()
    plays, values = chart.plays.copy(), np.full((len(ROWS), len(RANKS), len(PLAYS)), np.nan)
    frequency, ev = np.zeros(plays.shape), 0.0
    for up in (rank for rank in RANKS if counts[rank]):
        may_change = True if free is None else free[:, up]
        plays[:, up], column = _pricer(rules, counts, up).improve(rules, plays[:, up], may_change)
        values[:, up] = column.values
        ev += column.ev * counts[up] / sum(counts)
        frequency[:, up] = column.met * counts[up] / sum(counts)
    return Prices(chart if (plays == chart.plays).all() else Chart(plays), ev, values, frequency)
