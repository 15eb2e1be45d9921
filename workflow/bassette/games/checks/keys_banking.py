"""The keys of the checks on Bassette and Pharaon."""

from typing import Any

from bassette.claims.figures import read_figure
from bassette.claims.shapes import (
    Keys,
    Shape,
    at_key,
    list_of,
    number,
    one_of,
    positive,
    read_by,
    row_of,
    share,
    text,
    whole,
)
from bassette.claims.terms import free_names
from bassette.errors import InputError, quoted
from bassette.games.bassette import DE_MOIVRE
from bassette.games.catalogue import GAMES
from bassette.support.expressions import parse

QUANTITIES = (
    "difference",
    "last difference",
    "number of differences",
    "number of terms",
    "sum of differences",
    "net winning chances",
    "sum of all chances",
    "gain",
    "loss from the face",
    "loss",
)
_LARGEST_COUNT = 10**12
# A numbered line comes before the last place of the longest turned stock.
_LAST_NUMBERED_LINE = DE_MOIVRE.cards - 1 - DE_MOIVRE.copies
_copies, _count = whole(1, DE_MOIVRE.copies), whole(0, _LARGEST_COUNT)


def formula_in(*symbols: str) -> Shape:
    def read(formula: str) -> None:
        if strays := sorted(free_names(parse(formula)) - set(symbols)):
            raise InputError(f"this reading may use {', '.join(symbols)}, not {quoted(strays[0])}.")

    return read_by(read)


def _place(value: Any, key: str) -> None:
    if value != "*":
        whole(1, _LAST_NUMBERED_LINE)(value, key)


def _not_zero(value: Any, key: str) -> None:
    if not number(value, key):
        raise InputError(f"{key} can't be 0.")


def _nth_is_of_a_difference(part: dict[str, Any]) -> None:
    if "nth" in part and part["quantity"] != "difference":
        raise InputError("nth goes only with the quantity difference.")


def _state_is_possible(fields: dict[str, Any]) -> None:
    stock, copies = (int(number(fields[key], key)) for key in ("stock", "copies"))
    with at_key("stock"):
        covered = DE_MOIVRE.covered(stock)
    with at_key("copies"):
        DE_MOIVRE.check_state(covered, copies)


def _ranking_is_coherent(fields: dict[str, Any]) -> None:
    if len({number(k, "rising") for k in fields["rising"]}) < len(fields["rising"]):
        raise InputError("rising has a number of copies twice.")


_PART = Keys(
    {"quantity": one_of(QUANTITIES), "printed": text, "reading": formula_in("n", "y", "p")},
    {"nth": whole(1, _LAST_NUMBERED_LINE // 2), "face": share},
    _nth_is_of_a_difference,
)
_LINE = row_of(_place, text, formula_in("n"), one_of(("winning", "losing")), formula_in("y"))
_LOSS = Keys({"face": share, "printed": read_by(read_figure)})
FORMULAS = {
    "formulas": Keys({"copies": _copies, "parts": list_of(_PART)}),
    "scheme": Keys({"copies": _copies, "lines": list_of(_LINE)}),
    "before_turn": Keys(
        {"face": share, "printed": text, "reading": formula_in("n", "y")}, {"about": _not_zero}
    ),
    "example": Keys(
        {"stock": _count, "copies": _copies, "losses": list_of(_LOSS)}, together=_state_is_possible
    ),
    "fewer_cards": Keys({"face": share}),
}

_covered = one_of(("3", "5", "7"))  # every order of them is dealt
_IN_STAKES = {"printed": text, "reading": formula_in("A")}
ADVANTAGE = {
    "arrangements": Keys(
        {
            "covered": _covered,
            "total": _count,
            "outcomes": list_of(row_of(number, _count)),
            "in_each_column": _count,
        }
    ),
    "advantage": Keys(
        {
            "covered": _covered,
            "counting": one_of(("gain", "return")),
            "result": Keys(_IN_STAKES),
            **_IN_STAKES,
        },
        {"coin": Keys({"sous": number, "sous_in_ecu": positive})},
    ),
    "faced_return": Keys(_IN_STAKES),
    "less_than_pharaon": Keys({"face": share}),
    "much_less": Keys({"face": share, "at_most": share}),
    "banker_loses": Keys({"face": share}),
}

RANKING = {
    "ranking": Keys(
        {"face": share, "rising": list_of(_copies, least=2)},
        {"game": one_of(GAMES), "contrast_face": share},
        _ranking_is_coherent,
    )
}
