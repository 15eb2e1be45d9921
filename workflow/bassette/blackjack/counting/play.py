"""A counter at the table: the simulator playing what the exact engine derives, and what that is worth."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypedDict

from bassette.blackjack.chart import Chart, Departure, DepartureRecord, onto, play_at
from bassette.blackjack.counting.efficiency import playing_efficiency, system_correlation
from bassette.blackjack.counting.indices import Indices, basic_strategy
from bassette.blackjack.counting.worth import ranks, worths
from bassette.blackjack.player.setup import Setup
from bassette.blackjack.player.systems import COUNTS, SYSTEMS, System, insurance_correlation
from bassette.blackjack.rules import Rules
from bassette.blackjack.simulator.playbook import Strategy
from bassette.blackjack.simulator.runs import MAX_ROUNDS, play
from bassette.blackjack.simulator.summary import Summary, with_best_ramp
from bassette.support.exact import check_whole

# A ramp is fitted on as many rounds as it is scored on, but on no fewer than these.
_LEAST_FITTED = 2_000_000


def departures_for(setup: Setup, listed_only: bool = False) -> list[Departure]:
    """The index numbers of the setup's system, in the count that its player keeps.

    `listed_only` leaves out those at counts so extreme that nobody learns them.
    """
    if not setup.departures:
        return []
    indices = Indices.derive(setup.rules, setup.system)
    found = [d for d in indices.every_departure if indices.is_listed(d) or not listed_only]
    return found if setup.system.true_count else setup.count.running_indices(found)


def best_departures(setup: Setup, departures: Sequence[Departure], most: int) -> list[Departure]:
    """The `most` of these that are worth most with the setup's bets, in their own order."""
    check_whole(most, "The number of indices", 0, 10_000)
    places = ranks(departures, worths(setup, departures))
    return [d for d, place in zip(departures, places, strict=True) if place <= most]


def strategy_for(
    setup: Setup, chart: Chart | None = None, departures: Sequence[Departure] | None = None
) -> Strategy:
    """Basic strategy or a `chart`, with the `departures` from it.

    If none are given, they are the system's own for basic strategy, and a `chart` has none.
    """
    if departures is None:
        departures = [] if chart else departures_for(setup)
    chart = chart or basic_strategy(setup.rules).chart
    departures = onto(chart, departures)
    played = [play_at(chart, departures, count, setup.typical_count(count)) for count in COUNTS]
    return Strategy(chart, [chart for chart, _ in played], [insures for _, insures in played])


def rounds_to_fit(setup: Setup, rounds: int) -> int:
    """Those that a simulation of so many `rounds` plays first, to fit its ramp."""
    return max(rounds, _LEAST_FITTED) if setup.optimal else 0


def simulate(
    setup: Setup,
    rounds: int,
    seed: int = 0,
    threads: int | None = None,
    *,
    chart: Chart | None = None,
    progress: Callable[[int], object] | None = None,
    departures: Sequence[Departure] | None = None,
) -> Summary:
    """A `chart` is played in every seat in place of basic strategy, and `departures` by the counter.

    With an optimal ramp, the summary's setup holds the ramp that was fitted.
    """
    check_whole(rounds, "The number of rounds", 1, MAX_ROUNDS)
    strategy = strategy_for(setup, chart, departures)
    if fitting := rounds_to_fit(setup, rounds):
        tally = play(setup, strategy, fitting, seed, threads, stream="ramp", progress=progress)
        setup = with_best_ramp(Summary(setup, tally))
    return Summary(setup, play(setup, strategy, rounds, seed, threads, progress=progress))


class IndexRecord(DepartureRecord):
    worth: float
    share: float | None
    rank: int


class Measures(TypedDict):
    betting_correlation: float | None
    playing_efficiency: float | None
    insurance_correlation: float | None


class SystemRecord(Measures):
    system: str
    tags: str


def index_records(setup: Setup, departures: Sequence[Departure]) -> tuple[list[IndexRecord], float]:
    """Each departure with its `worth`, `share` and `rank`; and the gain that the shares are of.

    That gain is the worth of all the system's own indices, with the setup's bets.
    """
    if not departures:
        return [], 0.0
    worth = worths(setup, departures)
    gain = sum(worths(setup, departures_for(replace(setup, departures=True))))
    records = [
        IndexRecord(
            **departure.record(), worth=one, share=one / gain if gain > 0 else None, rank=rank
        )
        for departure, one, rank in zip(departures, worth, ranks(departures, worth), strict=True)
    ]
    return records, gain


def measures_of(rules: Rules, system: System) -> Measures:
    """How well the tags serve for betting, for play and for insurance."""
    return {
        "betting_correlation": system_correlation(rules, system),
        "playing_efficiency": playing_efficiency(rules, system),
        "insurance_correlation": insurance_correlation(system.tags),
    }


def system_record(rules: Rules, name: str, system: System) -> SystemRecord:
    halved = system.scale.denominator == 2
    tags = ",".join(f"{tag / 2 if halved else tag:g}" for tag in system.tags)
    return SystemRecord(system=name, tags=tags, **measures_of(rules, system))


def named_systems(rules: Rules) -> list[SystemRecord]:
    """Those with tags of their own."""
    names = [name for name in SYSTEMS if name not in ("none", "simple")]
    return [system_record(rules, name, SYSTEMS[name]) for name in names]
