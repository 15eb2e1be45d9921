"""Everything that a simulation needs to know: the table, the dealing, and how the counter bets."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import TYPE_CHECKING, Any

from bassette.blackjack.cards import DECK
from bassette.blackjack.player.systems import (
    COUNTS,
    MAX_COUNT,
    SYSTEMS,
    CountRounding,
    System,
    system_named,
    system_with_tags,
)
from bassette.blackjack.rules import Rules, make_rules
from bassette.errors import InputError, quoted
from bassette.support.exact import Rational, check_whole, to_fraction, to_share

if TYPE_CHECKING:
    from bassette.blackjack.player.counts import KeptCount

# An unbalanced count may start far outside those, and drift in.
_MOST_INITIAL = 10_000
MAX_BET = 1000
MAX_SEATS = 7
# Bets need not be whole, but are whole hundredths of a unit.
BET_PARTS = 100
OPTIMAL = "optimal"

Bet = int | Fraction


def to_bet(value: Rational, name: str, least: int = 0) -> Bet:
    """An int if it is whole. `name` and `least` are for the message that refuses it."""
    bet = to_fraction(value, name)
    if not least <= bet <= MAX_BET or BET_PARTS % bet.denominator:
        raise InputError(
            f"{name} must be from {least} to {MAX_BET} units, with at most two decimal places, "
            f"not {quoted(str(value))}."
        )
    return int(bet) if bet.denominator == 1 else bet


def as_number(bet: Bet) -> int | float:
    """For JSON and Parquet, which have no fractions."""
    return bet if isinstance(bet, int) else float(bet)


@dataclass(frozen=True)
class Setup:
    """The counter has the last seat, and the others play basic strategy."""

    rules: Rules = field(default_factory=Rules)
    system: System = SYSTEMS["hi-lo"]
    penetration: Fraction = Fraction(3, 4)  # no round starts once this much of the shoe is gone
    csm: bool = False  # a continuous shuffler takes the cards back after every round
    burn: int = 1
    seats: int = 1
    spread: Bet = 8
    ramp: tuple[tuple[int, Bet], ...] = ()  # (count, bet from that count up), in place of a spread
    sit_out_below: int | None = None
    rounding: CountRounding = CountRounding.FLOOR
    departures: bool = True
    initial_count: int | None = None  # of a running count; by default see `first_count`
    optimal: bool = False  # the ramp is still to be fitted, within the spread

    def __post_init__(self) -> None:
        object.__setattr__(self, "penetration", to_share(self.penetration, "The penetration"))
        check_whole(self.burn, "The number of burn cards", 0, 10)
        check_whole(self.seats, "The number of seats", 1, MAX_SEATS)
        object.__setattr__(self, "spread", to_bet(self.spread, "The spread", least=1))
        if self.initial_count is not None:
            check_whole(self.initial_count, "The initial count", -_MOST_INITIAL, _MOST_INITIAL)
            if self.system.true_count:
                raise InputError("An initial count is for a running count, not for a true count.")
        if self.sit_out_below is not None:
            check_whole(self.sit_out_below, "The count to sit out below", -MAX_COUNT, MAX_COUNT)
        if self.rounding not in tuple(CountRounding):
            raise InputError(
                f"The rounding must be one of {', '.join(CountRounding)}, not {quoted(self.rounding)}."
            )
        object.__setattr__(self, "rounding", CountRounding(self.rounding))
        counts = [count for count, _ in self.ramp]
        for count in counts:
            check_whole(count, "A count in the ramp", -MAX_COUNT, MAX_COUNT)
        ramp = tuple((count, to_bet(bet, "A bet in the ramp")) for count, bet in self.ramp)
        object.__setattr__(self, "ramp", ramp)
        if counts != sorted(set(counts)):
            raise InputError("The counts in a ramp must rise.")

    @property
    def cards(self) -> int:
        return self.rules.decks * sum(DECK)

    @cached_property
    def cut(self) -> int:
        return 0 if self.csm else round(self.penetration * self.cards)

    @property
    def first_count(self) -> int:
        """After a shuffle. An unbalanced running count ends the shoe where one deck's would."""
        if self.system.true_count:
            return 0
        if self.initial_count is not None:
            return self.initial_count
        return -self.system.imbalance * (self.rules.decks - 1)

    @cached_property
    def count(self) -> "KeptCount":
        # Only this needs NumPy, which is slow to import.
        from bassette.blackjack.player.counts import KeptCount

        return KeptCount(
            self.system,
            self.rules.decks,
            self.seats,
            dealt=self.cut - self.burn,
            first=self.first_count,
            rounding=self.rounding,
        )

    @cached_property
    def ramp_between(self) -> tuple[int, int]:
        """The system's. An unbalanced running count takes the counts that on average mean the same."""
        if self.system.true_count or not self.system.imbalance:
            low, high = self.system.ramp_between
            return low + self.first_count, high + self.first_count
        return self.count.ramp_between()

    @cached_property
    def bet_parts(self) -> int:
        """The parts of a unit in which every bet is whole."""
        return lcm(*(self.bet(count).denominator for count in COUNTS))

    def bet(self, count: int) -> Bet:
        """In units. A bet of 0 sits the round out."""
        if self.sit_out_below is not None and count < self.sit_out_below:
            return 0
        if self.ramp:
            return next((bet for start, bet in reversed(self.ramp) if count >= start), 1)
        low, high = self.ramp_between
        rise = Fraction(min(max(count - low, 0), high - low), high - low)
        parts = self.spread.denominator
        steps = int(rise * (self.spread - 1) * parts + Fraction(1, 2))
        return to_bet(1 + Fraction(steps, parts), "A bet")

    def typical_count(self, count: int) -> float:
        """The middle of the true counts that round to this."""
        towards_zero = (count > 0) - (count < 0)
        halves = {
            CountRounding.FLOOR: 1,
            CountRounding.TRUNCATE: towards_zero,
            CountRounding.NEAREST: 0,
            CountRounding.CEILING: -1,
        }
        return count + halves[self.rounding] / 2


def read_ramp(
    ramp: str | Mapping[int, Bet] | Iterable[tuple[int, Bet]],
) -> tuple[tuple[int, Bet], ...]:
    """From 2:2,3:4.5,5:8, which bets one unit below a count of 2."""
    if isinstance(ramp, Mapping):
        return tuple(sorted(ramp.items()))
    if not isinstance(ramp, str):
        return tuple((count, bet) for count, bet in ramp)
    try:
        steps = [step.split(":") for step in ramp.replace("−", "-").split(",")]
        listed = [(int(count), bet.strip()) for count, bet in steps]
    except ValueError:
        raise InputError(
            f"A ramp is `{OPTIMAL}`, or steps of a whole COUNT:BET such as 2:2,3:4.5,5:8, "
            f"not {quoted(ramp)}."
        ) from None
    return tuple((count, to_bet(bet, "A bet in the ramp")) for count, bet in listed)


def _check_within_reach(setup: Setup) -> None:
    """Counts are cut off, so an initial count must leave those that matter inside."""
    low, high = setup.ramp_between
    usual = replace(setup, initial_count=None).first_count
    if setup.first_count != usual and (low < -MAX_COUNT or high > MAX_COUNT):
        raise InputError(
            f"From an initial count of {setup.first_count:+} the counts that matter are {low:+} to "
            f"{high:+}, but counts end at ±{MAX_COUNT}. Start nearer {usual:+}."
        )


def make_setup(
    rules: Rules | None = None,
    *,
    system: str | None = None,
    tags: Any = None,
    running_count: bool = False,
    **options: Any,
) -> Setup:
    """From names and text, as on the command line. Options that aren't a Setup's change the rules."""
    if system is not None and tags is not None:
        raise InputError("Give a system or tags, not both.")
    if isinstance(options.get("ramp"), str) and options["ramp"].lower() == OPTIMAL:
        del options["ramp"]
        options["optimal"] = True
    if "ramp" in options and "spread" in options:
        raise InputError("Give a ramp or a spread, not both.")
    counting = system_named(system or "hi-lo") if tags is None else system_with_tags(tags)
    if running_count:
        counting = replace(counting, true_count=False)
    own = {f.name: options.pop(f.name) for f in fields(Setup) if f.name in options}
    is_started_by_hand = own.get("initial_count") is not None
    if "ramp" in own:
        own["ramp"] = read_ramp(own["ramp"])
    if running_count and tags is not None and ("ramp" in own or "sit_out_below" in own):
        # Counts that come with the user's own tags are taken to be plain sums of them.
        own.setdefault("initial_count", 0)
    own.setdefault("departures", counting.true_count or counting.has_indices)
    setup = Setup(make_rules(**(vars(rules) if rules else {}) | options), counting, **own)
    if is_started_by_hand:
        _check_within_reach(setup)
    return setup
