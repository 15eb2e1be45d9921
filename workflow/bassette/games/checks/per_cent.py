"""Check a banker's gain per cent, which its author gives without saying how it is averaged."""

from fractions import Fraction
from math import ceil, floor

from bassette.claims.record import Outcome, Record
from bassette.games.checks.keys_retelling import read_pence
from bassette.games.checks.readings import weighed, witnesses
from bassette.games.per_cent import (
    AVERAGED,
    PENCE_IN_100_POUNDS,
    Convention,
    conventions,
    gain,
    in_money,
)

# To show how easily a match comes by luck, sums within this part of the printed one are tried too.
_NEARBY = Fraction(1, 10)


def _printable(share: Fraction) -> set[int]:
    """The whole pence that it gives, truncated or to nearest."""
    pence = share * PENCE_IN_100_POUNDS
    return {floor(pence), floor(pence + Fraction(1, 2))}


def _luck(pence: int, gains: dict[Convention, Fraction]) -> str:
    reached = {penny for share in gains.values() for penny in _printable(share)}
    nearby = set(range(ceil(pence * (1 - _NEARBY)), floor(pence * (1 + _NEARBY)) + 1)) - {pence}
    return (
        f"As {len(gains)} conventions were tried, a match shows that the sum is plausible, not how "
        f"it was reached: of the {len(nearby)} other sums in whole pence within "
        f"{float(_NEARBY):.0%} of it, {len(nearby & reached)} would have been matched too."
    )


def gain_per_cent(record: Record) -> Outcome:
    """It holds if a convention gives any reading to the penny. Else the convention may be one that
    we lack, and so it is never wrong."""
    game, readings = record.text("game"), record.parts("readings")
    gains = {one: gain(AVERAGED[game][0], one) for one in conventions(game)}
    span = f"{in_money(min(gains.values()))} to {in_money(max(gains.values()))}"
    domain = (
        f"{len(gains)} conventions, to the penny, truncated or to nearest; they give from {span}"
    )
    printed = " or ".join(one.text("reading") for one in readings)
    outcome = Outcome(f"{printed} per cent", "", f"{domain} per cent")
    matched, remarks = [], []
    for reading in readings:
        pence = read_pence(reading.text("reading"))
        found = [one for one, share in gains.items() if pence in _printable(share)]
        luck = _luck(pence, gains) if found else ""
        evidence = {"game": game, "conventions": [one._asdict() for one in found], "luck": luck}
        outcome.readings.append(weighed("gain per cent", reading, bool(found), **evidence))
        matched += found
        remarks.append(
            f"The sum in {witnesses([reading])} is reproduced by {len(found) or 'none'} of them."
        )
        remarks.append(luck)
    outcome.computed = "; ".join(f"{in_money(gains[one])} with {one}" for one in matched)
    outcome.remark = " ".join(filter(None, remarks))
    outcome.checkable = bool(matched)
    return outcome
