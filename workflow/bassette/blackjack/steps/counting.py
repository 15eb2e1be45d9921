"""Simulate the counting experiments in shards, and merge them."""

from itertools import accumulate
from pathlib import Path

import numpy as np

from bassette.blackjack.counting.efficiency import system_correlation
from bassette.blackjack.counting.experiments import experiments
from bassette.blackjack.counting.play import (
    departures_for,
    index_records,
    named_systems,
    strategy_for,
)
from bassette.blackjack.simulator import runs
from bassette.blackjack.simulator.summary import Summary, best_score
from bassette.blackjack.steps.ceiling import write_shares
from bassette.support.statistics import Z95
from bassette.support.store import stream_records, write_table

_BANKROLL, _RISK = 1000, 0.05
_SHOWN = "six decks, hi-lo"
_PATHS, _SITTINGS, _ROUNDS_IN_A_SITTING = 30, 100, 2000


def play(rounds: int, seed: int, shard: int, shards: int, threads: int, tally: Path) -> None:
    listed, records = list(experiments().items()), {}
    # Each shard starts at another experiment, and so finds some index numbers already cached.
    first = len(listed) * (shard - 1) // shards
    for name, (_, setup) in listed[first:] + listed[:first]:
        part = runs.play(
            setup,
            strategy_for(setup),
            rounds,
            seed,
            threads,
            stream=name,
            shard=(shard - 1, shards),
        )
        # The sums over shoes can pass 64 bits.
        records[name] = {
            "experiment": name,
            "by_count": part.by_count.ravel().tolist(),
            "by_shoe": [*map(str, part.by_shoe)],
        }
    write_table(tally, (records[name] for name, _ in listed), {"seed": seed})


def summaries(tallies: list[Path]) -> dict[str, Summary]:
    merged = {name: Summary(setup, runs.Tally()) for name, (_, setup) in experiments().items()}
    for row in (row for path in tallies for row in stream_records(path)):
        total = merged[row["experiment"]].tally
        total.add(slice(None), np.reshape(row["by_count"], total.by_count.shape), row["by_shoe"])
    return merged


def merge(
    tallies: list[Path],
    table: Path,
    by_count: Path,
    ceilings: Path,
    shares: Path,
) -> None:
    merged, records = summaries(tallies), []
    for name, (group, setup) in experiments().items():
        summary = merged[name]
        correlation = system_correlation(setup.rules, setup.system) if group == "systems" else None
        records.append(
            {
                "experiment": name,
                "group": group,
                "rules": setup.rules.describe(),
                "decks": setup.rules.decks,
            }
            | {
                "penetration": 0.0 if setup.csm else float(setup.penetration),
                "spread": setup.spread,
            }
            | summary.record(_BANKROLL, _RISK)
            | {"half_width": Z95 * (summary.std_error or 0), "betting_correlation": correlation}
            | dict(zip(("optimal_score", "optimal_score_error"), best_score(summary), strict=True))
        )
    write_shares(ceilings, merged, shares)
    write_table(table, records)
    write_table(
        by_count,
        (
            {"experiment": name} | row | {"half_width": row["std_error"] and Z95 * row["std_error"]}
            for name, summary in merged.items()
            for row in summary.by_count()
        ),
    )


def illustrate(seed: int, indices: Path, paths: Path, systems: Path) -> None:
    """One counter's index numbers, some careers at his table, and how all `systems` would suit it."""
    _, setup = experiments()[_SHOWN]
    about = {"experiment": _SHOWN}
    listed, gain = index_records(setup, departures_for(setup, listed_only=True))
    write_table(indices, listed, about | {"gain": gain})
    write_table(systems, named_systems(setup.rules), about)
    won = list(
        runs.sessions(setup, strategy_for(setup), _PATHS * _SITTINGS, _ROUNDS_IN_A_SITTING, seed)
    )
    records = (
        {"path": path, "rounds": sitting * _ROUNDS_IN_A_SITTING, "won": total}
        for path in range(_PATHS)
        for sitting, total in enumerate(accumulate(won[path::_PATHS], initial=0.0))
    )
    write_table(paths, records, about)
