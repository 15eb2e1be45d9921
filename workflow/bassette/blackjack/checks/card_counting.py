"""Checks of statements on card counting, which need simulation."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from bassette.blackjack.cards import DECK
from bassette.blackjack.counting.experiments import experiments
from bassette.blackjack.player.setup import Setup
from bassette.blackjack.player.systems import MAX_COUNT, SYSTEMS
from bassette.claims.checks import Need, check
from bassette.claims.record import Outcome, Record, Verdict, not_checked, over_cases
from bassette.claims.shapes import Keys, at_key, list_of, number, one_of, positive, row_of, whole
from bassette.errors import InputError
from bassette.support.exact import to_fraction
from bassette.support.statistics import Z95

if TYPE_CHECKING:
    from bassette.blackjack.simulator.summary import Summary

# Many comparisons are made, so it takes more than a 95% interval to call the author wrong.
_CONTRADICTION = 3
_MOSTLY = 0.5  # of the rounds
_FLOAT_SLACK = 1e-9
_SETUPS = {name: setup for name, (_, setup) in experiments().items()}
_experiment, _good_count = one_of(_SETUPS), whole(1, MAX_COUNT)

Runs = Mapping[str, "Summary"]  # by the experiment's name


def _read_runs(tallies: Sequence[Path]) -> Runs:
    from bassette.blackjack.steps.counting import summaries

    return summaries(list(tallies))


COUNTING_RUNS = Need("counting_runs", "the simulations of card counting", _read_runs)


@dataclass(frozen=True)
class _Measured:
    """A quantity that the statement says is positive."""

    name: str
    value: float
    error: float

    def minus(self, other: _Measured, name: str) -> _Measured:
        return _Measured(name, self.value - other.value, math.hypot(self.error, other.error))

    def __str__(self) -> str:
        if not math.isfinite(self.error):
            return f"{self.name}: too rare to measure"
        return f"{self.name}: {self.value:+.2%} ± {Z95 * self.error:.2%}"


def _measured(name: str, value: float | None, error: float | None) -> _Measured:
    return _Measured(name, value or 0.0, math.inf if error is None else error)


def _edge(summary: Summary, counts: Iterable[int], name: str) -> _Measured:
    found = summary.at_counts(counts)
    return _measured(name, found["edge"], found["std_error"])


def _win(summary: Summary, name: str) -> _Measured:
    return _measured(name, summary.ev, summary.std_error)


def _judged(domain: str, measures: list[_Measured], printed: str = "", remark: str = "") -> Outcome:
    """A case that the rounds played don't decide counts neither way."""
    decided = [m for m in measures if not -_CONTRADICTION * m.error <= m.value <= Z95 * m.error]
    outcome = over_cases(
        printed, f"{domain}; intervals are 95%", [(m.value > 0, str(m)) for m in decided], remark
    )
    outcome.computed = "; ".join(map(str, measures))
    outcome.checkable = 2 * len(decided) > len(measures)
    too_close = ""
    if undecided := [m.name for m in measures if m not in decided]:
        too_close = f" Too close to decide with these rounds: {'; '.join(undecided)}."
    outcome.remark = remark + too_close
    if not outcome.checkable:
        outcome.refuted_by = outcome.correction = ""
        outcome.exceptions = []
    return outcome


def _domain(runs: Runs, names: Iterable[str]) -> str:
    return " and ".join(f"{runs[name].rounds:,} rounds of “{name}”" for name in names)


def _lacking(runs: Runs, names: Iterable[str]) -> Outcome | None:
    """The outcome if any of these experiments was not played."""
    missing = [name for name in names if name not in runs or not runs[name].rounds]
    if missing:
        return not_checked(f"This run did not simulate “{'” or “'.join(missing)}”.")
    return None


def _per_cent(share: Fraction) -> str:
    return f"{float(100 * share):g}%"


def _decks(decks: int) -> str:
    return "1 deck" if decks == 1 else f"{decks} decks"


def _counted_with(system: str) -> dict[str, Setup]:
    return {name: setup for name, setup in _SETUPS.items() if setup.system == SYSTEMS[system]}


def _two_experiments(first: str, second: str) -> Callable[[Record], None]:
    def differ(record: Record) -> None:
        if record.text(first) == record.text(second):
            raise InputError(f"{first} and {second} must be different experiments.")

    return differ


def _ten_count_at(setup: Setup, ratio: float) -> float:
    """The true count when the unseen cards hold so many others to each ten."""
    others, ten = setup.system.tags[0], setup.system.tags[-1]
    return float(setup.system.scale) * -sum(DECK) * (others * ratio + ten) / (ratio + 1)


def _range_rises(record: Record) -> None:
    with at_key("edge_between"):
        low, high = (number(end, "each end") for end in record.items("edge_between"))
        if not -1 <= low < high <= 1:
            raise InputError("give the lower edge and then the higher, with 0.01 for 1%.")


@check(
    Keys(
        {
            "experiment": one_of(_counted_with("ten-count")),
            "ratio_below": positive,
            "edge_between": row_of(number, number),
        },
        together=_range_rises,
    ),
    needs=COUNTING_RUNS,
)
def ten_count(record: Record, runs: Runs) -> Outcome:
    name, ratio = record.text("experiment"), record.number("ratio_below")
    low, high = (to_fraction(end, "edge_between") for end in record.items("edge_between"))
    if lacking := _lacking(runs, [name]):
        return lacking
    summary = runs[name]
    counts = range(
        math.ceil(_ten_count_at(summary.setup, float(ratio)) - _FLOAT_SLACK) + 1, MAX_COUNT + 1
    )
    rows = [row for row in summary.by_count() if row["count"] in counts]
    share = sum(row["rounds"] for row in rows if low <= row["edge"] <= high) / max(
        sum(row["rounds"] for row in rows), 1
    )
    measures = [
        _edge(summary, counts, "edge over all such ratios"),
        _edge(summary, counts[:1], "edge just below the threshold"),
    ]
    printed = f"below {record.text('ratio_below')}; {_per_cent(low)} to {_per_cent(high)}"
    remark = f"{share:.0%} of those rounds are at counts whose edge is in the printed range."
    outcome = _judged(_domain(runs, [name]), measures, printed, remark)
    if outcome.checkable and share <= _MOSTLY:
        outcome.exceptions.append("the range of the edge")
    return outcome


_COMPARISON = Keys(
    {"better": _experiment, "than": _experiment}, together=_two_experiments("better", "than")
)


@check(Keys({"comparisons": list_of(_COMPARISON, distinct=True)}), needs=COUNTING_RUNS)
def does_better(record: Record, runs: Runs) -> Outcome:
    pairs = [(one.text("better"), one.text("than")) for one in record.parts("comparisons")]
    names = [name for pair in pairs for name in pair]
    if lacking := _lacking(runs, names):
        return lacking
    measures = [_win(runs[a], a).minus(_win(runs[b], b), f"“{a}” over “{b}”") for a, b in pairs]
    scores = "; ".join(f"{name} {runs[name].score or 0:.0f}" for name in names)
    remark = f"Gains are units a round, in per cent. SCORE, which allows for risk: {scores}."
    return _judged(_domain(runs, names), measures, remark=remark)


@check(
    Keys({"experiments": list_of(_experiment, distinct=True), "up_to": _good_count}),
    needs=COUNTING_RUNS,
)
def positive_count(record: Record, runs: Runs) -> Outcome:
    names, counts = record.items("experiments"), range(1, record.whole("up_to") + 1)
    if lacking := _lacking(runs, names):
        return lacking
    measures = [
        _edge(runs[name], [count], f"{name} at +{count}") for name, count in product(names, counts)
    ]
    return _judged(_domain(runs, names), measures)


def _deep_is_deeper(record: Record) -> None:
    deep, shallow = (_SETUPS[record.text(key)] for key in ("deep", "shallow"))
    if deep.cut / deep.cards <= shallow.cut / shallow.cards:
        raise InputError("deep must be an experiment that is dealt deeper than shallow.")


@check(
    Keys(
        {
            "deep": _experiment,
            "shallow": _experiment,
            "counts": list_of(_good_count, distinct=True),
        },
        together=_deep_is_deeper,
    ),
    needs=COUNTING_RUNS,
)
def worth_more_later(record: Record, runs: Runs) -> Outcome:
    names = record.text("deep"), record.text("shallow")
    if lacking := _lacking(runs, names):
        return lacking
    deep, shallow = (runs[name] for name in names)
    measures = [
        _edge(deep, [count], "").minus(
            _edge(shallow, [count], ""), f"extra edge at +{count} when dealt deep"
        )
        for count in record.wholes("counts")
    ]
    return _judged(_domain(runs, names), measures)


@check(Keys({"good_from": whole(-MAX_COUNT, MAX_COUNT)}), needs=COUNTING_RUNS)
def rarer_and_poorer(record: Record, runs: Runs) -> Outcome:
    names = [name for name, (group, _) in experiments().items() if group == "grid"]
    return _lacking(runs, names) or _across_tables(record, [runs[name] for name in names])


def _across_tables(record: Record, tables: list[Summary]) -> Outcome:
    good = range(record.whole("good_from"), MAX_COUNT + 1)
    grid = {
        (run.setup.rules.decks, float(run.setup.penetration)): run.at_counts(good) for run in tables
    }
    decks, depths = (sorted(set(axis)) for axis in zip(*grid, strict=True))
    pairs = {
        f"{_decks(decks[0])} over {decks[-1]} at {depth:.0%}": (
            (decks[0], depth),
            (decks[-1], depth),
        )
        for depth in depths
    }
    pairs |= {
        f"{depths[-1]:.0%} over {depths[0]:.0%} with {_decks(n)}": (
            (n, depths[-1]),
            (n, depths[0]),
        )
        for n in decks
    }
    measures = []
    for (name, games), (value, error) in product(
        pairs.items(), (("frequency", "frequency_error"), ("edge", "std_error"))
    ):
        better, worse = (_measured("", grid[game][value], grid[game][error]) for game in games)
        measures.append(better.minus(worse, f"{value}, {name}"))
    fewest, most = (extreme(run.rounds for run in tables) for extreme in (min, max))
    rounds = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    return _judged(f"{rounds} rounds of Hi-Lo at each of {len(grid)} tables", measures)


@check(
    Keys(
        {"counter": _experiment, "flat": one_of(_counted_with("none"))},
        together=_two_experiments("counter", "flat"),
    ),
    needs=COUNTING_RUNS,
)
def counting_is_useless(record: Record, runs: Runs) -> Outcome:
    names = record.text("counter"), record.text("flat")
    if lacking := _lacking(runs, names):
        return lacking
    counter, flat = (_win(runs[name], name) for name in names)
    gain = counter.minus(flat, "His gain over flat basic strategy")
    remark = f"{gain}. His average bet is {runs[names[0]].average_bet:.2f} units."
    loss = _Measured("the counter's loss", -counter.value, counter.error)
    outcome = _judged(_domain(runs, names), [loss], remark=remark)
    if outcome.verdict is Verdict.HOLDS and gain.value > _CONTRADICTION * gain.error:
        outcome.exceptions.append("he still loses, but less than a flat bettor does")
    return outcome
