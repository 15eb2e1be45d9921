"""From a line of a list of index numbers to a departure: what the line leaves unsaid is settled here."""

from bassette.blackjack.chart_marks import PLAY_OF
from bassette.blackjack.index_lines import IndexLine
from bassette.errors import InputError
from bassette.games.blackjack.cards import NAMES
from bassette.games.blackjack.chart import (
    DS,
    FIRST_PAIR,
    PLAYS,
    RH,
    ROW_OF,
    ROWS,
    RS,
    Chart,
    D,
    H,
    N,
    S,
)
from bassette.games.blackjack.departures import INSURANCE, Departure
from bassette.games.blackjack.hands import PAIRS
from bassette.games.blackjack.indices import Indices
from bassette.games.blackjack.setup import Setup
from bassette.games.blackjack.weighed_hands import HAND_ROW

# A play by its first choice, if it has one, and its fallback.
_PLAY = {("", "H"): H, ("", "S"): S, ("D", "H"): D, ("D", "S"): DS, ("R", "H"): RH, ("R", "S"): RS}
_PARTS = {play: parts for parts, play in _PLAY.items()}
_OTHER = {"H": "S", "S": "H", "P": "N", "N": "P"}
_STIFF_ROWS = range(ROW_OF["hard", 12], ROW_OF["hard", 17])


def _after(mark: str, row: int, play: int) -> int:
    """The cell's play once a line's `mark` applies. A bare word leaves the rest of the play alone."""
    if len(mark) > 1 or play not in _PARTS or mark in ("P", "N"):
        return PLAY_OF[mark]
    first, fallback = _PARTS[play]
    if mark in ("D", "R"):
        return _PLAY[mark, fallback]
    # To stand on 12 to 16 is said of the hands that can't be surrendered.
    if mark != fallback or (mark == "S" and row in _STIFF_ROWS):
        return _PLAY[first, mark]
    return _PLAY["", mark]


def names_its_play(line: IndexLine, departure: Departure) -> bool:
    """Or else the line says only where the chart's play stops."""
    if departure.row == INSURANCE:
        return line.play is None
    return any(
        departure.play in (PLAY_OF[mark], _after(mark, departure.row, departure.basic))
        for mark in (line.play, line.basic)
        if mark
    )


def _unsaid_play(row: int) -> str:
    """The books give a bare index for splitting, doubling or standing at or above it."""
    kind, total = ROWS[row]
    if kind == "pair":
        return "D" if NAMES[total] == "5" else "P"
    if kind == "hard" and total < 17:
        return "S" if row in _STIFF_ROWS else "D"
    raise InputError("the line needs a play, such as stand or double")


class Resolver:
    """Settles what a line leaves unsaid, from the chart and from the system's own index numbers."""

    def __init__(self, setup: Setup, chart: Chart | None) -> None:
        self.indices = Indices.derive(setup.rules, setup.system)
        self.chart = chart or self.indices.basic.chart

    def _own_mark(self, row: int, up: int, above: bool) -> str | None:
        """What the system does first on one side of basic strategy."""
        for one in self.indices.every_departure:
            if (one.row, one.up, one.above) == (row, up, above):
                before, after = _PARTS.get(one.basic), _PARTS.get(one.play)
                if before and after and before[0] == after[0]:
                    return after[1]
                return PLAYS[one.play][0]
        return None

    def _gains_with_the_count(self, mark: str, row: int, up: int) -> bool:
        own, slopes = int(self.chart.plays[row, up]), self.indices.slope[row, up]
        named, rival = _after(mark, row, own), own
        if named == own:
            other = self._instead(mark, row, up, True) or self._instead(mark, row, up, False)
            rival = _after(other or _OTHER[mark], row, own)
        rise = slopes[named] - slopes[rival]
        # A play that the rules don't offer has no slope.
        return bool(rise > 0) if slopes[named] and slopes[rival] else mark != "H"

    def _instead(self, mark: str, row: int, up: int, above: bool) -> str | None:
        """What is played on one side of the index, where a line's `mark`, the chart's own, stops."""
        if mark[0] in "DR":
            return _PARTS[self.chart.plays[row, up]][1]
        if mark in ("P", "N"):
            return _OTHER[mark]
        own, basic = int(self.chart.plays[row, up]), int(self.indices.basic.chart.plays[row, up])
        # A user's chart may have left basic strategy, and then the line leads back to it.
        others = (
            PLAYS[basic][0] if basic not in (own, N) else None,
            self._own_mark(row, up, above),
        )
        return next((one for one in others if one and _after(one, row, own) != own), None)

    def _side_and_mark(self, line: IndexLine, row: int) -> tuple[bool, str]:
        """Where the chart is left, and for what."""
        up, own = line.up, int(self.chart.plays[row, line.up])
        if line.play is None and line.above is False:
            raise InputError("the line needs a play, such as hit")
        mark, above = line.play or _unsaid_play(row), line.above
        if own == N and mark == PLAYS[self.chart.plays[HAND_ROW[PAIRS[row - FIRST_PAIR]], up]][0]:
            mark = "N"
        if above is None:
            above = self._gains_with_the_count(mark, row, up)
        if _after(mark, row, own) == own:
            if line.basic and row < FIRST_PAIR and _after(line.basic, row, own) != own:
                return not above, line.basic
            if (other := self._instead(mark, row, up, not above)) is None:
                raise InputError(
                    "this is the chart's own play, and the line doesn't say what to do on the other "
                    "side of the index. Give that play, as in hard 15,9,surrender,>=2"
                )
            return not above, other
        return above, mark

    def departure(self, line: IndexLine, row: int, earlier: list[Departure]) -> Departure:
        """`earlier` are those of the lines that are nearer the chart."""
        if row == INSURANCE:
            rises = self.indices.insurance[1] >= 0
            return Departure.insurance(line.index, rises if line.above is None else line.above)

        def in_force(above: bool) -> int:
            inner = [d.play for d in earlier if (d.row, d.up, d.above) == (row, line.up, above)]
            return inner[-1] if inner else int(self.chart.plays[row, line.up])

        # A line that names the play before it rightly, as ours do, is taken at its word.
        is_whole = line.basic and line.play and line.above is not None
        if is_whole and PLAY_OF[line.basic or ""] == (basic := in_force(bool(line.above))):
            play = PLAY_OF[line.play or ""]
            return Departure(row, line.up, basic, play, bool(line.above), line.index)
        above, mark = self._side_and_mark(line, row)
        basic = in_force(above)
        return Departure(row, line.up, basic, _after(mark, row, basic), above, line.index)
