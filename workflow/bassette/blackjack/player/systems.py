"""Card-counting systems: a tag for each rank, and how the sum of the tags seen becomes a count."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from bassette.blackjack.cards import DECK, NAMES, RANKS, TEN
from bassette.errors import InputError, quoted
from bassette.support.exact import check_whole, to_fraction

MAX_COUNT = 40  # counts beyond this are treated as this
COUNTS = range(-MAX_COUNT, MAX_COUNT + 1)
MAX_TAG = 20


class CountRounding(StrEnum):
    """How a true count is made whole."""

    FLOOR = "floor"
    TRUNCATE = "truncate"
    NEAREST = "nearest"
    CEILING = "ceiling"


@dataclass(frozen=True)
class System:
    """The true count is `scale` times the running count per deck unseen.

    Tags that don't sum to zero drift as the shoe is dealt, and a true count takes that drift out.
    """

    tags: tuple[int, ...]
    true_count: bool = True
    scale: Fraction = Fraction(1)
    # The bet is one unit up to the first count, and rises evenly to the whole spread at the second.
    ramp_between: tuple[int, int] = (1, 5)
    # Whether a running count is, by custom, played with index numbers. A true count always is.
    has_indices: bool = False

    def __post_init__(self) -> None:
        if len(self.tags) != len(NAMES):
            raise InputError(
                f"A system needs ten tags, for {','.join(NAMES)}, not {len(self.tags)}."
            )
        for name, tag in zip(NAMES, self.tags, strict=True):
            check_whole(tag, f"The tag of {name}", -MAX_TAG, MAX_TAG)

    @property
    def imbalance(self) -> int:
        """The sum of the tags over one deck."""
        return sum(tag * count for tag, count in zip(self.tags, DECK, strict=True))

    @property
    def is_blind(self) -> bool:
        """Whether the tags are all alike, so that the count tells nothing of the cards."""
        return len(set(self.tags)) == 1

    @property
    def centred_tags(self) -> tuple[float, ...]:
        """Less the drift, so that a deck sums to zero."""
        return tuple(tag - self.imbalance / sum(DECK) for tag in self.tags)

    @property
    def strength(self) -> float:
        """How far the true count swings, with Hi-Lo's as 1."""
        squares = sum(tag**2 * count for tag, count in zip(self.centred_tags, DECK, strict=True))
        return float(self.scale) * math.sqrt(squares / _HI_LO_SQUARES)


_HI_LO_SQUARES = 40
_HI_LO = (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1)
SYSTEMS = {
    "none": System((0,) * 10),
    "hi-lo": System(_HI_LO),
    "simple": System(_HI_LO, true_count=False),
    # Scaled so that the count is the fives missing from each 52 cards unseen: 4 when none is left.
    "five-count": System(
        (-1, -1, -1, -1, 12, -1, -1, -1, -1, -1), scale=Fraction(1, 13), ramp_between=(3, 4)
    ),
    # Scaled so that the count is 39 / (1 + others/tens) - 12, which is 1 when that ratio is 2.
    "ten-count": System((4,) * 9 + (-9,), scale=Fraction(3, 52), ramp_between=(0, 4)),
    "ko": System((-1, 1, 1, 1, 1, 1, 1, 0, 0, -1), true_count=False, has_indices=True),
    # These three swing about 1.7 times as far as Hi-Lo, and their ramps with them.
    "hi-opt-ii": System((0, 1, 1, 2, 2, 1, 1, 0, 0, -2), ramp_between=(2, 8)),
    "zen": System((-1, 1, 1, 2, 2, 2, 1, 0, 0, -2), ramp_between=(2, 8)),
    "omega-ii": System((0, 1, 1, 2, 2, 2, 1, 0, -1, -2), ramp_between=(2, 8)),
    "halves": System((-2, 1, 2, 2, 3, 2, 1, 0, -1, -2), scale=Fraction(1, 2)),
}


_OTHER_NAMES = {"knockout": "ko", "zencount": "zen", "wonghalves": "halves", "highlow": "hi-lo"}


def _spelling(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()).replace("2", "ii")


def system_named(name: str) -> System:
    """Case, spaces and hyphens don't matter, and II may be 2."""
    known = {_spelling(listed): listed for listed in SYSTEMS} | _OTHER_NAMES
    if _spelling(str(name)) not in known:
        raise InputError(f"There is no system {quoted(name)}: choose one of {', '.join(SYSTEMS)}.")
    return SYSTEMS[known[_spelling(name)]]


def _words(tags: str) -> list[str]:
    return re.split(r"\s*,\s*|\s+", tags.strip().replace("−", "-"))


def system_with_tags(tags: str | Iterable[int]) -> System:
    """Ten tags, ace first. In text they may be halves, which are kept doubled, with half the scale."""
    if not isinstance(tags, str):
        return System(tuple(tags))
    doubled = [2 * to_fraction(word, "A tag") for word in _words(tags)]
    for word, tag in zip(_words(tags), doubled, strict=True):
        if tag.denominator != 1:
            raise InputError(
                f"The tag {quoted(word)} is no whole number or half: multiply all the tags to make it one."
            )
    if any(tag % 2 for tag in doubled):
        return System(tuple(map(int, doubled)), scale=Fraction(1, 2))
    return System(tuple(int(tag / 2) for tag in doubled))


def betting_correlation(tags: Sequence[int], effects: Sequence[float]) -> float | None:
    """Between tags and effects of removal, over the cards of a deck. None if the tags are all alike."""

    def centred(values: Sequence[float]) -> list[float]:
        mean = sum(value * count for value, count in zip(values, DECK, strict=True)) / sum(DECK)
        return [
            value - mean for value, count in zip(values, DECK, strict=True) for _ in range(count)
        ]

    xs, ys = centred(tags), centred(effects)
    spread = math.hypot(*xs) * math.hypot(*ys)
    return math.fsum(x * y for x, y in zip(xs, ys, strict=True)) / spread if spread else None


def insurance_correlation(tags: Sequence[int]) -> float | None:
    """The same for the side bet, which only the share of tens decides."""
    return betting_correlation(tags, [-1 if rank == TEN else 0 for rank in RANKS])
