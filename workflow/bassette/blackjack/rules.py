"""The rules of a blackjack table."""

from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Any

from bassette.blackjack.cards import ACE, best_total
from bassette.errors import InputError, quoted
from bassette.support.exact import check_whole, to_fraction

MAX_DECKS = 8
MAX_HANDS = 8
DOUBLES = {"any": range(2, 22), "9-11": range(9, 12), "10-11": range(10, 12)}
ACTIONS = ("stand", "hit", "double", "split", "surrender")
# A chart's plays in words, in the order of chart.PLAYS.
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


@dataclass(frozen=True)
class Rules:
    """Split aces get one card each, 21 after a split is no natural, and any two tens may be split.

    With no hole card, a dealer's natural takes doubles and splits too, and overrules a surrender.
    """

    decks: int = 6
    h17: bool = False
    das: bool = True
    double: str = "any"
    max_hands: int = 4
    surrender: bool = False
    hole_card: bool = True
    payout: Fraction = Fraction(3, 2)
    resplit_aces: bool = False

    def __post_init__(self) -> None:
        check_whole(self.decks, "The number of decks", 1, MAX_DECKS)
        check_whole(self.max_hands, "The most hands after splits", 1, MAX_HANDS)
        for name in ("h17", "das", "surrender", "hole_card", "resplit_aces"):
            if (value := getattr(self, name)) not in (True, False):
                raise InputError(f"The rule {name} must be true or false, not {quoted(value)}.")
            object.__setattr__(self, name, bool(value))
        if self.double not in DOUBLES:
            raise InputError(
                f"Doubling must be one of {', '.join(DOUBLES)}, not {quoted(self.double)}."
            )
        payout = to_fraction(str(self.payout).replace(":", "/"), "The payout")
        if not 1 <= payout <= 10 or payout.denominator > 100:
            raise InputError(
                f"The payout must be simple odds from 1 to 10, such as 3:2, not {self.payout}."
            )
        object.__setattr__(self, "payout", payout)

    def may_double(self, hard: int, has_ace: bool) -> bool:
        """On two cards. A limit on totals means hard totals."""
        return self.double == "any" or best_total(hard, has_ace) in DOUBLES[self.double]

    def most_hands(self, rank: int) -> int:
        return min(self.max_hands, 2) if rank == ACE and not self.resplit_aces else self.max_hands

    def describe(self) -> str:
        words = [
            f"{self.decks} decks" if self.decks > 1 else "1 deck",
            f"dealer {'hits' if self.h17 else 'stands on'} soft 17",
            "dealer peeks" if self.hole_card else "no hole card",
            f"double on {'any two cards' if self.double == 'any' else self.double}",
            f"{'also' if self.das else 'not'} after splits",
            f"up to {self.max_hands} hands" if self.max_hands > 1 else "no splits",
        ]
        if self.resplit_aces:
            words.append("aces resplit")
        if self.surrender:
            words.append("late surrender")
        words.append(f"blackjack pays {self.payout.numerator}:{self.payout.denominator}")
        return ", ".join(words)


# Woerde's appendix gives Thorp's game one pack and splits into two hands. It is silent on doubling
# after a split, which we allow. He gives no rules for Holland Casino: these fit his charts.
THORP = Rules(decks=1, max_hands=2)
HOLLAND = Rules(decks=6, double="9-11", hole_card=False)
PRESETS = {"standard": Rules(), "thorp": THORP, "holland": HOLLAND}


def make_rules(preset: str = "standard", **changes: Any) -> Rules:
    """A preset with some rules changed."""
    if preset not in PRESETS:
        raise InputError(
            f"There is no preset {quoted(preset)}: choose one of {', '.join(PRESETS)}."
        )
    if unknown := sorted(set(changes) - {field.name for field in fields(Rules)}):
        raise InputError(f"There is no rule {quoted(unknown[0])}.")
    return replace(PRESETS[preset], **changes)
