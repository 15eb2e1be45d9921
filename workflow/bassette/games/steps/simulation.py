"""Confirm the exact tables of the banking games by simulation."""

import math
from fractions import Fraction
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from bassette.errors import InputError
from bassette.games.banking import BankingGame
from bassette.games.catalogue import game_named
from bassette.simulate import families
from bassette.support.parallel import share_of
from bassette.support.statistics import Z95, Estimate, overall_test
from bassette.support.store import exact_columns, read_about, read_records, write_table

_PILOT_DEALS = 200_000
_MARGIN = 1.04  # since the pilot misjudges the variance by a per cent or so
# Near a fair face no number of deals gives relative precision. No loss of 1756 is this small.
_SMALLEST_RESOLVED_LOSS = 1 / 2500


class Sampling(TypedDict):
    """The settings under `<game>.simulation`."""

    face: str
    smallest_stock: int
    precision: float
    min_deals: int


# The sampler is imported where it is used: Numba takes longer to load than `merge` to run.


def _deals_needed(rules: BankingGame, n: int, k: int, sampling: Sampling, seed: int) -> int:
    """The exact loss sets only how many deals are made, before any of them is seen."""
    from bassette.simulate.sampler import count_families

    counts = count_families(n, k, range(_PILOT_DEALS), seed, 1, "pilot")
    pilot = families.score(rules, n, k, counts)
    half_width = sampling["precision"] * max(abs(float(rules.loss(n, k))), _SMALLEST_RESOLVED_LOSS)
    needed = _MARGIN * _PILOT_DEALS * (Z95 * pilot.std_error / half_width) ** 2
    return max(sampling["min_deals"], math.ceil(needed))


def deal(
    game: str,
    sampling: Sampling,
    seed: int,
    shard: int,
    shards: int,
    threads: int,
    tally: Path,
) -> None:
    """Make one shard's part of every cell's deals."""
    from bassette.simulate.sampler import count_families

    rules = game_named(game, Fraction(sampling["face"]))
    records = []
    for n, k in rules.states():
        if n >= sampling["smallest_stock"]:
            deals = share_of(_deals_needed(rules, n, k, sampling, seed), shard - 1, shards)
            counts = count_families(n, k, deals, seed, threads)
            records.append({"n": n, "k": k, "openings": counts.tolist()})
    write_table(tally, records, {"face": sampling["face"], "seed": seed, "families": True})


def _record(rules: BankingGame, n: int, k: int, result: Estimate) -> dict[str, object]:
    loss, half_width = rules.loss(n, k), result.half_width
    return (
        {"face": str(rules.face), "n": n, "k": k}
        | vars(result)
        | {"z": result.z(loss), "half_width": half_width, "covered": abs(result.z(loss)) <= Z95}
        | {"relative_half_width": half_width / abs(float(loss)) if loss else None}
        | exact_columns("loss", loss)
    )


def merge(game: str, tallies: list[Path], table: Path) -> None:
    """Add the shards' counts, which are integers, and only then score them."""
    about = read_about(tallies[0])
    for tally in tallies:
        if read_about(tally) != about:
            raise InputError(f"{tally} and {tallies[0]} are parts of different simulations.")
    rules = game_named(game, Fraction(about["face"]))
    totals: dict[tuple[int, int], Any] = {}
    for row in (row for tally in tallies for row in read_records(tally)):
        state = row["n"], row["k"]
        totals[state] = totals.get(state, 0) + np.array(row["openings"])
    estimates = {state: families.score(rules, *state, counts) for state, counts in totals.items()}
    scores = [(one, one.z(rules.loss(*state))) for state, one in estimates.items()]
    # A cell whose outcome is certain is no test of anything, unless it comes out wrong.
    test = overall_test(z for one, z in scores if one.std_error or z)
    records = [_record(rules, *state, one) for state, one in estimates.items()]
    write_table(table, records, about | {"test": test})


def converge(simulation: Path, seed: int, table: Path) -> None:
    """Follow the hardest cell's estimate as its deals double."""
    from bassette.simulate.sampler import count_families

    hardest = max(read_records(simulation), key=lambda row: row["deals"])
    rules, n, k = game_named("bassette", Fraction(hardest["face"])), hardest["n"], hardest["k"]
    stops = sorted({max(1000, hardest["deals"] >> halvings) for halvings in range(16)})
    counts, records = np.zeros(2 * n, np.int64), []
    for start, stop in zip([0, *stops], stops, strict=False):
        counts += count_families(n, k, range(start, stop), seed, threads=1)
        records.append(_record(rules, n, k, families.score(rules, n, k, counts)))
    write_table(table, records)
