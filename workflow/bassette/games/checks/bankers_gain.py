"""Checks of the banker's gain, as formulas and per cent, in each rival reading of the page."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor

from bassette.claims.checks import check
from bassette.claims.parsing import formula_in
from bassette.claims.record import CheckedFormula, Outcome, Record, WeighedReading
from bassette.claims.shapes import Keys, Shape, list_of, one_of, read_by, share, text, whole
from bassette.errors import InputError, quoted
from bassette.games.per_cent import (
    AVERAGED,
    PENCE_IN_100_POUNDS,
    Convention,
    conventions,
    gain,
    in_money,
)
from bassette.games.pharaon import PHARAON

_MONEY = re.compile(r"(?:(\d{1,3})l\. ?)?(?:(1?\d)s\. ?)?(?:(1[01]|\d)d\.)?")
# To show how easily a match comes by luck, sums within this part of the printed one are tried too.
_NEARBY = Fraction(1, 10)


def _readings(reading: Shape) -> Shape:
    return list_of(Keys({"witnesses": list_of(text), "printed": text, "reading": reading}))


def _each_witness_once(record: Record) -> None:
    names = [name for one in record.parts("readings") for name in one.items("witnesses")]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"readings has the witness {quoted(twice[0])} twice.")


def _witnesses(readings: Sequence[Record]) -> str:
    """Such as "reading A" or "readings A and B"."""
    *others, last = [name for reading in readings for name in reading.items("witnesses")]
    return f"readings {', '.join(others)} and {last}" if others else f"reading {last}"


_FORMULA = Keys({"readings": _readings(formula_in("n", "y"))}, {"face": share}, _each_witness_once)


def _weigh(outcome: Outcome, formula: Record, k: int) -> str:
    """Add one formula to the outcome, and return what is to be said of its readings."""
    from bassette.games.checks.algebra import (
        gain_at_pharaon,
        identical,
        pharaon_counterexample,
        rational,
        read,
        tidy,
        y,
    )

    face = rational(formula.number("face")) if "face" in formula else y
    name = f"gain at y = {face}" if "face" in formula else "gain"
    true, readings = gain_at_pharaon(k).subs(y, face), formula.parts("readings")
    claimed = [read(one.text("reading")).subs(y, face) for one in readings]
    right = [one for one, says in zip(readings, claimed, strict=True) if identical(says, true)]
    outcome.readings += [
        WeighedReading(name, one, one in right, {"derived": tidy(true)}) for one in readings
    ]
    if not right and not all(identical(claimed[0], other) for other in claimed[1:]):
        outcome.checkable = False
        return (
            f"For the {name}, {_witnesses(readings)} differ and none is right, so what the book "
            f"prints is not known. The rules give {tidy(true)}."
        )
    shown = (right or readings)[0]
    part = CheckedFormula(
        name, shown.text("printed"), shown.text("reading"), tidy(true), bool(right)
    )
    part.given = {"y": str(face)} if "face" in formula else {}
    outcome.parts.append(part)
    if not right:
        if not outcome.refuted_by:
            outcome.refuted_by = pharaon_counterexample(claimed[0], true, k)
            outcome.correction = f"{name} = {tidy(true)}"
        return f"The fault in the {name} stands in {_witnesses(readings)}."
    if others := [one for one in readings if one not in right]:
        return f"For the {name}, the computation supports {_witnesses(right)}, not {_witnesses(others)}."
    return ""


@check(Keys({"copies": whole(1, PHARAON.copies), "parts": list_of(_FORMULA)}))
def pharaon_formulas(record: Record) -> Outcome:
    """A formula holds if any reading has it right, and is wrong only if all agree in the fault."""
    k = record.whole("copies")
    outcome = Outcome("", "", "symbolically, for any even n and any y")
    remarks = [_weigh(outcome, formula, k) for formula in record.parts("parts")]
    outcome.remark = " ".join(filter(None, remarks))
    # One formula that is surely wrong settles it, whatever doubt hangs over another.
    outcome.checkable = outcome.checkable or bool(outcome.refuted_by)
    outcome.printed = "; ".join(part.printed for part in outcome.parts)
    outcome.computed = "; ".join(f"{part.name} = {part.derived}" for part in outcome.parts)
    return outcome


def _read_pence(sum_of_money: str) -> int:
    """From pounds, shillings and pence, written as 2l. 19s. 10d."""
    found = _MONEY.fullmatch(sum_of_money.strip())
    if not found or not any(found.groups()):
        raise InputError(f"{quoted(sum_of_money)} is no sum such as 2l. 19s. 10d.")
    pounds, shillings, pence = (int(part or 0) for part in found.groups())
    return 12 * (20 * pounds + shillings) + pence


def _printable(share: Fraction) -> set[int]:
    """The whole pence that it gives, truncated or to nearest."""
    pence = share * PENCE_IN_100_POUNDS
    return {floor(pence), floor(pence + Fraction(1, 2))}


def _luck(pence: int, gains: dict[Convention, Fraction]) -> str:
    reached = {penny for share in gains.values() for penny in _printable(share)}
    nearby = set(range(ceil(pence * (1 - _NEARBY)), floor(pence * (1 + _NEARBY)) + 1)) - {pence}
    return (
        "A match shows that the sum is plausible, not how it was reached, for it may be luck. "
        f"Of the {len(nearby)} other sums in whole pence within {float(_NEARBY):.0%} of it, "
        f"{len(nearby & reached)} would have been matched too."
    )


@check(
    Keys(
        {"game": one_of(AVERAGED), "readings": _readings(read_by(_read_pence))},
        together=_each_witness_once,
    )
)
def gain_per_cent(record: Record) -> Outcome:
    """It holds if a convention gives any reading to the penny. Else the convention may be one that
    we lack, and so it is never wrong."""
    game, readings = record.text("game"), record.parts("readings")
    gains = {one: gain(AVERAGED[game][0], one) for one in conventions(game)}
    span = f"{in_money(min(gains.values()))} to {in_money(max(gains.values()))}"
    domain = (
        f"{len(gains)} ways of averaging, to the penny, cut short or rounded; they give from {span}"
    )
    printed = " or ".join(one.text("reading") for one in readings)
    outcome = Outcome(f"{printed} per cent", "", f"{domain} per cent")
    matched, remarks = [], []
    for reading in readings:
        pence = _read_pence(reading.text("reading"))
        found = [one for one, share in gains.items() if pence in _printable(share)]
        luck = _luck(pence, gains) if found else ""
        grounds = {"game": game, "conventions": [one._asdict() for one in found], "luck": luck}
        outcome.readings.append(WeighedReading("gain per cent", reading, bool(found), grounds))
        matched += found
        remarks.append(
            f"The sum in {_witnesses([reading])} is reproduced by {len(found) or 'none'} of them."
        )
        remarks.append(luck)
    outcome.computed = "; ".join(f"{in_money(gains[one])} with {one}" for one in matched)
    outcome.remark = " ".join(filter(None, remarks))
    outcome.checkable = bool(matched)
    return outcome
