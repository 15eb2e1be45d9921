"""The keys of the checks on rules of play, on Pharaon's formulas, and on a gain per cent."""

import re
from typing import Any

from bassette.claims.shapes import Keys, Shape, list_of, one_of, read_by, share, text, whole
from bassette.errors import InputError, quoted
from bassette.games.catalogue import GAMES
from bassette.games.checks.keys_banking import formula_in
from bassette.games.per_cent import AVERAGED
from bassette.games.pharaon import PHARAON

GENERAL_PLACES = ("odd", "even")
# Each overrides those before it, and all override the general ones.
SPECIAL_PLACES = ("first", "second", "last", "doublet", "last doublet")
PAYMENTS = {"wins": "-1", "neither wins nor loses": "0", "loses half": "1/2", "loses": "1"}
_MONEY = re.compile(r"(?:(\d{1,3})l\. ?)?(?:(1?\d)s\. ?)?(?:(1[01]|\d)d\.)?")


def read_pence(sum_of_money: str) -> int:
    """From pounds, shillings and pence, written as 2l. 19s. 10d."""
    found = _MONEY.fullmatch(sum_of_money.strip())
    if not found or not any(found.groups()):
        raise InputError(f"{quoted(sum_of_money)} is no sum such as 2l. 19s. 10d.")
    pounds, shillings, pence = (int(part or 0) for part in found.groups())
    return 12 * (20 * pounds + shillings) + pence


def _each_witness_once(fields: dict[str, Any]) -> None:
    names = [name for one in fields["readings"] for name in one["witnesses"]]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"readings has the witness {quoted(twice[0])} twice.")


def _readings(reading: Shape) -> Shape:
    return list_of(Keys({"witnesses": list_of(text), "printed": text, "reading": reading}))


_RULE = Keys(
    {
        "name": text,
        "place": one_of(GENERAL_PLACES + SPECIAL_PLACES),
        "punter": one_of(PAYMENTS),
    },
    {"except": one_of(SPECIAL_PLACES)},
)
_FORMULA = Keys({"readings": _readings(formula_in("n", "y"))}, {"face": share}, _each_witness_once)

RULES = {"rules_of_play": Keys({"game": one_of(GAMES), "rules": list_of(_RULE)})}
PHARAON_FORMULAS = {
    "pharaon_formulas": Keys({"copies": whole(1, PHARAON.copies), "parts": list_of(_FORMULA)})
}
PER_CENT = {
    "gain_per_cent": Keys(
        {"game": one_of(AVERAGED), "readings": _readings(read_by(read_pence))},
        together=_each_witness_once,
    )
}
