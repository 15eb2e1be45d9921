"""A total-dependent strategy: one play for each total and each pair, against each upcard."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bassette.blackjack.cards import NAMES, RANKS

# D doubles and otherwise hits, Ds otherwise stands, and Rh and Rs surrender likewise.
# A pair is split (P), played by its total (N), or given a first play of its own.
PLAYS = ("H", "S", "D", "Ds", "Rh", "Rs", "P", "N")
H, S, D, DS, RH, RS, P, N = range(len(PLAYS))
STANDING_PLAYS = (S, DS, RS)  # with three cards or more
PLAY_NAMES = (
    "hit",
    "stand",
    "double, else hit",
    "double, else stand",
    "surrender, else hit",
    "surrender, else stand",
    "split",
    "don't split",
)

# A hard or soft row is known by its total, and a pair's by its rank.
ROWS = (
    *(("hard", total) for total in range(4, 22)),
    *(("soft", total) for total in range(12, 22)),
    *(("pair", rank) for rank in RANKS),
)
ROW_OF = {row: index for index, row in enumerate(ROWS)}
FIRST_PAIR = ROW_OF["pair", 0]
UPCARDS_AS_PRINTED = (*RANKS[1:], RANKS[0])


def row_label(row: int) -> str:
    kind, number = ROWS[row]
    return f"{NAMES[number]},{NAMES[number]}" if kind == "pair" else f"{kind} {number}"


@dataclass(frozen=True, eq=False)
class Chart:
    plays: NDArray[np.int64]  # by row and upcard, as positions in PLAYS

    @classmethod
    def mimic_the_dealer(cls) -> "Chart":
        column = [N if kind == "pair" else H if number < 17 else S for kind, number in ROWS]
        return cls(np.tile(np.array(column)[:, None], len(RANKS)))

    def table(self) -> dict[str, dict[str, str]]:
        """table()["hard 16"]["T"] is that play."""
        return {
            row_label(row): {NAMES[up]: PLAYS[self.plays[row, up]] for up in UPCARDS_AS_PRINTED}
            for row in range(len(ROWS))
        }
